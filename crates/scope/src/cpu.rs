//! The machine's state, and the loop that runs it.

use std::sync::Arc;

use library::Library;
use machine::fusion::{self, Steps, Went};
use machine::{
    Address, Backend, Disassembly, Host, Input, Interpreter, Machine, Observer, Register, Stop,
    Word,
};

use crate::convention::{OFFSET, TOP, entry_address, entry_at, stack_index};
use crate::execute::Core;
use crate::fault::{Cause, Trap};
use crate::instruction::{Instruction, Opcode};
use crate::memory::Memory;
use crate::state::{CAPACITY, Registers, State};

/// What all the machines that run one program share.
pub struct Code {
    pub instructions: Vec<Instruction>,
    pub fused: fusion::Code<Instruction>,
    /// With this many entries free, the stack has room for any one of the instructions.
    pub headroom: usize,
}

#[derive(Clone)]
pub struct Cpu {
    code: Arc<Code>,
    /// The instructions of a prepared call. They lie one past the end of the code.
    caller: Option<[Instruction; 3]>,
    state: State,
    pc: usize,
    steps: Steps,
}

impl Cpu {
    pub(crate) fn new(code: Arc<Code>, library: Library) -> Self {
        let state = State {
            registers: Registers::default(),
            stack: Vec::new(),
            memory: Memory::new(),
            input: Input::default(),
            added: 0,
            library,
        };
        Self { code, caller: None, state, pc: 0, steps: Steps::default() }
    }

    /// Runs single instructions, until `budget` is spent or the stack should grow.
    #[inline]
    fn run_singly<O: Observer + ?Sized>(
        &mut self,
        host: &mut dyn Host,
        observer: &mut O,
        budget: u64,
    ) -> Result<(), Stop> {
        self.state.reserve(self.state.registers.height.saturating_add(self.code.headroom));
        let highest = match self.state.stack.len() {
            CAPACITY => CAPACITY,
            room => room - self.code.headroom,
        };
        let code = &self.code.instructions[..];
        let targets = code.len() + 1 + self.caller.map_or(0, |caller| caller.len());
        let mut core = Core::new(&mut self.state, targets, host, observer);
        let (mut pc, mut left) = (self.pc, budget);
        let outcome = loop {
            if left == 0 || core.registers.height > highest {
                break Ok(());
            }
            let Some(instruction) = fetch(code, &self.caller, pc) else {
                break Err(Trap::from(Cause::RanOff).into());
            };
            core.observer.step(pc as Address);
            match core.execute(instruction.opcode, instruction.operands, pc) {
                Ok(Went::On) => pc += 1,
                Ok(Went::To(target)) => pc = target,
                Err(trap) => {
                    left -= u64::from(matches!(trap, Trap::Halt));
                    break Err(trap.into());
                }
            }
            left -= 1;
            if core.observer.wants_pause() {
                break Err(Stop::Paused);
            }
        };
        (self.pc, self.state.registers) = (pc, core.registers);
        self.steps.taken += budget - left;
        outcome
    }
}

#[inline(always)]
fn fetch(
    code: &[Instruction],
    caller: &Option<[Instruction; 3]>,
    pc: usize,
) -> Option<Instruction> {
    code.get(pc).or_else(|| caller.as_ref()?.get(pc.checked_sub(code.len() + 1)?)).copied()
}

impl Interpreter for Cpu {
    const BACKEND: &'static Backend = &crate::BACKEND;

    fn interpret<O: Observer + ?Sized>(
        &mut self,
        host: &mut dyn Host,
        observer: &mut O,
        budget: u64,
    ) -> Stop {
        self.steps.allow(budget);
        while self.steps.left() > 0 {
            if let Err(stop) = self.run_singly(host, observer, self.steps.left()) {
                return stop;
            }
        }
        Stop::Paused
    }

    #[inline]
    fn run_fused<O: Observer, const IS_WATCHED: bool>(
        &mut self,
        host: &mut dyn Host,
        observer: &mut O,
        budget: u64,
    ) -> u64 {
        self.steps.allow(budget);
        let Self { code, state, pc, steps, .. } = self;
        let core = Core::new(state, code.instructions.len(), host, observer);
        state.registers = code.fused.run::<_, IS_WATCHED>(core, pc, steps).registers;
        self.steps.left()
    }
}

impl Machine for Cpu {
    fn pc(&self) -> Address {
        self.pc as Address
    }

    fn steps(&self) -> u64 {
        self.steps.taken
    }

    fn fused_steps(&self) -> u64 {
        self.steps.fused
    }

    fn register(&self, register: Register) -> Word {
        let Registers { height, offset, .. } = self.state.registers;
        entry_address(if register == TOP { height as isize - 1 } else { offset }) as Word
    }

    fn set_register(&mut self, register: Register, value: Word) {
        let index = entry_at(value as Address);
        if register == TOP {
            self.state.registers.height = (index + 1).clamp(0, CAPACITY as isize) as usize;
            self.state.reserve(self.state.registers.height);
        } else if register == OFFSET {
            self.state.registers.offset = index;
        }
    }

    fn word(&self, address: Address) -> Option<Word> {
        match stack_index(address) {
            Some(index) => Some(self.state.stack.get(index).copied().unwrap_or(0)),
            None => self.state.memory.word(address),
        }
    }

    fn set_word(&mut self, address: Address, value: Word) -> bool {
        let Some(index) = stack_index(address) else {
            return self.state.memory.set_word(address, value).is_some();
        };
        self.state.reserve(index + 1);
        self.state.stack[index] = value;
        true
    }

    fn disassemble(&self, address: Address) -> Option<Disassembly> {
        let instruction = fetch(&self.code.instructions, &self.caller, address as usize)?;
        Some(Disassembly { encoding: None, text: instruction.to_string() })
    }

    fn prepare_call(&mut self, function: Address, values: u32) -> Result<(), String> {
        let calling = [(Opcode::Scope, values), (Opcode::Call, function), (Opcode::End, 0)];
        self.caller = Some(
            calling.map(|(opcode, first)| Instruction { opcode, operands: [first as Word, 0] }),
        );
        self.pc = self.code.instructions.len() + 1;
        Ok(())
    }

    fn footprint(&self) -> usize {
        let State { stack, memory, library, .. } = &self.state;
        size_of::<Self>() + size_of_val(&stack[..]) + memory.footprint() + library.footprint()
    }
}
