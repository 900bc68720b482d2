//! What is the same on every machine: the order of a program's parts, control flow, and copying. An
//! emitter adds its calling sequence and its way of evaluating an expression.

use convention::Location::Stack;
use convention::{Home, Piece, Type};
use syntax::Diagnostic;

use super::build::{self, ADD, SUBTRACT};
use super::output::Output;
use crate::Failure;
use crate::ir::{
    Datum, Definition, Effects, Entry, Kind, Label, Location, Operator, Place, Printed, Relation,
    Sign, Step, Value, Variable,
};

/// More words or bytes than this are moved by a loop.
const LONGEST_UNROLLED: u32 = 16;

/// A comparison to branch on.
#[derive(Clone, Copy)]
pub struct Test<'v> {
    pub left: &'v Value,
    pub relation: Relation,
    pub sign: Sign,
    pub right: &'v Value,
    /// Whether to jump if it holds, or if it fails.
    pub when: bool,
}

impl Test<'_> {
    /// Of integers, the relation that holds when the jump is taken.
    pub fn taken(&self) -> Relation {
        if self.when { self.relation } else { self.relation.negated() }
    }
}

pub trait Emitter<'p>: Sized {
    /// Whether the epilogue is so short that every `return` has its own.
    const RETURNS_IN_PLACE: bool = false;

    fn out(&mut self) -> &mut Output<'p>;
    /// Writes what follows the last function.
    fn finish(self) -> Result<Output<'p>, Diagnostic>;

    fn globals(&mut self);
    /// Gives the globals the values that their declarations could not, calls `main`, and halts.
    fn start_up(&mut self, main: Option<Value>);

    /// Also decides where the variables live.
    fn prologue(&mut self, definition: &'p Definition);
    /// Puts the result where the caller will look for it.
    fn result(&mut self, value: Option<&Value>);
    fn epilogue(&mut self);

    fn assign(&mut self, place: &Place, value: &Value);
    fn discard(&mut self, value: &Value);
    fn print(&mut self, what: Printed, value: &Value);
    fn service(&mut self, block: &Value);
    fn branch(&mut self, test: Test, target: Label);
    /// Notes the address at which the stack's used words end and its free ones begin.
    fn save_stack(&mut self, variable: Variable);
    fn restore_stack(&mut self, end: &Value);

    /// Evaluates a value now, and gives a temporary that keeps it safe from the `later` effects.
    fn hold(&mut self, value: &Value, _later: Effects) -> Value {
        let ty = build::type_of(value.class);
        let place = build::part(self.out().frame.temporary(&ty), 0, ty);
        self.assign(&place, value);
        place.into()
    }

    /// The value in a form that can be read many times, even after stores and the `later` effects.
    fn pin(&mut self, value: &Value, later: Effects) -> Value {
        let stays = can_wait(value, later) && !value.effects.reads_shared;
        if stays { value.clone() } else { self.hold(value, later) }
    }

    /// A pinned pointer, in the form that is cheapest to follow many times.
    fn at_hand(&mut self, pointer: Value) -> Value {
        pointer
    }

    fn program(mut self) -> Result<Output<'p>, Failure> {
        let program = self.out().program;
        if program.globals.iter().any(|global| global.initial.is_some()) {
            self.out().section("Globals");
            self.globals();
        }
        let main = call_of_main(self.out());

        let title = main.as_ref().map_or("There is no main", |_| "Start-up: call main, then halt");
        self.out().section(title);
        self.start_up(main);
        self.out().end_function();
        let (library, own): (Vec<_>, Vec<_>) =
            program.definitions().partition(|(_, function, _)| function.is_library);
        own.iter().for_each(|&(index, _, definition)| self.function(index, definition));
        if !library.is_empty() {
            self.out().section("The C library");
        }
        library.iter().for_each(|&(index, _, definition)| self.function(index, definition));
        self.finish().map_err(Failure::DoesNotFit)
    }

    /// Stores those first values of the globals for which `is_due`.
    fn initialise(&mut self, is_due: impl Fn(Datum) -> bool) {
        for (index, global) in self.out().program.globals.iter().enumerate() {
            for initial in global.initial.iter().flatten().filter(|it| is_due(it.datum)) {
                let value = match initial.datum {
                    Datum::Number(number) => (number as i32).into(),
                    Datum::Function(function) => Kind::Function(function).into(),
                    Datum::Global(other, more) => {
                        build::sum(&build::address(Variable::Global(other)), &more.into())
                    }
                };
                let global = build::address(Variable::Global(index));
                self.assign(&build::at(&global, initial.offset as i32, Type::INT), &value);
            }
        }
    }

    fn function(&mut self, index: usize, definition: &'p Definition) {
        let exit = self.out().begin_function(index, definition);
        self.prologue(definition);
        // A bare `return` that only leads to the epilogue has code on some machines but not others.
        let has_code = |it: &Entry| !matches!(it.step, Step::Label(_) | Step::Return(None));
        let last_with_code = definition.body.iter().rposition(has_code);
        for (index, Entry { step, span, starts_statement }) in definition.body.iter().enumerate() {
            let out = self.out();
            out.record.entries.push(out.position());
            out.come_from(*span);
            let is_marked = *starts_statement && Some(index) <= last_with_code;
            out.starts_statement |= is_marked && out.span.is_some() && out.is_reachable();
            self.step(step);
            if let Step::Return(_) = step {
                if Self::RETURNS_IN_PLACE {
                    self.epilogue();
                    self.out().end_of_flow();
                } else {
                    self.out().jump(exit);
                }
            }
        }
        self.out().come_from(definition.closing_brace);
        self.out().place(exit);
        self.epilogue();
        self.out().end_function();
    }

    fn steps(&mut self, steps: &[Step]) {
        steps.iter().for_each(|step| self.step(step));
    }

    fn step(&mut self, step: &Step) {
        let mark = self.out().frame.mark();
        match step {
            Step::Assign(place, value) => self.assign(place, value),
            Step::Copy { to, from, ty } => self.copy(to, from, ty),
            Step::Discard(value) => self.discard(value),
            Step::Print(what, value) => self.print(*what, value),
            Step::Service(block) => {
                self.out().start_up_needs().uses_service = true;
                self.service(block);
            }
            Step::Return(value) => self.give_back(value.as_ref()),
            Step::Label(label) => self.out().place(*label),
            Step::LoopStart(label) => self.out().place_always(*label),
            Step::Jump(label) => self.out().jump(*label),
            Step::Branch { condition, when, target } => self.test(condition, *when, *target),
            Step::Allocate { pointer, size } => self.allocate(*pointer, size),
            Step::SaveStack(variable) => self.save_stack(*variable),
            Step::RestoreStack(variable) => self.restore_stack(&build::word(*variable).into()),
        }
        self.out().frame.release(mark);
    }

    /// A result that is too large to come back is stored where the hidden argument points.
    fn give_back(&mut self, value: Option<&Value>) {
        let out = self.out();
        let (Some(pointer), Some(function)) = (out.frame.result_pointer, out.function()) else {
            return self.result(value);
        };
        let comes_back = !out.frame.placement.result.is_empty();
        let (pointer, ty) = (Value::from(build::word(pointer)), &function.ty.result);
        match value {
            Some(from) if ty.is_aggregate() => self.copy(&pointer, from, ty),
            Some(value) => self.assign(&build::at(&pointer, 0, ty.clone()), value),
            None => {}
        }
        self.result(comes_back.then_some(&pointer));
    }

    fn allocate(&mut self, pointer: Variable, size: &Value) {
        let (convention, start) = (self.out().convention, Value::from(build::word(pointer)));
        let size = match convention.alignment() as i32 {
            ..=8 => size.clone(),
            unit => build::sum(size, &(unit - 1).into()).then(Operator::And, (-unit).into()),
        };
        let size = if size.is_plain() { size } else { self.hold(&size, Effects::NONE) };
        self.save_stack(pointer);
        if convention.stack.stride < 0 {
            self.assign(&build::word(pointer), &start.clone().then(SUBTRACT, size));
            self.restore_stack(&start);
        } else {
            self.restore_stack(&start.then(ADD, size));
        }
    }

    fn copy(&mut self, to: &Value, from: &Value, ty: &Type) {
        let layout = self.out().layout;
        let to = self.pin(to, from.effects);
        let from = self.pin(from, Effects::NONE);
        let [to, from] = [to, from].map(|pointer| self.at_hand(pointer));
        let unit = layout.alignment(ty).min(layout.word_size);
        let part = if unit == layout.word_size { Type::INT } else { build::unsigned(unit) };
        self.repeat(0, layout.size(ty), unit, |emitter, offset| {
            let value = build::at(&from, offset.clone(), part.clone()).into();
            emitter.assign(&build::at(&to, offset.clone(), part.clone()), &value);
        });
    }

    /// An argument that began in registers and went on in the stack is put together in its home.
    fn gather_split_arguments(&mut self) {
        for variable in self.out().frame.variables() {
            let frame = &mut self.out().frame;
            let slot = frame.slot(variable);
            let [_, .., Piece { offset, size, location: Stack(at) }] = slot.passed.pieces[..]
            else {
                continue;
            };
            let (home, mark) = (slot.offset() + offset as i32, frame.mark());
            if home != at {
                let name = slot.name.clone();
                let [to, from] =
                    [home, at].map(|it| frame.alias(&name, &Type::INT, Home::Frame(it)));
                let rest = Type::array_of(Type::INT, size / self.out().layout.word_size);
                self.copy(&build::address(to), &build::address(from), &rest);
                self.out().frame.release(mark);
            }
        }
    }

    /// Has `work` deal with each offset from `start` up to `end`.
    fn repeat(&mut self, start: u32, end: u32, unit: u32, work: impl Fn(&mut Self, &Value)) {
        if end - start <= LONGEST_UNROLLED * unit {
            let offsets = (start..end).step_by(unit as usize);
            return offsets.for_each(|offset| work(self, &(offset as i32).into()));
        }
        let offset = self.hold(&(start as i32).into(), Effects::NONE);
        let counter = build::word(offset.variable().expect("a held value is in a variable"));
        let again = self.out().new_label("copy");
        self.out().place_always(again);
        work(self, &offset);
        self.assign(&counter, &offset.clone().then(ADD, (unit as i32).into()));
        let end = (end as i32).into();
        self.test(&build::comparison(&offset, Relation::NotEqual, Sign::Signed, &end), true, again);
    }

    /// Jumps if the truth of `condition` is `when`, evaluating no more of it than is needed.
    fn test(&mut self, condition: &Value, when: bool, target: Label) {
        let mark = self.out().frame.mark();
        match &*condition.kind {
            Kind::Constant(constant) if (*constant != 0) == when => self.out().jump(target),
            Kind::Constant(_) => {}
            Kind::Comparison(Relation::Equal, _, negated, zero) if zero.constant() == Some(0) => {
                self.test(negated, !when, target);
            }
            Kind::Comparison(relation, sign, left, right) => {
                self.branch(Test { left, relation: *relation, sign: *sign, right, when }, target);
            }
            Kind::Logical(connective, operands) => {
                let (deciding, skip) = (connective.deciding_value(), self.out().new_label("skip"));
                for (index, operand) in operands.iter().enumerate() {
                    if deciding == when || index + 1 == operands.len() {
                        self.test(operand, when, target);
                    } else {
                        self.test(operand, deciding, skip);
                    }
                }
                self.out().place(skip);
            }
            _ => {
                let (relation, sign, right) = (Relation::NotEqual, Sign::Signed, &0.into());
                self.branch(Test { left: condition, relation, sign, right, when }, target);
            }
        }
        self.out().frame.release(mark);
    }

    /// Evaluates one of two values, by `evaluate`, which leaves either in the same place.
    fn choose(
        &mut self,
        condition: &Value,
        [yes, no]: [&Value; 2],
        evaluate: impl Fn(&mut Self, &Value),
    ) {
        let otherwise = self.out().new_label("else");
        let end = Label { purpose: "endif", ..otherwise };
        self.test(condition, false, otherwise);
        evaluate(self, yes);
        self.out().jump(end);
        self.out().place(otherwise);
        evaluate(self, no);
        self.out().place(end);
    }

    /// Evaluates a condition to 1 or 0 by jumps.
    fn truth(&mut self, condition: &Value, evaluate: impl Fn(&mut Self, &Value)) {
        self.choose(condition, [&1.into(), &0.into()], evaluate);
    }
}

