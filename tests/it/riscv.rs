//! What is particular to RISC-V, and needs an option or a file: the rest is in `tests/cases/riscv`.

use rstest::rstest;

use crate::command::{Done, FAULT, REJECTED, Sandbox, USAGE};

fn run(text: &str, options: &str) -> Done {
    Sandbox::new().with("p.s", text).run(&format!("run p.s {options}"))
}

#[rstest]
#[case::riscv("li a0, 7\nli a7, 1\necall")]
#[case::mips("li $a0, 7\nli $v0, 1\nsyscall")]
#[case::mips_with_such_labels(
    ".data\ns1: .word 7\n.text\nlw $4, s1\nj t1\nt1: j ret\nret: li $2, 1\nsyscall"
)]
#[case::mips_with_such_aliases(
    ".eqv a0 $a0\nli a0, 7\nadd a0, a0, 0\nadd a0, a0, 0\nli $v0, 1\nsyscall"
)]
fn a_file_goes_to_the_machine_whose_syntax_it_has(
    #[case] text: &str,
    #[values("p.s", "p.asm")] name: &str,
) {
    assert_eq!(Sandbox::new().with(name, text).run(&format!("run {name}")).exits(0).text(), "7");
}

#[rstest]
#[case::mips_register("li a0, 7\nli $a7, 1\nmv a1, a0\necall", "write `a7`")]
#[case::riscv_register("li $a0, 7\nli v0, 1\nsyscall", "$v0")]
#[case::mips_instruction("li a0, 7\nli a7, 1\nsyscall", "here it is `ecall`")]
#[case::no_subi("subi t0, t0, 1", "addi t0, t0, -1")]
#[case::wide_immediate("addi t0, t0, 0xfff", "-2048 to 2047")]
#[case::number_in_branch("x: beq t0, 5, x", "with `li`")]
#[case::no_scratch(".data\nx: .word 0\n.text\nsw t0, x", "`x, t1`")]
#[case::label_as_offset(".data\nx: .word 0\n.text\nlw t0, x(t1)", "with `la`")]
#[case::register_as_address("sw ra, sp", "`0(sp)`")]
#[case::register_as_immediate("addi a0, a0, a1", "`add` takes a register")]
#[case::forgotten_label("main: li a0, 5\njal exit", "unknown label `exit`")]
#[case::soft_float_call(".attribute arch, \"rv32i2p1_m2p0\"\ncall floor", "-mabi=ilp32d")]
#[case::soft_float_abi(".attribute arch, \"rv32i2p1_d2p2\"\ncall floor\nmv a2,a0", "-mabi=ilp32d")]
#[case::soft_float_routine(".option nopic\ncall __floatsisf", "floating point in software")]
#[case::millicode(".option nopic\ncall t0, __riscv_save_0", "-msave-restore")]
#[case::no_such_register("li t7, 1\nmv t0, t1", "`t0` to `t6`")]
#[case::rv64("sd ra, 0(sp)", "RV64")]
#[case::rv64_file(".attribute arch, \"rv64i2p0\"\nret", "-march=rv32imfd")]
#[case::compressed("c.addi a0, 1", "compressed")]
#[case::handler("la t0, h\ncsrw utvec, t0\nh: uret", "trap handlers")]
fn errors_come_from_that_machine(#[case] text: &str, #[case] advice: &str) {
    run(text, "").exits(REJECTED).tells(advice);
}

#[test]
fn a_file_for_rv64_gets_one_error() {
    let done = run(".attribute arch, \"rv64i2p0\"\nsd ra, 0(sp)\naddiw a0, a0, 1", "");
    assert_eq!(done.exits(REJECTED).stderr.matches("error:").count(), 1);
}

#[test]
fn errors_for_an_unknown_extension_come_from_the_machine_whose_registers_it_has() {
    let sandbox =
        Sandbox::new().with("p.asm", "x: DD 1, 2 // data\naddi x1, x0, 1 // one\nld x2, x(x0)");
    sandbox.run("run p.asm").exits(REJECTED).tells("errors for RISC-V");
}

#[test]
fn files_for_two_machines_are_not_one_program() {
    let sandbox = Sandbox::new().with("p.s", "li a7, 10\necall").with("q.k91", "NOP");
    sandbox.run("run p.s q.k91").exits(USAGE).tells("different machines");
    sandbox.run("run p.s --convention ttk91").exits(USAGE).tells("RISC-V");
}

