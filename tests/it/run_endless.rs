//! `callframe run` on programs whose calls go wrong, and on odd programs that are right.

use rstest::rstest;

use crate::command::{LIMIT, Sandbox};

const EXIT: &str = "li $v0, 10\nsyscall\n";
const LEAF: &str = "inner: jr $ra\n";

/// Runs for longer than the stretch that is always checked.
const DELAY: &str = "li $t9, 50000\nwait: addiu $t9, $t9, -1\nbnez $t9, wait\n";

#[rstest]
#[case::lost_ra("jal outer\nEXIT outer: jal inner\njr $ra\nLEAF", "cause[return-address]")]
#[case::lost_ra_counting(
    "jal outer\nEXIT outer: jal inner\naddiu $v0, $v0, 1\njr $ra\nLEAF",
    "cause[return-address]"
)]
#[case::lost_ra_popping(
    "jal outer\nEXIT outer: addiu $sp, $sp, -8\njal inner\naddiu $sp, $sp, 8\njr $ra\nLEAF",
    "cause["
)]
#[case::lost_ra_beside_an_exit(
    "jal outer\nfail: EXIT outer: jal inner\nbltz $v0, fail\njr $ra\nLEAF",
    "cause[return-address]"
)]
#[case::lost_ra_counting_beside_an_exit(
    "jal outer\nfail: EXIT outer: jal inner\naddiu $t0, $t0, 1\nsw $t0, -4($sp)\nbltz $v0, fail\njr $ra\nLEAF",
    "cause[return-address]"
)]
#[case::loops_by_calling("nop\nloop: addiu $a0, $a0, 1\njal loop", "calls pile up")]
#[case::saved_too_late(
    "jal outer\nEXIT outer: jal inner\nsw $ra, -4($sp)\nlw $ra, -4($sp)\njr $ra\nLEAF",
    "cause["
)]
#[case::no_exit(
    "li $a0, 4\njal twice\nmove $a0, $v0\nli $v0, 1\nsyscall\ntwice: addu $v0, $a0, $a0\njr $ra",
    "`main` runs on into `twice`"
)]
#[case::calls_itself("jal f\nEXIT f: jal f", "calls pile up")]
#[case::calls_itself_last(
    "jal f\nEXIT LEAF f: addiu $a0, $a0, 1\njal inner\njal f",
    "calls pile up"
)]
#[case::misses_its_base(
    "li $a0, -1\njal f\nEXIT f: beqz $a0, base\naddiu $a0, $a0, -2\njal f\nbase: jr $ra",
    "calls pile up"
)]
#[case::call_each_other(
    "jal f\nEXIT f: addiu $t0, $t0, 1\njal g\njr $ra\ng: jal f\njr $ra",
    "calls pile up"
)]
fn a_run_that_cannot_end_is_stopped_with_its_cause(
    #[case] code: &str,
    #[case] cause: &str,
    #[values("", DELAY)] first: &str,
) {
    let text = format!("main: {first}{}", code.replace("EXIT", EXIT).replace("LEAF", LEAF));
    Sandbox::new()
        .with("p.s", text)
        .run("run p.s")
        .exits(LIMIT)
        .tells("would never end")
        .tells(cause);
}

#[test]
fn a_fault_after_a_lost_return_address_gets_the_advice_for_that() {
    let outer = "outer: addi $sp, $sp, -8\njal inner\naddi $sp, $sp, 8\njr $ra";
    let sandbox = Sandbox::new().with("p.s", format!("main: jal outer\n{EXIT}{outer}\n{LEAF}"));
    let done = sandbox.run("run p.s").tells("overflow").tells("must store `$ra`");
    assert!(!done.stderr.contains("wrap around"), "{}", done.stderr);
}

#[test]
fn a_return_that_goes_astray_only_once_is_found() {
    let count = "f: beq $t0, 1, done\njal inner\naddiu $t0, $t0, 1\nj f\ndone: jr $ra";
    let sandbox = Sandbox::new().with("p.s", format!("main: jal f\n{EXIT}{count}\n{LEAF}"));
    sandbox.run("run p.s").exits(LIMIT).tells("cause[return-address]");
}

