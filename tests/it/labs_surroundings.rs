//! What a case sets up around a program in assembly: registers, globals, files and arguments. Each
//! passes a right answer and fails a near miss, or is refused on a machine that cannot hold it.

use rstest::rstest;
use serde_json::Value;

use crate::command::{FINDINGS, Sandbox};
use crate::labs::grade;

#[rstest]
#[case::mips("s", "f: addu $s1, $t3, $t3\naddiu $v1, $s1, N\njr $ra")]
#[case::riscv("s", "f: add s1, t3, t3\naddi a1, s1, N\nret")]
#[case::ttk91("k91", "f LOAD R1, R3\nADD R1, R3\nLOAD R2, R1\nADD R2, =N\nEXIT SP, =0")]
#[case::nandgame("nand", "FUNCTION f 0\nPUSH_VALUE N\nPUSH_VALUE 8\nADD\nRETURN")]
fn registers_are_set_and_read(#[case] extension: &str, #[case] program: &str) {
    let lab = "name = 'r'\n[[case]]\nname = 'a'\ncall = 'f'
        registers = { '$t3' = 4, t3 = 4, R3 = 4, D = 4 }
        registers_after = { '$s1' = 8, '$v1' = 9, s1 = 8, a1 = 9, R1 = 8, R2 = 9, RETVAL = 9 }";
    let with = |number| {
        grade(
            lab,
            &format!("f.{extension}"),
            &program.replace(" N", number).replace("=N", number.replace(' ', "=").as_str()),
        )
    };
    assert_eq!(with(" 1")["reason"], Value::Null);
    assert!(with(" 2")["reason"].as_str().unwrap().contains("ends up as 10, not 9"));
}

#[rstest]
#[case::mips(".data\nname: .space 4\nnext: .word 0\n.text\nf: lb $v0, name+1\njr $ra", "s")]
#[case::ttk91(
    "name DS 4\nnext DC 0\nf PUSH SP, R1\nLOAD R1, =name\nLOAD R1, 1(R1)\nSTORE R1, -2(FP)\nPOP SP, R1\nEXIT SP, =0",
    "k91"
)]
fn a_global_in_assembly_has_the_room_up_to_the_next_label(
    #[case] program: &str,
    #[case] extension: &str,
) {
    let reason = |text: &str| {
        let lab = format!(
            "name = 'g'\n[[case]]\nname = 'a'\ncall = 'f'\nglobals = {{ name = '{text}' }}\nreturns = 98"
        );
        grade(&lab, &format!("f.{extension}"), program)["reason"].take()
    };
    assert_eq!(reason("abc"), Value::Null);
    assert_eq!(reason("abcd"), "`name` has no room for \"abcd\"");
}

#[rstest]
#[case::mips(
    "s",
    ".data\nn: .word 1\n.text\nf: lw $t0, n\naddiu $t0, $t0, MORE\nsw $t0, n\njr $ra"
)]
#[case::riscv("s", ".data\nn: .word 1\n.text\nf: lw t0, n\naddi t0, t0, MORE\nsw t0, n, t1\nret")]
#[case::ttk91(
    "k91",
    "n DC 1\nf PUSH SP, R1\nLOAD R1, n\nADD R1, =MORE\nSTORE R1, n\nPOP SP, R1\nEXIT SP, =0"
)]
#[case::nandgame(
    "nand",
    "DEFINE n 16\nFUNCTION f 0\nPUSH_STATIC n\nPUSH_VALUE MORE\nADD\nPOP_STATIC n\nPUSH_VALUE 0\nRETURN"
)]
fn a_global_is_set_and_read_by_its_label(#[case] extension: &str, #[case] program: &str) {
    let lab = "name = 'g'\n[[case]]\nname = 'a'\ncall = 'f'\nglobals = { n = 4 }\nglobals_after = { n = 6 }";
    let reason = |more| {
        grade(lab, &format!("f.{extension}"), &program.replace("MORE", more))["reason"].take()
    };
    assert_eq!(reason("2"), Value::Null);
    assert_eq!(reason("3"), "`n` ends up as 7, not 6");
}

#[rstest]
#[case::mips(
    "ours.s",
    "mips-o32",
    "argument_registers = ['$t0', '$t1']",
    "f: subu $v0, $t0, $t1\njr $ra",
    "f: subu $v0, $a0, $a1\njr $ra"
)]
#[case::riscv(
    "ours.s",
    "riscv",
    "result_registers = ['a2']",
    "f: sub a2, a0, a1\nret",
    "f: sub a0, a0, a1\nret"
)]
#[case::ttk91(
    "ours.k91",
    "ttk91",
    "preserved = ['R2-R5']",
    "f LOAD R1, -3(FP)\nSUB R1, -2(FP)\nSTORE R1, -4(FP)\nEXIT SP, =2",
    "f LOAD R2, -3(FP)\nSUB R2, -2(FP)\nSTORE R2, -4(FP)\nEXIT SP, =2"
)]
fn a_labs_own_convention_travels_in_its_copy(
    #[case] name: &str,
    #[case] base: &str,
    #[case] change: &str,
    #[case] right: &str,
    #[case] wrong: &str,
) {
    let lab = "name = 'c'\nconventions = ['ours.toml']\n[[case]]\nname = 'a'\ncall = 'f'\nargs = [7, 2]\nreturns = 5";
    let ours = format!("name = 'ours'\nextends = '{base}'\n{change}");
    let teachers = Sandbox::new().with("lab.toml", lab).with("ours.toml", ours);
    let copy = teachers.run("test lab.toml --student-copy").exits(0).text();
    assert_eq!(grade(&copy, name, right)["reason"], Value::Null);
    assert_eq!(grade(&copy, name, wrong)["score"], 0);
}

