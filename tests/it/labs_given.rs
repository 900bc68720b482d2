//! The teacher's own files, and the mistakes that a lab shows by itself.

use rstest::rstest;

use crate::command::{FINDINGS, Sandbox, USAGE};
use crate::labs::fault;

#[test]
fn a_comment_does_not_replace_the_teachers_function() {
    fault("given.toml hijack.s").exits(FINDINGS).prints("check(6) returns 0, not 1");
}

#[test]
fn a_comment_does_not_outrank_the_students_own_label() {
    fault("fact.toml fn_comment_main.s").exits(0);
}

#[rstest]
#[case::a_local_label("check: li $v0, 1\njr $ra")]
#[case::a_global_label(".globl check\ncheck: li $v0, 1\njr $ra")]
#[case::in_capitals("CHECK: li $v0, 1\njr $ra")]
fn a_label_does_not_replace_the_teachers_function(#[case] own: &str) {
    let lab = "name = 'g'\ngiven = ['given.s']\n[[case]]\nname = 'a'\ncall = 'check'\nreturns = 1";
    let sandbox = Sandbox::new().with("lab.toml", lab).with("given.s", "check: j work");
    let sandbox = sandbox.with("a.s", format!("{own}\n.globl work\nwork: li $v0, 2\njr $ra"));
    sandbox.run("test lab.toml a.s").exits(FINDINGS).prints("actual:   returns 2");
}

const CALLS_TWICE: &str = "f: addiu $sp, $sp, -24\nsw $ra, 20($sp)\njal twice
    lw $ra, 20($sp)\naddiu $sp, $sp, 24\njr $ra\n";
const TWICE: &str = "twice: addu $v0, $a0, $a0\njr $ra\n";

/// A lab in which `f(4)` must be 8.
fn with_given(name: &str, given: &str) -> Sandbox {
    let lab = format!(
        "name = 'g'\ngiven = ['{name}']\n[[case]]\nname = 'a'\ncall = 'f'\nargs = [4]\nreturns = 8"
    );
    Sandbox::new().with("lab.toml", lab).with(name, given)
}

/// Another folder, with only the student's copy of the lab in it.
fn copied(sandbox: &Sandbox, lab: &str) -> Sandbox {
    let copy = sandbox.run(&format!("test {lab} --student-copy")).exits(0);
    Sandbox::new().with("lab.toml", copy.stdout)
}

#[rstest]
#[case::exported("g.s", &format!(".globl twice\n{TWICE}"))]
#[case::not_exported("g.s", TWICE)]
#[case::in_c("g.c", "int twice(int n) { return 2 * n; }")]
fn a_submission_calls_the_given_function_and_no_namesake(#[case] name: &str, #[case] given: &str) {
    let sandbox = with_given(name, given).with("a.s", CALLS_TWICE);
    sandbox.run("test lab.toml a.s").exits(0);
    copied(&sandbox, "lab.toml").with("a.s", CALLS_TWICE).run("test lab.toml a.s").exits(0);
    let sandbox = sandbox.with("a.s", format!("{CALLS_TWICE}twice: li $v0, 8\njr $ra"));
    sandbox.run("test lab.toml a.s").exits(FINDINGS).prints("the lab gives you `twice`");
}

#[rstest]
#[case::a_tail_call("f: j twice\n")]
#[case::a_register("f: la $t0, twice\njr $t0\n")]
#[case::a_call_by_register(&CALLS_TWICE.replace("jal twice", "la $t0, twice\njalr $t0"))]
#[case::a_table(".data\nway:.word twice\n.text\nf: lw $t0, way\njr $t0\n")]
fn a_namesake_is_refused_however_it_is_reached(#[case] caller: &str) {
    let sandbox = with_given("g.s", TWICE).with("a.s", caller);
    sandbox.run("test lab.toml a.s").exits(0);
    let sandbox = sandbox.with("a.s", format!("{caller}twice: li $v0, 8\njr $ra"));
    sandbox.run("test lab.toml a.s").exits(FINDINGS).prints("the lab gives you `twice`");
}

