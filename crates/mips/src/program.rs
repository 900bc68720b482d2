//! An assembled program.

use std::fmt::Write;
use std::sync::Arc;

use machine::{Address, Convention, Flow, Listing, Machine, Program, Signature, Slip, Word};
use syntax::Diagnostic;
use system::Service;
use system::scan::{Code, Request, Scanner, Step};

use crate::instruction::{Instruction, Op};
use crate::register::{RA, V0};
use crate::text::Text;
use crate::{Cpu, scan};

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
        scan::convention(self)
    }

    fn scan(&self, entry: Address, convention: &Convention) -> Signature {
        self.scanner.signature(self, entry, convention)
    }

    fn slip(&self, entry: Address, convention: &Convention) -> Option<Slip> {
        system::scan::slip(self, entry, convention)
    }

    /// The text segment, a hexadecimal word a line, as MARS dumps it.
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
        scan::step(self.text.instructions[index])
    }

    fn request(&self, _: usize, number: Word) -> Option<Request> {
        scan::request(number)
    }
}

/// Where control can go after each instruction. `is_labelled` tells the positions that a jump may
/// lead to. A jump with a delay slot lands after that slot, which so has the jump's flow.
pub fn flows(text: &Text, is_labelled: &[bool]) -> Vec<Flow> {
    let mut flows = Vec::with_capacity(text.instructions.len());
    // The service that `$v0` is certain to name.
    let mut service = None;
    for (&instruction, &is_labelled) in text.instructions.iter().zip(is_labelled) {
        let flow = flow(instruction, service.filter(|_| !is_labelled));
        if instruction.d == V0 {
            service = instruction.constant().and_then(Service::from_repr);
        } else if flow != Flow::Next || is_labelled || instruction.op == Op::Syscall {
            service = None;
        }
        flows.push(flow);
    }
    for &address in &text.delay_slots {
        let slot = Text::index(address);
        let Some([of_jump, of_slot]) = flows.get_mut(slot - 1..=slot) else { continue };
        (*of_jump, *of_slot) = match *of_jump {
            Flow::Branch(target) if text.instructions[slot - 1].op.is_likely() => {
                (Flow::Branch(Some(address + 4)), Flow::Jump(target))
            }
            flow => (Flow::Next, flow),
        };
    }
    if let Some(end) = flows.get_mut(text.end) {
        *end = Flow::Halt;
    }
    flows
}

fn flow(instruction: Instruction, service: Option<Service>) -> Flow {
    let Instruction { op, s, n, .. } = instruction;
    let target = Some(n as Address);
    match op {
        _ if instruction.always_jumps() => Flow::Jump(target),
        Op::Jal | Op::Bltzal | Op::Bgezal => Flow::Call(target),
        _ if op.has_target() => Flow::Branch(target),
        Op::Jalr => Flow::Call(None),
        Op::Jr if s == RA => Flow::Return,
        Op::Jr | Op::Eret => Flow::Jump(None),
        Op::Syscall if matches!(service, Some(Service::Exit | Service::ExitWithStatus)) => {
            Flow::Halt
        }
        Op::Break | Op::Word => Flow::Halt,
        _ => Flow::Next,
    }
}
