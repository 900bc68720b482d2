//! The machine's state, and the loop that runs it.

use std::sync::Arc;

use machine::fusion::Code;
use machine::{
    Address, Backend, Disassembly, Host, Interpreter, Machine, Observer, Register, Stop, Word,
};
use system::{Bus, Manner, Memory, Processor, Progress, Registers, Services};

use crate::datapath::Datapath;
use crate::delay::Jump;
use crate::exception::Coprocessor;
use crate::execute::{Control, Position};
use crate::fault::{Cause, NarrowData};
use crate::fuse::{self, Member};
use crate::instruction::{Instruction, Op};
use crate::register::{RA, V0, ZERO};
use crate::service;
use crate::text::{CALLER, EXIT, Text};

#[derive(Clone)]
pub struct Cpu {
    registers: Registers,
    coprocessor: Coprocessor,
    text: Arc<Text>,
    fused: Arc<Code<Member>>,
    memory: Memory,
    services: Services,
    progress: Progress,
    /// The jump in whose delay slot `pc` stands.
    jump: Option<Jump>,
    /// The instruction at [`CALLER`].
    caller: Option<Instruction>,
    /// Whether `$v0` is the exit status when `main` returns, as in C.
    pub(crate) main_gives_status: bool,
    pub(crate) narrow_data: Arc<[NarrowData]>,
}

impl Cpu {
    pub(crate) fn new(text: Arc<Text>, memory: Memory, services: Services, pc: Address) -> Self {
        let mut registers = [0; _];
        registers[RA.index()] = EXIT as Word;
        Self {
            registers,
            coprocessor: Coprocessor::new(services.console.manner == Manner::Spim),
            fused: Arc::new(fuse::code(&text)),
            text,
            memory,
            services,
            progress: Progress { pc, ..Progress::default() },
            jump: None,
            caller: None,
            main_gives_status: false,
            narrow_data: Arc::default(),
        }
    }

    /// An instruction of the kernel, or the call from outside the program.
    #[cold]
    fn beyond_end(&self, index: usize) -> Option<&Instruction> {
        match index == Text::index(CALLER) {
            true => self.caller.as_ref(),
            false => self.text.plain.get(index).filter(|_| index != self.text.end),
        }
    }

    /// Runs what the datapath alone cannot: a jump with a delay slot, or the work of a handler.
    /// Gives the position of the next instruction.
    #[inline(never)]
    fn run_rare<O: Observer + ?Sized>(
        &mut self,
        at: Position,
        observer: &mut O,
    ) -> Result<usize, Stop> {
        let index = Text::index(at.address);
        let (i, coprocessor) = (self.text.instructions[index], &mut self.coprocessor);
        let (registers, memory) = (&mut self.registers, &mut self.memory);
        let mut datapath = Datapath::new(registers, memory, observer);
        match i.op {
            Op::Word => return self.raise(Cause::NoInstruction(i.n), index),
            Op::Mfc0 => datapath.write(i.d, coprocessor.registers[i.n as usize]),
            Op::Mtc0 => coprocessor.registers[i.n as usize] = datapath.read(i.t),
            Op::Eret => {
                let control = at.jump(coprocessor.resume())?;
                return self.follow(control, index);
            }
            _ => {
                self.jump = Jump::decide(i.op, i, at.address, datapath)?;
                return Ok(if self.jump.is_some() { index + 1 } else { index + 2 });
            }
        }
        Ok(index + 1)
    }

    /// Lands a jump, in the same step as its delay slot.
    fn land<O: Observer + ?Sized>(&mut self, jump: Jump, observer: &mut O) -> Result<usize, Stop> {
        let control = jump.land(self.text.plain.len(), observer).map_err(Stop::from);
        let next = control.and_then(|control| self.follow(control, Text::index(jump.slot)));
        if let Err(stop) = &next {
            // The jump is responsible, and its slot counts as a step even if it faults.
            self.progress.pc = jump.slot - 4;
            self.progress.steps.taken += u64::from(!matches!(stop, Stop::Halted(_)));
        }
        next
    }

