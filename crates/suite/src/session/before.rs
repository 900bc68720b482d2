//! What was on show when the last motion began, so that a view can mark what it has changed.

use std::collections::HashMap;

use machine::Word;
use machine::convention::Stack;

use crate::CheckedRun;

/// Changes are looked for in so many of the stack's newest words.
const COMPARED_WORDS: i64 = 4096;

#[derive(Default)]
pub struct Before {
    /// By name.
    pub shown: HashMap<String, String>,
    /// The newest words, from the slot `lowest` up.
    words: Vec<Option<Word>>,
    /// None before the first motion.
    lowest: Option<i64>,
    findings: usize,
}

impl Before {
    pub fn new(shown: HashMap<String, String>, run: &CheckedRun, stack: Stack) -> Self {
        let height = stack.height(run.machine.register(stack.pointer));
        let lowest = (height - COMPARED_WORDS).max(0);
        let words = (lowest..height).map(|slot| run.monitor.stack_word(stack.address(slot)));
        let findings = run.monitor.findings().len();
        Self { shown, words: words.collect(), lowest: Some(lowest), findings }
    }

    /// The position of the first finding that `run` has made since.
    pub fn new_finding(&self, run: &CheckedRun) -> Option<usize> {
        (run.monitor.findings().len() > self.findings).then_some(self.findings)
    }

    pub fn differs(&self, slot: i64, word: Option<Word>) -> bool {
        match self.lowest {
            Some(lowest) if slot >= lowest => {
                self.words.get((slot - lowest) as usize).copied().flatten() != word
            }
            _ => false,
        }
    }
}
