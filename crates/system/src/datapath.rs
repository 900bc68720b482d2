//! The moves that instructions are made of. Each one changes the state and tells the observer.
//!
//! Register 0 always reads as 0.

use machine::{Access, Address, Observer, Place, Register, Word};

use crate::fault::BadAccess;
use crate::memory::{Bus, Memory};

const ZERO: Register = Register(0);
/// On the fast path it takes what is written to register 0, which then needs no clearing.
pub const SINK: Register = Register(u8::MAX);

/// One for every `u8`, so that indexing needs no check.
pub type Registers = [Word; 256];

/// `SP` is the number of the stack pointer.
pub struct Datapath<'a, const SP: u8, O: ?Sized, M = Memory> {
    pub registers: &'a mut Registers,
    pub memory: &'a mut M,
    pub observer: &'a mut O,
}

/// An address as an instruction names it: a base register and an offset.
pub type Based = (Register, Word);

impl<const SP: u8, O: Observer + ?Sized, M: Bus> Datapath<'_, SP, O, M> {
    #[inline(always)]
    pub fn get(&self, register: Register) -> Word {
        self.registers[usize::from(register.0)]
    }

    /// Whether the observer is spared `register`. On the fast path, testing would cost more.
    #[inline(always)]
    fn is_untold(register: Register) -> bool {
        !M::IS_FUSED && register == ZERO
    }

    /// The register's value, which something now depends on.
    #[inline(always)]
    pub fn read(&mut self, register: Register) -> Word {
        if !Self::is_untold(register) {
            self.observer.uses(Place::Register(register));
        }
        self.get(register)
    }

    /// This overwrites register 0 too: the loop clears it again, which is cheaper than a test here.
    #[inline(always)]
    pub fn write(&mut self, register: Register, value: Word) {
        self.registers[usize::from(register.0)] = value;
        if !Self::is_untold(register) {
            self.observer.write(Place::Register(register), value);
        }
    }

    /// Puts in a register a value that comes unchanged from `from`.
    #[inline(always)]
    pub fn receive(&mut self, to: Register, from: Place, value: Word) {
        self.registers[usize::from(to.0)] = value;
        if Self::is_untold(to) {
            return;
        }
        if from == Place::Register(ZERO) {
            self.observer.write(Place::Register(to), value);
        } else if to == Register(SP) {
            self.observer.uses(from);
            self.observer.write(Place::Register(to), value);
        } else {
            self.observer.copy(from, Place::Register(to), value);
        }
    }

    #[inline(always)]
    pub fn copy(&mut self, to: Register, from: Register) {
        self.receive(to, Place::Register(from), self.get(from));
    }

    /// The address at which the instruction is about to make an access.
    #[inline(always)]
    pub fn locate(&mut self, (base, offset): Based, access: Access) -> Address {
        let address = self.read(base).wrapping_add(offset) as Address;
        self.observer.reach(base, address & !3, access);
        address
    }

    #[inline(always)]
    pub fn load_word(&mut self, to: Register, from: Based) -> Result<(), BadAccess> {
        let address = self.locate(from, Access::Load(to));
        let value = Word::from_le_bytes(self.memory.load(address)?);
        self.receive(to, Place::Memory(address), value);
        Ok(())
    }

    #[inline(always)]
    pub fn store_word(&mut self, from: Register, to: Based) -> Result<(), BadAccess> {
        let (address, value) = (self.locate(to, Access::Write), self.get(from));
        *self.memory.claim(address)? = value.to_le_bytes();
        self.send(from, Place::Memory(address), value);
        Ok(())
    }

    /// Loads two words into a register and the next one.
    #[inline(always)]
    pub fn load_pair(&mut self, to: Register, (base, offset): Based) -> Result<(), BadAccess> {
        self.load_word(to, (base, offset))?;
        self.load_word(to.next(), (base, offset.wrapping_add(4)))
    }

    #[inline(always)]
    pub fn store_pair(&mut self, from: Register, (base, offset): Based) -> Result<(), BadAccess> {
        self.store_word(from, (base, offset))?;
        self.store_word(from.next(), (base, offset.wrapping_add(4)))
    }

    /// Loads a byte or a half word, which `extend` makes a word of.
    #[inline(always)]
    pub fn load_part<const BYTES: usize>(
        &mut self,
        to: Register,
        from: Based,
        extend: impl FnOnce([u8; BYTES]) -> Word,
    ) -> Result<(), BadAccess> {
        let address = self.locate(from, Access::Read);
        let at = position::<BYTES>(address)?;
        let part = self.memory.load_part(address & !3, at).map_err(|access| access.at(address))?;
        let value = extend(part);
        self.receive(to, Place::Bytes(address, BYTES as u8), value);
        Ok(())
    }

    /// Stores the lowest byte or half of a register.
    #[inline(always)]
    pub fn store_part<const BYTES: usize>(
        &mut self,
        from: Register,
        to: Based,
    ) -> Result<(), BadAccess> {
        let (address, bytes) = (self.locate(to, Access::Write), self.get(from).to_le_bytes());
        let at = position::<BYTES>(address)?;
        let cell = self.memory.claim(address & !3).map_err(|access| access.at(address))?;
        cell[at..][..BYTES].copy_from_slice(&bytes[..BYTES]);
        let word = Word::from_le_bytes(*cell);
        self.send(from, Place::Bytes(address, BYTES as u8), word);
        Ok(())
    }

    /// Tells of a store, after which the word holds `value`.
    #[inline(always)]
    pub fn send(&mut self, from: Register, to: Place, value: Word) {
        match from {
            ZERO => self.observer.write(to, value),
            _ => self.observer.copy(Place::Register(from), to, value),
        }
    }
}

/// Where a byte or a half word starts in its word.
#[inline(always)]
fn position<const BYTES: usize>(address: Address) -> Result<usize, BadAccess> {
    match address.is_multiple_of(BYTES as Address) {
        true => Ok(address as usize % 4),
        false => Err(BadAccess::MisalignedHalf(address)),
    }
}
