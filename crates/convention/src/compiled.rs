//! What a compiler tells the views of its output, so that they guess nothing.

use std::ops::Range;
use std::sync::Arc;

use syntax::Span;

use crate::{FunctionType, Register, Type};

#[derive(Clone, Debug)]
pub struct CompiledFunction {
    /// As the source spells it.
    pub name: String,
    pub ty: Arc<FunctionType>,
    /// The lines of assembly, from 0, that hold its code. It is entered at the first instruction.
    pub lines: Range<usize>,
    /// Its parameters, in order, and then its locals.
    pub variables: Vec<CompiledVariable>,
    pub calls: Vec<CompiledCall>,
    /// Each line that jumps back over declarations, and the home and size of each local that is then
    /// a new one, unless [`CompiledVariable::unset`] says all that is needed.
    pub round_ends: Vec<(usize, Vec<(Home, u32)>)>,
    /// It belongs to the C library or to the compiler, so views show nothing of its inside.
    pub is_library: bool,
}

#[derive(Clone, Debug)]
pub struct CompiledCall {
    /// That of the calling instruction.
    pub line: usize,
    /// The types of the arguments that the `...` of a variadic function stands for.
    pub extra: Vec<Type>,
    /// For each argument, and then for the result.
    pub bases: Vec<Vec<Base>>,
}

/// What a pointer may have been made from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Base {
    /// The address of the variable with this name.
    Variable(String),
    /// The argument at this position, from 0, of the function that holds the pointer.
    Argument(usize),
}

/// Also a block that `alloca` has given, which goes by that name.
#[derive(Clone, Debug)]
pub struct CompiledVariable {
    pub name: String,
    pub ty: Type,
    /// Where it lives while the next instruction is on each stretch of lines. Where stretches
    /// overlap, the last counts. Outside them a local is out of scope, and a parameter is where the
    /// call placed it.
    pub homes: Vec<(Range<usize>, Home)>,
    /// The lines that work out its first value. Its home may hold what an earlier round of a loop
    /// left there.
    pub unset: Range<usize>,
    /// For an array whose length is not constant: where the frame keeps its size, that of a row, and
    /// so on, as in [`Home::Frame`].
    pub sizes: Vec<i32>,
    pub bases: Vec<Base>,
}

/// A global, a `static` local or a string literal.
#[derive(Clone, Debug)]
pub struct CompiledGlobal {
    pub name: String,
    /// The assembly's name for it.
    pub label: String,
    pub ty: Type,
    pub bases: Vec<Base>,
    /// For a string literal, which has no name in C: its characters, and its NUL.
    pub text: Option<Vec<u8>>,
}

/// Where a variable is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// A double takes the next register too.
    Register(Register),
    /// Its lowest address is this far from where the stack pointer pointed as the function's first
    /// instruction was about to run.
    Frame(i32),
    /// Its address is in the word at that place in the frame: a large struct that was passed by
    /// reference, or an array whose length is not constant.
    Behind(i32),
    /// In this register if the function has set it, which only some of the paths to here do.
    Perhaps(Register),
    /// It is in scope, but is not set yet.
    Nowhere,
    /// It was set, but is no longer needed, and its register is spoilt.
    Lost,
}

/// Why a line of assembly is there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The C statement, function head or closing brace. Start-up code has none.
    pub span: Option<Span>,
    pub part: Part,
    /// A statement begins with this line's first instruction. Every target marks the same
    /// statements, and passes the marks in the same order.
    pub starts_statement: bool,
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
