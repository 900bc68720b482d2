//! The C library, and programs of several files in C and assembly.

use std::path::Path;

use machine::{Buffers, Stop};
use rstest::rstest;
use suite::Settings;
use syntax::{FileId, Source};

use crate::command::{FAULT, LIMIT, REJECTED, Sandbox, USAGE};
use crate::library::{self, ENOUGH_STEPS};

const CONVENTIONS: [&str; 6] = ["scope", "ttk91", "nandgame", "mips-stack", "mips-o32", "riscv"];

fn program(body: &str) -> String {
    let headers = ["assert", "math", "stdio", "stdlib", "string"];
    let includes: String = headers.map(|name| format!("#include <{name}.h>\n")).concat();
    format!("{includes}int main(void) {{\n{body}\n}}\n")
}

/// The outputs are those of gcc and glibc for MIPS.
#[rstest]
#[case("printf", &[])]
#[case("scanf", &[])]
#[case("simple_input", &[])]
#[case("strings", &[])]
#[case("heap", &[])]
#[case("rand_and_strtol", &["nandgame"])]
#[case("floats", &["scope", "ttk91", "nandgame"])]
fn the_library_does_as_glibc_does(#[case] name: &str, #[case] too_small: &[&str]) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases/library").join(name);
    let beside = |ending| std::fs::read(path.with_extension(ending)).unwrap_or_default();
    let sandbox = Sandbox::new().with("case.c", beside("c"));
    for convention in CONVENTIONS {
        let with =
            |command| sandbox.feed(&[command, "case.c", "--convention", convention], beside("in"));
        if too_small.contains(&convention) {
            with("run").exits(REJECTED);
            continue;
        }
        let output = String::from_utf8(beside("out")).unwrap();
        assert_eq!(with("run").exits(0).text(), output, "{convention}");
        with("check").exits(0);
    }
}

/// Declaring a function and taking its address is enough to have it compiled.
#[rstest]
fn every_function_compiles(#[values("mips-o32", "mips-stack", "riscv")] convention: &str) {
    let headers = "assert ctype errno inttypes locale math stdio stdlib strings time unistd";
    let mut text: String = headers.split(' ').map(|it| format!("#include <{it}.h>\n")).collect();
    let names: Vec<_> = suite::library_functions().collect();
    text += &format!("void *all[] = {{{}, 0}};\n", names.join(", "));
    text += "int main(void) { int count = 0; while (all[count]) count++; return count; }\n";
    let mut machine = library::load(Source::new("all.c", text), convention).boot();
    assert_eq!(machine.run(&mut Buffers::new(""), ENOUGH_STEPS), Stop::Halted(names.len() as i32));
}

#[rstest]
fn several_files_take_arguments_and_give_a_status(#[values(0, 1, 2, 3, 4, 5)] index: usize) {
    let main = r#"#include <stdio.h>
        #include "count.h"
        static int step = 1;
        int main(int argc, char **argv) {
            for (int i = 0; argv[i]; i += step) printf("%s;", argv[i]);
            return count(argc) + total;
        }"#;
    let count = "#include \"count.h\"\nstatic int step = 10;\nint total;\n\
                 int count(int n) { total = 4; return n * step; }";
    let sandbox = Sandbox::new().with("main.c", main).with("count.c", count);
    let sandbox = sandbox.with("count.h", "extern int total;\nint count(int);\n");
    let arguments =
        ["run", "main.c", "count.c", "--convention", CONVENTIONS[index], "--", "a \"b", "c"];
    assert_eq!(sandbox.feed(&arguments, "").exits(34).text(), "main.c;a \"b;c;");
}

