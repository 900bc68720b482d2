//! The observer that follows a run. This file takes the events about values; `calls` takes those
//! about calls, and `check` judges both.

use std::collections::HashMap;
use std::sync::Arc;

use machine::convention::Link;
use machine::{
    Access, Address, Call, Convention, Flow, Machine, Observer, Place, Register, RegisterSet, Stop,
    Word,
};

use crate::calls::{Activation, CallEvent, Change, Known};
use crate::check::{Checker, Doubts};
use crate::costs::Meter;
use crate::shadow::{Cell, Shadow, State};
use crate::{Finding, Moment, Outline, Rule};

#[derive(Clone)]
pub struct Monitor {
    pub(crate) outline: Arc<Outline>,
    pub(crate) convention: &'static Convention,
    /// The instruction that is running, or ran last.
    pub(crate) now: Moment,
    pub(crate) sites: Sites,

    pub(crate) registers: [Word; Register::LIMIT],
    pub(crate) shadow: Shadow,

    /// The innermost activation; at first, the main program.
    pub(crate) current: Activation,
    pub(crate) callers: Vec<Activation>,
    /// For each open activation in turn, its first writes to registers that it must give back.
    pub(crate) changes: Vec<Change>,
    pub(crate) functions: Vec<Known>,
    pub(crate) function_ids: HashMap<Address, u32>,

    /// The preserved registers and the link register.
    pub(crate) watched: RegisterSet,
    /// The stack pointer and the frame pointers.
    pub(crate) pointers: RegisterSet,
    /// Registers that are being saved whenever they go to the stack, however they were set.
    always_saved: RegisterSet,

    pub(crate) doubts: Doubts,
    pub(crate) checker: Checker,
    pub(crate) meter: Meter,

    /// Stop the machine whenever a call begins or ends.
    pub pauses_on_calls: bool,
    /// Stop the machine at every new finding.
    pub pauses_on_findings: bool,
    pub(crate) paused: bool,
    pub(crate) event: Option<CallEvent>,
}

/// What is kept for each instruction of the listing, and for the place just past them.
#[derive(Clone)]
pub(crate) struct Sites {
    origin: Address,
    stride_bits: u32,
    pub all: Vec<Site>,
    /// The instruction that would fall through into the next one to run.
    pub previous: Address,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Site {
    pub runs: u64,
    /// Of the function that starts here, once it has been called.
    pub function: Option<u32>,
    /// Falling through to here leaves a function: another one starts, or the code ends.
    pub is_boundary: bool,
}

impl Sites {
    #[inline(always)]
    pub fn get_mut(&mut self, address: Address) -> Option<&mut Site> {
        self.all.get_mut((address.wrapping_sub(self.origin) >> self.stride_bits) as usize)
    }

    #[inline(always)]
    pub fn before(&self, address: Address) -> Address {
        address.wrapping_sub(1 << self.stride_bits)
    }
}

impl Monitor {
    /// For a `machine` that has not run yet.
    pub fn new(outline: Arc<Outline>, machine: &dyn Machine) -> Self {
        let floor = outline.empty_height(machine);
        Self::above(floor, outline, machine)
    }

    /// The words from `floor` up belong to the main program.
    pub(crate) fn above(floor: i64, outline: Arc<Outline>, machine: &dyn Machine) -> Self {
        let (convention, listing) = (outline.convention, outline.listing());
        let mut registers = [0; Register::LIMIT];
        for (index, value) in registers.iter_mut().enumerate().take(outline.backend.registers.len())
        {
            *value = machine.register(Register(index as u8));
        }
        let stack_pointer = RegisterSet::EMPTY.with(convention.stack.pointer);
        let saved_by_callers = convention.before_arguments.iter().filter_map(|link| match link {
            Link::Saved(register) => Some(*register),
            _ => None,
        });
        let way_out = convention
            .link_register
            .map_or(Address::MAX, |link| registers[link.index()] as Address);
        let mut monitor = Self {
            convention,
            now: Moment { step: 0, address: machine.pc() },
            sites: Sites {
                origin: listing.origin,
                stride_bits: listing.stride_bits,
                all: vec![Site::default(); listing.instructions.len() + 1],
                previous: Address::MAX / 2,
            },
            registers,
            shadow: Shadow::new(convention.stack, machine, floor),
            current: Activation::main(floor, way_out),
            callers: Vec::new(),
            changes: Vec::new(),
            functions: vec![Known::main(machine.pc())],
            function_ids: HashMap::new(),
            watched: convention
                .link_register
                .into_iter()
                .fold(convention.preserved, RegisterSet::with),
            pointers: convention
                .frame_pointers
                .iter()
                .map(|pointer| pointer.register)
                .fold(stack_pointer, RegisterSet::with),
            always_saved: saved_by_callers.fold(stack_pointer, RegisterSet::with),
            doubts: Doubts::default(),
            checker: Checker::default(),
            meter: Meter::new(floor),
            pauses_on_calls: false,
            pauses_on_findings: false,
            paused: false,
            event: None,
            outline: outline.clone(),
        };
        for &address in outline.called.iter().chain([&listing.end]) {
            monitor.mark_boundary(address);
        }
        monitor
    }

