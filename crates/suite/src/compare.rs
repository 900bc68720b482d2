//! Runs several programs on the same input, and says whether they agree and where they part.
//!
//! Each program runs once under a monitor, with its host's replies recorded. Whatever else is
//! wanted comes from replaying it, so memory grows with the depth of the calls and not with steps.

mod alignment;
mod difference;
mod focus;
mod reasons;
mod run;
mod table;

use machine::{Host, Recording, Stop};
use syntax::FileId;
use syntax::text::count;

pub use alignment::{Alignment, Column, Meeting, shared_functions};
pub use difference::{Difference, Side};
pub use focus::{At, completeness};
pub use run::Run;
pub use table::Row;

use crate::picture::StackPicture;
use crate::{CheckedRun, Loaded};

pub struct Comparison {
    pub runs: Vec<Run>,
    pub verdict: Verdict,
    /// All the input that any run asked for.
    pub input: Vec<u8>,
    /// For each run that disagrees, its first call that differs, if any does. The earliest comes first.
    pub differences: Vec<Difference>,
    /// Why they disagree, where that can be told.
    pub reasons: Vec<String>,
    /// Whoever loaded the programs adds those that could not be loaded.
    pub sitting_out: Vec<Absence>,
}

/// A convention whose machine cannot hold the program. That is no error, and no disagreement.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Absence {
    pub convention: &'static str,
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// All end normally, with the same output.
    Agree,
    Disagree,
    /// All fault after the same output, or all overflow their stacks on the way to the same.
    AllFault,
    /// Some reach a limit, and nothing in the outputs differs so far.
    Unfinished,
}

/// `host` supplies input and files. Every run sees the same input, clock and seed.
pub fn compare(programs: Vec<Loaded>, host: &mut dyn Host, max_steps: u64) -> Comparison {
    let programs: Vec<_> = programs.iter().map(|program| typed(program, &programs)).collect();
    let starts = programs.iter().map(CheckedRun::new).collect();
    compare_from(programs, starts, host, max_steps)
}

/// `program`, with the types of the C among `all` that gcc says it made it from.
fn typed(program: &Loaded, all: &[Loaded]) -> Loaded {
    let text = program.sources().file(FileId::default()).text();
    let is_its_source = |other: &&Loaded| {
        let file = other.name().rsplit(['/', '\\']).next().unwrap_or_default();
        let names_it = |line: &str| {
            line.trim_start().starts_with(".file") && line.split(['"', '/']).any(|it| it == file)
        };
        other.c_file().is_some()
            && other.backend().layout == program.backend().layout
            && text.lines().any(names_it)
    };
    // clang changes how a `static` function is called, and keeps its name.
    match all.iter().find(is_its_source) {
        Some(source) if text.contains("\"GCC: ") => {
            let outline = program.outline.typed_as(&source.outline).into();
            Loaded { outline, ..program.clone() }
        }
        _ => program.clone(),
    }
}

/// The same, where each program has a start of its own, as for a case of a lab.
pub fn compare_from(
    programs: Vec<Loaded>,
    starts: Vec<CheckedRun>,
    host: &mut dyn Host,
    max_steps: u64,
) -> Comparison {
    let mut recording = Recording::default();
    let titles = titles(&programs);
    let all: Vec<Run> = (programs.into_iter().zip(starts).zip(titles))
        .map(|((program, start), title)| {
            Run::new(title, program, start, host, &mut recording, max_steps)
        })
        .collect();
    let absences: Vec<_> = all.iter().map(|run| outgrows_its_stack(run, &all)).collect();
    let present = all.into_iter().zip(&absences).filter(|(_, absence)| absence.is_none());
    let runs: Vec<Run> = present.map(|(run, _)| run).collect();
    let sitting_out = absences.into_iter().flatten().collect();

    let verdict = verdict(&runs);
    let (mut differences, mut reasons) = (Vec::new(), Vec::new());
    if let (Some(usual), Verdict::Disagree) = (most_usual(&runs), verdict) {
        for odd in (0..runs.len()).filter(|&index| !runs[index].matches(&runs[usual])) {
            let difference = difference::first(&runs, usual, odd);
            reasons.extend(reasons::explain(&runs, usual, odd, difference.as_ref()));
            differences.extend(difference);
        }
        differences.sort_by_key(|difference| difference.usual.step);
    }
    if verdict == Verdict::AllFault {
        reasons.extend((0..runs.len()).filter_map(|run| reasons::explain(&runs, run, run, None)));
    }
    let replies = (0..recording.end()).filter_map(|position| recording.get(position)?.ok());
    let input = replies.flat_map(|reply| reply.bytes().to_vec()).collect();
    Comparison { runs, verdict, input, differences, reasons, sitting_out }
}

