//! The sequences that run fused: the built-in macros, the ways in which players commonly write
//! them, and the commonest instructions. They are recognised by their words, whoever wrote them.

use super::{Any, Constant, Constants, Exit, Fused, Just, Piece, Reader, Room, Run};
use crate::execute::{ARGS_CELL, LOCALS_CELL, RETVAL_CELL, SP_CELL};
use crate::instruction::Calculation::{self, *};
use crate::instruction::{Computation, Destinations, Instruction, Jump};

// In these names M is `*A`.
const TO_A: Destinations = Destinations::A;
const TO_D: Destinations = Destinations::D;
const TO_M: Destinations = Destinations::MEMORY;

const fn word(
    to: Destinations,
    calculation: Calculation,
    reads_memory: bool,
    jump: Option<Jump>,
) -> u16 {
    Instruction::Compute(Computation { destinations: to, calculation, reads_memory, jump }).encode()
}

const fn set(to: Destinations, calculation: Calculation) -> u16 {
    word(to, calculation, false, None)
}

/// With `*A` in place of A.
const fn set_from_m(to: Destinations, calculation: Calculation) -> u16 {
    word(to, calculation, true, None)
}

const fn test_d(jump: Jump) -> u16 {
    word(Destinations::NONE, D, false, Some(jump))
}

type DGetsA = Just<{ set(TO_D, A) }>;
type DGetsM = Just<{ set_from_m(TO_D, A) }>;
type AGetsM = Just<{ set_from_m(TO_A, A) }>;
type MGetsD = Just<{ set(TO_M, D) }>;
type AddA = Just<{ set(TO_D, DPlusA) }>;
type SubtractA = Just<{ set(TO_D, DMinusA) }>;
type SubtractFromA = Just<{ set(TO_D, AMinusD) }>;
type SubtractFromM = Just<{ set_from_m(TO_D, AMinusD) }>;
type XorM = Just<{ set_from_m(TO_D, DXorA) }>;
type AddToM = Just<{ set_from_m(TO_M, DPlusA) }>;
type TakeFromM = Just<{ set_from_m(TO_M, AMinusD) }>;
type IncrementM = Just<{ set_from_m(TO_M, APlusOne) }>;
type DecrementM = Just<{ set_from_m(TO_M, AMinusOne) }>;
type BelowM = Just<{ set_from_m(TO_A, AMinusOne) }>;
type Offset = Just<{ set(TO_A, DPlusA) }>;
type Jmp = Just<{ Instruction::Compute(Computation::JMP).encode() }>;

type Get<const CELL: u16> = (Just<CELL>, DGetsM);
type Put<const CELL: u16> = (Just<CELL>, MGetsD);
type Value = (Constant, DGetsA);
type Load = (Constant, DGetsM);
type Store = (Constant, MGetsD);
type Goto = (Constant, Jmp);
type IfZero = (Constant, Just<{ test_d(Jump::Jeq) }>);
type IfNotZero = (Constant, Just<{ test_d(Jump::Jne) }>);
type IfNegative = (Constant, Just<{ test_d(Jump::Jlt) }>);
type IfNotNegative = (Constant, Just<{ test_d(Jump::Jge) }>);

type Sp = Just<SP_CELL>;
type Top = (Sp, BelowM);
type Drop = (Sp, Just<{ set_from_m(TO_A.and(TO_M), AMinusOne) }>);
type PushD = (Sp, IncrementM, BelowM, MGetsD);
type PopD = (Drop, DGetsM);
type PopA = (Drop, AGetsM);
type SetTrue = Just<{ set(TO_M, MinusOne) }>;
type SetFalse = (Top, Just<{ set(TO_M, Zero) }>);
type Compare = (PopD, Top, XorM, IfNegative, Top, XorM, TakeFromM);
type Indexed = (Load, Constant, Offset, DGetsM);
type SaveCaller = (Get<ARGS_CELL>, PushD, Get<LOCALS_CELL>, PushD, Value, PushD);
type PointArgs = (Get<SP_CELL>, Constant, SubtractA, Just<3>, SubtractA, Put<ARGS_CELL>);
type RestoreCaller = (Get<ARGS_CELL>, Store, PopD, Put<LOCALS_CELL>, PopD, Put<ARGS_CELL>);

/// The longhand that most players write.
type PlainPushD = (Sp, AGetsM, MGetsD, Sp, IncrementM);
type PlainPopD = (Sp, DecrementM, AGetsM, DGetsM);
type PlainPopA = (Sp, DecrementM, AGetsM, AGetsM);

