//! TTK-91. The caller pushes a result slot and the arguments; the callee makes room for its locals,
//! and removes the arguments with `EXIT`. The convention says which of the two saves each register.

mod call;
mod expression;

use std::collections::{BTreeMap, HashMap};

use convention::{Location, Part, Register, RegisterSet};
use syntax::Diagnostic;

use super::annotation::annotate;
use super::emitter::{Emitter, Test, allocates};
use super::listing::Style;
use super::names::shortened;
use super::output::{Job, Needs, Output};
use super::words::WordEmitter;
use crate::Failure;
use crate::ir::{
    Datum, Definition, Global, Kind, Label, Place, Printed, Relation, Value, Variable,
};

static STYLE: Style = Style {
    comment: ";",
    jump: "JUMP",
    label_carrier: Some("NOP"),
    before_spinning: None,
    indent: 12,
    reserved: "nop store load in out add sub mul div mod and or xor shl shr not shra comp jump jneg
        jzer jpos jnneg jnzer jnpos jles jequ jgre jnles jnequ jngre call exit push pop pushr popr
        svc dc ds equ def r0 r1 r2 r3 r4 r5 r6 r7 r8 r9 sp fp halt read write time date crt kbd
        stdin stdout addu subu mulu divu modu library",
};

/// callframe knows it by name, but Titokone does not.
const LIBRARY_DEVICE: u32 = 200;
const MEMORY_WORDS: usize = 1 << 15;
/// As a second operand it reads as 0, so it is of no use for computing.
const R0: Register = Register(0);

pub struct Ttk91<'p> {
    out: Output<'p>,
    /// Those that values are computed in.
    registers: Vec<Register>,
    /// How many values are waiting in registers.
    depth: usize,
    /// How many of them a call that is being set up has dealt with.
    secured: usize,
    /// The current function's names for its offsets from FP.
    result: String,
    offsets: HashMap<Variable, String>,
    allocates: bool,
    /// The names of the constants that do not fit in an instruction.
    wide_constants: BTreeMap<i32, String>,
}

impl<'p> Ttk91<'p> {
    pub fn new(job: Job<'p>, needs: Vec<Needs>) -> Result<Self, Failure> {
        let convention = job.convention;
        let usable = convention.platform.general.without(R0) - convention.shared;
        let registers: Vec<_> = usable.iter().collect();
        if registers.len() < 2 {
            return Err(job.refusal("it needs two of R1 to R5 that are not `shared`"));
        }
        if convention.result_registers.first() == Some(&R0) {
            return Err(job.refusal("a result in R0 reads as 0 when it is a second operand"));
        }
        Ok(Self {
            out: Output::new(job, needs, &STYLE),
            registers,
            depth: 0,
            secured: 0,
            result: String::new(),
            offsets: HashMap::new(),
            allocates: false,
            wide_constants: BTreeMap::new(),
        })
    }

    fn spelled(&self, register: Register) -> &'static str {
        self.out.convention.platform.register_name(register)
    }

    /// The name of a register that is about to be changed.
    fn changed(&mut self, register: Register) -> &'static str {
        self.out.needs().written.insert(register);
        self.spelled(register)
    }

    fn directive(&mut self, name: &str, directive: String) {
        self.out.plain(format!("{name:0$} {directive}", STYLE.indent - 1));
    }

    /// Data is laid out in order of first mention, so the parts of a global stay together. `DC`
    /// takes no names, so addresses are left to the start-up code.
    fn data(&mut self, label: &str, global: &Global) {
        let (mut parts, mut end) = (Vec::new(), 0);
        for initial in global.initial.iter().flatten() {
            let Datum::Number(number) = initial.datum else { continue };
            if initial.offset > end {
                parts.push((end, format!("DS {}", initial.offset - end)));
            }
            parts.push((initial.offset, format!("DC {}", number as i32)));
            end = initial.offset + 1;
        }
        if let rest @ 1.. = self.out.layout.size(&global.declared.ty).max(1).saturating_sub(end) {
            parts.push((end, format!("DS {rest}")));
        }
        for (offset, directive) in parts {
            let name = match offset {
                0 => label.into(),
                _ => self.out.names.claim(&format!("{}_{offset}", shortened(label))),
            };
            self.directive(&name, directive);
        }
    }

    fn name_offset(&mut self, name: &str, offset: i32) -> String {
        let name = self.out.names.claim(&format!("{}_{name}", self.out.function_label()));
        self.directive(&name, format!("EQU {offset}"));
        name
    }

    /// Those that the current function changes and must give back.
    fn saved_registers(&mut self) -> RegisterSet {
        self.out.needs().written & self.out.convention.preserved
    }
}

impl<'p> WordEmitter<'p> for Ttk91<'p> {}

