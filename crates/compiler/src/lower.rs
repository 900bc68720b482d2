//! From the syntax tree to the emitters' steps: resolves names, checks types, folds constants and
//! spells out C's shorthands. An error abandons only the expression that it is in.

mod access;
mod assignment;
mod builtin;
mod bytes;
mod call;
mod constant;
mod convert;
mod declaration;
mod expression;
mod format;
mod frame;
mod function;
mod initializer;
mod jumps;
mod library;
mod linkage;
mod operand;
mod operators;
mod record;
mod resolve;
mod scope;
mod state;
mod statement;
mod store;
mod union;

use std::collections::HashMap;

use convention::{Layout, Type};
use syntax::{Diagnostic, Diagnostics, Span};

use crate::ast::{Item, Unit};
use crate::bytes::Facts;
use crate::ctype::CType;
use crate::failure::{Fallible, Reported};
use crate::ir::{Label, Program, Value, Variable};
use state::{Frame, Linkage, Records, Scope};

/// All that there is to say of a file.
#[derive(Default)]
pub struct Reports {
    pub errors: Diagnostics,
    pub warnings: Diagnostics,
    /// The first thing that the machine cannot hold.
    pub misfit: Option<Diagnostic>,
}

pub struct Lowerer<'l> {
    program: &'l mut Program,
    reports: &'l mut Reports,
    unit: &'l Unit,
    is_library: bool,
    layout: Layout,
    /// The file's first, the innermost block's last.
    scopes: Vec<Scope>,
    linkage: Linkage<'l>,
    records: Records,
    frame: Frame<'l>,
    /// Not so inside `sizeof` or a prototype, which leave nothing in the program.
    is_evaluated: bool,
    /// The values of `const` variables. As in gcc, they may be used to start a global.
    constants: HashMap<Variable, Value>,
    is_starting_global: bool,
    /// None if the machine has bytes, or the file is the library's.
    facts: Option<&'l mut Facts>,
}

impl<'l> Lowerer<'l> {
    pub fn new(
        unit: &'l Unit,
        program: &'l mut Program,
        is_library: bool,
        facts: Option<&'l mut Facts>,
        reports: &'l mut Reports,
    ) -> Self {
        Self {
            layout: program.capacity.layout,
            linkage: Linkage::new(program),
            program,
            reports,
            unit,
            is_library,
            scopes: vec![Scope::default()],
            records: Records::default(),
            frame: Frame::default(),
            is_evaluated: true,
            constants: HashMap::new(),
            is_starting_global: false,
            facts,
        }
    }

    /// Adds the file to the program, which means nothing if there are errors.
    pub fn lower(&mut self) {
        self.list_definitions();
        for item in &self.unit.items {
            match item {
                Item::Declaration(declaration) => self.declaration(declaration, Span::default()),
                Item::Function(function) => _ = self.function(function),
            }
        }
        self.finish_linkage();
    }

    fn report(&mut self, error: Diagnostic) -> Reported {
        self.reports.errors.push(error);
        Reported
    }

    fn refuse(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.report(Diagnostic::new(span, message))
    }

    fn error(&mut self, span: Span, message: impl Into<String>, help: &str) -> Reported {
        self.report(Diagnostic::new(span, message).help(help))
    }

    fn warn(&mut self, span: Span, message: impl Into<String>, help: &str) {
        self.reports.warnings.push(Diagnostic::new(span, message).help(help));
    }

    /// Notes what the machine cannot hold. Lowering goes on, since an error counts for more.
    fn misfit(&mut self, reason: Diagnostic) {
        if self.is_evaluated {
            self.reports.misfit.get_or_insert(reason);
        }
    }

    /// The machine will have to hold a value of this type as the program runs.
    fn require(&mut self, ty: &CType, span: Span) {
        if self.layout.holds(&ty.plain) {
            return;
        }
        let (machine, bits) = (self.program.capacity.machine, self.layout.word_bits);
        let reason = match ty.plain {
            Type::Integer(_) => format!("{ty} is wider than the {bits}-bit word of {machine}"),
            _ => format!("{ty} needs floating point, which {machine} does not have"),
        };
        self.misfit(Diagnostic::new(span, reason));
    }

    fn unevaluated<T>(&mut self, lower: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        let was_evaluated = std::mem::replace(&mut self.is_evaluated, false);
        let result = lower(self);
        self.is_evaluated = was_evaluated;
        result
    }

    /// Labels for one construct. They share a number.
    fn labels<const N: usize>(&mut self, purposes: [&'static str; N]) -> [Label; N] {
        self.program.labels += 1;
        purposes.map(|purpose| Label { purpose, number: self.program.labels })
    }
}
