//! Takes a player's macros, functions and shared constants out of the game's saved JSON.
//!
//! Each becomes a source of its own, such as `save.json (CALL)`, so that a message can show the
//! line as the game's editor does.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use syntax::{Diagnostic, FileId, Source, Sources, text};

use super::statement::Block;

/// What a source of a player's macros holds.
#[derive(Clone, Copy)]
pub enum Part {
    /// Whole definitions, as in a `.nand` file.
    Definitions,
    /// Only the body of one. Its level implies the rest.
    Body { block: Block, name: &'static str, parameters: &'static [&'static str] },
}

const LEVEL_PREFIX: &str = "NandGame:Levels:";
const CONSTANTS_LEVEL: &str = "SHARED_STACK_CONSTANTS";

/// Each level's id, and its macro's name and placeholders.
const MACROS: &[(&str, &str, &[&str])] = &[
    ("STACK_INIT", "INIT_STACK", &[]),
    ("STACK_PUSH_D", "PUSH_D", &[]),
    ("STACK_POP_D", "POP_D", &[]),
    ("STACK_POP_A", "POP_A", &[]),
    ("STACK_PUSH_VALUE", "PUSH_VALUE", &["value"]),
    ("STACK_PUSH_STATIC", "PUSH_STATIC", &["address"]),
    ("STACK_POP_STATIC", "POP_STATIC", &["address"]),
    ("STACK_PUSH_MEMORY", "PUSH_MEMORY", &[]),
    ("STACK_POP_MEMORY", "POP_MEMORY", &[]),
    ("STACK_ADD", "ADD", &[]),
    ("STACK_SUB", "SUB", &[]),
    ("STACK_NEG", "NEG", &[]),
    ("STACK_AND", "AND", &[]),
    ("STACK_OR", "OR", &[]),
    ("STACK_NOT", "NOT", &[]),
    ("STACK_EQ", "EQ", &[]),
    ("STACK_GT", "GT", &[]),
    ("STACK_LT", "LT", &[]),
    ("STACK_GOTO", "GOTO", &["label"]),
    ("STACK_IF_GOTO", "IF_GOTO", &["label"]),
    ("STACK_STOP", "STOP", &[]),
    ("STACK_PUSH_ARG", "PUSH_ARG", &["index"]),
    ("STACK_POP_ARG", "POP_ARG", &["index"]),
    ("STACK_PUSH_LOCAL", "PUSH_LOCAL", &["index"]),
    ("STACK_POP_LOCAL", "POP_LOCAL", &["index"]),
    ("CALL", "CALL", &["functionName", "argumentCount"]),
    ("FUNCTION", "FUNCTION", &["functionName", "localsCount"]),
    ("RETURN", "RETURN", &[]),
];

/// Each level's id, and its function's name.
const FUNCTIONS: &[(&str, &str)] = &[
    ("FUN_ADD", "add"),
    ("FUN_SUB", "sub"),
    ("FUN_NEGATE", "negate"),
    ("FUN_AND", "and"),
    ("FUN_OR", "or"),
    ("FUN_NOT", "not"),
    ("FUN_EQ", "equals"),
    ("FUN_GT", "greaterThan"),
    ("FUN_LT", "lessThan"),
    ("FUN_GETCHAR", "getChar"),
    ("FUN_PUTCHAR", "putChar"),
];

#[derive(Deserialize)]
struct Level {
    code: Option<String>,
    #[serde(default)]
    constants: Vec<Constant>,
}

#[derive(Deserialize)]
struct Constant {
    name: String,
    value: String,
}

pub fn is_one(file: &Source) -> bool {
    file.text().trim_start_matches(text::is_blank).starts_with(['{', '['])
}

/// Adds the parts of a saved game to `sources`.
pub fn unpack(
    file: &Source,
    sources: &mut Sources,
) -> Result<Vec<(FileId, Part)>, Vec<Diagnostic>> {
    let unreadable = |problem: String| {
        let problem = text::excerpt(&problem, 200);
        let message = format!("`{}` is not a saved game: {problem}", file.name());
        vec![Diagnostic::unplaced(message).help("export it again from the game's settings")]
    };
    let entries: HashMap<String, &RawValue> =
        serde_json::from_str(file.text()).map_err(|error| unreadable(error.to_string()))?;
    if !entries.keys().any(|key| key.starts_with("NandGame:")) {
        return Err(unreadable("none of its keys starts with `NandGame:`".into()));
    }
    let level = |id: &str| {
        let entry = entries.get(&format!("{LEVEL_PREFIX}{id}"));
        let level = entry.map_or(Ok(None), |raw| serde_json::from_str::<Option<Level>>(raw.get()));
        level.map_err(|error| unreadable(format!("in its level {id}, {error}")))
    };
    let mut parts = Vec::new();
    let mut add = |title: &str, text: String, part| {
        parts.push((sources.add(Source::new(format!("{} ({title})", file.name()), text)), part));
    };

    if let Some(level) = level(CONSTANTS_LEVEL)? {
        add("shared constants", level.constants.iter().map(define).collect(), Part::Definitions);
    }
    let macros = MACROS.iter().map(|&(id, name, parameters)| (id, Block::Macro, name, parameters));
    let functions = FUNCTIONS.iter().map(|&(id, name)| (id, Block::Routine, name, &[][..]));
    for (id, block, name, parameters) in macros.chain(functions) {
        if let Some(code) = level(id)?.and_then(|level| level.code) {
            add(name, code, Part::Body { block, name, parameters });
        }
    }
    Ok(parts)
}

/// One row of the game's table of constants, as one line.
fn define(Constant { name, value }: &Constant) -> String {
    let is_blank = name.trim().is_empty() || value.trim().is_empty();
    if is_blank { "\n".into() } else { format!("DEFINE {name} {value}\n") }
}
