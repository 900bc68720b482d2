//! What the compiler gives back: the text, and where each variable lives at each of its lines.

use std::collections::HashMap;
use std::ops::Range;

use convention::{
    Base, CompiledCall, CompiledFunction, CompiledGlobal, CompiledVariable, Home, Layout, Origin,
    RegisterSet, Type,
};
use syntax::{Diagnostic, Span};

use super::bases::Bases;
use super::flow::settle;
use super::listing::{Flow, Form, Line};
use super::rounds::{is_set_at_once, round_ends};
use crate::ir::{Call, Datum, Declared, Definition, Function, Label, Program, Variable};

#[derive(Clone, Debug, Default)]
pub struct Compiled {
    pub assembly: String,
    /// One for each line of `assembly`.
    pub lines: Vec<Origin>,
    /// In the order of their code. Those of the library come last.
    pub functions: Vec<CompiledFunction>,
    pub globals: Vec<CompiledGlobal>,
    /// What is allowed in C, but hardly meant.
    pub warnings: Vec<Diagnostic>,
}

/// What is noted as a function is written. Positions count [`Line`]s.
#[derive(Default)]
pub struct Record {
    pub function: usize,
    /// The lines only lead to the function.
    pub is_entrance: bool,
    pub lines: Range<usize>,
    /// Where each entry of the body begins.
    pub entries: Vec<usize>,
    pub homes: HashMap<Variable, Home>,
    /// Where a variable waits while a callee may change its register.
    pub saves: HashMap<Variable, Vec<(Range<usize>, Home)>>,
    pub calls: Vec<NotedCall>,
}

pub struct NotedCall {
    position: usize,
    span: Span,
    arguments: usize,
    extra: Vec<Type>,
}

/// For each line of a function, what the paths to it may have done with the variables' registers.
struct Paths {
    never_filled: Vec<RegisterSet>,
    spoilt: Vec<RegisterSet>,
    filled: Vec<RegisterSet>,
}

impl Record {
    pub fn note_call(&mut self, position: usize, call: &Call) {
        let extra = call.arguments.iter().skip(call.ty.parameters.len());
        let (extra, arguments) = (extra.map(|it| it.ty.clone()).collect(), call.arguments.len());
        self.calls.push(NotedCall { position, span: call.span, arguments, extra });
    }

    /// `rows` turns a position into a line of the text.
    pub fn compiled(
        self,
        program: &Program,
        lines: &[Line],
        rows: &[usize],
        bases: &Bases,
    ) -> CompiledFunction {
        let Function { name, ty, is_library, definition, .. } = &program.functions[self.function];
        let call = |call: &NotedCall| CompiledCall {
            line: rows[call.position],
            extra: call.extra.clone(),
            bases: (0..=call.arguments).map(|at| bases.of_argument(call.span, at)).collect(),
        };
        let mut compiled = CompiledFunction {
            name: name.clone(),
            ty: ty.clone(),
            lines: in_rows(rows, &self.lines),
            variables: Vec::new(),
            calls: self.calls.iter().map(call).collect(),
            round_ends: Vec::new(),
            is_library: *is_library || self.is_entrance,
        };
        if let (Some(definition), false) = (definition, compiled.is_library) {
            compiled.variables = self.variables(definition, lines, rows, bases);
            compiled.round_ends = self.round_ends(definition, rows, program.capacity.layout);
        }
        compiled
    }

    fn variables(
        &self,
        definition: &Definition,
        lines: &[Line],
        rows: &[usize],
        bases: &Bases,
    ) -> Vec<CompiledVariable> {
        let (paths, body) = (Paths::of(&lines[self.lines.clone()]), self.stretch(&(0..usize::MAX)));
        let first_instruction = body.clone().find(|&at| lines[at].form == Form::Instruction);
        let parameters = definition.parameters.iter().zip((0..).map(Variable::Parameter));
        let locals = definition.locals.iter().zip((0..).map(Variable::Local));
        let mut variables = Vec::new();
        for (declared, variable) in parameters.chain(locals) {
            if declared.is_temporary && declared.sizes.is_empty() {
                continue;
            }
            let is_local = matches!(variable, Variable::Local(_));
            let scope = if is_local { self.stretch(&declared.scope) } else { body.clone() };
            let mut homes = self.homes(declared, variable, scope.clone(), &paths);
            // Some machines have no prologue, so on the others it has the scope of what follows.
            if is_local && first_instruction.is_some_and(|first| scope.contains(&first)) {
                homes.push((self.lines.start..scope.start, Home::Nowhere));
            }
            let homes = homes.iter().map(|(range, home)| (in_rows(rows, range), *home));
            let mut unset = 0..0;
            if is_local && is_set_at_once(definition, declared, variable) {
                let first = declared.scope.start;
                unset = in_rows(rows, &self.stretch(&(first..first + 1)));
            }
            variables.push(CompiledVariable {
                name: declared.name.clone(),
                ty: self.shown_type(definition, declared, bases),
                homes: homes.filter(|(rows, _)| !rows.is_empty()).collect(),
                unset,
                sizes: declared.sizes.iter().filter_map(|&size| self.offset(size)).collect(),
                bases: bases.of_variable(self.function, variable),
            });
        }
        variables
    }

