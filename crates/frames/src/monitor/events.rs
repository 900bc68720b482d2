//! The monitor as an observer, and what it does as values move.
//!
//! This is compiled into every instruction of a checked run. So each event makes a few quick tests,
//! and whatever is rare is kept out of line.

use std::hint::cold_path;
use std::marker::PhantomData;

use machine::convention::Stack;
use machine::{Access, Address, Call, Interpreter, Observer, Place, Register, Word};
use ref_cast::RefCast;

use super::Monitor;
use crate::state::{Moment, Move, Store, word_and_bytes};

/// A monitor that is observing machine `M`.
#[derive(RefCast)]
#[repr(transparent)]
pub struct Events<M = AnyMachine> {
    monitor: Monitor,
    machine: PhantomData<M>,
}

pub struct AnyMachine;

/// Knowing a machine's stack at compile time makes finding a slot almost free.
pub trait KnownStack {
    const STACK: Option<Stack>;
}

impl KnownStack for AnyMachine {
    const STACK: Option<Stack> = None;
}

impl<M: Interpreter> KnownStack for M {
    const STACK: Option<Stack> = Some(M::BACKEND.platform.stack);
}

impl Monitor {
    pub fn observer(&mut self) -> &mut Events {
        Events::ref_cast_mut(self)
    }

    /// The same, but quicker.
    pub fn observer_of<M: Interpreter>(&mut self) -> &mut Events<M> {
        Events::ref_cast_mut(self)
    }
}

impl<M: KnownStack> Events<M> {
    #[inline(always)]
    fn stack(&self) -> Stack {
        // Of all that, a convention chooses only where the pointer points.
        let stack = self.monitor.state.shadow.stack;
        M::STACK.map_or(stack, |known| Stack { points_at: stack.points_at, ..known })
    }

    /// Whether the value in `place` may be relied on, or be copied `to` there.
    #[inline(always)]
    fn read(&mut self, place: Place, to: Option<Place>) -> bool {
        let stack = self.stack();
        let Monitor { state, checker, meter, .. } = &mut self.monitor;
        let Some((address, bytes)) = word_and_bytes(place) else {
            return place.register().is_none_or(|register| checker.trusts_register(register));
        };
        let slot = stack.slot(address);
        meter.count_read(state, slot);
        checker.trusts_slot(state, slot, bytes, to)
    }

    /// `to` gets `value`: a copy of what is in `from`, or a new one.
    #[inline(always)]
    fn put(&mut self, from: Option<Place>, to: Place, value: Word) {
        let stack = self.stack();
        let Monitor { state, checker, meter, .. } = &mut self.monitor;
        let Some((address, bytes)) = word_and_bytes(to) else {
            let Place::Register(register) = to else { return };
            if register == stack.pointer {
                // Where it is known to be this register, the hint goes with the test.
                cold_path();
                return self.move_stack_pointer(value);
            }
            let source = if let Some(Place::Memory(address)) = from { Some(address) } else { None };
            checker.register_written(register);
            return state.set_register(register, value, source);
        };
        let slot = stack.slot(address);
        meter.count_write(state, slot);
        let register = from.and_then(Place::register);
        let is_new = from.is_none();
        if checker.minds_slot(state, slot) {
            cold_path();
            self.store_with_care(address, Store { slot, bytes, value, from: register, is_new });
        } else {
            state.store(Store { slot, bytes, value, from: register, is_new });
        }
    }

    #[inline]
    fn move_stack_pointer(&mut self, value: Word) {
        let stack = self.stack();
        let Monitor { state, checker, meter, .. } = &mut self.monitor;
        checker.stack_pointer_moves(state, stack, value);
        match state.move_stack_pointer(stack, value) {
            Move::Up => meter.count_height(state),
            Move::Down => {}
            Move::ToNewStack => meter.count_new_stack(state),
        }
    }

    #[inline(never)]
    fn store_with_care(&mut self, address: Address, store: Store) {
        let Monitor { state, checker, .. } = &mut self.monitor;
        let old = state.shadow.get(store.slot).copied();
        state.store(store);
        checker.memory_written(state, address, store.bytes, old);
    }

    #[cold]
    fn copy_doubtful(&mut self, from: Place, to: Place, value: Word) {
        let doubt = self.monitor.checker.fetch(&self.monitor.state, from);
        self.put(Some(from), to, value);
        if let Some(doubt) = doubt {
            self.monitor.checker.carry(&self.monitor.state, from, to, doubt);
        }
    }
}

// Inlined into every instruction of every machine, these would add minutes to a debug build.
impl<M: KnownStack> Observer for Events<M> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(&mut self, address: Address) {
        self.step_at(self.monitor.sites.position(address), address);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step_at(&mut self, position: usize, address: Address) {
        let monitor = &mut self.monitor;
        monitor.state.now = Moment { step: monitor.state.now.step + 1, address };
        let marks = monitor.sites.visit(position);
        if marks != 0 {
            cold_path();
            monitor.arrive(address, marks);
        }
        monitor.previous = address;
        monitor.meter.begin_step();
    }

    fn withdraw(&mut self) {
        let Monitor { state, sites, meter, withdrawn, .. } = &mut self.monitor;
        *withdrawn = state.now.step;
        state.now.step -= 1;
        sites.forget_visit(state.now.address);
        meter.withdraw_step();
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn uses(&mut self, place: Place) {
        if !self.read(place, None) {
            self.monitor.checker.value_used(&self.monitor.state, place);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write(&mut self, place: Place, value: Word) {
        self.put(None, place, value);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn copy(&mut self, from: Place, to: Place, value: Word) {
        match self.read(from, Some(to)) {
            true => self.put(Some(from), to, value),
            false => self.copy_doubtful(from, to, value),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn reach(&mut self, pointer: Register, address: Address, access: Access) {
        let stack = self.stack();
        self.monitor.checker.reach(&self.monitor.state, stack, pointer, address, access);
    }

    #[inline(never)]
    fn call(&mut self, call: Call) {
        self.monitor.call(call);
    }

    #[inline(never)]
    fn enter(&mut self, return_address: Address) {
        self.monitor.enter(return_address);
    }

    #[inline]
    fn leave(&mut self, target: Address, certain: bool) {
        self.monitor.leave(target, certain);
    }

    #[inline(never)]
    fn resume(&mut self) {
        self.monitor.resume();
    }

    #[inline(always)]
    fn wants_pause(&self) -> bool {
        self.monitor.is_paused()
    }
}
