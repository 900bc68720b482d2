//! Recursive descent, with each grammar rule above its function. After an error the rest of the
//! statement is skipped, so that one slip gives one message.

mod declaration;
mod expression;
mod specifiers;
mod statement;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use syntax::{Diagnostic, Diagnostics, Span};

use crate::ast::{Case, Expression, Unit};
use crate::failure::{Fallible, Reported};
use crate::limits::{self, MAX_NESTING};
use crate::token::{Kind, Token};

/// `tokens` ends with [`Kind::End`].
pub fn parse(tokens: &[Token], errors: &mut Diagnostics) -> Unit {
    let mut parser = Parser::new(tokens, errors);
    let mut items = Vec::new();
    while !parser.is_at_end() {
        if !parser.eat(";") {
            items.extend(parser.recovering(Parser::item));
        }
    }
    Unit { items, skipped_names: parser.skipped_names }
}

/// The one expression that is all of `tokens`.
pub fn whole_expression(tokens: &[Token]) -> Result<Expression, Diagnostic> {
    let mut errors = Diagnostics::default();
    let mut parser = Parser::new(tokens, &mut errors);
    let expression = parser.expression();
    if expression.is_ok() && !parser.is_at_end() {
        parser.unexpected("an operator");
    }
    match (expression, errors.finish()) {
        (Ok(expression), Ok(())) => Ok(expression),
        (_, errors) => Err(errors.expect_err("a failure is reported").remove(0)),
    }
}

struct Parser<'p> {
    tokens: &'p [Token],
    position: usize,
    depth: u32,
    errors: &'p mut Diagnostics,
    /// For each open block, whether a name that it declares is a type's. `a * b;` depends on it.
    scopes: Vec<HashMap<Rc<str>, bool>>,
    /// The cases of each open switch.
    switches: Vec<Vec<Case>>,
    /// The names that `&` has been applied to in this function.
    addressed: HashSet<Rc<str>>,
    skipped_names: HashSet<Rc<str>>,
    /// A parameter is being declared, whose `[]` may hold more than a length.
    is_in_parameter: bool,
}

#[rustfmt::skip]
const STATEMENT_WORDS: [&str; 12] = [
    "if", "else", "while", "do", "for", "switch", "case", "default", "break", "continue", "goto",
    "return",
];

fn is_keyword(word: &str) -> bool {
    specifiers::is_specifier(word)
        || STATEMENT_WORDS.contains(&word)
        || matches!(word, "sizeof" | "_Alignof" | "_Generic" | "_Static_assert")
        || limits::missing_feature(word).is_some_and(|_| word.starts_with('_') || word == "asm")
}

impl<'p> Parser<'p> {
    fn new(tokens: &'p [Token], errors: &'p mut Diagnostics) -> Self {
        Self {
            tokens,
            position: 0,
            depth: 0,
            errors,
            scopes: vec![HashMap::new()],
            switches: Vec::new(),
            addressed: HashSet::new(),
            skipped_names: HashSet::new(),
            is_in_parameter: false,
        }
    }

