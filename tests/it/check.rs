//! What `check` says of its findings: their harm, their order, habits, and advice about C.

use rstest::rstest;
use serde_json::{Value, json};

use crate::command::{FAULT, FINDINGS, Sandbox};

fn findings(name: &str, text: &str, options: &str) -> Vec<Value> {
    let report =
        Sandbox::new().with(name, text).run(&format!("check {name} --json {options}")).json();
    report["findings"].as_array().unwrap().clone()
}

fn column(findings: &[Value], key: &str) -> Value {
    findings.iter().map(|finding| finding[key].clone()).collect()
}

/// `main` keeps 7 in `register` during a call of `callee`, and then does `after`.
fn across_a_call(register: &str, callee: &str, after: &str) -> String {
    format!("main: li {register}, 7\njal f\n{after}\nli $v0, 10\nsyscall\nf: {callee}\njr $ra")
}

#[rstest]
#[case::left_alone("$t0", "nop", "addiu $a0, $t0, 1", true)]
#[case::saved_and_restored(
    "$t0",
    "addiu $sp, $sp, -4; sw $t0, ($sp); li $t0, 1; lw $t0, ($sp); addiu $sp, $sp, 4",
    "addiu $a0, $t0, 1",
    true
)]
#[case::changed("$t0", "li $t0, 1", "addiu $a0, $t0, 1", false)]
#[case::clobbered_and_not_needed("$s0", "li $s0, 1", "nop", true)]
#[case::clobbered_and_needed("$s0", "li $s0, 1", "addiu $a0, $s0, 1", false)]
fn a_breach_does_harm_if_it_changes_a_value_that_is_used(
    #[case] register: &str,
    #[case] callee: &str,
    #[case] after: &str,
    #[case] is_harmless: bool,
) {
    let text = across_a_call(register, callee, after);
    assert_eq!(column(&findings("p.s", &text, ""), "harmless"), json!([is_harmless]));
    let allowed = Sandbox::new().with("p.s", text).run("check p.s --allow harmless");
    allowed.exits(if is_harmless { 0 } else { FINDINGS });
}

#[test]
fn harmful_findings_come_first() {
    let text = "main: li $t0, 1\nli $t1, 2\njal f\naddiu $a0, $t0, 1\naddiu $a0, $t1, 1\nli $v0, 10\nsyscall
        f: li $t1, 9\njr $ra";
    assert_eq!(column(&findings("p.s", text, ""), "line"), json!([5, 4]));
}

#[test]
fn a_habit_is_one_finding_with_a_count() {
    let calls: String = (0..4).map(|number| format!("jal f{number}\n")).collect();
    let functions: String = (0..4).map(|it| format!("f{it}: li $s{it}, 1\njr $ra\n")).collect();
    let text = format!("main: {calls}li $v0, 10\nsyscall\n{functions}");
    assert_eq!(column(&findings("p.s", &text, ""), "count"), json!([4]));
}

#[test]
fn one_word_under_popr_is_one_word_too_many() {
    let text = "CALL SP, f\nSVC SP, =HALT\nf PUSHR SP\nPUSH SP, =5\nPOPR SP\nEXIT SP, =0";
    let found = findings("p.k91", text, "");
    assert!(found[0]["message"].as_str().unwrap().contains("1 word too many"), "{found:?}");
    assert_eq!(column(&found, "line"), json!([5]));
}

#[test]
fn the_limit_on_open_calls_is_named() {
    let done =
        Sandbox::new().with("p.s", "main: jal again\nagain: nop\njal again").run("check p.s");
    done.tells("1048576 calls are open, which is the limit");
}

#[rstest]
fn an_overrun_in_c_is_told_in_c(#[values("mips-stack", "mips-o32", "riscv")] convention: &str) {
    let text = include_str!("../faults/frames/smash.c");
    let found = findings("smash.c", text, &format!("--convention {convention}"));
    assert_eq!(
        (column(&found, "line"), column(&found, "calls")),
        (json!([5]), json!([["victim(8)"]]))
    );
    assert!(found[0]["help"].as_str().unwrap().contains("outside its array"));
}

