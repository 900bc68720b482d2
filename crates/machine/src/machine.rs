//! The one interface through which tools see a machine.

use std::any::Any;

use convention::Layout;

use crate::{Address, Backend, FUSES, Host, Observer, Register, Stop, Unobserved, Word};

/// A machine with a program in it.
pub trait Machine: Run + Any + Send {
    /// The next instruction to run. After a halt or a fault it is the instruction responsible;
    /// after running off the end of the code it is [`Listing::end`](crate::Listing::end).
    fn pc(&self) -> Address;

    /// How many instructions have completed. One that faults or waits does not count.
    fn steps(&self) -> u64;

    /// How many of those took no dispatch of their own. Only a debug build counts them, for tests.
    fn fused_steps(&self) -> u64 {
        0
    }

    fn register(&self, register: Register) -> Word;

    fn set_register(&mut self, register: Register, value: Word);

    /// The word at `address`, if there is one. Touches no device.
    fn word(&self, address: Address) -> Option<Word>;

    /// Returns false if there is no such word. Touches no device.
    fn set_word(&mut self, address: Address, value: Word) -> bool;

    /// The instruction that is at `address` now.
    fn disassemble(&self, address: Address) -> Option<Disassembly>;

    /// Makes the next instructions call `function` in the machine's own way, handing over `values`
    /// words that are already in place, and then halt. Those instructions lie outside the
    /// program's listing. The error says why the call cannot be made.
    fn prepare_call(&mut self, function: Address, values: u32) -> Result<(), String>;

    /// Roughly how many bytes a [`fork`](Run::fork) takes.
    fn footprint(&self) -> usize;
}

impl dyn Machine + '_ {
    /// The bits of a scalar of `size` addresses, at any alignment.
    pub fn load(&self, layout: Layout, address: Address, size: u32) -> Option<u64> {
        layout.load(address, size, |address| self.word(address))
    }

    /// Stores what `load` loads. Returns false if there is no such place.
    pub fn store(&mut self, layout: Layout, address: Address, size: u32, bits: u64) -> bool {
        if !layout.has_bytes {
            return self.set_word(address, bits as Word);
        }
        (0..size).zip(bits.to_le_bytes()).all(|(index, byte)| {
            let at = address.wrapping_add(index);
            let Some(mut bytes) = self.word(at & !3).map(Word::to_le_bytes) else { return false };
            bytes[at as usize % 4] = byte;
            self.set_word(at & !3, Word::from_le_bytes(bytes))
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Disassembly {
    /// The instruction word, on machines that have one.
    pub encoding: Option<u32>,
    /// As source text, with the mnemonic first.
    pub text: String,
}

/// A backend's two ways of running instructions. They give it [`Run`].
pub trait Interpreter: Clone {
    const BACKEND: &'static Backend;

    /// The plain loop. Runs at most `budget` instructions, one at a time.
    fn interpret<O: Observer + ?Sized>(
        &mut self,
        host: &mut dyn Host,
        observer: &mut O,
        budget: u64,
    ) -> Stop;

    /// The [fast path](crate::fusion), if it has one. Runs for as long as all is ordinary, and
    /// gives what is left of the `budget`: nothing, if the observer wants a pause.
    fn run_fused<O: Observer, const IS_WATCHED: bool>(
        &mut self,
        _: &mut dyn Host,
        _: &mut O,
        budget: u64,
    ) -> u64 {
        budget
    }
}

/// Runs at most `budget` instructions: on the fast path where it can, and else with `interpret`.
#[inline]
pub fn run_fast<M: Interpreter, O: Observer, const IS_WATCHED: bool>(
    machine: &mut M,
    host: &mut dyn Host,
    observer: &mut O,
    budget: u64,
    interpret: impl Fn(&mut M, &mut dyn Host, &mut O, u64) -> Stop,
) -> Stop {
    if !FUSES {
        return interpret(machine, host, observer, budget);
    }
    let mut left = budget;
    loop {
        left = machine.run_fused::<O, IS_WATCHED>(host, observer, left);
        if left == 0 && observer.wants_pause() {
            return Stop::Paused;
        }
        let stop = interpret(machine, host, observer, left.min(1));
        if stop != Stop::Paused || left <= 1 || observer.wants_pause() {
            return stop;
        }
        left -= 1;
    }
}

/// [`Interpreter`] in the forms that a `dyn Machine` can offer.
pub trait Run {
    fn run(&mut self, host: &mut dyn Host, budget: u64) -> Stop;

    fn observe(&mut self, host: &mut dyn Host, observer: &mut dyn Observer, budget: u64) -> Stop;

    /// An independent copy, in the same state.
    fn fork(&self) -> Box<dyn Machine>;
}

impl<M: Interpreter + Machine> Run for M {
    fn run(&mut self, host: &mut dyn Host, budget: u64) -> Stop {
        run_fast::<_, _, false>(self, host, &mut Unobserved, budget, Self::interpret)
    }

    fn observe(&mut self, host: &mut dyn Host, observer: &mut dyn Observer, budget: u64) -> Stop {
        self.interpret(host, observer, budget)
    }

    fn fork(&self) -> Box<dyn Machine> {
        Box::new(self.clone())
    }
}
