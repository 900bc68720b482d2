//! Every assignment becomes a plain store, so emitters know nothing of `+=` or `++`.

use syntax::Span;

use super::Lowerer;
use super::operand::{Object, Operand, Typed};
use crate::ast::Assignment;
use crate::failure::Fallible;
use crate::ir::{Kind, Location, Step, Value};

impl Lowerer<'_> {
    /// The value is read from the object: after the store, or for `x++` before it.
    pub(super) fn assignment_for_value(&mut self, assignment: &Assignment) -> Fallible<Typed> {
        let mut steps = Vec::new();
        let object = self.assignment(assignment, true, &mut steps)?;
        self.read_back(object, assignment, steps)
    }

    fn read_back(
        &mut self,
        object: Object,
        assignment: &Assignment,
        mut steps: Vec<Step>,
    ) -> Fallible<Typed> {
        let span = assignment.target.span;
        let is_simple = !object.is_part_of_word();
        let mut result = self.load(object, span)?;
        match steps.pop_if(|_| assignment.gives_old_value) {
            Some(store) if is_simple => result.value = Kind::Before(result.value, store).into(),
            Some(store) => {
                result = self.set_aside(result, span, &mut steps);
                steps.push(store);
            }
            None => {}
        }
        Ok(result.after(steps))
    }

    /// Adds the steps of an assignment. If `is_read_back`, the result is what was assigned to.
    pub(super) fn assignment(
        &mut self,
        assignment: &Assignment,
        is_read_back: bool,
        steps: &mut Vec<Step>,
    ) -> Fallible<Object> {
        let target = self.operand(&assignment.target)?;
        let value = self.value(&assignment.value)?;
        self.store(assignment, target, value, is_read_back, steps)
    }

    fn store(
        &mut self,
        assignment: &Assignment,
        target: Operand,
        mut stored: Typed,
        is_read_back: bool,
        steps: &mut Vec<Step>,
    ) -> Fallible<Object> {
        let span = assignment.target.span.to(assignment.value.span);
        let mut object = self.changeable(target, assignment.target.span)?;
        if is_read_back || assignment.operator.is_some() || object.is_part_of_word() {
            let finding = object.clone().place().effects();
            let can_be_found_again = !finding.changes_anything()
                && finding.commutes_with(stored.value.effects)
                && !(is_read_back && finding.reads_shared);
            if !can_be_found_again {
                object = self.pin(object, span, steps);
            }
        }
        if let Some(operator) = assignment.operator {
            let old = self.load(object.clone(), span)?;
            // In `total += f()` no call may come between reading and writing `total`.
            let calls_between = stored.value.effects.calls && old.value.effects.reads_shared;
            if calls_between || may_assign(&stored.value, &object) {
                stored = self.set_aside(stored, span, steps);
            }
            stored = self.arithmetic(old, operator, stored, span)?;
        }
        self.note_store(&stored, &object.ty, span);
        let stored = self.assign_as(stored, &object.ty, assignment.value.span)?;
        let kept =
            if is_read_back { object.clone() } else { Object::at(0.into(), object.ty.clone()) };
        self.write(object, stored, span, steps)?;
        Ok(kept)
    }

    /// Works out where an object is, once and for all.
    pub(super) fn pin(&mut self, object: Object, span: Span, steps: &mut Vec<Step>) -> Object {
        let Object { ty, bits, low_part_of, .. } = object.clone();
        let address = self.set_aside(Typed::int(object.address()), span, steps);
        Object { bits, low_part_of, ..Object::at(address.value, ty) }
    }

    pub(super) fn changeable(&mut self, target: Operand, span: Span) -> Fallible<Object> {
        let object = self.object(target, span)?;
        let ty = &object.ty;
        if let Some(element) = ty.element() {
            let help = if element.plain.is_character() {
                "copy a string with `strcpy`"
            } else {
                "name one element, as in `a[0]`"
            };
            return Err(self.error(span, "an array cannot be changed as a whole", help));
        }
        self.complete(ty, "what is assigned to", span)?;
        if ty.is_const || self.records.fields(ty).is_some_and(|fields| fields.has_const) {
            let subject = if ty.is_const { "this is" } else { "this has a field that is" };
            return Err(self.refuse(span, format!("{subject} `const`, so it cannot be changed")));
        }
        Ok(object)
    }
}

/// Whether `value` seems to assign to `object`. C gives `a ^= b ^= a ^= b` no meaning, but textbooks
/// count on gcc's, which reads the outer `a` last.
fn may_assign(value: &Value, object: &Object) -> bool {
    let mut is_found = false;
    value.visit(&mut |part| {
        let Kind::After(steps, _) = &*part.kind else { return };
        for step in steps {
            let Step::Assign(place, _) = step else { continue };
            is_found |= match (&place.location, &object.location) {
                (Location::Named { variable, .. }, Location::Named { variable: same, .. }) => {
                    variable == same
                }
                (Location::At { .. }, Location::At { .. }) => true,
                _ => false,
            };
        }
    });
    is_found
}
