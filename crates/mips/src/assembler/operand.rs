//! Reads operands. Commas between them are optional.
//!
//! ```text
//! operand = register | string | fraction | sum [base] | base
//! base    = "(" register ")"
//! sum     = product {("+" | "-") product}
//! product = factor {("*" | "/") factor}
//! factor  = integer | character | name | ("+" | "-") factor | "(" sum ")"
//! ```

use machine::{Register, Word};
use syntax::{Diagnostic, Span};

use super::labels::{self, Labels};
use super::lexer::{Kind, Lexeme};
use super::literal;
use crate::dialect::Dialect;
use crate::register::ZERO;

const DEEPEST_NESTING: usize = 64;

/// A number, added to the address of a label if there is one.
#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    pub label: Option<Lexeme<'a>>,
    pub number: Word,
}

impl Value<'_> {
    pub const fn of(number: Word) -> Self {
        Self { label: None, number }
    }

    /// The number, if no label is involved.
    pub fn known(self) -> Option<Word> {
        self.label.is_none().then_some(self.number)
    }

    pub fn plus(self, more: Word) -> Self {
        Self { number: self.number.wrapping_add(more), ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Register,
    Value,
    /// `value(register)`.
    Indexed,
    Fraction(f64),
    String,
    /// The `:` of `value:count`.
    Colon,
}

/// What it does not have is `$zero` and 0.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'a> {
    pub shape: Shape,
    pub register: Register,
    pub value: Value<'a>,
    /// Its first lexeme, but with the span of the whole.
    pub source: Lexeme<'a>,
}

impl Operand<'_> {
    pub fn constant(&self) -> Result<Word, Diagnostic> {
        match (self.shape, self.value.label) {
            (Shape::Value, None) => Ok(self.value.number),
            (Shape::Value, Some(label)) => Err(label
                .instead_of("a number")
                .help("a constant must be defined above this line, as in `SIZE = 40`")),
            _ => Err(self.source.instead_of("a whole number")),
        }
    }

    pub fn real(&self) -> Option<f64> {
        match self.shape {
            Shape::Fraction(real) => Some(real),
            Shape::Value => self.value.known().map(f64::from),
            _ => None,
        }
    }
}

/// The one operand that `owner` takes.
pub fn sole<'a>(owner: Lexeme, operands: &[Operand<'a>]) -> Result<Operand<'a>, Diagnostic> {
    match operands {
        [only] => Ok(*only),
        [] => Err(Diagnostic::new(owner.span(), format!("`{}` needs a number", owner.shown()))),
        [_, extra, ..] => Err(extra.source.instead_of("the end of the line")),
    }
}

pub struct Parser<'p, 'a> {
    rest: &'p [Lexeme<'a>],
    /// The last lexeme taken.
    last: Span,
    labels: &'p Labels<'a>,
    dialect: Option<Dialect>,
    /// Whether numbers are fractions even without a point, so that they may exceed a word.
    pub wants_fractions: bool,
}

/// A [`Value`] before its range is checked.
type Sum<'a> = (Option<Lexeme<'a>>, i64);

impl<'a> Iterator for Parser<'_, 'a> {
    type Item = Result<Operand<'a>, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.take(',') {}
        Some(self.operand(*self.rest.first()?))
    }
}

