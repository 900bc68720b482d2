//! What the assemblers and the compiler share: source text, diagnostics, symbols and numbers.

mod diagnostic;
mod number;
mod render;
mod source;
mod symbols;
pub mod text;

pub use diagnostic::{Diagnostic, Diagnostics, Label, closest};
pub use number::parse_integer;
pub use render::Style;
pub use source::{FileId, Location, MAX_SOURCE_BYTES, Source, Sources, Span, Token};
pub use symbols::{Case, Symbols};
