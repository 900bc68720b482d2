//! Memory, as the C library reaches it.

use machine::{Address, Fault, FaultKind, Observer, Word};

use crate::memory::{Bus, DATA, Memory, place};

pub struct Guest<'a, O: ?Sized> {
    pub memory: &'a mut Memory,
    pub observer: &'a mut O,
    /// The first byte of the heap that is still free.
    pub heap: &'a mut Address,
}

impl<O: ?Sized> Guest<'_, O> {
    #[inline(always)]
    fn read(&mut self, address: Address, size: u32) -> Result<Word, Fault> {
        let (word, at) = split(address, size)?;
        let cell = self.memory.load(word).map_err(|access| access.at(address))?;
        Ok(if size == 1 { cell[at].into() } else { Word::from_le_bytes(cell) })
    }

    /// Gives the whole word as it is afterwards.
    #[inline(always)]
    fn write(&mut self, address: Address, size: u32, value: Word) -> Result<Word, Fault> {
        let (word, at) = split(address, size)?;
        let cell = self.memory.claim(word).map_err(|access| access.at(address))?;
        cell[at..][..size as usize].copy_from_slice(&value.to_le_bytes()[..size as usize]);
        Ok(Word::from_le_bytes(*cell))
    }
}

/// The word that `address` lies in, and how far into it.
#[inline(always)]
fn split(address: Address, size: u32) -> Result<(Address, usize), Fault> {
    if size > 1 && !address.is_multiple_of(4) {
        return Err(misaligned(address));
    }
    Ok((address & !3, address as usize % 4))
}

#[cold]
fn misaligned(address: Address) -> Fault {
    let message = format!("a word cannot lie at {address:#010x}, which is no multiple of 4");
    Fault::new(FaultKind::Other, message)
}

impl<O: Observer + ?Sized> library::Guest for Guest<'_, O> {
    fn load(&mut self, address: Address, size: u32) -> Result<Word, Fault> {
        let value = self.read(address, size)?;
        self.observer.uses(place(address, size as usize));
        Ok(value)
    }

    fn store(&mut self, address: Address, size: u32, value: Word) -> Result<(), Fault> {
        let word = self.write(address, size, value)?;
        self.observer.write(place(address, size as usize), word);
        Ok(())
    }

    fn copy(&mut self, from: Address, to: Address, size: u32) -> Result<(), Fault> {
        let value = self.read(from, size)?;
        let word = self.write(to, size, value)?;
        self.observer.copy(place(from, size as usize), place(to, size as usize), word);
        Ok(())
    }

    fn grow_heap(&mut self, size: u32) -> Option<Address> {
        let start = self.heap.next_multiple_of(8);
        *self.heap = start.checked_add(size).filter(|&end| end <= DATA.end)?;
        Some(start)
    }
}
