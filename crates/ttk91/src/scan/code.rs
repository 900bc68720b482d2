//! A function's instructions, and the words of the frame that they name.

use std::collections::HashSet;

use machine::{Address, Flow, Listing, SymbolKind, Word};

use crate::image::Image;
use crate::instruction::{Instruction, Mode, Opcode, Reg};

/// A count past these is taken for a mistake.
pub const LIKELY_ARITIES: std::ops::Range<Word> = 0..256;

/// The offset of the result slot under `arity` parameters.
pub fn result_offset(arity: Word) -> Word {
    -2 - arity
}

pub struct Program<'a> {
    pub image: &'a Image,
    pub listing: &'a Listing,
    /// The addresses that some `CALL` names.
    pub called: &'a HashSet<Address>,
}

pub struct Routine<'a> {
    program: &'a Program<'a>,
    /// By address.
    pub body: Vec<(usize, Instruction)>,
    pub reaches: Vec<Reach<'a>>,
}

/// An instruction that names a word by its offset from FP.
pub struct Reach<'a> {
    pub at: usize,
    pub offset: Word,
    /// The constant that serves as the offset.
    pub name: Option<&'a str>,
    pub is_store: bool,
    pub takes_address: bool,
    /// It follows what the word holds to another.
    pub holds_address: bool,
}

impl<'a> Routine<'a> {
    pub fn at_entry(program: &'a Program, entry: Address) -> Self {
        let body = body(program, entry);
        Self { program, reaches: reaches(program, &body), body }
    }

    /// The code of the same program from `entry` on.
    pub fn other(&self, entry: Address) -> Self {
        Self::at_entry(self.program, entry)
    }

    pub fn at(&self, offset: Word) -> impl Iterator<Item = &Reach<'a>> {
        self.reaches.iter().filter(move |reach| reach.offset == offset)
    }

    fn exits(&self) -> impl Iterator<Item = &(usize, Instruction)> {
        self.body.iter().filter(|(_, it)| it.opcode == Opcode::Exit)
    }

    /// The count of each `EXIT`.
    pub fn stated_arities(&self) -> Vec<Word> {
        let counts = self.exits().filter_map(|(_, exit)| exit.constant());
        counts.filter(|count| LIKELY_ARITIES.contains(count)).collect()
    }

    /// How many words it drops just before it returns.
    pub fn freed(&self) -> Word {
        let freed = self.exits().filter_map(|&(address, _)| {
            let before = instruction(self.program, address.checked_sub(1)?)?;
            before.constant().filter(|_| (before.opcode, before.rj) == (Opcode::Sub, Reg::Sp))
        });
        freed.max().unwrap_or(0)
    }

    /// SP's place changes, so what is reached from it may be any word.
    pub fn reaches_from_sp(&self) -> bool {
        self.body.iter().any(|(_, it)| it.ri == Some(Reg::Sp) && it.address < 0)
    }

    pub fn stores_result(&self) -> bool {
        let is_stored = |&arity: &Word| self.at(result_offset(arity)).any(|reach| reach.is_store);
        self.stated_arities().first().is_some_and(is_stored)
    }

    /// Whether it means to read the word at `offset`, which it also stores: a read comes after the
    /// first store, or calls the word by the same name.
    pub fn reads_back(&self, offset: Word) -> bool {
        let Some(store) = self.at(offset).find(|reach| reach.is_store) else { return false };
        let later = self.program.listing.body(store.at as Address);
        let is_meant = |read: &Reach| {
            later.contains(&read.at) || read.name.is_some() && read.name == store.name
        };
        self.at(offset).filter(|reach| !reach.is_store).any(is_meant)
    }
}

fn instruction(program: &Program, address: usize) -> Option<Instruction> {
    Instruction::decode(*program.image.words[..program.image.statements.len()].get(address)?)
}

/// The function's instructions by address, without those of another that it runs on into.
fn body(program: &Program, entry: Address) -> Vec<(usize, Instruction)> {
    let mut addresses = program.listing.body(entry);
    addresses.sort_unstable();
    let runs_into_another = |&&address: &&usize| {
        let flow = program.listing.instructions[address].flow;
        address >= entry as usize
            && matches!(flow, Flow::Next | Flow::Branch(_) | Flow::Call(_))
            && program.called.contains(&(address as Address + 1))
    };
    let last = addresses.iter().find(runs_into_another).copied().unwrap_or(usize::MAX);
    let own = addresses.into_iter().filter(|&address| address <= last);
    own.filter_map(|address| Some((address, instruction(program, address)?))).collect()
}

fn reaches<'a>(program: &'a Program, body: &[(usize, Instruction)]) -> Vec<Reach<'a>> {
    let mut reaches = Vec::new();
    for (position, &(at, it)) in body.iter().enumerate() {
        if it.ri != Some(Reg::Fp) || it.opcode == Opcode::Pop {
            continue;
        }
        let later = &body[position + 1..];
        let fetches = it.mode as u8 + u8::from(it.opcode.takes_address());
        // `LOAD R1, FP` and `ADD R1, =x` take the address of x, as `LOAD R1, =x(FP)` does.
        let (address, offset) = match later.first() {
            Some(&(next, step)) if fetches == 0 && it.address == 0 && step.rj == it.rj => {
                match (step.opcode, step.constant()) {
                    (Opcode::Add, Some(offset)) => (Some(next), offset),
                    (Opcode::Sub, Some(offset)) => (None, -offset),
                    _ => continue,
                }
            }
            _ => (Some(at), it.address.into()),
        };
        let symbol = address.and_then(|address| program.image.statements[address].symbol);
        let symbol = symbol.map(|position| &program.listing.symbols[position]);
        reaches.push(Reach {
            at,
            offset,
            name: symbol.filter(|it| it.kind == SymbolKind::Constant).map(|it| it.name.as_str()),
            is_store: it.opcode == Opcode::Store && fetches == 1,
            takes_address: fetches == 0,
            holds_address: fetches >= 2
                || fetches == 1 && it.opcode == Opcode::Load && is_followed(it.rj, later),
        });
    }
    reaches
}

/// Whether the next thing that `code` does with `register` is to reach the word that it points at.
fn is_followed(register: Reg, code: &[(usize, Instruction)]) -> bool {
    const FARTHEST: usize = 8;
    let mut near = code.iter().take(FARTHEST).map(|&(_, it)| it);
    let next =
        near.find(|it| it.rj == register || it.ri == Some(register) || it.flow() != Flow::Next);
    next.is_some_and(|it| {
        (it.ri, it.address) == (Some(register), 0)
            && (it.mode != Mode::Immediate || it.opcode == Opcode::Store)
    })
}