#[test]
fn a_namesake_is_refused_on_risc_v() {
    let own = "f: addi sp, sp, -16\nsw ra, 0(sp)\ncall twice\nlw ra, 0(sp)\naddi sp, sp, 16\nret\n";
    let sandbox = with_given("g.s", "twice: add a0, a0, a0\nret").with("a.s", own);
    sandbox.run("test lab.toml a.s").exits(0);
    let sandbox = sandbox.with("a.s", format!("{own}twice: li a0, 8\nret"));
    sandbox.run("test lab.toml a.s").exits(FINDINGS).prints("the lab gives you `twice`");
}

#[rstest]
#[case::a_pasted_copy("g.s", TWICE, &format!("{CALLS_TWICE}twice:\n addu $v0,$a0,$a0 # copied\n jr $ra"))]
#[case::the_teachers_own_helper(
    "g.s",
    "main: jal twice\nli $v0, 10\nsyscall\ntwice: li $v0, 0\njr $ra",
    &format!("{CALLS_TWICE}{TWICE}")
)]
#[case::a_branch_target_in_both(
    "g.s",
    "g: j done\ndone: jr $ra",
    "f: li $v0, 8\nj done\ndone: jr $ra"
)]
#[case::a_way_out_in_both(
    "g.s",
    ".globl exit\nexit: li $v0, 10\nsyscall",
    "f: li $v0, 8\nj exit\nexit: jr $ra"
)]
#[case::the_middle_of_a_function(
    "g.s",
    TWICE,
    "f: bltz $a0, minus\nj twice\nminus: negu $a0, $a0\ntwice: sll $v0, $a0, 1\njr $ra"
)]
#[case::the_teachers_data("g.s", ".data\neight: .word 8", ".text\nf: lw $v0, eight\njr $ra")]
#[case::the_students_function("g.s", CALLS_TWICE, TWICE)]
#[case::the_students_function_from_c(
    "g.c",
    "int twice(int); int f(int n) { return twice(n); }",
    TWICE
)]
fn labels_are_shared_without_globl(#[case] name: &str, #[case] given: &str, #[case] own: &str) {
    with_given(name, given).with("a.s", own).run("test lab.toml a.s").exits(0);
}

#[rstest]
#[case::ttk91(
    "k91",
    "g JUMP done\ndone EXIT SP, =0",
    "f PUSH SP, R1\nLOAD R1, =8\nJUMP done\ndone STORE R1, -3(FP)\nPOP SP, R1\nEXIT SP, =1"
)]
#[case::scope(
    "scope",
    "g: goto done\ndone: put_stack 0\nreturn",
    "f: goto done\ndone: put_stack 8\nreturn"
)]
#[case::nandgame(
    "nand",
    "FUNCTION g 0\nGOTO done\nLABEL done\nPUSH_VALUE 0\nRETURN",
    "FUNCTION f 0\nGOTO done\nLABEL done\nPUSH_VALUE 8\nRETURN"
)]
fn a_files_own_label_comes_first(#[case] kind: &str, #[case] given: &str, #[case] own: &str) {
    let sandbox = with_given(&format!("g.{kind}"), given).with(&format!("a.{kind}"), own);
    sandbox.run(&format!("test lab.toml a.{kind}")).exits(0);
}

#[rstest]
#[case::ttk91(
    "k91",
    "twice EXIT SP, =1",
    "f PUSH SP, =0\nPUSH SP, =4\nCALL SP, twice\nEXIT SP, =1\ntwice NOP\nEXIT SP, =1"
)]
#[case::scope(
    "scope",
    "twice: put_stack 0\nreturn",
    "f: put_stack 4\nscope 1\ncall twice\nreturn\ntwice: put_stack 8\nreturn"
)]
#[case::nandgame(
    "nand",
    "FUNCTION twice 0\nPUSH_VALUE 0\nRETURN",
    "FUNCTION f 0\nPUSH_VALUE 4\nCALL twice 1\nRETURN\nFUNCTION twice 0\nPUSH_VALUE 8\nRETURN"
)]
fn a_namesake_is_refused_on_the_small_machines(
    #[case] kind: &str,
    #[case] given: &str,
    #[case] own: &str,
) {
    let sandbox = with_given(&format!("g.{kind}"), given).with(&format!("a.{kind}"), own);
    let done = sandbox.run(&format!("test lab.toml a.{kind}"));
    done.exits(FINDINGS).prints("the lab gives you `twice`");
}

