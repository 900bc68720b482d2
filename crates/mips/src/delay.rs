//! Delay slots: a jump is decided in its own step, and lands after the next instruction.
//!
//! Observers hear of a call or a return only when it lands. So an argument that is set in the slot
//! is in place at the call, and a frame that is freed there is gone at the return.

use machine::{Address, Call, Observer, Place, Word};
use system::Bus;

use crate::datapath::Datapath;
use crate::execute::{Control, Position};
use crate::fault::Cause;
use crate::instruction::{Instruction, Op};
use crate::text::Text;

/// A jump that waits for its slot.
#[derive(Clone, Copy)]
pub struct Jump {
    pub slot: Address,
    /// None for a branch that is not taken.
    target: Option<Address>,
    transfer: Transfer,
}

#[derive(Clone, Copy)]
enum Transfer {
    Plain,
    Call,
    Return { is_certain: bool },
}

/// Passes on what a jump reads and writes, and keeps back its call or return.
struct Deferring<'o, O: ?Sized> {
    observer: &'o mut O,
    transfer: Transfer,
}

impl<O: Observer + ?Sized> Observer for Deferring<'_, O> {
    #[inline(always)]
    fn uses(&mut self, place: Place) {
        self.observer.uses(place);
    }

    #[inline(always)]
    fn write(&mut self, place: Place, value: Word) {
        self.observer.write(place, value);
    }

    #[inline(always)]
    fn call(&mut self, _: Call) {
        self.transfer = Transfer::Call;
    }

    #[inline(always)]
    fn leave(&mut self, _: Address, is_certain: bool) {
        self.transfer = Transfer::Return { is_certain };
    }
}

impl Jump {
    /// Runs the jump at `address`. None if it is a branch-likely that skips its slot.
    #[inline(always)]
    pub fn decide<O: Observer + ?Sized, M: Bus>(
        op: Op,
        instruction: Instruction,
        address: Address,
        Datapath(system::Datapath { registers, memory, observer }): Datapath<O, M>,
    ) -> Result<Option<Self>, Cause> {
        // Seen from the slot, the link leads past it. The target is checked when the jump lands.
        let at = Position { address: address + 4, text_length: usize::MAX };
        let observer = &mut Deferring { observer, transfer: Transfer::Plain };
        let control = Datapath::new(registers, memory, observer).execute(op, instruction, at)?;
        let target = match control {
            Control::Jump(index) => Some(Text::address(index)),
            _ if op.is_likely() => return Ok(None),
            _ => None,
        };
        Ok(Some(Self { slot: at.address, target, transfer: observer.transfer }))
    }

    #[inline(always)]
    pub fn land<O: Observer + ?Sized>(
        self,
        text_length: usize,
        observer: &mut O,
    ) -> Result<Control, Cause> {
        let Some(target) = self.target else { return Ok(Control::Next) };
        if let Transfer::Return { is_certain } = self.transfer {
            observer.leave(target, is_certain);
        }
        let control = Position { address: self.slot, text_length }.jump(target as Word)?;
        match (self.transfer, control) {
            (Transfer::Return { .. }, _) => observer.resume(),
            (Transfer::Call, Control::Jump(_)) => {
                observer.call(Call::to(target));
                observer.enter(self.slot + 4);
            }
            _ => {}
        }
        Ok(control)
    }
}
