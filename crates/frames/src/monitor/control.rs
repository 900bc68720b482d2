//! What the monitor does as control enters and leaves functions.

use machine::convention::Party;
use machine::{Address, Call, Flow, Place};

use super::plans::{Occasion, Plan};
use super::{CallEvent, Monitor};
use crate::passing::copied_words;
use crate::sites::{
    BOUNDARY, ENTRY, LEAVES_SOURCE, LINKED_JUMP, Marks, ODD_JUMP, ROUND_END, Sites, TAKES_COPIES,
};
use crate::state::CallStack;
use crate::view::Ended;
use crate::{Limit, Moment};

impl Monitor {
    #[inline(always)]
    pub(super) fn call(&mut self, call: Call) {
        if self.depth() >= CallStack::MOST_OPEN || self.state.calls.has_run_out_of_serials() {
            return self.too_many_calls();
        }
        let at = self.jump();
        self.checker.before_call(&self.state, at, call.target);
        self.meter.book(&self.state);
        let occasion = Occasion::of(&self.state, call);
        match self.plans.get(occasion) {
            Some(plan) => {
                let extent = plan.extent.raised(self.state.shadow.height as i32);
                self.state.open(plan.function, at, extent);
                self.state.calls.current.is_standard = true;
            }
            None => self.unplanned_call(call, at, occasion),
        }
        self.meter.count_call(&self.state);
    }

    #[inline(never)]
    fn unplanned_call(&mut self, call: Call, at: Moment, occasion: Occasion) {
        let has_fair_frame = self.checker.approves_frame(&self.state, at);
        self.sites.mark_entry(&self.state.outline, call.target);
        let function = self.state.functions.meet(call.target, &self.state.outline);
        self.state.begin_call(function, call, at);
        let has_fair_count = self.checker.approves_count(&self.state, call.values);
        let extent = self.state.calls.current.extent.raised(-self.state.shadow.height as i32);
        let plan = Plan { occasion, function, extent };
        self.plans.proposed = (has_fair_frame && has_fair_count).then_some(plan);
    }

    #[cold]
    fn too_many_calls(&mut self) {
        if self.depth() >= CallStack::MOST_OPEN {
            self.checker.never_ends(&self.state);
            self.checker.give_up(Limit::OpenCalls);
        } else {
            self.checker.give_up(Limit::Calls);
        }
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, return_address: Address) {
        if self.state.calls.current.is_standard {
            self.state.enter_standard(return_address);
        } else if self.depth() > 0 {
            self.unplanned_entry(return_address);
        } else {
            return;
        }
        self.checker.entered(&self.state);
        self.previous = Sites::NOWHERE;
        if !self.state.calls.current.is_library {
            self.announce(CallEvent::Entered);
        }
    }

    #[inline(never)]
    fn unplanned_entry(&mut self, return_address: Address) {
        self.state.enter(return_address);
        if self.state.calls.current.is_standard {
            self.plans.adopt();
        }
    }

    #[inline(always)]
    pub(super) fn leave(&mut self, target: Address, is_certain: bool) {
        let at = self.jump();
        if target == self.state.calls.current.return_address {
            self.checker.return_begun(&self.state, at);
            self.state.calls.current.leaving = Some(at.address).filter(|_| self.depth() > 0);
        } else if is_certain {
            self.checker.stray_return(&self.state, at, target);
        }
    }

    #[inline(always)]
    pub(super) fn resume(&mut self) {
        let activation = &self.state.calls.current;
        let (Some(at), return_address) = (activation.leaving, activation.return_address) else {
            return;
        };
        self.checker.call_ends(&self.state, at);
        if self.pauses_on_calls && !self.state.calls.current.is_library {
            self.announce_return(at);
        }
        self.meter.book(&self.state);
        self.state.end_call();
        // A call that is the last instruction of its function falls through when it is over.
        if self.state.convention.platform.restores == Party::Callee {
            self.previous = self.sites.before(return_address);
        }
    }

    /// The jump that the call or return in this step is due to.
    #[inline(always)]
    fn jump(&self) -> Moment {
        Moment { address: self.sites.jump_site(self.state.now.address), ..self.state.now }
    }

    /// Control has come from `self.previous` to `address`, which has `marks`.
    #[inline(always)]
    pub(super) fn arrive(&mut self, address: Address, marks: Marks) {
        // Most marked steps are the first of a call, which `enter` has seen to.
        let is_plain_entry = marks == ENTRY && self.previous == Sites::NOWHERE;
        if !is_plain_entry && self.withdrawn != self.state.now.step {
            self.follow_marks(address, marks);
        }
    }

