//! `return-address` and `missing-return`: control leaves a function only by returning to its caller.

use machine::{Address, Flow};

use super::breach::{Breach, Kind};
use super::prologues;
use crate::Outline;
use crate::state::{Moment, State};

/// A call, made at `at`, goes to `target`, where the innermost function was to return.
pub fn return_by_call(state: &State, at: Moment, target: Address) -> Option<Breach> {
    let is_function = state.outline.called.contains(&target);
    (state.depth() > 0 && !is_function).then(|| Breach::harmful(at, Kind::ReturnByCall { target }))
}

/// Control has fallen from `last` to `next`, where a function or the program starts, or the code ends.
pub fn fall_through(state: &State, last: Moment, next: Address) -> Option<Breach> {
    let (outline, activation) = (&state.outline, &state.calls.current);
    let is_own_start = next == state.function().entry;
    let is_the_end = next == outline.listing().end && state.depth() == 0;
    if is_own_start || is_the_end {
        return None;
    }
    let entry = state.function().entry;
    let has_saved = !activation.saved.is_empty() || !state.calls.changes().is_empty();
    let has_begun_a_frame = state.shadow.height > activation.extent.entry.into()
        || has_saved && state.is_untouched(state.shadow.stack.pointer);
    if state.depth() > 0 && has_begun_a_frame && prologues::around(outline, next) == Some(entry) {
        let listing = outline.listing();
        let call = listing.instructions.iter().position(|it| it.flow == Flow::Call(Some(next)));
        if let Some(index) = call {
            let cause = Moment { address: listing.jump_site(listing.address(index)), ..last };
            return Some(Breach::harmful(cause, Kind::PastPrologue { entry, target: next }));
        }
    }
    Some(match call_for_jump(outline, entry, next) {
        Some(address) => {
            Breach::harmful(Moment { address, ..last }, Kind::CallForJump { target: next })
        }
        None => Breach::harmful(last, Kind::RunsOn { next }),
    })
}

/// The jump at `at` has reached the function at `target` as a tail call does. But it names a label
/// that stands above that function's own, and so ends the function before.
pub fn jump_past_the_end(state: &State, at: Moment, target: Address) -> Option<Breach> {
    let outline = &state.outline;
    let is_breach = state.depth() > 0
        && outline.called.range(at.address + 1..).next() == Some(&target)
        && outline.label_above(at.address, target).is_some();
    is_breach.then(|| Breach::harmful(at, Kind::RunsOn { next: target }))
}

/// The run has ended. Its last step may have gone to a label after the last instruction.
pub fn jump_to_the_end(state: &State) -> Option<Breach> {
    let (listing, last) = (state.outline.listing(), state.now);
    let (Flow::Jump(target) | Flow::Branch(target)) = state.outline.flow(last.address)? else {
        return None;
    };
    let cause = Moment { address: listing.jump_site(last.address), ..last };
    let is_breach = target == Some(listing.end) && state.depth() > 0;
    is_breach.then(|| Breach::harmful(cause, Kind::RunsOn { next: listing.end }))
}

/// The innermost call, if it went to a label of its caller's own.
pub fn called_label(state: &State) -> Option<Breach> {
    let (caller, target) =
        (state.function_at(state.depth().checked_sub(1)?), state.function().entry);
    call_for_jump(&state.outline, caller.entry, target)?;
    Some(Breach::harmful(state.calls.current.called, Kind::CallForJump { target }))
}

/// The first call of `target`, if all read as jumps within the function at `entry`: its own code
/// leads to `target`, and none of them is followed by code that waits for a return.
fn call_for_jump(outline: &Outline, entry: Address, target: Address) -> Option<Address> {
    let listing = outline.listing();
    let (body, flow) = (listing.body(entry), |index: usize| listing.instructions[index].flow);
    let is_jumped_to = |address| {
        let to_it = [Flow::Branch(Some(address)), Flow::Jump(Some(address))];
        body.iter().any(|&index| to_it.contains(&flow(index)))
    };
    let is_run_into = body.iter().any(|&index| {
        listing.address(index + 1) == target && matches!(flow(index), Flow::Next | Flow::Branch(_))
    });
    let is_like_a_jump = |&index: &usize| {
        let next = listing.address(index + 1);
        let ends_function = next == listing.end || next != target && outline.called.contains(&next);
        body.contains(&index) && (is_jumped_to(next) || ends_function)
    };
    let calls = (0..listing.instructions.len()).filter(|&it| flow(it) == Flow::Call(Some(target)));
    let calls: Vec<_> = calls.collect();
    // Code that saves its return address is a function, whatever else runs on into it.
    let saves_link = |&index: &usize| outline.acts_on_link(listing.address(index), "sw");
    let is_label = target != entry
        && !listing.body(target).iter().any(saves_link)
        && (is_run_into || is_jumped_to(target));
    let first = calls.first().filter(|_| is_label && calls.iter().all(is_like_a_jump))?;
    Some(listing.jump_site(listing.address(*first)))
}

/// The program is about to start.
pub fn start(state: &State) -> Option<Breach> {
    let (outline, start) = (&state.outline, state.now.address);
    let listing = outline.listing();
    if !outline.called.contains(&start) || outline.name_at(start).to_lowercase().contains("main") {
        return None;
    }
    // A main program may be called again, to start over, but it ends the run and a function does not.
    let flows: Vec<Flow> =
        listing.body(start).iter().map(|&at| listing.instructions[at].flow).collect();
    let is_function = flows.contains(&Flow::Return) && !flows.contains(&Flow::Halt);
    is_function.then(|| Breach::harmful(Moment { step: 1, address: start }, Kind::NoMain))
}

/// Whether the instruction that is running goes to an address that it computes, or is about to.
pub fn is_jumping(state: &State) -> bool {
    let (outline, address) = (&state.outline, state.now.address);
    let next = address.wrapping_add(1 << outline.listing().stride_bits);
    let jumps =
        |address| matches!(outline.flow(address), Some(Flow::Jump(None) | Flow::Call(None)));
    jumps(address)
        || jumps(next) && outline.listing().jump_site(next) == address
        || outline.flow(address) == Some(Flow::Return) && state.calls.current.leaving.is_none()
}
