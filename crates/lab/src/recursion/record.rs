//! What an outermost call of a function has done: its inner calls, its loops, and the code it ran.

use std::collections::BTreeSet;

use machine::{Address, Word};

const MOST_SAMPLES: usize = 5;
const MOST_FIRST_CALLS: usize = 8;
pub(super) const MOST_ARGUMENTS: usize = 4;

/// A call of the function while no other is open. All addresses are of the student's instructions.
#[derive(Default)]
pub(crate) struct OuterCall {
    pub(super) result: Option<Word>,
    /// The result is more than a base case gives: neither a small constant nor an argument.
    pub(super) has_real_result: bool,
    /// And it was found from numbers alone.
    pub(super) may_be_formula: bool,
    /// How large each argument is. Where the program made the call, how large the result is.
    pub(super) sizes: Vec<i128>,
    pub(super) descents: Vec<Descent>,
    /// In the order in which they first ran.
    pub(super) ran: Vec<Address>,
    /// Those that ran under an inner call.
    pub(super) ran_inside: Vec<Address>,
    pub(super) loops: Vec<Repeated>,
    /// The most times that one call ran one instruction.
    pub(super) rounds: u32,
    pub(super) trails: Vec<Trail>,
    /// Some of its inner calls' results, and its own.
    pub(super) results: BTreeSet<Word>,
    /// What read the real result from memory that the run had not written.
    pub(super) lookup: Option<Address>,
}

/// An instruction that one call runs again and again.
pub(super) struct Repeated {
    pub at: Address,
    /// The last of the values that it gave is the real result.
    pub makes_result: bool,
    /// It neither counts nor moves the case's data, which may end on the result by chance.
    pub accumulates: bool,
    /// No other call runs it.
    pub is_in_one_inner_call: bool,
}

/// The last few values that an instruction has given, without repeats.
pub(super) struct Trail {
    pub at: Address,
    pub values: Vec<Word>,
    /// How often the last call to run it has.
    pub runs: u32,
    /// It does not merely move them, as it might the case's own data.
    pub is_computed: bool,
}

/// The inner calls of one function: those made while another call of it is open.
#[derive(Default)]
pub(super) struct Descent {
    pub entry: Address,
    /// Where the first call was made, if this is a helper.
    pub started_at: Option<Address>,
    /// The most inner calls that were open at once.
    pub depth: u32,
    /// One of them has other arguments than the case.
    pub asks_anew: bool,
    /// One call makes several of them.
    pub branches: bool,
    pub first_calls: Vec<FirstCall>,
    /// The longest few, and then the latest.
    pub samples: Vec<InnerCall>,
}

/// An inner call that is not itself under one.
pub(super) struct FirstCall {
    pub arguments: [Word; MOST_ARGUMENTS],
    pub result: Option<Word>,
}

#[derive(Clone, Copy)]
pub(super) struct InnerCall {
    /// How many steps the run has taken when it starts.
    pub entered: u64,
    pub steps: u64,
    pub site: Option<Address>,
}

/// What a base case returns.
pub(super) fn is_trivial(result: Word) -> bool {
    result.unsigned_abs() <= 2
}

impl Trail {
    /// It is a loop's, and neither a counter nor a sum of equal terms.
    pub fn is_uneven(&self) -> bool {
        matches!(self.values[..], [first, second, third]
            if second.wrapping_sub(first) != third.wrapping_sub(second))
    }
}

impl OuterCall {
    pub(super) fn is_as_large_as(&self, other: &Self) -> bool {
        self.sizes.len() == other.sizes.len()
            && self.sizes.iter().zip(&other.sizes).all(|(one, other)| one >= other)
    }

    /// Whether it has a result, and that is simply what the `descent` gives.
    pub(super) fn hands_on(&self, descent: &Descent) -> bool {
        self.result.is_some() && descent.first_calls.iter().all(|it| it.result == self.result)
    }

    /// The instruction that makes the result, if a loop does, tells more than any `other`.
    pub(super) fn blame(&self, other: Address) -> Address {
        self.loops.iter().find(|it| it.makes_result).map_or(other, |it| it.at)
    }
}

impl Descent {
    pub fn add(&mut self, call: InnerCall, depth: u32, first: Option<FirstCall>) {
        self.depth = self.depth.max(depth);
        if self.first_calls.len() < MOST_FIRST_CALLS {
            self.first_calls.extend(first);
        }
        if self.samples.len() == MOST_SAMPLES {
            self.samples.sort_by_key(|sample| std::cmp::Reverse(sample.steps));
            self.samples.pop();
        }
        self.samples.push(call);
    }
}
