//! The `recursive` rule: recursion must do the work.
//!
//! Every outermost call of the function is surveyed as it runs, and all the cases are weighed
//! together, since a base case or a lucky input shows nothing by itself. Two things must hold:
//!
//! - `growth`: an inner call matters, and no loop, table or formula takes over on other inputs.
//! - `need`: the answers cannot be had with the inner calls cut out.
//!
//! Where the cases are too easy to tell, `harder` ones decide. Where the runs leave a doubt, the
//! function passes.

mod growth;
mod harder;
mod need;
mod record;
mod runaway;
mod survey;
mod tamper;
mod variants;
mod witness;

use syntax::Diagnostic;

pub(crate) use self::record::OuterCall;
pub(crate) use self::runaway::runaway;
pub(crate) use self::survey::Surveys;
use self::tamper::Tamperer;
pub(crate) use self::witness::Run;
use self::witness::{Substitute, Witness, witnesses};
use crate::{Case, Lab};

impl Lab {
    /// Whether `case` fails if `function` is not recursive.
    pub(crate) fn depends_on(&self, case: &Case, function: &str) -> bool {
        case.call.is_none()
            || case.calls_directly(function)
            || !self.cases.iter().any(|case| case.calls_directly(function))
    }

    /// Why the function at this position of the rule does not count as recursive.
    pub(crate) fn doubt_recursion(&self, position: usize, runs: &[Run]) -> Option<Diagnostic> {
        let (function, assembled) = (&self.rules.recursive[position], runs.first()?.assembled);
        let entry = match assembled.entry_of(function) {
            Ok(entry) => entry,
            Err(why) => {
                return Some(Diagnostic::unplaced(format!("{why}, and it must be recursive")));
            }
        };
        let runs: Vec<_> = runs.iter().filter(|run| self.depends_on(run.case, function)).collect();
        let broken =
            runs.iter().filter(|run| run.verdict.is_broken && run.verdict.has_nested_calls);
        // Mostly it goes wrong inside its calls: that is its real mistake, and the cases say so.
        if broken.count() * 2 >= runs.len() {
            return None;
        }
        let mut tamperer = Tamperer::new(position);
        let substitute = match substitute(&witnesses(&runs, position), &mut tamperer) {
            Some(_) if harder::acquit(&runs, &mut tamperer) => return None,
            Some(substitute) => substitute,
            None => harder::one_step(&runs, &mut tamperer)?,
        };
        let (why, at, remark) = match substitute {
            Substitute::Nothing => {
                ("it finds its answer without calling itself", entry, "it starts here")
            }
            Substitute::Unused(at) => (
                "its call of itself makes no difference",
                at,
                "changing this call's result, or undoing its work, does not change the answer",
            ),
            Substitute::Token(at) => {
                ("its call of itself only supplies a constant", at, "a number would do as well")
            }
            Substitute::Echo(at) => (
                "its call of itself only gives back what it was given",
                at,
                "the answer is found without this call",
            ),
            Substitute::OneStep(at) => (
                "it never goes more than one call deep",
                at,
                "this call makes no further one, however large the input",
            ),
            Substitute::Loop(at) => ("a loop does the work", at, "this repeats in place of a call"),
            Substitute::Table(at) => {
                ("it looks its answer up", at, "this reads the answer ready-made")
            }
            Substitute::Formula(at) => {
                ("it recurses only for small inputs", at, "larger ones are answered here")
            }
        };
        let mut error = Diagnostic::unplaced(format!("`{function}` is not recursive: {why}"));
        if let Some(span) = assembled.program.span(at) {
            error = error.label(span, remark);
        }
        Some(error.help("call it for a smaller problem and build on that; a table, a loop or a jump back to its start is not recursion"))
    }
}

fn substitute(witnesses: &[Witness], tamperer: &mut Tamperer) -> Option<Substitute> {
    growth::substitute(witnesses, tamperer).or_else(|| need::substitute(witnesses, tamperer))
}
