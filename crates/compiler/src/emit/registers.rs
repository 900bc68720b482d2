//! MIPS and RISC-V, under any convention. It comes in two styles:
//!
//! - With fixed frames, variables and waiting values are kept in registers, and a function moves
//!   the stack pointer only as it starts and ends.
//! - Otherwise every value is computed in one accumulator and waits on the stack, and variables live
//!   in the frame.

mod allocation;
mod call;
mod data;
mod expression;
mod instructions;
mod liveness;
mod memory;
mod mips;
mod prologue;
mod riscv;
mod roles;
mod wide;

use std::collections::{BTreeMap, HashMap};

use convention::{Home, Part, PointsAt};
use syntax::Diagnostic;

use super::build;
use super::emitter::{Emitter, Test, allocates};
use super::listing::Line;
use super::output::{Job, Needs, Output};
use crate::Failure;
use crate::ir::{
    Class, Definition, Effects, Kind, Label, Location, Operator, Place, Printed, Step, Value,
    Variable,
};
use allocation::Allocation;
use instructions::{Facts, Instructions, Register};
pub use mips::Mips;
pub use riscv::RiscV;
use roles::Roles;

const WORD: i32 = 4;
/// The numbers of the system calls, which are the same on both machines.
const EXIT: u32 = 10;
const CALL_LIBRARY: u32 = 200;

pub struct Registers<'p> {
    out: Output<'p>,
    instructions: &'static dyn Instructions,
    facts: &'static Facts,
    roles: Roles,
    /// From the stack pointer to the last used word.
    bias: i32,
    /// The labels of the floating-point constants, by their size and bits.
    constants: BTreeMap<(u32, u64), String>,
    plan: Plan,
    /// How far the stack pointer is below where it was on entry, apart from what `alloca` took.
    depth: i32,
}

/// How the current function uses registers and its frame.
#[derive(Default)]
struct Plan {
    allocation: Allocation,
    /// What the prologue saves, and where.
    saved: Vec<(Register, i32)>,
    /// Where the caller saves a variable.
    refuges: HashMap<Variable, i32>,
    /// Where the frame pointer points, if the function has one.
    frame_pointer: Option<i32>,
    allocates: bool,
    /// The frame has room for the arguments of every call, so a call moves no stack pointer.
    keeps_outgoing: bool,
}

impl<'p> Registers<'p> {
    pub fn new(
        instructions: &'static dyn Instructions,
        job: Job<'p>,
        needs: Vec<Needs>,
    ) -> Result<Self, Failure> {
        let (facts, convention) = (instructions.facts(), job.convention);
        let roles = Roles::new(convention, facts).map_err(|reason| job.refusal(&reason))?;
        let has_role = convention.arguments() | convention.results() | convention.shared;
        if has_role.contains(roles.frame_pointer.number)
            && job.program.definitions().any(|(_, _, definition)| allocates(definition))
        {
            let pointer = roles.frame_pointer;
            let reason = format!("a frame that grows needs `{pointer}` as its frame pointer");
            return Err(job.refusal(&reason));
        }
        let mut out = Output::new(job, needs, &facts.style);
        out.emit(facts.text_mode);
        Ok(Self {
            out,
            instructions,
            facts,
            roles,
            bias: if convention.stack.points_at == PointsAt::FirstFree { WORD } else { 0 },
            constants: BTreeMap::new(),
            plan: Plan::default(),
            depth: 0,
        })
    }

    fn named(&self, number: convention::Register) -> Register {
        roles::named(self.out.convention, number)
    }

    /// Writes an instruction that changes `target`.
    fn put(&mut self, target: Register, instruction: String) -> &mut Line {
        self.out.needs().written.insert(target.number);
        let line = self.out.emit(instruction);
        line.spoils.insert(target.number);
        line
    }

    /// A value that stands for what a register holds.
    fn in_register(&mut self, register: Register, class: Class) -> Value {
        let ty = build::type_of(class);
        let variable = self.out.frame.alias("tmp", &ty, Home::Register(register.number));
        build::part(variable, 0, ty).into()
    }

    fn system_call(&mut self, service: u32, purpose: &str) -> &mut Line {
        let number = self.roles.service_number;
        self.put(number, format!("li {number}, {service}")).note(purpose);
        self.out.emit(self.facts.system_call)
    }

    /// The views stop at every statement, so each needs an instruction.
    fn end_step(&mut self) {
        if self.out.starts_statement {
            self.out.emit("nop").note("there is nothing to do");
        }
    }

    /// Whether assembly files are part of the program, or will have to be.
    fn meets_other_code(&mut self) -> bool {
        !self.out.foreign.is_empty()
            || self.out.main.is_none()
            || self.out.start_up_needs().calls_abroad
    }

    /// Whether `main` can return anything but 0.
    fn has_status(&self) -> bool {
        let program = self.out.program;
        let main = self.out.main.map(|index| &program.functions[index]);
        let gives_word =
            main.is_some_and(|it| matches!(it.ty.result, convention::Type::Integer(_)));
        let mut body = main.into_iter().flat_map(|it| &it.definition).flat_map(|it| &it.body);
        let gives_status = |step: &Step| match step {
            Step::Return(Some(value)) => value.class == Class::Word && value.constant() != Some(0),
            _ => false,
        };
        gives_word && body.any(|entry| gives_status(&entry.step))
    }
}

