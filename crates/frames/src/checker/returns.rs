//! `stack-balance` and `preserved-register`: what a call must leave as it found it.

use machine::Address;
use machine::convention::{Abi, Link, Party, ResultPlace};

use super::breach::{Breach, Evidence, Kind, Loss};
use super::clues::Clues;
use crate::state::{Change, Moment, State};

fn imbalance(at: Moment, excess: i64, shown_by: Evidence) -> Option<Breach> {
    (excess != 0).then(|| Breach::harmful(at, Kind::Imbalance { excess, shown_by }))
}

/// A return begins at `at`, on a machine whose return instruction pops the linkage.
#[inline(always)]
pub fn words_at_return(state: &State, at: Moment) -> Option<Breach> {
    let wanted = state.convention.platform.words_at_return?;
    let own = state.shadow.height - i64::from(state.calls.current.extent.entry);
    imbalance(at, own - i64::from(wanted), Evidence::OwnWords { own, wanted })
}

/// What functions leave on the stack where neither their calls nor their code say: each is held to
/// what its first return left.
#[derive(Clone, Default)]
pub struct Balances(Vec<Option<i64>>);

impl Balances {
    /// Compares the stack's height with what the convention demands once a call is over.
    #[inline(always)]
    pub fn check(&mut self, state: &State, at: Moment) -> Option<Breach> {
        imbalance(at, self.excess(state), Evidence::Pointer)
    }

    #[inline(always)]
    fn excess(&mut self, state: &State) -> i64 {
        let (convention, function, extent) =
            (state.convention, state.function(), &state.calls.current.extent);
        let left = state.shadow.height - i64::from(extent.handed_over);
        let Some(caller) = state.calls.caller() else { return left };
        let result = match convention.result {
            ResultPlace::Pushed if convention.platform.link_register.is_none() => 1,
            ResultPlace::Pushed if function.is_declared => function.has_result.into(),
            ResultPlace::Pushed if convention.removes_arguments == Party::Caller => {
                return left - self.learnt(state, left.clamp(0, 1));
            }
            ResultPlace::Pushed => function.has_result.into(),
            _ => 0,
        };
        if convention.removes_arguments == Party::Caller {
            return left - result;
        }
        let links = convention.caller_pushes.len() as i64;
        let removed = result - left - links;
        let handed_over =
            extent.values.map_or_else(|| self.learnt(state, removed.max(0)), i64::from);
        // It cannot be right to remove more than the caller has.
        let available = i64::from(extent.values_end) - links - i64::from(caller.extent.entry);
        handed_over.min(available.max(0)) - removed
    }

    fn learnt(&mut self, state: &State, now: i64) -> i64 {
        let function = state.calls.current.function as usize;
        self.0.resize(self.0.len().max(function + 1), None);
        *self.0[function].get_or_insert(now)
    }
}

/// A return has faulted: perhaps it was to remove more values than its caller had.
pub fn failed_return(state: &State) -> Option<Breach> {
    let activation = &state.calls.current;
    let (extent, at) = (activation.extent, Moment { address: activation.leaving?, ..state.now });
    let missing = i64::from(extent.values?) - i64::from(extent.values_end - extent.values_start);
    let is_callees_job = state.convention.removes_arguments == Party::Callee;
    imbalance(at, if is_callees_job { -missing.max(0) } else { 0 }, Evidence::FailedReturn)
}

/// The stack pointer is about to be popped from `slot`, as by `POPR`. The word in which it
/// was saved shows how far off the stack is.
pub fn shifted_restore(state: &State, slot: i64) -> Option<Breach> {
    const FARTHEST: i64 = 16;
    if slot != state.shadow.height - 1 {
        return None;
    }
    let value = state.shadow.cell(slot).value;
    let holds_pointer = |&slot: &i64| {
        let cell = state.shadow.cell(slot);
        cell.holds == Some(Link::Saved(state.shadow.stack.pointer))
            && cell.writer == state.calls.current.serial
    };
    let mut nearby = (0..=FARTHEST).flat_map(|distance| [slot - distance, slot + distance]);
    let saved =
        nearby.find(holds_pointer).filter(|&saved| state.shadow.cell(saved).value != value)?;
    imbalance(state.now, slot - saved, Evidence::ShiftedRestore)
}

/// The stack pointer is about to be loaded from `slot`. A switch of stacks looks the same, so this
/// is only a suspect, and none if the new stack is an argument.
pub fn unsaved_pointer(state: &State, slot: i64) -> Option<Breach> {
    let (cell, shadow) = (state.shadow.cell(slot), &state.shadow);
    let frame = i64::from(state.calls.current.extent.entry)..=shadow.height;
    let is_saved = cell.holds == Some(Link::Saved(shadow.stack.pointer))
        || state.calls.current.extent.has_argument(slot)
        || frame.contains(&shadow.stack.height(cell.value));
    (state.depth() > 0 && !is_saved).then(|| Breach::harmful(state.now, Kind::UnsavedPointer))
}

/// Blames `cause` if the stack pointer is off a word boundary.
#[inline(always)]
pub fn misaligned(state: &State, clues: &Clues, cause: Moment) -> Option<Breach> {
    let stack = &state.shadow.stack;
    let is_aligned = stack.is_aligned(state.registers.value(stack.pointer));
    (!is_aligned).then(|| Breach::harmful(cause, Kind::Misaligned { since: clues.misaligned_at }))
}

