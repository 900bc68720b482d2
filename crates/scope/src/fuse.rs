//! The fast path.

use machine::fusion::{Fuse, Patterns, Went};
use machine::{Address, Observer};

use crate::execute::Core;
use crate::instruction::{Instruction, Opcode};
use crate::sequences::{SEQUENCES, WATCHED};

impl<O: Observer + ?Sized> Fuse for Core<'_, O> {
    type Instruction = Instruction;
    type Shape = Opcode;
    type Observer = O;

    const SEQUENCES: Patterns<Opcode> = SEQUENCES;
    const WATCHED: Patterns<Opcode> = WATCHED;

    #[inline]
    fn fits(opcode: Opcode, instruction: &Instruction, _: bool) -> bool {
        instruction.opcode == opcode && instruction.takes_one_step()
    }

    #[inline(always)]
    fn is_ready(&self) -> bool {
        self.has_headroom()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(&mut self, opcode: Opcode, instruction: &Instruction, pc: usize) -> Option<Went> {
        self.observer.step_at(pc, pc as Address);
        // Without a host's reply a trap owns nothing, and dropping it would be a call.
        self.execute(opcode, instruction.operands, pc).map_err(std::mem::forget).ok()
    }

    #[inline(always)]
    fn observer(&mut self) -> &mut O {
        self.observer
    }
}
