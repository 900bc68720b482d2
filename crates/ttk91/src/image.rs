//! What a program puts in memory, and what its text says about that.

use machine::{Symbol, Word};
use syntax::{Diagnostic, Span};

use crate::devices::Paths;

#[derive(Default)]
pub struct Image {
    /// The code, and then the data.
    pub words: Vec<Word>,
    /// One for each word of code.
    pub statements: Vec<Statement>,
    pub mnemonics: Vec<Span>,
    pub symbols: Vec<Symbol>,
    /// The predefined symbols that it uses.
    pub predefined: Vec<(String, Word)>,
    pub paths: Paths,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Clone, Copy)]
pub struct Statement {
    pub span: Span,
    /// The position among the symbols of the one that its operand names.
    pub symbol: Option<usize>,
}
