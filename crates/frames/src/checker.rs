//! The seven rules. The checker reads the [`State`] and changes nothing in it.
//!
//! Each rule's module is plain functions from the state to a [`Breach`]. [`values`] and [`calls`]
//! decide when to ask them. This module keeps what they remember, and turns a breach into a finding.

mod advice;
mod breach;
mod c;
mod calls;
mod clues;
mod control;
mod counts;
mod doubts;
mod endless;
mod findings;
mod ownership;
mod prologues;
mod returns;
mod slips;
mod values;
mod wording;

use machine::FaultKind;

use self::breach::{Breach, Kind};
use self::clues::Clues;
use self::doubts::Doubts;
use self::findings::Findings;
use self::returns::Balances;
use crate::state::{Serial, State};
use crate::{Limit, Rule};

#[derive(Clone)]
pub struct Checker {
    pub findings: Findings,
    /// Why it has stopped checking.
    pub limit: Option<Limit>,
    /// In this stretch of running there is a new finding, checking has stopped, or the monitor has
    /// news of its own. It is the one thing that is asked after every step.
    pub has_news: bool,
    doubts: Doubts,
    clues: Clues,
    balances: Balances,
    /// The depth of an activation that has run on into another function. Nothing that it does
    /// means anything.
    strayed: Option<usize>,
    /// The last step that named a word by its offset.
    reached_at: u64,
    /// The last step that named one outside the frame through the stack or frame pointer.
    reached_far_at: u64,
    /// The finding of a restore that missed its word, and the call in which it did.
    stray_restore: Option<(usize, Serial)>,
}

impl Checker {
    pub fn new(state: &State) -> Self {
        Self {
            findings: Findings::default(),
            limit: None,
            has_news: false,
            doubts: Doubts::new(&state.roles),
            clues: Clues::default(),
            balances: Balances::default(),
            strayed: None,
            reached_at: 0,
            reached_far_at: 0,
            stray_restore: None,
        }
    }

    /// For a run from the program's own start.
    pub fn start(&mut self, state: &State) {
        for register in state.roles.arguments.iter() {
            if state.registers.value(register) == 0 {
                self.doubts.make_stale(register);
            }
        }
    }

    /// The program's first instruction is about to run.
    #[cold]
    pub fn first_step(&mut self, state: &State) {
        if let Some(breach) = control::start(state) {
            self.report_and_disturb(breach, state);
            self.strayed = Some(0).filter(|_| !self.findings.allows(breach.rule()));
        }
    }

    /// Gives the position of the finding that stands for `breach`, if any does.
    #[cold]
    fn report(&mut self, mut breach: Breach, state: &State) -> Option<usize> {
        if self.limit.is_some()
            || self.strayed == Some(state.depth())
            || self.findings.allows(breach.rule())
        {
            return None;
        }
        let is_symptom = !matches!(breach.rule(), Rule::StaleRegister | Rule::MissingReturn)
            && !breach.is_harmless;
        let cause = if is_symptom {
            self.clues.likely_cause(state, Some(breach.rule()))
        } else {
            self.clues.overrun(state)
        };
        if let Some(cause) = cause.filter(|cause| !self.findings.allows(cause.rule())) {
            breach = cause;
        }
        let known = self.findings.list().len();
        let position = self.findings.add(breach, state);
        self.has_news |= self.findings.list().len() > known;
        if cause.is_some() {
            self.findings.disturb(breach.rule(), state);
        }
        if matches!(breach.kind, Kind::CallForJump { .. }) && position.is_some() {
            self.give_up(Limit::ReturnWentAstray);
        }
        position
    }

    #[cold]
    fn report_and_disturb(&mut self, breach: Breach, state: &State) {
        self.report(breach, state);
        self.findings.disturb(breach.rule(), state);
    }

    #[cold]
    pub fn give_up(&mut self, limit: Limit) {
        self.has_news |= self.limit.is_none();
        self.limit.get_or_insert(limit);
    }

    /// The run has faulted.
    #[cold]
    pub fn faulted(&mut self, state: &State, kind: FaultKind) {
        let misaligned = returns::misaligned(state, &self.clues, self.clues.misaligned_at);
        if let Some(breach) = misaligned.or_else(|| returns::failed_return(state)) {
            self.report_and_disturb(breach, state);
        }
        match kind {
            FaultKind::Input => {}
            FaultKind::StackOverflow => self.never_ends(state),
            _ => {
                let cause = (self.clues.likely_cause(state, None))
                    .or_else(|| prologues::outermost_mistake(state))
                    .or_else(|| endless::no_way_out(state));
                if let Some(breach) = cause {
                    self.report(breach, state);
                }
            }
        }
        if kind == FaultKind::StackUnderflow && self.needs_slips(state) {
            self.report(slips::underflow(state, state.now.address), state);
        }
    }

    /// The run has halted, faulted or given a wrong answer.
    #[cold]
    pub fn run_ends(&mut self, state: &State) {
        if let Some(breach) = control::jump_to_the_end(state) {
            self.report(breach, state);
        }
        self.add_slips(state);
    }

    fn add_slips(&mut self, state: &State) {
        if self.needs_slips(state) {
            for (breach, function) in slips::find(state) {
                self.findings.add_slip(breach, function, state);
            }
        }
    }

    /// A program that makes no calls has no convention to break, and a finding that did harm
    /// explains whatever else looks odd.
    fn needs_slips(&self, state: &State) -> bool {
        self.limit.is_none()
            && state.functions.iter().any(|(_, calls)| calls > 0)
            && self.findings.list().iter().all(|finding| finding.is_harmless)
    }

    /// The run has used up its stack or its steps.
    #[cold]
    pub fn never_ends(&mut self, state: &State) {
        let is_explained = self.findings.list().iter().any(|finding| finding.derails);
        let cause = self.clues.overrun(state).or(self.clues.first_suspect());
        let is_deep = state.depth() >= endless::LEAST_ENDLESS;
        if let Some(breach) = cause
            .or_else(|| prologues::outermost_mistake(state).filter(|_| is_deep))
            .or_else(|| endless::inner_label(state).filter(|_| is_deep))
            .or_else(|| endless::no_way_out(state))
            .or_else(|| endless::same_arguments(state).filter(|_| !is_explained))
            .or_else(|| endless::uneven_stack(state))
        {
            self.report(breach, state);
        }
        self.add_slips(state);
    }

    pub fn footprint(&self) -> usize {
        self.doubts.footprint()
    }
}
