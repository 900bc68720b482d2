//! Watches a run, and makes a record of each outermost call of the functions that must be recursive.

use std::collections::{HashMap, HashSet};

use machine::convention::Stack;
use machine::{Address, Listing, Observer, Place, Word};

use super::record::{
    Descent, FirstCall, InnerCall, MOST_ARGUMENTS, OuterCall, Repeated, Trail, is_trivial,
};
use crate::assembled::{Assembled, Author};
use crate::datum::Datum;
use crate::entered::{Entered, Milestone};
use crate::trial::{Ending, Trial};

/// A loop's test runs twice for a single round.
const RUNS_OF_A_LOOP: u32 = 3;
const MOST_OUTER_CALLS: usize = 100;
const MOST_RESULTS: usize = 100;

/// What is known of one instruction in the present outer call.
#[derive(Clone, Copy, Default)]
struct Mark {
    /// The call that ran it last, and how often that call has.
    call: u64,
    runs: u32,
    /// How many calls have run it.
    calls: u32,
    has_repeated: bool,
    ran_inside: bool,
    /// The last that it has given, without repeats, the latest at the end. Only the first may
    /// be from an earlier call.
    values: [Option<Word>; 3],
    is_computed: bool,
    has_varied: bool,
    looked_up: Option<Word>,
}

struct OpenCall {
    call: Entered,
    /// No two calls start at the same step.
    entered: u64,
    is_inner: bool,
    asks_the_same: bool,
    has_made_inner_call: bool,
    /// Kept only for a first call.
    arguments: Option<[Word; MOST_ARGUMENTS]>,
}

struct Survey {
    function: Address,
    /// The outer call is the case's own.
    is_direct: bool,
    open: Vec<OpenCall>,
    /// For each function, how many of its calls are open, and where the first was made.
    open_functions: HashMap<Address, (u32, Option<Address>)>,
    open_inner: u32,
    marks: Vec<Mark>,
    /// The instruction that is running, if it is the student's and under an outer call.
    running: Option<usize>,
    call: OuterCall,
    first_argument: Option<Word>,
    keeps_trails: bool,
    finished: Vec<OuterCall>,
}

/// One survey for each function that must be recursive.
pub(crate) struct Surveys<'a> {
    assembled: &'a Assembled<'a>,
    listing: &'a Listing,
    stack: Stack,
    all: Vec<Survey>,
    /// The words off the stack that the run has written.
    written: HashSet<Address>,
    /// The case sets globals, so that what lies in memory need not be the student's.
    has_globals: bool,
}

impl<'a> Surveys<'a> {
    pub fn new(trial: &Trial<'a>) -> Self {
        let (assembled, program) = (trial.assembled, trial.assembled.program);
        let survey = |name: &String| Survey {
            function: assembled.entry_of(name).unwrap_or(Address::MAX),
            is_direct: false,
            open: Vec::new(),
            open_functions: HashMap::new(),
            open_inner: 0,
            marks: vec![Mark::default(); program.listing().instructions.len()],
            running: None,
            call: OuterCall::default(),
            first_argument: None,
            keeps_trails: false,
            finished: Vec::new(),
        };
        Self {
            assembled,
            listing: program.listing(),
            stack: program.convention().stack,
            all: assembled.lab.rules.recursive.iter().map(survey).collect(),
            written: HashSet::new(),
            has_globals: !trial.case.globals.is_empty(),
        }
    }

    pub(super) fn keep_trails(&mut self, position: usize) {
        self.all[position].keeps_trails = true;
    }

    /// Call it with all that [`Trial::advance`] gives.
    pub fn note(&mut self, trial: &Trial, outcome: &Result<Option<Milestone>, Ending>) {
        for survey in &mut self.all {
            match *outcome {
                // A jump is no call: the code that it leads to goes on with the call that is open.
                Ok(Some(Milestone::Call { call, is_tail }))
                    if !is_tail || survey.open.is_empty() =>
                {
                    survey.enter(trial, call);
                }
                Ok(Some(Milestone::Return { result, .. }))
                | Err(Ending::Returned { result, .. }) => {
                    let depth = trial.calls.run.monitor.depth();
                    while survey.open.last().is_some_and(|open| open.call.depth > depth) {
                        survey.leave(trial, result);
                    }
                }
                // A base case may print the answer and end the program.
                Err(Ending::Halted(_)) if survey.open_inner >= 2 => {
                    while !survey.open.is_empty() {
                        survey.leave(trial, None);
                    }
                }
                _ => {}
            }
        }
    }

