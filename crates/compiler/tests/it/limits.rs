//! What a target can hold, and what the compiler can.

use callframe_compiler::Target::{self, *};
use rstest::rstest;
use strum::IntoEnumIterator;

use crate::{assert_one_error, in_main, try_compile};

#[rstest]
#[case(Nandgame, "32767", "32768")]
#[case(Nandgame, "-32768", "-32769")]
#[case(Nandgame, "181 * 181", "182 * 181")]
#[case(Ttk91, "2147483647", "2147483648")]
#[case(Scope, "-2147483647 - 1", "-2147483647 - 2")]
#[case(MipsO32, "0x7fffffff", "99999999999999999999999")]
fn a_constant_must_fit_the_word(#[case] target: Target, #[case] fits: &str, #[case] wider: &str) {
    try_compile(&format!("int x = {fits};"), target).unwrap();
    assert_one_error(&format!("int x = {wider};"), target, "does not fit");
}

#[rstest]
#[case(Scope, 2_559, 1_000_000)]
#[case(Ttk91, 32_000, 32_000)]
#[case(Nandgame, 7_680, 16_000)]
#[case(MipsStack, 1_000_000, 1_000_000)]
fn an_array_must_fit_the_memory(#[case] target: Target, #[case] global: u32, #[case] local: u32) {
    let both = |global, local| format!("int g[{global}]; int main() {{ int l[{local}]; }}");
    try_compile(&both(global, local), target).unwrap();
    assert_one_error(&both(global + 1, local), target, "the array `g` does not fit");
    assert_one_error(&both(global, local + 1), target, "the array `l` does not fit");
}

#[test]
fn code_must_fit_beside_the_data() {
    let text = format!("int big[31000]; {}", in_main(&"x++;".repeat(1_000)));
    assert_one_error(&text, Ttk91, "2: the program does not fit in the memory of TTK-91");
}

/// On a stack the size of WebAssembly's.
#[rstest]
#[case::parentheses("x = ", "(", "x", ")", ";")]
#[case::operands("x = ", "x - (", "x", ")", ";")]
#[case::signs("x = ", "- ", "x", "", ";")]
#[case::calls("x = ", "f(", "x", ")", ";")]
#[case::indices("x = ", "a[", "x", "]", ";")]
#[case::assignments("", "x += ", "x", "", ";")]
#[case::conditions("x = ", "x ? 1 : ", "x", "", ";")]
#[case::comparisons("x = ", "", "x", " < x", ";")]
#[case::blocks("", "if (x) {", "x++;", "}", "")]
#[case::loops("", "while (x) ", "x++;", "", "")]
fn nesting_is_compiled_or_refused_at_any_depth(
    #[case] start: &'static str,
    #[case] open: &'static str,
    #[case] core: &'static str,
    #[case] close: &'static str,
    #[case] end: &'static str,
) {
    let nest = move |depth| {
        in_main(&[start, &open.repeat(depth), core, &close.repeat(depth), end].concat())
    };
    let test = move || {
        for target in Target::iter() {
            try_compile(&nest(127), target).unwrap();
            let deepest = (127..260).rev().find(|&depth| try_compile(&nest(depth), target).is_ok());
            assert!(deepest <= Some(256));
        }
        assert_one_error(&nest(50_000), MipsO32, "deeper than the limit of 256");
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

#[rstest]
#[case::sum("x = x", " + x", ";")]
#[case::alternatives("x = x", " || x", ";")]
#[case::else_if("if (x) x++;", " else if (x) x--;", "")]
fn a_long_chain_is_not_nesting(#[case] start: &str, #[case] link: &str, #[case] end: &str) {
    let text = in_main(&[start, &link.repeat(10_000), end].concat());
    assert!(try_compile(&text, MipsO32).unwrap().lines.len() > 10_000);
}

#[test]
fn macros_cannot_expand_without_end() {
    let doubling = (1..60).map(|level| format!("#define M{level} M{0} M{0}\n", level - 1));
    assert_one_error(
        &(doubling.collect::<String>() + "M59"),
        Scope,
        "60: the program passes the limit",
    );
    try_compile("#define x x\nint x;", Scope).unwrap();
}
