//! A C local that is declared in a loop is a new one in each round, and starts without a value.

use machine::Address;
use machine::convention::Home;

use super::{Moment, State};

/// Keeps a short loop around a huge array from costing a sweep a round.
const MOST_WORDS: i64 = 1024;

impl State {
    /// What [`Home::Frame`] with this `offset` stands for, in the call at `depth`.
    pub fn frame_address(&self, depth: usize, offset: i32) -> Address {
        let entry = self.shadow.stack.pointer_at(self.calls.at(depth).extent.entry.into());
        (entry as Address).wrapping_add_signed(offset)
    }

    /// The innermost function is about to take the `jump` back to the start of a loop.
    pub fn end_round(&mut self, jump: Address) {
        let mut left = MOST_WORDS;
        for &(home, size) in self.outline.debug.round_ends.get(&jump).into_iter().flatten() {
            match home {
                Home::Register(register) => self.registers[register].written = Moment::default(),
                Home::Frame(offset) if size > 0 => {
                    let first = self.frame_address(self.depth(), offset);
                    let [a, b] =
                        [first, first.wrapping_add(size - 1)].map(|it| self.shadow.slot(it));
                    let words = ((a - b).abs() + 1).min(left);
                    // An array is mostly filled from its start.
                    let lowest = if a <= b { a } else { a + 1 - words };
                    self.shadow.allocate_all(lowest, lowest + words);
                    left -= words;
                }
                _ => {}
            }
        }
    }
}
