//! From the syntax tree to the emitters' steps: resolves names, checks types, folds constants and
//! spells out C's shorthands. An error abandons only the expression that it is in.

mod assignment;
mod declaration;
mod expression;
mod operators;
mod statement;

use std::collections::HashSet;

use syntax::{Case, Diagnostic, Diagnostics, Span, Symbols, Token};

use crate::ast::{self, Item, Type};
use crate::ir::{self, Declared, Label, Step, Variable};
use crate::target::Capacity;
use crate::token::quoted;
use crate::{Fallible, Reported, Target, subset};

/// The result means nothing if there are errors.
pub fn lower<'a>(
    unit: &ast::Unit<'a>,
    target: Target,
    errors: &mut Diagnostics,
) -> ir::Program<'a> {
    let definitions = unit.items.iter().filter_map(|item| match item {
        Item::Function(function) => Some(function),
        Item::Declaration(_) => None,
    });
    let mut lowerer = Lowerer {
        capacity: target.capacity(),
        errors,
        skipped_names: &unit.skipped_names,
        heads: definitions.map(|function| &function.head).collect(),
        scopes: vec![Symbols::new(Case::Matters)],
        program: ir::Program::default(),
        frame: Frame::default(),
    };
    lowerer.declare_functions();
    for item in &unit.items {
        match item {
            Item::Declaration(declarators) => {
                declarators.iter().for_each(|declarator| _ = lowerer.global(declarator));
            }
            Item::Function(function) => lowerer.function(function),
        }
    }
    lowerer.call_main();
    lowerer.program
}

struct Lowerer<'l, 'a> {
    capacity: Capacity,
    errors: &'l mut Diagnostics,
    skipped_names: &'l HashSet<&'a str>,
    /// Of the functions that are defined, in order.
    heads: Vec<&'l ast::Head<'a>>,
    /// The file's first, the innermost block's last.
    scopes: Vec<Symbols<'a, Meaning>>,
    program: ir::Program<'a>,
    frame: Frame<'l, 'a>,
}

#[derive(Clone, Copy)]
enum Meaning {
    Variable(Variable),
    Function(usize),
    /// A function that has a prototype and no definition.
    Undefined,
    /// Its declaration has an error.
    Broken,
}

/// The function that is being lowered.
#[derive(Default)]
struct Frame<'l, 'a> {
    source: Option<&'l ast::Function<'a>>,
    parameters: Vec<Declared<'a>>,
    locals: Vec<Declared<'a>>,
    body: Vec<(Span, Step)>,
    /// The compiler's own locals. Each statement uses them afresh.
    temporaries: Vec<Variable>,
    temporaries_in_use: usize,
    /// Where `continue` and `break` lead, innermost last.
    loops: Vec<(Label, Label)>,
}

impl<'l, 'a> Lowerer<'l, 'a> {
    fn report(&mut self, error: Diagnostic) -> Reported {
        self.errors.push(error);
        Reported
    }

    fn error(&mut self, span: Span, message: &str, help: &str) -> Reported {
        self.report(Diagnostic::new(span, message).help(help))
    }

    fn define(&mut self, name: Token<'a>, meaning: Meaning) {
        if let Some(scope) = self.scopes.last_mut() {
            self.errors.keep(scope.define(name, meaning));
        }
    }

    fn meaning(&self, name: &str) -> Option<Meaning> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name)).copied()
    }

    fn unknown(&mut self, kind: &str, name: Token) -> Reported {
        if self.skipped_names.contains(name.text) || self.errors.is_full() {
            return Reported;
        }
        if let Some(error) = subset::from_library(name) {
            return self.report(error);
        }
        let known = self.scopes.iter().rev().flat_map(Symbols::iter).map(|(known, _)| known.text);
        let mut error = Diagnostic::unknown(kind, name, known);
        error.help.get_or_insert_with(|| match kind {
            "function" => {
                "define it in this file: the library has only `printf` and `scanf`".into()
            }
            _ => {
                format!("declare {} before this use, in this block or one around it", quoted(name))
            }
        });
        self.report(error)
    }

    fn declared(&self, variable: Variable) -> Declared<'a> {
        match variable {
            Variable::Global(index) => self.program.globals[index].declared,
            Variable::Parameter(index) => self.frame.parameters[index],
            Variable::Local(index) => self.frame.locals[index],
        }
    }

    fn in_scope(&mut self, lower: impl FnOnce(&mut Self)) {
        self.scopes.push(Symbols::new(Case::Matters));
        lower(self);
        self.scopes.pop();
    }

    /// Labels for one construct. They share a number.
    fn labels<const N: usize>(&mut self, purposes: [&'static str; N]) -> [Label; N] {
        self.program.labels += 1;
        purposes.map(|purpose| Label { purpose, number: self.program.labels })
    }

    /// Every function is known from the start, so calls are checked against definitions.
    fn declare_functions(&mut self) {
        for index in 0..self.heads.len() {
            self.define(self.heads[index].name, Meaning::Function(index));
        }
    }

    fn function(&mut self, source: &'l ast::Function<'a>) {
        let ast::Function { head, closing_brace, .. } = source;
        self.frame = Frame { source: Some(source), ..Frame::default() };
        self.in_scope(|lowerer| {
            head.parameters.iter().flatten().for_each(|parameter| lowerer.parameter(parameter));
            source.body.iter().for_each(|statement| lowerer.statement(statement));
        });
        // C has `main` return 0 from its closing brace. For other functions any value will do.
        let is_void = head.result == Type::Void;
        self.push(*closing_brace, Step::Return((!is_void).then(|| 0.into())));
        let Frame { parameters, locals, body, .. } = std::mem::take(&mut self.frame);
        self.program.functions.push(ir::Function {
            name: head.name,
            is_void,
            parameters,
            locals,
            body,
            head: head.span,
            closing_brace: *closing_brace,
        });
    }

    fn call_main(&mut self) {
        let Some(Meaning::Function(callee)) = self.meaning("main") else { return };
        if let Some(first) = self.heads[callee].parameters.iter().flatten().next() {
            let error = subset::lacks(first.span, "parameters of `main`");
            self.report(error.help("write `int main(void)`, and read input with `scanf`"));
        }
        let call = ir::Kind::Call(ir::Call { callee, arguments: Vec::new() });
        self.program.start_up.push(Step::Discard(call.into()));
    }

    /// Refuses a number that is no `int` on this machine.
    fn constant(&mut self, number: i64, span: Span) -> Fallible<ir::Value> {
        let (range, Capacity { machine, word_bits, .. }) =
            (self.capacity.int_range(), self.capacity);
        if range.contains(&number) {
            return Ok((number as i32).into());
        }
        let constant = match number.abs() {
            i64::MAX => "this constant".into(),
            _ => format!("the constant {number}"),
        };
        let message = format!("{constant} does not fit the {word_bits}-bit `int` of {machine}");
        let note = format!("an `int` there is from {} to {}", range.start(), range.end());
        Err(self.report(Diagnostic::new(span, message).note(note)))
    }
}
