//! Follows values across calls and returns, and notes what it sees.

use std::collections::HashMap;

use machine::convention::{Platform, Stack};
use machine::{Access, Address, Call, Machine, Observer, Place, Register, RegisterSet, Word};

use super::seen::{Seen, Shape, StackResult};
use crate::Loaded;

/// No function takes more words than this.
const MOST_ARGUMENT_WORDS: i64 = 256;
/// Past this many words, values are followed only through the stack.
const MOST_FOLLOWED_WORDS: usize = 1 << 16;

/// The registers in which a value has crossed a call or a return. Saving and restoring cross them
/// too, so this counts only once the value is used.
#[derive(Clone, Copy, Default, PartialEq)]
struct Trail {
    arguments: RegisterSet,
    results: RegisterSet,
    kept: RegisterSet,
    /// Those of `arguments`, and of `results`, that nobody had read before.
    fresh_arguments: RegisterSet,
    fresh_results: RegisterSet,
    /// The function that it last came back from.
    giver: Address,
    /// The call that found the value in this register, and copied it out.
    found: Option<(u64, Register)>,
}

/// What is in a register. Calls are numbered from 1, and the main program is 0.
#[derive(Clone, Copy, Default)]
struct Held {
    value: Word,
    trail: Trail,
    /// None until the program writes it.
    writer: Option<u64>,
    /// How many calls had begun when it was written.
    calls: u64,
    is_from_runtime: bool,
    is_read: bool,
}

/// What is in a word of memory.
#[derive(Clone, Copy)]
struct Cell {
    trail: Trail,
    writer: u64,
    source: Option<Register>,
    /// The stack pointer has named it at a call.
    was_top: bool,
    /// What it is if the call with this number reads it.
    result: Option<(u64, StackResult)>,
}

#[derive(Default)]
struct Activation {
    number: u64,
    function: Address,
    return_address: Option<Address>,
    is_runtime_routine: bool,
    /// The stack pointer at the call.
    pointer: Word,
    /// The number of the last call that it made.
    last_call: u64,
    last_callee: Address,
    /// The registers that have been written since it began, as they were then.
    old: Vec<(Register, Held)>,
    shape: Shape,
}

pub struct Witness<'a> {
    pub seen: Seen,
    program: &'a Loaded,
    platform: &'static Platform,
    stack: Stack,
    registers: Vec<Held>,
    memory: HashMap<Address, Cell>,
    current: Activation,
    callers: Vec<Activation>,
    calls: u64,
    at: Address,
    /// The word that this instruction names as a part of the frame.
    named: Option<Address>,
    is_returning: bool,
}

impl<'a> Witness<'a> {
    /// For a `machine` that has not run yet.
    pub fn new(program: &'a Loaded, machine: &dyn Machine) -> Self {
        let platform = program.convention().platform;
        let held = |number| Held { value: machine.register(Register(number)), ..Held::default() };
        Self {
            seen: Seen::default(),
            program,
            platform,
            stack: platform.stack,
            registers: (0..platform.registers.len() as u8).map(held).collect(),
            memory: HashMap::new(),
            current: Activation::default(),
            callers: Vec::new(),
            calls: 0,
            at: 0,
            named: None,
            is_returning: false,
        }
    }

    fn stack_pointer(&self) -> Word {
        self.registers[self.stack.pointer.index()].value
    }

    fn is_frame_pointer(&self, register: Register) -> bool {
        self.platform.frame_pointers.iter().any(|it| it.register == register)
    }

    /// Whether the running code is a callee that the convention binds.
    fn is_bound(&self) -> bool {
        !self.callers.is_empty() && !self.current.is_runtime_routine
    }

    fn is_inherited(&self, held: &Held) -> bool {
        held.calls < self.current.number
    }

    /// The number of the word at `address`, as [`Seen`] counts.
    fn word(&self, address: Address) -> i64 {
        self.stack.slot(self.current.pointer as Address) - self.stack.slot(address)
    }

