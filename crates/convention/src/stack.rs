//! The geometry of a stack.
//!
//! Its words are numbered as *slots*, from 0, in the direction in which it grows. Its *height* is
//! the number of the first free slot.

use crate::{Address, Register, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stack {
    pub pointer: Register,
    /// The address of slot 0.
    pub origin: Address,
    /// The distance from one slot's address to the next one's: plus or minus a power of two.
    pub stride: i32,
    pub points_at: PointsAt,
    /// How many slots there can be.
    pub capacity: u32,
    /// The height of an empty stack, where the stack pointer does not start there.
    pub bottom: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum PointsAt {
    LastUsed,
    FirstFree,
}

impl Stack {
    /// The slot that holds `address`. It may be negative, or past the capacity.
    #[inline]
    pub fn slot(&self, address: Address) -> i64 {
        let bits = self.stride.trailing_zeros();
        // Where addresses count words, a pointer may go below zero.
        let distance = i64::from((address >> bits) as i32) - i64::from(self.origin >> bits);
        if self.stride < 0 { -distance } else { distance }
    }

    #[inline]
    pub fn address(&self, slot: i64) -> Address {
        self.origin.wrapping_add_signed((slot as i32).wrapping_mul(self.stride))
    }

    /// The height of the stack when its pointer holds `pointer`.
    #[inline]
    pub fn height(&self, pointer: Word) -> i64 {
        self.slot(pointer as Address) + i64::from(self.points_at == PointsAt::LastUsed)
    }

    #[inline]
    pub fn is_aligned(&self, pointer: Word) -> bool {
        pointer & (self.stride.abs() - 1) == 0
    }

    /// What the stack pointer holds at `height`.
    pub fn pointer_at(&self, height: i64) -> Word {
        self.address(height - i64::from(self.points_at == PointsAt::LastUsed)) as Word
    }
}
