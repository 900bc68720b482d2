//! Memory: the data segment and the stack, each as large as the program has needed so far.

use std::ops::Range;
use std::sync::Arc;

use machine::Address;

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

/// A word's bytes, the least significant first.
pub type Cell = [u8; 4];

/// What instructions need of memory. Addresses are those of words.
pub trait Bus {
    fn load(&mut self, address: Address) -> Result<Cell, Cause>;

    /// The word at `address`, for writing.
    fn claim(&mut self, address: Address) -> Result<&mut Cell, Cause>;
}

#[derive(Clone)]
pub struct Memory {
    pub text: Arc<Text>,
    /// From the lowest address up.
    data: Vec<Cell>,
    /// From the highest address down.
    stack: Vec<Cell>,
}

/// The words that the program has been to, or near. Unlike [`Memory`], it never grows.
pub struct Resident<'a> {
    data: &'a mut [Cell],
    stack: &'a mut [Cell],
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

impl<'a> Resident<'a> {
    #[inline(always)]
    fn find(self, address: Address) -> Option<&'a mut Cell> {
        self.stack.get_mut(stack_index(address)).or_else(|| self.data.get_mut(data_index(address)))
    }
}

impl Bus for Resident<'_> {
    #[inline(always)]
    fn load(&mut self, address: Address) -> Result<Cell, Cause> {
        self.claim(address).copied()
    }

    #[inline(always)]
    fn claim(&mut self, address: Address) -> Result<&mut Cell, Cause> {
        Resident { data: self.data, stack: self.stack }
            .find(address)
            .ok_or(Cause::Unmapped(address))
    }
}

impl Bus for Memory {
    #[inline(always)]
    fn load(&mut self, address: Address) -> Result<Cell, Cause> {
        match self.resident().find(address) {
            Some(cell) => Ok(*cell),
            None => self.grow(address).copied().or_else(|_| self.peek(address)),
        }
    }

    #[inline(always)]
    fn claim(&mut self, address: Address) -> Result<&mut Cell, Cause> {
        if stack_index(address) < self.stack.len() {
            Ok(&mut self.stack[stack_index(address)])
        } else if data_index(address) < self.data.len() {
            Ok(&mut self.data[data_index(address)])
        } else {
            self.grow(address)
        }
    }
}

impl Memory {
    /// `bytes` are those at the start of [`DATA`].
    pub fn new(text: Arc<Text>, bytes: &[u8]) -> Self {
        let used = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        let mut data = vec![[0; 4]; used.div_ceil(4)];
        data.as_flattened_mut()[..used].copy_from_slice(&bytes[..used]);
        Self { text, data, stack: Vec::new() }
    }

    #[inline(always)]
    pub fn resident(&mut self) -> Resident<'_> {
        Resident { data: &mut self.data, stack: &mut self.stack }
    }

    /// Makes room for a word that is not resident.
    #[cold]
    fn grow(&mut self, address: Address) -> Result<&mut Cell, Cause> {
        let (cells, index) = if stack_index(address) < STACK_WORDS as usize {
            (&mut self.stack, stack_index(address))
        } else if data_index(address) < DATA_WORDS {
            (&mut self.data, data_index(address))
        } else {
            return Err(self.refusal(address));
        };
        cells.resize((index + 1).next_multiple_of(256), [0; 4]);
        Ok(&mut cells[index])
    }

    /// The word at `address`, which may be an instruction.
    pub fn peek(&self, address: Address) -> Result<Cell, Cause> {
        if stack_index(address) < STACK_WORDS as usize {
            Ok(self.stack.get(stack_index(address)).copied().unwrap_or_default())
        } else if data_index(address) < DATA_WORDS {
            Ok(self.data.get(data_index(address)).copied().unwrap_or_default())
        } else {
            let instruction = self.text.words.get(Text::index(address));
            instruction.map(|word| word.to_le_bytes()).ok_or_else(|| self.refusal(address))
        }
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
        size_of::<Cell>() * (self.data.len() + self.stack.len())
    }
}
