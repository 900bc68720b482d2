//! Functions, prototypes and variables.

use syntax::{Diagnostic, Span, Token};

use super::Parser;
use crate::Fallible;
use crate::ast::{Declarator, Expression, Function, Head, Item, Parameter, Type};
use crate::subset;
use crate::token::{Kind, quoted};

impl<'a> Parser<'_, 'a> {
    /// item = type declarator block | declaration | ";"
    pub(super) fn item(&mut self) -> Fallible<Item<'a>> {
        if self.eat(";") {
            return Ok(Item::Declaration(Vec::new()));
        }
        let start = self.peek().span;
        let base = self.base_type()?;
        match self.declarator(base, start)? {
            Declarator::Prototype(head) if self.is_at("{") => {
                self.addressed.clear();
                let body = self.nested(Self::block)?;
                let addressed = self.addressed.drain(..).collect();
                Ok(Item::Function(Function {
                    head,
                    body,
                    closing_brace: self.previous(),
                    addressed,
                }))
            }
            first => self.more_declarators(base, first).map(Item::Declaration),
        }
    }

    pub(super) fn is_at_declaration(&self) -> bool {
        self.is_at("int") || self.is_at("void") || self.is_at_unknown_type()
    }

    fn is_at_unknown_type(&self) -> bool {
        self.is_name(0) && self.is_name(1) && !self.ahead(1).starts_line
    }

    /// declaration = type declarator ("," declarator)* ";"
    pub(super) fn declaration(&mut self) -> Fallible<Vec<Declarator<'a>>> {
        let start = self.peek().span;
        let base = self.base_type()?;
        let first = self.declarator(base, start)?;
        if matches!(first, Declarator::Prototype(_)) && self.is_at("{") {
            let error = subset::lacks(self.since(start), "nested functions");
            return Err(self.report(error.help("is a `}` missing above?")));
        }
        self.more_declarators(base, first)
    }

    fn more_declarators(
        &mut self,
        base: Type,
        first: Declarator<'a>,
    ) -> Fallible<Vec<Declarator<'a>>> {
        let mut declarators = vec![first];
        while self.eat(",") {
            declarators.push(self.declarator(base, self.peek().span)?);
        }
        self.semicolon()?;
        Ok(declarators)
    }

    /// type = "int" | "void"
    fn base_type(&mut self) -> Fallible<Type> {
        if self.eat("int") {
            Ok(Type::Int)
        } else if self.eat("void") {
            Ok(Type::Void)
        } else if self.is_at_unknown_type() {
            let error =
                subset::lacks(self.peek().span, &format!("the type {}", quoted(self.peek())));
            Err(self.report(error.help("the types are `int`, `int *` and arrays of `int`")))
        } else if self.is_name(0) && self.ahead(1).token.text == "(" {
            let error = subset::lacks(self.peek().span, "functions without a return type");
            let help = "write `int` or `void` first; if this is a call, move it into a function";
            Err(self.report(error.help(help)))
        } else {
            Err(self.unexpected("`int` or `void`"))
        }
    }

    /// pointer = "*"?
    fn pointer_to(&mut self, base: Type) -> Fallible<Type> {
        if self.is_at("*") && base == Type::Void {
            return Err(self.lacks("`void` pointers"));
        }
        let ty = if self.eat("*") { Type::Pointer } else { base };
        match self.peek().text {
            "*" => Err(self.lacks("pointers to pointers")),
            "(" => Err(self.lacks("function pointers and other declarators in parentheses")),
            _ => Ok(ty),
        }
    }

    /// declarator = pointer name (parameters | length ("=" values)? | ("=" assignment)?)
    fn declarator(&mut self, base: Type, start: Span) -> Fallible<Declarator<'a>> {
        let ty = self.pointer_to(base)?;
        if !self.is_name(0) {
            return Err(self.unexpected("a name"));
        }
        let name = self.advance();
        if self.eat("(") {
            let parameters = self.parameters()?;
            let span = self.since(start);
            return Ok(Declarator::Prototype(Head { name, result: ty, parameters, span }));
        }
        self.refuse_void(ty, name.span)?;
        if self.is_at("[") {
            let length = self.length(ty)?;
            let values = self.eat("=").then(|| self.values()).transpose()?;
            return Ok(Declarator::Array { name, length, values });
        }
        let value = self.eat("=").then(|| self.value()).transpose()?;
        Ok(Declarator::Scalar { name, ty, value })
    }

    fn refuse_void(&mut self, ty: Type, span: Span) -> Fallible<()> {
        if ty != Type::Void {
            return Ok(());
        }
        Err(self.report(Diagnostic::new(span, "a variable cannot be `void`").help("make it `int`")))
    }

    /// length = "[" assignment? "]"
    fn length(&mut self, element: Type) -> Fallible<Option<Expression<'a>>> {
        if element == Type::Pointer {
            return Err(self.lacks("arrays of pointers"));
        }
        self.expect("[")?;
        let length = (!self.is_at("]")).then(|| self.assignment()).transpose()?;
        self.expect("]")?;
        if self.is_at("[") {
            return Err(self.lacks("multi-dimensional arrays"));
        }
        Ok(length)
    }

    /// values = "{" value ("," value)* ","? "}"
    fn values(&mut self) -> Fallible<Vec<Expression<'a>>> {
        self.expect("{")?;
        self.list("}", Self::value)
    }

    /// value = assignment | "{" assignment "}"
    fn value(&mut self) -> Fallible<Expression<'a>> {
        if self.is_at("[") {
            return Err(self.lacks("designated initialisers"));
        }
        let is_braced = self.eat("{");
        let value = self.assignment()?;
        if is_braced {
            self.expect("}")?;
        }
        Ok(value)
    }

    /// parameters = "(" ("void" | parameter ("," parameter)*)? ")"
    fn parameters(&mut self) -> Fallible<Option<Vec<Parameter<'a>>>> {
        if self.eat(")") {
            return Ok(None);
        }
        if self.ahead(1).token.text == ")" {
            self.eat("void");
        }
        self.list(")", Self::parameter).map(Some)
    }

    /// parameter = type pointer name? length?
    fn parameter(&mut self) -> Fallible<Parameter<'a>> {
        if self.is_name(0) && self.ahead(1).kind == Kind::Punctuation {
            let error = subset::lacks(self.peek().span, "old-style parameters without a type");
            return Err(self.report(error.help("write `int` before each one")));
        }
        let start = self.peek().span;
        let base = self.base_type()?;
        let mut ty = self.pointer_to(base)?;
        let name: Option<Token> = self.is_name(0).then(|| self.advance());
        if self.is_at("(") {
            return Err(self.lacks("function pointers"));
        }
        self.refuse_void(ty, self.since(start))?;
        if self.is_at("[") {
            self.length(ty)?;
            ty = Type::Pointer;
        }
        Ok(Parameter { name, ty, span: self.since(start) })
    }
}
