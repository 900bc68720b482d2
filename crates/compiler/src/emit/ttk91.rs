//! TTK-91. The caller pushes a result slot and the arguments; the callee makes room for its locals,
//! saves the registers that it uses, and removes the arguments with `EXIT`.
//!
//! A value is computed in R1, and what is needed meanwhile in R2 to R5. After R5 comes R1 again,
//! with its old value on the stack.

use std::collections::BTreeMap;

use syntax::Diagnostic;

use super::Emitter;
use super::listing::Style;
use super::names::shortened;
use super::output::{Chain, Output};
use crate::Part;
use crate::ir::{Call, Function, Global, Kind, Label, Place, Value, Variable};
use crate::operator::{Operator, Relation};

pub static STYLE: Style = Style {
    comment: ";",
    jump: "JUMP",
    label_carrier: Some("NOP"),
    indent: 12,
    reserved: "nop store load in out add sub mul div mod and or xor shl shr not shra comp jump jneg
        jzer jpos jnneg jnzer jnpos jles jequ jgre jnles jnequ jngre call exit push pop pushr popr
        svc dc ds equ def r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 sp fp halt read write time date crt kbd
        stdin stdout",
};

const REGISTERS: [&str; 5] = ["R1", "R2", "R3", "R4", "R5"];
const MEMORY_WORDS: usize = 1 << 15;

pub struct Ttk91<'p> {
    out: Output<'p>,
    /// How many values are waiting in registers.
    depth: usize,
    registers_used: usize,
    /// The names of the current function's offsets from FP.
    result: String,
    parameters: Vec<String>,
    locals: Vec<String>,
    /// The names of the constants that do not fit in an instruction.
    wide_constants: BTreeMap<i32, String>,
}

impl<'p> Ttk91<'p> {
    pub fn new(out: Output<'p>) -> Self {
        let (result, parameters, locals, wide_constants) = Default::default();
        Self { out, depth: 0, registers_used: 0, result, parameters, locals, wide_constants }
    }

    fn directive(&mut self, name: &str, directive: String) {
        self.out.plain(format!("{name:0$} {directive}", STYLE.indent - 1));
    }

    /// Data is laid out in order of first mention, so an array's parts stay together.
    fn data(&mut self, mut name: String, Global { declared, values }: &Global) {
        for index in 0..=values.len().min(declared.words() as usize - 1) {
            if index > 0 {
                name = self.out.names.claim(&format!("{}_{index}", shortened(declared.name)));
            }
            match values.get(index) {
                Some(value) => self.directive(&name, format!("DC {value}")),
                None => self.directive(&name, format!("DS {}", declared.words() as usize - index)),
            }
        }
    }

    fn offset(&mut self, name: &str, offset: i64) -> String {
        let name =
            self.out.names.claim(&format!("{}_{}", self.out.function_label(), shortened(name)));
        self.directive(&name, format!("EQU {offset}"));
        name
    }

