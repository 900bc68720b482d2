//! Runs one case, and finds all that is wrong with the run.

use frames::{Finding, Rule};
use machine::{Address, FaultKind, Unobserved};
use syntax::text::{count, excerpt};
use syntax::{Diagnostic, Style};

use crate::answers::{describe, wrong_answers};
use crate::assembled::{Assembled, Author};
use crate::case::Call;
use crate::entered::Milestone;
use crate::forbidden::Lookout;
use crate::form::type_of;
use crate::inspect::At;
use crate::recursion::{Surveys, runaway};
use crate::trial::{Ending, Trial};
use crate::verdict::Verdict;
use crate::{Case, Problem};

const MOST_FINDINGS_SHOWN: usize = 3;
const MOST_CALLS_SHOWN: usize = 6;

pub(crate) fn judge(case: &Case, assembled: &Assembled, style: Style) -> Verdict {
    let (rules, program) = (&assembled.lab.rules, assembled.program);
    let mut trial = match Trial::start(case, assembled) {
        Ok(trial) => trial,
        Err(why) => return Verdict::unstarted(why),
    };
    let mut watchers = Watchers {
        lookout: Lookout::new(assembled),
        surveys: Surveys::new(&trial),
        awaited: Awaited::new(case, assembled),
        has_nested_calls: false,
    };
    let ending = watchers.follow(&mut trial);
    let answers = trial.answers(&ending);
    if ending == Ending::OutOfSteps {
        trial.calls.run.monitor.explain_endless_run();
    }
    let wrong = answers.as_ref().map_or(Vec::new(), |it| wrong_answers(&trial, it, &ending));
    if !wrong.is_empty() {
        trial.calls.run.monitor.explain_wrong_answer();
    }

    let placed = |rule, error| Problem::placed(rule, &error, program, style);
    let findings = if rules.convention { trial.calls.run.monitor.report() } else { Vec::new() };
    let (slips, mut findings): (Vec<&Finding>, Vec<_>) =
        findings.iter().partition(|it| assembled.author(it.cause.address) == Author::Teacher);
    findings.truncate(MOST_FINDINGS_SHOWN);
    let mut problems: Vec<_> = (findings.iter())
        .map(|finding| placed(finding.rule.into(), program.finding_diagnostic(finding)))
        .collect();

    let (mut actual, mut is_right) = (String::new(), false);
    if let Some(fault) = trial.breakdown(&ending) {
        actual = excerpt(&fault.message, 200);
        // Such a finding tells it better.
        if !findings.iter().any(|finding| finding.derails) {
            let pc = trial.calls.run.monitor.user_address(trial.calls.run.machine.pc());
            let (rule, at) = match ending {
                Ending::Halted(_) => ("early-exit", pc),
                Ending::Faulted(_) => ("fault", pc),
                Ending::OutOfBounds(at, _) => ("out-of-bounds", at),
                _ => ("limit", pc),
            };
            let (fault, at) = runaway(&trial, &fault).unwrap_or((fault, at));
            problems.push(placed(
                rule,
                program.fault_diagnostic(&fault, at, Some(&trial.calls.run.monitor)),
            ));
        }
    } else if let Some(answers) = &answers {
        is_right = wrong.is_empty();
        problems.extend(wrong);
        problems.extend(watchers.awaited.complaint());
        actual = describe(case, answers, &ending);
    }

    let function = case.call.as_ref().and_then(|call| assembled.entry_of(&call.function).ok());
    problems.extend(watchers.lookout.complaint(function).map(|error| placed("forbidden", error)));
    if let Some(&most) = rules.max_stack.get(program.convention())
        && answers.is_some()
        && trial.stack_words() > most
    {
        let used = count(trial.stack_words(), "word");
        let message = format!("it uses {used} of stack, and this lab allows {most}");
        problems.push(placed("max-stack", Diagnostic::unplaced(message)));
    }
    let slip = |finding: &Finding| {
        // Its values and its callers differ from one student to the next, and the teacher needs it once.
        let span = program.span(finding.cause.address).filter(|&it| assembled.is_given(it))?;
        let diagnostic = Diagnostic::new(span, program.finding_diagnostic(finding).message)
            .note("this is in a `given` file, so it costs the students nothing");
        Some(diagnostic.render("warning", program.sources(), style))
    };
    let loses_registers = slips.iter().any(|it| it.rule == Rule::PreservedRegister);
    Verdict {
        is_broken: answers.is_none() || !is_right && !findings.is_empty(),
        answers,
        is_right,
        problems,
        slips: slips.into_iter().filter_map(slip).collect(),
        loses_registers,
        actual,
        steps: trial.calls.run.steps(),
        outer_calls: watchers.surveys.finish(),
        has_nested_calls: watchers.has_nested_calls,
        is_endless: match &ending {
            Ending::Faulted(fault) => fault.kind == FaultKind::StackOverflow,
            Ending::Returned { .. } | Ending::Halted(_) | Ending::OutOfBounds(..) => false,
            _ => true,
        },
    }
}

