//! Mistakes that only a function's code shows, each beside the correct programs that look like it.

use rstest::rstest;
use serde_json::Value;

use crate::command::Sandbox;

/// The rule and the line of each finding. In `text`, `|` ends a line.
fn findings(name: &str, text: &str, options: &str) -> Vec<(String, u64)> {
    let sandbox = Sandbox::new().with(name, text.replace('|', "\n"));
    let report = sandbox.run(&format!("check {name} --json {options}")).json();
    let brief = |it: &Value| (it["rule"].as_str().unwrap().into(), it["line"].as_u64().unwrap());
    report["findings"].as_array().unwrap().iter().map(brief).collect()
}

#[track_caller]
fn check(name: &str, text: &str, expected: Option<(&str, u64)>) {
    let expected = expected.map(|(rule, line)| (rule.to_owned(), line));
    assert_eq!(findings(name, text, ""), Vec::from_iter(expected));
}

/// `f(first, 4)`, whose body starts on line 9.
fn ttk91_call(first: i32, body: &str) -> String {
    format!(
        "PUSH SP,=0|PUSH SP,={first}|PUSH SP,=4|CALL SP,f|POP SP,R1|OUT R1,=CRT|SVC SP,=HALT|f NOP|{body}|EXIT SP,=2"
    )
}

const ADDS_UP: &str = "PUSHR SP|LOAD R1,-3(FP)|more JZER R1,done|LOAD R2,-4(FP)|ADD R2,-2(FP)\
    |STORE R2,-4(FP)|SUB R1,=1|JUMP more|done POPR SP";

#[rstest]
#[case::in_a_loop(3, ADDS_UP, None)]
#[case::in_no_round(0, ADDS_UP, None)]
#[case::by_name(3, "r EQU -4|PUSHR SP|LOAD R1,r(FP)|ADD R1,-3(FP)|STORE R1,r(FP)|POPR SP", None)]
#[case::for_an_argument(
    3,
    "PUSHR SP|LOAD R1,-4(FP)|ADD R1,-2(FP)|STORE R1,-4(FP)|POPR SP",
    Some(("uninitialised", 10))
)]
fn a_result_may_be_built_in_its_slot(
    #[case] first: i32,
    #[case] body: &str,
    #[case] expected: Option<(&str, u64)>,
) {
    check("p.k91", &ttk91_call(first, body), expected);
}

#[rstest]
#[case::one_is_unused("", Some(("outside-frame", 13)))]
#[case::both_are_used("|ADD R1,-3(FP)", None)]
fn two_names_for_one_argument(#[case] more: &str, #[case] expected: Option<(&str, u64)>) {
    let body = format!(
        "a EQU -2|b EQU -2|PUSHR SP|LOAD R1,a(FP)|ADD R1,b(FP){more}|STORE R1,-4(FP)|POPR SP"
    );
    check("p.k91", &ttk91_call(3, &body), expected);
}

#[rstest]
#[case::the_local("1", None)]
#[case::the_saved_pointer("0", Some(("outside-frame", 13)))]
#[case::the_saved_register("2", Some(("outside-frame", 13)))]
#[case::an_argument("-2", None)]
fn a_read_that_misses_its_local(#[case] offset: &str, #[case] expected: Option<(&str, u64)>) {
    let body = format!(
        "ADD SP,=1|PUSH SP,R1|LOAD R1,-3(FP)|STORE R1,1(FP)|LOAD R1,{offset}(FP)|STORE R1,-4(FP)\
        |POP SP,R1|SUB SP,=1"
    );
    check("p.k91", &ttk91_call(3, &body), expected);
}

#[rstest]
#[case::taken_from_a_register("OUT R1,=CRT", Some(("stack-balance", 5)))]
#[case::left_to_be_looked_at("NOP", None)]
#[case::popped_later("OUT R1,=CRT|POP SP,R1", None)]
#[case::read_in_place("LOAD R1,@SP|OUT R1,=CRT", None)]
fn a_result_that_main_leaves(#[case] after: &str, #[case] expected: Option<(&str, u64)>) {
    let text = ttk91_call(3, "STORE R1,-4(FP)").replace("POP SP,R1|OUT R1,=CRT", after);
    check("p.k91", &text, expected);
}

#[rstest]
#[case::sound("PUSH_ARG 0|POP_LOCAL 0|PUSH_LOCAL 0", None)]
#[case::more_than_it_needs("PUSH_ARG 0|PUSH_ARG 0", None)]
#[case::pops_its_local("PUSH_ARG 0|POP_LOCAL 0|POP_D|PUSH_ARG 0", Some(("stack-balance", 9)))]
#[case::returns_its_local("PUSH_ARG 0|POP_LOCAL 0", Some(("stack-balance", 9)))]
#[case::moves_sp_itself("A = 2|D = A|A = SP|*A = D + *A|POP_D|POP_D|PUSH_ARG 0", None)]
#[case::pushes_by_arithmetic("A = 1|A = A - 1|*A = *A + 1|POP_D|PUSH_ARG 0", None)]
#[case::pushes_on_one_path(
    "PUSH_ARG 0|IF_GOTO two|GOTO on|two:|PUSH_VALUE 1|on:|POP_D|PUSH_ARG 0",
    None
)]
#[case::two_names_and_no_word_unused("DEFINE x 0|DEFINE y 0|PUSH_ARG x|PUSH_ARG y|ADD", None)]
fn nandgame_pops_only_what_it_has_pushed(
    #[case] body: &str,
    #[case] expected: Option<(&str, u64)>,
) {
    let text = format!("INIT_STACK|PUSH_VALUE 3|CALL f 1|PRINT|STOP|FUNCTION f 1|{body}|RETURN");
    check("p.nand", &text, expected);
}