#[rstest]
fn an_unset_element_in_c_is_named(
    #[values("scope", "ttk91", "nandgame", "mips-stack", "mips-o32", "riscv")] convention: &str,
) {
    let text = "int f(void) {\n int a[3];\n a[0] = 1;\n return a[0] + a[2];\n}\nint main(void) { f(); return 0; }";
    let found = findings("p.c", text, &format!("--convention {convention}"));
    assert_eq!(column(&found, "message"), json!(["`f` uses `a[2]` before it has a value"]));
    assert_eq!(column(&found, "line"), json!([4]));
}

#[test]
fn a_missed_base_case_can_be_seen_in_the_outermost_calls() {
    let sandbox = Sandbox::new().with("p.s", include_str!("../faults/frames/missed_base_case.s"));
    sandbox.run("run p.s").exits(FAULT).tells("choose(2, 0)").tells("choose(1, -1)");
}

/// Counts down from 2, with every register saved. `mistake` is the line that is left out.
fn counting_down_without(mistake: usize) -> String {
    let lines = [
        "PUSH SP, =0",
        "PUSH SP, =2",
        "CALL SP, f",
        "POP SP, R1",
        "SVC SP, =HALT",
        "f NOP",
        "PUSHR SP",
        "LOAD R1, -2(FP)",
        "JZER R1, done",
        "SUB R1, =1",
        "PUSH SP, =0",
        "PUSH SP, R1",
        "CALL SP, f",
        "POP SP, R1",
        "done STORE R1, -3(FP)",
        "POPR SP",
        "EXIT SP, =1",
    ];
    let kept = |(number, line)| if number == mistake { "NOP" } else { line };
    (1..).zip(lines).map(kept).collect::<Vec<_>>().join("\n")
}

#[rstest]
#[case::nothing(0, json!([]))]
#[case::the_save(7, json!([16]))]
#[case::the_result_slot(11, json!([13]))]
#[case::the_argument(12, json!([13]))]
fn a_dropped_push_is_found_among_saved_registers(#[case] mistake: usize, #[case] lines: Value) {
    assert_eq!(column(&findings("p.k91", &counting_down_without(mistake), ""), "line"), lines);
}

#[rstest]
#[case::return_address("sw $ra, 4($sp)", "lw $ra, 8($sp)", "`$ra` is restored from a word")]
#[case::never_saved("nop", "lw $s0, 4($sp)", "restores `$s0` from a word that it was not saved in")]
fn a_restore_from_the_wrong_word_is_blamed(
    #[case] save: &str,
    #[case] restore: &str,
    #[case] message: &str,
) {
    let text = format!(
        "main: addiu $sp, $sp, -4; sw $0, ($sp); jal f; li $v0, 10; syscall
        f: addiu $sp, $sp, -8; {save}\n{restore}\naddiu $sp, $sp, 8; jr $ra"
    );
    let found = findings("p.s", &text, "");
    assert_eq!(column(&found, "line"), json!([3]));
    assert!(found[0]["message"].as_str().unwrap().contains(message), "{found:?}");
}

#[rstest]
#[case::passed_in_scratch("li $t1, 5", true)]
#[case::never_set("nop", false)]
fn a_value_that_nobody_set_does_harm(#[case] before: &str, #[case] is_harmless: bool) {
    let text = format!("main: {before}\njal f; li $v0, 10; syscall\nf: addiu $v0, $t1, 1; jr $ra");
    assert_eq!(column(&findings("p.s", &text, ""), "harmless"), json!([is_harmless]));
}

