//! The scope VM and NandGame. Both compute every value on the stack, push the arguments first to
//! last, and find the result on top. Only their instructions differ.

mod machine;
mod nandgame;
mod scope;

use std::borrow::Cow;

use convention::{Home, Part, Type};
use syntax::Diagnostic;

use super::annotation::annotate;
use super::arguments::{Handed, arguments};
use super::build::{self, SUBTRACT};
use super::emitter::{Emitter, Test, allocates};
use super::output::{Job, Needs, Output};
use super::words::WordEmitter;
use crate::Failure;
use crate::ir::{
    Call, Callee, Datum, Definition, Effects, Kind, Label, Location, Operator, Place, Printed,
    Relation, Sign, Value, Variable,
};
use machine::{Access, Machine};
pub use nandgame::Nandgame;
pub use scope::Scope;

pub struct Stack<'p, M> {
    out: Output<'p>,
    machine: M,
    /// The current function takes more of the stack as it runs.
    allocates: bool,
}

impl<'p, M: Machine> Stack<'p, M> {
    pub fn new(job: Job<'p>, needs: Vec<Needs>) -> Result<Self, Failure> {
        let mut out = Output::new(job, needs, M::STYLE);
        if let Some(global) =
            out.program.globals.iter().find(|it| it.initial.is_none() && !it.is_literal)
        {
            let (name, machine) = (&global.declared.name, out.convention.platform.title);
            let message = format!("on {machine}, `{name}` must be defined in a C file");
            return Err(Failure::Invalid(vec![Diagnostic::new(global.declared.span, message)]));
        }
        Ok(Self { machine: M::new(&mut out), out, allocates: false })
    }

    fn access(&mut self, access: Access, variable: Variable, offset: u32) {
        self.machine.access(&mut self.out, access, variable, offset);
    }

    fn push(&mut self, value: &Value) {
        let mark = self.out.frame.mark();
        match &*value.kind {
            Kind::Constant(constant) => M::constant(&mut self.out, *constant),
            Kind::Load(place) => match &place.location {
                Location::Named { variable, offset, .. } => {
                    self.access(Access::Push, *variable, *offset);
                }
                Location::At { base, offset } => {
                    self.push_sum(base, offset);
                    self.out.emit(M::LOAD);
                }
            },
            Kind::Address(variable) => self.access(Access::PushAddress, *variable, 0),
            Kind::Function(function) => {
                let instruction = format!("{} {}", M::PUSH, self.out.point_at(*function));
                self.out.emit(instruction);
            }
            Kind::VariadicStart => self.push(&self.out.frame.unnamed.clone().unwrap_or(0.into())),
            Kind::Input(_) => _ = self.out.emit(M::READ),
            Kind::Call(call) => self.call(call),
            Kind::Negate(operand) => match M::NEGATE {
                Some(negate) => {
                    self.push(operand);
                    self.out.emit(negate);
                }
                None => {
                    self.push(&0.into());
                    self.apply(SUBTRACT, operand);
                }
            },
            Kind::Narrow(integer, operand) => {
                let narrowed = self.narrowed(*integer, operand);
                self.push(&narrowed);
            }
            Kind::Arithmetic(first, rest) => {
                self.push(first);
                rest.iter().for_each(|(operator, operand)| self.apply(*operator, operand));
            }
            Kind::Comparison(relation, sign, left, right) => {
                self.compare(*relation, *sign, left, right);
                M::flag_to_int(&mut self.out);
            }
            Kind::Logical(..) => self.truth(value, Self::push),
            Kind::Conditional(condition, yes, no) => self.choose(condition, [yes, no], Self::push),
            Kind::After(steps, last) => {
                self.steps(steps);
                self.push(last);
            }
            Kind::Before(old, step) => {
                self.push(old);
                self.step(step);
            }
            Kind::Bits(..) | Kind::Convert(..) => unreachable!("this machine has only words"),
        }
        self.out.frame.release(mark);
    }

    fn push_sum(&mut self, base: &Value, offset: &Value) {
        self.push(base);
        if offset.constant() != Some(0) {
            self.apply(build::ADD, offset);
        }
    }

    fn apply(&mut self, operator: Operator, right: &Value) {
        self.push(right);
        self.out.emit(M::operation(operator));
    }

    /// Pushes the machine's own true or false.
    fn compare(&mut self, relation: Relation, sign: Sign, left: &Value, right: &Value) {
        match self.as_signed(relation, sign, [left, right]) {
            Some(both) => both.iter().for_each(|operand| self.push(operand)),
            None => [left, right].into_iter().for_each(|operand| self.push(operand)),
        }
        M::comparison(relation).iter().for_each(|&instruction| _ = self.out.emit(instruction));
    }