/// Each defines `work(a, b)` as `triple(a) - b`.
#[rstest]
#[case("work.scope", "work: get_scope 1\nscope 1\ncall triple\nget_scope 0\nsubtract\nreturn\n")]
#[case(
    "work.k91",
    "work PUSH SP,R1\n PUSH SP,=0\n PUSH SP,-3(FP)\n CALL SP,triple\n POP SP,R1\n SUB R1,-2(FP)\n\
     STORE R1,-4(FP)\n POP SP,R1\n EXIT SP,=2\n"
)]
#[case("work.nand", "FUNCTION work 0\nPUSH_ARG 0\nCALL triple 1\nPUSH_ARG 1\nSUB\nRETURN\n")]
#[case(
    "mips.s",
    ".globl work\nwork: addiu $sp, $sp, -24\n sw $ra, 20($sp)\n sw $a1, 16($sp)\n jal triple\n lw $a1, 16($sp)\n\
     subu $v0, $v0, $a1\n lw $ra, 20($sp)\n addiu $sp, $sp, 24\n jr $ra\n"
)]
#[case(
    "riscv.s",
    ".globl work\nwork: addi sp, sp, -16\n sw ra, 12(sp)\n sw a1, 8(sp)\n call triple\n\
     lw a1, 8(sp)\n sub a0, a0, a1\n lw ra, 12(sp)\n addi sp, sp, 16\n ret\n"
)]
fn c_and_assembly_call_each_other(#[case] name: &str, #[case] assembly: &str) {
    let main = "#include <stdio.h>\nint work(int, int);\nint triple(int n) { return 3 * n; }\n\
                int main(void) { printf(\"[%3d]\", work(20, 4)); return 0; }\n";
    let sandbox = Sandbox::new().with("main.c", main).with(name, assembly);
    for files in [format!("main.c {name}"), format!("{name} main.c")] {
        assert_eq!(sandbox.run(&format!("run {files}")).exits(0).text(), "[ 56]");
        sandbox.run(&format!("check {files}")).exits(0);
    }
    let sandbox = sandbox.with(name, assembly.replace("work", "other"));
    sandbox.run(&format!("run main.c {name}")).exits(REJECTED).tells("`work`").tells("main.c:4:");
}

#[rstest]
#[case("a.scope", "put_stack 65\nscope 1\ncall putchar\nend\n")]
#[case("a.k91", " PUSH SP,=0\n PUSH SP,=65\n CALL SP,PUTCHAR\n POP SP,R1\n SVC SP,=HALT\n")]
#[case("a.nand", "INIT_STACK\nPUSH_VALUE 65\nCALL putchar 1\nPOP_D\n")]
#[case(
    "a.s",
    ".data\nf: .asciiz \"%X\"\n.text\nmain: addiu $sp, $sp, -16\n la $a0, f\n li $a1, 10\n jal printf\n"
)]
#[case("a.s", "main: li a0, 65\n call putchar\n li a7, 10\n ecall\n")]
fn the_library_answers_assembly(#[case] name: &str, #[case] assembly: &str) {
    let sandbox = Sandbox::new().with(name, assembly);
    assert_eq!(sandbox.run(&format!("run {name}")).exits(0).text(), "A");
    sandbox.run(&format!("check {name}")).exits(0);
}

#[rstest]
#[case::jump("main: j exit\n", "`exit`")]
#[case::branch("main: beqz $t0, free\n", "`free`")]
#[case::variable("main: lw $t0, time\n", "`time`")]
#[case::left_out("main: jal fopen\n", "does not have files")]
fn a_forgotten_label_is_still_an_error(#[case] assembly: &str, #[case] complaint: &str) {
    Sandbox::new()
        .with("a.s", assembly)
        .run("run a.s")
        .exits(REJECTED)
        .tells(complaint)
        .tells("a.s:1:");
}

#[test]
fn a_function_of_the_program_wins() {
    let main = "unsigned strlen(const char *);\nint printf(const char *f, ...) { return 5; }\n\
                int main(void) { return printf(\"%d\\n\", 1) + strlen(\"ab\"); }\n";
    let own = "strlen: li $v0, 40\n jr $ra\n";
    let sandbox = Sandbox::new().with("main.c", main).with("own.s", own);
    sandbox.run("run main.c own.s").exits(REJECTED).tells("`.globl strlen`");
    let sandbox = sandbox.with("own.s", format!(".globl strlen\n{own}"));
    assert_eq!(sandbox.run("run main.c own.s").exits(45).text(), "");
    assert_eq!(sandbox.run("run main.c").exits(7).text(), "");
}

#[rstest]
#[case("prinft(\"x\");", "did you mean `printf`?")]
#[case("FILE *file = fopen(\"x\", \"r\");", "files")]
#[case("int key = getch();", "the keyboard and screen of DOS")]
#[case("char text[] = \"ab\"; strrev(text);", "the extensions of DOS and Windows")]
#[case("return sqrtl(4);", "`long double`")]
fn a_missing_function_is_named(#[case] body: &str, #[case] complaint: &str) {
    let sandbox = Sandbox::new().with("a.c", program(body));
    sandbox.run("run a.c").exits(REJECTED).tells(complaint).tells("a.c:7:");
}

