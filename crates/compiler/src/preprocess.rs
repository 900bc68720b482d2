//! `#include <stdio.h>` and `#define`. A macro is replaced token by token, as in any C compiler.

use std::collections::{HashMap, HashSet};

use syntax::{Diagnostic, Diagnostics, Token};

use crate::subset::{self, MAX_TOKENS};
use crate::token::{Kind, Lexeme, quoted};

/// The tokens that the parser sees, none if there are too many; and the macros that were refused.
pub fn expand<'a>(
    lexemes: impl Iterator<Item = Lexeme<'a>>,
    errors: &mut Diagnostics,
) -> (Vec<Lexeme<'a>>, HashSet<&'a str>) {
    let mut preprocessor = Preprocessor::default();
    let mut lexemes = lexemes.peekable();
    while let Some(first) = lexemes.next() {
        if first.starts_line && first.token.text == "#" {
            let rest = std::iter::from_fn(|| lexemes.next_if(|next| !next.starts_line));
            let line: Vec<_> = rest.take(MAX_TOKENS).collect();
            preprocessor.tokens_seen += 1 + line.len();
            errors.keep(preprocessor.directive(&line));
        } else {
            preprocessor.substitute(first);
        }
        if preprocessor.tokens_seen > MAX_TOKENS {
            let message = format!("the program passes the limit of {MAX_TOKENS} tokens here");
            errors.push(Diagnostic::new(first.token.span, message));
            return (vec![Lexeme { kind: Kind::End, ..first }], preprocessor.refused);
        }
    }
    (preprocessor.output, preprocessor.refused)
}

#[derive(Default)]
struct Preprocessor<'a> {
    macros: HashMap<&'a str, Macro<'a>>,
    output: Vec<Lexeme<'a>>,
    refused: HashSet<&'a str>,
    tokens_seen: usize,
}

struct Macro<'a> {
    body: Vec<Lexeme<'a>>,
    /// Inside its own expansion a macro's name is a plain name.
    is_expanding: bool,
}

enum Pending<'a> {
    Lexeme(Lexeme<'a>),
    EndOf(&'a str),
}

impl<'a> Preprocessor<'a> {
    /// `line` is what follows the `#`.
    fn directive(&mut self, line: &[Lexeme<'a>]) -> Result<(), Diagnostic> {
        let [Lexeme { token: directive, .. }, rest @ ..] = line else { return Ok(()) };
        match (directive.text, rest) {
            ("include", [first, ..]) => {
                let header: String = rest.iter().map(|lexeme| lexeme.token.text).collect();
                let span = first.token.span.to(rest[rest.len() - 1].token.span);
                if matches!(&*header, "<stdio.h>" | "\"stdio.h\"") {
                    return Ok(());
                }
                let header = quoted(Token { text: &header, span });
                Err(subset::lacks(span, &format!("`#include` of the header {header}"))
                    .help("the only header is `<stdio.h>`"))
            }
            ("define", [name, body @ ..]) if name.kind == Kind::Word => {
                self.define(name.token, body)
            }
            ("define" | "include", _) => {
                Err(Diagnostic::new(directive.span, "this directive lacks a name")
                    .help("write it as in `#define SIZE 10` or `#include <stdio.h>`"))
            }
            _ => {
                let name = syntax::text::excerpt(directive.text, 40);
                Err(subset::lacks(directive.span, &format!("the preprocessor directive `#{name}`"))
                    .help("the only directives are `#include <stdio.h>` and `#define`"))
            }
        }
    }

    fn define(&mut self, name: Token<'a>, body: &[Lexeme<'a>]) -> Result<(), Diagnostic> {
        let opens_parameters =
            |first: &Lexeme| first.token.text == "(" && first.token.span.start == name.span.end;
        if body.first().is_some_and(opens_parameters) {
            self.refused.insert(name.text);
            let feature = "function-like macros (`#define` with parameters)";
            return Err(subset::lacks(name.span, feature).help("write a function"));
        }
        self.macros.insert(name.text, Macro { body: body.to_vec(), is_expanding: false });
        Ok(())
    }

    /// Outputs what `used` stands for. All of it has the place of `used`, for the sake of errors.
    fn substitute(&mut self, used: Lexeme<'a>) {
        let mut starts_line = used.starts_line;
        let mut pending = vec![Pending::Lexeme(used)];
        while let Some(next) = pending.pop().filter(|_| self.tokens_seen <= MAX_TOKENS) {
            let lexeme = match next {
                Pending::Lexeme(lexeme) => lexeme,
                Pending::EndOf(name) => {
                    self.macros.entry(name).and_modify(|ended| ended.is_expanding = false);
                    continue;
                }
            };
            self.tokens_seen += 1;
            match self.macros.get_mut(lexeme.token.text).filter(|found| !found.is_expanding) {
                Some(found) => {
                    found.is_expanding = true;
                    pending.push(Pending::EndOf(lexeme.token.text));
                    pending.extend(found.body.iter().rev().copied().map(Pending::Lexeme));
                }
                None => self.output.push(Lexeme {
                    kind: lexeme.kind,
                    token: Token { span: used.token.span, ..lexeme.token },
                    starts_line: std::mem::take(&mut starts_line),
                }),
            }
        }
    }
}
