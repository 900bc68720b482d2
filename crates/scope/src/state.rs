//! What instructions work on.

use library::Library;
use machine::{Input, Word};

use crate::convention::STACK_ENTRIES;
use crate::memory::Memory;

pub const CAPACITY: usize = STACK_ENTRIES as usize;
/// The stack grows before fewer entries are free: more than any fused sequence pushes.
pub const HEADROOM: usize = 8;

#[derive(Clone)]
pub struct State {
    pub registers: Registers,
    /// The entries, and room above them that grows on demand.
    pub stack: Vec<Word>,
    pub memory: Memory,
    pub input: Input,
    /// How many entries an `add_stack` that takes several steps has pushed so far.
    pub added: Word,
    pub library: Library,
}

#[derive(Clone, Copy, Default)]
pub struct Registers {
    /// How many entries the stack holds.
    pub height: usize,
    /// The index of the newest value in the current scope.
    pub offset: isize,
    pub open_scopes: u64,
}

impl State {
    /// Makes room for `entries`, or for as many as there can be.
    #[inline]
    pub fn reserve(&mut self, entries: usize) {
        if entries > self.stack.len() {
            self.stack.resize(entries.min(CAPACITY).next_power_of_two().max(256), 0);
        }
    }
}
