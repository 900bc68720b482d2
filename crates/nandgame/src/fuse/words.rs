//! Instruction words by name, for use at compile time. In these names M is `*A`.

use crate::instruction::Calculation::{self, *};
use crate::instruction::{Computation, Destinations, Instruction, Jump};

pub const TO_A: Destinations = Destinations::A;
pub const TO_D: Destinations = Destinations::D;
pub const TO_M: Destinations = Destinations::MEMORY;

const fn word(
    destinations: Destinations,
    calculation: Calculation,
    reads_memory: bool,
    jump: Option<Jump>,
) -> u16 {
    Instruction::Compute(Computation { destinations, calculation, reads_memory, jump }).encode()
}

pub const fn set(to: Destinations, calculation: Calculation) -> u16 {
    word(to, calculation, false, None)
}

/// With `*A` in place of A.
pub const fn set_from_m(to: Destinations, calculation: Calculation) -> u16 {
    word(to, calculation, true, None)
}

pub const fn test_d(jump: Jump) -> u16 {
    word(Destinations::NONE, D, false, Some(jump))
}

pub const D_GETS_A: u16 = set(TO_D, A);
pub const D_GETS_M: u16 = set_from_m(TO_D, A);
pub const A_GETS_M: u16 = set_from_m(TO_A, A);
pub const M_GETS_D: u16 = set(TO_M, D);
pub const ADD_A: u16 = set(TO_D, DPlusA);
pub const ADD_M: u16 = set_from_m(TO_D, DPlusA);
pub const SUBTRACT_A: u16 = set(TO_D, DMinusA);
pub const SUBTRACT_M: u16 = set_from_m(TO_D, DMinusA);
pub const SUBTRACT_FROM_M: u16 = set_from_m(TO_D, AMinusD);
pub const ADD_TO_M: u16 = set_from_m(TO_M, DPlusA);
pub const TAKE_FROM_M: u16 = set_from_m(TO_M, AMinusD);
pub const INCREMENT_M: u16 = set_from_m(TO_M, APlusOne);
pub const DECREMENT_M: u16 = set_from_m(TO_M, AMinusOne);
/// `A = *A - 1`
pub const BELOW_M: u16 = set_from_m(TO_A, AMinusOne);
/// `A, *A = *A - 1`
pub const STEP_DOWN: u16 = set_from_m(TO_A.and(TO_M), AMinusOne);
/// `A = D + A`
pub const OFFSET: u16 = set(TO_A, DPlusA);
pub const JMP: u16 = Instruction::Compute(Computation::JMP).encode();
