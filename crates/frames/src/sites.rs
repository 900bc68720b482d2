//! What a monitor keeps for each instruction of the listing, and for the place just past them.

use machine::{Address, Listing};

#[derive(Clone)]
pub struct Sites {
    origin: Address,
    stride_bits: u32,
    pub all: Vec<Site>,
    /// The instruction that would fall through into the next one to run.
    pub previous: Address,
}

#[derive(Clone, Copy, Default)]
pub struct Site {
    pub runs: u64,
    /// Of the function that starts here, once it has been called; until then 0, the main program.
    pub function: u32,
    /// Falling through to here leaves a function: another one starts, or the code ends.
    pub is_boundary: bool,
}

impl Sites {
    /// An address that no instruction follows.
    pub const NOWHERE: Address = Address::MAX / 2;

    pub fn new(listing: &Listing) -> Self {
        Self {
            origin: listing.origin,
            stride_bits: listing.stride_bits,
            all: vec![Site::default(); listing.instructions.len() + 1],
            previous: Self::NOWHERE,
        }
    }

    #[inline(always)]
    pub fn get_mut(&mut self, address: Address) -> Option<&mut Site> {
        self.all.get_mut((address.wrapping_sub(self.origin) >> self.stride_bits) as usize)
    }

    #[inline(always)]
    pub fn before(&self, address: Address) -> Address {
        address.wrapping_sub(1 << self.stride_bits)
    }
}
