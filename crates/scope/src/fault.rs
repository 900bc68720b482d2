//! Why an instruction does not complete. Causes are small, and are worded after the loop stops.

use machine::{Fault, FaultKind, Stop, Word};
use syntax::text::count;

use crate::convention::STACK_ENTRIES;
use crate::memory::MEMORY_BYTES;

pub enum Trap {
    Halt,
    Fault(Cause),
    Host(Stop),
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Cause {
    #[error("the stack is full, at {STACK_ENTRIES} entries")]
    Overflow,
    #[error("stack underflow: this needs {}, but the stack holds {held}", count(*needed, "value"))]
    Underflow { needed: u32, held: u32 },
    #[error("there is no entry {index} below the top: the stack holds {}", count(*held, "value"))]
    NoEntry { index: Word, held: u32 },
    #[error("scope slot {slot} is not on the stack: the scope offset is {offset}")]
    NoSlot { slot: Word, offset: Word },
    #[error("the scope to be closed has size {size}, but the stack holds {} under its header", count(*held, "value"))]
    ScopeSize { size: Word, held: u32 },
    #[error("address {0} is outside memory, whose words start at 0 to {last}", last = MEMORY_BYTES - 4)]
    OutsideMemory(Word),
    #[error("address {0} is not that of an entry now on the stack")]
    OutsideStack(Word),
    #[error("division by zero: the dividend is {0}")]
    DivisionByZero(Word),
    #[error("there is no instruction {0} to jump to")]
    Jump(Word),
    #[error("the call goes through a null pointer")]
    NullCall,
    #[error("there is no instruction {0} to return to")]
    Return(Word),
    #[error("the program ran past its last instruction")]
    RanOff,
}

impl From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        let help = match cause {
            Cause::Overflow => return Fault::stack_overflow(cause),
            Cause::Underflow { .. } => {
                let help = "push each value before the instruction that takes it";
                return Fault::new(FaultKind::StackUnderflow, cause).help(help);
            }
            Cause::NoEntry { .. } => "the top entry is 0, and each push moves the others one down",
            Cause::NoSlot { .. } => {
                "after `scope N` the slots are 0, the value pushed last, to N-1"
            }
            Cause::ScopeSize { .. } => "push all N arguments and locals before `scope N`",
            Cause::OutsideMemory(_) => "an address counts bytes, and a word takes four",
            Cause::OutsideStack(_) => {
                "entries are 4 apart, and an address from `scope_addr` is good only until its scope closes"
            }
            Cause::DivisionByZero(_) => {
                let fault = Fault::division_by_zero(cause);
                return fault.help("the divisor is the value pushed last; test it first");
            }
            Cause::Jump(_) => "instructions are counted from 0; a label saves the counting",
            Cause::NullCall => "push the function's label, as in `put_stack f`, just before",
            Cause::Return(_) => "leave exactly one value, the result, above the return index",
            Cause::RanOff => "finish the main program with `end`, and each function with `return`",
        };
        Fault::astray(cause).help(help)
    }
}

impl From<Cause> for Trap {
    #[inline(always)]
    fn from(cause: Cause) -> Self {
        std::hint::cold_path();
        Trap::Fault(cause)
    }
}

impl From<Stop> for Trap {
    fn from(stop: Stop) -> Self {
        Trap::Host(stop)
    }
}

impl From<Trap> for Stop {
    fn from(trap: Trap) -> Self {
        match trap {
            Trap::Halt => Stop::Halted(0),
            Trap::Fault(cause) => Fault::from(cause).into(),
            Trap::Host(stop) => stop,
        }
    }
}
