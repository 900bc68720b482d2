//! What the arguments of CALL, FUNCTION and the slot macros show of each function.

use std::collections::HashMap;

use machine::{Address, Listing, Register, Signature, Variable};

use crate::convention::ARGS;

#[derive(Debug, Default)]
pub struct Functions {
    /// By entry. None where the calls disagree.
    arities: HashMap<Address, Option<u16>>,
    /// By entry.
    local_counts: HashMap<Address, u16>,
    /// By the address of the macro that uses the name.
    names: HashMap<Address, SlotName>,
}

/// A constant that serves as the index of an argument or a local.
#[derive(Debug)]
pub struct SlotName {
    pub pointer: Register,
    pub index: u16,
    pub name: String,
}

impl Functions {
    pub fn note_call(&mut self, entry: Address, count: Option<u16>) {
        let agreed = self.arities.entry(entry).or_insert(count);
        *agreed = agreed.filter(|_| *agreed == count);
    }

    pub fn note_locals(&mut self, entry: Address, count: u16) {
        self.local_counts.insert(entry, count);
    }

    pub fn note_name(&mut self, address: Address, name: SlotName) {
        self.names.insert(address, name);
    }

    pub fn signature(&self, entry: Address, listing: &Listing) -> Signature {
        let arity = self.arities.get(&entry).copied().flatten();
        let local_count = self.local_counts.get(&entry).copied().unwrap_or(0);
        let mut locals = vec![Variable::UNNAMED; local_count.into()];
        let mut parameters = Vec::new();
        let body = listing.body(entry);
        for slot in body.iter().filter_map(|&index| self.names.get(&listing.address(index))) {
            let index = usize::from(slot.index);
            if slot.pointer == ARGS && arity.is_none_or(|arity| slot.index < arity) {
                parameters.resize(parameters.len().max(index + 1), Variable::UNNAMED);
            }
            let variables = if slot.pointer == ARGS { &mut parameters } else { &mut locals };
            if let Some(variable) = variables.get_mut(index) {
                variable.name.get_or_insert_with(|| slot.name.clone());
            }
        }
        Signature { arity: arity.map(u32::from), parameters, locals, ..Signature::default() }
    }
}
