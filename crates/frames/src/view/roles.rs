//! What a stack word that is no variable is for. A role that cannot be known is [`Role::Unknown`].

use machine::convention::{Link, Part, Party, Region, ResultPlace};
use machine::{Address, Register, Word};

use crate::role::Role;
use crate::state::{Moment, State, WHOLE_WORD};
use crate::variables::own_height;

/// The role of `slot` in the frame at `depth`.
pub fn of(state: &State, depth: usize, slot: i64) -> Role {
    match slot < state.calls.at(depth).extent.entry.into() {
        true => handed_over(state, depth, slot),
        false => own(state, depth, slot),
    }
}

pub fn of_link(state: &State, depth: usize, link: Link) -> Role {
    match link {
        Link::ResultSlot => Role::Result,
        Link::ReturnAddress => {
            Role::ReturnAddress((depth > 0).then_some(state.calls.at(depth).returns_after))
        }
        Link::Saved(register) if was_pointer(state, depth, register) => {
            Role::SavedPointer(register)
        }
        Link::Saved(register) => Role::SavedRegister(register),
        Link::ScopeSize => Role::ScopeSize,
        Link::Home(register) => Role::Home(register),
    }
}

/// Whether `register` is a stack or frame pointer while it holds this `value`, `written` then. Some
/// conventions let a function that needs no frame pointer use that register like any other.
pub fn is_pointer(state: &State, register: Register, value: Word, written: Moment) -> bool {
    match (state.convention.region_of(register), state.outline.origin(written.address)) {
        (Some(Region::FrameIfSet), Some(origin)) => {
            origin.part == Part::Prologue && !state.outline.debug.is_home(register, written.address)
        }
        (Some(Region::FrameIfSet), None) => {
            let slot = state.shadow.slot(value as Address);
            (state.shadow.floor - 1..=state.shadow.height).contains(&slot)
        }
        (region, _) => region.is_some(),
    }
}

/// Whether `register` was one of those when the function at `depth` was called.
fn was_pointer(state: &State, depth: usize, register: Register) -> bool {
    let now = state.registers[register];
    match state.calls.changes_at(depth).iter().find(|it| it.register == register) {
        Some(change) => is_pointer(state, register, change.old, change.old_written),
        None => is_pointer(state, register, now.value, now.written),
    }
}

/// A word that was there when the function started.
fn handed_over(state: &State, depth: usize, slot: i64) -> Role {
    let (convention, activation) = (state.convention, state.calls.at(depth));
    let (start, end) =
        (i64::from(activation.extent.values_start), i64::from(activation.extent.values_end));
    let link = if slot < start {
        convention.before_arguments(true).rev().nth((start - 1 - slot) as usize)
    } else if slot < end {
        let home = convention.argument_registers.get((end - 1 - slot) as usize);
        return match home {
            Some(&register) if convention.home_space => Role::Home(register),
            _ if convention.platform.allocates_locals == Party::Callee => Role::Unused,
            _ if state.shadow.cell(slot).unset == WHOLE_WORD => Role::Unused,
            _ if state.function_at(depth).compiled.is_some() => Role::Temporary,
            _ => Role::Local,
        };
    } else if activation.is_standard {
        let has_slot = activation.extent.handed_over > activation.extent.values_end;
        convention
            .after_arguments(has_slot && convention.result == ResultPlace::SlotAfterArguments)
            .nth((slot - end) as usize)
    } else {
        state.shadow.cell(slot).holds.filter(|&link| link == Link::ReturnAddress)
    };
    link.map_or(Role::Unknown, |link| of_link(state, depth, link))
}

/// A word that the function allocated itself.
fn own(state: &State, depth: usize, slot: i64) -> Role {
    let (convention, activation) = (state.convention, state.calls.at(depth));
    let is_compiled = state.function_at(depth).compiled.is_some();
    if let Some(link) = own_link(state, depth, slot) {
        return of_link(state, depth, link);
    }
    if is_compiled && !convention.fixed_frames && state.shadow.cell(slot).unset == WHOLE_WORD {
        return Role::Unused;
    }
    if convention.fixed_frames {
        return match state.shadow.cell(slot).unset {
            WHOLE_WORD => home_at(state, depth, slot).map_or(Role::Unused, Role::Home),
            _ if is_compiled => Role::Temporary,
            _ => Role::Local,
        };
    }
    // What lies under the saved registers is there for as long as they are.
    let saves = state
        .calls
        .saves_at(depth)
        .iter()
        .filter(|save| state.roles.preserved.contains(save.register));
    let is_under_saves = saves.map(|save| i64::from(save.slot)).max() > Some(slot);
    match activation.is_standard {
        true if is_under_saves && !is_compiled => Role::Local,
        false if depth > 0 && activation.extent.values.is_some() => Role::Unknown,
        _ => Role::Temporary,
    }
}

/// What the function has saved in one of its own words.
fn own_link(state: &State, depth: usize, slot: i64) -> Option<Link> {
    let (convention, link) = (state.convention, state.shadow.cell(slot).holds?);
    let Link::Saved(register) = link else { return Some(link) };
    let function = state.function_at(depth);
    // It stores every register that may bring an argument, whether this call has filled it or not.
    if function.is_variadic && convention.argument_registers.contains(&register) {
        return Some(Link::Home(register));
    }
    let is_in_assembly = function.compiled.is_none();
    // The main program has no caller to save for, unless the system counts as one.
    let has_caller = depth > 0 || convention.platform.link_register.is_some();
    let is_kept =
        state.roles.preserved.contains(register) && convention.platform.restores == Party::Callee;
    let is_save = has_caller && is_kept
        || depth > 0
            && is_in_assembly
            && !convention.preserved.is_empty()
            && convention.platform.restores == Party::Callee;
    // A register that is pushed for a coming call is not being saved yet.
    (is_save && !convention.caller_pushes.contains(&register)).then_some(link)
}

/// The register whose home `slot` is, if the function makes calls and leaves the newest words of
/// its frame alone, one for each argument register.
fn home_at(state: &State, depth: usize, slot: i64) -> Option<Register> {
    let (convention, activation, top) =
        (state.convention, state.calls.at(depth), own_height(state, depth));
    let registers = &convention.argument_registers[..convention.home_words() as usize];
    let is_left = |slot| {
        let cell = state.shadow.cell(slot);
        slot >= activation.extent.entry.into()
            && (cell.unset == WHOLE_WORD || cell.writer > activation.serial)
    };
    let makes_calls = depth < state.depth()
        || convention.platform.link_register.is_some_and(|link| activation.saved.contains(link));
    if !makes_calls || !(top - registers.len() as i64..top).all(is_left) {
        return None;
    }
    registers.get((top - 1 - slot) as usize).copied()
}
