//! Grades as text, JSON, CSV, JUnit XML and Gradescope's `results.json`. What students wrote
//! stays text in each.

mod summary;

use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use serde::Serialize;

use crate::{CaseGrade, Failure, Grade, Lab, Points, Problem};
pub use summary::{Summary, Tally};

const CONCEALED: &str = "this case is hidden";

/// A grade, with what only the class's download and the clock can tell.
pub struct Row {
    pub grade: Grade,
    pub is_late: bool,
    /// How long grading it took.
    pub time: Duration,
    /// One for each other answer in the submission.
    pub notes: Vec<String>,
}

impl Problem {
    /// The message, with its line.
    pub fn summary(&self) -> String {
        self.line.map_or(self.message.clone(), |line| format!("{} (line {line})", self.message))
    }

    /// The detail, or else the message.
    pub fn explanation(&self) -> String {
        if self.detail.is_empty() { format!("{}\n", self.message) } else { self.detail.clone() }
    }
}

impl Failure {
    /// All that a student is told. Problems that `is_new` denies are told in one line.
    pub fn explanation(&self, mut is_new: impl FnMut(&Problem) -> bool) -> String {
        let mut text = format!("ran:      {}\nexpected: {}\n", self.task, self.expected);
        let actual = self.actual.as_ref().unwrap_or(&self.problems[0].message);
        text += &format!("actual:   {actual}\n");
        for problem in self.problems.iter().filter(|problem| !problem.detail.is_empty()) {
            text += &match is_new(problem) || problem.line.is_none() {
                true => problem.detail.clone(),
                false => format!("as above: {}\n", problem.summary()),
            };
        }
        text.extend(self.replay.iter().map(|command| format!("replay:   {command}\n")));
        text
    }
}

impl Grade {
    fn problems(&self) -> impl Iterator<Item = &Problem> {
        let failures = self.cases.iter().filter_map(|case| case.failure.as_ref());
        self.error.iter().chain(failures.flat_map(|it| &it.problems))
    }

    /// The first thing that is wrong, in one line.
    pub fn reason(&self) -> Option<String> {
        let first = self.problems().next();
        let hidden = self.cases.iter().filter(|case| !case.passed).count() as u64;
        let concealed = || format!("fails {}", syntax::text::count(hidden, "hidden case"));
        first.map(Problem::summary).or_else(|| (hidden > 0).then(concealed))
    }

    /// Why `case` failed: in one line, and in full.
    fn account(&self, case: &CaseGrade) -> (String, String) {
        match (&case.failure, &self.error) {
            (Some(failure), _) => (failure.problems[0].summary(), failure.explanation(|_| true)),
            (None, Some(error)) => (error.summary(), error.explanation()),
            (None, None) => (CONCEALED.into(), CONCEALED.into()),
        }
    }
}

pub fn note_lines(notes: &[String]) -> String {
    notes.iter().map(|note| format!("note: {note}\n")).collect()
}

fn write_json(mut out: impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out)
}

/// `left_out` are the files that are in no submission.
pub fn json(out: impl Write, lab: &Lab, rows: &[Row], left_out: &[&str]) -> io::Result<()> {
    #[derive(Serialize)]
    struct Report<'a> {
        lab: &'a str,
        submissions: Vec<Entry<'a>>,
        left_out: &'a [&'a str],
        summary: Summary<'a>,
    }
    #[derive(Serialize)]
    struct Entry<'a> {
        #[serde(flatten)]
        grade: &'a Grade,
        late: bool,
        reason: Option<String>,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        notes: &'a [String],
    }
    let entries = rows.iter().map(|Row { grade, is_late, notes, .. }| Entry {
        notes,
        grade,
        late: *is_late,
        reason: grade.reason(),
    });
    let (submissions, summary) = (entries.collect(), Summary::of(rows));
    write_json(out, &Report { lab: &lab.name, submissions, left_out, summary })
}

