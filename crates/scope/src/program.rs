//! An assembled program. Every machine booted from it shares its code.

use std::sync::Arc;

use library::Library;
use machine::{Address, Convention, Listing, Machine, Signature, fusion};

use crate::convention::PLATFORM;
use crate::cpu::Code;
use crate::instruction::Instruction;
use crate::state::HEADROOM;
use crate::{Cpu, scan};

pub struct Program {
    code: Arc<Code>,
    listing: Listing,
    /// As each machine starts with it.
    library: Library,
}

impl Program {
    pub fn new(instructions: Vec<Instruction>, listing: Listing, library: Library) -> Self {
        let headroom =
            instructions.iter().map(|each| each.most_pushed()).fold(HEADROOM, usize::max);
        let code =
            Code { fused: fusion::Code::new(instructions.iter().copied()), instructions, headroom };
        Self { code: Arc::new(code), listing, library }
    }
}

impl machine::Program for Program {
    fn listing(&self) -> &Listing {
        &self.listing
    }

    fn boot(&self) -> Box<dyn Machine> {
        Box::new(Cpu::new(self.code.clone(), self.library.clone()))
    }

    fn convention(&self) -> &'static Convention {
        PLATFORM.usual_convention()
    }

    fn scan(&self, entry: Address, _: &Convention) -> Signature {
        scan::signature(self.listing.body(entry).iter().map(|&index| self.code.instructions[index]))
    }

    fn object_file(&self) -> Option<String> {
        None
    }
}
