//! What every backend offers and every tool builds on.
//!
//! A [`Backend`] assembles sources into a [`Program`]; a program boots a [`Machine`]; a machine
//! runs against a [`Host`], tells an [`Observer`] what it does, and ends with a [`Stop`]. A
//! [`Convention`] says what those events mean for calls.

mod annotation;
mod backend;
pub mod fusion;
mod host;
mod input;
mod machine;
mod observer;
mod patterns;
mod program;
mod recording;
mod signature;
mod slip;
mod stop;

pub use annotation::{Annotation, annotations};
pub use backend::{Addresses, Assembled, Backend, Facility, Includes, NoIncludes, Options};
pub use convention::{self, Address, Convention, Register, RegisterSet, Word};
pub use fusion::FUSES;
pub use host::{Buffers, FileMode, Host, Reply, Request};
pub use input::Input;
pub use machine::{Disassembly, Interpreter, Machine, Run, run_fast};
pub use observer::{Access, Call, Observer, Place, Unobserved};
pub use program::{Flow, Instruction, Listing, Program, Symbol, SymbolKind};
pub use recording::{Recorder, Recording, Replay};
pub use signature::{Home, Signature, Variable};
pub use slip::{Naming, Slip, SlipKind};
pub use stop::{Fault, FaultKind, Stop};
