//! The sequences of instructions that take one dispatch. They are recognised by their words,
//! whoever wrote them. In the names here, M is `*A`.

use machine::fusion::{Pattern, Patterns};

use crate::execute::{ARGS_CELL, LOCALS_CELL, RETVAL_CELL, SP_CELL};
use crate::instruction::Calculation::{self, *};
use crate::instruction::Jump::{self, *};
use crate::instruction::{Computation, Destinations, Instruction};

/// What a member of a sequence is compiled for.
#[derive(Clone, Copy)]
pub enum Shape {
    Word(u16),
    /// `A = number`, for any number.
    Number,
    /// The same as the first instruction of a CALL, which needs room on the stack.
    CallOpening,
    /// Any instruction, decoded as it runs.
    Any,
    /// The same, with the events of its mark.
    Marked,
}

/// One pattern, of these one after the other.
macro_rules! join {
    ($($part:expr),*) => { &joined::<{ 0 $(+ $part.len())* }>(&[$($part),*]) };
}

pub const PLAIN: Patterns<Shape> = Patterns(&[
    // CALL, what follows its jump, FUNCTION and RETURN.
    join![CALL_OPENING, D_GETS_M, PUSH_D, GET_LOCALS, PUSH_D, VALUE, PUSH_D, POINT_ARGS, GOTO],
    join![GET_ARGS, STORE, POP_D, PUT_LOCALS, POP_D, PUT_ARGS, LOAD, PUT_SP, GET_RETVAL, PUSH_D],
    join![GET_SP, PUT_LOCALS, NUMBER, ADD_A, PUT_SP],
    join![POP_D, PUT_RETVAL, GET_LOCALS, PUT_SP, POP_A, JMP],
    // Pushing and popping arguments, locals, values, statics and memory.
    join![LOAD, NUMBER, OFFSET, D_GETS_M, PUSH_D],
    join![LOAD, NUMBER, ADD_A, STORE, POP_D, NUMBER, A_GETS_M, M_GETS_D],
    join![VALUE, PUSH_D, POP_D, TOP, ADD_OR_SUBTRACT],
    join![VALUE_OR_LOAD, PUSH_D],
    join![POP_D, STORE],
    join![POP_A, D_GETS_M, PUSH_D],
    join![POP_D, POP_A, M_GETS_D],
    // IF_GOTO, ADD, SUB, EQ, LT and GT.
    join![POP_D, IF_NOT_ZERO],
    join![POP_D, TOP, ADD_OR_SUBTRACT],
    join![POP_D, TOP, SUBTRACT_FROM_M, SET_TRUE, IF_ZERO, SET_FALSE],
    join![COMPARE, TOP, D_GETS_M, SET_TRUE, IF_NEGATIVE, SET_FALSE],
    join![COMPARE, DECREMENT_M, TOP, D_GETS_M, SET_TRUE, IF_NOT_NEGATIVE, SET_FALSE],
    PUSH_D,
    // The longhand that most players write.
    join![POP_D, POP_A, SUM_OR_DIFFERENCE, PUSH_D],
    join![VALUE_OR_LOAD, LONG_PUSH_D],
    LONG_PUSH_D,
    join![SP, DECREMENT_M, A_GETS_M, D_OR_A_GETS_M],
    // The steps of MUL, DIV and MOD.
    join![LOAD, NUMBER, AND_M, TAKE_FROM_M, IF_ZERO],
    join![DOUBLE, DOUBLE, LOAD, IF_NOT_ZERO],
    join![DOUBLE, DOUBLE, IF_POSITIVE],
    join![NUMBER, ADD_TO_M, DOUBLE, DOUBLE, IF_NOT_NEGATIVE],
    join![LOAD, NUMBER, SUBTRACT_FROM_M, IF_NEGATIVE],
    // What hand-written code is made of.
    join![NUMBER, ON_A_CELL, NUMBER, JUMP],
    join![NUMBER, ON_A_CELL, NUMBER, WITH_D],
    join![NUMBER, COUNT, GOTO],
    join![LOAD_OR_STORE_M, NUMBER, JUMP],
    join![NUMBER, POINT, THROUGH],
    join![NUMBER, NEAR_M, BACK_TO_M],
    join![NUMBER, ASSIGNMENT],
    join![NUMBER, JUMP],
    ASSIGNMENT,
    JMP,
    NUMBER,
    CALL_OPENING,
    ANY,
]);

