//! Unions, on the machines where every scalar takes a word.
//!
//! A narrow field that lies over a wider number is the low bits of its word, as on a byte machine.
//! Arrays and structs in a union must have the shape of every other field that is used.

use std::sync::Arc;

use convention::{Integer, Type};
use syntax::Span;

use super::Lowerer;
use super::operand::{Object, Typed};
use crate::bytes::Shape;
use crate::ctype::CType;
use crate::ir::{Kind, Operator, Step, Value};

impl Lowerer<'_> {
    /// Whether a field of a union with these fields is only a part of its word.
    pub(super) fn is_in_wider_word<'t>(
        &self,
        field: &CType,
        mut all: impl Iterator<Item = &'t CType>,
    ) -> bool {
        let Some(integer) = field.integer().filter(|_| self.facts.is_some()) else { return false };
        let first_bits = |ty: &CType| Shape::of(&ty.plain, self.layout).first_bits();
        all.any(|other| first_bits(other) > Some(self.layout.bits(integer.rank)))
            && self.layout.bits(integer.rank) < self.layout.word_bits
    }

    pub(super) fn note_union_field(&mut self, union: &CType, index: usize, span: Span) {
        let (Type::Record(record), Some(fields)) = (&union.plain, self.records.fields(union))
        else {
            return;
        };
        let is_noted = self.facts.is_some() && self.is_evaluated && index < fields.list.len();
        if !is_noted || !self.records.used_in_unions.insert((Arc::as_ptr(record), index)) {
            return;
        }
        let shape = |index: usize| match &fields.list[index] {
            (field, _) if field.bits.is_some() => None,
            (_, ty) => Some(Shape::of(&ty.plain, self.layout)),
        };
        let ty = &fields.list[index].1;
        let clashes = |&other: &usize| {
            let other_type = &fields.list[other].1;
            let (Some(one), Some(another)) = (shape(index), shape(other)) else { return false };
            let is_low_part = ty.is_scalar() && one.first_bits() <= another.first_bits()
                || other_type.is_scalar() && another.first_bits() <= one.first_bits();
            let has_bits = |ty| self.records.fields(ty).is_some_and(|it| it.has_bits);
            !one.fits(&another) && (!is_low_part || has_bits(ty) || has_bits(other_type))
        };
        let used = &self.records.used_in_unions;
        let others = used.range((Arc::as_ptr(record), 0)..(Arc::as_ptr(record), usize::MAX));
        if let Some(other) = others.map(|&(_, other)| other).find(clashes) {
            self.needs_bytes(&format!("{ty} shares its bytes with {}", fields.list[other].1), span);
        }
    }

    pub(super) fn load_low_part(object: Object, integer: Integer) -> Value {
        Kind::Narrow(integer, Object::new(object.location, CType::int()).place().into()).into()
    }

    /// The rest of the word stays. Finding the object has no effects.
    pub(super) fn store_low_part(&self, object: Object, integer: Integer, stored: Typed) -> Step {
        let mask = (1 << self.layout.bits(integer.rank)) - 1;
        let word = Object::new(object.location, CType::int()).place();
        let rest = Value::from(word.clone()).then(Operator::And, (!mask).into());
        Step::Assign(word, stored.value.then(Operator::And, mask.into()).then(Operator::Or, rest))
    }
}