/// A row for each submission, and a column for each case. The columns `late` and `notes` follow if
/// any row has a use for them.
pub fn csv(out: impl Write, lab: &Lab, rows: &[Row]) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    let has_late = rows.iter().any(|row| row.is_late);
    let has_notes = rows.iter().any(|row| !row.notes.is_empty());
    let first = ["name", "id", "score", "max_score", "convention", "reason"];
    let last: Vec<_> =
        has_late.then_some("late").into_iter().chain(has_notes.then_some("notes")).collect();
    let cases = lab.cases.iter().map(|case| {
        match first.contains(&case.name.as_str()) || last.contains(&case.name.as_str()) {
            true => format!("case {}", case.name),
            false => cell(&case.name),
        }
    });
    let headings = first.map(String::from).into_iter().chain(cases);
    writer.write_record(headings.chain(last.iter().map(|&it| it.into()))).map_err(io_error)?;
    for Row { grade, is_late, notes, .. } in rows {
        let start = [
            cell(&grade.name),
            cell(grade.id.as_deref().unwrap_or_default()),
            grade.score.to_string(),
            grade.max_score.to_string(),
            grade.convention.unwrap_or_default().into(),
            cell(&grade.reason().unwrap_or_default()),
        ];
        let scores = grade.cases.iter().map(|case| case.score.to_string());
        let late = has_late.then(|| if *is_late { "late" } else { "" }.into());
        let notes = has_notes.then(|| cell(&notes.join("; ")));
        writer
            .write_record(start.into_iter().chain(scores).chain(late).chain(notes))
            .map_err(io_error)?;
    }
    writer.flush()
}

/// Keeps the kind of error, so that a closed pipe is known for what it is.
fn io_error(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

/// Puts `'` in front of what a spreadsheet would take for a formula: at the start, and after each
/// `;`, where spreadsheets in much of Europe start a new cell.
fn cell(text: &str) -> String {
    let is_formula = |part: &str| {
        let start = part.trim_start_matches(|it: char| it.is_whitespace() || it == '"');
        start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    };
    let guarded = text.split(';').map(|part| match is_formula(part) {
        true => format!("'{part}"),
        false => part.into(),
    });
    guarded.collect::<Vec<_>>().join(";")
}

/// A test suite for each submission. Its cases share its time equally.
pub fn junit(mut out: impl Write, lab: &Lab, rows: &[Row]) -> io::Result<()> {
    // XML has no way to write these two.
    let xml = |text: &str| text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    let mut report = quick_junit::Report::new(xml(&lab.name));
    report.set_time(rows.iter().map(|row| row.time).sum());
    for Row { grade, is_late, time, notes } in rows {
        let mut suite = TestSuite::new(xml(&grade.name));
        suite.set_time(*time);
        if *is_late {
            suite.add_property(("late", "true"));
        }
        suite.add_property(("score", grade.score.to_string().as_str()));
        suite.add_property(("max_score", grade.max_score.to_string().as_str()));
        if !notes.is_empty() {
            suite.set_system_out(xml(&note_lines(notes)));
        }
        for case in &grade.cases {
            let mut status = TestCaseStatus::success();
            if !case.passed {
                let (summary, explanation) = grade.account(case);
                status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                status.set_message(xml(&summary)).set_description(xml(&explanation));
            }
            let mut test = TestCase::new(xml(&case.name), status);
            test.set_classname(xml(&grade.name)).set_time(*time / grade.cases.len() as u32);
            suite.add_test_case(test);
        }
        report.add_test_suite(suite);
    }
    out.write_all(report.to_string().map_err(io::Error::other)?.as_bytes())
}

/// For one submission.
pub fn gradescope(out: impl Write, Row { grade, notes, .. }: &Row) -> io::Result<()> {
    #[derive(Serialize)]
    struct Results<'a> {
        score: Points,
        output: String,
        output_format: &'a str,
        test_output_format: &'a str,
        test_name_format: &'a str,
        stdout_visibility: &'a str,
        tests: Vec<Test<'a>>,
    }
    #[derive(Serialize)]
    struct Test<'a> {
        name: &'a str,
        score: Points,
        max_score: Points,
        status: &'a str,
        output: String,
        output_format: &'a str,
        visibility: &'a str,
    }
    let tests = grade.cases.iter().map(|case| Test {
        name: &case.name,
        score: case.score,
        max_score: case.max_score,
        status: if case.passed { "passed" } else { "failed" },
        output: if case.passed { String::new() } else { grade.account(case).1 },
        output_format: "text",
        visibility: if case.hidden { "after_published" } else { "visible" },
    });
    let mut output = match (&grade.error, grade.convention) {
        (Some(error), _) => error.explanation(),
        (None, convention) => {
            format!("Graded {} as {}.", grade.files.join(", "), convention.unwrap_or_default())
        }
    };
    if !notes.is_empty() {
        output = format!("{}\n{}", output.trim_end(), note_lines(notes));
    }
    let results = Results {
        score: grade.score,
        output,
        output_format: "text",
        test_output_format: "text",
        test_name_format: "text",
        stdout_visibility: "hidden",
        tests: tests.collect(),
    };
    write_json(out, &results)
}