#[test]
fn a_pasted_copy_counts_as_the_given_function() {
    let given = "twice: mul $v0, $a0, 2\njr $ra\n";
    let sandbox = with_given("g.s", given).with("a.s", format!("{CALLS_TWICE}{given}"));
    let demands = "calls = [{ call = 'twice', args = [4] }]\n[rules]\nforbidden = ['mul']";
    let lab = format!("{}\n{demands}", sandbox.read("lab.toml"));
    sandbox.with("lab.toml", lab).run("test lab.toml a.s").exits(0);
}

#[test]
fn a_register_that_the_teacher_loses_is_given_back() {
    let careless = "f: addiu $sp, $sp, -24\nsw $ra, 20($sp)\nmove $s1, $a0\njal g
        addu $v0, $s1, $s1\nlw $ra, 20($sp)\naddiu $sp, $sp, 24\njr $ra";
    let careful =
        careless.replace("move", "sw $s1, 16($sp)\nmove").replace("lw", "lw $s1, 16($sp)\nlw");
    let sandbox = with_given("g.s", "g: li $s1, 0\njr $ra").with("careless.s", careless);
    sandbox.run("test lab.toml careless.s").exits(FINDINGS).prints("`$s1`");
    sandbox.with("careful.s", careful).run("test lab.toml careful.s").exits(0).tells("g.s:1");
}

#[test]
fn c_may_leave_an_argument_unused() {
    let lab =
        "name = 'u'\naccept_c = true\n[[case]]\nname = 'a'\ncall = 'f'\nargs = [4, 5]\nreturns = 5";
    let sandbox = Sandbox::new().with("a.c", "int f(int a, int b) { return b; }");
    let report = sandbox.with("lab.toml", lab).run("test lab.toml a.c --json").exits(0).json();
    assert_eq!(report["submissions"][0]["score"], 1);
}

#[test]
fn a_given_file_that_holds_the_answer_is_a_warning() {
    with_given("g.s", &format!("{CALLS_TWICE}{TWICE}"))
        .run("test lab.toml --student-copy")
        .tells("the given file `g.s` has `f`");
}

#[test]
fn a_convention_file_is_no_lab() {
    let sandbox = Sandbox::new().with("ours.toml", "name = 'ours'\nextends = 'mips-o32'");
    sandbox
        .run("test ours.toml --student-copy")
        .exits(USAGE)
        .tells("conventions = [\"ours.toml\"]");
}

#[test]
fn a_static_function_stays_the_teachers() {
    let given = "static int twice(int n) { return 2 * n; } int g(int n) { return twice(n); }";
    let sandbox = with_given("g.c", given).with("a.s", format!("{CALLS_TWICE}h: j g"));
    sandbox.run("test lab.toml a.s").exits(FINDINGS).prints("`twice`");
}

#[test]
fn a_students_main_does_not_replace_the_teachers() {
    let lab = "name = 'g'\ngiven = ['given.s']\n[[case]]\nname = 'a'\noutput = '1'";
    let main = |number| format!("main: li $a0, {number}\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall");
    let sandbox = Sandbox::new().with("lab.toml", lab).with("given.s", main(1));
    sandbox.with("a.s", format!(".globl main\n{}", main(2))).run("test lab.toml a.s").exits(0);
}

#[test]
fn the_teachers_breach_is_told_to_the_teacher_and_costs_nothing() {
    fault("slip.toml slip_student.s").exits(0).tells("slip_given.s:3").tells("`$t5`");
}

#[test]
fn the_teachers_macros_and_constants_can_be_used() {
    fault("macros.toml macros_user.s").exits(0);
}

