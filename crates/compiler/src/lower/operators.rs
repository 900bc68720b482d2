//! The operators that only compute: their types, pointer arithmetic and constant folding.

use convention::Type;
use syntax::Span;

use super::Lowerer;
use super::constant::{real_constant, real_of, sign};
use super::operand::{Typed, displaced};
use crate::ast::{Binary, Expression, Unary};
use crate::ctype::CType;
use crate::failure::{Fallible, Reported};
use crate::ir::{Class, Connective, Kind, Operator, Relation, Sign, Value};
use crate::limits::{self, MAX_NESTING};

impl Lowerer<'_> {
    /// `+`, `-`, `~` and `!`.
    pub(super) fn unary(&mut self, operator: Unary, operand: Typed, span: Span) -> Fallible<Typed> {
        let is_allowed = match operator {
            Unary::Not => operand.ty.is_scalar(),
            Unary::Complement => operand.ty.integer().is_some(),
            _ => operand.ty.is_number(),
        };
        if !is_allowed {
            return Err(
                self.refuse(span, format!("`{operator}` cannot be applied to {}", operand.ty))
            );
        }
        let operand = self.promote(operand);
        match (operator, real_constant(&operand.value)) {
            (Unary::Not, _) => self.compare(Relation::Equal, operand, Typed::int(0), span),
            (Unary::Complement, _) => self.arithmetic(operand, Binary::Xor, Typed::int(-1), span),
            (Unary::Minus, Some(real)) => Ok(real_of(-real, operand.ty)),
            (Unary::Minus, None)
                if self.integer_constant(&operand).is_some()
                    || sign(&operand.ty) == Sign::Unsigned =>
            {
                let negated = self.arithmetic(Typed::int(0), Binary::Subtract, operand, span)?;
                match self.as_least_int(&negated) {
                    Some(least) if !self.layout.holds(&negated.ty.plain) => Ok(least),
                    _ => Ok(negated),
                }
            }
            (Unary::Minus, None) => Ok(Typed::new(Kind::Negate(operand.value), operand.ty)),
            _ => Ok(operand),
        }
    }

    pub(super) fn chain(
        &mut self,
        first: &Expression,
        rest: &[(Binary, Expression)],
    ) -> Fallible<Typed> {
        let (mut left, mut calls) = (self.value(first)?, 0);
        for (operator, operand) in rest {
            let (right, span) = (self.value(operand)?, first.span.to(operand.span));
            left = self.arithmetic(left, *operator, right, span)?;
            // What the library computes has all that came before inside it.
            calls += u32::from(matches!(*left.value.kind, Kind::Call(_)));
            if calls > MAX_NESTING / 4 {
                return Err(self.report(limits::too_deep(span)));
            }
        }
        Ok(left)
    }

    pub(super) fn arithmetic(
        &mut self,
        left: Typed,
        operator: Binary,
        right: Typed,
        span: Span,
    ) -> Fallible<Typed> {
        let are_integers = left.ty.integer().is_some() && right.ty.integer().is_some();
        let takes_reals =
            matches!(operator, Binary::Add | Binary::Subtract | Binary::Multiply | Binary::Divide);
        if !(are_integers || takes_reals && left.ty.is_number() && right.ty.is_number()) {
            return self.pointer_arithmetic(left, operator, right, span);
        }
        let ty = if operator.is_shift() {
            self.promoted(&left.ty)
        } else {
            self.common_type(&left.ty, &right.ty)
        };
        let ty = ty.with_node(None);
        let right_type = if operator.is_shift() { CType::int() } else { ty.clone() };
        let node = self.note_arithmetic(left.ty.node, operator, right.ty.node, span);
        let (left, right) =
            (self.convert(left, &ty, span)?, self.convert(right, &right_type, span)?);
        let ty = ty.with_node(node);
        if let Some(folded) = self.fold(&left, operator, &right, span) {
            return Ok(Typed { ty, ..folded });
        }
        self.require(&ty, span);
        let sign = sign(&ty);
        let (operator, routine) = instruction(operator, sign);
        let value = match routine {
            Some(name) if left.value.class == Class::Wide => {
                self.routine(name, vec![left, right], &ty, span)
            }
            // `n * sizeof(int)`, where that is 1.
            _ if operator == Operator::Multiply(Sign::Unsigned)
                && right.value.constant() == Some(1) =>
            {
                left.value
            }
            _ => left.value.then(operator, right.value),
        };
        Ok(Typed { value, ty })
    }

    /// A division by zero is left to fault, since it may never run.
    fn fold(&mut self, left: &Typed, operator: Binary, right: &Typed, span: Span) -> Option<Typed> {
        let ty = left.ty.clone();
        if let (Some(left), Some(right)) = (real_constant(&left.value), real_constant(&right.value))
        {
            let result = match operator {
                Binary::Add => left + right,
                Binary::Subtract => left - right,
                Binary::Multiply => left * right,
                _ => left / right,
            };
            // Hosts differ in the sign of the NaN that they make.
            return Some(real_of(if result.is_nan() { f64::NAN } else { result }, ty));
        }
        let right = self.integer_constant(right)?;
        let bits = self.layout.bits(ty.integer()?.rank);
        if operator.is_shift() && !(0..bits.into()).contains(&right) {
            self.shifts_too_far(right, bits, &ty, span);
        }
        if right == 0 && matches!(operator, Binary::Divide | Binary::Remainder) && self.is_evaluated
        {
            self.warn(
                span,
                "this divides by zero",
                "the program stops with a fault if it gets here",
            );
        }
        let exact = operator.apply(self.integer_constant(left)? as i64, right as i64, sign(&ty))?;
        let result = self.integer_of(exact as i64, ty);
        let may_wrap =
            sign(&result.ty) == Sign::Unsigned || operator == Binary::ShiftLeft && bits >= 32;
        if !may_wrap && self.integer_constant(&result) != Some(exact) {
            self.overflows(exact, &result.ty, span);
        }
        Some(result)
    }

    fn shifts_too_far(&mut self, distance: i128, bits: u32, ty: &CType, span: Span) {
        let message = format!("this shifts by {distance}, and {ty} has {bits} bits");
        if bits < 32 && (0..32).contains(&distance) {
            let message = format!("{message} on {}", self.program.capacity.machine);
            self.misfit(syntax::Diagnostic::new(span, message));
        } else {
            self.warn(span, message, "machines differ in what that gives");
        }
    }

    fn pointer_arithmetic(
        &mut self,
        left: Typed,
        operator: Binary,
        right: Typed,
        span: Span,
    ) -> Fallible<Typed> {
        let (left_target, right_target) = (left.ty.target().cloned(), right.ty.target().cloned());
        match (left_target, operator, right_target) {
            (Some(target), Binary::Add | Binary::Subtract, None)
                if right.ty.integer().is_some() =>
            {
                let offset = self.scale(right, &target, span)?;
                let value = match operator {
                    Binary::Add => displaced(left.value, offset),
                    _ => {
                        self.arithmetic(Typed::int(left.value), operator, Typed::int(offset), span)?
                            .value
                    }
                };
                Ok(Typed { value, ty: left.ty })
            }
            (None, Binary::Add, Some(target)) if left.ty.integer().is_some() => Ok(Typed {
                value: displaced(self.scale(left, &target, span)?, right.value),
                ty: right.ty,
            }),
            (Some(target), Binary::Subtract, Some(other)) if target.is_like(&other) => {
                let size = self.size(&target, span)?;
                let node = self.note_distance([&left.ty, &right.ty], span);
                let distance = self.arithmetic(
                    Typed::int(left.value),
                    operator,
                    Typed::int(right.value),
                    span,
                )?;
                let distance = match size.constant() {
                    Some(1) => distance,
                    _ => self.arithmetic(distance, Binary::Divide, Typed::int(size), span)?,
                };
                Ok(Typed::new(distance.value, CType::int().with_node(node)))
            }
            _ => Err(self.cannot_combine(&operator.to_string(), &left.ty, &right.ty, span)),
        }
    }

    fn cannot_combine(
        &mut self,
        operator: &str,
        left: &CType,
        right: &CType,
        span: Span,
    ) -> Reported {
        let help = if left.is_record() || right.is_record() {
            "work with its fields, one at a time"
        } else if left.is_pointer() || right.is_pointer() {
            "`*p` is the value that `p` points at"
        } else {
            "it takes only integers; `fmod` is the remainder of floating-point numbers"
        };
        self.error(span, format!("`{operator}` cannot combine {left} and {right}"), help)
    }

    /// Turns a count of elements into a distance between addresses.
    pub(super) fn scale(&mut self, count: Typed, element: &CType, span: Span) -> Fallible<Value> {
        self.note_offset(element, &count, span);
        let (count, size) = (self.convert(count, &CType::int(), span)?, self.size(element, span)?);
        match size.constant() {
            Some(1) => Ok(count.value),
            _ => Ok(self.arithmetic(count, Binary::Multiply, Typed::int(size), span)?.value),
        }
    }

    pub(super) fn compare(
        &mut self,
        relation: Relation,
        left: Typed,
        right: Typed,
        span: Span,
    ) -> Fallible<Typed> {
        let ty = match self.shared_type(&left, &right, span) {
            Some(ty) if ty.is_scalar() => ty,
            _ => return Err(self.cannot_combine(&relation.to_string(), &left.ty, &right.ty, span)),
        };
        self.note_comparison(&left, &right, span);
        // Pointers that are only compared keep apart what they point into.
        let facts = self.facts.take();
        let (left, right) = (self.convert(left, &ty, span), self.convert(right, &ty, span));
        self.facts = facts;
        let (left, right) = (left?, right?);
        if let (Some(left), Some(right)) = (real_constant(&left.value), real_constant(&right.value))
        {
            return Ok(Typed::int(i32::from(relation.holds(left, right))));
        }
        if let (Some(left), Some(right)) =
            (self.integer_constant(&left), self.integer_constant(&right))
        {
            return Ok(Typed::int(i32::from(relation.holds(left, right))));
        }
        let sign = if matches!(relation, Relation::Equal | Relation::NotEqual) {
            Sign::Signed
        } else {
            sign(&ty)
        };
        Ok(Typed::int(Kind::Comparison(relation, sign, left.value, right.value)))
    }

    /// The type that both sides of a comparison, or both arms of a `?:`, become.
    fn shared_type(&mut self, left: &Typed, right: &Typed, span: Span) -> Option<CType> {
        let (one, other) = (&left.ty, &right.ty);
        let help = match (one.target(), other.target()) {
            _ if one.is_number() && other.is_number() => return Some(self.common_type(one, other)),
            (None, None) => return one.is_like(other).then(|| one.clone()),
            (Some(_), _) if right.is_null() => return Some(one.clone()),
            (_, Some(_)) if left.is_null() => return Some(other.clone()),
            (Some(first), Some(second))
                if first.is_void() || second.is_void() || first.is_like(second) =>
            {
                let target = if second.is_void() { second } else { first };
                return Some(
                    target.clone().constant_if(first.is_const || second.is_const).pointer(),
                );
            }
            (Some(_), Some(_)) => "they point at different types",
            _ if one.integer().or(other.integer()).is_none() => return None,
            _ => "`*p` is the value that `p` points at, and one character stands in single quotes",
        };
        self.warn(span, format!("this mixes {one} with {other}"), help);
        Some(if one.is_pointer() { one.clone() } else { other.clone() })
    }

    pub(super) fn logical(
        &mut self,
        connective: Connective,
        operands: &[Expression],
    ) -> Fallible<Typed> {
        let mut values = Vec::new();
        for operand in operands {
            values.push(self.guarded(|lowerer| lowerer.condition(operand))?);
        }
        let deciding = connective.deciding_value();
        let truths = values.iter().map(|value| value.constant().map(|constant| constant != 0));
        Ok(match { truths }.find(|&truth| truth != Some(!deciding)) {
            None => Typed::int(i32::from(!deciding)),
            Some(Some(decided)) => Typed::int(i32::from(decided)),
            Some(None) => Typed::int(Kind::Logical(connective, values)),
        })
    }

    /// `condition ? yes : no`
    pub(super) fn choose(
        &mut self,
        condition: Value,
        yes: Typed,
        no: Typed,
        span: Span,
    ) -> Fallible<Typed> {
        if yes.ty.is_void() || no.ty.is_void() {
            let mut arms = [Vec::new(), Vec::new()];
            super::expression::discard(yes.value, &mut arms[0]);
            super::expression::discard(no.value, &mut arms[1]);
            return Ok(Typed::new(Value::from(0).after(self.either(condition, arms)), Type::Void));
        }
        let Some(ty) = self.shared_type(&yes, &no, span) else {
            return Err(
                self.refuse(span, format!("`?:` cannot choose between {} and {}", yes.ty, no.ty))
            );
        };
        let ty = match ty.target() {
            Some(target) => self.with_new_node(target.clone()).pointer(),
            None => self.with_new_node(ty),
        };
        let (yes, no) = match ty.is_scalar() {
            true => (self.convert(yes, &ty, span)?, self.convert(no, &ty, span)?),
            false => (yes, no),
        };
        let value = match condition.constant() {
            Some(0) => no.value,
            Some(_) => yes.value,
            None => {
                self.require(&ty, span);
                Kind::Conditional(condition, yes.value, no.value).into()
            }
        };
        Ok(Typed { value, ty })
    }
}

/// The operator, and libgcc's name for the routine that does it to wide integers.
fn instruction(operator: Binary, sign: Sign) -> (Operator, Option<&'static str>) {
    let by_sign = |signed, unsigned| Some(if sign == Sign::Signed { signed } else { unsigned });
    match operator {
        Binary::Add => (Operator::Add(sign), None),
        Binary::Subtract => (Operator::Subtract(sign), None),
        Binary::Multiply => (Operator::Multiply(sign), Some("__muldi3")),
        Binary::Divide => (Operator::Divide(sign), by_sign("__divdi3", "__udivdi3")),
        Binary::Remainder => (Operator::Remainder(sign), by_sign("__moddi3", "__umoddi3")),
        Binary::And => (Operator::And, None),
        Binary::Or => (Operator::Or, None),
        Binary::Xor => (Operator::Xor, None),
        Binary::ShiftLeft => (Operator::ShiftLeft, Some("__ashldi3")),
        Binary::ShiftRight => (Operator::ShiftRight(sign), by_sign("__ashrdi3", "__lshrdi3")),
    }
}
