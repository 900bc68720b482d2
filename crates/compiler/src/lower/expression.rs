//! Expressions, for their value or only for their effects.

use syntax::{Diagnostic, Span, Token, text};

use super::{Lowerer, Meaning};
use crate::ast::{Expression, Kind, Type};
use crate::ir::{self, Step, Value, Variable};
use crate::token::quoted;
use crate::{Fallible, Reported, subset};

pub struct Typed {
    pub value: Value,
    pub ty: Type,
}

impl Typed {
    pub fn int(value: impl Into<Value>) -> Self {
        Self { value: value.into(), ty: Type::Int }
    }

    pub fn pointer(value: impl Into<Value>) -> Self {
        Self { value: value.into(), ty: Type::Pointer }
    }

    /// The constant 0 is also the null pointer.
    pub fn fits(&self, ty: Type) -> bool {
        self.ty == ty || self.ty == Type::Int && self.value.constant() == Some(0)
    }
}

impl<'a> Lowerer<'_, 'a> {
    /// The value of an expression. Its type is never `void`.
    pub(super) fn value(&mut self, expression: &Expression<'a>) -> Fallible<Typed> {
        let span = expression.span;
        match &*expression.kind {
            Kind::Number(number) => self.constant(*number, span).map(Typed::int),
            Kind::Name(name) => self.name(*name),
            Kind::Call(name, arguments) => self.call_for_value(*name, arguments, span),
            Kind::Print(_) | Kind::Scan(_) => Err(self.library_result(span)),
            Kind::Index(..) => self.load(expression),
            Kind::Unary(operator, operand) => self.unary(*operator, operand, expression),
            Kind::Arithmetic(first, rest) => self.chain(first, rest),
            Kind::Comparison(relation, left, right) => self.comparison(*relation, left, right),
            Kind::Logical(connective, operands) => self.logical(*connective, operands),
            Kind::Conditional(condition, yes, no) => self.conditional(condition, yes, no),
            Kind::Assignment(assignment) => self.assignment_for_value(assignment),
            Kind::Comma(effects, last) => self.comma(effects, last),
        }
    }

    /// Adds the steps that do what the expression does, apart from giving a value.
    pub(super) fn effect(
        &mut self,
        expression: &Expression<'a>,
        steps: &mut Vec<Step>,
    ) -> Fallible<()> {
        match &*expression.kind {
            Kind::Assignment(assignment) => _ = self.assignment(assignment, false, steps)?,
            Kind::Print(printed) => steps.push(Step::Print(self.converted(printed, Type::Int)?)),
            Kind::Scan(target) => steps.push(self.scan(target)?),
            Kind::Call(name, arguments) => {
                steps.push(Step::Discard(self.call(*name, arguments, expression.span)?.value));
            }
            Kind::Comma(effects, last) => {
                effects.iter().chain([last]).try_for_each(|part| self.effect(part, steps))?;
            }
            Kind::Conditional(condition, yes, no) => {
                self.either_effect(condition, yes, no, steps)?
            }
            _ => {
                let value = self.value(expression)?.value;
                steps.extend(value.effects.changes_anything().then_some(Step::Discard(value)));
            }
        }
        Ok(())
    }

    /// The value of an expression that must have the type `ty`.
    pub(super) fn converted(&mut self, expression: &Expression<'a>, ty: Type) -> Fallible<Value> {
        let typed = self.value(expression)?;
        if typed.fits(ty) { Ok(typed.value) } else { Err(self.mismatch(ty, expression.span)) }
    }

    pub(super) fn mismatch(&mut self, wanted: Type, span: Span) -> Reported {
        let (message, help) = match wanted {
            Type::Pointer => ("an `int`, but a pointer", "`&x` is the address of `x`"),
            _ => ("a pointer, but an `int`", "`*p` or `p[0]` is the value that `p` points at"),
        };
        self.error(span, &format!("this is {message} is needed here"), help)
    }

    fn library_result(&mut self, span: Span) -> Reported {
        let error = subset::lacks(span, "using the result of `printf` or `scanf`");
        self.report(error.help("make the call a statement of its own"))
    }

    pub(super) fn variable(&mut self, name: Token) -> Fallible<Variable> {
        match self.meaning(name.text) {
            Some(Meaning::Variable(variable)) => Ok(variable),
            Some(Meaning::Function(_) | Meaning::Undefined) => {
                let help = format!("{} is a function; to call it, add `(...)`", quoted(name));
                Err(self.report(subset::lacks(name.span, "function pointers").help(help)))
            }
            Some(Meaning::Broken) => Err(Reported),
            None => Err(self.unknown("variable", name)),
        }
    }

    fn name(&mut self, name: Token) -> Fallible<Typed> {
        if name.text == "NULL" {
            return Ok(Typed::pointer(0));
        }
        let variable = self.variable(name)?;
        let declared = self.declared(variable);
        Ok(match (declared.length, declared.is_pointer) {
            (Some(_), _) => Typed::pointer(ir::Kind::Address(variable)),
            (None, true) => Typed::pointer(self.named(variable, 0)),
            (None, false) => Typed::int(self.named(variable, 0)),
        })
    }

    fn call_for_value(
        &mut self,
        name: Token,
        arguments: &[Expression<'a>],
        span: Span,
    ) -> Fallible<Typed> {
        let result = self.call(name, arguments, span)?;
        if result.ty != Type::Void {
            return Ok(result);
        }
        let message = format!("{} is `void`, so its call has no value", quoted(name));
        Err(self.error(span, &message, "make the call a statement of its own"))
    }

    fn call(&mut self, name: Token, arguments: &[Expression<'a>], span: Span) -> Fallible<Typed> {
        let callee = self.callee(name, arguments.len(), span)?;
        let head = self.heads[callee];
        let mut values = Vec::new();
        for (argument, parameter) in arguments.iter().zip(head.parameters.iter().flatten()) {
            values.push(self.converted(argument, parameter.ty)?);
        }
        let call = ir::Call { callee, arguments: values };
        Ok(Typed { value: ir::Kind::Call(call).into(), ty: head.result })
    }

    /// The function that `name` means, if it takes this many arguments.
    fn callee(&mut self, name: Token, given: usize, span: Span) -> Fallible<usize> {
        let (problem, help) = match self.meaning(name.text) {
            Some(Meaning::Function(callee)) => {
                let head = self.heads[callee];
                let wanted = head.parameters.as_ref().map_or(0, Vec::len);
                if given == wanted {
                    return Ok(callee);
                }
                let wanted = text::count(wanted as u64, "argument");
                let message = format!("{} takes {wanted}, but this call has {given}", quoted(name));
                return Err(
                    self.report(Diagnostic::new(span, message).label(head.span, "defined here"))
                );
            }
            Some(Meaning::Variable(_)) => ("is a variable, not a function", "rename the variable"),
            Some(Meaning::Undefined) if !self.skipped_names.contains(name.text) => {
                ("has a prototype, but is never defined", "define it in this file")
            }
            Some(Meaning::Undefined | Meaning::Broken) => return Err(Reported),
            None => return Err(self.unknown("function", name)),
        };
        Err(self.error(name.span, &format!("{} {problem}", quoted(name)), help))
    }

    fn comma(&mut self, effects: &[Expression<'a>], last: &Expression<'a>) -> Fallible<Typed> {
        let mut steps = Vec::new();
        effects.iter().try_for_each(|effect| self.effect(effect, &mut steps))?;
        let Typed { value, ty } = self.value(last)?;
        Ok(Typed { value: value.after(steps), ty })
    }

    /// `condition ? yes : no` as a statement, in which the two may be `void`.
    fn either_effect(
        &mut self,
        condition: &Expression<'a>,
        yes: &Expression<'a>,
        no: &Expression<'a>,
        steps: &mut Vec<Step>,
    ) -> Fallible<()> {
        let [otherwise, end] = self.labels(["else", "endif"]);
        let condition = self.value(condition)?.value;
        steps.push(Step::Branch { condition, when: false, target: otherwise });
        self.effect(yes, steps)?;
        steps.extend([Step::Jump(end), Step::Label(otherwise)]);
        self.effect(no, steps)?;
        steps.push(Step::Label(end));
        Ok(())
    }
}
