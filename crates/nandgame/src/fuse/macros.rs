//! The built-in macros and their parts, as pieces. In these names M is `*A`.

use super::piece::{Constant, Just};
use super::words::*;
use crate::execute::{ARGS_CELL, LOCALS_CELL, SP_CELL};
use crate::instruction::Calculation::*;
use crate::instruction::Jump;

pub type DGetsA = Just<D_GETS_A>;
pub type DGetsM = Just<D_GETS_M>;
pub type AGetsM = Just<A_GETS_M>;
pub type MGetsD = Just<M_GETS_D>;
pub type AddA = Just<ADD_A>;
pub type SubtractA = Just<SUBTRACT_A>;
pub type SubtractFromA = Just<{ set(TO_D, AMinusD) }>;
pub type XorM = Just<{ set_from_m(TO_D, DXorA) }>;
pub type AddToM = Just<ADD_TO_M>;
pub type TakeFromM = Just<TAKE_FROM_M>;
pub type IncrementM = Just<INCREMENT_M>;
pub type DecrementM = Just<DECREMENT_M>;
pub type BelowM = Just<BELOW_M>;
pub type Jmp = Just<JMP>;

pub type Get<const CELL: u16> = (Just<CELL>, DGetsM);
pub type Put<const CELL: u16> = (Just<CELL>, MGetsD);
pub type Value = (Constant, DGetsA);
pub type Load = (Constant, DGetsM);
pub type Store = (Constant, MGetsD);
pub type Goto = (Constant, Jmp);
pub type IfZero = (Constant, Just<{ test_d(Jump::Jeq) }>);
pub type IfNotZero = (Constant, Just<{ test_d(Jump::Jne) }>);
pub type IfNegative = (Constant, Just<{ test_d(Jump::Jlt) }>);
pub type IfNotNegative = (Constant, Just<{ test_d(Jump::Jge) }>);

pub type Sp = Just<SP_CELL>;
pub type Top = (Sp, BelowM);
pub type Drop = (Sp, Just<STEP_DOWN>);
pub type PushD = (Sp, IncrementM, BelowM, MGetsD);
pub type PopD = (Drop, DGetsM);
pub type PopA = (Drop, AGetsM);
pub type SetTrue = Just<{ set(TO_M, MinusOne) }>;
pub type SetFalse = (Top, Just<{ set(TO_M, Zero) }>);
pub type Compare = (PopD, Top, XorM, IfNegative, Top, XorM, TakeFromM);
pub type Indexed = (Load, Constant, Just<OFFSET>, DGetsM);
pub type SaveCaller = (Get<ARGS_CELL>, PushD, Get<LOCALS_CELL>, PushD, Value, PushD);
pub type PointArgs = (Get<SP_CELL>, Constant, SubtractA, Just<3>, SubtractA, Put<ARGS_CELL>);
pub type RestoreCaller = (Get<ARGS_CELL>, Store, PopD, Put<LOCALS_CELL>, PopD, Put<ARGS_CELL>);

/// The steps of `MUL`, `DIV` and `MOD`.
pub type Double = (Load, AddToM);
pub type ClearBit = (Load, Constant, Just<{ set_from_m(TO_D, DAndA) }>, TakeFromM);

/// The longhand that most players write.
pub type PlainPushD = (Sp, AGetsM, MGetsD, Sp, IncrementM);
pub type PlainPopD = (Sp, DecrementM, AGetsM, DGetsM);
pub type PlainPopA = (Sp, DecrementM, AGetsM, AGetsM);
