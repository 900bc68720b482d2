//! `outside-frame`: which slots a function may name through the stack and frame pointers.

use machine::convention::{Link, Party, PointsAt, Region, ResultPlace};
use machine::{Access, Address, Register};

use super::breach::{Breach, Kind, Trespass};
use crate::state::{Moment, State};

/// Settles nearly every access, and leaves the rest to [`check`].
#[inline(always)]
pub fn is_plainly_fair(state: &State, pointer: Register, slot: i64) -> bool {
    if !state.roles.pointers.contains(pointer) {
        return true;
    }
    let extent = &state.calls.current.extent;
    if !state.roles.frame_wide.contains(pointer) {
        let is_argument = extent.has_argument(slot) && !state.roles.locals_only.contains(pointer);
        return is_argument && slot < state.shadow.height;
    }
    let lowest = || match state.convention.caller_pushes.is_empty() {
        true => extent.base,
        false => extent.values_start,
    };
    let is_handed_over = || slot < extent.handed_over.into() && slot >= lowest().into();
    slot < state.shadow.height && (slot >= extent.entry.into() || is_handed_over())
}

pub fn check(state: &State, pointer: Register, address: Address, access: Access) -> Option<Breach> {
    let slot = state.shadow.slot(address);
    let trespass = trespass(state, pointer, slot, access)?;
    // A free word keeps what is stored in it until a call, or the function itself, takes it.
    let is_intact =
        access == Access::Write || state.shadow.cell(slot).writer == state.calls.current.serial;
    let entered =
        Moment { step: state.calls.current.called.step + 1, address: state.function().entry };
    Some(Breach {
        cause: if trespass == Trespass::PointerNotSet { entered } else { state.now },
        kind: Kind::Trespass { trespass, pointer, address, access },
        is_harmless: trespass == Trespass::FreeStack && is_intact,
    })
}

fn trespass(state: &State, pointer: Register, slot: i64, access: Access) -> Option<Trespass> {
    let Some(region) = state.convention.region_of(pointer) else {
        return outside_frame(state, pointer, slot, access);
    };
    let (activation, extent) = (&state.calls.current, &state.calls.current.extent);
    let pointed = state.shadow.slot(state.registers.value(pointer) as Address);
    match region {
        Region::Arguments if !activation.is_standard && state.depth() > 0 => {
            state.is_untouched(pointer).then_some(Trespass::NoScope)
        }
        // The main program has no frame for a frame pointer to point at.
        _ if !activation.is_standard => None,
        Region::Frame => match outside_frame(state, pointer, slot, access) {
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
            if is_set { outside_frame(state, pointer, slot, access) } else { None }
        }
        Region::Arguments => (!extent.has_argument(slot)).then_some(Trespass::PastArguments),
        Region::Locals => {
            let locals = pointed..pointed + i64::from(state.function().reserved_locals);
            (!locals.contains(&slot)).then_some(Trespass::PastLocals)
        }
    }
}

fn outside_frame(state: &State, pointer: Register, slot: i64, access: Access) -> Option<Trespass> {
    let (convention, extent) = (state.convention, &state.calls.current.extent);
    if slot >= state.shadow.height {
        return (!may_use_free_word(state, pointer, slot, access)).then_some(Trespass::FreeStack);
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
        _ => i64::MAX,
    };
    let may_be_argument = slot >= caller.extent.base.into()
        && i64::from(extent.values_end) - slot <= reachable
        && !(state.shadow.cell(slot).writer == caller.serial
            && is_plainly_a_save(state, holds, access));
    (!may_be_argument).then_some(Trespass::Caller)
}

fn may_use_free_word(state: &State, pointer: Register, slot: i64, access: Access) -> bool {
    let (stack, beyond) = (&state.shadow.stack, slot - state.shadow.height);
    if beyond < state.convention.words_beyond_stack.into() {
        return true;
    }
    // A pointer to the first free word pushes by storing first, and pops by moving first.
    stack.points_at == PointsAt::FirstFree
        && match access {
            Access::Write => {
                pointer == stack.pointer || slot == state.calls.current.extent.entry.into()
            }
            Access::Load(register) => {
                beyond == 0 && (state.roles.pointers | state.roles.always_saved).contains(register)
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
