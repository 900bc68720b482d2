//! Mistakes that a function's code shows, although every step of its run is legal.

use crate::{Address, Register};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slip {
    /// The instruction to blame.
    pub at: Address,
    pub kind: SlipKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlipKind {
    /// It gives a word another name than `other` does, and the word beside that is never used.
    TwoNames { other: Address },
    /// It reads a word that is no variable, and nothing reads the local beside it, set at `store`.
    MissedLocal { store: Address },
    /// It pops more than its function has pushed.
    Underflow,
    /// It takes a register for the result of `call`, which nothing pops.
    ResultLeft { call: Address },
    /// It computes `register` from the result of the recursive `call`, and that is never used.
    ResultDropped { call: Address, register: Register },
    /// It loads `register` while that holds the unread result of the recursive `call`.
    ResultOverwritten { call: Address, register: Register },
    /// It reads the argument `register` after the recursive `call`, for which it was changed.
    ArgumentLost { call: Address, register: Register },
}

/// An instruction that reaches a word of the frame through a constant.
#[derive(Clone, Copy)]
pub struct Naming<'a> {
    pub at: Address,
    pub name: &'a str,
    pub offset: i32,
}

impl Slip {
    /// `is_unused` tells the offsets of the variables that the function never reaches.
    pub fn two_names(namings: &[Naming], is_unused: impl Fn(i32) -> bool) -> Option<Self> {
        let mut first_names = std::collections::HashMap::new();
        namings.iter().find_map(|naming| {
            let first = *first_names.entry(naming.offset).or_insert(naming);
            let is_slip = !first.name.eq_ignore_ascii_case(naming.name)
                && (is_unused(naming.offset - 1) || is_unused(naming.offset + 1));
            is_slip.then_some(Self { at: naming.at, kind: SlipKind::TwoNames { other: first.at } })
        })
    }
}
