//! The machine's state, and the loop that runs it.

use std::sync::Arc;

use machine::fusion::Code;
use machine::{
    Address, Backend, Disassembly, Host, Interpreter, Machine, Observer, Register, Request, Stop,
    Word,
};
use system::{BadAccess, Bus, Memory, Processor, Progress, Registers, Services};

use crate::csr::Csr;
use crate::datapath::Datapath;
use crate::dialect::Dialect;
use crate::fault::Cause;
use crate::fuse;
use crate::instruction::{Instruction, Op};
use crate::register::{A0, RA, ZERO};
use crate::text::{Control, Text};
use crate::{service, venus};

#[derive(Clone)]
pub struct Cpu {
    registers: Registers,
    text: Arc<Text>,
    fused: Arc<Code<Instruction>>,
    memory: Memory,
    services: Services,
    progress: Progress,
    /// A call from outside the program.
    caller: Option<Instruction>,
}

impl Cpu {
    pub(crate) fn new(text: Arc<Text>, memory: Memory, services: Services, pc: Address) -> Self {
        let (mut registers, fused) = ([0; _], Arc::new(fuse::code(&text)));
        registers[RA.index()] = text.extent.exit() as Word;
        Self {
            registers,
            text,
            fused,
            memory,
            services,
            progress: Progress { pc, ..Progress::default() },
            caller: None,
        }
    }

    /// Carries out `ecall`, `ebreak` or the reading of a counter.
    #[inline(never)]
    fn request<O: Observer + ?Sized>(
        &mut self,
        index: usize,
        host: &mut dyn Host,
        observer: &mut O,
    ) -> Result<(), Stop> {
        let (i, dialect) = (self.text.instructions[index], self.text.dialects[index]);
        let mut datapath = Datapath::new(&mut self.registers, &mut self.memory, observer);
        match (i.op, dialect) {
            (Op::Ecall, Dialect::Venus) => venus::perform(&mut self.services, datapath, host),
            (Op::Ecall, _) => service::perform(&mut self.services, datapath, host),
            (Op::Ebreak, Dialect::Venus) => Ok(()),
            (Op::Ebreak, _) => Err(Cause::Break.into()),
            _ => {
                let steps = self.progress.steps.taken;
                let count = match Csr::from_repr(i.n) {
                    Some(Csr::Time) => host.ask(Request::Clock)?.number(),
                    Some(Csr::Timeh) => host.ask(Request::Clock)?.number() >> 32,
                    Some(Csr::Cycle | Csr::Instret) => steps as i64,
                    _ => steps as i64 >> 32,
                };
                datapath.write(i.d, count as Word);
                Ok(())
            }
        }
    }

    #[cold]
    fn outside(&self, index: usize) -> Option<&Instruction> {
        let extent = self.text.extent;
        self.caller.as_ref().filter(|_| index == extent.index(extent.caller()))
    }
}

impl Processor for Cpu {
    type Instruction = Instruction;

    #[inline]
    fn progress(&mut self) -> &mut Progress {
        &mut self.progress
    }

    #[inline]
    fn fetch(&self) -> Option<Instruction> {
        let index = self.text.extent.index(self.progress.pc);
        self.text.instructions.get(index).or_else(|| self.outside(index)).copied()
    }

    #[inline]
    fn step<O: Observer + ?Sized>(
        &mut self,
        instruction: Instruction,
        host: &mut dyn Host,
        observer: &mut O,
    ) -> Result<Address, Stop> {
        let (pc, extent) = (self.progress.pc, self.text.extent);
        let index = extent.index(pc);
        let mut datapath = Datapath::new(&mut self.registers, &mut self.memory, observer);
        let next = match datapath.execute(instruction.op, instruction, pc, extent) {
            Ok(Control::Next) => Ok(index + 1),
            Ok(Control::Jump(target)) => Ok(target),
            Ok(Control::Request) => self.request(index, host, observer).map(|()| index + 1),
            // What `main` returns is its status.
            Ok(Control::Exit) if self.caller.is_none() => Err(Stop::Halted(self.register(A0))),
            Ok(Control::Exit) => Err(Stop::Halted(0)),
            Err(Cause::Memory(BadAccess::MisalignedWord(_) | BadAccess::MisalignedHalf(_)))
                if self.text.dialects[index] != Dialect::Rars =>
            {
                datapath.access_unaligned(instruction).map(|()| index + 1).map_err(Stop::from)
            }
            Err(cause) => Err(cause.into()),
        };
        self.registers[ZERO.index()] = 0;
        Ok(extent.address(next?))
    }
}

impl Interpreter for Cpu {
    const BACKEND: &'static Backend = &crate::BACKEND;

    fn interpret<O: Observer + ?Sized>(
        &mut self,
        host: &mut dyn Host,
        observer: &mut O,
        budget: u64,
    ) -> Stop {
        system::interpret(self, host, observer, budget)
    }

    #[inline]
    fn run_fused<O: Observer, const IS_WATCHED: bool>(
        &mut self,
        _: &mut dyn Host,
        observer: &mut O,
        budget: u64,
    ) -> u64 {
        self.progress.steps.allow(budget);
        if self.progress.exit_status.is_none() {
            let Self {
                fused, text, registers, memory, progress: Progress { pc, steps, .. }, ..
            } = self;
            let (text, mut index) = (text.extent, text.extent.index(*pc));
            let core = fuse::Core { registers, memory: memory.resident(), text, observer };
            fused.run::<_, IS_WATCHED>(core, &mut index, steps);
            *pc = text.address(index);
        }
        self.progress.steps.left()
    }
}

impl Machine for Cpu {
    fn pc(&self) -> Address {
        self.progress.pc
    }

    fn steps(&self) -> u64 {
        self.progress.steps.taken
    }

    fn fused_steps(&self) -> u64 {
        self.progress.steps.fused
    }

    fn register(&self, register: Register) -> Word {
        self.registers[register.index()]
    }

    fn set_register(&mut self, register: Register, value: Word) {
        if register != ZERO {
            self.registers[register.index()] = value;
        }
    }

    fn word(&self, address: Address) -> Option<Word> {
        self.memory.peek(address).ok().map(Word::from_le_bytes)
    }

    fn set_word(&mut self, address: Address, value: Word) -> bool {
        self.memory.claim(address).map(|cell| *cell = value.to_le_bytes()).is_ok()
    }

    fn disassemble(&self, address: Address) -> Option<Disassembly> {
        let index = self.text.extent.index(address);
        let instruction = self.text.instructions.get(index).or_else(|| self.outside(index))?;
        // A call from outside may be further than any word could say.
        let encoding = self.text.words.get(index).copied();
        Some(Disassembly { encoding, text: instruction.to_string() })
    }

    fn prepare_call(&mut self, function: Address, _: u32) -> Result<(), String> {
        let extent = self.text.extent;
        if extent.index(function) >= extent.length {
            return Err(format!("there is no instruction at {function:#010x}"));
        }
        self.caller = Some(Instruction { d: RA, n: function as Word, ..Instruction::new(Op::Jal) });
        (self.progress.pc, self.progress.exit_status) = (extent.caller(), None);
        Ok(())
    }

    fn footprint(&self) -> usize {
        size_of::<Self>() + self.memory.footprint()
    }
}