    /// Whether the function at `entry` is open under the one at this `position` of the rule.
    pub(super) fn is_open(&self, position: usize, entry: Address) -> bool {
        self.all[position].open_functions.get(&entry).is_some_and(|&(count, _)| count > 0)
    }

    pub fn finish(self) -> Vec<Vec<OuterCall>> {
        self.all.into_iter().map(|survey| survey.finished).collect()
    }

    #[inline]
    fn note_value(&mut self, place: Place, value: Word, is_computed: bool) {
        if self.all.is_empty() || place == Place::Register(self.stack.pointer) {
            return;
        }
        if let Some(address) = self.static_word(place) {
            self.written.insert(address);
        }
        for survey in &mut self.all {
            let Some(mark) = survey.running.map(|index| &mut survey.marks[index]) else { continue };
            mark.is_computed = is_computed;
            if mark.values[2] != Some(value) {
                mark.has_varied |= mark.values[2].is_some();
                mark.values = [mark.values[1], mark.values[2], Some(value)];
            }
        }
    }

    /// The word, unless it is on the stack.
    fn static_word(&self, place: Place) -> Option<Address> {
        let Place::Memory(address) = place.whole() else { return None };
        let bottom = self.stack.bottom.map_or(0, i64::from);
        let is_data = self.listing.data.contains(&address);
        let is_stack = (bottom..self.stack.capacity.into()).contains(&self.stack.slot(address));
        (is_data || !is_stack).then_some(address)
    }
}

impl Survey {
    fn enter(&mut self, trial: &Trial, call: Entered) {
        let Entered { entry, depth, site } = call;
        if self.open.is_empty() {
            if entry != self.function {
                return;
            }
            self.is_direct = depth == 1 && trial.case.call.is_some();
            self.first_argument = Some(trial.calls.run.monitor.argument(0));
        }
        let (count, first_site) = self.open_functions.entry(entry).or_default();
        if *count == 0 {
            *first_site = site.filter(|_| entry != self.function);
        }
        *count += 1;
        let is_inner = *count > 1 && trial.assembled.author(entry) == Author::Student;
        self.open_inner += u32::from(is_inner);
        self.open.push(OpenCall {
            call,
            entered: trial.calls.run.steps(),
            is_inner,
            asks_the_same: is_inner && self.asks_the_same(trial),
            has_made_inner_call: false,
            arguments: (is_inner && self.open_inner == 1).then(|| arguments(trial)),
        });
    }

    /// Whether the call just entered has the arguments of the case's own, and no other input.
    fn asks_the_same(&self, trial: &Trial) -> bool {
        let case = trial.case;
        let is_same = |(index, argument): (usize, &Datum)| {
            *argument == Datum::Number(trial.calls.run.monitor.argument(index).into())
        };
        trial.calls.run.machine.pc() == self.function
            && self.is_direct
            && !case.arguments().is_empty()
            && case.input.is_empty()
            && case.globals.is_empty()
            && case.registers.is_empty()
            && case.arguments().iter().enumerate().all(is_same)
    }

    fn leave(&mut self, trial: &Trial, result: Option<Word>) {
        let Some(open) = self.open.pop() else { return };
        let OpenCall { call, entered, is_inner, asks_the_same, arguments, .. } = open;
        let Entered { entry, site, .. } = call;
        let (count, started_at) = self.open_functions.entry(entry).or_default();
        *count -= 1;
        if is_inner && let Some(caller) = self.open.last_mut() {
            let (started_at, descents) = (*started_at, &mut self.call.descents);
            let known =
                descents.iter().position(|it| (it.entry, it.started_at) == (entry, started_at));
            let index = known.unwrap_or_else(|| {
                descents.push(Descent { entry, started_at, ..Descent::default() });
                descents.len() - 1
            });
            let inner = InnerCall { entered, steps: trial.calls.run.steps() - entered, site };
            let first = arguments.map(|arguments| FirstCall { arguments, result });
            let descent = &mut descents[index];
            descent.add(inner, self.open_inner, first);
            descent.asks_anew |= !asks_the_same;
            descent.branches |= caller.has_made_inner_call;
            caller.has_made_inner_call = true;
            if self.call.results.len() < MOST_RESULTS {
                self.call.results.extend(result);
            }
            self.open_inner -= 1;
        }
        if self.open.is_empty() {
            self.finish_call(trial, result);
        }
    }

