//! The program's instructions, with the marks that say which of them make up calls and returns.
//!
//! ```text
//! the program | (end) stop | routines that it uses | stop | a lab's CALL | stop
//! ```

use machine::{Access, Register};

use crate::instruction::Instruction;

#[derive(Debug)]
pub struct Rom {
    pub slots: Vec<Slot>,
    /// The address after the program's own last instruction.
    pub end: u16,
    /// Stack macros are in use, so RAM word 0 is the stack pointer.
    pub has_stack: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub instruction: Instruction,
    pub mark: Option<Mark>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    pub opens: Option<Opening>,
    pub jump: Option<Transfer>,
    /// It is in the part of a CALL that runs once the function has returned.
    pub tail: Option<Tail>,
    /// It uses the stack, in a program that never sets SP.
    pub needs_stack: bool,
}

/// What the expansion that starts with an instruction does.
#[derive(Clone, Copy, Debug)]
pub enum Opening {
    Call { target: u16, values: Option<u16> },
    CallPointer { values: Option<u16> },
    Reach { pointer: Register, index: u16, access: Access },
}

/// A jump out of a CALL or out of a RETURN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    Enter,
    Leave,
}

#[derive(Clone, Copy, Debug)]
pub struct Tail {
    pub start: u16,
    pub end: u16,
}

impl Rom {
    pub fn new(slots: Vec<Slot>, end: u16, has_stack: bool) -> Self {
        Self { slots, end, has_stack }
    }

    /// The instruction at `address`, unless control ends the run by getting there.
    #[inline(always)]
    pub fn fetch(&self, address: u16) -> Option<&Slot> {
        self.slots.get(usize::from(address)).filter(|_| address != self.end)
    }

    #[inline]
    pub fn mark(&self, address: u16) -> Mark {
        self.fetch(address).and_then(|slot| slot.mark).unwrap_or_default()
    }

    /// The highest address that a jump may go to.
    #[inline(always)]
    pub fn last_target(&self) -> u16 {
        self.end.max(self.slots.len().saturating_sub(1) as u16)
    }

    /// Whether an idle jump from `address` to `target` leads straight back to itself for ever.
    #[inline]
    pub fn spins(&self, address: u16, target: u16) -> bool {
        let reloads_itself = |slot: &Slot| slot.instruction == Instruction::Constant(target);
        target == address
            || (target.wrapping_add(1) == address && self.fetch(target).is_some_and(reloads_itself))
    }
}

/// The program's own CALL, expanded ahead of time with blanks for its two arguments.
#[derive(Debug)]
pub struct Harness {
    /// Where its slots belong: after all others.
    pub origin: usize,
    pub slots: Vec<Slot>,
    /// The address of the CALL's first instruction.
    pub entry: u16,
    pub blanks: Vec<(usize, Blank)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blank {
    Function,
    Count,
}

impl Harness {
    /// `rom`, followed by a call of `function` with `count` arguments.
    pub fn attach(&self, rom: &Rom, function: u16, count: u16) -> Rom {
        let mut slots = [&rom.slots[..self.origin], &self.slots].concat();
        // Whoever prepares a call sets up the stack.
        for mark in slots.iter_mut().filter_map(|slot| slot.mark.as_mut()) {
            mark.needs_stack = false;
        }
        for &(address, blank) in &self.blanks {
            let value = if blank == Blank::Function { function } else { count };
            slots[address].instruction = Instruction::Constant(value);
        }
        slots[usize::from(self.entry)].mark.get_or_insert_default().opens =
            Some(Opening::Call { target: function, values: Some(count) });
        Rom::new(slots, rom.end, true)
    }
}
