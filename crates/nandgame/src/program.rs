//! An assembled program.

use std::sync::Arc;

use library::Library;
use machine::{Address, Convention, Listing, Machine, Program, Signature, Slip};

use crate::Cpu;
use crate::convention::PLATFORM;
use crate::rom::{Harness, Rom};
use crate::scan::Functions;

pub struct Assembly {
    pub listing: Listing,
    pub rom: Arc<Rom>,
    pub harness: Arc<Result<Harness, String>>,
    pub functions: Functions,
    /// As each machine starts with it.
    pub library: Library,
}

impl Program for Assembly {
    fn listing(&self) -> &Listing {
        &self.listing
    }

    fn boot(&self) -> Box<dyn Machine> {
        Box::new(Cpu::new(self.rom.clone(), self.harness.clone(), self.library.clone()))
    }

    fn convention(&self) -> &'static Convention {
        PLATFORM.usual_convention()
    }

    fn scan(&self, entry: Address, _: &Convention) -> Signature {
        self.functions.signature(entry, &self.listing)
    }

    fn slip(&self, entry: Address, _: &Convention) -> Option<Slip> {
        self.functions.slip(entry, &self.listing)
    }

    /// The ROM, one hexadecimal word a line.
    fn object_file(&self) -> Option<String> {
        let words = self.rom.slots.iter().map(|slot| slot.instruction.encode());
        Some(words.map(|word| format!("{word:04X}\n")).collect())
    }
}
