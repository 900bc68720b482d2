//! The accumulator-and-stack scheme. Every value is computed in `$a0`, and waits on the stack.
//! The caller pushes `$fp` and then the arguments, last to first; the callee pops them all.

use super::{add_constant, arithmetic, condition, relative, shift};
use crate::Part;
use crate::emit::Emitter;
use crate::emit::output::{Chain, Output};
use crate::ir::{Call, Effects, Function, Kind, Label, Place, Value, Variable};
use crate::operator::Relation;

pub struct Stack<'p> {
    out: Output<'p>,
}

impl<'p> Stack<'p> {
    pub fn new(out: Output<'p>) -> Self {
        Self { out }
    }

    fn push(&mut self, register: &str, part: Part, note: &str) {
        self.out.emit(format!("sw {register}, 0($sp)")).part(part, note);
        self.out.emit("addiu $sp, $sp, -4").part(part, "push");
    }

    fn pop(&mut self, register: &str) {
        self.out.emit(format!("lw {register}, 4($sp)"));
        self.out.emit("addiu $sp, $sp, 4").note("pop");
    }

    /// Moves `$a0` to `$t1` by way of the stack, and computes `right` in `$a0` meanwhile.
    fn second_operand(&mut self, right: &Value) {
        self.push("$a0", Part::Body, "");
        self.compute(right);
        self.pop("$t1");
    }

    /// From `$fp`. An array's first element is its lowest word, which is pushed last.
    fn offset(&self, variable: Variable) -> i32 {
        let end = 4 * self.out.declared(variable).end() as i32;
        if let Variable::Parameter(_) = variable { end } else { -end }
    }

    /// `mnemonic` is `lw` or `sw`.
    fn access(&mut self, mnemonic: &str, variable: Variable, index: u32) {
        if let Variable::Global(number) = variable {
            let operand = super::global(&self.out, number, index);
            self.out.emit(format!("{mnemonic} $a0, {operand}"));
        } else {
            let offset = self.offset(variable) + 4 * index as i32;
            let operand = relative(&mut self.out, offset, "$fp");
            let name = self.out.describe(variable, index);
            self.out.emit(format!("{mnemonic} $a0, {operand}")).note(name);
        }
    }

    /// Computes a value in `$a0`, and leaves `$sp` as it was.
    fn compute(&mut self, value: &Value) {
        match &*value.kind {
            Kind::Constant(constant) => _ = self.out.emit(format!("li $a0, {constant}")),
            Kind::Load(Place::Named { variable, index, .. }) => {
                self.access("lw", *variable, *index)
            }
            Kind::Load(Place::At { base, offset }) => {
                let displacement = self.pointer(base, offset);
                self.out.emit(format!("lw $a0, {displacement}($a0)"));
            }
            Kind::Address(variable) => self.address(*variable),
            Kind::Input => {
                super::read(&mut self.out);
                self.out.emit("move $a0, $v0");
            }
            Kind::Call(call) => self.call(call),
            Kind::Negate(operand) => {
                self.compute(operand);
                self.out.emit("negu $a0, $a0");
            }
            Kind::Arithmetic(first, rest) => self.chain(Chain::new(first, rest)),
            Kind::Comparison(relation, left, right) => {
                self.compute(left);
                self.second_operand(right);
                self.out.emit(format!("s{} $a0, $t1, $a0", condition(*relation)));
            }
            Kind::Logical(..) => self.truth(value, Self::compute),
            Kind::Conditional(condition, yes, no) => {
                self.choose(condition, [yes, no], Self::compute)
            }
            Kind::After(steps, last) => {
                self.steps(steps);
                self.compute(last);
            }
            Kind::Before(old, step) => {
                self.compute(old);
                self.push("$a0", Part::Body, "the old value");
                self.step(step);
                self.pop("$a0");
            }
        }
    }

    fn address(&mut self, variable: Variable) {
        if let Variable::Global(number) = variable {
            self.out.emit(format!("la $a0, {}", self.out.globals[number]));
        } else {
            let (offset, name) = (self.offset(variable), self.out.describe(variable, 0));
            add_constant(&mut self.out, "$a0", "$fp", offset).note(format!("&{name}"));
        }
    }

    /// Computes an address in `$a0`, but for the displacement that it gives.
    fn pointer(&mut self, base: &Value, offset: &Value) -> String {
        let (displacement, chain) = self.out.displace(base, offset);
        self.chain(chain);
        displacement
    }

