//! `stale-register` and `uninitialised`: values that nobody may rely on.
//!
//! Moving such a value is harmless, so the doubt moves with it until something uses it. The finding
//! then blames the instruction that first fetched it.

use std::collections::HashMap;

use machine::convention::{Link, Type};
use machine::{Address, Place, Register, RegisterSet};

use super::breach::Origin;
use crate::state::{Bytes, Moment, Roles, State, WHOLE_WORD, word_and_bytes};

#[derive(Clone, Copy)]
pub struct Doubt {
    pub origin: Origin,
    /// The first instruction that took the value for anything but saving it.
    pub fetched: Option<Moment>,
    /// Which of its bytes are in doubt. A struct with padding has some that are not.
    pub bytes: Bytes,
    /// The value is the one that the code was counting on.
    pub is_harmless: bool,
}

/// How far a register can be trusted. These are bytes, so that one is tested or set in a single
/// instruction, and a call makes many stale in a few.
type Standing = u8;
const TRUSTED: Standing = 0;
/// It holds a doubtful value from elsewhere, whose doubt is in `in_registers`.
const CARRYING: Standing = 1;
const STALE: Standing = 2;
/// As many as the host changes at once.
type Row = [Standing; 16];

#[derive(Clone)]
pub struct Doubts {
    standings: [Standing; 256],
    /// What an entry and a return make of each register, at the least.
    on_entry: Box<[Row]>,
    on_return: Box<[Row]>,
    in_registers: Vec<Option<Doubt>>,
    /// By slot.
    on_stack: Vec<Option<Doubt>>,
    off_stack: HashMap<Address, Doubt>,
    /// The last call that has returned, unless one has begun since.
    last_call: Option<Address>,
    /// A word that has been reported as out of bounds. What it holds is part of that mistake.
    pub excused: Option<Address>,
}

impl Doubt {
    pub fn new(origin: Origin, fetched: Option<Moment>) -> Self {
        Self { origin, fetched, bytes: WHOLE_WORD, is_harmless: false }
    }
}

impl Doubts {
    pub fn new(roles: &Roles) -> Self {
        let standings = |stale: RegisterSet| {
            let mut standings = [TRUSTED; Register::LIMIT];
            stale.iter().for_each(|register| standings[register.index()] = STALE);
            let end = stale.iter().last().map_or(0, |last| last.index() + 1);
            standings[..end.next_multiple_of(size_of::<Row>())].as_chunks().0.into()
        };
        Self {
            standings: [TRUSTED; _],
            on_entry: standings(roles.stale_on_entry),
            on_return: standings(roles.stale_on_return),
            in_registers: Vec::new(),
            on_stack: Vec::new(),
            off_stack: HashMap::new(),
            last_call: None,
            excused: None,
        }
    }

    #[inline(always)]
    pub fn suspects(&self, register: Register) -> bool {
        self.standings[usize::from(register.0)] != TRUSTED
    }

    /// Whether there may be a doubt about the word in `slot`, apart from its being unset.
    #[inline(always)]
    pub fn may_doubt_slot(&self, state: &State, slot: i64) -> bool {
        match state.shadow.get(slot) {
            Some(_) => self.on_stack.get(slot as usize).is_some_and(Option::is_some),
            None => !self.off_stack.is_empty(),
        }
    }

    /// Whether nothing of use has been put in `register` since it went stale.
    pub fn is_stale(&self, register: Register) -> bool {
        self.standings[register.index()] == STALE
    }

    #[inline(always)]
    pub fn forget_register(&mut self, register: Register) {
        self.standings[usize::from(register.0)] = TRUSTED;
    }

    pub fn make_stale(&mut self, register: Register) {
        self.standings[register.index()] = STALE;
    }

    #[cold]
    pub fn forget_bytes(&mut self, state: &State, address: Address, bytes: Bytes) {
        let left =
            self.in_memory(state, address).map(|it| Doubt { bytes: it.bytes & !bytes, ..it });
        self.set_in_memory(state, address, left.filter(|doubt| doubt.bytes != 0));
    }

    /// The innermost call has been entered.
    #[inline(always)]
    pub fn enter(&mut self, state: &State) {
        if !state.calls.current.spares_registers {
            lower(&mut self.standings, &self.on_entry);
        }
        self.last_call = None;
    }

    /// The innermost call is over.
    #[inline(always)]
    pub fn resume(&mut self, state: &State) {
        if !state.calls.current.spares_registers {
            lower(&mut self.standings, &self.on_return);
        }
        self.last_call = Some(state.calls.current.called.address);
    }

    /// The doubt about what `place` holds, with its bytes counted from the place's first.
    pub fn about(&self, state: &State, place: Place) -> Option<Doubt> {
        let Some((address, bytes)) = word_and_bytes(place) else {
            let Place::Register(register) = place else { return None };
            return self.about_register(state, register);
        };
        let slot = state.shadow.slot(address);
        let (cell, is_excused) = (state.shadow.cell(slot), self.excused == Some(address));
        let is_linkage =
            slot >= state.calls.current.extent.base.into() && slot <= state.shadow.height;
        if cell.holds == Some(Link::ReturnAddress) && is_linkage && cell.unset == 0 && !is_excused {
            let origin = Origin::ReturnAddress { function: state.calls.current.function };
            return Some(Doubt::new(origin, Some(state.user_moment())));
        }
        let unset = cell.unset & bytes;
        let doubt = match self.in_memory(state, address).filter(|it| it.bytes & bytes & !unset != 0)
        {
            Some(doubt) => Doubt { bytes: doubt.bytes & bytes | unset, ..doubt },
            // A pop may move the pointer before it reads.
            None if unset == 0 || slot > state.shadow.height || is_excused => {
                return None;
            }
            None => {
                let user = state.calls.at(state.user_depth());
                let (function, position) = (user.function, slot - i64::from(user.extent.entry));
                let first = address + unset.trailing_zeros();
                let origin = Origin::Unwritten { address: first, function, position };
                Doubt { bytes: unset, ..Doubt::new(origin, Some(state.user_moment())) }
            }
        };
        // A narrow load fills its register with what it has read.
        let bytes =
            if doubt.bytes == bytes { WHOLE_WORD } else { doubt.bytes >> bytes.trailing_zeros() };
        Some(Doubt { bytes, ..doubt })
    }

