//! A small C compiler for callframe's five conventions.

use syntax::{Diagnostic, FileId, Sources, Span};

/// A convention to compile for. Its text is the convention's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub enum Target {
    Scope,
    #[strum(serialize = "ttk91")]
    Ttk91,
    Nandgame,
    MipsStack,
    #[strum(serialize = "mips-o32")]
    MipsO32,
}

#[derive(Clone, Debug)]
pub struct Compiled {
    pub assembly: String,
    /// One for each line of `assembly`.
    pub lines: Vec<Origin>,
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

pub fn compile(_: &Sources, _: FileId, target: Target) -> Result<Compiled, Vec<Diagnostic>> {
    Err(vec![Diagnostic::unplaced(format!("C cannot be compiled for `{target}` yet"))])
}
