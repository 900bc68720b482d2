//! One column of a comparison.

use frames::{Costs, Monitor};
use machine::{Address, Recorder, Recording, Replay, Stop};

use super::Shared;
use crate::{Loaded, Watched};

pub struct Run {
    /// The heading of its column: its convention, or its file where that tells runs apart.
    pub title: String,
    pub program: Loaded,
    pub output: Vec<u8>,
    pub stop: Stop,
    pub pc: Address,
    pub steps: u64,
    pub costs: Costs,
    /// As it was at the end.
    pub monitor: Monitor,
    recording: Option<Recording>,
    /// Shortly before the deepest call, so that drawing it does not take the whole run again.
    near_deepest: (Watched, usize),
}

impl Run {
    pub(super) fn new(title: String, program: Loaded, host: Shared, max_steps: u64) -> Self {
        let (mut watched, mut recorder) = (Watched::new(&program), Recorder::new(host));
        let mut near_deepest = (watched.clone(), 0);
        let stop = loop {
            let (start, depth) =
                ((watched.clone(), recorder.position()), watched.monitor.costs().max_depth);
            // Long enough for the copy to cost nothing.
            let stretch = (watched.footprint() as u64 * 4).max(1 << 18);
            let stop = watched.finish(&mut recorder, max_steps.min(watched.steps() + stretch));
            if watched.monitor.costs().max_depth > depth {
                near_deepest = start;
            }
            if stop != Stop::Paused || watched.steps() >= max_steps {
                break stop;
            }
        };
        let (host, recording) = recorder.finish();
        Self {
            title,
            program,
            output: host.own.output,
            stop,
            pc: watched.machine.pc(),
            steps: watched.steps(),
            costs: watched.monitor.costs(),
            monitor: watched.monitor,
            recording,
            near_deepest,
        }
    }

    pub fn is_unfinished(&self) -> bool {
        !matches!(self.stop, Stop::Halted(_) | Stop::Faulted(_))
    }

    pub(super) fn matches(&self, other: &Run) -> bool {
        self.output == other.output
            && std::mem::discriminant(&self.stop) == std::mem::discriminant(&other.stop)
    }

    /// A host that repeats this run, unless it read too much to keep.
    pub fn replay(&self) -> Option<Replay<'_>> {
        self.recording.as_ref().map(Recording::replay)
    }

    /// The latest point kept at which call `number` of `function` is still to come.
    pub(super) fn before_call(&self, function: &str, number: u64) -> Option<(Watched, Replay<'_>)> {
        let (kept, position) = &self.near_deepest;
        let is_past =
            |(name, calls): (&str, u64)| name.eq_ignore_ascii_case(function) && calls >= number;
        match kept.monitor.calls_by_function().any(is_past) {
            true => Some((Watched::new(&self.program), self.replay()?)),
            false => Some((kept.clone(), self.recording.as_ref()?.replay_from(*position))),
        }
    }

    /// The budget under which a replay ends as this run did: a halt or a fault takes one step more.
    pub(super) fn replay_steps(&self) -> u64 {
        self.steps + u64::from(!self.is_unfinished())
    }

    /// How it ended, in a word or three.
    pub fn ending(&self) -> &'static str {
        match self.stop {
            Stop::Halted(_) => "halted",
            Stop::Faulted(_) => "fault",
            Stop::Paused => "step limit",
            Stop::Waiting => "waiting",
            Stop::OutputClosed => "output limit",
        }
    }
}
