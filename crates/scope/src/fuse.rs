//! The fast path.

use machine::fusion::{Code, Fuse, Patterns, Steps, Went};
use machine::{Address, Host, Observer, Unobserved};

use crate::execute::Core;
use crate::instruction::{Instruction, Opcode};
use crate::sequences::SEQUENCES;
use crate::state::State;

#[inline(never)]
pub fn run(
    code: &Code<Instruction>,
    targets: usize,
    state: &mut State,
    host: &mut dyn Host,
    pc: &mut usize,
    steps: &mut Steps,
) {
    state.registers =
        code.run(Core::new(state, targets, host, &mut Unobserved), pc, steps).registers;
}

impl<O: Observer + ?Sized> Fuse for Core<'_, O> {
    type Instruction = Instruction;
    type Shape = Opcode;
    type Observer = O;

    const SEQUENCES: Patterns<Opcode> = SEQUENCES;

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
        self.observer.step(pc as Address);
        // Without a host's reply a trap owns nothing, and dropping it would be a call.
        self.execute(opcode, instruction.operands, pc).map_err(std::mem::forget).ok()
    }

    #[inline(always)]
    fn observer(&mut self) -> &mut O {
        self.observer
    }
}
