//! Reads one instruction: `destinations = calculation ; jump`.

use strum::IntoEnumIterator;
use syntax::{Diagnostic, Token, text};

use super::report::quoted;
use super::statement::Kind;
use super::word::{self, is_name_character};
use crate::instruction::{Calculation, Computation, Destinations, Jump};

pub fn parse(code: Token) -> Result<Kind, Diagnostic> {
    match code.text.parse() {
        Ok(Jump::Jmp) => return Ok(Kind::Compute(Computation::JMP, Some(code.span))),
        Ok(jump) => {
            let error = Diagnostic::new(code.span, format!("`{jump}` needs a value to test"));
            return Err(error.help(format!("write `D ; {jump}` to test D")));
        }
        Err(_) => {}
    }
    let (assignment, mnemonic) = match split(code, ';') {
        Some((assignment, mnemonic)) => (assignment, Some(mnemonic)),
        None => (code, None),
    };
    let (destinations, right) = match split(assignment, '=') {
        Some((left, right)) => (destinations(left)?, right),
        None => (Destinations::NONE, assignment),
    };
    let jump = mnemonic.map(jump).transpose()?;
    let can_load = destinations == Destinations::A && jump.is_none();
    match calculation(right.text) {
        Some((Calculation::Zero | Calculation::One, _)) | None if can_load && is_word(right) => {
            Ok(Kind::Load(word::operand(right)?))
        }
        Some((calculation, reads_memory)) => {
            let computation = Computation { destinations, calculation, reads_memory, jump };
            Ok(Kind::Compute(computation, mnemonic.map(|mnemonic| mnemonic.span)))
        }
        None => Err(impossible(right, code)),
    }
}

/// The trimmed parts on either side of the first `separator`.
fn split(code: Token, separator: char) -> Option<(Token, Token)> {
    let (before, rest) = code.split_at(code.text.find(separator)?);
    Some((before.trim(), rest.split_at(1).1.trim()))
}

fn is_word(token: Token) -> bool {
    let unsigned = token.text.strip_prefix('-').filter(|rest| word::number(rest).is_some());
    !token.text.is_empty() && unsigned.unwrap_or(token.text).chars().all(is_name_character)
}

fn destinations(left: Token) -> Result<Destinations, Diagnostic> {
    let mut found = Destinations::NONE;
    let mut words =
        left.words(|character| character == ',' || text::is_blank(character)).peekable();
    while let Some(word) = words.next() {
        let is_spaced = word.text == "*" && words.next_if(|next| next.text == "A").is_some();
        let written = if is_spaced { "*A" } else { word.text };
        let Some(&(_, one)) = Destinations::NAMED.iter().find(|(name, _)| *name == written) else {
            let help = match word.text {
                "a" | "d" | "*a" => "registers are written in upper case",
                "M" | "*" => "the word in RAM at address A is written `*A`",
                _ => "to store D in a variable, write `A = name` and then `*A = D`",
            };
            let message = format!("only `A`, `D` and `*A` can be assigned, not {}", quoted(word));
            return Err(Diagnostic::new(word.span, message).help(help));
        };
        found = found.and(one);
    }
    if found == Destinations::NONE {
        return Err(Diagnostic::new(left.span, "`A`, `D` or `*A` is missing before the `=`"));
    }
    Ok(found)
}

fn jump(mnemonic: Token) -> Result<Jump, Diagnostic> {
    mnemonic.text.parse().map_err(|_| {
        let known: Vec<String> = Jump::iter().map(|jump| jump.to_string()).collect();
        let mut error = match mnemonic.text {
            "" => Diagnostic::new(mnemonic.span, "a jump is missing after the `;`"),
            _ => Diagnostic::unknown("jump", mnemonic, &known),
        };
        error.help.get_or_insert_with(|| {
            format!("the jumps are {}; a comment starts with `#`", known.join(", "))
        });
        error
    })
}

/// The calculation that `written` spells, and whether it has `*A` for `A`.
fn calculation(written: &str) -> Option<(Calculation, bool)> {
    const LONGEST: usize = "D+*A".len();
    let mut tight: String =
        written.chars().filter(|&character| !text::is_blank(character)).take(LONGEST + 1).collect();
    let star = tight.find('*').filter(|&star| tight[star..].starts_with("*A"));
    if let Some(star) = star {
        tight.remove(star);
    }
    Some((tight.parse().ok()?, star.is_some()))
}

fn impossible(right: Token, code: Token) -> Diagnostic {
    if right.text.is_empty() {
        return Diagnostic::new(code.span, "this instruction has no calculation")
            .help("an instruction looks like `D = D + A`, `D ; JEQ` or `JMP`");
    }
    let error =
        Diagnostic::new(right.span, format!("the processor cannot calculate {}", quoted(right)));
    let shown = text::excerpt(right.text, 40);
    error.help(if calculation(&right.text.to_ascii_uppercase()).is_some() {
        "registers are written in upper case".into()
    } else if calculation(&right.text.replace('M', "*A").replace('!', "~")).is_some() {
        "the word in RAM at address A is written `*A`, and bitwise not is `~`".into()
    } else if right.text.starts_with('@') {
        format!("load a constant with `A = {}`", &shown[1..])
    } else if is_word(right) {
        format!("a constant can only go to A, in an instruction of its own: `A = {shown}`")
    } else {
        let known: Vec<String> = Calculation::iter().map(|known| known.to_string()).collect();
        format!("it can do {}, each also with `*A` for `A`", known.join(" "))
    })
}
