//! The frame that CALL, FUNCTION and RETURN build, by rising address:
//!
//! ```text
//! (ARGS) arguments | old ARGS | old LOCALS | return address | (LOCALS) locals | working values
//! ```

use machine::convention::*;
use machine::{Register, RegisterSet};

/// The last four are the RAM words 0, 1, 2 and 6, which the macros use as registers.
pub const REGISTERS: &[&str] = &["A", "D", "SP", "ARGS", "LOCALS", "RETVAL"];
pub const A: Register = Register(0);
pub const D: Register = Register(1);
pub const SP: Register = Register(2);
pub const ARGS: Register = Register(3);
pub const LOCALS: Register = Register(4);
pub const RETVAL: Register = Register(5);

/// A program may put its stack anywhere from here up.
const PAST_REGISTERS: u32 = 7;
pub const STACK_BOTTOM: u32 = 256;
/// The stack ends where the screen begins.
pub const SCREEN: u32 = 0x4000;

const LINKS: &[Link] = &[Link::Saved(ARGS), Link::Saved(LOCALS), Link::ReturnAddress];

pub static NANDGAME: Convention = Convention {
    name: "nandgame",
    stack: Stack {
        pointer: SP,
        origin: PAST_REGISTERS,
        stride: 1,
        points_at: PointsAt::FirstFree,
        capacity: SCREEN - PAST_REGISTERS,
        bottom: Some(STACK_BOTTOM - PAST_REGISTERS),
    },
    frame_pointers: &[
        FramePointer { register: ARGS, reaches: Region::Arguments },
        FramePointer { register: LOCALS, reaches: Region::Locals },
    ],
    argument_registers: &[],
    before_arguments: &[],
    argument_order: Order::FirstToLast,
    after_arguments: LINKS,
    link_register: None,
    allocates_locals: Party::Callee,
    fixed_frames: false,
    result: ResultPlace::Pushed,
    removes_arguments: Party::Callee,
    words_at_return: None,
    preserved: RegisterSet::of(&[ARGS, LOCALS]),
    restores: Party::Caller,
    stale_on_entry: RegisterSet::EMPTY,
    stale_on_return: RegisterSet::EMPTY,
    offset,
    summary: Summary {
        arguments: "stack, first to last",
        return_address: "stack, by CALL",
        result: "RETVAL, then pushed",
        caller_saves: "ARGS, LOCALS",
        callee_saves: "nothing",
        removes_arguments: "caller (CALL)",
    },
    advice: Advice {
        return_address: "RETURN takes its address from just under LOCALS: pop no more than the function pushed, and keep LOCALS as FUNCTION set it",
        preserved_register: "CALL must push ARGS and LOCALS before the jump, and pop them in reverse order after it",
        stale_register: None,
        stack_balance: "when CALL is over, the arguments must be gone and the result must be in their place",
        outside_frame: "arguments count from 0 to one less than CALL's number, and locals from 0 to one less than FUNCTION's",
        missing_return: "end every path through a function with `RETURN`, and the main program with `HALT`",
    },
};

fn offset(position: Position) -> String {
    match (position.above_entry, position.values) {
        (Some(above), _) if above >= 0 => format!("LOCALS+{above}"),
        (Some(above), Some(values)) => {
            format!("ARGS+{}", above + LINKS.len() as i64 + i64::from(values))
        }
        _ => format!("SP-{}", position.below_top + 1),
    }
}
