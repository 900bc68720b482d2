//! Expressions, for their value or only for their effects.

use convention::Type;
use syntax::Span;

use super::Lowerer;
use super::operand::{Operand, Typed, unwrap_steps};
use crate::ast::{Expression, Kind, TypeName, Unary};
use crate::failure::Fallible;
use crate::ir::{Relation, Step, Value};

/// Adds the steps that do what evaluating `value` does.
pub fn discard(value: Value, steps: &mut Vec<Step>) {
    let value = unwrap_steps(value, steps);
    if value.effects.changes_anything() {
        steps.push(Step::Discard(value));
    }
}

impl Lowerer<'_> {
    /// Each case is one call, so that deep expressions take little stack.
    pub(super) fn operand(&mut self, expression: &Expression) -> Fallible<Operand> {
        let span = expression.span;
        match &*expression.kind {
            Kind::Name(name) => self.name(name),
            Kind::Member { whole, name, is_arrow } => self
                .operand(whole)
                .and_then(|operand| self.member_of(operand, name, *is_arrow, whole.span)),
            Kind::Generic(subject, choices) => self.generic(subject, choices, span),
            Kind::String { .. }
            | Kind::Index(..)
            | Kind::CompoundLiteral(..)
            | Kind::Unary(Unary::Dereference, _) => self.place(expression).map(Operand::Object),
            _ => self.compute(expression).map(Operand::Value),
        }
    }

    fn place(&mut self, expression: &Expression) -> Fallible<super::operand::Object> {
        match &*expression.kind {
            Kind::String { codes, is_wide } => {
                Ok(self.string_literal(codes, *is_wide, expression.span))
            }
            Kind::Index(left, right) => self.subscript(left, right),
            Kind::CompoundLiteral(ty, contents) => {
                self.compound_literal(ty, contents, expression.span)
            }
            Kind::Unary(_, pointer) => {
                self.value(pointer).and_then(|it| self.dereference(it, pointer.span))
            }
            _ => unreachable!("only these have a place"),
        }
    }

    fn compute(&mut self, expression: &Expression) -> Fallible<Typed> {
        let span = expression.span;
        match &*expression.kind {
            Kind::Number(number) => Ok(self.number(*number)),
            Kind::Character(code) => Ok(self.integer_of((*code).into(), Type::INT.into())),
            Kind::Call(callee, arguments) => self.call(callee, arguments, span),
            Kind::Unary(operator, operand) => self.prefix(*operator, operand, span),
            Kind::Cast(ty, operand) => self.cast(ty, operand, span),
            Kind::SizeOf(operand) => self.size_of(operand, span),
            Kind::AlignOf(operand) => self.alignment_of(operand, span),
            Kind::Arithmetic(first, rest) => self.chain(first, rest),
            Kind::Comparison(relation, left, right) => {
                self.comparison(*relation, left, right, span)
            }
            Kind::Logical(connective, operands) => self.logical(*connective, operands),
            Kind::Conditional(condition, yes, no) => self.conditional(condition, yes, no, span),
            Kind::Assignment(assignment) => self.assignment_for_value(assignment),
            Kind::Comma(effects, last) => self.comma(effects, last),
            Kind::Statements(statements) => self.statement_expression(statements, span),
            Kind::VaArg(list, ty) => self.next_argument(list, ty, span),
            Kind::OffsetOf(ty, path) => self.offset_of(ty, path, span),
            _ => unreachable!("the others have a place"),
        }
    }

    /// The value, which may be `void`.
    pub(super) fn result(&mut self, expression: &Expression) -> Fallible<Typed> {
        let operand = self.operand(expression)?;
        self.read(operand, expression.span)
    }

    pub(super) fn value(&mut self, expression: &Expression) -> Fallible<Typed> {
        let operand = self.operand(expression)?;
        if operand.ty().is_void() {
            return Err(self.no_value(expression));
        }
        self.read(operand, expression.span)
    }

    fn no_value(&mut self, expression: &Expression) -> crate::failure::Reported {
        let (message, help) = match *expression.kind {
            Kind::Call(..) => (
                "this function is `void`, so its call has no value",
                "make the call a statement of its own",
            ),
            _ => (
                "this is `void`, so it has no value",
                "cast a `void *` to another pointer before following it",
            ),
        };
        self.error(expression.span, message, help)
    }

    pub(super) fn integer(&mut self, expression: &Expression) -> Fallible<Typed> {
        let typed = self.value(expression)?;
        if typed.ty.integer().is_none() {
            return Err(self.refuse(
                expression.span,
                format!("this is {}, but an integer is needed here", typed.ty),
            ));
        }
        Ok(self.promote(typed))
    }

    /// A word that is 0 if the expression is false.
    pub(super) fn condition(&mut self, expression: &Expression) -> Fallible<Value> {
        if let Kind::Assignment(assignment) = &*expression.kind
            && assignment.operator.is_none()
            && matches!(*assignment.value.kind, Kind::Number(_) | Kind::Character(_))
        {
            self.warn(expression.span, "this condition assigns a constant", "`==` compares");
        }
        let typed = self.value(expression)?;
        self.truth(typed, expression.span)
    }

    /// Adds the steps that do what the expression does, apart from giving a value.
    pub(super) fn effect(
        &mut self,
        expression: &Expression,
        steps: &mut Vec<Step>,
    ) -> Fallible<()> {
        match &*expression.kind {
            Kind::Assignment(assignment) => _ = self.assignment(assignment, false, steps)?,
            Kind::Comma(effects, last) => {
                self.guarded(|lowerer| {
                    effects.iter().chain([last]).try_for_each(|part| lowerer.effect(part, steps))
                })?;
            }
            Kind::Conditional(condition, yes, no) => {
                // Its arms must agree in type, though neither value is used.
                if self.is_evaluated && !self.frame.is_guarded {
                    self.unevaluated(|lowerer| lowerer.operand(expression))?;
                }
                let (condition, mut arms) = (self.condition(condition)?, [Vec::new(), Vec::new()]);
                self.guarded(|lowerer| lowerer.effect(yes, &mut arms[0]))?;
                self.guarded(|lowerer| lowerer.effect(no, &mut arms[1]))?;
                steps.extend(self.either(condition, arms));
            }
            _ => discard(self.result(expression)?.value, steps),
        }
        Ok(())
    }

    fn prefix(&mut self, operator: Unary, operand: &Expression, span: Span) -> Fallible<Typed> {
        match operator {
            Unary::Address => self.operand(operand).and_then(|it| self.address(it, operand.span)),
            _ => self.value(operand).and_then(|it| self.unary(operator, it, span)),
        }
    }

    fn cast(&mut self, written: &TypeName, operand: &Expression, span: Span) -> Fallible<Typed> {
        let ty = self.type_name(written)?;
        if ty.is_void() {
            let mut steps = Vec::new();
            self.effect(operand, &mut steps)?;
            return Ok(Typed::void(steps));
        }
        let value = self.value(operand)?;
        if ty.is_record() && value.ty.is_like(&ty) {
            Ok(value)
        } else {
            let ty = self.cast_type(&value.ty, ty);
            self.convert(value, &ty, span)
        }
    }

    fn comparison(
        &mut self,
        relation: Relation,
        left: &Expression,
        right: &Expression,
        span: Span,
    ) -> Fallible<Typed> {
        let (first, second) = (self.value(left)?, self.value(right)?);
        let is_string = |side: &Expression| matches!(*side.kind, Kind::String { .. });
        if (is_string(left) || is_string(right)) && !first.is_null() && !second.is_null() {
            self.warn(
                span,
                "this compares the addresses of strings, not their text",
                "`strcmp(a, b) == 0` says that they are equal",
            );
        }
        self.compare(relation, first, second, span)
    }

    fn conditional(
        &mut self,
        condition: &Expression,
        yes: &Expression,
        no: &Expression,
        span: Span,
    ) -> Fallible<Typed> {
        let condition = self.condition(condition)?;
        let yes = self.guarded(|lowerer| lowerer.result(yes))?;
        let no = self.guarded(|lowerer| lowerer.result(no))?;
        self.choose(condition, yes, no, span)
    }

    /// The steps that run the first arm if the condition holds, and otherwise the second.
    pub(super) fn either(&mut self, condition: Value, [yes, no]: [Vec<Step>; 2]) -> Vec<Step> {
        let [otherwise, end] = self.labels(["else", "endif"]);
        let mut steps = Vec::new();
        if yes.is_empty() || no.is_empty() {
            steps.push(Step::Branch { condition, when: yes.is_empty(), target: end });
            steps.extend(yes);
        } else {
            steps.push(Step::Branch { condition, when: false, target: otherwise });
            steps.extend(yes);
            steps.extend([Step::Jump(end), Step::Label(otherwise)]);
        }
        steps.extend(no);
        steps.push(Step::Label(end));
        steps
    }

    fn comma(&mut self, effects: &[Expression], last: &Expression) -> Fallible<Typed> {
        self.guarded(|lowerer| {
            let mut steps = Vec::new();
            effects.iter().try_for_each(|effect| lowerer.effect(effect, &mut steps))?;
            Ok(lowerer.result(last)?.after(steps))
        })
    }
}
