//! What is refused, and how.

use callframe_compiler::Target;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use rstest::rstest;
use strum::IntoEnumIterator;

use crate::{assert_one_error, in_main, try_compile};

#[rstest]
#[case("float y = 1; x = y;", "floating-point types")]
#[case("x = 1.5;", "floating-point numbers")]
#[case("unsigned int y;", "integer types other than `int` (`unsigned`)")]
#[case("for (long i = 0; i < 3; i++) x++;", "(`long`)")]
#[case("x = 10u;", "`unsigned` and `long` constants")]
#[case("const int y = 1;", "qualifiers")]
#[case("static int y;", "storage classes")]
#[case("size_t y = 0;", "the type `size_t`")]
#[case("struct point { int x; } q; q.x = 1;", "structs")]
#[case("switch (x) { case 1: break; default: x = 2; }", "switch")]
#[case("again: x++;", "labels and `goto`")]
#[case("goto end;", "`goto`")]
#[case("x = x & 1;", "bitwise operators")]
#[case("x = ~x;", "bitwise operators")]
#[case("x <<= 1;", "shifts")]
#[case("x = sizeof(a);", "`sizeof`")]
#[case("x = (int)x;", "casts")]
#[case("int m[2][2]; m[0][0] = 1;", "multi-dimensional arrays")]
#[case("int b[x];", "variable-length arrays")]
#[case("int b[2] = {[1] = 2};", "designated initialisers")]
#[case("int **q;", "pointers to pointers")]
#[case("int *b[2];", "arrays of pointers")]
#[case("int (*g)(int) = f;", "function pointers")]
#[case("void *q;", "`void` pointers")]
#[case("printf(\"hello\\n\");", "`printf` with the format")]
#[case("scanf(\"%d %d\", &x, p);", "`scanf` with the format")]
#[case("while (scanf(\"%d\", &x) == 1) x++;", "the result of `printf` or `scanf`")]
#[case("puts(\"hi\");", "strings")]
#[case("putchar(10);", "library functions")]
#[case("p = malloc(4);", "the heap")]
#[case("while (true) x++;", "Boolean constants")]
#[case("int pää = 1;", "letters outside ASCII")]
fn statements_outside_the_subset_name_the_feature(#[case] statements: &str, #[case] feature: &str) {
    let errors = try_compile(&in_main(statements), Target::MipsO32).unwrap_err();
    assert!(errors[0].contains(feature), "{errors:?}");
    let is_named = |error: &String| error.starts_with("2: this subset of C does not support");
    assert!(errors.iter().all(is_named), "{errors:?}");
}

#[rstest]
#[case("#include <stdlib.h>", "the header `<stdlib.h>`")]
#[case("#define TWICE(x) (2 * (x))\nint f(void) { return TWICE(2); }", "function-like macros")]
#[case("#pragma once", "`#pragma`")]
#[case("typedef int word;", "type definitions")]
#[case("enum colour { RED, GREEN };\nint x = RED;", "enumerations")]
#[case("int f(int n, ...);", "variadic")]
#[case("int main(int count) { return 0; }", "parameters of `main`")]
#[case("int main(int argc, char **argv) { return 0; }", "`char`")]
#[case("main() { return 0; }", "without a return type")]
#[case("int x; int x = 1;", "declaring a global twice")]
fn files_outside_the_subset_name_the_feature(#[case] text: &str, #[case] feature: &str) {
    assert_one_error(text, Target::Scope, feature);
}

#[rstest]
#[case("x = 1\nx = 2;", "2: a `;` is missing")]
#[case("x = (1 + ;", "expected an expression, found `;`")]
#[case("if (x { x = 1; }", "expected `)`")]
#[case("if (x) {", "has no `}`")]
#[case("x = y + 1;", "unknown variable `y`")]
#[case("x = 09;", "is not a number")]
#[case("x = 5 – 1;", "en dash")]
#[case("x = 1; /* open", "comment never ends")]
#[case("printf(\"%d\\n, x);", "string never ends")]
#[case("int y; int y;", "`y` is defined twice")]
#[case("x = f(1, 2);", "`f` takes 1 argument, but this call has 2")]
#[case("x = v();", "its call has no value")]
#[case("x(1);", "is a variable, not a function")]
#[case("int g(void); g();", "never defined")]
#[case("int f(int *n);", "differs from its definition")]
#[case("x = p;", "this is a pointer")]
#[case("scanf(\"%d\", x);", "a pointer is needed")]
#[case("p = p + p;", "cannot combine")]
#[case("x[0] = 1;", "cannot be indexed")]
#[case("x + 1 = 2;", "a variable is needed")]
#[case("a = p;", "as a whole")]
#[case("int b[1] = {1, 2};", "too many values")]
#[case("int b[0];", "a length of 1 or more")]
#[case("break;", "not inside a loop")]
#[case("return;", "must return an `int`")]
fn one_mistake_gives_one_error(#[case] statements: &str, #[case] message: &str) {
    assert_one_error(&in_main(statements), Target::Ttk91, message);
}

#[test]
fn every_error_is_reported_in_one_run() {
    let errors = try_compile(&in_main("x = ;\nx = y;\nbreak;"), Target::Scope).unwrap_err();
    assert_eq!(errors.iter().map(|error| &error[..1]).collect::<Vec<_>>(), ["2", "3", "4"]);
}

#[rstest]
#[case("int f(int n) { if (n) return 1; }", 1)]
#[case("int f(int n) { while (1) if (n) break; }", 1)]
#[case("int f(int n) { if (n) return 1; else return 2; }", 0)]
#[case("int f(int n) { while (1) if (n--) return 1; }", 0)]
#[case("int f(int n) { do return 1; while (n); }", 0)]
#[case("void f(void) {}", 0)]
fn a_path_without_a_return_is_warned_of(#[case] function: &str, #[case] warnings: usize) {
    let compiled = try_compile(&format!("{function} int main() {{}}"), Target::Scope).unwrap();
    assert_eq!(compiled.warnings.len(), warnings);
}

#[rstest]
fn a_file_without_main_compiles_with_a_warning(
    #[values("", "int f(void) { return 1; }")] text: &str,
) {
    for target in Target::iter() {
        assert!(try_compile(text, target).unwrap().warnings[0].message.contains("no `main`"));
    }
}

const SOUND: &str =
    "int a [ 3 ] = { 1 } , * p = a ; int f ( int n , int * q ) { return n ? q [ n -- ] : 0 ; }
    int main ( ) { int x = 1 ; for ( ; x < 3 && ! * p ; x ++ ) if ( x ) a [ x ] += f ( x , & x ) ;
    else do x = - x / 2 ; while ( 0 ) ; }";

proptest! {
    #![proptest_config(ProptestConfig { cases: 2_000, rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn damaged_programs_compile_or_get_a_placed_error(
        edits in prop::collection::vec((any::<Index>(), any::<Index>()), 1..4),
        target in select(Target::iter().collect::<Vec<_>>()),
    ) {
        let mut words: Vec<_> = SOUND.split(' ').collect();
        let strays = ["", "\n#define", "\n", "\"", "'", "/*", "\\", "ä", "2147483647", "void", "NULL", "scanf"];
        let spare = [&words[..], &strays].concat();
        for (place, word) in edits {
            *place.get_mut(&mut words) = *word.get(&spare);
        }
        match try_compile(&words.join(" "), target) {
            Ok(compiled) => prop_assert_eq!(compiled.lines.len(), compiled.assembly.lines().count()),
            Err(errors) => prop_assert!(!errors.is_empty()),
        }
    }
}
