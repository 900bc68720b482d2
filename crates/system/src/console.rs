//! Reads the console as each simulator does.
//!
//! A read that has to wait has consumed nothing that it needs, so it can simply run again.

use std::str::FromStr;

use machine::{Fault, FaultKind, Host, Input, Stop, Word};
use syntax::text;

use crate::decimal;

/// Whose ways of reading and printing to follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    /// Every read takes a whole line. RARS does the same.
    Mars,
    /// A read leaves what it does not need, but for a number, which takes its line.
    Spim,
    /// Numbers and characters are separated by any blanks.
    Mipsy,
    /// For compiled C: an integer is read as by `scanf`, and a character as by `getchar`.
    C,
    /// As SPIM, except where only a program for MARS would make sense.
    Either,
}

#[derive(Clone)]
pub struct Console {
    pub input: Input,
    pub manner: Manner,
    /// Set while the last read has taken part of a line, and left the rest.
    taken: Option<Taken>,
}

/// A character that was read from a line, or a string that filled its buffer. MARS drops the rest
/// of that line and SPIM keeps it; what the program prints next shows which it expects.
#[derive(Clone, Copy)]
struct Taken {
    /// How long it is, if it is a string.
    string: Option<usize>,
    starts_line: bool,
    /// Whether any words have been printed since.
    has_spoken: bool,
    /// Whether the last of them ask for something.
    is_asking: bool,
}

impl Taken {
    fn new(string: Option<usize>, starts_line: bool) -> Self {
        Self { string, starts_line, has_spoken: false, is_asking: false }
    }

    /// It was a whole answer, and a new question has followed.
    fn is_asked_again(self) -> bool {
        self.starts_line && self.is_asking
    }
}

impl Console {
    pub fn new(manner: Manner) -> Self {
        Self { input: Input::default(), manner, taken: None }
    }

    pub fn note_string(&mut self, string: &[u8]) {
        if let Some(taken) = &mut self.taken
            && !string.trim_ascii().is_empty()
            // A program that copies its input piece by piece asks for nothing.
            && taken.string != Some(string.len())
        {
            taken.has_spoken = true;
            taken.is_asking = string.iter().any(|byte| b"?:>".contains(byte));
        }
    }

    /// A value after "Got:" shows that those words were no prompt.
    pub fn note_value(&mut self) {
        if let Some(taken) = &mut self.taken {
            taken.is_asking = false;
        }
    }

    pub fn integer(&mut self, host: &mut dyn Host) -> Result<Word, Stop> {
        match self.manner {
            Manner::Spim => Ok(self.leniently::<i64>(host)? as Word),
            Manner::Mipsy => self.input.integer(host, 32),
            _ => self.number(host, |line| Input::parse(line, 32)),
        }
    }

    pub fn real<F: FromStr + Default>(&mut self, host: &mut dyn Host) -> Result<F, Stop> {
        if self.manner == Manner::Spim {
            return self.leniently(host);
        }
        self.number(host, |line| {
            let typed = text::from_bytes(line.trim_ascii());
            typed.parse().map_err(|_| {
                let message = format!("the input `{}` is not a number", text::excerpt(&typed, 40));
                Fault::new(FaultKind::Input, message)
            })
        })
    }

    /// Takes a whole line, which must be a number.
    fn number<N>(
        &mut self,
        host: &mut dyn Host,
        parse: impl Fn(&[u8]) -> Result<N, Fault>,
    ) -> Result<N, Stop> {
        // After "Again (y/n)?", the rest of the answer's line is not the number.
        self.drop_rest_of_line_if(host, |_, rest| parse(rest).is_err())?;
        let line = self.input.line(host)?;
        if line.is_empty() {
            return Err(Fault::no_input().into());
        }
        let help = "give one number a line; `--dialect spim` reads what it can, as SPIM does";
        let (value, length) = (parse(line).map_err(|fault| fault.help(help))?, line.len());
        self.input.consume(length);
        Ok(value)
    }

