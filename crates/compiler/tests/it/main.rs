//! The compiler on its own. What its output does is tested where the machines are, from the
//! workspace's `tests/`.

mod errors;
mod limits;
mod output;

use callframe_compiler::{Compiled, Target, compile};
use syntax::{Diagnostic, FileId, Source, Sources};

/// Each error is given as "LINE: message".
fn try_compile(text: &str, target: Target) -> Result<Compiled, Vec<String>> {
    let sources = Sources::from(Source::new("test.c", text));
    let describe = |error: &Diagnostic| {
        format!("{}: {}", sources.line_number(error.span().unwrap()), error.message)
    };
    compile(&sources, FileId(0), target).map_err(|errors| errors.iter().map(describe).collect())
}

#[track_caller]
fn assert_one_error(text: &str, target: Target, part: &str) {
    let errors = try_compile(text, target).err().unwrap_or_default();
    assert!(matches!(&errors[..], [only] if only.contains(part)), "{errors:?} should say {part:?}");
}

/// A program with these statements in `main`, on line 2.
fn in_main(statements: &str) -> String {
    format!(
        "int x, a[3], *p; int f(int n) {{ return n; }} void v(void) {{}} int main(void) {{\n{statements}\n}}"
    )
}
