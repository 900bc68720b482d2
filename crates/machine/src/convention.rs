//! A calling convention as data. Frames, the checker and labs are written once against it.
//!
//! Stack words are numbered as *slots*, from 0, in the direction in which the stack grows. The
//! stack's *height* is the number of the first free slot. A frame is, by rising slot:
//!
//! ```text
//! before_arguments | arguments | after_arguments | what the callee pushes
//! ```

use crate::{Address, Register, RegisterSet, Word};

#[derive(Clone, Copy, Debug)]
pub struct Convention {
    /// As `--convention` spells it.
    pub name: &'static str,
    pub stack: Stack,
    pub frame_pointers: &'static [FramePointer],

    /// Where the first arguments travel. Each has a home slot on the stack as well.
    pub argument_registers: &'static [Register],
    pub before_arguments: &'static [Link],
    pub argument_order: Order,
    /// What lies between the arguments and the callee's own words when it starts.
    pub after_arguments: &'static [Link],
    /// The register that a call leaves the return address in.
    pub link_register: Option<Register>,
    /// Who makes room for the locals. A caller's lie directly after the arguments.
    pub allocates_locals: Party,
    /// The callee claims its whole frame at once, so it has no temporaries.
    pub fixed_frames: bool,
    pub result: ResultPlace,

    pub removes_arguments: Party,
    /// How many of its own words the callee must have on the stack when its return begins.
    pub words_at_return: Option<u32>,
    /// Registers that have their old values when a call is over.
    pub preserved: RegisterSet,
    /// Whose code puts the preserved registers back.
    pub restores: Party,
    /// Registers whose values a callee may not rely on.
    pub stale_on_entry: RegisterSet,
    /// Registers whose values a caller may not rely on after a call.
    pub stale_on_return: RegisterSet,

    /// A slot's offset as this machine's programmers write it.
    pub offset: fn(Position) -> String,
    pub summary: Summary,
    pub advice: Advice,
}

#[derive(Clone, Copy, Debug)]
pub struct Stack {
    pub pointer: Register,
    /// The address of slot 0.
    pub origin: Address,
    /// The distance from one slot's address to the next one's: plus or minus a power of two.
    pub stride: i32,
    pub points_at: PointsAt,
    /// How many slots there can be.
    pub capacity: u32,
    /// The height of an empty stack, where the stack pointer does not start there.
    pub bottom: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointsAt {
    LastUsed,
    FirstFree,
}

#[derive(Clone, Copy, Debug)]
pub struct FramePointer {
    pub register: Register,
    pub reaches: Region,
}

/// The slots that a function may name through a frame pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Region {
    Frame,
    /// The frame, if the function has pointed the register at it. Otherwise it is no frame pointer.
    FrameIfSet,
    /// The values that the call handed over.
    Arguments,
    Locals,
}

/// A word of a frame that is neither an argument nor the callee's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    ResultSlot,
    ReturnAddress,
    Saved(Register),
    /// How many values the call handed over.
    ScopeSize,
    /// The callee has stored this argument register in the word that its caller left for it.
    Home(Register),
}

/// The order in which arguments are pushed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    FirstToLast,
    LastToFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Party {
    Caller,
    Callee,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResultPlace {
    Register(Register),
    /// In the [`Link::ResultSlot`], which the caller pops.
    Slot,
    /// Pushed in place of the frame.
    Pushed,
}

/// Where a slot lies in its frame, in slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// Below the frame's newest word, which is 0.
    pub below_top: i64,
    /// Above the first word that the callee pushed, which is 0. None outside any standard call.
    pub above_entry: Option<i64>,
    /// How many values the call handed over, where known.
    pub values: Option<u32>,
}

/// Who does what, in a few words each.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub arguments: &'static str,
    pub return_address: &'static str,
    pub result: &'static str,
    pub caller_saves: &'static str,
    pub callee_saves: &'static str,
    pub removes_arguments: &'static str,
}

/// The usual fix for each kind of breach, in this machine's terms.
#[derive(Clone, Copy, Debug)]
pub struct Advice {
    pub return_address: &'static str,
    pub preserved_register: &'static str,
    pub stale_register: Option<&'static str>,
    pub stack_balance: &'static str,
    pub outside_frame: &'static str,
    pub missing_return: &'static str,
}

impl Convention {
    /// The registers that a function must give back: the preserved ones and the link register.
    #[inline(always)]
    pub fn watched(&self) -> RegisterSet {
        self.link_register.map_or(self.preserved, |link| self.preserved.with(link))
    }

    /// What a function may reach through `register`, if that is a frame pointer.
    #[inline(always)]
    pub fn region_of(&self, register: Register) -> Option<Region> {
        self.frame_pointers.iter().find(|it| it.register == register).map(|it| it.reaches)
    }
}

impl Stack {
    /// The slot that holds `address`. It may be negative, or past the capacity.
    #[inline]
    pub fn slot(&self, address: Address) -> i64 {
        let bits = self.stride.trailing_zeros();
        let distance = i64::from(address >> bits) - i64::from(self.origin >> bits);
        if self.stride < 0 { -distance } else { distance }
    }

    #[inline]
    pub fn address(&self, slot: i64) -> Address {
        self.origin.wrapping_add_signed((slot as i32).wrapping_mul(self.stride))
    }

    /// The height of the stack when its pointer holds `pointer`.
    #[inline]
    pub fn height(&self, pointer: Word) -> i64 {
        self.slot(pointer as Address) + i64::from(self.points_at == PointsAt::LastUsed)
    }

    #[inline]
    pub fn is_aligned(&self, pointer: Word) -> bool {
        pointer & (self.stride.abs() - 1) == 0
    }

    /// What the stack pointer holds at `height`.
    pub fn pointer_at(&self, height: i64) -> Word {
        self.address(height - i64::from(self.points_at == PointsAt::LastUsed)) as Word
    }
}
