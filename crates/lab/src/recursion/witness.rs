//! The outermost calls that a function is judged by, and what they may show.

use std::collections::HashSet;

use machine::Address;

use super::record::{Descent, FirstCall, OuterCall};
use crate::Case;
use crate::assembled::Assembled;
use crate::verdict::Verdict;

/// One case, the program that it ran, and how that went.
pub(crate) struct Run<'a> {
    pub case: &'a Case,
    pub assembled: &'a Assembled<'a>,
    pub verdict: &'a Verdict,
}

/// What is found in place of recursion.
#[derive(Clone, Copy)]
pub(super) enum Substitute {
    Nothing,
    /// The inner call here makes no difference.
    Unused(Address),
    /// The inner call here only supplies a constant.
    Token(Address),
    /// The inner call here only gives back an argument.
    Echo(Address),
    /// The inner call here never makes another.
    OneStep(Address),
    Loop(Address),
    Table(Address),
    /// The code here, which no recursion runs, finds the answer.
    Formula(Address),
}

/// An outermost call in a run that has ended properly.
pub(super) struct Witness<'a> {
    pub run: &'a Run<'a>,
    pub call: &'a OuterCall,
    /// Those that count as the function's own.
    pub descents: Vec<&'a Descent>,
}

/// For the function at this position of the rule. The shortest runs come first.
pub(super) fn witnesses<'a>(runs: &[&'a Run<'a>], position: usize) -> Vec<Witness<'a>> {
    let sound = runs.iter().filter(|run| !run.verdict.is_broken);
    let calls =
        sound.flat_map(|&run| run.verdict.outer_calls[position].iter().map(move |it| (run, it)));
    let loops: HashSet<_> =
        calls.clone().flat_map(|(_, call)| &call.loops).map(|it| it.at).collect();
    // A chain of calls that a loop starts again and again, such as a multiplication, leaves the
    // work to the loop. A search or a flood fill does not.
    let serves_a_loop =
        |it: &Descent| !it.branches && it.started_at.is_some_and(|site| loops.contains(&site));
    // A call with the same arguments gets further only through a global. That shows in a result
    // that is built on, or in a depth that goes with the input.
    let repeating = calls.clone().flat_map(|(_, call)| &call.descents).filter(|it| !it.asks_anew);
    let depths: Vec<_> = repeating.map(|it| it.depth).collect();
    let has_one_depth = depths.len() > 1 && depths.iter().all(|&depth| depth == depths[0]);
    let puts_off = |it: &Descent, call: &OuterCall| {
        !it.asks_anew && call.hands_on(it) && (has_one_depth || call.lookup.is_some())
    };
    let witness = |(run, call): (_, &'a OuterCall)| Witness {
        run,
        call,
        descents: call
            .descents
            .iter()
            .filter(|it| !serves_a_loop(it) && !puts_off(it, call))
            .collect(),
    };
    let mut witnesses: Vec<_> = calls.map(witness).collect();
    witnesses.sort_by_key(|witness| witness.run.verdict.steps);
    witnesses
}

impl Witness<'_> {
    /// An inner call makes an inner call in turn, which no token call needs to.
    pub fn is_deep(&self) -> bool {
        self.depth() >= 2
    }

    pub fn depth(&self) -> u32 {
        self.descents.iter().map(|descent| descent.depth).max().unwrap_or(0)
    }

    pub fn first_calls(&self) -> impl Iterator<Item = &FirstCall> {
        self.descents.iter().flat_map(|descent| &descent.first_calls)
    }

    pub fn loop_or_table(&self) -> Option<Substitute> {
        let repeated = self.call.loops.first().map(|it| Substitute::Loop(self.call.blame(it.at)));
        repeated.or(self.call.lookup.map(Substitute::Table))
    }

    /// Where one of its inner calls is made.
    pub fn site(&self) -> Option<Address> {
        self.descents.first()?.samples.first()?.site
    }
}