/// Whether the value needs no computing, and is the same after the `later` effects as before.
pub fn can_wait(value: &Value, later: Effects) -> bool {
    value.is_plain() && value.effects.commutes_with(later)
}

/// For each of the values, the effects of all those after it.
pub fn later_effects<'v>(values: impl DoubleEndedIterator<Item = &'v Value>) -> Vec<Effects> {
    let (mut all, mut later) = (Vec::new(), Effects::NONE);
    for value in values.rev() {
        all.push(later);
        later = later | value.effects;
    }
    all.reverse();
    all
}

/// Whether the function takes more of the stack as it runs.
pub fn allocates(definition: &Definition) -> bool {
    let moves_stack = |step: &Step| matches!(step, Step::Allocate { .. } | Step::RestoreStack(_));
    definition.body.iter().any(|entry| moves_stack(&entry.step))
}

/// If the library has work to do after `main`, its `__finish` is given the status.
fn call_of_main(out: &Output) -> Option<Value> {
    let program = out.program;

    let global = |name: &str| match program.globals.iter().position(|it| it.declared.name == name) {
        Some(index) => {
            let variable = Variable::Global(index);
            let location = Location::Named { variable, offset: 0, is_shared: true };
            match &program.globals[index].declared.ty {
                Type::Array(..) => build::address(variable),
                ty => Place { ty: ty.clone(), location }.into(),
            }
        }
        None => 0.into(),
    };
    let main = out.main?;
    let call = build::call(program, main, ["__argc", "__argv", "__envp"].map(global));
    let Some(finish) = program.function("__finish") else { return Some(call) };
    let status = match program.functions[main].ty.result {
        Type::Void => Kind::After(vec![Step::Discard(call)], 0.into()).into(),
        _ => call,
    };
    Some(build::call(program, finish, [status]))
}
