//! An instruction, as far as a scan is concerned.

use machine::{Listing, Register, RegisterSet, Word};

/// A program's instructions, by their position in its listing.
pub trait Code {
    fn listing(&self) -> &Listing;

    fn step(&self, index: usize) -> Step;

    /// What the instruction at `index` does, if its [`Effect::Service`] is given this number.
    fn request(&self, index: usize, number: i32) -> Option<Request>;
}

#[derive(Clone, Copy)]
pub struct Step {
    /// With both halves of a double.
    pub reads: RegisterSet,
    pub effect: Effect,
}

#[derive(Clone, Copy)]
pub enum Effect {
    None,
    /// `to = from + by`. A move adds 0.
    Offset {
        to: Register,
        from: Register,
        by: Word,
    },
    Constant {
        to: Register,
        value: Word,
    },
    /// What is most likely the upper part of a label's address.
    Label {
        to: Register,
    },
    Sum {
        to: Register,
        terms: [Register; 2],
    },
    Other {
        to: RegisterSet,
    },
    Load {
        to: RegisterSet,
        base: Register,
        offset: Word,
    },
    Store {
        from: Register,
        base: Register,
        offset: Word,
    },
    /// The service whose number is in this register.
    Service {
        number: Register,
    },
}

/// The registers of a service.
#[derive(Clone, Copy)]
pub struct Request {
    pub arguments: RegisterSet,
    /// The argument that is an address.
    pub buffer: Option<Register>,
    pub answer: RegisterSet,
}
