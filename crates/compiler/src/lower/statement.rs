//! Statements become labels and jumps.

use syntax::Span;

use super::Lowerer;
use super::operand::Typed;
use crate::ast::{Declaration, Expression, Kind, Loop, Statement, StatementKind, Storage};
use crate::failure::Fallible;
use crate::ir::{Label, Step};
use crate::limits;

impl Lowerer<'_> {
    pub(super) fn statement(&mut self, statement: &Statement) {
        let span = statement.span;
        match &*statement.kind {
            StatementKind::Declaration(declaration) => {
                self.as_statement(|lowerer| lowerer.declaration(declaration, span));
            }
            StatementKind::Expression(expression) => self.perform(expression, span),
            StatementKind::Block(statements) => {
                self.in_block(span, |lowerer| lowerer.statements(statements))
            }
            StatementKind::If { arms, otherwise } => {
                self.in_block(span, |lowerer| lowerer.choice(arms, otherwise.as_ref(), span))
            }
            StatementKind::Loop(repeated) => {
                self.in_block(span, |lowerer| lowerer.repeat(repeated, span))
            }
            StatementKind::Switch(switch) => {
                self.in_block(span, |lowerer| lowerer.switch(switch, span))
            }
            StatementKind::Label(name) => self.label(name),
            StatementKind::Case(index) => self.case(*index, span),
            StatementKind::Goto(name) => _ = self.as_statement(|lowerer| lowerer.goto(name, span)),
            StatementKind::Break => self.as_statement(|lowerer| lowerer.leave(false, span)),
            StatementKind::Continue => self.as_statement(|lowerer| lowerer.leave(true, span)),
            StatementKind::Return(value) => {
                _ = self.as_statement(|lowerer| lowerer.return_statement(value.as_ref(), span));
            }
        }
    }

    fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            self.statement(statement);
        }
    }

    fn perform(&mut self, expression: &Expression, span: Span) {
        match &*expression.kind {
            Kind::Statements(inner) => self.in_block(span, |lowerer| lowerer.statements(inner)),
            _ => self.evaluate(expression, span),
        }
    }

    fn evaluate(&mut self, expression: &Expression, span: Span) {
        self.as_statement(|lowerer| {
            let mut steps = Vec::new();
            if lowerer.effect(expression, &mut steps).is_ok() {
                lowerer.push_all(span, steps);
            }
        });
    }

    fn branch(&mut self, condition: &Expression, when: bool, target: Label) {
        self.as_statement(|lowerer| {
            if let Ok(value) = lowerer.condition(condition) {
                lowerer.push(condition.span, Step::Branch { condition: value, when, target });
            }
        });
    }

    /// A step that no C text stands for belongs to the statement before it.
    pub(super) fn push_unwritten(&mut self, span: Span, step: Step) {
        let span = self.frame.body.last().map_or(span, |last| last.span);
        self.push(span, step);
    }

    fn choice(
        &mut self,
        arms: &[(Expression, Statement)],
        otherwise: Option<&Statement>,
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
                self.push_unwritten(span, Step::Jump(end));
                self.push(span, Step::Label(next));
            }
        }
        if let Some(body) = otherwise {
            self.statement(body);
        }
        self.push(span, Step::Label(end));
    }

    fn repeat(&mut self, repeated: &Loop, span: Span) {
        let Loop { keyword, start, condition, step, body } = repeated;
        let [top, next, end] = self.labels([keyword, "next", "done"]);
        let tests_first = *keyword != "do";
        if let Some(start) = start {
            self.check_loop_start(start);
            self.statement(start);
        }
        self.push(span, Step::LoopStart(top));
        if let Some(condition) = condition.as_ref().filter(|_| tests_first) {
            self.branch(condition, false, end);
        }
        // The step runs after the body, but the body sees what the step declares.
        let body_start = self.frame.body.len();
        if let Some(step) = step {
            self.evaluate(step, step.span);
        }
        let stepping = self.frame.body.split_off(body_start);
        self.breakable(Some(next), end, |lowerer| lowerer.statement(body));
        self.push(span, Step::Label(next));
        self.frame.body.extend(stepping);
        match condition {
            Some(condition) if !tests_first => self.branch(condition, true, top),
            _ => self.push(span, Step::Jump(top)),
        }
        self.push(span, Step::Label(end));
    }

    fn check_loop_start(&mut self, start: &Statement) {
        let StatementKind::Declaration(Declaration::Names(specifiers, declarators)) = &*start.kind
        else {
            return;
        };
        let is_lasting = matches!(
            specifiers.storage,
            Some(Storage::Static | Storage::Extern | Storage::Typedef)
        );
        if is_lasting || declarators.iter().any(|(declarator, _)| declarator.parameters().is_some())
        {
            self.error(
                start.span,
                "a `for` can declare only ordinary variables",
                "move this above the loop",
            );
        }
    }

    /// gcc's `({ ... })`, whose value is that of its last statement.
    pub(super) fn statement_expression(
        &mut self,
        statements: &[Statement],
        span: Span,
    ) -> Fallible<Typed> {
        if self.frame.function.is_none() {
            return Err(self.report(limits::lacks(span, "`({ })` outside a function")));
        }
        let (start, locals, was_at_statement) =
            (self.frame.body.len(), self.frame.locals.len(), self.frame.is_at_statement);
        let outer = std::mem::replace(&mut self.frame.jumps, super::state::Jumps::inside_value());
        let result = self.guarded(|lowerer| {
            lowerer.in_scope(|lowerer| {
                match statements.split_last().map(|(last, first)| (&*last.kind, first)) {
                    Some((StatementKind::Expression(last), first)) => {
                        lowerer.statements(first);
                        lowerer.result(last)
                    }
                    _ => {
                        lowerer.statements(statements);
                        Ok(Typed::void(Vec::new()))
                    }
                }
            })
        });
        (self.frame.jumps, self.frame.is_at_statement) = (outer, was_at_statement);
        for local in &mut self.frame.locals[locals..] {
            local.scope = start..start;
        }
        // Its steps run later than they were lowered, among others that have temporaries too.
        self.frame.taken.append(&mut self.frame.spare);
        let steps = self.frame.body.drain(start..).map(|entry| entry.step).collect();
        Ok(result?.after(steps))
    }
}
