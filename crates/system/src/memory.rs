//! Memory: the data segment and the stack, each as large as the program has needed so far.

use std::ops::Range;
use std::sync::Arc;

use machine::{Address, Observer, Place, Word};

use crate::fault::BadAccess;

/// Small data, then static data, then the heap.
pub const DATA: Range<Address> = 0x1000_0000..0x1040_0000;
pub const GLOBAL_POINTER: Address = 0x1000_8000;
pub const STATIC_START: Address = 0x1001_0000;
pub const HEAP_START: Address = 0x1004_0000;
pub const STACK_START: Address = 0x7fff_effc;
pub const KERNEL_DATA: Range<Address> = 0x9000_0000..0x9010_0000;
/// The highest word of the stack.
pub const STACK_TOP: Address = 0x7fff_fffc;
pub const STACK_WORDS: u32 = 1 << 20;

const DATA_WORDS: usize = (DATA.end - DATA.start) as usize / 4;
/// An access here is taken for a stack that has outgrown its place.
const BELOW_STACK: Range<Address> = 0x7000_0000..STACK_TOP;
const DEVICES_START: Address = 0xffff_0000;

/// A word's bytes, the least significant first.
pub type Cell = [u8; 4];

/// What instructions need of memory. Addresses are those of words.
pub trait Bus {
    /// It is the fast path's, on which nothing writes register 0.
    const IS_FUSED: bool = false;

    fn load(&mut self, address: Address) -> Result<Cell, BadAccess>;

    /// Some bytes of that word, from the one `at` on.
    #[inline(always)]
    fn load_part<const BYTES: usize>(
        &mut self,
        address: Address,
        at: usize,
    ) -> Result<[u8; BYTES], BadAccess> {
        Ok(part(&self.load(address)?, at))
    }

    /// The word at `address`, for writing.
    fn claim(&mut self, address: Address) -> Result<&mut Cell, BadAccess>;
}

#[derive(Clone)]
pub struct Memory {
    /// It can be read, but not written.
    text: Arc<[u32]>,
    text_start: Address,
    /// From the lowest address up.
    data: Vec<Cell>,
    /// From the highest address down.
    stack: Vec<Cell>,
    /// From [`KERNEL_DATA`] on.
    kernel_data: Vec<Cell>,
}

/// The words that the program has been to, or near. Unlike [`Memory`], it never grows.
pub struct Resident<'a> {
    data: &'a mut [Cell],
    stack: &'a mut [Cell],
}

// The rotation puts a misaligned address out of range, so that one comparison checks both.
#[inline(always)]
fn index(start: Address, address: Address) -> usize {
    address.wrapping_sub(start).rotate_right(2) as usize
}

// Within these two areas an exclusive or gives the distance from the start, in one instruction.
#[inline(always)]
fn data_index(address: Address) -> usize {
    index(0, address ^ DATA.start)
}

#[inline(always)]
fn stack_index(address: Address) -> usize {
    index(0, address ^ STACK_TOP)
}

impl<'a> Resident<'a> {
    #[inline(always)]
    fn reborrow(&mut self) -> Resident<'_> {
        Resident { data: self.data, stack: self.stack }
    }

    #[inline(always)]
    fn find(self, address: Address) -> Option<&'a mut Cell> {
        if let Some(cell) = self.stack.get_mut(stack_index(address)) {
            return Some(cell);
        }
        // It is not rare, but so the stack's accesses run straight on.
        std::hint::cold_path();
        self.data.get_mut(data_index(address))
    }
}

impl Bus for Resident<'_> {
    const IS_FUSED: bool = true;

    #[inline(always)]
    fn load(&mut self, address: Address) -> Result<Cell, BadAccess> {
        self.claim(address).copied()
    }

    /// Loading the whole word would stall the host where a byte of it has just been stored.
    #[inline(always)]
    fn load_part<const BYTES: usize>(
        &mut self,
        address: Address,
        at: usize,
    ) -> Result<[u8; BYTES], BadAccess> {
        Ok(part(self.claim(address)?, at))
    }

    #[inline(always)]
    fn claim(&mut self, address: Address) -> Result<&mut Cell, BadAccess> {
        self.reborrow().find(address).ok_or(BadAccess::Unmapped(address))
    }
}

impl Bus for Memory {
    #[inline(always)]
    fn load(&mut self, address: Address) -> Result<Cell, BadAccess> {
        match self.resident().find(address) {
            Some(cell) => Ok(*cell),
            None => self.grow(address).copied().or_else(|_| self.peek(address)),
        }
    }

