//! Where the compiler ends: its limits, and the features that it lacks.

use syntax::{Diagnostic, Span};

/// How deep statements, expressions, types and macros may lie in one another. It bounds every
/// recursion of ours.
pub const MAX_NESTING: u32 = 256;
/// How many tokens a file may have, those that headers and macros give included.
pub const MAX_TOKENS: usize = 2_000_000;
pub const MAX_INCLUDE_DEPTH: u32 = 64;

pub fn lacks(span: Span, feature: &str) -> Diagnostic {
    Diagnostic::new(span, format!("this compiler does not support {feature}"))
}

pub fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("this is nested deeper than the limit of {MAX_NESTING} levels"))
        .help("move the inner parts into variables or functions of their own")
}

pub fn too_long(span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("the program passes the limit of {MAX_TOKENS} tokens here"))
        .note("what headers and macros give is counted too, and so is each character of a string")
}

/// The feature that a keyword or a standard header belongs to, if the compiler lacks it.
pub fn missing_feature(name: &str) -> Option<&'static str> {
    Some(match name {
        "_Complex" | "_Imaginary" | "complex.h" | "tgmath.h" => "complex numbers",
        "_Atomic" | "_Thread_local" | "__thread" | "threads.h" | "pthread.h" | "stdatomic.h" => {
            "threads"
        }
        "asm" | "__asm" | "__asm__" => "inline assembly",
        "_Alignas" => "choosing an alignment",
        "__int128" => "128-bit integers",
        "setjmp.h" => "`setjmp`",
        "signal.h" => "signals",
        "windows.h" | "dos.h" | "graphics.h" => "DOS and Windows",
        "iostream" | "cstdio" | "bits/stdc++.h" => "C++",
        _ => return None,
    })
}
