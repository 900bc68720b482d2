//! What each pointer may have been made from. The end of one array is often the start of the next,
//! and only this tells a view which of the two a pointer means.
//!
//! It takes no account of the order of statements, and tells neither the fields of a struct apart,
//! nor the blocks of the heap.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use convention::{Base, Type};
use syntax::Span;

use crate::ir::{
    Call, Callee, Datum, Declared, Kind, Location, Operator, Place, Program, Step, Value, Variable,
};

/// A pointer is followed through so many assignments that come later in the text than its use.
const PASSES: usize = 3;
const MOST_BASES: usize = 8;

pub struct Bases<'p> {
    program: &'p Program,
    /// The function whose steps are being read.
    function: usize,
    /// By function and variable, for what is given to it by name.
    of_variables: HashMap<(usize, Variable), BTreeSet<Base>>,
    /// By call and position. The result comes after the arguments.
    of_arguments: HashMap<(Span, usize), BTreeSet<Base>>,
    /// What every call together passes and gives back: by function, and position or none.
    handed: HashMap<(usize, Option<usize>), BTreeSet<Base>>,
    /// What is stored through a pointer or in a global: by the name of the variable, or none for the heap.
    stored: HashMap<Option<Base>, BTreeSet<Base>>,
    /// What else a load through a pointer may find there.
    exposed: HashMap<Option<Base>, BTreeSet<Base>>,
}

impl<'p> Bases<'p> {
    pub fn of(program: &'p Program) -> Self {
        let (of_variables, of_arguments, handed, stored, exposed) = Default::default();
        let mut bases =
            Self { program, function: 0, of_variables, of_arguments, handed, stored, exposed };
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
        let own = self.of_variables.get(&(function, variable)).into_iter().flatten();
        let name = Base::Variable(self.declared(function, variable).name.clone());
        own.chain(self.stored.get(&Some(name)).into_iter().flatten()).cloned().collect()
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
        let callee = if let Callee::Direct(index) = call.callee { Some(index) } else { None };
        // A pointer that comes back has most likely been made from one that was passed.
        let mut result = Vec::new();
        for (position, argument) in call.arguments.iter().enumerate() {
            let bases = self.held(&argument.value, &argument.ty);
            if let Some(callee) = callee {
                let names = self.names(bases.clone());
                extend(&mut self.handed, (callee, Some(position)), names);
            }
            result.extend(bases.clone());
            extend(&mut self.of_arguments, (call.span, position), bases);
        }
        let returned = callee.and_then(|callee| self.handed.get(&(callee, None)));
        result.extend(returned.into_iter().flatten().cloned());
        if let Some(variable) = call.result {
            self.add(variable, result.clone());
        }
        extend(&mut self.of_arguments, (call.span, call.arguments.len()), result);
    }

    fn read_assignment(&mut self, step: &Step) {
        match step {
            &Step::Assign(
                Place { location: Location::Named { variable, .. }, ref ty },
                ref value,
            ) if ty.is_pointer() || self.declared(self.function, variable).is_temporary => {
                self.add(variable, self.value(value));
            }
            Step::Assign(Place { location: Location::At { base, .. }, ty }, value)
                if ty.is_pointer() =>
            {
                self.store(base, self.value(value));
            }
            Step::Copy { to, from, .. } => self.store(to, self.load(from)),
            Step::Return(Some(value)) => {
                let mut bases = self.held(value, &self.program.functions[self.function].ty.result);
                bases.retain(|base| matches!(base, Base::Variable(_)));
                extend(&mut self.handed, (self.function, None), bases);
            }
            &Step::Allocate { pointer, .. } => self.add(pointer, self.address(pointer)),
            _ => {}
        }
    }

    /// Those of an argument or a result, which for a struct is given by its address.
    fn held(&self, value: &Value, ty: &Type) -> Vec<Base> {
        if let Type::Record(_) = ty { self.load(value) } else { self.value(value) }
    }

    /// Those of the pointers at `address`.
    fn load(&self, address: &Value) -> Vec<Base> {
        if let Kind::Address(variable) = *address.kind {
            return self.of_variable(self.function, variable);
        }
        let mut bases = Vec::new();
        for target in self.targets(address) {
            for known in [&self.stored, &self.exposed] {
                bases.extend(known.get(&target).into_iter().flatten().cloned());
            }
        }
        bases
    }

    fn store(&mut self, address: &Value, bases: Vec<Base>) {
        if let Kind::Address(variable) = *address.kind {
            return self.add(variable, bases);
        }
        let names = self.names(bases);
        for target in self.targets(address) {
            extend(&mut self.stored, target, names.clone());
        }
    }

    /// The variables that `address` may point into, or else the heap.
    fn targets(&self, address: &Value) -> Vec<Option<Base>> {
        let names = self.names(self.value(address));
        if names.is_empty() { vec![None] } else { names.into_iter().map(Some).collect() }
    }

    /// The same bases as any other function can read them: each argument is all that is passed as it.
    fn names(&self, bases: Vec<Base>) -> Vec<Base> {
        let mut names = Vec::new();
        for base in bases {
            match base {
                Base::Variable(_) => names.push(base),
                Base::Argument(position) => {
                    let passed = self.handed.get(&(self.function, Some(position)));
                    names.extend(passed.into_iter().flatten().cloned());
                }
            }
        }
        names
    }

    fn add(&mut self, variable: Variable, bases: Vec<Base>) {
        let (declared, names) = (self.declared(self.function, variable), self.names(bases.clone()));
        let name = Some(Base::Variable(declared.name.clone()));
        if let Variable::Global(_) = variable {
            return extend(&mut self.stored, name, names);
        }
        if declared.is_shared {
            extend(&mut self.exposed, name, names);
        }
        extend(&mut self.of_variables, (self.function, variable), bases);
    }

    fn value(&self, value: &Value) -> Vec<Base> {
        match &*value.kind {
            Kind::Address(variable) => self.address(*variable),
            Kind::Load(Place { location: Location::Named { variable, .. }, ty })
                if ty.is_pointer() || self.declared(self.function, *variable).is_temporary =>
            {
                self.of_variable(self.function, *variable)
            }
            Kind::Load(Place { location: Location::At { base, .. }, ty }) if ty.is_pointer() => {
                self.load(base)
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
            Kind::Call(call) if call.ty.result.is_pointer() => {
                self.of_argument(call.span, call.arguments.len())
            }
            _ => Vec::new(),
        }
    }

    fn address(&self, variable: Variable) -> Vec<Base> {
        vec![Base::Variable(self.declared(self.function, variable).name.clone())]
    }

    fn declared(&self, function: usize, variable: Variable) -> &'p Declared {
        let definition =
            || self.program.functions[function].definition.as_ref().expect("it has steps to read");
        match variable {
            Variable::Global(index) => &self.program.globals[index].declared,
            Variable::Parameter(index) => &definition().parameters[index],
            Variable::Local(index) => &definition().locals[index],
        }
    }
}

fn extend<K: Eq + Hash>(all: &mut HashMap<K, BTreeSet<Base>>, key: K, more: Vec<Base>) {
    if more.is_empty() {
        return;
    }
    let known = all.entry(key).or_default();
    for base in more {
        if known.len() < MOST_BASES {
            known.insert(base);
        }
    }
}
