//! The text and data segments as they fill up, and the places in them that wait for a label.

use std::ops::Range;

use machine::{Address, Word};
use syntax::{Diagnostic, Span};

use super::labels::Labels;
use super::operand::Value;
use crate::encoding::Field;
use crate::instruction::{Instruction, Op};
use crate::memory::{DATA, HEAP_START, STATIC_START};
use crate::text::{TEXT_START, Text};

pub const MOST_INSTRUCTIONS: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Segment {
    Text,
    Data,
}

/// Which bits of a value an instruction holds.
#[derive(Clone, Copy)]
pub enum Part {
    /// As many low bits as its field takes.
    Low,
    /// To go with a low half that is zero-extended.
    High,
    /// To go with a low half that is sign-extended.
    HighRounded,
}

impl Part {
    fn of(self, value: Word) -> Word {
        match self {
            Part::Low => value,
            Part::High => value >> 16,
            Part::HighRounded => value.wrapping_add(0x8000) >> 16,
        }
    }
}

#[derive(Clone, Copy)]
enum Place {
    Instruction {
        index: u32,
        part: Part,
    },
    /// The target of a branch or jump.
    Target {
        index: u32,
    },
    Data {
        offset: u32,
        bytes: u8,
    },
}

struct Reference<'a> {
    place: Place,
    value: Value<'a>,
    statement: Span,
}

pub struct Image<'a> {
    pub segment: Segment,
    /// The user's statement that is being laid out.
    pub statement: Span,
    code: Vec<Instruction>,
    /// One for each instruction.
    pub statements: Vec<Span>,
    /// From the start of [`DATA`].
    pub data: Vec<u8>,
    next_data: Address,
    lowest_data: Address,
    next_external: Address,
    /// How many more bytes of data there may be. `.data ADDRESS` lets a program overwrite some.
    data_allowance: usize,
    references: Vec<Reference<'a>>,
}

impl Default for Image<'_> {
    fn default() -> Self {
        Self {
            segment: Segment::Text,
            statement: Span::default(),
            code: Vec::new(),
            statements: Vec::new(),
            data: Vec::new(),
            next_data: STATIC_START,
            lowest_data: STATIC_START,
            next_external: DATA.start,
            data_allowance: DATA.len(),
            references: Vec::new(),
        }
    }
}

impl<'a> Image<'a> {
    /// Where the next item of the current segment goes.
    pub fn address(&self) -> Address {
        match self.segment {
            Segment::Text => Text::address(self.code.len()),
            Segment::Data => self.next_data,
        }
    }

    pub fn reference_count(&self) -> usize {
        self.references.len()
    }

    /// Goes on at `address`. A gap in the text is filled with `nop`.
    pub fn move_to(&mut self, address: Address, span: Span) -> Result<(), Diagnostic> {
        let (name, allowed) = match self.segment {
            Segment::Text => ("text", self.address()..Text::address(MOST_INSTRUCTIONS)),
            Segment::Data => ("data", DATA),
        };
        if !allowed.contains(&address) {
            let Range { start, end } = allowed;
            let message = format!("the {name} segment cannot go on at {address:#010x}");
            return Err(Diagnostic::new(span, message).help(format!(
                "leave the address out, or choose from {start:#010x} to {end:#010x}"
            )));
        }
        match self.segment {
            Segment::Text => {
                while self.address() < address {
                    self.push(Instruction::new(Op::Sll));
                }
            }
            Segment::Data => self.next_data = address,
        }
        Ok(())
    }

    pub fn push(&mut self, instruction: Instruction) {
        self.code.push(instruction);
        self.statements.push(self.statement);
    }

    /// Adds an instruction whose n is `part` of `value`.
    pub fn push_with(&mut self, instruction: Instruction, part: Part, value: Value<'a>) {
        if value.label.is_some() {
            self.refer(Place::Instruction { index: self.code.len() as u32, part }, value);
        }
        self.push(Instruction { n: part.of(value.number), ..instruction });
    }

    pub fn push_jump(&mut self, instruction: Instruction, target: Value<'a>) {
        self.refer(Place::Target { index: self.code.len() as u32 }, target);
        self.push(instruction);
    }

    fn refer(&mut self, place: Place, value: Value<'a>) {
        self.references.push(Reference { place, value, statement: self.statement });
    }

