//! `outside-frame`: which slots a function may name through the stack and frame pointers.

use machine::convention::{Link, Part, Party, PointsAt, Region, ResultPlace, Stack};
use machine::{Access, Address, Flow, Register};

use super::breach::{Breach, Kind, Trespass};
use crate::state::{Cell, Moment, State};

/// Settles nearly every access, and leaves the rest to [`check`].
#[inline(always)]
pub fn is_plainly_fair(
    state: &State,
    stack: Stack,
    pointer: Register,
    address: Address,
    access: Access,
) -> bool {
    let (slot, extent) = (stack.slot(address), &state.calls.current.extent);
    if pointer != stack.pointer && !state.roles.frame_wide.contains(pointer) {
        return !state.roles.pointers.contains(pointer)
            || extent.has_argument(slot)
                && slot < state.shadow.height
                && !state.roles.locals_only.contains(pointer);
    }
    if slot >= state.shadow.height {
        return is_push(stack, pointer, access);
    }
    let lowest = || match access == Access::Write && state.convention.caller_pushes.is_empty() {
        true => extent.base,
        false => extent.values_start,
    };
    slot >= extent.entry.into() || slot < extent.handed_over.into() && slot >= lowest().into()
}

/// A pointer to the first free word pushes by storing first.
#[inline(always)]
fn is_push(stack: Stack, pointer: Register, access: Access) -> bool {
    access == Access::Write && pointer == stack.pointer && stack.points_at == PointsAt::FirstFree
}

#[inline]
pub fn check(state: &State, pointer: Register, address: Address, access: Access) -> Option<Breach> {
    let slot = state.shadow.slot(address);
    match trespass(state, pointer, slot, access) {
        Some(trespass) => Some(blame(state, trespass, pointer, address, access)),
        None => early_result(state, pointer, slot, access),
    }
}

#[cold]
fn blame(
    state: &State,
    trespass: Trespass,
    pointer: Register,
    address: Address,
    access: Access,
) -> Breach {
    let slot = state.shadow.slot(address);
    if trespass == Trespass::Caller
        && let Some(breach) = too_few_removed(state, slot)
    {
        return breach;
    }
    // A free word keeps what is stored in it until a call, or the function itself, takes it.
    let is_intact =
        access == Access::Write || state.shadow.cell(slot).writer == state.calls.current.serial;
    let entered =
        Moment { step: state.calls.current.called.step + 1, address: state.function().entry };
    let cause = match trespass {
        // It is set once it has been saved, if the function is the one to save it.
        Trespass::PointerNotSet => match state.calls.saves_at(state.depth()) {
            [.., last] if state.convention.callee_pushes.contains(&pointer) => last.at,
            _ => entered,
        },
        Trespass::NoScope => state.calls.current.called,
        _ => state.now,
    };
    Breach {
        cause,
        kind: Kind::Trespass { trespass, pointer, address, access },
        is_harmless: trespass == Trespass::FreeStack && is_intact,
    }
}

/// The function reads the 0 that its caller pushed to make room for the result.
#[inline]
fn early_result(state: &State, pointer: Register, slot: i64, access: Access) -> Option<Breach> {
    let (call, cell) = (&state.calls.current, state.shadow.cell(slot));
    let is_breach = access != Access::Write
        && slot == call.extent.base.into()
        && slot < call.extent.values_start.into()
        && state.has_slot(state.function(), ResultPlace::SlotBeforeArguments)
        && state.convention.required_frame_pointer() == Some(pointer)
        && (cell.is_new, cell.value) == (true, 0)
        && cell.writer < call.serial
        && !state.function().signature.builds_result;
    is_breach.then(|| Breach::harmful(state.now, Kind::EarlyResult))
}

/// The function reads `slot`, which lies past the arguments that its return removes. If it reads
/// every word up to there, and its caller has put a value in that one, then the return is wrong.
fn too_few_removed(state: &State, slot: i64) -> Option<Breach> {
    let (function, listing, cell) =
        (state.function(), state.outline.listing(), state.shadow.cell(slot));
    let (convention, wanted) = (state.convention, function.signature.needed?);
    let removed = state.calls.current.extent.values?.checked_sub(convention.home_words())?;
    let is_argument = convention.removes_arguments == Party::Callee
        && convention.caller_pushes.is_empty()
        && !function.is_declared
        && removed < wanted
        && cell.writer == state.calls.caller()?.serial
        && cell.holds.is_none();
    let mut body = listing.body(function.entry).into_iter();
    let exit =
        body.find(|&index| is_argument && listing.instructions[index].flow == Flow::Return)?;
    let cause = Moment { address: listing.jump_site(listing.address(exit)), ..state.now };
    Some(Breach::harmful(cause, Kind::TooFewRemoved { removed, wanted, read: state.now.address }))
}

/// A store of compiled C, through a pointer, has hit `slot`. Gives its breach if that is in the
/// function's home space, and no parameter lives there. `old` is the word as it was.
#[inline]
pub fn home_overrun(state: &State, slot: i64, old: Cell) -> Option<Breach> {
    let (call, convention) = (&state.calls.current, state.convention);
    let home = usize::try_from(i64::from(call.extent.values_end) - 1 - slot).ok()?;
    let &register = convention.argument_registers.get(home).filter(|_| convention.home_space)?;
    let is_breach = slot < call.extent.base.into()
        && old.writer < call.serial
        && state.outline.origin(state.now.address)?.part == Part::Body
        && state.outline.origin(call.called.address).is_some()
        && !call.is_library;
    let kind = Kind::Overrun { link: Link::Home(register), victim: call.function };
    is_breach.then(|| Breach::harmful(state.now, kind))
}

