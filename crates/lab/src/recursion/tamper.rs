//! Runs a case again, and interferes with its inner calls: changes a result, or undoes the work.

use std::collections::HashSet;

use machine::convention::{Integer, Layout, Rank};
use machine::{Address, Machine, Observer, Place, Unobserved, Word};

use super::record::InnerCall;
use super::survey::{Surveys, arguments};
use super::variants::sizes;
use super::witness::Run;
use crate::entered::Milestone;
use crate::trial::{Ending, Trial};
use crate::verdict::Verdict;
use crate::{Case, CaseHost};

/// For one function, so that a slow submission cannot hold up its class.
const MOST_EFFORT: u64 = 50_000_000;
/// What a copy of the machine is counted as.
const EFFORT_OF_A_COPY: u64 = 10_000;

pub(super) struct Tamperer {
    /// The function's place in the rule.
    pub position: usize,
    effort: u64,
    has_succeeded: bool,
}

/// The inner calls of these `functions` do nothing but give the `stand_in`.
#[derive(Clone, Copy)]
pub(super) struct Cut<'a> {
    pub functions: &'a HashSet<Address>,
    pub stand_in: StandIn,
}

#[derive(Clone, Copy)]
pub(super) enum StandIn {
    Constant(Word),
    /// One of the inner call's own.
    Argument(usize),
    /// That of one of the case's inputs, and so much more.
    Size {
        index: usize,
        more: i128,
    },
    /// The address at which a text of that size ends, if it starts at the call's first argument.
    End {
        index: usize,
        more: i128,
        character_size: u32,
    },
    /// The result that the call would have given.
    Own,
}

impl StandIn {
    /// Larger than most results, and with room to add to it.
    pub fn far(layout: Layout) -> Word {
        1 << (layout.word_bits - 2)
    }

    pub fn value(self, case: &Case, arguments: &[Word]) -> Option<Word> {
        match self {
            Self::Constant(word) => Some(word),
            Self::Argument(index) => arguments.get(index).copied(),
            Self::Size { index, more } => sizes(case).get(index).map(|size| (size + more) as Word),
            Self::End { index, more, character_size } => {
                let length = Self::Size { index, more }.value(case, arguments)?;
                Some(arguments[0].wrapping_add(length.wrapping_mul(character_size as Word)))
            }
            Self::Own => None,
        }
    }
}

impl Tamperer {
    pub fn new(position: usize) -> Self {
        Self { position, effort: 0, has_succeeded: false }
    }

    pub fn is_exhausted(&self) -> bool {
        self.effort >= MOST_EFFORT
    }

    /// Whether the case ends differently if `call` gives another result, or its work is undone.
    /// `outer` is the result of the outermost call. Past the limit of effort, it is taken to be as
    /// the calls before it were.
    pub fn matters(&mut self, run: &Run, call: &InnerCall, outer: Option<Word>) -> bool {
        if self.is_exhausted() {
            return self.has_succeeded;
        }
        let matters = self.changes_the_end(run, call, outer) == Some(true);
        self.has_succeeded |= matters;
        matters
    }

    fn changes_the_end(
        &mut self,
        run: &Run,
        call: &InnerCall,
        outer: Option<Word>,
    ) -> Option<bool> {
        let mut trial = Trial::start(run.case, run.assembled).ok()?;
        while trial.calls.run.steps() < call.entered {
            trial.advance(&mut Unobserved).ok()?;
        }
        let work = Work::of_call(&mut trial);
        self.effort += trial.effort();
        if let Err(ending @ Ending::Halted(_)) = &work {
            return Some(trial.answers(ending) != run.verdict.answers);
        }
        let work = work.ok()?;
        trial.max_steps = step_limit(run);

        if let Some(place) = work.result {
            let layout = run.assembled.program.backend().layout;
            for other in others(read(&*trial.calls.run.machine, place)?, outer, layout) {
                let mut changed = trial.clone();
                write(&mut *changed.calls.run.machine, place, other);
                if self.ends_differently(run, changed) {
                    return Some(true);
                }
            }
        }
        work.undo(&mut trial);
        Some(self.ends_differently(run, trial))
    }

    fn ends_differently(&mut self, run: &Run, mut trial: Trial) -> bool {
        let start = trial.effort();
        let ending = trial.finish();
        self.effort += trial.effort() - start;
        trial.answers(&ending) != run.verdict.answers
    }

