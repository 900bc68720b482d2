//! What an initialiser puts where. A stack of cursors walks the object, so that inner braces may be
//! left out, and a designator may jump anywhere.

use std::collections::BTreeMap;

use convention::{Bits, Type};
use syntax::Span;

use super::Lowerer;
use super::operand::Typed;
use crate::ast::{Designator, Expression, Initializer, Kind};
use crate::bytes::Use;
use crate::ctype::CType;
use crate::failure::Fallible;

pub struct Contents {
    /// An array has its length by now.
    pub ty: CType,
    /// By offset, and then by bit. A whole struct comes before what is later put inside it.
    pub parts: BTreeMap<(u32, Option<u32>), Part>,
    /// Something is left out, and so is 0.
    pub has_gaps: bool,
    /// The field in use in each union. Those at one offset differ in how deep their fields nest.
    members: BTreeMap<(u32, u32), u32>,
}

pub struct Part {
    pub value: Typed,
    pub bits: Option<Bits>,
    pub span: Span,
}

/// A part of the object.
#[derive(Clone)]
struct Slot {
    ty: CType,
    offset: u32,
    bits: Option<Bits>,
}

/// An array or a struct, and which of its parts comes next.
struct Cursor {
    whole: Slot,
    next: u32,
}

impl Lowerer<'_> {
    pub(super) fn contents(&mut self, ty: &CType, initializer: &Initializer) -> Fallible<Contents> {
        let mut contents = Contents {
            ty: ty.clone(),
            parts: BTreeMap::new(),
            has_gaps: false,
            members: BTreeMap::new(),
        };
        let slot = Slot { ty: ty.clone(), offset: 0, bits: None };
        let (length, span) = match initializer {
            Initializer::List(items, span) => {
                (self.list(&slot, items, *span, &mut contents)?, *span)
            }
            Initializer::Value(text) if takes_string(ty, text) => {
                (self.string(&slot, text, &mut contents), text.span)
            }
            Initializer::Value(value) if ty.element().is_some() => {
                let message = format!("the first values of {ty} must stand in braces");
                return Err(self.error(
                    value.span,
                    message,
                    "an array cannot be copied with `=`; use a loop or `memcpy`",
                ));
            }
            Initializer::Value(written) => {
                let value = self.value(written)?;
                self.put(&slot, value, written.span, &mut contents)?;
                return Ok(contents);
            }
        };
        if let (Type::Array(_, None), Some(element)) = (&ty.plain, ty.element()) {
            contents.ty = self.fixed_array(element, length.into(), span)?;
        }
        Ok(contents)
    }

    /// Fills a slot from a list in braces, and gives how many elements that has reached.
    fn list(
        &mut self,
        slot: &Slot,
        items: &[(Vec<Designator>, Initializer)],
        span: Span,
        contents: &mut Contents,
    ) -> Fallible<u32> {
        self.forget(slot, contents);
        if let [(designators, Initializer::Value(text))] = items
            && designators.is_empty()
            && takes_string(&slot.ty, text)
        {
            return Ok(self.string(slot, text, contents));
        }
        let (mut stack, mut length) = (vec![Cursor { whole: slot.clone(), next: 0 }], 0);
        for (designators, initializer) in items {
            if !designators.is_empty() {
                contents.has_gaps = true;
                stack.truncate(1);
                self.designate(&mut stack, designators)?;
            }
            let Some(part) = self.next_slot(&mut stack) else {
                let place = match initializer {
                    Initializer::Value(value) => value.span,
                    Initializer::List(_, span) => *span,
                };
                self.warn(
                    place,
                    format!("too many values for {}", slot.ty),
                    "those from here on are dropped",
                );
                break;
            };
            length = length.max(stack[0].next + 1);
            if !part.ty.is_complete() || part.offset > i32::MAX as u32 {
                return Err(self.refuse(span, "there is no room for these values"));
            }
            for cursor in &stack {
                self.choose_member(cursor, span, contents);
            }
            match initializer {
                Initializer::List(items, span) => _ = self.list(&part, items, *span, contents)?,
                Initializer::Value(value) => self.unbraced(&mut stack, part, value, contents)?,
            }
            if let Some(innermost) = stack.last_mut() {
                innermost.step();
            }
        }
        contents.has_gaps |=
            self.next_slot(&mut stack).is_some() && slot.ty.is_complete() || stack.len() > 1;
        Ok(length)
    }

    /// A value goes to the first part, however deep, that can take it.
    fn unbraced(
        &mut self,
        stack: &mut Vec<Cursor>,
        mut slot: Slot,
        written: &Expression,
        contents: &mut Contents,
    ) -> Fallible<()> {
        let is_string = matches!(*written.kind, Kind::String { .. });
        let value = if is_string { None } else { Some(self.value(written)?) };
        loop {
            if matches!(slot.ty.plain, Type::Array(_, None)) {
                return Err(self.refuse(written.span, "there is no room for this value"));
            }
            if takes_string(&slot.ty, written) {
                self.string(&slot, written, contents);
                return Ok(());
            }
            if is_string && slot.ty.element().is_some_and(CType::is_number) {
                return Err(self.refuse(written.span, format!("a string cannot fill {}", slot.ty)));
            }
            if slot.ty.is_scalar() || value.as_ref().is_some_and(|it| it.ty.is_like(&slot.ty)) {
                let value = value.map_or_else(|| self.value(written), Ok)?;
                return self.put(&slot, value, written.span, contents);
            }
            let cursor = Cursor { whole: slot, next: 0 };
            // An empty struct takes the value, and keeps nothing.
            let Some(first) = self.slot_at(&cursor) else { return Ok(()) };
            self.choose_member(&cursor, written.span, contents);
            stack.push(cursor);
            slot = first;
        }
    }

    /// A union keeps only the values of the field that was named last.
    fn choose_member(&mut self, cursor: &Cursor, span: Span, contents: &mut Contents) {
        if cursor.is_in_union() {
            self.note_union_field(&cursor.whole.ty, cursor.next as usize, span);
            contents.has_gaps = true;
            let Slot { ty, offset, .. } = &cursor.whole;
            let key = (*offset, self.records.fields(ty).map_or(0, |fields| fields.depth));
            if contents.members.insert(key, cursor.next).is_some_and(|old| old != cursor.next) {
                self.forget(&cursor.whole, contents);
            }
        }
    }

    fn slot_at(&self, Cursor { whole, next }: &Cursor) -> Option<Slot> {
        let (ty, offset, bits) = match (&whole.ty.plain, whole.ty.element()) {
            (Type::Array(_, length), Some(element)) if length.is_none_or(|it| *next < it) => {
                (element.clone(), next.saturating_mul(self.layout.size(&element.plain)), None)
            }
            (Type::Record(_), _) => {
                let fields = self.records.fields(&whole.ty)?;
                let (field, ty) = fields.list.get(*next as usize)?;
                (ty.clone(), field.offset, field.bits)
            }
            _ if whole.ty.is_scalar() && *next == 0 => return Some(whole.clone()),
            _ => return None,
        };
        Some(Slot { ty, offset: whole.offset.saturating_add(offset), bits })
    }

    /// Leaves what is full, and gives the part that comes next.
    fn next_slot(&self, stack: &mut Vec<Cursor>) -> Option<Slot> {
        loop {
            let slot = self.slot_at(stack.last()?);
            if slot.is_some() || stack.len() == 1 {
                return slot;
            }
            stack.pop();
            stack.last_mut()?.step();
        }
    }

    fn designate(&mut self, stack: &mut Vec<Cursor>, designators: &[Designator]) -> Fallible<()> {
        let mut whole = stack.pop().map(|root| root.whole);
        for designator in designators {
            let ty = whole.as_ref().map_or(Type::Void.into(), |slot| slot.ty.clone());
            let path = match designator {
                Designator::Member(name) => self.path_to(&ty, name)?,
                Designator::Index(index) => vec![self.designated_index(&ty, index)?],
            };
            for next in path {
                stack.extend(whole.map(|whole| Cursor { whole, next: next as u32 }));
                whole = stack.last().and_then(|cursor| self.slot_at(cursor));
            }
        }
        Ok(())
    }

    fn designated_index(&mut self, ty: &CType, written: &Expression) -> Fallible<usize> {
        let Type::Array(_, length) = ty.plain else {
            return Err(
                self.refuse(written.span, format!("{ty} is not an array, so it has no elements"))
            );
        };
        let index = self.constant_expression(written, "this index")?;
        if !(0..length.unwrap_or(i32::MAX as u32).into()).contains(&index) {
            return Err(self.refuse(written.span, format!("{ty} has no element {index}")));
        }
        Ok(index as usize)
    }

    /// Drops what was put in a slot before.
    fn forget(&self, slot: &Slot, contents: &mut Contents) {
        if slot.bits.is_some() {
            return;
        }
        let size = self.layout.size(&slot.ty.plain);
        let end = slot.offset.saturating_add(size);
        let mut replaced = Vec::new();
        for (&key, part) in contents.parts.range((slot.offset, None)..(end, None)) {
            let holds_it =
                part.value.ty.is_record() && self.layout.size(&part.value.ty.plain) > size;
            let is_neighbour = part.bits.is_some() && slot.ty.is_scalar();
            if !holds_it && !is_neighbour {
                replaced.push(key);
            }
        }
        for key in replaced {
            contents.parts.remove(&key);
        }
    }

    fn put(
        &mut self,
        slot: &Slot,
        value: Typed,
        span: Span,
        contents: &mut Contents,
    ) -> Fallible<()> {
        self.note_store(&value, &slot.ty, span);
        let value = self.assign_as(value, &slot.ty, span)?;
        self.require(&slot.ty, span);
        self.forget(slot, contents);
        contents.has_gaps |= slot.bits.is_some();
        let order = slot.bits.map_or(0, |bits| 1 + bits.shift);
        let key = (slot.offset, Some(order).filter(|_| !slot.ty.is_record()));
        contents.parts.insert(key, Part { value, bits: slot.bits, span });
        Ok(())
    }

    /// Fills an array of characters, and gives the string's length with its NUL.
    fn string(&mut self, slot: &Slot, text: &Expression, contents: &mut Contents) -> u32 {
        let (Kind::String { codes, .. }, Type::Array(_, room), Some(element)) =
            (&*text.kind, &slot.ty.plain, slot.ty.element())
        else {
            return 0;
        };
        self.note_on(element.node, Use::Character, text.span);
        let length = codes.len() as u32 + 1;
        let room = room.unwrap_or(length);
        if room < length - 1 {
            let message =
                format!("this string has {} characters, too many for {}", length - 1, slot.ty);
            self.warn(text.span, message, "leave the length out to have them counted");
        }
        self.forget(slot, contents);
        contents.has_gaps |= room > length;
        let size = self.layout.size(&element.plain);
        for (index, &code) in (0..room).zip(codes.iter().chain([&0])) {
            let part = Part {
                value: self.integer_of(code.into(), element.clone()),
                bits: None,
                span: text.span,
            };
            contents.parts.insert((slot.offset + index * size, Some(0)), part);
        }
        length
    }
}

impl Cursor {
    /// A union is full after one value.
    fn step(&mut self) {
        self.next = if self.is_in_union() { u32::MAX } else { self.next + 1 };
    }

    fn is_in_union(&self) -> bool {
        matches!(&self.whole.ty.plain, Type::Record(record) if record.is_union)
    }
}

fn takes_string(ty: &CType, value: &Expression) -> bool {
    match (ty.element(), &*value.kind) {
        (Some(element), Kind::String { is_wide: false, .. }) => element.plain.is_character(),
        (Some(element), Kind::String { is_wide: true, .. }) => element.plain == Type::INT,
        _ => false,
    }
}
