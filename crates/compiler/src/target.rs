//! The conventions that C can be compiled for, and what their machines can hold.

use std::ops::RangeInclusive;

/// A convention to compile for. Its text is the convention's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::Display, strum::EnumIter)]
#[strum(serialize_all = "kebab-case")]
pub enum Target {
    Scope,
    #[strum(serialize = "ttk91")]
    Ttk91,
    Nandgame,
    MipsStack,
    #[strum(serialize = "mips-o32")]
    MipsO32,
}

/// What the front end must know of a machine.
#[derive(Clone, Copy)]
pub struct Capacity {
    pub machine: &'static str,
    pub word_bits: u32,
    /// The distance from one word's address to the next one's.
    pub stride: i32,
    pub global_words: u32,
    /// The most that one function's variables may take.
    pub frame_words: u32,
}

impl Target {
    pub(crate) fn capacity(self) -> Capacity {
        let (machine, word_bits, stride, global_words, frame_words) = match self {
            Target::Scope => ("the scope VM", 32, 4, 2_559, 1_000_000),
            Target::Ttk91 => ("TTK-91", 32, 1, 32_000, 32_000),
            Target::Nandgame => ("NandGame", 16, 1, 7_680, 16_000),
            Target::MipsStack | Target::MipsO32 => ("MIPS", 32, 4, 1_000_000, 1_000_000),
        };
        Capacity { machine, word_bits, stride, global_words, frame_words }
    }
}

impl Capacity {
    pub fn int_range(self) -> RangeInclusive<i64> {
        let half = 1 << (self.word_bits - 1);
        -half..=half - 1
    }
}
