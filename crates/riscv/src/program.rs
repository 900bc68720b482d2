//! An assembled program, and what tools can tell of it without running it.

use std::fmt::Write;
use std::sync::Arc;

use machine::{Address, Convention, Flow, Listing, Machine, Program, Signature, Slip, Word};
use syntax::Diagnostic;
use system::scan::{Code, Request, Scanner, Step};

use crate::convention::PLATFORM;
use crate::dialect::Dialect;
use crate::instruction::{Instruction, Op};
use crate::register::{RA, ZERO};
use crate::text::Text;
use crate::{Cpu, scan, service, venus};

pub struct Executable {
    pub listing: Listing,
    pub text: Arc<Text>,
    /// The machine before its first step.
    pub start: Cpu,
    pub warnings: Vec<Diagnostic>,
    pub scanner: Scanner,
}

impl Program for Executable {
    fn listing(&self) -> &Listing {
        &self.listing
    }

    fn boot(&self) -> Box<dyn Machine> {
        Box::new(self.start.clone())
    }

    fn convention(&self) -> &'static Convention {
        PLATFORM.usual_convention()
    }

    fn scan(&self, entry: Address, convention: &Convention) -> Signature {
        self.scanner.signature(self, entry, convention)
    }

    fn slip(&self, entry: Address, convention: &Convention) -> Option<Slip> {
        system::scan::slip(self, entry, convention)
    }

    /// The text segment, a hexadecimal word a line, as RARS dumps it.
    fn object_file(&self) -> Option<String> {
        let mut file = String::new();
        self.text.words.iter().try_for_each(|word| writeln!(file, "{word:08x}")).ok()?;
        Some(file)
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl Code for Executable {
    fn listing(&self) -> &Listing {
        &self.listing
    }

    fn step(&self, index: usize) -> Step {
        scan::step(self.text.instructions[index], self.text.dialects[index])
    }

    fn request(&self, index: usize, number: Word) -> Option<Request> {
        scan::request(number, self.text.dialects[index])
    }
}

/// Where control can go after each instruction. `is_labelled` tells the positions that a jump may
/// lead to.
pub fn flows(text: &Text, is_labelled: &[bool]) -> Vec<Flow> {
    let mut flows = Vec::with_capacity(text.instructions.len());
    // The number of a service, where that is certain.
    let mut number = None;
    for (index, (&i, &dialect)) in text.instructions.iter().zip(&text.dialects).enumerate() {
        if is_labelled[index] {
            number = None;
        }
        let target = match i.op {
            Op::Jalr if is_labelled[index] => None,
            Op::Jalr => text.far_target(index),
            _ => Some(i.n as Address),
        };
        let flow = match i.op {
            Op::Ecall if number.is_some_and(|number| exits(number, dialect)) => Flow::Halt,
            Op::Ebreak if dialect != Dialect::Venus => Flow::Halt,
            _ => flow(i, target),
        };
        if i.d == dialect.service_register() {
            number = i.constant();
        } else if flow != Flow::Next || i.op == Op::Ecall {
            number = None;
        }
        flows.push(flow);
    }
    flows
}

fn flow(i: Instruction, target: Option<Address>) -> Flow {
    match i.op {
        _ if i.always_jumps() => Flow::Jump(target),
        Op::Beq | Op::Bne | Op::Blt | Op::Bge | Op::Bltu | Op::Bgeu => Flow::Branch(target),
        Op::Jal | Op::Jalr if i.d == RA => Flow::Call(target),
        Op::Jalr if i.d == ZERO && i.s == RA => Flow::Return,
        Op::Jalr if i.d == ZERO => Flow::Jump(target),
        // A link in another register is no call, but control may well come back.
        Op::Jal | Op::Jalr => Flow::Branch(target),
        Op::Word => Flow::Halt,
        _ => Flow::Next,
    }
}

fn exits(number: Word, dialect: Dialect) -> bool {
    if dialect == Dialect::Venus {
        let service = venus::Service::from_repr(number);
        return matches!(service, Some(venus::Service::Exit | venus::Service::ExitWithStatus));
    }
    matches!(service::numbered(number), Ok(system::Service::Exit | system::Service::ExitWithStatus))
}
