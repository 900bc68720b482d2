//! The monitor's copy of the stack: each word's value, which of its bytes are set, and what it saves.

use machine::convention::{Link, Stack};
use machine::{Address, Machine, Place, Word};
use memchr::memchr;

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

/// The cells in a block. Allocating skips the blocks that are still blank from the last time, so a
/// large frame costs only as much as was written in it.
const BLOCK: usize = 32;
const BLANK: u8 = 0;
const TOUCHED: u8 = 1;

#[derive(Clone)]
pub struct Shadow {
    pub stack: Stack,
    /// Indexed by slot, and grown as slots come into use.
    cells: Vec<Cell>,
    /// `BLANK` or `TOUCHED`, for each block of cells.
    blocks: Vec<u8>,
    /// The height of the empty stack.
    pub floor: i64,
    pub height: i64,
}

impl Shadow {
    pub fn new(stack: Stack, machine: &dyn Machine, floor: i64) -> Self {
        let height = stack.height(machine.register(stack.pointer));
        let mut shadow = Self { stack, cells: Vec::new(), blocks: Vec::new(), floor, height };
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
        self.blocks[slot as usize / BLOCK] = TOUCHED;
        self.cells.get_mut(slot as usize)
    }

    #[cold]
    fn grow(&mut self, slot: usize) {
        let length = (slot + 1).next_power_of_two().min(self.stack.capacity as usize);
        self.cells.resize(length, Cell::default());
        self.blocks.resize(length.div_ceil(BLOCK), TOUCHED);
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
        let (first, end) = (first.max(0), end.min(self.stack.capacity.into()));
        if first >= end {
            return;
        }
        let (first, end) = (first as usize, end as usize);
        if end > self.cells.len() {
            self.grow(end - 1);
        }
        let (mut block, end_block) = (first.div_ceil(BLOCK), end / BLOCK);
        if block >= end_block {
            return self.cells[first..end].iter_mut().for_each(Cell::allocate);
        }
        self.cells[first..block * BLOCK].iter_mut().for_each(Cell::allocate);
        self.cells[end_block * BLOCK..end].iter_mut().for_each(Cell::allocate);
        while let Some(blank_blocks) = memchr(TOUCHED, &self.blocks[block..end_block]) {
            block += blank_blocks;
            let cells = &mut self.cells[block * BLOCK..][..BLOCK];
            if !cells.iter().any(|cell| cell.is_early) {
                self.blocks[block] = BLANK;
            }
            cells.iter_mut().for_each(Cell::allocate);
            block += 1;
        }
    }

    /// The words from `first` on, which have been written, hold `links`.
    #[inline(always)]
    pub fn mark(&mut self, first: i64, links: &[Link]) {
        for (slot, &link) in (first..).zip(links) {
            if let Some(cell) = self.cell_mut(slot) {
                cell.holds = Some(link);
            }
        }
    }

    pub fn footprint(&self) -> usize {
        size_of_val(self.cells.as_slice()) + self.blocks.len()
    }
}