    fn finish_call(&mut self, trial: &Trial, result: Option<Word>) {
        let (mut call, case) = (std::mem::take(&mut self.call), trial.case);
        let is_direct = self.is_direct;
        call.result = result.filter(|_| !is_direct || case.expected.returns.is_some());
        let handed = trial.arguments.iter().flatten().copied().chain(self.first_argument);
        let real =
            call.result.filter(|&it| !is_trivial(it) && handed.clone().all(|word| word != it));
        call.results.extend(call.result);
        call.has_real_result = real.is_some();
        // Where memory is a few thousand words, any number may be an address.
        let is_address = |word: Word| {
            trial.assembled.program.backend().layout.has_bytes
                && trial.calls.run.machine.word(word as Address).is_some()
        };
        call.may_be_formula = real.is_some_and(|it| is_direct || !is_address(it))
            && !case.arguments().iter().any(Datum::is_compound);
        call.sizes = match is_direct {
            true => case.arguments().iter().map(Datum::size).collect(),
            false => vec![real.unwrap_or(0).unsigned_abs().into()],
        };
        let listing = trial.assembled.program.listing();
        for &at in &call.ran {
            let mark = std::mem::take(&mut self.marks[listing.index(at)]);
            if mark.has_repeated {
                let makes_result = mark.has_varied && real.is_some() && mark.values[2] == real;
                let is_in_one_inner_call = mark.ran_inside && mark.calls == 1;
                let is_counter =
                    matches!(mark.values, [_, Some(was), Some(now)] if was.abs_diff(now) == 1);
                let accumulates = !is_counter && (mark.is_computed || call.may_be_formula);
                call.loops.push(Repeated { at, makes_result, accumulates, is_in_one_inner_call });
            }
            if self.keeps_trails {
                let values = mark.values.into_iter().flatten().collect();
                call.trails.push(Trail {
                    at,
                    values,
                    runs: mark.runs,
                    is_computed: mark.is_computed,
                });
            }
            if mark.ran_inside {
                call.ran_inside.push(at);
            }
            if real.is_some() && mark.looked_up == real {
                call.lookup = Some(at);
            }
        }
        self.finished.truncate(MOST_OUTER_CALLS - 1);
        self.finished.push(call);
    }
}

/// The first words that the call just entered was handed, whether it takes so many or not.
pub(super) fn arguments(trial: &Trial) -> [Word; MOST_ARGUMENTS] {
    std::array::from_fn(|index| trial.calls.run.monitor.argument(index))
}

impl Observer for Surveys<'_> {
    #[inline]
    fn step(&mut self, address: Address) {
        for survey in &mut self.all {
            survey.running = None;
            let Some(call) = survey.open.last() else { continue };
            if self.assembled.author(address) != Author::Student {
                continue;
            }
            let index = self.listing.index(address);
            let mark = &mut survey.marks[index];
            if mark.runs == 0 {
                survey.call.ran.push(address);
            }
            if mark.call != call.entered {
                (mark.call, mark.runs) = (call.entered, 0);
                mark.calls = mark.calls.saturating_add(1);
                mark.values[..2].fill(None);
            }
            mark.runs = mark.runs.saturating_add(1);
            survey.call.rounds = survey.call.rounds.max(mark.runs);
            mark.has_repeated |= mark.runs >= RUNS_OF_A_LOOP;
            mark.ran_inside |= survey.open_inner > 0;
            survey.running = Some(index);
        }
    }

    #[inline]
    fn write(&mut self, place: Place, value: Word) {
        self.note_value(place, value, true);
    }

    #[inline]
    fn copy(&mut self, from: Place, to: Place, value: Word) {
        if self.all.is_empty() {
            return;
        }
        let source = self.static_word(from).filter(|_| !self.has_globals);
        if source.is_some_and(|address| !self.written.contains(&address)) {
            for survey in &mut self.all {
                if let Some(index) = survey.running {
                    survey.marks[index].looked_up = Some(value);
                }
            }
        }
        self.note_value(to, value, false);
    }
}
