//! What instructions work on.

use std::ops::Range;

use machine::Word;

use crate::convention::WORDS;
use crate::devices::Devices;
use crate::fault::Clues;

pub type Memory = [Word; WORDS];

#[derive(Clone)]
pub struct State {
    pub registers: Registers,
    pub memory: Box<Memory>,
    pub devices: Devices,
    pub clues: Clues,
    pub code_end: usize,
    /// The words that `malloc` has taken.
    pub heap: Range<usize>,
    pub exits_from_fp: bool,
    /// C never means to change its code. That lies from address 0, where a null pointer leads.
    pub guards_code: bool,
    /// Instructions that have been written to, and may still have fused forms.
    pub overwritten: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Registers {
    /// A ninth is always zero. An operand without an index register adds that, to save a branch.
    pub general: [Word; 9],
    /// The operands of the last `COMP`, which stand for the state bits G, E and L.
    pub compared: Option<(Word, Word)>,
}
