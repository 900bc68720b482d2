//! What numbers, characters and strings stand for.

use convention::Rank;
use syntax::{Diagnostic, text};

use crate::limits;
use crate::token::Token;

#[derive(Clone, Copy, Debug)]
pub enum Number {
    /// Its type is the first, from `rank` up, that holds it and has a sign that it allows.
    Integer {
        value: u64,
        rank: Rank,
        may_be_signed: bool,
        may_be_unsigned: bool,
    },
    Float(f32),
    Double(f64),
}

pub fn number(token: &Token) -> Result<Number, Diagnostic> {
    let text = token.text.to_ascii_lowercase();
    let (radix, rest) = match text.as_bytes() {
        [b'0', b'x', ..] => (16, &text[2..]),
        [b'0', b'b', ..] => (2, &text[2..]),
        [b'0', ..] => (8, &text[..]),
        _ => (10, &text[..]),
    };
    let error = || Diagnostic::new(token.span, format!("{} is not a number", token.quoted()));
    if rest.contains(['.', if radix == 16 { 'p' } else { 'e' }]) {
        if text.ends_with('l') {
            return Err(limits::lacks(token.span, "`long double`").help("leave the `L` out"));
        }
        return floating(&text).ok_or_else(error);
    }
    let end = rest.find(|digit: char| !digit.is_digit(radix)).unwrap_or(rest.len());
    let (digits, suffix) = rest.split_at(end);
    let rank = match suffix {
        _ if digits.is_empty() || token.text.contains("lL") || token.text.contains("Ll") => {
            return Err(error());
        }
        "" | "u" => Rank::Int,
        "l" | "ul" | "lu" => Rank::Long,
        "ll" | "ull" | "llu" => Rank::LongLong,
        _ if radix == 8 && suffix.starts_with(['8', '9']) => {
            return Err(error().help("a leading 0 makes a number octal; leave it out"));
        }
        _ => return Err(error()),
    };
    let Ok(value) = u64::from_str_radix(digits, radix) else {
        return Err(Diagnostic::new(token.span, "this constant does not fit in 64 bits"));
    };
    let is_unsigned = suffix.contains('u');
    let may_be_unsigned = is_unsigned || radix != 10;
    Ok(Number::Integer { value, rank, may_be_signed: !is_unsigned, may_be_unsigned })
}

fn floating(text: &str) -> Option<Number> {
    match (text.strip_prefix("0x"), text.strip_suffix('f')) {
        (None, None) => text.parse().ok().map(Number::Double),
        (None, Some(text)) => text.parse().ok().map(Number::Float),
        (Some(text), None) => hexadecimal(text).map(Number::Double),
        (Some(_), Some(text)) => hexadecimal(&text[2..]).map(|it| Number::Float(it as f32)),
    }
}

/// `1.8p3`, which is 12.
fn hexadecimal(text: &str) -> Option<f64> {
    let (digits, exponent) = text.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u128::from_str_radix(&[whole, fraction].concat(), 16).ok()?;
    let exponent = exponent.parse::<i32>().ok()?.saturating_sub(4 * fraction.len() as i32);
    // In two halves, since the whole power may be too small for a double.
    Some(mantissa as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2))
}

pub fn is_wide(token: &Token) -> bool {
    token.text.starts_with('L')
}

/// The value of a constant such as `'a'`. Several characters make one number, as in gcc.
pub fn character(token: &Token) -> Result<i32, Diagnostic> {
    match codes(token, is_wide(token))?[..] {
        [] => Err(Diagnostic::new(token.span, "there is no character between these quotes")
            .help("a space is `' '`, and the end of a string is `'\\0'`")),
        [.., code] if is_wide(token) => Ok(code as i32),
        [code] => Ok(i32::from(code as i8)),
        ref several => Ok(several.iter().fold(0, |all, &code| all << 8 | code as i32)),
    }
}

/// What stands between the quotes: bytes, or whole characters if it is wide.
pub fn codes(token: &Token, is_wide: bool) -> Result<Vec<u32>, Diagnostic> {
    let opening = token.text.find(['"', '\'']).unwrap_or(0);
    let mut rest = &token.text[opening + 1..token.text.len() - 1];
    let mut codes = Vec::new();
    loop {
        let (plain, escape) = rest.split_once('\\').unwrap_or((rest, ""));
        push_text(&mut codes, plain, is_wide);
        let Some(letter) = escape.chars().next() else { return Ok(codes) };
        let after = &escape[letter.len_utf8()..];
        let (start, radix, most) = match letter {
            '0'..='7' => (escape, 8, 3),
            'x' => (after, 16, usize::MAX),
            'u' => (after, 16, 4),
            'U' => (after, 16, 8),
            _ => {
                push_text(&mut codes, &escaped(letter).to_string(), is_wide);
                rest = after;
                continue;
            }
        };
        let length = start.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        let code = u32::from_str_radix(&start[..length], radix).ok();
        match (letter, code, code.and_then(char::from_u32)) {
            ('u' | 'U', _, Some(named)) => push_text(&mut codes, &named.to_string(), is_wide),
            ('0'..='7' | 'x', Some(code), _) => {
                codes.push(if is_wide { code } else { code & 0xff })
            }
            _ => {
                let message = format!("`\\{letter}` needs the hexadecimal code of a character");
                return Err(Diagnostic::new(token.span, message).help("a backslash is `\\\\`"));
            }
        }
        rest = &start[length..];
    }
}

fn escaped(letter: char) -> char {
    match letter {
        'a' => '\x07',
        'b' => '\x08',
        'e' | 'E' => '\x1b',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        itself => itself,
    }
}

fn push_text(codes: &mut Vec<u32>, plain: &str, is_wide: bool) {
    if is_wide {
        codes.extend(plain.chars().map(text::latin1).map(u32::from));
    } else {
        codes.extend(text::to_bytes(plain).into_iter().map(u32::from));
    }
}