    fn read_register(&mut self, register: Register) -> Trail {
        let held = self.registers[register.index()];
        self.registers[register.index()].is_read = true;
        let fresh = RegisterSet::of((!held.is_read).then_some(register).as_slice());
        let mut trail = held.trail;
        let is_inherited = self.is_inherited(&held);
        if is_inherited {
            trail.found = Some((self.current.number, register));
        }
        if held.writer.is_none() || self.current.is_runtime_routine {
            return trail;
        }
        if is_inherited {
            trail.arguments.insert(register);
            // A value that has outlived an earlier call was not set for this one.
            if held.calls + 1 == self.current.number {
                trail.fresh_arguments = trail.fresh_arguments | fresh;
            }
        }
        if !is_inherited && held.writer != Some(self.current.number) {
            if !held.is_from_runtime {
                trail.results.insert(register);
                trail.fresh_results = trail.fresh_results | fresh;
                trail.giver = self.current.last_callee;
            }
        } else if held.calls < self.current.last_call {
            trail.kept.insert(register);
        }
        trail
    }

    fn read_word(&mut self, address: Address, into: Option<Place>) -> Trail {
        let Some(&cell) = self.memory.get(&address) else { return Trail::default() };
        self.seen.top_is_used |= cell.was_top;
        if let Some((reader, result)) = cell.result
            && reader == self.current.number
        {
            let known = self.seen.stack_result.get_or_insert(result);
            known.replaces_argument |= result.replaces_argument;
            known.is_under_argument |= result.is_under_argument;
            self.seen.top_is_used |= address == self.stack_pointer() as Address;
        }
        let word = self.word(address);
        let is_handed_over = self.is_bound()
            && self.named == Some(address)
            && cell.writer != self.current.number
            && (0..MOST_ARGUMENT_WORDS).contains(&word);
        if is_handed_over {
            let pointer = cell.source.filter(|&source| self.is_frame_pointer(source));
            if pointer.is_some() && pointer.map(Place::Register) == into {
                self.seen.caller_pushes_pointer = true;
            } else {
                let words = self.seen.argument_words.entry(self.current.function).or_default();
                if !words.contains(&word) {
                    words.push(word);
                }
            }
        }
        cell.trail
    }

    fn read(&mut self, place: Place, into: Option<Place>) -> Trail {
        match place.whole() {
            Place::Register(register) => self.read_register(register),
            Place::Memory(address) | Place::Bytes(address, _) => self.read_word(address, into),
        }
    }

    fn put(&mut self, place: Place, value: Word, trail: Trail, source: Option<Register>) {
        match place.whole() {
            Place::Register(register) => self.put_register(register, value, trail),
            Place::Memory(address) | Place::Bytes(address, _) => {
                self.put_word(address, trail, source)
            }
        }
    }

    fn put_register(&mut self, register: Register, value: Word, trail: Trail) {
        let old = self.registers[register.index()];
        if self.platform.pairs.contains(register) {
            self.seen.with_floats.insert(self.current.function);
        }
        if self.is_inherited(&old) {
            self.current.old.push((register, old));
            let is_near = self.word(value as Address).abs() < i64::from(self.stack.capacity);
            if self.is_frame_pointer(register) && is_near {
                self.seen.has_frame_pointer = true;
                self.current.shape.pointer_offset = Some(value.wrapping_sub(self.current.pointer));
            }
        }
        self.registers[register.index()] = Held {
            value,
            trail,
            writer: Some(self.current.number),
            calls: self.calls,
            is_from_runtime: self.current.is_runtime_routine,
            is_read: false,
        };
    }

    fn put_word(&mut self, address: Address, trail: Trail, source: Option<Register>) {
        let (word, is_named) = (self.word(address), self.named == Some(address));
        let mut result = None;
        if self.is_bound() {
            let saved = source.filter(|&it| trail.found == Some((self.current.number, it)));
            if let Some(register) = saved {
                self.note_save(word, register);
            }
            if is_named && let Some(caller) = self.callers.last() {
                let arguments = self.seen.argument_words.get(&self.current.function);
                let replaces_argument = arguments.is_some_and(|words| words.contains(&word));
                let is_under_argument =
                    arguments.is_some_and(|words| words.iter().any(|&it| it < word));
                result =
                    Some((caller.number, StackResult { replaces_argument, is_under_argument }));
            }
        }
        let is_on_stack =
            (self.stack.slot(address) - self.stack.slot(self.stack_pointer() as Address)).abs()
                < MOST_ARGUMENT_WORDS;
        let is_followed = trail != Trail::default() && self.memory.len() < MOST_FOLLOWED_WORDS;
        if is_named || is_on_stack || is_followed {
            let writer = self.current.number;
            self.memory.insert(address, Cell { trail, writer, source, was_top: false, result });
        } else {
            self.memory.remove(&address);
        }
    }

