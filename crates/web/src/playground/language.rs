//! Telling a program's language from its text. People paste or open a program without choosing
//! one, and often because it has mistakes.

use suite::{ISAS, Isa, LoadError, Settings};
use syntax::Source;

pub const C: &str = "c";

/// More than these, and the text is not taken to be for that machine.
const MOST_MISTAKES: usize = 10;
const LEAST_LINES_PER_MISTAKE: usize = 3;

pub fn extension_of(language: &str) -> &'static str {
    Isa::named(language).map_or(C, |isa| isa.backend.extensions[0])
}

/// Of machines that fit equally well, `present` is taken.
pub fn likeliest(text: &str, present: &str) -> Option<&'static str> {
    let lines = text.lines().filter(|line| !line.trim().is_empty()).count();
    let most = MOST_MISTAKES.min(lines / LEAST_LINES_PER_MISTAKE);
    let mut fitting = Vec::new();
    for isa in ISAS {
        if let Some(count) = mistakes(text, isa).filter(|&count| count <= most) {
            fitting.push((count, isa.backend.name));
        }
    }
    match fitting.into_iter().min_by_key(|&(count, name)| (count, name != present)) {
        Some((_, name)) => Some(name),
        None => looks_like_c(text).then_some(C),
    }
}

/// None if the text holds nothing for this machine.
fn mistakes(text: &str, isa: &'static Isa) -> Option<usize> {
    let source = Source::new(format!("program.{}", extension_of(isa.backend.name)), text);
    match suite::load(vec![source], &Settings { isa: Some(isa), ..Settings::default() }) {
        Ok(program) => (!program.listing().instructions.is_empty()).then_some(0),
        Err(LoadError::Rejected { errors, .. }) => Some(errors.len()),
        Err(_) => None,
    }
}

/// The compiler stops early in a text that is not C, so its errors cannot be counted. But no line of
/// assembly ends a block, unless it quotes C in a comment.
fn looks_like_c(text: &str) -> bool {
    let mut code = text.lines().filter_map(|line| line.split("//").next()).map(str::trim);
    code.any(|line| line.ends_with('}') && !line.contains('#') && !line.starts_with(';'))
}
