//! The instruction set. A word with bit 15 clear is a constant; any other is a computation:
//!
//! ```text
//! 15 14 13 | 12 | 11 | 10 9 8 7 6  | 5 4 3  | 2  1  0
//!  1  1  1 | *A |  0 | calculation | A D *A | <0 =0 >0
//! ```

use std::fmt;

use strum::{Display, EnumIter, EnumString, FromRepr};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    /// `A = number`
    Constant(u16),
    /// `destinations = calculation ; jump`
    Compute(Computation),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Computation {
    pub destinations: Destinations,
    pub calculation: Calculation,
    /// The calculation takes `*A` in place of `A`.
    pub reads_memory: bool,
    pub jump: Option<Jump>,
}

/// What the ALU works out. From the left, the bits choose one of eight operations on X = D and
/// Y = A, replace X by zero, and swap X with Y before that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter, EnumString, FromRepr)]
#[repr(u8)]
pub enum Calculation {
    #[strum(to_string = "0")]
    Zero = 0b00010,
    #[strum(to_string = "1")]
    One = 0b10110,
    #[strum(to_string = "-1")]
    MinusOne = 0b11110,
    D = 0b10011,
    A = 0b10010,
    #[strum(to_string = "-D")]
    MinusD = 0b11011,
    #[strum(to_string = "-A")]
    MinusA = 0b11010,
    #[strum(to_string = "~D")]
    NotD = 0b01100,
    #[strum(to_string = "~A")]
    NotA = 0b01101,
    #[strum(to_string = "D+1")]
    DPlusOne = 0b10100,
    #[strum(to_string = "A+1")]
    APlusOne = 0b10101,
    #[strum(to_string = "D-1")]
    DMinusOne = 0b11100,
    #[strum(to_string = "A-1")]
    AMinusOne = 0b11101,
    #[strum(to_string = "D+A", serialize = "A+D")]
    DPlusA = 0b10000,
    #[strum(to_string = "D-A")]
    DMinusA = 0b11000,
    #[strum(to_string = "A-D")]
    AMinusD = 0b11001,
    #[strum(to_string = "D&A", serialize = "A&D")]
    DAndA = 0b00000,
    #[strum(to_string = "D|A", serialize = "A|D")]
    DOrA = 0b00100,
    #[strum(to_string = "D^A", serialize = "A^D")]
    DXorA = 0b01000,
}

/// For which results, read as signed, control goes to the address in A.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Display, EnumIter, EnumString, FromRepr, strum::IntoStaticStr,
)]
#[strum(serialize_all = "UPPERCASE")]
#[repr(u8)]
pub enum Jump {
    /// Above zero.
    Jgt = 0b001,
    /// Zero.
    Jeq = 0b010,
    /// Zero or above.
    Jge = 0b011,
    /// Below zero.
    Jlt = 0b100,
    /// Not zero.
    Jne = 0b101,
    /// Zero or below.
    Jle = 0b110,
    /// All.
    Jmp = 0b111,
}

/// Where a result is stored: any of A, D and `*A`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Destinations(u8);

impl Destinations {
    pub const NONE: Self = Self(0);
    pub const A: Self = Self(0b100);
    pub const D: Self = Self(0b010);
    pub const MEMORY: Self = Self(0b001);
    pub const NAMED: [(&str, Self); 3] = [("A", Self::A), ("D", Self::D), ("*A", Self::MEMORY)];

    pub const fn and(self, more: Self) -> Self {
        Self(self.0 | more.0)
    }

    #[inline(always)]
    pub const fn include(self, one: Self) -> bool {
        self.0 & one.0 != 0
    }
}

impl Calculation {
    #[inline(always)]
    pub const fn takes_d(self) -> bool {
        use Calculation::*;
        !matches!(self, Zero | One | MinusOne | A | MinusA | NotA | APlusOne | AMinusOne)
    }

    #[inline(always)]
    pub const fn takes_a(self) -> bool {
        use Calculation::*;
        !matches!(self, Zero | One | MinusOne | D | MinusD | NotD | DPlusOne | DMinusOne)
    }
}

impl Computation {
    /// What a bare `JMP` stands for.
    pub const JMP: Self = Self {
        destinations: Destinations::NONE,
        calculation: Calculation::MinusOne,
        reads_memory: false,
        jump: Some(Jump::Jmp),
    };

    /// It neither changes nor watches anything, so running it again gives the same again.
    #[inline(always)]
    pub fn is_idle(self) -> bool {
        self.destinations == Destinations::NONE && !self.reads_memory
    }
}

impl Instruction {
    pub const LARGEST_CONSTANT: u16 = 0x7FFF;

    pub const fn encode(self) -> u16 {
        match self {
            Self::Constant(value) => value,
            Self::Compute(Computation { destinations, calculation, reads_memory, jump }) => {
                let jump = match jump {
                    Some(jump) => jump as u16,
                    None => 0,
                };
                0xE000
                    | (reads_memory as u16) << 12
                    | (calculation as u16) << 6
                    | (destinations.0 as u16) << 3
                    | jump
            }
        }
    }

    /// None for a setting of the ALU that the assembly language cannot spell.
    #[inline(always)]
    pub const fn decode(word: u16) -> Option<Self> {
        if word <= Self::LARGEST_CONSTANT {
            return Some(Self::Constant(word));
        }
        let Some(calculation) = Calculation::from_repr((word >> 6) as u8 & 0b11111) else {
            return None;
        };
        Some(Self::Compute(Computation {
            destinations: Destinations((word >> 3) as u8 & 0b111),
            calculation,
            reads_memory: word & 1 << 12 != 0 && calculation.takes_a(),
            jump: Jump::from_repr(word as u8 & 0b111),
        }))
    }
}

impl fmt::Display for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Constant(value) => write!(f, "A = {value}"),
            Self::Compute(Computation::JMP) => Jump::Jmp.fmt(f),
            Self::Compute(computation) => computation.fmt(f),
        }
    }
}

impl fmt::Display for Computation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let stored = Destinations::NAMED.iter().filter(|(_, one)| self.destinations.include(*one));
        let names: Vec<&str> = stored.map(|&(name, _)| name).collect();
        if !names.is_empty() {
            write!(f, "{} = ", names.join(", "))?;
        }
        let tight = self.calculation.to_string();
        let spaced = match tight.as_bytes() {
            &[x, operator, y] => format!("{} {} {}", x as char, operator as char, y as char),
            _ => tight,
        };
        f.write_str(&spaced.replace('A', if self.reads_memory { "*A" } else { "A" }))?;
        self.jump.map_or(Ok(()), |jump| write!(f, " ; {jump}"))
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(0xE490, "D = A")]
    #[case(0xE4C8, "*A = D")]
    #[case(0xF490, "D = *A")]
    #[case(0xE4C2, "D ; JEQ")]
    #[case(0xE787, "JMP")]
    fn a_word_reads_as_in_the_game(#[case] word: u16, #[case] text: &str) {
        let instruction = Instruction::decode(word).unwrap();
        assert_eq!((instruction.to_string().as_str(), instruction.encode()), (text, word));
    }

    #[test]
    fn every_instruction_survives_encoding_and_decoding() {
        for instruction in (0..=u16::MAX).filter_map(Instruction::decode) {
            assert_eq!(Instruction::decode(instruction.encode()), Some(instruction));
        }
    }
}
