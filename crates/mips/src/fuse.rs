//! The fast path.

use machine::fusion::{Code, Fuse, Patterns, Transfer, Went};
use machine::{Address, Observer, Word};
use system::{Registers, Resident, SINK};

use crate::datapath::Datapath;
use crate::delay::Jump;
use crate::execute::{Control, Position};
use crate::instruction::{Instruction, Op};
use crate::register::{SP, ZERO};
use crate::sequences::{Role, SEQUENCES, Shape, WATCHED};
use crate::text::Text;

/// Here a branch or a jump has the position of its target, and not the address.
pub type Member = (Instruction, Role);

pub fn code(text: &Text) -> Code<Member> {
    let member = |(index, &i): (usize, &Instruction)| {
        let is_slot = index > 0 && text.is_delayed(index - 1);
        let (i, role) = match (text.is_delayed(index), is_slot) {
            (true, false) => (i, Role::Delayed),
            (_, true) => (text.plain[index], Role::Slot),
            (_, false) => (text.plain[index], Role::Plain),
        };
        let i = simplify(i, text.plain.len());
        (Instruction { d: if i.d == ZERO { SINK } else { i.d }, ..i }, role)
    };
    Code::new(text.instructions.iter().enumerate().map(member))
}

/// An instruction that does the same or else stops, so that fewer sequences cover more code.
fn simplify(i: Instruction, text_length: usize) -> Instruction {
    let target = Text::index(i.n as Address);
    let addi = |s, n| Instruction { op: Op::Addi, s, t: ZERO, n, ..i };
    match (i.op, i.moved(), i.constant()) {
        (_, Some(from), _) => addi(from, 0),
        (_, _, Some(constant)) => addi(ZERO, constant),
        (Op::Addiu, ..) => addi(i.s, i.n),
        (op, ..) if !op.has_target() => i,
        _ if target > text_length => Instruction::new(Op::Word),
        (op, ..) => Instruction {
            op: if i.always_jumps() && i.s == ZERO { Op::J } else { op },
            n: target as Word,
            ..i
        },
    }
}

pub struct Core<'a, O: ?Sized> {
    registers: &'a mut Registers,
    memory: Resident<'a>,
    text_length: usize,
    /// The one in whose delay slot it stands, and what kind that was.
    pub jump: Option<Jump>,
    delayed: Transfer,
    observer: &'a mut O,
}

impl<'a, O: ?Sized> Core<'a, O> {
    #[inline(always)]
    pub fn new(
        registers: &'a mut Registers,
        memory: Resident<'a>,
        text: &Text,
        observer: &'a mut O,
    ) -> Self {
        let text_length = text.plain.len();
        Self { registers, memory, text_length, jump: None, delayed: Transfer::Jump, observer }
    }
}

impl<O: Observer + ?Sized> Fuse for Core<'_, O> {
    type Instruction = Member;
    type Shape = Shape;
    type Observer = O;

    const SEQUENCES: Patterns<Shape> = SEQUENCES;
    const WATCHED: Patterns<Shape> = WATCHED;

    #[inline]
    fn fits((op, wanted): Shape, &(i, role): &Member, _: bool) -> bool {
        let is_on_stack = role == Role::Plain && i.s == SP && (op != Op::Addi || i.d == SP);
        i.op == op && (role == wanted || (wanted == Role::Stack && is_on_stack))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(&mut self, (op, role): Shape, member: &Member, index: usize) -> Option<Went> {
        let mut i = Instruction { op, ..member.0 };
        let mut at = Position { address: Text::address(index), text_length: self.text_length };
        self.observer.step_at(index, at.address);
        if op.has_target() {
            // `simplify` has checked it already.
            (i.n, at.text_length) = (Text::address(i.n as usize) as Word, usize::MAX);
        }
        if role == Role::Stack {
            (i.s, i.d) = (SP, if op == Op::Addi { SP } else { i.d });
        }
        let mut datapath = Datapath::new(self.registers, &mut self.memory, self.observer);
        if role == Role::Delayed {
            // Once the slot has run, it is too late to decline.
            let is_computed = matches!(op, Op::Jr | Op::Jalr);
            if is_computed && Text::index(datapath.get(i.s) as Address) > self.text_length {
                return None;
            }
            self.jump = Jump::decide(op, i, at.address, datapath).ok()?;
            self.delayed = transfer(op);
            return Some(Went::On);
        }
        let mut control = datapath.execute(op, i, at).ok()?;
        if role == Role::Slot
            && let Some(jump) = self.jump.take()
        {
            control = jump.land(usize::MAX, self.observer).ok()?;
        }
        match control {
            Control::Next => Some(Went::On),
            Control::Jump(target) => Some(Went::To(target)),
            _ => None,
        }
    }

    #[inline(always)]
    fn transfer(&self, (op, role): Shape, _: &Member) -> Transfer {
        if role == Role::Slot { self.delayed } else { transfer(op) }
    }

    #[inline(always)]
    fn observer(&mut self) -> &mut O {
        self.observer
    }
}

#[inline(always)]
fn transfer(op: Op) -> Transfer {
    match op {
        Op::Jal | Op::Jalr => Transfer::Call,
        Op::Jr => Transfer::Return,
        _ => Transfer::Jump,
    }
}
