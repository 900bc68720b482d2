//! Mistakes that the machine's scan finds in the code of the functions that have run. They are asked
//! for only when a run ends with nothing else to explain it, so they cost a run nothing.

use machine::{Address, Slip, SlipKind};

use super::breach::{Breach, Kind};
use crate::state::{Moment, State};

/// Those of the functions that are not compiled, with their names.
pub fn find(state: &State) -> Vec<(Breach, &str)> {
    let outline = &state.outline;
    let mut found = Vec::new();
    // A lab's case has no main program.
    for (function, _) in state.functions.iter().skip(state.case.is_some().into()) {
        if outline.origin(function.entry).is_some()
            || outline.is_library(function.entry)
            || function.is_runtime_routine
        {
            continue;
        }
        if let Some(slip) = outline.program.slip(function.entry, state.convention) {
            found.push((breach(state, slip), function.name.as_str()));
        }
    }
    found
}

/// The instruction at `at` has faulted, for want of a value on the stack.
pub fn underflow(state: &State, at: Address) -> Breach {
    breach(state, Slip { at, kind: SlipKind::Underflow })
}

fn breach(state: &State, Slip { at, kind }: Slip) -> Breach {
    Breach::harmful(Moment { address: at, ..state.now }, Kind::Slip(kind))
}
