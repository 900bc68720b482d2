//! Grades for a terminal: one submission case by case, or a class row by row.

use std::collections::HashSet;
use std::io::{self, Write};

use anstyle::AnsiColor;
use lab::Points;
use lab::report::{Row, Summary, Tally, note_lines};
use syntax::Style;
use syntax::text::{count, excerpt};

use crate::terminal::painted;
use crate::views::table;

const LONGEST_NAME: usize = 60;

pub fn write_one(out: &mut impl Write, row: &Row, style: Style) -> io::Result<()> {
    let grade = &row.grade;
    if let Some(error) = &grade.error {
        let heading = if error.detail.is_empty() { "error: " } else { "" };
        writeln!(out, "{heading}{}", error.explanation())?;
    }
    let mut told = HashSet::new();
    for case in grade.cases.iter().filter(|_| grade.error.is_none()) {
        let verdict = match case.passed {
            true => painted("pass", AnsiColor::Green.on_default(), style),
            false => painted("FAIL", AnsiColor::Red.on_default().bold(), style),
        };
        let hidden = if case.hidden { ", hidden" } else { "" };
        writeln!(out, "{verdict}  {} ({}/{}{hidden})", case.name, case.score, case.max_score)?;
        if let Some(failure) = &case.failure {
            let text =
                failure.explanation(|it| told.insert((it.rule, it.line, it.message.clone())));
            writeln!(out, "{}", textwrap::indent(&text, "      "))?;
        }
    }
    write!(out, "{}", note_lines(&row.notes))?;
    let passed = grade.cases.iter().filter(|case| case.passed).count();
    let (score, most, cases) =
        (grade.score, grade.max_score, count(grade.cases.len() as u64, "case"));
    let convention = grade.convention.map_or(String::new(), |it| format!(", as {it}"));
    let late = if row.is_late { ", handed in late" } else { "" };
    writeln!(out, "{}: {score}/{most} points, {passed} of {cases}{convention}{late}", grade.name)
}

pub fn write_class(
    out: &mut impl Write,
    rows: &[Row],
    explains: bool,
    style: Style,
) -> io::Result<()> {
    let failed: Vec<_> = rows.iter().filter(|row| !row.grade.has_passed()).collect();
    for row in failed.iter().filter(|_| explains) {
        let heading = format!("== {}", row.grade.name);
        writeln!(out, "{}", painted(&heading, anstyle::Style::new().bold(), style))?;
        write_one(out, row, style)?;
        writeln!(out)?;
    }
    let header = ["submission", "score", "convention", "first problem"].map(String::from);
    let cells = |Row { grade, is_late, .. }: &Row| {
        vec![
            excerpt(&grade.name, LONGEST_NAME) + if *is_late { " (late)" } else { "" },
            format!("{}/{}", grade.score, grade.max_score),
            grade.convention.unwrap_or_default().into(),
            grade.reason().unwrap_or_default(),
        ]
    };
    // Never wrapped, so that each submission is one line for `sort` and `grep`.
    write!(out, "{}", table::text(header.into(), rows.iter().map(cells), u16::MAX.into()))?;
    let total: Points = rows.iter().map(|row| row.grade.score).sum();
    let (all, mean) = (count(rows.len() as u64, "submission"), total.as_f64() / rows.len() as f64);
    let passed = rows.len() - failed.len();
    writeln!(out, "\n{passed} of {all} passed every case; the mean score is {mean:.1}")?;
    let summary = Summary::of(rows);
    write_commonest(out, "cases failed most", &summary.failed_cases)?;
    write_commonest(out, "commonest problems", &summary.broken_rules)?;
    if !explains && !failed.is_empty() {
        writeln!(
            out,
            "`--only NAME` explains one submission's failures, and `--details` everyone's"
        )?;
    }
    Ok(())
}

fn write_commonest(out: &mut impl Write, title: &str, tallies: &[Tally]) -> io::Result<()> {
    const MOST_SHOWN: usize = 5;
    let show = |it: &Tally| format!("{} ({})", excerpt(it.name, LONGEST_NAME), it.submissions);
    let shown: Vec<_> = tallies.iter().take(MOST_SHOWN).map(show).collect();
    if shown.is_empty() { Ok(()) } else { writeln!(out, "{title}: {}", shown.join(", ")) }
}
