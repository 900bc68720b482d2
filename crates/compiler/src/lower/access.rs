//! Finding objects, and reading and writing them.

use convention::{Bits, Integer, Rank, Type};
use syntax::Span;

use super::Lowerer;
use super::operand::{ADD, Object, Operand, Typed, unwrap_steps};
use super::state::Meaning;
use crate::ast::{Binary, Expression};
use crate::ctype::CType;
use crate::failure::{Fallible, Reported};
use crate::ir::{Kind, Location, Step, Value, Variable};
use crate::token::Token;

impl Lowerer<'_> {
    pub(super) fn name(&mut self, name: &Token) -> Fallible<Operand> {
        let object = match self.meaning(&name.text).cloned() {
            Some(Meaning::Variable(pointer, ty)) if ty.size_variable().is_some() => {
                Object::at(self.named(pointer, &ty.clone().decayed()).place().into(), ty)
            }
            Some(Meaning::Variable(variable, ty)) => self.named(variable, &ty),
            Some(Meaning::Linked(linked)) => self.linked(linked, name.span)?,
            Some(Meaning::Constant(value)) => return Ok(Operand::Value(Typed::int(value))),
            Some(Meaning::Type(_)) => {
                return Err(
                    self.refuse(name.span, format!("{} is a type, not a value", name.quoted()))
                );
            }
            Some(Meaning::Broken) => return Err(Reported),
            None => match (&*name.text, &self.frame.function) {
                ("__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__", Some((_, source, _))) => {
                    let codes: Vec<_> = source.name.text.bytes().map(u32::from).collect();
                    self.string_literal(&codes, false, name.span)
                }
                ("NULL", _) => {
                    self.warn(name.span, "`NULL` is not declared", "add `#include <stddef.h>`");
                    return Ok(Operand::Value(Typed::new(0, Type::pointer_to(Type::Void))));
                }
                // A call has declared it.
                _ if let Some(&linked) = self.linkage.by_name.get(&name.text)
                    && self.linkage.list[linked].is_implicit =>
                {
                    self.linked(linked, name.span)?
                }
                _ => return Err(self.unknown("variable", name)),
            },
        };
        Ok(Operand::Object(object))
    }

    fn linked(&mut self, linked: usize, span: Span) -> Fallible<Object> {
        let ty = self.linkage.list[linked].ty.clone();
        if ty.is_function() {
            return Ok(Object::at(
                Kind::Function(self.use_function(linked, &ty, span)?).into(),
                ty,
            ));
        }
        let variable = self.use_global(linked, span);
        Ok(self.named(variable, &ty))
    }

    /// `left[right]`. C allows the pointer and the index in either order.
    pub(super) fn subscript(&mut self, left: &Expression, right: &Expression) -> Fallible<Object> {
        let (first, second) = (self.value(left)?, self.value(right)?);
        self.element(first, second, left.span, right.span)
    }

    fn element(
        &mut self,
        first: Typed,
        second: Typed,
        left: Span,
        right: Span,
    ) -> Fallible<Object> {
        let is_swapped = !first.ty.is_pointer() && second.ty.is_pointer();
        let (pointer, index) = if is_swapped { (second, first) } else { (first, second) };
        let Some(element) = pointer.ty.target() else {
            let message = format!("this is {}, so it cannot be indexed", pointer.ty);
            return Err(self.error(left, message, "only an array or a pointer has elements"));
        };
        if index.ty.integer().is_none() {
            return Err(
                self.refuse(right, format!("an index must be an integer, not {}", index.ty))
            );
        }
        self.complete(element, "an element", left)?;
        let offset = self.scale(index, element, left.to(right))?;
        Ok(self.pointed_at(pointer.value, offset, element.clone()))
    }

    pub(super) fn dereference(&mut self, pointer: Typed, span: Span) -> Fallible<Object> {
        match pointer.ty.target() {
            Some(target) => Ok(self.pointed_at(pointer.value, 0.into(), target.clone())),
            None => {
                Err(self
                    .refuse(span, format!("this is {}, but a pointer is needed here", pointer.ty)))
            }
        }
    }

    /// What lies at a known place inside a variable is named, which machines reach more cheaply.
    fn pointed_at(&mut self, base: Value, offset: Value, ty: CType) -> Object {
        let layout = self.layout;
        if let (Some((variable, start)), Some(more)) = (known_address(&base), offset.constant())
            && let Ok(offset) = u32::try_from(i64::from(start) + i64::from(more))
            && let Some(declared) = self.declared_mut(variable)
            && offset.saturating_add(layout.size(&ty.plain)) <= layout.size(&declared.ty)
        {
            return Object::new(Location::Named { variable, offset, is_shared: true }, ty);
        }
        Object::new(Location::At { base, offset }, ty)
    }

    pub(super) fn member_of(
        &mut self,
        whole: Operand,
        name: &Token,
        is_arrow: bool,
        span: Span,
    ) -> Fallible<Operand> {
        let ty = whole.ty().clone().decayed();
        if is_arrow != ty.is_pointer() && ty.target().unwrap_or(&ty).is_record() {
            let (right, wrong) = if is_arrow { (".", "->") } else { ("->", ".") };
            return Err(
                self.refuse(span, format!("this is {ty}, so it needs `{right}`, not `{wrong}`"))
            );
        }
        match whole {
            _ if is_arrow => {
                let pointer = self.read(whole, span)?;
                let object = self.dereference(pointer, span)?;
                self.field(object, name).map(Operand::Object)
            }
            Operand::Object(object) => self.field(object, name).map(Operand::Object),
            Operand::Value(Typed { value, ty }) => match self.field(Object::at(value, ty), name)? {
                array if array.ty.element().is_some() => Ok(Operand::Object(array)),
                field => self.load(field, span).map(Operand::Value),
            },
        }
    }

    pub(super) fn address(&mut self, operand: Operand, span: Span) -> Fallible<Typed> {
        let object = self.object(operand, span)?;
        if object.bits.is_some() {
            return Err(self.refuse(span, "a bit-field has no address"));
        }
        if let Location::Named { variable, .. } = object.location
            && self.frame.registers.contains(&variable)
        {
            let help = "take `register` out of its declaration";
            return Err(self.error(span, "a `register` variable has no address", help));
        }
        if let Some(union) = &object.low_part_of {
            self.note_pointer_to_low_part(union, &object.ty, span);
        }
        let ty = object.ty.pointer();
        if let Location::Named { is_shared: false, .. } = object.location {
            return Err(self.report(crate::limits::lacks(span, "taking an address in this way")));
        }
        Ok(Typed { value: object.address(), ty })
    }

    pub(super) fn object(&mut self, operand: Operand, span: Span) -> Fallible<Object> {
        let Operand::Object(object) = operand else {
            let help =
                "only a variable, a field, an element `a[i]` or `*p` can be assigned or pointed at";
            return Err(self.error(span, "this is a value, but a variable is needed here", help));
        };
        Ok(object)
    }

    /// The value, which may be `void`.
    pub(super) fn read(&mut self, operand: Operand, span: Span) -> Fallible<Typed> {
        match operand {
            Operand::Object(object) => self.load(object, span),
            Operand::Value(typed) => Ok(typed),
        }
    }

    pub(super) fn load(&mut self, object: Object, span: Span) -> Fallible<Typed> {
        let mut ty = object.ty.clone().decayed().unqualified();
        if !object.ty.is_scalar() {
            if ty.is_record() {
                self.complete(&ty, "this", span)?;
            }
            return Ok(Typed { value: object.address(), ty });
        }
        if let Location::Named { variable, .. } = object.location
            && let Some(known) = self.constants.get(&variable).filter(|_| self.is_starting_global)
        {
            return Ok(Typed { value: known.clone(), ty });
        }
        self.require(&ty, span);
        if ty.plain.is_character() {
            self.note_load(&object, span);
            ty.node = None;
        }
        match (object.bits, ty.integer()) {
            (Some(bits), _) => self.extract(Typed::new(object.place(), ty), bits, span),
            (_, Some(integer)) if object.low_part_of.is_some() => {
                Ok(Typed::new(Self::load_low_part(object, integer), ty))
            }
            _ => Ok(Typed::new(object.place(), ty)),
        }
    }

    /// Takes a bit-field out of its integer: up to the top, and down again with its sign.
    fn extract(&mut self, unit: Typed, Bits { shift, width }: Bits, span: Span) -> Fallible<Typed> {
        let Some(Integer { rank, is_signed }) = unit.ty.integer() else { return Ok(unit) };
        let rank = rank.max(Rank::Int);
        let (ty, all) = (Type::Integer(Integer { rank, is_signed }), self.layout.bits(rank));
        let mut field = Typed::new(unit.value, ty);
        for (operator, distance) in
            [(Binary::ShiftLeft, all - shift - width), (Binary::ShiftRight, all - width)]
        {
            if distance > 0 {
                field = self.arithmetic(field, operator, Typed::int(distance as i32), span)?;
            }
        }
        if width < self.layout.word_bits {
            self.convert(field, &CType::int(), span)
        } else {
            Ok(field)
        }
    }

    /// The integer of a bit-field, with `value` in it. Finding the object has no effects.
    fn insert(&mut self, object: &Object, bits: Bits, value: Typed, span: Span) -> Fallible<Typed> {
        let (old, ty) =
            (Typed::new(object.clone().place(), object.ty.clone()), self.promoted(&object.ty));
        let ty = CType::from(Type::unsigned(super::constant::as_integer(&ty).rank));
        let mask = bits.mask() << bits.shift;
        let value = self.convert(value, &ty, span)?;
        let value =
            self.arithmetic(value, Binary::ShiftLeft, Typed::int(bits.shift as i32), span)?;
        let value =
            self.arithmetic(value, Binary::And, self.integer_of(mask as i64, ty.clone()), span)?;
        if !self.layout.has_bytes {
            return Ok(value);
        }
        let others = self.arithmetic(old, Binary::And, self.integer_of(!mask as i64, ty), span)?;
        self.arithmetic(value, Binary::Or, others, span)
    }

    /// Adds the steps that store a value, which has the object's type.
    pub(super) fn write(
        &mut self,
        object: Object,
        mut stored: Typed,
        span: Span,
        steps: &mut Vec<Step>,
    ) -> Fallible<()> {
        self.require(&object.ty, span);
        if object.ty.is_record() {
            let (ty, to) = (object.ty.plain.clone(), object.address());
            let from = if to.effects.commutes_with(stored.value.effects)
                || !to.effects.changes_anything() && known_address(&to).is_some()
            {
                unwrap_steps(stored.value, steps)
            } else {
                stored.value
            };
            steps.push(Step::Copy { to, from, ty });
            return Ok(());
        }
        if let Some(integer) = object.ty.integer().filter(|_| object.low_part_of.is_some()) {
            steps.push(self.store_low_part(object, integer, stored));
            return Ok(());
        }
        if let Some(bits) = object.bits {
            stored = self.insert(&object, bits, stored, span)?;
        }
        // A narrow store cuts the value by itself.
        let is_in_bytes = self.layout.has_bytes
            && !matches!(object.location, Location::Named { is_shared: false, .. });
        let value = match *stored.value.kind {
            Kind::Narrow(narrow, whole) if is_in_bytes && object.ty.integer() == Some(narrow) => {
                whole
            }
            _ => stored.value,
        };
        steps.push(Step::Assign(object.place(), value));
        Ok(())
    }
}

/// The variable that an address lies in or near, and how far from its start.
fn known_address(address: &Value) -> Option<(Variable, i32)> {
    match &*address.kind {
        &Kind::Address(variable) => Some((variable, 0)),
        Kind::Arithmetic(base, rest) => {
            let (variable, mut offset) = known_address(base)?;
            for (operator, more) in rest {
                offset = offset.checked_add(more.constant().filter(|_| *operator == ADD)?)?;
            }
            Some((variable, offset))
        }
        _ => None,
    }
}
