//! Runs common sequences of instructions with one dispatch, when nobody is watching.
//!
//! A sequence is a type, built from [`Piece`]s. Each piece calls [`Core::execute`] on an
//! instruction known at compile time, so the compiler folds the decoding away and no meaning is
//! written twice. Anything unusual (a port, a bad jump, a halt, the end of the budget) stops a
//! sequence between two instructions, and the plain loop takes the next one.

mod sequences;

use machine::Unobserved;

use self::sequences::Sequence;
use crate::convention::SCREEN;
use crate::execute::{Bus, Core, Ram, SP_CELL, Went};
use crate::instruction::Instruction;
use crate::rom::{Opening, Rom};

/// The longest sequence that starts at an address, and the constants that it leaves open.
#[derive(Clone, Copy, Debug)]
pub struct Fused {
    sequence: Sequence,
    constants: [u16; 3],
}

/// One entry for each address that a jump may go to.
pub fn fuse(rom: &Rom) -> Vec<Fused> {
    (0..=rom.last_target()).map(|address| Sequence::at(Reader::new(rom, address))).collect()
}

/// Runs for as long as all is ordinary. Gives back the core and what is left of the budget.
#[inline(never)]
pub fn run<'a>(rom: &Rom, core: Core<'a>, left: u64) -> (Core<'a>, u64) {
    if left < Sequence::LONGEST {
        return (core, left);
    }
    let fused = rom.fused();
    let mut run = Run { core, left, rom, bus: Ordinary { targets: fused.len() } };
    while run.left >= Sequence::LONGEST
        && let Some(Fused { sequence, constants }) = fused.get(usize::from(run.core.pc))
        && sequence.run(&mut run, &mut constants.iter()) != Err(Exit::Unusual)
    {}
    (run.core, run.left)
}

struct Run<'a, 'r> {
    core: Core<'a>,
    left: u64,
    rom: &'r Rom,
    bus: Ordinary,
}

/// Why a sequence ends early.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Jumped,
    Unusual,
}

fn unusual<T>() -> Result<T, Exit> {
    std::hint::cold_path();
    Err(Exit::Unusual)
}

/// A bus that refuses everything but a jump within the program.
struct Ordinary {
    targets: usize,
}

impl Bus for Ordinary {
    type Refusal = Exit;

    #[inline(always)]
    fn input(&mut self) -> Result<u16, Exit> {
        unusual()
    }

    #[inline(always)]
    fn output(&mut self, _: u16, _: u16, _: &Ram) -> Result<(), Exit> {
        unusual()
    }

    #[inline(always)]
    fn allow_jump(&self, target: u16) -> Result<(), Exit> {
        if usize::from(target) < self.targets { Ok(()) } else { unusual() }
    }
}

impl Run<'_, '_> {
    #[inline(always)]
    fn step(&mut self, instruction: Instruction) -> Result<(), Exit> {
        if let Instruction::Compute(computation) = instruction
            && computation.jump.is_some()
            && computation.is_idle()
            && self.core.pc.wrapping_sub(self.core.a) <= 1
        {
            return unusual();
        }
        let went = self.core.execute(instruction, false, &mut self.bus, &mut Unobserved)?;
        self.left -= 1;
        if went == Went::Jumped { Err(Exit::Jumped) } else { Ok(()) }
    }
}

/// A place in the ROM, while a sequence is held against it.
#[derive(Clone, Copy)]
struct Reader<'r> {
    rom: &'r Rom,
    address: u16,
    /// The sequence has just checked that the stack has room for a call.
    has_room: bool,
    constants: [u16; 3],
    found: usize,
}

impl<'r> Reader<'r> {
    fn new(rom: &'r Rom, address: u16) -> Self {
        Self { rom, address, has_room: false, constants: [0; 3], found: 0 }
    }

    fn is_at_call(&self) -> bool {
        matches!(self.rom.mark(self.address).opens, Some(Opening::Call { .. }))
    }

    /// The next instruction, if a sequence may run it.
    fn take(&mut self) -> Option<Instruction> {
        let slot = self.rom.fetch(self.address).filter(|_| self.has_room || !self.is_at_call())?;
        (self.address, self.has_room) = (self.address + 1, false);
        Some(slot.instruction)
    }
}

type Constants<'c> = std::slice::Iter<'c, u16>;

trait Piece {
    /// How many instructions it has.
    const LENGTH: u64 = 1;

    fn matches(reader: &mut Reader) -> bool;

    fn run(run: &mut Run, constants: &mut Constants) -> Result<(), Exit>;
}

/// The instruction that this word encodes.
struct Just<const WORD: u16>;

impl<const WORD: u16> Just<WORD> {
    const INSTRUCTION: Instruction = Instruction::decode(WORD).unwrap();
}

impl<const WORD: u16> Piece for Just<WORD> {
    fn matches(reader: &mut Reader) -> bool {
        reader.take() == Some(Self::INSTRUCTION)
    }

    #[inline(always)]
    fn run(run: &mut Run, _: &mut Constants) -> Result<(), Exit> {
        run.step(Self::INSTRUCTION)
    }
}

/// `A = number`, for any number.
struct Constant;

impl Piece for Constant {
    fn matches(reader: &mut Reader) -> bool {
        let Some(Instruction::Constant(value)) = reader.take() else { return false };
        reader.constants[reader.found] = value;
        reader.found += 1;
        true
    }

    #[inline(always)]
    fn run(run: &mut Run, constants: &mut Constants) -> Result<(), Exit> {
        run.step(Instruction::Constant(*constants.next().ok_or(Exit::Unusual)?))
    }
}

/// Any instruction, decoded as it runs.
struct Any;

impl Piece for Any {
    fn matches(reader: &mut Reader) -> bool {
        reader.take().is_some()
    }

    #[inline(always)]
    fn run(run: &mut Run, _: &mut Constants) -> Result<(), Exit> {
        run.step(run.rom.slots[usize::from(run.core.pc)].instruction)
    }
}

/// No instruction, but the start of a CALL, which needs room on the stack.
struct Room;

impl Piece for Room {
    const LENGTH: u64 = 0;

    fn matches(reader: &mut Reader) -> bool {
        reader.has_room = true;
        reader.is_at_call()
    }

    #[inline(always)]
    fn run(run: &mut Run, _: &mut Constants) -> Result<(), Exit> {
        if u32::from(run.core.cell(SP_CELL)) < SCREEN { Ok(()) } else { unusual() }
    }
}

/// Makes a tuple of pieces a piece: one after the other.
macro_rules! in_turn {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Piece, $($rest: Piece),*> Piece for ($first, $($rest),*) {
            const LENGTH: u64 = $first::LENGTH $(+ $rest::LENGTH)*;

            fn matches(reader: &mut Reader) -> bool {
                $first::matches(reader) $(&& $rest::matches(reader))*
            }

            #[inline(always)]
            fn run(run: &mut Run, constants: &mut Constants) -> Result<(), Exit> {
                $first::run(run, constants)?;
                $($rest::run(run, constants)?;)*
                Ok(())
            }
        }
        in_turn!($($rest)*);
    };
}

in_turn!(P1 P2 P3 P4 P5 P6 P7 P8);
