//! What is known of a function's arguments, locals and result. What is not known stays empty.

use crate::Register;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    /// How many arguments it takes.
    pub arity: Option<u32>,
    /// First argument first. There may be fewer than `arity`.
    pub parameters: Vec<Variable>,
    /// In the order in which the stack grows, unless they have a [`Home`].
    pub locals: Vec<Variable>,
    /// The programmer's name for the result slot.
    pub result_name: Option<String>,
    /// It is known to give no result.
    pub is_void: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: Option<String>,
    /// It holds an address, so its value means nothing on another machine.
    pub is_address: bool,
    /// For an array, its number of words.
    pub length: Option<u32>,
    pub home: Option<Home>,
}

/// Where a variable is kept, under a convention that leaves the choice open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Register(Register),
    /// This far from the stack pointer, once the frame is allocated.
    Offset(i32),
}

impl Variable {
    pub const UNNAMED: Self = Self { name: None, is_address: false, length: None, home: None };

    pub fn named(name: Option<impl Into<String>>) -> Self {
        Self { name: name.map(Into::into), ..Self::UNNAMED }
    }

    pub fn words(&self) -> u32 {
        self.length.unwrap_or(1)
    }
}

impl Signature {
    pub fn local_words(&self) -> u32 {
        self.locals.iter().fold(0, |words, local| words.saturating_add(local.words()))
    }
}
