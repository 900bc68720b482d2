//! The kinds of operand, and where each lies in an instruction's word.

use machine::Register;

use crate::register::{ZERO, flag, float};

/// An operand. The names are those of the MIPS manuals; `Out` marks a field that usually names a
/// source, where it names the destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Rd,
    Rs,
    Rt,
    RtOut,
    Fd,
    Fs,
    FsOut,
    Ft,
    FtOut,
    /// The addend of `madd.s`, and what `swxc1` stores. The number n holds them.
    Fr,
    Stored,
    /// A register of coprocessor 0.
    Control,
    Flag,
    FlagOut,
    Shift,
    Signed,
    Unsigned,
    /// A signed offset and the base register, `Rs`.
    Memory,
    /// `Rs`, as the base of an index.
    Base,
    /// A lowest bit, and above it a count less 1.
    Extracted,
    /// A lowest bit, and above it a highest one.
    Inserted,
    /// A target, as a distance in words from the next instruction.
    Near,
    /// A target, as a word number.
    Far,
    /// A number that tells a trap's handler the reason.
    Code,
    LongCode,
    /// The whole word.
    Bits,
}

use Field::*;

impl Field {
    /// Its lowest bit, and its width.
    const fn place(self) -> (u32, u32) {
        match self {
            Rs | Base | Fr => (21, 5),
            Rt | RtOut | Ft | FtOut => (16, 5),
            Rd | Fs | FsOut | Stored | Control => (11, 5),
            Fd | Shift => (6, 5),
            Flag => (18, 3),
            FlagOut => (8, 3),
            Signed | Unsigned | Memory | Near => (0, 16),
            Far => (0, 26),
            Code | Extracted | Inserted => (6, 10),
            LongCode => (6, 20),
            Bits => (0, 32),
        }
    }

    pub const fn insert(self, value: u32) -> u32 {
        let (lowest, width) = self.place();
        (value & u32::MAX >> (32 - width)) << lowest
    }

    /// The bits of a word that it takes.
    pub const fn mask(self) -> u32 {
        self.insert(!0) | if matches!(self, Memory) { Rs.insert(!0) } else { 0 }
    }

    pub fn extract(self, word: u32) -> u32 {
        (word & self.insert(!0)) >> self.place().0
    }

    /// The register that 0 stands for, if the field names one.
    pub fn first_register(self) -> Option<Register> {
        match self {
            Rd | Rs | Base | Rt | RtOut => Some(ZERO),
            Fd | Fs | FsOut | Ft | FtOut => Some(float(0)),
            Flag | FlagOut => Some(flag(0)),
            _ => None,
        }
    }
}
