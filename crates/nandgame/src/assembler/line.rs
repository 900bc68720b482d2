//! Reads one line.

use syntax::{Diagnostic, Token, text};

use super::report::quoted;
use super::statement::{Block, Keyword, Kind, Line, MacroKey};
use super::word::{is_name, is_name_character, name, operand};
use super::{MAX_ARGUMENTS, computation};
use crate::instruction::Jump;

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
