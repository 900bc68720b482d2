//! The machine's state, and the loop that runs it.

use std::sync::Arc;

use machine::{
    Address, Backend, Disassembly, Host, Interpreter, Machine, Observer, Register, Stop, Word,
};

use crate::datapath::{Datapath, Registers};
use crate::execute::{Control, Position};
use crate::instruction::{Instruction, Op};
use crate::memory::{GLOBAL_POINTER, Memory, STACK_START};
use crate::register::{GP, RA, SP, ZERO};
use crate::service::Services;
use crate::text::{CALLER, EXIT, Text};

#[derive(Clone)]
pub struct Cpu {
    registers: Registers,
    memory: Memory,
    services: Services,
    pc: Address,
    steps: u64,
    /// The instruction at [`CALLER`].
    caller: Option<Instruction>,
    exit_status: Option<i32>,
}

impl Cpu {
    pub(crate) fn new(memory: Memory, services: Services, pc: Address) -> Self {
        let mut registers = [0; _];
        for (register, value) in [(GP, GLOBAL_POINTER), (SP, STACK_START), (RA, EXIT)] {
            registers[register.index()] = value as Word;
        }
        Self { registers, memory, services, pc, steps: 0, caller: None, exit_status: None }
    }

    #[inline(always)]
    fn fetch(&self, text: &Text, address: Address) -> Option<Instruction> {
        let own = text.instructions.get(Text::index(address)).copied();
        own.or_else(|| self.caller.filter(|_| address == CALLER))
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
        let text = Arc::clone(&self.memory.text);
        let (mut pc, mut left) = (self.pc, budget);
        let stop = loop {
            // Jumps check their targets, so this fails only past the last instruction.
            let Some(instruction) = self.fetch(&text, pc) else { break Stop::Halted(0) };
            if left == 0 {
                break Stop::Paused;
            }
            observer.step(pc);
            let (registers, memory) = (&mut self.registers, &mut self.memory);
            let mut datapath = Datapath { registers, memory, observer };
            let at = Position { address: pc, text_length: text.instructions.len() };
            let next = match datapath.execute(instruction, at) {
                Ok(Control::Next) => Ok(pc + 4),
                Ok(Control::Jump(index)) => Ok(Text::address(index)),
                Ok(Control::Service) => self.services.perform(datapath, host).map(|()| pc + 4),
                Ok(Control::Exit) => Err(Stop::Halted(0)),
                Err(cause) => Err(cause.into()),
            };
            self.registers[ZERO.index()] = 0;
            match next {
                Ok(next) => (pc, left) = (next, left - 1),
                Err(Stop::Halted(status)) => {
                    (self.exit_status, left) = (Some(status), left - 1);
                    break Stop::Halted(status);
                }
                Err(stop) => break stop,
            }
            if observer.wants_pause() {
                break Stop::Paused;
            }
        };
        self.pc = pc;
        self.steps += budget - left;
        stop
    }
}

impl Machine for Cpu {
    fn pc(&self) -> Address {
        self.pc
    }

    fn steps(&self) -> u64 {
        self.steps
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
        self.memory.peek(address).ok()
    }

    fn set_word(&mut self, address: Address, value: Word) -> bool {
        self.memory.store(address, value).is_ok()
    }

    fn disassemble(&self, address: Address) -> Option<Disassembly> {
        let instruction = self.fetch(&self.memory.text, address)?;
        Some(Disassembly {
            encoding: Some(instruction.encode(address)),
            text: instruction.to_string(),
        })
    }

    fn prepare_call(&mut self, function: Address, _: u32) -> Result<(), String> {
        if Text::index(function) >= self.memory.text.words.len() {
            return Err(format!("there is no instruction at {function:#010x}"));
        }
        self.caller = Some(Instruction { n: function as Word, ..Instruction::new(Op::Jal) });
        (self.pc, self.exit_status) = (CALLER, None);
        Ok(())
    }

    fn footprint(&self) -> usize {
        size_of::<Self>() + self.memory.bytes()
    }
}