/// Copies the file that its first argument names to `out`, after `show` has been given its length.
const COPY_IN_MIPS: &str = "
    .data
    out: .asciiz \"out\"
    room: .space 8
    .text
    main: lw $a0, 0($a1)\nli $a1, 0\nli $v0, 13\nsyscall
    move $a0, $v0\nla $a1, room\nli $a2, MOST\nli $v0, 14\nsyscall
    move $s0, $v0\nmove $a0, $v0\njal show
    la $a0, out\nli $a1, 1\nli $v0, 13\nsyscall
    move $a0, $v0\nla $a1, room\nmove $a2, $s0\nli $v0, 15\nsyscall
    li $v0, 10\nsyscall
    show: addiu $v0, $a0, 0\njr $ra";
const COPY_IN_RISCV: &str = "
    .data
    out: .asciz \"out\"
    room: .space 8
    .text
    main: lw a0, 0(a1)\nli a1, 0\nli a7, 1024\necall
    la a1, room\nli a2, MOST\nli a7, 63\necall
    mv s0, a0\ncall show
    la a0, out\nli a1, 1\nli a7, 1024\necall
    la a1, room\nmv a2, s0\nli a7, 64\necall
    li a7, 10\necall
    show: addi a0, a0, 1\nret";

#[rstest]
fn a_case_has_files_in_memory(#[values(COPY_IN_MIPS, COPY_IN_RISCV)] program: &str) {
    let lab = "name = 'f'\ndialect = 'mars'\n[[case]]\nname = 'a'
        program_args = ['in']\nfiles = { in = 'abc' }\nfiles_after = { out = 'abc' }";
    let sandbox =
        Sandbox::new().with("lab.toml", lab).with("right.s", program.replace("MOST", "8"));
    let sandbox = sandbox.with("wrong.s", program.replace("MOST", "2"));
    sandbox.run("test lab.toml right.s").exits(0);
    sandbox
        .run("test lab.toml wrong.s")
        .exits(FINDINGS)
        .prints("line 1 of `out` is \"ab\", not \"abc\"");
    sandbox.run("trace right.s --lab lab.toml --case a --by call").exits(0).prints("show(3)");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn ttk_91s_files_are_its_devices() {
    let lab = "name = 'f'\n[[case]]\nname = 'a'\nfiles = { in = \"3\\n\" }\nfiles_after = { out = \"6\\n\" }";
    let reason = |factor| {
        let program = format!(
            "STDIN DEF in\nSTDOUT DEF out\nIN R1, =STDIN\nMUL R1, ={factor}\nOUT R1, =STDOUT\nSVC SP, =HALT"
        );
        grade(lab, "a.k91", &program)["reason"].take()
    };
    assert_eq!(reason(2), Value::Null);
    assert_eq!(reason(3), "line 1 of `out` is \"9\\n\", not \"6\\n\"");
}

#[rstest]
#[case::files("files = { in = 'a' }\noutput = ''", &["scope", "nandgame"], "files")]
#[case::files_after("files_after = { out = 'a' }", &["scope", "nandgame"], "files")]
#[case::arguments("program_args = ['a']\noutput = ''", &["scope", "ttk91", "nandgame"], "program arguments in assembly")]
#[case::globals("globals_after = { n = 1 }", &["scope"], "globals in assembly")]
#[case::registers("registers_after = { t0 = 1 }", &["scope", "ttk91", "nandgame"], "the register `t0`")]
#[case::fractions("call = 'f'\nreturns = 1.5", &["scope", "ttk91", "nandgame"], "")]
#[case::wide("call = 'f'\nreturns = 5000000000", &["scope", "ttk91", "nandgame"], "")]
fn a_machine_that_cannot_hold_a_case_says_so_to_teacher_and_student(
    #[case] case: &str,
    #[case] machines: &[&str],
    #[case] needed: &str,
) {
    for machine in machines {
        let (name, program, title) = match *machine {
            "scope" => ("a.scope", "f: end", "the scope VM"),
            "ttk91" => ("a.k91", "f SVC SP, =HALT", "TTK-91"),
            _ => ("a.nand", "FUNCTION f 0\nRETURN", "NandGame"),
        };
        let lab = format!("name = 'b'\nconventions = ['{machine}']\n[[case]]\nname = 'a'\n{case}");
        let sandbox = Sandbox::new().with("lab.toml", lab).with(name, program);
        (sandbox.run(&format!("test lab.toml {name}")).exits(FINDINGS))
            .tells(&format!("no submission for {title} can pass `a`"))
            .prints(&format!("this case is beyond {title}: it needs {needed}"));
    }
}
