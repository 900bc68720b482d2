//! Directives: segments, data and the visibility of labels.

use machine::{Address, SymbolKind};
use syntax::Diagnostic;

use super::image::{Part, Segment};
use super::labels::Scope;
use super::lexer::{Kind, Lexeme};
use super::operand::{Operand, Shape, sole};
use super::{Assembler, literal};
use crate::instruction::{Instruction, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(ascii_case_insensitive, serialize_all = "snake_case")]
pub enum Directive {
    Text,
    #[strum(to_string = "data", serialize = "rdata", serialize = "sdata")]
    Data,
    Byte,
    Half,
    Word,
    Float,
    Double,
    Ascii,
    #[strum(to_string = "asciiz", serialize = "asciz")]
    Asciiz,
    Space,
    Align,
    #[strum(to_string = "globl", serialize = "global")]
    Globl,
    #[strum(to_string = "extern", serialize = "comm", serialize = "lcomm")]
    Extern,
    Ktext,
    Kdata,
    /// Notes for debuggers and for assemblers that fill delay slots.
    #[strum(to_string = "end", serialize = "ent", serialize = "set", serialize = "frame")]
    #[strum(serialize = "mask", serialize = "fmask", serialize = "file", serialize = "loc")]
    #[strum(serialize = "type", serialize = "size", serialize = "option")]
    Ignored,
    // The reader deals with the rest.
    Eqv,
    Include,
    Macro,
    EndMacro,
}

impl Directive {
    pub fn named(name: Lexeme) -> Option<Self> {
        name.token.text.strip_prefix('.')?.parse().ok()
    }

    /// Whether it puts something in the current segment.
    pub fn is_content(self) -> bool {
        use Directive::*;
        matches!(self, Byte | Half | Word | Float | Double | Ascii | Asciiz | Space)
    }
}

const LARGEST_ALIGNMENT: u32 = 16;

