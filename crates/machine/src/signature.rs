//! What is known of a function's arguments, locals and result. What is not known stays empty.

use convention::Type;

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
    pub result: Option<Type>,
    /// Its code reads the result slot on purpose, to add to what the caller has put there.
    pub builds_result: bool,
    /// Where each call says how many words it hands over: how many the function's code uses, if it
    /// uses every one up to there.
    pub needed: Option<u32>,
    /// Its code sets the frame pointer from the stack pointer, to the edge of its caller's frame.
    pub points_at_entry: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: Option<String>,
    /// A word of which nothing is known is an `int`.
    pub ty: Type,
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
    pub const UNNAMED: Self = Self { name: None, ty: Type::INT, home: None };

    pub fn named(name: Option<impl Into<String>>) -> Self {
        Self { name: name.map(Into::into), ..Self::UNNAMED }
    }

    /// It holds an address, so its value means nothing on another machine.
    pub fn address() -> Self {
        Self { ty: Type::pointer_to(Type::INT), ..Self::UNNAMED }
    }

    pub fn words(&self) -> u32 {
        if let Type::Array(_, Some(length)) = self.ty { length } else { 1 }
    }
}

impl Signature {
    /// Of a function that gives no result.
    pub fn void() -> Self {
        Self { result: Some(Type::Void), ..Self::default() }
    }

    pub fn local_words(&self) -> u32 {
        self.locals.iter().fold(0, |words, local| words.saturating_add(local.words()))
    }
}
