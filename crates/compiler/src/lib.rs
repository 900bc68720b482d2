//! A small C compiler for callframe's five conventions.
//!
//! ```text
//! token → preprocess → parse (ast) → lower (ir) → emit
//! ```
//!
//! The front end settles all that C means, the order of evaluation included. An emitter adds only
//! what its convention does.

mod ast;
mod emit;
mod ir;
mod lower;
mod operator;
mod parse;
mod preprocess;
mod subset;
mod target;
mod token;
mod warnings;

use syntax::{Diagnostic, Diagnostics, FileId, Sources, Span};

pub use target::Target;

#[derive(Clone, Debug, Default)]
pub struct Compiled {
    pub assembly: String,
    /// One for each line of `assembly`.
    pub lines: Vec<Origin>,
    /// What is allowed in C, but hardly meant.
    pub warnings: Vec<Diagnostic>,
}

/// Why a line of assembly is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The C statement, function head or closing brace. Start-up code has none.
    pub span: Option<Span>,
    pub part: Part,
}

/// All but `Body` make up the calling sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Body,
    SetUp,
    Prologue,
    Epilogue,
    CleanUp,
}

/// Gives assembly text, or every error in the file.
pub fn compile(
    sources: &Sources,
    file: FileId,
    target: Target,
) -> Result<Compiled, Vec<Diagnostic>> {
    let mut errors = Diagnostics::default();
    let (lexemes, refused_macros) = preprocess::expand(token::lex(sources, file), &mut errors);
    let mut unit = parse::parse(&lexemes, &mut errors);
    unit.skipped_names.extend(refused_macros);
    let program = lower::lower(&unit, target, &mut errors);
    errors.finish()?;
    let compiled = emit::emit(&program, sources.file(file), target).map_err(|error| vec![error])?;
    Ok(Compiled { warnings: warnings::warnings(&program), ..compiled })
}

/// A failure whose error is already in the list.
struct Reported;

type Fallible<T> = Result<T, Reported>;
