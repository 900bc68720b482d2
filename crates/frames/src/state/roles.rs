//! The sets of registers that a convention implies, worked out once for a run.

use machine::convention::Region;
use machine::{Convention, Register, RegisterSet};

/// A set that is asked about at most steps. With a byte for each register, that is one instruction.
#[derive(Clone, Copy)]
pub struct RegisterTable([bool; 256]);

impl RegisterTable {
    fn of(set: RegisterSet) -> Self {
        let mut table = [false; _];
        set.iter().for_each(|register| table[register.index()] = true);
        Self(table)
    }

    #[inline(always)]
    pub fn contains(&self, register: Register) -> bool {
        self.0[usize::from(register.0)]
    }

    pub fn iter(&self) -> impl Iterator<Item = Register> {
        (0..=u8::MAX).map(Register).filter(|&register| self.contains(register))
    }
}

#[derive(Clone, Copy)]
pub struct Roles {
    pub preserved: RegisterSet,
    /// The preserved registers and the link register.
    pub given_back: RegisterSet,
    pub stale_on_entry: RegisterSet,
    pub stale_on_return: RegisterSet,
    pub arguments: RegisterSet,
    /// The stack pointer and the frame pointers.
    pub pointers: RegisterTable,
    /// Of those, the ones that may name any word of the frame, and the ones that name only locals.
    pub frame_wide: RegisterTable,
    pub locals_only: RegisterSet,
    /// Registers whose saved values a frame must keep until its function returns.
    pub kept_in_frames: RegisterSet,
    /// Registers that are being saved whenever they go to the stack, however they were set.
    pub always_saved: RegisterTable,
}

impl Roles {
    /// In this run the `shared` registers are neither preserved nor scratch.
    pub fn new(convention: &Convention, shared: RegisterSet) -> Self {
        let stack_pointer = RegisterSet::EMPTY.with(convention.stack.pointer);
        let reaching = |regions: &[Region]| {
            let pointers =
                convention.frame_pointers.iter().filter(|it| regions.contains(&it.reaches));
            pointers.map(|it| it.register).fold(RegisterSet::EMPTY, RegisterSet::with)
        };
        let frame_wide = stack_pointer | reaching(&[Region::Frame, Region::FrameIfSet]);
        let pointers = frame_wide | reaching(&[Region::Arguments, Region::Locals]);
        Self {
            preserved: convention.preserved - shared,
            given_back: convention.given_back() - shared,
            stale_on_entry: convention.stale_on_entry() - shared,
            stale_on_return: convention.stale_on_return() - shared,
            arguments: convention.arguments() - shared,
            pointers: RegisterTable::of(pointers),
            frame_wide: RegisterTable::of(frame_wide),
            locals_only: reaching(&[Region::Locals]),
            kept_in_frames: (convention.preserved | pointers) - convention.arguments(),
            always_saved: RegisterTable::of(
                stack_pointer | RegisterSet::of(&convention.caller_pushes),
            ),
        }
    }
}
