//! Declarations, declarators and initialisers.

use syntax::Diagnostic;

use super::Parser;
use crate::ast::{
    Base, Declaration, Declarator, Derivation, Designator, Function, Initializer, Item, Parameters,
    Specifiers, Storage, TypeName,
};
use crate::failure::Fallible;
use crate::limits;
use crate::token::Kind;

impl Parser<'_> {
    /// item = specifiers declarator declaration* block | declaration
    pub(super) fn item(&mut self) -> Fallible<Item> {
        self.eat("__extension__");
        if self.is_at("_Static_assert") {
            return self.assertion().map(Item::Declaration);
        }
        self.refuse_stray_statement()?;
        let specifiers = self.specifiers()?;
        if self.ends_without_names(&specifiers)? {
            return Ok(Item::Declaration(Declaration::Names(specifiers, Vec::new())));
        }
        let mut declarator = self.declarator()?;
        if let Some(Derivation::Function(parameters)) = declarator.derivations.last_mut() {
            let is_old_style = !parameters.is_prototype && !parameters.list.is_empty();
            while is_old_style && self.starts_type(0) {
                self.old_style_types(parameters)?;
            }
            if self.is_at("{") {
                return self.function(specifiers, declarator);
            }
        }
        self.more_declarators(specifiers, declarator).map(Item::Declaration)
    }

    fn refuse_stray_statement(&mut self) -> Fallible<()> {
        let token = self.peek();
        let is_call = self.is_name(0)
            && self.ahead(1).is("(")
            && matches!(self.ahead(2).kind, Kind::String | Kind::Number);
        if is_call || super::STATEMENT_WORDS.contains(&&*token.text) {
            let help = "is there a `}` too many above, or a `{` too few?";
            return Err(self.error(token.span, "this statement is outside every function", help));
        }
        if token.is("{") {
            let help = "if it is a function's body, no `;` may stand before it";
            return Err(self.error(token.span, "this block is outside every function", help));
        }
        if token.is("}") {
            return Err(self.report(Diagnostic::new(token.span, "this `}` closes nothing")));
        }
        Ok(())
    }

    fn function(&mut self, specifiers: Specifiers, declarator: Declarator) -> Fallible<Item> {
        let Some(name) = declarator.name.clone() else { return Err(self.unexpected("a name")) };
        let head = specifiers.span.to(declarator.span);
        self.declare(&name, false);
        self.addressed.clear();
        let body = self.in_scope(|parser| {
            for parameter in declarator.parameters().iter().flat_map(|it| &it.list) {
                if let Some(name) = &parameter.declarator.name {
                    parser.declare(name, false);
                }
            }
            parser.nested(Self::block)
        })?;
        let (closing_brace, addressed) = (self.previous(), std::mem::take(&mut self.addressed));
        let function =
            Function { name, specifiers, declarator, body, head, closing_brace, addressed };
        Ok(Item::Function(Box::new(function)))
    }

    /// One declaration between `f(a, b)` and its body.
    fn old_style_types(&mut self, parameters: &mut Parameters) -> Fallible<()> {
        let specifiers = self.specifiers()?;
        for declarator in self.as_parameters(|parser| parser.list(";", Self::declarator))? {
            let text = |it: &Declarator| it.name.as_ref().map(|name| name.text.clone());
            let mut listed = parameters.list.iter_mut();
            let Some(parameter) = listed.find(|it| text(&it.declarator) == text(&declarator))
            else {
                let help = "is a `;` or a `{` missing above?";
                return Err(self.error(declarator.span, "this is not one of the parameters", help));
            };
            if !matches!(parameter.specifiers.base, Base::Implicit) {
                let message = "this parameter already has a type";
                return Err(self.report(Diagnostic::new(declarator.span, message)));
            }
            *parameter = TypeName { specifiers: specifiers.clone(), declarator };
        }
        Ok(())
    }

    fn as_parameters<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.is_in_parameter, true);
        let result = rule(self);
        self.is_in_parameter = outer;
        result
    }

    pub(super) fn is_at_declaration(&self) -> bool {
        // `T *p = ...` would assign to a product.
        let is_unknown_pointer =
            self.is_name(0) && self.ahead(1).is("*") && self.is_name(2) && self.ahead(3).is("=");
        self.starts_type(0) && !self.ahead(1).is(":")
            || self.is_at("_Static_assert")
            || self.is_at_unknown_type()
            || is_unknown_pointer
    }

    /// declaration = specifiers (declarator ("=" initializer)? ("," ...)*)? ";" | assertion
    pub(super) fn declaration(&mut self) -> Fallible<Declaration> {
        if self.is_at("_Static_assert") {
            return self.assertion();
        }
        let specifiers = self.specifiers()?;
        if self.ends_without_names(&specifiers)? {
            return Ok(Declaration::Names(specifiers, Vec::new()));
        }
        let first = self.declarator()?;
        if first.parameters().is_some() && self.is_at("{") {
            let error = limits::lacks(self.since(specifiers.span), "nested functions");
            return Err(self.report(error.help("is a `}` missing above?")));
        }
        self.more_declarators(specifiers, first)
    }

    fn ends_without_names(&mut self, specifiers: &Specifiers) -> Fallible<bool> {
        let has_tag = matches!(specifiers.base, Base::Record(_) | Base::Enum(_));
        let lacks_semicolon = has_tag && super::specifiers::is_specifier(&self.peek().text);
        if !self.is_at(";") && !lacks_semicolon {
            return Ok(false);
        }
        self.semicolon().map(|()| true)
    }

    fn more_declarators(
        &mut self,
        specifiers: Specifiers,
        first: Declarator,
    ) -> Fallible<Declaration> {
        let (mut declarators, mut declarator) = (Vec::new(), first);
        loop {
            if let Some(name) = &declarator.name {
                self.declare(name, specifiers.storage == Some(Storage::Typedef));
            }
            let initializer = if self.eat("=") { Some(self.initializer()?) } else { None };
            declarators.push((declarator, initializer));
            if !self.eat(",") {
                self.semicolon()?;
                return Ok(Declaration::Names(specifiers, declarators));
            }
            declarator = self.declarator()?;
        }
    }

    /// assertion = "_Static_assert" "(" conditional ("," string+)? ")" ";"
    fn assertion(&mut self) -> Fallible<Declaration> {
        self.advance();
        self.expect("(")?;
        let (condition, mut message) = (self.conditional()?, String::new());
        self.eat(",");
        while self.peek().kind == Kind::String {
            message.push_str(self.advance().text.trim_matches('"'));
        }
        self.expect(")")?;
        self.semicolon()?;
        Ok(Declaration::Assertion(condition, message))
    }

    /// One that has a name.
    pub(super) fn declarator(&mut self) -> Fallible<Declarator> {
        self.nested(|parser| parser.declarator_with(true))
    }

    /// One that may lack it.
    pub(super) fn any_declarator(&mut self) -> Fallible<Declarator> {
        self.nested(|parser| parser.declarator_with(false))
    }

    /// declarator = ("*" qualifiers)* (name | "(" declarator ")")? (length | parameters)*
    fn declarator_with(&mut self, needs_name: bool) -> Fallible<Declarator> {
        let (first, start) = (self.position, self.peek().span);
        let mut derivations = Vec::new();
        self.attributes()?;
        while self.eat("*") {
            derivations.push(Derivation::Pointer { is_const: self.qualifiers()? });
        }
        let opens_parameters =
            self.ahead(1).is(")") || self.starts_type(1) && !self.ahead(1).is("__attribute__");
        let (mut name, mut inner) = (None, Vec::new());
        if (needs_name || !opens_parameters) && self.eat("(") {
            let enclosed = self.nested(|parser| parser.declarator_with(needs_name))?;
            (name, inner) = (enclosed.name, enclosed.derivations);
            self.expect(")")?;
        } else if needs_name || self.is_name(0) {
            name = Some(self.name()?);
        }
        let pointers = derivations.len();
        while self.is_at("[") || self.is_at("(") {
            derivations.push(match &*self.advance().text {
                "[" => self.length()?,
                _ => Derivation::Function(self.as_parameters(|it| it.in_scope(Self::parameters))?),
            });
        }
        derivations[pointers..].reverse();
        derivations.extend(inner);
        let span = if self.position == first { self.previous() } else { self.since(start) };
        self.attributes()?;
        Ok(Declarator { name, derivations, span })
    }

    /// length = "[" ("static" | qualifier)* (assignment | "*")? "]"
    fn length(&mut self) -> Fallible<Derivation> {
        let (first, start) = (self.position, self.peek().span);
        self.qualifiers()?;
        let needs_length = self.eat("static");
        self.qualifiers()?;
        let is_unsaid =
            !needs_length && (self.is_at("]") || self.ahead(1).is("]") && self.eat("*"));
        if self.position != first && !self.is_in_parameter {
            let message = "only a parameter can have this in its `[]`";
            return Err(self.report(Diagnostic::new(self.since(start), message)));
        }
        let length = if is_unsaid { None } else { Some(self.assignment()?) };
        self.expect("]")?;
        Ok(Derivation::Array(length))
    }

    /// parameters = "(" ("void" | parameter ("," parameter)* ("," "...")? | name ("," name)*)? ")"
    fn parameters(&mut self) -> Fallible<Parameters> {
        let is_old_style = self.is_at(")")
            || self.is_name(0)
                && !self.starts_type(0)
                && (self.ahead(1).is(",") || self.ahead(1).is(")"));
        let mut parameters = Parameters { is_prototype: !is_old_style, ..Parameters::default() };
        while !self.is_at(")") || !parameters.list.is_empty() {
            if !parameters.list.is_empty() && self.eat("...") {
                parameters.is_variadic = true;
                break;
            }
            let start = self.position;
            let specifiers = self.specifiers()?;
            if self.position == start && !is_old_style {
                if !self.is_name(0) {
                    return Err(self.unexpected("a parameter"));
                }
                let help = "each parameter needs its own, as in `int a, int b`";
                return Err(self.error(specifiers.span, "this parameter has no type", help));
            }
            let declarator = if is_old_style { self.declarator()? } else { self.any_declarator()? };
            if let Some(name) = &declarator.name {
                self.declare(name, false);
            }
            parameters.list.push(TypeName { specifiers, declarator });
            if !self.eat(",") {
                break;
            }
        }
        self.expect(")")?;
        Ok(parameters)
    }

    /// type name = specifiers declarator, without a name
    pub(super) fn type_name(&mut self) -> Fallible<TypeName> {
        let specifiers = self.type_specifiers("this type")?;
        let declarator = self.any_declarator()?;
        if let Some(name) = &declarator.name {
            let message = format!("expected `)`, found {}", name.quoted());
            return Err(self.report(Diagnostic::new(name.span, message)));
        }
        Ok(TypeName { specifiers, declarator })
    }

    /// initializer = assignment | "{" ((designators "=")? initializer ("," ...)*)? "}"
    pub(super) fn initializer(&mut self) -> Fallible<Initializer> {
        let start = self.peek().span;
        if !self.eat("{") {
            return self.assignment().map(Initializer::Value);
        }
        let items = self.nested(|parser| {
            parser.list("}", |parser| {
                let designators = parser.designators()?;
                if !designators.is_empty() {
                    parser.expect("=")?;
                }
                Ok((designators, parser.initializer()?))
            })
        })?;
        Ok(Initializer::List(items, self.since(start)))
    }

    /// designators = ("[" conditional "]" | "." name)*
    pub(super) fn designators(&mut self) -> Fallible<Vec<Designator>> {
        let mut designators = Vec::new();
        loop {
            if self.eat(".") {
                designators.push(Designator::Member(self.name()?));
            } else if self.eat("[") {
                designators.push(Designator::Index(self.conditional()?));
                if self.is_at("...") {
                    return Err(
                        self.report(limits::lacks(self.peek().span, "ranges in initialisers"))
                    );
                }
                self.expect("]")?;
            } else {
                return Ok(designators);
            }
        }
    }
}
