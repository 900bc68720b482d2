//! The sequences of an observed run. Each instruction still gives all its events, but which those
//! are is settled at compile time. The list is short because every observer gets a copy of it.

use super::Fused;
use super::macros::*;
use super::piece::*;
use super::words::OFFSET;

sequences! {
    after 0 short ones;
    Push = PushD,
    Pop = PopD,
    Top = Top,
    Load = Load,
    Store = Store,
    Value = Value,
    Offset = (Constant, Just<OFFSET>),
    Constant = Constant,
    DGetsM = DGetsM,
    MGetsD = MGetsD,
    Any = Any,
}
