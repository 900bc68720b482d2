//! `scanf`'s formats, as glibc reads them. Nothing is stored until all input has been read.

use machine::{Address, Fault, Stop, Word};

use crate::call::Arguments;
use crate::console::EOF;
use crate::format::Pattern;
use crate::guest::{Memory, Model};
use crate::number::{Scanner, is_blank};

pub struct Scanned {
    /// How many items were assigned, or `EOF`.
    pub result: Word,
    /// How much of the input was used.
    pub length: usize,
}

enum Item {
    Bits(u32, i64),
    Text(Vec<u8>),
}

/// Why a directive could not be matched.
enum Failure {
    EndOfInput,
    Mismatch,
    Stop(Stop),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

pub fn scan(
    pattern: &[u8],
    scanner: Scanner,
    rest: &mut Arguments,
    memory: &mut Memory,
) -> Result<Scanned, Stop> {
    let (pattern, model) = (Pattern(pattern), memory.model);
    let mut matcher = Matcher { pattern, scanner, model, items: Vec::new(), assigned: 0 };
    let result = match matcher.run() {
        Err(Failure::Stop(stop)) => return Err(stop),
        Err(Failure::EndOfInput) if matcher.assigned == 0 => EOF,
        _ => matcher.assigned,
    };
    for item in matcher.items {
        let place: Address = rest.unsigned(memory)?;
        match item {
            Item::Bits(bits, value) => memory.set_integer(place, bits, value),
            Item::Text(bytes) => memory.set_bytes(place, &bytes),
        }
        .map_err(|fault| {
            Fault { c_help: None, ..fault }
                .help("each argument after the format must be an address: `&n`")
        })?;
    }
    Ok(Scanned { result, length: matcher.scanner.position })
}

struct Matcher<'a, 's> {
    pattern: Pattern<'a>,
    scanner: Scanner<'s>,
    model: Model,
    /// One for each argument.
    items: Vec<Item>,
    assigned: Word,
}

impl Matcher<'_, '_> {
    fn run(&mut self) -> Result<(), Failure> {
        while let Some(byte) = self.pattern.take() {
            match byte {
                b'%' if self.pattern.eat("%") => {
                    self.scanner.skip_blanks()?;
                    self.literal(b'%')?;
                }
                b'%' => self.conversion()?,
                _ if is_blank(byte) => self.scanner.skip_blanks()?,
                _ => self.literal(byte)?,
            }
        }
        Ok(())
    }

    fn literal(&mut self, wanted: u8) -> Result<(), Failure> {
        if self.scanner.peek()?.ok_or(Failure::EndOfInput)? != wanted {
            return Err(Failure::Mismatch);
        }
        self.scanner.position += 1;
        Ok(())
    }

    fn conversion(&mut self) -> Result<(), Failure> {
        let is_assigned = !self.pattern.eat("*");
        let width = self.pattern.number().map_err(Stop::from)?;
        let (bits, is_double) = self.pattern.length(self.model).map_err(Stop::from)?;
        let conversion = self.pattern.take().ok_or(Failure::Mismatch)?;
        if conversion == b'n' {
            if is_assigned {
                self.items.push(Item::Bits(bits, self.scanner.position as i64));
            }
            return Ok(());
        }
        if !matches!(conversion, b'c' | b'[') {
            self.scanner.skip_blanks()?;
        }
        self.scanner.peek()?.ok_or(Failure::EndOfInput)?;
        self.scanner.limit = match width {
            0 if conversion == b'c' => self.scanner.position + 1,
            0 => usize::MAX,
            _ => self.scanner.position.saturating_add(width),
        };
        let item = self.item(conversion, bits, is_double)?;
        self.scanner.limit = usize::MAX;
        if is_assigned {
            self.items.push(item);
            self.assigned += 1;
        }
        Ok(())
    }

    fn item(&mut self, conversion: u8, bits: u32, is_double: bool) -> Result<Item, Failure> {
        match conversion.to_ascii_lowercase() {
            b'd' => self.integer(10, bits, true),
            b'i' => self.integer(0, bits, true),
            b'u' => self.integer(10, bits, false),
            b'o' => self.integer(8, bits, false),
            b'x' | b'p' => self.integer(16, bits, false),
            b'a' | b'e' | b'f' | b'g' => {
                let real = self.scanner.real()?.ok_or(Failure::Mismatch)?;
                if is_double || !self.model.has_bytes() {
                    return Ok(Item::Bits(64, real.double.to_bits() as i64));
                }
                Ok(Item::Bits(32, real.single.to_bits().into()))
            }
            b'c' => Ok(Item::Text(self.scanner.take_while(|_| true)?)),
            b's' => self.string(|byte| !is_blank(byte)),
            b'[' => {
                let set = self.set()?;
                self.string(|byte| set[usize::from(byte)])
            }
            _ => Err(Failure::Mismatch),
        }
    }

    /// It is read as a `long`, or wider, and then narrowed.
    fn integer(&mut self, base: u32, bits: u32, is_signed: bool) -> Result<Item, Failure> {
        let integer = self.scanner.integer(base)?.ok_or(Failure::Mismatch)?;
        let (long, unused) = (bits.max(self.model.word_bits), 64 - bits);
        if is_signed {
            return Ok(Item::Bits(bits, integer.signed(long).0 << unused >> unused));
        }
        Ok(Item::Bits(bits, ((integer.unsigned(long).0 as u64) << unused >> unused) as i64))
    }

    fn string(&mut self, belongs: impl Fn(u8) -> bool) -> Result<Item, Failure> {
        let mut bytes = self.scanner.take_while(belongs)?;
        if bytes.is_empty() {
            return Err(Failure::Mismatch);
        }
        bytes.push(0);
        Ok(Item::Text(bytes))
    }

    /// The bytes that a `%[...]` takes. A `]` or a `-` at its start stands for itself.
    fn set(&mut self) -> Result<[bool; 256], Failure> {
        let is_negated = self.pattern.eat("^");
        let mut set = [is_negated; 256];
        let mut first = self.pattern.take().ok_or(Failure::Mismatch)?;
        loop {
            let mut last = first;
            if let [b'-', end, rest @ ..] = self.pattern.0
                && *end != b']'
                && *end >= first
            {
                (last, self.pattern.0) = (*end, rest);
            }
            set[first.into()..=last.into()].fill(!is_negated);
            first = self.pattern.take().ok_or(Failure::Mismatch)?;
            if first == b']' {
                return Ok(set);
            }
        }
    }
}
