//! Types and their layout, calling conventions, and where each argument and result goes.
//!
//! A [`Platform`] is what a machine settles, and a [`Convention`] what a file chooses on top of
//! that. [`Convention::place`] turns a [`FunctionType`] into registers and stack offsets.

mod compiled;
mod convention;
mod key;
mod layout;
mod phrases;
mod placement;
mod platform;
mod read;
mod register;
mod register_names;
mod stack;
mod types;
mod value;
mod wording;
mod write;

pub use compiled::{
    Base, CompiledCall, CompiledFunction, CompiledGlobal, CompiledVariable, Home, Origin, Part,
};
pub use convention::{BuiltIn, Convention, Order, Platform, ResultPlace};
pub use key::Key;
pub use layout::Layout;
pub use placement::{Location, Passed, Piece, Placement};
pub use platform::{Abi, FramePointer, Link, Party, Position, Region};
pub use register::{Register, RegisterSet};
pub use stack::{PointsAt, Stack};
pub use types::{Bits, Body, Field, FunctionType, Integer, Rank, Record, Type};
pub use value::Value;
pub use wording::{Advice, Summary, Wording};

/// The contents of a register or a memory word. Narrower words are sign-extended.
pub type Word = i32;

/// A place in code or in memory, numbered as the machine numbers it.
pub type Address = u32;
