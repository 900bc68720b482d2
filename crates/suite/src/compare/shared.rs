//! The host of one run among several.

use machine::{Buffers, Host, Reply, Request, Stop};

/// Reads the outer host's input once for all runs, and keeps each run's output.
pub struct Shared<'a> {
    outer: &'a mut dyn Host,
    chunks: &'a mut Vec<Vec<u8>>,
    taken: usize,
    pub own: Buffers,
}

impl<'a> Shared<'a> {
    /// `chunks` is the input that earlier runs have read.
    pub fn new(outer: &'a mut dyn Host, chunks: &'a mut Vec<Vec<u8>>) -> Self {
        Self { outer, chunks, taken: 0, own: Buffers::new("") }
    }
}

impl Host for Shared<'_> {
    fn print(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.own.print(bytes)
    }

    fn ask(&mut self, request: Request) -> Result<Reply, Stop> {
        match request {
            Request::Input => {
                if self.taken == self.chunks.len() {
                    self.chunks.push(self.outer.ask(request)?.bytes().to_vec());
                }
                let chunk = self.chunks[self.taken].clone();
                self.taken += usize::from(!chunk.is_empty());
                Ok(Reply::Bytes(chunk))
            }
            Request::Clock
            | Request::Seed
            | Request::Sleep { .. }
            | Request::Write { handle: 2, .. } => self.own.ask(request),
            _ => self.outer.ask(request),
        }
    }
}
