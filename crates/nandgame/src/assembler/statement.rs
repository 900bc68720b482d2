//! Reads one line.

use strum::{Display, EnumIter, EnumString};
use syntax::{Diagnostic, Span, Token, text};

use super::report::quoted;
use super::{MAX_ARGUMENTS, MAX_NAME_BYTES, computation};
use crate::instruction::{Computation, Jump};

pub struct Statement<'a> {
    /// The line without its comment.
    pub code: Token<'a>,
    pub kind: Kind<'a>,
}

pub enum Kind<'a> {
    /// `A = number` or `A = name`
    Load(Token<'a>),
    /// With the place of the jump's mnemonic, if there is one.
    Compute(Computation, Option<Span>),
    Label(Token<'a>),
    Define {
        name: Token<'a>,
        value: Token<'a>,
    },
    Use {
        name: Token<'a>,
        key: MacroKey,
        arguments: Vec<Token<'a>>,
    },
    /// Reported when it is expanded, so that a saved game may hold unfinished levels.
    Invalid(Box<Diagnostic>),
}

pub enum Line<'a> {
    Statement(Kind<'a>),
    Begin { block: Block, name: Token<'a>, parameters: Vec<Token<'a>> },
    End(Block),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Block {
    Macro,
    Routine,
}

#[derive(Clone, Copy, Display, EnumIter, EnumString)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Keyword {
    Label,
    Define,
    Macro,
    EndMacro,
    Routine,
    EndRoutine,
}

/// The one spelling that `push.argument`, `Push_Arg` and `PUSH_ARG` share.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MacroKey(pub String);

impl MacroKey {
    pub fn of(name: &str) -> Self {
        let mut key = String::with_capacity(name.len());
        for part in name.split(['.', '_']) {
            key.push_str(if part.eq_ignore_ascii_case("argument") { "arg" } else { part });
            key.push('_');
        }
        key.pop();
        key.make_ascii_uppercase();
        Self(key)
    }
}

/// What a line holds before its comment, if anything.
pub fn code_of(line: Token) -> Option<Token> {
    let bytes = line.text.as_bytes();
    let is_comment = |&index: &usize| bytes[index] == b'#' || bytes[index..].starts_with(b"//");
    let code = line.split_at((0..bytes.len()).find(is_comment).unwrap_or(bytes.len())).0.trim();
    (!code.text.is_empty()).then_some(code)
}

pub fn parse(code: Token) -> Line {
    try_parse(code).unwrap_or_else(|error| {
        Line::Statement(Kind::Invalid(Box::new(Diagnostic::typographic(code).unwrap_or(error))))
    })
}

fn try_parse(code: Token) -> Result<Line, Diagnostic> {
    let (first, rest) = code.split_while(is_name_character);
    let rest = rest.trim();
    if !first.text.is_empty() && rest.text.starts_with(':') {
        return label(code).map(Line::Statement);
    }
    let is_instruction = !is_name(first.text)
        || (rest.text.is_empty() && first.text.parse::<Jump>().is_ok())
        || rest.text.contains(['=', ';']);
    let key = MacroKey::of(if is_name(first.text) { name(first)?.text } else { "" });
    if rest.text.contains(['=', ';']) && key.0.len() > 1 && !rest.text.starts_with(['=', ';']) {
        let message = format!("{} cannot share its line with `=` or `;`", quoted(first));
        let help = "write `DEFINE name number` without `=`, and start a comment with `#`";
        return Err(Diagnostic::new(code.span, message).help(help));
    }
    if is_instruction {
        return computation::parse(code).map(Line::Statement);
    }
    let Ok(keyword) = key.0.parse() else {
        let arguments = words(rest)?.into_iter().map(operand).collect::<Result<_, _>>()?;
        return Ok(Line::Statement(Kind::Use { name: first, key, arguments }));
    };
    let form = |form: &str| Diagnostic::new(code.span, format!("`{keyword}` is written `{form}`"));
    Ok(match (keyword, &words(rest)?[..]) {
        (Keyword::Label, [_] | [_, Token { text: ":", .. }]) => Line::Statement(label(rest)?),
        (Keyword::Label, _) => return Err(form("LABEL name")),
        (Keyword::Define, &[defined, value]) => {
            Line::Statement(Kind::Define { name: name(defined)?, value: operand(value)? })
        }
        (Keyword::Define, _) => return Err(form("DEFINE name number")),
        (Keyword::Macro, &[name, ref parameters @ ..]) => {
            Line::Begin { block: Block::Macro, name, parameters: parameters.to_vec() }
        }
        (Keyword::Macro, _) => return Err(form("MACRO name placeholders...")),
        (Keyword::Routine, &[name]) => {
            Line::Begin { block: Block::Routine, name, parameters: Vec::new() }
        }
        (Keyword::Routine, _) => return Err(form("ROUTINE name")),
        (Keyword::EndMacro, []) => Line::End(Block::Macro),
        (Keyword::EndRoutine, []) => Line::End(Block::Routine),
        (Keyword::EndMacro | Keyword::EndRoutine, _) => return Err(form(&keyword.to_string())),
    })
}

/// `name`, or `name:`
fn label(code: Token) -> Result<Kind, Diagnostic> {
    let (label, colon) = code.split_while(|character| character != ':');
    if colon.text.len() > 1 {
        let error = Diagnostic::new(colon.split_at(1).1.trim().span, "a label needs its own line");
        return Err(error.help("move this to the next line"));
    }
    Ok(Kind::Label(name(label.trim())?))
}

fn words(rest: Token) -> Result<Vec<Token>, Diagnostic> {
    // A definition has the macro's name before its placeholders.
    let words: Vec<Token> = rest.words(text::is_blank).take(MAX_ARGUMENTS + 2).collect();
    let Some(extra) = words.get(MAX_ARGUMENTS + 1) else { return Ok(words) };
    Err(Diagnostic::new(extra.span, format!("a macro takes at most {MAX_ARGUMENTS} arguments")))
}

pub fn is_name_character(character: char) -> bool {
    matches!(character, '_' | '.') || text::latin1(character).is_alphanumeric()
}

fn is_name(word: &str) -> bool {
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
