//! The fast path.
//!
//! A store into the code is left to the plain loop, and what it overwrites is never fused again.

use std::sync::Arc;

use machine::fusion::{Code, Fuse, Patterns, Went};
use machine::{Address, Observer};

use crate::access::Core;
use crate::instruction::{Instruction, Reg};
use crate::sequences::{SEQUENCES, Shape, WATCHED};

/// It stands for whatever only the plain loop can run.
const UNFUSED: Instruction = Instruction::HALT;

pub fn code(instructions: impl Iterator<Item = Option<Instruction>>) -> Arc<Code<Instruction>> {
    Arc::new(Code::new(instructions.map(|instruction| instruction.unwrap_or(UNFUSED))))
}

pub fn forget(code: &mut Arc<Code<Instruction>>, address: usize) {
    if code.get(address).is_some_and(|&instruction| instruction != UNFUSED) {
        Arc::make_mut(code).set(address, UNFUSED);
    }
}

impl<O: Observer + ?Sized> Fuse for Core<'_, O, true> {
    type Instruction = Instruction;
    type Shape = Shape;
    type Observer = O;

    const SEQUENCES: Patterns<Shape> = SEQUENCES;
    const WATCHED: Patterns<Shape> = WATCHED;

    #[inline]
    fn fits(
        shape: Shape,
        &Instruction { opcode, rj, mode, ri, .. }: &Instruction,
        _: bool,
    ) -> bool {
        (opcode, mode) == (shape.opcode, shape.mode)
            && (shape.may_index || ri.is_none())
            && (rj == Reg::Sp || !opcode.uses_stack())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(&mut self, shape: Shape, instruction: &Instruction, pc: usize) -> Option<Went> {
        let Shape { opcode, mode, may_index } = shape;
        let rj = if opcode.uses_stack() { Reg::Sp } else { instruction.rj };
        let ri = if may_index { instruction.ri } else { None };
        self.observer.step_at(pc, pc as Address);
        // Without a host's reply a trap owns nothing, and dropping it would be a call.
        self.execute(opcode, rj, mode, ri, instruction.address, pc).map_err(std::mem::forget).ok()
    }

    #[inline(always)]
    fn observer(&mut self) -> &mut O {
        self.observer
    }
}
