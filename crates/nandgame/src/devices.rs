//! What lies behind the ports.

use library::Library;
use machine::{Address, Host, Input, Observer, Stop};

use crate::execute::{Bus, Ram, SP_CELL, signed};
use crate::fault::Cause;
use crate::guest::Guest;
use crate::ports::{KEYBOARD, LIBRARY, PRINT, ZERO_DIVISOR};
use crate::rom::Rom;

/// Plays the input as key presses. Time is counted in looks at the keyboard: no key is down for
/// some, then the next is down for as many. So a program that does not wait for a key takes none.
#[derive(Clone, Default)]
pub struct Keyboard {
    key: u8,
    looks: u8,
    has_ended: bool,
}

impl Keyboard {
    const LOOKS: u8 = 16;

    fn look(&mut self, input: &mut Input, host: &mut dyn Host) -> Result<u8, Stop> {
        if self.looks == Self::LOOKS {
            let next = if self.key != 0 || self.has_ended { Some(0) } else { input.byte(host)? };
            let has_ended = self.has_ended || next.is_none();
            *self = Self { key: next.unwrap_or(0), looks: 0, has_ended };
        }
        self.looks += 1;
        Ok(self.key)
    }
}

pub struct Devices<'a> {
    pub host: &'a mut dyn Host,
    pub input: &'a mut Input,
    pub keyboard: &'a mut Keyboard,
    pub library: &'a mut Library,
    pub heap_end: &'a mut Address,
    pub rom: &'a Rom,
}

impl Bus for Devices<'_> {
    type Refusal = Stop;

    #[cold]
    fn input(&mut self, port: u16) -> Result<u16, Stop> {
        Ok(match port {
            KEYBOARD => self.keyboard.look(self.input, self.host)?.into(),
            _ => self.library.read_number(self.input, self.host)? as u16,
        })
    }

    fn output<O: Observer + ?Sized>(
        &mut self,
        port: u16,
        value: u16,
        ram: &mut Ram,
        observer: &mut O,
    ) -> Result<(), Stop> {
        let sp = ram[usize::from(SP_CELL)];
        if self.rom.has_stack && (port..=port + 1).contains(&sp) {
            return Err(Cause::PushOntoPort { port }.into());
        }
        match port {
            PRINT => self.host.print_integer(signed(value), "\n"),
            ZERO_DIVISOR => Err(Cause::DivisionByZero { dividend: signed(value) }.into()),
            LIBRARY => {
                let mut guest = Guest { ram, observer, heap_end: self.heap_end };
                self.library.serve(value.into(), &mut guest, self.input, self.host)
            }
            // Players write a 0 after each character, to release the key.
            _ if value == 0 => Ok(()),
            _ => {
                let character = char::from_u32(value.into()).unwrap_or(char::REPLACEMENT_CHARACTER);
                self.host.print(character.encode_utf8(&mut [0; 4]).as_bytes())
            }
        }
    }

    #[inline(always)]
    fn allow_jump(&self, target: u16) -> Result<(), Stop> {
        if target <= self.rom.last_target() {
            return Ok(());
        }
        Err(Cause::JumpPastEnd { target, end: self.rom.end }.into())
    }
}