/// Those of a checked run. An instruction with a mark stands alone, and so splits its macro.
pub const WATCHED: Patterns<Shape> = Patterns(&[
    join![D_GETS_M, NUMBER, OFFSET, D_GETS_M, PUSH_D],
    join![GET_SP, PUT_LOCALS, NUMBER, ADD_A, PUT_SP],
    join![POP_D, TOP, ADD_OR_SUBTRACT],
    join![VALUE_OR_LOAD, PUSH_D],
    join![POP_D, STORE],
    POINT_ARGS,
    PUSH_D,
    LONG_PUSH_D,
    POP_D,
    POP_A,
    TOP,
    PUT_SP,
    join![NUMBER, ON_A_CELL],
    join![NUMBER, POINT],
    join![NUMBER, COUNT],
    join![NUMBER, JUMP],
    NUMBER,
    THROUGH,
    XOR_M,
    TAKE_FROM_M,
    ANY,
    &[&[Shape::Marked]],
]);

type Part = Pattern<Shape>;

// The parts of the macros.
const PUSH_D: Part = join![SP, INCREMENT_M, BELOW_M, M_GETS_D];
const LONG_PUSH_D: Part = join![SP, A_GETS_M, M_GETS_D, SP, INCREMENT_M];
const POP_D: Part = join![SP, STEP_DOWN, D_GETS_M];
const POP_A: Part = join![SP, STEP_DOWN, A_GETS_M];
const TOP: Part = join![SP, BELOW_M];
const VALUE: Part = &[&[Shape::Number], &[set(TO_D, A)]];
const VALUE_OR_LOAD: Part = &[&[Shape::Number], &[set(TO_D, A), from_m(TO_D, A)]];
const LOAD: Part = join![NUMBER, D_GETS_M];
const STORE: Part = join![NUMBER, M_GETS_D];
const DOUBLE: Part = join![LOAD, ADD_TO_M];
const GET_SP: Part = join![SP, D_GETS_M];
const PUT_SP: Part = join![SP, M_GETS_D];
const GET_ARGS: Part = join![ARGS, D_GETS_M];
const PUT_ARGS: Part = join![ARGS, M_GETS_D];
const GET_LOCALS: Part = join![LOCALS, D_GETS_M];
const PUT_LOCALS: Part = join![LOCALS, M_GETS_D];
const GET_RETVAL: Part = join![RETVAL, D_GETS_M];
const PUT_RETVAL: Part = join![RETVAL, M_GETS_D];
const POINT_ARGS: Part = join![GET_SP, NUMBER, SUBTRACT_A, NUMBER, SUBTRACT_A, PUT_ARGS];
const COMPARE: Part = join![POP_D, TOP, XOR_M, IF_NEGATIVE, TOP, XOR_M, TAKE_FROM_M];
const SET_FALSE: Part = join![TOP, CLEAR_M];
const GOTO: Part = join![NUMBER, JMP];
const IF_ZERO: Part = &[&[Shape::Number], &[test_d(Jeq)]];
const IF_NOT_ZERO: Part = &[&[Shape::Number], &[test_d(Jne)]];
const IF_POSITIVE: Part = &[&[Shape::Number], &[test_d(Jgt)]];
const IF_NEGATIVE: Part = &[&[Shape::Number], &[test_d(Jlt)]];
const IF_NOT_NEGATIVE: Part = &[&[Shape::Number], &[test_d(Jge)]];

// Single instructions.
const NUMBER: Part = &[&[Shape::Number]];
const CALL_OPENING: Part = &[&[Shape::CallOpening]];
const ANY: Part = &[&[Shape::Any]];
const SP: Part = &[&[Shape::Word(SP_CELL)]];
const ARGS: Part = &[&[Shape::Word(ARGS_CELL)]];
const LOCALS: Part = &[&[Shape::Word(LOCALS_CELL)]];
const RETVAL: Part = &[&[Shape::Word(RETVAL_CELL)]];
const D_GETS_M: Part = &[&[from_m(TO_D, A)]];
const A_GETS_M: Part = &[&[from_m(TO_A, A)]];
const M_GETS_D: Part = &[&[set(TO_M, D)]];
const SET_TRUE: Part = &[&[set(TO_M, MinusOne)]];
const CLEAR_M: Part = &[&[set(TO_M, Zero)]];
const ADD_A: Part = &[&[set(TO_D, DPlusA)]];
const SUBTRACT_A: Part = &[&[set(TO_D, DMinusA)]];
const OFFSET: Part = &[&[set(TO_A, DPlusA)]];
const SUBTRACT_FROM_M: Part = &[&[from_m(TO_D, AMinusD)]];
const AND_M: Part = &[&[from_m(TO_D, DAndA)]];
const XOR_M: Part = &[&[from_m(TO_D, DXorA)]];
const ADD_TO_M: Part = &[&[from_m(TO_M, DPlusA)]];
const TAKE_FROM_M: Part = &[&[from_m(TO_M, AMinusD)]];
const INCREMENT_M: Part = &[&[from_m(TO_M, APlusOne)]];
const DECREMENT_M: Part = &[&[from_m(TO_M, AMinusOne)]];
const BELOW_M: Part = &[&[from_m(TO_A, AMinusOne)]];
const STEP_DOWN: Part = &[&[from_m(TO_A.and(TO_M), AMinusOne)]];
const JMP: Part = &[&[word(Computation::JMP)]];