#[rstest]
#[case::after_a_call("call f|print|print|end|f: put_stack 1|return", Some(("stack-balance", 3)))]
#[case::with_no_calls("print|end", None)]
fn the_scope_vms_main_program_pops_too_much(
    #[case] text: &str,
    #[case] expected: Option<(&str, u64)>,
) {
    check("p.scope", text, expected);
}

/// What follows the recursive call starts on line 14.
#[rstest]
#[case::reloaded("lw a1, 4(sp)|mul a0, a0, a1", None)]
#[case::argument_lost("mul a0, a0, a1", Some(("stale-register", 14)))]
#[case::change_undone("addi a1, a1, 1|mul a0, a0, a1", None)]
#[case::second_result("add a0, a0, a1|li a1, 7", None)]
#[case::wrong_register("lw t0, 4(sp)|mul t0, a0, t0", Some(("uninitialised", 15)))]
#[case::second_register("lw t0, 4(sp)|mul a1, a0, t0", Some(("uninitialised", 15)))]
#[case::by_way_of_another("lw t0, 4(sp)|mul t0, a0, t0|mv a0, t0", None)]
#[case::restored_over("lw t0, 4(sp)|mul a0, a0, t0|lw a0, 0(sp)", Some(("uninitialised", 15)))]
#[case::only_restored("lw a0, 0(sp)", None)]
#[case::overwritten("lw a0, 0(sp)|mul a0, a0, a0", Some(("uninitialised", 14)))]
#[case::moved_first("mv t0, a0|lw a0, 0(sp)|mul a0, a0, t0", None)]
#[case::squared("mul a0, a0, a0", None)]
#[case::not_wanted("lw a0, 0(sp)|lw t0, 4(sp)|mul a0, a0, t0", None)]
fn a_recursion_loses_a_value(#[case] after: &str, #[case] expected: Option<(&str, u64)>) {
    let text = format!(
        "main: li a0, 2|li a1, 3|jal f|li a7, 10|ecall\
        |f: bnez a1, more|ret\
        |more: addi sp, sp, -12|sw ra, 8(sp)|sw a1, 4(sp)|sw a0, 0(sp)|addi a1, a1, -1|jal f\
        |{after}|lw ra, 8(sp)|addi sp, sp, 12|ret"
    );
    check("p.s", &text, expected);
}

/// What lies between the two recursive calls starts on line 14.
#[rstest]
#[case::reloaded("sw a0, 4(sp)|lw a0, 0(sp)|addi a0, a0, -2", None)]
#[case::not_reloaded("sw a0, 4(sp)|addi a0, a0, -2", Some(("stale-register", 15)))]
#[case::moved("mv t0, a0|addi a0, a0, -1|sw t0, 4(sp)", Some(("stale-register", 15)))]
#[case::nested_on_purpose("sw zero, 4(sp)|addi a0, a0, -1", None)]
fn a_result_is_taken_for_the_argument(
    #[case] between: &str,
    #[case] expected: Option<(&str, u64)>,
) {
    let text = format!(
        "main: li a0, 3|jal fib|li a7, 10|ecall\
        |fib: li t0, 2|bge a0, t0, more|li a0, 1|ret\
        |more: addi sp, sp, -12|sw ra, 8(sp)|sw a0, 0(sp)|addi a0, a0, -1|jal fib\
        |{between}|jal fib|lw t0, 4(sp)|add a0, a0, t0|lw ra, 8(sp)|addi sp, sp, 12|ret"
    );
    check("p.s", &text, expected);
}

#[rstest]
#[case::saves_in_the_top_word(
    "p.s",
    "main: addiu $sp, $sp, -8|jal f|f: sw $fp, 0($sp)|sw $ra, -4($sp)|move $fp, $sp\
    |subu $sp, $sp, 16|spin: b spin",
    "--convention mips-minijava"
)]
#[case::is_given_a_stack(
    "p.k91",
    "PUSH SP,=900|CALL SP,f|f LOAD SP,-2(FP)|spin JUMP spin|EXIT SP,=1",
    ""
)]
fn a_long_run_is_not_blamed_on_what_is_only_unusual(
    #[case] name: &str,
    #[case] text: &str,
    #[case] options: &str,
) {
    assert_eq!(findings(name, text, &format!("--max-steps 100 {options}")), []);
}

#[test]
fn a_lab_tells_why_an_answer_is_wrong() {
    let lab = "name = 'f'\n[[case]]\nname = 'three'\ncall = 'f'\nargs = [1, 3]\nreturns = 6";
    let text = "f: bnez a1, more|ret|more: addi sp, sp, -4|sw ra, 0(sp)|addi a1, a1, -1|jal f\
        |mul a0, a0, a1|lw ra, 0(sp)|addi sp, sp, 4|ret";
    let sandbox = Sandbox::new().with("lab.toml", lab).with("f.s", text.replace('|', "\n"));
    assert!(
        sandbox.run("test lab.toml f.s").text().contains("`a1` is used after a recursive call")
    );
}
