//! What a function's code shows of its arguments, locals and result, under any convention.
//!
//! A machine describes each instruction as a [`Step`]. The scan follows every path through the
//! function, and notes which argument registers and stack words it reads before it writes them.

mod facts;
mod slips;
mod state;
mod step;

use std::collections::HashMap;
use std::sync::OnceLock;

use facts::{Arguments, Facts, argument};
use machine::convention::{Party, PointsAt, ResultPlace};
use machine::{Address, Convention, Flow, Listing, Register, RegisterSet, Signature};
pub use slips::find as slip;
use state::{Holder, State};
pub use step::{Code, Effect, Request, Step};

/// How many instructions one scan looks at, in the function and in those that it calls.
const MOST_VISITS: usize = 20_000;
const DEEPEST_CALL: usize = 16;
const MOST_ARGUMENTS: u32 = 256;
const MOST_CALLERS: usize = 8;

/// What the scans of one program share.
#[derive(Default)]
pub struct Scanner {
    /// For each function, the positions of its first few calls.
    calls: OnceLock<HashMap<Address, Vec<usize>>>,
    /// The positions of the instructions of `main`.
    main: OnceLock<Vec<usize>>,
    /// Where `printf` and its like start, and how many named parameters each has.
    variadic: OnceLock<HashMap<Address, usize>>,
}

impl Scanner {
    pub fn signature(&self, code: &dyn Code, entry: Address, convention: &Convention) -> Signature {
        let variadic = self.variadic.get_or_init(|| variadic_functions(code.listing()));
        let mut scan = Scan { code, convention, variadic, known: HashMap::new(), visits: 0 };
        let mut facts = scan.function(entry, 0);
        // A value that the function has used itself may be a result, or only left over.
        let calls = self.calls.get_or_init(|| calls(code.listing())).get(&entry);
        if let Some(calls) = calls.filter(|_| facts.unused_results.is_empty()) {
            let main = self.main.get_or_init(|| body_of_main(code.listing()));
            facts.results = facts.results & scan.taken_by_callers(entry, calls, main);
        }
        let freed = calls.into_iter().flatten().filter_map(|&call| scan.freed_after(call));
        facts.freed_by_callers = freed.max();
        facts.signature(convention)
    }
}

fn body_of_main(listing: &Listing) -> Vec<usize> {
    let label = listing.labels().find(|label| label.name == "main");
    label.map_or(Vec::new(), |label| listing.body(label.value as Address))
}

fn variadic_functions(listing: &Listing) -> HashMap<Address, usize> {
    let mut functions = HashMap::new();
    for label in
        listing.labels().filter(|it| it.name.ends_with("printf") || it.name.ends_with("scanf"))
    {
        if let Some(prototype) = library::prototype(&label.name).filter(|it| it.contains("...")) {
            functions.insert(label.value as Address, prototype.matches(',').count());
        }
    }
    functions
}

fn calls(listing: &Listing) -> HashMap<Address, Vec<usize>> {
    let mut calls = HashMap::<_, Vec<_>>::new();
    for (index, instruction) in listing.instructions.iter().enumerate() {
        if let Flow::Call(Some(target)) = instruction.flow {
            let known = calls.entry(target).or_default();
            known.extend((known.len() < MOST_CALLERS).then_some(index));
        }
    }
    calls
}

struct Scan<'a> {
    code: &'a dyn Code,
    convention: &'a Convention,
    variadic: &'a HashMap<Address, usize>,
    known: HashMap<Address, Facts>,
    visits: usize,
}

