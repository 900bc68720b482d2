//! The machine's state, and the loop that runs it.

use std::sync::Arc;

use machine::fusion::{Code, Steps, Went};
use machine::{
    Address, Backend, Disassembly, Host, Interpreter, Machine, Observer, Register, Stop, Word,
};

use crate::access::Core;
use crate::convention::WORDS;
use crate::devices::Devices;
use crate::fault::{Cause, Clues, Trap};
use crate::fuse;
use crate::image::{Decoded, Program};
use crate::instruction::{Instruction, Opcode, Reg, disassemble};
use crate::state::{Memory, Registers, State};

/// A prepared call and its halt take the last two words.
const CALLER: usize = WORDS - 2;

#[derive(Clone)]
pub struct Cpu {
    pc: usize,
    state: State,
    decoded: Arc<[Decoded]>,
    /// Shared with other machines until this one overwrites its code.
    fused: Arc<Code<Instruction>>,
    /// The source line of each instruction.
    lines: Arc<[usize]>,
    /// After a fault outside the code, the place where control left it.
    blamed: Option<usize>,
    steps: Steps,
}

impl Cpu {
    pub(crate) fn new(program: &Program) -> Self {
        let (words, code_end) = (&program.image.words, program.image.statements.len());
        let mut memory = Box::new([0; WORDS]);
        memory[..words.len()].copy_from_slice(words);
        let mut registers = Registers::default();
        registers.general[Reg::Sp as usize] = words.len() as Word - 1;
        registers.general[Reg::Fp as usize] = code_end as Word - 1;
        let state = State {
            registers,
            memory,
            devices: Devices::new(&program.image.paths, program.library.clone()),
            clues: Clues::default(),
            code_end,
            heap: WORDS..WORDS,
            exits_from_fp: program.exits_from_fp,
            guards_code: program.guards_code,
            overwritten: Vec::new(),
        };
        let (fused, lines) = (program.fused.clone(), program.lines.clone());
        Self {
            pc: 0,
            state,
            decoded: program.decoded.clone(),
            fused,
            lines,
            blamed: None,
            steps: Steps::default(),
        }
    }

    /// Fetches, decodes and runs at most `budget` instructions, one at a time.
    #[inline]
    fn run_singly<O: Observer + ?Sized>(
        &mut self,
        host: &mut dyn Host,
        observer: &mut O,
        budget: u64,
    ) -> Result<(), Trap> {
        let mut core = Core::<O, false>::new(&mut self.state, host, observer);
        let (mut pc, mut left) = (self.pc, budget);
        let outcome = loop {
            if left == 0 {
                break Ok(());
            }
            let Ok(word) = core.word(pc as Word).map(|it| it.0) else {
                break Err(Cause::EndOfMemory.into());
            };
            core.observer.step(pc as Address);
            let instruction = match self.decoded.get(pc) {
                Some((loaded, instruction)) if *loaded == word => instruction,
                _ => &Instruction::decode(word),
            };
            let &Some(Instruction { opcode, rj, mode, ri, address }) = instruction else {
                break Err(Cause::NoInstruction { address: pc, word }.into());
            };
            match core.execute(opcode, rj, mode, ri, address, pc) {
                Ok(Went::On) => pc += 1,
                Ok(Went::To(target)) => {
                    core.clues.note_jump(pc, target, core.code_end);
                    pc = target;
                }
                Err(trap) => {
                    left -= u64::from(matches!(trap, Trap::Halt));
                    break Err(trap);
                }
            }
            left -= 1;
            if core.observer.wants_pause() {
                break Err(Stop::Paused.into());
            }
        };
        (self.pc, self.state.registers) = (pc, core.registers);
        self.steps.taken += budget - left;
        self.forget_overwritten();
        outcome
    }

    #[inline]
    fn forget_overwritten(&mut self) {
        while let Some(address) = self.state.overwritten.pop() {
            fuse::forget(&mut self.fused, address);
        }
    }

    #[cold]
    fn explain(&mut self, cause: Cause) -> Stop {
        let State { clues, code_end, .. } = self.state;
        let mut fault = cause.fault(self.state.registers.general[Reg::Sp as usize]);
        if self.pc >= code_end {
            self.blamed = Some(clues.jump_out.map_or(code_end, |(from, _)| from));
            fault = clues.outside_code(cause);
        }
        if let Some(exit) = clues.stray_exit {
            fault = fault.help(exit.help(&match self.lines.get(exit.address) {
                Some(line) => format!("on line {line}"),
                None => format!("at address {}", exit.address),
            }));
        }
        fault.into()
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
        /// Bounds the list of overwritten instructions.
        const MOST_SINGLY: u64 = 1 << 16;
        self.steps.allow(budget);
        self.blamed = None;
        while self.steps.left() > 0 {
            match self.run_singly(host, observer, self.steps.left().min(MOST_SINGLY)) {
                Ok(()) | Err(Trap::Declined) => {}
                Err(Trap::Halt) => return Stop::Halted(0),
                Err(Trap::Fault(cause)) => return self.explain(cause),
                Err(Trap::Host(stop)) => return stop,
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
        let Self { fused, state, pc, steps, .. } = self;
        let core = Core::<O, true>::new(state, host, observer);
        state.registers = fused.run::<_, IS_WATCHED>(core, pc, steps).registers;
        self.steps.left()
    }
}

impl Machine for Cpu {
    fn pc(&self) -> Address {
        self.blamed.unwrap_or(self.pc) as Address
    }

    fn steps(&self) -> u64 {
        self.steps.taken
    }

    fn fused_steps(&self) -> u64 {
        self.steps.fused
    }

    fn register(&self, register: Register) -> Word {
        self.state.registers.general[register.index()]
    }

    fn set_register(&mut self, register: Register, value: Word) {
        self.state.registers.general[register.index()] = value;
    }

    fn word(&self, address: Address) -> Option<Word> {
        self.state.memory.get(address as usize).copied()
    }

    fn set_word(&mut self, address: Address, value: Word) -> bool {
        let Some(word) = self.state.memory.get_mut(address as usize) else { return false };
        *word = value;
        fuse::forget(&mut self.fused, address as usize);
        true
    }

    fn disassemble(&self, address: Address) -> Option<Disassembly> {
        let word = self.word(address)?;
        Some(Disassembly { encoding: Some(word as u32), text: disassemble(word) })
    }

    fn prepare_call(&mut self, function: Address, _: u32) -> Result<(), String> {
        let top = self.state.registers.general[Reg::Sp as usize].max(self.state.code_end as Word);
        let target = i16::try_from(function).ok().filter(|_| top < CALLER as Word - 2);
        let target = target.ok_or("the program leaves no room in memory for a call")?;
        let calling = [Instruction::on_stack(Opcode::Call, target), Instruction::HALT];
        self.state.memory[CALLER..].copy_from_slice(&calling.map(Instruction::encode));
        self.pc = CALLER;
        Ok(())
    }

    fn footprint(&self) -> usize {
        size_of::<Self>() + size_of::<Memory>() + self.state.devices.library.footprint()
    }
}