#[rstest]
#[case("char *p = malloc(4); free(p); free(p);", "in `free`: this memory was freed already")]
#[case("int n; free(&n);", "not one that `malloc` gave")]
#[case("char *p = 0; return strlen(p);", "in `strlen`: an argument is a null pointer")]
#[case("int n = 0; scanf(\"%x\", n);", "must be an address")]
#[case("int n = 2; assert(n == 3);", "the assertion `n == 3` failed")]
fn a_fault_in_the_library_is_shown_at_the_call(#[case] body: &str, #[case] complaint: &str) {
    let sandbox = Sandbox::new().with("a.c", program(body));
    for convention in CONVENTIONS {
        let done = sandbox.feed(&["run", "a.c", "--convention", convention], "1");
        done.exits(FAULT).tells(complaint).tells("a.c:7:");
    }
}

#[test]
fn a_pause_for_a_key_takes_no_input() {
    let body = r#"int n; clrscr(); getch(); scanf("%d", &n); if (n) getche(); return n;"#;
    let sandbox = Sandbox::new().with("a.c", format!("#include <conio.h>\n{}", program(body)));
    for convention in CONVENTIONS {
        let done = sandbox.feed(&["run", "a.c", "--convention", convention], "12");
        assert_eq!(done.exits(12).stderr, "");
    }
}

#[test]
fn a_full_heap_gives_null() {
    let body = "int count = 0; while (malloc(8000)) count++; return count > 0 ? 9 : 1;";
    let sandbox = Sandbox::new().with("a.c", program(body));
    for convention in CONVENTIONS {
        sandbox.run(&format!("run a.c --convention {convention}")).exits(9);
    }
}

#[test]
fn work_in_the_library_counts_toward_the_limit_on_steps() {
    let body = "char *p = malloc(1 << 20); for (;;) { memset(p, 0, 1 << 20); putchar('.'); }";
    let done = Sandbox::new().with("a.c", program(body)).run("run a.c --max-steps 100000");
    assert!((1..=4).contains(&done.exits(LIMIT).stdout.len()));
}

#[rstest]
fn a_read_that_waits_loses_nothing(#[values(0, 1, 2, 3, 4, 5)] index: usize) {
    let body = r#"int a, b; char word[8];
        int count = scanf("%d,%d %s", &a, &b, word);
        printf("%d %d %d %s %d", count, a, b, word, getchar());"#;
    let loaded = library::load(Source::new("a.c", program(body)), CONVENTIONS[index]);
    let (mut machine, mut host) = (loaded.boot(), Buffers::new(""));
    host.input_is_open = true;
    for byte in "12,-34\r\nab\r\n".bytes() {
        assert_eq!(machine.run(&mut host, ENOUGH_STEPS), Stop::Waiting);
        host.input.push(byte);
        machine = machine.fork();
    }
    assert_eq!(machine.run(&mut host, ENOUGH_STEPS), Stop::Halted(0));
    assert_eq!(String::from_utf8(host.output).unwrap(), "3 12 -34 ab 10");
}

#[rstest]
#[case("mips-o32", include_str!("../cases/library/simple_input.c"), "$v0, 200")]
#[case("ttk91", include_str!("../cases/c/gcd_input.c"), "LIBRARY")]
fn simple_calls_need_no_service_of_ours(
    #[case] name: &str,
    #[case] text: &str,
    #[case] mark: &str,
) {
    let assembly = |text: &str| {
        let settings =
            Settings { convention: Some(library::convention(name)), ..Settings::default() };
        let loaded = suite::load(vec![Source::new("a.c", text)], &settings).unwrap();
        loaded.sources().file(FileId(0)).text().to_owned()
    };
    assert!(!assembly(text).contains(mark));
    assert!(assembly(&program("printf(\"%5d\", 1);")).contains(mark));
}

