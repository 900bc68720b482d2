//! How an answer does on the cases of its lab.

use lab::{CaseGrade, Failure, Grade};
use serde::Serialize;

use super::advice;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LabResult {
    /// The one that the program was graded under.
    convention: &'static str,
    /// Why no case could be run.
    error: Option<String>,
    pub cases: Vec<CaseResult>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct CaseResult {
    pub name: String,
    pub has_passed: bool,
    /// Why it fails, in a line.
    #[serde(skip)]
    pub reason: String,
    /// What was run, what was expected and what happened.
    explanation: String,
}

impl LabResult {
    pub fn new(grade: Grade) -> Self {
        Self {
            convention: grade.convention.unwrap_or_default(),
            error: grade.error.map(|problem| problem.message),
            cases: grade.cases.into_iter().map(CaseResult::new).collect(),
        }
    }
}

impl CaseResult {
    fn new(CaseGrade { name, passed, failure, .. }: CaseGrade) -> Self {
        let problem = failure.as_ref().and_then(|it| it.problems.first());
        let reason = problem.map(|it| advice::sentence(&it.message)).unwrap_or_default();
        let explanation = failure.map(|it| explanation(&it)).unwrap_or_default();
        Self { name, has_passed: passed, reason, explanation }
    }
}

fn explanation(failure: &Failure) -> String {
    let mut text = format!("     run: {}\nexpected: {}\n", failure.task, failure.expected);
    if let Some(actual) = &failure.actual {
        text += &format!("  actual: {actual}\n");
    }
    for problem in failure.problems.iter().filter(|it| !it.detail.is_empty()) {
        text += &format!("\n{}", advice::report(&problem.detail));
    }
    text
}