    /// The next `count` bytes of the data segment.
    pub fn reserve(&mut self, count: usize, span: Span) -> Result<&mut [u8], Diagnostic> {
        let start = (self.next_data - DATA.start) as usize;
        if count > self.data_allowance.min(DATA.len() - start) {
            let limit = DATA.len() >> 20;
            let message = format!("this takes the data segment past its limit of {limit} MiB");
            return Err(Diagnostic::new(span, message));
        }
        self.data.resize(self.data.len().max(start + count), 0);
        self.lowest_data = self.lowest_data.min(self.next_data);
        self.next_data += count as Address;
        self.data_allowance -= count;
        Ok(&mut self.data[start..start + count])
    }

    /// Adds the low `bytes` bytes of `value` to the data.
    pub fn push_datum(
        &mut self,
        value: Value<'a>,
        bytes: u8,
        span: Span,
    ) -> Result<(), Diagnostic> {
        let offset = self.next_data - DATA.start;
        store(self.reserve(bytes.into(), span)?, value.number);
        if value.label.is_some() {
            self.refer(Place::Data { offset, bytes }, value);
        }
        Ok(())
    }

    /// The address of `count` new bytes of small data, within reach of `$gp`.
    pub fn reserve_external(&mut self, count: u32, span: Span) -> Result<Address, Diagnostic> {
        let start = self.next_external;
        if count > STATIC_START - start {
            return Err(Diagnostic::new(
                span,
                "this takes `.extern` data past its limit of 64 KiB",
            ));
        }
        self.next_external += count.next_multiple_of(4);
        self.lowest_data = DATA.start;
        Ok(start)
    }

    /// Fills in every label, and gives the errors as it meets them.
    pub fn link(&mut self, labels: &Labels<'a>) -> impl Iterator<Item = Diagnostic> {
        std::mem::take(&mut self.references).into_iter().filter_map(|reference| {
            let error = self.fill(&reference, labels).err()?;
            Some(super::in_statement(error, reference.statement))
        })
    }

    fn fill(&mut self, reference: &Reference, labels: &Labels) -> Result<(), Diagnostic> {
        let Value { label, number } = reference.value;
        let base = label.map_or(Ok(0), |label| labels.resolve(label))?;
        let value = number.wrapping_add_unsigned(base);
        match reference.place {
            Place::Instruction { index, part } => self.code[index as usize].n = part.of(value),
            Place::Data { offset, bytes } => {
                store(&mut self.data[offset as usize..][..bytes.into()], value);
            }
            Place::Target { index } => {
                let span = label.map_or(reference.statement, |label| label.span());
                self.check_target(index as usize, value as Address, span)?;
                self.code[index as usize].n = value;
            }
        }
        Ok(())
    }

    fn check_target(&self, index: usize, target: Address, span: Span) -> Result<(), Diagnostic> {
        let distance = Text::index(target) as i64 - (index as i64 + 1);
        if Text::index(target) > self.code.len() {
            let help = match DATA.contains(&target) {
                true => "this label is in the data segment; put `.text` before it".into(),
                false => format!("a target is a label, or an address from {TEXT_START:#010x} on"),
            };
            let message = format!("the target {target:#010x} is not an instruction");
            Err(Diagnostic::new(span, message).help(help))
        } else if self.code[index].op.fields().contains(&Field::Near)
            && i16::try_from(distance).is_err()
        {
            let message = format!("the target is {} instructions away", distance.abs());
            Err(Diagnostic::new(span, message)
                .help("a branch reaches 32767 instructions; branch to a nearby `j` instead"))
        } else {
            Ok(())
        }
    }

    pub fn words(&self) -> Vec<u32> {
        let encode = |(index, it): (usize, &Instruction)| it.encode(Text::address(index));
        self.code.iter().enumerate().map(encode).collect()
    }

    pub fn data_range(&self) -> Range<Address> {
        let end = (DATA.start + self.data.len() as Address).max(self.next_external);
        self.lowest_data & !3..end.max(self.lowest_data)
    }

    pub fn heap_start(&self) -> Address {
        HEAP_START.max(self.data_range().end.next_multiple_of(8))
    }
}

fn store(place: &mut [u8], value: Word) {
    place.copy_from_slice(&value.to_le_bytes()[..place.len()]);
}