#[test]
fn a_call_that_takes_a_register_does_harm() {
    let text = "main: li t1, 5\ncall f\nli a7, 10\necall\nf: addi a0, t1, 1\nret";
    assert_eq!(column(&findings("p.s", text, ""), "harmless"), json!([false]));
}

#[test]
fn a_function_that_replaces_main_has_its_home_space() {
    let text = ".data\nformat: .asciiz \"\"\n.text\nmain: la $a0, format\nj f
        other: jal f\njr $ra\nf: sw $a0, 0($sp)\nli $v0, 0\njr $ra";
    assert_eq!(findings("p.s", text, ""), [] as [Value; 0]);
}

#[test]
fn an_array_at_the_callers_edge_may_be_reached_through_s0() {
    let text = "main: addi sp, sp, -8; sw zero, 0(sp); sw zero, 4(sp); mv a0, sp
        jal second; li a7, 10; ecall
        # @fn second(array)
        second: addi sp, sp, -4; sw s0, 0(sp); mv s0, a0
        lw a0, 4(s0)
        lw s0, 0(sp); addi sp, sp, 4; ret";
    assert_eq!(findings("p.s", &text.replace("; ", "\n"), ""), [] as [Value; 0]);
}

#[test]
fn the_registers_that_one_function_never_saves_are_one_finding() {
    let text = across_a_call("$s1", "li $s0, 1\nli $s1, 1\nli $s2, 1", "addiu $a0, $s1, 1");
    let found = findings("p.s", &text, "");
    let message = "`f` changes `$s0`, `$s1` and `$s2`, and does not restore them";
    assert_eq!(column(&found, "message"), json!([message]));
    assert_eq!((&found[0]["line"], &found[0]["harmless"]), (&json!(7), &json!(false)));
}

#[test]
fn a_callee_that_pops_too_little_is_blamed_at_its_return() {
    let text = "main: addi $sp, $sp, -4\nli $t0, 5\nsw $t0, 0($sp)\njal f\nli $v0, 10\nsyscall
        f: lw $v0, 0($sp)\njr $ra";
    let file = "extends = 'mips-o32'\nargument_registers = []\nremoves_arguments = 'callee'";
    let sandbox = Sandbox::new().with("p.s", text).with("c.toml", file);
    let found = &sandbox.run("check p.s --convention c.toml --json").json()["findings"][0];
    assert_eq!((&found["rule"], &found["line"]), (&json!("stack-balance"), &json!(8)));
}

#[test]
fn an_overrun_into_home_space_is_found() {
    let text = "int f(int n) {\nint a[4];\nfor (int i = 0; i < n; i++) a[i] = n;\nreturn a[0];\n}
        int main(void) { return f(COUNT) - COUNT; }";
    let lines = |count| column(&findings("p.c", &text.replace("COUNT", count), ""), "line");
    assert_eq!((lines("4"), lines("7")), (json!([]), json!([3])));
}

#[rstest]
#[case::argc_and_argv("bne a0, t0, out\nlw t1, 4(a1)", 0)]
#[case::two_numbers("bne a0, t0, out\nadd t1, a1, a1", 1)]
fn main_may_pass_on_the_arguments_of_a_run_that_has_none(#[case] body: &str, #[case] count: usize) {
    let text = format!("main: jal f\nli a7, 10\necall\nf: li t0, 5\n{body}\nout: ret");
    assert_eq!(findings("p.s", &text, "").len(), count);
}

#[test]
fn a_return_by_jalr_is_told_to_use_jr() {
    let text = "main: jal f\nli a7, 10\necall\nf: jalr ra";
    let done = Sandbox::new().with("p.s", text).run("check p.s").exits(FINDINGS);
    assert!(done.text().contains("return with `jr`"));
}

