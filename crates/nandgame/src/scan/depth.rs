//! How many working values a function has on the stack at each instruction, where its code shows it.
//!
//! Nothing stops a pop from taking a local, or what lies under the stack, so a run does not tell.

use std::collections::HashMap;

use machine::{Address, Flow, Listing, Slip, SlipKind};

/// What an instruction, or the macro that starts with it, does to the stack.
#[derive(Clone, Copy, Debug)]
pub enum Change {
    By(i32),
    /// As `INIT_STACK` or `FUNCTION`, it leaves no working values. Control goes on at `next`.
    Starts {
        next: Address,
    },
    Calls {
        arguments: u16,
        next: Address,
    },
    Returns,
    Unknown,
}

/// The first pop that finds no working value, if all paths agree on how many there are.
pub fn underflow(
    changes: &HashMap<Address, Change>,
    entry: Address,
    listing: &Listing,
) -> Option<Slip> {
    const MOST_VISITS: usize = 1 << 14;
    let (mut depths, mut first) = (HashMap::new(), None);
    // The depth is unknown until the stack is set up.
    let mut pending = vec![(entry, None::<i32>)];
    while let Some((at, depth)) = pending.pop() {
        let Some(instruction) = listing.instructions.get(at as usize) else { continue };
        match depths.insert(at, depth) {
            Some(known) if known == depth => continue,
            None if depths.len() < MOST_VISITS => {}
            _ => return None,
        }
        let change = changes.get(&at).copied().unwrap_or(Change::By(0));
        let (taken, given, next) = match change {
            Change::By(words) => ((-words).max(0), words.max(0), at + 1),
            Change::Starts { next } if depth.is_none() => {
                pending.push((next, Some(0)));
                continue;
            }
            Change::Calls { arguments, next } => (arguments.into(), 1, next),
            Change::Returns => (1, 0, at),
            Change::Starts { .. } | Change::Unknown => return None,
        };
        if taken > 0 && depth? < taken {
            first = first.or(Some(at));
        }
        let depth = depth.map(|depth| depth - taken + given);
        match (change, instruction.flow) {
            (Change::Returns, _) => {}
            (Change::Calls { .. }, _) | (_, Flow::Next) => pending.push((next, depth)),
            (_, Flow::Jump(Some(target))) => pending.push((target, depth)),
            // A macro's routine has no source, and the path is not followed beyond it.
            (_, Flow::Branch(Some(target))) if listing.span(target).is_none() => {}
            (_, Flow::Branch(Some(target))) => pending.extend([(target, depth), (next, depth)]),
            (_, Flow::Halt) => {}
            _ => return None,
        }
    }
    first.map(|at| Slip { at, kind: SlipKind::Underflow })
}
