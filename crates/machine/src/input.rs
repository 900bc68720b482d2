//! Console input, read by integer, line or byte.
//!
//! A read that has to wait consumes nothing, so the instruction can simply run again.

use std::sync::Arc;

use syntax::text;

use crate::{Fault, FaultKind, Host, Request, Stop, Word};

/// Input that a machine has received and not yet read. It is part of the machine's state.
#[derive(Clone, Debug, Default)]
pub struct Input {
    received: Arc<[u8]>,
    position: usize,
}

impl Input {
    const LONGEST_LINE: usize = 16 << 20;

    /// What is left of the current line, with its newline; nothing at the end of input.
    /// Follow it with [`Input::consume`].
    pub fn line(&mut self, host: &mut dyn Host) -> Result<&[u8], Stop> {
        self.through(host, |byte| byte == b'\n')
    }

    pub fn consume(&mut self, bytes: usize) {
        self.position = (self.position + bytes).min(self.received.len());
    }

    /// The next byte, unless input has ended.
    pub fn byte(&mut self, host: &mut dyn Host) -> Result<Option<u8>, Stop> {
        let byte = self.through(host, |_| true)?.first().copied();
        self.consume(1);
        Ok(byte)
    }

    /// The next blank-separated integer, which must fit a signed word of `bits` bits.
    pub fn integer(&mut self, host: &mut dyn Host, bits: u32) -> Result<Word, Stop> {
        loop {
            let word = self.through(host, |byte| byte.is_ascii_whitespace())?;
            let length = word.len();
            let value = match word.trim_ascii() {
                [] if length == 0 => return Err(Fault::no_input().into()),
                [] => None,
                digits => Some(Self::parse(digits, bits)?),
            };
            self.consume(length);
            if let Some(value) = value {
                return Ok(value);
            }
        }
    }

    /// Reads `typed` as a decimal that fits a signed word of `bits` bits.
    pub fn parse(typed: &[u8], bits: u32) -> Result<Word, Fault> {
        let typed = text::from_bytes(typed);
        let typed = typed.trim_matches(text::is_blank);
        let (least, most) = (-1_i64 << (bits - 1), (1_i64 << (bits - 1)) - 1);
        let problem = match syntax::parse_integer(typed).filter(|_| !typed.contains(['x', 'X'])) {
            Some(value) if (least..=most).contains(&value) => return Ok(value as Word),
            Some(_) => format!("does not fit a {bits}-bit word ({least} to {most})"),
            None => "is not a decimal integer".into(),
        };
        Err(Fault::new(
            FaultKind::Input,
            format!("the input `{}` {problem}", text::excerpt(typed, 40)),
        ))
    }

    /// Unread input up to and with the first byte that `ends` it, or all that there will ever be.
    fn through(&mut self, host: &mut dyn Host, ends: impl Fn(u8) -> bool) -> Result<&[u8], Stop> {
        let mut searched = 0;
        let length = loop {
            let unread = &self.received[self.position..];
            // A last `\r` may turn out to be half of a line end.
            let settled = unread.strip_suffix(b"\r").unwrap_or(unread);
            if let Some(index) = settled[searched..].iter().position(|&byte| ends(byte)) {
                break searched + index + 1;
            }
            searched = settled.len();
            if searched > Self::LONGEST_LINE {
                let message =
                    format!("a line of input is over {} MiB long", Self::LONGEST_LINE >> 20);
                return Err(Fault::new(FaultKind::Input, message).into());
            }
            match host.ask(Request::Input)?.bytes() {
                [] => break unread.len(),
                more => self.receive(more),
            }
        };
        Ok(&self.received[self.position..][..length])
    }

    /// Input saved on Windows reads the same as any other.
    fn receive(&mut self, more: &[u8]) {
        let is_first = self.received.is_empty();
        let more = more.strip_prefix("\u{feff}".as_bytes()).filter(|_| is_first).unwrap_or(more);
        let mut unread = self.received[self.position..].to_vec();
        for &byte in more {
            if byte == b'\n' && unread.last() == Some(&b'\r') {
                unread.pop();
            }
            unread.push(byte);
        }
        *self = Self { received: unread.into(), position: 0 };
    }
}

impl Fault {
    /// The guest wants a number, and input has ended.
    pub fn no_input() -> Self {
        Fault::new(FaultKind::Input, "the program reads a number, but no input is left")
            .help("give it input with `--input \"5 3\"`, or on standard input")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Buffers;

    #[test]
    fn a_read_that_waits_loses_nothing() {
        let (mut input, mut host) = (Input::default(), Buffers::new("\u{feff} 12"));
        host.input_is_open = true;
        assert_eq!(input.integer(&mut host, 32), Err(Stop::Waiting));
        host.input.extend(b"3\r");
        assert_eq!(input.integer(&mut host, 32), Err(Stop::Waiting));
        host.input.extend(b"\nab\r\n");
        assert_eq!(input.integer(&mut host, 32), Ok(123));
        assert_eq!(input.line(&mut host), Ok(&b"ab\n"[..]));
    }

    #[rstest::rstest]
    #[case("32768", "does not fit a 16-bit word")]
    #[case("7x", "`7x` is not a decimal integer")]
    #[case(" \n", "no input is left")]
    fn bad_input_is_a_fault(#[case] typed: &str, #[case] complaint: &str) {
        let stop = Input::default().integer(&mut Buffers::new(typed), 16).unwrap_err();
        assert!(
            matches!(&stop, Stop::Faulted(fault) if fault.message.contains(complaint)),
            "{stop:?}"
        );
    }
}