    fn about_register(&self, state: &State, register: Register) -> Option<Doubt> {
        if !self.suspects(register) {
            return None;
        }
        if !self.is_stale(register) {
            return self.in_registers[register.index()];
        }
        let (contents, activation) = (state.registers[register], &state.calls.current);
        // Whoever wrote it last is still running, so no call has changed it under them.
        let mut is_harmless = contents.writer == 0 || state.calls.is_open(contents.writer);
        let results =
            [&state.convention.result_registers, &state.convention.float_result_registers];
        let is_result = results.iter().any(|list| list.first() == Some(&register));
        let origin = match self.last_call {
            // Position-independent code is told its own address.
            None if contents.value as Address == state.function().entry => return None,
            None if state.depth() == 0 => return None,
            _ if contents.writer == 0 && is_argument_count(state, register) => return None,
            _ if contents.writer == 0
                && state.depth() > 0
                && state.roles.arguments.contains(register) =>
            {
                is_harmless = false;
                Origin::NeverPassed { register, call: activation.called.address }
            }
            None if state.roles.stale_on_entry.contains(register) => {
                // Only a value that a caller put there can have been meant.
                let line = |at: Moment| state.outline.span(at.address);
                let is_set_by_the_call = line(contents.written) == line(activation.called);
                is_harmless &= contents.writer != 0 && !is_result && !is_set_by_the_call;
                Origin::OnEntry { register, function: activation.function }
            }
            None if state.roles.arguments.contains(register) => {
                is_harmless = false;
                Origin::NeverPassed { register, call: activation.called.address }
            }
            None => return None,
            Some(call) if state.roles.stale_on_return.contains(register) => {
                let changed = (!is_harmless).then_some(contents.written.address);
                Origin::AfterCall { register, call, changed }
            }
            Some(_) if !state.roles.stale_on_entry.contains(register) => return None,
            Some(call) => {
                is_harmless &= !is_result;
                Origin::NoResult { register, call }
            }
        };
        Some(Doubt { is_harmless, ..Doubt::new(origin, None) })
    }

    /// `to` has just been written.
    pub fn put(&mut self, state: &State, to: Place, doubt: Doubt) {
        let Some((address, bytes)) = word_and_bytes(to) else {
            let Place::Register(register) = to else { return };
            self.in_registers.resize(Register::LIMIT, None);
            self.in_registers[register.index()] = Some(doubt);
            self.standings[register.index()] = CARRYING;
            return;
        };
        let others = self.in_memory(state, address).map_or(0, |known| known.bytes);
        let bytes = doubt.bytes << bytes.trailing_zeros() & bytes | others;
        self.set_in_memory(state, address, Some(Doubt { bytes, ..doubt }).filter(|_| bytes != 0));
    }

    fn in_memory(&self, state: &State, address: Address) -> Option<Doubt> {
        let slot = state.shadow.slot(address);
        match state.shadow.get(slot) {
            Some(_) => self.on_stack.get(slot as usize).copied().flatten(),
            None => self.off_stack.get(&address).copied(),
        }
    }

    fn set_in_memory(&mut self, state: &State, address: Address, doubt: Option<Doubt>) {
        let slot = state.shadow.slot(address);
        match (state.shadow.get(slot), doubt) {
            (Some(_), _) => {
                self.on_stack.resize(self.on_stack.len().max(slot as usize + 1), None);
                self.on_stack[slot as usize] = doubt;
            }
            (None, Some(doubt)) => _ = self.off_stack.insert(address, doubt),
            (None, None) => _ = self.off_stack.remove(&address),
        }
    }

    pub fn footprint(&self) -> usize {
        (self.in_registers.len() + self.on_stack.len() + self.off_stack.len()) * size_of::<Doubt>()
    }
}

#[inline(always)]
fn lower(standings: &mut [Standing], to: &[Row]) {
    for (row, least) in standings.as_chunks_mut::<16>().0.iter_mut().zip(to) {
        *row = std::array::from_fn(|index| row[index].max(least[index]));
    }
}

/// Whether `register` may be the `argc` of a run that has no arguments, which `main` has passed on:
/// the function takes a number in it, and then an address that nothing has set either.
fn is_argument_count(state: &State, register: Register) -> bool {
    let (function, registers) = (state.function(), &state.convention.argument_registers);
    let is_address = |index: usize| {
        function.signature.parameters.get(index).map(|it| matches!(it.ty, Type::Pointer(..)))
    };
    registers.first() == Some(&register)
        && (is_address(0), is_address(1)) == (Some(false), Some(true))
        && registers.get(1).is_some_and(|&argv| state.registers[argv].writer == 0)
}
