//! Stepping both ways, on every machine.

use callframe_suite::machine::{Buffers, Convention, Host, Register, Reply, Request, Stop, Word};
use callframe_suite::session::Motion::{self, Backward, Forward};
use callframe_suite::session::Stride::{Continue, Out, Over, Step};
use callframe_suite::session::{Session, Snapshot, Status, Stream};
use callframe_suite::syntax::Source;
use callframe_suite::{CheckedRun, Isa, Loaded, Settings, built_in, conventions, load};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rstest::rstest;

fn convention(name: &str) -> &'static Convention {
    Isa::with_convention(name).unwrap().1
}

fn loaded(source: Source, convention: &'static Convention) -> Loaded {
    load(vec![source], &Settings { convention: Some(convention), ..Settings::default() }).unwrap()
}

/// With its default input.
fn example(name: &str, convention: &'static Convention) -> Session {
    let (source, input) = built_in(name, convention).unwrap();
    let program = loaded(source, convention);
    Session::new(&program, CheckedRun::new(&program), Buffers::new(input))
}

/// It waits for typed input.
fn written(file: &str, convention_name: &str, text: &str) -> Session {
    let program = loaded(Source::new(file, text), convention(convention_name));
    let mut keyboard = Buffers::new("");
    keyboard.input_is_open = true;
    Session::new(&program, CheckedRun::new(&program), keyboard)
}

fn finish(session: &mut Session) -> Status {
    // An odd budget, so that motions are cut at all sorts of places.
    while session.run(9_973) == Status::Running {}
    session.status()
}

fn go(session: &mut Session, motion: Motion) -> Status {
    session.go(motion);
    finish(session)
}

fn look(session: &Session) -> Snapshot {
    session.snapshot(100, 100)
}

fn line(session: &Session) -> usize {
    look(session).line.map_or(0, |line| line.number)
}

fn lines(session: &mut Session, motion: Motion, count: usize) -> Vec<usize> {
    let moved = |_| {
        go(session, motion);
        line(session)
    };
    (0..count).map(moved).collect()
}

fn title(session: &Session) -> String {
    look(session).stack.frames.pop().unwrap().title
}

fn break_at(session: &mut Session, name: &str) {
    session.toggle_breakpoint(session.line_named(name).unwrap()).unwrap();
}

/// Registers, data, the stack with the free words above it, frames, costs and the console.
fn state(session: &Session) -> impl PartialEq + std::fmt::Debug + use<> {
    let (program, CheckedRun { machine, monitor, .. }) = (session.program(), session.checked_run());
    let registers = 0..program.backend().registers.len() as u8;
    let registers: Vec<Word> = registers.map(|it| machine.register(Register(it))).collect();
    let stack = (0..1024).map(|slot| program.convention().stack.address(slot));
    let words = stack.chain(program.listing().data.clone()).map(|address| machine.word(address));
    let Snapshot { step, stack, console, .. } = look(session);
    let profile: Vec<u64> = monitor.profile().collect();
    (step, machine.pc(), registers, words.collect::<Vec<_>>(), stack, console, profile)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn steps_forward_and_as_many_back_restore_the_exact_state(
        name in prop::sample::select(&["factorial", "gcd", "swap", "sum", "hanoi.c", "sort.c"][..]),
        by_instruction: bool,
        lead in 0..30,
        steps in 1..120,
    ) {
        for convention in conventions() {
            let mut session = example(name, convention);
            session.by_instruction = by_instruction;
            for _ in 0..lead {
                go(&mut session, Forward(Step));
            }
            let mut trail = Vec::new();
            while trail.len() < steps as usize && !matches!(session.status(), Status::Halted(_)) {
                trail.push(state(&session));
                go(&mut session, Forward(Step));
            }
            while let Some(earlier) = trail.pop() {
                go(&mut session, Backward(Step));
                prop_assert_eq!(state(&session), earlier, "{}", convention.name);
            }
        }
    }
}