impl<'p> Emitter<'p> for Ttk91<'p> {
    fn out(&mut self) -> &mut Output<'p> {
        &mut self.out
    }

    fn finish(mut self) -> Result<Output<'p>, Diagnostic> {
        let (globals, layout) = (self.out.program.globals.iter(), self.out.layout);
        let data = globals
            .filter(|it| it.initial.is_some())
            .map(|it| layout.size(&it.declared.ty) as usize)
            .sum::<usize>();
        let data = data + self.wide_constants.len();
        let words = self.out.instructions(0).count() + data;
        if let Some(line) = self.out.instructions(0).nth(MEMORY_WORDS.saturating_sub(data)) {
            let message = "the program does not fit in the memory of TTK-91";
            let error = match line.origin.span {
                Some(span) => Diagnostic::new(span, message),
                None => Diagnostic::unplaced(message),
            };
            let note =
                format!("its code and data take {words} words, and there are {MEMORY_WORDS}");
            return Err(error.note(note));
        }
        if !self.wide_constants.is_empty() {
            self.out.section("Constants too wide for an instruction");
        }
        for (value, name) in std::mem::take(&mut self.wide_constants) {
            self.directive(&name, format!("DC {value}"));
        }
        Ok(self.out)
    }

    fn globals(&mut self) {
        for (index, global) in self.out.program.globals.iter().enumerate() {
            if global.initial.is_some() {
                self.data(&self.out.globals[index].clone(), global);
            }
        }
    }

    fn start_up(&mut self, main: Option<Value>) {
        if self.out.needs().uses_service {
            self.directive("LIBRARY", format!("EQU {LIBRARY_DEVICE}"));
        }
        self.out.frame.start = 1;
        if let room @ 1.. = self.out.needs().room {
            self.out.emit("LOAD FP,SP");
            self.out.emit(format!("ADD SP,={room}")).note("room for values that wait");
        }
        self.initialise(|datum| !matches!(datum, Datum::Number(_)));
        if let Some(main) = main {
            self.discard(&main);
        }
        self.out.emit("SVC SP,=HALT");
    }

    fn prologue(&mut self, definition: &'p Definition) {
        self.allocates = allocates(definition);
        // `CALL` leaves FP where SP points, at the caller's FP.
        self.out.frame.start = 1;
        self.out.frame.settle();
        if let Some(Location::Stack(slot)) =
            self.out.frame.placement.result.first().map(|it| it.location)
        {
            self.result = self.name_offset("result", slot);
        }
        self.offsets.clear();
        for variable in self.out.frame.variables() {
            let slot = self.out.frame.slot(variable);
            let name = self.name_offset(&slot.name.clone(), slot.offset());
            self.offsets.insert(variable, name);
        }
        let room = self.out.needs().room;
        let spare = room.saturating_sub(self.out.frame.most_used);
        // The comment cannot say that register arguments lie among the locals.
        if self.out.convention.argument_registers.is_empty() {
            annotate(&mut self.out, spare, |_| None);
        }
        self.out.label(self.out.function_label());
        if room > 0 {
            self.out.emit(format!("ADD SP,={room}")).part(Part::Prologue, "room for the locals");
        }
        for register in self.saved_registers().iter() {
            let push = format!("PUSH SP,{}", self.spelled(register));
            self.out.emit(push).part(Part::Prologue, "save the register");
        }
        self.keep_register_arguments();
    }

    fn result(&mut self, value: Option<&Value>) {
        let (Some(value), Some(piece)) = (value, self.out.frame.placement.result.first().copied())
        else {
            return;
        };
        self.load(value);
        let own = self.register();
        match piece.location {
            Location::Register(register) if self.spelled(register) == own => {}
            Location::Register(register) => {
                let load = format!("LOAD {},{own}", self.changed(register));
                self.out.emit(load).part(Part::Epilogue, "the result");
            }
            _ => {
                let store = format!("STORE {own},{}(FP)", self.result);
                self.out.emit(store).part(Part::Epilogue, "fill the result slot");
            }
        }
    }

    fn epilogue(&mut self) {
        let saved: Vec<_> = self.saved_registers().iter().collect();
        let room = self.out.needs().room;
        if self.allocates {
            let free = format!("LOAD SP,={}(FP)", room as usize + saved.len());
            self.out.emit(free).part(Part::Epilogue, "free what was allocated");
        }
        for &register in saved.iter().rev() {
            let pop = format!("POP SP,{}", self.spelled(register));
            self.out.emit(pop).part(Part::Epilogue, "restore the register");
        }
        if room > 0 {
            self.out.emit(format!("SUB SP,={room}")).part(Part::Epilogue, "free the locals");
        }
        let exit = format!("EXIT SP,={}", self.out.frame.placement.stack_words);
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
        match &*value.kind {
            Kind::Call(call) => self.call(call, false),
            _ => self.load(value),
        }
    }

    fn print(&mut self, _: Printed, value: &Value) {
        self.send(value, "CRT");
    }

    fn service(&mut self, block: &Value) {
        self.send(block, "LIBRARY");
    }

    fn branch(&mut self, test: Test, target: Label) {
        let (on_register, on_comparison) = match test.taken() {
            Relation::Equal => ("JZER", "JEQU"),
            Relation::NotEqual => ("JNZER", "JNEQU"),
            Relation::Less => ("JNEG", "JLES"),
            Relation::LessOrEqual => ("JNPOS", "JNGRE"),
            Relation::Greater => ("JPOS", "JGRE"),
            Relation::GreaterOrEqual => ("JNNEG", "JNLES"),
        };
        let signed = self.as_signed(test.relation, test.sign, [test.left, test.right]);
        let [left, right] = signed.as_ref().map_or([test.left, test.right], |it| it.each_ref());
        self.load(left);
        let jump = if right.constant() == Some(0) {
            format!("{on_register} {},", self.register())
        } else {
            self.apply("COMP", right);
            format!("{on_comparison} ")
        };
        self.out.branch(&jump, target);
    }

    fn save_stack(&mut self, variable: Variable) {
        let register = self.register();
        self.out.emit(format!("LOAD {register},=1(SP)")).note("the first free word");
        self.out.emit(format!("STORE {register},{}", self.name(variable, 0)));
    }

    fn restore_stack(&mut self, end: &Value) {
        self.load(end);
        let register = self.register();
        self.out.emit(format!("LOAD SP,=-1({register})"));
    }
}
