//! The parts of a line: `[label] MNEMONIC operands` or `name DIRECTIVE value`.
//!
//! Columns mean nothing and labels have no colon, so a first word that is no mnemonic is a label.

use strum::VariantNames;
use syntax::{Diagnostic, Token, closest, parse_integer, text};

use crate::instruction::{Opcode, Reg};

#[derive(Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString, VariantNames)]
#[strum(serialize_all = "UPPERCASE", ascii_case_insensitive)]
pub enum Directive {
    Dc,
    Ds,
    Equ,
    Def,
}

pub struct Line<'a> {
    pub name: Option<Token<'a>>,
    pub body: Result<Body<'a>, Diagnostic>,
}

#[derive(Clone, Copy)]
pub enum Body<'a> {
    Empty,
    Instruction { opcode: Opcode, mnemonic: Token<'a>, operands: Token<'a> },
    Directive { directive: Directive, name: Token<'a>, value: Token<'a> },
}

pub fn is_name(word: &str) -> bool {
    word.chars().all(|c| c == '_' || text::latin1(c).is_alphanumeric())
        && !word.is_empty()
        && parse_integer(word).is_none()
}

pub fn is_separator(character: char) -> bool {
    character == ',' || text::is_blank(character)
}

pub fn skip_separators(text: Token) -> Token {
    text.split_while(is_separator).1
}

/// The first word, which is empty if there is none, and what follows it.
pub fn first_word(text: Token) -> (Token, Token) {
    skip_separators(text).split_while(|character| !is_separator(character))
}

impl<'a> Line<'a> {
    pub fn split(line: Token<'a>) -> Self {
        let (first, after_first) = first_word(line.trim());
        let (second, rest) = first_word(after_first);
        let has_register = second.text.parse::<Reg>().is_ok();
        let opcode =
            first.text.parse().ok().filter(|it: &Opcode| has_register || !it.is_extension());
        let named = |body| Self { name: Some(first), body };
        // A mnemonic may name data, and a directive's name may be a label: `add DC 1`, `JUMP def`.
        if let Ok(directive) = second.text.parse()
            && (opcode.is_none() || !rest.text.is_empty())
        {
            named(Ok(Body::Directive { directive, name: first, value: rest.trim() }))
        } else if let Some(opcode) = opcode {
            let body = Body::Instruction { opcode, mnemonic: first, operands: after_first };
            Self { name: None, body: Ok(body) }
        } else if let Ok(opcode) = second.text.parse() {
            named(Ok(Body::Instruction { opcode, mnemonic: second, operands: rest }))
        } else if first.text.starts_with(['#', '/', '*']) {
            let error = Diagnostic::new(first.span, "this is not how a comment starts");
            Self { name: None, body: Err(error.help("a comment starts with `;`")) }
        } else if second.text.is_empty() {
            Self { name: Some(first).filter(|it| !it.text.is_empty()), body: Ok(Body::Empty) }
        } else if lacks_label(first, second, rest) {
            Self { name: None, body: Err(unknown(first)) }
        } else {
            named(Err(unknown(second)))
        }
    }
}

fn keywords() -> impl Iterator<Item = &'static str> {
    Opcode::VARIANTS.iter().chain(Directive::VARIANTS).copied()
}

/// Whether the first word of a line without a known mnemonic was meant for one.
fn lacks_label(first: Token, second: Token, rest: Token) -> bool {
    let is_near_miss = |word: Token| closest(word.text, keywords()).is_some();
    second.text.parse::<Reg>().is_ok()
        || !second.text.starts_with(char::is_alphabetic)
        || rest.text.is_empty() && (is_near_miss(first) || !is_near_miss(second))
}

/// Whether it is an instruction of another assembler's that takes no operand.
pub fn is_foreign(word: Token) -> bool {
    ["HCF", "HLT", "IEXIT", "RET"].iter().any(|it| it.eq_ignore_ascii_case(word.text))
}

pub fn unknown(word: Token) -> Diagnostic {
    if let Ok(directive) = word.text.parse::<Directive>() {
        return Diagnostic::new(word.span, format!("`{directive}` has no name"))
            .help(format!("put one before it on the same line, as in `size {directive} 10`"));
    }
    let error = Diagnostic::unknown("instruction", word, keywords());
    match word.text.to_ascii_uppercase().as_str() {
        "RET" | "RETURN" => error.help("a function returns with `EXIT SP, =n`"),
        "MOV" | "MOVE" => error.help("`LOAD R1, R2` copies R2 to R1"),
        "CMP" => error.help("did you mean `COMP`?"),
        "HLT" | "HCF" | "IEXIT" | "ORG" => {
            error.help("this belongs to titomachine's dialect, which Titokone does not have")
        }
        _ => error,
    }
}