/// All that looks at a run while it goes on.
struct Watchers<'a> {
    lookout: Lookout<'a>,
    surveys: Surveys<'a>,
    awaited: Awaited<'a>,
    has_nested_calls: bool,
}

impl Watchers<'_> {
    fn follow(&mut self, trial: &mut Trial) -> Ending {
        // The instructions and the call that start a case are the lab's own.
        let mut is_own = trial.case.call.is_none();
        loop {
            let outcome = match is_own {
                true => trial.advance(&mut (&mut self.lookout, &mut self.surveys)),
                false => trial.advance(&mut Unobserved),
            };
            self.lookout.look(&*trial.calls.run.machine);
            self.surveys.note(trial, &outcome);
            let monitor = &trial.calls.run.monitor;
            let is_lost = monitor.is_lost() && !monitor.findings().is_empty();
            match outcome {
                Err(ending) => return ending,
                Ok(Some(Milestone::Call { call, .. })) => {
                    self.has_nested_calls |= call.depth > 1;
                    if is_own {
                        self.awaited.note(trial);
                    }
                    is_own = true;
                }
                _ if is_lost && trial.assembled.lab.rules.convention => {
                    let is_students =
                        |it: &Finding| trial.assembled.author(it.cause.address) != Author::Teacher;
                    if monitor.findings().iter().any(is_students) {
                        return Ending::Derailed;
                    }
                }
                _ => {}
            }
        }
    }
}

/// The calls that a case expects and has not seen yet.
struct Awaited<'a> {
    missing: Vec<(Option<Address>, &'a Call)>,
    /// The first calls of the expected functions that were not expected.
    others: Vec<Call>,
}

impl<'a> Awaited<'a> {
    fn new(case: &'a Case, assembled: &Assembled) -> Self {
        let located = case.calls.iter().map(|call| (assembled.entry_of(&call.function).ok(), call));
        Self { missing: located.collect(), others: Vec::new() }
    }

    /// A call has just been entered.
    fn note(&mut self, trial: &Trial) {
        let entry = Some(trial.assembled.original(trial.calls.run.machine.pc()));
        let arguments = |like: &Call| -> Vec<_> {
            let read = |(index, expected)| {
                let word = [trial.calls.run.monitor.argument(index)];
                trial.reader().like(expected, &type_of(expected), At::Words(&word, 0))
            };
            like.arguments.iter().enumerate().map(read).collect()
        };
        let is_it = |&(at, call): &(_, &Call)| at == entry && arguments(call) == call.arguments;
        if let Some(index) = self.missing.iter().position(is_it) {
            self.missing.remove(index);
        } else if self.others.len() < MOST_CALLS_SHOWN
            && let Some((_, like)) = self.missing.iter().find(|(at, _)| *at == entry)
        {
            self.others.push(Call { function: like.function.clone(), arguments: arguments(like) });
        }
    }

    fn complaint(&self) -> Option<Problem> {
        let (_, call) = self.missing.first()?;
        let others = self.others.iter().filter(|other| other.function == call.function);
        let others: Vec<_> = others.map(Call::to_string).collect();
        Some(Problem::explained(
            "calls",
            match others.is_empty() {
                true => format!("the call {call} is missing"),
                false => format!("the call {call} is missing; it calls {}", others.join(", ")),
            },
        ))
    }
}
