//! Conversions between types.

use convention::{Integer, Rank, Type};
use syntax::Span;

use super::Lowerer;
use super::constant::{as_integer, real_constant, real_of, sign};
use super::operand::Typed;
use crate::ast::Expression;
use crate::ctype::CType;
use crate::failure::{Fallible, Reported};
use crate::ir::{Class, Kind, Relation, Sign, Value};

impl Lowerer<'_> {
    /// What arithmetic makes of a type that is narrower than `int`.
    pub(super) fn promoted(&self, ty: &CType) -> CType {
        match ty.integer() {
            Some(narrow) if narrow.rank < Rank::Int => {
                let fits =
                    narrow.is_signed || self.layout.bits(narrow.rank) < self.layout.word_bits;
                CType::from(if fits { Type::INT } else { Type::UNSIGNED }).with_node(ty.node)
            }
            _ => ty.clone().unqualified(),
        }
    }

    pub(super) fn promote(&self, typed: Typed) -> Typed {
        Typed { ty: self.promoted(&typed.ty), ..typed }
    }

    /// The type in which two numbers are combined.
    pub(super) fn common_type(&self, left: &CType, right: &CType) -> CType {
        let plain = match (self.promoted(left).plain, self.promoted(right).plain) {
            (Type::Integer(one), Type::Integer(other)) => {
                let (low, high) = if one.rank < other.rank { (one, other) } else { (other, one) };
                let holds_low =
                    low.is_signed || self.layout.bits(low.rank) < self.layout.bits(high.rank);
                Type::Integer(Integer { rank: high.rank, is_signed: high.is_signed && holds_low })
            }
            (Type::Double, _) | (_, Type::Double) => Type::Double,
            _ => Type::Float,
        };
        plain.into()
    }

    /// As a cast converts one scalar to another.
    pub(super) fn convert(&mut self, from: Typed, to: &CType, span: Span) -> Fallible<Typed> {
        let ty = to.clone().unqualified();
        let mixes = |one: &CType, other: &CType| one.is_pointer() && other.plain.is_floating();
        if !from.ty.is_scalar() || !ty.is_scalar() || mixes(&from.ty, &ty) || mixes(&ty, &from.ty) {
            return Err(self.refuse(span, format!("{} cannot be converted to {ty}", from.ty)));
        }
        if ty.plain == Type::BOOL && from.ty.plain != Type::BOOL {
            return Ok(Typed::new(self.zero_or_one(from, span)?, ty));
        }
        let ty = self.note_conversion(&from.ty, &ty, span);
        if let Some(constant) = self.convert_constant(&from, &ty, span) {
            return Ok(constant);
        }
        self.require(&ty, span);
        let (source, target) = (from.value.class, Class::of(&ty.plain));
        let integer_side = if source.is_floating() { &ty } else { &from.ty };
        let mut sign = if integer_side.is_pointer() { Sign::Unsigned } else { sign(integer_side) };
        if self.promoted(integer_side).plain == Type::INT {
            sign = Sign::Signed;
        }
        let needs_routine = source.is_floating() != target.is_floating()
            && (source == Class::Wide || target == Class::Wide);
        let mut value = match (source, target) {
            _ if source == target => from.value,
            _ if needs_routine => self.routine(
                conversion_routine(source, target, sign),
                vec![from.clone()],
                &ty,
                span,
            ),
            _ => Kind::Convert(target, sign, from.value).into(),
        };
        if let Some(narrow) =
            ty.integer().filter(|it| self.layout.bits(it.rank) < self.layout.word_bits)
            && !from.ty.integer().is_some_and(|wide| self.contains(narrow, wide))
        {
            value = Kind::Narrow(narrow, value).into();
        }
        Ok(Typed { value, ty })
    }

    /// Whether every value of `inner` is one of `outer`.
    fn contains(&self, outer: Integer, inner: Integer) -> bool {
        let (room, needed) = (self.layout.bits(outer.rank), self.layout.bits(inner.rank));
        inner.rank == Rank::Bool
            || if outer.is_signed == inner.is_signed {
                room >= needed
            } else {
                outer.is_signed && room > needed
            }
    }

    fn convert_constant(&mut self, from: &Typed, ty: &CType, span: Span) -> Option<Typed> {
        if let Some(real) = real_constant(&from.value) {
            return Some(match ty.plain.is_floating() {
                true => real_of(real, ty.clone()),
                false => self.integer_of(real as i128 as i64, ty.clone()),
            });
        }
        let number = self.integer_constant(from)?;
        let converted = match ty.plain {
            Type::Float => return Some(real_of((number as f32).into(), ty.clone())),
            Type::Double => return Some(real_of(number as f64, ty.clone())),
            _ => self.integer_of(number as i64, ty.clone()),
        };
        let is_cut = self.layout.word_bits < 32
            && as_integer(ty).rank == Rank::Int
            && as_integer(&from.ty).rank > Rank::Int;
        if is_cut && self.integer_constant(&converted) != Some(number) {
            self.overflows(number, ty, span);
        }
        Some(converted)
    }

    /// A word that is 0 if the value is.
    pub(super) fn truth(&mut self, typed: Typed, span: Span) -> Fallible<Value> {
        if !typed.ty.is_scalar() {
            let message = format!("{} is neither true nor false", typed.ty);
            return Err(self.error(span, message, "test one of its fields"));
        }
        if typed.value.class == Class::Word && self.layout.holds(&typed.ty.plain) {
            return Ok(typed.value);
        }
        self.zero_or_one(typed, span)
    }

    fn zero_or_one(&mut self, typed: Typed, span: Span) -> Fallible<Value> {
        if matches!(*typed.value.kind, Kind::Comparison(..) | Kind::Logical(..)) {
            return Ok(typed.value);
        }
        Ok(self.compare(Relation::NotEqual, typed, Typed::int(0), span)?.value)
    }

    pub(super) fn assigned(&mut self, written: &Expression, ty: &CType) -> Fallible<Typed> {
        let value = self.value(written)?;
        self.assign_as(value, ty, written.span)
    }

    /// Converts as an assignment does, which is less freely than a cast.
    pub(super) fn assign_as(&mut self, from: Typed, to: &CType, span: Span) -> Fallible<Typed> {
        if to.is_record() && from.ty.is_like(to) {
            return Ok(from);
        }
        let mismatch =
            || format!("this is {}, but {} is needed here", from.ty, to.clone().unqualified());
        let (found, wanted) = (from.ty.target(), to.target());
        let help = match (found, wanted) {
            _ if from.ty.is_number() && to.is_number()
                || to.plain == Type::BOOL && found.is_some() =>
            {
                None
            }
            (_, Some(_)) if from.is_null() => None,
            (Some(found), Some(wanted)) => pointer_problem(found, wanted),
            (Some(_), None) if to.integer().is_some() => Some(match to.plain.is_character() {
                true => "one character stands in single quotes, and `s[0]` is a string's first",
                false => "`*p` or `p[0]` is the value that `p` points at",
            }),
            (None, Some(_)) if from.ty.integer().is_some() => Some("`&x` is the address of `x`"),
            _ => return Err(self.wrong_type(mismatch(), found.is_some(), wanted.is_some(), span)),
        };
        if let Some(help) = help {
            self.warn(span, mismatch(), help);
        }
        self.convert(from, to, span)
    }

    fn wrong_type(
        &mut self,
        message: String,
        has_pointer: bool,
        wants_pointer: bool,
        span: Span,
    ) -> Reported {
        match (has_pointer, wants_pointer) {
            (true, _) => self.error(span, message, "`*p` is the value that `p` points at"),
            (_, true) => self.error(span, message, "`&x` is the address of `x`"),
            _ => self.refuse(span, message),
        }
    }

    /// What an argument becomes where no parameter says.
    pub(super) fn promote_argument(&mut self, typed: Typed, span: Span) -> Fallible<Typed> {
        match typed.ty.plain {
            Type::Float => self.convert(typed, &Type::Double.into(), span),
            _ => Ok(self.promote(typed)),
        }
    }
}

fn pointer_problem(found: &CType, wanted: &CType) -> Option<&'static str> {
    let ranks = found.integer().zip(wanted.integer());
    let differ_in_sign_only = ranks.is_some_and(|(found, wanted)| found.rank == wanted.rank);
    if !(found.is_void() || wanted.is_void() || found.is_like(wanted) || differ_in_sign_only) {
        return Some("they point at different types; if that is meant, say so with a cast");
    }
    (found.is_const && !wanted.is_const)
        .then_some("what it points at could then be changed; add `const`")
}

/// By libgcc's name.
fn conversion_routine(source: Class, target: Class, sign: Sign) -> &'static str {
    match (source, target, sign) {
        (Class::Float, _, Sign::Signed) => "__fixsfdi",
        (Class::Float, _, Sign::Unsigned) => "__fixunssfdi",
        (Class::Double, _, Sign::Signed) => "__fixdfdi",
        (Class::Double, _, Sign::Unsigned) => "__fixunsdfdi",
        (_, Class::Float, Sign::Signed) => "__floatdisf",
        (_, Class::Float, Sign::Unsigned) => "__floatundisf",
        (_, _, Sign::Signed) => "__floatdidf",
        (_, _, Sign::Unsigned) => "__floatundidf",
    }
}