/// C sits out where the stack is too small for calls that the same C makes under another convention.
fn outgrows_its_stack(run: &Run, all: &[Run]) -> Option<Absence> {
    fn text(run: &Run) -> Option<&str> {
        Some(run.program.sources().file(run.program.c_file()?).text())
    }
    let holds_it = |other: &Run| {
        !other.has_overflowed()
            && text(other) == text(run)
            && other.costs.max_depth >= run.costs.max_depth
            && other.output.starts_with(&run.output)
    };
    if !run.has_overflowed() || text(run).is_none() || !all.iter().any(holds_it) {
        return None;
    }
    let (machine, depth) = (run.program.backend().title, run.costs.max_depth);
    let reason =
        format!("the stack of {machine} is full at a depth of {}", count(depth as u64, "call"));
    Some(Absence { convention: run.program.convention().name, reason })
}

/// The runs' conventions if those all differ, or else their files if those do. Otherwise, for each
/// run, the first of these that no other shares: its convention, its file, or both.
fn titles(programs: &[Loaded]) -> Vec<String> {
    let choices = |program: &Loaded| {
        let (convention, file) = (program.convention().name, program.name());
        [convention, file, &format!("{file} {convention}")].map(|it| syntax::text::excerpt(it, 60))
    };
    let all: Vec<_> = programs.iter().map(choices).collect();
    let is_unique =
        |own: &[String; 3], kind: usize| all.iter().filter(|it| it[kind] == own[kind]).count() == 1;
    let for_all = (0..2).find(|&kind| all.iter().all(|own| is_unique(own, kind)));
    let title = |(index, own): (usize, &[String; 3])| match for_all
        .or_else(|| (0..own.len()).find(|&kind| is_unique(own, kind)))
    {
        Some(kind) => own[kind].clone(),
        None => format!("{} ({})", own[0], index + 1),
    };
    all.iter().enumerate().map(title).collect()
}

fn verdict(runs: &[Run]) -> Verdict {
    let longest = runs.iter().map(|run| &run.output).max_by_key(|output| output.len());
    let (unfinished, finished): (Vec<&Run>, Vec<&Run>) =
        runs.iter().partition(|run| run.is_unfinished());
    let whole = finished.first().map(|run| &run.output).or(longest);
    let is_on_its_way = |run: &&Run| whole.is_some_and(|whole| whole.starts_with(&run.output));
    let is_start_of_longest = |run: &Run| longest.is_some_and(|it| it.starts_with(&run.output));
    if !unfinished.is_empty()
        && unfinished.iter().all(is_on_its_way)
        && finished.iter().all(|run| run.matches(finished[0]))
    {
        Verdict::Unfinished
    } else if runs.iter().all(|run| run.has_overflowed() && is_start_of_longest(run)) {
        Verdict::AllFault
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
            run.program.backend().layout.word_bits,
            runs.iter().filter(|other| other.matches(run)).count(),
        )
    })
}

impl Comparison {
    /// The sentences that follow the headline.
    pub fn remarks(&self) -> impl Iterator<Item = String> {
        let absence = |it: &Absence| format!("{} sits out: {}", it.convention, it.reason);
        self.reasons.iter().cloned().chain(self.sitting_out.iter().map(absence))
    }

    /// For each run, the stack at the call that `at` picks; none where it makes no such call.
    pub fn frames(&self, at: &At) -> Vec<Option<StackPicture>> {
        focus::pictures(&self.runs, at).into_iter().map(|found| Some(found?.1)).collect()
    }

    /// For each run, the step at which [`Comparison::frames`] draws it.
    pub fn steps_at(&self, at: &At) -> Vec<Option<u64>> {
        focus::pictures(&self.runs, at).into_iter().map(|found| Some(found?.0)).collect()
    }
}