// Choices of one instruction.
const ADD_OR_SUBTRACT: Part = &[&[from_m(TO_M, DPlusA), from_m(TO_M, AMinusD)]];
const SUM_OR_DIFFERENCE: Part = &[&[set(TO_D, DPlusA), set(TO_D, AMinusD)]];
const D_OR_A_GETS_M: Part = &[&[from_m(TO_D, A), from_m(TO_A, A)]];
const LOAD_OR_STORE_M: Part = &[&[from_m(TO_D, A), set(TO_M, D)]];
const ON_A_CELL: Part = &[&[
    set(TO_D, A),
    from_m(TO_D, A),
    set(TO_M, D),
    set(TO_D, DPlusA),
    from_m(TO_D, DPlusA),
    set(TO_D, DMinusA),
    from_m(TO_D, DMinusA),
    from_m(TO_D.and(TO_M), AMinusOne),
]];
const WITH_D: Part = &[&[
    set(TO_M, D),
    set(TO_D, DPlusA),
    from_m(TO_D, DPlusA),
    set(TO_D, DMinusA),
    from_m(TO_M, DPlusA),
]];
const JUMP: Part = &[&[
    word(Computation::JMP),
    test_d(Jeq),
    test_d(Jne),
    test_d(Jlt),
    test_d(Jge),
    test_d(Jgt),
    test_d(Jle),
]];
const COUNT: Part = &[&[from_m(TO_M, APlusOne), from_m(TO_M, AMinusOne), from_m(TO_M, DPlusA)]];
const POINT: Part = &[&[
    from_m(TO_A, A),
    from_m(TO_A, AMinusOne),
    from_m(TO_A.and(TO_M), AMinusOne),
    set(TO_A, DPlusA),
    from_m(TO_A, DPlusA),
]];
const THROUGH: Part =
    &[&[from_m(TO_D, A), set(TO_M, D), from_m(TO_A, A), set(TO_M, Zero), set(TO_M, MinusOne)]];
const NEAR_M: Part = &[&[from_m(TO_D, A), from_m(TO_D, APlusOne), from_m(TO_D, AMinusOne)]];
const BACK_TO_M: Part =
    &[&[set(TO_M, D), set(TO_M, DPlusOne), set(TO_M, DMinusOne), from_m(TO_M, DPlusA)]];
const ASSIGNMENT: Part = &[ASSIGNMENTS.0.split_at(ASSIGNMENTS.1).0];

/// Each calculation, of A and of `*A`, into D, A, `*A` or both D and `*A`; and how many those are.
const ASSIGNMENTS: &([Shape; 256], usize) = &{
    let destinations = [TO_D, TO_A, TO_M, TO_D.and(TO_M)];
    let (mut shapes, mut found, mut tried) = ([Shape::Any; _], 0, 0);
    while tried < 32 * destinations.len() {
        if let Some(calculation) = Calculation::from_repr((tried % 32) as u8) {
            shapes[found] = set(destinations[tried / 32], calculation);
            shapes[found + 1] = from_m(destinations[tried / 32], calculation);
            found += if calculation.takes_a() { 2 } else { 1 };
        }
        tried += 1;
    }
    (shapes, found)
};

const TO_A: Destinations = Destinations::A;
const TO_D: Destinations = Destinations::D;
const TO_M: Destinations = Destinations::MEMORY;

const fn word(computation: Computation) -> Shape {
    Shape::Word(Instruction::Compute(computation).encode())
}

const fn set(destinations: Destinations, calculation: Calculation) -> Shape {
    word(Computation { destinations, calculation, reads_memory: false, jump: None })
}

/// With `*A` in place of A.
const fn from_m(destinations: Destinations, calculation: Calculation) -> Shape {
    word(Computation { destinations, calculation, reads_memory: true, jump: None })
}

const fn test_d(jump: Jump) -> Shape {
    word(Computation { calculation: D, jump: Some(jump), ..Computation::JMP })
}

const fn joined<const LENGTH: usize>(mut parts: &[Part]) -> [&'static [Shape]; LENGTH] {
    let (mut positions, mut filled) = ([&[] as &[Shape]; LENGTH], 0);
    while let [part, later @ ..] = parts {
        positions.split_at_mut(filled).1.split_at_mut(part.len()).0.copy_from_slice(part);
        (filled, parts) = (filled + part.len(), later);
    }
    positions
}
