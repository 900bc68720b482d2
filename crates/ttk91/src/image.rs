//! What a program puts in memory, and what its text says about that.

use std::collections::HashSet;
use std::sync::Arc;

use library::Library;
use machine::fusion::Code;
use machine::{Address, Listing, Symbol, Word};
use syntax::{Diagnostic, Span};

use crate::devices::Paths;
use crate::instruction::Instruction;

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

/// A word of the program as it was loaded, and what it means.
pub type Decoded = (Word, Option<Instruction>);

/// An image that is ready to run.
pub struct Program {
    /// Its symbols and mnemonics have moved to the listing.
    pub image: Image,
    pub listing: Listing,
    pub decoded: Arc<[Decoded]>,
    pub fused: Arc<Code<Instruction>>,
    pub lines: Arc<[usize]>,
    /// The addresses that some `CALL` names.
    pub called: HashSet<Address>,
    pub exits_from_fp: bool,
    pub guards_code: bool,
    /// As each machine starts with it.
    pub library: Library,
}
