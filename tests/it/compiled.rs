//! The compiler follows a convention's file. The outputs of the two C programs come from gcc.

mod small_machines;

use rstest::rstest;

use crate::command::{REJECTED, Sandbox};

const WORDS: (&str, &str) = (include_str!("compiled/words.c"), include_str!("compiled/words.out"));
const WIDE: (&str, &str) = (include_str!("compiled/wide.c"), include_str!("compiled/wide.out"));

/// `changes` are lines of a convention's file, split by semicolons.
fn sandbox(base: &str, changes: &str, program: &str) -> Sandbox {
    let file = format!("extends = '{base}'\n{}\n", changes.replace(';', "\n"));
    Sandbox::new().with("mine.toml", file).with("main.c", program)
}

/// The program prints what it should and keeps the convention, and so does its assembly text alone.
fn follows(base: &str, changes: &str) {
    let (extension, programs): (_, &[_]) = match base.split('-').next() {
        Some("ttk91") => ("k91", &[WORDS]),
        Some("scope") => ("scope", &[WORDS]),
        Some("nandgame") => ("nand", &[WORDS]),
        _ => ("s", &[WORDS, WIDE]),
    };
    for &(program, output) in programs {
        let sandbox = sandbox(base, changes, program);
        assert_eq!(sandbox.run("run main.c --convention mine.toml").exits(0).text(), output);
        sandbox.run("check main.c --convention mine.toml").exits(0);
        sandbox.run(&format!("compile main.c --target mine.toml -o main.{extension}")).exits(0);
        sandbox.run(&format!("check main.{extension} --convention mine.toml")).exits(0);
    }
}

#[rstest]
#[case::at_the_end("int", "return 3;", 3)]
#[case::at_exit("int", "exit(4);", 4)]
#[case::without_a_status("void", "", 0)]
fn exit_handlers_run_last_first(#[case] result: &str, #[case] ending: &str, #[case] status: i32) {
    let program = format!(
        "#include <stdio.h>\n#include <stdlib.h>
        void a(void) {{ putchar('a'); }} void b(void) {{ putchar('b'); }}
        {result} main(void) {{ atexit(a); atexit(b); putchar('m'); {ending} }}"
    );
    let sandbox = Sandbox::new().with("main.c", program);
    for convention in crate::library::CONVENTIONS {
        let done = sandbox.run(&format!("run main.c --convention {convention}"));
        assert_eq!(done.exits(status).text(), "mba", "{convention}");
        sandbox.run(&format!("check main.c --convention {convention}")).exits(0);
    }
}

#[test]
fn the_environment_is_empty() {
    let program = "extern char **environ;
        int main(int argc, char **argv, char **envp) { return 5 + !*envp + !*environ; }";
    let sandbox = Sandbox::new().with("main.c", program);
    for convention in crate::library::CONVENTIONS {
        sandbox.run(&format!("run main.c --convention {convention}")).exits(7);
    }
}

#[rstest]
#[case("fpclassify(0x1p-1074) == FP_SUBNORMAL && fpclassify(-INFINITY) == FP_INFINITE")]
#[case("isnormal(1e-40) && !isnormal(1e-40f) && !isnormal(0.0) && !isnormal(nan(\"\"))")]
#[case("isunordered(NAN, 1) && !islessgreater(NAN, 1) && islessgreater(2, 1) && isless(1, 2)")]
#[case("ilogb(1000) == 9 && logb(0.25) == -2 && logb(0) == -INFINITY")]
#[case("nextafter(1, 2) == 1 + 0x1p-52 && remquo(29, 3, &n) == -1 && n == 10 % 8")]
#[case("lldiv(-7, 2).rem == -1 && imaxabs(-INT_LEAST64_MAX) == INT64_MAX")]
fn the_library_s_rarer_numbers_are_right(#[case] claim: &str) {
    let headers = "#include <math.h>\n#include <stdlib.h>\n#include <inttypes.h>";
    let program = format!("{headers}\nint main(void) {{ int n; return !({claim}); }}");
    Sandbox::new().with("main.c", program).run("run main.c").exits(0);
}

#[test]
fn every_built_in_convention_is_followed() {
    suite::convention_names().for_each(|name| follows(name, ""));
}

