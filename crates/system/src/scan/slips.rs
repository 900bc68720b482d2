//! Mistakes of a recursion that no single step of a run shows, because they involve result registers.

use std::collections::HashSet;

use machine::{Address, Convention, Flow, Listing, Register, RegisterSet, Slip, SlipKind};

use super::step::{Code, Effect};

/// Each is followed through the whole function, so their number must be bounded.
const MOST_CALLS: usize = 8;
const MOST_WRITES: usize = 32;

pub fn find(code: &dyn Code, entry: Address, convention: &Convention) -> Option<Slip> {
    let listing = code.listing();
    let body = listing.body(entry);
    let is_recursive = |&index: &usize| listing.instructions[index].flow == Flow::Call(Some(entry));
    let calls: Vec<_> = body.iter().copied().filter(is_recursive).take(MOST_CALLS).collect();
    let recursion = Recursion { code, listing, convention, body: &body, calls: &calls };
    let searches = [
        Recursion::argument_lost,
        Recursion::result_for_argument,
        Recursion::result_dropped,
        Recursion::result_overwritten,
    ];
    calls.iter().find_map(|&call| searches.iter().find_map(|search| search(&recursion, call)))
}

struct Recursion<'a> {
    code: &'a dyn Code,
    listing: &'a Listing,
    convention: &'a Convention,
    body: &'a [usize],
    /// Its calls of itself.
    calls: &'a [usize],
}

/// What becomes of a register's value, on all paths from some instruction.
#[derive(Default)]
struct Fate {
    readers: Vec<usize>,
    writers: Vec<usize>,
    calls: Vec<usize>,
    is_returned: bool,
    /// It gets to a service, or to code that is not seen.
    escapes: bool,
}

