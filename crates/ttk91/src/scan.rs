//! What a function's code shows of its frame.
//!
//! `EXIT SP, =n` states the number of parameters. But that is the very number that people get
//! wrong, so where the function's use of its frame tells a different, complete story, that wins.

use std::collections::{BTreeMap, HashSet};

use machine::convention::{Convention, ResultPlace, Type};
use machine::{Address, Flow, Listing, Signature, SymbolKind, Variable, Word};

use crate::image::Image;
use crate::instruction::{Instruction, Mode, Opcode, Reg};

pub struct Program<'a> {
    pub image: &'a Image,
    pub listing: &'a Listing,
    /// The addresses that some `CALL` names.
    pub called: &'a HashSet<Address>,
}

/// A count past these is taken for a mistake.
const LIKELY_ARITIES: std::ops::Range<Word> = 0..256;

/// What the code does with one word of the frame.
#[derive(Clone, Copy, Default)]
struct Slot<'a> {
    name: Option<&'a str>,
    is_read: bool,
    is_written: bool,
    holds_address: bool,
}

/// By offset from FP.
type Slots<'a> = BTreeMap<Word, Slot<'a>>;

/// The offset of the result slot under `arity` parameters.
fn result_offset(arity: Word) -> Word {
    -2 - arity
}

pub fn signature(program: &Program, entry: Address, convention: &Convention) -> Signature {
    let registers = convention.argument_registers.len();
    let body = body(program, entry);
    let slots = slots(program, &body);
    let exits = body.iter().filter(|(_, it)| it.opcode == Opcode::Exit);
    let stated: Vec<_> = exits
        .clone()
        .filter_map(|(_, exit)| exit.constant().filter(|count| LIKELY_ARITIES.contains(count)))
        .collect();
    let freed = exits.filter_map(|&(address, _)| {
        let before = instruction(program, address.checked_sub(1)?)?;
        before.constant().filter(|_| (before.opcode, before.rj) == (Opcode::Sub, Reg::Sp))
    });
    let locals = locals(&slots, freed.max().unwrap_or(0));
    // With nothing pushed, the frame does not show how many of the registers bring an argument.
    let Some(arity) = arity(&stated, &slots).filter(|&pushed| pushed > 0 || registers == 0) else {
        return Signature { locals, ..Signature::default() };
    };
    let result = slots.get(&result_offset(arity));
    // What is reached from SP, whose place changes, may be the result slot.
    let reaches_from_sp = body.iter().any(|(_, it)| it.ri == Some(Reg::Sp) && it.address < 0);
    let is_void =
        convention.result != ResultPlace::Registers && result.is_none() && !reaches_from_sp;
    let pushed = (result_offset(arity) + 1..-1).map(|at| variable(slots.get(&at)));
    Signature {
        arity: Some(registers as u32 + arity as u32),
        parameters: (0..registers).map(|_| variable(None)).chain(pushed).collect(),
        locals,
        result_name: result.and_then(|slot| slot.name).map(String::from),
        result: is_void.then_some(Type::Void),
        ..Signature::default()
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

fn slots<'a>(program: &'a Program, body: &[(usize, Instruction)]) -> Slots<'a> {
    let mut slots = Slots::new();
    for (position, &(address, it)) in body.iter().enumerate() {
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
            _ => (Some(address), it.address.into()),
        };
        let symbol = address.and_then(|address| program.image.statements[address].symbol);
        let symbol = symbol.map(|position| &program.listing.symbols[position]);
        let name = symbol.filter(|it| it.kind == SymbolKind::Constant).map(|it| it.name.as_str());
        let is_store = it.opcode == Opcode::Store && fetches == 1;
        let slot = slots.entry(offset).or_default();
        slot.name = slot.name.or(name);
        slot.is_read |= !is_store;
        // Anything may be done through its address.
        slot.is_written |= is_store || fetches == 0;
        slot.holds_address |=
            fetches >= 2 || fetches == 1 && it.opcode == Opcode::Load && is_followed(it.rj, later);
    }
    slots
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

/// `stated` holds the count of each `EXIT`.
fn arity(stated: &[Word], slots: &Slots) -> Option<Word> {
    let Some((&deepest, slot)) = slots.range(..-1).next() else {
        return stated.first().copied();
    };
    let (as_result, as_parameter) = (-2 - deepest, -1 - deepest);
    let agreeing = stated.iter().copied().filter(|&count| match (slot.is_read, slot.is_written) {
        (false, _) => count == as_result,
        (true, true) => count >= as_result,
        (true, false) => count >= as_parameter,
    });
    // A parameter that is never read is a gap in the story.
    let is_complete = (deepest + 1..-1).all(|at| slots.get(&at).is_some_and(|slot| slot.is_read));
    let shown = Some(if slot.is_written { as_result } else { as_parameter })
        .filter(|count| is_complete && LIKELY_ARITIES.contains(count));
    let best = agreeing.min_by_key(|&count| Some(count) != shown);
    best.or(shown).or(stated.first().copied())
}

/// `freed` is how many words the function drops just before it returns.
fn locals(slots: &Slots, freed: Word) -> Vec<Variable> {
    let gap = |words: Word| {
        (words > 0).then_some(Variable {
            ty: Type::array_of(Type::INT, words as u32),
            ..Variable::UNNAMED
        })
    };
    let (mut locals, mut last) = (Vec::new(), 0);
    for (&offset, slot) in slots.range(1..) {
        locals.extend(gap(offset - last - 1));
        locals.push(variable(Some(slot)));
        last = offset;
    }
    locals.extend(gap(freed - last));
    locals
}

fn variable(slot: Option<&Slot>) -> Variable {
    let slot = slot.copied().unwrap_or_default();
    let unnamed = if slot.holds_address { Variable::address() } else { Variable::UNNAMED };
    Variable { name: slot.name.map(String::from), ..unnamed }
}
