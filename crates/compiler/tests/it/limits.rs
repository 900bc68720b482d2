//! What a machine can hold, and what the compiler can.

use callframe_compiler::Failure;
use rstest::rstest;

use crate::{CONVENTIONS, assert_one_error, in_main, outcome, try_compile, try_compile_all};

#[track_caller]
fn assert_sits_out(text: &str, convention: &str, part: &str) {
    match outcome(&[text], convention).0 {
        Err(Failure::DoesNotFit(reason)) => assert!(reason.message.contains(part), "{reason:?}"),
        other => panic!("{:?} should say {part:?}", other.err()),
    }
}

#[rstest]
#[case("32767", "32768")]
#[case("-32768", "-32769")]
#[case("181 * 181", "182 * 181")]
#[case("1 << 14", "1 << 15")]
fn a_constant_must_fit_the_word_of_nandgame(#[case] fits: &str, #[case] wider: &str) {
    try_compile(&format!("int x = {fits};"), "nandgame").unwrap();
    assert_sits_out(&format!("int x = {wider};"), "nandgame", "does not fit");
}

#[rstest]
#[case("ttk91", "double d = x;", "floating point")]
#[case("scope", "x = x * 1.5;", "floating point")]
#[case("scope", "x = sizeof(float);", "floating point")]
#[case("ttk91", "x = x < 10000000000;", "wider than the 32-bit word")]
#[case("nandgame", "long n = x;", "wider than the 16-bit word")]
fn a_machine_sits_out_of_what_it_cannot_compute(
    #[case] convention: &str,
    #[case] statements: &str,
    #[case] reason: &str,
) {
    assert_sits_out(&in_main(statements), convention, reason);
    try_compile(&in_main(statements), "riscv").unwrap();
}

#[test]
fn what_is_never_computed_needs_no_room_in_a_word() {
    let statements = "double half(double); typedef long long wide; x = (int)2.5 + (1LL << 40 > 0);";
    try_compile(&in_main(statements), "nandgame").unwrap();
}

#[test]
fn an_error_counts_for_more_than_what_does_not_fit() {
    assert_one_error(&in_main("double d = 1; x = y;"), "ttk91", "unknown variable");
}

#[rstest]
#[case("scope", 1_000_000, 1_000_000)]
#[case("ttk91", 32_000, 32_000)]
#[case("nandgame", 7_680, 16_000)]
#[case("mips-stack", 1_030_000, 1_030_000)]
fn an_array_must_fit_the_memory(#[case] convention: &str, #[case] global: u32, #[case] local: u32) {
    let both = |global, local| format!("int g[{global}]; int main() {{ int l[{local}]; }}");
    try_compile(&both(global, local), convention).unwrap();
    assert_sits_out(&both(global + 1, local), convention, "the array `g` does not fit");
    assert_sits_out(&both(global, local + 1), convention, "the array `l` does not fit");
    assert_one_error(&both(2_000_000_000, 1).replace("g[", "g[4]["), convention, "any machine");
}

#[test]
fn code_must_fit_beside_the_data() {
    let text = format!("int big[31000]; {}", in_main(&"x++;".repeat(1_000)));
    assert_sits_out(&text, "ttk91", "the program does not fit in the memory of TTK-91");
}

#[rstest]
#[case::parentheses("x = ", "(", "x", ")", ";")]
#[case::operands("x = ", "x - (", "x", ")", ";")]
#[case::signs("x = ", "- ", "x", "", ";")]
#[case::casts("x = ", "(char)", "x", "", ";")]
#[case::calls("x = ", "f(", "x", ")", ";")]
#[case::indices("x = ", "a[", "x", "]", ";")]
#[case::assignments("", "x += ", "x", "", ";")]
#[case::conditions("x = ", "x ? 1 : ", "x", "", ";")]
#[case::comparisons("x = ", "", "x", " < x", ";")]
#[case::blocks("", "if (x) {", "x++;", "}", "")]
#[case::loops("", "while (x) ", "x++;", "", "")]
#[case::fields("struct n { struct n *n; } *n = 0; n = ", "", "n", "->n", ";")]
#[case::braces("int y = ", "{", "1", "}", ";")]
#[case::declarators("int ", "(", "y", ")", ";")]
#[case::pointers("int ", "*", "y", "", ";")]
#[case::structs("", "struct { ", "int y;", "} y;", "")]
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
        for convention in CONVENTIONS {
            try_compile(&nest(127), convention).unwrap();
            let deepest =
                (127..260).rev().find(|&depth| try_compile(&nest(depth), convention).is_ok());
            assert!(deepest <= Some(256));
        }
        assert_one_error(&nest(50_000), "mips-o32", "deeper than the limit of 256");
    };
    // No more than the command line and the playground have.
    std::thread::Builder::new().stack_size(4 << 20).spawn(test).unwrap().join().unwrap();
}

#[rstest]
#[case::sum("x = x", " + x", ";")]
#[case::alternatives("x = x", " || x", ";")]
#[case::else_if("if (x) x++;", " else if (x) x--;", "")]
fn a_long_chain_is_not_nesting(#[case] start: &str, #[case] link: &str, #[case] end: &str) {
    let text = in_main(&[start, &link.repeat(10_000), end].concat());
    assert!(try_compile(&text, "mips-o32").unwrap().lines.len() > 10_000);
}

#[test]
fn macros_cannot_expand_without_end() {
    let doubling = (1..60).map(|level| format!("#define M{level} M{0} M{0}\n", level - 1));
    let text = doubling.collect::<String>() + "M59";
    assert_one_error(&text, "scope", "60: the program passes the limit");
    try_compile("#define x x\nint x;", "scope").unwrap();
}

#[test]
fn headers_cannot_include_each_other_without_end() {
    assert_one_error("#include \"self.h\"", "scope", "more than 64 deep");
    let twice = "#include \"once.h\"\n#include \"once.h\"\nstatic int f(void) { return one(); }";
    try_compile_all(&[twice, twice], "scope").unwrap();
}

#[test]
fn gcc_s_own_macros_describe_the_types() {
    let text = "#include <limits.h>\n#include <float.h>
        _Static_assert(__FLT_MAX__ == FLT_MAX && __FLT_MIN__ == FLT_MIN, \"\");
        _Static_assert(__DBL_MAX__ == DBL_MAX && __DBL_MIN__ == DBL_MIN, \"\");
        _Static_assert(__INT_MAX__ == ~0u >> 1 && __SHRT_MAX__ == SHRT_MAX, \"\");
        _Static_assert(__SIZEOF_INT__ * __CHAR_BIT__ == __WORD_BITS__, \"\");
        _Static_assert('\\E' == 27, \"\");";
    for convention in crate::CONVENTIONS {
        assert_eq!(try_compile(text, convention).err(), None, "{convention}");
    }
}
