//! The o32 convention. Four arguments travel in `$a0` to `$a3`, and the result in `$v0`. A function
//! allocates its frame once. By rising address:
//!
//! ```text
//! ($sp) outgoing arguments | spilled values | locals | saved $s registers | $ra | (old $sp) arguments
//! ```
//!
//! An operand is computed in `$v0`. One that has to wait for another does so in a `$t` register, in
//! an `$s` register if a call comes between, and in the frame when those run out.

use super::allocation::{ARGUMENTS, Allocation, SAVED, TEMPORARIES, allocate};
use super::{Register, add_constant, arithmetic, condition, fits_immediate, relative, shift};
use crate::Part;
use crate::emit::Emitter;
use crate::emit::listing::Line;
use crate::emit::output::{Chain, Output};
use crate::ir::{Call, Effects, Function, Kind, Label, Place, Value, Variable};
use crate::operator::{Operator, Relation};

pub struct O32<'p> {
    out: Output<'p>,
    allocation: Allocation,
    /// For each local, how many words of the frame those before it take; last, how many all take.
    local_positions: Vec<usize>,
    in_use: Room,
    most_used: Room,
}

/// A count of each kind of place that a value can wait in.
#[derive(Clone, Copy, Default)]
struct Room {
    saved: usize,
    temporaries: usize,
    spills: usize,
}

#[derive(Clone, Copy)]
enum Waiting {
    Register(Register),
    /// At this offset from `$sp`.
    Spilled(i32),
}

/// The frame.
impl<'p> O32<'p> {
    pub fn new(out: Output<'p>) -> Self {
        let (allocation, local_positions, in_use, most_used) = Default::default();
        Self { out, allocation, local_positions, in_use, most_used }
    }

    /// A caller leaves room for at least four arguments, though those travel in registers.
    fn outgoing_words(&self) -> usize {
        self.allocation.most_arguments.map_or(0, |most| most.max(ARGUMENTS.len()))
    }

    fn locals_offset(&self, position: usize) -> i32 {
        4 * (self.outgoing_words() + self.most_used.spills + position) as i32
    }

    /// The registers that the prologue saves, from the top of the frame down.
    fn saved_registers(&self) -> Vec<Register> {
        let link = self.allocation.most_arguments.map(|_| "$ra");
        link.into_iter().chain(SAVED[..self.most_used.saved].iter().copied()).collect()
    }

    /// In bytes; a multiple of 8.
    fn frame_size(&self) -> i32 {
        let locals = self.local_positions.last().copied().unwrap_or(0);
        (self.locals_offset(locals + self.saved_registers().len()) + 7) & !7
    }

    fn offset(&self, variable: Variable) -> i32 {
        match variable {
            Variable::Local(index) => self.locals_offset(self.local_positions[index]),
            _ => self.frame_size() + 4 * self.out.declared(variable).position as i32,
        }
    }

    /// `mnemonic` is `lw` or `sw`.
    fn in_frame(&mut self, mnemonic: &str, register: Register, offset: i32) -> &mut Line {
        let operand = relative(&mut self.out, offset, "$sp");
        self.out.emit(format!("{mnemonic} {register}, {operand}"))
    }

    /// Loads or stores a variable that lives in memory.
    fn access(&mut self, mnemonic: &str, register: Register, variable: Variable, index: u32) {
        let name = self.out.describe(variable, index);
        if let Variable::Global(number) = variable {
            let operand = super::global(&self.out, number, index);
            self.out.emit(format!("{mnemonic} {register}, {operand}"));
        } else {
            self.in_frame(mnemonic, register, self.offset(variable) + 4 * index as i32).note(name);
        }
    }

    fn move_saved_registers(&mut self, mnemonic: &str, part: Part, note: &str) {
        for (below_top, register) in (1..).zip(self.saved_registers()) {
            self.in_frame(mnemonic, register, self.frame_size() - 4 * below_top).part(part, note);
        }
    }

    fn annotate(&mut self, function: &Function) {
        let home = |variable| match self.allocation.registers.get(&variable) {
            // After a call it holds someone else's argument.
            Some(register) if ARGUMENTS.contains(register) && self.outgoing_words() > 0 => None,
            Some(register) => Some(register.to_string()),
            None => Some(self.offset(variable).to_string()),
        };
        let parameters = (0..function.parameters.len()).map(Variable::Parameter);
        let variables = parameters.chain((0..function.locals.len()).map(Variable::Local));
        let homes: std::collections::HashMap<_, _> =
            variables.filter_map(|variable| Some((variable, home(variable)?))).collect();
        self.out.annotate(|variable| homes.get(&variable).cloned());
    }
}

