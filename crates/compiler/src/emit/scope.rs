//! The scope VM. The caller pushes the arguments and room for the callee's locals, and opens a
//! scope over them; `return` closes it. Every value is computed on the stack.

use super::Emitter;
use super::listing::Style;
use super::output::Output;
use crate::Part;
use crate::ir::{Call, Declared, Function, Kind, Label, Place, Value, Variable};
use crate::operator::{Operator, Relation};

pub static STYLE: Style = Style {
    comment: "//",
    jump: "goto",
    label_carrier: None,
    indent: 4,
    reserved: "talk num put_mem push_stack pop_stack put_stack get_stack set_stack clear_stack
        add_stack add subtract multiply divide modulus equal goto ifn_goto call scope get_scope
        set_scope put_scope return end if_goto not_equal less less_equal greater greater_equal
        print read load store scope_addr",
};

pub struct Scope<'p> {
    out: Output<'p>,
}

enum Home {
    Memory(u32),
    Slot(u32),
}

impl<'p> Scope<'p> {
    pub fn new(out: Output<'p>) -> Self {
        Self { out }
    }

    fn home(&self, variable: Variable, index: u32) -> Home {
        let declared = self.out.declared(variable);
        let position = declared.position + index;
        match variable {
            Variable::Global(_) => Home::Memory(address(declared, index)),
            // Slots count down from the value pushed last, while addresses count up.
            Variable::Parameter(_) => Home::Slot(scope_size(self.out.function()) - 1 - position),
            Variable::Local(_) => Home::Slot(self.out.function().local_words() - 1 - position),
        }
    }

    /// Writes the instruction for a word in memory, or the one for a word in the scope.
    fn access(&mut self, variable: Variable, index: u32, [memory, slot]: [&str; 2], rest: &str) {
        let name = self.out.describe(variable, index);
        let instruction = match self.home(variable, index) {
            Home::Memory(address) => format!("{memory} {address}{rest}"),
            Home::Slot(number) => format!("{slot} {number}{rest}"),
        };
        self.out.emit(instruction).note(name);
    }

    fn push(&mut self, value: &Value) {
        match &*value.kind {
            Kind::Constant(constant) => _ = self.out.emit(format!("put_stack {constant}")),
            Kind::Load(Place::Named { variable, index, .. }) => {
                self.access(*variable, *index, ["push_stack", "get_scope"], "");
            }
            Kind::Load(Place::At { base, offset }) => {
                self.push_address(base, offset);
                self.out.emit("load");
            }
            Kind::Address(variable) => self.access(*variable, 0, ["put_stack", "scope_addr"], ""),
            Kind::Input => _ = self.out.emit("read"),
            Kind::Call(call) => self.call(call),
            Kind::Negate(operand) => {
                self.out.emit("put_stack 0");
                self.apply(Operator::Subtract, operand);
            }
            Kind::Arithmetic(first, rest) => {
                self.push(first);
                rest.iter().for_each(|(operator, operand)| self.apply(*operator, operand));
            }
            Kind::Comparison(relation, left, right) => self.compare(*relation, left, right),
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
        }
    }

    fn push_address(&mut self, base: &Value, offset: &Value) {
        self.push(base);
        if offset.constant() != Some(0) {
            self.apply(Operator::Add, offset);
        }
    }

    fn apply(&mut self, operator: Operator, right: &Value) {
        self.push(right);
        self.out.emit(match operator {
            Operator::Add => "add",
            Operator::Subtract => "subtract",
            Operator::Multiply => "multiply",
            Operator::Divide => "divide",
            Operator::Remainder => "modulus",
        });
    }

    fn compare(&mut self, relation: Relation, left: &Value, right: &Value) {
        self.push(left);
        self.push(right);
        self.out.emit(match relation {
            Relation::Equal => "equal",
            Relation::NotEqual => "not_equal",
            Relation::Less => "less",
            Relation::LessOrEqual => "less_equal",
            Relation::Greater => "greater",
            Relation::GreaterOrEqual => "greater_equal",
        });
    }