macro_rules! sequences {
    ($($name:ident = $pieces:ty,)*) => {
        #[derive(Clone, Copy, Debug)]
        pub(super) enum Sequence {
            $($name,)*
            None,
        }

        impl Sequence {
            pub(super) const LONGEST: u64 = {
                let mut longest = 0;
                $(if <$pieces>::LENGTH > longest { longest = <$pieces>::LENGTH })*
                longest
            };

            /// The first in the list that matches.
            pub(super) fn at(start: Reader) -> Fused {
                $(
                    let mut reader = start;
                    if <$pieces>::matches(&mut reader) {
                        return Fused { sequence: Self::$name, constants: reader.constants };
                    }
                )*
                Fused { sequence: Self::None, constants: start.constants }
            }

            #[inline(always)]
            pub(super) fn run(self, run: &mut Run, constants: &mut Constants) -> Result<(), Exit> {
                match self {
                    $(Self::$name => <$pieces>::run(run, constants),)*
                    Self::None => Err(Exit::Unusual),
                }
            }
        }
    };
}

sequences! {
    Call = (Room, SaveCaller, PointArgs, Goto),
    OwnCall = (Room, Constant),
    AfterCall = (RestoreCaller, Load, Put<SP_CELL>, Get<RETVAL_CELL>, PushD),
    Function = (Get<SP_CELL>, Put<LOCALS_CELL>, Constant, AddA, Put<SP_CELL>),
    Return = (PopD, Put<RETVAL_CELL>, Get<LOCALS_CELL>, Put<SP_CELL>, PopA, Jmp),
    PushSlot = (Indexed, PushD),
    PopSlot = (Load, Constant, AddA, Store, PopD),
    StoreThrough = (Constant, AGetsM, MGetsD),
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
    Equal = (PopD, Top, SubtractFromM, SetTrue, IfZero, SetFalse),
    Less = (Compare, Top, DGetsM, SetTrue, IfNegative, SetFalse),
    Greater = (Compare, DecrementM, Top, DGetsM, SetTrue, IfNotNegative, SetFalse),
    PoppedAdd = (PopD, PopA, AddA, PushD),
    PoppedSubtract = (PopD, PopA, SubtractFromA, PushD),
    PushD = PushD,
    PopD = PopD,
    PopA = PopA,
    PlainPushValue = (Value, PlainPushD),
    PlainPushStatic = (Load, PlainPushD),
    PlainPushD = PlainPushD,
    PlainPopD = PlainPopD,
    PlainPopA = PlainPopA,

    Move = (Load, Store),
    StoreValue = (Value, Store),
    Value = Value,
    Load = Load,
    Store = Store,
    Follow = (Constant, AGetsM),
    Below = (Constant, BelowM),
    Offset = (Constant, Offset),
    AddConstant = (Constant, AddA),
    SubtractConstant = (Constant, SubtractA),
    AndConstant = (Constant, Just<{ set(TO_D, DAndA) }>),
    AddCell = (Constant, Just<{ set_from_m(TO_D, DPlusA) }>),
    SubtractCell = (Constant, Just<{ set_from_m(TO_D, DMinusA) }>),
    SubtractFromCell = (Constant, SubtractFromM),
    AndCell = (Constant, Just<{ set_from_m(TO_D, DAndA) }>),
    AddToCell = (Constant, AddToM),
    TakeFromCell = (Constant, TakeFromM),
    Increment = (Constant, IncrementM),
    Decrement = (Constant, DecrementM),
    CountUp = (Constant, Just<{ set_from_m(TO_D.and(TO_M), APlusOne) }>),
    CountDown = (Constant, Just<{ set_from_m(TO_D.and(TO_M), AMinusOne) }>),
    Goto = Goto,
    IfZero = IfZero,
    IfNotZero = IfNotZero,
    IfNegative = IfNegative,
    IfNotNegative = IfNotNegative,
    IfPositive = (Constant, Just<{ test_d(Jump::Jgt) }>),
    IfNotPositive = (Constant, Just<{ test_d(Jump::Jle) }>),
    ConstantAndAny = (Constant, Any),

    DGetsM = DGetsM,
    AGetsM = AGetsM,
    MGetsD = MGetsD,
    AddA = AddA,
    SubtractFromA = SubtractFromA,
    AddToM = AddToM,
    Jmp = Jmp,
    Any = Any,
}
