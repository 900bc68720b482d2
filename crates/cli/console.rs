//! The real world as a guest's host: standard input and output, the clock, and confined files.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant, SystemTime};

use machine::{Buffers, Fault, FaultKind, Host, Reply, Request, Stop};
use syntax::text;

use crate::guest_files::GuestFiles;
use crate::interrupt;
use crate::stdin::Stdin;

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
    stdin: Stdin,
    /// How many bytes have come from standard input.
    received: usize,
    /// How many have gone to standard output.
    sent: usize,
    /// Whether a read gives [`Stop::Waiting`] when input is slow to come.
    pub is_impatient: bool,
    screen: Screen,
    files: Option<GuestFiles>,
    /// Those of a lab's case, which take the place of any on the disk.
    pub case_files: Option<lab::CaseHost>,
    pub output: Vec<u8>,
    /// How much of the kept output someone typing input has been shown.
    shown: usize,
    slept: Duration,
    failure: Option<io::Error>,
}

impl Console {
    const BUFFER_BYTES: usize = 1 << 16;
    /// A pipe takes this much even if nobody reads it.
    const PIPE_BYTES: usize = 1 << 12;
    /// A run that is being studied may have to keep all its input.
    const MOST_INPUT_KEPT: usize = 64 << 20;
    /// How long a wait lasts before Ctrl-C is looked for.
    const MOMENT: Duration = Duration::from_millis(20);

    pub fn new(keyboard: Keyboard, screen: Screen, files: Option<GuestFiles>) -> Self {
        Self {
            keyboard,
            stdin: Stdin::default(),
            received: 0,
            sent: 0,
            is_impatient: false,
            screen,
            files,
            case_files: None,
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

    /// Sends on the output so far, but for half a character.
    pub fn flush(&mut self) -> Result<(), Stop> {
        self.send(whole_characters(&self.output))
    }

    fn send(&mut self, length: usize) -> Result<(), Stop> {
        if self.screen == Screen::Stdout && length > 0 {
            self.sent += length;
            if self.sent > Self::PIPE_BYTES {
                interrupt::enforce();
            }
            let written = write_guest_bytes(io::stdout().lock(), &self.output[..length]);
            self.output.drain(..length);
            self.failure = self.failure.take().or(written.err());
        }
        if self.failure.is_some() { Err(Stop::OutputClosed) } else { Ok(()) }
    }

    /// Flushes, and gives the error that ended the output, if any did.
    pub fn close(&mut self) -> io::Result<()> {
        let _ = self.send(self.output.len());
        self.failure.take().map_or(Ok(()), Err)
    }

    fn read(&mut self) -> Result<Vec<u8>, Stop> {
        self.send(self.output.len())?;
        if let Keyboard::Text(text) = &mut self.keyboard {
            return Ok(std::mem::take(text));
        }
        if self.screen == Screen::Kept && io::stdin().is_terminal() {
            let prompt = [self.output.get(self.shown..).unwrap_or_default(), b"input> "].concat();
            let _ = write_guest_bytes(io::stderr(), &prompt);
            self.shown = self.output.len();
        }
        let refusal = |why| Fault::new(FaultKind::Input, format!("standard input {why}"));
        let bytes = loop {
            match self.stdin.read(Self::MOMENT) {
                Some(read) => break read.map_err(|it| refusal(format!("cannot be read: {it}")))?,
                None if self.is_impatient || interrupt::has_come() => return Err(Stop::Waiting),
                None => {}
            }
        };
        self.received += bytes.len();
        if self.screen == Screen::Kept && self.received > Self::MOST_INPUT_KEPT {
            let limit = Self::MOST_INPUT_KEPT >> 20;
            return Err(refusal(format!("is over the limit of {limit} MiB")).into());
        }
        Ok(match self.keyboard {
            Keyboard::Stdin { ref mut if_empty } if self.received == 0 => {
                std::mem::take(if_empty).into()
            }
            _ => bytes,
        })
    }

    fn sleep(&mut self, time: Duration) -> Result<(), Stop> {
        self.flush()?;
        if self.screen == Screen::Kept {
            self.slept += time;
            return Ok(());
        }
        let began = Instant::now();
        while !interrupt::has_come() {
            match time.checked_sub(began.elapsed()) {
                Some(left) => std::thread::sleep(left.min(Self::MOMENT)),
                None => return Ok(()),
            }
        }
        Err(Stop::Waiting)
    }
}

/// A file or a pipe gets the bytes as they are.
fn write_guest_bytes(mut stream: impl Write + IsTerminal, bytes: &[u8]) -> io::Result<()> {
    match stream.is_terminal() {
        true => stream.write_all(for_terminal(bytes).as_bytes())?,
        false => stream.write_all(bytes)?,
    }
    stream.flush()
}

/// A terminal gets no escape sequences from a guest. It gets only UTF-8, as a Windows console
/// demands, so other bytes are read as Latin-1.
fn for_terminal(bytes: &[u8]) -> String {
    let harmless = |character| match text::latin1(character) {
        '\x1b' => '␛',
        '\u{80}'..='\u{9f}' => char::REPLACEMENT_CHARACTER,
        other => other,
    };
    text::from_bytes(bytes).chars().map(harmless).collect()
}

/// The length of `bytes` without a character in UTF-8 whose last bytes are still to come.
fn whole_characters(bytes: &[u8]) -> usize {
    let is_cut_short = |&start: &usize| {
        str::from_utf8(&bytes[start..])
            .is_err_and(|it| it.valid_up_to() == 0 && it.error_len().is_none())
    };
    (bytes.len().saturating_sub(3)..bytes.len()).find(is_cut_short).unwrap_or(bytes.len())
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
        if let Some(case) =
            self.case_files.as_mut().filter(|_| lab::CaseHost::is_about_files(request))
        {
            return case.ask(request);
        }
        let reply = match (request, &mut self.files) {
            (Request::Input, _) => Some(Reply::Bytes(self.read()?)),
            (Request::Clock, _) => {
                let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default() + self.slept;
                Some(Reply::Number(now.as_millis() as i64))
            }
            (Request::Seed, _) => Some(Reply::Number(RandomState::new().hash_one(()) as i64)),
            (Request::Sleep { milliseconds }, _) => {
                self.sleep(Duration::from_millis(milliseconds.into()))?;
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
            (Request::Seek { handle, to }, Some(files)) => files.seek(handle, to),
            (Request::Close { handle }, Some(files)) => files.close(handle),
            (_, None) => None,
        };
        Ok(reply.unwrap_or(Reply::FAILED))
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case::latin1(b"p\xe4iv\xe4\xe4", "päivää")]
    #[case::utf8("päivää\r\n".as_bytes(), "päivää\r\n")]
    #[case::escapes(b"\x1b[2J\x9b2J\xc2\x9b2J", "␛[2J\u{fffd}2J\u{fffd}2J")]
    fn a_terminal_gets_harmless_utf8(#[case] bytes: &[u8], #[case] shown: &str) {
        assert_eq!(for_terminal(bytes), shown);
    }

    #[rstest]
    #[case(b"a\xe2\x82", 1)]
    #[case(b"a\xe2\x82\xac", 4)]
    #[case(b"\xe4a", 2)]
    fn half_a_character_waits_for_the_rest(#[case] bytes: &[u8], #[case] sent: usize) {
        assert_eq!(whole_characters(bytes), sent);
    }
}
