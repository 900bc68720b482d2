//! Unions, on the machines where every scalar takes a word.
//!
//! A narrow field that lies over a wider number is the low bits of its word, as on a byte machine.
//! Arrays and structs in a union must have the shape of every other field that is used.

use std::sync::Arc;

use convention::{Integer, Record, Type};
use syntax::Span;

use super::Lowerer;
use super::operand::{Object, Typed};
use super::state::Overlay;
use crate::bytes::{Shape, stored_bits};
use crate::ctype::CType;
use crate::ir::{Kind, Operator, Step, Value};

impl Overlay {
    fn is_low_part_of(&self, other: &Self) -> bool {
        self.is_scalar && !other.has_bits && self.shape.first_bits() <= other.shape.first_bits()
    }

    fn agrees_with(&self, other: &Self) -> bool {
        self.has_bits == other.has_bits && self.shape.fits(&other.shape)
            || self.is_low_part_of(other)
            || other.is_low_part_of(self)
    }
}

impl Lowerer<'_> {
    /// The most bits that a field of a union has in its first word, or 0 where there are bytes.
    pub(super) fn widest_start<'t>(&self, fields: impl Iterator<Item = &'t CType>) -> u32 {
        let fields = fields.filter(|_| self.facts.is_some());
        let starts = fields.filter_map(|ty| Shape::of(&ty.plain, self.layout).first_bits());
        starts.max().unwrap_or(0).min(self.layout.word_bits)
    }

    pub(super) fn is_low_part(&self, field: &CType, widest_start: u32) -> bool {
        field.integer().is_some_and(|integer| stored_bits(integer, self.layout) < widest_start)
    }

    pub(super) fn note_union_field(&mut self, union: &CType, index: usize, span: Span) {
        let fields = self.records.fields(union).unwrap_or_default();
        let (Type::Record(record), Some((field, ty))) = (&union.plain, fields.list.get(index))
        else {
            return;
        };
        if self.facts.is_none() || !self.is_evaluated {
            return;
        }
        let overlay = Overlay {
            shape: Shape::of(&ty.plain, self.layout),
            is_scalar: ty.is_scalar() && field.bits.is_none(),
            has_bits: field.bits.is_some() || self.records.fields(ty).is_some_and(|it| it.has_bits),
        };
        self.note_overlay(record, overlay, ty, span);
    }

    /// A store through a pointer to a narrow field takes the whole word, so no wider field may be
    /// used. What is loaded through one must be cut.
    pub(super) fn note_pointer_to_low_part(&mut self, union: &Arc<Record>, ty: &CType, span: Span) {
        let (Some(facts), Some(integer), true) = (&mut self.facts, ty.integer(), self.is_evaluated)
        else {
            return;
        };
        if !facts.exposed_ranks.contains(&integer.rank) {
            facts.exposed_ranks.push(integer.rank);
        }
        let shape = Shape::of(&ty.plain, self.layout);
        self.note_overlay(union, Overlay { shape, is_scalar: false, has_bits: false }, ty, span);
    }

    fn note_overlay(&mut self, record: &Arc<Record>, overlay: Overlay, ty: &CType, span: Span) {
        let used = self.records.overlays.entry(Arc::as_ptr(record)).or_default();
        if used.iter().any(|(other, _)| *other == overlay) {
            return;
        }
        let clash = used.iter().find(|(other, _)| !overlay.agrees_with(other));
        match clash.map(|(_, other)| format!("{ty} shares its bytes with {other}")) {
            Some(need) => self.needs_bytes(&need, span),
            None => used.push((overlay, ty.clone())),
        }
    }

    pub(super) fn load_low_part(object: Object, integer: Integer) -> Value {
        Kind::Narrow(integer, Object::new(object.location, CType::int()).place().into()).into()
    }

    /// The rest of the word stays. Finding the object has no effects.
    pub(super) fn store_low_part(&self, object: Object, integer: Integer, stored: Typed) -> Step {
        let mask = (1 << stored_bits(integer, self.layout)) - 1;
        let word = Object::new(object.location, CType::int()).place();
        let rest = Value::from(word.clone()).then(Operator::And, (!mask).into());
        Step::Assign(word, stored.value.then(Operator::And, mask.into()).then(Operator::Or, rest))
    }
}