impl<'p> Emitter<'p> for Registers<'p> {
    fn out(&mut self) -> &mut Output<'p> {
        &mut self.out
    }

    fn finish(mut self) -> Result<Output<'p>, Diagnostic> {
        self.write_constants();
        Ok(self.out)
    }

    fn globals(&mut self) {
        self.write_globals();
    }

    fn start_up(&mut self, main: Option<Value>) {
        self.out.emit(".text");
        let Some(main) = main else {
            self.system_call(EXIT, "exit");
            return;
        };
        self.out.emit(format!(".globl {}", self.facts.entry));
        self.out.label(self.facts.entry);
        let (pointer, alignment) =
            (self.roles.stack_pointer, self.out.convention.alignment() as i32);
        let must_align = self.facts.always_aligns_stack || self.meets_other_code();
        if alignment > WORD && (must_align || self.out.needs().aligns_stack) {
            let aligned =
                self.in_register(pointer, Class::Word).then(Operator::And, (-alignment).into());
            let start = self.out.position();
            self.compute(&aligned, pointer);
            self.out.passes(start, false, "align the stack");
        }
        self.out.frame.start = self.bias;
        let room = self.out.needs().room as i32;
        self.lower_to(room, Part::Body, "room for values that wait");
        self.initialise(data::is_inside_global);
        if self.has_status() {
            self.compute(&main, self.roles.service_argument);
            self.system_call(self.facts.exit, "exit with this status");
        } else {
            self.discard(&main);
            self.system_call(EXIT, "exit");
        }
    }

    fn prologue(&mut self, definition: &'p Definition) {
        self.make_plan(definition);
        self.write_head();
        self.write_prologue();
    }

    fn result(&mut self, value: Option<&Value>) {
        value.into_iter().for_each(|value| self.place_result(value));
    }

    fn epilogue(&mut self) {
        self.write_epilogue();
        let (start, reach) = (self.out.record.lines.start, self.facts.reach);
        if self.out.instructions(start).nth(reach).is_some() {
            self.out.needs().is_long = true;
        }
    }

    fn assign(&mut self, place: &Place, value: &Value) {
        let mark = self.out.frame.mark();
        match &place.location {
            _ if value.class == Class::Wide => self.assign_wide(place, value),
            &Location::Named { variable, offset, .. } => match self.home_register(variable) {
                Some(register) => {
                    self.compute(value, register);
                    self.out.between().fills.insert(register.number);
                }
                None => {
                    let register = self.operand(value, self.roles.bank(value.class).accumulator);
                    self.store_variable(register, &place.ty, variable, offset);
                }
            },
            Location::At { base, offset } => {
                let (displacement, pointer) = self.displace(base, offset);
                let pointer = self.left_operand(&pointer, value);
                let [pointer, value] = self.both(&pointer, value);
                let store = self.instructions.store(&place.ty);
                self.out.emit(format!("{store} {value}, {displacement}({pointer})"));
            }
        }
        self.out.frame.release(mark);
        self.end_step();
    }

    fn discard(&mut self, value: &Value) {
        match &*value.kind {
            Kind::Call(call) => _ = self.call(call, call.result, false),
            _ if value.class == Class::Wide => _ = self.halves(value, Effects::NONE),
            _ => _ = self.operand(value, self.roles.bank(value.class).accumulator),
        }
        self.end_step();
    }

    fn print(&mut self, what: Printed, value: &Value) {
        let argument = self.roles.service_argument;
        self.compute(value, argument);
        match what {
            Printed::Line | Printed::Integer => self.system_call(1, "print an integer"),
            Printed::Character => self.system_call(11, "print a character"),
            Printed::String => self.system_call(4, "print a string"),
        };
        if what == Printed::Line {
            self.put(argument, format!("li {argument}, 10"));
            self.system_call(11, "print the newline");
        }
    }

    fn service(&mut self, block: &Value) {
        self.compute(block, self.roles.service_argument);
        self.system_call(CALL_LIBRARY, "the library does the rest");
    }

    fn branch(&mut self, test: Test, target: Label) {
        if test.left.class == Class::Wide {
            let in_words = self.wide_comparison(test.left, test.relation, test.sign, test.right);
            return self.test(&in_words, test.when, target);
        }
        if !self.out.needs().is_long {
            return self.near_branch(test, target);
        }
        let skip = self.out.new_label("near");
        self.near_branch(Test { when: !test.when, ..test }, skip);
        self.out.jump(target);
        self.out.place(skip);
    }

    fn save_stack(&mut self, variable: Variable) {
        let pointer = self.in_register(self.roles.stack_pointer, Class::Word);
        self.assign(&build::word(variable), &build::sum(&pointer, &self.bias.into()));
    }

    fn restore_stack(&mut self, end: &Value) {
        self.compute(&build::sum(end, &(-self.bias).into()), self.roles.stack_pointer);
    }

    fn hold(&mut self, value: &Value, later: Effects) -> Value {
        self.keep(value.class, later, |emitter, target| emitter.anywhere(value, target))
    }

    fn at_hand(&mut self, pointer: Value) -> Value {
        let (convention, taken) = (self.out.convention, self.out.frame.taken);
        let free = self.plan.allocation.for_waiting(convention, Class::Word, false, taken);
        let has_scratch = free.is_some_and(|it| !convention.preserved.contains(it.number));
        let is_in_memory = pointer.variable().is_some() && self.register_of(&pointer).is_none();
        if is_in_memory && has_scratch { self.hold(&pointer, Effects::NONE) } else { pointer }
    }
}
