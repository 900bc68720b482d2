//! The functions that a run has called, numbered in the order of their first calls.

use std::collections::HashMap;
use std::sync::Arc;

use machine::{Address, Signature};

use crate::{Function, Outline};

#[derive(Clone)]
pub struct Functions {
    /// The main program comes first.
    known: Vec<(Arc<Function>, u64)>,
    by_entry: HashMap<Address, u32>,
}

impl Functions {
    pub fn new(main: &str, start: Address) -> Self {
        let signature = Signature { arity: Some(0), ..Signature::void() };
        let main =
            Function { is_declared: true, ..Function::scanned(main.into(), start, signature) };
        Self { known: vec![(Arc::new(main), 0)], by_entry: HashMap::new() }
    }

    /// Gives the number of the function at `entry`.
    pub fn meet(&mut self, entry: Address, outline: &Outline) -> u32 {
        let number = *self.by_entry.entry(entry).or_insert(self.known.len() as u32);
        if number as usize == self.known.len() {
            self.known.push((Arc::new(outline.function(entry)), 0));
        }
        number
    }

    pub fn replace(&mut self, number: u32, function: Function) {
        self.known[number as usize].0 = Arc::new(function);
    }

    #[inline(always)]
    pub fn count_call(&mut self, number: u32) {
        self.known[number as usize].1 += 1;
    }

    pub fn calls(&self, number: u32) -> u64 {
        self.known[number as usize].1
    }

    /// Each with how often it has been called.
    pub fn iter(&self) -> impl Iterator<Item = (&Function, u64)> {
        self.known.iter().map(|(function, calls)| (&**function, *calls))
    }
}

impl std::ops::Index<u32> for Functions {
    type Output = Function;

    #[inline(always)]
    fn index(&self, number: u32) -> &Function {
        &self.known[number as usize].0
    }
}
