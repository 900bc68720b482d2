//! The one service that each machine offers, and what it remembers between calls.

use machine::{Address, Fault, FaultKind, Host, Input, Options, Stop, Word};

use crate::call::Call;
use crate::console::{Console, Stdin};
use crate::function::Function;
use crate::guest::{Guest, Memory, Model};
use crate::number::Scanner;
use crate::{ctype, math, stdio, stdlib, string, wide};

/// The accesses and characters that one step pays for.
const WORK_PER_STEP: u64 = 32;

/// Part of a machine's state.
#[derive(Clone)]
pub struct Library {
    model: Model,
    /// The machine's own instruction for reading a number stands for `scanf`.
    reads_as_c: bool,
    stdin: Stdin,
    stdlib: stdlib::State,
    /// Where `strtok` goes on.
    next_token: Address,
    ctype_tables: ctype::Tables,
    /// The steps that earlier calls still have to pay for their work. Without this, a loop around
    /// a large `memset` could run for hours within the limit on steps.
    debt: u64,
}

impl Library {
    pub fn new(model: Model) -> Self {
        Self {
            model,
            reads_as_c: false,
            stdin: Stdin::default(),
            stdlib: stdlib::State::default(),
            next_token: 0,
            ctype_tables: ctype::Tables::default(),
            debt: 0,
        }
    }

    /// For the program that is assembled with these options.
    pub fn for_program(model: Model, options: &Options) -> Self {
        Self { reads_as_c: options.is_all_c(), ..Self::new(model) }
    }

    /// What a small machine's own instruction for reading a number gives.
    pub fn read_number(&mut self, input: &mut Input, host: &mut dyn Host) -> Result<Word, Stop> {
        match self.reads_as_c {
            true => self.read_integer(input, host),
            false => input.integer(host, self.model.word_bits),
        }
    }

    /// Performs the call that the `block` describes, and then clears its first word. The guest
    /// asks again until that is clear. A call that waits for input has changed nothing.
    #[inline(never)]
    pub fn serve(
        &mut self,
        block: Address,
        guest: &mut dyn Guest,
        input: &mut Input,
        host: &mut dyn Host,
    ) -> Result<(), Stop> {
        if self.debt > 0 {
            self.debt -= 1;
            return Ok(());
        }
        let mut call = Call::new(Memory::new(guest, self.model), block);
        let number = call.int()?;
        let Some(function) = Function::numbered(number) else {
            let message = format!("the C library has no function number {number}");
            return Err(Fault::new(FaultKind::Other, message).into());
        };
        self.perform(function, &mut call, input, host).map_err(|stop| blame(function, stop))?;
        call.memory.set_word(block, 0)?;
        self.debt = call.memory.work / WORK_PER_STEP;
        Ok(())
    }

    /// C's `realloc`, which is `malloc` too for an `old` of 0, and `free` for a `size` of 0.
    pub fn reallocate(
        &mut self,
        old: Address,
        size: u32,
        guest: &mut dyn Guest,
    ) -> Result<Option<Address>, Fault> {
        self.stdlib.reallocate(old, size, &mut Call::new(Memory::new(guest, self.model), 0))
    }

    fn perform(
        &mut self,
        function: Function,
        call: &mut Call,
        input: &mut Input,
        host: &mut dyn Host,
    ) -> Result<(), Stop> {
        let answer = match function {
            Function::Stdio(function) => stdio::perform(
                function,
                call,
                &mut Console { stdin: &mut self.stdin, input, host },
            )?,
            Function::Stdlib(function) => self.stdlib.perform(function, call, host)?,
            Function::Strings(function) => string::perform(function, call, &mut self.next_token)?,
            Function::Ctype(function) => self.ctype_tables.perform(function, call)?,
            Function::Math(function) => math::perform(function, call)?,
            Function::Wide(function) => wide::perform(function, call)?,
        };
        call.answer(answer)?;
        Ok(self.stdlib.keep_error(call)?)
    }

    /// What `scanf("%d", ...)` reads, for a machine's own service of reading an integer. That has
    /// no way to fail but a fault.
    pub fn read_integer(&mut self, input: &mut Input, host: &mut dyn Host) -> Result<Word, Stop> {
        let mut console = Console { stdin: &mut self.stdin, input, host };
        let mut peek = |offset| console.peek(offset);
        let mut scanner = Scanner::new(&mut peek);
        scanner.skip_blanks()?;
        let (start, is_at_end) = (scanner.position, scanner.peek()?.is_none());
        if let Some(integer) = scanner.integer(10)? {
            let (number, is_cut) = integer.signed(self.model.word_bits);
            // A small machine says so if the number is too large for it.
            if !is_cut || self.model.has_bytes() {
                let length = scanner.position;
                console.consume(length);
                return Ok(number as Word);
            }
        } else if is_at_end {
            return Err(Fault::no_input().into());
        }
        scanner.position = start;
        let typed = scanner.take_while(|byte| !byte.is_ascii_whitespace())?;
        let (number, length) = (Input::parse(&typed, self.model.word_bits)?, scanner.position);
        console.consume(length);
        Ok(number)
    }

    /// What `getchar` gives.
    pub fn read_character(&mut self, input: &mut Input, host: &mut dyn Host) -> Result<Word, Stop> {
        Console { stdin: &mut self.stdin, input, host }.character()
    }

    /// Roughly how many bytes a copy may come to take.
    pub fn footprint(&self) -> usize {
        self.stdlib.footprint()
    }
}

/// Says in which function a fault arose, unless the fault is what the function is for.
fn blame(function: Function, stop: Stop) -> Stop {
    match stop {
        Stop::Faulted(mut fault) if !matches!(function, Function::Stdlib(f) if f.aborts()) => {
            if !matches!(function, Function::Wide(_)) {
                fault.message = format!("in `{function}`: {}", fault.message);
            }
            Stop::Faulted(fault)
        }
        other => other,
    }
}
