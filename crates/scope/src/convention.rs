//! The tutorial's convention: the caller pushes the arguments and the callee's locals, and opens a
//! scope over them.
//!
//! ```text
//! first value ... last value (offset) | old offset | N | return index | temporaries
//! ```

use machine::convention::*;
use machine::{Address, Register, RegisterSet};

pub const REGISTERS: &[&str] = &["top", "offset"];
/// The address of the newest stack entry.
pub const TOP: Register = Register(0);
/// The address of the newest value in the current scope.
pub const OFFSET: Register = Register(1);

/// Stack entry k has the address `STACK_ORIGIN + 4 * k`.
pub const STACK_ORIGIN: Address = 0x1_0000;
pub const STACK_ENTRIES: u32 = 1 << 20;

#[inline(always)]
pub(crate) fn entry_address(index: isize) -> Address {
    STACK_ORIGIN.wrapping_add((index as Address).wrapping_mul(4))
}

#[inline(always)]
pub(crate) fn entry_at(address: Address) -> isize {
    (address.wrapping_sub(STACK_ORIGIN) as i32 >> 2) as isize
}

const LINKS: &[Link] = &[Link::Saved(OFFSET), Link::ScopeSize, Link::ReturnAddress];

pub static SCOPE: Convention = Convention {
    name: "scope",
    stack: Stack {
        pointer: TOP,
        origin: STACK_ORIGIN,
        stride: 4,
        points_at: PointsAt::LastUsed,
        capacity: STACK_ENTRIES,
        bottom: None,
    },
    frame_pointers: &[FramePointer { register: OFFSET, reaches: Region::Arguments }],
    argument_registers: &[],
    before_arguments: &[],
    argument_order: Order::FirstToLast,
    after_arguments: LINKS,
    link_register: None,
    allocates_locals: Party::Caller,
    fixed_frames: false,
    result: ResultPlace::Pushed,
    removes_arguments: Party::Callee,
    words_at_return: Some(1),
    preserved: RegisterSet::EMPTY,
    restores: Party::Callee,
    stale_on_entry: RegisterSet::EMPTY,
    stale_on_return: RegisterSet::EMPTY,
    offset,
    summary: Summary {
        arguments: "stack, first to last, then the locals",
        return_address: "stack, by call",
        result: "top of the stack",
        caller_saves: "scope offset",
        callee_saves: "nothing",
        removes_arguments: "callee (return)",
    },
    advice: Advice {
        return_address: "leave the return index alone: it lies under everything that the function pushes",
        preserved_register: "leave the two words that `scope` pushed alone",
        stale_register: None,
        stack_balance: "leave exactly one value, the result, above the return index; drop others with `clear_stack`",
        outside_frame: "after `scope N` the slots are 0, the value pushed last, to N-1; N counts arguments and locals",
        missing_return: "end every path through a function with `return`, and the main program with `end`",
    },
};

fn offset(position: Position) -> String {
    match position.above_entry.map(|above| above + LINKS.len() as i64) {
        Some(above_scope) if above_scope < 0 => format!("scope {}", -1 - above_scope),
        _ => format!("stack {}", position.below_top),
    }
}
