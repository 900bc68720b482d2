//! The fast path. It leaves to the plain loop whatever meets a port, jumps out of the program or
//! may halt.

use std::hint::cold_path;

use machine::Observer;
use machine::fusion::{Code, Fuse, Patterns, Went};

use crate::convention::SCREEN;
use crate::execute::{Bus, Core, Ram, SP_CELL};
use crate::fault::Cause;
use crate::instruction::Instruction;
use crate::marked;
use crate::rom::{Opening, Rom};
use crate::sequences::{self, Shape};

#[derive(Clone, Copy)]
pub struct Member {
    word: u16,
    role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Ordinary,
    /// Its mark gives events.
    Marked,
    OpensCall,
    Declined,
}

pub fn code(rom: &Rom) -> Code<Member> {
    Code::new((0..=rom.last_target()).map(|address| Member {
        word: rom.fetch(address).map_or(0, |slot| slot.instruction.encode()),
        role: role(rom, address),
    }))
}

fn role(rom: &Rom, address: u16) -> Role {
    // After the last address of all, control wraps around.
    let Some(slot) = rom.fetch(address).filter(|_| address < u16::MAX) else {
        return Role::Declined;
    };
    let Some(mark) = &slot.mark else { return Role::Ordinary };
    let may_jump = matches!(slot.instruction, Instruction::Compute(it) if it.jump.is_some());
    let may_end_call = mark.tail.is_some_and(|tail| tail.end == address + 1 || may_jump);
    match mark.opens {
        _ if mark.needs_stack => Role::Declined,
        Some(Opening::CallPointer { .. }) => Role::Declined,
        Some(Opening::Call { .. }) => Role::OpensCall,
        Some(Opening::Reach { .. }) => Role::Marked,
        None if mark.jump.is_some() || may_end_call => Role::Marked,
        None => Role::Ordinary,
    }
}

pub struct Fused<'a, O: ?Sized> {
    pub core: Core<'a>,
    rom: &'a Rom,
    bus: Ordinary,
    observer: &'a mut O,
}

impl<'a, O: ?Sized> Fused<'a, O> {
    #[inline(always)]
    pub fn new(core: Core<'a>, rom: &'a Rom, observer: &'a mut O) -> Self {
        Self { core, rom, bus: Ordinary { last_target: rom.last_target() }, observer }
    }
}

impl<O: Observer + ?Sized> Fuse for Fused<'_, O> {
    type Instruction = Member;
    type Shape = Shape;
    type Observer = O;

    const SEQUENCES: Patterns<Shape> = sequences::PLAIN;
    const WATCHED: Patterns<Shape> = sequences::WATCHED;

    #[inline]
    fn fits(shape: Shape, &Member { word, role }: &Member, is_watched: bool) -> bool {
        let is_ordinary = role == Role::Ordinary || (role == Role::Marked && !is_watched);
        let is_number = word <= Instruction::LARGEST_CONSTANT;
        match shape {
            Shape::Word(wanted) => is_ordinary && word == wanted,
            Shape::Number => is_ordinary && is_number,
            Shape::CallOpening => role == Role::OpensCall && is_number,
            Shape::Any => is_ordinary,
            Shape::Marked => role == Role::Marked || (role == Role::OpensCall && is_number),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(&mut self, shape: Shape, member: &Member, address: usize) -> Option<Went> {
        let Self { core, rom, bus, observer } = self;
        observer.step_at(address, address as u32);
        let instruction = match shape {
            Shape::Word(word) => Instruction::decode(word)?,
            Shape::CallOpening if u32::from(core.cell(SP_CELL)) >= SCREEN => return None,
            Shape::Number | Shape::CallOpening => Instruction::Constant(member.word),
            Shape::Any | Shape::Marked => rom.slots[address].instruction,
        };
        let may_halt = matches!(instruction, Instruction::Compute(it) if it.jump.is_some() && it.is_idle())
            && (address as u16).wrapping_sub(core.a) <= 1;
        if may_halt {
            return None;
        }
        if let Shape::Marked = shape {
            let slot = &rom.slots[address];
            let next = marked::step(core, address as u16, slot, rom, bus, *observer).ok()?;
            return Some(Went::To(next.into()));
        }
        core.execute(instruction, false, bus, *observer).ok()
    }

    #[inline(always)]
    fn observer(&mut self) -> &mut O {
        self.observer
    }
}

/// A bus that refuses everything but a jump within the program.
struct Ordinary {
    last_target: u16,
}

/// The plain loop meets the same cause, and words it.
impl From<Cause> for () {
    fn from(_: Cause) {}
}

impl Bus for Ordinary {
    type Refusal = ();

    #[inline(always)]
    fn input(&mut self, _: u16) -> Result<u16, ()> {
        Err(())
    }

    #[inline(always)]
    fn output<O: ?Sized>(&mut self, _: u16, _: u16, _: &mut Ram, _: &mut O) -> Result<(), ()> {
        Err(())
    }

    #[inline(always)]
    fn allow_jump(&self, target: u16) -> Result<(), ()> {
        if target > self.last_target {
            cold_path();
            return Err(());
        }
        Ok(())
    }
}