/// Values that wait for others.
impl O32<'_> {
    fn register_of(&self, value: &Value) -> Option<Register> {
        match value.constant() {
            Some(0) => Some("$zero"),
            _ => self.allocation.registers.get(&value.variable()?).copied(),
        }
    }

    /// Has `produce` put a value where it is safe from the `later` effects.
    fn keep(&mut self, later: Effects, produce: impl FnOnce(&mut Self, Register)) -> Waiting {
        let Room { saved, temporaries, spills } = self.in_use;
        let free = if later.calls { SAVED.get(saved) } else { TEMPORARIES.get(temporaries) };
        produce(self, free.unwrap_or(&"$v0"));
        let Some(register) = free else {
            let offset = 4 * (self.outgoing_words() + spills) as i32;
            self.in_frame("sw", "$v0", offset).note("out of registers");
            self.in_use.spills += 1;
            self.most_used.spills = self.most_used.spills.max(self.in_use.spills);
            return Waiting::Spilled(offset);
        };
        *if later.calls { &mut self.in_use.saved } else { &mut self.in_use.temporaries } += 1;
        self.most_used.saved = self.most_used.saved.max(self.in_use.saved);
        Waiting::Register(register)
    }

    /// Like `keep`, for a left operand. `$v0` will do if `right` needs no computing.
    fn keep_for(&mut self, right: &Value, produce: impl FnOnce(&mut Self, Register)) -> Waiting {
        if right.constant().is_none() && self.register_of(right).is_none() {
            return self.keep(right.effects, produce);
        }
        produce(self, "$v0");
        Waiting::Register("$v0")
    }

    /// A variable waits in its own register, if `right` leaves that alone.
    fn left_operand(&mut self, left: &Value, right: &Value) -> Waiting {
        let Effects { calls, writes, .. } = right.effects;
        match self.register_of(left).filter(|own| !writes && (!calls || SAVED.contains(own))) {
            Some(own) => Waiting::Register(own),
            None => self.keep_for(right, |emitter, target| emitter.compute(left, target)),
        }
    }

    /// Computes `right`, and gives the registers of both operands.
    fn both(&mut self, left: Waiting, right: &Value) -> (Register, Register) {
        let right = self.operand(right, if right.constant().is_some() { "$v1" } else { "$v0" });
        (self.fetch(left, "$v1"), right)
    }

    fn fetch(&mut self, waiting: Waiting, spare: Register) -> Register {
        match waiting {
            Waiting::Register(register) => register,
            Waiting::Spilled(offset) => {
                self.in_frame("lw", spare, offset);
                spare
            }
        }
    }

    /// The register that has the value: its own, or else `spare`.
    fn operand(&mut self, value: &Value, spare: Register) -> Register {
        self.register_of(value).unwrap_or_else(|| {
            self.compute(value, spare);
            spare
        })
    }
}

