//! Expressions, from the loosest operator to the tightest.

use convention::Rank;
use syntax::Span;

use super::Parser;
use crate::ast::{Assignment, Binary, Designator, Expression, Kind, TypeName, TypeOrValue, Unary};
use crate::failure::Fallible;
use crate::ir::Connective;
use crate::limits;
use crate::literal::{self, Number};
use crate::token;

fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 1,
        "&&" => 2,
        "|" => 3,
        "^" => 4,
        "&" => 5,
        "==" | "!=" => 6,
        "<" | "<=" | ">" | ">=" => 7,
        "<<" | ">>" => 8,
        "+" | "-" => 9,
        "*" | "/" | "%" => 10,
        _ => return None,
    })
}

impl Parser<'_> {
    fn node(&self, kind: Kind, start: Span) -> Expression {
        Expression { kind: Box::new(kind), span: self.since(start) }
    }

    /// expression = assignment ("," assignment)*
    pub(super) fn expression(&mut self) -> Fallible<Expression> {
        let (mut last, mut effects) = (self.assignment()?, Vec::new());
        let start = last.span;
        while self.eat(",") {
            effects.push(std::mem::replace(&mut last, self.assignment()?));
        }
        Ok(if effects.is_empty() { last } else { self.node(Kind::Comma(effects, last), start) })
    }

    /// assignment = conditional (("=" | "+=" | ...) assignment)?
    pub(super) fn assignment(&mut self) -> Fallible<Expression> {
        let target = self.conditional()?;
        match self.peek().text.strip_suffix('=').map(|text| (text, text.parse())) {
            Some(("", _)) => self.assigned(target, None),
            Some((_, Ok(operator))) => self.assigned(target, Some(operator)),
            _ => Ok(target),
        }
    }

    fn assigned(&mut self, target: Expression, operator: Option<Binary>) -> Fallible<Expression> {
        self.advance();
        let (start, value) = (target.span, self.nested(Self::assignment)?);
        let assignment = Assignment { target, operator, value, gives_old_value: false };
        Ok(self.node(Kind::Assignment(assignment), start))
    }

    /// conditional = binary ("?" expression ":" conditional)?
    pub(super) fn conditional(&mut self) -> Fallible<Expression> {
        let condition = self.binary(1)?;
        if self.eat("?") { self.arms(condition) } else { Ok(condition) }
    }

    fn arms(&mut self, condition: Expression) -> Fallible<Expression> {
        if self.is_at(":") {
            return Err(self.report(limits::lacks(self.peek().span, "`?:` with nothing between")));
        }
        let yes = self.nested(Self::expression)?;
        self.expect(":")?;
        let (start, no) = (condition.span, self.nested(Self::conditional)?);
        Ok(self.node(Kind::Conditional(condition, yes, no), start))
    }

    /// binary = unary (operator binary)*, with no operator looser than `loosest`
    fn binary(&mut self, loosest: u8) -> Fallible<Expression> {
        let depth = self.depth;
        let mut left = self.unary()?;
        while let Some(level) = precedence(&self.peek().text).filter(|&level| level >= loosest) {
            let operator = self.advance();
            let right = self.nested(|parser| parser.binary(level + 1))?;
            left = self.combine(left, &operator.text, right)?;
        }
        self.depth = depth;
        Ok(left)
    }

    fn combine(
        &mut self,
        mut left: Expression,
        operator: &str,
        right: Expression,
    ) -> Fallible<Expression> {
        let start = left.span;
        left.span = self.since(start);
        let (binary, connective) = (operator.parse::<Binary>(), operator.parse::<Connective>());
        match (&mut *left.kind, binary, connective) {
            (Kind::Arithmetic(_, rest), Ok(binary), _) => rest.push((binary, right)),
            (Kind::Logical(same, all), _, Ok(connective)) if *same == connective => all.push(right),
            _ => {
                left.span = start;
                let kind = match (binary, connective, operator.parse()) {
                    (Ok(binary), ..) => Kind::Arithmetic(left, vec![(binary, right)]),
                    (_, Ok(connective), _) => Kind::Logical(connective, vec![left, right]),
                    (.., relation) => {
                        self.descend()?;
                        Kind::Comparison(relation.expect("no other operator is left"), left, right)
                    }
                };
                return Ok(self.node(kind, start));
            }
        }
        Ok(left)
    }

    /// unary = ("++" | "--" | "&" | "*" | "+" | "-" | "~" | "!") unary | "(" type name ")" unary
    ///       | "sizeof" (unary | "(" type name ")") | postfix
    fn unary(&mut self) -> Fallible<Expression> {
        self.eat("__extension__");
        match &*self.peek().text {
            "++" | "--" | "&" | "*" | "+" | "-" | "~" | "!" => self.nested(Self::prefix),
            "sizeof" | "_Alignof" | "__alignof__" => self.nested(Self::measure),
            "(" if self.starts_type(1) => self.nested(Self::cast),
            _ => self.primary().and_then(|first| self.postfix(first)),
        }
    }

    fn prefix(&mut self) -> Fallible<Expression> {
        let (token, operand) = (self.advance(), self.unary()?);
        let Ok(operator) = token.text.parse() else {
            return Ok(self.node(step(operand, token, false), token.span));
        };
        if let (Unary::Address, Kind::Name(name)) = (operator, &*operand.kind) {
            self.addressed.insert(name.text.clone());
        }
        Ok(self.node(Kind::Unary(operator, operand), token.span))
    }

    fn measure(&mut self) -> Fallible<Expression> {
        let keyword = self.advance();
        let operand = Box::new(self.type_or_value()?);
        let kind = if keyword.is("sizeof") { Kind::SizeOf } else { Kind::AlignOf };
        Ok(self.node(kind(operand), keyword.span))
    }

    pub(super) fn type_or_value(&mut self) -> Fallible<TypeOrValue> {
        let (start, follows_typeof) =
            (self.peek().span, self.tokens[self.position - 1].text.contains("typeof"));
        if !(self.is_at("(") && self.starts_type(1)) {
            let value = if follows_typeof { self.primary()? } else { self.unary()? };
            return Ok(TypeOrValue::Value(value));
        }
        let ty = self.nested(Self::bracketed_type)?;
        if self.is_at("{") {
            return self.compound_literal(ty, start).map(TypeOrValue::Value);
        }
        Ok(TypeOrValue::Type(*ty))
    }

    fn bracketed_type(&mut self) -> Fallible<Box<TypeName>> {
        self.advance();
        let ty = self.type_name()?;
        self.expect(")")?;
        Ok(Box::new(ty))
    }

    fn cast(&mut self) -> Fallible<Expression> {
        let (start, ty) = (self.peek().span, self.bracketed_type()?);
        if self.is_at("{") {
            return self.compound_literal(ty, start);
        }
        let kind = Kind::Cast(ty, self.unary()?);
        Ok(self.node(kind, start))
    }

    fn compound_literal(&mut self, ty: Box<TypeName>, start: Span) -> Fallible<Expression> {
        let kind = Kind::CompoundLiteral(ty, self.initializer()?);
        self.postfix(self.node(kind, start))
    }

    /// postfix = primary ("[" expression "]" | "(" arguments ")" | ("." | "->") name | "++" | "--")*
    fn postfix(&mut self, mut whole: Expression) -> Fallible<Expression> {
        let (start, depth) = (whole.span, self.depth);
        while matches!(&*self.peek().text, "[" | "(" | "." | "->" | "++" | "--") {
            self.descend()?;
            let token = self.advance();
            let kind = match &*token.text {
                "[" => {
                    let index = self.expression()?;
                    self.expect("]")?;
                    Kind::Index(whole, index)
                }
                "(" => Kind::Call(whole, self.list(")", Self::assignment)?),
                "." | "->" => Kind::Member { whole, name: self.name()?, is_arrow: token.is("->") },
                _ => step(whole, token, true),
            };
            whole = self.node(kind, start);
        }
        self.depth = depth;
        Ok(whole)
    }

    /// primary = "(" (expression | block) ")" | atom
    fn primary(&mut self) -> Fallible<Expression> {
        let start = self.peek().span;
        if !self.eat("(") {
            let kind = self.atom()?;
            return Ok(self.node(kind, start));
        }
        let kind = match self.is_at("{") {
            true => Box::new(Kind::Statements(self.nested(Self::block)?)),
            false => self.nested(Self::expression)?.kind,
        };
        self.expect(")")?;
        Ok(Expression { kind, span: self.since(start) })
    }

    /// atom = name | number | character | string+ | special "(" ... ")"
    fn atom(&mut self) -> Fallible<Kind> {
        let token = self.peek();
        let literal = match (token.kind, &*token.text) {
            (token::Kind::Number, _) => literal::number(token).map(Kind::Number),
            (token::Kind::Character, _) => literal::character(token).map(Kind::Character),
            (token::Kind::String, _) => return self.string(),
            (_, "_Generic" | "__builtin_va_arg" | "__builtin_offsetof") => {
                return self.nested(Self::special);
            }
            _ if self.is_name(0) && !self.starts_type(0) => Ok(Kind::Name(token.clone())),
            (_, "&&") if self.is_name(1) && self.is_after(&["=", "{", ",", "?", ":"]) => {
                let feature = "a computed `goto`, or the address of a label";
                return Err(self.report(limits::lacks(token.span, feature)));
            }
            _ => return Err(self.unexpected("an expression")),
        };
        self.advance();
        literal.map_err(|error| self.report(error))
    }

    fn string(&mut self) -> Fallible<Kind> {
        let rest = &self.tokens[self.position..];
        let pieces = &rest[..rest.iter().take_while(|it| it.kind == token::Kind::String).count()];
        let (mut codes, is_wide) = (Vec::new(), pieces.iter().any(literal::is_wide));
        for piece in pieces {
            codes.extend(literal::codes(piece, is_wide).map_err(|error| self.report(error))?);
            self.advance();
        }
        Ok(Kind::String { codes, is_wide })
    }

    /// What looks like a call, but has a type among its arguments.
    fn special(&mut self) -> Fallible<Kind> {
        let keyword = self.advance();
        self.expect("(")?;
        if keyword.is("__builtin_offsetof") {
            let ty = Box::new(self.type_name()?);
            self.expect(",")?;
            let mut path = vec![Designator::Member(self.name()?)];
            path.extend(self.designators()?);
            self.expect(")")?;
            return Ok(Kind::OffsetOf(ty, path));
        }
        let subject = self.assignment()?;
        self.expect(",")?;
        if keyword.is("__builtin_va_arg") {
            let ty = Box::new(self.type_name()?);
            self.expect(")")?;
            return Ok(Kind::VaArg(subject, ty));
        }
        let choices = self.list(")", |parser| {
            let ty = if parser.eat("default") { None } else { Some(parser.type_name()?) };
            parser.expect(":")?;
            Ok((ty, parser.assignment()?))
        })?;
        Ok(Kind::Generic(subject, choices))
    }
}

/// `++` or `--`, before or after its operand.
fn step(target: Expression, token: &token::Token, gives_old_value: bool) -> Kind {
    let one =
        Number::Integer { value: 1, rank: Rank::Int, may_be_signed: true, may_be_unsigned: false };
    let value = Expression { kind: Box::new(Kind::Number(one)), span: token.span };
    let operator = Some(if token.is("++") { Binary::Add } else { Binary::Subtract });
    Kind::Assignment(Assignment { target, operator, value, gives_old_value })
}
