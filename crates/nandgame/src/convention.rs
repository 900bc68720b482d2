//! The frame that CALL, FUNCTION and RETURN build, by rising address:
//!
//! ```text
//! (ARGS) arguments | old ARGS | old LOCALS | return address | (LOCALS) locals | working values
//! ```

use machine::convention::*;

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

static CONVENTIONS: [BuiltIn; 1] =
    [BuiltIn::compared("nandgame", include_str!("../conventions/nandgame.toml"))];

pub static PLATFORM: Platform = Platform {
    name: "nandgame",
    title: "NandGame",
    layout: Layout { word_bits: 16, word_size: 1, has_bytes: false },
    abi: Abi::O32,
    registers: REGISTERS,
    aliases: &[],
    working: RegisterSet::of(&[ARGS, LOCALS]),
    general: RegisterSet::EMPTY,
    pairs: RegisterSet::EMPTY,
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
    link_register: None,
    call_pushes: LINKS,
    allocates_locals: Party::Callee,
    words_at_return: None,
    restores: Party::Caller,
    offset,
    choices: &[],
    conventions: &CONVENTIONS,
};

fn offset(_: &Convention, position: Position) -> String {
    match (position.above_entry, position.values) {
        (Some(above), _) if above >= 0 => format!("LOCALS+{above}"),
        (Some(above), Some(values)) => {
            format!("ARGS{:+}", above + LINKS.len() as i64 + i64::from(values))
        }
        _ => format!("SP-{}", position.below_top + 1),
    }
}
