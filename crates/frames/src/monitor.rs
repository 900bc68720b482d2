//! Observes one run: passes each event to the state, and then to those who read the state.

mod control;
mod events;
mod plans;

use std::sync::Arc;

use machine::convention::{FunctionType, Order};
use machine::{Address, Addresses, Machine, Observer, Place, RegisterSet, Stop, Word};

pub use self::events::Events;
use self::plans::Plans;
use crate::checker::Checker;
use crate::invocation;
use crate::meter::Meter;
use crate::sites::{BOUNDARY, Sites};
use crate::state::{Handed, State};
use crate::view::{Ended, FrameId};
use crate::{Allowance, ChainLink, Costs, Finding, Limit, Moment, Outline, Traffic, View};

/// Calls of the C library give none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallEvent {
    /// The innermost function is about to run its first instruction.
    Entered,
    /// The innermost function has taken the place of the one that jumped to it.
    TailCalled,
    /// A call is over. `at` is the returning instruction, and `result` the first word of the result.
    Returned { result: Option<Word>, at: Address },
}

/// A call that a lab has set up, in place of the main program.
pub struct Staging {
    pub entry: Address,
    pub ty: Arc<FunctionType>,
    /// `ty` comes from a prototype, and not from the values alone.
    pub is_typed: bool,
    pub parameter_names: Vec<String>,
    /// The height of the stack before the case put anything on it.
    pub floor: i64,
    pub data: Vec<Handed>,
    /// Registers that the case sets or reads. They are neither preserved nor scratch in this run.
    pub shared: RegisterSet,
}

#[derive(Clone)]
pub struct Monitor {
    state: State,
    checker: Checker,
    meter: Meter,
    sites: Sites,
    plans: Plans,
    /// The instruction that would fall through into the next one to run.
    previous: Address,
    /// The last step that was announced, and is to be announced again.
    withdrawn: u64,

    /// Stop the machine whenever a call begins or ends.
    pub pauses_on_calls: bool,
    /// Stop the machine at every new finding.
    pub pauses_on_findings: bool,
    /// Stop the machine whenever a call that is given text begins, so that its title can keep that.
    pub pauses_on_texts: bool,
    has_new_texts: bool,
    is_paused: bool,
    event: Option<CallEvent>,
    ended: Option<Ended>,
}

impl Monitor {
    /// For a `machine` that has not run yet.
    pub fn new(outline: Arc<Outline>, machine: &dyn Machine) -> Self {
        let floor = outline.empty_height(machine);
        let mut monitor = Self::of(State::new(outline, machine, floor, RegisterSet::EMPTY));
        monitor.checker.start(&monitor.state);
        monitor
    }

    /// For a `machine` that is about to make the call that `staging` describes.
    pub fn for_call(outline: Arc<Outline>, machine: &dyn Machine, staging: Staging) -> Self {
        let mut function = outline.function(staging.entry);
        let mut state = State::new(outline, machine, staging.floor, staging.shared);
        state.case = Some(staging.data.into());
        let number = state.functions.meet(staging.entry, &state.outline);
        if function.compiled.is_none() {
            function.declare(&staging.ty, &staging.parameter_names, staging.is_typed);
            state.functions.replace(number, function.placed(state.convention));
        }
        // The case has set its arguments, even those that are 0.
        for &register in &state.functions[number].registers {
            state.registers[register].writer = state.calls.current.serial;
        }
        Self::of(state)
    }

    fn of(state: State) -> Self {
        Self {
            checker: Checker::new(&state),
            meter: Meter::new(&state),
            plans: Plans::NONE,
            sites: Sites::new(&state.outline, state.now.address),
            previous: Sites::NOWHERE,
            withdrawn: 0,
            pauses_on_calls: false,
            pauses_on_findings: false,
            pauses_on_texts: false,
            has_new_texts: false,
            is_paused: false,
            event: None,
            ended: None,
            state,
        }
    }

