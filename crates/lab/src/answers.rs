//! Compares a run's answers with the expected ones, and words the first difference in each.

use machine::convention::Type;

use crate::case::{Answers, Named};
use crate::datum::{Datum, mark_difference, mention, quoted};
use crate::form::type_of;
use crate::trial::{Ending, Trial, argument_name};
use crate::{Case, Problem};

/// How strictly texts are compared.
#[derive(Clone, Copy)]
struct Leniency {
    ignores_whitespace: bool,
    tolerance: Option<f64>,
}

pub(crate) fn wrong_answers(trial: &Trial, actual: &Answers, ending: &Ending) -> Vec<Problem> {
    let (case, rules) = (trial.case, &trial.assembled.lab.rules);
    let (expected, mut problems) = (&case.expected, Vec::new());
    let leniency = Leniency {
        ignores_whitespace: rules.ignores_whitespace,
        tolerance: case.tolerance.or(rules.tolerance),
    };
    problems.extend(wrong_result(trial, actual, ending));

    let output = actual.output.as_deref().unwrap_or_default();
    if let Some(wanted) = &expected.output {
        problems.extend(leniency.compare("output", "the output", wanted, output));
    }
    for part in case.output_contains.iter().flatten() {
        if !leniency.contains(output, part) {
            problems
                .push(Problem::explained("output", format!("the output lacks {}", quoted(part))));
        }
    }
    if let Some(call) = &case.call {
        let names = trial.assembled.types.prototype(case, call).names;
        let pairs = expected.after.iter().flatten().zip(actual.after.iter().flatten());
        for (index, (wanted, got)) in pairs.enumerate().filter(|(_, (wanted, got))| wanted != got) {
            problems.push(ends_up("after", &mention(&argument_name(&names, index)), wanted, got));
        }
    }
    for (name, wanted, got) in differences(&expected.globals, &actual.globals) {
        problems.push(ends_up("globals", &format!("`{name}`"), wanted, got));
    }
    for (name, wanted, got) in differences(&expected.registers, &actual.registers) {
        problems.push(ends_up("registers", &format!("`{name}`"), wanted, got));
    }
    for (name, wanted, got) in differences(&expected.files, &actual.files) {
        problems.extend(match (wanted, got) {
            (Datum::Text(wanted), Datum::Text(got)) => {
                leniency.compare("files", &format!("`{name}`"), wanted, got)
            }
            _ => Some(Problem::explained("files", format!("it leaves no file `{name}`"))),
        });
    }
    if let Some(wanted) = expected.exit_status.filter(|&it| Some(it) != actual.exit_status) {
        let message = match actual.exit_status {
            Some(status) => format!("it exits with status {status}, not {wanted}"),
            None => format!("the exit status should be {wanted}"),
        };
        problems.push(Problem::explained("exit-status", message));
    }
    problems
}

fn differences<'a>(
    expected: &'a Named,
    actual: &'a Named,
) -> impl Iterator<Item = (&'a str, &'a Datum, &'a Datum)> {
    actual.iter().filter_map(|(name, got)| {
        let (_, wanted) = expected.iter().find(|(known, _)| known == name)?;
        (wanted != got).then_some((name.as_str(), wanted, got))
    })
}

/// Whether the place of a result that is one word was never written.
fn lacks_result(case: &Case, actual: &Answers, ending: &Ending) -> bool {
    let is_word =
        |it: &Datum| type_of(it) == Type::INT || matches!(it, Datum::Text(_) | Datum::List(_));
    *ending == Ending::Returned { result: None }
        && case.expected.returns.as_ref().is_some_and(is_word)
        && actual.returns != case.expected.returns
}

fn wrong_result(trial: &Trial, actual: &Answers, ending: &Ending) -> Option<Problem> {
    let (case, task) = (trial.case, trial.case.task());
    let (wanted, got) = case.expected.returns.as_ref().zip(actual.returns.as_ref())?;
    if lacks_result(case, actual, ending) {
        let place = &trial.assembled.program.convention().wording.summary.result;
        let message = format!("{task} returns without setting its result ({place})");
        return Some(Problem::explained("returns", message));
    }
    if wanted == got {
        return None;
    }
    let message = format!("{task} returns {}, not {}", got.shown(), wanted.shown());
    let mut problem = Problem::plain("returns", message);
    if wanted.is_compound() {
        problem.detail = format!("the result differs\n{}", mark_difference(wanted, got));
    }
    Some(problem)
}

