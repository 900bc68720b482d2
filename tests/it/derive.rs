//! `conventions --from`: the file that a model answer gives must be fit to grade a class by.

mod round_trips;

use machine::Convention;
use machine::convention::Key;
use rstest::rstest;
use suite::read_convention;
use syntax::Source;

use crate::command::{FINDINGS, Sandbox};
use crate::conventions::{case, extending};
use crate::library::convention;

/// The mistake is one of a student in that course.
#[rstest]
#[case("callee_saves_all.s", "lw    $a0, 0($sp)", "li $a0, 1")]
#[case("cool_callee_frame.s", "lw    $fp, 12($sp)", "nop")]
#[case("decaf_caller_pops.s", "move  $sp, $fp", "nop")]
fn a_model_answer_gives_a_file_that_it_keeps_and_a_mistake_breaks(
    #[case] file: &str,
    #[case] right: &str,
    #[case] wrong: &str,
) {
    let sandbox = Sandbox::new()
        .with("model.s", case(file))
        .with("student.s", case(file).replace(right, wrong));
    let derived = sandbox.run("conventions --from model.s").exits(0).stdout;
    let sandbox = sandbox.with("ours.toml", derived);
    sandbox.run("check model.s --convention ours.toml").exits(0);
    sandbox.run("check student.s --convention ours.toml").exits(FINDINGS);
}

#[test]
fn a_model_answer_shows_its_own_registers() {
    let model =
        "main: li $t4, 20\njal twice\nmove $a0, $t5\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall
        twice: addu $t5, $t4, $t4\njr $ra";
    let derived = Sandbox::new().with("model.s", model).run("conventions --from model.s").exits(0);
    let derived = read_convention(&Source::new("ours.toml", derived.text())).unwrap();
    assert_eq!(derived.setting(Key::ArgumentRegisters), r#"["$t4"]"#);
    assert_eq!(derived.setting(Key::ResultRegisters), r#"["$t5"]"#);
}

/// Compares the keys that a run can show.
#[track_caller]
fn assert_derives(model: &str, wanted: &Convention) {
    let derived = Sandbox::new().with("model.s", model).run("conventions --from model.s").exits(0);
    let derived = read_convention(&Source::new("ours.toml", derived.text())).unwrap();
    for key in [
        Key::ArgumentRegisters,
        Key::PushOrder,
        Key::RemovesArguments,
        Key::Result,
        Key::CallerPushes,
        Key::CalleePushes,
        Key::FramePointer,
        Key::FramePointerOffset,
        Key::StackPointer,
    ] {
        assert_eq!(derived.setting(key), wanted.setting(key), "{key}");
    }
    assert_eq!(derived.home_words(), wanted.home_words());
    assert_eq!(derived.result_registers.first(), wanted.result_registers.first());
}

#[rstest]
#[case("mips-o32", "")]
#[case("mips-stack", "")]
#[case("mips-cool", "")]
#[case("mips-decaf", "")]
#[case("mips-minic", "")]
#[case("mips-minic-saves-all", "")]
#[case("mips-minijava", "")]
#[case("mips-stack-result", "")]
#[case("mips-callee-saves", "")]
#[case("mips-caller-saves", "")]
#[case("mips-o32", "argument_registers = ['$a0', '$a1']\nremoves_arguments = 'callee'")]
#[case("mips-o32", "argument_registers = []")]
#[case(
    "mips-o32",
    "argument_registers = ['$t0-$t2']\nresult_registers = ['$t9']\nhome_space = false"
)]
#[case("mips-o32", "argument_registers = []\nresult = 'slot_before_arguments'")]
#[case("mips-stack-result", "result = 'pushed'")]
#[case(
    "mips-stack-result",
    "result = 'pushed'\nremoves_arguments = 'callee'\npush_order = 'first_to_last'"
)]
#[case("mips-decaf", "push_order = 'first_to_last'")]
#[case("riscv", "")]
#[case("riscv", "argument_registers = ['a0-a2']\nremoves_arguments = 'callee'")]
fn compiled_code_gives_back_its_convention(#[case] base: &str, #[case] keys: &str) {
    let program = "int mix(int a, int b, int c, int d, int e, int f, int g, int h, int i) {
            return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i;
        }
        int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
        int main(void) { return fib(6) + mix(1, 1, 1, 1, 1, 1, 1, 1, 1) - 53; }";
    let sandbox = Sandbox::new()
        .with("p.c", program)
        .with("ours.toml", format!("extends = '{base}'\n{keys}"));
    let model = sandbox.run("compile p.c --target ours.toml").exits(0).text();
    assert_derives(&model, extending(base, keys));
}

