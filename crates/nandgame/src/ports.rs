//! The addresses at which RAM meets the outside. Every other device address is plain RAM.

use machine::{Host, Input, Stop};

use crate::execute::{Bus, Ram, SP_CELL, signed};
use crate::fault::Cause;
use crate::rom::Rom;

/// Types the character whose code is written.
pub const TYPEWRITER: u16 = 0x6002;
/// Prints the number written, and a newline.
pub const PRINT: u16 = 0x7F00;
/// Gives the next number of the input.
pub const READ: u16 = 0x7F01;
/// Ends the run, because the number written was to be divided by zero.
pub const ZERO_DIVISOR: u16 = 0x7F02;

#[inline(always)]
pub fn is_output(address: u16) -> bool {
    // One comparison settles it for the stack and the screen.
    address >= TYPEWRITER && {
        std::hint::cold_path();
        matches!(address, TYPEWRITER | PRINT | ZERO_DIVISOR)
    }
}

pub struct Devices<'a> {
    pub host: &'a mut dyn Host,
    pub input: &'a mut Input,
    pub rom: &'a Rom,
}

impl Bus for Devices<'_> {
    type Refusal = Stop;

    #[cold]
    fn input(&mut self) -> Result<u16, Stop> {
        Ok(self.input.integer(self.host, u16::BITS)? as u16)
    }

    fn output(&mut self, port: u16, value: u16, ram: &Ram) -> Result<(), Stop> {
        let sp = ram[usize::from(SP_CELL)];
        if self.rom.has_stack && (port..=port + 1).contains(&sp) {
            return Err(Cause::PushOntoPort { port }.into());
        }
        match port {
            PRINT => self.host.print_integer(signed(value), "\n"),
            ZERO_DIVISOR => Err(Cause::DivisionByZero { dividend: signed(value) }.into()),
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
