//! Statements.

use syntax::{Diagnostic, Span};

use super::Parser;
use crate::ast::{Case, Expression, Loop, Statement, StatementKind, Switch};
use crate::failure::Fallible;
use crate::limits;

fn statement(kind: StatementKind, span: Span) -> Statement {
    Statement { kind: Box::new(kind), span }
}

impl Parser<'_> {
    /// block = "{" (label | declaration | statement)* "}"
    pub(super) fn block(&mut self) -> Fallible<Vec<Statement>> {
        let opening = self.advance().span;
        let mut statements = Vec::new();
        self.scopes.push(Default::default());
        while !self.eat("}") {
            if self.is_at_end() {
                self.report(Diagnostic::new(opening, "this `{` has no `}` to close it"));
                break;
            }
            statements.extend(self.recovering(|parser| match () {
                () if parser.is_at_label() => parser.label(),
                () if parser.is_at_declaration() => parser.simple(),
                () => parser.statement(),
            }));
        }
        self.scopes.pop();
        Ok(statements)
    }

    /// statement = block | if | while | do | for | switch | label+ statement | simple
    fn statement(&mut self) -> Fallible<Statement> {
        let rule = match &*self.peek().text {
            "{" => Self::inner_block,
            "if" => Self::if_statement,
            "while" => Self::while_loop,
            "do" => Self::do_loop,
            "for" => |parser: &mut Self| parser.in_scope(Self::for_loop),
            "switch" => Self::switch,
            _ if self.is_at_label() => Self::labelled,
            _ => return self.refuse_misplaced().and_then(|()| self.simple()),
        };
        self.nested(rule)
    }

    fn refuse_misplaced(&mut self) -> Fallible<()> {
        if self.is_at("else") {
            let help = "is there a `;` right after the condition, or are braces missing?";
            return Err(self.error(self.peek().span, "this `else` has no `if`", help));
        }
        if self.is_at_declaration() {
            return Err(self.unexpected("a statement (a declaration here needs braces)"));
        }
        Ok(())
    }

    fn inner_block(&mut self) -> Fallible<Statement> {
        let span = self.peek().span;
        Ok(statement(StatementKind::Block(self.block()?), span))
    }

    fn is_at_label(&self) -> bool {
        self.is_at("case") || self.is_at("default") || self.ahead(1).is(":") && self.is_name(0)
    }

    fn labelled(&mut self) -> Fallible<Statement> {
        let (span, mut parts) = (self.peek().span, Vec::new());
        while self.is_at_label() {
            parts.push(self.label()?);
        }
        parts.push(self.statement()?);
        Ok(statement(StatementKind::Block(parts), span))
    }

    /// label = (name | "case" conditional ("..." conditional)? | "default") ":"
    fn label(&mut self) -> Fallible<Statement> {
        let word = self.advance();
        let case = match &*word.text {
            "default" => Some(Case::Default(word.span)),
            "case" => Some(match (self.conditional()?, self.eat("...")) {
                (value, false) => Case::Value(value),
                (low, true) => Case::Range(low, self.conditional()?),
            }),
            _ => None,
        };
        self.expect(":")?;
        let kind = match (case, self.switches.last_mut()) {
            (None, _) => StatementKind::Label(word.clone()),
            (Some(case), Some(cases)) => {
                cases.push(case);
                StatementKind::Case(cases.len() - 1)
            }
            (Some(_), None) => {
                let message = format!("this `{}` is not inside a `switch`", word.text);
                return Err(self.report(Diagnostic::new(word.span, message)));
            }
        };
        Ok(statement(kind, self.since(word.span)))
    }

    /// simple = declaration
    ///        | ("break" | "continue" | "goto" name | "return" expression? | expression?) ";"
    fn simple(&mut self) -> Fallible<Statement> {
        let start = self.peek().span;
        if self.is_at_declaration() {
            let kind = StatementKind::Declaration(self.declaration()?);
            return Ok(statement(kind, self.since(start)));
        }
        let kind = if self.eat("break") {
            StatementKind::Break
        } else if self.eat("continue") {
            StatementKind::Continue
        } else if self.eat("goto") {
            if self.is_at("*") {
                return Err(self.report(limits::lacks(self.since(start), "a computed `goto`")));
            }
            StatementKind::Goto(self.name()?)
        } else if self.eat("return") {
            StatementKind::Return(self.expression_before(";")?)
        } else {
            let empty = StatementKind::Block(Vec::new());
            self.expression_before(";")?.map_or(empty, StatementKind::Expression)
        };
        self.semicolon()?;
        Ok(statement(kind, self.since(start)))
    }

    fn expression_before(&mut self, end: &str) -> Fallible<Option<Expression>> {
        if self.is_at(end) { Ok(None) } else { self.expression().map(Some) }
    }

    /// condition = keyword "(" expression ")"
    fn condition(&mut self, keyword: &str) -> Fallible<Expression> {
        self.expect(keyword)?;
        self.expect("(")?;
        let condition = self.expression()?;
        self.expect(")")?;
        Ok(condition)
    }

    /// if = condition statement ("else" condition statement)* ("else" statement)?
    fn if_statement(&mut self) -> Fallible<Statement> {
        let (span, mut arms) = (self.peek().span, Vec::new());
        let otherwise = loop {
            arms.push((self.condition("if")?, self.statement()?));
            if !self.eat("else") {
                break None;
            }
            if !self.is_at("if") {
                break Some(self.statement()?);
            }
        };
        Ok(statement(StatementKind::If { arms, otherwise }, span))
    }

    /// while = condition statement
    fn while_loop(&mut self) -> Fallible<Statement> {
        let span = self.peek().span;
        let (condition, body) = (Some(self.condition("while")?), self.statement()?);
        let repeated = Loop { keyword: "while", start: None, condition, step: None, body };
        Ok(statement(StatementKind::Loop(repeated), span))
    }

    /// do = "do" statement condition ";"
    fn do_loop(&mut self) -> Fallible<Statement> {
        let span = self.advance().span;
        let (body, condition) = (self.statement()?, Some(self.condition("while")?));
        self.semicolon()?;
        let repeated = Loop { keyword: "do", start: None, condition, step: None, body };
        Ok(statement(StatementKind::Loop(repeated), span))
    }

    /// for = "for" "(" (declaration | expression? ";") expression? ";" expression? ")" statement
    fn for_loop(&mut self) -> Fallible<Statement> {
        let span = self.advance().span;
        self.expect("(")?;
        if super::STATEMENT_WORDS.contains(&&*self.peek().text) {
            return Err(self.unexpected("an expression"));
        }
        let head =
            self.tokens[self.position..].iter().take_while(|it| !it.is("{") && !it.starts_line);
        let count = |text| head.clone().take(100).filter(|it| it.is(text)).count();
        if count(",") >= 2 && count(";") < 2 && count(")") > count("(") {
            let message = "the three parts of a `for` must have `;` between them";
            return Err(self.error(span, message, "write it as in `for (i = 0; i < n; i++)`"));
        }
        let start = Some(self.simple()?);
        let condition = self.expression_before(";")?;
        self.expect(";")?;
        let step = self.expression_before(")")?;
        self.expect(")")?;
        let repeated = Loop { keyword: "for", start, condition, step, body: self.statement()? };
        Ok(statement(StatementKind::Loop(repeated), span))
    }

    /// switch = condition statement
    fn switch(&mut self) -> Fallible<Statement> {
        let span = self.peek().span;
        let value = self.condition("switch")?;
        self.switches.push(Vec::new());
        let body = self.statement();
        let cases = self.switches.pop().unwrap_or_default();
        Ok(statement(StatementKind::Switch(Switch { value, cases, body: body? }), span))
    }
}
