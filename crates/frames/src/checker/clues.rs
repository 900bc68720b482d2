//! Things that are no breach in themselves, but are the likely cause if one follows.

use machine::convention::Link;

use super::breach::{Breach, Kind};
use super::{control, prologues};
use crate::Rule;
use crate::state::{Moment, State};

/// Only the first few can ever be reported, and a loop may leave very many.
const MOST_KEPT: usize = 64;

/// A store over a saved register or a return address.
#[derive(Clone, Copy)]
pub struct Overwrite {
    /// The depth of the activation whose word it was.
    pub victim: usize,
    pub link: Link,
    pub at: Moment,
}

#[derive(Clone, Default)]
pub struct Clues {
    overwrites: Vec<Overwrite>,
    /// Each with the depth of the activation in which it lies.
    suspects: Vec<(usize, Breach)>,
    /// When the stack pointer last left a word boundary.
    pub misaligned_at: Moment,
}

impl Clues {
    /// Forgets what concerned activations deeper than `depth`.
    #[inline(always)]
    pub fn unwind(&mut self, depth: usize) {
        if !self.overwrites.is_empty() {
            self.overwrites.retain(|it| it.victim <= depth);
        }
        while self.suspects.last().is_some_and(|&(at, _)| at > depth) {
            self.suspects.pop();
        }
    }

    #[cold]
    pub fn note_overwrite(&mut self, state: &State, slot: i64, link: Link) {
        let victim = state.calls.owner(slot);
        let is_known = self.overwrites.iter().any(|it| (it.victim, it.link) == (victim, link));
        if !is_known && self.overwrites.len() < MOST_KEPT && state.calls.current.leaving.is_none() {
            self.overwrites.push(Overwrite { victim, link, at: state.user_moment() });
        }
    }

    /// The first store over the innermost activation's `link`.
    pub fn overwrite_of(&self, link: Link, state: &State) -> Option<Moment> {
        self.overwrites
            .iter()
            .find(|it| (it.victim, it.link) == (state.depth(), link))
            .map(|it| it.at)
    }

    /// Compiled C keeps its convention, so linkage that it has overwritten was lost to an overrun.
    pub fn overrun(&self, state: &State) -> Option<Breach> {
        let in_c =
            self.overwrites.iter().filter(|it| state.outline.origin(it.at.address).is_some());
        let worst = in_c.min_by_key(|it| it.link != Link::ReturnAddress)?;
        let victim = state.calls.at(worst.victim).function;
        Some(Breach::harmful(worst.at, Kind::Overrun { link: worst.link, victim }))
    }

    /// Keeps the first for each activation.
    #[cold]
    pub fn suspect(&mut self, depth: usize, breach: Breach) {
        if self.suspects.len() < MOST_KEPT && self.suspects.last().is_none_or(|&(at, _)| at < depth)
        {
            self.suspects.push((depth, breach));
        }
    }

    /// The suspect in the innermost activation.
    pub fn own_suspect(&self, state: &State) -> Option<Breach> {
        self.suspects.last().filter(|&&(at, _)| at == state.depth()).map(|&(_, breach)| breach)
    }

    /// What most likely led to the `symptom` in the innermost activation, or to a fault there.
    pub fn likely_cause(&self, state: &State, symptom: Option<Rule>) -> Option<Breach> {
        // Too few arguments show in the callee, and only as its reaching for the missing ones.
        let is_short_call = |breach: &Breach| {
            state.depth() > 0
                && breach.cause.address == state.calls.current.called.address
                && breach.rule() == Rule::OutsideFrame
                && matches!(symptom, None | Some(Rule::OutsideFrame | Rule::Uninitialised))
        };
        let short_call = self.suspects.iter().map(|&(_, breach)| breach).find(is_short_call);
        let is_stray_access = matches!(symptom, Some(Rule::OutsideFrame | Rule::Uninitialised));
        // After a jump for a call, the function's code seems to take what the other one does.
        let jump = self.own_suspect(state).filter(|it| matches!(it.kind, Kind::JumpForCall { .. }));
        self.overrun(state)
            .or(jump)
            .or(short_call)
            .or(self.own_suspect(state))
            .or_else(|| prologues::skipped(state))
            .or_else(|| prologues::behind_stray_access(state).filter(|_| is_stray_access))
            .or_else(|| control::called_label(state))
    }

    /// The outermost suspect of all, for a run that has gone on without end.
    pub fn first_suspect(&self) -> Option<Breach> {
        self.suspects.first().map(|&(_, breach)| breach)
    }
}