#[rstest]
#[case::too_late("jal g\nsw ra, 0(sp)\nli t0, 0\nlw ra, 0(sp)")]
#[case::one_byte("sb ra, 0(sp)\njal g\nlb ra, 0(sp)")]
fn a_save_that_fails_is_not_said_to_be_missing(#[case] body: &str) {
    let text = format!(
        "main: jal f\nli a7, 10\necall\nf: addi sp, sp, -4\n{body}\naddi sp, sp, 4\nret\ng: ret"
    );
    let message = findings("p.s", &text, "")[0]["message"].to_string();
    assert!(message.contains("before an `sw` stored it in the frame"), "{message}");
}

#[rstest]
#[case::keeps_its_convention("s0", json!([]))]
#[case::relies_on_scratch("t0", json!(["stale-register"]))]
fn a_call_may_be_made_by_hand(#[case] register: &str, #[case] rules: Value) {
    let text = format!(
        "main: li {register}, 1\nla ra, back\nj f\nback: addi a0, {register}, 1\nli a7, 10\necall\nf: ret"
    );
    assert_eq!(column(&findings("p.s", &text, ""), "rule"), rules);
}

#[test]
fn a_function_that_another_runs_on_into_is_no_mere_label() {
    let text = "main: li $a0, 2; jal f; li $v0, 10; syscall
        f: li $v0, 1
        go: addi $sp, $sp, -4; sw $ra, ($sp); blez $a0, out; addi $a0, $a0, -1; jal go
        out: lw $ra, ($sp); addi $sp, $sp, 4; jr $ra";
    assert_eq!(column(&findings("p.s", text, ""), "rule"), json!(["missing-return"]));
    assert_eq!(findings("p.s", text, "--allow missing-return"), [] as [Value; 0]);
}

/// What `check` prints, on either stream. In `text`, `|` ends a line.
fn report(text: &str) -> String {
    let done = Sandbox::new().with("p.s", text.replace('|', "\n")).run("check p.s");
    done.text() + &done.stderr
}

const CALLS_F: &str = "main: li a0, 2|jal f|li a7, 10|ecall";

#[rstest]
#[case::too_small(
    "addi sp, sp, -8|sw ra, 8(sp)|addi sp, sp, 8",
    "the frame has 8 bytes after this"
)]
#[case::wrong_sign(
    "addi sp, sp, 8|sw ra, 4(sp)|addi sp, sp, -8",
    "`sp` 8 bytes above where the call began"
)]
#[case::freed(
    "addi sp, sp, -4|sw s0, 0(sp)|addi sp, sp, 4|lw s0, 0(sp)",
    "the frame is freed here"
)]
#[case::never_made("sw ra, 0(sp)", "has no frame on this path")]
#[case::counted_in_words("addi sp, sp, -8|sw ra, 1(sp)", "the stack counts in bytes")]
fn an_access_past_the_frame_is_told_with_its_size(#[case] body: &str, #[case] said: &str) {
    let report = report(&format!("{CALLS_F}|f: {body}|ret"));
    assert!(report.contains(said), "{report}");
}

#[rstest]
#[case::single(
    "fcvt.s.w fs0, a0|fdiv.s fs0, fs0, fs0|fneg.s fs0, fs0",
    "returns with -1.0 in `fs0`"
)]
#[case::double("fcvt.d.w fs0, a0", "returns with 2.0 in `fs0`")]
fn a_finding_shows_a_float_as_one(#[case] body: &str, #[case] said: &str) {
    let report = report(&format!("{CALLS_F}|f: {body}|ret"));
    assert!(report.contains(said), "{report}");
}

#[rstest]
#[case::branch_to_the_end("f: bgtz a0, done|ret|done:", 5)]
#[case::empty_base_case(
    "f: li t0, 0|bne a0, t0, more|more: addi sp, sp, -4|sw ra, 0(sp)|addi a0, a0, -1|jal f\
    |lw ra, 0(sp)|addi sp, sp, 4|ret",
    6
)]
#[case::called_base_case(
    "f: bgtz a0, more|jal base|more: addi sp, sp, -4|sw ra, 0(sp)|addi a0, a0, -1|jal f\
    |lw ra, 0(sp)|addi sp, sp, 4|ret|base: ret",
    6
)]
fn a_missing_return_is_found_behind_a_branch(#[case] function: &str, #[case] line: u32) {
    let found = findings("p.s", &format!("{CALLS_F}|{function}").replace('|', "\n"), "");
    assert_eq!(column(&found, "rule"), json!(["missing-return"]));
    assert_eq!(column(&found, "line"), json!([line]));
}

