//! Lines two runs up call by call, to find the first call whose arguments or result differ.
//!
//! Calls match by function name and place in the call tree. Helpers that only one side has are
//! passed over, and addresses are never compared.

use std::collections::HashSet;

use frames::{CallEvent, Invocation, Monitor, Value};
use machine::{Address, Host, Stop, Word};

use super::Run;
use crate::Watched;

/// The first point at which one run parts from the most usual one.
#[derive(Clone, Debug)]
pub struct Difference {
    /// How many calls had begun alike before it.
    pub calls_before: u64,
    pub usual: Side,
    pub odd: Side,
}

#[derive(Clone, Debug)]
pub struct Side {
    /// A position in [`Comparison::runs`](super::Comparison).
    pub run: usize,
    pub milestone: Milestone,
}

#[derive(Clone, Debug)]
pub enum Milestone {
    Call(Invocation),
    Return {
        call: Invocation,
        result: Option<Word>,
        at: Address,
    },
    /// The run is over, at `pc`, inside this call if one is open.
    End {
        stop: Stop,
        pc: Address,
        inside: Option<Invocation>,
    },
}

impl Milestone {
    /// The instruction that it happens at.
    pub fn address(&self) -> Option<Address> {
        match self {
            Milestone::Call(call) => call.called_from,
            Milestone::Return { at, .. } | Milestone::End { pc: at, .. } => Some(*at),
        }
    }
}

impl std::fmt::Display for Milestone {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Milestone::Call(call) => write!(out, "calls {call}"),
            Milestone::Return { call, result: Some(result), .. } => {
                write!(out, "{call} → {result}")
            }
            Milestone::Return { call, result: None, .. } => write!(out, "{call} returns"),
            Milestone::End { stop, inside, .. } => {
                out.write_str(match stop {
                    Stop::Halted(_) => "ends",
                    Stop::Faulted(_) => "faults",
                    _ => "reaches a limit",
                })?;
                inside.iter().try_for_each(|call| write!(out, " in {call}"))
            }
        }
    }
}

/// The names, in lower case, of the functions that some of these runs call and all of them have.
pub fn shared_functions(runs: &[&Run]) -> HashSet<String> {
    let called = |run: &Run| {
        run.monitor.calls_by_function().map(|(name, _)| name.to_lowercase()).collect::<HashSet<_>>()
    };
    let known: Vec<HashSet<String>> = (runs.iter())
        .map(|run| {
            called(run)
                .into_iter()
                .chain(run.program.outline.function_names().map(|name| name.to_lowercase()))
                .collect()
        })
        .collect();
    let all_called = runs.iter().flat_map(|run| called(run));
    all_called
        .filter(|name| name != "main" && known.iter().all(|names| names.contains(name)))
        .collect()
}

/// A run, taken from one call or return of the chosen functions to the next.
pub struct CallSteps<'a, H> {
    pub watched: Watched,
    host: H,
    max_steps: u64,
    functions: &'a HashSet<String>,
    /// The open calls, with their arguments as they were passed; none for other functions.
    open: Vec<Option<Invocation>>,
}

impl<'a, H: Host> CallSteps<'a, H> {
    pub fn new(
        mut watched: Watched,
        host: H,
        max_steps: u64,
        functions: &'a HashSet<String>,
    ) -> Self {
        watched.monitor.pauses_on_calls = true;
        Self { watched, host, max_steps, functions, open: Vec::new() }
    }

    pub fn advance(&mut self) -> Milestone {
        loop {
            let stop = self
                .watched
                .advance(&mut self.host, self.max_steps.saturating_sub(self.watched.steps()));
            let monitor = &self.watched.monitor;
            match monitor.event() {
                Some(CallEvent::Entered) => {
                    let call = monitor.invocation(monitor.depth());
                    let chosen =
                        self.functions.contains(&call.function.to_lowercase()).then_some(call);
                    self.open.push(chosen.clone());
                    if let Some(call) = chosen {
                        return Milestone::Call(call);
                    }
                }
                Some(CallEvent::Returned { result, at }) => {
                    if let Some(Some(call)) = self.open.pop() {
                        return Milestone::Return { call, result, at };
                    }
                }
                None if stop != Stop::Paused || self.watched.steps() >= self.max_steps => {
                    let inside = self.open.iter().rev().flatten().next().cloned();
                    return Milestone::End { stop, pc: self.watched.machine.pc(), inside };
                }
                None => {}
            }
        }
    }

    pub(super) fn into_parts(self) -> (Watched, H) {
        (self.watched, self.host)
    }
}

impl Run {
    /// This run again, call by call.
    pub fn call_steps<'a>(
        &'a self,
        functions: &'a HashSet<String>,
    ) -> Option<CallSteps<'a, machine::Replay<'a>>> {
        Some(CallSteps::new(
            Watched::new(&self.program),
            self.replay()?,
            self.replay_steps(),
            functions,
        ))
    }
}

pub(super) fn first(runs: &[Run], usual: usize, odd: usize) -> Option<Difference> {
    let functions = shared_functions(&[&runs[usual], &runs[odd]]);
    let (mut left, mut right) =
        (runs[usual].call_steps(&functions)?, runs[odd].call_steps(&functions)?);
    let mut calls_before = 0;
    loop {
        let milestones = (left.advance(), right.advance());
        let same = |a: Word, b: Word| {
            let sides = [(&left.watched.monitor, a), (&right.watched.monitor, b)];
            // Where addresses are small numbers, a value may look like one by chance.
            let is_unmistakable = |&(monitor, value): &(&Monitor, Word)| {
                monitor.outline().backend.has_hex_addresses() && monitor.could_be_address(value)
            };
            a == b
                || sides.iter().any(is_unmistakable)
                || sides.iter().all(|(monitor, value)| monitor.could_be_address(*value))
        };
        let is_alike = match &milestones {
            (Milestone::End { .. }, Milestone::End { inside: None, .. }) => return None,
            (Milestone::Call(a), Milestone::Call(b)) => {
                let mut pairs = a.arguments.iter().flatten().zip(b.arguments.iter().flatten());
                a.function.eq_ignore_ascii_case(&b.function)
                    && pairs.all(|pair| !matches!(pair, (&Value::Number(a), &Value::Number(b)) if !same(a, b)))
            }
            (Milestone::Return { result: a, .. }, Milestone::Return { result: b, .. }) => {
                a.zip(*b).is_none_or(|(a, b)| same(a, b))
            }
            _ => false,
        };
        if !is_alike {
            let (usual, odd) = (
                Side { run: usual, milestone: milestones.0 },
                Side { run: odd, milestone: milestones.1 },
            );
            return Some(Difference { calls_before, usual, odd });
        }
        calls_before += u64::from(matches!(milestones.0, Milestone::Call(_)));
    }
}
