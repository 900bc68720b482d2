//! The course's standard frame, by rising address:
//!
//! ```text
//! result slot | parameters | return address | old FP (FP) | locals | saved registers
//! ```

use machine::convention::*;
use machine::{Register, RegisterSet};

pub const REGISTERS: &[&str] = &["R0", "R1", "R2", "R3", "R4", "R5", "SP", "FP"];
pub const SP: Register = Register(6);
pub const FP: Register = Register(7);

pub const MEMORY_WORDS: u32 = 1 << 15;

pub static TTK91: Convention = Convention {
    name: "ttk91",
    stack: Stack {
        pointer: SP,
        origin: 0,
        stride: 1,
        points_at: PointsAt::LastUsed,
        capacity: MEMORY_WORDS,
        bottom: None,
    },
    frame_pointers: &[FramePointer { register: FP, reaches: Region::Frame }],
    argument_registers: &[],
    before_arguments: &[Link::ResultSlot],
    argument_order: Order::FirstToLast,
    after_arguments: &[Link::ReturnAddress, Link::Saved(FP)],
    link_register: None,
    allocates_locals: Party::Callee,
    fixed_frames: false,
    result: ResultPlace::Slot,
    removes_arguments: Party::Callee,
    words_at_return: Some(0),
    preserved: RegisterSet::range(Register(1), Register(5)),
    restores: Party::Callee,
    stale_on_entry: RegisterSet::EMPTY,
    stale_on_return: RegisterSet::EMPTY,
    offset,
    summary: Summary {
        arguments: "stack, first to last",
        return_address: "stack, by CALL",
        result: "slot under the arguments",
        caller_saves: "FP, by CALL",
        callee_saves: "R1-R5",
        removes_arguments: "callee (EXIT)",
    },
    advice: Advice {
        return_address: "-1(FP) is the return address; the last parameter is at -2(FP), and the first local at 1(FP)",
        preserved_register: "`PUSH` the register on entry and `POP` it before `EXIT`, in reverse order, or use `PUSHR` and `POPR`",
        stale_register: None,
        stack_balance: "pop the saved registers, free the locals with `SUB SP,=n`, and give `EXIT` the number of parameters",
        outside_frame: "with n parameters the last is at -2(FP) and the result slot at -(n+2)(FP); reserve locals with `ADD SP,=n` first",
        missing_return: "end every path through a function with `EXIT SP,=n`, and the main program with `SVC SP,=HALT`",
    },
};

fn offset(position: Position) -> String {
    match position.above_entry {
        Some(above) => format!("{}(FP)", above + 1),
        None => format!("{}(SP)", -position.below_top),
    }
}
