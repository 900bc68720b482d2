//! The kinds of operand, and where each lies in an instruction's word.

/// The names are those of the RISC-V manual.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Rd,
    Rs1,
    Rs2,
    Fd,
    Fs1,
    Fs2,
    Fs3,
    /// From -2048 to 2047.
    Signed,
    Shift,
    /// The upper 20 bits of a word.
    Upper,
    /// A signed offset and the base register, `Rs1`.
    Source,
    /// The same, laid out around `Rs2`.
    Destination,
    /// A target, within 4 KiB of the instruction.
    Near,
    /// A target, within 1 MiB.
    Far,
    /// A rounding mode, which may be left out.
    Mode,
    /// The number of a control and status register.
    Csr,
    /// From 0 to 31, in the place of `Rs1`.
    Small,
    /// The kinds of access that come before a fence.
    Before,
    After,
    /// The whole word.
    Bits,
}

use Field::*;

impl Field {
    /// Its runs of bits: the lowest in the value, the lowest in the word, and how many.
    const fn runs(self) -> &'static [(u32, u32, u32)] {
        match self {
            Rd | Fd => &[(0, 7, 5)],
            Rs1 | Fs1 | Small => &[(0, 15, 5)],
            Rs2 | Fs2 | Shift => &[(0, 20, 5)],
            Fs3 => &[(0, 27, 5)],
            Signed | Source | Csr => &[(0, 20, 12)],
            Upper => &[(0, 12, 20)],
            Destination => &[(0, 7, 5), (5, 25, 7)],
            Near => &[(1, 8, 4), (5, 25, 6), (11, 7, 1), (12, 31, 1)],
            Far => &[(1, 21, 10), (11, 20, 1), (12, 12, 8), (20, 31, 1)],
            Mode => &[(0, 12, 3)],
            Before => &[(0, 24, 4)],
            After => &[(0, 20, 4)],
            Bits => &[(0, 0, 32)],
        }
    }

    /// A word that has only this field. The value is cut to fit.
    pub const fn insert(self, value: i32) -> u32 {
        let (mut word, mut runs) = (0, self.runs());
        while let [(from, to, width), rest @ ..] = runs {
            word |= ((value as u32) >> *from & u32::MAX >> (32 - *width)) << *to;
            runs = rest;
        }
        word
    }

    /// The bits of a word that it takes.
    pub const fn mask(self) -> u32 {
        self.insert(!0) | if matches!(self, Source | Destination) { Rs1.insert(!0) } else { 0 }
    }

    pub fn extract(self, word: u32) -> i32 {
        let (mut value, mut length) = (0, 0);
        for &(to, from, width) in self.runs() {
            value |= (word >> from & u32::MAX >> (32 - width)) << to;
            length = to + width;
        }
        match self {
            Signed | Source | Destination | Near | Far => {
                (value as i32) << (32 - length) >> (32 - length)
            }
            _ => value as i32,
        }
    }

    pub fn holds(self, value: i32) -> bool {
        self.extract(self.insert(value)) == value
    }
}
