//! The two conventions that courses teach on MIPS.

use machine::convention::*;
use machine::{Address, RegisterSet};

use crate::register::*;

/// The highest word of the stack. `$sp` starts a little below it.
pub const STACK_TOP: Address = 0x7fff_fffc;
pub const STACK_WORDS: u32 = 1 << 20;

const fn stack(points_at: PointsAt) -> Stack {
    Stack {
        pointer: SP,
        origin: STACK_TOP,
        stride: -4,
        points_at,
        capacity: STACK_WORDS,
        bottom: None,
    }
}

const TEMPORARIES: RegisterSet =
    RegisterSet::range(T0, T7).and(RegisterSet::of(&[AT, T8, T9, HI, LO]));
const ARGUMENTS: RegisterSet = RegisterSet::range(A0, A3);
const FLOAT_ARGUMENTS: RegisterSet = RegisterSet::range(float(12), float(15));
const FLOAT_TEMPORARIES: RegisterSet =
    RegisterSet::range(float(4), float(11)).and(RegisterSet::range(float(16), float(19)));
const RESULTS: RegisterSet = RegisterSet::range(V0, V1).and(RegisterSet::range(float(0), float(3)));
const SAVED: RegisterSet = RegisterSet::range(S0, S7).and(RegisterSet::range(float(20), float(31)));
const ALL_WORKING: RegisterSet =
    TEMPORARIES.and(ARGUMENTS).and(RESULTS).and(SAVED).and(FLOAT_ARGUMENTS).and(FLOAT_TEMPORARIES);

const MISSING_RETURN: &str =
    "end every path through a function with `jr $ra`, and `main` with `li $v0, 10` and `syscall`";

/// Arguments in registers; the callee allocates and frees one frame.
pub static O32: Convention = Convention {
    name: "mips-o32",
    stack: stack(PointsAt::LastUsed),
    frame_pointers: &[FramePointer { register: FP, reaches: Region::FrameIfSet }],
    argument_registers: &[A0, A1, A2, A3],
    before_arguments: &[],
    argument_order: Order::LastToFirst,
    after_arguments: &[],
    link_register: Some(RA),
    allocates_locals: Party::Callee,
    fixed_frames: true,
    result: ResultPlace::Register(V0),
    removes_arguments: Party::Caller,
    words_at_return: None,
    preserved: SAVED.with(FP).with(GP),
    restores: Party::Callee,
    stale_on_entry: TEMPORARIES.and(FLOAT_TEMPORARIES).and(RESULTS),
    stale_on_return: TEMPORARIES.and(FLOAT_TEMPORARIES).and(ARGUMENTS).and(FLOAT_ARGUMENTS),
    offset: |position| format!("{}($sp)", 4 * position.below_top),
    summary: Summary {
        arguments: "$a0-$a3, then stack",
        return_address: "$ra; callee stores it if it calls",
        result: "$v0",
        caller_saves: "$t, $a, $v",
        callee_saves: "$s, $fp, $gp",
        removes_arguments: "caller",
    },
    advice: Advice {
        return_address: "a function that calls must store `$ra` in its own frame first, and load it again before `jr $ra`",
        preserved_register: "store the register in the frame on entry and load it again before returning, or use a `$t` register",
        stale_register: Some(
            "keep a value that must outlive a call in an `$s` register or in the frame; pass values in `$a0`-`$a3` and return them in `$v0`",
        ),
        stack_balance: "add back to `$sp`, on every path, exactly what the function subtracted, and keep it a multiple of 4",
        outside_frame: "after `addiu $sp, $sp, -N` the frame is `0($sp)` to `N-4($sp)`; allocate it before the first store, and free it after the last load",
        missing_return: MISSING_RETURN,
    },
};

/// The accumulator-and-stack scheme of compiler courses. By falling address:
///
/// ```text
/// old $fp | last argument ... first argument | $ra ($fp) | locals | temporaries
/// ```
pub static STACK: Convention = Convention {
    name: "mips-stack",
    stack: stack(PointsAt::FirstFree),
    frame_pointers: &[FramePointer { register: FP, reaches: Region::Frame }],
    argument_registers: &[],
    before_arguments: &[Link::Saved(FP)],
    argument_order: Order::LastToFirst,
    after_arguments: &[],
    link_register: Some(RA),
    allocates_locals: Party::Callee,
    fixed_frames: false,
    result: ResultPlace::Register(A0),
    removes_arguments: Party::Callee,
    words_at_return: None,
    preserved: RegisterSet::of(&[FP]),
    restores: Party::Callee,
    stale_on_entry: ALL_WORKING,
    stale_on_return: ALL_WORKING.without(A0),
    offset: |position| match position.above_entry {
        Some(above) => format!("{}($fp)", -4 * above),
        None => format!("{}($sp)", 4 * position.below_top + 4),
    },
    summary: Summary {
        arguments: "stack, last to first",
        return_address: "$ra; callee pushes it",
        result: "$a0",
        caller_saves: "$fp, all that it needs",
        callee_saves: "nothing; it reloads $fp",
        removes_arguments: "callee",
    },
    advice: Advice {
        return_address: "push `$ra` on entry, leave `0($fp)` alone, and reload it with `lw $ra, 4($sp)` before popping the frame",
        preserved_register: "the caller pushes `$fp` before the arguments; after popping the frame, reload it with `lw $fp, 0($sp)`",
        stale_register: Some(
            "only `$a0`, the result, survives a call, and arguments arrive on the stack: push a value before the call and load it afterwards",
        ),
        stack_balance: "pop every temporary, then 4n+8 bytes for n arguments, `$ra` and the caller's `$fp`",
        outside_frame: "argument i, from 1, is at `4i($fp)`; `0($sp)` is free, and the top of the stack is `4($sp)`",
        missing_return: MISSING_RETURN,
    },
};
