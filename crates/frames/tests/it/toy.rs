//! A machine that is only big enough to give every event: one instruction a line, five registers.
//!
//! `set R N`, `add R S`, `load R N` and `store R N` (at `sp` + N), `grow N`, `call LINE`, `ret`, `halt`.

use std::sync::Arc;

use callframe_frames::{Monitor, Outline};
use machine::convention::*;
use machine::{
    Access, Addresses, Backend, Buffers, Call, Disassembly, Flow, Host, Instruction, Interpreter,
    Listing, Machine, Observer, Place, Program, Run, Signature, Stop,
};
use syntax::{Source, Sources};

const SP: Register = Register(3);
const LINK: Register = Register(4);
const WORKING: RegisterSet = RegisterSet::range(Register(0), Register(2));

static CONVENTIONS: [BuiltIn; 1] = [BuiltIn::new(
    "toy",
    "argument_registers = ['a']\nresult_registers = ['a']\npreserved = ['s']\nfixed_frames = true",
)];

static PLATFORM: Platform = Platform {
    name: "toy",
    title: "the toy",
    layout: Layout { word_bits: 32, word_size: 1, has_bytes: false },
    abi: Abi::O32,
    registers: &["a", "t", "s", "sp", "link"],
    aliases: &[],
    working: WORKING,
    general: WORKING,
    pairs: RegisterSet::EMPTY,
    stack: Stack {
        pointer: SP,
        origin: 99,
        stride: -1,
        points_at: PointsAt::LastUsed,
        capacity: 100,
        bottom: None,
    },
    frame_pointers: &[],
    link_register: Some(LINK),
    call_pushes: &[],
    allocates_locals: Party::Callee,
    words_at_return: None,
    restores: Party::Callee,
    offset: Convention::load_offset,
    choices: &[],
    conventions: &CONVENTIONS,
};

static BACKEND: Backend = Backend {
    platform: &PLATFORM,
    extensions: &[],
    is_hallmark: |_| false,
    mnemonics: Vec::new,
    dialects: &[],
    addresses: Addresses::Decimal,
    steps_by_line: false,
    lacks: &[],
    assemble: |_, _| Err(Vec::new()),
};

#[derive(Clone)]
pub struct Toy {
    listing: Listing,
    code: Vec<Vec<&'static str>>,
    registers: [Word; 5],
    memory: [Word; 100],
    pc: Address,
    steps: u64,
}

/// Runs the lines of `text`, which count from 0 and are parted by `;`, for at most `steps` steps.
pub fn run(text: &'static str, steps: u64) -> (Toy, Monitor) {
    let code: Vec<Vec<_>> = text.split(';').map(|line| line.split_whitespace().collect()).collect();
    let flow = |words: &Vec<&str>| match words[0] {
        "call" => Flow::Call(words[1].parse().ok()),
        "ret" => Flow::Return,
        "halt" => Flow::Halt,
        _ => Flow::Next,
    };
    let instructions =
        code.iter().map(|words| Instruction { span: None, flow: flow(words) }).collect();
    let listing = Listing { end: code.len() as Address, instructions, ..Listing::default() };
    let mut toy =
        Toy { listing, code, registers: [0, 0, 0, 99, -1], memory: [0; _], pc: 0, steps: 0 };
    let sources = Arc::new(Sources::from(Source::new("toy", text)));
    let outline =
        Outline::new(Arc::new(toy.clone()), sources, &BACKEND, PLATFORM.usual_convention());
    let mut monitor = Monitor::new(Arc::new(outline), &toy);
    let stop = toy.observe(&mut Buffers::new(""), monitor.observer(), steps);
    monitor.stopped(&toy, &stop);
    (toy, monitor)
}

impl Interpreter for Toy {
    const BACKEND: &'static Backend = &BACKEND;

    fn interpret<O: Observer + ?Sized>(
        &mut self,
        _: &mut dyn Host,
        observer: &mut O,
        budget: u64,
    ) -> Stop {
        for _ in 0..budget {
            let Some(words) = self.code.get(self.pc as usize).cloned() else {
                return Stop::Halted(0);
            };
            let register = |at: usize| PLATFORM.register_named(words[at]).unwrap();
            let number = || words[words.len() - 1].parse::<Word>().unwrap();
            observer.step(self.pc);
            (self.pc, self.steps) = (self.pc + 1, self.steps + 1);
            let (from, to, value) = match words[0] {
                "set" => (None, register(1), number()),
                "grow" => (None, SP, self.register(SP) - number()),
                "call" => (None, LINK, self.pc as Word),
                "add" => {
                    [1, 2].into_iter().for_each(|at| observer.uses(Place::Register(register(at))));
                    (None, register(1), self.register(register(1)) + self.register(register(2)))
                }
                "load" => {
                    let address = (self.register(SP) + number()) as Address;
                    observer.reach(SP, address, Access::Load(register(1)));
                    (Some(Place::Memory(address)), register(1), self.memory[address as usize])
                }
                "store" => {
                    let (address, value) =
                        ((self.register(SP) + number()) as Address, self.register(register(1)));
                    observer.reach(SP, address, Access::Write);
                    self.set_word(address, value);
                    observer.copy(Place::Register(register(1)), Place::Memory(address), value);
                    continue;
                }
                "ret" => {
                    self.pc = self.register(LINK) as Address;
                    observer.leave(self.pc, true);
                    observer.resume();
                    continue;
                }
                _ => return Stop::Halted(0),
            };
            self.set_register(to, value);
            match from {
                Some(from) => observer.copy(from, Place::Register(to), value),
                None => observer.write(Place::Register(to), value),
            }
            if words[0] == "call" {
                observer.call(Call::to(number() as Address));
                observer.enter(std::mem::replace(&mut self.pc, number() as Address));
            }
        }
        Stop::Paused
    }
}

impl Machine for Toy {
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
        self.registers[register.index()] = value;
    }

    fn word(&self, address: Address) -> Option<Word> {
        self.memory.get(address as usize).copied()
    }

    fn set_word(&mut self, address: Address, value: Word) -> bool {
        self.memory.get_mut(address as usize).map(|word| *word = value).is_some()
    }

    fn disassemble(&self, _: Address) -> Option<Disassembly> {
        None
    }

    fn prepare_call(&mut self, _: Address, _: u32) -> Result<(), String> {
        Err("the toy has no direct calls".into())
    }

    fn footprint(&self) -> usize {
        size_of::<Self>()
    }
}

impl Program for Toy {
    fn listing(&self) -> &Listing {
        &self.listing
    }

    fn boot(&self) -> Box<dyn Machine> {
        self.fork()
    }

    fn convention(&self) -> &'static Convention {
        PLATFORM.usual_convention()
    }

    /// Every function takes one argument.
    fn scan(&self, _: Address, _: &Convention) -> Signature {
        Signature { arity: Some(1), ..Signature::default() }
    }

    fn object_file(&self) -> Option<String> {
        None
    }
}