    pub fn allow(&mut self, allowance: impl Into<Allowance>) {
        self.checker.findings.allow(allowance.into());
    }

    /// Call it before each stretch of running.
    pub fn proceed(&mut self) {
        (self.is_paused, self.event, self.checker.has_news) = (false, None, false);
    }

    /// Call it after each stretch of running.
    pub fn stopped(&mut self, machine: &dyn Machine, stop: &Stop) {
        let pc = machine.pc();
        match stop {
            // The instruction will be announced again.
            Stop::Waiting => self.observer().withdraw(),
            Stop::Halted(_) | Stop::Faulted(_) => {
                let has_run_off = pc == self.state.outline.listing().end
                    && self.previous == self.sites.before(pc);
                if has_run_off && self.sites.at(pc) & BOUNDARY != 0 {
                    let last = self.state.now;
                    self.state.now.step += 1;
                    self.checker.fall_through(
                        &self.state,
                        Moment { address: self.sites.jump_site(self.previous), ..last },
                        pc,
                    );
                    self.state.now = last;
                }
                if let Stop::Faulted(fault) = stop {
                    self.checker.faulted(&self.state, fault.kind);
                }
                self.checker.run_ends(&self.state);
            }
            // A view of this moment must show the function that a tail call has just reached.
            Stop::Paused if self.event.is_none() && self.is_tail_call(pc) => {
                self.tail_call(pc, self.state.now.step)
            }
            Stop::Paused | Stop::OutputClosed => {}
        }
        if self.has_new_texts {
            self.has_new_texts = false;
            if let Some(arguments) = self.view(machine).arguments() {
                self.state.texts.keep(&self.state.calls, arguments);
            }
        }
    }

    /// The run is being given up at its limit of steps. Adds the likely cause, if there is one.
    pub fn explain_endless_run(&mut self) {
        self.checker.never_ends(&self.state);
    }

    /// A lab's call has come back with a wrong answer. Adds what the code shows of the cause.
    pub fn explain_wrong_answer(&mut self) {
        self.checker.run_ends(&self.state);
    }

    /// Whether it has asked the machine to pause in this stretch.
    #[inline(always)]
    pub fn is_paused(&self) -> bool {
        self.checker.has_news && (self.is_paused || self.pauses_on_findings || self.is_lost())
    }

    pub fn outline(&self) -> &Arc<Outline> {
        &self.state.outline
    }

    /// The instruction that ran last.
    #[inline]
    pub fn now(&self) -> Moment {
        self.state.now
    }

    /// How many calls are open.
    #[inline]
    pub fn depth(&self) -> usize {
        self.state.depth()
    }

    /// The call that began or ended in the last instruction, if `pauses_on_calls` is set.
    pub fn event(&self) -> Option<CallEvent> {
        self.event
    }

    /// In the order found.
    pub fn findings(&self) -> &[Finding] {
        self.checker.findings.list()
    }

    /// The findings as they are told at the end: the harmful ones first, and each habit once.
    pub fn report(&self) -> Vec<Finding> {
        self.checker.findings.report()
    }

    /// Why nothing more is being checked, if so. The machine is paused when that begins.
    pub fn limit(&self) -> Option<Limit> {
        self.checker.limit
    }

    pub fn is_lost(&self) -> bool {
        self.checker.limit.is_some()
    }

    /// What can be shown of the run, with `machine` as it is now.
    pub fn view<'a>(&'a self, machine: &'a dyn Machine) -> View<'a> {
        View::new(&self.state, &self.checker, machine, self.ended.as_ref())
    }

    /// The user's open calls, innermost first, with the middle of a long chain folded.
    pub fn chain(&self) -> Vec<ChainLink> {
        invocation::chain(&self.state)
    }

    /// None if fewer calls are open.
    pub fn frame_id(&self, depth: usize) -> Option<FrameId> {
        FrameId::of(&self.state, depth)
    }

    /// The instruction that made the innermost open call.
    pub fn call_site(&self) -> Option<Address> {
        (self.depth() > 0).then_some(self.state.calls.current.called.address)
    }