/// Expressions and calls.
impl O32<'_> {
    /// Only the last instruction writes `target`, so the value may depend on what that holds.
    fn compute(&mut self, value: &Value, target: Register) {
        let (before, evaluate) =
            (self.in_use, |emitter: &mut Self, arm: &Value| emitter.compute(arm, target));
        match &*value.kind {
            Kind::Constant(constant) => _ = self.out.emit(format!("li {target}, {constant}")),
            Kind::Load(Place::Named { variable, index, .. }) => match self.register_of(value) {
                Some(own) => _ = self.copy(target, own),
                None => self.access("lw", target, *variable, *index),
            },
            Kind::Load(Place::At { base, offset }) => self.load(base, offset, target),
            Kind::Address(variable) => self.address(*variable, target),
            Kind::Input => {
                super::read(&mut self.out);
                self.copy(target, "$v0");
            }
            Kind::Call(call) => {
                self.call(call);
                if let Some(line) = self.copy(target, "$v0") {
                    line.part(Part::CleanUp, "take the result");
                }
            }
            Kind::Negate(operand) => {
                let operand = self.operand(operand, "$v0");
                self.out.emit(format!("negu {target}, {operand}"));
            }
            Kind::Arithmetic(first, rest) => self.chain(&Chain::new(first, rest), target),
            Kind::Comparison(relation, left, right) => {
                let left = self.left_operand(left, right);
                let (left, right) = self.both(left, right);
                self.out.emit(format!("s{} {target}, {left}, {right}", condition(*relation)));
            }
            Kind::Logical(..) => self.truth(value, evaluate),
            Kind::Conditional(condition, yes, no) => self.choose(condition, [yes, no], evaluate),
            Kind::After(steps, last) => {
                self.steps(steps);
                self.compute(last, target);
            }
        }
        self.in_use = before;
    }

    fn copy(&mut self, to: Register, from: Register) -> Option<&mut Line> {
        (to != from).then(|| self.out.emit(format!("move {to}, {from}")))
    }

    fn address(&mut self, variable: Variable, target: Register) {
        if let Variable::Global(number) = variable {
            self.out.emit(format!("la {target}, {}", self.out.globals[number]));
        } else {
            let (offset, name) = (self.offset(variable), self.out.describe(variable, 0));
            add_constant(&mut self.out, target, "$sp", offset).note(format!("&{name}"));
        }
    }

    fn load(&mut self, base: &Value, offset: &Value, target: Register) {
        let (displacement, chain) = self.out.displace(base, offset);
        let pointer = if chain.rest.is_empty() {
            self.operand(chain.first, "$v0")
        } else {
            self.chain(&chain, "$v0");
            "$v0"
        };
        self.out.emit(format!("lw {target}, {displacement}({pointer})"));
    }

    /// The chain has at least one operator.
    fn chain(&mut self, Chain { first, rest }: &Chain, target: Register) {
        let before = self.in_use;
        let mut left = self.left_operand(first, rest[0].1);
        for (index, &(operator, right)) in rest.iter().enumerate() {
            let (mnemonic, operands) = self.operation(left, operator, right);
            self.in_use = before;
            let finish = |emitter: &mut Self, target: Register| {
                emitter.out.emit(format!("{mnemonic} {target}, {operands}"));
            };
            match rest.get(index + 1) {
                Some((_, next)) => left = self.keep_for(next, finish),
                None => finish(self, target),
            }
        }
    }

    /// Readies the operands, and gives the instruction but for its destination.
    fn operation(
        &mut self,
        left: Waiting,
        operator: Operator,
        right: &Value,
    ) -> (&'static str, String) {
        let immediate = match (operator, right.constant().filter(|&right| fits_immediate(right))) {
            (Operator::Add, Some(constant)) => Some(("addiu", constant)),
            (Operator::Subtract, Some(constant)) => Some(("addiu", -constant)),
            _ => shift(operator, right).map(|distance| ("sll", distance as i32)),
        };
        if let Some((mnemonic, immediate)) = immediate {
            return (mnemonic, format!("{}, {immediate}", self.fetch(left, "$v1")));
        }
        let (left, right) = self.both(left, right);
        (arithmetic(operator), format!("{left}, {right}"))
    }

    /// An argument goes straight to its place, unless a later one may overwrite or need that.
    fn call(&mut self, Call { callee, arguments }: &Call) {
        let mut later = vec![Effects::NONE; arguments.len()];
        for index in (1..arguments.len()).rev() {
            later[index - 1] = later[index] | arguments[index].effects;
        }
        let (before, mut postponed) = (self.in_use, Vec::new());
        for (index, argument) in arguments.iter().enumerate() {
            let (own, later) = (self.register_of(argument), later[index]);
            let is_saved = own.is_some_and(|own| SAVED.contains(&own));
            let must_wait = later.changes_anything()
                || ARGUMENTS.get(index).is_some_and(|&register| {
                    own != Some(register)
                        && arguments[index + 1..].iter().any(|each| self.reads(each, register))
                });
            if !must_wait {
                self.pass(*callee, index, argument);
            } else if argument.effects == Effects::NONE || is_saved && !later.writes {
                postponed.push((index, None));
            } else {
                let waiting = self.keep(later, |emitter, target| emitter.compute(argument, target));
                postponed.push((index, Some(waiting)));
            }
        }
        for (index, waiting) in postponed {
            match waiting {
                None => self.pass(*callee, index, &arguments[index]),
                Some(waiting) => self.pass_waiting(*callee, index, waiting),
            }
        }
        self.in_use = before;
        let call = format!("jal {}", self.out.functions[*callee]);
        self.out.emit(call).part(Part::SetUp, "set $ra, jump");
    }

    fn reads(&self, value: &Value, register: Register) -> bool {
        self.register_of(value) == Some(register)
            || value.kind.operands().into_iter().any(|operand| self.reads(operand, register))
    }

    fn pass(&mut self, callee: usize, index: usize, argument: &Value) {
        match ARGUMENTS.get(index) {
            Some(&register) if self.register_of(argument) == Some(register) => {}
            Some(register) => {
                self.compute(argument, register);
                if argument.is_plain() {
                    self.out.passes(callee, index);
                }
            }
            None => {
                let register = self.operand(argument, "$v0");
                self.pass_waiting(callee, index, Waiting::Register(register));
            }
        }
    }

    fn pass_waiting(&mut self, callee: usize, index: usize, waiting: Waiting) {
        if let Some(&register) = ARGUMENTS.get(index) {
            let from = self.fetch(waiting, register);
            self.copy(register, from);
        } else {
            let from = self.fetch(waiting, "$v0");
            self.in_frame("sw", from, 4 * index as i32);
        }
        self.out.passes(callee, index);
    }
}

