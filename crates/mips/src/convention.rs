//! What MIPS settles about calls. The conventions that choose the rest are under `conventions/`.

use machine::convention::*;
use strum::VariantArray;
use system::memory::{STACK_TOP, STACK_WORDS};

use crate::register::*;

const GENERAL: RegisterSet = RegisterSet::range(V0, T9).with(GP).with(FP);

static CONVENTIONS: [BuiltIn; 11] = [
    BuiltIn::compared("mips-o32", include_str!("../conventions/mips-o32.toml")),
    BuiltIn::compared("mips-stack", include_str!("../conventions/mips-stack.toml")),
    BuiltIn::new("mips-callee-saves", include_str!("../conventions/mips-callee-saves.toml")),
    BuiltIn::new("mips-caller-saves", include_str!("../conventions/mips-caller-saves.toml")),
    BuiltIn::new("mips-stack-result", include_str!("../conventions/mips-stack-result.toml")),
    BuiltIn::new("mips-cool", include_str!("../conventions/mips-cool.toml")),
    BuiltIn::new("mips-decaf", include_str!("../conventions/mips-decaf.toml")),
    BuiltIn::new("mips-minic", include_str!("../conventions/mips-minic.toml")),
    BuiltIn::new("mips-minic-saves-all", include_str!("../conventions/mips-minic-saves-all.toml")),
    BuiltIn::new("mips-minic-naive", include_str!("../conventions/mips-minic-naive.toml")),
    BuiltIn::new("mips-minijava", include_str!("../conventions/mips-minijava.toml")),
];

pub static PLATFORM: Platform = Platform {
    name: "mips",
    title: "MIPS",
    layout: Layout::BYTES,
    abi: Abi::O32,
    registers: REGISTERS,
    aliases: &[("$s8", FP)],
    working: GENERAL.with(AT).union(RegisterSet::range(float(0), flag(7))),
    general: GENERAL,
    pairs: RegisterSet::every_second(float(0), float(30)),
    stack: Stack {
        pointer: SP,
        origin: STACK_TOP,
        stride: -4,
        points_at: PointsAt::LastUsed,
        capacity: STACK_WORDS,
        bottom: None,
    },
    frame_pointers: &[FramePointer { register: FP, reaches: Region::FrameIfSet }],
    link_register: Some(RA),
    call_pushes: &[],
    allocates_locals: Party::Callee,
    words_at_return: None,
    restores: Party::Callee,
    offset: Convention::load_offset,
    choices: Key::VARIANTS,
    conventions: &CONVENTIONS,
};
