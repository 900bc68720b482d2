//! A C local that is declared in a loop is a new one in each round, and starts without a value.

use machine::Address;
use machine::convention::Home;

use super::{Moment, State};

impl State {
    /// What [`Home::Frame`] with this `offset` stands for, in the call at `depth`.
    pub fn frame_address(&self, depth: usize, offset: i32) -> Address {
        let entry = self.shadow.stack.pointer_at(self.calls.at(depth).extent.entry.into());
        (entry as Address).wrapping_add_signed(offset)
    }

    /// The innermost function is about to take the `jump` back to the start of a loop.
    pub fn end_round(&mut self, jump: Address) {
        for &(home, size) in self.outline.debug.round_ends.get(&jump).into_iter().flatten() {
            match home {
                Home::Register(register) => self.registers[register].written = Moment::default(),
                Home::Frame(offset) if size > 0 => {
                    let first = self.frame_address(self.depth(), offset);
                    let [a, b] =
                        [first, first.wrapping_add(size - 1)].map(|it| self.shadow.slot(it));
                    self.shadow.allocate_all(a.min(b), a.max(b) + 1);
                }
                _ => {}
            }
        }
    }
}
