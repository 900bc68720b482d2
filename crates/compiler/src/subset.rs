//! Where the subset ends: the names of the features of C that it lacks, and its limits.

use syntax::{Diagnostic, Span, Token};

/// How deep statements and expressions may lie in one another. It bounds every recursion of ours.
pub const MAX_NESTING: u32 = 256;
/// How many tokens a file may have, those that macros give included.
pub const MAX_TOKENS: usize = 2_000_000;

/// The keywords that the subset has.
const KEYWORDS: &[&str] =
    &["int", "void", "if", "else", "while", "do", "for", "break", "continue", "return"];

pub fn lacks(span: Span, feature: &str) -> Diagnostic {
    Diagnostic::new(span, format!("this subset of C does not support {feature}"))
}

pub fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("this is nested deeper than the limit of {MAX_NESTING} levels"))
        .help("move the inner parts into variables or functions of their own")
}

pub fn is_keyword(word: Token) -> bool {
    KEYWORDS.contains(&word.text) || feature(word.text).is_some()
}

/// The error for a keyword or an operator that only full C has.
pub fn foreign(token: Token) -> Option<Diagnostic> {
    let (feature, help) = feature(token.text)?;
    Some(lacks(token.span, &format!("{feature} (`{}`)", token.text)).help(help))
}

/// The error for a name that the standard headers would have declared.
pub fn from_library(name: Token) -> Option<Diagnostic> {
    let (feature, help) = match name.text {
        "true" | "false" => ("Boolean constants", "write 1 for true and 0 for false"),
        "EOF" | "INT_MAX" | "INT_MIN" | "EXIT_SUCCESS" | "EXIT_FAILURE" | "RAND_MAX" => {
            ("the library's constants", "give the number a name with `#define`")
        }
        "FILE" | "stdin" | "stdout" | "stderr" => ("files", "use `printf` and `scanf`"),
        "malloc" | "calloc" | "realloc" | "free" => ("the heap", "use an array"),
        "puts" | "putchar" | "getchar" | "fprintf" | "fscanf" | "sprintf" | "sscanf" | "fflush"
        | "exit" | "abs" | "rand" | "assert" | "memset" | "memcpy" => {
            ("library functions", "the only ones are `printf` and `scanf`")
        }
        "asm" | "__asm__" | "__attribute__" => ("compiler extensions", "leave it out"),
        _ => return None,
    };
    Some(lacks(name.span, &format!("{feature} (`{}`)", name.text)).help(help))
}

fn feature(text: &str) -> Option<(&'static str, &'static str)> {
    Some(match text {
        "float" | "double" | "_Complex" => ("floating-point types", "use `int`"),
        "char" | "short" | "long" | "signed" | "unsigned" | "_Bool" => {
            ("integer types other than `int`", "use `int`")
        }
        "struct" | "." | "->" => ("structs", "use separate variables, or an array"),
        "union" => ("unions", "use separate variables"),
        "enum" => ("enumerations", "name each constant with `#define`"),
        "typedef" => ("type definitions", "write the type out"),
        "const" | "volatile" | "restrict" | "_Atomic" => ("type qualifiers", "leave the word out"),
        "static" | "extern" | "register" | "auto" | "_Thread_local" => {
            ("storage classes", "leave the word out; a value that outlives a call needs a global")
        }
        "inline" | "_Noreturn" | "_Alignas" => ("specifiers", "leave the word out"),
        "switch" | "case" | "default" => ("switch statements", "use `if` and `else if`"),
        "goto" => ("jumps to labels", "use a loop, `break` or `continue`"),
        "sizeof" | "_Alignof" | "_Generic" | "_Static_assert" => {
            ("compile-time operators", "give an array's length a name with `#define`")
        }
        "&" | "|" | "^" | "~" | "&=" | "|=" | "^=" => {
            ("bitwise operators", "use `&&`, `||` and `!` for conditions, or `/` and `%` for bits")
        }
        "<<" | ">>" | "<<=" | ">>=" => ("bitwise shifts", "multiply or divide by a power of two"),
        "..." => ("variadic functions", "pass an array and its length"),
        _ => return None,
    })
}
