//! Every value that a frame shows is the one that the program has.

mod writer;

use std::collections::BTreeMap;

use machine::{Buffers, Stop};
use rstest::rstest;
use suite::calls::{CallStream, Milestone};
use suite::picture::{FramePicture, WordPicture};
use suite::session::Session;
use suite::{CheckedRun, Loaded};
use syntax::Source;

use crate::command::Sandbox;
use crate::library::{CONVENTIONS, ENOUGH_STEPS, built_in, load};
use writer::Written;

fn rows(frame: &FramePicture) -> impl Iterator<Item = &WordPicture> {
    frame.slots.iter().chain(&frame.registers)
}

#[rstest]
fn every_c_variable_is_shown_once_with_its_value(#[values(1, 2, 3, 4)] seed: u8) {
    let Written { text, stops } = writer::program(seed);
    let lines: Vec<&str> = text.lines().collect();
    for convention in suite::convention_names() {
        let program = load(Source::new("p.c", &text), convention);
        let mut stream = CallStream::new(CheckedRun::new(&program), ENOUGH_STEPS).with_statements();
        let (mut console, mut stops) = (Buffers::new(""), stops.iter());
        loop {
            let line = match stream.next(&mut console) {
                Milestone::Statement(at) => program.line(at).unwrap(),
                Milestone::End { .. } => break,
                _ => continue,
            };
            if !lines[line - 1].ends_with(writer::STOP) {
                continue;
            }
            let (wanted, picture) = (stops.next().unwrap(), program.picture(&stream.run, 9, 99));
            for (frame, wanted) in picture.frames[1..].iter().zip(wanted) {
                let set = rows(frame).filter(|row| row.shown != "?");
                let mut shown: Vec<_> =
                    set.filter_map(|row| Some((row.name.clone()?, row.shown.clone()))).collect();
                shown.sort();
                let wanted = Vec::from_iter(wanted.clone());
                assert_eq!(shown, wanted, "{convention}, line {line} of\n{text}");
            }
            assert_eq!(picture.frames.len(), wanted.len() + 1);
        }
        assert_eq!(stops.next(), None, "{convention}");
        assert!(stream.run.monitor.findings().is_empty(), "{convention}");
    }
}

#[rstest]
fn every_register_row_equals_its_register(#[values("factorial", "sum", "gcd", "swap")] name: &str) {
    let mut compared = 0;
    for convention in CONVENTIONS {
        let program = built_in(name, convention);
        let (mut run, mut console) = (CheckedRun::new(&program), Buffers::new("4\n6\n"));
        while run.advance(&mut console, 1) == Stop::Paused {
            let picture = program.picture(&run, 9, 99);
            for row in picture.frames.iter().flat_map(rows).filter(|row| row.value.is_some()) {
                let held = match (row.address, program.backend().register_named(&row.offset)) {
                    (Some(address), _) => run.machine.word(address),
                    (None, register) => register.map(|it| run.machine.register(it)),
                };
                let bits = 32 - program.backend().layout.word_bits;
                assert_eq!(
                    row.value.map(|it| it << bits),
                    held.map(|it| it << bits),
                    "{convention}: {row:?}"
                );
                compared += usize::from(row.address.is_none());
            }
        }
    }
    assert!(compared > 0);
}

/// For each column of `compare` at its usual call, the variables of the frames that it draws.
fn columns(text: &str, options: &str) -> Vec<BTreeMap<String, String>> {
    let report =
        Sandbox::new().with("p.c", text).run(&format!("compare p.c --json {options}")).json();
    let column = |run: &serde_json::Value| {
        let frames = run["stack"]["frames"].as_array().unwrap().iter();
        let lists = frames.flat_map(|frame| [&frame["slots"], &frame["registers"]]);
        let rows = lists.flat_map(|list| list.as_array().unwrap());
        rows.filter_map(|row| Some((row["name"].as_str()?.into(), row["shown"].as_str()?.into())))
            .collect()
    };
    report["runs"].as_array().unwrap().iter().map(column).collect()
}