fn ends_up(rule: &'static str, name: &str, wanted: &Datum, got: &Datum) -> Problem {
    let (mut place, mut pair) = (name.to_owned(), (wanted, got));
    if let (Datum::List(all_wanted), Datum::List(all_got)) = pair
        && !wanted.is_nested()
        && !got.is_nested()
        && let Some(index) = all_wanted.iter().zip(all_got).position(|(one, other)| one != other)
    {
        pair = (&all_wanted[index], &all_got[index]);
        place = match all_wanted.len() {
            1 => format!("what {name} points to"),
            _ => format!("index {index} of {name}"),
        };
    }
    let message = format!("{place} ends up as {}, not {}", pair.1.shown(), pair.0.shown());
    let mut problem = Problem::explained(rule, message);
    if wanted.is_compound() && wanted.size() > 1 {
        problem.detail += &mark_difference(wanted, got);
    }
    problem
}

/// What the run did, in the words of the case's expectation.
pub(crate) fn describe(case: &Case, actual: &Answers, ending: &Ending) -> String {
    let (mut shown, mut phrases) = (actual.clone(), Vec::new());
    if lacks_result(case, actual, ending) {
        shown.returns = None;
        phrases.push("returns without a result".to_owned());
    }
    phrases.extend(shown.phrases());
    if phrases.is_empty() { "ends normally".into() } else { phrases.join(", ") }
}

impl Leniency {
    fn is_same(self, expected: &str, actual: &str) -> bool {
        if self.ignores_whitespace {
            return self.is_same_exactly(&squeezed(expected), &squeezed(actual));
        }
        self.is_same_exactly(expected, actual)
    }

    /// Under a tolerance, a number that the lab writes with a fraction may be near enough.
    fn is_same_exactly(self, expected: &str, actual: &str) -> bool {
        let Some(tolerance) = self.tolerance else { return expected == actual };
        let (wanted, got) = (pieces(expected), pieces(actual));
        let is_near =
            |(wanted, got): (&&str, &&str)| match (wanted.parse::<f64>(), got.parse::<f64>()) {
                (Ok(one), Ok(other)) if wanted.contains('.') => (one - other).abs() <= tolerance,
                _ => wanted == got,
            };
        wanted.len() == got.len() && wanted.iter().zip(&got).all(is_near)
    }

    fn contains(self, output: &str, part: &str) -> bool {
        if !self.ignores_whitespace {
            return output.contains(part);
        }
        // Blanks at either end of the part still say that a word ends there.
        let blank = |is_there| if is_there { " " } else { "" };
        let (before, after) =
            (part.starts_with(char::is_whitespace), part.ends_with(char::is_whitespace));
        let part = format!("{}{}{}", blank(before), squeezed(part), blank(after));
        part.trim().is_empty() || format!(" {} ", squeezed(output)).contains(&part)
    }

    /// The first line that differs.
    fn compare(
        self,
        rule: &'static str,
        what: &str,
        expected: &str,
        actual: &str,
    ) -> Option<Problem> {
        if self.is_same(expected, actual) {
            return None;
        }
        let hint = match squeezed(expected) == squeezed(actual) {
            true => "; only blanks or line ends differ",
            false => "",
        };
        let (mut wanted, mut got) = (expected.split_inclusive('\n'), actual.split_inclusive('\n'));
        let (mut number, mut marked) = (0, String::new());
        let message = loop {
            number += 1;
            break match (wanted.next(), got.next()) {
                (Some(wanted), Some(got)) if self.is_same(wanted, got) => continue,
                (Some(wanted), Some(got)) => {
                    marked = mark_difference(&Datum::Text(wanted.into()), &Datum::Text(got.into()));
                    format!("line {number} of {what} is {}, not {}", quoted(got), quoted(wanted))
                }
                (Some(wanted), None) => {
                    format!("{what} ends before line {number}, {}", quoted(wanted))
                }
                (None, got) => {
                    format!(
                        "line {number} of {what}, {}, is too much",
                        quoted(got.unwrap_or_default())
                    )
                }
            };
        };
        let mut problem = Problem::explained(rule, message + hint);
        problem.detail += &marked;
        Some(problem)
    }
}

/// Its words, with one blank between them.
fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Each number as one piece, and every other character as another.
fn pieces(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while let Some(first) = text.chars().next() {
        // No number that a program prints is longer.
        let run =
            text.bytes().take(400).take_while(|byte| b"0123456789.eE+-".contains(byte)).count();
        let is_number = |&length: &usize| {
            text.as_bytes()[length - 1].is_ascii_digit() && text[..length].parse::<f64>().is_ok()
        };
        let length = (1..=run).rev().find(is_number).unwrap_or(first.len_utf8());
        let piece;
        (piece, text) = text.split_at(length);
        pieces.push(piece);
    }
    pieces
}
