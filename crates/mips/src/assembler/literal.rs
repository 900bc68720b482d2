//! The values of numbers, characters and strings.

use machine::Word;
use syntax::{Diagnostic, parse_integer, text};

use super::lexer::Lexeme;
use crate::dialect::Dialect;

/// Decimal, `0x` or `0b`. A leading 0 makes it octal in MARS, but not in SPIM.
pub fn integer(number: Lexeme, dialect: Option<Dialect>) -> Result<i64, Diagnostic> {
    let digits = number.token.text;
    let value = match digits.strip_prefix("0b") {
        Some(bits) => i64::from_str_radix(bits, 2).ok(),
        None => parse_integer(digits),
    };
    let value = value.ok_or_else(|| {
        Diagnostic::new(number.span(), format!("`{}` is not a whole number", number.shown()))
            .help("write `12`, `-3` or `0x1F`; fractions belong in `.float`, `.double` and `li.s`")
    })?;
    let octal = digits.strip_prefix('0').and_then(|digits| i64::from_str_radix(digits, 8).ok());
    match (octal, dialect) {
        (Some(octal), Some(Dialect::Mars)) => Ok(octal),
        (Some(octal), None) if octal != value => {
            let message = format!("`{}` is {octal} in MARS, but {value} in SPIM", number.shown());
            Err(Diagnostic::new(number.span(), message)
                .help("drop the leading 0, or choose with `--dialect mars` or `--dialect spim`"))
        }
        _ => Ok(value),
    }
}

/// The value of a number that has a point or an exponent, or of any decimal if one `is_wanted`.
pub fn fraction(number: Lexeme, is_wanted: bool) -> Option<f64> {
    let digits = number.token.text;
    (is_wanted || digits.contains(['.', 'e', 'E'])).then(|| digits.parse().ok())?
}

pub fn character(quoted: Lexeme) -> Result<Word, Diagnostic> {
    let content = unescape(quoted, None)?;
    let mut characters = content.chars().map(text::latin1);
    match (characters.next(), characters.next()) {
        (Some(only), None) => Ok(only as Word),
        _ => Err(Diagnostic::new(quoted.span(), "single quotes hold exactly one character")
            .help("a string takes double quotes, and belongs after `.asciiz`")),
    }
}

/// The bytes between the quotes, just as the file has them.
pub fn string(quoted: Lexeme, dialect: Option<Dialect>) -> Result<Vec<u8>, Diagnostic> {
    Ok(text::to_bytes(&unescape(quoted, dialect)?))
}

fn unescape(quoted: Lexeme, dialect: Option<Dialect>) -> Result<String, Diagnostic> {
    let (quote, mut rest) = quoted.token.text.split_at(1);
    let mut content = String::with_capacity(rest.len());
    while let Some((plain, escaped)) = rest.split_once('\\') {
        content.push_str(plain);
        let mut characters = escaped.chars();
        match (octal_escape(escaped, quote), characters.next()) {
            (Some(byte), _) => {
                content.push_str(&text::from_bytes(&[byte]));
                characters.nth(1);
            }
            (_, Some('n')) => content.push('\n'),
            (_, Some('t')) => content.push('\t'),
            (_, Some('r')) => content.push('\r'),
            (_, Some('b')) => content.push('\x08'),
            (_, Some('f')) => content.push('\x0c'),
            (_, Some('0')) => content.push('\0'),
            (_, Some(itself @ ('\\' | '"' | '\''))) => content.push(itself),
            (_, other) if dialect == Some(Dialect::Spim) => {
                content.extend(std::iter::once('\\').chain(other));
            }
            (_, other) => content.extend(other),
        }
        rest = characters.as_str();
    }
    let unclosed = || {
        Diagnostic::typographic(quoted.token).unwrap_or_else(|| {
            Diagnostic::new(quoted.span(), format!("the closing `{quote}` is missing"))
                .help("it must be on the same line; `\\n` stands for a line break")
        })
    };
    Ok(content + rest.strip_suffix(quote).ok_or_else(unclosed)?)
}

/// Three octal digits, as in `'\033'`. In a string, MARS reads `\0` and then two digits.
fn octal_escape(escaped: &str, quote: &str) -> Option<u8> {
    let digits = escaped.get(..3).filter(|digits| quote == "'" && !digits.starts_with('+'))?;
    u8::from_str_radix(digits, 8).ok()
}