    fn ahead(&self, distance: usize) -> &'p Token {
        &self.tokens[(self.position + distance).min(self.tokens.len() - 1)]
    }

    fn peek(&self) -> &'p Token {
        self.ahead(0)
    }

    fn is_at(&self, text: &str) -> bool {
        self.peek().is(text)
    }

    fn is_after(&self, texts: &[&str]) -> bool {
        self.tokens[..self.position].last().is_some_and(|last| texts.contains(&&*last.text))
    }

    fn is_at_end(&self) -> bool {
        self.peek().kind == Kind::End
    }

    fn is_name(&self, distance: usize) -> bool {
        let token = self.ahead(distance);
        token.kind == Kind::Word && !is_keyword(&token.text)
    }

    fn advance(&mut self) -> &'p Token {
        let token = self.peek();
        self.position += usize::from(!self.is_at_end());
        token
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_there = self.is_at(text);
        self.position += usize::from(is_there);
        is_there
    }

    fn expect(&mut self, text: &str) -> Fallible<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    fn name(&mut self) -> Fallible<Token> {
        if self.is_name(0) { Ok(self.advance().clone()) } else { Err(self.unexpected("a name")) }
    }

    /// A `;` that is missing at the end of a line is reported, and then taken as read.
    fn semicolon(&mut self) -> Fallible<()> {
        let is_forgotten = self.peek().starts_line && self.peek().kind == Kind::Word
            || self.is_at("}")
            || self.is_at_end();
        if !is_forgotten {
            return self.expect(";");
        }
        self.errors.push(Diagnostic::new(self.previous(), "a `;` is missing after this"));
        Ok(())
    }

    fn previous(&self) -> Span {
        self.tokens[self.position.saturating_sub(1)].span
    }

    /// From `start` to the last token read.
    fn since(&self, start: Span) -> Span {
        start.to(self.previous())
    }

    fn is_type_name(&self, name: &str) -> bool {
        self.scopes.iter().rev().find_map(|scope| scope.get(name)) == Some(&true)
    }

    fn declare(&mut self, name: &Token, is_type: bool) {
        let changes = is_type != self.is_type_name(&name.text);
        if let Some(scope) = self.scopes.last_mut().filter(|_| changes) {
            scope.insert(name.text.clone(), is_type);
        }
    }

    fn in_scope<T>(&mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(HashMap::new());
        let result = rule(self);
        self.scopes.pop();
        result
    }

    fn report(&mut self, error: Diagnostic) -> Reported {
        self.errors.push(error);
        Reported
    }

    fn error(&mut self, span: Span, message: &str, help: &str) -> Reported {
        self.report(Diagnostic::new(span, message).help(help))
    }

    fn unexpected(&mut self, wanted: &str) -> Reported {
        let token = self.peek();
        let expected =
            |found: &str| Diagnostic::new(token.span, format!("expected {wanted}, {found}"));
        self.report(match (token.kind, limits::missing_feature(&token.text)) {
            (Kind::Invalid, _) => token.flaw(),
            (Kind::End, _) => expected("but nothing follows"),
            (_, Some(feature)) => {
                limits::lacks(token.span, &format!("{feature} (`{}`)", token.text))
            }
            _ => Diagnostic { help: self.hint(), ..expected(&format!("found {}", token.quoted())) },
        })
    }

    /// What was probably meant, where a common slip leads to this token.
    fn hint(&self) -> Option<String> {
        let before = &self.tokens[self.position.checked_sub(1)?];
        if self.is_at("&") && before.kind == Kind::Word {
            return Some("references are C++; in C, pass a pointer".into());
        }
        if before.is("new") || before.is("delete") {
            return Some(format!("`{}` is C++; C has `malloc` and `free`", before.text));
        }
        if matches!(&*before.text, "if" | "while" | "switch") {
            return Some(format!("what follows `{}` must stand in round brackets", before.text));
        }
        let is_misspelt = before.starts_line && before.text.len() > 3 && !is_keyword(&before.text);
        let meant = syntax::closest(&before.text, STATEMENT_WORDS).filter(|_| is_misspelt)?;
        Some(format!("did you mean `{meant}`?"))
    }

    /// Counts one more level, until the rule that [`Self::nested`] runs has ended.
    fn descend(&mut self) -> Fallible<()> {
        if self.depth >= MAX_NESTING {
            return Err(self.report(limits::too_deep(self.peek().span)));
        }
        self.depth += 1;
        Ok(())
    }

    /// Runs a rule that may lead back to its caller.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        let depth = self.depth;
        self.descend()?;
        let result = rule(self);
        self.depth = depth;
        result
    }

    /// list = (item ("," item)*)? closing
    fn list<T>(&mut self, closing: &str, item: fn(&mut Self) -> Fallible<T>) -> Fallible<Vec<T>> {
        let mut items = Vec::new();
        let mut has_more = !self.is_at(closing);
        while has_more {
            items.push(item(self)?);
            // Only a list in braces may end with a comma.
            has_more = self.eat(",") && !(closing == "}" && self.is_at(closing));
        }
        self.expect(closing)?;
        Ok(items)
    }

    /// Runs the rule for a statement or a declaration, and skips the whole of it on failure.
    fn recovering<T>(&mut self, rule: impl FnOnce(&mut Self) -> Fallible<T>) -> Option<T> {
        let (start, depth) = (self.position, self.depth);
        let result = rule(self).ok();
        self.depth = depth;
        if self.errors.is_full() {
            self.position = self.tokens.len() - 1;
        } else if result.is_none() {
            self.skip_from(start);
        }
        result
    }

    fn skip_from(&mut self, start: usize) {
        let failure = std::mem::replace(&mut self.position, start);
        let (mut braces, mut parentheses, mut is_in_for) = (0, 0, false);
        while !self.is_at_end() {
            if self.is_name(0) {
                self.skipped_names.insert(self.peek().text.clone());
            }
            // An unclosed string has swallowed the `;` of its line.
            let is_unclosed = self.peek().kind == Kind::Invalid && self.ahead(1).starts_line;
            let text = &*self.advance().text;
            match text {
                "for" => is_in_for = true,
                "(" => parentheses += 1,
                ")" => parentheses -= 1,
                "{" => (braces, parentheses) = (braces + 1, 0),
                "}" => braces -= 1,
                _ => {}
            }
            let may_end = match text {
                ";" => !is_in_for || parentheses <= 0,
                "}" => self.peek().starts_line,
                _ => is_unclosed,
            };
            let ends = may_end && !self.is_at("else") || self.is_at("}") && self.depth > 0;
            if ends && braces <= 0 && self.position >= failure {
                break;
            }
        }
    }
}
