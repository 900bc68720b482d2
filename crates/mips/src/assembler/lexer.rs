//! Cuts source text into lexemes. It never fails: what makes no sense is the parser's to report.

use machine::Register;
use syntax::{Diagnostic, FileId, Sources, Span, Token, text};

use super::labels::Scope;
use crate::register;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A label, mnemonic, directive or macro parameter.
    Name,
    Register(Register),
    Number,
    /// With its quotes. The closing one may be missing.
    Character,
    /// With its quotes. The closing one may be missing.
    String,
    /// Any other single character.
    Mark,
    /// A newline or `;`.
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Lexeme<'a> {
    pub kind: Kind,
    pub token: Token<'a>,
    /// Whether a blank stands before it.
    pub is_spaced: bool,
    /// Where a label of this name belongs.
    pub scope: Scope,
}

impl Lexeme<'_> {
    pub fn span(&self) -> Span {
        self.token.span
    }

    pub fn is(&self, mark: char) -> bool {
        self.kind == Kind::Mark && self.token.text.starts_with(mark)
    }

    /// Its text, for a message.
    pub fn shown(&self) -> String {
        text::excerpt(self.token.text, 40)
    }

    /// The error for finding it where `wanted` should stand.
    pub fn instead_of(&self, wanted: &str) -> Diagnostic {
        Diagnostic::typographic(self.token).unwrap_or_else(|| {
            Diagnostic::new(self.span(), format!("expected {wanted}, found `{}`", self.shown()))
        })
    }
}

#[derive(Clone)]
pub struct Lexer<'a> {
    pub rest: Token<'a>,
    pub scope: Scope,
}

impl<'a> Lexer<'a> {
    pub fn of_file(sources: &'a Sources, file: FileId, scope: Scope) -> Self {
        let text = sources.file(file).text();
        Self { rest: Token { text, span: Span { file, start: 0, end: text.len() as u32 } }, scope }
    }

    /// The lexemes up to the end of the current statement.
    pub fn statement(&mut self) -> impl Iterator<Item = Lexeme<'a>> {
        self.take_while(|lexeme| lexeme.kind != Kind::End)
    }

    pub fn is_finished(&self) -> bool {
        self.rest.text.is_empty()
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Lexeme<'a>;

    fn next(&mut self) -> Option<Lexeme<'a>> {
        let blanks;
        (blanks, self.rest) = self.rest.split_while(|c| c != '\n' && text::is_blank(c));
        if self.rest.text.starts_with('#') {
            let length = self.rest.text.find('\n').unwrap_or(self.rest.text.len());
            self.rest = self.rest.split_at(length).1;
        }
        let code = self.rest.text;
        let first = code.chars().next()?;
        let (kind, length) = match code.as_bytes() {
            [b'\n' | b';', ..] => (Kind::End, 1),
            [b'"', ..] => (Kind::String, quoted(code)),
            [b'\'', ..] => (Kind::Character, quoted(code)),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Kind::Number, number(code)),
            [b'%', ..] => (Kind::Name, 1 + name(&code[1..])),
            [b'$', ..] => {
                let length = name(code);
                (register::named(&code[..length]).map_or(Kind::Name, Kind::Register), length)
            }
            _ if is_name_part(first) => (Kind::Name, name(code)),
            _ => (Kind::Mark, first.len_utf8()),
        };
        let token;
        (token, self.rest) = self.rest.split_at(length);
        Some(Lexeme { kind, token, is_spaced: !blanks.text.is_empty(), scope: self.scope })
    }
}

fn is_name_part(character: char) -> bool {
    match character.is_ascii() {
        true => character.is_ascii_alphanumeric() || matches!(character, '_' | '.' | '$'),
        false => text::latin1(character).is_alphanumeric(),
    }
}

fn name(code: &str) -> usize {
    code.find(|character| !is_name_part(character)).unwrap_or(code.len())
}

/// Letters count as well, so that `12ab` is one faulty number. So does the sign in `1.5e-3`.
fn number(code: &str) -> usize {
    let length = name(code);
    let has_exponent = code[..length].ends_with(['e', 'E']) && !code[..length].contains(['x', 'X']);
    match code[length..].strip_prefix(['+', '-']) {
        Some(exponent) if has_exponent => length + 1 + name(exponent),
        _ => length,
    }
}

/// Up to and with the closing quote, or else to the end of the line.
fn quoted(code: &str) -> usize {
    let (bytes, mut is_escaped) = (code.as_bytes(), false);
    for (index, &byte) in bytes.iter().enumerate().skip(1) {
        match byte {
            b'\n' => return index,
            _ if byte == bytes[0] && !is_escaped => return index + 1,
            _ => is_escaped = byte == b'\\' && !is_escaped,
        }
    }
    code.len()
}

/// The labels at the start of a statement, each with its colon, and what follows them.
pub fn split_labels<'s, 'a>(statement: &'s [Lexeme<'a>]) -> (&'s [Lexeme<'a>], &'s [Lexeme<'a>]) {
    let is_label = |pair: &&[Lexeme]| {
        // `0:10` is a repeated value, and `.data:` is a slip that both tools forgive.
        pair[1].is(':')
            && matches!(pair[0].kind, Kind::Name | Kind::Register(_))
            && ![".data", ".text"].iter().any(|name| name.eq_ignore_ascii_case(pair[0].token.text))
    };
    statement.split_at(2 * statement.chunks_exact(2).take_while(is_label).count())
}
