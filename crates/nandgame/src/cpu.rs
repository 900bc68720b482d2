//! The machine's state, and the loop that runs it.

use std::sync::{Arc, OnceLock};

use library::Library;
use machine::fusion::{Code, Steps};
use machine::{
    Address, Backend, Disassembly, Host, Input, Interpreter, Machine, Observer, Register, Stop,
    Word,
};

use crate::convention::A;
use crate::devices::{Devices, Keyboard};
use crate::execute::{Core, RAM_WORDS, Ram, cell_of, signed};
use crate::fuse::{self, Fused, Member};
use crate::guest::HEAP_START;
use crate::instruction::Instruction;
use crate::marked;
use crate::rom::{Harness, Rom};

#[derive(Clone)]
pub struct Cpu {
    a: u16,
    d: u16,
    pc: u16,
    ram: Box<Ram>,
    rom: Arc<Rom>,
    fused: Arc<OnceLock<Code<Member>>>,
    /// Or why the program's CALL cannot be expanded.
    harness: Arc<Result<Harness, String>>,
    input: Input,
    keyboard: Keyboard,
    library: Library,
    heap_end: Address,
    steps: Steps,
}

impl Cpu {
    pub(crate) fn new(
        rom: Arc<Rom>,
        harness: Arc<Result<Harness, String>>,
        library: Library,
    ) -> Self {
        let ram = vec![0; RAM_WORDS].try_into().expect("the length is that of `Ram`");
        let (input, keyboard) = Default::default();
        let heap_end = HEAP_START;
        let (fused, steps) = Default::default();
        Self {
            a: 0,
            d: 0,
            pc: 0,
            ram,
            rom,
            fused,
            harness,
            input,
            keyboard,
            library,
            heap_end,
            steps,
        }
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
        let rom = &*self.rom;
        let mut core = Core { a: self.a, d: self.d, ram: &mut self.ram };
        let mut devices = Devices {
            host,
            input: &mut self.input,
            keyboard: &mut self.keyboard,
            library: &mut self.library,
            heap_end: &mut self.heap_end,
            rom,
        };
        let (mut pc, steps) = (self.pc, &mut self.steps);
        steps.allow(budget);
        let stop = loop {
            let Some(slot) = rom.fetch(pc) else {
                pc = rom.end;
                break Stop::Halted(0);
            };
            if steps.left() == 0 {
                break Stop::Paused;
            }
            observer.step(pc.into());
            let next = match marked::step(&mut core, pc, slot, rom, &mut devices, observer) {
                Ok(next) => next,
                Err(stop) => break stop,
            };
            steps.taken += 1;
            if rom.spins(pc, next)
                && matches!(slot.instruction, Instruction::Compute(jump) if jump.is_idle())
            {
                break Stop::Halted(0);
            }
            pc = next;
            if observer.wants_pause() {
                break Stop::Paused;
            }
        };
        (self.a, self.d, self.pc) = (core.a, core.d, pc);
        stop
    }

    #[inline]
    fn run_fused<O: Observer, const IS_WATCHED: bool>(
        &mut self,
        _: &mut dyn Host,
        observer: &mut O,
        budget: u64,
    ) -> u64 {
        self.steps.allow(budget);
        let code = self.fused.get_or_init(|| fuse::code(&self.rom));
        let (core, mut pc) = (Core { a: self.a, d: self.d, ram: &mut self.ram }, self.pc.into());
        let fused = Fused::new(core, &self.rom, observer);
        let Core { a, d, .. } = code.run::<_, IS_WATCHED>(fused, &mut pc, &mut self.steps).core;
        (self.a, self.d, self.pc) = (a, d, pc as u16);
        self.steps.left()
    }
}

impl Machine for Cpu {
    fn pc(&self) -> Address {
        self.pc.into()
    }

    fn steps(&self) -> u64 {
        self.steps.taken
    }

    fn fused_steps(&self) -> u64 {
        self.steps.fused
    }

    fn register(&self, register: Register) -> Word {
        signed(match cell_of(register) {
            Some(cell) => self.ram[usize::from(cell)],
            None if register == A => self.a,
            None => self.d,
        })
    }

    fn set_register(&mut self, register: Register, value: Word) {
        *match cell_of(register) {
            Some(cell) => &mut self.ram[usize::from(cell)],
            None if register == A => &mut self.a,
            None => &mut self.d,
        } = value as u16;
    }

    fn word(&self, address: Address) -> Option<Word> {
        self.ram.get(address as usize).copied().map(signed)
    }

    fn set_word(&mut self, address: Address, value: Word) -> bool {
        self.ram.get_mut(address as usize).map(|word| *word = value as u16).is_some()
    }

    fn disassemble(&self, address: Address) -> Option<Disassembly> {
        let instruction = self.rom.slots.get(address as usize)?.instruction;
        Some(Disassembly {
            encoding: Some(instruction.encode().into()),
            text: instruction.to_string(),
        })
    }

    fn prepare_call(&mut self, function: Address, values: u32) -> Result<(), String> {
        let harness = self.harness.as_ref().as_ref().map_err(String::clone)?;
        let constant = |value: u32| {
            let fitting = u16::try_from(value).ok().filter(|&v| v <= Instruction::LARGEST_CONSTANT);
            fitting.ok_or_else(|| format!("`CALL` cannot take {value}, which is over 15 bits"))
        };
        self.rom = Arc::new(harness.attach(&self.rom, constant(function)?, constant(values)?));
        (self.pc, self.fused) = (harness.entry, Arc::default());
        Ok(())
    }

    fn footprint(&self) -> usize {
        size_of::<Self>() + size_of::<Ram>() + self.library.footprint()
    }
}
