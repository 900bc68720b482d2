//! The sequences of instructions that take one dispatch.

use machine::fusion::Patterns;

use crate::instruction::Opcode::{self, *};

const VARIABLE: &[Opcode] = &[GetScope, PushStack];
const OPERAND: &[Opcode] = &[PutStack, GetScope];
const STEP: &[Opcode] = &[Add, Subtract];
const ARITHMETIC: &[Opcode] = &[Add, Subtract, Multiply, Divide, Modulus];
const COMPARISON: &[Opcode] = &[Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual];
const BRANCH: &[Opcode] = &[IfnGoto, IfGoto];
const ASSIGNMENT: &[Opcode] = &[SetScope, PopStack];

pub const SEQUENCES: Patterns<Opcode> = Patterns(&[
    &[&[GetScope], &[GetScope], &[PutStack], STEP],
    &[&[GetScope], &[PutStack], &[Add], &[Load, Store]],
    &[OPERAND, OPERAND, &[Scope], &[Call]],
    &[OPERAND, &[GetScope], &[PutStack], &[Multiply], &[Add], &[Load, Store]],
    &[OPERAND, &[GetScope], &[PutStack], &[Multiply], &[Add]],
    &[&[GetScope], OPERAND, STEP, &[SetScope], &[Goto]],
    &[&[GetScope], OPERAND, &[Multiply, Divide, Modulus], &[SetScope]],
    &[&[PutStack], &[Multiply], &[Add], &[Load, Store]],
    &[&[GetScope], &[PutStack], STEP, &[Scope], &[Call]],
    &[VARIABLE, OPERAND, COMPARISON, BRANCH],
    &[VARIABLE, OPERAND, STEP, ASSIGNMENT],
    &[VARIABLE, OPERAND, ARITHMETIC],
    &[OPERAND, COMPARISON, BRANCH],
    &[&[PutStack], &[Multiply], STEP],
    &[&[PutStack, GetScope, AddStack], &[Scope], &[Call]],
    &[&[Scope], &[Call]],
    &[&[GetScope], &[SetScope], &[Goto]],
    &[&[GetScope], &[Load], OPERAND],
    &[&[GetScope], &[GetScope], &[Store]],
    &[&[GetScope], &[Goto]],
    &[&[PutStack, GetScope, Add, Subtract, Multiply], &[Return, SetScope, PopStack]],
    &[&[PutStack, GetScope, PushStack], ARITHMETIC],
    &[&[PutStack, GetScope, PushStack], &[PutStack, GetScope, PushStack]],
    &[&[GetScope, Add, Subtract], &[Load, Store]],
    &[COMPARISON, BRANCH],
    &[&[GetScope, PushStack, Load], BRANCH],
    &[ASSIGNMENT, &[Goto]],
    &[&[PutStack, GetStack, SetStack, ClearStack, AddStack, PutMem, PushStack, PopStack]],
    &[&[Scope, GetScope, SetScope, PutScope, ScopeAddr, Load, Store]],
    &[&[Goto, IfGoto, IfnGoto, Call, Return]],
    &[ARITHMETIC],
    &[COMPARISON],
    &[&[And, Or, Xor, ShiftLeft, ShiftRight, ShiftRightUnsigned]],
]);

pub const WATCHED: Patterns<Opcode> = Patterns(&[
    &[OPERAND, OPERAND],
    &[&[PutStack, GetScope, PushStack, PopStack, GetStack, SetStack, AddStack, ClearStack]],
    &[&[Scope, SetScope, PutScope, ScopeAddr, Load, Store]],
    &[&[Goto, IfGoto, IfnGoto, Call, Return]],
    &[ARITHMETIC],
    &[COMPARISON],
    &[&[And, Or, Xor, ShiftLeft, ShiftRight, ShiftRightUnsigned]],
]);
