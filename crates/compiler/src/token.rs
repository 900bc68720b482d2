//! Splits C text into tokens. Keywords and punctuation are told apart later, by their text.

use std::rc::Rc;

use logos::{Lexer, Logos};
use syntax::{Diagnostic, FileId, Span, text};

use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Logos)]
pub enum Kind {
    #[regex("[A-Za-z_$][A-Za-z0-9_$]*")]
    Word,
    #[regex(r"\.?[0-9]([A-Za-z0-9_.]|[eEpP][-+])*")]
    Number,
    #[regex("L?'", |lexer| through_quote(lexer, '\''))]
    Character,
    #[regex("(L|u8)?\"", |lexer| through_quote(lexer, '"'))]
    String,
    #[regex(r"[-+*/%&|^!=<>]=?|<<=?|>>=?|\+\+|--|&&|\|\||->|\.\.\.|##|[~?:;,.#(){}\[\]]")]
    #[regex("<:|:>|<%|%>|%:|%:%:")]
    Punctuation,
    #[token("\n")]
    Newline,
    #[regex("[ \t]+")]
    #[token("//", through_line)]
    #[token("/*", through_comment)]
    Blank,
    /// A stray character, or the opening of a quotation or comment that is never closed.
    Invalid,
    End,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub text: Rc<str>,
    pub span: Span,
    pub starts_line: bool,
    pub follows_blank: bool,
    /// It named a macro inside that macro's own expansion, so it stays as it is.
    pub is_final: bool,
}

impl Token {
    pub fn new(kind: Kind, text: &str, span: Span) -> Self {
        let text = text.into();
        Self { kind, text, span, starts_line: false, follows_blank: false, is_final: false }
    }

    pub fn is(&self, text: &str) -> bool {
        *self.text == *text
    }

    /// As a message quotes it.
    pub fn quoted(&self) -> String {
        format!("`{}`", text::excerpt(&self.text, 40))
    }

    /// What is wrong with a [`Kind::Invalid`] token.
    pub fn flaw(&self) -> Diagnostic {
        let unclosed = |what: &str, closing: &str| {
            Diagnostic::new(self.span, format!("this {what} never ends"))
                .help(format!("close it with `{closing}`"))
        };
        let first = self.text.chars().next().unwrap_or(' ');
        if self.text.starts_with("/*") {
            unclosed("comment", "*/")
        } else if self.text.contains('"') {
            unclosed("string", "\"")
        } else if self.text.contains('\'') {
            unclosed("character constant", "'")
        } else if let Some((name, plain)) = text::typographic(first) {
            Diagnostic::new(self.span, format!("this {name} (`{first}`) is not a plain `{plain}`"))
                .help(format!("slides and word processors substitute it; type `{plain}` instead"))
        } else if text::latin1(first).is_alphabetic() {
            limits::lacks(self.span, "letters outside ASCII in names").help("use `a` to `z`")
        } else {
            Diagnostic::new(self.span, format!("{} has no meaning in C", self.quoted()))
        }
    }
}

/// The tokens of a file, without blanks and comments.
pub fn lex(source: &str, file: FileId) -> Vec<Token> {
    let (joined, joints) = join_lines(source);
    let offset = |at: usize, passed: usize| (at + passed * "\\\n".len()) as u32;
    let (mut starts_line, mut follows_blank) = (true, false);
    let mut tokens = Vec::new();
    for (kind, range) in Kind::lexer(&joined).spanned() {
        let (kind, text) = (kind.unwrap_or(Kind::Invalid), &joined[range.clone()]);
        let is_odd_blank = kind == Kind::Invalid && text.chars().all(text::is_blank);
        if matches!(kind, Kind::Newline | Kind::Blank) || is_odd_blank {
            starts_line |= kind == Kind::Newline;
            follows_blank = true;
            continue;
        }
        let start = offset(range.start, joints.partition_point(|&at| at <= range.start));
        let mut end = offset(range.end, joints.partition_point(|&at| at < range.end));
        if text.starts_with("/*") {
            end = start + 1;
        }
        let token = Token::new(kind, undo_digraph(text), Span { file, start, end });
        tokens.push(Token { starts_line, follows_blank, ..token });
        (starts_line, follows_blank) = (false, false);
    }
    tokens
}

/// The tokens of text that stands in no file, all placed at `span`.
pub fn lex_at(text: &str, span: Span) -> Vec<Token> {
    let tokens = lex(text, span.file).into_iter();
    tokens.map(|token| Token { span, starts_line: false, ..token }).collect()
}

/// Drops each backslash that ends a line, with the newline. Also gives where they were.
fn join_lines(source: &str) -> (String, Vec<usize>) {
    let (mut joined, mut joints) = (String::with_capacity(source.len()), Vec::new());
    for piece in source.split("\\\n") {
        joined.push_str(piece);
        joints.push(joined.len());
    }
    joints.pop();
    (joined, joints)
}

fn undo_digraph(text: &str) -> &str {
    match text {
        "<:" => "[",
        ":>" => "]",
        "<%" => "{",
        "%>" => "}",
        "%:" => "#",
        "%:%:" => "##",
        other => other,
    }
}

fn through_line(lexer: &mut Lexer<Kind>) {
    lexer.bump(lexer.remainder().find('\n').unwrap_or(lexer.remainder().len()));
}

fn through_quote(lexer: &mut Lexer<Kind>, quote: char) -> bool {
    let mut is_escaped = false;
    let length = lexer.remainder().find(|character| {
        let is_end = character == '\n' || character == quote && !is_escaped;
        is_escaped = !is_escaped && character == '\\';
        is_end
    });
    lexer.bump(length.unwrap_or(lexer.remainder().len()));
    let is_closed = lexer.remainder().starts_with(quote);
    lexer.bump(is_closed.into());
    is_closed
}

fn through_comment(lexer: &mut Lexer<Kind>) -> bool {
    let end = lexer.remainder().find("*/");
    lexer.bump(end.map_or(lexer.remainder().len(), |index| index + 2));
    end.is_some()
}
