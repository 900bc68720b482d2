//! What the checker does as control enters and leaves functions.

use machine::convention::ResultPlace;
use machine::{Address, Flow, Place, Register};

use super::breach::{Breach, Kind, Origin};
use super::doubts::Doubt;
use super::{Checker, control, counts, returns};
use crate::state::{Moment, State};
use crate::{Limit, Rule};

impl Checker {
    /// Control has fallen from `last` to `next`, which is not its function's.
    #[cold]
    pub fn fall_through(&mut self, state: &State, last: Moment, next: Address) {
        let Some(breach) = control::fall_through(state, last, next) else { return };
        self.report_and_disturb(breach, state);
        if !self.findings.allows(breach.rule()) {
            self.strayed.get_or_insert(state.depth());
        }
    }

    /// The jump at `at` would make more sense as a call of `target`.
    #[cold]
    pub fn odd_jump(&mut self, state: &State, at: Moment, target: Address) {
        self.clues.suspect(state.depth(), Breach::harmful(at, Kind::JumpForCall { target }));
    }

    /// The innermost function has freed its frame, and jumps to `target` at `at`.
    #[cold]
    pub fn tail_call(&mut self, state: &State, at: Moment, target: Address) {
        if let Some(breach) = control::jump_past_the_end(state, at, target) {
            self.report(breach, state);
        } else if !state.convention.tail_calls {
            self.report(
                Breach { cause: at, kind: Kind::TailCall { target }, is_harmless: true },
                state,
            );
        }
        if state.depth() > 0 {
            self.check_given_back(state, at.address);
            self.unwind(state.depth() - 1);
        }
    }

    /// The innermost function is about to call `target`, at `at`.
    #[inline(always)]
    pub fn before_call(&mut self, state: &State, at: Moment, target: Address) {
        if target == state.calls.current.return_address {
            self.call_of_return_address(state, at, target);
        }
    }

    /// Whether the innermost function may make a call, at `at`, from a frame of its present size.
    pub fn approves_frame(&mut self, state: &State, at: Moment) -> bool {
        let Some(breach) = returns::odd_frame(state, at) else { return true };
        self.report(breach, state);
        false
    }

    #[cold]
    fn call_of_return_address(&mut self, state: &State, at: Moment, target: Address) {
        if let Some(breach) = control::return_by_call(state, at, target)
            && !self.findings.allows(Rule::ReturnAddress)
        {
            self.report(breach, state);
            self.give_up(Limit::ReturnWentAstray);
        }
    }

    /// Whether the call that has begun hands over the right number of words. It may have `stated` one.
    pub fn approves_count(&mut self, state: &State, stated: Option<u32>) -> bool {
        match counts::wrong_count(state, stated) {
            Some((breach, true)) => self.report_and_disturb(breach, state),
            Some((breach, false)) => self.clues.suspect(state.depth() - 1, breach),
            None => return true,
        }
        false
    }

    #[inline(always)]
    pub fn entered(&mut self, state: &State) {
        self.doubts.enter(state);
    }

    /// A return begins at `at`, and goes where it should.
    #[inline(always)]
    pub fn return_begun(&mut self, state: &State, at: Moment) {
        if state.depth() == 0 {
            return self.main_returns(state);
        }
        if let Some(breach) = returns::words_at_return(state, at) {
            self.report_and_disturb(breach, state);
        }
    }

    /// After a jump for a call, the function's return ends the program.
    #[cold]
    fn main_returns(&mut self, state: &State) {
        if let Some(breach @ Breach { kind: Kind::JumpForCall { target }, .. }) =
            self.clues.own_suspect(state)
            && state.outline.flow(target) != Some(Flow::Return)
        {
            self.report(breach, state);
        }
    }

    /// A return, made at `at`, goes to `target`, which is not where the call came from.
    #[cold]
    pub fn stray_return(&mut self, state: &State, at: Moment, target: Address) {
        if self.limit.is_some() {
            return;
        }
        let imbalance = match state.convention.platform.link_register {
            Some(_) => self.balances.check(state, at),
            None => returns::words_at_return(state, at).filter(|_| state.depth() > 0),
        };
        if let Some(breach) = imbalance {
            self.report_imbalance(breach, state);
        }
        self.report(returns::stray_return(state, &self.clues, at, target), state);
        self.give_up(Limit::ReturnWentAstray);
    }

