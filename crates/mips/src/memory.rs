//! Memory: the data segment and the stack, each as large as the program has needed so far.

use std::ops::Range;
use std::sync::Arc;

use machine::{Address, Word};

use crate::convention::{STACK_TOP, STACK_WORDS};
use crate::fault::Cause;
use crate::text::Text;

/// Small data, then static data, then the heap.
pub const DATA: Range<Address> = 0x1000_0000..0x1040_0000;
pub const GLOBAL_POINTER: Address = 0x1000_8000;
pub const STATIC_START: Address = 0x1001_0000;
pub const HEAP_START: Address = 0x1004_0000;
pub const STACK_START: Address = 0x7fff_effc;

const DATA_WORDS: usize = (DATA.end - DATA.start) as usize / 4;
/// An access here is taken for a stack that has outgrown its place.
const BELOW_STACK: Range<Address> = 0x7000_0000..STACK_TOP;
const DEVICES_START: Address = 0xffff_0000;

#[derive(Clone)]
pub struct Memory {
    pub text: Arc<Text>,
    /// From the lowest address up.
    data: Vec<Word>,
    /// From the highest address down.
    stack: Vec<Word>,
}

// As in `Text::index`, one comparison then checks both alignment and range.
#[inline(always)]
fn data_index(address: Address) -> usize {
    address.wrapping_sub(DATA.start).rotate_right(2) as usize
}

#[inline(always)]
fn stack_index(address: Address) -> usize {
    STACK_TOP.wrapping_sub(address).rotate_right(2) as usize
}

impl Memory {
    /// `data` are the bytes at the start of [`DATA`].
    pub fn new(text: Arc<Text>, data: &[u8]) -> Self {
        let used = data.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        let word = |bytes: &[u8]| bytes.iter().rfold(0, |word, &byte| word << 8 | Word::from(byte));
        Self { text, data: data[..used].chunks(4).map(word).collect(), stack: Vec::new() }
    }

    /// The word at `address`, if the program has been there or near it before.
    #[inline(always)]
    pub fn resident(&mut self, address: Address) -> Option<&mut Word> {
        self.stack.get_mut(stack_index(address)).or_else(|| self.data.get_mut(data_index(address)))
    }

    /// The word at `address`, for writing. Memory grows to hold it.
    #[cold]
    pub fn claim(&mut self, address: Address) -> Result<&mut Word, Cause> {
        let (words, index) = if stack_index(address) < STACK_WORDS as usize {
            (&mut self.stack, stack_index(address))
        } else if data_index(address) < DATA_WORDS {
            (&mut self.data, data_index(address))
        } else {
            return Err(self.refusal(address));
        };
        if index >= words.len() {
            words.resize((index + 1).next_multiple_of(256), 0);
        }
        Ok(&mut words[index])
    }

    /// The word at `address`, which may be an instruction.
    pub fn peek(&self, address: Address) -> Result<Word, Cause> {
        if stack_index(address) < STACK_WORDS as usize {
            Ok(self.stack.get(stack_index(address)).copied().unwrap_or(0))
        } else if data_index(address) < DATA_WORDS {
            Ok(self.data.get(data_index(address)).copied().unwrap_or(0))
        } else {
            let instruction = self.text.words.get(Text::index(address));
            instruction.map(|&word| word as Word).ok_or_else(|| self.refusal(address))
        }
    }

    #[inline(always)]
    pub fn load(&mut self, address: Address) -> Result<Word, Cause> {
        match self.resident(address) {
            Some(word) => Ok(*word),
            None => self.claim(address).copied().or_else(|_| self.peek(address)),
        }
    }

    #[inline(always)]
    pub fn store(&mut self, address: Address, value: Word) -> Result<(), Cause> {
        match self.resident(address) {
            Some(word) => *word = value,
            None => *self.claim(address)? = value,
        }
        Ok(())
    }

    fn refusal(&self, address: Address) -> Cause {
        match address {
            _ if address < crate::text::TEXT_START => Cause::Unmapped(address),
            _ if !address.is_multiple_of(4) => Cause::MisalignedWord(address),
            _ if Text::index(address) < self.text.words.len() => Cause::StoreToText(address),
            _ if BELOW_STACK.contains(&address) => Cause::StackFull(address),
            DEVICES_START.. => Cause::Device(address),
            _ => Cause::Unmapped(address),
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Word>() * (self.data.len() + self.stack.len())
    }
}