/// The innermost function is about to make a call, at `at`.
pub fn odd_frame(state: &State, at: Moment) -> Option<Breach> {
    let (alignment, word) =
        (state.convention.stack_alignment, state.convention.platform.layout.word_size);
    if alignment == word || state.depth() == 0 {
        return None;
    }
    let size = (state.shadow.height - i64::from(state.calls.current.extent.entry)) as u32 * word;
    let breach = Breach { cause: at, kind: Kind::OddFrame { size }, is_harmless: true };
    (!size.is_multiple_of(alignment)).then_some(breach)
}

/// A course that has only singles saves them with `fsw`, and `flw` then fills the register's high
/// half with ones. That loses nothing unless the program has put something there.
#[cold]
pub fn only_pads_a_single(state: &State, change: &Change) -> bool {
    let platform = state.convention.platform;
    platform.abi == Abi::Ilp32
        && platform.is_high_half(change.register)
        && change.old_writer == 0
        && state.registers.value(change.register) == !0
}

/// The register of `change` has not come back from the call that returned at `returned`.
pub fn clobbered(state: &State, clues: &Clues, change: Change, returned: Address) -> Breach {
    let (cause, loss) = match state.convention.platform.restores {
        Party::Callee => loss_of(state, clues, &change),
        Party::Caller => (state.calls.current.called, Loss::Unknown),
    };
    // It does harm once the caller uses the register. Every access uses a frame pointer.
    let is_harmless = state.convention.required_frame_pointer() != Some(change.register)
        && state.convention.platform.restores == Party::Callee;
    Breach { cause, kind: Kind::Clobbered { change, loss, returned }, is_harmless }
}

/// A return, made at `at`, goes to `target`, which is not where the call came from.
pub fn stray_return(state: &State, clues: &Clues, at: Moment, target: Address) -> Breach {
    let link = state.convention.platform.link_register;
    let (cause, loss) = match (clues.overwrite_of(Link::ReturnAddress, state), link) {
        (Some(store), _) => (store, Loss::SaveOverwritten),
        (None, Some(link)) if let Some(change) = state.calls.change_of(link) => {
            loss_of(state, clues, change)
        }
        (None, _) => (at, Loss::Unknown),
    };
    Breach::harmful(cause, Kind::StrayReturn { target, loss })
}

/// Which instruction lost the value that the register of `change` had on entry, and how.
fn loss_of(state: &State, clues: &Clues, change: &Change) -> (Moment, Loss) {
    let (register, last) = (change.register, state.registers[change.register]);
    if let Some(store) = clues.overwrite_of(Link::Saved(register), state) {
        return (store, Loss::SaveOverwritten);
    }
    let (shadow, extent) = (&state.shadow, state.calls.current.extent);
    let save = state.calls.save_at(state.depth(), register);
    if save.is_some_and(|save| shadow.get(save.slot.into()).is_none()) {
        return (change.at, Loss::SavedOffStack);
    }
    let saved = save.map(|save| shadow.stack.address(save.slot.into()));
    let is_restore = |&address: &Address| {
        let (slot, cell) = (shadow.slot(address), shadow.cell(shadow.slot(address)));
        let is_near = (slot >= extent.base.into() || save.is_some()) && shadow.get(slot).is_some();
        // With no save to go by, a load of an argument or of a variable is only a load.
        let is_no_value = cell.unset != 0 || cell.holds.is_some();
        // A first write is more likely the register's first use, unless it can be of no use.
        let may_be_restore = last.written != change.at
            || cell.unset != 0
            || Some(register) == state.convention.platform.link_register;
        is_near
            && may_be_restore
            && Some(address) != saved
            && !extent.has_argument(slot)
            && (save.is_some() || is_no_value)
    };
    let loaded = last.source.filter(|_| last.writer == state.calls.current.serial);
    match (loaded.filter(is_restore), save) {
        (Some(loaded), _) => (last.written, Loss::WrongWord { loaded, saved }),
        (None, Some(save)) => (save.at, Loss::NotRestored(change.at.address)),
        (None, None) => (change.at, Loss::NeverSaved),
    }
}

/// The slot that the caller has reserved for a result, if the call that is ending never wrote it.
#[inline(always)]
pub fn unwritten_result(state: &State) -> Option<i64> {
    let (activation, function) = (&state.calls.current, state.function());
    let extent = &activation.extent;
    let slot = match state.convention.result {
        ResultPlace::SlotAfterArguments => i64::from(extent.handed_over) - 1,
        _ => i64::from(extent.values_start) - 1 - state.convention.caller_pushes.len() as i64,
    };
    let cell = state.shadow.cell(slot);
    // Where the function's code shows no result, a zero under the arguments was meant for one.
    let is_reserved = function.has_result && slot >= extent.base.into()
        || cell.is_new && cell.value == 0 && !function.is_declared;
    let is_untouched =
        cell.writer < activation.serial && cell.unset == 0 && !function.signature.builds_result;
    (is_untouched && is_reserved && extent.values.is_some() && state.shadow.is_live(slot))
        .then_some(slot)
}
