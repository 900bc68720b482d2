//! The fast path.

use machine::fusion::{Code, Fuse, Patterns, Transfer, Went};
use machine::{Address, Observer, Word};
use system::{Registers, Resident, SINK};

use crate::datapath::Datapath;
use crate::field::Field;
use crate::instruction::{Instruction, Op};
use crate::register::ZERO;
use crate::sequences::{SEQUENCES, WATCHED};
use crate::text::{Control, Extent, Text};

/// Here a branch or `jal` has the position of its target, and not the address.
pub fn code(text: &Text) -> Code<Instruction> {
    Code::new(text.instructions.iter().enumerate().map(|(index, &instruction)| {
        let i = simplify(instruction, text.extent.address(index), text.extent);
        // A `jalr` tells a return by it, and writes nothing then.
        Instruction { d: if i.d == ZERO && i.op != Op::Jalr { SINK } else { i.d }, ..i }
    }))
}

/// An instruction that does the same or else stops, so that fewer sequences cover more code.
fn simplify(i: Instruction, pc: Address, text: Extent) -> Instruction {
    let target = text.index(i.n as Address);
    let addi = |s, n| Instruction { op: Op::Addi, s, t: ZERO, n, ..i };
    match (i.op, i.moved(), i.constant()) {
        (_, Some(from), _) => addi(from, 0),
        (_, _, Some(constant)) => addi(ZERO, constant),
        (Op::Auipc, ..) => addi(ZERO, (i.n << 12).wrapping_add_unsigned(pc)),
        (op, ..) if !has_target(op) => i,
        _ if target > text.length => Instruction::new(Op::Word),
        _ if i.always_jumps() && i.s == ZERO => {
            Instruction { n: target as Word, ..Instruction::new(Op::Beq) }
        }
        _ => Instruction { n: target as Word, ..i },
    }
}

#[inline(always)]
const fn has_target(op: Op) -> bool {
    matches!(op.fields(), [.., Field::Near | Field::Far])
}

pub struct Core<'a, O: ?Sized> {
    pub registers: &'a mut Registers,
    pub memory: Resident<'a>,
    pub text: Extent,
    pub observer: &'a mut O,
}

impl<O: Observer + ?Sized> Fuse for Core<'_, O> {
    type Instruction = Instruction;
    type Shape = Op;
    type Observer = O;

    const SEQUENCES: Patterns<Op> = SEQUENCES;
    const WATCHED: Patterns<Op> = WATCHED;

    #[inline]
    fn fits(op: Op, instruction: &Instruction, _: bool) -> bool {
        instruction.op == op
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(&mut self, op: Op, instruction: &Instruction, index: usize) -> Option<Went> {
        let (mut i, mut text) = (Instruction { op, ..*instruction }, self.text);
        if has_target(op) {
            // `simplify` has checked it already.
            (i.n, text.length) = (text.address(i.n as usize) as Word, usize::MAX);
        }
        let pc = text.address(index);
        self.observer.step_at(index, pc);
        match Datapath::new(self.registers, &mut self.memory, self.observer)
            .execute(op, i, pc, text)
        {
            Ok(Control::Next) => Some(Went::On),
            Ok(Control::Jump(target)) => Some(Went::To(target)),
            _ => None,
        }
    }

    #[inline(always)]
    fn transfer(&self, op: Op, instruction: &Instruction) -> Transfer {
        match op {
            Op::Jal => Transfer::Call,
            Op::Jalr if instruction.d == ZERO => Transfer::Return,
            Op::Jalr => Transfer::Call,
            _ => Transfer::Jump,
        }
    }

    #[inline(always)]
    fn observer(&mut self) -> &mut O {
        self.observer
    }
}