#[rstest]
#[case::rars("li a0, 1\nli a1, 2\nli a7, 1\necall", "", "1")]
#[case::venus("li a0, 1\nli a1, 2\necall", "", "2")]
#[case::venus_uses_a7("li a7, 20000\nli a0, 1\nli a1, 2\necall", "", "2")]
#[case::venus_passes_a7(
    "li a7, 10\njal f\nli a0, 1\necall\nli a0, 10\necall\nf: mv a1, a7\nret",
    "",
    "10"
)]
#[case::rars_keeps_a7("li a7, 1\nli a0, 1\necall\nli a0, 10\necall\nli a7, 10\necall", "", "110")]
#[case::copied_into_a7("li a0, 1\nli a1, 2\nmv a7, a0\necall", "", "1")]
#[case::asked("li a0, 1\nli a1, 2\nli a7, 1\necall", "--dialect venus", "2")]
#[case::defines(
    "#define PRINT 1\n#define it a1\n#define the answer\nli a0 PRINT\nli it 2\necall",
    "",
    "2"
)]
#[case::a_comment_yields(
    "#define N 5\n.data\nN: .word 3\n.text\nlw a0, N\nli a7, 1\necall",
    "",
    "3"
)]
#[case::octal("li a0, 010\nli a7, 1\necall", "", "8")]
#[case::decimal("li a1, 010\nli a0, 1\necall", "", "10")]
#[case::gnu_stack(".option nopic\nandi a0, sp, 15\nli a7, 1\necall", "", "0")]
#[case::rars_stack("andi a0, sp, 15\nli a7, 1\necall", "", "12")]
#[case::rars_arguments("li a7, 1\necall\nlw a0, 0(a1)\nli a7, 4\necall", "-- x y", "2x")]
#[case::venus_arguments(
    "lw t0, 4(a1)\nmv a1, a0\nli a0, 1\necall\nmv a1, t0\nli a0, 4\necall",
    "-- x y",
    "3x"
)]
fn the_dialect_is_told_from_the_file(
    #[case] text: &str,
    #[case] options: &str,
    #[case] output: &str,
) {
    assert_eq!(run(text, options).exits(0).text(), output);
}

#[rstest]
#[case::dialog("li a7, 51\necall", "dialog")]
#[case::device("lui t0, 0xffff0\nlw t1, 0(t0)", "devices")]
#[case::ebreak("li a7, 10\nebreak", "`ebreak`")]
#[case::unimp("li a7, 10\nunimp", "`unimp`")]
#[case::rounding("fsrmi 5\nfadd.s f0, f0, f0", "not a rounding mode")]
#[case::long_double(".data\nf: .string \"%Lf\"\n.text\nla a0, f\ncall printf", "`long double`")]
#[case::venus_service("li a0, 77\necall", "--dialect rars")]
fn a_fault_names_its_cause(#[case] text: &str, #[case] cause: &str) {
    run(text, "").exits(FAULT).tells(cause);
}

#[test]
fn what_the_entry_returns_is_the_status() {
    run("li a0, 1\nret\n.globl main\nmain: li a0, 42\nret", "").exits(42);
}

#[rstest]
#[case::function_first("f: li a0, 4\nret\nmain: jal f\naddi a0, a0, 1\nli a7, 93\necall", "", 5)]
#[case::as_rars_does("f: li a0, 4\nret\nmain: li a0, 5\nret", "--dialect rars", 4)]
#[case::calls_main(
    "mv s0, ra\njal main\naddi a0, a0, 1\nmv ra, s0\nret\nmain: li a0, 5\nret",
    "",
    6
)]
#[case::listing(
    "spin(int):\n.L2:\nj .L2\nf(int, int):\nli a0, 7\nret\nmain:\ntail f(int, int)",
    "",
    7
)]
fn a_main_that_is_not_global_is_the_entry_where_nothing_else_can_be(
    #[case] text: &str,
    #[case] options: &str,
    #[case] status: i32,
) {
    run(text, options).exits(status);
}

#[rstest]
#[case::table(
    ".data\nx: .word 9\n.text\n1: auipc a1, %got_pcrel_hi(x)\nlw a1, %pcrel_lo(1b)(a1)\nlw a0, 0(a1)\nret",
    9
)]
#[case::remainder("li a0, -1\nli a1, 10\ntail __umodsi3", 5)]
#[case::parity("li a0, 7\ntail __paritysi2", 1)]
#[case::first_bit("li a0, 8\ntail __ffssi2", 4)]
fn what_compilers_ask_for_is_there(#[case] text: &str, #[case] status: i32) {
    run(&format!(".option pic\n{text}"), "").exits(status);
}

