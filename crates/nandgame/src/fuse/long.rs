//! The long sequences of a plain run: the built-in macros, and the ways in which players commonly
//! write them. They are recognised by their words, whoever wrote them.

use super::macros::*;
use super::piece::*;
use super::words::*;
use super::{Fused, short};
use crate::execute::{LOCALS_CELL, RETVAL_CELL, SP_CELL};
use crate::instruction::Jump;

const _: () = assert!(short::PATTERNS.count() == 508);

sequences! {
    after 508 short ones;
    Call = (Room, SaveCaller, PointArgs, Goto),
    OwnCall = (Room, Constant),
    AfterCall = (RestoreCaller, Load, Put<SP_CELL>, Get<RETVAL_CELL>, PushD),
    Function = (Get<SP_CELL>, Put<LOCALS_CELL>, Constant, AddA, Put<SP_CELL>),
    Return = (PopD, Put<RETVAL_CELL>, Get<LOCALS_CELL>, Put<SP_CELL>, PopA, Jmp),
    PushSlot = (Indexed, PushD),
    PopSlot = (Load, Constant, AddA, Store, PopD, Constant, AGetsM, MGetsD),
    AddValue = (Value, PushD, PopD, Top, AddToM),
    SubtractValue = (Value, PushD, PopD, Top, TakeFromM),
    PushValue = (Value, PushD),
    PushStatic = (Load, PushD),
    PopStatic = (PopD, Store),
    PushMemory = (PopA, DGetsM, PushD),
    PopMemory = (PopD, PopA, MGetsD),
    IfGoto = (PopD, IfNotZero),
    Add = (PopD, Top, AddToM),
    Subtract = (PopD, Top, TakeFromM),
    Equal = (PopD, Top, Just<SUBTRACT_FROM_M>, SetTrue, IfZero, SetFalse),
    Less = (Compare, Top, DGetsM, SetTrue, IfNegative, SetFalse),
    Greater = (Compare, DecrementM, Top, DGetsM, SetTrue, IfNotNegative, SetFalse),
    PoppedAdd = (PopD, PopA, AddA, PushD),
    PoppedSubtract = (PopD, PopA, SubtractFromA, PushD),
    Push = PushD,
    PlainPushValue = (Value, PlainPushD),
    PlainPushStatic = (Load, PlainPushD),
    PlainPush = PlainPushD,
    PlainPop = PlainPopD,
    PlainPopAddress = PlainPopA,
    TestBit = (ClearBit, IfZero),
    NextBit = (Double, Double, Load, IfNotZero),
    SkipZeros = (Double, Double, Constant, Just<{ test_d(Jump::Jgt) }>),
    NextDigit = (Constant, AddToM, Double, Double, IfNotNegative),
    TrySubtraction = (Load, Constant, Just<SUBTRACT_FROM_M>, IfNegative),
}
