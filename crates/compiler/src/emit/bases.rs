//! What each pointer may have been made from. The end of one array is often the start of the next,
//! and only this tells a view which of the two a pointer means.
//!
//! It takes no account of the order of statements, and loses a pointer that is stored through another.

use std::collections::{BTreeSet, HashMap};

use convention::Base;
use syntax::Span;

use crate::ir::{
    Call, Datum, Declared, Kind, Location, Operator, Place, Program, Step, Value, Variable,
};

/// A pointer is followed through so many assignments that come later in the text than its use.
const PASSES: usize = 3;
const MOST_BASES: usize = 8;

pub struct Bases<'p> {
    program: &'p Program,
    /// The function whose steps are being read.
    function: usize,
    /// By function and variable. A global belongs to no function.
    of_variables: HashMap<(Option<usize>, Variable), BTreeSet<Base>>,
    /// By call and position.
    of_arguments: HashMap<(Span, usize), BTreeSet<Base>>,
}

impl<'p> Bases<'p> {
    pub fn of(program: &'p Program) -> Self {
        let (of_variables, of_arguments) = Default::default();
        let mut bases = Self { program, function: 0, of_variables, of_arguments };
        for (index, global) in program.globals.iter().enumerate() {
            for initial in global.initial.iter().flatten() {
                if let Datum::Global(other, _) = initial.datum {
                    bases.add(Variable::Global(index), bases.address(Variable::Global(other)));
                }
            }
        }
        for _ in 0..PASSES {
            for (index, _, definition) in program.definitions().filter(|it| !it.1.is_library) {
                bases.function = index;
                for position in 0..definition.parameters.len() {
                    bases.add(Variable::Parameter(position), vec![Base::Argument(position)]);
                }
                definition.body.iter().for_each(|entry| bases.read(&entry.step));
            }
        }
        bases
    }

    pub fn of_variable(&self, function: usize, variable: Variable) -> Vec<Base> {
        self.of_variables.get(&key(function, variable)).into_iter().flatten().cloned().collect()
    }

    pub fn of_argument(&self, call: Span, position: usize) -> Vec<Base> {
        self.of_arguments.get(&(call, position)).into_iter().flatten().cloned().collect()
    }

    fn read(&mut self, step: &Step) {
        self.read_assignment(step);
        for operand in step.operands() {
            operand.visit(&mut |value| match &*value.kind {
                Kind::After(steps, _) => steps.iter().for_each(|step| self.read_assignment(step)),
                Kind::Before(_, step) => self.read_assignment(step),
                Kind::Call(call) => self.read_call(call),
                _ => {}
            });
        }
    }

    fn read_call(&mut self, call: &Call) {
        for (position, argument) in call.arguments.iter().enumerate() {
            let bases = self.value(&argument.value);
            if !bases.is_empty() {
                extend(self.of_arguments.entry((call.span, position)).or_default(), bases);
            }
        }
    }

    fn read_assignment(&mut self, step: &Step) {
        match *step {
            Step::Assign(
                Place { location: Location::Named { variable, .. }, ref ty },
                ref value,
            ) if ty.is_pointer() || self.declared(variable).is_temporary => {
                self.add(variable, self.value(value));
            }
            Step::Allocate { pointer, .. } => self.add(pointer, self.address(pointer)),
            _ => {}
        }
    }

    fn add(&mut self, variable: Variable, mut bases: Vec<Base>) {
        if let Variable::Global(_) = variable {
            bases.retain(|base| matches!(base, Base::Variable(_)));
        }
        if !bases.is_empty() {
            extend(self.of_variables.entry(key(self.function, variable)).or_default(), bases);
        }
    }

    fn value(&self, value: &Value) -> Vec<Base> {
        match &*value.kind {
            Kind::Address(variable) => self.address(*variable),
            Kind::Load(Place { location: Location::Named { variable, .. }, ty })
                if ty.is_pointer() || self.declared(*variable).is_temporary =>
            {
                self.of_variable(self.function, *variable)
            }
            Kind::Arithmetic(first, rest) => {
                let mut bases = self.value(first);
                for (operator, operand) in rest {
                    match (operator, self.value(operand)) {
                        (Operator::Add(_), more) => bases.extend(more),
                        (Operator::Subtract(_), other) if other.is_empty() => {}
                        _ => bases.clear(),
                    }
                }
                bases
            }
            Kind::Conditional(_, yes, no) => [self.value(yes), self.value(no)].concat(),
            Kind::After(_, last) | Kind::Before(last, _) => self.value(last),
            // A function that returns a pointer has most likely made it from one that it was given.
            Kind::Call(call) if call.ty.result.is_pointer() => {
                (0..call.arguments.len()).flat_map(|at| self.of_argument(call.span, at)).collect()
            }
            _ => Vec::new(),
        }
    }

    fn address(&self, variable: Variable) -> Vec<Base> {
        vec![Base::Variable(self.declared(variable).name.clone())]
    }

    fn declared(&self, variable: Variable) -> &'p Declared {
        let definition = || {
            self.program.functions[self.function].definition.as_ref().expect("it has steps to read")
        };
        match variable {
            Variable::Global(index) => &self.program.globals[index].declared,
            Variable::Parameter(index) => &definition().parameters[index],
            Variable::Local(index) => &definition().locals[index],
        }
    }
}

fn key(function: usize, variable: Variable) -> (Option<usize>, Variable) {
    match variable {
        Variable::Global(_) => (None, variable),
        _ => (Some(function), variable),
    }
}

fn extend(known: &mut BTreeSet<Base>, more: Vec<Base>) {
    for base in more {
        if known.len() < MOST_BASES {
            known.insert(base);
        }
    }
}