#[rstest]
fn what_a_given_file_includes_is_the_teachers(#[values("", ".include \"given.s\"\n")] line: &str) {
    let lab = "name = 'g'\ngiven = ['given.s']\n[rules]\nforbidden = ['mul']
        [[case]]\nname = 'a'\ncall = 'f'\nargs = [5]\nreturns = 25";
    let sandbox =
        Sandbox::new().with("lab/lab.toml", lab).with("lab/given.s", ".include \"square.inc\"");
    let sandbox = sandbox.with("lab/square.inc", ".macro square(%r)\nmul $v0, %r, %r\n.end_macro");
    let sandbox = sandbox.with("a/f.s", format!("{line}f: square($a0)\njr $ra"));
    sandbox.run("test lab a --single").exits(0);
}

#[rstest]
#[case::mips("twice.s", ".globl twice\ntwice: addu $v0, $a0, $a0\njr $ra")]
#[case::riscv("twice.s", ".globl twice\ntwice: add a0, a0, a0\nret")]
#[case::ttk91(
    "twice.k91",
    "twice PUSH SP, R1\nLOAD R1, -2(FP)\nADD R1, R1\nSTORE R1, -3(FP)\nPOP SP, R1\nEXIT SP, =1"
)]
#[case::nandgame("twice.nand", "FUNCTION twice 0\nPUSH_ARG 0\nPUSH_ARG 0\nADD\nRETURN")]
#[case::scope("twice.scope", "twice: get_scope 0\nget_scope 0\nadd\nreturn")]
fn a_given_file_in_c_calls_the_students_assembly(#[case] name: &str, #[case] program: &str) {
    let lab = "name = 'g'\ngiven = ['main.c']\n[[case]]\nname = 'a'\noutput = \"42\\n\"";
    let main = "#include <stdio.h>\nint twice(int);\nint main(void) { printf(\"%d\\n\", twice(21)); return 0; }";
    let sandbox = Sandbox::new().with("lab.toml", lab).with("main.c", main).with(name, program);
    assert_eq!(sandbox.run(&format!("test lab.toml {name}")).exits(0).stderr, "");
    let sandbox = sandbox.with("main.c", main.replace("21", "20"));
    sandbox.run(&format!("test lab.toml {name}")).exits(FINDINGS).prints("\"40\\n\"");
}

#[test]
fn the_c_library_does_not_stand_in_for_a_function_that_the_lab_declares() {
    let lab = "name = 'g'\ngiven = ['main.c']\n[functions]\nstrlen = 'int strlen(char *s)'
        [[case]]\nname = 'a'\nexit_status = 2";
    let sandbox = Sandbox::new().with("lab.toml", lab).with("a.s", "other: jr $ra");
    let sandbox =
        sandbox.with("main.c", "int strlen(char *); int main(void) { return strlen(\"ab\"); }");
    sandbox.run("test lab.toml a.s").exits(FINDINGS).prints("asks for your own `strlen`");
}

#[rstest]
#[case("a.c", "unsigned strlen(const char *s) { return 0; } int work(void) { return 0; }")]
#[case("a.s", ".globl work\n.globl strlen\nstrlen: nop\nwork: li $v0, 0\njr $ra")]
fn a_student_does_not_replace_the_library_under_the_teacher(
    #[case] name: &str,
    #[case] program: &str,
) {
    let lab = "name = 'g'\naccept_c = true\ngiven = ['check.c']\n[[case]]\nname = 'a'\ncall = 'check'\nreturns = 1";
    let check = "#include <string.h>\nint work(void); int check(void) { return strlen(\"abc\") == work(); }";
    let sandbox = Sandbox::new().with("lab.toml", lab).with("check.c", check).with(name, program);
    sandbox
        .run(&format!("test lab.toml {name}"))
        .exits(FINDINGS)
        .prints("uses the C library's `strlen`");
}

