//! What the paths through one function have shown, and the signature that follows.

use machine::convention::{Abi, Order, Party, ResultPlace, Type};
use machine::{Convention, Register, RegisterSet, Signature, Variable};

/// A set of a function's arguments. The registers come first, then the stack from its top.
pub type Arguments = u32;

/// Stands for a label's address, so that an argument added to one is seen to be an index.
pub const LABEL: Arguments = 1 << 31;

pub fn argument(position: u32) -> Arguments {
    1_u32.checked_shl(position).unwrap_or(0) & !LABEL
}

#[derive(Clone, Default)]
pub struct Facts {
    /// The argument and result registers that it reads before it writes them.
    pub read: RegisterSet,
    /// Those that it may return unwritten.
    pub passed_on: RegisterSet,
    /// How many words of arguments there must be on the stack for all those that it reads.
    pub stack_words: u32,
    /// Which of those it reads, from the stack's top.
    pub words_read: Arguments,
    /// The most words of arguments that a caller is seen to free after a call of it.
    pub freed_by_callers: Option<u32>,
    pub addresses: Arguments,
    /// How many words of arguments each of its returns removes.
    pub popped: Vec<u32>,
    pub locals: u32,
    /// See [`Signature::points_at_entry`].
    pub points_at_entry: bool,
    /// The result registers that it may have written when it returns.
    pub results: RegisterSet,
    /// Those whose value it has not used itself.
    pub unused_results: RegisterSet,
    /// Some of its code was not seen.
    pub is_partial: bool,
    /// It reads the home space, where the caller passes nothing.
    pub is_irregular: bool,
}

impl Facts {
    /// Code that is not seen may give a result.
    pub fn give_up(&mut self, convention: &Convention) {
        self.is_partial = true;
        self.results = self.results | RegisterSet::of(&convention.result_registers);
    }

    /// How many argument registers it must be given.
    pub fn registers_read(&self, convention: &Convention) -> usize {
        let registers = &convention.argument_registers;
        if self.stack_words > 0 && convention.home_space {
            return registers.len();
        }
        registers.iter().rposition(|&it| self.read.contains(it)).map_or(0, |last| last + 1)
    }

    /// How many words of arguments it takes.
    fn words(&self, convention: &Convention) -> Option<u32> {
        let (read, all) = (self.registers_read(convention), convention.argument_registers.len());
        let on_stack = match convention.removes_arguments {
            Party::Callee => self.words_popped()?,
            // A function that skips registers reads its caller's frame for some other reason.
            Party::Caller if self.is_irregular || self.stack_words > 0 && 2 * read < all => {
                return None;
            }
            Party::Caller => self.stack_words.min(self.freed_by_callers.unwrap_or(u32::MAX)),
        };
        Some(if on_stack > 0 { all as u32 + on_stack } else { read as u32 })
    }

    /// Where returns disagree, the right one pops what the function reads.
    fn words_popped(&self) -> Option<u32> {
        let first = *self.popped.first()?;
        if self.popped.iter().all(|&count| count == first) {
            return Some(first);
        }
        self.popped.contains(&self.stack_words).then_some(self.stack_words)
    }

    /// See [`Signature::needed`].
    fn needed(&self, convention: &Convention) -> Option<u32> {
        let given = match convention.removes_arguments {
            Party::Caller => self.freed_by_callers?,
            Party::Callee if self.words_read.count_ones() < self.stack_words => return None,
            Party::Callee => self.words_popped()?,
        };
        (given < self.stack_words).then_some(self.stack_words)
    }

    pub fn signature(&self, convention: &Convention) -> Signature {
        let parameters = self.words(convention).map(|words| self.parameters(words, convention));
        Signature {
            arity: parameters.as_ref().map(|parameters| parameters.len() as u32),
            parameters: parameters.unwrap_or_default(),
            locals: vec![Variable::UNNAMED; self.locals as usize],
            result: self.result(convention),
            needed: self.needed(convention),
            points_at_entry: self.points_at_entry,
            ..Signature::default()
        }
    }

    fn parameters(&self, words: u32, convention: &Convention) -> Vec<Variable> {
        let in_registers = convention.argument_registers.len() as u32;
        let word = |index: u32| {
            let is_reversed = convention.push_order == Order::FirstToLast && index >= in_registers;
            let position = if is_reversed { words - 1 - index + in_registers } else { index };
            let is_address = self.addresses & argument(position) != 0;
            if is_address { Variable::address() } else { Variable::UNNAMED }
        };
        let mut registers = &convention.float_argument_registers[..];
        while let [earlier @ .., last] = registers
            && !self.read.contains(*last)
        {
            registers = earlier;
        }
        let types: Vec<_> = registers.iter().map(|&it| floating(self.read, it)).collect();
        let floats = types.iter().map(|ty| Variable { ty: ty.clone(), ..Variable::UNNAMED });
        if convention.platform.abi == Abi::Ilp32 {
            // The code does not show in which order the two kinds were meant.
            return (0..words).map(word).chain(floats).collect();
        }
        // Here they come first, and use up words. No type fits a function that reads those too.
        let layout = convention.platform.layout;
        let taken = types
            .iter()
            .fold(0, |taken: u32, ty| taken.next_multiple_of(layout.words(ty)) + layout.words(ty));
        let mut skipped = convention.argument_registers.iter().take(taken as usize);
        match skipped.any(|&register| self.read.contains(register)) {
            true => (0..words).map(word).collect(),
            false => floats.chain((taken..words).map(word)).collect(),
        }
    }

    /// None for a word.
    fn result(&self, convention: &Convention) -> Option<Type> {
        if convention.result != ResultPlace::Registers {
            return None;
        }
        if self.results.is_empty() {
            return Some(Type::Void);
        }
        let float = *convention.float_result_registers.first()?;
        let has_word = !(self.results & convention.platform.general).is_empty();
        let is_float = self.unused_results.contains(float) || !has_word;
        is_float.then(|| floating(self.results, float))
    }
}

/// A double takes the next register too.
fn floating(registers: RegisterSet, first: Register) -> Type {
    if registers.contains(first.next()) { Type::Double } else { Type::Float }
}
