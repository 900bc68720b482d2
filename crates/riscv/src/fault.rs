//! Why an instruction cannot complete. A cause is small data, worded only once the loop has stopped.

use machine::{Address, Fault, FaultKind, Stop, Word};
use system::BadAccess;

use crate::csr::Csr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error(transparent)]
    Memory(#[from] BadAccess),
    #[error("the program jumps to {0:#010x}, where there is no instruction")]
    WildJump(Address),
    #[error("the word {0:#010x} is not an instruction")]
    NoInstruction(Word),
    #[error("the program reached `ebreak`")]
    Break,
    #[error("{0} is not a rounding mode")]
    NoRoundingMode(u8),
    #[error("there is no status register {0:#x}")]
    NoStatusRegister(Word),
    #[error("the counter `{0}` can only be read")]
    ReadOnly(Csr),
    #[error("`a7` holds {0}, which is not the number of a service")]
    UnknownService(Word),
    #[error("`a0` holds {0}, which is not the number of one of Venus's services")]
    UnknownVenusService(Word),
    #[error("`a6` holds {0}, which is none of 1 (malloc), 2 (calloc), 3 (realloc) and 4 (free)")]
    UnknownHeapService(Word),
    #[error("service {0} is one of RARS's MIDI and dialog services, which callframe leaves out")]
    OmittedService(Word),
}

impl Cause {
    fn help(self) -> Option<&'static str> {
        use Cause::*;
        Some(match self {
            WildJump(_) => "if this is a return, save `ra` before any call and restore it after",
            NoInstruction(_) => "put data after `.data`, or jump over it",
            NoRoundingMode(_) => "`frm` must hold a number from 0 to 4",
            NoStatusRegister(_) => {
                "trap handlers are left out: a fault stops the program, and is explained"
            }
            ReadOnly(Csr::Cycle) => {
                "`unimp`, which marks code that must not be reached, is such a write"
            }
            UnknownService(17) => {
                "RARS exits with a status by service 93; `--dialect venus` takes the number in `a0`"
            }
            UnknownService(_) => {
                "load the number just before `ecall`, as in `li a7, 1`; `--dialect venus` takes it in `a0`"
            }
            UnknownVenusService(_) => {
                "the program never loads `a7`, so it is taken to be for Venus; `--dialect rars` takes the number in `a7`"
            }
            OmittedService(_) => "use the console services, 1 to 12",
            Memory(_) | Break | ReadOnly(_) | UnknownHeapService(_) => return None,
        })
    }
}

impl From<Cause> for Stop {
    #[cold]
    fn from(cause: Cause) -> Self {
        let fault = match cause {
            Cause::Memory(access) => return access.into(),
            Cause::WildJump(_) | Cause::NoInstruction(_) => Fault::astray(cause),
            _ => Fault::new(FaultKind::Other, cause),
        };
        Fault { help: cause.help().map(Into::into), ..fault }.into()
    }
}
