//! The terms in which a machine says what it settles about calls.

use crate::Register;

/// Whose rules say how values that are not one integer word travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abi {
    /// MIPS's. It serves a machine that has only words too: a struct travels as its words.
    O32,
    /// RISC-V's ILP32D.
    Ilp32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FramePointer {
    pub register: Register,
    pub reaches: Region,
}

/// The slots that a function may name through a frame pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    Frame,
    /// The frame, if the function has pointed the register at it. Otherwise it is no frame pointer.
    FrameIfSet,
    /// The values that the call handed over.
    Arguments,
    Locals,
}

/// A word of a frame that is neither an argument nor the callee's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    ResultSlot,
    ReturnAddress,
    Saved(Register),
    /// How many values the call handed over.
    ScopeSize,
    /// The callee has stored this argument register in the word that its caller left for it.
    Home(Register),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Party {
    Caller,
    Callee,
}

/// Where a slot lies in its frame, in slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// Below the frame's newest word, which is 0.
    pub below_top: i64,
    /// Above the first word that the callee pushed, which is 0. None outside any standard call.
    pub above_entry: Option<i64>,
    /// How many values the call handed over, where known.
    pub values: Option<u32>,
    /// How far into the word, on a machine that has bytes.
    pub byte: u32,
}
