//! Why an instruction cannot complete. A cause is small data, worded only once the loop has stopped.

use std::ops::Range;

use machine::convention::{Integer, Rank, Type};
use machine::{Address, Fault, FaultKind, Register, Stop, Symbol, Word};
use syntax::text;
use system::BadAccess;

use crate::register;

/// The trap codes that MIPS assemblers give to the checks in `mulo` and in three-operand `div`.
pub const OVERFLOW_CODE: Word = 6;
pub const DIVISION_CODE: Word = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("arithmetic overflow: {0} + {1} does not fit in a signed 32-bit word")]
    SumOverflow(Word, Word),
    #[error("arithmetic overflow: {0} - {1} does not fit in a signed 32-bit word")]
    DifferenceOverflow(Word, Word),
    #[error("arithmetic overflow: the product does not fit in a 32-bit word")]
    ProductOverflow,
    #[error("division by zero")]
    DivisionByZero,
    #[error(transparent)]
    Memory(#[from] BadAccess),
    #[error("the program jumps to {0:#010x}, where there is no instruction")]
    WildJump(Address),
    #[error("the word {0:#010x} is not an instruction")]
    NoInstruction(Word),
    #[error("`{}` cannot hold a double, because its number is odd", register::name(*.0))]
    OddDouble(Register),
    #[error("the program reached `break`")]
    Break,
    #[error("the trap's condition holds for {0} and {1}")]
    Trap(Word, Word),
    #[error("`$v0` holds {0}, which is not the number of a service")]
    UnknownService(Word),
    #[error("service {0} is one of MARS's MIDI and dialog services, which callframe leaves out")]
    OmittedService(Word),
}

impl Cause {
    fn help(self) -> Option<&'static str> {
        use Cause::*;
        Some(match self {
            SumOverflow(..) => "`addu` and `addiu` wrap around instead of faulting",
            DifferenceOverflow(..) => "`subu` wraps around instead of faulting",
            ProductOverflow => "`mult` keeps all 64 bits, in HI and LO",
            DivisionByZero => "test the divisor with `beqz` first",
            OmittedService(_) => "use the console services, 1 to 12",
            WildJump(_) => "if this is a return, save `$ra` before any call and restore it after",
            NoInstruction(_) => "put data after `.data`, or jump over it",
            OddDouble(_) => "a double takes an even register and the next: `$f0`, `$f2`, `$f4`",
            UnknownService(_) => {
                "load the number just before `syscall`, as in `li $v0, 1`: reads and calls overwrite `$v0`"
            }
            Memory(_) | Break | Trap(..) => return None,
        })
    }
}

impl From<Cause> for Stop {
    #[cold]
    fn from(cause: Cause) -> Self {
        let fault = match cause {
            Cause::Memory(access) => return access.into(),
            Cause::SumOverflow(..) | Cause::DifferenceOverflow(..) | Cause::ProductOverflow => {
                Fault::new(FaultKind::ArithmeticOverflow, cause)
            }
            Cause::DivisionByZero => Fault::division_by_zero(cause),
            Cause::WildJump(_) | Cause::NoInstruction(_) => Fault::astray(cause),
            _ => Fault::new(FaultKind::Other, cause),
        };
        Fault { help: cause.help().map(Into::into), ..fault }.into()
    }
}

/// A list of bytes or half words, which a beginner may take for one of words.
pub struct NarrowData {
    name: String,
    addresses: Range<Address>,
    size: u32,
}

impl NarrowData {
    pub fn of(symbol: &Symbol) -> Option<Self> {
        let (element, length) = match symbol.ty.as_ref()? {
            Type::Array(element, length) => (&**element, (*length)?),
            single => (single, 1),
        };
        let size = match element {
            Type::Integer(Integer { rank: Rank::Char, .. }) => 1,
            Type::Integer(Integer { rank: Rank::Short, .. }) => 2,
            _ => return None,
        };
        let (name, start) = (text::excerpt(&symbol.name, 40), symbol.value as Address);
        Some(Self { name, addresses: start..start + size * length, size })
    }
}

impl Cause {
    /// With advice that fits the data that the program was after.
    #[cold]
    pub fn stop(self, data: &[NarrowData]) -> Stop {
        let Cause::Memory(access @ BadAccess::MisalignedWord(address)) = self else {
            return self.into();
        };
        let help = match data.iter().find(|data| data.addresses.contains(&address)) {
            Some(NarrowData { name, size: 1, .. }) => {
                format!(
                    "`{name}` holds bytes: load one with `lb` or `lbu`, and store one with `sb`"
                )
            }
            Some(NarrowData { name, .. }) => {
                format!("`{name}` holds half words: load one with `lh`, and store one with `sh`")
            }
            None => return self.into(),
        };
        Fault::from(access).help(help).into()
    }
}
