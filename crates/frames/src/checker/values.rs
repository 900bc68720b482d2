//! What the checker does as values are read, written and moved.

use std::hint::cold_path;

use machine::convention::{Link, Part, Stack};
use machine::{Access, Address, Place, Register, Word};

use super::breach::{Breach, Kind, Mistake, Origin, Trespass};
use super::doubts::Doubt;
use super::{Checker, control, ownership, returns};
use crate::Rule;
use crate::state::{Bytes, Cell, Moment, State, WHOLE_WORD, word_and_bytes};

impl Checker {
    #[inline(always)]
    pub fn trusts_register(&self, register: Register) -> bool {
        !self.doubts.suspects(register)
    }

    #[inline(always)]
    pub fn trusts_slot(&self, state: &State, slot: i64, bytes: Bytes, to: Option<Place>) -> bool {
        let is_restore =
            || to.is_some() && to == state.convention.platform.link_register.map(Place::Register);
        let is_data = |cell: &Cell| {
            cell.unset & bytes == 0 && (cell.holds != Some(Link::ReturnAddress) || is_restore())
        };
        state.shadow.get(slot).is_none_or(is_data) && !self.doubts.may_doubt_slot(state, slot)
    }

    /// Whether `place` holds nothing that was meant to be there, so that a view should not show it.
    pub fn is_unset(&self, state: &State, place: Place) -> bool {
        if let Place::Register(register) = place
            && self.doubts.is_stale(register)
        {
            return state.registers[register].writer == 0;
        }
        let doubt = self.doubts.about(state, place);
        doubt.is_some_and(|it| {
            it.bytes == WHOLE_WORD && matches!(it.origin, Origin::Unwritten { .. })
        })
    }

    pub fn is_stale(&self, register: Register) -> bool {
        self.doubts.is_stale(register)
    }

    #[inline(always)]
    pub fn register_written(&mut self, register: Register) {
        self.doubts.forget_register(register);
    }

    /// Whether a write to `slot` needs [`Checker::memory_written`]. Few do.
    #[inline(always)]
    pub fn minds_slot(&self, state: &State, slot: i64) -> bool {
        self.doubts.may_doubt_slot(state, slot)
            || state.shadow.get(slot).is_some_and(|cell| may_matter(state, slot, cell))
    }

    /// `old` is the cell as it was, where the word is on the stack.
    #[inline]
    pub fn memory_written(
        &mut self,
        state: &State,
        address: Address,
        bytes: Bytes,
        old: Option<Cell>,
    ) {
        let slot = state.shadow.slot(address);
        if self.doubts.may_doubt_slot(state, slot) {
            self.doubts.forget_bytes(state, address, bytes);
        }
        let Some(old) = old.filter(|old| may_matter(state, slot, old)) else { return };
        if self.reached_far_at != state.now.step
            && let Some(breach) = ownership::home_overrun(state, slot, old)
        {
            self.report_and_disturb(breach, state);
        }
        let new = state.shadow.cell(slot);
        match (old.holds, new.holds) {
            _ if new.value == old.value => {}
            (Some(link @ Link::ReturnAddress), _) => {
                self.clues.note_overwrite(state, slot, link);
                // A statement of C has no reason to do this, so there is no need to wait for the harm.
                let origin = state.outline.origin(state.now.address);
                if origin.is_some_and(|it| it.part == Part::Body)
                    && let Some(breach) = self.clues.overrun(state)
                {
                    self.report_and_disturb(breach, state);
                }
            }

            (Some(link @ Link::Saved(register)), _)
                if state.roles.kept_in_frames.contains(register) =>
            {
                self.clues.note_overwrite(state, slot, link);
            }
            (_, Some(Link::Home(register)))
                if old.unset == 0
                    && state.calls.caller().is_some_and(|caller| caller.serial == old.writer) =>
            {
                let (function, store) = (state.calls.current.function, state.now.address);
                let doubt = Doubt::new(Origin::HomeSpace { register, function, store }, None);
                self.doubts.put(state, Place::Memory(address), doubt);
            }
            _ => {}
        }
    }

    #[inline(always)]
    pub fn stack_pointer_moves(&mut self, state: &State, stack: Stack, value: Word) {
        if !stack.is_aligned(value) && stack.is_aligned(state.registers.value(stack.pointer)) {
            self.clues.misaligned_at = state.now;
        }
    }

    #[inline(never)]
    fn stack_pointer_loaded(&mut self, state: &State, address: Address) {
        let slot = state.shadow.slot(address);
        if let Some(breach) = returns::shifted_restore(state, slot) {
            self.report_and_disturb(breach, state);
        } else if let Some(breach) = returns::unsaved_pointer(state, slot) {
            self.clues.suspect(state.depth(), breach);
        }
    }

