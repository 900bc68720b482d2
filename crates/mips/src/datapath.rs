//! What MIPS adds to the moves that instructions are made of.

use std::ops::{Deref, DerefMut};

use machine::{Access, Address, Observer, Place, Register, Word};
use system::memory::place;
use system::{Bus, Cell, Memory, Registers};

use crate::fault::Cause;
use crate::instruction::Instruction;
use crate::register::{HI, LO, SP, next};

type Moves<'a, O, M> = system::Datapath<'a, { SP.0 }, O, M>;

pub struct Datapath<'a, O: ?Sized, M = Memory>(pub Moves<'a, O, M>);

impl<'a, O: ?Sized, M> Deref for Datapath<'a, O, M> {
    type Target = Moves<'a, O, M>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<O: ?Sized, M> DerefMut for Datapath<'_, O, M> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<'a, O: Observer + ?Sized, M: Bus> Datapath<'a, O, M> {
    #[inline(always)]
    pub fn new(registers: &'a mut Registers, memory: &'a mut M, observer: &'a mut O) -> Self {
        Self(Moves { registers, memory, observer })
    }

    /// Tells the observer that the instruction depends on s and t.
    #[inline(always)]
    pub fn use_sources(&mut self, instruction: Instruction) {
        self.read(instruction.s);
        self.read(instruction.t);
    }

    /// d = `value`, which the instruction has computed from its operands.
    #[inline(always)]
    pub fn set(&mut self, instruction: Instruction, value: Word) {
        match instruction.moved().filter(|_| self.observer.watches()) {
            Some(from) => self.receive(instruction.d, Place::Register(from), value),
            None => {
                if !instruction.clears() {
                    self.use_sources(instruction);
                }
                self.write(instruction.d, value);
            }
        }
    }

    #[inline(always)]
    pub fn hi_lo(&mut self) -> i64 {
        i64::from(self.read(HI)) << 32 | i64::from(self.read(LO) as u32)
    }

    #[inline(always)]
    pub fn set_hi_lo(&mut self, instruction: Instruction, value: i64) {
        self.use_sources(instruction);
        self.write(HI, (value >> 32) as Word);
        self.write(LO, value as Word);
    }

    #[inline(always)]
    pub fn single(&mut self, register: Register) -> f32 {
        f32::from_bits(self.read(register) as u32)
    }

    #[inline(always)]
    pub fn double(&mut self, register: Register) -> Result<f64, Cause> {
        let [low, high] = pair(register)?.map(|half| u64::from(self.read(half) as u32));
        Ok(f64::from_bits(high << 32 | low))
    }

    #[inline(always)]
    pub fn set_double(&mut self, register: Register, value: f64) -> Result<(), Cause> {
        let [low, high] = pair(register)?;
        self.write(low, value.to_bits() as Word);
        self.write(high, (value.to_bits() >> 32) as Word);
        Ok(())
    }

    /// Changes some of d's bytes by `merge(d, cell, at)`, where the addressed byte is `cell[at]`.
    #[inline]
    pub fn load_side(
        &mut self,
        i: Instruction,
        side: Side,
        merge: impl FnOnce(&mut Cell, Cell, usize),
    ) -> Result<(), Cause> {
        let (address, mut d) = (self.locate((i.s, i.n), Access::Read), self.get(i.d).to_le_bytes());
        let cell = self.memory.load(address & !3).map_err(|access| access.at(address))?;
        merge(&mut d, cell, address as usize % 4);
        self.receive(i.d, side.of(address), Word::from_le_bytes(d));
        Ok(())
    }

    /// Changes the addressed word by `put(cell, at)`.
    #[inline]
    pub fn store_side(
        &mut self,
        i: Instruction,
        side: Side,
        put: impl FnOnce(&mut Cell, usize),
    ) -> Result<(), Cause> {
        let address = self.locate((i.s, i.n), Access::Write);
        let cell = self.memory.claim(address & !3).map_err(|access| access.at(address))?;
        put(cell, address as usize % 4);
        let word = Word::from_le_bytes(*cell);
        self.send(i.t, side.of(address), word);
        Ok(())
    }
}

/// The bytes of a word that an unaligned access touches.
#[derive(Clone, Copy)]
pub enum Side {
    /// Those up to the address.
    Left,
    /// Those from the address on.
    Right,
}

impl Side {
    #[inline]
    fn of(self, address: Address) -> Place {
        match self {
            Side::Left => place(address & !3, address as usize % 4 + 1),
            Side::Right => place(address, 4 - address as usize % 4),
        }
    }
}

/// The registers that hold a double's low and high words.
#[inline]
pub fn pair(register: Register) -> Result<[Register; 2], Cause> {
    let is_even = register.0.is_multiple_of(2);
    is_even.then_some([register, next(register)]).ok_or(Cause::OddDouble(register))
}