    /// What is allocated is an array, though the code has only a pointer to it. A block from `alloca`
    /// has the elements that the first variable to point into it takes it to have.
    fn shown_type(&self, definition: &Definition, declared: &Declared, bases: &Bases) -> Type {
        if declared.sizes.is_empty() {
            return declared.ty.clone();
        }
        let target = |pointer: &Declared| match &pointer.ty {
            Type::Pointer(target) if **target != Type::Void => Some(target.clone()),
            _ => None,
        };
        let block = Base::Variable(declared.name.clone());
        let locals = definition.locals.iter().zip((0..).map(Variable::Local));
        let mut users = locals.filter(|&(local, variable)| {
            local.scope.end > declared.scope.start
                && bases.of_variable(self.function, variable).contains(&block)
        });
        let element = target(declared).or_else(|| users.find_map(|(local, _)| target(local)));
        Type::Array(element.unwrap_or_else(|| Type::CHAR.into()), None)
    }

    fn round_ends(
        &self,
        definition: &Definition,
        rows: &[usize],
        layout: Layout,
    ) -> Vec<(usize, Vec<(Home, u32)>)> {
        let home = |local: usize| {
            (self.homes[&Variable::Local(local)], layout.size(&definition.locals[local].ty))
        };
        let mut ends = Vec::new();
        for (entry, locals) in round_ends(definition) {
            // A jump that cannot be reached is not written.
            let jump = in_rows(rows, &self.stretch(&(entry..entry + 1)));
            if !jump.is_empty() {
                ends.push((jump.start, locals.into_iter().map(home).collect()));
            }
        }
        ends
    }

    fn offset(&self, variable: Variable) -> Option<i32> {
        if let Home::Frame(offset) = self.homes.get(&variable)? { Some(*offset) } else { None }
    }

    /// The lines of these entries. The epilogue goes with the last one.
    fn stretch(&self, entries: &Range<usize>) -> Range<usize> {
        let start = |entry| self.entries.get(entry).copied().unwrap_or(self.lines.end);
        start(entries.start)..start(entries.end)
    }

    fn homes(
        &self,
        declared: &Declared,
        variable: Variable,
        scope: Range<usize>,
        paths: &Paths,
    ) -> Vec<(Range<usize>, Home)> {
        let register = match self.homes[&variable] {
            Home::Register(register) => register,
            Home::Frame(at) if !declared.sizes.is_empty() => {
                return vec![(scope, Home::Behind(at))];
            }
            home => return vec![(scope, home)],
        };
        let mut homes: Vec<(Range<usize>, Home)> = Vec::new();
        for line in scope {
            let may_be = |sets: &[RegisterSet]| sets[line - self.lines.start].contains(register);
            let home = match (may_be(&paths.never_filled), may_be(&paths.filled)) {
                (true, true) => Home::Perhaps(register),
                (true, false) => Home::Nowhere,
                (false, _) if may_be(&paths.spoilt) => Home::Lost,
                (false, _) => Home::Register(register),
            };
            match homes.last_mut() {
                Some((stretch, last)) if *last == home => stretch.end = line + 1,
                _ => homes.push((line..line + 1, home)),
            }
        }
        homes.extend(self.saves.get(&variable).into_iter().flatten().cloned());
        homes
    }
}

fn in_rows(rows: &[usize], positions: &Range<usize>) -> Range<usize> {
    rows[positions.start]..rows[positions.end]
}

/// None for one that views have no use for.
pub fn compiled_global(
    program: &Program,
    index: usize,
    label: String,
    bases: &Bases,
) -> Option<CompiledGlobal> {
    let (global, layout) = (&program.globals[index], program.capacity.layout);
    let Declared { name, ty, .. } = &global.declared;
    let text = match ty {
        _ if global.is_library => return None,
        _ if !global.is_literal => None,
        Type::Array(element, Some(length)) if **element == Type::CHAR => {
            let mut text = vec![0; *length as usize];
            for initial in global.initial.as_ref()? {
                let Datum::Number(code) = initial.datum else { return None };
                *text.get_mut((initial.offset / layout.size(element)) as usize)? = code as u8;
            }
            Some(text)
        }
        _ => return None,
    };
    let bases = bases.of_variable(0, Variable::Global(index));
    Some(CompiledGlobal { name: name.clone(), label, ty: ty.clone(), bases, text })
}

impl Paths {
    fn of(lines: &[Line]) -> Self {
        Self {
            never_filled: follow(lines, RegisterSet::ALL, |set, line| set - line.fills),
            spoilt: follow(lines, RegisterSet::ALL, |set, line| (set | line.spoils) - line.fills),
            filled: follow(lines, RegisterSet::EMPTY, |set, line| (set - line.spoils) | line.fills),
        }
    }
}

/// For each line, the registers that any path brings to it, if each line passes on so many.
fn follow(
    lines: &[Line],
    at_entry: RegisterSet,
    pass_on: fn(RegisterSet, &Line) -> RegisterSet,
) -> Vec<RegisterSet> {
    let mut labels: HashMap<Label, usize> = HashMap::new();
    for (index, line) in lines.iter().enumerate() {
        if let Flow::Arrives(label) = line.flow {
            labels.insert(label, index);
        }
    }
    let pass_on =
        |index: usize, set| if index == 0 { at_entry } else { pass_on(set, &lines[index]) };
    let next = |index: usize| match lines[index].flow {
        Flow::Jumps(label) => [labels.get(&label).copied(), None],
        Flow::Branches(label) => [labels.get(&label).copied(), Some(index + 1)],
        Flow::Onward | Flow::Arrives(_) => [Some(index + 1), None],
    };
    settle(lines.len(), pass_on, |index| next(index).into_iter().flatten())
}
