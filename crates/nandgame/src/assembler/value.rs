//! What an operand comes to.

use crate::instruction::Instruction;
use crate::rom::Blank;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Literal(i64),
    Constant(i64),
    Label(usize),
    Routine(usize),
    Blank(Blank),
}

impl Value {
    pub fn number(self) -> i64 {
        match self {
            Self::Literal(number) | Self::Constant(number) => number,
            Self::Label(address) | Self::Routine(address) => address as i64,
            Self::Blank(_) => 0,
        }
    }

    /// The number, if an instruction can load it.
    pub fn word(self) -> Option<u16> {
        u16::try_from(self.number()).ok().filter(|&word| word <= Instruction::LARGEST_CONSTANT)
    }
}
