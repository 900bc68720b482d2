//! The session's host. The outside world is asked once; from then on its replies come off a tape.

use std::cell::Cell;
use std::collections::VecDeque;

use machine::{Host, Reply, Request, Stop};

use super::console::{Console, KEPT_BYTES, Stream};

const MOST_BYTES: usize = 24 << 20;

pub struct Tape {
    outside: Box<dyn Host>,
    entries: Vec<Entry>,
    bytes: usize,
    /// Input that has come in and that the program has not asked for yet.
    unread: VecDeque<u8>,
    input_ends: bool,
    /// Input given at the start no longer applies.
    only_typed_input: bool,
}

/// A run of equal replies, as a program that polls the clock gets.
struct Entry {
    reply: Result<Reply, Stop>,
    /// How many replies the tape holds up to the end of this run.
    end: u64,
}

impl Entry {
    fn footprint(&self) -> usize {
        const ALLOCATION: usize = 32;
        let bytes = self.reply.as_ref().map_or(0, |reply| reply.bytes().len());
        size_of::<Self>() + bytes.next_multiple_of(ALLOCATION)
    }
}

impl Tape {
    pub fn new(outside: Box<dyn Host>) -> Self {
        Self {
            outside,
            entries: Vec::new(),
            bytes: 0,
            unread: VecDeque::new(),
            input_ends: false,
            only_typed_input: false,
        }
    }

    pub fn type_ahead(&mut self, bytes: &[u8]) {
        self.unread.extend(bytes);
    }

    pub fn end_input(&mut self) {
        self.input_ends = true;
    }

    /// Keeps the first `replies`, and no input beyond them.
    pub fn cut(&mut self, replies: u64) {
        let last = self.entries.partition_point(|entry| entry.end < replies);
        self.entries.truncate(last + usize::from(replies > 0));
        if let Some(entry) = self.entries.last_mut() {
            entry.end = replies;
        }
        self.bytes = self.entries.iter().map(Entry::footprint).sum();
        self.unread.clear();
        (self.input_ends, self.only_typed_input) = (false, true);
    }

    pub fn footprint(&self) -> usize {
        self.bytes + self.unread.len()
    }

    /// The reply to the run's request number `index`, from 0.
    fn reply(&mut self, index: u64, request: Request) -> Result<Reply, Stop> {
        let recorded = self.entries.partition_point(|entry| entry.end <= index);
        if let Some(entry) = self.entries.get(recorded) {
            return entry.reply.clone();
        }
        if self.bytes > MOST_BYTES {
            return Err(Stop::OutputClosed);
        }
        let reply =
            if request == Request::Input { self.next_line() } else { self.outside.ask(request) };
        match self.entries.last_mut() {
            _ if reply == Err(Stop::Waiting) => {}
            Some(last) if last.reply == reply => last.end += 1,
            _ => {
                let entry = Entry { reply: reply.clone(), end: index + 1 };
                self.bytes += entry.footprint();
                self.entries.push(entry);
            }
        }
        reply
    }

    /// A line at a time, so that the console shows each where it was read.
    fn next_line(&mut self) -> Result<Reply, Stop> {
        if self.unread.is_empty() && !self.input_ends {
            if self.only_typed_input {
                return Err(Stop::Waiting);
            }
            self.unread.extend(self.outside.ask(Request::Input)?.bytes());
        }
        let newline = self.unread.iter().position(|&byte| byte == b'\n');
        let length = newline.map_or(self.unread.len(), |index| index + 1);
        Ok(Reply::Bytes(self.unread.drain(..length).collect()))
    }
}

/// The tape and a console, as the host of one stretch of running.
pub struct Playing<'a> {
    pub tape: &'a mut Tape,
    /// How many replies the run has had.
    pub replies: &'a mut u64,
    pub console: &'a mut Console,
    /// Set now and then in a flood, since one step can print for as long as thousands run.
    pub pause: &'a Cell<bool>,
}

impl Playing<'_> {
    #[inline]
    fn show(&mut self, stream: Stream, bytes: &[u8]) {
        let screenfuls = |console: &Console| console.length() / KEPT_BYTES as u64;
        let before = screenfuls(self.console);
        self.console.push(stream, bytes);
        if screenfuls(self.console) > before {
            self.pause.set(true);
        }
    }
}

impl Host for Playing<'_> {
    fn print(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.show(Stream::Output, bytes);
        Ok(())
    }

    fn ask(&mut self, request: Request) -> Result<Reply, Stop> {
        if let Request::Write { handle: 2, bytes } = request {
            self.show(Stream::Error, bytes);
            return Ok(Reply::Number(bytes.len() as i64));
        }
        let reply = self.tape.reply(*self.replies, request)?;
        *self.replies += 1;
        if request == Request::Input {
            self.show(Stream::Input, reply.bytes());
        }
        Ok(reply)
    }
}