    /// Notes that no function may fall through to `address`.
    pub(crate) fn mark_boundary(&mut self, address: Address) {
        let listing = self.outline.listing();
        let before = listing.instructions.get(listing.index(self.sites.before(address)));
        let falls = before
            .is_some_and(|it| matches!(it.flow, Flow::Next | Flow::Branch(_) | Flow::Call(_)));
        if let Some(site) = self.sites.get_mut(address) {
            site.is_boundary = falls;
        }
    }

    /// Call it before each stretch of running.
    pub fn proceed(&mut self) {
        (self.paused, self.event) = (false, None);
    }

    /// Call it after each stretch of running.
    pub fn stopped(&mut self, machine: &dyn Machine, stop: &Stop) {
        match stop {
            // The instruction will be announced again.
            Stop::Waiting => {
                self.now.step = machine.steps();
                if let Some(site) = self.sites.get_mut(machine.pc()) {
                    site.runs = site.runs.saturating_sub(1);
                }
            }
            Stop::Halted(_) | Stop::Faulted(_) => self.check_ending(machine.pc(), stop),
            Stop::Paused | Stop::OutputClosed => {}
        }
    }

    pub fn outline(&self) -> &Arc<Outline> {
        &self.outline
    }

    /// The instruction that ran last.
    pub fn now(&self) -> Moment {
        self.now
    }

    /// How many calls are open.
    #[inline]
    pub fn depth(&self) -> usize {
        self.callers.len()
    }

    /// The call that began or ended in the last instruction, if `pauses_on_calls` is set.
    pub fn event(&self) -> Option<CallEvent> {
        self.event
    }

    /// In the order found.
    pub fn findings(&self) -> &[Finding] {
        &self.checker.findings
    }

    /// A return has gone astray, so nothing more is checked. The machine is paused when it does.
    pub fn is_lost(&self) -> bool {
        self.checker.is_lost
    }

    /// Switches a rule off.
    pub fn allow(&mut self, rule: Rule) {
        self.checker.allowed.push(rule);
    }

    /// How often the instruction at each position of the listing has run.
    pub fn profile(&self) -> impl Iterator<Item = u64> {
        self.sites.all.iter().map(|site| site.runs).take(self.sites.all.len() - 1)
    }

    /// Roughly how many bytes a clone takes.
    pub fn footprint(&self) -> usize {
        size_of::<Self>()
            + self.shadow.footprint()
            + size_of_val(self.sites.all.as_slice())
            + size_of_val(self.callers.as_slice())
            + size_of_val(self.changes.as_slice())
    }

    #[inline(always)]
    fn set_register(&mut self, register: Register, value: Word) {
        let old = std::mem::replace(&mut self.registers[register.index()], value);
        if register == self.shadow.stack.pointer {
            return self.move_stack_pointer(old, value);
        }
        self.doubts.forget(register);
        if self.current.untouched.contains(register) {
            self.current.untouched = self.current.untouched.without(register);
            if self.watched.contains(register) {
                self.changes.push(Change { register, old, at: self.now });
            }
        }
    }

