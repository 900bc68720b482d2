//! What is known so far of the file that is being lowered.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use convention::{Field, Record};
use syntax::Span;

use crate::ast;
use crate::bytes::Shape;
use crate::ctype::CType;
use crate::ir::{Declared, Entry, Label, Variable};
use crate::token::Token;

#[derive(Default)]
pub struct Scope {
    pub names: HashMap<Rc<str>, (Span, Meaning)>,
    /// Of structs, unions and enums.
    pub tags: HashMap<Rc<str>, CType>,
    /// Those whose scope ends with it.
    pub variables: Vec<Variable>,
}

#[derive(Clone)]
pub enum Meaning {
    /// A parameter or a local. For a variable-length array, the variable points at it.
    Variable(Variable, CType),
    /// A function or a global: an index into the file's list of them.
    Linked(usize),
    Constant(i32),
    Type(CType),
    /// Its declaration has an error.
    Broken,
}

#[derive(Default)]
pub struct Linkage<'l> {
    pub list: Vec<Linked>,
    pub by_name: HashMap<Rc<str>, usize>,
    /// The functions that this file defines, and their places in the program.
    pub definitions: HashMap<Rc<str>, (&'l ast::Function, usize)>,
    /// The places of the functions and the globals that all files share.
    pub shared_functions: HashMap<String, usize>,
    pub shared_globals: HashMap<String, usize>,
    /// Equal strings are one global.
    pub strings: HashMap<(Vec<u32>, bool), Variable>,
    pub global_words: u64,
}

pub struct Linked {
    pub name: Token,
    pub ty: CType,
    pub is_static: bool,
    /// Its place in the program.
    pub index: Option<usize>,
    /// Where it has its body or its first value.
    pub definition: Option<Span>,
    /// A global that is defined here, with zeros unless it gets a value.
    pub is_tentative: bool,
    /// A function that has been called, but not declared.
    pub is_implicit: bool,
    /// A function's type where it is defined, once a call has needed that.
    pub true_type: Option<CType>,
    pub is_looked_up: bool,
}

/// The fields of the structs and unions that are defined, by address.
#[derive(Default)]
pub struct Records {
    pub fields: HashMap<*const Record, Rc<Fields>>,
    /// For each union, the ways in which the program uses it.
    pub overlays: HashMap<*const Record, Vec<(Overlay, CType)>>,
}

#[derive(Default)]
pub struct Fields {
    pub list: Vec<(Field, CType)>,
    /// For each name, the field that has it or, being anonymous, holds it.
    pub by_name: HashMap<Rc<str>, (usize, Span)>,
    pub count: usize,
    pub has_const: bool,
    pub has_bits: bool,
    pub has_low_parts: bool,
    /// Of a union on a machine without bytes: the most bits that a field has in the first word.
    pub widest_start: u32,
    pub depth: u32,
    /// One had an error, so it is no further error if a name is unknown.
    pub is_broken: bool,
    /// Keeps the address from being used again.
    pub record: Option<Arc<Record>>,
}

/// How a field sees the words of its union.
#[derive(PartialEq)]
pub struct Overlay {
    pub shape: Shape,
    pub is_scalar: bool,
    pub has_bits: bool,
}

#[derive(Default)]
pub struct Frame<'l> {
    /// Its index, its text and its result. None between functions.
    pub function: Option<(usize, &'l ast::Function, CType)>,
    pub parameters: Vec<Declared>,
    pub locals: Vec<Declared>,
    pub local_words: u64,
    /// The variables that are declared `register`.
    pub registers: HashSet<Variable>,
    pub body: Vec<Entry>,
    /// The next step is the first of a statement.
    pub is_at_statement: bool,
    /// The compiler's own locals that are free, and those that this statement uses.
    pub spare: Vec<usize>,
    pub taken: Vec<usize>,
    /// What is being lowered may not run, or must wait for other parts of its statement.
    pub is_guarded: bool,
    pub jumps: Jumps,
}

#[derive(Default)]
pub struct Jumps {
    /// The open loops and switches, innermost last.
    pub exits: Vec<Exits>,
    /// The labels of the open switches' cases, and how many arrays were in scope at the start.
    pub switches: Vec<(Vec<Label>, usize)>,
    pub labels: HashMap<Rc<str>, Named>,
    /// For each variable-length array in scope, where the stack was before it, and since when.
    pub arrays: Vec<(Variable, usize)>,
    pub is_inside_value: bool,
}

pub struct Exits {
    pub next: Option<Label>,
    pub end: Label,
    pub arrays: usize,
}

pub struct Named {
    pub label: Label,
    /// Where it was first mentioned, in the text and in the body.
    pub first: (Token, usize),
    pub place: Option<Place>,
}

#[derive(Clone, Copy)]
pub struct Place {
    /// Its entry in the body.
    pub position: usize,
    /// How many arrays are in scope there, and since when the newest is.
    pub arrays: usize,
    pub newest_array: Option<usize>,
}