    /// The position that a jump leads to, from the one at `index`.
    fn follow(&self, control: Control, index: usize) -> Result<usize, Stop> {
        match control {
            Control::Jump(target) => Ok(target),
            Control::Exit => Err(self.exit()),
            _ => Ok(index + 1),
        }
    }

    #[cold]
    fn exit(&self) -> Stop {
        Stop::Halted(if self.main_gives_status { self.registers[V0.index()] } else { 0 })
    }

    /// Gives the position of the program's handler, if it has one for this fault. A fault in the
    /// handler itself would repeat for ever, so it stops the machine.
    #[cold]
    fn raise(&mut self, cause: Cause, index: usize) -> Result<usize, Stop> {
        if let Some(handler) = self.text.handler.filter(|_| index < self.text.end) {
            let (instruction, address) = (self.text.instructions[index], Text::address(index));
            if self.coprocessor.raise(cause, instruction, address, self.jump.is_some()) {
                self.jump = None;
                return Ok(handler);
            }
        }
        Err(cause.stop(&self.narrow_data))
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
        let index = Text::index(self.progress.pc);
        self.text.plain[..self.text.end].get(index).or_else(|| self.beyond_end(index)).copied()
    }

    #[inline]
    fn step<O: Observer + ?Sized>(
        &mut self,
        instruction: Instruction,
        host: &mut dyn Host,
        observer: &mut O,
    ) -> Result<Address, Stop> {
        let at = Position { address: self.progress.pc, text_length: self.text.plain.len() };
        let (index, is_in_slot) = (Text::index(at.address), self.jump.is_some());
        let mut datapath = Datapath::new(&mut self.registers, &mut self.memory, observer);
        let next = match datapath.execute(instruction.op, instruction, at) {
            Ok(Control::Next) => Ok(index + 1),
            Ok(Control::Jump(target)) => Ok(target),
            Ok(Control::Service) => match service::numbered(datapath.read(V0)) {
                Ok(service) => service::perform(service, &mut self.services, datapath, host)
                    .map(|()| index + 1),
                Err(cause) => self.raise(cause, index),
            },
            Ok(Control::Rare) => self.run_rare(at, observer),
            Ok(Control::Exit) => Err(self.exit()),
            Err(cause) => self.raise(cause, index),
        };
        self.registers[ZERO.index()] = 0;
        let mut next = next?;
        if is_in_slot && let Some(jump) = self.jump.take() {
            next = self.land(jump, observer)?;
        }
        Ok(Text::address(next))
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
        if self.progress.exit_status.is_none() && self.jump.is_none() {
            let Self {
                fused, text, registers, memory, progress: Progress { pc, steps, .. }, ..
            } = self;
            let core = fuse::Core::new(registers, memory.resident(), text, observer);
            let mut index = Text::index(*pc);
            self.jump = fused.run::<_, IS_WATCHED>(core, &mut index, steps).jump;
            *pc = Text::address(index);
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
        let index = Text::index(address);
        let instruction = self.text.instructions.get(index).or_else(|| self.beyond_end(index))?;
        Some(Disassembly {
            encoding: Some(instruction.encode(address)),
            text: instruction.to_string(),
        })
    }

    fn prepare_call(&mut self, function: Address, _: u32) -> Result<(), String> {
        if Text::index(function) >= self.text.words.len() {
            return Err(format!("there is no instruction at {function:#010x}"));
        }
        self.caller = Some(Instruction { n: function as Word, ..Instruction::new(Op::Jal) });
        (self.progress.pc, self.progress.exit_status) = (CALLER, None);
        (self.jump, self.main_gives_status) = (None, false);
        Ok(())
    }

    fn footprint(&self) -> usize {
        size_of::<Self>() + self.memory.footprint()
    }
}
