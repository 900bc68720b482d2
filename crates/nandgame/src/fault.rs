//! Why a program cannot go on.

use machine::{Fault, Stop, Word};

use crate::convention::SCREEN;

/// The fix for a stack that was never set up, whether that shows before or during the run.
pub const INIT_STACK_ADVICE: &str = "put `INIT_STACK` at the start of the program";

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Cause {
    #[error("jump to address {target}, but the program ends at {end}")]
    JumpPastEnd { target: u16, end: u16 },
    #[error("`CALL` with SP at {sp:#06x}, but the screen begins at {SCREEN:#06x}")]
    CallOnFullStack { sp: u16 },
    #[error("the stack has grown through the screen and up to the device at {port:#06x}")]
    PushOntoPort { port: u16 },
    #[error("the stack is used, but SP is still 0: nothing has run `INIT_STACK`")]
    NoStack,
    #[error("the call goes through a null pointer")]
    NullCall,
    #[error("division by zero: {dividend} cannot be divided by 0")]
    DivisionByZero { dividend: Word },
}

impl From<Cause> for Stop {
    #[cold]
    fn from(cause: Cause) -> Self {
        let help = match cause {
            Cause::CallOnFullStack { .. } | Cause::PushOntoPort { .. } => {
                return Fault::stack_overflow(cause).into();
            }
            Cause::JumpPastEnd { .. } => {
                "a jump goes to the address in A; at a `RETURN`, a wrong one means that the \
                 return address or LOCALS was overwritten, or that no `CALL` led here"
            }
            Cause::NullCall => "push the function's address after its arguments",
            Cause::NoStack => INIT_STACK_ADVICE,
            Cause::DivisionByZero { .. } => {
                let help =
                    "the divisor is the value pushed last; test it with `IF_GOTO` before dividing";
                return Fault::division_by_zero(cause).help(help).into();
            }
        };
        Fault::astray(cause).help(help).into()
    }
}