    fn call(&mut self, call: &Call) {
        let (placement, all) = arguments(&mut self.out, call, call.result);
        let push_pointer = |emitter: &mut Self| {
            if let Callee::Pointer(pointer) = &call.callee {
                emitter.push(pointer);
            }
        };
        if M::POINTER_COMES_FIRST {
            push_pointer(self);
        }
        for Handed { value, ty, name, .. } in &all {
            let pass = |emitter: &mut Self, value: &Value| {
                let start = emitter.out.position();
                emitter.push(value);
                emitter.out.passes(start, value.is_plain(), name);
            };
            if !ty.is_aggregate() {
                pass(self, value);
                continue;
            }
            let (base, layout) = (self.pin(value, Effects::NONE), self.out.layout);
            self.repeat(0, layout.size(ty), layout.word_size, |emitter, offset| {
                pass(emitter, &build::at(&base, offset.clone(), Type::INT).into());
            });
        }
        if !M::POINTER_COMES_FIRST {
            push_pointer(self);
        }
        self.machine.call(&mut self.out, call, placement.stack_words);
    }
}

impl<'p, M: Machine> WordEmitter<'p> for Stack<'p, M> {}

impl<'p, M: Machine> Emitter<'p> for Stack<'p, M> {
    const RETURNS_IN_PLACE: bool = true;

    fn out(&mut self) -> &mut Output<'p> {
        &mut self.out
    }

    fn finish(mut self) -> Result<Output<'p>, Diagnostic> {
        self.machine.finish(&mut self.out);
        Ok(self.out)
    }

    fn globals(&mut self) {
        self.machine.globals(&mut self.out);
    }

    fn start_up(&mut self, main: Option<Value>) {
        M::START.into_iter().for_each(|instruction| _ = self.out.emit(instruction));
        self.initialise(|datum| datum != Datum::Number(0));
        if let Some(main) = main {
            self.discard(&main);
        }
        self.out.emit(M::HALT);
    }

    fn prologue(&mut self, definition: &'p Definition) {
        self.allocates = allocates(definition);
        let (function, word) = (self.out.record.function, self.out.layout.word_size);
        let room = self.machine.room(&self.out, function);
        let (start, shift) = M::frame(room as i32);
        let frame = &mut self.out.frame;
        frame.start = start;
        frame.settle();
        for parameter in &mut frame.parameters {
            parameter.home = Home::Frame(parameter.offset() + shift);
        }
        let spare = room.saturating_sub(frame.most_used);
        annotate(&mut self.out, spare / word, |_| None);
        M::head(&mut self.out, room / word);
    }

    fn result(&mut self, value: Option<&Value>) {
        let mut value = value.map(Cow::Borrowed);
        if self.allocates
            && let Some(instructions) = M::FREE_ALLOCATIONS
        {
            value = value.map(|it| Cow::Owned(self.hold(&it, Effects::NONE)));
            for &instruction in instructions {
                self.out.emit(instruction).part(Part::Epilogue, "free what was allocated");
            }
        }
        match value {
            Some(value) => self.push(&value),
            None => {
                let zero = self.out.emit(format!("{} 0", M::PUSH));
                zero.part(Part::Epilogue, "every function has a result");
            }
        }
    }

    fn epilogue(&mut self) {
        let (instruction, note) = M::RETURN;
        self.out.emit(instruction).part(Part::Epilogue, note);
    }

    fn assign(&mut self, place: &Place, value: &Value) {
        match (&place.location, value.constant()) {
            (Location::Named { variable, offset, .. }, Some(constant)) => {
                self.access(Access::Put(constant), *variable, *offset);
            }
            (Location::Named { variable, offset, .. }, None) => {
                self.push(value);
                self.access(Access::Pop, *variable, *offset);
            }
            (Location::At { base, offset }, _) => match M::STORE_AT_TOP {
                Some(store) if place.effects().commutes_with(value.effects) => {
                    self.push(value);
                    self.push_sum(base, offset);
                    self.out.emit(store);
                }
                _ => {
                    self.push_sum(base, offset);
                    self.push(value);
                    M::store(&mut self.out);
                }
            },
        }
    }

    fn discard(&mut self, value: &Value) {
        self.push(value);
        let drop = self.out.emit(M::DROP);
        if let Kind::Call(_) = *value.kind {
            drop.part(Part::CleanUp, "drop the result");
        }
    }

    fn print(&mut self, _: Printed, value: &Value) {
        self.push(value);
        self.out.emit(M::PRINT);
    }

    fn service(&mut self, block: &Value) {
        self.push(block);
        self.out.emit(M::SERVICE);
    }

    fn branch(&mut self, test: Test, target: Label) {
        let (jump, jumps_if) = M::BRANCH;
        let relation = if jumps_if { test.taken() } else { test.taken().negated() };
        if relation == Relation::NotEqual && test.right.constant() == Some(0) {
            self.push(test.left);
        } else {
            self.compare(relation, test.sign, test.left, test.right);
        }
        self.out.branch(jump, target);
    }

    fn save_stack(&mut self, variable: Variable) {
        self.out.emit(M::GET_TOP);
        self.access(Access::Pop, variable, 0);
    }

    fn restore_stack(&mut self, end: &Value) {
        self.push(end);
        self.out.emit(M::SET_TOP);
    }
}