    /// The register that the next value goes in.
    fn register(&mut self) -> &'static str {
        self.registers_used = self.registers_used.max(self.depth + 1).min(REGISTERS.len());
        REGISTERS[self.depth % REGISTERS.len()]
    }

    /// Keeps the current register, and lets `work` use the next.
    fn in_next_register(&mut self, work: impl FnOnce(&mut Self)) {
        self.depth += 1;
        let (register, is_taken) = (self.register(), self.depth >= REGISTERS.len());
        if is_taken {
            self.out.emit(format!("PUSH SP,{register}")).note("out of registers");
        }
        work(self);
        if is_taken {
            self.out.emit(format!("POP SP,{register}"));
        }
        self.depth -= 1;
    }

    fn name(&self, variable: Variable) -> String {
        match variable {
            Variable::Global(index) => self.out.globals[index].clone(),
            Variable::Parameter(index) => format!("{}(FP)", self.parameters[index]),
            Variable::Local(index) => format!("{}(FP)", self.locals[index]),
        }
    }

    /// A place as an operand, if it can be named without the help of a register.
    fn direct_place(&self, place: &Place) -> Option<String> {
        match place {
            Place::Named { variable, index: 0, .. } => Some(self.name(*variable)),
            Place::Named { variable: local @ Variable::Local(_), index, .. } => {
                Some(format!("{}(FP)", 1 + self.out.declared(*local).position + index))
            }
            Place::At { base, offset } if offset.constant() == Some(0) => {
                base.variable().map(|pointer| format!("@{}", self.name(pointer)))
            }
            _ => None,
        }
    }

    /// Any place as an operand, with the help of the current register.
    fn indexed_place(&mut self, place: &Place) -> String {
        let displacement = match place {
            Place::Named { variable, index, .. } => {
                self.load(&Kind::Address(*variable).into());
                index.to_string()
            }
            Place::At { base, offset } => {
                let (displacement, chain) = self.out.displace(base, offset);
                self.chain(chain);
                displacement
            }
        };
        format!("{displacement}({})", self.register())
    }

    /// A value as an operand, if it needs no code of its own.
    fn direct(&mut self, value: &Value) -> Option<String> {
        match &*value.kind {
            Kind::Constant(constant @ -32767..=32767) => Some(format!("={constant}")),
            &Kind::Constant(wide) => {
                let claim =
                    || self.out.names.claim(&format!("const_{wide}").replace('-', "minus_"));
                Some(self.wide_constants.entry(wide).or_insert_with(claim).clone())
            }
            Kind::Address(variable) => Some(format!("={}", self.name(*variable))),
            Kind::Load(place) => self.direct_place(place),
            _ => None,
        }
    }

    /// Computes a value in the current register.
    fn load(&mut self, value: &Value) {
        let register = self.register();
        match &*value.kind {
            Kind::Constant(_) | Kind::Address(_) | Kind::Load(_) => {
                let operand = self.operand(value);
                self.out.emit(format!("LOAD {register},{operand}"));
            }
            Kind::Input => _ = self.out.emit(format!("IN {register},=KBD")),
            Kind::Call(call) => {
                self.call(call);
                self.out.emit(format!("POP SP,{register}")).part(Part::CleanUp, "take the result");
            }
            Kind::Negate(operand) => {
                self.load(operand);
                self.out.emit(format!("MUL {register},=-1"));
            }
            Kind::Arithmetic(first, rest) => self.chain(Chain::new(first, rest)),
            Kind::Comparison(..) | Kind::Logical(..) => self.truth(value, Self::load),
            Kind::Conditional(condition, yes, no) => self.choose(condition, [yes, no], Self::load),
            Kind::After(steps, last) => {
                self.steps(steps);
                self.load(last);
            }
            Kind::Before(old, step) => {
                self.load(old);
                self.in_next_register(|emitter| emitter.step(step));
            }
        }
    }

    /// Any value as an operand, with the help of the current register if need be.
    fn operand(&mut self, value: &Value) -> String {
        match (self.direct(value), &*value.kind) {
            (Some(operand), _) => operand,
            (None, Kind::Load(place)) => self.indexed_place(place),
            (None, _) => {
                self.load(value);
                self.register().into()
            }
        }
    }

    /// Writes an instruction on the current register and `right`.
    fn apply(&mut self, mnemonic: &str, right: &Value) {
        let left = self.register();
        match self.direct(right) {
            Some(operand) => _ = self.out.emit(format!("{mnemonic} {left},{operand}")),
            None => self.in_next_register(|emitter| {
                let operand = emitter.operand(right);
                emitter.out.emit(format!("{mnemonic} {left},{operand}"));
            }),
        }
    }

    fn chain(&mut self, Chain { first, rest }: Chain) {
        self.load(first);
        for (operator, operand) in rest {
            let mnemonic = match operator {
                Operator::Add => "ADD",
                Operator::Subtract => "SUB",
                Operator::Multiply => "MUL",
                Operator::Divide => "DIV",
                Operator::Remainder => "MOD",
            };
            self.apply(mnemonic, operand);
        }
    }

    /// Leaves the result on the stack, if there is one.
    fn call(&mut self, Call { callee, arguments }: &Call) {
        if !self.out.program.functions[*callee].is_void {
            self.out.emit("PUSH SP,=0").part(Part::SetUp, "room for the result");
        }
        for (index, argument) in arguments.iter().enumerate() {
            let operand = self.operand(argument);
            self.out.emit(format!("PUSH SP,{operand}"));
            self.out.passes(*callee, index);
        }
        let call = format!("CALL SP,{}", self.out.functions[*callee]);
        self.out.emit(call).part(Part::SetUp, "push PC and FP, jump");
    }
}

