//! The monitor's copy of the registers, with the story of each one's last write.

use machine::{Address, Machine, Register, Word};

use super::calls::{Moment, Serial};

#[derive(Clone, Copy)]
pub struct Contents {
    pub value: Word,
    /// The call that wrote it; 0 if nothing has.
    pub writer: Serial,
    pub written: Moment,
    /// The word that the write loaded it from, if it was a load.
    pub source: Option<Address>,
}

#[derive(Clone)]
pub struct Registers([Contents; Register::LIMIT]);

impl Registers {
    /// As the first `count` are in `machine`.
    pub fn new(machine: &dyn Machine, count: usize) -> Self {
        let contents = |index: usize| Contents {
            value: if index < count { machine.register(Register(index as u8)) } else { 0 },
            writer: 0,
            written: Moment::default(),
            source: None,
        };
        Self(std::array::from_fn(contents))
    }

    #[inline(always)]
    pub fn value(&self, register: Register) -> Word {
        self[register].value
    }
}

impl std::ops::Index<Register> for Registers {
    type Output = Contents;

    #[inline(always)]
    fn index(&self, register: Register) -> &Contents {
        &self.0[register.index()]
    }
}

impl std::ops::IndexMut<Register> for Registers {
    #[inline(always)]
    fn index_mut(&mut self, register: Register) -> &mut Contents {
        &mut self.0[register.index()]
    }
}