#[inline]
fn trespass(state: &State, pointer: Register, slot: i64, access: Access) -> Option<Trespass> {
    let Some(region) = state.convention.region_of(pointer) else {
        return outside_frame(state, slot, access);
    };
    let (activation, extent) = (&state.calls.current, &state.calls.current.extent);
    let pointed = state.shadow.slot(state.registers.value(pointer) as Address);
    match region {
        Region::Arguments if !activation.is_standard && state.depth() > 0 => {
            state.is_untouched(pointer).then_some(Trespass::NoScope)
        }
        // The main program has no frame for a frame pointer to point at.
        _ if !activation.is_standard => None,
        Region::Frame => match outside_frame(state, slot, access) {
            Some(_) if state.is_untouched(pointer) => Some(Trespass::PointerNotSet),
            trespass => trespass,
        },
        Region::FrameIfSet => {
            // Only the code tells it from a pointer to a variable at the caller's edge.
            let edge = i64::from(extent.entry) - 1;
            let is_frame_pointer =
                pointed > edge || pointed == edge && state.function().signature.points_at_entry;
            let is_set =
                !state.is_untouched(pointer) && is_frame_pointer && pointed < state.shadow.height;
            if is_set { outside_frame(state, slot, access) } else { None }
        }
        Region::Arguments => (!extent.has_argument(slot)).then_some(Trespass::PastArguments),
        Region::Locals => {
            let locals = pointed..pointed + i64::from(state.function().reserved_locals);
            (!locals.contains(&slot)).then_some(Trespass::PastLocals)
        }
    }
}

fn outside_frame(state: &State, slot: i64, access: Access) -> Option<Trespass> {
    let (convention, extent) = (state.convention, &state.calls.current.extent);
    if slot >= state.shadow.height {
        return (!may_use_free_word(state, slot, access)).then_some(Trespass::FreeStack);
    }
    let is_handed_over = (extent.values_start.into()..extent.handed_over.into()).contains(&slot);
    if slot >= extent.entry.into() || is_handed_over {
        return None;
    }
    // Words beyond the main program's are nobody's, and course programs do use them.
    let caller = state.calls.caller()?;
    let has_replaced_main = state.calls.current.return_address == caller.return_address;
    if state.depth() == 1 && has_replaced_main {
        return None;
    }
    let holds = state.shadow.cell(slot).holds;
    if slot >= extent.handed_over.into() {
        // Overwriting the return address is for its own rule, and following saved links is fair.
        let is_fair = (holds == Some(Link::ReturnAddress)) == (access == Access::Write);
        return (!is_fair).then_some(Trespass::Linkage);
    }
    if slot >= extent.base.into() {
        let from_arguments = (i64::from(extent.values_start) - 1 - slot) as usize;
        return match convention.caller_pushes.iter().rev().nth(from_arguments) {
            Some(_) if access == Access::Write && convention.result == ResultPlace::Pushed => None,
            Some(&register) if access != Access::Load(register) => Some(Trespass::PastArguments),
            _ => None,
        };
    }
    let function = state.function();
    let reachable = match (convention.removes_arguments, extent.values) {
        (Party::Callee, Some(_)) => 0,
        (Party::Caller, Some(words)) if function.is_declared && !function.is_variadic => {
            words.into()
        }
        // Its code reaches farther than its callers free.
        (Party::Caller, Some(words)) if function.signature.needed.is_some() => words.into(),
        _ => i64::MAX,
    };
    let may_be_argument = slot >= caller.extent.base.into()
        && i64::from(extent.values_end) - slot <= reachable
        && !(state.shadow.cell(slot).writer == caller.serial
            && is_plainly_a_save(state, holds, access));
    (!may_be_argument).then_some(Trespass::Caller)
}

fn may_use_free_word(state: &State, slot: i64, access: Access) -> bool {
    let (stack, beyond) = (&state.shadow.stack, slot - state.shadow.height);
    if beyond < state.convention.words_beyond_stack.into() {
        // What another call has left there is of no use, unless it is a result or a link.
        let cell = state.shadow.cell(slot);
        return access == Access::Write
            || slot < state.calls.current.extent.entry.into()
            || cell.writer == state.calls.current.serial
            || state.convention.result != ResultPlace::Registers && cell.holds.is_none()
            || matches!(access, Access::Load(it) if state.roles.given_back.contains(it));
    }
    // Besides its pushes, a pointer to the first free word pops by moving first.
    stack.points_at == PointsAt::FirstFree
        && match access {
            Access::Write => slot == state.calls.current.extent.entry.into(),
            Access::Load(register) => {
                let roles = &state.roles;
                beyond == 0
                    && (roles.pointers.contains(register) || roles.always_saved.contains(register))
            }
            Access::Read => false,
        }
}

/// A caller may pass on a register that it has not touched, which looks just like saving it.
fn is_plainly_a_save(state: &State, holds: Option<Link>, access: Access) -> bool {
    match holds {
        Some(Link::ReturnAddress) => true,
        Some(Link::Saved(saved)) if state.roles.preserved.contains(saved) && state.depth() > 1 => {
            let is_restore =
                matches!(access, Access::Load(it) if state.roles.given_back.contains(it));
            !state.function().is_typed && (access == Access::Write || is_restore)
        }
        _ => false,
    }
}