impl Recursion<'_> {
    /// RISC-V's `a1` may bring back a result. But if the function only ever sets it for its next
    /// call, then what comes back is the argument of the innermost one.
    fn argument_lost(&self, call: usize) -> Option<Slip> {
        let &register = self.convention.result_registers.get(1)?;
        let writes = self.body.iter().filter(|&&it| self.written(it).contains(register));
        let writes: Vec<_> = writes.copied().collect();
        if !self.convention.arguments().contains(register) || writes.len() > MOST_WRITES {
            return None;
        }
        let is_only_passed = |&write: &usize| {
            let fate = self.fate(register, write);
            !fate.is_returned && fate.calls.iter().all(|it| self.calls.contains(it))
        };
        let is_set_afterwards = self.calls.iter().any(|&call| {
            let later = self.listing.body(self.listing.address(call + 1));
            later.iter().any(|index| writes.contains(index))
        });
        let has_other_calls = self.body.iter().any(|index| {
            matches!(self.listing.instructions[*index].flow, Flow::Call(_) | Flow::Jump(None))
                && !self.calls.contains(index)
        });
        let is_used = |&&index: &&usize| !self.is_save(index, register);
        let at = *self.fate(register, call).readers.iter().find(is_used)?;
        let is_slip = !writes.is_empty()
            && writes.iter().all(is_only_passed)
            && !is_set_afterwards
            && !has_other_calls;
        let kind = SlipKind::ArgumentLost { call: self.site(call), register };
        is_slip.then_some(Slip { at: self.listing.address(at), kind })
    }

    /// RISC-V's `a0` takes the argument and brings back the result. The function keeps that result,
    /// and also counts it down for its next call, as if it were still `n`.
    fn result_for_argument(&self, call: usize) -> Option<Slip> {
        let &register = self.convention.result_registers.first()?;
        let [kept, at] = self.fate(register, call).readers[..] else { return None };
        let is_copy = matches!(self.code.step(kept).effect, Effect::Offset { by: 0, .. });
        let counts_down = matches!(self.code.step(at).effect,
            Effect::Offset { to, by: ..0, .. } if to == register);
        let fate = self.fate(register, at);
        let is_slip = self.convention.arguments().contains(register)
            && (is_copy || self.is_save(kept, register))
            && counts_down
            && fate.readers.is_empty()
            && matches!(fate.calls[..], [next] if next != call && self.calls.contains(&next));
        let kind = SlipKind::ArgumentLost { call: self.site(call), register };
        is_slip.then_some(Slip { at: self.listing.address(at), kind })
    }

    /// A restore overwrites the inner result before anything has read it, and the function goes on
    /// to compute its own result from that register alone, as if it held both values.
    fn result_overwritten(&self, call: usize) -> Option<Slip> {
        let &register = self.convention.result_registers.first()?;
        let inner = self.fate(register, call);
        let [at] = inner.writers[..] else { return None };
        let [combined] = self.fate(register, at).readers[..] else { return None };
        let (step, only) = (self.code.step(combined), RegisterSet::of(&[register]));
        let (own, zero) = (self.fate(register, combined), RegisterSet::of(&[Register(0)]));
        let is_slip = inner.readers.is_empty()
            && inner.calls.is_empty()
            && !inner.escapes
            && self.is_restore(at)
            && matches!(step.effect, Effect::Sum { .. } | Effect::Other { .. })
            && (step.reads - zero, self.written(combined)) == (only, only)
            && own.is_returned
            && own.readers.is_empty()
            && !own.escapes;
        let kind = SlipKind::ResultOverwritten { call: self.site(call), register };
        is_slip.then_some(Slip { at: self.listing.address(at), kind })
    }

    /// The one use of the inner result goes to the wrong register, or is lost to a restore.
    fn result_dropped(&self, call: usize) -> Option<Slip> {
        let &result = self.convention.result_registers.first()?;
        let inner = self.fate(result, call);
        let [at] = inner.readers[..] else { return None };
        let step = self.code.step(at);
        let register = self.written(at).iter().next()?;
        let is_arithmetic = matches!(
            step.effect,
            Effect::Sum { .. } | Effect::Other { .. } | Effect::Offset { by: 1.., .. }
        );
        let fate = self.fate(register, at);
        let is_slip = is_arithmetic
            && self.convention.platform.general.contains(register)
            && self.listing.instructions[at].flow == Flow::Next
            && fate.readers.is_empty()
            && fate.calls.is_empty()
            && !fate.escapes
            && fate.writers.iter().all(|&it| self.is_restore(it))
            && (!fate.is_returned || !self.may_be_result(register));
        let kind = SlipKind::ResultDropped { call: self.site(call), register };
        is_slip.then_some(Slip { at: self.listing.address(at), kind })
    }

    /// A second result register holds one only if some caller reads it.
    fn may_be_result(&self, register: Register) -> bool {
        if self.convention.result_registers.get(1) != Some(&register) {
            return !self.convention.stale_on_return().contains(register);
        }
        let call = self.listing.instructions[self.calls[0]].flow;
        let all = 0..self.listing.instructions.len();
        let mut calls = all.filter(|&it| self.listing.instructions[it].flow == call);
        let is_taken = |call| {
            let fate = self.fate(register, call);
            !fate.readers.is_empty() || !fate.calls.is_empty() && !self.calls.contains(&call)
        };
        calls.by_ref().take(MOST_CALLS).any(is_taken) || calls.next().is_some()
    }

    /// Of the value that `register` has after the instruction at `from`.
    fn fate(&self, register: Register, from: usize) -> Fate {
        let (mut fate, mut seen, mut pending) = (Fate::default(), HashSet::new(), Vec::new());
        match self.listing.instructions[from].flow {
            Flow::Call(_) if !self.written(from).contains(register) => pending.push(from + 1),
            _ => self.go_on(from, &mut fate, &mut pending),
        }
        while let Some(index) = pending.pop() {
            if index >= self.listing.instructions.len() || seen.len() > self.body.len() {
                fate.escapes = true;
            } else if seen.insert(index) {
                let step = self.code.step(index);
                fate.escapes |= matches!(step.effect, Effect::Service { .. });
                fate.readers.extend(step.reads.contains(register).then_some(index));
                if self.written(index).contains(register) {
                    fate.writers.push(index);
                } else {
                    self.go_on(index, &mut fate, &mut pending);
                }
            }
        }
        fate
    }

    fn go_on(&self, index: usize, fate: &mut Fate, pending: &mut Vec<usize>) {
        match self.listing.instructions[index].flow {
            Flow::Next => pending.push(index + 1),
            Flow::Jump(Some(target)) => pending.push(self.listing.index(target)),
            Flow::Branch(Some(target)) => pending.extend([index + 1, self.listing.index(target)]),
            Flow::Call(_) => fate.calls.push(index),
            Flow::Return => fate.is_returned = true,
            Flow::Jump(None) | Flow::Branch(None) | Flow::Halt => fate.escapes = true,
        }
    }

    fn written(&self, index: usize) -> RegisterSet {
        match self.code.step(index).effect {
            Effect::Offset { to, .. }
            | Effect::Constant { to, .. }
            | Effect::Label { to }
            | Effect::Sum { to, .. } => RegisterSet::of(&[to]),
            Effect::Other { to } | Effect::Load { to, .. } => to,
            Effect::None | Effect::Store { .. } | Effect::Service { .. } => RegisterSet::EMPTY,
        }
    }

    fn is_save(&self, index: usize, register: Register) -> bool {
        matches!(self.code.step(index).effect,
            Effect::Store { from, base, .. } if from == register && self.is_pointer(base))
    }

    fn is_restore(&self, index: usize) -> bool {
        matches!(self.code.step(index).effect, Effect::Load { base, .. } if self.is_pointer(base))
    }

    fn is_pointer(&self, register: Register) -> bool {
        register == self.convention.stack.pointer || self.convention.region_of(register).is_some()
    }

    fn site(&self, call: usize) -> Address {
        self.listing.jump_site(self.listing.address(call))
    }
}