impl<'a> Assembler<'a> {
    pub(super) fn directive(
        &mut self,
        directive: Directive,
        head: Lexeme<'a>,
        rest: &[Lexeme<'a>],
    ) -> Result<(), Diagnostic> {
        use Directive::*;
        let refusal =
            |problem| Diagnostic::new(head.span(), format!("`{}` {problem}", head.shown()));
        match directive {
            Text => self.segment(Segment::Text, head, rest),
            Data => self.segment(Segment::Data, head, rest),
            Byte | Half | Float | Double | Ascii | Asciiz | Space
                if self.image.segment == Segment::Text =>
            {
                Err(refusal("is in the text segment").help("put `.data` before the data"))
            }
            Byte => self.list(directive, 1, rest),
            Half => self.list(directive, 2, rest),
            Word | Float => self.list(directive, 4, rest),
            Double => self.list(directive, 8, rest),
            Ascii | Asciiz => self.strings(directive, rest),
            Space => {
                let size = sole(head, &self.operands(rest)?)?;
                self.image.reserve(count(size)?, size.source.span()).map(drop)
            }
            Align => {
                let power = sole(head, &self.operands(rest)?)?;
                if count(power)? > LARGEST_ALIGNMENT as usize {
                    return Err(refusal("takes a power of two, from 0 to 16")
                        .help("`.align 2` aligns to 4 bytes, and `.align 3` to 8"));
                }
                self.is_packed |= count(power)? == 0;
                self.align(1 << count(power)?, head)
            }
            Globl => {
                let names = rest.iter().filter(|name| name.kind == Kind::Name);
                names.for_each(|&name| self.labels.mark_exported(name));
                Ok(())
            }
            Extern => self.external(head, rest),
            Ktext | Kdata => {
                self.image.segment = if directive == Ktext { Segment::Text } else { Segment::Data };
                self.kernel = Some(head);
                Ok(())
            }
            Ignored => Ok(()),
            EndMacro => Err(refusal("has no `.macro` before it")),
            Eqv | Include | Macro => Err(refusal("cannot come from a substitution")),
        }
    }

    fn segment(
        &mut self,
        segment: Segment,
        head: Lexeme,
        rest: &[Lexeme<'a>],
    ) -> Result<(), Diagnostic> {
        (self.image.segment, self.is_packed, self.kernel) = (segment, false, None);
        match rest {
            [] => Ok(()),
            [colon] if colon.is(':') => Ok(()),
            _ => {
                let address = sole(head, &self.operands(rest)?)?;
                self.image.move_to(address.constant()? as Address, address.source.span())
            }
        }
    }

    /// Values of `size` bytes each.
    fn list(
        &mut self,
        directive: Directive,
        size: u8,
        rest: &[Lexeme<'a>],
    ) -> Result<(), Diagnostic> {
        self.last_data = Some(directive);
        let mut parser = self.parser(rest);
        parser.wants_fractions = matches!(directive, Directive::Float | Directive::Double);
        let operands = parser.collect::<Result<Vec<_>, _>>()?;
        if let Some(first) = rest.first().filter(|_| !self.is_packed) {
            self.align(size.into(), *first)?;
        }
        let mut operands = &operands[..];
        while let Some(&item) = operands.split_off_first() {
            let mut times = 1;
            if let [colon, repeat, more @ ..] = operands
                && colon.shape == Shape::Colon
            {
                (times, operands) = (count(*repeat)?, more);
            }
            for _ in 0..times {
                self.item(directive, size, item)?;
            }
        }
        Ok(())
    }

    fn item(
        &mut self,
        directive: Directive,
        size: u8,
        item: Operand<'a>,
    ) -> Result<(), Diagnostic> {
        let span = item.source.span();
        let real = || item.real().ok_or_else(|| item.source.instead_of("a number"));
        match (directive, item.shape, self.image.segment) {
            (Directive::Float, ..) => {
                self.image.reserve(4, span)?.copy_from_slice(&(real()? as f32).to_le_bytes());
            }
            (Directive::Double, ..) => {
                self.image.reserve(8, span)?.copy_from_slice(&real()?.to_le_bytes());
            }
            (_, Shape::Value, Segment::Data) => self.image.push_datum(item.value, size, span)?,
            (_, Shape::Value, Segment::Text) => {
                self.image.move_to(self.image.address(), span)?;
                self.image.push_with(Instruction::new(Op::Word), Part::Low, item.value);
            }
            _ => {
                return Err(item
                    .source
                    .instead_of("a whole number or a label")
                    .help("text goes after `.asciiz`, and fractions after `.float` or `.double`"));
            }
        }
        Ok(())
    }

    fn strings(&mut self, directive: Directive, rest: &[Lexeme]) -> Result<(), Diagnostic> {
        self.last_data = Some(directive);
        for &quoted in rest.iter().filter(|lexeme| !lexeme.is(',')) {
            if quoted.kind != Kind::String {
                return Err(quoted.instead_of("a string in double quotes"));
            }
            let mut bytes = literal::string(quoted, self.dialect)?;
            bytes.extend((directive == Directive::Asciiz).then_some(0));
            self.image.reserve(bytes.len(), quoted.span())?.copy_from_slice(&bytes);
        }
        Ok(())
    }

    fn align(&mut self, bytes: Address, cause: Lexeme) -> Result<(), Diagnostic> {
        let (from, to) = (self.image.address(), self.image.address().next_multiple_of(bytes));
        if from == to {
            return Ok(());
        }
        self.labels.move_latest(from, to);
        self.image.move_to(to, cause.span())
    }

    fn external(&mut self, head: Lexeme, rest: &[Lexeme<'a>]) -> Result<(), Diagnostic> {
        // Without a size, it only declares what another file exports.
        let [name, size @ ..] = rest else { return sole(head, &[]).map(drop) };
        let name = Lexeme { scope: Scope::EXTERNAL, ..*name };
        if size.is_empty() || self.labels.is_defined(name) {
            return Ok(());
        }
        let size = sole(head, &self.operands(size)?)?;
        let address = self.image.reserve_external(count(size)? as u32, size.source.span())?;
        self.labels.define(name, SymbolKind::Data, address.into())
    }
}

fn count(operand: Operand) -> Result<usize, Diagnostic> {
    let number = match operand.shape {
        Shape::Fraction(real) if real.fract() == 0.0 => real as i32,
        _ => operand.constant()?,
    };
    let out_of_range = format!("this count must be from 0 to {}", i32::MAX);
    number.try_into().map_err(|_| Diagnostic::new(operand.source.span(), out_of_range))
}