    /// The doubt that a copy out of `place` takes with it.
    #[cold]
    pub fn fetch(&mut self, state: &State, place: Place) -> Option<Doubt> {
        let mut doubt = self.doubts.about(state, place)?;
        match doubt.origin {
            // The callee may read what it has stored, and the caller may not.
            Origin::HomeSpace { function, .. } if doubt.fetched.is_none() => {
                let slot = word_and_bytes(place).map(|(at, _)| state.shadow.slot(at))?;
                let is_callee = function == state.calls.current.function
                    && state.calls.is_open(state.shadow.cell(slot).writer);
                if is_callee {
                    return None;
                }
                doubt.fetched = Some(state.now);
            }
            // A result is popped. A word that is named by its offset was a variable all along.
            Origin::NoResultOnStack { .. } if doubt.fetched.is_none() => {
                if self.reached_at == state.now.step {
                    return None;
                }
                doubt.fetched = Some(state.now);
            }
            _ => {}
        }
        Some(doubt)
    }

    /// A value with `doubt` has been copied.
    #[cold]
    pub fn carry(&mut self, state: &State, from: Place, to: Place, doubt: Doubt) {
        let is_on_stack = |place| {
            word_and_bytes(place)
                .is_some_and(|(at, _)| state.shadow.get(state.shadow.slot(at)).is_some())
        };
        let is_saving_or_restoring = is_on_stack(to) || !matches!(from, Place::Register(_));
        let fetched = if is_saving_or_restoring {
            doubt.fetched
        } else {
            doubt.fetched.or(Some(state.user_moment()))
        };
        self.doubts.put(state, to, Doubt { fetched, ..doubt });
        if to == Place::Register(state.shadow.stack.pointer) {
            self.value_used(state, to);
        }
    }

    /// A value that may be doubtful decides something.
    #[cold]
    pub fn value_used(&mut self, state: &State, place: Place) {
        let doubt = self.fetch(state, place);
        let value = match place.whole() {
            Place::Register(register) => {
                self.doubts.forget_register(register);
                state.registers.value(register)
            }
            Place::Memory(address) | Place::Bytes(address, _) => {
                state.shadow.cell(state.shadow.slot(address)).value
            }
        };
        // Arithmetic on a word of which some bytes are set is how compilers take a struct apart.
        let Some(Doubt { origin, fetched, is_harmless, bytes: WHOLE_WORD }) = doubt else { return };
        let cause = match origin {
            // A return may go through any register.
            Origin::ReturnAddress { .. } if control::is_jumping(state) => return,
            Origin::Clobbered { finding } => return self.findings.note_harm(finding),
            Origin::NoResultOnStack { returned, .. } => {
                Moment { address: returned, ..fetched.unwrap_or(state.now) }
            }
            _ => fetched.unwrap_or(state.user_moment()),
        };
        self.report(Breach { cause, kind: Kind::Unreliable { origin, value }, is_harmless }, state);
    }

    #[inline(always)]
    pub fn reach(
        &mut self,
        state: &State,
        stack: Stack,
        pointer: Register,
        address: Address,
        access: Access,
    ) {
        self.reached_at = state.now.step;
        if matches!(access, Access::Load(register) if register == stack.pointer) {
            self.stack_pointer_loaded(state, address);
        }
        if !ownership::is_plainly_fair(state, stack, pointer, address, access) {
            cold_path();
            self.reach_far(state, pointer, address, access);
        }
    }

    #[inline(never)]
    fn reach_far(&mut self, state: &State, pointer: Register, address: Address, access: Access) {
        self.reached_far_at = state.now.step;
        if let Some(breach) = ownership::check(state, pointer, address, access) {
            self.report_reach(breach, state, pointer, address, access);
        }
    }

    #[cold]
    fn report_reach(
        &mut self,
        breach: Breach,
        state: &State,
        pointer: Register,
        address: Address,
        access: Access,
    ) {
        if self.findings.allows(Rule::OutsideFrame) {
            return;
        }
        let known = self.findings.list().len();
        let position = self.report(breach, state);
        self.doubts.excused = Some(address);
        if breach.derails() {
            self.findings.disturb(breach.rule(), state);
        }
        // A function that counts on too many arguments will remove too many as well.
        if let Kind::Trespass { trespass: Trespass::PastArguments, .. } = breach.kind {
            let place = state.calls.current.function;
            self.findings.expect(Mistake { rule: Rule::StackBalance, place, subject: -1 });
        }
        // A restore from outside the frame is this mistake, and so are those beside it.
        if let Access::Load(register) = access
            && state.calls.current.saved.contains(register)
            && state.roles.given_back.contains(register)
            && !breach.is_harmless
        {
            self.findings.disturb(Rule::OutsideFrame, state);
            let is_new = position == Some(known) && self.findings.list()[known].cause == state.now;
            if is_new && pointer == state.shadow.stack.pointer {
                self.stray_restore = Some((known, state.calls.current.serial));
            }
        }
        // A caller cannot restore a register from a word that its callee has overwritten.
        let holds = state.shadow.cell(state.shadow.slot(address)).holds;
        if let (Access::Write, Some(Link::Saved(register)), Some(caller)) =
            (access, holds, state.calls.caller())
        {
            let (place, subject) = (caller.function, register.0.into());
            self.findings.expect(Mistake { rule: Rule::PreservedRegister, place, subject });
        }
    }
}

/// Whether `cell` is in use, and saves something or belongs to a caller.
#[inline(always)]
fn may_matter(state: &State, slot: i64, cell: &Cell) -> bool {
    let extent = &state.calls.current.extent;
    let is_live = slot < state.shadow.height || slot < extent.entry.into();
    is_live && (cell.holds.is_some() || slot < extent.base.into())
}
