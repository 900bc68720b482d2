//! NandGame. The macros `CALL`, `FUNCTION` and `RETURN` are the whole calling sequence, and every
//! value is computed on the stack.

use super::Emitter;
use super::listing::Style;
use super::output::Output;
use crate::Part;
use crate::ir::{Call, Declared, Function, Kind, Label, Place, Value, Variable};
use crate::operator::{Operator, Relation};

pub static STYLE: Style = Style {
    comment: "#",
    jump: "GOTO",
    label_carrier: None,
    indent: 4,
    reserved: "a d sp args locals retval jgt jeq jge jlt jne jle jmp label define macro end_macro",
};

/// Globals lie between the macros' own cells and the stack.
const LOW_MEMORY: std::ops::Range<u32> = 16..256;
/// Those that do not fit there lie above the screen and the devices.
const HIGH_MEMORY: u32 = 0x6100;

pub struct Nandgame<'p> {
    out: Output<'p>,
}

fn address(global: &Declared) -> u32 {
    let is_low = LOW_MEMORY.start + global.end() <= LOW_MEMORY.end;
    global.position + if is_low { LOW_MEMORY.start } else { HIGH_MEMORY }
}

impl<'p> Nandgame<'p> {
    pub fn new(out: Output<'p>) -> Self {
        Self { out }
    }

    fn macros(&mut self, macros: &[&str]) {
        macros.iter().for_each(|&name| _ = self.out.emit(name));
    }

    /// `verb` is `PUSH` or `POP`.
    fn access(&mut self, verb: &str, variable: Variable, index: u32) {
        let (declared, name) = (self.out.declared(variable), self.out.describe(variable, index));
        let instruction = match variable {
            Variable::Global(global) if index == 0 => {
                self.out.emit(format!("{verb}_STATIC {}", self.out.globals[global]));
                return;
            }
            Variable::Global(_) => format!("{verb}_STATIC {}", address(declared) + index),
            Variable::Parameter(_) => format!("{verb}_ARG {}", declared.position),
            Variable::Local(_) => format!("{verb}_LOCAL {}", declared.position + index),
        };
        self.out.emit(instruction).note(name);
    }

    fn push(&mut self, value: &Value) {
        match &*value.kind {
            Kind::Constant(constant) => self.push_constant(*constant),
            Kind::Load(Place::Named { variable, index, .. }) => {
                self.access("PUSH", *variable, *index)
            }
            Kind::Load(Place::At { base, offset }) => {
                self.push_address(base, offset);
                self.out.emit("PUSH_MEMORY");
            }
            Kind::Address(variable) => self.push_address_of(*variable),
            Kind::Input => _ = self.out.emit("READ"),
            Kind::Call(call) => self.call(call),
            Kind::Negate(operand) => {
                self.push(operand);
                self.out.emit("NEG");
            }
            Kind::Arithmetic(first, rest) => {
                self.push(first);
                rest.iter().for_each(|(operator, operand)| self.apply(*operator, operand));
            }
            Kind::Comparison(relation, left, right) => {
                self.compare(*relation, left, right);
                self.out.emit("NEG").note("true is -1 here, and 1 in C");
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
        }
    }

    /// An instruction holds only the constants from 0 to 32767.
    fn push_constant(&mut self, constant: i32) {
        match constant {
            0.. => self.macros(&[&format!("PUSH_VALUE {constant}")]),
            -32767.. => self.macros(&[&format!("PUSH_VALUE {}", -constant), "NEG"]),
            _ => self.macros(&["PUSH_VALUE 32767", "NOT"]),
        }
    }

    fn push_address_of(&mut self, variable: Variable) {
        let pointer = match variable {
            Variable::Global(index) => {
                self.out.emit(format!("PUSH_VALUE {}", self.out.globals[index]));
                return;
            }
            Variable::Parameter(_) => "ARGS",
            Variable::Local(_) => "LOCALS",
        };
        let name = self.out.describe(variable, 0);
        self.out.emit(format!("PUSH_STATIC {pointer}")).note(format!("&{name}"));
        if let position @ 1.. = self.out.declared(variable).position {
            self.apply(Operator::Add, &(position as i32).into());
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
            Operator::Add => "ADD",
            Operator::Subtract => "SUB",
            Operator::Multiply => "MUL",
            Operator::Divide => "DIV",
            Operator::Remainder => "MOD",
        });
    }

