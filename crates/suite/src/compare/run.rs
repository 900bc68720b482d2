//! One column of a comparison.

use frames::{Costs, Traffic};
use machine::{
    Address, Buffers, Fault, FaultKind, Host, Recorder, Recording, Replay, Reply, Request, Stop,
};

use crate::calls::CallStream;
use crate::{CheckedRun, Loaded};

pub struct Run {
    /// The heading of its column: its convention, or its file where that tells runs apart.
    pub title: String,
    pub program: Loaded,
    pub output: Vec<u8>,
    pub stop: Stop,
    pub pc: Address,
    pub steps: u64,
    pub costs: Costs,
    pub traffic: Traffic,
    /// Before its first step.
    pub start: CheckedRun,
    /// As it was at the end.
    pub end: CheckedRun,
    recording: Recording,
    /// Shortly before the deepest call, so that drawing it does not take the whole run again.
    near_deepest: (CheckedRun, u64),
}

/// The host of one run among several. It keeps the run's output, and gives every run the same
/// input, clock and seed.
struct RunHost<'a> {
    /// The input that has been read from it so far is replayed.
    outer: &'a mut dyn Host,
    input: &'a mut Recording,
    position: u64,
    own: Buffers,
}

impl Host for RunHost<'_> {
    fn print(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.own.print(bytes)
    }

    fn ask(&mut self, request: Request) -> Result<Reply, Stop> {
        match request {
            Request::Input => {
                if self.position == self.input.end() && !self.input.is_full() {
                    self.input.push(&Ok(self.outer.ask(request)?));
                }
                let too_much = || {
                    let message = format!(
                        "a comparison takes at most {} MiB of input",
                        Recording::MOST_BYTES >> 20
                    );
                    Err(Fault::new(FaultKind::Input, message).into())
                };
                let reply = self.input.get(self.position).unwrap_or_else(too_much)?;
                // The end of the input is asked for only once.
                self.position += u64::from(!reply.bytes().is_empty());
                Ok(reply)
            }
            Request::Clock
            | Request::Seed
            | Request::Sleep { .. }
            | Request::Write { handle: 2, .. } => self.own.ask(request),
            _ => self.outer.ask(request),
        }
    }
}

impl Run {
    /// `input` is what earlier runs have read from `outer`.
    pub(super) fn new(
        title: String,
        program: Loaded,
        start: CheckedRun,
        outer: &mut dyn Host,
        input: &mut Recording,
        max_steps: u64,
    ) -> Self {
        let mut recorder =
            Recorder::new(RunHost { outer, input, position: 0, own: Buffers::new("") });
        let mut run = start.clone();
        let mut near_deepest = (run.clone(), 0);
        let stop = loop {
            let (before, depth) =
                ((run.clone(), recorder.recording.end()), run.monitor.costs().max_depth);
            // Long enough for the copy to cost nothing.
            let stretch = (run.footprint() as u64 * 4).max(1 << 18);
            let stop = run.finish(&mut recorder, max_steps.min(run.steps() + stretch));
            if run.monitor.costs().max_depth > depth {
                near_deepest = before;
            }
            if stop != Stop::Paused || run.steps() >= max_steps {
                break stop;
            }
        };
        Self {
            title,
            program,
            output: recorder.host.own.output,
            stop,
            pc: run.machine.pc(),
            steps: run.steps(),
            costs: run.monitor.costs(),
            traffic: run.monitor.traffic(),
            start,
            end: run,
            recording: recorder.recording,
            near_deepest,
        }
    }

    pub fn is_unfinished(&self) -> bool {
        !matches!(self.stop, Stop::Halted(_) | Stop::Faulted(_))
    }

    pub(super) fn has_overflowed(&self) -> bool {
        matches!(&self.stop, Stop::Faulted(fault) if fault.kind == FaultKind::StackOverflow)
    }

    pub(super) fn matches(&self, other: &Run) -> bool {
        self.output == other.output
            && std::mem::discriminant(&self.stop) == std::mem::discriminant(&other.stop)
    }

    /// A host that repeats this run, unless it read too much to keep.
    pub fn replay(&self) -> Option<Replay<'_>> {
        self.recording.replay_from(0)
    }

    /// This run again from its start, to be taken through with [`Run::replay`].
    pub fn calls(&self) -> CallStream {
        CallStream::new(self.start.clone(), self.replay_steps())
    }

    /// From the latest point kept at which call `number` of `function` is still to come.
    pub(super) fn before_call(
        &self,
        function: &str,
        number: u64,
    ) -> Option<(CallStream, Replay<'_>)> {
        let (kept, position) = &self.near_deepest;
        let is_past =
            |(name, calls): (&str, u64)| name.eq_ignore_ascii_case(function) && calls >= number;
        match kept.monitor.calls_by_function().any(is_past) {
            true => Some((self.calls(), self.replay()?)),
            false => Some((
                CallStream::new(kept.clone(), self.replay_steps()),
                self.recording.replay_from(*position)?,
            )),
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
