//! Expressions. An operand is computed in `$v0`. One that has to wait for another does so in a `$t`
//! register, in an `$s` register if a call comes between, and in the frame when those run out.

use super::allocation::{SAVED, TEMPORARIES};
use super::{O32, Room};
use crate::Part;
use crate::emit::Emitter;
use crate::emit::listing::Line;
use crate::emit::mips::{
    Register, add_constant, arithmetic, condition, fits_immediate, read, shift,
};
use crate::emit::output::Chain;
use crate::ir::{Effects, Kind, Place, Step, Value, Variable};
use crate::operator::Operator;

#[derive(Clone, Copy)]
pub enum Waiting {
    Register(Register),
    /// At this offset from `$sp`.
    Spilled(i32),
}

/// Values that wait for others.
impl O32<'_> {
    pub(super) fn register_of(&self, value: &Value) -> Option<Register> {
        match value.constant() {
            Some(0) => Some("$zero"),
            _ => self.allocation.registers.get(&value.variable()?).copied(),
        }
    }

    /// Has `produce` put a value where it is safe from the `later` effects.
    pub(super) fn keep(
        &mut self,
        later: Effects,
        produce: impl FnOnce(&mut Self, Register),
    ) -> Waiting {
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
    pub(super) fn keep_for(
        &mut self,
        right: &Value,
        produce: impl FnOnce(&mut Self, Register),
    ) -> Waiting {
        if right.constant().is_none() && self.register_of(right).is_none() {
            return self.keep(right.effects, produce);
        }
        produce(self, "$v0");
        Waiting::Register("$v0")
    }

    /// A variable waits in its own register, if `right` leaves that alone.
    pub(super) fn left_operand(&mut self, left: &Value, right: &Value) -> Waiting {
        let Effects { calls, writes, .. } = right.effects;
        match self.register_of(left).filter(|own| !writes && (!calls || SAVED.contains(own))) {
            Some(own) => Waiting::Register(own),
            None => self.keep_for(right, |emitter, target| emitter.compute(left, target)),
        }
    }

    /// Computes `right`, and gives the registers of both operands.
    pub(super) fn both(&mut self, left: Waiting, right: &Value) -> (Register, Register) {
        let right = self.operand(right, if right.constant().is_some() { "$v1" } else { "$v0" });
        (self.fetch(left, "$v1"), right)
    }

    pub(super) fn fetch(&mut self, waiting: Waiting, spare: Register) -> Register {
        match waiting {
            Waiting::Register(register) => register,
            Waiting::Spilled(offset) => {
                self.in_frame("lw", spare, offset);
                spare
            }
        }
    }

    /// The register that has the value: its own, or else `spare`.
    pub(super) fn operand(&mut self, value: &Value, spare: Register) -> Register {
        self.register_of(value).unwrap_or_else(|| {
            self.compute(value, spare);
            spare
        })
    }
}

/// Computing.
impl O32<'_> {
    /// Only the last instruction writes `target`, so the value may depend on what that holds.
    pub(super) fn compute(&mut self, value: &Value, target: Register) {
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
                read(&mut self.out);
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
            Kind::Before(old, step) => self.before(old, step, target),
        }
        self.in_use = before;
    }

    fn before(&mut self, old: &Value, step: &Step, target: Register) {
        match self.register_of(old) {
            // Stepping a variable in a register touches no other register.
            Some(own) if own != target => {
                self.copy(target, own);
                self.step(step);
            }
            _ => {
                let old = self.keep(Effects::NONE, |emitter, spare| emitter.compute(old, spare));
                self.step(step);
                let old = self.fetch(old, target);
                self.copy(target, old);
            }
        }
    }

    pub(super) fn copy(&mut self, to: Register, from: Register) -> Option<&mut Line> {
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
    pub(super) fn chain(&mut self, Chain { first, rest }: &Chain, target: Register) {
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
}