#[rstest]
#[case(include_str!("../faults/frames/six.c"), "", "scores[0] 11, scores[2] 2154, total 2121, cursor &scores[2]")]
#[case(include_str!("../faults/frames/mod.c"), "--at bump", "a 101, b 20, e 505, arr[2] 505")]
#[case(include_str!("../faults/frames/loc.c"), "", "n 0, total 6")]
#[case(include_str!("../faults/frames/shadow.c"), "--at work", "c 3, p ?, arr[1] 9")]
#[case(include_str!("../faults/frames/bigarr.c"), "", "mid 8, p &table[20]")]
#[case(
    "int f(char c, char *s) { char t[4] = \"ab\"; return c + *s + *t; }\nint main() { f('x', \"hi\"); }",
    "",
    "c 'x', s \"hi\", t \"ab\""
)]
#[case::declared_anew(
    "int sq(int x) { return x * x; }\nint main() { int t = 0;
    for (int i = 0; i < 2; i++) { int fresh, got = sq(i + 3); fresh = got; t += fresh; } return t - 25; }",
    "--at sq(4)",
    "fresh ?, got ?, t 9"
)]
#[case::set_in_an_inner_loop(
    "int sq(int x) { return x * x; }\nint main() { for (int i = 0; i < 2; i++) { int late[1];
    for (int j = 0; j < 2; j++) { sq(j); late[0] = 7; } } }",
    "--at sq(1)",
    "late[0] 7"
)]
#[case::past_the_end(
    "int f(int *end) { return 0; }\nint main() { char *a[1] = {0}; int v[2] = {1, 2}; char *b[1] = {0}; return f(v + 2); }",
    "",
    "end &v[2]"
)]
#[case::ends_of_two_arrays(
    "int f(int *p, int *q) { return 0; }\nint g(int *p, int *q) { return f(p + 2, q + 2); }
    int main() { int v[2] = {1, 2}, w[2] = {3, 4}; return g(v, w); }",
    "",
    "p &v[2], q &w[2]"
)]
#[case::global_pointers(
    "int v[2], w[2], *top = v, *low = w;\nint f(int *p, int *q) { return 0; }
    int main() { top += 2; return f(top, low); }",
    "",
    "p &v[2], q &w[0]"
)]
#[case::one_character(
    "int f(char *p) { return 0; }\nint main() { int a = 0; char c = 'x'; int b = 0; return f(&c) + a + b; }",
    "",
    "p &c"
)]
#[case::variable_lengths(
    "int f(int r, int c) { int m[r][c]; m[1][2] = 7; int *p = &m[1][0]; return p[2]; }
    int main() { return f(2, 3) - 7; }",
    "",
    "m[0][0] ?, m[1][2] 7, p &m[1][0]"
)]
#[case::from_alloca(
    "int f(int n) { int *p = alloca(n * sizeof(int)); p[1] = 7; return p[1]; }
    int main() { return f(2) - 7; }",
    "",
    "alloca[0] ?, alloca[1] 7, p &alloca[0]"
)]
#[case::va_list(
    "#include <stdarg.h>\nint f(int n, ...) { va_list ap, all; va_start(ap, n); va_copy(all, ap);
    n = va_arg(ap, int); va_arg(all, int); va_arg(all, int); return n + !ap + !all; }
    int main() { return f(1, 0, 3); }",
    "",
    "ap &argument 3, all &end of ..."
)]
fn all_columns_stand_at_one_statement(
    #[case] text: &str,
    #[case] options: &str,
    #[case] wanted: &str,
) {
    let columns = columns(text, options);
    assert_eq!(columns.len(), CONVENTIONS.len());
    for (name, value) in wanted.split(", ").map(|pair| pair.split_once(' ').unwrap()) {
        assert!(columns.iter().all(|column| column[name] == value), "{name}: {columns:#?}");
    }
}

#[test]
fn a_title_keeps_the_values_of_the_call() {
    let sandbox = Sandbox::new().with("p.c", include_str!("../faults/frames/loc.c"));
    sandbox.run("compare p.c").exits(0).prints("Frames at count(3)");
}

#[test]
fn a_title_keeps_a_struct_as_it_was_passed() {
    let text = "struct P { int x, y, z; };
        int f(struct P p, struct P q) { p.x = 0; q.z = 0; return p.x; }
        int main(void) { struct P p = {1, 2, 3}; return f(p, p); }";
    let report = Sandbox::new().with("p.c", text).run("compare p.c --json").json();
    for run in report["runs"].as_array().unwrap() {
        assert_eq!(
            run["stack"]["frames"][1]["title"], "f({1, 2, 3}, {1, 2, 3})",
            "{}",
            run["convention"]
        );
    }
}

#[test]
fn a_frame_pointer_that_holds_a_variable_is_not_drawn_as_one() {
    let text = "int g(void) { return 0; }\nint f(int *p) { g(); return *p; }
        int main(void) { int a[2] = {0, 0}, *p = a + 1; return f(p) + *p; }";
    let report =
        Sandbox::new().with("p.c", text).run("compare p.c --json --convention riscv --at f").json();
    let frames = &report["runs"][0]["stack"]["frames"];
    let slots = || (0..2).flat_map(|frame| frames[frame]["slots"].as_array().unwrap());
    assert_eq!(frames[0]["registers"][0]["offset"], "saved s0");
    assert!(slots().all(|row| row["role"] != "saved-pointer" && row["pointers"][0] != "s0"));
}

