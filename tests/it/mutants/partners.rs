//! Which lines of a correct program belong together, as its run shows: those that claim, store,
//! load or free one word of the stack; the one that sets a register and those that use the value;
//! and the call or return that hands either over.

use std::collections::{HashMap, HashSet};

use machine::convention::Stack;
use machine::{Address, Buffers, Call, Observer, Place, Register, Word};
use suite::Loaded;

/// One use of a stack word, from its claiming to its freeing; or one value of a register.
#[derive(Default)]
struct Life {
    lines: Vec<usize>,
    /// How many calls were open when it was last written.
    depth: usize,
    is_over: bool,
}

struct Watcher<'a> {
    program: &'a Loaded,
    stack: Stack,
    height: i64,
    line: usize,
    calls: Vec<usize>,
    last_return: usize,
    words: HashMap<i64, Life>,
    registers: HashMap<Register, Life>,
    pairs: HashSet<(usize, usize)>,
}

/// Positions of lines: a mistake on the first may be blamed on the second.
pub fn of(program: &Loaded, input: &str) -> HashSet<(usize, usize)> {
    let (mut machine, stack) = (program.boot(), program.convention().stack);
    let (calls, words, registers, pairs) = Default::default();
    let height = stack.height(machine.register(stack.pointer));
    let mut watcher =
        Watcher { program, stack, height, line: 0, calls, last_return: 0, words, registers, pairs };
    machine.observe(&mut Buffers::new(input), &mut watcher, u64::MAX);
    watcher.pairs
}

impl Watcher<'_> {
    /// This line, and the call or return that has brought it a value written at `depth`.
    fn readers(&self, depth: usize) -> Vec<usize> {
        match self.calls.get(depth) {
            Some(&call) => vec![self.line, call],
            None if depth > self.calls.len() => vec![self.line, self.last_return],
            None => vec![self.line],
        }
    }

    fn join(&mut self, slot: i64, lines: Vec<usize>) {
        let life = self.words.entry(slot).or_default();
        for line in lines {
            self.pairs.extend(life.lines.iter().flat_map(|&it| [(it, line), (line, it)]));
            life.lines.push(line);
        }
    }

    /// The word in `slot` is claimed or written.
    fn fill(&mut self, slot: i64) {
        let life = self.words.entry(slot).or_default();
        if life.is_over {
            *life = Life::default();
        }
        let writer = if life.lines.is_empty() { self.calls.len() } else { life.depth };
        life.depth = self.calls.len();
        self.join(slot, self.readers(writer));
    }

    fn move_stack_pointer(&mut self, value: Word) {
        let (old, new) = (self.height, self.stack.height(value));
        (old..new).for_each(|slot| self.fill(slot));
        for slot in new..old {
            self.join(slot, vec![self.line]);
            self.words.entry(slot).or_default().is_over = true;
        }
        self.height = new;
    }

    fn slot(&self, address: Address) -> Option<i64> {
        Some(self.stack.slot(address)).filter(|slot| (0..self.stack.capacity.into()).contains(slot))
    }
}

impl Observer for Watcher<'_> {
    fn step(&mut self, address: Address) {
        self.line = self.program.line(address).map_or(self.line, |line| line - 1);
    }

    fn uses(&mut self, place: Place) {
        if let Place::Register(register) = place
            && let Some(life) = self.registers.get(&register)
        {
            let (setter, readers) = (life.lines[0], self.readers(life.depth));
            self.pairs.extend(readers.into_iter().map(|reader| (setter, reader)));
        } else if let Place::Memory(address) = place
            && let Some(slot) = self.slot(address)
            && let Some(life) = self.words.get(&slot)
        {
            self.join(slot, self.readers(life.depth));
        }
    }

    fn write(&mut self, place: Place, value: Word) {
        match place {
            Place::Register(register) => {
                if register == self.stack.pointer {
                    self.move_stack_pointer(value);
                }
                let life = Life { lines: vec![self.line], depth: self.calls.len(), is_over: false };
                self.registers.insert(register, life);
            }
            Place::Memory(address) | Place::Bytes(address, _) => {
                self.slot(address).into_iter().for_each(|slot| self.fill(slot))
            }
        }
    }

    fn copy(&mut self, from: Place, to: Place, value: Word) {
        self.uses(from);
        self.write(to, value);
    }

    fn call(&mut self, _: Call) {
        self.calls.push(self.line);
    }

    fn leave(&mut self, _: Address, _: bool) {
        self.last_return = self.line;
    }

    fn resume(&mut self) {
        self.calls.pop();
    }
}