impl<'p, 'a> Parser<'p, 'a> {
    pub fn new(rest: &'p [Lexeme<'a>], labels: &'p Labels<'a>, dialect: Option<Dialect>) -> Self {
        Self { rest, last: Span::default(), labels, dialect, wants_fractions: false }
    }

    fn operand(&mut self, first: Lexeme<'a>) -> Result<Operand<'a>, Diagnostic> {
        let mut operand =
            Operand { shape: Shape::Value, register: ZERO, value: Value::of(0), source: first };
        if let Kind::Register(register) = first.kind {
            (operand.shape, operand.register) = (Shape::Register, register);
            self.advance()?;
        } else if first.kind == Kind::String {
            operand.shape = Shape::String;
            self.advance()?;
        } else if self.take(':') {
            operand.shape = Shape::Colon;
        } else if let Some(real) = self.fraction() {
            operand.shape = Shape::Fraction(real);
        } else {
            if !starts_with_base(self.rest) {
                let (label, number) = self.sum(0)?;
                operand.value = Value { label, number: word(number, first.span().to(self.last))? };
            }
            // Commas are blanks to both tools, so `4, ($t0)` is one operand.
            if let [comma, after @ ..] = self.rest
                && comma.is(',')
                && starts_with_base(after)
            {
                self.rest = after;
            }
            if self.take('(') {
                (operand.shape, operand.register) = (Shape::Indexed, self.base()?);
            }
        }
        operand.source.token.span = first.span().to(self.last);
        Ok(operand)
    }

    fn base(&mut self) -> Result<Register, Diagnostic> {
        let name = self.advance()?;
        match name.kind {
            Kind::Register(register) if register.0 < 32 => self.close().map(|()| register),
            _ => Err(labels::misspelt_register(name).unwrap_or_else(|| {
                name.instead_of("a base register").help("an address is written as in `4($sp)`")
            })),
        }
    }

    fn fraction(&mut self) -> Option<f64> {
        let is_negative = self.rest[0].is('-');
        let signs = usize::from(is_negative || self.rest[0].is('+'));
        let number = self.rest.get(signs).filter(|number| number.kind == Kind::Number)?;
        let real = literal::fraction(*number, self.wants_fractions)?;
        (self.last, self.rest) = (number.span(), &self.rest[signs + 1..]);
        Some(if is_negative { -real } else { real })
    }

    fn sum(&mut self, depth: usize) -> Result<Sum<'a>, Diagnostic> {
        let (mut label, mut number) = self.product(depth)?;
        while let [sign, next, ..] = self.rest
            && (sign.is('+') || sign.is('-'))
            // `1 -2` is two values.
            && (label.is_some() || depth > 0 || !sign.is_spaced || next.is_spaced)
        {
            let is_minus = self.advance()?.is('-');
            let term = self.product(depth)?;
            if is_minus || label.is_some() {
                let term = plain(term)?;
                number = number.saturating_add(if is_minus { term.saturating_neg() } else { term });
            } else {
                (label, number) = (term.0, number.saturating_add(term.1));
            }
        }
        Ok((label, number))
    }

    fn product(&mut self, depth: usize) -> Result<Sum<'a>, Diagnostic> {
        let mut product = self.factor(depth)?;
        while self.rest.first().is_some_and(|next| next.is('*') || next.is('/')) {
            let operator = self.advance()?;
            let (left, right) = (plain(product)?, plain(self.factor(depth)?)?);
            product.1 = match right {
                _ if operator.is('*') => left.saturating_mul(right),
                0 => return Err(Diagnostic::new(self.last, "this divides by zero")),
                _ => left.saturating_div(right),
            };
        }
        Ok(product)
    }

    fn factor(&mut self, depth: usize) -> Result<Sum<'a>, Diagnostic> {
        let first = self.advance()?;
        if depth > DEEPEST_NESTING {
            let message = format!("this is nested past the limit of {DEEPEST_NESTING} levels");
            return Err(Diagnostic::new(first.span(), message));
        }
        Ok(match first.kind {
            Kind::Number => (None, literal::integer(first, self.dialect)?),
            Kind::Character => (None, literal::character(first)?.into()),
            Kind::Name => self.labels.constant(first).map_or((Some(first), 0), |it| (None, it)),
            _ if first.is('+') => self.factor(depth + 1)?,
            _ if first.is('-') => (None, plain(self.factor(depth + 1)?)?.saturating_neg()),
            _ if first.is('(') => {
                let inner = self.sum(depth + 1)?;
                self.close()?;
                inner
            }
            _ if first.is('/') => {
                return Err(first.instead_of("an operand").help("a comment starts with `#`"));
            }
            _ => return Err(first.instead_of("a number or a label")),
        })
    }

    fn close(&mut self) -> Result<(), Diagnostic> {
        match self.take(')') {
            true => Ok(()),
            false => Err(Diagnostic::new(self.last, "a `)` is missing after this")),
        }
    }

    fn take(&mut self, mark: char) -> bool {
        self.rest.first().is_some_and(|next| next.is(mark)) && self.advance().is_ok()
    }

    fn advance(&mut self) -> Result<Lexeme<'a>, Diagnostic> {
        let unfinished = || Diagnostic::new(self.last, "the line ends in the middle of an operand");
        let &next = self.rest.split_off_first().ok_or_else(unfinished)?;
        self.last = next.span();
        Ok(next)
    }
}

fn starts_with_base(lexemes: &[Lexeme]) -> bool {
    matches!(lexemes, [open, next, ..] if open.is('(') && next.token.text.starts_with('$'))
}

fn plain((label, number): Sum) -> Result<i64, Diagnostic> {
    label.map_or(Ok(number), |label| {
        Err(label.instead_of("a number").help("a label can only have a number added or subtracted"))
    })
}

fn word(number: i64, span: Span) -> Result<Word, Diagnostic> {
    match (Word::MIN.into()..=u32::MAX.into()).contains(&number) {
        true => Ok(number as Word),
        false => Err(Diagnostic::new(span, "this number does not fit in 32 bits").note(format!(
            "a word holds {} to {}",
            Word::MIN,
            u32::MAX
        ))),
    }
}
