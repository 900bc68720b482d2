//! A comparison, with all that a page needs to step through it.

use machine::Stop;
use serde::Serialize;
use suite::compare::{At, Comparison, Difference, Milestone, Row, Run, Verdict, shared_functions};
use syntax::{Style, text};

use crate::film::{Film, Mark, MarkKind};
use crate::reel::{Heading, Reel};
use crate::timeline::Timeline;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Show {
    headline: String,
    agree: bool,
    /// What a reader should know before stepping.
    notices: Vec<Notice>,
    columns: Vec<Column>,
    #[serde(flatten)]
    timeline: Timeline,
    opening_stop: usize,
    costs: Vec<Row>,
    costs_caveat: &'static str,
    duties: Vec<Row>,
}

#[derive(Serialize)]
struct Notice {
    text: String,
    /// The stop that it is about.
    stop: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Column {
    heading: Heading,
    reel: Reel,
    cut_at: Option<u64>,
    /// Its findings and its fault, as the command line prints them.
    reports: Vec<String>,
}

impl Show {
    /// `subject` is what was compared, as the user named it. The show opens at the call `at`.
    pub fn new(subject: &str, comparison: &Comparison, at: &At) -> Self {
        let runs = &comparison.runs;
        let functions = shared_functions(&runs.iter().collect::<Vec<_>>());
        let films: Vec<_> = runs.iter().map(|run| Film::new(run, &functions)).collect();
        let timeline = Timeline::new(&films);

        let opening = comparison.steps_at(at).into_iter().enumerate().find_map(|(column, step)| {
            let (step, film) = (step?, &films[column]);
            let is_before =
                |mark: &&Mark| matches!(mark.kind, MarkKind::Call(_)) && mark.step <= step;
            let mark = film.marks.iter().rfind(is_before);
            timeline
                .find(column, mark.filter(|_| film.cut_at.is_none_or(|cut| step <= cut))?.moment)
        });

        let reasons = comparison.reasons.iter();
        let mut notices: Vec<_> =
            reasons.map(|it| Notice { text: text::excerpt(it, 1000), stop: None }).collect();
        let differences = comparison.differences.iter();
        notices.extend(differences.map(|it| difference_notice(it, runs, &films, &timeline)));
        notices.extend(cut_notice(runs, &films, &timeline));

        let columns = runs.iter().zip(films).map(|(run, film)| Column {
            heading: Heading::new(&run.title, &run.program),
            reel: film.reel,
            cut_at: film.cut_at,
            reports: reports(run),
        });
        Self {
            headline: comparison.headline(subject),
            agree: comparison.verdict == Verdict::Agree,
            notices,
            columns: columns.collect(),
            timeline,
            opening_stop: opening.unwrap_or(0),
            costs: comparison.cost_rows(),
            costs_caveat: Comparison::STEPS_CAVEAT,
            duties: comparison.convention_rows(),
        }
    }
}

fn reports(run: &Run) -> Vec<String> {
    let Run { program, monitor, .. } = run;
    let findings = monitor.findings().iter().map(|it| program.render_finding(it, Style::Plain));
    let fault = match &run.stop {
        Stop::Faulted(fault) => Some(program.fault_diagnostic(fault, run.pc, Some(monitor))),
        _ => None,
    };
    findings.chain(fault.map(|it| it.render("fault", program.sources(), Style::Plain))).collect()
}

fn difference_notice(
    difference: &Difference,
    runs: &[Run],
    films: &[Film],
    timeline: &Timeline,
) -> Notice {
    let Difference { calls_before, usual, odd } = difference;
    let [left, right] = [usual, odd]
        .map(|side| format!("{}: {}", runs[side.run].title, side.milestone))
        .map(|side| text::excerpt(&side, 200));
    let mut calls = 0;
    let mark = films[odd.run].marks.iter().find(|mark| {
        calls += u64::from(matches!(mark.kind, MarkKind::Call(_)));
        match (&mark.kind, &odd.milestone) {
            (MarkKind::Call(own), Milestone::Call(call)) => calls > *calls_before && own == call,
            (MarkKind::Return(own), other @ Milestone::Return { .. }) => {
                calls >= *calls_before && own.to_string() == other.to_string()
            }
            (MarkKind::End, Milestone::End { .. }) => true,
            _ => false,
        }
    });
    Notice {
        text: format!(
            "First difference, after {}. {left}; {right}.",
            text::count(*calls_before, "call")
        ),
        stop: mark.and_then(|mark| timeline.find(odd.run, mark.moment)),
    }
}

fn cut_notice(runs: &[Run], films: &[Film], timeline: &Timeline) -> Option<Notice> {
    let cut = || films.iter().enumerate().filter_map(|(column, film)| Some((column, film.cut_at?)));
    let places: Vec<_> = cut()
        .map(|(column, step)| {
            format!("{} after step {step} of {}", runs[column].title, runs[column].steps)
        })
        .collect();
    let last_stop = |(column, _): (usize, u64)| {
        timeline.find(column, films[column].marks.iter().nth_back(1)?.moment)
    };
    (!places.is_empty()).then(|| Notice {
        text: format!(
            "Too long to hold in full, and cut: {}. The end and the costs are those of the whole run.",
            places.join(", ")
        ),
        stop: cut().filter_map(last_stop).min(),
    })
}
