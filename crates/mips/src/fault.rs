//! Why an instruction cannot complete. A cause is small data, worded only once the loop has stopped.

use machine::{Address, Fault, FaultKind, Register, Stop, Word};

use crate::convention::STACK_WORDS;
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
    #[error("the address {0:#010x} is not a multiple of 4, so no word starts there")]
    MisalignedWord(Address),
    #[error("the address {0:#010x} is odd, so no half word starts there")]
    MisalignedHalf(Address),
    #[error("there is no memory at the address {0:#010x}")]
    Unmapped(Address),
    #[error("the address {0:#010x} is for memory-mapped devices, which callframe leaves out")]
    Device(Address),
    #[error("the address {0:#010x} holds an instruction, which cannot be overwritten")]
    StoreToText(Address),
    #[error("the address {0:#010x} is past the stack's {mib} MiB", mib = STACK_WORDS >> 18)]
    StackFull(Address),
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
    #[error("service 9 is asked for {wanted} bytes, and the heap has {left} left")]
    HeapFull { wanted: Word, left: u32 },
    #[error("service 42 needs an upper bound above 0, and `$a1` holds {0}")]
    EmptyRange(Word),
    #[error("the program uses more than the limit of {0} random number generators")]
    TooManyGenerators(usize),
}

impl Cause {
    /// Names the very byte that was wanted, where memory was asked for the word around it.
    pub fn at(self, byte: Address) -> Self {
        if let Cause::Unmapped(_) = self { Cause::Unmapped(byte) } else { self }
    }

    fn help(self) -> Option<&'static str> {
        use Cause::*;
        Some(match self {
            SumOverflow(..) => "`addu` and `addiu` wrap around instead of faulting",
            DifferenceOverflow(..) => "`subu` wraps around instead of faulting",
            ProductOverflow => "`mult` keeps all 64 bits, in HI and LO",
            DivisionByZero => "test the divisor with `beqz` first",
            MisalignedWord(_) => {
                "an index into words must be multiplied by 4, and a `.space` for words needs `.align 2` before it"
            }
            MisalignedHalf(_) => "an index into half words must be multiplied by 2",
            Unmapped(_) => {
                "check that the register holds an address: `la` loads a label's address, `lw` the word stored there"
            }
            Device(_) | OmittedService(_) => "use the console services, 1 to 12",
            StoreToText(_) => "put variables after `.data`",
            WildJump(_) => "if this is a return, save `$ra` before any call and restore it after",
            NoInstruction(_) => "put data after `.data`, or jump over it",
            OddDouble(_) => "a double takes an even register and the next: `$f0`, `$f2`, `$f4`",
            UnknownService(_) => {
                "load the number just before `syscall`, as in `li $v0, 1`: reads and calls overwrite `$v0`"
            }
            HeapFull { .. } => "`$a0` must hold the number of bytes, which cannot be negative",
            TooManyGenerators(_) => "`$a0` chooses the generator: set it to 0 before each use",
            StackFull(_) | Break | Trap(..) | EmptyRange(_) => return None,
        })
    }
}

impl From<Cause> for Stop {
    #[cold]
    fn from(cause: Cause) -> Self {
        let kind = match cause {
            Cause::StackFull(_) => return Fault::stack_overflow(cause).into(),
            Cause::SumOverflow(..) | Cause::DifferenceOverflow(..) | Cause::ProductOverflow => {
                FaultKind::ArithmeticOverflow
            }
            _ => FaultKind::Other,
        };
        Fault { help: cause.help().map(Into::into), ..Fault::new(kind, cause) }.into()
    }
}