    /// The innermost call is over, and about to be closed. `at` is its returning instruction.
    #[inline(always)]
    pub fn call_ends(&mut self, state: &State, at: Address) {
        let returned = Moment { address: at, ..state.now };
        let imbalance = self.balances.check(state, returned);
        if let Some(breach) =
            imbalance.or_else(|| returns::misaligned(state, &self.clues, returned))
        {
            self.report_imbalance(breach, state);
        }
        self.check_given_back(state, at);
        match state.convention.result_registers.first() {
            Some(&register) if self.doubts.suspects(register) => self.check_result(state, register),
            Some(_) => {}
            None => self.check_result_on_stack(state, at),
        }
        self.doubts.resume(state);
        self.unwind(state.depth() - 1);
    }

    /// A restore from the wrong word looks like a wrong offset, until the return shows that the
    /// stack pointer was off.
    #[cold]
    fn report_imbalance(&mut self, breach: Breach, state: &State) {
        if let Some((finding, call)) = self.stray_restore.take()
            && call == state.calls.current.serial
            && !self.findings.allows(breach.rule())
        {
            self.findings.replace(finding, breach, state);
        }
        self.report_and_disturb(breach, state);
    }

    #[inline(always)]
    fn unwind(&mut self, depth: usize) {
        self.findings.unwind(depth);
        self.clues.unwind(depth);
        self.strayed.take_if(|strayed| *strayed > depth);
    }

    #[inline(always)]
    fn check_given_back(&mut self, state: &State, at: Address) {
        for change in state.calls.changes() {
            let register = change.register;
            if state.registers.value(register) != change.old
                && state.roles.preserved.contains(register)
                && !returns::only_pads_a_single(state, change)
            {
                let breach = returns::clobbered(state, &self.clues, *change, at);
                self.report_clobbered(state, breach, register);
            } else if self.doubts.suspects(register) {
                self.check_restored(state, register);
            }
        }
    }

    #[cold]
    fn report_clobbered(&mut self, state: &State, breach: Breach, register: Register) {
        self.doubts.forget_register(register);
        if let Some(finding) =
            self.report(breach, state).filter(|&at| self.findings.list()[at].is_harmless)
        {
            self.doubts.put(
                state,
                Place::Register(register),
                Doubt::new(Origin::Clobbered { finding }, None),
            );
        }
        if state.roles.pointers.contains(register) {
            self.findings.disturb(Rule::PreservedRegister, state);
        }
    }

    /// A register that was restored from a word that nobody wrote is right only by luck.
    #[cold]
    fn check_restored(&mut self, state: &State, register: Register) {
        if let Some(Doubt { origin: Origin::Unwritten { .. }, fetched: Some(at), .. }) =
            self.doubts.about(state, Place::Register(register))
            && at.step > state.calls.current.called.step
        {
            self.doubts.forget_register(register);
            self.report(Breach::harmful(at, Kind::RestoredByLuck { register }), state);
        }
    }

    /// Returning a value is a use of it. Leaving the register alone, or restoring it, is not.
    #[inline(never)]
    fn check_result(&mut self, state: &State, register: Register) {
        let place = Place::Register(register);
        if state.function().result_register == Some(register)
            && self.doubts.about(state, place).is_some_and(|doubt| doubt.fetched.is_some())
        {
            self.value_used(state, place);
        }
    }

    /// If the callee has left no result, the word that the caller takes for one is in doubt.
    #[inline(always)]
    fn check_result_on_stack(&mut self, state: &State, returned: Address) {
        let no_result =
            Origin::NoResultOnStack { function: state.calls.current.function, returned };
        if state.convention.result == ResultPlace::Pushed {
            // A return that finds no result takes its own address for one.
            let slot = state.shadow.height - 1;
            let top = Place::Memory(state.shadow.stack.address(slot));
            if self.doubts.may_doubt_slot(state, slot)
                && let Some(Doubt { origin: Origin::ReturnAddress { .. }, .. }) =
                    self.doubts.about(state, top)
            {
                self.doubts.put(state, top, Doubt::new(no_result, None));
            }
        } else if let Some(slot) = returns::unwritten_result(state) {
            self.doubts.put(
                state,
                Place::Memory(state.shadow.stack.address(slot)),
                Doubt::new(no_result, None),
            );
        }
    }
}
