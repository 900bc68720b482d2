//! What a function's code shows of its frame.
//!
//! `EXIT SP, =n` states the number of parameters. But that is the very number that people get
//! wrong, so where the function's use of its frame tells a different, complete story, that wins.

mod code;
mod slips;

use std::collections::BTreeMap;

use machine::convention::{Convention, ResultPlace, Type};
use machine::{Address, Signature, Slip, Variable, Word};

pub use self::code::Program;
use self::code::{LIKELY_ARITIES, Routine, result_offset};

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

pub fn signature(program: &Program, entry: Address, convention: &Convention) -> Signature {
    let registers = convention.argument_registers.len();
    let routine = Routine::at_entry(program, entry);
    let (slots, stated) = (slots(&routine), routine.stated_arities());
    let locals = locals(&slots, routine.freed());
    // With nothing pushed, the frame does not show how many of the registers bring an argument.
    let Some(arity) = arity(&stated, &slots).filter(|&pushed| pushed > 0 || registers == 0) else {
        return Signature { locals, ..Signature::default() };
    };
    let result = slots.get(&result_offset(arity));
    // What is reached from SP may be the result slot.
    let is_void = convention.result != ResultPlace::Registers
        && result.is_none()
        && !routine.reaches_from_sp();
    let pushed = (result_offset(arity) + 1..-1).map(|at| variable(slots.get(&at)));
    Signature {
        arity: Some(registers as u32 + arity as u32),
        parameters: (0..registers).map(|_| variable(None)).chain(pushed).collect(),
        locals,
        result_name: result.and_then(|slot| slot.name).map(String::from),
        result: is_void.then_some(Type::Void),
        builds_result: routine.reads_back(result_offset(arity)),
        ..Signature::default()
    }
}

pub fn slip(program: &Program, entry: Address) -> Option<Slip> {
    let routine = Routine::at_entry(program, entry);
    slips::find(&routine, arity(&routine.stated_arities(), &slots(&routine)).unwrap_or(0))
}

fn slots<'a>(routine: &Routine<'a>) -> Slots<'a> {
    let mut slots = Slots::new();
    for reach in &routine.reaches {
        let slot = slots.entry(reach.offset).or_default();
        slot.name = slot.name.or(reach.name);
        slot.is_read |= !reach.is_store;
        // Anything may be done through its address.
        slot.is_written |= reach.is_store || reach.takes_address;
        slot.holds_address |= reach.holds_address;
    }
    slots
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
