//! Names and numbers.

use syntax::{Diagnostic, Token, text};

use super::MAX_NAME_BYTES;
use super::report::quoted;

pub fn is_name_character(character: char) -> bool {
    matches!(character, '_' | '.') || text::latin1(character).is_alphanumeric()
}

pub fn is_name(word: &str) -> bool {
    !matches!(word, "" | "A" | "D")
        && !word.starts_with(|first: char| first.is_ascii_digit())
        && word.chars().all(is_name_character)
}

pub fn name(word: Token) -> Result<Token, Diagnostic> {
    let problem = match word.text {
        long if long.len() > MAX_NAME_BYTES => format!("is over {MAX_NAME_BYTES} bytes long"),
        fine if is_name(fine) => return Ok(word),
        "A" | "D" => "is a register, so it cannot be a name".into(),
        _ => "is not a name".into(),
    };
    let error = Diagnostic::new(word.span, format!("{} {problem}", quoted(word)));
    Err(error.help("a name has letters, digits, `_` and `.`, and does not start with a digit"))
}

/// A word that is a number or a name. Which of them `xAB` is depends on what gets declared.
pub fn operand(word: Token) -> Result<Token, Diagnostic> {
    if is_name(word.text) || word.text.len() > MAX_NAME_BYTES {
        return name(word);
    }
    if number(word.text).is_some() {
        return Ok(word);
    }
    let help = match word.text {
        "A" | "D" | "*A" => "a macro cannot be given a register; `PUSH_D` pushes D",
        listed if listed.contains(',') => "separate arguments by blanks, without commas",
        _ => "numbers look like `31`, `0x1F` or `0b11111`",
    };
    let message = format!("{} is neither a number nor a name", quoted(word));
    Err(Diagnostic::new(word.span, message).help(help))
}

/// `31`, `0x1F`, `x1F`, `0b1_1111` or `b11111`. One too large for the type gives its largest value.
pub fn number(word: &str) -> Option<i64> {
    let (radix, digits) = match word.as_bytes() {
        [b'0', b'x' | b'X', digits @ ..] | [b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', b'b' | b'B', digits @ ..] | [b'b' | b'B', digits @ ..] => (2, digits),
        _ => return syntax::parse_integer(word),
    };
    let mut digits = digits.iter().filter(|&&digit| digit != b'_').peekable();
    digits.peek()?;
    digits.try_fold(0_i64, |value, &digit| {
        let digit = char::from(digit).to_digit(radix)?;
        Some(value.saturating_mul(radix.into()).saturating_add(digit.into()))
    })
}