    /// The instruction that is running; or inside the C library, the user's call of it.
    pub fn user_address(&self, pc: Address) -> Address {
        if self.state.calls.current.is_library { self.state.user_moment().address } else { pc }
    }

    /// The argument word number `index`, from 0, of a call that has just been entered.
    pub fn argument(&self, index: usize) -> Word {
        let (state, convention) = (&self.state, self.state.convention);
        if let Some(&register) = convention.argument_registers.get(index) {
            return state.registers.value(register);
        }
        let extent = state.calls.current.extent;
        let word = (index - convention.argument_registers.len()) as i64
            + i64::from(convention.home_words());
        let slot = match convention.push_order {
            Order::FirstToLast => i64::from(extent.values_start) + word,
            Order::LastToFirst => i64::from(extent.values_end) - 1 - word,
        };
        state.shadow.cell(slot).value
    }

    /// Where the result lies, or its first word, of a call that is just over.
    pub fn result_place(&self) -> Place {
        let (convention, shadow) = (self.state.convention, &self.state.shadow);
        match (convention.result_registers.first(), &self.ended) {
            (Some(&register), _) => Place::Register(register),
            (None, Some(Ended { parts, .. })) if !parts.is_empty() => parts[0].place,
            (None, _) => Place::Memory(shadow.stack.address(shadow.height - 1)),
        }
    }

    pub fn could_be_address(&self, value: Word) -> bool {
        self.state.could_be_address(value)
    }

    /// A value as people want to read it: as an address, if it looks like one.
    pub fn show_word(&self, value: Word) -> String {
        self.state.show_word(value)
    }

    /// As [`Monitor::show_word`], for the contents of `place`.
    pub fn show_contents(&self, place: Place, value: Word) -> String {
        let is_pointer =
            matches!(place, Place::Register(it) if self.state.roles.pointers.contains(it));
        match is_pointer && self.state.outline.backend.addresses == Addresses::ByStackEntry {
            true => self.state.outline.show_address(value as Address),
            false => self.show_word(value),
        }
    }

    /// The value at `address`, if that is a word of the stack as it is now and has been written.
    pub fn stack_word(&self, address: Address) -> Option<Word> {
        let (shadow, slot) = (&self.state.shadow, self.state.shadow.slot(address));
        shadow.word(slot).filter(|_| shadow.is_live(slot))
    }

    pub fn costs(&self) -> Costs {
        self.meter.costs(&self.state)
    }

    pub fn traffic(&self) -> Traffic {
        self.meter.traffic(&self.state)
    }

    /// How often each instruction of the listing has run.
    pub fn profile(&self) -> impl Iterator<Item = u64> {
        self.sites.visits()
    }

    /// Whether the outermost activation is only start-up code, which has called `main`.
    pub fn has_called_main(&self) -> bool {
        self.state.has_called_main
    }

    /// The first of the deepest calls: its function, and which call of it that was, from 1.
    pub fn deepest_call(&self) -> Option<(&str, u64)> {
        self.meter
            .deepest
            .map(|(function, number)| (self.state.functions[function].name.as_str(), number))
    }

    /// That of the innermost function.
    pub fn function_name(&self) -> &str {
        &self.state.function().name
    }

    /// How often the innermost function has been called.
    pub fn call_number(&self) -> u64 {
        self.state.functions.calls(self.state.calls.current.function)
    }

    /// The user's functions called so far, in the order of their first calls, and how often each.
    pub fn calls_by_function(&self) -> impl Iterator<Item = (&str, u64)> {
        let called =
            self.state.functions.iter().filter(|(it, calls)| *calls > 0 && !it.is_library());
        called.map(|(function, calls)| (function.name.as_str(), calls))
    }

    /// Roughly how many bytes a clone takes.
    pub fn footprint(&self) -> usize {
        size_of::<Self>()
            + self.state.footprint()
            + self.checker.footprint()
            + self.sites.footprint()
    }
}
