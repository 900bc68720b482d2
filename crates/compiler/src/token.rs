//! Splits C text into tokens. Keywords and punctuation are told apart later, by their text.

use logos::{Lexer, Logos};
use syntax::{Diagnostic, FileId, Sources, Span, Token, text};

use crate::subset;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Logos)]
pub enum Kind {
    #[regex("[A-Za-z_][A-Za-z0-9_]*")]
    Word,
    #[regex(r"\.?[0-9][A-Za-z0-9_.]*")]
    Number,
    #[token("'", |lexer| through_quote(lexer, '\''))]
    Character,
    #[token("\"", |lexer| through_quote(lexer, '"'))]
    String,
    #[regex(r"[-+*/%&|^!=<>]=?|<<=?|>>=?|\+\+|--|&&|\|\||->|\.\.\.|[~?:;,.#(){}\[\]]")]
    Punctuation,
    #[token("\n")]
    Newline,
    #[regex("[ \t]+")]
    #[token("\\\n")]
    #[token("//", through_line)]
    #[token("/*", through_comment)]
    Blank,
    /// A stray character, or the opening of a quotation or comment that is never closed.
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Lexeme<'a> {
    pub kind: Kind,
    pub token: Token<'a>,
    pub starts_line: bool,
}

/// The file's tokens, without blanks and comments. The last is [`Kind::End`].
pub fn lex(sources: &Sources, file: FileId) -> impl Iterator<Item = Lexeme<'_>> {
    let source = sources.file(file).text();
    let token = move |start: usize, end: usize| Token {
        text: &source[start..end],
        span: Span { file, start: start as u32, end: end as u32 },
    };
    let mut starts_line = true;
    let lexemes = Kind::lexer(source).spanned().filter_map(move |(kind, range)| {
        let (kind, token) = (kind.unwrap_or(Kind::Invalid), token(range.start, range.end));
        starts_line |= kind == Kind::Newline;
        let is_blank = kind == Kind::Blank || token.text.chars().all(text::is_blank);
        (!is_blank).then(|| Lexeme { kind, token, starts_line: std::mem::take(&mut starts_line) })
    });
    let end = source.trim_end().len();
    lexemes.chain([Lexeme { kind: Kind::End, token: token(end, end), starts_line: true }])
}

/// Takes text up to the first `end` that no backslash escapes, or up to the end of the line.
fn take_until(lexer: &mut Lexer<Kind>, end: char) {
    let mut is_escaped = false;
    let length = lexer.remainder().find(|character| {
        let is_end = !is_escaped && (character == end || character == '\n');
        is_escaped = !is_escaped && character == '\\';
        is_end
    });
    lexer.bump(length.unwrap_or(lexer.remainder().len()));
}

fn through_line(lexer: &mut Lexer<Kind>) {
    take_until(lexer, '\n');
}

fn through_quote(lexer: &mut Lexer<Kind>, quote: char) -> bool {
    take_until(lexer, quote);
    let is_closed = lexer.remainder().starts_with(quote);
    lexer.bump(is_closed.into());
    is_closed
}

fn through_comment(lexer: &mut Lexer<Kind>) -> bool {
    let end = lexer.remainder().find("*/");
    lexer.bump(end.map_or(lexer.remainder().len(), |index| index + 2));
    end.is_some()
}

/// A token as a message quotes it.
pub fn quoted(token: Token) -> String {
    format!("`{}`", text::excerpt(token.text, 40))
}

/// What is wrong with a [`Kind::Invalid`] token.
pub fn invalid(token: Token) -> Diagnostic {
    let unclosed = |opening: &str, what: &str, closing: &str| {
        Diagnostic::new(token.split_at(opening.len()).0.span, format!("this {what} never ends"))
            .help(format!("close it with `{closing}`"))
    };
    match token.text.as_bytes() {
        [b'/', b'*', ..] => unclosed("/*", "comment", "*/"),
        [b'"', ..] => unclosed("\"", "string", "\""),
        [b'\'', ..] => unclosed("'", "character constant", "'"),
        _ if token.text.chars().map(text::latin1).all(char::is_alphabetic) => {
            subset::lacks(token.span, "letters outside ASCII in names").help("use `a` to `z`")
        }
        _ => Diagnostic::typographic(token).unwrap_or_else(|| {
            Diagnostic::new(token.span, format!("{} has no meaning in C", quoted(token)))
        }),
    }
}

/// The value of a decimal, octal or hexadecimal constant. One beyond `i64` gives its greatest.
pub fn number(token: Token) -> Result<i64, Diagnostic> {
    let (radix, rest) = match token.text.as_bytes() {
        [b'0', b'x' | b'X', _, ..] => (16, &token.text[2..]),
        [b'0', ..] => (8, token.text),
        _ => (10, token.text),
    };
    let suffix = rest.trim_start_matches(|character: char| character.is_digit(radix));
    let error = || Diagnostic::new(token.span, format!("{} is not a number", quoted(token)));
    match suffix.chars().next().map(|character| character.to_ascii_lowercase()) {
        None => Ok(i64::from_str_radix(rest, radix).unwrap_or(i64::MAX)),
        Some('.' | 'e') => Err(subset::lacks(token.span, "floating-point numbers")),
        Some('u' | 'l') => Err(subset::lacks(token.span, "`unsigned` and `long` constants")),
        Some('b') if rest.starts_with('0') => Err(subset::lacks(token.span, "binary constants")),
        Some('8' | '9') => Err(error().help("a leading 0 makes a number octal; leave it out")),
        Some(_) => Err(error()),
    }
}

/// The value of a constant such as `'a'` or `'\n'`.
pub fn character(token: Token) -> Result<i64, Diagnostic> {
    let inside = &token.text[1..token.text.len() - 1];
    let code = match inside.as_bytes() {
        &[plain] | &[b'\\', plain @ (b'\\' | b'\'' | b'"' | b'?')] => Some(plain),
        [b'\\', b'x', ..] => u8::from_str_radix(&inside[2..], 16).ok(),
        [b'\\', b'0'..=b'7', ..] => u8::from_str_radix(&inside[1..], 8).ok(),
        // The control characters 7 to 13, in order.
        &[b'\\', letter] => "abtnvfr".find(char::from(letter)).map(|index| 7 + index as u8),
        _ => None,
    };
    code.filter(u8::is_ascii).map(i64::from).ok_or_else(|| {
        Diagnostic::new(token.span, format!("{} is not one ASCII character", quoted(token)))
    })
}
