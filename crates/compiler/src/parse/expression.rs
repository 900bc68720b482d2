//! Expressions, from the loosest operator to the tightest.

use syntax::{Span, Token};

use super::Parser;
use crate::Fallible;
use crate::ast::{Assignment, Expression, Kind, Unary};
use crate::operator::{Connective, Operator, Relation};
use crate::subset::{self, MAX_NESTING};
use crate::token::{self, quoted};

#[derive(Clone, Copy)]
enum Infix {
    Logical(Connective),
    Comparison(Relation),
    Arithmetic(Operator),
}

impl Infix {
    fn read(text: &str) -> Option<Self> {
        let logical = text.parse().map(Infix::Logical);
        let comparison = text.parse().map(Infix::Comparison);
        logical.or(comparison).or(text.parse().map(Infix::Arithmetic)).ok()
    }

    fn precedence(self) -> u8 {
        match self {
            Infix::Logical(Connective::Or) => 1,
            Infix::Logical(Connective::And) => 2,
            Infix::Comparison(Relation::Equal | Relation::NotEqual) => 3,
            Infix::Comparison(_) => 4,
            Infix::Arithmetic(Operator::Add | Operator::Subtract) => 5,
            Infix::Arithmetic(_) => 6,
        }
    }
}

impl<'a> Parser<'_, 'a> {
    /// The expression that began at `start` and has just ended.
    fn node(&mut self, kind: Kind<'a>, start: Span) -> Fallible<Expression<'a>> {
        let expression = Expression::new(kind, self.since(start));
        if expression.height > MAX_NESTING {
            return Err(self.too_deep(self.previous()));
        }
        Ok(expression)
    }

    /// expression = assignment ("," assignment)*
    pub(super) fn expression(&mut self) -> Fallible<Expression<'a>> {
        let mut last = self.assignment()?;
        let (start, mut effects) = (last.span, Vec::new());
        while self.eat(",") {
            effects.push(std::mem::replace(&mut last, self.assignment()?));
        }
        if effects.is_empty() { Ok(last) } else { self.node(Kind::Comma(effects, last), start) }
    }

    /// assignment = conditional (("=" | "+=" | "-=" | "*=" | "/=" | "%=") assignment)?
    pub(super) fn assignment(&mut self) -> Fallible<Expression<'a>> {
        let target = self.conditional()?;
        let before_equals = self.peek().text.strip_suffix('=');
        let operator = before_equals.and_then(|operator| operator.parse().ok());
        if operator.is_none() && !self.is_at("=") {
            return Ok(target);
        }
        self.advance();
        let (start, value) = (target.span, self.nested(Self::assignment)?);
        let assignment = Assignment { target, operator, value, gives_old_value: false };
        self.node(Kind::Assignment(assignment), start)
    }

    /// conditional = binary ("?" expression ":" conditional)?
    fn conditional(&mut self) -> Fallible<Expression<'a>> {
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        let yes = self.nested(Self::expression)?;
        self.expect(":")?;
        let (start, no) = (condition.span, self.nested(Self::conditional)?);
        self.node(Kind::Conditional(condition, yes, no), start)
    }

    /// binary = unary (operator unary)*, with only the operators that bind tighter than `floor`
    fn binary(&mut self, floor: u8) -> Fallible<Expression<'a>> {
        let mut left = self.unary()?;
        while let Some(infix) = Infix::read(self.peek().text).filter(|op| op.precedence() > floor) {
            self.advance();
            let right = self.nested(|parser| parser.binary(infix.precedence()))?;
            left = self.join(left, infix, right)?;
        }
        Ok(left)
    }

    /// Lengthens `left` where it is a chain already.
    fn join(
        &mut self,
        mut left: Expression<'a>,
        infix: Infix,
        right: Expression<'a>,
    ) -> Fallible<Expression<'a>> {
        let (start, height) = (left.span, left.height.max(right.height + 1));
        match (&mut *left.kind, infix) {
            (Kind::Arithmetic(_, rest), Infix::Arithmetic(operator)) => {
                rest.push((operator, right))
            }
            (Kind::Logical(old, operands), Infix::Logical(new)) if *old == new => {
                operands.push(right);
            }
            _ => {
                let kind = match infix {
                    Infix::Arithmetic(operator) => Kind::Arithmetic(left, vec![(operator, right)]),
                    Infix::Logical(connective) => Kind::Logical(connective, vec![left, right]),
                    Infix::Comparison(relation) => Kind::Comparison(relation, left, right),
                };
                return self.node(kind, start);
            }
        }
        Ok(Expression { span: self.since(start), height, ..left })
    }

    /// unary = ("+" | "-" | "!" | "*" | "&" | "++" | "--") unary | postfix
    fn unary(&mut self) -> Fallible<Expression<'a>> {
        let prefix = self.peek();
        let operator = prefix.text.parse().ok();
        if operator.is_none() && !matches!(prefix.text, "++" | "--") {
            return self.postfix();
        }
        self.advance();
        let operand = self.nested(Self::unary)?;
        let Some(operator) = operator else {
            return self.node(step(operand, prefix, false), prefix.span);
        };
        if let (Unary::Address, Kind::Name(name)) = (operator, &*operand.kind) {
            self.addressed.push(name.text);
        }
        self.node(Kind::Unary(operator, operand), prefix.span)
    }

    /// postfix = primary ("[" expression "]" | "++" | "--")*
    fn postfix(&mut self) -> Fallible<Expression<'a>> {
        let mut operand = self.primary()?;
        loop {
            let (start, suffix) = (operand.span, self.peek());
            operand = if self.eat("[") {
                let index = self.nested(Self::expression)?;
                self.expect("]")?;
                self.node(Kind::Index(operand, index), start)?
            } else if self.eat("++") || self.eat("--") {
                self.node(step(operand, suffix, true), start)?
            } else {
                return Ok(operand);
            };
        }
    }

    /// primary = "(" expression ")" | name | call | constant
    fn primary(&mut self) -> Fallible<Expression<'a>> {
        let start = self.peek().span;
        if self.eat("(") {
            if self.is_at("int") || self.is_at("void") {
                return Err(self.lacks("casts"));
            }
            let inner = self.nested(Self::expression)?;
            self.expect(")")?;
            return Ok(Expression { span: self.since(start), ..inner });
        }
        let kind = if !self.is_name(0) {
            Kind::Number(self.constant()?)
        } else if self.ahead(1).token.text == "(" {
            self.nested(Self::call)?
        } else {
            Kind::Name(self.advance())
        };
        self.node(kind, start)
    }

    /// constant = number | character
    fn constant(&mut self) -> Fallible<i64> {
        let value = match self.ahead(0).kind {
            token::Kind::Number => token::number(self.advance()),
            token::Kind::Character => token::character(self.advance()),
            _ => return Err(self.unexpected("an expression")),
        };
        value.map_err(|error| self.report(error))
    }

    /// call = name "(" (assignment ("," assignment)*)? ")"
    fn call(&mut self) -> Fallible<Kind<'a>> {
        let name = self.advance();
        self.advance();
        match name.text {
            "printf" => self.formatted(name, r#""%d\n""#, "x").map(Kind::Print),
            "scanf" => self.formatted(name, r#""%d""#, "&x").map(|pointer| self.scan(pointer)),
            _ => Ok(Kind::Call(name, self.list(")", Self::assignment)?)),
        }
    }

    /// formatted = format "," assignment ")"
    fn formatted(&mut self, name: Token, format: &str, example: &str) -> Fallible<Expression<'a>> {
        if self.ahead(0).kind == token::Kind::Invalid {
            return Err(self.unexpected("a format"));
        }
        if !self.eat(format) {
            let feature = format!("`{}` with the format {}", name.text, quoted(self.peek()));
            let help = format!("the only form is `{}({format}, {example})`", name.text);
            return Err(self.report(subset::lacks(self.peek().span, &feature).help(help)));
        }
        self.expect(",")?;
        let argument = self.assignment()?;
        self.expect(")")?;
        Ok(argument)
    }

    /// Reading into `&x` is an assignment to `x`, which may therefore still live in a register.
    fn scan(&mut self, pointer: Expression<'a>) -> Kind<'a> {
        let span = pointer.span;
        Kind::Scan(match *pointer.kind {
            Kind::Unary(Unary::Address, target) => {
                if let Kind::Name(_) = *target.kind {
                    self.addressed.pop();
                }
                target
            }
            _ => Expression::new(Kind::Unary(Unary::Dereference, pointer), span),
        })
    }
}

/// The `++` or `--` in `sign`, applied to `target`.
fn step<'a>(target: Expression<'a>, sign: Token, gives_old_value: bool) -> Kind<'a> {
    let operator = if sign.text == "++" { Operator::Add } else { Operator::Subtract };
    let value = Expression::new(Kind::Number(1), sign.span);
    Kind::Assignment(Assignment { target, operator: Some(operator), value, gives_old_value })
}
