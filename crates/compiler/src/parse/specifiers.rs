//! What stands before the declarators: types, qualifiers and storage classes.

use std::rc::Rc;

use convention::{Integer, Rank, Type};
use syntax::{Diagnostic, Span};

use super::Parser;
use crate::ast::{Base, Declarator, Enum, Expression, Members, Record, Specifiers};
use crate::failure::{Fallible, Reported};
use crate::limits;
use crate::token::{Kind, Token};

fn is_type_word(word: &str) -> bool {
    matches!(word, "void" | "_Bool" | "char" | "short" | "int" | "long")
        || matches!(word, "float" | "double" | "signed" | "unsigned")
}

/// Words that change nothing in the code that this compiler makes.
fn is_idle(word: &str) -> bool {
    matches!(word, "volatile" | "restrict" | "__restrict" | "__restrict__" | "__volatile__")
        || word == "_Noreturn"
}

pub fn is_specifier(word: &str) -> bool {
    is_type_word(word)
        || is_idle(word)
        || matches!(word, "const" | "inline" | "__inline" | "__inline__" | "__attribute__")
        || matches!(word, "typedef" | "extern" | "static" | "auto" | "register")
        || matches!(
            word,
            "struct"
                | "union"
                | "enum"
                | "typeof"
                | "__typeof"
                | "__typeof__"
                | "__builtin_va_list"
        )
}

/// The attributes that would change what a program does.
const BINDING_ATTRIBUTES: [&str; 8] =
    ["aligned", "cleanup", "constructor", "destructor", "alias", "mode", "vector_size", "weak"];

