//! A local that is declared in a loop is a new one in each round, though its home is the old one.
//! Nothing in the code shows that, so the compiler says where each round ends, and for which locals.

use std::collections::HashMap;

use crate::ir::{Declared, Definition, Location, Place, Step, Variable};

/// No more locals than this are declared anew by one jump.
const MOST_RENEWED: usize = 64;

/// Whether the first step in a local's scope gives all of it a value, and nothing else can. Its old
/// value then has to be hidden only during that step, which costs a run nothing.
pub fn is_set_at_once(definition: &Definition, local: &Declared, variable: Variable) -> bool {
    let first = definition.body.get(local.scope.start).map(|entry| &entry.step);
    let Some(Step::Assign(Place { location, .. }, _)) = first else { return false };
    matches!(*location, Location::Named { variable: set, is_shared: false, .. } if set == variable)
}

/// Each entry that jumps back over the declarations of any other locals, with those locals' indices.
pub fn round_ends(definition: &Definition) -> Vec<(usize, Vec<usize>)> {
    let mut locals = Vec::new();
    for (index, local) in definition.locals.iter().enumerate() {
        let is_shown = !local.is_temporary && !local.scope.is_empty();
        if is_shown && !is_set_at_once(definition, local, Variable::Local(index)) {
            locals.push((local.scope.start, index));
        }
    }
    let (mut loop_starts, mut ends) = (HashMap::new(), Vec::new());
    for (index, entry) in definition.body.iter().enumerate() {
        match &entry.step {
            Step::LoopStart(label) => _ = loop_starts.insert(label, index),
            Step::Jump(target) | Step::Branch { target, .. } => {
                let Some(&start) = loop_starts.get(target) else { continue };
                let later = &locals[locals.partition_point(|&(declared, _)| declared <= start)..];
                let inside = later.iter().take_while(|&&(declared, _)| declared <= index);
                let renewed: Vec<_> = inside.take(MOST_RENEWED).map(|&(_, local)| local).collect();
                if !renewed.is_empty() {
                    ends.push((index, renewed));
                }
            }
            _ => {}
        }
    }
    ends
}