#[test]
fn a_recursion_through_an_inner_label_skips_the_prologue() {
    let report = report(&format!(
        "{CALLS_F}|f: addi sp, sp, -4|sw ra, 0(sp)|bnez a0, more|j done|more: addi a0, a0, -1|jal more\
        |done: lw ra, 0(sp)|addi sp, sp, 4|ret"
    ));
    assert!(report.contains("a call skips the first 4 instructions of `f`"), "{report}");
}

#[rstest]
#[case::riscv("sw 8(sp), ra|ecall", "`sw t0, 4(sp)`")]
#[case::mips("sw 8($sp), $ra|syscall", "`sw $t0, 4($sp)`")]
fn a_store_with_its_operands_turned_round(#[case] text: &str, #[case] said: &str) {
    assert!(report(text).contains(said), "{}", report(text));
}

#[rstest]
#[case::bare_label("done", Some("`f` runs on into `g`"))]
#[case::tail_call("g", None)]
#[case::by_its_other_name("g_prologue", None)]
fn a_branch_to_the_next_function(#[case] label: &str, #[case] said: Option<&str>) {
    let report = report(&format!(
        "main: jal g|li a0, 1|jal f|li a7, 10|ecall|f: bnez a0, {label}|ret|done:|g:|g_prologue: ret"
    ));
    assert!(report.contains(said.unwrap_or("no findings")), "{report}");
}

#[test]
fn a_jump_for_a_call_is_found_where_functions_are_declared() {
    let text = ".ent main\nmain: j f\nli $v0, 10\nsyscall\n.end main\nf: li $v0, 1\njr $ra";
    assert_eq!(column(&findings("p.s", text, "--dialect spim"), "line"), json!([2]));
}

#[test]
fn copied_padding_is_no_part_of_a_floating_result() {
    let text = "struct padded { double d; int i; };
        double copied(void) {
            struct padded a, b;
            a.d = 1; a.i = 1;
            b = a;
            return b.d;
        }
        int main(void) { return copied() != 1; }";
    assert_eq!(json!(findings("p.c", text, "--convention mips-o32")), json!([]));
}

/// `deep` leaves return addresses, and `fill` values, where the array of `last` then lies.
fn large_frames(last: &str) -> String {
    format!(
        "int deep(int n) {{ return n ? deep(n - 1) + 1 : 0; }}
        int fill(int n) {{ int a[3000]; for (int i = 0; i < n; i++) a[i] = 1; return a[n - 1]; }}
        int last(int k) {{ {last} }}
        int main(void) {{ return deep(700) + fill(3000) + last(1500) != 702; }}"
    )
}

#[rstest]
#[case::set("int b[3000]; b[k] = 1; return b[k];", json!([]))]
#[case::unset("int b[3000]; b[0] = 1; return b[k] > 0;", json!([3]))]
#[case::set_in_the_last_round(
    "for (int i = 0; ; i++) { int b[3000]; if (i) return b[k] > 0; b[k] = 1; }",
    json!([3])
)]
fn a_large_frame_keeps_nothing_of_earlier_ones(
    #[case] last: &str,
    #[case] lines: Value,
    #[values("mips-o32", "mips-stack", "riscv", "ttk91", "scope", "nandgame")] convention: &str,
) {
    let found = findings("p.c", &large_frames(last), &format!("--convention {convention}"));
    assert_eq!(column(&found, "line"), lines);
}
