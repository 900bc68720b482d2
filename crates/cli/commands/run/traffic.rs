//! The calls and returns of a short stretch of a run, seen without the checker.

use machine::convention::Stack;
use machine::{Address, Machine, Observer};

#[derive(Default)]
pub struct Traffic {
    /// The return addresses of the calls that began in this stretch and are still open.
    pub open: Vec<Address>,
    /// Returns that end no call of this stretch.
    unmatched: i64,
    /// Those of them that came with no such call open, and so may end earlier ones.
    unwound: i64,
}

impl Observer for Traffic {
    fn enter(&mut self, return_address: Address) {
        self.open.push(return_address);
    }

    fn leave(&mut self, target: Address, certain: bool) {
        if self.open.last() == Some(&target) {
            self.open.pop();
        } else if certain {
            self.unmatched += 1;
            self.unwound += i64::from(self.open.is_empty());
        }
    }
}

impl Traffic {
    /// Every open call keeps a word on the stack. So calls that pile up, or returns that do, go with
    /// a `growth` of the stack, in words, of at least as much.
    pub fn outruns(&self, growth: i64) -> bool {
        const FEW: i64 = 8;
        // A deep recursion may unwind and then go down again.
        let regained = self.unwound.min(self.open.len() as i64);
        let (calls, returns) = (self.open.len() as i64 - regained, self.unmatched - regained);
        calls > growth.max(0) + FEW || returns > (-growth).max(0) + FEW
    }
}

/// The height of the stack in words, from an arbitrary zero.
pub fn height(stack: Stack, machine: &dyn Machine) -> i64 {
    i64::from(machine.register(stack.pointer) as u32) / i64::from(stack.stride)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recursion_that_unwinds_and_goes_down_again_is_not_odd() {
        let mut traffic = Traffic::default();
        (0..500).for_each(|_| traffic.leave(8, true));
        assert!(traffic.outruns(0));
        (0..500).for_each(|_| traffic.enter(8));
        assert!(!traffic.outruns(0));
        (0..500).for_each(|_| traffic.enter(8));
        assert!(traffic.outruns(0));
    }
}
