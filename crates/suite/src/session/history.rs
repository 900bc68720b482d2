//! Copies of a run from along its way, thinned out to fit a fixed amount of memory.

use frames::Finding;
use machine::Stop;

use super::console::Console;
use crate::CheckedRun;

/// For the copies and the running state together.
const MOST_BYTES: usize = 128 << 20;
const MOST_COPIES: usize = 512;
/// Under a millisecond of running.
const LEAST_SPACING: u64 = 1 << 16;

/// Everything that going back must restore.
#[derive(Clone)]
pub struct State {
    pub run: CheckedRun,
    pub console: Console,
    /// How many of the recorded replies the run has had.
    pub replies: u64,
    pub ending: Option<Stop>,
}

impl State {
    pub fn new(run: CheckedRun) -> Self {
        Self { run, console: Console::default(), replies: 0, ending: None }
    }

    /// The steps taken. An instruction that failed counts here, so that it can be taken back.
    pub fn position(&self) -> u64 {
        self.run.steps() + u64::from(!matches!(self.ending, None | Some(Stop::Halted(_))))
    }

    /// What the run has found so far. Until it ends, any breach may yet do harm.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = self.run.monitor.findings().to_vec();
        for finding in &mut findings {
            finding.is_harmless &= self.ending.is_some();
        }
        findings
    }

    /// A measure of how long it takes to get here from the start, in steps.
    pub fn effort(&self) -> u64 {
        const BYTES_A_STEP: u64 = 4;
        self.run.steps() + self.console.length() / BYTES_A_STEP
    }

    pub fn footprint(&self) -> usize {
        self.run.footprint() + self.console.footprint()
    }
}

struct Checkpoint {
    state: State,
    position: u64,
    effort: u64,
    bytes: usize,
}

impl Checkpoint {
    fn of(state: State) -> Self {
        Self { position: state.position(), effort: state.effort(), bytes: state.footprint(), state }
    }
}

/// In order of position. The first is the start, and is always kept.
pub struct History(Vec<Checkpoint>);

impl History {
    pub fn new(start: State) -> Self {
        Self(vec![Checkpoint::of(start)])
    }

    fn index_for(&self, position: u64) -> usize {
        self.0.partition_point(|checkpoint| checkpoint.position <= position) - 1
    }

    /// Where the latest copy that is not past `position` stands.
    pub fn latest(&self, position: u64) -> u64 {
        self.0[self.index_for(position)].position
    }

    /// Makes `now` the latest copy that is not past `position`.
    pub fn restore(&self, now: &mut State, position: u64) {
        // A large state is freed before the next one is made.
        *now = self.0[0].state.clone();
        if let index @ 1.. = self.index_for(position) {
            *now = self.0[index].state.clone();
        }
    }

    /// Keeps a copy if one is due. Larger states are copied less often, so copying takes a
    /// small part of the time.
    pub fn pass(&mut self, now: &State) {
        let spacing = LEAST_SPACING.max(now.footprint() as u64 / 2);
        if now.effort() >= self.0[self.index_for(now.position())].effort + spacing {
            self.keep(now);
        }
        self.make_room(now.footprint(), now.position());
    }

    pub fn keep(&mut self, now: &State) {
        let (position, bytes) = (now.position(), now.footprint());
        if now.ending.is_none() && self.latest(position) < position && 2 * bytes < MOST_BYTES {
            self.make_room(2 * bytes, position);
            self.0.insert(self.index_for(position) + 1, Checkpoint::of(now.clone()));
        }
    }

    /// Drops the copies that save the least running for their size. The one that a step back from
    /// `position` would start at goes last.
    fn make_room(&mut self, bytes: usize, position: u64) {
        while self.0.len() > MOST_COPIES || self.footprint() + bytes > MOST_BYTES {
            let nearest = self.index_for(position);
            let worth = |&index: &usize| {
                let next = self.0.get(index + 1).unwrap_or(&self.0[index]);
                let gap = next.effort - self.0[index - 1].effort;
                (index == nearest, gap.saturating_mul(1 << 20) / self.0[index].bytes as u64)
            };
            let Some(least) = (1..self.0.len()).min_by_key(worth) else { return };
            self.0.remove(least);
        }
    }

    pub fn forget_after(&mut self, now: &State) {
        self.0.retain(|it| it.position <= now.position() && it.state.replies <= now.replies);
    }

    pub fn footprint(&self) -> usize {
        self.0.iter().map(|checkpoint| checkpoint.bytes).sum()
    }
}