const COUNTER: &str = "\
#include <stdio.h>
int total;
int twice(int n) {
    return n + n;
}
int main(void) {
    int i;
    scanf(\"%d\", &i);
    while (i > 0) {
        total = twice(i);
        printf(\"%d\\n\", total);
        i = i - 1;
    }
    return 0;
}
";

fn counter(convention: &str, from: u32) -> Session {
    let mut session = written("counter.c", convention, COUNTER);
    session.type_input(&format!("{from}\n"));
    session
}

#[test]
fn a_jump_in_a_long_run_gives_the_state_of_running_straight_there() {
    for convention in conventions() {
        let mut session = counter(convention.name, 20_000);
        assert_eq!(go(&mut session, Forward(Continue)), Status::Halted(0));
        let end = look(&session).step;
        assert!(end > 2 << 16, "the run must pass several checkpoints");
        for step in [end - 1, end / 2, 65_536, end / 2 + 1, 3, end] {
            let mut straight = counter(convention.name, 20_000);
            go(&mut straight, Motion::ToStep(step));
            go(&mut session, Motion::ToStep(step));
            assert_eq!(look(&session).step, step);
            assert_eq!(state(&session), state(&straight), "{} at {step}", convention.name);
        }
    }
}

#[test]
fn a_session_prints_and_counts_as_a_plain_run_does() {
    for convention in conventions() {
        for name in ["factorial", "swap", "hanoi.c", "fibonacci.c"] {
            let mut session = example(name, convention);
            let mut host = Buffers::new(built_in(name, convention).unwrap().1);
            let mut machine = session.program().boot();
            machine.run(&mut host, u64::MAX);
            assert_eq!(go(&mut session, Forward(Continue)), Status::Halted(0));
            assert_eq!(session.output().as_bytes(), host.output);
            assert_eq!(look(&session).step, machine.steps());
        }
    }
}

#[test]
fn c_steps_by_its_own_lines_on_every_target() {
    for convention in conventions() {
        let mut session = counter(convention.name, 2);
        break_at(&mut session, "10");
        assert_eq!(go(&mut session, Forward(Continue)), Status::Breakpoint);
        assert_eq!(lines(&mut session, Forward(Over), 4), [11, 12, 9, 10], "{}", convention.name);
        assert_eq!(lines(&mut session, Backward(Over), 4), [9, 12, 11, 10], "{}", convention.name);
        // A function that needs no prologue has no code on its first line.
        assert!(
            matches!(lines(&mut session, Forward(Step), 1)[..], [3 | 4]),
            "{}",
            convention.name
        );
        assert_eq!(title(&session), "twice(2)");
        assert_eq!(lines(&mut session, Forward(Out), 1), [10], "{}", convention.name);
    }
}

#[rstest]
#[case::on_one_line("for (i = 0; i < 2; i++) n++;", &[3, 3, 3, 3, 4])]
#[case::over_lines("for (i = 0; i < 2; i++)\nn++;", &[3, 4, 3, 4, 3, 5])]
#[case::tested_last("do {\nn++;\n} while (n < 2);", &[4, 5, 4, 5, 6])]
fn a_c_loop_stops_once_a_round(#[case] body: &str, #[case] expected: &[usize]) {
    for convention in conventions() {
        let text = format!("int main(void) {{\nint i, n = 0;\n{body}\nreturn n;\n}}");
        let mut session = written("loop.c", convention.name, &text);
        break_at(&mut session, "2");
        go(&mut session, Forward(Continue));
        assert_eq!(
            lines(&mut session, Forward(Step), expected.len()),
            expected,
            "{}",
            convention.name
        );
    }
}

#[test]
fn memory_is_shown_from_a_label_or_from_the_address_in_a_register() {
    let text = ".data\nlist: .word 3, 4\n.text\nmain: la $t0, list\nsw $zero, 4($t0)\nnop";
    let mut session = written("p.s", "mips-o32", text);
    go(&mut session, Forward(Step));
    session.show_memory("$t0").unwrap();
    go(&mut session, Forward(Step));
    let words = look(&session).memory.into_iter().map(|it| (it.name, it.value, it.is_changed));
    let expected = [("0x10010000".into(), 3, false), ("0x10010004".into(), 0, true)];
    assert_eq!(words.take(2).collect::<Vec<_>>(), expected);
    session.show_memory("list").unwrap();
    assert_eq!(look(&session).memory[0].value, 3);
}

#[test]
fn a_macro_is_one_step_unless_instructions_are_asked_for() {
    let mut session = written("p.nand", "nandgame", "INIT_STACK\nPUSH_VALUE 7\nPRINT\nHALT");
    assert_eq!(lines(&mut session, Forward(Step), 3), [2, 3, 4]);
    assert_eq!(session.output(), "7\n");
    let step = look(&session).step;
    session.by_instruction = true;
    assert_eq!(lines(&mut session, Backward(Step), 1), [3]);
    assert_eq!(look(&session).step, step - 1);
    assert!(look(&session).instructions.last().unwrap().is_next);
}

#[test]
fn breakpoints_and_stepping_out_follow_a_recursion_both_ways() {
    for convention in conventions() {
        let mut session = example("factorial", convention);
        assert_eq!(go(&mut session, Forward(Out)), Status::Outermost);
        break_at(&mut session, "fact");
        for call in ["fact(5)", "fact(4)", "fact(3)"] {
            assert_eq!(go(&mut session, Forward(Continue)), Status::Breakpoint);
            assert_eq!(title(&session), call, "{}", convention.name);
        }
        let inside = look(&session).step;
        assert_eq!(go(&mut session, Backward(Continue)), Status::Breakpoint);
        assert_eq!(title(&session), "fact(4)");
        break_at(&mut session, "fact");
        for motion in [Backward(Out), Forward(Out)] {
            go(&mut session, Motion::ToStep(inside));
            go(&mut session, motion);
            assert_eq!(title(&session), "fact(4)");
            assert_eq!(look(&session).step > inside, motion == Forward(Out));
        }
        assert_eq!(go(&mut session, Backward(Continue)), Status::Start);
    }
}

#[test]
fn a_breakpoint_far_away_is_found_in_both_directions() {
    for convention in conventions() {
        let mut session = counter(convention.name, 20_000);
        break_at(&mut session, "8");
        break_at(&mut session, "14");
        assert_eq!(lines(&mut session, Forward(Continue), 2), [8, 14]);
        assert!(session.output().ends_with("4\n2\n"));
        assert_eq!(lines(&mut session, Backward(Continue), 1), [8]);
        assert_eq!(look(&session).console, []);
    }
}

#[test]
fn a_watch_stops_at_each_change_and_the_last_write_can_be_found() {
    for convention in conventions() {
        let mut session = counter(convention.name, 3);
        break_at(&mut session, "9");
        go(&mut session, Forward(Continue));
        break_at(&mut session, "9");
        session.toggle_watch("i").unwrap();
        let place = session.place("i").unwrap();
        for (old, new) in [(3, 2), (2, 1)] {
            assert_eq!(go(&mut session, Forward(Continue)), Status::Changed { place, old, new });
        }
        assert_eq!(look(&session).message, "`i` changed from 2 to 1");
        go(&mut session, Backward(Continue));
        assert_eq!(look(&session).message, "`i` is about to change from 2 to 1");
        assert_eq!(go(&mut session, Motion::ToLastWrite(place)), Status::LastWrite(place));
        assert_eq!((line(&session), look(&session).watches[0].value), (12, 3));
    }
}

/// What the session says at each stop, with a watch on `name` from the line `first` on.
fn watched_changes(text: &str, convention: &str, first: &str, name: &str) -> Vec<String> {
    let mut session = written("p.c", convention, text);
    break_at(&mut session, first);
    go(&mut session, Forward(Continue));
    break_at(&mut session, first);
    session.toggle_watch(name).unwrap();
    let mut messages = Vec::new();
    while let Status::Changed { .. } = go(&mut session, Forward(Continue)) {
        messages.push(look(&session).message);
    }
    messages
}

#[test]
fn a_watch_on_a_c_variable_follows_no_other_use_of_its_place() {
    let text = "int busy(int n) { int k = n + 40; return n ? busy(n - 1) + k : k; }
        int f(int a) {
            char c = 'x'; busy(2); c = 'y';
            return a + c; }
        int main(void) { f(1); busy(3); return 0; }";
    for convention in conventions() {
        let wanted = ["`c` changed from ? to 'x'", "`c` changed from 'x' to 'y'"];
        assert_eq!(watched_changes(text, convention.name, "f", "c"), wanted, "{}", convention.name);
        assert_eq!(
            watched_changes(text, convention.name, "f", "a"),
            [""; 0],
            "{}",
            convention.name
        );
    }
}

#[rstest]
#[case("d", &["`d` changed from 1.0 to 2.0"])]
#[case("s.b", &["`s.b` changed from 'b' to 'z'"])]
#[case("v", &["`v` changed from [1, 2, 3] to [1, 2, 9]"])]
#[case("p", &["`p` changed from &v[0] to &v[3]"])]
#[case("x", &["`x` changed from 2 to 3"])]
fn a_watch_has_the_size_and_the_type_of_its_variable(
    #[values("mips-o32", "mips-stack", "riscv")] convention: &str,
    #[case] name: &str,
    #[case] wanted: &[&str],
) {
    let text = "int main(void) { double d = 1; struct { char a, b; } s = {'a', 'b'};
        int v[3] = {1, 2, 3}, *p = v, x = 1; { int x = 2;
        d = 2; s.a = 'y'; s.b = 'z'; v[2] = 9; p += 3; x++; }
        return x = 0; }";
    assert_eq!(watched_changes(text, convention, "3", name), wanted);
}

#[test]
fn a_word_that_was_never_written_leaves_the_session_where_it_is() {
    let mut session = written("p.k91", "ttk91", "x DC 5\nLOAD R1, x\nNOP\nSVC SP, =HALT");
    lines(&mut session, Forward(Step), 2);
    let place = session.place("X").unwrap();
    assert_eq!(go(&mut session, Motion::ToLastWrite(place)), Status::NeverWritten(place));
    assert_eq!(line(&session), 4);
}

#[rstest]
#[case("nandgame", "0", "SP")]
#[case("mips-o32", "sp", "$SP")]
#[case("mips-o32", "0x10010002", "0x10010000")]
fn a_place_can_be_named_in_several_ways(#[case] name: &str, #[case] a: &str, #[case] b: &str) {
    let session = example("factorial", convention(name));
    assert_eq!(session.place(a).unwrap(), session.place(b).unwrap());
}

#[test]
fn wrong_names_are_explained() {
    let mut session = example("factorial", convention("mips-o32"));
    assert!(session.line_named("fcat").unwrap_err().ends_with("did you mean `fact`?"));
    assert!(session.place("$t10").unwrap_err().starts_with("there is no register"));
    assert_eq!(session.place("8").unwrap_err(), "there is no word at 0x00000008");
    let past_the_end = session.line_named("900").unwrap();
    assert!(session.toggle_breakpoint(past_the_end).unwrap_err().contains("after line 900"));
}

#[test]
fn input_is_waited_for_once_and_then_replayed() {
    let mut session = written("p.scope", "scope", "read\nprint\nread\nprint\nend");
    assert_eq!(go(&mut session, Forward(Continue)), Status::Waiting);
    session.type_input("4\n");
    assert_eq!(finish(&mut session), Status::Waiting);
    session.type_input("9\n");
    assert_eq!(finish(&mut session), Status::Halted(0));
    let console = look(&session).console;
    let pieces: Vec<_> = console.iter().map(|it| (it.stream, it.text.trim())).collect();
    use Stream::{Input, Output};
    assert_eq!(pieces, [(Input, "4"), (Output, "4"), (Input, "9"), (Output, "9")]);

    go(&mut session, Motion::ToStep(0));
    assert_eq!(look(&session).console, []);
    assert_eq!(go(&mut session, Motion::ToFurthest), Status::Halted(0));
    assert_eq!(look(&session).console, console);

    go(&mut session, Motion::ToStep(2));
    session.forget_future();
    assert_eq!(go(&mut session, Forward(Continue)), Status::Waiting);
    session.type_input("1\n");
    finish(&mut session);
    assert_eq!(session.output(), "4\n1\n");
}

#[test]
fn the_clock_repeats_after_going_back() {
    struct Ticking(i64);
    impl Host for Ticking {
        fn print(&mut self, _: &[u8]) -> Result<(), Stop> {
            unreachable!("output stays in the session")
        }

        fn ask(&mut self, _: Request) -> Result<Reply, Stop> {
            self.0 += 1;
            Ok(Reply::Number(self.0 / 2))
        }
    }
    let text = "main:\n".to_owned() + &"li $v0, 30\nsyscall\nli $v0, 1\nsyscall\n".repeat(4);
    let program = loaded(Source::new("p.s", text), convention("mips-o32"));
    let mut session = Session::new(&program, CheckedRun::new(&program), Ticking(0));
    for _ in 0..2 {
        go(&mut session, Motion::ToStep(u64::MAX));
        assert_eq!(session.output(), "0112");
        go(&mut session, Motion::ToStep(0));
    }
}

#[test]
fn a_fault_can_be_stepped_back_from_and_met_again() {
    let mut session = written("p.scope", "scope", "put_stack 1\nread\nend");
    session.end_input();
    for _ in 0..2 {
        assert_eq!(go(&mut session, Forward(Continue)), Status::Faulted);
        assert!(look(&session).fault.unwrap().contains("p.scope:2"));
        assert_eq!(go(&mut session, Backward(Step)), Status::Arrived);
        assert_eq!((line(&session), look(&session).fault), (2, None));
    }
}

#[test]
fn running_stops_at_a_finding_whose_cause_can_be_visited() {
    let text = "main: jal f\nli $v0, 10\nsyscall\nf: nop\nli $s0, 1\nnop\njr $ra";
    let mut session = written("p.s", "mips-o32", text);
    assert_eq!(go(&mut session, Forward(Continue)), Status::Finding(0));
    assert_eq!(line(&session), 2);
    assert_eq!(go(&mut session, Motion::ToCause(0)), Status::Cause(0));
    let Snapshot { findings, step, .. } = look(&session);
    assert_eq!((line(&session), findings[0].rule), (5, "preserved-register"));
    assert!(findings[0].step > step);
    session.stops_at_findings = false;
    assert_eq!(go(&mut session, Forward(Continue)), Status::Halted(0));
    assert_eq!(look(&session).findings.len(), 1);
}

#[rstest]
#[case::needed("addiu $a0, $s0, 1", false)]
#[case::not_needed("nop", true)]
fn only_the_end_of_a_run_shows_a_breach_to_be_harmless(
    #[case] after: &str,
    #[case] is_harmless: bool,
) {
    let text =
        format!("main: li $s0, 7\njal f\n{after}\nli $v0, 10\nsyscall\nf: li $s0, 1\njr $ra");
    let mut session = written("p.s", "mips-o32", &text);
    let says_harmless = |session: &Session| look(session).findings[0].report.contains("harmless");
    assert_eq!(go(&mut session, Forward(Continue)), Status::Finding(0));
    assert!(!says_harmless(&session));
    assert_eq!(go(&mut session, Forward(Continue)), Status::Halted(0));
    assert_eq!(says_harmless(&session), is_harmless);
    go(&mut session, Motion::ToCause(0));
    assert_eq!(says_harmless(&session), is_harmless);
}

#[test]
fn what_a_step_changed_is_marked_even_if_the_word_held_the_same_before() {
    let text = "main: addi $sp, $sp, -4\nsw $zero, 0($sp)\nnop\nnop";
    let mut session = written("p.s", "mips-o32", text);
    let mut changes = |motion| {
        go(&mut session, motion);
        let Snapshot { registers, changed_words, .. } = look(&session);
        let registers = registers.into_iter().filter(|it| it.is_changed).map(|it| it.name);
        (registers.collect::<String>(), changed_words)
    };
    assert_eq!(changes(Forward(Step)), ("$sp".into(), vec![]));
    assert_eq!(changes(Forward(Step)), (String::new(), vec![0x7fff_eff8]));
    assert_eq!(changes(Forward(Step)), (String::new(), vec![]));
}

#[test]
fn an_endless_loop_keeps_to_its_budget_and_can_be_interrupted_or_limited() {
    let mut session = written("p.s", "mips-o32", "main: addi $t0, $zero, 1\nj main");
    session.step_limit = 5_000;
    assert_eq!(go(&mut session, Forward(Continue)), Status::StepLimit);
    session.go(Forward(Continue));
    assert_eq!(session.run(300_000), Status::Running);
    session.interrupt();
    assert_eq!((session.status(), look(&session).step), (Status::Interrupted, 305_000));

    session.go(Backward(Continue));
    assert_eq!(session.run(100_000), Status::Running);
    session.interrupt();
    assert_eq!(finish(&mut session), Status::Interrupted);
    assert!((205_000..305_000).contains(&look(&session).step));
}

#[test]
fn a_flood_of_output_takes_little_memory_and_is_still_taken_back() {
    let text = format!(
        ".data\ns: .asciiz \"{}\\n\"\n.text\nmain: li $v0, 4\nla $a0, s\nagain: syscall\nj again",
        "x".repeat(9_999)
    );
    let mut session = written("p.s", "mips-o32", &text);
    session.go(Forward(Continue));
    session.run(1_000_000);
    let Snapshot { step, console_dropped, .. } = look(&session);
    assert!(step < 1_000, "printing counts against the budget");
    assert_eq!(session.output().len(), 64 << 10);
    go(&mut session, Motion::ToStep(step - 2));
    assert_eq!(look(&session).console_dropped, console_dropped - 10_000);
}

#[test]
fn history_stays_within_its_memory_however_large_the_state() {
    // Recurses until the stack is full.
    let text = "main: addi $sp, $sp, -8\nsw $ra, 4($sp)\njal main";
    let mut session = written("p.s", "mips-o32", text);
    session.go(Forward(Continue));
    while session.run(100_000) == Status::Running {
        assert!(session.footprint() < 140 << 20);
    }
    let Snapshot { status, depth, .. } = look(&session);
    assert_eq!(status, Status::Faulted);
    go(&mut session, Backward(Out));
    assert_eq!(look(&session).depth, depth - 1);
}

#[test]
fn control_characters_in_source_and_output_come_as_text() {
    let text = "main: li $a0, 27 # \x1b[2J\nli $v0, 11\nsyscall";
    let mut session = written("\x1b.s", "mips-o32", text);
    go(&mut session, Forward(Continue));
    let file = &session.files()[0];
    assert_eq!((&*session.output(), &*file.name), ("␛", "␛.s"));
    assert!(file.text.contains("# ␛[2J"));
}
