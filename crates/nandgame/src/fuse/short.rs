//! Every combination of the instructions that hand-written code is made of, up to four long.

use machine::{Observer, Patterns};

use super::Fused;
use super::piece::{Any, Constant, Constants, Exit, Just, Piece, Reader, Run};
use super::words::*;
use crate::instruction::Calculation::{self, *};
use crate::instruction::Instruction;
use crate::instruction::Jump::*;

// The assembler makes no word that starts with the bits 100, so those can be wild cards.
const ANY_CONSTANT: u16 = 0x8000;
const ANY_WORD: u16 = 0x8001;
const NOTHING: u16 = 0x8002;

const CONSTANT: &[u16] = &[ANY_CONSTANT];
const ON_A_CELL: &[u16] = &[
    D_GETS_A,
    D_GETS_M,
    M_GETS_D,
    ADD_A,
    ADD_M,
    SUBTRACT_A,
    SUBTRACT_M,
    SUBTRACT_FROM_M,
    set(TO_D, DAndA),
    set_from_m(TO_D.and(TO_M), DPlusA),
    set_from_m(TO_D.and(TO_M), APlusOne),
    set_from_m(TO_D.and(TO_M), AMinusOne),
];
const WITH_D: &[u16] = &[M_GETS_D, ADD_A, ADD_M, SUBTRACT_A, ADD_TO_M];
const JUMP: &[u16] =
    &[JMP, test_d(Jeq), test_d(Jne), test_d(Jlt), test_d(Jge), test_d(Jgt), test_d(Jle)];
const COUNT: &[u16] = &[INCREMENT_M, DECREMENT_M, ADD_TO_M];
const POINT: &[u16] = &[A_GETS_M, BELOW_M, STEP_DOWN, OFFSET, set_from_m(TO_A, DPlusA)];
const THROUGH: &[u16] = &[D_GETS_M, M_GETS_D, A_GETS_M, set(TO_M, Zero), set(TO_M, MinusOne)];
const NEAR_M: &[u16] = &[D_GETS_M, set_from_m(TO_D, APlusOne), set_from_m(TO_D, AMinusOne)];
const BACK_TO_M: &[u16] = &[M_GETS_D, set(TO_M, DPlusOne), set(TO_M, DMinusOne), ADD_TO_M];

/// Each calculation, of A and of `*A`, into any one destination or into `*A` and one more.
const ASSIGNMENT: &[u16] = &{
    let destinations = [TO_D, TO_A, TO_M, TO_M.and(TO_D), TO_M.and(TO_A)];
    let (mut words, mut found, mut tried) = ([NOTHING; 150], 0, 0);
    while tried < 32 * destinations.len() {
        if let Some(calculation) = Calculation::from_repr((tried % 32) as u8) {
            let to = destinations[tried / 32];
            words[found] = set(to, calculation);
            found += 1;
            if calculation.takes_a() {
                words[found] = set_from_m(to, calculation);
                found += 1;
            }
        }
        tried += 1;
    }
    words
};

pub const PATTERNS: Patterns<u16> = Patterns(&[
    &[CONSTANT, ON_A_CELL, CONSTANT, JUMP],
    &[CONSTANT, ON_A_CELL, CONSTANT, WITH_D],
    &[CONSTANT, COUNT, CONSTANT, &[JMP]],
    &[&[D_GETS_M, M_GETS_D], CONSTANT, JUMP],
    &[CONSTANT, POINT, THROUGH],
    &[CONSTANT, NEAR_M, BACK_TO_M],
    &[CONSTANT, ASSIGNMENT],
    &[CONSTANT, JUMP],
    &[ASSIGNMENT],
    &[&[JMP, ANY_CONSTANT, ANY_WORD]],
]);
const LONGEST: usize = 4;

pub fn find(mut reader: Reader) -> Option<(Fused, usize)> {
    let (mut words, mut length) = ([NOTHING; LONGEST], 0);
    while length < LONGEST
        && let Some(instruction) = reader.take()
    {
        words[length] = match instruction {
            Instruction::Constant(value) => {
                reader.keep(value);
                ANY_CONSTANT
            }
            Instruction::Compute(_) => instruction.encode(),
        };
        length += 1;
    }
    let fits = |wanted, &word: &u16| wanted == word || wanted == ANY_WORD;
    let (number, length) = PATTERNS.find(&words[..length], fits)?;
    Some((Fused { number: number as u16, constants: reader.constants }, length))
}

#[inline(always)]
pub fn run<O: Observer + ?Sized, const W0: u16, const W1: u16, const W2: u16, const W3: u16>(
    run: &mut Run<O>,
    constants: &mut Constants,
) -> Result<(), Exit> {
    run_word::<O, W0>(run, constants)?;
    run_word::<O, W1>(run, constants)?;
    run_word::<O, W2>(run, constants)?;
    run_word::<O, W3>(run, constants)
}

pub const fn member(number: usize, position: usize) -> u16 {
    match PATTERNS.member(number, position) {
        Some(word) => word,
        None => NOTHING,
    }
}

#[inline(always)]
fn run_word<O: Observer + ?Sized, const WORD: u16>(
    run: &mut Run<O>,
    constants: &mut Constants,
) -> Result<(), Exit> {
    match WORD {
        NOTHING => Ok(()),
        ANY_CONSTANT => Constant::run(run, constants),
        ANY_WORD => Any::run(run, constants),
        _ => Just::<WORD>::run(run, constants),
    }
}
