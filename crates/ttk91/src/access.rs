//! How a running instruction reaches registers and memory, and what it tells the observer.

use std::ops::Range;

use machine::{Access, Address, Host, Observer, Place, Word};

use crate::convention::WORDS;
use crate::devices::Devices;
use crate::fault::{Cause, Clues, Trap};
use crate::guest::Guest;
use crate::instruction::{Mode, Reg};
use crate::state::{Memory, Registers, State};

/// A machine while it runs. One that is `FUSED` declines whatever is rare, with [`Trap::Declined`].
pub struct Core<'a, O: ?Sized, const FUSED: bool> {
    /// A copy, which no store to memory can be thought to change.
    pub registers: Registers,
    pub observer: &'a mut O,
    pub host: &'a mut dyn Host,
    pub devices: &'a mut Devices,
    pub clues: &'a mut Clues,
    /// The assembled instructions lie below this address.
    pub code_end: usize,
    pub exits_from_fp: bool,
    guards_code: bool,
    heap: &'a mut Range<usize>,
    memory: &'a mut Memory,
    overwritten: &'a mut Vec<usize>,
}

/// A word, and the place that it was moved from unless it is new.
#[derive(Clone, Copy)]
pub struct Value(pub Word, pub Option<Place>);

#[inline(always)]
pub fn new(word: Word) -> Value {
    Value(word, None)
}

impl<'a, O: Observer + ?Sized, const FUSED: bool> Core<'a, O, FUSED> {
    #[inline(always)]
    pub fn new(state: &'a mut State, host: &'a mut dyn Host, observer: &'a mut O) -> Self {
        Self {
            registers: state.registers,
            observer,
            host,
            devices: &mut state.devices,
            clues: &mut state.clues,
            code_end: state.code_end,
            exits_from_fp: state.exits_from_fp,
            guards_code: state.guards_code,
            heap: &mut state.heap,
            memory: &mut state.memory,
            overwritten: &mut state.overwritten,
        }
    }

    /// Marks a rare path, which only the plain loop takes.
    #[inline(always)]
    pub fn rare(&self) -> Result<(), Trap> {
        std::hint::cold_path();
        if FUSED { Err(Trap::Declined) } else { Ok(()) }
    }

    #[inline(always)]
    pub fn register(&self, register: Reg) -> Value {
        Value(self.registers.general[register as usize], Some(register.place()))
    }

    #[inline(always)]
    pub fn set_register(&mut self, register: Reg, value: Value) {
        self.registers.general[register as usize] = value.0;
        self.tell(register.place(), value);
    }

    #[inline(always)]
    pub fn word(&self, address: Word) -> Result<Value, Cause> {
        let word = self.memory.get(address as Address as usize).ok_or(Cause::Read(address))?;
        Ok(Value(*word, Some(Place::Memory(address as Address))))
    }

    /// Checks that `address` can be written, and gives it as [`Core::set_word`] takes it.
    #[inline(always)]
    pub fn writable(&mut self, address: Word, outside: Cause) -> Result<usize, Trap> {
        let index = address as Address as usize;
        if index < self.code_end || index >= WORDS {
            self.rare()?;
            if index >= WORDS {
                return Err(outside.into());
            }
            if self.guards_code {
                return Err(Cause::NotData(address).into());
            }
            self.overwritten.push(index);
        }
        Ok(index)
    }

    #[inline(always)]
    pub fn set_word(&mut self, index: usize, value: Value) {
        self.memory[index] = value.0;
        self.tell(Place::Memory(index as Address), value);
    }

    #[inline(always)]
    fn tell(&mut self, to: Place, Value(word, from): Value) {
        match from {
            Some(from) => self.observer.copy(from, to, word),
            None => self.observer.write(to, word),
        }
    }

    #[inline(always)]
    pub fn used(&mut self, Value(word, from): Value) -> Word {
        if let Some(place) = from {
            self.observer.uses(place);
        }
        word
    }

    #[inline(always)]
    pub fn used_register(&mut self, register: Reg) -> Word {
        self.used(self.register(register))
    }

    /// The second operand. `access` is what the instruction does with the word that it names.
    #[inline(always)]
    pub fn operand(
        &mut self,
        mode: Mode,
        ri: Option<Reg>,
        address: i16,
        access: Access,
    ) -> Result<Value, Cause> {
        let base =
            Value(self.registers.general[ri.map_or(8, |ri| ri as usize)], ri.map(Reg::place));
        let sum = base.0.wrapping_add(address.into());
        if mode == Mode::Immediate && access != Access::Write {
            // A register alone is only moved, but with an offset it enters a sum.
            if address != 0 {
                self.used(base);
            }
            return Ok(Value(sum, base.1.filter(|_| address == 0)));
        }
        self.used(base);
        if let Some(ri) = ri {
            let names_pointer = mode as u8 > u8::from(access != Access::Write);
            let access = if names_pointer { Access::Read } else { access };
            self.observer.reach(ri.register(), sum as Address, access);
        }
        match mode {
            Mode::Immediate => Ok(new(sum)),
            Mode::Direct => self.word(sum),
            Mode::Indirect => {
                let pointer = self.used(self.word(sum)?);
                self.word(pointer)
            }
        }
    }

    /// Checks that the word `distance` above the top of `stack` can be written.
    #[inline(always)]
    pub fn room(&mut self, stack: Reg, distance: Word) -> Result<usize, Trap> {
        let top = self.register(stack).0;
        let address = top.wrapping_add(distance);
        if address as Address as usize >= self.heap.start {
            self.rare()?;
            if (0..WORDS as Word).contains(&address) {
                return Err(Cause::PushOntoHeap(address).into());
            }
        }
        self.writable(address, Cause::Push { stack, top })
    }

    #[inline(always)]
    pub fn call_library(&mut self, block: Address) -> Result<(), Trap> {
        let mut guest = Guest {
            stack_top: self.register(Reg::Sp).0,
            memory: self.memory,
            observer: self.observer,
            code_end: self.code_end,
            heap: self.heap,
        };
        Ok(self.devices.serve(block, &mut guest, self.host)?)
    }

    /// Pushes onto the word that [`Core::room`] gave.
    #[inline(always)]
    pub fn push(&mut self, stack: Reg, index: usize, value: Value) {
        self.set_register(stack, new(index as Word));
        self.set_word(index, value);
    }

    #[inline(always)]
    pub fn stack_word(&self, stack: Reg, address: Word) -> Result<Value, Cause> {
        self.word(address).map_err(|_| Cause::Pop { stack, address })
    }

    #[inline(always)]
    pub fn pop(&mut self, stack: Reg, target: Reg) -> Result<(), Cause> {
        let top = self.register(stack).0;
        let value = self.stack_word(stack, top)?;
        self.set_register(target, value);
        let top = if target == stack { value.0 } else { top };
        self.set_register(stack, new(top.wrapping_sub(1)));
        Ok(())
    }

    /// Checks that control can go to `address`, and gives it as `pc` holds it.
    #[inline(always)]
    pub fn target(&mut self, address: Word, outside: Cause) -> Result<usize, Trap> {
        let index = address as Address as usize;
        if index >= self.code_end {
            self.rare()?;
            if index >= WORDS {
                return Err(outside.into());
            }
        }
        Ok(index)
    }
}
