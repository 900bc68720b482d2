//! The real world as a guest's host: standard input and output, the clock, and confined files.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, IsTerminal, Write};
use std::time::{Duration, SystemTime};

use machine::{Buffers, Fault, FaultKind, Host, Reply, Request, Stop};

use crate::files::GuestFiles;

pub enum Keyboard {
    Text(Vec<u8>),
    Stdin { if_empty: &'static str },
}

/// Where the guest's output goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Screen {
    Stdout,
    /// It collects in [`Console::output`]. Time does not pass for such a run: it is being studied.
    Kept,
}

pub struct Console {
    keyboard: Keyboard,
    screen: Screen,
    files: Option<GuestFiles>,
    pub output: Vec<u8>,
    /// How much of the kept output someone typing input has been shown.
    shown: usize,
    slept: Duration,
    failure: Option<io::Error>,
}

impl Console {
    const BUFFER_BYTES: usize = 1 << 16;

    pub fn new(keyboard: Keyboard, screen: Screen, files: Option<GuestFiles>) -> Self {
        Self {
            keyboard,
            screen,
            files,
            output: Vec::new(),
            shown: 0,
            slept: Duration::ZERO,
            failure: None,
        }
    }

    /// Whether input would have to be typed.
    pub fn reads_terminal(&self) -> bool {
        matches!(self.keyboard, Keyboard::Stdin { .. }) && io::stdin().is_terminal()
    }

    /// Sends on the output so far.
    pub fn flush(&mut self) -> Result<(), Stop> {
        if self.screen == Screen::Stdout && !self.output.is_empty() {
            let written = write_guest_bytes(io::stdout().lock(), &self.output);
            self.output.clear();
            self.failure = self.failure.take().or(written.err());
        }
        if self.failure.is_some() { Err(Stop::OutputClosed) } else { Ok(()) }
    }

    /// Flushes, and gives the error that ended the output, if any did.
    pub fn close(&mut self) -> io::Result<()> {
        let _ = self.flush();
        self.failure.take().map_or(Ok(()), Err)
    }

    fn read(&mut self) -> Result<Vec<u8>, Stop> {
        self.flush()?;
        let if_empty = match &mut self.keyboard {
            Keyboard::Text(text) => return Ok(std::mem::take(text)),
            Keyboard::Stdin { if_empty } => std::mem::take(if_empty),
        };
        let mut stdin = io::stdin().lock();
        if self.screen == Screen::Kept && stdin.is_terminal() {
            let prompt = [self.output.get(self.shown..).unwrap_or_default(), b"input> "].concat();
            let _ = write_guest_bytes(io::stderr(), &prompt);
            self.shown = self.output.len();
        }
        let unreadable =
            |error| Fault::new(FaultKind::Input, format!("standard input cannot be read: {error}"));
        let bytes = stdin.fill_buf().map_err(unreadable)?.to_vec();
        stdin.consume(bytes.len());
        Ok(if bytes.is_empty() { if_empty.into() } else { bytes })
    }
}

/// A file or a pipe gets the bytes as they are. A terminal gets no escape sequences from a guest.
fn write_guest_bytes(mut stream: impl Write + IsTerminal, bytes: &[u8]) -> io::Result<()> {
    if !stream.is_terminal() {
        return stream.write_all(bytes).and_then(|()| stream.flush());
    }
    let mut shown = Vec::with_capacity(bytes.len());
    for &byte in bytes {
        match byte {
            b'\x1b' => shown.extend("␛".bytes()),
            // The second byte of a C1 control character in UTF-8.
            0x80..=0x9f if shown.last() == Some(&0xc2) => shown.push(0xbf),
            _ => shown.push(byte),
        }
    }
    stream.write_all(&shown).and_then(|()| stream.flush())
}

impl Host for Console {
    #[inline]
    fn print(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.output.extend_from_slice(bytes);
        match self.screen {
            Screen::Stdout if self.output.len() >= Self::BUFFER_BYTES => self.flush(),
            Screen::Kept if self.output.len() > Buffers::DEFAULT_OUTPUT_LIMIT => {
                Err(Stop::OutputClosed)
            }
            _ => Ok(()),
        }
    }

    fn ask(&mut self, request: Request) -> Result<Reply, Stop> {
        let reply = match (request, &mut self.files) {
            (Request::Input, _) => Some(Reply::Bytes(self.read()?)),
            (Request::Clock, _) => {
                let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() + self.slept;
                Some(Reply::Number(now.as_millis() as i64))
            }
            (Request::Seed, _) => Some(Reply::Number(RandomState::new().hash_one(()) as i64)),
            (Request::Sleep { milliseconds }, _) => {
                self.flush()?;
                match self.screen {
                    Screen::Stdout => {
                        std::thread::sleep(Duration::from_millis(milliseconds.into()))
                    }
                    Screen::Kept => self.slept += Duration::from_millis(milliseconds.into()),
                }
                Some(Reply::Number(0))
            }
            (Request::Write { handle: 2, bytes }, _) => {
                self.flush()?;
                write_guest_bytes(io::stderr(), bytes)
                    .ok()
                    .map(|()| Reply::Number(bytes.len() as i64))
            }
            (Request::Open { path, .. }, None) => return Err(Fault::no_files(path).into()),
            (Request::Open { path, mode }, Some(files)) => Some(files.open_file(path, mode)?),
            (Request::Read { handle, most }, Some(files)) => files.read(handle, most),
            (Request::Write { handle, bytes }, Some(files)) => files.write(handle, bytes)?,
            (Request::Close { handle }, Some(files)) => files.close(handle),
            (_, None) => None,
        };
        Ok(reply.unwrap_or(Reply::FAILED))
    }
}