#[rstest]
#[case::loops_by_calling("loop: addiu $s0, $s0, -1\nbeqz $s0, done\njal loop\ndone: EXIT")]
#[case::loops_by_calling_in_a_function(
    "jal f\nEXIT f: move $s1, $ra\nloop: addiu $s0, $s0, -1\nbeqz $s0, done\njal loop\ndone: move $ra, $s1\njr $ra"
)]
#[case::loops_by_returning(
    "jal inner\naddiu $s0, $s0, -1\nbeqz $s0, done\njr $ra\ndone: EXIT LEAF"
)]
#[case::decides_by_a_value_that_seldom_changes(
    "jal inner\naddiu $s0, $s0, -1\nsw $s0, -4($sp)\nlw $t0, -4($sp)\nslti $t0, $t0, 1\nbnez $t0, done\njr $ra\ndone: EXIT LEAF"
)]
#[case::decides_by_a_flag(
    "jal inner\naddiu $s0, $s0, -1\nmtc1 $s0, $f2\ncvt.s.w $f2, $f2\nc.eq.s $f2, $f0\nbc1t done\njr $ra\ndone: EXIT LEAF"
)]
#[case::coroutines(
    "jal f\nEXIT f: move $s2, $ra\nla $s1, other\nloop: jal yield\naddiu $s0, $s0, -1\nbnez $s0, loop\nmove $ra, $s2\njr $ra
    other: jal yield\nj other\nyield: move $t0, $ra\nmove $ra, $s1\nmove $s1, $t0\njr $ra"
)]
#[case::deep_recursion(
    "jal f\nEXIT f: beqz $s0, base\naddiu $s0, $s0, -1\naddiu $sp, $sp, -4\nsw $ra, ($sp)\njal f\nlw $ra, ($sp)\naddiu $sp, $sp, 4\nbase: jr $ra"
)]
fn a_long_run_that_will_end_is_left_to(#[case] code: &str) {
    let text =
        format!("main: li $s0, 200000\n{}", code.replace("EXIT", EXIT).replace("LEAF", LEAF));
    Sandbox::new().with("p.s", text).run("run p.s").exits(0);
}

#[rstest]
#[case("p.scope", "scope 0\ncall f\nf: put_stack 1\nreturn")]
#[case("p.k91", "PUSH SP, =2\nPUSH SP, FP\nCALL SP, f\nf EXIT SP, =0")]
#[case("p.nand", "INIT_STACK\nPUSH_VALUE 1\nCALL f 1\nFUNCTION f 0\nPUSH_ARG 0\nRETURN")]
fn a_main_program_that_runs_on_is_named_on_every_machine(#[case] name: &str, #[case] text: &str) {
    let done = Sandbox::new().with(name, text).feed(&["run", name], "");
    assert_ne!(done.tells("runs on into `f`").status, 0);
}

#[rstest]
fn a_function_that_runs_off_the_end_is_warned_of(#[values("", DELAY)] first: &str) {
    let sandbox = Sandbox::new().with("p.s", format!("main: {first}jal f\n{EXIT}f: li $v0, 1"));
    assert_eq!(sandbox.run("run p.s").exits(0).tells("`f` runs off the end").text(), "");
    let sandbox =
        sandbox.with("q.s", format!("{LEAF}.globl main\nmain: {first}jal inner\nli $v0, 1"));
    assert_eq!(sandbox.run("run q.s").exits(0).stderr, "");
}

#[test]
fn a_run_that_starts_in_a_function_is_warned_of() {
    let sandbox = Sandbox::new().with("p.s", format!("{LEAF}main: jal inner\n{EXIT}"));
    sandbox.run("run --dialect mars p.s").tells("warning").tells("`inner`");
    assert_eq!(sandbox.run("run --dialect spim p.s").exits(0).stderr, "");
}

#[cfg(unix)]
mod interrupted {
    use std::io::{BufRead, BufReader, Read};
    use std::os::unix::process::ExitStatusExt;
    use std::process::{Child, Command};

    use super::*;

    const GREET: &str = "li $a0, 10\nli $v0, 11\nsyscall\n";

    /// What it tells after Ctrl-C.
    fn interrupt(mut child: Child) -> String {
        let _open_input = child.stdin.take();
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -INT {}", child.id())])
                .status()
                .unwrap()
                .success()
        );
        let ended = child.wait_with_output().unwrap();
        assert_eq!(ended.status.signal(), Some(2));
        String::from_utf8(ended.stderr).unwrap()
    }

    #[rstest]
    #[case::looping("spin: j spin", "running")]
    #[case::reading("li $v0, 5\nsyscall", "waiting")]
    #[case::sleeping("li $a0, 1000000\nli $v0, 32\nsyscall", "waiting")]
    fn it_says_where_the_program_was(#[case] code: &str, #[case] doing: &str) {
        let sandbox = Sandbox::new().with("p.s", format!("main: jal f\n{EXIT}f: {GREET}{code}"));
        let mut child = sandbox.command(&["run", "p.s"]).spawn().unwrap();
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        let told = interrupt(child);
        assert!(told.contains(&format!("interrupted: the program was {doing}")), "{told}");
        assert!(told.contains(&format!("p.s:{}:", 6 + code.lines().count())), "{told}");
    }

    #[test]
    fn a_run_that_may_yet_end_is_warned_of_and_goes_on() {
        let code = format!(
            "main: jal f\nout: {EXIT}f: jal inner\naddiu $t0, $t0, 2\nbeq $t0, 1, out\njr $ra\n{LEAF}"
        );
        let sandbox = Sandbox::new().with("p.s", code);
        let mut child = sandbox.command(&["run", "p.s"]).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.as_mut().unwrap()).lines().map(Result::unwrap);
        assert!(lines.next().unwrap().starts_with("warning: the program may never end"));
        assert!(lines.any(|line| line.contains("still running")));
        assert!(interrupt(child).contains("`$ra` was overwritten by the `jal` on line 4"));
    }
}
