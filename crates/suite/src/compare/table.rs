//! A comparison as rows of text, with a cell for each run.

use machine::Stop;
use serde::Serialize;
use syntax::text;

use super::{Comparison, Run, Verdict};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Row {
    pub label: &'static str,
    pub cells: Vec<String>,
}

impl Comparison {
    /// To be shown with the costs.
    pub const STEPS_CAVEAT: &str =
        "Steps on different machines are not equal work: compare them with care.";

    /// What was compared, on what input, and the verdict.
    pub fn headline(&self, subject: &str) -> String {
        let input = text::from_bytes(&self.input[..self.input.len().min(400)]);
        let input = text::excerpt(&input.split_whitespace().collect::<Vec<_>>().join(" "), 40);
        let with_input =
            if input.is_empty() { String::new() } else { format!(" with input {input}") };
        let runs = self.runs.len();
        let verdict = match self.verdict {
            Verdict::Agree if runs == 1 => "one run, with nothing to compare it to".into(),
            Verdict::Agree if runs == 2 => "both runs agree".into(),
            Verdict::Agree => format!("all {runs} runs agree"),
            Verdict::Disagree => "the runs disagree".into(),
            Verdict::AllFault => "every run faults".into(),
            Verdict::Unfinished => {
                let unfinished = self.runs.iter().filter(|run| run.is_unfinished());
                let which = match unfinished.map(|run| run.title.as_str()).collect::<Vec<_>>() {
                    titles if titles.len() == runs => "every run".into(),
                    titles => format!("nothing differs so far, but {}", titles.join(", ")),
                };
                format!("{which} reached a limit; `--max-steps` raises the one on steps")
            }
        };
        format!("{}{with_input}: {verdict}", text::excerpt(subject, 200))
    }

    fn row(&self, label: &'static str, cell: impl Fn(&Run) -> String) -> Row {
        Row { label, cells: self.runs.iter().map(cell).collect() }
    }

    /// What each run printed, and what its calls cost.
    pub fn cost_rows(&self) -> Vec<Row> {
        let per_call = |run: &Run| match run.costs.calls {
            0 => "-".into(),
            calls => format!("{:.1}", run.traffic.steps_in_calls as f64 / calls as f64),
        };
        let mut rows =
            vec![self.row("output", output), self.row("steps", |run| run.steps.to_string())];
        if self.runs.iter().any(|run| run.program.c_file().is_some()) {
            let calling = |run: &Run| run.program.calling_steps(&run.end.monitor);
            let library = |run: &Run| run.traffic.steps_in_library;
            let body = |run: &Run| Some(run.steps.saturating_sub(calling(run)? + library(run)));
            rows.push(self.row("  calling", |run| share(run, calling(run))));
            rows.push(self.row("  body", |run| share(run, body(run))));
            if self.runs.iter().any(|run| library(run) > 0) {
                rows.push(self.row("  library", |run| share(run, Some(library(run)))));
            }
        }
        rows.extend([
            self.row("calls", |run| run.costs.calls.to_string()),
            self.row("steps per call", per_call),
            self.row("deepest nesting", |run| run.costs.max_depth.to_string()),
            self.row("words per frame", |run| run.traffic.frame_words.to_string()),
            self.row("peak stack words", |run| run.costs.peak_stack_words.to_string()),
            self.row("stack reads", |run| run.traffic.stack_reads.to_string()),
            self.row("stack writes", |run| run.traffic.stack_writes.to_string()),
            self.row("code size", |run| run.program.code_size().to_string()),
        ]);
        rows
    }

    /// Who does what under each run's convention.
    pub fn convention_rows(&self) -> Vec<Row> {
        let summary = |run: &Run| &run.program.convention().wording.summary;
        vec![
            self.row("arguments", |run| summary(run).arguments.clone()),
            self.row("return address", |run| summary(run).return_address.clone()),
            self.row("result", |run| summary(run).result.clone()),
            self.row("caller saves", |run| summary(run).caller_saves.clone()),
            self.row("callee saves", |run| summary(run).callee_saves.clone()),
            self.row("pops arguments", |run| summary(run).removes_arguments.clone()),
            self.row("stack grows", |run| {
                if run.program.convention().stack.stride > 0 { "upward" } else { "downward" }.into()
            }),
            self.row("word", |run| format!("{} bits", run.program.backend().layout.word_bits)),
        ]
    }
}

/// A part of the run's steps, if it is known.
fn share(run: &Run, steps: Option<u64>) -> String {
    let Some(steps) = steps else { return "-".into() };
    format!("{steps} ({}%)", (100 * steps + run.steps / 2) / run.steps.max(1))
}

fn output(run: &Run) -> String {
    const MOST_SHOWN: usize = 40;
    let start = text::from_bytes(&run.output[..run.output.len().min(8 * MOST_SHOWN)]);
    let printed = text::excerpt(&start.trim_end().replace('\n', " "), MOST_SHOWN);
    match run.stop {
        Stop::Halted(_) => printed,
        _ => format!("{printed} ({})", run.ending()).trim_start().into(),
    }
}
