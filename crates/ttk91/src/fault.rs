//! Why an instruction does not complete. Causes are small, and are worded after the loop stops.
//!
//! This machine runs whatever control reaches, so a mistake often faults far from where it was
//! made. [`Clues`] lead the message back to it.

use machine::{Fault, FaultKind, Stop, Word};
use syntax::text::count;

use crate::convention::WORDS;
use crate::instruction::{Device, Opcode, Reg, Service};

pub enum Trap {
    Halt,
    Fault(Cause),
    Host(Stop),
    /// The fast path leaves this instruction to the plain loop.
    Declined,
}

const LAST: usize = WORDS - 1;

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Cause {
    #[error("address {0} cannot be read: memory is 0 to {LAST}")]
    Read(Word),
    #[error("address {0} cannot be written: memory is 0 to {LAST}")]
    Write(Word),
    #[error("there is no room for a push with {stack} at {top}: memory is 0 to {LAST}")]
    Push { stack: Reg, top: Word },
    #[error("the stack has reached the heap, at {0}")]
    PushOntoHeap(Word),
    #[error("address {0} holds no variable")]
    NotData(Word),
    #[error("{stack}'s stack has no word at {address}: memory is 0 to {LAST}")]
    Pop { stack: Reg, address: Word },
    #[error("there is no address {0} to jump to: memory is 0 to {LAST}")]
    Jump(Word),
    #[error("there is no address {0} to return to: memory is 0 to {LAST}")]
    Return(Word),
    #[error("overflow: {a} {sign} {b} does not fit a 32-bit word")]
    Overflow { a: Word, sign: char, b: Word },
    #[error("division by zero: the dividend is {0}")]
    DivisionByZero(Word),
    #[error("there is no device {0}")]
    Device(Word),
    #[error("`IN` cannot read from {0}, which is for output")]
    NotForInput(Device),
    #[error("`OUT` cannot write to {0}, which is for input")]
    NotForOutput(Device),
    #[error("there is no service {0}")]
    Service(Word),
    #[error("{service} cannot store at address {address}: memory is 0 to {LAST}")]
    ServiceAddress { service: Service, address: Word },
    #[error("the word {word} at address {address} is not an instruction")]
    NoInstruction { address: usize, word: Word },
    #[error("memory ends at {LAST}")]
    EndOfMemory,
}

impl Cause {
    #[inline(always)]
    pub fn arithmetic(opcode: Opcode, a: Word, b: Word) -> Self {
        match opcode {
            Opcode::Add => Self::Overflow { a, sign: '+', b },
            Opcode::Sub => Self::Overflow { a, sign: '-', b },
            Opcode::Mul => Self::Overflow { a, sign: '*', b },
            _ => Self::DivisionByZero(a),
        }
    }

    /// `sp` tells a stack that has outgrown memory from a stray address.
    pub fn fault(self, sp: Word) -> Fault {
        let help = match self {
            Cause::Push { top: 0.., .. } | Cause::PushOntoHeap(_) => {
                return Fault::stack_overflow(self);
            }
            Cause::Read(0..) | Cause::Write(0..) if sp > LAST as Word => {
                return Fault::stack_overflow(format!("SP is {sp}, and {self}"));
            }
            Cause::NotData(_) => return Fault::astray(self),
            Cause::Overflow { .. } => {
                let range = format!("a word holds {} to {}", Word::MIN, Word::MAX);
                return Fault::new(FaultKind::ArithmeticOverflow, self).help(range);
            }
            Cause::Read(_) | Cause::Write(_) => {
                "check the index register and the mode: `=x` is an address, `x` the word there, and `@x` the word that it points at"
            }
            Cause::Push { .. } | Cause::Pop { .. } => {
                "name SP as the stack, and pop no more than was pushed"
            }
            Cause::Jump(_) => "`JUMP x` goes to x itself, and `JUMP @x` to the address stored at x",
            Cause::Return(_) => {
                "at `EXIT`, the old FP must be on top of the stack, and the return address under it"
            }
            Cause::DivisionByZero(_) => {
                let fault = Fault::division_by_zero(self);
                return fault.help("test the divisor first, with `JZER`");
            }
            Cause::Device(_) | Cause::NotForInput(_) | Cause::NotForOutput(_) => {
                "read from `=KBD` or `=STDIN`, and write to `=CRT` or `=STDOUT`; without the `=`, the device's number is taken from memory"
            }
            Cause::Service(_) => {
                "the services are `=HALT`, `=READ`, `=WRITE`, `=TIME` and `=DATE`; without the `=`, the number is taken from memory"
            }
            Cause::ServiceAddress { .. } => "push a variable's address, as in `PUSH SP, =x`",
            Cause::NoInstruction { .. } | Cause::EndOfMemory => {
                "code lies in the same memory as data, so look for a `STORE` that overwrites it"
            }
        };
        Fault::astray(self).help(help)
    }
}

/// Legal things that a run has done, which are the likely reason if it then faults.
#[derive(Clone, Copy, Default)]
pub struct Clues {
    /// The jump by which control has left the code, and its target.
    pub jump_out: Option<(usize, usize)>,
    pub stray_exit: Option<StrayExit>,
}

/// The first `EXIT` that ran with the stack pointer away from its frame.
#[derive(Clone, Copy)]
pub struct StrayExit {
    pub address: usize,
    /// How far above the frame it was.
    pub words: i64,
}

impl Clues {
    /// A jump from one place outside the code to another leaves the clue as it is.
    #[inline]
    pub fn note_jump(&mut self, from: usize, to: usize, code_end: usize) {
        match (from < code_end, to < code_end) {
            (true, false) => self.jump_out = Some((from, to)),
            (false, true) => self.jump_out = None,
            _ => {}
        }
    }

    /// The fault of a machine that met `cause` outside the code.
    pub fn outside_code(&self, cause: Cause) -> Fault {
        let (departure, help) = match self.jump_out {
            None => (
                "the program ran past its last instruction".into(),
                "finish the main program with `SVC SP, =HALT`, and each function with `EXIT SP, =n`",
            ),
            Some((_, target)) => (
                format!("this leads to address {target}, which is past the last instruction"),
                "a jump, a call or a return must lead to an instruction, not to data or the stack",
            ),
        };
        let message = match cause {
            Cause::EndOfMemory => departure,
            _ => format!("{departure}; when the data there ran as code, {cause}"),
        };
        Fault::astray(message).help(help)
    }
}

impl StrayExit {
    /// `place` says where the `EXIT` is.
    pub fn help(self, place: &str) -> String {
        let Self { words, .. } = self;
        let (state, fix) = match words {
            ..0 => ("popped too many", "pop only what the function pushed".into()),
            _ => ("left on the stack", format!("free the locals first with `SUB SP, ={words}`")),
        };
        format!(
            "the `EXIT` {place} ran with {} {state}, and took the wrong word for its return address;\n\
             {fix}, or run with `--dialect lecture`, where `EXIT` unwinds from FP",
            count(words.abs(), "word")
        )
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