    fn note_save(&mut self, word: i64, register: Register) {
        self.seen.saved.insert(register);
        let is_link =
            Some(register) == self.platform.link_register || self.is_frame_pointer(register);
        self.seen.top_is_free |= is_link && word == 0;
        if word == 0 {
            self.seen.saved_in_top.insert(register);
        }
        let saves = &mut self.current.shape.saves;
        if saves.iter().all(|&(_, known)| known != register) {
            saves.push((word, register));
        }
    }
}

impl Observer for Witness<'_> {
    fn step(&mut self, address: Address) {
        (self.at, self.named) = (address, None);
    }

    fn uses(&mut self, place: Place) {
        let trail = self.read(place, None);
        let (seen, function) = (&mut self.seen, self.current.function);
        seen.arguments.add(trail.arguments, function, self.at);
        seen.results.add(trail.results, trail.giver, self.at);
        seen.kept.add(trail.kept, function, self.at);
        seen.set_for_calls = seen.set_for_calls | trail.fresh_arguments;
        seen.left_unread = seen.left_unread | trail.fresh_results;
    }

    fn write(&mut self, place: Place, value: Word) {
        self.put(place, value, Trail::default(), None);
    }

    fn copy(&mut self, from: Place, to: Place, value: Word) {
        let trail = self.read(from, Some(to));
        let source = if let Place::Register(register) = from { Some(register) } else { None };
        self.put(to, value, trail, source);
    }

    fn reach(&mut self, pointer: Register, address: Address, _: Access) {
        let is_own = self.is_frame_pointer(pointer) && self.current.shape.pointer_offset.is_some();
        if pointer == self.stack.pointer || is_own {
            self.named = Some(self.stack.address(self.stack.slot(address)));
        }
    }

    fn call(&mut self, call: Call) {
        let (pointer, convention) = (self.stack_pointer(), self.program.convention());
        if let Some(cell) = self.memory.get_mut(&(pointer as Address)) {
            cell.was_top = true;
        }
        self.calls += 1;
        let is_runtime_routine = !convention.runtime_routines.is_empty()
            && convention.is_runtime_routine(&self.program.outline.name_at(call.target));
        self.seen.calls_runtime |= is_runtime_routine;
        if !is_runtime_routine {
            (self.current.last_call, self.current.last_callee) = (self.calls, call.target);
            self.seen.functions.insert(call.target);
        }
        let callee = Activation {
            number: self.calls,
            function: call.target,
            is_runtime_routine,
            pointer,
            ..Activation::default()
        };
        self.callers.push(std::mem::replace(&mut self.current, callee));
    }

    fn enter(&mut self, return_address: Address) {
        self.current.return_address = Some(return_address);
    }

    fn leave(&mut self, target: Address, _: bool) {
        self.is_returning = self.current.return_address == Some(target);
    }

    fn resume(&mut self) {
        if !std::mem::take(&mut self.is_returning) {
            return;
        }
        let popped = self.word(self.stack_pointer() as Address);
        let Some(caller) = self.callers.pop() else { return };
        let ended = std::mem::replace(&mut self.current, caller);
        let is_bound = !ended.is_runtime_routine;
        for (register, old) in ended.old {
            let now = self.registers[register.index()];
            if now.trail.found == Some((ended.number, register)) {
                self.registers[register.index()] = old;
                self.seen.reloaded.insert(register);
                if is_bound && !now.is_read {
                    self.seen.restored.insert(register);
                }
                continue;
            }
            if is_bound && now.value != old.value && !now.is_from_runtime {
                self.seen.changed.add(RegisterSet::of(&[register]), ended.function, self.at);
            }
            if self.is_inherited(&old) {
                self.current.old.push((register, old));
            }
        }
        if is_bound {
            self.seen.pops_at = self.seen.pops_at.or((popped > 0).then_some(self.at));
            self.seen.has_pushed |= popped < 0;
            self.seen.add_frame(ended.shape);
        }
    }
}
