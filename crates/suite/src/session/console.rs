//! What the guest's console shows. It is part of the state, so going back takes output back.

use std::collections::VecDeque;

use serde::Serialize;
use syntax::text;

/// Only the end of the text is kept, so that a flood of output takes no memory.
pub const KEPT_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stream {
    Output,
    /// Echoed when the program reads it.
    Input,
    Error,
}

/// A stretch of the console. Its only control characters are newlines and tabs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Piece {
    pub stream: Stream,
    pub text: String,
}

#[derive(Clone, Default)]
pub struct Console {
    /// Up to twice [`KEPT_BYTES`], so that it is seldom shifted.
    tail: Vec<u8>,
    /// Where in the whole text each change of stream lies.
    switches: VecDeque<(u64, Stream)>,
    length: u64,
}

impl Console {
    #[inline]
    pub fn push(&mut self, stream: Stream, bytes: &[u8]) {
        if !bytes.is_empty() && self.switches.back().is_none_or(|&(_, last)| last != stream) {
            self.switches.push_back((self.length, stream));
        }
        self.length += bytes.len() as u64;
        self.tail.extend_from_slice(&bytes[bytes.len().saturating_sub(KEPT_BYTES)..]);
        if self.tail.len() > 2 * KEPT_BYTES {
            self.tail.drain(..self.tail.len() - KEPT_BYTES);
            while self.switches.get(1).is_some_and(|&(start, _)| start <= self.dropped()) {
                self.switches.pop_front();
            }
        }
    }

    /// How many bytes it has been given in all.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// How many bytes come before its pieces.
    pub fn dropped(&self) -> u64 {
        self.length.saturating_sub(KEPT_BYTES as u64)
    }

    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        let index = |at: u64| self.tail.len() - (self.length - at.max(self.dropped())) as usize;
        let ends = self.switches.iter().skip(1).map(|&(start, _)| start).chain([self.length]);
        self.switches.iter().zip(ends).filter_map(move |(&(start, stream), end)| {
            let raw = text::from_bytes(&self.tail[index(start)..index(end)]).replace("\r\n", "\n");
            (!raw.is_empty()).then(|| Piece { stream, text: text::printable(&raw).into() })
        })
    }

    pub fn footprint(&self) -> usize {
        self.tail.len() + self.switches.len() * size_of::<(u64, Stream)>()
    }
}