impl<'p> Emitter<'p> for O32<'p> {
    const SAVES_REGISTERS: bool = true;

    fn out(&mut self) -> &mut Output<'p> {
        &mut self.out
    }

    fn start(&mut self) {
        super::start(&mut self.out);
        self.out.emit("addiu $sp, $sp, -16").part(Part::SetUp, "room for four arguments");
    }

    fn halt(&mut self) {
        super::halt(&mut self.out);
    }

    fn plan(&mut self, function: &Function) {
        self.allocation = allocate(function);
        let Allocation { saved, temporaries, ref registers, .. } = self.allocation;
        self.in_use = Room { saved, temporaries, spills: 0 };
        self.most_used = self.in_use;
        self.local_positions = vec![0];
        for (index, local) in function.locals.iter().enumerate() {
            let words =
                if registers.contains_key(&Variable::Local(index)) { 0 } else { local.words() };
            self.local_positions.push(self.local_positions[index] + words as usize);
        }
    }

    fn prologue(&mut self, function: &Function) {
        self.annotate(function);
        self.out.label(self.out.function_label());
        if let size @ 1.. = self.frame_size() {
            add_constant(&mut self.out, "$sp", "$sp", -size)
                .part(Part::Prologue, "allocate the frame");
        }
        self.move_saved_registers("sw", Part::Prologue, "save the register");
        for (index, arrived) in ARGUMENTS.into_iter().enumerate().take(function.parameters.len()) {
            let variable = Variable::Parameter(index);
            let note = format!("keep {}", self.out.describe(variable, 0));
            let line = match self.allocation.registers.get(&variable) {
                Some(register) => self.copy(register, arrived),
                None => Some(self.in_frame("sw", arrived, self.offset(variable))),
            };
            line.into_iter().for_each(|line| line.part(Part::Prologue, &note));
        }
    }

    fn result(&mut self, value: Option<&Value>) {
        value.into_iter().for_each(|value| self.compute(value, "$v0"));
    }

    fn epilogue(&mut self, _: &Function) {
        self.move_saved_registers("lw", Part::Epilogue, "restore the register");
        if let size @ 1.. = self.frame_size() {
            add_constant(&mut self.out, "$sp", "$sp", size).part(Part::Epilogue, "free the frame");
        }
        self.out.emit("jr $ra").part(Part::Epilogue, "return");
    }

    fn assign(&mut self, place: &Place, value: &Value) {
        match place {
            Place::Named { variable, index, .. } => match self.allocation.registers.get(variable) {
                Some(register) => self.compute(value, register),
                None => {
                    let register = self.operand(value, "$v0");
                    self.access("sw", register, *variable, *index);
                }
            },
            Place::At { base, offset } => {
                let (before, (displacement, chain)) =
                    (self.in_use, self.out.displace(base, offset));
                let pointer = if chain.rest.is_empty() {
                    self.left_operand(chain.first, value)
                } else {
                    self.keep_for(value, |emitter, target| emitter.chain(&chain, target))
                };
                let (pointer, value) = self.both(pointer, value);
                self.out.emit(format!("sw {value}, {displacement}({pointer})"));
                self.in_use = before;
            }
        }
    }

    fn discard(&mut self, value: &Value) {
        self.compute(value, "$v0");
    }

    fn print(&mut self, value: &Value) {
        self.compute(value, "$a0");
        super::print(&mut self.out);
    }

    fn branch(&mut self, relation: Relation, left: &Value, right: &Value, target: Label) {
        let before = self.in_use;
        let left = self.left_operand(left, right);
        let operands = match right.constant().filter(|&constant| fits_immediate(constant)) {
            Some(0) => format!("z {}", self.fetch(left, "$v1")),
            Some(constant) => format!(" {}, {constant}", self.fetch(left, "$v1")),
            None => {
                let (left, right) = self.both(left, right);
                format!(" {left}, {right}")
            }
        };
        self.in_use = before;
        let branch = format!("b{}{operands}, {}", condition(relation), self.out.target(target));
        self.out.emit(branch);
    }
}
