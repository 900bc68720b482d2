//! The o32 convention. Four arguments travel in `$a0` to `$a3`, and the result in `$v0`. A function
//! allocates its frame once, and keeps what must outlive a call in `$s` registers.

mod allocation;
mod call;
mod expression;
mod frame;

use super::{add_constant, condition, fits_immediate};
use crate::Part;
use crate::emit::Emitter;
use crate::emit::output::Output;
use crate::ir::{Function, Label, Place, Value, Variable};
use crate::operator::Relation;
use allocation::{ARGUMENTS, Allocation, allocate};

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

impl<'p> O32<'p> {
    pub fn new(out: Output<'p>) -> Self {
        let (allocation, local_positions, in_use, most_used) = Default::default();
        Self { out, allocation, local_positions, in_use, most_used }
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
