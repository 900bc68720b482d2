//! Statements.

use syntax::Diagnostic;

use super::Parser;
use crate::Fallible;
use crate::ast::{Expression, Loop, Statement, StatementKind};

impl<'a> Parser<'_, 'a> {
    /// block = "{" (declaration | statement)* "}"
    pub(super) fn block(&mut self) -> Fallible<Vec<Statement<'a>>> {
        let opening = self.advance().span;
        let mut statements = Vec::new();
        while !self.eat("}") {
            if self.is_at_end() {
                // A comment that never ends has swallowed the brace, and is reported already.
                if !self.lexemes[self.position - 1].token.text.starts_with("/*") {
                    self.report(Diagnostic::new(opening, "this `{` has no `}` to close it"));
                }
                break;
            }
            statements.extend(self.recovering(|parser| {
                if parser.is_at_declaration() { parser.simple() } else { parser.statement() }
            }));
        }
        Ok(statements)
    }

    /// statement = block | if | while | do | for | simple
    fn statement(&mut self) -> Fallible<Statement<'a>> {
        let span = self.peek().span;
        let kind = self.nested(|parser| match parser.peek().text {
            "{" => parser.block().map(|block| Some(StatementKind::Block(block))),
            "if" => parser.if_statement().map(Some),
            "while" => parser.while_loop().map(Some),
            "do" => parser.do_loop().map(Some),
            "for" => parser.for_loop().map(Some),
            "int" | "void" => {
                Err(parser.unexpected("a statement (a declaration here needs braces)"))
            }
            _ => Ok(None),
        })?;
        kind.map_or_else(|| self.simple(), |kind| Ok(Statement { kind, span }))
    }

    /// simple = declaration | ("break" | "continue" | "return" expression? | expression?) ";"
    fn simple(&mut self) -> Fallible<Statement<'a>> {
        let start = self.peek().span;
        if self.is_at_declaration() {
            let kind = StatementKind::Declaration(self.declaration()?);
            return Ok(Statement { kind, span: self.since(start) });
        }
        let kind = if self.is_name(0) && self.ahead(1).token.text == ":" {
            return Err(self.lacks("labels and `goto`"));
        } else if self.eat("break") {
            StatementKind::Break
        } else if self.eat("continue") {
            StatementKind::Continue
        } else if self.eat("return") {
            StatementKind::Return(self.expression_before(";")?)
        } else {
            let empty = StatementKind::Block(Vec::new());
            self.expression_before(";")?.map_or(empty, StatementKind::Expression)
        };
        self.semicolon()?;
        Ok(Statement { kind, span: self.since(start) })
    }

    fn expression_before(&mut self, end: &str) -> Fallible<Option<Expression<'a>>> {
        (!self.is_at(end)).then(|| self.expression()).transpose()
    }

    /// condition = keyword "(" expression ")"
    fn condition(&mut self, keyword: &str) -> Fallible<Expression<'a>> {
        self.expect(keyword)?;
        self.expect("(")?;
        let condition = self.expression()?;
        self.expect(")")?;
        Ok(condition)
    }

    /// if = condition statement ("else" condition statement)* ("else" statement)?
    fn if_statement(&mut self) -> Fallible<StatementKind<'a>> {
        let mut arms = Vec::new();
        loop {
            arms.push((self.condition("if")?, self.statement()?));
            if !self.eat("else") {
                return Ok(StatementKind::If { arms, otherwise: None });
            }
            if !self.is_at("if") {
                return Ok(StatementKind::If {
                    arms,
                    otherwise: Some(Box::new(self.statement()?)),
                });
            }
        }
    }

    /// while = condition statement
    fn while_loop(&mut self) -> Fallible<StatementKind<'a>> {
        let condition = Some(self.condition("while")?);
        let body = self.statement()?;
        Ok(Loop { keyword: "while", start: None, condition, step: None, body }.into())
    }

    /// do = "do" statement condition ";"
    fn do_loop(&mut self) -> Fallible<StatementKind<'a>> {
        self.advance();
        let body = self.statement()?;
        let condition = Some(self.condition("while")?);
        self.semicolon()?;
        Ok(Loop { keyword: "do", start: None, condition, step: None, body }.into())
    }

    /// for = "for" "(" (declaration | expression? ";") expression? ";" expression? ")" statement
    fn for_loop(&mut self) -> Fallible<StatementKind<'a>> {
        self.advance();
        self.expect("(")?;
        if matches!(self.peek().text, "break" | "continue" | "return") {
            return Err(self.unexpected("an expression"));
        }
        let start = Some(self.simple()?);
        let condition = self.expression_before(";")?;
        self.expect(";")?;
        let step = self.expression_before(")")?;
        self.expect(")")?;
        Ok(Loop { keyword: "for", start, condition, step, body: self.statement()? }.into())
    }
}

impl<'a> From<Loop<'a>> for StatementKind<'a> {
    fn from(repeated: Loop<'a>) -> Self {
        StatementKind::Loop(Box::new(repeated))
    }
}
