//! What the arguments of CALL, FUNCTION and the slot macros show of each function.

mod depth;

use std::collections::{BTreeSet, HashMap};

use machine::{Address, Listing, Naming, Register, Signature, Slip, Variable};

pub use self::depth::Change;
use crate::convention::{ARGS, LOCALS};

#[derive(Debug, Default)]
pub struct Functions {
    /// By entry, the count that each call gives.
    calls: HashMap<Address, Vec<Option<u16>>>,
    /// By entry.
    local_counts: HashMap<Address, u16>,
    /// By the address of the macro that names the slot.
    slots: HashMap<Address, Named>,
    /// By address, of the instructions and macros that move SP.
    changes: HashMap<Address, Change>,
}

/// An argument or a local, with the constant that serves as its index.
#[derive(Debug)]
pub struct Named {
    pub pointer: Register,
    pub index: u16,
    pub name: Option<String>,
}

impl Functions {
    pub fn note_call(&mut self, entry: Address, count: Option<u16>) {
        self.calls.entry(entry).or_default().push(count);
    }

    pub fn note_locals(&mut self, entry: Address, count: u16) {
        self.local_counts.insert(entry, count);
    }

    pub fn note_slot(&mut self, address: Address, slot: Named) {
        self.slots.insert(address, slot);
    }

    pub fn note_change(&mut self, address: Address, change: Change) {
        self.changes.insert(address, change);
    }

    pub fn slip(&self, entry: Address, listing: &Listing) -> Option<Slip> {
        let signature = self.signature(entry, listing);
        let body = listing.body(entry).into_iter().map(|index| listing.address(index));
        let slots: Vec<_> = body.filter_map(|at| Some((at, self.slots.get(&at)?))).collect();
        let two_names = |(pointer, count): (Register, u32)| {
            let own = || slots.iter().filter(|(_, slot)| slot.pointer == pointer);
            let named = own().filter_map(|&(at, slot)| {
                Some(Naming { at, name: slot.name.as_deref()?, offset: slot.index.into() })
            });
            let is_unused = |offset| {
                (0..count as i32).contains(&offset)
                    && own().all(|(_, slot)| i32::from(slot.index) != offset)
            };
            Slip::two_names(&named.collect::<Vec<_>>(), is_unused)
        };
        let counts = [(ARGS, signature.arity.unwrap_or(0)), (LOCALS, signature.local_words())];
        depth::underflow(&self.changes, entry, listing).or(counts.into_iter().find_map(two_names))
    }

    pub fn signature(&self, entry: Address, listing: &Listing) -> Signature {
        let calls = self.calls.get(&entry).map_or(&[][..], Vec::as_slice);
        let arity = calls
            .first()
            .copied()
            .flatten()
            .filter(|&it| calls.iter().all(|&count| count == Some(it)));
        let mut used = BTreeSet::new();
        let local_count = self.local_counts.get(&entry).copied().unwrap_or(0);
        let mut locals = vec![Variable::UNNAMED; local_count.into()];
        let mut parameters = Vec::new();
        let body = listing.body(entry);
        for slot in body.iter().filter_map(|&index| self.slots.get(&listing.address(index))) {
            let index = usize::from(slot.index);
            used.extend((slot.pointer == ARGS).then_some(index));
            if slot.pointer == ARGS && arity.is_none_or(|arity| slot.index < arity) {
                parameters.resize(parameters.len().max(index + 1), Variable::UNNAMED);
            }
            let variables = if slot.pointer == ARGS { &mut parameters } else { &mut locals };
            if let Some(variable) = variables.get_mut(index) {
                variable.name = variable.name.take().or(slot.name.clone());
            }
        }
        // Calls that agree with each other are better witnesses than the function's code.
        let is_complete = used.last().map_or(0, |highest| highest + 1) == used.len();
        let needed =
            (is_complete && (arity.is_none() || calls.len() < 2)).then_some(used.len() as u32);
        Signature {
            arity: arity.map(u32::from),
            parameters,
            locals,
            needed,
            ..Signature::default()
        }
    }
}
