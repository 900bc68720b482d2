//! The sequences of instructions that take one dispatch.

use machine::fusion::Patterns;

use crate::instruction::Mode;
use crate::instruction::Opcode::{self, *};

/// What a member of a sequence is compiled for. A stack is always SP's.
#[derive(Clone, Copy)]
pub struct Shape {
    pub opcode: Opcode,
    pub mode: Mode,
    pub may_index: bool,
}

/// With a number for `v`.
const fn fixed(opcode: Opcode) -> Shape {
    Shape { opcode, mode: Mode::Immediate, may_index: false }
}

/// With a number, a register or their sum.
const fn near(opcode: Opcode) -> Shape {
    Shape { opcode, mode: Mode::Immediate, may_index: true }
}

/// With a word of memory.
const fn far(opcode: Opcode) -> Shape {
    Shape { opcode, mode: Mode::Direct, may_index: true }
}

const fn indirect(opcode: Opcode) -> Shape {
    Shape { opcode, mode: Mode::Indirect, may_index: true }
}

macro_rules! shapes {
    ($($shape:ident($($opcode:ident)*))*) => { &[$($($shape($opcode)),*),*] };
}

const COMPARE: &[Shape] = shapes!(near(Comp) far(Comp));
const ON_COMPARISON: &[Shape] = shapes!(fixed(Jles Jequ Jgre Jnles Jnequ Jngre));
const ON_REGISTER: &[Shape] = shapes!(fixed(Jneg Jzer Jpos Jnneg Jnzer Jnpos));
const ARITHMETIC: &[Shape] = shapes!(near(Add Sub Mul) far(Add Sub Mul));
const LOAD: &[Shape] = shapes!(near(Load) far(Load));
const STORE: &[Shape] = shapes!(near(Store));
const PUSH: &[Shape] = shapes!(near(Push));
const ARGUMENT: &[Shape] = shapes!(near(Push) far(Push));
const POP: &[Shape] = shapes!(near(Pop));
const CALL: &[Shape] = shapes!(fixed(Call));
const EXIT: &[Shape] = shapes!(fixed(Exit));
const COMMON: &[Shape] = shapes!(near(Load Store Add Sub Mul Push Pop) far(Load Add Push));

pub const SEQUENCES: Patterns<Shape> = Patterns(&[
    &[STORE, shapes!(near(Add)), COMPARE, ON_COMPARISON],
    &[shapes!(near(Add) far(Load)), COMPARE, ON_COMPARISON],
    &[shapes!(far(Load)), shapes!(near(Add Sub)), STORE, shapes!(fixed(Jump))],
    &[shapes!(far(Load)), STORE, shapes!(far(Load)), shapes!(near(Store) far(Load))],
    &[LOAD, shapes!(far(Load)), shapes!(near(Mul Sub)), shapes!(near(Add))],
    &[COMPARE, ON_COMPARISON],
    &[shapes!(near(Sub Mod And) far(Load)), ON_REGISTER],
    &[shapes!(near(Sub Push) far(Push)), PUSH, ARGUMENT, CALL],
    &[ARGUMENT, ARGUMENT, CALL],
    &[ARGUMENT, CALL],
    &[STORE, POP, POP, EXIT],
    &[shapes!(near(Store Pop)), POP, EXIT],
    &[shapes!(near(Pop Sub) far(Popr)), EXIT],
    &[shapes!(far(Load)), ARITHMETIC, shapes!(near(Store Push))],
    &[LOAD, shapes!(near(Div Mod))],
    &[shapes!(near(Add Sub Store) far(Load)), shapes!(fixed(Jump))],
    &[PUSH, PUSH, shapes!(near(Push) far(Load Push))],
    &[shapes!(near(Add) far(Add Load)), shapes!(far(Load)), STORE],
    &[COMMON, COMMON],
    &[shapes!(near(Load Store Add Sub Mul Div Mod And Or Xor Shl Shr Shra Comp Push Pop))],
    &[shapes!(near(Addu Subu Mulu Divu Modu) far(Addu Subu Mulu Divu Modu))],
    &[shapes!(far(Load Store Add Sub Mul Div Mod And Or Xor Shl Shr Shra Comp Push))],
    &[shapes!(indirect(Load Add Sub Mul Comp Push) far(Nop Not Pushr Popr))],
    &[shapes!(fixed(Jump Call Exit) near(Jump Call) far(Jump Call))],
    &[ON_COMPARISON],
    &[ON_REGISTER],
]);

pub const WATCHED: Patterns<Shape> = Patterns(&[
    &[PUSH, PUSH],
    &[POP, POP],
    &[shapes!(near(Comp)), ON_COMPARISON],
    &[shapes!(fixed(Load Add Sub Mul Comp Push))],
    &[shapes!(near(Load Store Add Sub Mul Div Mod And Or Xor Shl Shr Shra Comp Push Pop))],
    &[shapes!(near(Addu Subu Mulu))],
    &[shapes!(far(Load Store Add Sub Mul Comp Push Pushr Popr) indirect(Load))],
    &[shapes!(fixed(Jump Call Exit))],
    &[ON_COMPARISON],
    &[ON_REGISTER],
]);
