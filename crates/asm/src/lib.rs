//! The part of an assembler that MIPS and RISC-V share: everything but the instructions.
//!
//! It takes the syntax of MARS, SPIM, RARS, Venus and GNU `as` together, and a [`Style`] settles
//! where they differ. The `reader` resolves includes, `.eqv` and macros, and hands plain statements
//! to the `assembler`. That obeys directives, and has a [`Target`] put each instruction in the
//! [`Image`]. The places that name a label are filled in at the end.
//!
//! One pass is enough for most programs. Where the layout depends on what comes later, the sources
//! are read again with the labels of the pass before.

mod assembler;
mod assembly;
mod data;
mod directive;
mod draft;
mod expression;
mod forms;
mod image;
mod includes;
mod labels;
mod lexer;
mod link;
mod literal;
mod macros;
mod mnemonic;
mod operand;
mod passes;
mod reader;
mod sections;
mod style;
mod table;
mod target;

pub use assembly::Assembly;
pub use draft::Draft;
pub use expression::Value;
pub use forms::{Form, Forms, Slot};
pub use image::{Image, Map, Patch, Segment, Site};
pub use includes::Included;
pub use labels::Labels;
pub use lexer::{Key, Kind, Lexeme, Lexer, Scope};
pub use operand::{Operand, Shape, sole};
pub use passes::assemble;
pub use style::{Escapes, LeadingZero, Registers, Style};
pub use target::Target;
