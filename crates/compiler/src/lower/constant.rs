//! Constants, and sizes.

use convention::{Integer, Rank, Type};
use syntax::{Diagnostic, Span};

use super::Lowerer;
use super::frame::NOWHERE;
use super::operand::Typed;
use crate::ast::{Binary, Expression};
use crate::bytes::Use;
use crate::ctype::CType;
use crate::failure::Fallible;
use crate::ir::{Class, Kind, Sign, Value};
use crate::limits;
use crate::literal::Number;

pub fn sign(ty: &CType) -> Sign {
    if ty.integer().is_some_and(|it| !it.is_signed) { Sign::Unsigned } else { Sign::Signed }
}

/// `ty` is `float` or `double`.
pub fn real_of(number: f64, ty: CType) -> Typed {
    match ty.plain {
        Type::Float => Typed::new(Kind::Bits(Class::Float, (number as f32).to_bits().into()), ty),
        _ => Typed::new(Kind::Bits(Class::Double, number.to_bits()), ty),
    }
}

pub fn real_constant(value: &Value) -> Option<f64> {
    match *value.kind {
        Kind::Bits(Class::Float, bits) => Some(f32::from_bits(bits as u32).into()),
        Kind::Bits(Class::Double, bits) => Some(f64::from_bits(bits)),
        _ => None,
    }
}

/// A pointer converts as an `unsigned` does.
pub fn as_integer(ty: &CType) -> Integer {
    ty.integer().unwrap_or(Integer { rank: Rank::Int, is_signed: false })
}

impl Lowerer<'_> {
    /// The number, cut to an integer type or a pointer.
    pub(super) fn integer_of(&self, number: i64, ty: CType) -> Typed {
        let mut integer = as_integer(&ty);
        integer.is_signed |= self.layout.bits(integer.rank) >= self.layout.word_bits;
        let number = self.layout.narrow(number, integer);
        match Class::of(&ty.plain) {
            Class::Wide => Typed::new(Kind::Bits(Class::Wide, number as u64), ty),
            _ => Typed::new(number as i32, ty),
        }
    }

    pub(super) fn integer_constant(&self, typed: &Typed) -> Option<i128> {
        let bits = match *typed.value.kind {
            _ if !typed.ty.is_scalar() => return None,
            Kind::Constant(word) => word.into(),
            Kind::Bits(Class::Wide, bits) => bits as i64,
            _ => return None,
        };
        let integer = as_integer(&typed.ty);
        Some(sign(&Type::Integer(integer).into()).read(self.layout.narrow(bits, integer)))
    }

    /// The least `int` is written as the negation of a number that is too large for one, which
    /// gives it a wider type than anyone means.
    pub(super) fn as_least_int(&self, typed: &Typed) -> Option<Typed> {
        let least = i32::MIN >> (32 - self.layout.word_bits);
        (self.integer_constant(typed) == Some(least.into())).then(|| Typed::int(least))
    }

    /// The value of an expression that must be an integer constant.
    pub(super) fn constant_expression(
        &mut self,
        written: &Expression,
        what: &str,
    ) -> Fallible<i128> {
        let typed = self.integer(written)?;
        self.note_on(typed.ty.node, Use::Number, written.span);
        self.integer_constant(&typed).ok_or_else(|| {
            let help = "name a number with `#define` or `enum`; a `const` variable is not enough";
            self.error(written.span, format!("{what} must be a constant"), help)
        })
    }

    pub(super) fn number(&self, number: Number) -> Typed {
        match number {
            Number::Float(real) => real_of(real.into(), Type::Float.into()),
            Number::Double(real) => real_of(real, Type::Double.into()),
            Number::Integer { value, rank: least, may_be_signed, may_be_unsigned } => {
                let bits = u64::BITS - value.leading_zeros();
                let mut fitting = Vec::new();
                for rank in
                    [Rank::Int, Rank::Long, Rank::LongLong].into_iter().filter(|&it| it >= least)
                {
                    if may_be_signed && bits < self.layout.bits(rank) {
                        fitting.push(Type::signed(rank));
                    } else if may_be_unsigned && bits <= self.layout.bits(rank) {
                        fitting.push(Type::unsigned(rank));
                    }
                }
                let ty = fitting.into_iter().next().unwrap_or(Type::unsigned(Rank::LongLong));
                self.integer_of(value as i64, ty.into())
            }
        }
    }

    /// A signed result that does not fit its type. A small machine sits out if others hold it.
    pub(super) fn overflows(&mut self, exact: i128, ty: &CType, span: Span) {
        let (machine, bits) =
            (self.program.capacity.machine, self.layout.bits(as_integer(ty).rank));
        if bits < 32 {
            let message =
                format!("the constant {exact} does not fit the {bits}-bit {ty} of {machine}");
            self.misfit(Diagnostic::new(span, message));
        } else {
            let message = format!("the constant {exact} does not fit in {ty}, so it wraps around");
            self.warn(span, message, "`long long` has 64 bits, and `1LL` is one");
        }
    }

    /// How many addresses it takes. `void` and functions take one character, as in gcc.
    pub(super) fn size(&mut self, ty: &CType, span: Span) -> Fallible<Value> {
        match ty.size_variable() {
            Some(NOWHERE) if self.is_evaluated => {
                Err(self.report(limits::lacks(span, "this use of a variable length")))
            }
            Some(variable) => Ok(self.own(variable).place().into()),
            None if ty.is_void() || ty.is_function() => {
                Ok((self.layout.size(&Type::CHAR) as i32).into())
            }
            None => {
                self.complete(ty, "this", span)?;
                Ok((self.layout.size(&ty.plain) as i32).into())
            }
        }
    }

    /// Turns a count of addresses in a `measured` type into one of characters, as C counts.
    pub(super) fn in_characters(
        &mut self,
        addresses: Value,
        measured: &CType,
        span: Span,
    ) -> Fallible<Typed> {
        let mut count = Typed::int(addresses);
        if let each @ 2.. = self.layout.size(&Type::CHAR) as i32 {
            count = self.arithmetic(count, Binary::Divide, Typed::int(each), span)?;
        }
        let size_type = CType::from(Type::UNSIGNED).with_node(self.source_of(measured));
        match count.value.constant() {
            Some(count) => {
                self.convert(Typed::new(count, Type::signed(Rank::Long)), &size_type, span)
            }
            None => Ok(Typed::new(count.value, size_type)),
        }
    }
}
