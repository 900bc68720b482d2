//! The course's standard frame, by rising address:
//!
//! ```text
//! result slot | parameters | return address | old FP (FP) | locals | saved registers
//! ```

use machine::convention::*;

pub const REGISTERS: &[&str] = &["R0", "R1", "R2", "R3", "R4", "R5", "SP", "FP"];
pub const SP: Register = Register(6);
pub const FP: Register = Register(7);

pub const MEMORY_WORDS: u32 = 1 << 15;
pub(crate) const WORDS: usize = MEMORY_WORDS as usize;

const WORKING: RegisterSet = RegisterSet::range(Register(0), Register(5));

static CONVENTIONS: [BuiltIn; 2] = [
    BuiltIn::compared("ttk91", include_str!("../conventions/ttk91.toml")),
    BuiltIn::new("ttk91-caller-saves", include_str!("../conventions/ttk91-caller-saves.toml")),
];

pub static PLATFORM: Platform = Platform {
    name: "ttk91",
    title: "TTK-91",
    layout: Layout { word_bits: 32, word_size: 1, has_bytes: false },
    abi: Abi::O32,
    registers: REGISTERS,
    aliases: &[("R6", SP), ("R7", FP)],
    working: WORKING,
    general: WORKING,
    pairs: RegisterSet::EMPTY,
    stack: Stack {
        pointer: SP,
        origin: 0,
        stride: 1,
        points_at: PointsAt::LastUsed,
        capacity: MEMORY_WORDS,
        bottom: None,
    },
    frame_pointers: &[FramePointer { register: FP, reaches: Region::Frame }],
    link_register: None,
    call_pushes: &[Link::ReturnAddress, Link::Saved(FP)],
    allocates_locals: Party::Callee,
    words_at_return: Some(0),
    restores: Party::Callee,
    offset,
    choices: &[
        Key::ArgumentRegisters,
        Key::Result,
        Key::ResultRegisters,
        Key::Preserved,
        Key::Shared,
    ],
    conventions: &CONVENTIONS,
};

fn offset(_: &Convention, position: Position) -> String {
    match position.above_entry {
        Some(above) => format!("{}(FP)", above + 1),
        None => format!("{}(SP)", -position.below_top),
    }
}