    fn call(&mut self, Call { callee, arguments }: &Call) {
        for (index, argument) in arguments.iter().enumerate() {
            self.push(argument);
            self.out.computes_argument(*callee, index, argument);
        }
        let function = &self.out.program.functions[*callee];
        if let locals @ 1.. = function.local_words() {
            self.out.emit(format!("add_stack {locals}")).part(Part::SetUp, "the callee's locals");
        }
        let open = format!("scope {}", scope_size(function));
        self.out.emit(open).part(Part::SetUp, "open the callee's scope");
        let call = format!("call {}", self.out.functions[*callee]);
        self.out.emit(call).part(Part::SetUp, "push the return index, jump");
    }
}

/// Address 0 stays empty, for the null pointer.
fn address(global: &Declared, index: u32) -> u32 {
    4 * (1 + global.position + index)
}

fn scope_size(function: &Function) -> u32 {
    function.parameters.len() as u32 + function.local_words()
}

impl<'p> Emitter<'p> for Scope<'p> {
    const RETURNS_IN_PLACE: bool = true;

    fn out(&mut self) -> &mut Output<'p> {
        &mut self.out
    }

    fn start(&mut self) {
        self.out.begin_globals();
        for (number, global) in self.out.program.globals.iter().enumerate() {
            let name = self.out.describe(Variable::Global(number), 0);
            self.out.comment(&format!("{name} is at address {}", address(&global.declared, 0)));
        }
        self.out.begin_start_up();
        for (number, global) in self.out.program.globals.iter().enumerate() {
            for (index, &value) in (0..).zip(&global.values).filter(|(_, value)| **value != 0) {
                let variable = Variable::Global(number);
                self.assign(&Place::Named { variable, index, is_shared: true }, &value.into());
            }
        }
    }

    fn halt(&mut self) {
        self.out.emit("end");
    }

    fn prologue(&mut self, _: &Function) {
        self.out.annotate(|_| None);
        self.out.label(self.out.function_label());
    }

    fn result(&mut self, value: Option<&Value>) {
        match value {
            Some(value) => self.push(value),
            None => {
                self.out.emit("put_stack 0").part(Part::Epilogue, "every function has a result")
            }
        }
    }

    fn epilogue(&mut self, _: &Function) {
        self.out.emit("return").part(Part::Epilogue, "replace the scope by the result");
    }

    fn assign(&mut self, place: &Place, value: &Value) {
        match (place, value.constant()) {
            (Place::Named { variable, index, .. }, Some(constant)) => {
                self.access(*variable, *index, ["put_mem", "put_scope"], &format!(" {constant}"));
            }
            (Place::Named { variable, index, .. }, None) => {
                self.push(value);
                self.access(*variable, *index, ["pop_stack", "set_scope"], "");
            }
            (Place::At { base, offset }, _) if place.effects().commutes_with(value.effects) => {
                self.push(value);
                self.push_address(base, offset);
                self.out.emit("store");
            }
            (Place::At { base, offset }, _) => {
                self.push_address(base, offset);
                self.push(value);
                self.out.emit("get_stack 1").note("the address, which had to come first");
                self.out.emit("store");
                self.out.emit("clear_stack 1");
            }
        }
    }

    fn discard(&mut self, value: &Value) {
        self.push(value);
        let drop = self.out.emit("clear_stack 1");
        if let Kind::Call(_) = *value.kind {
            drop.part(Part::CleanUp, "drop the result");
        }
    }

    fn print(&mut self, value: &Value) {
        self.push(value);
        self.out.emit("print");
    }

    fn branch(&mut self, relation: Relation, left: &Value, right: &Value, target: Label) {
        if relation == Relation::Equal && right.constant() == Some(0) {
            self.push(left);
        } else {
            self.compare(relation.negated(), left, right);
        }
        let jump = format!("ifn_goto {}", self.out.target(target));
        self.out.emit(jump);
    }
}
