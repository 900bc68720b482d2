//! Knows a recursion without a base case, whichever fault or limit it ends in.

use std::collections::{BTreeMap, HashSet};

use machine::{Address, Fault, FaultKind, Flow, Listing};

use crate::trial::Trial;

/// No recursion on a case's data goes so much deeper than that data is large.
const SPARE_DEPTH: i128 = 32;

/// What to say in place of `fault`, and at which instruction.
pub(crate) fn runaway(trial: &Trial, fault: &Fault) -> Option<(Fault, Address)> {
    let (program, case) = (trial.assembled.program, trial.case);
    let mut counts: BTreeMap<Address, i128> = BTreeMap::new();
    // Of the calls at one depth, the last has replaced the others.
    let open: BTreeMap<_, _> = trial.calls.open_calls().map(|it| (it.depth, it.entry)).collect();
    for entry in open.into_values() {
        *counts.entry(entry).or_default() += 1;
    }
    let (&entry, &depth) =
        counts.iter().max_by_key(|(_, count)| **count).filter(|(_, it)| **it > 1)?;

    let in_input =
        case.input.split_whitespace().map(|word| word.parse().unwrap_or(word.len() as i128));
    let handed =
        case.arguments().iter().chain(case.globals.iter().chain(&case.registers).map(|it| &it.1));
    let size = handed
        .map(|it| it.size())
        .chain(in_input)
        .fold(0, |sum: i128, it| sum.saturating_add(it.saturating_abs()));
    let is_too_deep = depth - SPARE_DEPTH > size.saturating_mul(2)
        && (size > 0 || case.call.is_some() || depth > 1000)
        || fault.kind == FaultKind::StackOverflow && depth > SPARE_DEPTH;
    let lack = if always_calls_itself(program.listing(), entry) {
        "has no base case"
    } else if is_too_deep {
        "never reaches its base case"
    } else {
        return None;
    };
    let name = program.outline.name_at(entry);
    let message = format!("`{name}` {lack}: with {depth} of its calls open, {}", ending(fault));
    let help =
        "test for the smallest problem before the call, and make each call's problem smaller";
    let at = trial.calls.run.monitor.call_site().unwrap_or(trial.calls.run.machine.pc());
    Some((Fault::new(FaultKind::StackOverflow, message).help(help), at))
}

fn ending(fault: &Fault) -> String {
    match fault.message.starts_with("it ") {
        true => fault.message.clone(),
        false => format!("the run ends: {}", fault.message),
    }
}

/// Whether every way through the function leads to a call of it.
fn always_calls_itself(listing: &Listing, entry: Address) -> bool {
    let (mut seen, mut pending) = (HashSet::new(), vec![listing.index(entry)]);
    let mut calls_itself = false;
    while let Some(index) = pending.pop() {
        let Some(instruction) = listing.instructions.get(index) else { return false };
        if !seen.insert(index) {
            continue;
        }
        match instruction.flow {
            Flow::Call(Some(callee)) if callee == entry => calls_itself = true,
            Flow::Next | Flow::Call(_) => pending.push(index + 1),
            Flow::Branch(Some(target)) => pending.extend([index + 1, listing.index(target)]),
            Flow::Jump(Some(target)) => pending.push(listing.index(target)),
            Flow::Branch(None) | Flow::Jump(None) | Flow::Return | Flow::Halt => return false,
        }
    }
    calls_itself
}
