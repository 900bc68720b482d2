//! A submission's grade. It holds only what its reader may see, so no report can leak.

use serde::Serialize;
use suite::{LoadError, Loaded};
use syntax::{Diagnostic, Style, text};

use crate::Points;
use crate::lab::render_all;

const MOST_ERRORS_SHOWN: usize = 5;

/// Who a grade is for.
#[derive(Clone, Copy)]
pub struct View<'a> {
    /// Whether a hidden case tells more than its name and score.
    pub reveals_hidden: bool,
    pub style: Style,
    /// What the reader calls the lab in a command, if not by the path that it was read from.
    pub lab: Option<&'a str>,
}

impl View<'_> {
    pub const STUDENT: Self = Self { reveals_hidden: false, style: Style::Plain, lab: None };
}

#[derive(Serialize)]
pub struct Grade {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub score: Points,
    pub max_score: Points,
    /// The files that were graded.
    pub files: Vec<String>,
    pub convention: Option<&'static str>,
    /// Why no case could be run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Problem>,
    pub cases: Vec<CaseGrade>,
    /// What grading has shown to be wrong in the lab's own code. It is for the teacher.
    #[serde(skip)]
    pub lab_warnings: Vec<String>,
}

#[derive(Serialize)]
pub struct CaseGrade {
    pub name: String,
    pub passed: bool,
    pub score: Points,
    pub max_score: Points,
    pub hidden: bool,
    /// None if it passed, is hidden, or could not be run at all.
    #[serde(flatten)]
    pub failure: Option<Box<Failure>>,
}

#[derive(Serialize)]
pub struct Failure {
    /// What the case runs, such as `fact(5)`.
    pub task: String,
    pub expected: String,
    /// None if the case could not be started.
    pub actual: Option<String>,
    /// At least one, the likeliest cause first.
    pub problems: Vec<Problem>,
    /// A command that shows the run step by step.
    pub replay: Option<String>,
}

#[derive(Clone, Serialize)]
pub struct Problem {
    /// A rule of the convention, or a word such as `returns`, `fault` or `recursive`.
    pub rule: &'static str,
    /// One line.
    pub message: String,
    pub line: Option<usize>,
    /// The whole explanation with its source lines. Empty where the answers say it all.
    pub detail: String,
}

impl Problem {
    pub(crate) fn plain(rule: &'static str, message: String) -> Self {
        Self { rule, message: text::excerpt(&message, 400), line: None, detail: String::new() }
    }

    pub(crate) fn explained(rule: &'static str, message: String) -> Self {
        let plain = Self::plain(rule, message);
        Self { detail: format!("{}\n", plain.message), ..plain }
    }

    pub(crate) fn of_load(error: LoadError, style: Style) -> Self {
        let (sources, errors) = match error {
            LoadError::Usage(message) => return Self::plain("submission", message),
            LoadError::Rejected { sources, errors, .. } => (sources, errors),
        };
        let shown = &errors[..errors.len().min(MOST_ERRORS_SHOWN)];
        let mut detail = render_all("error", shown, &sources, style);
        if shown.len() < errors.len() {
            detail += "\nnote: `callframe asm` shows the rest of the errors\n";
        }
        let first = errors.first();
        let line = first.and_then(|first| Some(sources.line_number(first.span()?)));
        let message = first.map_or("", |first| &first.message);
        Self { line, detail, ..Self::plain("assembly", format!("it does not assemble: {message}")) }
    }

    pub(crate) fn placed(
        rule: &'static str,
        error: &Diagnostic,
        program: &Loaded,
        style: Style,
    ) -> Self {
        Self {
            line: error.span().map(|span| program.sources().line_number(span)),
            detail: error.render(&format!("error[{rule}]"), program.sources(), style),
            ..Self::plain(rule, error.message.clone())
        }
    }
}

impl Grade {
    pub fn has_passed(&self) -> bool {
        self.cases.iter().all(|case| case.passed)
    }
}
