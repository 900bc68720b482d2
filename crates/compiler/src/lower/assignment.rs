//! Places, and the operators that need one. Every assignment becomes a plain store, so emitters
//! know nothing of `+=` or `++`.

use syntax::Span;

use super::Lowerer;
use super::expression::Typed;
use crate::ast::{Assignment, Expression, Kind, Type, Unary};
use crate::ir::{self, Place, Step, Value};
use crate::operator::Operator;
use crate::{Fallible, Reported, subset};

impl<'a> Lowerer<'_, 'a> {
    fn place(&mut self, expression: &Expression<'a>) -> Fallible<(Place, Type)> {
        let span = expression.span;
        let (pointer, index) = match &*expression.kind {
            Kind::Name(name) if name.text != "NULL" => {
                let variable = self.variable(*name)?;
                let declared = self.declared(variable);
                if declared.length.is_some() {
                    let message = "an array cannot be changed as a whole";
                    return Err(self.error(span, message, "name one element, as in `a[0]`"));
                }
                let ty = if declared.is_pointer { Type::Pointer } else { Type::Int };
                return Ok((self.named(variable, 0), ty));
            }
            Kind::Unary(Unary::Dereference, pointer) => {
                (self.converted(pointer, Type::Pointer)?, 0.into())
            }
            Kind::Index(left, right) => self.subscript(left, right)?,
            _ => return Err(self.not_a_place(span)),
        };
        Ok((self.element(pointer, index, span)?, Type::Int))
    }

    fn not_a_place(&mut self, span: Span) -> Reported {
        let help = "only a variable, an element `a[i]` or `*p` can be assigned or pointed at";
        self.error(span, "this is a value, but a variable is needed here", help)
    }

    /// The pointer and the index of `left[right]`. C allows them in either order.
    fn subscript(
        &mut self,
        left: &Expression<'a>,
        right: &Expression<'a>,
    ) -> Fallible<(Value, Value)> {
        let first = self.value(left)?;
        if first.ty == Type::Pointer {
            return Ok((first.value, self.converted(right, Type::Int)?));
        }
        match self.value(right)? {
            Typed { value, ty: Type::Pointer } => Ok((value, first.value)),
            _ => {
                let help = "only an array or a pointer has elements";
                Err(self.error(left.span, "this is an `int`, so it cannot be indexed", help))
            }
        }
    }

    fn element(&mut self, base: Value, index: Value, span: Span) -> Fallible<Place> {
        if let (&ir::Kind::Address(variable), Some(index @ 0..)) = (&*base.kind, index.constant())
            && (index as u32) < self.declared(variable).words()
        {
            return Ok(self.named(variable, index as u32));
        }
        Ok(Place::At { base, offset: self.scale(index, Operator::Multiply, span)? })
    }

    pub(super) fn load(&mut self, element: &Expression<'a>) -> Fallible<Typed> {
        self.place(element).map(|(place, ty)| Typed { value: place.into(), ty })
    }

    pub(super) fn address(&mut self, operand: &Expression<'a>) -> Fallible<Typed> {
        if matches!(*operand.kind, Kind::Name(_)) && self.value(operand)?.ty == Type::Pointer {
            let error = subset::lacks(operand.span, "pointers to pointers or to whole arrays");
            return Err(self.report(error.help("this is an address already; leave the `&` out")));
        }
        let (place, _) = self.place(operand)?;
        Ok(Typed::pointer(self.address_of(place)))
    }

    fn address_of(&self, place: Place) -> Value {
        let (base, offset): (Value, Value) = match place {
            Place::Named { variable, index, .. } => {
                (ir::Kind::Address(variable).into(), (index as i32 * self.capacity.stride).into())
            }
            Place::At { base, offset } => (base, offset),
        };
        if offset.constant() == Some(0) { base } else { base.then(Operator::Add, offset) }
    }

    pub(super) fn scan(&mut self, target: &Expression<'a>) -> Fallible<Step> {
        match self.place(target)? {
            (place, Type::Int) => Ok(Step::Assign(place, ir::Kind::Input.into())),
            _ => Err(self.mismatch(Type::Int, target.span)),
        }
    }

    /// The value is read from the place: after the store, or for `x++` before it.
    pub(super) fn assignment_for_value(&mut self, assignment: &Assignment<'a>) -> Fallible<Typed> {
        let mut steps = Vec::new();
        let Typed { mut value, ty } = self.assignment(assignment, true, &mut steps)?;
        if let Some(store) = steps.pop_if(|_| assignment.gives_old_value) {
            value = ir::Kind::Before(value, store).into();
        }
        Ok(Typed { value: value.after(steps), ty })
    }

    /// Adds the steps of an assignment. If `is_read_back`, the result reads what was stored.
    pub(super) fn assignment(
        &mut self,
        assignment: &Assignment<'a>,
        is_read_back: bool,
        steps: &mut Vec<Step>,
    ) -> Fallible<Typed> {
        let target = self.place(&assignment.target)?;
        let value = self.value(&assignment.value)?;
        self.store(assignment, target, value, is_read_back, steps)
    }

    fn store(
        &mut self,
        assignment: &Assignment,
        (mut place, ty): (Place, Type),
        mut stored: Typed,
        is_read_back: bool,
        steps: &mut Vec<Step>,
    ) -> Fallible<Typed> {
        let span = assignment.target.span.to(assignment.value.span);
        let finding = place.effects();
        let can_be_found_again = !finding.changes_anything()
            && finding.commutes_with(stored.value.effects)
            && !(is_read_back && finding.reads_shared);
        if (is_read_back || assignment.operator.is_some()) && !can_be_found_again {
            let base = self.set_aside(self.address_of(place), span, steps)?;
            place = Place::At { base, offset: 0.into() };
        }
        if let Some(operator) = assignment.operator {
            let old = Typed { value: place.clone().into(), ty };
            // In `total += f()` no call may come between reading and writing `total`.
            if stored.value.effects.calls && old.value.effects.reads_shared {
                stored.value = self.set_aside(stored.value, span, steps)?;
            }
            stored = self.arithmetic(old, operator, stored, span)?;
        }
        if !stored.fits(ty) {
            return Err(self.mismatch(ty, assignment.value.span));
        }
        let read_back = if is_read_back { place.clone().into() } else { 0.into() };
        steps.push(Step::Assign(place, stored.value));
        Ok(Typed { value: read_back, ty })
    }

    /// Evaluates `value` now, into a temporary, and gives a way to read that.
    fn set_aside(&mut self, value: Value, span: Span, steps: &mut Vec<Step>) -> Fallible<Value> {
        let temporary = self.temporary(span)?;
        steps.push(Step::Assign(temporary.clone(), value));
        Ok(temporary.into())
    }
}