impl<'p> Emitter<'p> for Ttk91<'p> {
    const SAVES_REGISTERS: bool = true;

    fn out(&mut self) -> &mut Output<'p> {
        &mut self.out
    }

    fn start(&mut self) {
        self.out.begin_globals();
        for (index, global) in self.out.program.globals.iter().enumerate() {
            self.data(self.out.globals[index].clone(), global);
        }
        self.out.begin_start_up();
    }

    fn halt(&mut self) {
        self.out.emit("SVC SP,=HALT");
    }

    fn finish(&mut self) -> Result<(), Diagnostic> {
        let data = self.out.program.global_words() as usize + self.wide_constants.len();
        if let Some(line) = self.out.instructions().nth(MEMORY_WORDS.saturating_sub(data)) {
            let message = "the program does not fit in the memory of TTK-91";
            let words = self.out.instructions().count() + data;
            let note =
                format!("its code and data take {words} words, and there are {MEMORY_WORDS}");
            return Err(Diagnostic::new(line.origin.span.unwrap_or_default(), message).note(note));
        }
        if !self.wide_constants.is_empty() {
            self.out.section("Constants too wide for an instruction");
        }
        for (value, name) in std::mem::take(&mut self.wide_constants) {
            self.directive(&name, format!("DC {value}"));
        }
        Ok(())
    }

    fn plan(&mut self, Function { is_void, parameters, locals, .. }: &Function) {
        // The return address is at -1, with the parameters under it.
        let first = -1 - parameters.len() as i64;
        if !is_void {
            self.result = self.offset("result", first - 1);
        }
        self.parameters =
            (first..).zip(parameters).map(|(at, each)| self.offset(each.name, at)).collect();
        self.locals = locals
            .iter()
            .map(|each| self.offset(each.name, 1 + i64::from(each.position)))
            .collect();
        self.registers_used = 0;
    }

    fn prologue(&mut self, function: &Function) {
        self.out.annotate(|_| None);
        self.out.label(self.out.function_label());
        if let words @ 1.. = function.local_words() {
            self.out.emit(format!("ADD SP,={words}")).part(Part::Prologue, "room for the locals");
        }
        for register in &REGISTERS[..self.registers_used] {
            self.out.emit(format!("PUSH SP,{register}")).part(Part::Prologue, "save the register");
        }
    }

    fn result(&mut self, value: Option<&Value>) {
        let Some(value) = value else { return };
        self.load(value);
        let store = format!("STORE {},{}(FP)", self.register(), self.result);
        self.out.emit(store).part(Part::Epilogue, "fill the result slot");
    }

    fn epilogue(&mut self, function: &Function) {
        for register in REGISTERS[..self.registers_used].iter().rev() {
            self.out
                .emit(format!("POP SP,{register}"))
                .part(Part::Epilogue, "restore the register");
        }
        if let words @ 1.. = function.local_words() {
            self.out.emit(format!("SUB SP,={words}")).part(Part::Epilogue, "free the locals");
        }
        let exit = format!("EXIT SP,={}", function.parameters.len());
        self.out.emit(exit).part(Part::Epilogue, "return, drop the arguments");
    }

    fn assign(&mut self, place: &Place, value: &Value) {
        let store = |emitter: &mut Self, operand: String| {
            emitter.load(value);
            let register = emitter.register();
            emitter.out.emit(format!("STORE {register},{operand}"));
        };
        // `@p` reads the pointer last, when the value may have changed it.
        match self.direct_place(place).filter(|_| place.effects().commutes_with(value.effects)) {
            Some(operand) => store(self, operand),
            None => {
                let operand = self.indexed_place(place);
                self.in_next_register(|emitter| store(emitter, operand));
            }
        }
    }

    fn discard(&mut self, value: &Value) {
        let Kind::Call(call) = &*value.kind else { return self.load(value) };
        self.call(call);
        if !self.out.program.functions[call.callee].is_void {
            self.out.emit("SUB SP,=1").part(Part::CleanUp, "drop the result");
        }
    }

    fn print(&mut self, value: &Value) {
        self.load(value);
        let register = self.register();
        self.out.emit(format!("OUT {register},=CRT"));
    }

    fn branch(&mut self, relation: Relation, left: &Value, right: &Value, target: Label) {
        let (on_register, on_comparison) = match relation {
            Relation::Equal => ("JZER", "JEQU"),
            Relation::NotEqual => ("JNZER", "JNEQU"),
            Relation::Less => ("JNEG", "JLES"),
            Relation::LessOrEqual => ("JNPOS", "JNGRE"),
            Relation::Greater => ("JPOS", "JGRE"),
            Relation::GreaterOrEqual => ("JNNEG", "JNLES"),
        };
        self.load(left);
        let jump = if right.constant() == Some(0) {
            format!("{on_register} {},{}", self.register(), self.out.target(target))
        } else {
            self.apply("COMP", right);
            format!("{on_comparison} {}", self.out.target(target))
        };
        self.out.emit(jump);
    }
}
