//! Statements become labels and jumps.

use syntax::Span;

use super::Lowerer;
use crate::Fallible;
use crate::ast::{Expression, Loop, Statement, StatementKind, Type};
use crate::ir::{Label, Step};
use crate::token::quoted;

impl<'a> Lowerer<'_, 'a> {
    pub(super) fn push(&mut self, span: Span, step: Step) {
        self.frame.body.push((span, step));
    }

    pub(super) fn statement(&mut self, statement: &Statement<'a>) {
        let span = statement.span;
        self.frame.temporaries_in_use = 0;
        match &statement.kind {
            StatementKind::Declaration(declarators) => {
                declarators.iter().for_each(|declarator| _ = self.local(declarator, span));
            }
            StatementKind::Expression(expression) => self.perform(expression, span),
            StatementKind::Block(statements) => self.in_scope(|lowerer| {
                statements.iter().for_each(|statement| lowerer.statement(statement));
            }),
            StatementKind::If { arms, otherwise } => self.choice(arms, otherwise.as_deref(), span),
            StatementKind::Loop(repeated) => {
                self.in_scope(|lowerer| lowerer.repeat(repeated, span))
            }
            StatementKind::Break => self.leave_loop("break", span, |(_, end)| end),
            StatementKind::Continue => self.leave_loop("continue", span, |(next, _)| next),
            StatementKind::Return(value) => _ = self.return_statement(value.as_ref(), span),
        }
    }

    fn perform(&mut self, expression: &Expression<'a>, span: Span) {
        let mut steps = Vec::new();
        if self.effect(expression, &mut steps).is_ok() {
            steps.into_iter().for_each(|step| self.push(span, step));
        }
    }

    fn branch(&mut self, condition: &Expression<'a>, when: bool, target: Label) {
        if let Ok(typed) = self.value(condition) {
            self.push(condition.span, Step::Branch { condition: typed.value, when, target });
        }
    }

    /// A jump that no C text stands for belongs to the statement before it.
    fn jump(&mut self, target: Label, span: Span) {
        let span = self.frame.body.last().map_or(span, |(last, _)| *last);
        self.push(span, Step::Jump(target));
    }

    fn choice(
        &mut self,
        arms: &[(Expression<'a>, Statement<'a>)],
        otherwise: Option<&Statement<'a>>,
        span: Span,
    ) {
        let [mut next, end] = self.labels(["else", "endif"]);
        for (index, (condition, body)) in arms.iter().enumerate() {
            let is_last = index + 1 == arms.len() && otherwise.is_none();
            if index > 0 && !is_last {
                [next] = self.labels(["else"]);
            }
            self.branch(condition, false, if is_last { end } else { next });
            self.statement(body);
            if !is_last {
                self.jump(end, span);
                self.push(span, Step::Label(next));
            }
        }
        otherwise.into_iter().for_each(|body| self.statement(body));
        self.push(span, Step::Label(end));
    }

    fn repeat(&mut self, repeated: &Loop<'a>, span: Span) {
        let Loop { keyword, start, condition, step, body } = repeated;
        let [top, next, end] = self.labels([keyword, "next", "done"]);
        let tests_first = *keyword != "do";
        start.iter().for_each(|start| self.statement(start));
        self.push(span, Step::LoopStart(top));
        if let Some(condition) = condition.as_ref().filter(|_| tests_first) {
            self.branch(condition, false, end);
        }
        self.frame.loops.push((next, end));
        self.statement(body);
        self.frame.loops.pop();
        self.push(span, Step::Label(next));
        step.iter().for_each(|step| self.perform(step, step.span));
        match condition {
            Some(condition) if !tests_first => self.branch(condition, true, top),
            _ => self.push(span, Step::Jump(top)),
        }
        self.push(span, Step::Label(end));
    }

    fn leave_loop(&mut self, keyword: &str, span: Span, pick: fn((Label, Label)) -> Label) {
        match self.frame.loops.last() {
            Some(&labels) => self.push(span, Step::Jump(pick(labels))),
            None => {
                let message = format!("this `{keyword}` is not inside a loop");
                self.error(span, &message, "use `return` to leave a function");
            }
        }
    }

    fn return_statement(&mut self, value: Option<&Expression<'a>>, span: Span) -> Fallible<()> {
        let Some(head) = self.frame.source.map(|function| &function.head) else { return Ok(()) };
        let result = match (value, head.result) {
            (None, Type::Void) => None,
            (Some(value), Type::Void) => {
                let message =
                    format!("{} is `void`, so it cannot return a value", quoted(head.name));
                return Err(self.error(value.span, &message, "write `return;`, or make it `int`"));
            }
            (None, result) => {
                let message = format!("{} must return an `{result}`", quoted(head.name));
                return Err(self.error(
                    span,
                    &message,
                    "give a value, or make the function `void`",
                ));
            }
            (Some(value), result) => Some(self.converted(value, result)?),
        };
        self.push(span, Step::Return(result));
        Ok(())
    }
}