const CALLEE_POPS: &str = "main: addi $sp, $sp, -4\nli $t0, 5\nsw $t0, 0($sp)\njal fact
    move $a0, $v0\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall
    fact: addi $sp, $sp, -4\nsw $ra, 0($sp)\nlw $t0, 4($sp)\nli $v0, 1\nblez $t0, out
    addi $t0, $t0, -1\naddi $sp, $sp, -4\nsw $t0, 0($sp)\njal fact
    lw $t0, 4($sp)\nmul $v0, $v0, $t0
    out: lw $ra, 0($sp)\naddi $sp, $sp, 8\njr $ra";

#[test]
fn a_model_answer_need_not_be_like_any_built_in_convention() {
    let keys = "argument_registers = []\nremoves_arguments = 'callee'";
    assert_derives(CALLEE_POPS, extending("mips-o32", keys));
}

#[test]
fn a_derived_file_says_what_is_assumed_and_which_lines_it_follows() {
    let done = Sandbox::new().with("model.s", CALLEE_POPS).run("conventions --from model.s");
    let file = done.exits(0).tells("line 23 returns with its caller's words popped").text();
    assert!(file.starts_with("# line 23 returns"));
    assert!(file.contains("does not settle this.\npush_order"));
    assert!(!file.contains("does not settle this.\nremoves_arguments"));
}

#[rstest]
#[case("lw $s0, 4($sp)", "preserved-register")]
#[case("lw $a0, 0($sp)", "stale-register")]
fn a_mistake_in_a_model_answer_is_not_taken_for_its_convention(
    #[case] dropped: &str,
    #[case] rule: &str,
) {
    let model = "main: li $a0, 6\njal fib\nmove $a0, $v0\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall
        fib: addi $sp, $sp, -12\nsw $ra, 8($sp)\nsw $s0, 4($sp)\nsw $a0, 0($sp)
        move $v0, $a0\nblt $a0, 2, out\naddi $a0, $a0, -1\njal fib\nmove $s0, $v0
        lw $a0, 0($sp)\naddi $a0, $a0, -2\njal fib\nadd $v0, $v0, $s0
        out: lw $s0, 4($sp)\nlw $ra, 8($sp)\naddi $sp, $sp, 12\njr $ra";
    assert_derives(model, convention("mips-o32"));
    let sandbox = Sandbox::new().with("model.s", model.replace(dropped, "nop"));
    sandbox.run("conventions --from model.s").exits(FINDINGS).tells(rule);
}

#[test]
fn a_derived_file_quotes_a_call_in_the_order_that_it_assumes() {
    let model = "main: addi $sp, $sp, -8\nli $t0, 7\nsw $t0, 4($sp)\nli $t0, 2\nsw $t0, 0($sp)
        jal minus\naddi $sp, $sp, 8\nmove $a0, $v0\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall
        minus: lw $t0, 4($sp)\nlw $t1, 0($sp)\nsub $v0, $t0, $t1\njr $ra";
    let file = Sandbox::new().with("m.s", model).run("conventions --from m.s").exits(0).text();
    assert!(file.contains("line 6 calls minus(2, 7); change it"), "{file}");
    assert!(file.contains("# Assumed: no function changes $a0-$a3, $t2-$t9, $s0-$s7"), "{file}");
}

#[test]
fn a_model_answer_without_results_leaves_them_where_they_usually_go() {
    let model = "main: addi $sp, $sp, -4\nli $t0, 7\nsw $t0, 0($sp)\njal show\naddi $sp, $sp, 4
        li $v0, 10\nsyscall\nshow: lw $a0, 0($sp)\nli $v0, 1\nsyscall\njr $ra";
    assert_derives(model, extending("mips-o32", "argument_registers = []"));
}

/// It pushes two arguments, and its function pops them.
const PASCAL: &str = "main: li $t0, 7; addiu $sp, $sp, -4; sw $t0, ($sp)
    li $t0, 2; addiu $sp, $sp, -4; sw $t0, ($sp)
    jal minus; move $a0, $v0; li $v0, 1; syscall; li $v0, 10; syscall
    minus: addiu $sp, $sp, -8; sw $ra, 4($sp); sw $fp, ($sp); addiu $fp, $sp, 8
    lw $v0, 4($fp); lw $t0, ($fp); sub $v0, $v0, $t0
    lw $fp, ($sp); lw $ra, 4($sp); addiu $sp, $sp, 16; jr $ra";

#[test]
fn a_guess_at_the_order_is_told_and_no_free_words_are_granted_unasked() {
    let done = Sandbox::new().with("model.s", PASCAL).run("conventions --from model.s").exits(0);
    assert!(done.stderr.contains("is not meant to call minus(2, 7), change `push_order`"));
    assert!(done.text().contains("words_beyond_stack = 0"));
}
