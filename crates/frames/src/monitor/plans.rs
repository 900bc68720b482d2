//! A call is measured and judged the first time that an instruction makes it from a frame of a
//! given size. If all was well, later ones follow the same plan.

use machine::{Address, Call};

use crate::state::{Extent, State};

/// What calls must have in common to share a plan.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Occasion {
    site: Address,
    caller: u32,
    frame_words: i32,
    call: Call,
}

#[derive(Clone, Copy)]
pub struct Plan {
    pub occasion: Occasion,
    pub function: u32,
    /// As if the stack's height at the call were 0.
    pub extent: Extent,
}

#[derive(Clone)]
pub struct Plans {
    /// A plan goes in the place that its site's address names, and drives out any other.
    kept: [Option<Plan>; Self::PLACES],
    /// That of the call which is beginning, if its linkage turns out to be standard.
    pub proposed: Option<Plan>,
}

impl Occasion {
    #[inline(always)]
    pub fn of(state: &State, call: Call) -> Self {
        let caller = &state.calls.current;
        let frame_words = state.shadow.height as i32 - caller.extent.entry;
        Self { site: state.now.address, caller: caller.function, frame_words, call }
    }

    #[inline(always)]
    fn place(self) -> usize {
        (self.site ^ self.site >> 6) as usize % Plans::PLACES
    }
}

impl Plans {
    const PLACES: usize = 64;
    pub const NONE: Self = Self { kept: [None; _], proposed: None };

    #[inline(always)]
    pub fn get(&self, occasion: Occasion) -> Option<&Plan> {
        self.kept[occasion.place()].as_ref().filter(|plan| plan.occasion == occasion)
    }

    pub fn adopt(&mut self) {
        if let Some(plan) = self.proposed.take() {
            self.kept[plan.occasion.place()] = Some(plan);
        }
    }
}
