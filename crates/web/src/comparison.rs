//! A comparison, with all that a page needs to step through it.

use machine::Stop;
use serde::Serialize;
use suite::compare::{At, Comparison, Row, Run, Verdict, shared_functions};
use syntax::Style;

use crate::heading::Heading;
use crate::moments::MomentTable;
use crate::notices::{Notice, Notices};
use crate::recording::RecordedRun;
use crate::timeline::{StopKind, Timeline};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct ComparisonData {
    pub(crate) headline: String,
    pub(crate) verdict: Outcome,
    /// What a reader should know before stepping.
    pub(crate) notices: Vec<Notice>,
    columns: Vec<ColumnData>,
    #[serde(flatten)]
    timeline: Timeline,
    opening_stop: usize,
    costs: Vec<TableRow>,
    costs_caveat: &'static str,
    duties: Vec<TableRow>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct ColumnData {
    heading: Heading,
    table: MomentTable,
    /// In pieces, which the moments count.
    output: Vec<String>,
    cut_at: Option<u64>,
    /// Its findings and its fault, as the command line prints them.
    reports: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Agree,
    Disagree,
    Undecided,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct TableRow {
    label: &'static str,
    cells: Vec<String>,
}

impl ComparisonData {
    /// `subject` is what was compared, as the user named it. The page opens at the call `at`.
    pub fn new(subject: &str, comparison: &Comparison, at: &At) -> Self {
        let runs = &comparison.runs;
        let functions = shared_functions(&runs.iter().collect::<Vec<_>>());
        let recordings: Vec<_> = runs.iter().map(|run| RecordedRun::new(run, &functions)).collect();
        let timeline = Timeline::new(runs, &recordings, &functions);
        let notices = Notices { comparison, recordings: &recordings, timeline: &timeline }.all();
        let mut steps = comparison.steps_at(at).into_iter().enumerate();
        let opening =
            steps.find_map(|(column, step)| stop_at(&timeline, column, &recordings[column], step?));

        let columns = runs.iter().zip(recordings).map(|(run, recorded)| ColumnData {
            heading: Heading::new(&run.title, &run.program),
            table: recorded.table,
            output: recorded.output,
            cut_at: recorded.cut_at,
            reports: reports(run),
        });
        Self {
            headline: comparison.headline(subject),
            verdict: match comparison.verdict {
                Verdict::Agree if runs.len() > 1 => Outcome::Agree,
                Verdict::Disagree | Verdict::AllFault => Outcome::Disagree,
                Verdict::Agree | Verdict::Unfinished => Outcome::Undecided,
            },
            notices,
            columns: columns.collect(),
            timeline,
            opening_stop: opening.unwrap_or(0),
            costs: table(comparison.cost_rows()),
            costs_caveat: Comparison::STEPS_CAVEAT,
            duties: table(comparison.convention_rows()),
        }
    }

    /// Changes the wording of its sentences, and of its findings and faults.
    pub(crate) fn reword(&mut self, sentence: fn(&str) -> String, report: fn(&str) -> String) {
        self.headline = sentence(&self.headline);
        for notice in &mut self.notices {
            notice.text = sentence(&notice.text);
        }
        for text in self.columns.iter_mut().flat_map(|column| &mut column.reports) {
            *text = report(text);
        }
    }
}

fn table(rows: Vec<Row>) -> Vec<TableRow> {
    rows.into_iter().map(|Row { label, cells }| TableRow { label, cells }).collect()
}

fn reports(run: &Run) -> Vec<String> {
    let (program, monitor) = (&run.program, &run.end.monitor);
    let findings = monitor.findings().iter().map(|it| program.render_finding(it, Style::Plain));
    let fault = match &run.stop {
        Stop::Faulted(fault) => Some(program.fault_diagnostic(fault, run.pc, Some(monitor))),
        _ => None,
    };
    findings.chain(fault.map(|it| it.render("fault", program.sources(), Style::Plain))).collect()
}

/// The call or statement that `column` has got to at `step`, unless it is cut before that.
fn stop_at(timeline: &Timeline, column: usize, recorded: &RecordedRun, step: u64) -> Option<usize> {
    if recorded.cut_at.is_some_and(|cut| cut < step) {
        return None;
    }
    let mut latest: Option<(usize, usize)> = None;
    for (position, stop) in timeline.stops.iter().enumerate() {
        if matches!(stop.kind, StopKind::Call | StopKind::Statement)
            && let Some(moment) = stop.moments[column]
            && recorded.table.steps(moment) <= step
            && latest.is_none_or(|(_, best)| moment > best)
        {
            latest = Some((position, moment));
        }
    }
    latest.map(|(position, _)| position)
}