#[rstest]
#[case::no_argument_registers("mips-o32", "argument_registers = []")]
#[case::three_without_homes("mips-o32", "argument_registers = ['$a0-$a2']; home_space = false")]
#[case::callee_pops("mips-o32", "removes_arguments = 'callee'")]
#[case::first_to_last("mips-o32", "push_order = 'first_to_last'")]
#[case::free_word("mips-o32", "stack_pointer = 'first_free'")]
#[case::service_registers(
    "mips-o32",
    "argument_registers = ['$v0', '$t9']; result_registers = ['$s0']"
)]
#[case::nothing_preserved("mips-o32", "preserved = []")]
#[case::slot_before("mips-o32", "result = 'slot_before_arguments'; home_space = false")]
#[case::slot_above_home_space("mips-o32", "result = 'slot_before_arguments'")]
#[case::pushed_over_a_pushed_pointer("mips-stack", "result = 'pushed'")]
#[case::another_register_pushed("mips-cool", "caller_pushes = ['$s1']")]
#[case::pushed_result("mips-o32", "result = 'pushed'")]
#[case::pushed_by_a_callee_that_pops("mips-cool", "result = 'pushed'")]
#[case::accumulator_with_registers("mips-o32", "fixed_frames = false")]
#[case::aligned_pushes("mips-stack", "stack_alignment = 16; stack_pointer = 'last_used'")]
#[case::fixed_with_a_pushed_pointer("mips-stack", "fixed_frames = true")]
#[case::soft_float("riscv", "float_argument_registers = []; float_result_registers = []")]
#[case::two_registers("riscv", "argument_registers = ['a0', 'a1']; frame_pointer = 'required'")]
#[case::callee_saves("riscv", "preserved = ['t0-t6', 's0-s11', 'a2-a7', 'ft0-ft11', 'fs0-fs11']")]
#[case::accumulator("riscv", "fixed_frames = false; removes_arguments = 'callee'")]
#[case::some_saved("ttk91", "preserved = ['R2', 'R4']")]
#[case::in_registers("ttk91", "argument_registers = ['R1', 'R2']; result_registers = ['R3']")]
fn a_file_is_followed(#[case] base: &str, #[case] changes: &str) {
    follows(base, changes);
}

#[rstest]
#[case("mips-o32", "preserved = ['$at']", "it preserves `$at`, which instructions change")]
#[case("mips-o32", "shared = ['$v1', '$t0-$t9', '$s0-$s7']", "it must leave three integer")]
#[case("mips-o32", "argument_registers = ['$fp']", "a frame that grows needs `$fp`")]
#[case("ttk91", "shared = ['R0-R4']", "it needs two of R1 to R5")]
#[case("ttk91", "result_registers = ['R0']", "a result in R0 reads as 0")]
fn a_file_that_cannot_be_followed_is_refused_with_the_reason(
    #[case] base: &str,
    #[case] changes: &str,
    #[case] reason: &str,
) {
    let done = sandbox(base, changes, WORDS.0).run("run main.c --convention mine.toml");
    done.exits(REJECTED).tells("the C compiler cannot follow `mine`").tells(reason);
}

/// The limits are what version 0.1.0 took under scope, ttk91, nandgame, mips-stack and mips-o32.
#[rstest]
#[case("ackermann.c", "2 3", [631, 699, 5835, 1272, 858])]
#[case("arguments.c", "3", [46, 42, 808, 131, 49])]
#[case("factorial.c", "5", [79, 108, 1323, 176, 92])]
#[case("fibonacci.c", "10", [1955, 2933, 25587, 5415, 2851])]
#[case("gcd.c", "48 18", [55, 68, 1332, 126, 69])]
#[case("hanoi.c", "3", [274, 227, 3287, 597, 422])]
#[case("parity.c", "7", [89, 110, 969, 188, 85])]
#[case("sort.c", "31 -4 159 26 5 35", [854, 656, 7083, 1709, 575])]
#[case("sum.c", "10", [139, 188, 1443, 311, 152])]
#[case("swap.c", "3 8", [32, 31, 313, 75, 42])]
fn a_program_of_ints_stays_cheap(
    #[case] name: &str,
    #[case] input: &str,
    #[case] limits: [u32; 5],
) {
    let conventions = ["scope", "ttk91", "nandgame", "mips-stack", "mips-o32"];
    for (convention, limit) in conventions.into_iter().zip(limits.map(|it| it.to_string())) {
        let line =
            ["run", name, "--convention", convention, "--input", input, "--max-steps", &limit];
        Sandbox::new().feed(&line, "").exits(0);
    }
}
