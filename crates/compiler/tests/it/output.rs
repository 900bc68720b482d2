//! The output as teaching material.

use convention::Part;
use rstest::rstest;

use crate::{CONVENTIONS, try_compile};

const TWICE: &str = "int twice(int *p) {\n    int t = *p;\n    return twice(p) + t;\n}";

/// The instructions under the comment that quotes `line`, with nothing but single blanks.
fn code_under(line: &str, target: &str) -> String {
    let assembly = try_compile(TWICE, target).unwrap().assembly;
    let after = assembly.lines().skip_while(|text| !text.ends_with(line)).skip(1);
    let code = after.map(|text| text.split(['#', ';', '/']).next().unwrap());
    let instructions = code.take_while(|code| !code.is_empty());
    let tidy = |code: &str| code.split_whitespace().collect::<Vec<_>>().join(" ");
    instructions.map(tidy).collect::<Vec<_>>().join("; ")
}

#[rstest]
#[case("scope", "get_scope 1; load; set_scope 0")]
#[case("ttk91", "LOAD R1,@twice_p(FP); STORE R1,twice_t(FP)")]
#[case("nandgame", "PUSH_ARG 0; PUSH_MEMORY; POP_LOCAL 0")]
#[case("mips-stack", "lw $a0, 4($fp); lw $a0, 0($a0); sw $a0, -4($fp)")]
#[case("mips-o32", "lw $s0, 0($a0)")]
fn each_convention_reaches_its_variables_in_its_own_way(#[case] target: &str, #[case] code: &str) {
    assert_eq!(code_under("2: int t = *p;", target), code);
}

#[test]
fn the_calling_sequence_is_marked_as_it_is_counted() {
    for target in CONVENTIONS {
        let compiled = try_compile(TWICE, target).unwrap();
        for (text, origin) in compiled.assembly.lines().zip(&compiled.lines) {
            let marks = [
                (" set-up: ", Part::SetUp),
                (" prologue: ", Part::Prologue),
                (" epilogue: ", Part::Epilogue),
                (" clean-up: ", Part::CleanUp),
            ];
            let marked = marks.into_iter().find(|(mark, _)| text.contains(mark));
            assert_eq!(marked.map_or(Part::Body, |(_, part)| part), origin.part, "{text}");
        }
        assert!(
            compiled.assembly.contains(" set-up: ") && compiled.assembly.contains(" epilogue: ")
        );
    }
}

#[rstest]
#[case("ttk91", "; @fn add(*a, n) locals(t[2]) void\nc_add ")]
#[case("mips-o32", "# @fn add(*a=$a0, n=$a1) locals(t[2]=0) void\nc_add:")]
fn a_renamed_function_keeps_its_c_name_for_frames(#[case] target: &str, #[case] head: &str) {
    let text = "void add(int *a, int n) { int t[2]; *a = n; }";
    assert!(try_compile(text, target).unwrap().assembly.contains(head));
}

#[test]
fn quoted_c_is_plain_ascii() {
    let assembly = try_compile("int main() { /* ä \x1b[2J */ }", "mips-o32").unwrap().assembly;
    assert!(assembly.contains("# 1: int main() { /* ? ?[2J */ }"));
}

#[test]
fn a_struct_is_copied_through_a_pointer_that_is_loaded_once() {
    let text = "struct s { int a[5]; } g; struct s get(void) { return g; }";
    let assembly = try_compile(text, "mips-o32").unwrap().assembly;
    let loads = assembly.lines().filter(|it| it.contains("lw") && it.ends_with("result_pointer"));
    // Once for the copy, and once as the result.
    assert_eq!(loads.count(), 2);
}

#[rstest]
#[case::line_marker("# 40 \"other.c\" 2\n_Static_assert(__LINE__ == 40, \"\");")]
#[case::digraph("%:define JOIN(a, b) a %:%: b\n_Static_assert(JOIN(1, 2) == 12, \"\");")]
fn rare_forms_of_the_preprocessor_are_obeyed(#[case] text: &str) {
    assert_eq!(try_compile(text, "mips-o32").err(), None);
}