    /// Pushes -1 if the relation holds, and 0 if not.
    fn compare(&mut self, relation: Relation, left: &Value, right: &Value) {
        self.push(left);
        self.push(right);
        self.macros(match relation {
            Relation::Equal => &["EQ"],
            Relation::NotEqual => &["EQ", "NOT"],
            Relation::Less => &["LT"],
            Relation::LessOrEqual => &["GT", "NOT"],
            Relation::Greater => &["GT"],
            Relation::GreaterOrEqual => &["LT", "NOT"],
        });
    }

    fn call(&mut self, Call { callee, arguments }: &Call) {
        for (index, argument) in arguments.iter().enumerate() {
            self.push(argument);
            self.out.computes_argument(*callee, index, argument);
        }
        let call = format!("CALL {} {}", self.out.functions[*callee], arguments.len());
        self.out.emit(call).part(Part::SetUp, "link, jump; on return, the clean-up");
    }
}

impl<'p> Emitter<'p> for Nandgame<'p> {
    const RETURNS_IN_PLACE: bool = true;

    fn out(&mut self) -> &mut Output<'p> {
        &mut self.out
    }

    fn start(&mut self) {
        let globals = &self.out.program.globals;
        self.out.begin_globals();
        for (number, global) in globals.iter().enumerate() {
            let name = &self.out.globals[number];
            self.out.plain(format!("DEFINE {name} {}", address(&global.declared)));
        }
        self.out.begin_start_up();
        self.out.emit("INIT_STACK");
        for (number, global) in globals.iter().enumerate() {
            for (index, &value) in (0..).zip(&global.values).filter(|(_, value)| **value != 0) {
                self.push_constant(value);
                self.access("POP", Variable::Global(number), index);
            }
        }
    }

    fn halt(&mut self) {
        self.out.emit("HALT");
    }

    fn prologue(&mut self, function: &Function) {
        self.out.annotate(|_| None);
        let head = format!("FUNCTION {} {}", self.out.function_label(), function.local_words());
        self.out.plain(head).part(Part::Prologue, "set LOCALS, make room");
    }

    fn result(&mut self, value: Option<&Value>) {
        match value {
            Some(value) => self.push(value),
            None => {
                self.out.emit("PUSH_VALUE 0").part(Part::Epilogue, "every function has a result")
            }
        }
    }

    fn epilogue(&mut self, _: &Function) {
        self.out.emit("RETURN").part(Part::Epilogue, "pop into RETVAL, jump back");
    }

    fn assign(&mut self, place: &Place, value: &Value) {
        match place {
            Place::Named { variable, index, .. } => {
                self.push(value);
                self.access("POP", *variable, *index);
            }
            Place::At { base, offset } => {
                self.push_address(base, offset);
                self.push(value);
                self.out.emit("POP_MEMORY");
            }
        }
    }

    fn discard(&mut self, value: &Value) {
        self.push(value);
        let drop = self.out.emit("POP_D");
        if let Kind::Call(_) = *value.kind {
            drop.part(Part::CleanUp, "drop the result");
        }
    }

    fn print(&mut self, value: &Value) {
        self.push(value);
        self.out.emit("PRINT");
    }

    fn branch(&mut self, relation: Relation, left: &Value, right: &Value, target: Label) {
        if relation == Relation::NotEqual && right.constant() == Some(0) {
            self.push(left);
        } else {
            self.compare(relation, left, right);
        }
        let jump = format!("IF_GOTO {}", self.out.target(target));
        self.out.emit(jump);
    }
}