impl Parser<'_> {
    pub(super) fn starts_type(&self, distance: usize) -> bool {
        let token = self.ahead(distance);
        token.kind == Kind::Word && (is_specifier(&token.text) || self.is_type_name(&token.text))
    }

    /// Two names in a row can only be a declaration.
    pub(super) fn is_at_unknown_type(&self) -> bool {
        self.is_name(0) && self.is_name(1) && !self.ahead(1).starts_line
    }

    /// specifiers = (storage class | qualifier | type word | record | enum | type's name)*
    pub(super) fn specifiers(&mut self) -> Fallible<Specifiers> {
        let (first, span) = (self.position, self.peek().span);
        let mut found = Specifiers {
            base: Base::Implicit,
            storage: None,
            is_const: false,
            is_inline: false,
            span,
        };
        let mut words = Vec::new();
        loop {
            found.is_const |= self.qualifiers()?;
            let token = self.peek();
            let has_base = !matches!(found.base, Base::Implicit);
            let has_type = has_base || !words.is_empty();
            match &*token.text {
                _ if token.kind != Kind::Word => break,
                word if is_type_word(word) && !has_base => words.push(&*self.advance().text),
                "inline" | "__inline" | "__inline__" => found.is_inline = self.eat(&token.text),
                "struct" | "union" if !has_type => found.base = self.nested(Self::record)?,
                "__builtin_va_list" if !has_type => {
                    self.advance();
                    found.base = Base::Plain(Type::argument_list());
                }
                "enum" if !has_type => found.base = self.enumeration()?,
                "typeof" | "__typeof" | "__typeof__" if !has_type => {
                    self.advance();
                    found.base = Base::TypeOf(Rc::new(self.type_or_value()?));
                }
                // After `struct s { ... }`, the next line's type shows that the `;` is missing.
                _ if has_type && token.starts_line && self.previous_is("}") => break,
                word if let Ok(storage) = word.parse() => {
                    if found.storage.replace(storage).is_some() {
                        let help =
                            "keep one of `static`, `extern`, `typedef`, `auto` and `register`";
                        return Err(self.error(token.span, "this is a second storage class", help));
                    }
                    self.advance();
                }
                word if is_specifier(word) => return Err(self.two_types(span.to(token.span))),
                word if !has_type && (self.is_type_name(word) || self.is_at_unknown_name()) => {
                    found.base = Base::Named(self.advance().clone());
                }
                _ => break,
            }
        }
        if self.peek().span != span {
            found.span = self.since(span);
        }
        if !words.is_empty() {
            found.base = match self.plain_type(&words, found.span)? {
                plain if plain == Type::CHAR && words.contains(&"signed") => Base::SignedChar,
                plain => Base::Plain(plain),
            };
        }
        if let Base::Plain(_) | Base::SignedChar = found.base
            && let Some(word) =
                self.tokens[first..self.position].iter().find(|it| it.is("restrict"))
        {
            let help = "write it after the `*`";
            return Err(self.error(word.span, "only a pointer can be `restrict`", help));
        }
        Ok(found)
    }

    fn previous_is(&self, text: &str) -> bool {
        self.tokens[self.position - 1].is(text)
    }

    /// Where specifiers are read, a name before a name or a `*` is meant as a type.
    fn is_at_unknown_name(&self) -> bool {
        self.is_name(0) && (self.is_name(1) || self.ahead(1).is("*"))
    }

    fn two_types(&mut self, span: Span) -> Reported {
        self.error(span, "these words do not make one type", "is a `;` or a name missing?")
    }

    fn plain_type(&mut self, words: &[&str], span: Span) -> Fallible<Type> {
        let is_sign = |word: &&str| matches!(*word, "signed" | "unsigned");
        let mut rest: Vec<_> = words.iter().copied().filter(|word| !is_sign(word)).collect();
        rest.sort_unstable();
        let rank = match (words.len() - rest.len(), &rest[..]) {
            (0, ["void"]) => return Ok(Type::Void),
            (0, ["_Bool"]) => return Ok(Type::BOOL),
            (0, ["float"]) => return Ok(Type::Float),
            (0, ["double"]) => return Ok(Type::Double),
            (0, ["double", "long"]) => {
                self.report(limits::lacks(span, "`long double`").help("use `double`"));
                return Ok(Type::Double);
            }
            (..2, ["char"]) => Rank::Char,
            (..2, ["short"] | ["int", "short"]) => Rank::Short,
            (..2, [] | ["int"]) => Rank::Int,
            (..2, ["long"] | ["int", "long"]) => Rank::Long,
            (..2, ["long", "long"] | ["int", "long", "long"]) => Rank::LongLong,
            _ => return Err(self.two_types(span)),
        };
        Ok(Type::Integer(Integer { rank, is_signed: !words.contains(&"unsigned") }))
    }

    /// qualifiers = ("const" | "volatile" | "restrict" | attribute)*, and whether `const` is one.
    pub(super) fn qualifiers(&mut self) -> Fallible<bool> {
        let mut is_const = false;
        loop {
            match &*self.peek().text {
                "const" => is_const = self.eat("const"),
                "__attribute__" => _ = self.attributes()?,
                word if is_idle(word) => _ = self.advance(),
                _ => return Ok(is_const),
            }
        }
    }

    /// attributes = ("__attribute__" "(" ... ")")*, and whether `packed` is among them.
    pub(super) fn attributes(&mut self) -> Fallible<bool> {
        let mut is_packed = false;
        while self.eat("__attribute__") {
            self.expect("(")?;
            let mut depth = 1;
            while depth > 0 {
                if self.is_at_end() {
                    return Err(self.unexpected("`)`"));
                }
                let token = self.advance();
                match token.text.trim_matches('_') {
                    "(" => depth += 1,
                    ")" => depth -= 1,
                    "packed" => is_packed = true,
                    name if depth == 2 && BINDING_ATTRIBUTES.contains(&name) => {
                        self.report(limits::lacks(token.span, &format!("the attribute `{name}`")));
                    }
                    _ => {}
                }
            }
        }
        Ok(is_packed)
    }

    /// The tag, which must be there unless a `{` is.
    fn tag(&mut self) -> Fallible<Option<Token>> {
        if self.is_at("{") { Ok(None) } else { self.name().map(Some) }
    }

    /// record = ("struct" | "union") name? ("{" members* "}")?
    fn record(&mut self) -> Fallible<Base> {
        let keyword = self.advance();
        let mut is_packed = self.attributes()?;
        let tag = self.tag()?;
        let span = self.since(keyword.span);
        let mut members = None;
        if self.eat("{") {
            let list = members.insert(Vec::new());
            while !self.eat("}") {
                if !self.eat(";") {
                    list.push(self.members()?);
                }
            }
            is_packed |= self.attributes()?;
        }
        let is_union = keyword.is("union");
        Ok(Base::Record(Rc::new(Record { is_union, is_packed, tag, members, span })))
    }

    /// members = specifiers (member ("," member)*)? ";"
    fn members(&mut self) -> Fallible<Members> {
        let specifiers = self.type_specifiers("a field")?;
        let mut declarators = Vec::new();
        while !self.is_at(";") && (declarators.is_empty() || self.eat(",")) {
            declarators.push(self.member()?);
        }
        if self.is_at("=") {
            let help = "give values where a variable of the struct is declared";
            return Err(self.error(self.peek().span, "a field cannot have a first value", help));
        }
        if !self.is_at("}") {
            self.semicolon()?;
        }
        Ok(Members { specifiers, declarators })
    }

    /// member = declarator | declarator? ":" conditional
    fn member(&mut self) -> Fallible<(Declarator, Option<Expression>)> {
        let declarator = if self.is_at(":") { self.any_declarator()? } else { self.declarator()? };
        let width = if self.eat(":") { Some(self.conditional()?) } else { None };
        Ok((declarator, width))
    }

    /// Specifiers that have a type, and no storage class.
    pub(super) fn type_specifiers(&mut self, of: &str) -> Fallible<Specifiers> {
        let start = self.position;
        let specifiers = self.specifiers()?;
        if self.position == start {
            return Err(self.unexpected("a type"));
        }
        if let Some(storage) = specifiers.storage {
            self.report(Diagnostic::new(specifiers.span, format!("{of} cannot be `{storage}`")));
        }
        if specifiers.is_inline {
            self.report(Diagnostic::new(specifiers.span, format!("{of} cannot be `inline`")));
        }
        Ok(specifiers)
    }

    /// enum = "enum" name? ("{" name ("=" conditional)? ("," ...)* "}")?
    fn enumeration(&mut self) -> Fallible<Base> {
        self.advance();
        self.attributes()?;
        let tag = self.tag()?;
        let mut constants = None;
        if self.eat("{") {
            if self.is_at("}") {
                return Err(self.unexpected("a name"));
            }
            constants = Some(self.list("}", |parser| {
                let name = parser.name()?;
                let value = if parser.eat("=") { Some(parser.conditional()?) } else { None };
                parser.declare(&name, false);
                Ok((name, value))
            })?);
        }
        Ok(Base::Enum(Rc::new(Enum { tag, constants })))
    }
}
