//! The monitor's copy of the stack: each word's value, which of its bytes are set, and what it saves.

use machine::convention::{Link, Stack};
use machine::{Address, Machine, Place, Word};

use super::calls::Serial;

/// A set of a word's bytes: bit 0 is the one with the lowest address. On a machine without bytes
/// it is all or none.
pub type Bytes = u8;
pub const WHOLE_WORD: Bytes = 0b1111;

/// The word of memory that `place` lies in, and which of its bytes it is.
#[inline(always)]
pub fn word_and_bytes(place: Place) -> Option<(Address, Bytes)> {
    match place {
        Place::Register(_) => None,
        Place::Memory(address) => Some((address, WHOLE_WORD)),
        Place::Bytes(address, count) => {
            Some((address & !3, ((1 << (count & 7)) - 1) << (address & 3) & WHOLE_WORD))
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    pub value: Word,
    /// The call that wrote it last.
    pub writer: Serial,
    /// Nobody has written these since it was allocated.
    pub unset: Bytes,
    /// It was stored while free, as by a push that moves the pointer afterwards.
    pub is_early: bool,
    /// Its value was made for it, and not copied from somewhere.
    pub is_new: bool,
    pub holds: Option<Link>,
}

impl Cell {
    #[inline(always)]
    fn allocate(&mut self) {
        match self.is_early {
            true => self.is_early = false,
            false => (self.unset, self.holds) = (WHOLE_WORD, None),
        }
    }
}

#[derive(Clone)]
pub struct Shadow {
    pub stack: Stack,
    /// Indexed by slot, and grown as slots come into use.
    cells: Vec<Cell>,
    /// The height of the empty stack.
    pub floor: i64,
    pub height: i64,
}

impl Shadow {
    /// Keeps a program that swings its stack pointer back and forth from costing a sweep a step.
    const MOST_MARKED_AT_ONCE: i64 = 1024;

    pub fn new(stack: Stack, machine: &dyn Machine, floor: i64) -> Self {
        let height = stack.height(machine.register(stack.pointer));
        let mut shadow = Self { stack, cells: Vec::new(), floor, height };
        for slot in floor..height {
            if let (Some(value), Some(cell)) =
                (machine.word(stack.address(slot)), shadow.cell_mut(slot))
            {
                cell.value = value;
            }
        }
        shadow
    }

    #[inline(always)]
    pub fn slot(&self, address: Address) -> i64 {
        self.stack.slot(address)
    }

    /// Whether `slot` is part of the stack as it is now.
    #[inline(always)]
    pub fn is_live(&self, slot: i64) -> bool {
        self.floor <= slot && slot < self.height
    }

    /// None for a slot that has never been in use.
    #[inline(always)]
    pub fn get(&self, slot: i64) -> Option<&Cell> {
        self.cells.get(usize::try_from(slot as u64).ok()?)
    }

    #[inline(always)]
    pub fn cell(&self, slot: i64) -> Cell {
        self.get(slot).copied().unwrap_or_default()
    }

    /// The value in `slot`, unless all of it is unset.
    #[inline(always)]
    pub fn word(&self, slot: i64) -> Option<Word> {
        self.get(slot).filter(|cell| cell.unset != WHOLE_WORD).map(|cell| cell.value)
    }

    /// None where the stack can never be.
    #[inline(always)]
    pub fn cell_mut(&mut self, slot: i64) -> Option<&mut Cell> {
        if slot as u64 >= self.cells.len() as u64 {
            if slot as u64 >= u64::from(self.stack.capacity) {
                return None;
            }
            self.grow(slot as usize);
        }
        self.cells.get_mut(slot as usize)
    }

    #[cold]
    fn grow(&mut self, slot: usize) {
        let length = (slot + 1).next_power_of_two().min(self.stack.capacity as usize);
        self.cells.resize(length, Cell::default());
    }

    /// The stack has risen from `old`. Slots below `kept` are a frame's linkage, which a return
    /// sequence may pop and cover again.
    #[inline(always)]
    pub fn allocate(&mut self, old: i64, kept: i64) {
        if self.height == old + 1
            && old >= kept
            && let Some(cell) = self.cells.get_mut(old as usize)
        {
            return cell.allocate();
        }
        self.allocate_all(old.max(kept), self.height);
    }

    #[inline(never)]
    pub fn allocate_all(&mut self, first: i64, end: i64) {
        let (first, end) = (first.max(0), end.min(first + Self::MOST_MARKED_AT_ONCE));
        let end = end.min(self.stack.capacity.into());
        self.cell_mut(end - 1);
        if let Some(cells) = self.cells.get_mut(first as usize..end as usize) {
            cells.iter_mut().for_each(Cell::allocate);
        }
    }

    /// The words from `first` on, which have been written, hold `links`.
    #[inline(always)]
    pub fn mark(&mut self, first: i64, links: &[Link]) {
        for (slot, &link) in (first as usize..).zip(links) {
            if let Some(cell) = self.cells.get_mut(slot) {
                cell.holds = Some(link);
            }
        }
    }

    pub fn footprint(&self) -> usize {
        size_of_val(self.cells.as_slice())
    }
}