    #[inline(never)]
    fn follow_marks(&mut self, address: Address, marks: Marks) {
        let last =
            Moment { step: self.state.now.step - 1, address: self.sites.jump_site(self.previous) };
        if self.previous == Sites::NOWHERE {
            if last.step == 0 {
                self.checker.first_step(&self.state);
            }
        } else if marks & BOUNDARY != 0 && self.previous == self.sites.before(address) {
            self.checker.fall_through(&self.state, last, address);
        } else if self.is_tail_call(address) {
            self.tail_call(address, last.step);
        } else if marks & ENTRY != 0 && self.has_jumped() && self.has_frame() {
            self.checker.odd_jump(&self.state, last, address);
        }
        if marks & TAKES_COPIES != 0 {
            let words = copied_words(&self.state);
            self.state.calls.note_arguments(words.into_iter());
        }
        if marks & ROUND_END != 0 {
            self.state.end_round(address);
        }
        if marks & LEAVES_SOURCE != 0 {
            self.state.left_source = Some(self.state.now);
        }
        if marks & ODD_JUMP != 0
            && let Some(Flow::Jump(Some(target))) = self.state.outline.flow(address)
        {
            let jump = Moment { address: self.sites.jump_site(address), ..self.state.now };
            self.checker.odd_jump(&self.state, jump, target);
        }
        if marks & LINKED_JUMP != 0 {
            self.linked_jump(address);
        }
    }

    /// The jump at `address` is a call if the link register leads to the instruction after it.
    #[cold]
    fn linked_jump(&mut self, address: Address) {
        let (state, link) = (&self.state, self.state.convention.platform.link_register);
        let back = link.map(|link| state.registers.value(link) as Address);
        if let Some(back) = back.filter(|&back| self.sites.before(back) == address)
            && let Some(Flow::Jump(Some(target))) = state.outline.flow(address)
        {
            self.call(Call::to(target));
            self.enter(back);
        }
    }

    fn has_jumped(&self) -> bool {
        matches!(self.state.outline.flow(self.previous), Some(Flow::Jump(_)))
    }

    fn has_frame(&self) -> bool {
        self.state.shadow.height != self.state.calls.current.extent.entry.into()
    }

    /// Whether the innermost function has jumped to another at `target`, with all as it found it.
    pub(super) fn is_tail_call(&self, target: Address) -> bool {
        let state = &self.state;
        let has_return_address =
            |link| state.registers.value(link) as Address == state.calls.current.return_address;
        let is_jump = matches!(state.outline.flow(self.previous), Some(Flow::Jump(_)))
            || matches!(state.outline.flow(self.previous), Some(Flow::Branch(_)))
                && self.previous != self.sites.before(target);
        self.sites.at(target) & ENTRY != 0
            && is_jump
            && target != state.function().entry
            && self.sites.at(self.previous) & ODD_JUMP == 0
            && !self.has_frame()
            && state.convention.platform.link_register.is_some_and(has_return_address)
    }

    /// The jump was step number `step`.
    #[cold]
    pub(super) fn tail_call(&mut self, target: Address, step: u64) {
        let jump = Moment { step, address: self.sites.jump_site(self.previous) };
        let (replaced, is_main) = (self.state.calls.current, self.depth() == 0);
        let number = self.state.functions.meet(target, &self.state.outline);
        self.checker.tail_call(&self.state, jump, target);
        self.meter.book(&self.state);
        self.state.replace_call(number, jump);
        self.meter.count_depth(&self.state);
        self.checker.entered(&self.state);
        self.previous = Sites::NOWHERE;
        match self.state.calls.current.is_library {
            false if is_main || replaced.is_library => self.announce(CallEvent::Entered),
            false => self.announce(CallEvent::TailCalled),
            // To those who follow the user's calls, this one is over.
            true if !is_main && !replaced.is_library => {
                self.ended = None;
                self.announce(CallEvent::Returned { result: None, at: jump.address });
            }
            true => {}
        }
    }

    #[inline(always)]
    fn announce(&mut self, event: CallEvent) {
        if self.pauses_on_calls {
            self.event = Some(event);
            self.pause();
        }
        let is_entry = matches!(event, CallEvent::Entered | CallEvent::TailCalled);
        if is_entry && self.pauses_on_texts && self.state.function().takes_text {
            self.has_new_texts = true;
            self.pause();
        }
    }

    fn pause(&mut self) {
        (self.is_paused, self.checker.has_news) = (true, true);
    }

    #[inline(never)]
    fn announce_return(&mut self, at: Address) {
        let (ended, state) = (Ended::of(&self.state), &self.state);
        let result = match ended.parts.first().map(|part| part.place) {
            _ if state.function().is_void() => None,
            Some(Place::Register(register)) if self.checker.is_stale(register) => None,
            Some(Place::Register(register)) => Some(state.registers.value(register)),
            Some(Place::Memory(address) | Place::Bytes(address, _)) => self.stack_word(address),
            None => None,
        };
        self.ended = Some(ended);
        self.announce(CallEvent::Returned { result, at });
    }
}
