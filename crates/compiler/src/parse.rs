//! Recursive descent, with each grammar rule above its function. After an error the rest of the
//! statement is skipped, so that one slip gives one message.

mod declaration;
mod expression;
mod statement;

use std::collections::HashSet;

use syntax::{Diagnostic, Diagnostics, Span, Token};

use crate::ast::Unit;
use crate::subset::{self, MAX_NESTING};
use crate::token::{self, Kind, Lexeme, quoted};
use crate::{Fallible, Reported};

/// `lexemes` ends with [`Kind::End`].
pub fn parse<'a>(lexemes: &[Lexeme<'a>], errors: &mut Diagnostics) -> Unit<'a> {
    let mut parser = Parser {
        lexemes,
        position: 0,
        depth: 0,
        errors,
        addressed: Vec::new(),
        skipped_names: HashSet::new(),
    };
    let mut items = Vec::new();
    while !parser.is_at_end() {
        items.extend(parser.recovering(Parser::item));
    }
    Unit { items, skipped_names: parser.skipped_names }
}

struct Parser<'p, 'a> {
    lexemes: &'p [Lexeme<'a>],
    position: usize,
    depth: u32,
    errors: &'p mut Diagnostics,
    /// The names that `&` has been applied to in this function.
    addressed: Vec<&'a str>,
    skipped_names: HashSet<&'a str>,
}

impl<'p, 'a> Parser<'p, 'a> {
    fn ahead(&self, distance: usize) -> &'p Lexeme<'a> {
        &self.lexemes[(self.position + distance).min(self.lexemes.len() - 1)]
    }

    fn peek(&self) -> Token<'a> {
        self.ahead(0).token
    }

    fn is_at(&self, text: &str) -> bool {
        self.peek().text == text
    }

    fn is_at_end(&self) -> bool {
        self.ahead(0).kind == Kind::End
    }

    fn is_name(&self, distance: usize) -> bool {
        let lexeme = self.ahead(distance);
        lexeme.kind == Kind::Word && !subset::is_keyword(lexeme.token)
    }

    fn advance(&mut self) -> Token<'a> {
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

    /// A `;` that is missing at the end of a line is reported, and then taken as read.
    fn semicolon(&mut self) -> Fallible<()> {
        let is_forgotten = self.ahead(0).starts_line && (self.ahead(0).kind == Kind::Word)
            || self.is_at("}")
            || self.is_at_end();
        if !is_forgotten {
            return self.expect(";");
        }
        let message = "a `;` is missing after this";
        self.errors.push(Diagnostic::new(self.previous(), message));
        Ok(())
    }

    fn previous(&self) -> Span {
        self.lexemes[self.position.saturating_sub(1)].token.span
    }

    /// From `start` to the last token read.
    fn since(&self, start: Span) -> Span {
        start.to(self.previous())
    }

    fn report(&mut self, error: Diagnostic) -> Reported {
        self.errors.push(error);
        Reported
    }

    /// The next token begins a `feature` that the subset lacks.
    fn lacks(&mut self, feature: &str) -> Reported {
        self.report(subset::lacks(self.peek().span, feature))
    }

    fn unexpected(&mut self, wanted: &str) -> Reported {
        let Lexeme { kind, token, .. } = *self.ahead(0);
        let expected =
            |found: &str| Diagnostic::new(token.span, format!("expected {wanted}, {found}"));
        self.report(match kind {
            Kind::Invalid => token::invalid(token),
            Kind::End => expected("but the file ends"),
            Kind::String => subset::lacks(token.span, "strings")
                .help("the only ones are the formats of `printf` and `scanf`"),
            _ => subset::foreign(token)
                .unwrap_or_else(|| expected(&format!("found {}", quoted(token)))),
        })
    }

    fn too_deep(&mut self, span: Span) -> Reported {
        self.report(subset::too_deep(span))
    }

    /// Runs a rule that may lead back to its caller.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Fallible<T>) -> Fallible<T> {
        if self.depth >= MAX_NESTING {
            return Err(self.too_deep(self.peek().span));
        }
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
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
        let start = self.position;
        let result = rule(self).ok();
        if self.errors.is_full() {
            self.position = self.lexemes.len() - 1;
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
                self.skipped_names.insert(self.peek().text);
            }
            // An unclosed string has swallowed the `;` of its line.
            let is_unclosed = self.ahead(0).kind == Kind::Invalid && self.ahead(1).starts_line;
            let text = self.advance().text;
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
                "}" => self.ahead(0).starts_line,
                _ => is_unclosed,
            };
            let ends = may_end && !self.is_at("else") || self.is_at("}") && self.depth > 0;
            if ends && braces <= 0 && self.position >= failure {
                break;
            }
        }
    }
}