    /// Takes a whole line, and makes of it what SPIM would.
    fn leniently<N: FromStr + Default>(&mut self, host: &mut dyn Host) -> Result<N, Stop> {
        let line = self.input.line(host)?;
        let (value, length) = (decimal::leading(line), line.len());
        self.input.consume(length);
        Ok(value)
    }

    pub fn character(&mut self, host: &mut dyn Host) -> Result<u8, Stop> {
        if self.manner == Manner::Mipsy {
            return self.word_of_one_character(host);
        }
        if self.manner != Manner::Mars {
            if self.taken.is_some_and(Taken::is_asked_again)
                && self.input.peek(host, 0)? == Some(b'\n')
            {
                self.drop_rest_of_line_if(host, |_, _| true)?;
            }
            let character = self.input.byte(host)?.unwrap_or(b'\n');
            let starts_line = self.taken.is_none();
            let leaves_rest = self.manner == Manner::Either && character != b'\n';
            self.taken = leaves_rest.then(|| Taken::new(None, starts_line));
            return Ok(character);
        }
        let line = self.input.line(host)?;
        let (first, length) = (line.first().copied(), line.len());
        self.input.consume(length);
        let message = "the program reads a character, but no input is left";
        first.ok_or_else(|| Fault { message: message.into(), ..Fault::no_input() }.into())
    }

    fn word_of_one_character(&mut self, host: &mut dyn Host) -> Result<u8, Stop> {
        const MOST_BLANKS: usize = 1 << 20;
        for _ in 0..MOST_BLANKS {
            match self.input.peek(host, 0)? {
                None => break,
                Some(blank) if blank.is_ascii_whitespace() => self.input.consume(1),
                Some(character) => {
                    let ending = self.input.peek(host, 1)?;
                    self.input.consume(1 + usize::from(ending == Some(b'\n')));
                    return Ok(character);
                }
            }
        }
        Ok(0)
    }

    /// At most `most` bytes of a line, with its newline.
    pub fn string(&mut self, host: &mut dyn Host, most: usize) -> Result<Vec<u8>, Stop> {
        // A program for SPIM that reads the newline on purpose does not ask for it.
        let starts_line = self.drop_rest_of_line_if(host, |taken, rest| {
            let is_new_answer =
                if taken.string.is_some() { taken.is_asked_again() } else { taken.has_spoken };
            is_new_answer && rest == b"\n"
        })?;
        let line = self.input.line(host)?;
        let mut kept = line[..line.len().min(most)].to_vec();
        let mut taken = kept.len();
        if self.manner == Manner::Mars {
            taken = line.len();
            if kept.len() < most && !kept.ends_with(b"\n") {
                kept.push(b'\n');
            }
        }
        let leaves_rest = self.manner == Manner::Either && (1..line.len()).contains(&taken);
        self.taken = leaves_rest.then(|| Taken::new(Some(taken), starts_line));
        self.input.consume(taken);
        Ok(kept)
    }

    /// At most `most` bytes, as from a file. It waits for no more than a line.
    pub fn bytes(&mut self, host: &mut dyn Host, most: usize) -> Result<Vec<u8>, Stop> {
        self.taken = None;
        let bytes = self.input.lines(host, most)?.to_vec();
        self.input.consume(bytes.len());
        Ok(bytes)
    }

    /// Says whether the input then stands at the start of a line.
    fn drop_rest_of_line_if(
        &mut self,
        host: &mut dyn Host,
        is_left_over: impl FnOnce(Taken, &[u8]) -> bool,
    ) -> Result<bool, Stop> {
        let Some(taken) = self.taken else { return Ok(true) };
        let rest = self.input.line(host)?;
        let (is_dropped, length) = (is_left_over(taken, rest), rest.len());
        self.input.consume(if is_dropped { length } else { 0 });
        self.taken = None;
        Ok(is_dropped)
    }
}