#[test]
fn a_labs_own_convention_is_followed_and_handed_out() {
    let lab = "name = 'c'\nconventions = ['ours.toml']\n[rules]\nmax_steps = { ours = 99 }
        [[case]]\nname = 'a'\ncall = 'f'\nargs = [7, 2]\nreturns = 5";
    let ours = "name = 'ours'\nextends = 'mips-o32'\nargument_registers = ['$t0', '$t1']\nresult_registers = ['$t2']";
    let sandbox = Sandbox::new().with("lab.toml", lab).with("ours.toml", ours);
    let sandbox = sandbox
        .with("ours.s", "f: subu $t2, $t0, $t1\njr $ra")
        .with("o32.s", "f: subu $v0, $a0, $a1\njr $ra");
    let copy = copied(&sandbox, "lab.toml").with("ours.s", sandbox.read("ours.s"));
    for sandbox in [&sandbox, &copy.with("o32.s", sandbox.read("o32.s"))] {
        sandbox.run("test lab.toml ours.s").exits(0);
        sandbox.run("test lab.toml o32.s").exits(FINDINGS);
    }
    sandbox
        .with("ours.toml", ours.replace("$t1", "$t11"))
        .run("test lab.toml ours.s")
        .exits(USAGE)
        .tells("ours.toml:3");
}

#[rstest]
fn a_case_is_replayed_under_the_embedded_convention_that_graded_it(
    #[values("'ours.toml', 'mips-o32'", "'ours.toml', 'other.toml'", "'other.toml', 'ours.toml'")]
    accepted: &str,
) {
    let case = |n| format!("[[case]]\nname = '{n}'\ncall = 'f'\nargs = [{n}]\nreturns = 7\n");
    let lab = format!("name = 'c'\nconventions = [{accepted}]\n{}{}", case(7), case(8));
    let ours = "name = 'ours'\nextends = 'mips-o32'\nargument_registers = ['$t0']";
    let sandbox = Sandbox::new().with("lab.toml", lab).with("ours.toml", ours);
    let sandbox = sandbox.with("other.toml", ours.replace("ours", "other").replace("$t0", "$t1"));
    let copy = copied(&sandbox, "lab.toml").with("a.s", "f: move $v0, $t0\njr $ra");
    let teachers = sandbox.with("a.s", copy.read("a.s"));
    teachers.run("test lab.toml a.s --feedback out").exits(FINDINGS);
    for report in [copy.run("test lab.toml a.s").text(), teachers.read("out/a.s.txt")] {
        let replay = report.lines().find_map(|it| it.split_once("replay:   callframe ")).unwrap().1;
        copy.run(&format!("{replay} --by call")).exits(0).prints("f(8) → 8");
    }
}

#[test]
fn a_copy_holds_what_given_files_include_byte_for_byte_and_nothing_secret() {
    let lab =
        "name = 'g'\nconventions = ['mips-o32']\nreference = 'answer.s'\ngiven = ['../lib/given.s']
        [[case]]\nname = 'a'\ncall = 'f'";
    let text =
        b".data\r\ntext: .asciiz \"\xe4\\t\"\r\n.asciiz \"\"# \"\"\"\" ''' \x0c\\\r\n.text # \"";
    let answer = "f: lbu $v0, text\nlbu $t0, text+1\naddu $v0, $v0, $t0\njr $ra # secret";
    let sandbox = Sandbox::new().with("lab/lab.toml", lab).with("lab/answer.s", answer);
    let sandbox = sandbox.with("lib/given.s", ".include \"parts/one.inc\"");
    let sandbox =
        sandbox.with("lib/parts/one.inc", ".include \"two.inc\"").with("lib/parts/two.inc", text);
    let copy = copied(&sandbox, "lab/lab.toml").with("a.s", answer);
    let text = copy.read("lab.toml");
    assert!(
        text.contains(&format!("returns = {}", 0xe4 + 9)) && !text.contains("secret"),
        "{text}"
    );
    copy.run("test lab.toml a.s").exits(0);
    assert_eq!(copied(&copy, "lab.toml").read("lab.toml"), text);
}

#[test]
fn a_file_beside_the_copy_does_not_replace_an_embedded_one() {
    let copy = copied(&with_given("g.s", TWICE), "lab.toml").with("g.s", "twice: jr $ra");
    copy.with("a.s", CALLS_TWICE).run("test lab.toml a.s").exits(0);
}