#[test]
fn a_branch_reaches_any_distance() {
    let filler = "addi a0, a0, 1\n".repeat(1500);
    let text = format!(
        "li t0, 3\ntop: beqz t0, done\n{filler}addi t0, t0, -1\nbgez t0, top\ndone: li a7, 1\necall"
    );
    assert_eq!(run(&text, "").exits(0).text(), "4500");
}

#[test]
fn a_label_may_have_the_name_of_a_register() {
    let text =
        ".data\ns1: .word 5\n.text\nlw a0, s1\ncall f1\nli a7, 93\necall\nf1: addi a0, a0, 1\nret";
    run(text, "").exits(6);
}

#[test]
fn an_imported_file_keeps_its_own_labels() {
    let main = ".import lib/twice.s\nli a0 21\njal twice\nj end\nend: mv a1 a0\nli a0 17\necall";
    let twice = ".globl twice\ntwice: j end\nend: add a0 a0 a0\nret";
    Sandbox::new().with("p.s", main).with("lib/twice.s", twice).run("run p.s").exits(42);
}

#[test]
fn venus_has_a_heap() {
    let text = "
        li a0 0x3CC\nli a6 1\nli a1 8\necall\nmv s0 a0\nli t0 9\nsw t0 4(s0)
        li a0 0x3CC\nli a6 3\nmv a1 s0\nli a2 400\necall\nlw a1 4(a0)\nli a0 1\necall
        li a0 0x3CC\nli a6 2\nli a1 2\nli a2 4\necall\nlw a1 4(a0)\nli a0 1\necall
        li a0 0x3CC\nli a6 4\nli a1 12\necall";
    assert_eq!(run(text, "").exits(FAULT).tells("`malloc`").text(), "90");
}

#[rstest]
#[case::rars(
    "la a0, name\nli a1, 0\nli a7, 1024\necall\nmv s0, a0
     li a1, -3\nli a2, 2\nli a7, 62\necall
     mv a0, s0\nla a1, buffer\nli a2, 7\nli a7, 63\necall\nla a0, buffer\nli a7, 4\necall",
    "def"
)]
#[case::venus(
    "li a0 13\nla a1 name\nli a2 0\necall\nmv s0 a0
     li a0 14\nmv a1 s0\nla a2 buffer\nli a3 7\necall\nli a0 14\necall\nmv s0 a0
     li a0 4\nla a1 buffer\necall\nli a0 1\nmv a1 s0\necall",
    "abcdef-1"
)]
fn files_lie_in_the_given_folder(#[case] code: &str, #[case] output: &str) {
    let text = format!(".data\nname: .string \"in.txt\"\nbuffer: .space 8\n.text\n{code}");
    let sandbox = Sandbox::new().with("p.s", text).with("given/in.txt", "abcdef");
    assert_eq!(sandbox.run("run p.s --files given").exits(0).text(), output);
}

#[test]
fn the_counters_count_instructions() {
    run("rdinstret t0\nnop\nnop\nrdcycle a0\nsub a0, a0, t0\nli a7, 93\necall", "").exits(3);
}

#[rstest]
#[case::float("fcvt.s.w fa0, a0", "fadd.s fa0, fa0, fa0", "f(3.0)", "6.0")]
#[case::word_and_double(
    "fcvt.d.w fa0, a0",
    "fcvt.d.w ft0, a0\nfmul.d fa0, fa0, ft0",
    "f(3, 3.0)",
    "9.0"
)]
#[case::float_to_word("fcvt.s.w fa0, a0", "fcvt.w.s a0, fa0\naddi a0, a0, 4", "f(3.0)", "7")]
#[case::ninth_on_the_stack(
    "li a7, 8\nli t0, 9\nsw t0, 0(sp)",
    "lw a0, 0(sp)\nadd a0, a0, a7",
    "8, 9)",
    "17"
)]
fn a_functions_code_shows_its_types(
    #[case] before: &str,
    #[case] body: &str,
    #[case] call: &str,
    #[case] result: &str,
) {
    let text =
        format!("addi sp, sp, -16\nli a0, 3\n{before}\ncall f\nli a7, 10\necall\nf: {body}\nret");
    let traced = Sandbox::new().with("p.s", text).run("trace p.s --by call").exits(0).prints(call);
    assert!(
        traced.text().lines().any(|line| line.trim_end().ends_with(result)),
        "{}",
        traced.text()
    );
}
