//! The C library, written once for every machine and every convention.
//!
//! It has two halves. The guest's half is C: the [`header`]s, and a [`definition`] of each
//! function, which is compiled with the program that uses it and so follows that program's
//! convention. Most definitions only gather their arguments in a block of memory, and hand the
//! block to the machine's one service. The host's half, [`Library`], does the work behind that
//! service, and reaches the machine through [`Guest`].

mod call;
mod console;
mod ctype;
mod format;
mod function;
mod guest;
mod headers;
mod heap;
mod math;
mod number;
mod random;
mod scan;
mod service;
mod source;
mod stdio;
mod stdlib;
mod string;
mod wide;

pub use guest::{Guest, Model};
pub use headers::{functions, header, header_of, omission};
pub use service::Library;
pub use source::{EXIT_HANDLERS, arguments, definition, prototype};
