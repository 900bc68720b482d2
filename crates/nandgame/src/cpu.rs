//! The machine's state, and the loop that runs it.

use std::sync::{Arc, OnceLock};

use library::Library;
use machine::fusion::{Code, Steps, Went};
use machine::{
    Address, Backend, Call, Disassembly, Host, Input, Interpreter, Machine, Observer, Register,
    Stop, Word,
};

use crate::convention::{A, SCREEN};
use crate::execute::{Core, RAM_WORDS, Ram, SP_CELL, TARGET_CELL, cell_of, signed};
use crate::fault::Cause;
use crate::fuse::{self, Member};
use crate::guest::HEAP_START;
use crate::instruction::Instruction;
use crate::ports::{Devices, Keyboard};
use crate::rom::{Harness, Mark, Opening, Rom, Slot, Transfer};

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
        let fused = self.fused.get_or_init(|| fuse::code(rom));
        steps.allow(budget);
        let stop = loop {
            let (before, mut position) = (steps.taken, pc.into());
            match observer.watches() {
                true => fuse::watch(fused, rom, &mut core, &mut position, steps, observer),
                false => fuse::run(fused, rom, &mut core, &mut position, steps),
            }
            pc = position as u16;
            if steps.taken > before && observer.wants_pause() {
                break Stop::Paused;
            }
            let Some(slot) = rom.fetch(pc) else {
                pc = rom.end;
                break Stop::Halted(0);
            };
            if steps.left() == 0 {
                break Stop::Paused;
            }
            let next = match step(&mut core, pc, slot, &mut devices, observer) {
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
}

/// Runs one instruction, between the events that its mark calls for. Gives the next one's address.
#[inline(always)]
fn step<O: Observer + ?Sized>(
    core: &mut Core,
    address: u16,
    slot: &Slot,
    devices: &mut Devices,
    observer: &mut O,
) -> Result<u16, Stop> {
    let rom = devices.rom;
    observer.step(address.into());
    let mut is_return = false;
    if let Some(mark) = &slot.mark {
        open(core, mark, observer)?;
        is_return = mark.jump == Some(Transfer::Leave) && core.would_jump(slot.instruction);
        if is_return {
            // A player's CALL may put its return label anywhere after its jump.
            observer.leave(rom.mark(core.a).tail.map_or(core.a, |tail| tail.start).into(), true);
        }
    }
    let went = core.execute(slot.instruction, is_return, devices, observer)?;
    let next = match went {
        Went::On => address.wrapping_add(1),
        Went::To(target) => target as u16,
    };
    if let Some(mark) = &slot.mark {
        if mark.jump == Some(Transfer::Enter) && went != Went::On {
            observer.enter(Address::from(address) + 1);
        } else if mark.tail.is_some_and(|tail| tail.end == next)
            || (is_return && ends_call_without_tail(rom, next))
        {
            observer.resume();
        }
    }
    Ok(next)
}

/// Checks and announces the expansion that starts here, if one does.
#[inline(always)]
fn open<O: Observer + ?Sized>(core: &Core, mark: &Mark, observer: &mut O) -> Result<(), Cause> {
    let sp = core.cell(SP_CELL);
    if mark.needs_stack && sp == 0 {
        return Err(Cause::NoStack);
    }
    match mark.opens {
        Some(Opening::Call { .. } | Opening::CallPointer { .. }) if u32::from(sp) >= SCREEN => {
            return Err(Cause::CallOnFullStack { sp });
        }
        Some(Opening::Call { target, values }) => {
            observer.call(Call { target: target.into(), values: values.map(u32::from), links: 0 });
        }
        Some(Opening::CallPointer { values }) => {
            let target = core.cell(TARGET_CELL).into();
            if target == 0 {
                return Err(Cause::NullCall);
            }
            observer.call(Call { target, values: values.map(u32::from), links: 0 });
        }
        Some(Opening::Reach { pointer, index, access }) => {
            let base = cell_of(pointer).map_or(0, |cell| core.cell(cell));
            observer.reach(pointer, base.wrapping_add(index).into(), access);
        }
        None => {}
    }
    Ok(())
}

/// Whether `address` follows a CALL whose jump is its last instruction.
fn ends_call_without_tail(rom: &Rom, address: u16) -> bool {
    rom.mark(address).tail.is_none()
        && rom.mark(address.wrapping_sub(1)).jump == Some(Transfer::Enter)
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