#[rstest]
#[case::stack("char s[] = \"ab\";")]
#[case::global("static char s[] = \"ab\";")]
#[case::heap("char *s = malloc(3); s[0] = 'a'; s[1] = 'b'; s[2] = 0;")]
fn a_title_keeps_the_text_of_the_call(#[case] declaration: &str) {
    let text = format!(
        "#include <stdlib.h>\nint probe(void) {{ return 0; }}
        int mark(char *s, char *t) {{ *s = *t; return probe(); }}
        int main(void) {{ {declaration} return mark(s, \"cd\"); }}"
    );
    let report = Sandbox::new().with("p.c", &text).run("compare p.c --json").json();
    for run in report["runs"].as_array().unwrap() {
        let title = &run["stack"]["frames"][0]["title"];
        assert_eq!(title, "mark(\"ab\", \"cd\")", "{}", run["convention"]);
    }
}

#[test]
fn an_end_is_still_one_after_a_stay_in_memory() {
    let text = "#include <stdlib.h>
        struct Span { int *first, *end; };
        struct Mixed { int a[2]; char tag; } mixed;
        int g[2], h[2];
        int *last(void) { return g + 2; }
        void find(int *a, int **out) { *out = a + 2; }
        struct Span span(int *a) { struct Span s = {a, a + 2}; return s; }
        void take(struct Span s) {}
        void look(int *p) {}
        int main(void) { int a[2], b[2], c[2], *e; struct Span s, *heap = malloc(sizeof s);
            take(span(b)); find(b, &e); look(e); s = span(b); *heap = s; look(heap->end);
            look(last()); look(mixed.a + 2); return 0; }";
    let wanted = [
        "span(&b[0]) → {&b[0], &b[2]}",
        "calls take({&b[0], &b[2]})",
        "last() → &g[2]",
        "calls look(&g[2])",
        "calls look(&mixed.a[2])",
    ];
    for convention in CONVENTIONS {
        let events: Vec<_> = stops(text, convention).into_iter().map(|stop| stop.0).collect();
        let count = |wanted: &str| events.iter().filter(|&event| event == wanted).count();
        assert!(wanted.iter().all(|it| count(it) > 0), "{convention}: {events:#?}");
        assert_eq!(count("calls look(&b[2])"), 2, "{convention}: {events:#?}");
    }
}

#[rstest]
#[case::its_source("p.c", "scale({3, 4}, \"x\")")]
#[case::other_source("q.c", "scale(3, 4)")]
fn gcc_s_code_has_the_types_of_the_c_beside_it(#[case] source: &str, #[case] title: &str) {
    let c = "struct P { int x, y; };\nint scale(struct P p, char *s) { return p.x + p.y; }
        int main(void) { struct P p = {3, 4}; return scale(p, \"x\") - 7; }";
    let assembly = format!(
        ".file \"{source}\"\n.data\nx: .string \"x\"\n.text\nscale: add a0,a0,a1\nret\n.globl main
        .type main, @function\nmain: addi sp,sp,-16\nsw ra,12(sp)\nli a0,3\nli a1,4\nla a2,x
        call scale\nlw ra,12(sp)\naddi a0,a0,-7\naddi sp,sp,16\njr ra\n.ident \"GCC: 12\""
    );
    let sandbox = Sandbox::new().with("p.c", c).with("p.s", &assembly);
    let report = sandbox.run("compare p.c p.s --isa riscv --json").json();
    assert_eq!(report["runs"][1]["stack"]["frames"][1]["title"], title);
}

#[rstest]
#[case::call("addi sp,sp,-16\nsw ra,12(sp)\ncall printf\nlw ra,12(sp)\naddi sp,sp,16\nret")]
#[case::tail_call("tail printf")]
fn a_caller_of_printf_has_only_its_own_arguments(#[case] end: &str) {
    let text = format!(
        ".data\nformat: .string \"%d\"\n.text\nmain: li a0,7\ncall show\nli a7,10\necall
        show: mv a1,a0\nla a0,format\n{end}"
    );
    Sandbox::new().with("p.s", &text).run("trace p.s --by call").prints("show(7)");
}

#[test]
fn a_long_run_of_unused_words_is_folded() {
    let text = "int f(void) { return 0; }
        int main(void) { f(); { int later[40]; later[0] = 0; return later[0]; } }";
    let rows = labelled(text, "mips-stack", "f");
    assert_eq!(rows.iter().filter(|row| row.starts_with("unused")).count(), 2, "{rows:#?}");
}

#[test]
fn a_comparison_warns_once() {
    let sandbox = Sandbox::new().with("p.c", include_str!("../faults/frames/returns_address.c"));
    assert_eq!(sandbox.run("compare p.c").stderr.matches("warning:").count(), 1);
}

#[test]
fn a_file_is_not_taken_for_the_convention_whose_name_it_has() {
    let file = "name = \"mips-o32\"\nextends = \"mips-stack\"";
    Sandbox::new().with("my.toml", file).run("check factorial --convention my.toml").exits(0);
}

#[test]
fn floats_are_shown_as_floats_and_scratch_is_no_result() {
    let sandbox = Sandbox::new().with("p.s", include_str!("../faults/frames/float_call.s"));
    sandbox.run("trace p.s --by call").exits(0).prints("half(3.0) → 1.5").prints(") returns");
}

#[test]
fn data_is_shown_by_its_directive() {
    let program: Loaded =
        load(Source::new("p.s", include_str!("../faults/frames/small_data.s")), "mips-o32");
    let snapshot =
        Session::new(&program, CheckedRun::new(&program), Buffers::new("")).snapshot(1, 1);
    let shown: Vec<_> = snapshot.data.iter().map(|datum| datum.shown.as_str()).collect();
    assert_eq!(shown, ["\"Hi\"", "\"there\"", "7", "9", "300", "1.5"]);
    assert_eq!(snapshot.registers.iter().find(|it| it.name == "$t0").unwrap().shown, "?");
}

#[test]
fn a_tail_call_replaces_its_frame() {
    let text = "main: li $a0, 1\njal first\nmove $a0, $v0\njal second\nmove $a0, $v0\nli $v0, 1\nsyscall\nli $v0, 10\nsyscall
        first: addiu $a0, $a0, 1\nj second
        second: sll $v0, $a0, 1\njr $ra";
    let tree = Sandbox::new().with("p.s", text).run("trace p.s --by call").exits(0).text();
    assert_eq!(tree, "first(1)\ntail call second(2) → 4\nsecond(4) → 8\nprints \"8\"\n");
}

/// At each call and return of a C program: what happens, and each variable as `name value`.
fn stops(text: &str, convention: &str) -> Vec<(String, Vec<String>)> {
    let program = load(Source::new("p.c", text), convention);
    let mut stream = CallStream::new(CheckedRun::new(&program), ENOUGH_STEPS);
    let (mut console, mut stops) = (Buffers::new(""), Vec::new());
    loop {
        let milestone = stream.next(&mut console);
        if let Milestone::End { .. } = milestone {
            return stops;
        }
        let picture = program.picture(&stream.run, 9, 99);
        let named = |row: &WordPicture| Some(format!("{} {}", row.name.as_ref()?, row.shown));
        let variables = picture.frames.iter().flat_map(rows).filter_map(named).collect();
        stops.push((milestone.to_string(), variables));
    }
}

#[rstest]
fn bit_fields_have_their_own_values(#[values("mips-o32", "mips-stack", "riscv")] convention: &str) {
    let text = "struct B { unsigned a:3; int b:5; };\nint f(void) { return 0; }
        int main(void) { struct B bf = {5, -3}; return f(); }";
    for wanted in ["bf.a 5", "bf.b -3"] {
        assert!(stops(text, convention)[1].1.contains(&wanted.into()), "{wanted}");
    }
}

#[test]
fn every_convention_has_the_same_titles_and_variables_at_calls_and_returns() {
    let text = "void swap(int *a, int *b) { int t = *a; *a = *b; *b = t; }
        int *same(int *p, void (*f)(int *, int *)) { return p; }
        int main(void) { int arr[1] = {7};
            { int x = 2; swap(&arr[0], &x); }
            int y = 5; same(&y, swap); int z = 0; return z; }";
    let wanted = [
        ("calls main()", "arr"),
        ("calls swap(&arr[0], &x)", "a arr b t x"),
        ("swap(&arr[0], &x) returns", "arr x"),
        ("calls same(&y, &swap)", "arr f p y"),
        ("same(&y, &swap) → &y", "arr y"),
    ];
    for convention in suite::convention_names() {
        let stops = stops(text, convention);
        for (index, (title, names)) in wanted.into_iter().enumerate() {
            let mut shown: Vec<_> =
                stops[index].1.iter().map(|it| it.split([' ', '[']).next().unwrap()).collect();
            shown.sort();
            assert_eq!((&*stops[index].0, &*shown.join(" ")), (title, names), "{convention}");
        }
    }
}

#[test]
fn a_value_that_is_not_kept_differs_from_one_never_set() {
    let text = "int id(int x) { return x; }\nint g(void) { return 0; }
        int main(void) { int unset, once = id(42); id(once + 1); g(); return 0; }";
    let stops = stops(text, "mips-o32");
    let (_, variables) = stops.iter().find(|(title, _)| title == "calls g()").unwrap();
    assert_eq!(variables, &["unset ?", "once not kept"]);
}

/// The rows of the two innermost frames when `function` is about to return, as `label = value`.
fn labelled(text: &str, convention: &str, function: &str) -> Vec<String> {
    let command = format!("compare p.c --json --convention {convention} --at {function}");
    let report = Sandbox::new().with("p.c", text).run(&command).json();
    let frames = report["runs"][0]["stack"]["frames"].as_array().unwrap().iter();
    let lists = frames.flat_map(|frame| [&frame["slots"], &frame["registers"]]);
    let rows = lists.flat_map(|list| list.as_array().unwrap());
    rows.map(|row| format!("{} = {}", row["label"], row["shown"]).replace('"', "")).collect()
}

#[test]
fn what_a_call_passes_unnamed_is_no_temporary() {
    let text = "struct P { int x, y, z; };
        struct P make(struct P q, ...) { return q; }
        int main(void) { struct P p = {7, 8, 9}; p = make(p, 41, 42); return 0; }";
    for convention in CONVENTIONS {
        let rows = labelled(text, convention, "make");
        for wanted in [
            "argument 1 (q.y) = 8",
            "argument 2 (...) = 41",
            "argument 3 (...) = 42",
            "room for the result.z = ?",
        ] {
            let count = rows.iter().filter(|&row| row == wanted).count();
            assert_eq!(count, 1, "{convention}: {wanted} in {rows:#?}");
        }
        assert!(rows.iter().any(|row| row.starts_with("hidden: where the result goes")));
        for unwanted in ["temporary = 8", "temporary = 41"] {
            assert!(!rows.contains(&unwanted.into()), "{convention}: {rows:#?}");
        }
    }
}

#[test]
fn nandgame_counts_back_from_args() {
    let text = "int f(int n, ...) { return n; }\nint main(void) { return f(0, 41); }";
    let sandbox = Sandbox::new().with("p.c", text);
    sandbox.run("compare p.c --convention nandgame").prints("ARGS-1 arg 2 ...");
}

#[test]
fn a_finding_names_its_calls_as_a_trace_does() {
    let text = "int get(int *p, char *s, char *t) { return p[1] + 1; }
        int main(void) { int a[2]; char t[4] = \"ab\"; a[0] = 1; return get(a, \"hi\", t) * 0; }";
    let (sandbox, call) = (Sandbox::new().with("p.c", text), "get(&a[0], \"hi\", \"ab\")");
    for convention in CONVENTIONS {
        sandbox.run(&format!("trace p.c --by call --convention {convention}")).prints(call);
        let report = sandbox.run(&format!("check p.c --json --convention {convention}")).json();
        assert_eq!(report["findings"][0]["calls"][0], call, "{convention}");
    }
}

#[test]
fn the_value_of_an_earlier_round_is_no_value() {
    let text = "int main(void) { int t = 0;
        for (int i = 0; i < 2; i++) { int x; if (i == 0) x = 5; t += x; } return t - 10; }";
    for convention in CONVENTIONS {
        let done =
            Sandbox::new().with("p.c", text).run(&format!("check p.c --convention {convention}"));
        done.prints("uses `x` before it has a value");
    }
}

#[test]
fn a_struct_has_its_fields_while_it_is_still_in_registers() {
    let text = "struct P { char c, d; short s; int x; };\nint f(struct P q) { return q.x; }
        int main(void) { struct P p = {'a', 'b', -3, 0}; return f(p); }";
    for convention in CONVENTIONS {
        let (_, mut variables) = stops(text, convention).swap_remove(1);
        variables.retain(|it| it.starts_with('q'));
        variables.sort();
        assert_eq!(variables, ["q.c 'a'", "q.d 'b'", "q.s -3", "q.x 0"], "{convention}");
    }
}

#[test]
fn a_hidden_variable_is_told_from_the_one_that_hides_it() {
    let text =
        "int f(void) { int c = 3; { int c = 77; return c - 77; } }\nint main(void) { return f(); }";
    for convention in CONVENTIONS {
        let rows = labelled(text, convention, "f");
        for wanted in ["outer local c = 3", "local c = 77"] {
            assert!(rows.contains(&wanted.into()), "{convention}: {rows:#?}");
        }
    }
}
