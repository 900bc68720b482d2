//! The monitor's copy of the stack: each word's value, whether it was written, and what it saves.

use machine::convention::{Link, Stack};
use machine::{Address, Machine, Word};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    pub value: Word,
    pub state: State,
    /// It was stored while free, as by a push that moves the pointer afterwards.
    pub is_early: bool,
    pub holds: Option<Link>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Written,
    /// Nobody has written it since it was allocated.
    Unwritten,
    /// It holds a value that must not be relied on.
    Doubtful,
}

impl Cell {
    #[inline(always)]
    fn allocate(&mut self) {
        match self.is_early {
            true => self.is_early = false,
            false => (self.state, self.holds) = (State::Unwritten, None),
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
            if let Some((value, cell)) =
                machine.word(stack.address(slot)).zip(shadow.cell_mut(slot))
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

    /// Whether `slot` is live, or the free one that a push or a pop passes through.
    #[inline(always)]
    pub fn is_near(&self, slot: i64) -> bool {
        self.floor <= slot && slot <= self.height
    }

    /// None for a slot that has never been in use.
    #[inline(always)]
    pub fn get(&self, slot: i64) -> Option<&Cell> {
        self.cells.get(usize::try_from(slot).ok()?)
    }

    #[inline(always)]
    pub fn cell(&self, slot: i64) -> Cell {
        self.get(slot).copied().unwrap_or_default()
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

    /// Raises the stack to `height`. Slots below `kept` are a frame's linkage, which a return
    /// sequence may pop and cover again.
    #[inline(always)]
    pub fn allocate(&mut self, height: i64, kept: i64) {
        let is_push = height == self.height + 1 && self.height >= kept;
        match self.cells.get_mut(self.height as usize) {
            Some(cell) if is_push => cell.allocate(),
            _ => self.allocate_all(self.height.max(kept), height),
        }
    }

    #[inline(never)]
    fn allocate_all(&mut self, first: i64, end: i64) {
        let (first, end) = (first.max(0), end.min(first + Self::MOST_MARKED_AT_ONCE));
        self.cell_mut(end.min(self.stack.capacity.into()) - 1);
        let cells = self.cells.get_mut(first as usize..).unwrap_or_default();
        cells.iter_mut().take((end - first).max(0) as usize).for_each(Cell::allocate);
    }

    pub fn footprint(&self) -> usize {
        size_of_val(self.cells.as_slice())
    }
}
