//! The calls of a run, as one stream of entries and returns. Traces, comparisons, the page and
//! labs all follow this one.

use std::collections::{HashSet, VecDeque};
use std::fmt;

use frames::{CallEvent, Invocation, Value};
use machine::{Address, Host, Observer, Stop};

use crate::CheckedRun;

/// A longer chain of tail calls is taken for the loop that it is.
const MOST_REPLACED: usize = 1 << 10;

/// What a stream tells of each call. An [`Invocation`] says the most, and takes the most time.
pub trait Description: Clone {
    type Result: Clone;

    /// Of the call that has just been entered.
    fn of(run: &CheckedRun) -> Self;

    /// Of the call that has just returned.
    fn result(run: &CheckedRun) -> Option<Self::Result>;

    fn called_from(&self) -> Option<Address>;
}

impl Description for Invocation {
    type Result = Value;

    fn of(run: &CheckedRun) -> Self {
        run.view().invocation(run.monitor.depth())
    }

    fn result(run: &CheckedRun) -> Option<Value> {
        run.view().result()
    }

    fn called_from(&self) -> Option<Address> {
        self.called_from
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Milestone<D: Description = Invocation> {
    /// After a tail call, `call` has taken the place of the call before it.
    Call { call: D, is_tail: bool },
    /// A call that was replaced returns together with the one that replaced it, and just after it.
    Return { call: D, result: Option<D::Result>, at: Address, was_replaced: bool },
    /// The C statement at this address is about to begin.
    Statement(Address),
    /// The run is over, at `pc`, inside this call if one is open.
    End { stop: Stop, pc: Address, inside: Option<D> },
}

impl Milestone {
    /// The instruction that it happens at.
    pub fn address(&self) -> Option<Address> {
        match self {
            Milestone::Call { call, .. } => call.called_from,
            Milestone::Return { at, .. }
            | Milestone::Statement(at)
            | Milestone::End { pc: at, .. } => Some(*at),
        }
    }
}

impl fmt::Display for Milestone {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Milestone::Call { call, .. } => write!(out, "calls {call}"),
            Milestone::Return { call, result: Some(result), .. } => {
                write!(out, "{call} → {}", result.brief())
            }
            Milestone::Return { call, result: None, .. } => write!(out, "{call} returns"),
            Milestone::Statement(_) => out.write_str("goes on"),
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

/// A run, taken from one milestone to the next.
#[derive(Clone)]
pub struct CallStream<D: Description = Invocation> {
    /// It stands at the milestone that was given last.
    pub run: CheckedRun,
    max_steps: u64,
    /// In lower case. Without them, every function counts.
    functions: Option<HashSet<String>>,
    has_statements: bool,
    open: Vec<Open<D>>,
    pending: VecDeque<Milestone<D>>,
    stop: Option<Stop>,
    /// The instruction that made the call that returned last.
    returned_from: Option<Address>,
}

#[derive(Clone)]
struct Open<D> {
    /// None for a function that does not count.
    call: Option<D>,
    /// How many calls under it are ones that it has replaced.
    replaced: usize,
}

impl CallStream {
    /// It ends when the run has taken `max_steps` in all.
    pub fn new(mut run: CheckedRun, max_steps: u64) -> Self {
        run.monitor.pauses_on_texts = true;
        Self::describing(run, max_steps)
    }
}

impl<D: Description> CallStream<D> {
    /// As [`CallStream::new`], with any description of the calls.
    pub fn describing(mut run: CheckedRun, max_steps: u64) -> Self {
        run.monitor.pauses_on_calls = true;
        let (open, pending) = Default::default();
        Self {
            run,
            max_steps,
            functions: None,
            has_statements: false,
            open,
            pending,
            stop: None,
            returned_from: None,
        }
    }

    /// Passes over all functions but these, whose names are in lower case.
    pub fn of_functions(self, functions: HashSet<String>) -> Self {
        Self { functions: Some(functions), ..self }
    }

    /// Gives the start of each C statement too. The run then goes one instruction at a time.
    pub fn with_statements(self) -> Self {
        Self { has_statements: self.run.monitor.outline().has_c(), ..self }
    }

    /// The calls that have been given and have not returned, outermost first.
    pub fn open_calls(&self) -> impl DoubleEndedIterator<Item = &D> {
        self.open.iter().filter_map(|open| open.call.as_ref())
    }

    /// After the end, it gives the end again.
    pub fn next(&mut self, host: &mut dyn Host) -> Milestone<D> {
        loop {
            if let Some(milestone) = self.advance(host, u64::MAX) {
                return milestone;
            }
        }
    }

    /// As [`CallStream::next`], but it runs no more than `budget` steps, and may give nothing.
    pub fn advance(&mut self, host: &mut dyn Host, budget: u64) -> Option<Milestone<D>> {
        self.advance_by(budget, |run, budget| run.advance(host, budget))
    }

    /// As [`CallStream::advance`], with a second observer, which may ask for a pause.
    pub fn advance_with(
        &mut self,
        host: &mut dyn Host,
        observer: &mut impl Observer,
        budget: u64,
    ) -> Option<Milestone<D>> {
        self.advance_by(budget, |run, budget| run.advance_with(host, observer, budget))
    }

    fn advance_by(
        &mut self,
        budget: u64,
        run: impl FnOnce(&mut CheckedRun, u64) -> Stop,
    ) -> Option<Milestone<D>> {
        if self.pending.is_empty() && self.stop.is_none() {
            let left = self.max_steps.saturating_sub(self.run.steps());
            let stop = run(&mut self.run, left.min(if self.has_statements { 1 } else { budget }));
            self.note_event();
            let (pc, outline) = (self.run.machine.pc(), self.run.monitor.outline());
            let is_statement =
                outline.origin(pc).is_some_and(|it| it.starts_statement && it.span.is_some());
            if stop != Stop::Paused || self.run.steps() >= self.max_steps {
                self.stop = Some(stop);
            } else if self.has_statements && is_statement {
                self.pending.push_back(Milestone::Statement(pc));
            }
        }
        let is_return = matches!(self.pending.front(), Some(Milestone::Return { .. }));
        self.run.returned_from = if is_return { self.returned_from } else { None };
        self.pending.pop_front().or_else(|| {
            let (stop, inside) = (self.stop.clone()?, self.open_calls().next_back().cloned());
            Some(Milestone::End { stop, pc: self.run.machine.pc(), inside })
        })
    }

    fn note_event(&mut self) {
        match self.run.monitor.event() {
            None => {}
            Some(CallEvent::Entered) => self.note_call(0),
            Some(CallEvent::TailCalled) => {
                let replaced = self.open.last().map_or(0, |open| open.replaced + 1);
                if replaced > MOST_REPLACED {
                    self.open.pop();
                }
                self.note_call(replaced.min(MOST_REPLACED));
            }
            Some(CallEvent::Returned { at, .. }) => {
                let Some(&Open { replaced, .. }) = self.open.last() else { return };
                let first = self.open.len() - 1 - replaced;
                self.returned_from = self.open[first].call.as_ref().and_then(D::called_from);
                let ended = self.open.drain(first..).rev().enumerate();
                for (position, open) in ended {
                    let Some(call) = open.call else { continue };
                    let result = D::result(&self.run);
                    self.pending.push_back(Milestone::Return {
                        call,
                        result,
                        at,
                        was_replaced: position > 0,
                    });
                }
            }
        }
    }

    fn note_call(&mut self, replaced: usize) {
        let monitor = &self.run.monitor;
        let counts = self
            .functions
            .as_ref()
            .is_none_or(|it| it.contains(&monitor.function_name().to_lowercase()));
        let call = counts.then(|| D::of(&self.run));
        self.pending
            .extend(call.clone().map(|call| Milestone::Call { call, is_tail: replaced > 0 }));
        self.open.push(Open { call, replaced });
    }
}