#[test]
fn a_misspelt_ban_is_an_error() {
    fault("forbidden_typo.toml stall.scope")
        .exits(USAGE)
        .tells("`mullt`")
        .tells("did you mean `mult`?");
}

#[test]
fn an_answer_that_a_machine_cannot_hold_is_told_before_grading() {
    fault("wide.toml --student-copy").tells("no submission for NandGame can pass").tells("16 bits");
}

#[rstest]
#[case::ban_for_another_machine(
    "[rules]\nforbidden = { scope = ['mul'] }",
    "has no instruction `mul`"
)]
#[case::no_such_macro("[rules]\nmacros = ['RETRUN']", "did you mean `RETURN`?")]
#[case::no_such_register(
    "[[case]]\nname = 'b'\nregisters_after = { '$v2' = 1 }",
    "unknown register `$v2`"
)]
#[case::embedded_number("[embedded]\n'g.s' = 3", "`g.s` needs text")]
#[case::the_stack_pointer(
    "[[case]]\nname = 'b'\ncall = 'g'\nregisters = { top = 4 }\nreturns = 1",
    "the stack pointer is the convention's"
)]
#[case::not_c("[functions]\nf = 'int f(int'", "no C declaration")]
#[case::another_name("[functions]\nf = 'int g(int n)'", "the prototype of `f`")]
#[case::too_few_arguments("[functions]\nf = 'int f(int a, int b)'", "takes 2 arguments, not 1")]
#[case::wrong_type("[functions]\nf = 'void f(int n)'", "6 is no `void`")]
#[case::too_large("[functions]\nf = 'int f(char n)'", "300 does not fit in `char`")]
#[case::huge(
    "types = 'struct b { int a[400000000]; };'\n[functions]\nf = 'int f(struct b n)'",
    "8 MiB"
)]
#[case::no_fields("[functions]\nf = 'struct b; int f(struct b n)'", "has no fields")]
#[case::no_room(
    "[[case]]\nname = 'b'\ncall = 'g'\nargs = [{ buffer = 3 }]\nafter = ['abc']",
    "has no room for \"abc\""
)]
#[case::misspelt_table(
    "[[case]]\nname = 'b'\ncall = 'g'\nargs = [{ min = 1, mx = 2 }]",
    "did you mean `max`?"
)]
fn a_mistake_is_an_error(#[case] more: &str, #[case] told: &str) {
    let lab =
        format!("name = 'm'\n{more}\n[[case]]\nname = 'a'\ncall = 'f'\nargs = [300]\nreturns = 6");
    Sandbox::new()
        .with("lab.toml", lab)
        .run("test lab.toml --student-copy")
        .exits(USAGE)
        .tells(told);
}

#[rstest]
#[case::sound("", "")]
#[case::idle_ban("[rules]\nforbidden = ['multiply']", "names nothing that the machine `mips` has")]
#[case::idle_dialect("dialect = 'rars'", "no accepted machine has the dialect `rars`")]
#[case::reference_breaks_a_rule("[rules]\nmax_steps = 2", "the reference solution fails `a`")]
#[case::reference_disagrees(
    "[[case]]\nname = 'b'\ncall = 'f'\nargs = [1]\nreturns = 3",
    "f(1) returns 2, not 3"
)]
#[case::broken_given("given = ['broken.s']", "does not assemble by itself")]
fn a_likely_mistake_is_a_warning(#[case] more: &str, #[case] told: &str) {
    let reference = if more.contains("given") { "" } else { "reference = 'f.s'" };
    let lab = format!(
        "name = 'm'\nconventions = ['mips-o32']\n{reference}\n{more}
         [[case]]\nname = 'a'\ncall = 'f'\nargs = [3]\nreturns = 6"
    );
    let sandbox = Sandbox::new().with("lab.toml", lab).with("f.s", "f: addu $v0, $a0, $a0\njr $ra");
    let done = sandbox.with("broken.s", "g: ad $v0, $a0").run("test lab.toml --student-copy");
    assert_eq!(done.exits(0).tells(told).stderr.is_empty(), told.is_empty());
}
