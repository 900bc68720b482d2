//! The operators that only compute: their types, pointer arithmetic and constant folding.

use syntax::Span;

use super::Lowerer;
use super::expression::Typed;
use crate::Fallible;
use crate::ast::{self, Expression, Type, Unary};
use crate::ir::{Kind, Value};
use crate::operator::{Connective, Operator, Relation};

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn unary(
        &mut self,
        operator: Unary,
        operand: &Expression<'a>,
        whole: &Expression<'a>,
    ) -> Fallible<Typed> {
        match operator {
            Unary::Plus => self.converted(operand, Type::Int).map(Typed::int),
            Unary::Minus => self.negation(operand, whole.span).map(Typed::int),
            Unary::Not => {
                Ok(Typed::int(compare(Relation::Equal, self.value(operand)?.value, 0.into())))
            }
            Unary::Dereference => self.load(whole),
            Unary::Address => self.address(operand),
        }
    }

    fn negation(&mut self, operand: &Expression<'a>, span: Span) -> Fallible<Value> {
        // The least `int` is written as the negation of a number that is too large.
        if let ast::Kind::Number(number) = *operand.kind {
            return self.constant(-number, span);
        }
        let value = self.converted(operand, Type::Int)?;
        match value.constant() {
            Some(constant) => self.constant(-i64::from(constant), span),
            None => Ok(Kind::Negate(value).into()),
        }
    }

    pub(super) fn chain(
        &mut self,
        first: &Expression<'a>,
        rest: &[(Operator, Expression<'a>)],
    ) -> Fallible<Typed> {
        let mut left = self.value(first)?;
        for (operator, operand) in rest {
            let right = self.value(operand)?;
            left = self.arithmetic(left, *operator, right, first.span.to(operand.span))?;
        }
        Ok(left)
    }

    pub(super) fn arithmetic(
        &mut self,
        left: Typed,
        operator: Operator,
        right: Typed,
        span: Span,
    ) -> Fallible<Typed> {
        let types = (left.ty, operator, right.ty);
        let (left, right) = (left.value, right.value);
        match types {
            (Type::Int, _, Type::Int) => self.fold(left, operator, right, span).map(Typed::int),
            (Type::Pointer, Operator::Add | Operator::Subtract, Type::Int) => {
                let offset = self.scale(right, Operator::Multiply, span)?;
                Ok(Typed::pointer(left.then(operator, offset)))
            }
            (Type::Int, Operator::Add, Type::Pointer) => Ok(Typed::pointer(
                self.scale(left, Operator::Multiply, span)?.then(operator, right),
            )),
            (Type::Pointer, Operator::Subtract, Type::Pointer) => {
                self.scale(left.then(operator, right), Operator::Divide, span).map(Typed::int)
            }
            (left, _, right) => {
                let message = format!("`{operator}` cannot combine `{left}` and `{right}`");
                Err(self.error(span, &message, "`*p` is the value that `p` points at"))
            }
        }
    }

    /// Turns a count of words into a distance between addresses, or back.
    pub(super) fn scale(
        &mut self,
        value: Value,
        operator: Operator,
        span: Span,
    ) -> Fallible<Value> {
        match self.capacity.stride {
            1 => Ok(value),
            stride => self.fold(value, operator, stride.into(), span),
        }
    }

    /// A division by zero is left to fault, since it may never run.
    fn fold(
        &mut self,
        left: Value,
        operator: Operator,
        right: Value,
        span: Span,
    ) -> Fallible<Value> {
        let constants = left.constant().zip(right.constant());
        match constants.and_then(|(left, right)| operator.apply(left, right)) {
            Some(result) => self.constant(result, span),
            None => Ok(left.then(operator, right)),
        }
    }

    pub(super) fn comparison(
        &mut self,
        relation: Relation,
        left: &Expression<'a>,
        right: &Expression<'a>,
    ) -> Fallible<Typed> {
        let (_, left, right) = self.alike(left, right)?;
        Ok(Typed::int(compare(relation, left, right)))
    }

    /// Two values of one type.
    fn alike(
        &mut self,
        left: &Expression<'a>,
        right: &Expression<'a>,
    ) -> Fallible<(Type, Value, Value)> {
        let (first, second) = (self.value(left)?, self.value(right)?);
        let ty = if first.fits(second.ty) { second.ty } else { first.ty };
        if !second.fits(ty) {
            return Err(self.mismatch(ty, right.span));
        }
        Ok((ty, first.value, second.value))
    }

    pub(super) fn logical(
        &mut self,
        connective: Connective,
        operands: &[Expression<'a>],
    ) -> Fallible<Typed> {
        let mut values = Vec::new();
        for operand in operands {
            values.push(self.value(operand)?.value);
        }
        let deciding = connective.deciding_value();
        let truths = values.iter().map(|value| value.constant().map(|constant| constant != 0));
        Ok(match { truths }.find(|&truth| truth != Some(!deciding)) {
            None => Typed::int(i32::from(!deciding)),
            Some(Some(decided)) => Typed::int(i32::from(decided)),
            Some(None) => Typed::int(Kind::Logical(connective, values)),
        })
    }

    pub(super) fn conditional(
        &mut self,
        condition: &Expression<'a>,
        yes: &Expression<'a>,
        no: &Expression<'a>,
    ) -> Fallible<Typed> {
        let condition = self.value(condition)?.value;
        let (ty, yes, no) = self.alike(yes, no)?;
        let value = match condition.constant() {
            Some(0) => no,
            Some(_) => yes,
            None => Kind::Conditional(condition, yes, no).into(),
        };
        Ok(Typed { value, ty })
    }
}

fn compare(relation: Relation, left: Value, right: Value) -> Value {
    match left.constant().zip(right.constant()) {
        Some((left, right)) => i32::from(relation.holds(left, right)).into(),
        None => Kind::Comparison(relation, left, right).into(),
    }
}