#[test]
fn a_machine_that_cannot_hold_a_program_sits_out() {
    let sandbox = Sandbox::new().with("a.c", program("printf(\"%.1f\", sqrt(6.25));"));
    let report = sandbox.run("compare a.c --json").exits(0).json();
    let names = |key: &str| -> Vec<_> {
        report[key]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["convention"].as_str().unwrap())
            .collect()
    };
    assert_eq!(names("runs"), ["mips-stack", "mips-o32", "riscv"]);
    assert_eq!(names("sitting_out"), ["scope", "ttk91", "nandgame"]);
    sandbox.run("compare a.c").exits(0).prints("ttk91 sits out").prints("line 7");
    sandbox.run("compare a.c --convention ttk91").exits(REJECTED).tells("a.c:7:");
}

#[test]
fn a_comparison_takes_several_files_and_several_conventions() {
    let main = "int twice(int);\nint printf(const char *, ...);\n\
                int main(void) { printf(\"%d\", twice(21)); return 0; }\n";
    let sandbox =
        Sandbox::new().with("main.c", main).with("twice.c", "int twice(int n) { return 2 * n; }");
    let sandbox = sandbox.with("own.toml", "name = 'ttk91'\nextends = 'ttk91-caller-saves'");
    let line = "compare twice.c main.c --convention riscv --convention ttk91 --convention own.toml";
    sandbox.run(line).exits(0).prints("all 3 runs agree").prints("ttk91 (2)").prints("ttk91 (3)");
    let report = sandbox.run(&format!("{line} --json")).json();
    assert_eq!([&report["runs"][0]["convention"], &report["runs"][2]["output"]], ["riscv", "42"]);
    sandbox.run("compile main.c twice.c --target ttk91").exits(0).prints("CALL SP,twice");
    sandbox.run(&line.replace("compare", "run")).exits(USAGE).tells("only `compare`");
}

#[rstest]
#[case("a.scope", "scope 0\ncall given\nprint\nend\n")]
#[case("a.k91", " PUSH SP,=0\n CALL SP,given\n POP SP,R1\n OUT R1,=CRT\n SVC SP,=HALT\n")]
#[case("a.nand", "INIT_STACK\nCALL given 0\nPRINT\n")]
fn globals_have_their_values_when_assembly_starts(#[case] name: &str, #[case] assembly: &str) {
    let given =
        "int list[] = {3, 4}, *last = list + 1;\nint given(void) { return list[0] + *last; }";
    let sandbox = Sandbox::new().with("given.c", given).with(name, assembly);
    assert_eq!(sandbox.run(&format!("run {name} given.c")).exits(0).text(), "7\n");
    sandbox.run(&format!("check {name} given.c")).exits(0);
}

#[test]
fn numeric_targets_count_from_the_start_of_the_assembly() {
    let main = "int one(void);\nint main(void) { return one() - 1; }";
    let assembly = "0 one: goto 3\n1 put_stack 9\n2 return\n3 put_stack 1\n4 return\n";
    Sandbox::new().with("a.c", main).with("a.scope", assembly).run("run a.c a.scope").exits(0);
}

#[test]
fn a_header_on_the_command_line_is_passed_over() {
    let main = "#include \"a.h\"\nint main(void) { return STATUS; }";
    let sandbox = Sandbox::new().with("a.c", main).with("a.h", "#define STATUS 0\n");
    for command in ["run a.h a.c", "compare a.c a.h", "compile a.c a.h --target riscv"] {
        sandbox.run(command).exits(0);
    }
}

#[rstest]
fn a_table_of_1001_by_1001_fits(#[values("mips-o32", "riscv")] convention: &str) {
    let body = "static int t[1001][1001]; t[1000][1000] = 7; printf(\"%2d\", t[1000][1000]);";
    let sandbox = Sandbox::new().with("a.c", program(body));
    assert_eq!(sandbox.run(&format!("run a.c --convention {convention}")).exits(0).text(), " 7");
}

#[test]
fn assembly_beside_c_shows_its_steps_in_the_library() {
    let assembly = ".text\nmain: addiu $sp, $sp, -16\nli $a0, -1\njal abs\nli $v0, 10\nsyscall";
    let sandbox = Sandbox::new().with("a.c", program("abs(-1);")).with("b.s", assembly);
    let text = sandbox.run("compare a.c b.s --convention mips-o32").exits(0).text();
    let row = text.lines().find(|line| line.starts_with("  library")).unwrap();
    // Both call the same `abs` with the same number.
    let cells: Vec<_> = row.split_whitespace().collect();
    assert_eq!(cells[1], cells[3], "{row}");
}
