//! The functions and variables of a program, which grows by one file at a time.

use std::ops::Range;
use std::sync::Arc;

use convention::{FunctionType, Layout, Type};
use syntax::Span;

use super::code::{Step, Variable};

/// What the front end must know of a machine.
#[derive(Clone, Copy, Debug)]
pub struct Capacity {
    /// As a sentence has it: "the scope VM".
    pub machine: &'static str,
    pub layout: Layout,
    pub global_words: u32,
    /// The most that one function's variables may take.
    pub frame_words: u32,
    /// An unnamed struct argument that is larger than this is passed by its address.
    pub largest_struct_by_value: Option<u32>,
}

#[derive(Clone, Debug)]
pub struct Program {
    pub capacity: Capacity,
    /// Those that are defined or used. A name that is only declared is not here.
    pub globals: Vec<Global>,
    /// Likewise. Those that a file defines come in its order, before those that it only uses.
    pub functions: Vec<Function>,
    /// No label has a higher number.
    pub labels: u32,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub declared: Declared,
    /// Other files cannot name it, so its name need not be the only one of its kind.
    pub is_static: bool,
    /// It holds a string literal, or another object that has no name in C.
    pub is_literal: bool,
    pub is_library: bool,
    /// For a `static` local, the function in which its scope lies.
    pub owner: Option<usize>,
    /// By rising offset; the rest of it is 0. None if no C file defines it.
    pub initial: Option<Vec<Initial>>,
}

/// The first value of one scalar in a global.
#[derive(Clone, Debug)]
pub struct Initial {
    pub offset: u32,
    pub ty: Type,
    pub datum: Datum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Datum {
    /// An integer as a load would give it, or the bits of a floating-point number.
    Number(i64),
    /// The address of a global, and so many addresses more.
    Global(usize, i32),
    Function(usize),
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: String,
    /// Its name in its definition, or else at its first use.
    pub span: Span,
    pub ty: Arc<FunctionType>,
    pub is_static: bool,
    pub is_library: bool,
    /// None if no C file defines it.
    pub definition: Option<Definition>,
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub parameters: Vec<Declared>,
    /// Those of every block, and the compiler's own.
    pub locals: Vec<Declared>,
    /// The last is the return at the closing brace.
    pub body: Vec<Entry>,
    pub head: Span,
    pub closing_brace: Span,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub step: Step,
    /// The C text that it comes from.
    pub span: Span,
    /// It is the first step of a statement or a condition, on every machine. Never so for a label.
    pub starts_statement: bool,
}

#[derive(Clone, Debug)]
pub struct Declared {
    pub name: String,
    /// Its name in its declaration. For a global that is not defined, its first use.
    pub span: Span,
    /// A variable-length array is a pointer to its first element.
    pub ty: Type,
    /// A pointer or another function may reach it. So for every global, array and struct.
    pub is_shared: bool,
    /// The compiler's own.
    pub is_temporary: bool,
    /// The entries of the body in which its name means it, or an inner variable of that name.
    pub scope: Range<usize>,
    /// For a variable-length array or a block from `alloca`: the locals that hold its size, that of
    /// a row, and so on. They and the pointer are shared, so that views find them in the frame.
    pub sizes: Vec<Variable>,
}

impl Program {
    pub fn new(capacity: Capacity) -> Self {
        Self { capacity, globals: Vec::new(), functions: Vec::new(), labels: 0 }
    }

    /// The function that every file knows by this name.
    pub fn function(&self, name: &str) -> Option<usize> {
        self.functions.iter().position(|function| function.name == name && !function.is_static)
    }

    /// The functions that have a body, with their indices.
    pub fn definitions(&self) -> impl Iterator<Item = (usize, &Function, &Definition)> {
        let numbered = self.functions.iter().enumerate();
        numbered.filter_map(|(index, it)| Some((index, it, it.definition.as_ref()?)))
    }
}
