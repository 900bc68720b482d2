//! Open calls as people write them, with the values that they were entered with: `gcd(48, 18)`.

use std::fmt;

use machine::Address;
use machine::convention::{Base, Value};

use crate::passing::Passing;
use crate::pointers::{Lineage, Pointers};
use crate::state::{Serial, State};
use crate::words::guessed;

/// A function with its arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Invocation {
    pub function: String,
    /// None where their number is not known.
    pub arguments: Option<Vec<Value>>,
    /// The calling instruction. The main program has none.
    pub called_from: Option<Address>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ChainLink {
    Call(Invocation),
    /// So many calls, to these functions, left out.
    Folded {
        calls: usize,
        functions: Vec<String>,
    },
}

impl fmt::Display for Invocation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.function)?;
        let arguments = match (&self.arguments, self.called_from) {
            (_, None) => return Ok(()),
            (None, _) => return out.write_str("(…)"),
            (Some(arguments), _) => arguments,
        };
        out.write_str("(")?;
        for (index, argument) in arguments.iter().enumerate() {
            write!(out, "{}{}", if index == 0 { "" } else { ", " }, argument.brief())?;
        }
        out.write_str(")")
    }
}

impl fmt::Display for ChainLink {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            ChainLink::Call(call) => call.fmt(out),
            ChainLink::Folded { calls, functions } => {
                write!(out, "… {calls} more calls of {}", functions.join(", "))
            }
        }
    }
}

/// The arguments of the open call at `depth`, with what they point at as `pointers` loads it.
pub fn arguments(pointers: &Pointers, depth: usize) -> Option<Vec<Value>> {
    let (state, passing) = (pointers.state, Passing::of(pointers.state, depth)?);
    let argument = |index: usize| {
        let mut value = passing.argument(index);
        let lineage = Lineage { depth, bases: &[Base::Argument(index)] };
        pointers.explain(&passing.types[index], &mut value, lineage);
        if state.function_at(depth).is_typed { value } else { guessed(state, value) }
    };
    Some((0..passing.types.len()).map(argument).collect())
}

/// The open call at `depth`, where 0 is the main program. The instruction at `next` is next to run.
pub fn invocation(state: &State, next: Address, depth: usize) -> Invocation {
    let (function, serial) = (state.function_at(depth), state.calls.at(depth).serial);
    let load = |address, size| load_unchanged(state, serial, address, size);
    let arguments = match state.texts.of(serial) {
        Some(kept) => Some(kept.to_vec()),
        None => arguments(&Pointers { state, next, load: &load }, depth),
    };
    let name = match depth {
        0 if state.case.is_some() => "the case",
        0 if state.has_called_main => "start-up",
        _ => &function.name,
    };
    let called_from = (depth > 0).then_some(state.calls.at(depth).called.address);
    Invocation { function: name.into(), arguments, called_from }
}

/// The user's open calls, innermost first, with the middle of a long chain folded.
pub fn chain(state: &State) -> Vec<ChainLink> {
    const INNER: usize = 3;
    /// Enough to see a recursion go past its base case.
    const OUTER: usize = 5;
    const MOST_NAMES: usize = 4;
    let outermost = 1 + usize::from(state.has_called_main);
    let depths: Vec<usize> = (outermost..=state.depth())
        .rev()
        .filter(|&depth| !state.calls.at(depth).is_library)
        .collect();
    let call = |&depth: &usize| ChainLink::Call(invocation(state, state.now.address, depth));
    if depths.len() < INNER + OUTER + 2 {
        return depths.iter().map(call).collect();
    }
    let (inner, rest) = depths.split_at(INNER);
    let (folded, outer) = rest.split_at(rest.len() - OUTER);
    let mut functions: Vec<String> = Vec::new();
    for name in folded.iter().map(|&depth| &state.function_at(depth).name) {
        if functions.len() < MOST_NAMES && !functions.contains(name) {
            functions.push(name.clone());
        }
    }
    let fold = ChainLink::Folded { calls: folded.len(), functions };
    inner.iter().map(call).chain([fold]).chain(outer.iter().map(call)).collect()
}

/// What is known to be as it was when call `serial` began: the words of the stack that have not been
/// written since, and the string literals.
fn load_unchanged(state: &State, serial: Serial, address: Address, size: u32) -> Option<u64> {
    let (layout, shadow) = (state.convention.platform.layout, &state.shadow);
    let slot = shadow.slot(address);
    if shadow.is_live(slot) {
        if shadow.cell(slot).writer >= serial {
            return None;
        }
        return layout.load(address, size, |word| shadow.word(shadow.slot(word)));
    }
    state.outline.debug.literals.iter().find_map(|(start, text)| {
        let code = text.get((address.checked_sub(*start)? / size) as usize)?;
        Some(u64::from(*code))
    })
}