impl Scan<'_> {
    /// Follows every path from `entry`, until no instruction's state has anything to add.
    fn function(&mut self, entry: Address, depth: usize) -> Facts {
        if let Some(facts) = self.known.get(&entry) {
            return facts.clone();
        }
        // A recursive call adds nothing to what the rest of the function shows.
        self.known.insert(entry, Facts::default());
        let (listing, mut facts) = (self.code.listing(), Facts::default());
        let mut states = HashMap::<usize, State>::new();
        let mut pending = vec![(listing.index(entry), State::on_entry(self.convention))];
        while let Some((index, mut state)) = pending.pop() {
            let Some(listed) = listing.instructions.get(index) else { continue };
            self.visits += 1;
            if self.visits > MOST_VISITS || depth > DEEPEST_CALL {
                facts.give_up(self.convention);
                break;
            }
            if let Some(known) = states.get(&index) {
                state = known.clone().or(&state);
                if state == *known {
                    continue;
                }
            }
            states.insert(index, state.clone());
            // Such a function stores every argument register, whether or not it was given one.
            if let Some(&named) = self.variadic.get(&listing.address(index))
                && (depth > 0 || listing.address(index) != entry)
            {
                let unnamed = self.convention.argument_registers.get(named..).unwrap_or_default();
                state.untouched = state.untouched - RegisterSet::of(unnamed);
            }
            self.step(index, &mut state, &mut facts);
            match listed.flow {
                Flow::Next | Flow::Halt => {}
                Flow::Call(target) => self.call(target, depth, &mut state, &mut facts),
                Flow::Branch(Some(target)) | Flow::Jump(Some(target)) => {
                    pending.push((listing.index(target), state.clone()));
                }
                Flow::Branch(None) | Flow::Jump(None) => facts.give_up(self.convention),
                Flow::Return => self.finish(&state, &mut facts),
            }
            if let Flow::Next | Flow::Call(_) | Flow::Branch(_) = listed.flow {
                pending.push((index + 1, state));
            }
        }
        self.known.insert(entry, facts.clone());
        facts
    }

    /// The result registers that the code after these calls reads, or returns in its turn.
    fn taken_by_callers(&mut self, entry: Address, calls: &[usize], main: &[usize]) -> RegisterSet {
        let (listing, mut taken) = (self.code.listing(), RegisterSet::EMPTY);
        // Its own returns show nothing, and `main` returns whatever is left.
        let body = listing.body(entry);
        for call in calls {
            let after = self.function(listing.address(call + 1), 0);
            taken = taken | after.read;
            if after.is_partial {
                taken = RegisterSet::ALL;
            } else if !body.contains(call) && !main.contains(call) {
                taken = taken | after.passed_on;
            }
        }
        taken
    }

    /// How many words of arguments the caller frees after the call at `call`, if it plainly does.
    fn freed_after(&self, call: usize) -> Option<u32> {
        const NEARBY: usize = 8;
        let (convention, sp) = (self.convention, self.convention.stack.pointer);
        let later = self.code.listing().instructions.iter().enumerate().skip(call + 1).take(NEARBY);
        let mut bytes = 0_u32;
        for (index, _) in later.take_while(|(_, listed)| listed.flow == Flow::Next) {
            match self.code.step(index).effect {
                Effect::Offset { to, from, by: by @ 1.. } if [to, from] == [sp; 2] => {
                    bytes = bytes.saturating_add(by as u32)
                }
                // It may be popping them one by one.
                Effect::Load { base, .. } if base == sp && bytes > 0 => return None,
                Effect::Offset { to, .. } | Effect::Sum { to, .. } if to == sp => return None,
                _ => {}
            }
        }
        let others = convention.after_arguments(true).count() as u32 + convention.home_words();
        (bytes / 4).checked_sub(others).filter(|&words| words > 0 && !convention.fixed_frames)
    }

    fn step(&self, index: usize, state: &mut State, facts: &mut Facts) {
        let Step { reads, effect } = self.code.step(index);
        let only_saves = matches!(effect, Effect::Store { from, base, .. }
            if self.convention.preserved.contains(from) && state.offset(base).is_some());
        if !only_saves {
            state.read(reads, facts);
        }
        match effect {
            Effect::None => {}
            Effect::Service { number } => self.service(index, number, state, facts),
            Effect::Offset { to, from, by } => {
                if to != self.convention.stack.pointer && by != 0 {
                    self.note_local(from, by, state, facts);
                }
                state.add(to, from, by);
                facts.points_at_entry |= self.convention.region_of(to).is_some()
                    && state.offset(to).is_some_and(|slot| self.word(slot) == 0);
            }
            Effect::Constant { to, value } => state.set_constant(to, value),
            Effect::Label { to } => state.set_label(to),
            Effect::Sum { to, terms } => state.sum(to, terms),
            Effect::Other { to } => state.forget(to),
            Effect::Store { from, base, offset } => {
                if let Some(slot) = self.access(base, offset, state, facts) {
                    state.store(slot, from);
                }
            }
            Effect::Load { to, base, offset } => {
                let slot = self.access(base, offset, state, facts);
                let held = slot.map_or(0, |slot| {
                    state.stored(slot).unwrap_or_else(|| self.incoming(to, slot, facts))
                });
                state.load(to, held, base, offset);
            }
        }
    }

    fn service(&self, index: usize, number: Register, state: &mut State, facts: &mut Facts) {
        let request = state.constant(number).and_then(|number| self.code.request(index, number));
        state.results.remove(number);
        let Some(Request { arguments, buffer, answer }) = request else { return };
        state.read(arguments, facts);
        facts.addresses |= buffer.map_or(0, |buffer| state.holds(Holder::Register(buffer)));
        state.forget(answer);
    }

    /// The slot that a load or a store reaches, if that is on the stack.
    fn access(&self, base: Register, offset: i32, state: &State, facts: &mut Facts) -> Option<i32> {
        facts.addresses |= state.holds(Holder::Register(base));
        self.note_local(base, offset, state, facts);
        Some(state.offset(base)?.wrapping_add(offset))
    }

    /// Where frames grow and shrink, the locals are what a function reaches by its frame pointer.
    fn note_local(&self, base: Register, offset: i32, state: &State, facts: &mut Facts) {
        if self.convention.fixed_frames || self.convention.region_of(base).is_none() {
            return;
        }
        let Some(slot) = state.offset(base).map(|base| base.wrapping_add(offset)) else { return };
        let locals = -self.word(slot) - self.convention.callee_pushes.len() as i32;
        if (1..=0x2000).contains(&locals) {
            facts.locals = facts.locals.max(locals as u32);
        }
    }

    /// Counts from the newest word on the stack as the function starts, toward older ones.
    fn word(&self, slot: i32) -> i32 {
        (slot >> 2) - i32::from(self.convention.stack.points_at == PointsAt::FirstFree)
    }

    /// The argument that a load finds in a slot that the function has not written.
    fn incoming(&self, to: RegisterSet, slot: i32, facts: &mut Facts) -> Arguments {
        let convention = self.convention;
        let word = (self.word(slot) - convention.after_arguments(true).count() as i32) as u32;
        let is_link = |it| {
            convention.region_of(it).is_some() || Some(it) == convention.platform.link_register
        };
        if word >= MOST_ARGUMENTS || !convention.fixed_frames && to.iter().any(is_link) {
            return 0;
        }
        let Some(position) = word.checked_sub(convention.home_words()) else {
            facts.is_irregular |= !to.iter().any(is_link);
            return argument(word);
        };
        facts.words_read |= argument(position);
        facts.stack_words = facts.stack_words.max(position + to.iter().count().max(1) as u32);
        argument(convention.argument_registers.len() as u32 + position)
    }

    fn call(
        &mut self,
        target: Option<Address>,
        depth: usize,
        state: &mut State,
        facts: &mut Facts,
    ) {
        let convention = self.convention;
        let mut callee = Facts::default();
        match target {
            Some(target) => callee = self.function(target, depth + 1),
            None => callee.give_up(convention),
        }
        let passed = &convention.argument_registers[..callee.registers_read(convention)];
        state.read(RegisterSet::of(passed) | callee.read & convention.arguments(), facts);
        for (&register, position) in passed.iter().zip(0..) {
            if callee.addresses & argument(position) != 0 {
                facts.addresses |= state.holds(Holder::Register(register));
            }
        }
        // A callee that leaves a result register alone leaves its caller's result there.
        let (results, unused) = (state.results, state.unused_results);
        state.forget(convention.scratch());
        state.results = results | callee.results;
        state.unused_results =
            (unused - callee.read - convention.arguments()) | callee.unused_results;
        if convention.removes_arguments == Party::Callee {
            state.sp = None;
        }
    }

    fn finish(&self, state: &State, facts: &mut Facts) {
        facts.results = facts.results | state.results;
        facts.unused_results = facts.unused_results | state.unused_results & state.results;
        facts.passed_on = facts.passed_on | state.untouched;
        let convention = self.convention;
        let pushed = i32::from(convention.result == ResultPlace::Pushed);
        let others =
            convention.caller_pushes.len() as i32 + convention.home_words() as i32 - pushed;
        let words = state.sp.filter(|sp| sp % 4 == 0).map(|sp| (sp / 4 - others) as u32);
        facts.popped.extend(words.filter(|&words| words <= MOST_ARGUMENTS));
    }
}