    /// Runs `case`, which is like that of `run`, and surveys the function. None past the limit of effort.
    pub fn rerun(&mut self, run: &Run, case: &Case, cut: Option<Cut>) -> Option<Verdict> {
        let Ok(mut trial) = Trial::start(case, run.assembled) else {
            return Some(Verdict::default());
        };
        trial.max_steps = step_limit(run);
        let mut surveys = Surveys::new(&trial);
        surveys.keep_trails(self.position);
        let ending = loop {
            if self.is_exhausted() {
                return None;
            }
            let outcome = trial.advance(&mut surveys);
            if let Some(cut) = cut
                && let Ok(Some(Milestone::Call { call, is_tail: false })) = outcome
                && cut.functions.contains(&call.entry)
                && surveys.is_open(self.position, call.entry)
            {
                self.effort += EFFORT_OF_A_COPY;
                match replace_call(&mut trial, cut.stand_in) {
                    Ok(()) => continue,
                    Err(ending) => break ending,
                }
            }
            surveys.note(&trial, &outcome);
            if let Err(ending) = outcome {
                break ending;
            }
        };
        self.effort += trial.effort() + EFFORT_OF_A_COPY;
        let (answers, steps) = (trial.answers(&ending), trial.calls.run.steps());
        Some(Verdict { answers, steps, outer_calls: surveys.finish(), ..Verdict::default() })
    }
}

/// A run that takes far longer than before has been changed, however it would end.
fn step_limit(run: &Run) -> u64 {
    run.verdict.steps.saturating_mul(2) + 10_000
}

/// Leaves nothing of the call that has just been entered but the `stand_in` for its result.
fn replace_call(trial: &mut Trial, stand_in: StandIn) -> Result<(), Ending> {
    let value = stand_in.value(trial.case, &arguments(trial));
    let work = Work::of_call(trial)?;
    if let Some((place, value)) = work.result.zip(value) {
        write(&mut *trial.calls.run.machine, place, value);
    }
    work.undo(trial);
    Ok(())
}

/// What one call has done.
struct Work {
    before: Box<dyn Machine>,
    host: CaseHost,
    /// Where it has put a result.
    result: Option<Place>,
    /// The other places that it has changed.
    changed: HashSet<Place>,
}

impl Work {
    /// Runs the call that has just been entered, up to its return. If it ends the run instead,
    /// what it has printed is undone.
    fn of_call(trial: &mut Trial) -> Result<Self, Ending> {
        let (before, host) = (trial.calls.run.machine.fork(), trial.host.clone());
        let (depth, mut writes) = (trial.calls.run.monitor.depth(), Writes::default());
        while trial.calls.run.monitor.depth() >= depth {
            if let Err(ending) = trial.advance(&mut writes) {
                trial.host.undo_output(host);
                return Err(ending);
            }
        }
        // Where an argument and the result share a register, a base case may have nothing to do.
        let (place, convention) =
            (trial.calls.run.monitor.result_place(), trial.assembled.program.convention());
        let is_shared =
            convention.argument_registers.iter().any(|&it| place == Place::Register(it));
        let result = (writes.0.remove(&place) || is_shared).then_some(place);
        Ok(Self { before, host, result, changed: writes.0 })
    }

    /// All of it but the result.
    fn undo(self, trial: &mut Trial) {
        let convention = trial.assembled.program.convention();
        for place in self.changed {
            let is_linkage = matches!(place, Place::Register(register)
                if !convention.platform.working.contains(register)
                    || convention.region_of(register).is_some()
                    || convention.platform.link_register == Some(register));
            if let Some(old) = read(&*self.before, place).filter(|_| !is_linkage) {
                write(&mut *trial.calls.run.machine, place, old);
            }
        }
        trial.host.undo_output(self.host);
    }
}

fn read(machine: &dyn Machine, place: Place) -> Option<Word> {
    match place {
        Place::Register(register) => Some(machine.register(register)),
        Place::Memory(address) | Place::Bytes(address, _) => machine.word(address),
    }
}

fn write(machine: &mut dyn Machine, place: Place, word: Word) {
    match place {
        Place::Register(register) => machine.set_register(register, word),
        Place::Memory(address) | Place::Bytes(address, _) => _ = machine.set_word(address, word),
    }
}

/// What to put in place of `result`. Sums notice any change, a maximum or a minimum only a value
/// beyond the `outer` result, and truth values only 0 and 1. A function with a larger result does
/// not build on an inner one by testing it for 0, but may hand it on to a caller that does.
fn others(result: Word, outer: Option<Word>, layout: Layout) -> Vec<Word> {
    let (result, outer) = (i64::from(result), i64::from(outer.unwrap_or(result)));
    let mut near = vec![result + 1, result - 1, outer + 1, outer - 1, result + 1009, result - 1009];
    match outer.abs() <= 1 || result <= 0 || result == outer {
        true => near.insert(0, 0),
        false => near.retain(|&other| other > 0),
    }
    let mut others = Vec::new();
    for other in near {
        let other = layout.narrow(other, Integer { rank: Rank::Int, is_signed: true });
        if other != result && !others.contains(&(other as Word)) {
            others.push(other as Word);
        }
    }
    others
}

/// Collects the registers and words that a run changes.
#[derive(Default)]
struct Writes(HashSet<Place>);

impl Observer for Writes {
    fn write(&mut self, place: Place, _: Word) {
        self.0.insert(place.whole());
    }

    fn copy(&mut self, _: Place, to: Place, _: Word) {
        self.0.insert(to.whole());
    }
}
