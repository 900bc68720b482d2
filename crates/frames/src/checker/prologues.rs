//! Prologues that have gone wrong. None is a breach in itself: they are looked for once one has shown.

use machine::{Address, Flow, Register};

use super::breach::{Breach, Kind};
use crate::Outline;
use crate::state::{Moment, Save, State};

/// The start of the function whose first few instructions `address` lies among, if any.
pub fn around(outline: &Outline, address: Address) -> Option<Address> {
    const LONGEST_PROLOGUE: u32 = 8;
    let stride = 1 << outline.listing().stride_bits;
    let earlier = (1..=LONGEST_PROLOGUE).map(|back| address.wrapping_sub(back * stride));
    let mut straight = earlier.take_while(|&at| outline.flow(at) == Some(Flow::Next));
    straight.find(|&at| {
        outline.called.contains(&at) || outline.is_labelled(at) && outline.is_after_an_end(at)
    })
}

/// The innermost call, if it skipped the start of its function.
pub fn skipped(state: &State) -> Option<Breach> {
    let target = state.function().entry;
    let entry = around(&state.outline, target)
        .filter(|&it| state.depth() > 0 && it != state.functions[0].entry)?;
    Some(Breach::harmful(state.calls.current.called, Kind::PastPrologue { entry, target }))
}

/// The function at `depth`, if it has saved a register in a word of its caller's.
fn save_in_caller(state: &State, depth: usize) -> Option<Breach> {
    let (extent, function) = (state.calls.at(depth).extent, state.function_at(depth));
    let callers = extent.entry - state.convention.home_words() as i32;
    let is_astray =
        |save: &&Save| state.roles.given_back.contains(save.register) && save.slot < callers;
    // A word far from the stack is a variable, which is another mistake.
    let mut saves = state.calls.saves_at(depth).iter().filter(is_astray);
    let save = saves.find(|save| depth > 0 && state.shadow.is_live(save.slot.into()))?;
    let kind = Kind::SavedInCaller { register: save.register };
    function.compiled.is_none().then(|| Breach::harmful(save.at, kind))
}

/// Where the function at `depth` has set a required frame pointer, and by how many words that is
/// higher on the stack than the convention has it.
fn setting(state: &State, depth: usize) -> Option<(Moment, Register, i64)> {
    let (convention, calls) = (state.convention, &state.calls);
    let pointer = convention.required_frame_pointer()?;
    convention.platform.link_register.filter(|_| state.function_at(depth).compiled.is_none())?;
    let change_at = |depth| calls.changes_at(depth).iter().find(|it| it.register == pointer);
    let (set, later) = (change_at(depth)?.at, (depth + 1..=state.depth()).find_map(change_at));
    let now = state.registers[pointer];
    let (value, written) = later.map_or((now.value, now.written), |it| (it.old, it.old_written));
    let on_entry = convention.stack.pointer_at(calls.at(depth).extent.entry.into());
    let wanted = on_entry.wrapping_add(convention.frame_pointer_offset);
    let words = convention.stack.height(value) - convention.stack.height(wanted);
    (written == set).then_some((set, pointer, words))
}

/// Courses whose frame pointers are off by more than a word have them so on purpose.
fn misplaced_pointer(state: &State, depth: usize) -> Option<Breach> {
    let (set, pointer, words) = setting(state, depth).filter(|it| it.2.abs() == 1)?;
    Some(Breach::harmful(set, Kind::MisplacedPointer { pointer, words }))
}

/// What in the innermost prologue has made an access miss its word. A frame pointer is blamed only
/// if the caller has shown that this course sets it as the convention says.
pub fn behind_stray_access(state: &State) -> Option<Breach> {
    let depth = state.depth();
    let is_course_exact = || setting(state, depth.saturating_sub(1)).is_some_and(|it| it.2 == 0);
    save_in_caller(state, depth).or(misplaced_pointer(state, depth).filter(|_| is_course_exact()))
}

/// What is wrong with the outermost calls of a run that has gone on to fault, or never to end.
/// Some courses build their frames so on purpose. So the function must be the one that the run is
/// stuck in, and no call of it may have come back.
pub fn outermost_mistake(state: &State) -> Option<Breach> {
    const OUTERMOST_CALLS: usize = 8;
    let mistake = |depth| save_in_caller(state, depth).or(misplaced_pointer(state, depth));
    let function = state.calls.current.function;
    let own = || (1..=state.depth()).filter(|&depth| state.calls.at(depth).function == function);
    if state.functions.calls(function) > own().count() as u64 {
        return None;
    }
    own().take(OUTERMOST_CALLS).find_map(mistake)
}