    #[inline(always)]
    fn claim(&mut self, address: Address) -> Result<&mut Cell, BadAccess> {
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
    /// `data` are the bytes at the start of [`DATA`].
    pub fn new(text_start: Address, text: Arc<[u32]>, data: &[u8]) -> Self {
        let used = data.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        let (data, stack, kernel_data) = (cells(&data[..used]), Vec::new(), Vec::new());
        Self { text, text_start, data, stack, kernel_data }
    }

    /// Adds memory for just these bytes, at the start of [`KERNEL_DATA`].
    pub fn with_kernel_data(self, bytes: &[u8]) -> Self {
        Self { kernel_data: cells(bytes), ..self }
    }

    #[inline(always)]
    pub fn resident(&mut self) -> Resident<'_> {
        Resident { data: &mut self.data, stack: &mut self.stack }
    }

    /// Makes room for a word that is not resident.
    #[cold]
    fn grow(&mut self, address: Address) -> Result<&mut Cell, BadAccess> {
        let (cells, position) = if stack_index(address) < STACK_WORDS as usize {
            (&mut self.stack, stack_index(address))
        } else if data_index(address) < DATA_WORDS {
            (&mut self.data, data_index(address))
        } else if index(KERNEL_DATA.start, address) < self.kernel_data.len() {
            return Ok(&mut self.kernel_data[index(KERNEL_DATA.start, address)]);
        } else {
            return Err(self.refusal(address));
        };
        cells.resize((position + 1).next_multiple_of(256), [0; 4]);
        Ok(&mut cells[position])
    }

    /// The word at `address`, which may be an instruction.
    pub fn peek(&self, address: Address) -> Result<Cell, BadAccess> {
        if stack_index(address) < STACK_WORDS as usize {
            Ok(self.stack.get(stack_index(address)).copied().unwrap_or_default())
        } else if data_index(address) < DATA_WORDS {
            Ok(self.data.get(data_index(address)).copied().unwrap_or_default())
        } else if let Some(&cell) = self.kernel_data.get(index(KERNEL_DATA.start, address)) {
            Ok(cell)
        } else {
            let instruction = self.text.get(index(self.text_start, address));
            instruction.map(|word| word.to_le_bytes()).ok_or_else(|| self.refusal(address))
        }
    }

    fn refusal(&self, address: Address) -> BadAccess {
        match address {
            _ if address < self.text_start => BadAccess::Unmapped(address),
            _ if !address.is_multiple_of(4) => BadAccess::MisalignedWord(address),
            _ if index(self.text_start, address) < self.text.len() => {
                BadAccess::StoreToText(address)
            }
            _ if BELOW_STACK.contains(&address) => BadAccess::StackFull(address),
            DEVICES_START.. => BadAccess::Device(address),
            _ => BadAccess::Unmapped(address),
        }
    }

    /// Roughly how many bytes a copy takes.
    pub fn footprint(&self) -> usize {
        size_of::<Cell>() * (self.data.len() + self.stack.len() + self.kernel_data.len())
    }

    /// The bytes from `start` on, which something now depends on.
    pub fn bytes<O: Observer + ?Sized>(
        &mut self,
        start: Address,
        observer: &mut O,
    ) -> impl Iterator<Item = Result<u8, BadAccess>> {
        (0..).map(move |offset| {
            let address = start.wrapping_add(offset);
            observer.uses(Place::Bytes(address, 1));
            let cell = self.load(address & !3).map_err(|access| access.at(address))?;
            Ok(cell[address as usize % 4])
        })
    }

    /// The bytes from `start` up to a NUL.
    pub fn string<O: Observer + ?Sized>(
        &mut self,
        start: Address,
        observer: &mut O,
    ) -> Result<Vec<u8>, BadAccess> {
        self.bytes(start, observer).take_while(|&byte| byte != Ok(0)).collect()
    }

    /// Writes bytes that come from outside, such as input.
    pub fn fill<O: Observer + ?Sized>(
        &mut self,
        mut address: Address,
        mut bytes: &[u8],
        observer: &mut O,
    ) -> Result<(), BadAccess> {
        while !bytes.is_empty() {
            let at = address as usize % 4;
            let cell = self.claim(address & !3).map_err(|access| access.at(address))?;
            let part;
            (part, bytes) = bytes.split_at(bytes.len().min(4 - at));
            cell[at..][..part.len()].copy_from_slice(part);
            observer.write(place(address, part.len()), Word::from_le_bytes(*cell));
            address += part.len() as Address;
        }
        Ok(())
    }
}

/// Some bytes of one word, or all of it.
#[inline(always)]
pub fn place(address: Address, count: usize) -> Place {
    if count == 4 { Place::Memory(address) } else { Place::Bytes(address, count as u8) }
}

#[inline(always)]
fn part<const BYTES: usize>(cell: &Cell, at: usize) -> [u8; BYTES] {
    std::array::from_fn(|byte| cell[(at + byte) % 4])
}

fn cells(bytes: &[u8]) -> Vec<Cell> {
    let mut cells = vec![[0; 4]; bytes.len().div_ceil(4)];
    cells.as_flattened_mut()[..bytes.len()].copy_from_slice(bytes);
    cells
}
