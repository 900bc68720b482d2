//! How one run of one case has gone.

use crate::Problem;
use crate::case::Answers;
use crate::recursion::OuterCall;

#[derive(Default)]
pub(crate) struct Verdict {
    /// Those that the case looks at, if the run ended properly.
    pub answers: Option<Answers>,
    /// The run ended properly, with the right answers. It may have broken rules.
    pub is_right: bool,
    pub problems: Vec<Problem>,
    /// Breaches of the convention in the teacher's code.
    pub slips: Vec<String>,
    /// One of them is a register that the teacher's code does not give back.
    pub loses_registers: bool,
    /// What the run did, in the words of the case's expectation. Empty if it did not start.
    pub actual: String,
    pub steps: u64,
    /// For each function that must be recursive, its outermost calls.
    pub outer_calls: Vec<Vec<OuterCall>>,
    pub has_nested_calls: bool,
    /// It gave no answer, or a wrong one after a breach of the convention.
    pub is_broken: bool,
    /// It was stopped at a limit.
    pub is_endless: bool,
}

impl Verdict {
    pub fn unstarted(why: String) -> Self {
        Self { problems: vec![Problem::plain("start", why)], is_broken: true, ..Self::default() }
    }
}
