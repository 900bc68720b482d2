//! Runs several programs on the same input, and says whether they agree and where they part.
//!
//! Each program runs once under a monitor, with its host's replies recorded. Whatever else is
//! wanted comes from replaying it, so memory grows with the depth of the calls and not with steps.

mod difference;
mod focus;
mod reasons;
mod table;

use frames::{Costs, Monitor};
use machine::{Address, Buffers, Host, Recorder, Recording, Reply, Request, Stop};

pub use difference::{CallSteps, Difference, Milestone, Side, shared_functions};
pub use focus::{At, completeness};
pub use table::Row;

use crate::picture::StackPicture;
use crate::{Loaded, Watched};

pub struct Comparison {
    pub runs: Vec<Run>,
    pub verdict: Verdict,
    /// All the input that any run asked for.
    pub input: Vec<u8>,
    /// For each run that disagrees, its first call that differs, if any does.
    pub differences: Vec<Difference>,
    /// Why they disagree, where that can be told.
    pub reasons: Vec<String>,
}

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// All end normally, with the same output.
    Agree,
    Disagree,
    /// All fault, after the same output.
    AllFault,
    /// All reach a limit, with nothing in their output that differs so far.
    Unfinished,
}

/// `host` supplies input and files. Every run sees the same input, clock and seed.
pub fn compare(programs: Vec<Loaded>, host: &mut dyn Host, max_steps: u64) -> Comparison {
    let mut chunks = Vec::new();
    let titles = titles(&programs);
    let runs: Vec<Run> = (programs.into_iter().zip(titles))
        .map(|(program, title)| {
            let mut recorder = Recorder::new(Shared {
                outer: host,
                chunks: &mut chunks,
                taken: 0,
                own: Buffers::new(""),
            });
            let mut watched = Watched::new(&program);
            let stop = watched.finish(&mut recorder, max_steps);
            let (shared, recording) = recorder.finish();
            let (pc, steps, costs) =
                (watched.machine.pc(), watched.steps(), watched.monitor.costs());
            Run {
                title,
                program,
                output: shared.own.output,
                stop,
                pc,
                steps,
                costs,
                monitor: watched.monitor,
                recording,
            }
        })
        .collect();

    let verdict = verdict(&runs);
    let (mut differences, mut reasons) = (Vec::new(), Vec::new());
    if let Some(usual) = most_usual(&runs).filter(|_| verdict == Verdict::Disagree) {
        for odd in (0..runs.len()).filter(|&index| !runs[index].matches(&runs[usual])) {
            let difference = difference::first(&runs, usual, odd);
            reasons.extend(reasons::explain(&runs, usual, odd, difference.as_ref()));
            differences.extend(difference);
        }
    }
    if verdict == Verdict::AllFault {
        reasons.extend((0..runs.len()).filter_map(|run| reasons::explain(&runs, run, run, None)));
    }
    Comparison { runs, verdict, input: chunks.concat(), differences, reasons }
}

fn titles(programs: &[Loaded]) -> Vec<String> {
    let title = |program: &Loaded| {
        let mut twins =
            programs.iter().filter(|other| other.convention().name == program.convention().name);
        let name = if twins.nth(1).is_some() { program.name() } else { program.convention().name };
        syntax::text::excerpt(name, 60)
    };
    programs.iter().map(title).collect()
}

fn verdict(runs: &[Run]) -> Verdict {
    let longest = runs.iter().map(|run| &run.output).max_by_key(|output| output.len());
    if runs.iter().all(|run| {
        run.is_unfinished() && longest.is_some_and(|longest| longest.starts_with(&run.output))
    }) {
        Verdict::Unfinished
    } else if !runs.iter().all(|run| run.matches(&runs[0])) {
        Verdict::Disagree
    } else if matches!(runs[0].stop, Stop::Faulted(_)) {
        Verdict::AllFault
    } else {
        Verdict::Agree
    }
}

/// The run to hold the others against: one that ended, with the widest word and the most company.
fn most_usual(runs: &[Run]) -> Option<usize> {
    (0..runs.len()).rev().max_by_key(|&index| {
        let run = &runs[index];
        (
            matches!(run.stop, Stop::Halted(_)),
            run.program.backend().word_bits,
            runs.iter().filter(|other| other.matches(run)).count(),
        )
    })
}

impl Run {
    pub fn is_unfinished(&self) -> bool {
        !matches!(self.stop, Stop::Halted(_) | Stop::Faulted(_))
    }

    fn matches(&self, other: &Run) -> bool {
        self.output == other.output
            && std::mem::discriminant(&self.stop) == std::mem::discriminant(&other.stop)
    }

    /// A host that repeats this run, unless it read too much to keep.
    pub fn replay(&self) -> Option<machine::Replay<'_>> {
        self.recording.as_ref().map(Recording::replay)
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

impl Comparison {
    /// For each run, the stack at the call that `at` picks; none where it makes no such call.
    pub fn frames(&self, at: &At) -> Vec<Option<StackPicture>> {
        focus::pictures(&self.runs, at).into_iter().map(|found| Some(found?.1)).collect()
    }

    /// For each run, the step at which [`Comparison::frames`] draws it.
    pub fn steps_at(&self, at: &At) -> Vec<Option<u64>> {
        focus::pictures(&self.runs, at).into_iter().map(|found| Some(found?.0)).collect()
    }
}

/// Reads the outer host's input once for all runs, and keeps each run's output.
struct Shared<'a> {
    outer: &'a mut dyn Host,
    chunks: &'a mut Vec<Vec<u8>>,
    taken: usize,
    own: Buffers,
}

impl Host for Shared<'_> {
    fn print(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.own.print(bytes)
    }

    fn ask(&mut self, request: Request) -> Result<Reply, Stop> {
        match request {
            Request::Input => {
                if self.taken == self.chunks.len() {
                    self.chunks.push(self.outer.ask(request)?.bytes().to_vec());
                }
                let chunk = self.chunks[self.taken].clone();
                self.taken += usize::from(!chunk.is_empty());
                Ok(Reply::Bytes(chunk))
            }
            Request::Clock
            | Request::Seed
            | Request::Sleep { .. }
            | Request::Write { handle: 2, .. } => self.own.ask(request),
            _ => self.outer.ask(request),
        }
    }
}
