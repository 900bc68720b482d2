//! What a running machine tells whoever watches it.
//!
//! Events follow values, so that a checker can tell saving a value from relying on it. Every method
//! does nothing by default, and a machine's loop is generic over its observer: an event that nobody
//! asks for costs nothing.

use crate::{Address, Register, Word};

/// Something that holds a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Register(Register),
    Memory(Address),
    /// So many bytes from this address on: fewer than a word, and within one. An event that
    /// changes them gives the whole word as its value.
    Bytes(Address, u8),
}

impl Place {
    #[inline]
    pub fn register(self) -> Option<Register> {
        match self {
            Place::Register(register) => Some(register),
            _ => None,
        }
    }

    /// The register or the word that it is, or that it is a part of.
    #[inline]
    pub fn whole(self) -> Self {
        match self {
            Place::Bytes(address, _) => Place::Memory(address & !3),
            whole => whole,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    /// A read whose only purpose is to fill this register.
    Load(Register),
    Write,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    pub target: Address,
    /// How many values the call hands over, where the call itself says so.
    pub values: Option<u32>,
    /// How many linkage words lie on top of those values already.
    pub links: u32,
}

impl Call {
    /// A call that says nothing of its arguments.
    #[inline]
    pub fn to(target: Address) -> Self {
        Self { target, values: None, links: 0 }
    }
}

#[allow(unused_variables)]
pub trait Observer {
    /// False only where every event is ignored.
    #[inline]
    fn watches(&self) -> bool {
        true
    }

    /// The instruction at `address` is about to run.
    #[inline]
    fn step(&mut self, address: Address) {}

    /// The same from the fast path, which also knows the instruction's position in the listing.
    #[inline]
    fn step_at(&mut self, position: usize, address: Address) {
        self.step(address);
    }

    /// The instruction that was last announced has changed nothing, and will be announced again.
    #[inline]
    fn withdraw(&mut self) {}

    /// The value in `place` decides a branch, an address or output, or enters arithmetic.
    #[inline]
    fn uses(&mut self, place: Place) {}

    /// `place` now holds `value`, which is new: computed, constant or input.
    #[inline]
    fn write(&mut self, place: Place, value: Word) {}

    /// `to` now holds `value`, moved unchanged out of `from`.
    #[inline]
    fn copy(&mut self, from: Place, to: Place, value: Word) {}

    /// The program names the word at `address` as an offset from `pointer`. Comes before the
    /// access. Plain pushes and pops name no offset.
    #[inline]
    fn reach(&mut self, pointer: Register, address: Address, access: Access) {}

    /// A call begins, with its arguments in place. Writes from here on belong to the callee.
    #[inline]
    fn call(&mut self, call: Call) {}

    /// The call's linkage is complete, and the callee's first instruction comes next.
    #[inline]
    fn enter(&mut self, return_address: Address) {}

    /// A return to `target` begins. It is not `certain` for a jump that may be a mere jump.
    /// Comes before the instruction's other events, and even if the instruction then faults.
    #[inline]
    fn leave(&mut self, target: Address, certain: bool) {}

    /// What `leave` began is complete, and the caller goes on.
    #[inline]
    fn resume(&mut self) {}

    /// Asked after each instruction. True stops the machine with [`Stop::Paused`](crate::Stop).
    #[inline]
    fn wants_pause(&self) -> bool {
        false
    }
}

/// The observer of a plain run.
pub struct Unobserved;

impl Observer for Unobserved {
    #[inline]
    fn watches(&self) -> bool {
        false
    }
}

/// Two observers at once.
impl<A: Observer + ?Sized, B: Observer + ?Sized> Observer for (&mut A, &mut B) {
    fn step(&mut self, address: Address) {
        self.0.step(address);
        self.1.step(address);
    }

    fn uses(&mut self, place: Place) {
        self.0.uses(place);
        self.1.uses(place);
    }

    fn write(&mut self, place: Place, value: Word) {
        self.0.write(place, value);
        self.1.write(place, value);
    }

    fn copy(&mut self, from: Place, to: Place, value: Word) {
        self.0.copy(from, to, value);
        self.1.copy(from, to, value);
    }

    fn reach(&mut self, pointer: Register, address: Address, access: Access) {
        self.0.reach(pointer, address, access);
        self.1.reach(pointer, address, access);
    }

    fn call(&mut self, call: Call) {
        self.0.call(call);
        self.1.call(call);
    }

    fn enter(&mut self, return_address: Address) {
        self.0.enter(return_address);
        self.1.enter(return_address);
    }

    fn leave(&mut self, target: Address, certain: bool) {
        self.0.leave(target, certain);
        self.1.leave(target, certain);
    }

    fn resume(&mut self) {
        self.0.resume();
        self.1.resume();
    }

    fn wants_pause(&self) -> bool {
        self.0.wants_pause() || self.1.wants_pause()
    }
}
