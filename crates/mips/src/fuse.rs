//! The fast path.

use machine::fusion::{Code, Fuse, Patterns, Steps, Transfer, Went};
use machine::{Address, Observer, Unobserved, Word};
use system::{Memory, Registers, Resident, SINK};

use crate::datapath::Datapath;
use crate::execute::{Control, Position};
use crate::instruction::{Instruction, Op};
use crate::register::{SP, ZERO};
use crate::sequences::{Role, SEQUENCES, Shape};
use crate::text::Text;

/// Here a branch or a jump has the position of its target, and not the address.
pub type Member = (Instruction, Role);

pub fn code(text: &Text) -> Code<Member> {
    let member = |(index, &i): (usize, &Instruction)| {
        let is_slot = index > 0 && text.is_delayed(index - 1);
        // If its slot must be left to the plain loop, that runs the jump again.
        let may_repeat = i.op != Op::Jalr || i.d != i.s;
        let (i, role) = match (text.is_delayed(index), is_slot) {
            (true, false) if may_repeat => (i, Role::Delayed),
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
        (Op::Sll, ..) if i.n == 0 => addi(i.t, 0),
        (_, Some(from), _) => addi(from, 0),
        (_, _, Some(constant)) => addi(ZERO, constant),
        (Op::Addiu, ..) => addi(i.s, i.n),
        (op, ..) if !op.has_target() => i,
        _ if target > text_length => Instruction::new(Op::Word),
        (op, ..) => {
            Instruction { op: if i.always_jumps() { Op::J } else { op }, n: target as Word, ..i }
        }
    }
}

#[inline(never)]
pub fn run(
    code: &Code<Member>,
    text: &Text,
    registers: &mut Registers,
    memory: &mut Memory,
    pc: &mut Address,
    steps: &mut Steps,
) {
    let (memory, text_length, observer) = (memory.resident(), text.plain.len(), &mut Unobserved);
    let core =
        Core { registers, memory, text_length, landing: None, delayed: Transfer::Jump, observer };
    let mut index = Text::index(*pc);
    if code.run(core, &mut index, steps).landing.is_some() {
        (index, steps.taken) = (index - 1, steps.taken - 1);
    }
    *pc = Text::address(index);
}

struct Core<'a, O: ?Sized> {
    registers: &'a mut Registers,
    memory: Resident<'a>,
    text_length: usize,
    /// Between a jump and its delay slot, what the jump has decided.
    landing: Option<Went>,
    delayed: Transfer,
    observer: &'a mut O,
}

impl<O: Observer + ?Sized> Fuse for Core<'_, O> {
    type Instruction = Member;
    type Shape = Shape;
    type Observer = O;

    const SEQUENCES: Patterns<Shape> = SEQUENCES;

    #[inline]
    fn fits((op, wanted): Shape, &(i, role): &Member, _: bool) -> bool {
        let is_on_stack = role == Role::Plain && i.s == SP && (op != Op::Addi || i.d == SP);
        i.op == op && (role == wanted || (wanted == Role::Stack && is_on_stack))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(&mut self, (op, role): Shape, member: &Member, index: usize) -> Option<Went> {
        let mut i = Instruction { op, ..member.0 };
        let mut at = Position { address: Text::address(index), text_length: self.text_length };
        self.observer.step(at.address);
        if op.has_target() {
            // `simplify` has checked it already.
            (i.n, at.text_length) = (Text::address(i.n as usize) as Word, usize::MAX);
        }
        if role == Role::Stack {
            (i.s, i.d) = (SP, if op == Op::Addi { SP } else { i.d });
        }
        if role == Role::Delayed {
            // Seen from the slot, the link leads past it.
            at.address += 4;
        }
        let mut datapath = Datapath::new(self.registers, &mut self.memory, self.observer);
        let went = match datapath.execute(op, i, at) {
            Ok(Control::Next) => Went::On,
            Ok(Control::Jump(target)) => Went::To(target),
            _ => return None,
        };
        match role {
            Role::Plain | Role::Stack => Some(went),
            Role::Delayed => {
                (self.landing, self.delayed) = (Some(went), transfer(op));
                Some(Went::On)
            }
            Role::Slot => Some(self.landing.take().unwrap_or(Went::On)),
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
