//! Reasons to be sure that a run whose calls have gone wrong will never end. Breaking the convention
//! is not one: coroutines and `longjmp` do that, and some programs loop with `jal`.

use std::collections::HashSet;

use frames::{Monitor, Rule};
use machine::{Address, Flow, Host, Listing, Machine};
use suite::Loaded;

use super::laps::goes_round;
use super::traffic::Traffic;

/// How far a copy of the machine runs ahead.
const STEPS_AHEAD: u64 = 1 << 16;

/// The return at `from` went astray, to `to`. `machine` has run on since.
pub fn after_stray_return(
    program: &Loaded,
    (from, to): (Address, Address),
    machine: &dyn Machine,
    host: &mut dyn Host,
) -> bool {
    let listing = program.listing();
    let flow_before = listing.index(to).checked_sub(1).and_then(|it| listing.instructions.get(it));
    let follows_call = flow_before.is_some_and(|it| matches!(it.flow, Flow::Call(_)));
    // The mark of a lost return address: a function returns to just after a call of its own.
    let is_circle = follows_call && listing.body(to).contains(&listing.index(from));
    is_circle && is_trapped(listing, to, machine.pc())
        || goes_round(listing, from, machine, host, STEPS_AHEAD)
}

/// The main program has run on into a function, and has no ending written anywhere.
pub fn for_want_of_an_ending(program: &Loaded, monitor: &Monitor) -> bool {
    let listing = program.listing();
    let own = &listing.instructions[..listing.index(listing.end)];
    let has_run_on = monitor.findings().iter().any(|finding| finding.rule == Rule::MissingReturn);
    has_run_on
        && monitor.depth() == 0
        && own.iter().all(|instruction| instruction.flow != Flow::Halt)
        && own.last().is_some_and(|last| matches!(last.flow, Flow::Return | Flow::Jump(_)))
}

/// The index of the call that piles up in the next steps, if one does.
pub fn piling_call(program: &Loaded, machine: &dyn Machine, host: &mut dyn Host) -> Option<usize> {
    const FEWEST_CALLS: usize = 8;
    let mut traffic = Traffic::default();
    machine.fork().observe(host, &mut traffic, STEPS_AHEAD);
    if traffic.open.len() < FEWEST_CALLS {
        return None;
    }
    program.listing().index(traffic.open[traffic.open.len() / 2]).checked_sub(1)
}

/// The call at `index` has piled up, and keeps nothing on the stack.
pub fn after_piled_calls(
    program: &Loaded,
    index: usize,
    machine: &dyn Machine,
    host: &mut dyn Host,
) -> bool {
    let listing = program.listing();
    let after = listing.address(index + 1);
    let Some(Flow::Call(Some(target))) = listing.instructions.get(index).map(|it| it.flow) else {
        return false;
    };
    let (call, code) =
        (listing.address(index), [listing.body(after), listing.body(target)].concat());
    let may_return = code.into_iter().any(|index| may_restore_link(program, machine, index));
    !may_return && is_trapped(listing, call, machine.pc())
        || goes_round(listing, call, machine, host, STEPS_AHEAD)
}

fn may_restore_link(program: &Loaded, machine: &dyn Machine, index: usize) -> bool {
    let (listing, backend) = (program.listing(), program.backend());
    let Some(link) = backend.link_register else { return true };
    let is_plain = listing.instructions[index].flow == Flow::Next;
    let text = machine.disassemble(listing.address(index)).map(|it| it.text).unwrap_or_default();
    is_plain && text.split([' ', ',', '(', ')']).any(|word| word == backend.register_name(link))
}

/// Whether `pc` lies in code that is reached from `start` and from which nothing but a return
/// leads on to the end of the program.
fn is_trapped(listing: &Listing, start: Address, pc: Address) -> bool {
    let Some(returning) = returning(listing) else { return false };
    let (mut reached, mut pending) = (HashSet::new(), vec![listing.index(start)]);
    while let Some(index) = pending.pop() {
        let instruction = listing.instructions.get(index);
        let Some(instruction) = instruction.filter(|_| index != listing.index(listing.end)) else {
            return false;
        };
        if !reached.insert(index) {
            continue;
        }
        match instruction.flow {
            Flow::Next => pending.push(index + 1),
            Flow::Jump(Some(target)) => pending.push(listing.index(target)),
            Flow::Call(Some(target)) if returning.get(listing.index(target)) == Some(&false) => {
                pending.push(listing.index(target));
            }
            Flow::Branch(Some(target)) | Flow::Call(Some(target)) => {
                pending.extend([listing.index(target), index + 1]);
            }
            Flow::Return => {}
            Flow::Halt | Flow::Jump(None) | Flow::Branch(None) | Flow::Call(None) => return false,
        }
    }
    reached.contains(&listing.index(pc))
}

/// For each instruction, whether a return of its function can follow. None if the code is too
/// tangled to tell quickly.
fn returning(listing: &Listing) -> Option<Vec<bool>> {
    const MOST_PASSES: usize = 32;
    let mut known = vec![false; listing.instructions.len()];
    for _ in 0..MOST_PASSES {
        let mut has_grown = false;
        for (index, instruction) in listing.instructions.iter().enumerate().rev() {
            let from = |index: usize| known.get(index) == Some(&true);
            let returns = match instruction.flow {
                Flow::Next | Flow::Call(None) => from(index + 1),
                Flow::Jump(Some(target)) => from(listing.index(target)),
                Flow::Branch(Some(target)) => from(listing.index(target)) || from(index + 1),
                Flow::Call(Some(target)) => from(listing.index(target)) && from(index + 1),
                Flow::Return | Flow::Jump(None) | Flow::Branch(None) => true,
                Flow::Halt => false,
            };
            has_grown |= returns && !known[index];
            known[index] = returns;
        }
        if !has_grown {
            return Some(known);
        }
    }
    None
}
