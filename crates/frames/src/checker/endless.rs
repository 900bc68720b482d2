//! Why a recursion never ends. These are asked only once the run has failed.

use std::collections::{BTreeSet, HashMap};

use machine::{Address, Flow, Listing};

use super::breach::{Breach, Kind};
use crate::state::{Moment, State};

/// A run that is given up with fewer calls open may only have been long.
pub const LEAST_ENDLESS: usize = 64;

/// The innermost calls are of one function, from one place, and all have the same arguments.
/// Without a base case, other arguments would not have helped.
pub fn same_arguments(state: &State) -> Option<Breach> {
    const ENOUGH_CALLS: usize = 16;
    let outer = state.depth().checked_sub(ENOUGH_CALLS).filter(|&depth| depth > 0)?;
    let call = |depth| {
        let activation = state.calls.at(depth);
        (activation.function, activation.called.address, state.calls.arguments_at(depth))
    };
    let innermost = call(state.depth());
    let is_breach = state.function().compiled.is_none()
        && !innermost.2.is_empty()
        && (outer..state.depth()).all(|depth| call(depth) == innermost)
        && code_without_base_case(state.outline.listing(), state.function().entry).is_none();
    is_breach.then(|| Breach::harmful(state.calls.current.called, Kind::SameArguments))
}

/// The innermost function cannot return but through a call of itself, and one of its cases runs
/// on into another.
pub fn no_way_out(state: &State) -> Option<Breach> {
    let (listing, function) = (state.outline.listing(), state.function());
    let is_recursion = state.calls.caller()?.function == state.calls.current.function;
    let code = code_without_base_case(listing, function.entry)?;
    let flow = |index: usize| listing.instructions[index].flow;
    let starts_a_case = |index: usize| {
        let branch = Flow::Branch(Some(listing.address(index)));
        code.iter().any(|&at| flow(at) == branch && !is_same_statement(listing, at, index - 1))
    };
    // A base case with nothing to compute leaves a branch that skips nothing.
    let ends_a_case = |&&last: &&usize| match flow(last) {
        Flow::Call(target) if target == Some(function.entry) => false,
        Flow::Next | Flow::Call(_) => starts_a_case(last + 1),
        Flow::Branch(target) => target == Some(listing.address(last + 1)),
        _ => false,
    };
    let next = code.iter().find(ends_a_case)? + 1;
    let last = Moment { address: listing.address(next - 1), ..state.now };
    (is_recursion && function.compiled.is_none())
        .then(|| Breach::harmful(last, Kind::NoWayOut { next: listing.address(next) }))
}

/// The recursion calls a label in the middle of its function, which the first call reached by
/// itself, and so goes round the prologue and the base case.
pub fn inner_label(state: &State) -> Option<Breach> {
    let (listing, innermost) = (state.outline.listing(), &state.calls.current);
    let first =
        (1..=state.depth()).find(|&it| state.calls.at(it).function == innermost.function)?;
    let (entry, target) = (state.function_at(first - 1).entry, state.function().entry);
    let call = state.calls.at(first).called;
    let is_breach = first > 1
        && entry < target
        && state.outline.origin(call.address).is_none()
        && listing.body(target).contains(&listing.index(call.address));
    is_breach.then(|| Breach::harmful(call, Kind::PastPrologue { entry, target }))
}

fn is_same_statement(listing: &Listing, one: usize, other: usize) -> bool {
    listing.instructions[one].span == listing.instructions[other].span
}

/// The instructions from `entry` up to the function's calls of itself, if every path leads to one.
fn code_without_base_case(listing: &Listing, entry: Address) -> Option<BTreeSet<usize>> {
    let (mut pending, mut code) = (vec![listing.index(entry)], BTreeSet::new());
    while let Some(index) = pending.pop() {
        let instruction = listing.instructions.get(index)?;
        // A macro's routine, which has no source, comes back by itself.
        if instruction.span.is_none() || !code.insert(index) {
            continue;
        }
        match instruction.flow {
            Flow::Call(target) if target == Some(entry) => {}
            Flow::Next | Flow::Call(_) => pending.push(index + 1),
            Flow::Jump(target) => pending.push(listing.index(target?)),
            Flow::Branch(target) => pending.extend([index + 1, listing.index(target?)]),
            Flow::Return | Flow::Halt => return None,
        }
    }
    Some(code)
}

/// One call is reached with different numbers of words on the stack, as when a base case pushes its
/// result and then runs on.
pub fn uneven_stack(state: &State) -> Option<Breach> {
    const OUTERMOST_CALLS: usize = 1 << 12;
    if state.depth() < LEAST_ENDLESS || state.outline.has_c() {
        return None;
    }
    let mut first_seen = HashMap::new();
    for depth in 1..=state.depth().min(OUTERMOST_CALLS) {
        let (call, caller) = (state.calls.at(depth), state.calls.at(depth - 1));
        let words = i64::from(call.extent.values_end - caller.extent.entry);
        let usual = *first_seen.entry(call.called.address).or_insert(words);
        if words != usual {
            return Some(Breach::harmful(call.called, Kind::Uneven { words: [usual, words] }));
        }
    }
    None
}
