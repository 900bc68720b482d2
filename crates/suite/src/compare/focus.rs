//! Picks one call in every run, and the moment at which its frame is worth drawing.

use std::collections::HashSet;

use frames::{Invocation, Monitor, Role, Value};
use machine::{Host, Stop};

use super::{CallSteps, Milestone, Run, shared_functions};
use crate::picture::StackPicture;
use crate::{Loaded, Watched};

/// The chosen call, and its caller.
const FRAMES_SHOWN: usize = 2;
const WORDS_SHOWN: usize = 18;

/// Which call to show. Calls count from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum At {
    #[default]
    Deepest,
    /// `3`: the third call of any function that all the runs have.
    Call(u64),
    /// `fact#3`, or `fact` for the first.
    CallOf(String, u64),
    /// `gcd(18, 12)`.
    Arguments(String, Vec<i64>),
}

impl std::str::FromStr for At {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORMS: &str = "write `deepest`, a call's number as in `3`, `fact#3` for the third call of `fact`, or `fact(2)`";
        let ordinal =
            |number: &str| number.trim().parse().ok().filter(|&number| number > 0).ok_or(FORMS);
        Ok(if text == "deepest" {
            At::Deepest
        } else if let Some((name, list)) = text.split_once('(') {
            let items = list
                .trim()
                .strip_suffix(')')
                .ok_or(FORMS)?
                .split(',')
                .map(str::trim)
                .filter(|item| !item.is_empty());
            At::Arguments(
                name.trim().into(),
                items.map(syntax::parse_integer).collect::<Option<_>>().ok_or(FORMS)?,
            )
        } else if let Some((name, number)) = text.split_once('#') {
            At::CallOf(name.into(), ordinal(number)?)
        } else if syntax::parse_integer(text).is_some() {
            At::Call(ordinal(text)?)
        } else {
            At::CallOf(text.into(), 1)
        })
    }
}

/// For each run, the stack at the chosen call, and the step at which it is drawn.
pub(super) fn pictures(runs: &[Run], at: &At) -> Vec<Option<(u64, StackPicture)>> {
    let shared = shared_functions(&runs.iter().collect::<Vec<_>>());
    let deepest =
        |run: &Run| run.monitor.deepest_call().map(|(name, number)| (name.to_lowercase(), number));
    // A run that has no helpers, and did not stop early, knows best which shared call is deepest.
    let candidates =
        runs.iter().filter_map(|run| Some((matches!(run.stop, Stop::Halted(_)), deepest(run)?)));
    let shared_deepest = candidates
        .filter(|(_, (name, _))| shared.contains(name))
        .rev()
        .max_by_key(|&(halted, _)| halted);
    let picture = |run: &Run| {
        let call_of = |(name, number): (String, u64)| {
            let (watched, host) = run.before_call(&name, number)?;
            let function = HashSet::from([name.to_lowercase()]);
            let steps = CallSteps::new(watched, host, run.replay_steps(), &function);
            find(run, steps, |_, monitor| monitor.call_number() == number)
        };
        match at {
            At::Deepest => shared_deepest
                .clone()
                .and_then(|(_, call)| call_of(call))
                .or_else(|| call_of(deepest(run)?)),
            At::Call(number) => {
                let mut calls = 1..;
                find(run, run.call_steps(&shared)?, |_, _| calls.next() == Some(*number))
            }
            At::CallOf(name, number) => call_of((name.clone(), *number)),
            At::Arguments(name, wanted) => {
                find(run, run.call_steps(&HashSet::from([name.to_lowercase()]))?, |call, _| {
                    let passed = call.arguments.as_deref().unwrap_or_default();
                    let fits = |(passed, &wanted): (&Value, &i64)| !matches!(passed, &Value::Number(number) if i64::from(number) != wanted);
                    passed.len() >= wanted.len() && passed.iter().zip(wanted).all(fits)
                })
            }
        }
    };
    runs.iter().map(picture).collect()
}

/// The stack at the first call that passes `test`.
fn find(
    run: &Run,
    mut steps: CallSteps<impl Host>,
    mut test: impl FnMut(&Invocation, &Monitor) -> bool,
) -> Option<(u64, StackPicture)> {
    loop {
        match steps.advance() {
            Milestone::Call(call) if test(&call, &steps.watched.monitor) => break,
            Milestone::End { .. } => return None,
            _ => {}
        }
    }
    let (watched, host) = steps.into_parts();
    Some(when_built(&run.program, watched, host))
}

/// Runs a function that has just been entered until it calls or returns, and draws the first
/// moment at which its frame was most complete.
fn when_built(program: &Loaded, mut watched: Watched, mut host: impl Host) -> (u64, StackPicture) {
    const MOST_STEPS: usize = 400;
    let depth = watched.monitor.depth();
    let draw = |watched: &Watched| {
        (watched.steps(), program.picture(&watched.monitor, FRAMES_SHOWN, WORDS_SHOWN))
    };
    let mut best = (completeness(&watched.monitor), draw(&watched));
    for _ in 0..MOST_STEPS {
        if watched.advance(&mut host, 1) != Stop::Paused || watched.monitor.depth() != depth {
            break;
        }
        let is_between_statements = program.starts_statement(watched.machine.pc());
        if is_between_statements && completeness(&watched.monitor) > best.0 {
            best = (completeness(&watched.monitor), draw(&watched));
        }
    }
    best.1
}

/// Grows as the innermost frame is built: a point for each lasting word, for its value, and for each
/// frame pointer that it has set.
pub fn completeness(monitor: &Monitor) -> usize {
    let frame = monitor.frame(monitor.depth(), WORDS_SHOWN);
    let lasting =
        frame.slots.iter().filter(|slot| !matches!(slot.role, Role::Temporary | Role::Unknown));
    let in_registers = frame.registers.iter().filter(|held| held.role == Role::Local).count();
    lasting.map(|slot| 1 + usize::from(slot.value.is_some())).sum::<usize>()
        + in_registers
        + monitor.frame_pointers_set()
}
