//! Grades for a terminal: one submission case by case, or a class row by row.

use std::collections::HashSet;
use std::io::{self, Write};

use anstyle::AnsiColor;
use lab::{Grade, Points};
use syntax::Style;
use syntax::text::{count, excerpt};

use crate::terminal::{Terminal, painted};
use crate::views::table;

const LONGEST_NAME: usize = 60;

pub fn write_one(out: &mut impl Write, grade: &Grade, style: Style) -> io::Result<()> {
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
    let passed = grade.cases.iter().filter(|case| case.passed).count();
    let (score, most, cases) =
        (grade.score, grade.max_score, count(grade.cases.len() as u64, "case"));
    let convention = grade.convention.map_or(String::new(), |it| format!(", as {it}"));
    writeln!(out, "{}: {score}/{most} points, {passed} of {cases}{convention}", grade.name)
}

pub fn write_class(
    out: &mut impl Write,
    grades: &[Grade],
    explains: bool,
    terminal: Terminal,
) -> io::Result<()> {
    let failed: Vec<_> = grades.iter().filter(|grade| !grade.has_passed()).collect();
    for grade in failed.iter().filter(|_| explains) {
        let heading =
            painted(&format!("== {}", grade.name), anstyle::Style::new().bold(), terminal.style());
        writeln!(out, "{heading}")?;
        write_one(out, grade, terminal.style())?;
        writeln!(out)?;
    }
    let header = ["submission", "score", "convention", "first problem"].map(String::from);
    let row = |grade: &Grade| {
        vec![
            excerpt(&grade.name, LONGEST_NAME),
            format!("{}/{}", grade.score, grade.max_score),
            grade.convention.unwrap_or_default().into(),
            grade.reason().unwrap_or_default(),
        ]
    };
    // Never wrapped, so that each submission is one line for `sort` and `grep`.
    write!(out, "{}", table::text(header.into(), grades.iter().map(row), u16::MAX.into()))?;
    let total: Points = grades.iter().map(|grade| grade.score).sum();
    let (all, mean) =
        (count(grades.len() as u64, "submission"), total.as_f64() / grades.len() as f64);
    writeln!(
        out,
        "\n{} of {all} passed every case; the mean score is {mean:.1}",
        grades.len() - failed.len()
    )?;
    if !explains && !failed.is_empty() {
        writeln!(
            out,
            "`--only NAME` explains one submission's failures, and `--details` everyone's"
        )?;
    }
    Ok(())
}
