//! The arguments of the open calls that were given text, as they read on entry. The text itself may
//! have changed since.

use std::sync::Arc;

use machine::convention::Value;

use super::calls::{CallStack, Serial};

#[derive(Clone, Default)]
pub struct Texts {
    /// Oldest first.
    calls: Vec<(Serial, Arc<[Value]>)>,
}

impl Texts {
    const MOST_CALLS: usize = 4096;

    /// Keeps the `arguments` of the innermost call, and forgets the calls that are over.
    pub fn keep(&mut self, open: &CallStack, arguments: Vec<Value>) {
        while self.calls.last().is_some_and(|&(serial, _)| !open.is_open(serial)) {
            self.calls.pop();
        }
        if self.calls.len() < Self::MOST_CALLS {
            self.calls.push((open.current.serial, arguments.into()));
        }
    }

    pub fn of(&self, serial: Serial) -> Option<&[Value]> {
        let position = self.calls.binary_search_by_key(&serial, |&(serial, _)| serial).ok()?;
        Some(&self.calls[position].1)
    }
}
