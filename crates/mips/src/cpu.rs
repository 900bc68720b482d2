//! The machine's state, and the loop that runs it.

use std::sync::Arc;

use machine::fusion::{Code, Steps};
use machine::{
    Address, Backend, Disassembly, Host, Interpreter, Machine, Observer, Register, Stop, Word,
};
use system::{Bus, Manner, Memory, Registers, Services};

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
    pc: Address,
    steps: Steps,
    /// The jump in whose delay slot `pc` stands.
    jump: Option<Jump>,
    /// The instruction at [`CALLER`].
    caller: Option<Instruction>,
    exit_status: Option<i32>,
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
            pc,
            steps: Steps::default(),
            jump: None,
            caller: None,
            exit_status: None,
            main_gives_status: false,
            narrow_data: Arc::default(),
        }
    }

    /// Runs at most `budget` instructions, one at a time. It stops early at a delay slot.
    #[inline]
    fn run_singly<O: Observer + ?Sized>(
        &mut self,
        text: &Text,
        host: &mut dyn Host,
        observer: &mut O,
        budget: u64,
    ) -> Result<(), Stop> {
        let (code, text_length) = (&text.plain[..text.end], text.plain.len());
        let (mut index, mut left, mut budget) = (Text::index(self.pc), budget, budget);
        let outcome = loop {
            // Jumps check their targets, so this fails only past the last instruction.
            let Some(&instruction) = code.get(index).or_else(|| self.beyond_end(index)) else {
                break Err(Stop::Halted(0));
            };
            if left == 0 {
                break Ok(());
            }
            let at = Position { address: Text::address(index), text_length };
            observer.step(at.address);
            let (registers, memory) = (&mut self.registers, &mut self.memory);
            let mut datapath = Datapath::new(registers, memory, observer);
            let ending = match datapath.execute(instruction.op, instruction, at) {
                Ok(Control::Next) => Ok(index + 1),
                Ok(Control::Jump(target)) => Ok(target),
                Ok(Control::Service) => match service::numbered(datapath.read(V0)) {
                    Ok(service) => service::perform(service, &mut self.services, datapath, host)
                        .map(|()| index + 1),
                    Err(cause) => self.raise(cause, index),
                },
                Ok(Control::Rare) => {
                    // This is the last step, since a jump may wait after it.
                    (budget, left) = (budget - left + 1, 1);
                    self.run_rare(at, observer)
                }
                Ok(Control::Exit) => Err(self.exit()),
                Err(cause) => self.raise(cause, index),
            };
            self.registers[ZERO.index()] = 0;
            match ending {
                Ok(next) => (index, left) = (next, left - 1),
                Err(Stop::Halted(status)) => {
                    (self.exit_status, left) = (Some(status), left - 1);
                    break Err(Stop::Halted(status));
                }
                Err(stop) => break Err(stop),
            }
            if observer.wants_pause() {
                break Err(Stop::Paused);
            }
        };
        self.pc = Text::address(index);
        self.steps.taken += budget - left;
        outcome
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

    /// Runs a delay slot, and lands its jump in the same step.
    fn run_slot<O: Observer + ?Sized>(
        &mut self,
        text: &Text,
        host: &mut dyn Host,
        observer: &mut O,
        budget: u64,
    ) -> Result<(), Stop> {
        let before = self.steps.taken;
        let outcome = self.run_singly(text, host, observer, budget.min(1));
        let has_run = self.steps.taken > before && self.exit_status.is_none();
        let Some(jump) = self.jump.take_if(|_| has_run) else { return outcome };
        let landing = jump.land(text.plain.len(), observer).map_err(Stop::from);
        match landing.and_then(|control| self.follow(control, Text::index(jump.slot))) {
            Ok(index) => self.pc = Text::address(index),
            Err(stop) => {
                // The jump is responsible, and not its slot.
                self.pc = jump.slot - 4;
                if let Stop::Halted(status) = stop {
                    self.exit_status = Some(status);
                }
                return Err(stop);
            }
        }
        if observer.wants_pause() { Err(Stop::Paused) } else { Ok(()) }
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

impl Interpreter for Cpu {
    const BACKEND: &'static Backend = &crate::BACKEND;

    fn interpret<O: Observer + ?Sized>(
        &mut self,
        host: &mut dyn Host,
        observer: &mut O,
        budget: u64,
    ) -> Stop {
        if let Some(status) = self.exit_status {
            return Stop::Halted(status);
        }
        let text = Arc::clone(&self.text);
        self.steps.allow(budget);
        loop {
            let left = self.steps.left();
            let outcome = match self.jump {
                Some(_) => self.run_slot(&text, host, observer, left),
                None => self.run_singly(&text, host, observer, left),
            };
            match outcome {
                Ok(()) if self.steps.left() == 0 => return Stop::Paused,
                Ok(()) => {}
                Err(stop) => return stop,
            }
        }
    }

    #[inline]
    fn run_fused<O: Observer, const IS_WATCHED: bool>(
        &mut self,
        _: &mut dyn Host,
        observer: &mut O,
        budget: u64,
    ) -> u64 {
        self.steps.allow(budget);
        if self.exit_status.is_none() && self.jump.is_none() {
            let Self { fused, text, registers, memory, pc, steps, .. } = self;
            let core = fuse::Core::new(registers, memory.resident(), text, observer);
            let mut index = Text::index(*pc);
            self.jump = fused.run::<_, IS_WATCHED>(core, &mut index, steps).jump;
            *pc = Text::address(index);
        }
        self.steps.left()
    }
}

impl Machine for Cpu {
    fn pc(&self) -> Address {
        self.pc
    }

    fn steps(&self) -> u64 {
        self.steps.taken
    }

    fn fused_steps(&self) -> u64 {
        self.steps.fused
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
        (self.pc, self.exit_status) = (CALLER, None);
        (self.jump, self.main_gives_status) = (None, false);
        Ok(())
    }

    fn footprint(&self) -> usize {
        size_of::<Self>() + self.memory.footprint()
    }
}
