//! A C compiler for callframe's conventions.
//!
//! ```text
//! token → preprocess → parse (ast) → lower (ir) → emit
//! ```
//!
//! The front end settles all that C means, the order of evaluation included. An emitter adds only
//! what its convention does.

mod ast;
mod bytes;
mod characters;
mod ctype;
pub mod emit;
mod failure;
pub mod ir;
mod limits;
mod link;
mod literal;
mod lower;
mod parse;
mod plain;
mod preprocess;
mod review;
mod rewrite;
mod token;
mod translate;
mod uses;

pub use failure::Failure;
pub use link::{Request, compile};
pub use preprocess::Includes;
pub use translate::{Declared, declarations};