    fn chain(&mut self, Chain { first, rest }: Chain) {
        self.compute(first);
        for (operator, operand) in rest {
            if let Some(distance) = shift(operator, operand) {
                self.out.emit(format!("sll $a0, $a0, {distance}"));
            } else {
                self.second_operand(operand);
                self.out.emit(format!("{} $a0, $t1, $a0", arithmetic(operator)));
            }
        }
    }

    fn call(&mut self, Call { callee, arguments }: &Call) {
        self.push("$fp", Part::SetUp, "the caller's $fp");
        if can_be_reordered(arguments) {
            for (index, argument) in arguments.iter().enumerate().rev() {
                self.compute(argument);
                self.push("$a0", Part::SetUp, &self.out.describe_argument(*callee, index));
            }
        } else {
            // Their effects come first to last, as under every other convention.
            let room = add_constant(&mut self.out, "$sp", "$sp", -4 * arguments.len() as i32);
            room.part(Part::SetUp, "room for the arguments");
            for (index, argument) in arguments.iter().enumerate() {
                self.compute(argument);
                let slot = relative(&mut self.out, 4 * (index as i32 + 1), "$sp");
                self.out.emit(format!("sw $a0, {slot}"));
                self.out.passes(*callee, index);
            }
        }
        let call = format!("jal {}", self.out.functions[*callee]);
        self.out.emit(call).part(Part::SetUp, "set $ra, jump");
    }
}

fn can_be_reordered(arguments: &[Value]) -> bool {
    let add = |earlier: Effects, next: &Value| {
        earlier.commutes_with(next.effects).then_some(earlier | next.effects)
    };
    arguments.iter().try_fold(Effects::NONE, add).is_some()
}

impl<'p> Emitter<'p> for Stack<'p> {
    fn out(&mut self) -> &mut Output<'p> {
        &mut self.out
    }

    fn start(&mut self) {
        super::start(&mut self.out);
    }

    fn halt(&mut self) {
        super::halt(&mut self.out);
    }

    fn prologue(&mut self, function: &Function) {
        self.out.annotate(|_| None);
        self.out.label(self.out.function_label());
        self.out.emit("move $fp, $sp").part(Part::Prologue, "the new frame");
        self.push("$ra", Part::Prologue, "the return address");
        if let words @ 1.. = function.local_words() as i32 {
            let room = add_constant(&mut self.out, "$sp", "$sp", -4 * words);
            room.part(Part::Prologue, "room for the locals");
        }
    }

    fn result(&mut self, value: Option<&Value>) {
        value.into_iter().for_each(|value| self.compute(value));
    }

    fn epilogue(&mut self, function: &Function) {
        if let words @ 1.. = function.local_words() as i32 {
            let free = add_constant(&mut self.out, "$sp", "$sp", 4 * words);
            free.part(Part::Epilogue, "free the locals");
        }
        self.out.emit("lw $ra, 4($sp)").part(Part::Epilogue, "the return address");
        let pop =
            add_constant(&mut self.out, "$sp", "$sp", 4 * function.parameters.len() as i32 + 8);
        pop.part(Part::Epilogue, "pop $ra, the arguments and $fp");
        self.out.emit("lw $fp, 0($sp)").part(Part::Epilogue, "the caller's $fp");
        self.out.emit("jr $ra").part(Part::Epilogue, "return");
    }

    fn assign(&mut self, place: &Place, value: &Value) {
        match place {
            Place::Named { variable, index, .. } => {
                self.compute(value);
                self.access("sw", *variable, *index);
            }
            Place::At { base, offset } => {
                let displacement = self.pointer(base, offset);
                self.second_operand(value);
                self.out.emit(format!("sw $a0, {displacement}($t1)"));
            }
        }
    }

    fn discard(&mut self, value: &Value) {
        self.compute(value);
    }

    fn print(&mut self, value: &Value) {
        self.compute(value);
        super::print(&mut self.out);
    }

    fn branch(&mut self, relation: Relation, left: &Value, right: &Value, target: Label) {
        self.compute(left);
        let operands = if right.constant() == Some(0) {
            "z $a0"
        } else {
            self.second_operand(right);
            " $t1, $a0"
        };
        let branch = format!("b{}{operands}, {}", condition(relation), self.out.target(target));
        self.out.emit(branch);
    }
}