    #[inline(always)]
    fn move_stack_pointer(&mut self, old: Word, value: Word) {
        let height = self.shadow.stack.height(value);
        if !self.shadow.stack.is_aligned(value) && self.shadow.stack.is_aligned(old) {
            self.checker.misaligned_at = self.now;
        }
        if height.min(self.shadow.height) < self.shadow.floor && self.callers.is_empty() {
            // The main program is setting up a stack, or has popped what it never pushed.
            self.shadow.floor = height;
            self.current = Activation {
                untouched: self.current.untouched,
                ..Activation::main(height, self.current.return_address)
            };
            self.meter = self.meter.rebased(height);
        } else if height > self.shadow.height {
            self.shadow.allocate(height, self.current.entry.into());
            self.meter.rise(height);
        }
        self.shadow.height = height;
    }

    #[inline(always)]
    fn store(&mut self, address: Address, value: Word, holds: Option<Link>) {
        let slot = self.shadow.slot(address);
        let (is_early, is_stack) =
            (slot >= self.shadow.height, slot >= self.shadow.floor && slot <= self.shadow.height);
        self.meter.stack_writes += u64::from(is_stack);
        let Some(cell) = self.shadow.cell_mut(slot) else {
            return self.doubts.forget_word(address);
        };
        let old = std::mem::replace(cell, Cell { value, state: State::Written, is_early, holds });
        if old.holds == Some(Link::ReturnAddress) && old.value != value {
            self.note_overwritten_return(slot);
        }
    }

    /// Whether the word at `address` may be relied on.
    #[inline(always)]
    fn load(&mut self, address: Address) -> bool {
        let slot = self.shadow.slot(address);
        self.meter.stack_reads +=
            u64::from(slot >= self.shadow.floor && slot <= self.shadow.height);
        self.shadow.cell(slot).state == State::Written && !self.doubts.has_any_off_stack()
    }

    /// What a stack word stands for once `register` is stored in it.
    #[inline(always)]
    fn saving(&mut self, register: Register) -> Option<Link> {
        if self.current.untouched.contains(register) && !self.current.saved.contains(register) {
            self.current.saved = self.current.saved.with(register);
            let is_link = Some(register) == self.convention.link_register;
            return Some(if is_link { Link::ReturnAddress } else { Link::Saved(register) });
        }
        self.always_saved.contains(register).then_some(Link::Saved(register))
    }

    #[inline(always)]
    fn is_sound(&mut self, place: Place) -> bool {
        match place {
            Place::Register(register) => !self.doubts.suspects(register),
            Place::Memory(address) => self.load(address),
        }
    }
}

impl Observer for Monitor {
    #[inline(always)]
    fn step(&mut self, address: Address) {
        let previous = std::mem::replace(&mut self.sites.previous, address);
        self.now = Moment { step: self.now.step + 1, address };
        if let Some(site) = self.sites.get_mut(address) {
            site.runs += 1;
            if site.is_boundary && previous == self.sites.before(address) {
                self.check_fall_through(address);
            }
        }
    }

    #[inline(always)]
    fn uses(&mut self, place: Place) {
        if !self.is_sound(place) {
            self.check_use(place);
        }
    }

    #[inline(always)]
    fn write(&mut self, place: Place, value: Word) {
        match place {
            Place::Register(register) => self.set_register(register, value),
            Place::Memory(address) => self.store(address, value, None),
        }
    }

    #[inline(always)]
    fn copy(&mut self, from: Place, to: Place, value: Word) {
        if !self.is_sound(from) {
            return self.copy_doubtful(from, to, value);
        }
        self.transfer(from, to, value);
    }

    #[inline(always)]
    fn reach(&mut self, pointer: Register, address: Address, access: Access) {
        if self.pointers.contains(pointer) {
            self.check_reach(pointer, address, access);
        }
    }

    #[inline]
    fn call(&mut self, call: Call) {
        self.begin_call(call);
    }

    #[inline]
    fn enter(&mut self, return_address: Address) {
        self.enter_function(return_address);
    }

    #[inline]
    fn leave(&mut self, target: Address, certain: bool) {
        self.begin_return(target, certain);
    }

    #[inline]
    fn resume(&mut self) {
        self.end_call();
    }

    #[inline(always)]
    fn wants_pause(&self) -> bool {
        self.paused
    }
}

impl Monitor {
    #[inline(always)]
    pub(crate) fn transfer(&mut self, from: Place, to: Place, value: Word) {
        match (from, to) {
            (Place::Register(register), Place::Memory(address)) => {
                let holds = self.saving(register);
                self.store(address, value, holds);
            }
            _ => self.write(to, value),
        }
    }
}
