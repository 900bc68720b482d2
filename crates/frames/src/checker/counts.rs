//! Whether a call hands over as many words as its function takes.

use machine::convention::{Link, Party, ResultPlace};

use super::breach::{Breach, Kind};
use crate::state::{Save, State};

/// A call has just begun. Gives its breach, if it hands over too much or too little, and whether
/// that is certain. `stated` is how many words it says that it hands over.
pub fn wrong_count(state: &State, stated: Option<u32>) -> Option<(Breach, bool)> {
    let (call, function) = (&state.calls.current, state.function());
    let (given, wanted) = match stated.map(i64::from) {
        Some(stated) => {
            let pushed = i64::from(call.extent.values_end - call.extent.values_start);
            if stated > pushed {
                let kind = Kind::Unpushed { stated, pushed };
                return Some((Breach::harmful(call.called, kind), true));
            }
            let needed = function.signature.needed?.into();
            // A C function, or one that a lab calls, may leave an argument unused.
            let is_labs = state.case.is_some() && state.depth() == 1;
            if stated > needed && (is_labs || function.compiled.is_some()) {
                return None;
            }
            (stated, needed)
        }
        None if state.convention.removes_arguments == Party::Caller => return None,
        None if function.compiled.is_some() => return None,
        None => {
            let slot = i64::from(state.has_slot(function, ResultPlace::SlotBeforeArguments));
            let wanted = i64::from(function.stack_words?) + slot;
            let marked = i64::from(call.extent.values?) + slot;
            (words_above_saves(state, marked.min(wanted)), wanted)
        }
    };
    let kind = Kind::WrongCount { callee: call.function, given, wanted };
    (given != wanted).then(|| (Breach::harmful(call.called, kind), false))
}

/// How many words, up to `most`, the caller has on the stack above all that it must restore from.
fn words_above_saves(state: &State, most: i64) -> i64 {
    let (depth, calls) = (state.depth() - 1, &state.calls);
    let is_needed = |save: &Save| {
        depth > 0
            && !state.roles.always_saved.contains(save.register)
            && calls.changes_at(depth).iter().any(|it| it.register == save.register)
    };
    // An instruction that saves every register leaves the stack pointer on top of them.
    let is_save = |slot: i64| {
        state.shadow.cell(slot).holds == Some(Link::Saved(state.shadow.stack.pointer))
            || calls.saves_at(depth).iter().any(|it| i64::from(it.slot) == slot && is_needed(it))
    };
    let own = i64::from(calls.at(depth).extent.entry)..calls.current.extent.values_end.into();
    own.rev().take(most as usize).take_while(|&slot| !is_save(slot)).count() as i64
}
