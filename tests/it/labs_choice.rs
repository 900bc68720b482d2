//! Which of one student's files is graded.

use rstest::rstest;
use serde_json::Value;

use crate::command::Sandbox;

const RIGHT: &str = ".globl twice\ntwice: addu $v0, $a0, $a0\njr $ra\n";
const WRONG: &str = ".globl twice\ntwice: subu $v0, $a0, $a0\njr $ra\n";
const STUB: &str = "twice: # TODO\njr $ra\n";
const DRIVER: &str = ".globl main\nmain: li $a0, 3\njal twice\nli $v0, 10\nsyscall\n";
const GIVEN: &str = ".globl helper\nhelper: jr $ra\n";
const CASE: &str = "[[case]]\nname = 'a'\ncall = 'twice'\nargs = [3]\nreturns = 6\n";

fn grade(keys: &str, files: &[(&str, &str)]) -> Value {
    let mut sandbox = Sandbox::new().with("lab.toml", format!("name = 't'\n{keys}\n{CASE}"));
    sandbox = sandbox.with("given.s", GIVEN).with("handout.s", WRONG);
    for (name, text) in files {
        sandbox = sandbox.with(&format!("ada/{name}"), text);
    }
    sandbox.run("test lab.toml ada --single --json").json()["submissions"][0].take()
}

#[rstest]
#[case::a_driver("", &[("a.s", RIGHT), ("test.s", DRIVER)])]
#[case::a_broken_driver("", &[("a.s", RIGHT), ("test.s", "main: jal twice\nfrob")])]
#[case::a_driver_that_includes_it("", &[("a.s", RIGHT), ("test.s", ".include \"a.s\"\nmain: frob")])]
#[case::a_readme("", &[("a.txt", RIGHT), ("README.txt", "twice: doubles its argument")])]
#[case::text_beside_a_driver("", &[("a.txt", RIGHT), ("test.s", DRIVER)])]
#[case::a_given_file("given = ['given.s']", &[("a.s", RIGHT), ("given.s", GIVEN)])]
#[case::a_changed_given_file("given = ['given.s']", &[("a.s", RIGHT), ("given.s", "helper: frob")])]
#[case::a_listed_starter("starters = ['handout.s']", &[("a.s", RIGHT), ("b.s", WRONG)])]
#[case::a_stub("", &[("a.s", RIGHT), ("b.s", STUB)])]
#[case::the_named_file("file = 'a.s'", &[("a.s", RIGHT), ("b.s", WRONG)])]
#[case::the_exact_name("file = 'a.s'", &[("a.s", RIGHT), ("a.asm", WRONG), ("old/a.s", &WRONG[13..])])]
#[case::the_named_file_untouched("file = 'b.s'\nstarters = ['handout.s']", &[("a.s", RIGHT), ("b.s", WRONG)])]
fn the_answer_is_found_beside(#[case] keys: &str, #[case] files: &[(&str, &str)]) {
    let grade = grade(keys, files);
    assert_eq!(grade["files"], serde_json::json!([format!("ada/{}", files[0].0)]), "{grade}");
    assert_eq!(grade["score"], 1);
}

#[test]
fn the_named_file_is_graded_even_if_another_is_better() {
    assert_eq!(grade("file = 'b.s'", &[("a.s", RIGHT), ("b.s", WRONG)])["score"], 0);
}

#[test]
fn the_named_file_is_graded_with_a_todo_left_in_its_attempt() {
    let attempt = format!("{WRONG}# TODO").replace("twice: ", "twice: bltz $a0, twice\n");
    let grade = grade("file = 'b.s'", &[("a.s", RIGHT), ("b.s", &attempt)]);
    assert_eq!((&grade["files"][0], &grade["score"]), (&"ada/b.s".into(), &0.into()));
}

#[test]
fn an_unchanged_starter_is_graded_and_not_its_driver() {
    let grade = grade("starters = ['handout.s']", &[("t.s", WRONG), ("main.s", DRIVER)]);
    assert_eq!(grade["files"][0], "ada/t.s", "{grade}");
}

#[rstest]
fn a_file_gets_the_helper_that_it_needs(#[values("", "file = 'a.s'")] keys: &str) {
    let helper = RIGHT.replace("twice", "double");
    let files =
        [("a.s", ".globl twice\ntwice: j double"), ("b.s", &helper), ("test.s", "main: frob")];
    assert_eq!(grade(keys, &files)["score"], 1);
}

#[test]
fn functions_may_lie_in_a_file_each() {
    let same = "[[case]]\nname = 'b'\ncall = 'same'\nargs = [4]\nreturns = 4";
    assert_eq!(grade(same, &[("a.s", RIGHT), ("b.s", "same: move $v0, $a0\njr $ra")])["score"], 2);
}

#[rstest]
#[case("t.s", "old/t.s")]
#[case("t.s", "t_old2.s")]
#[case("t.s", "t - Copy.s")]
#[case("t.s", "Backup/twice.s")]
#[case("t_final.s", "t.s")]
#[case("t_v10.s", "t_v9.s")]
#[case("t_v2.s", "t.s")]
#[case("t.s", "t_v1.s")]
#[case("t (1).s", "t.s")]
#[case("t (2).s", "t (1).s")]
#[case("2026-10-02/t.s", "2026-09-30/t.s")]
#[case("t.s", "t_test.s")]
#[case("t.s", "example.s")]
fn an_earlier_version_is_not_graded_even_if_it_is_better(
    #[case] later: &str,
    #[case] earlier: &str,
    #[values(WRONG, "twice: frob")] text: &str,
) {
    assert_eq!(grade("", &[(later, text), (earlier, RIGHT)])["score"], 0);
    assert_eq!(grade("", &[(later, RIGHT), (earlier, text)])["score"], 1);
}

#[rstest]
#[case::the_only_answer(&[("old/t.s", RIGHT), ("test.s", DRIVER)])]
#[case::beside_a_stub(&[("old/t.s", RIGHT), ("t.s", STUB)])]
#[case::a_helper(&[("t.s", ".globl twice\ntwice: j double"), ("old.s", &RIGHT.replace("twice", "double"))])]
#[case::no_copy(&[("str_copy.s", RIGHT), ("t.s", "twice: frob")])]
fn a_file_that_only_looks_old_is_graded(#[case] files: &[(&str, &str)]) {
    assert_eq!(grade("", files)["score"], 1);
}

#[test]
fn two_answers_are_ambiguous_and_can_be_told_apart() {
    let grade = grade("", &[("one/t.s", RIGHT), ("two/t.s", WRONG), ("test.s", DRIVER)]);
    assert_eq!(grade["reason"], "it is ambiguous which file to grade: `one/t.s` or `two/t.s`");
}

#[rstest]
fn the_changed_starter_of_a_whole_handout_is_graded(
    #[values("starter.s", "starter.k91")] changed: &str,
    #[values("recursion", "mine/named.toml")] lab: &str,
) {
    let sandbox = Sandbox::new();
    sandbox.run("examples recursion mine --solution").exits(0);
    sandbox.run("examples recursion class/ada").exits(0);
    sandbox.run("examples recursion class/bob").exits(0);
    let solution = sandbox.read(&format!("mine/{}", changed.replace("starter", "solution")));
    let named = format!("file = 'starter.s'\n{}", sandbox.read("mine/lab.toml"));
    let sandbox =
        sandbox.with(&format!("class/ada/{changed}"), solution).with("mine/named.toml", named);
    let report = sandbox.run(&format!("test {lab} class --json")).json();
    assert_eq!(report["submissions"][0]["score"], 10, "{report}");
    assert_eq!(report["submissions"][1]["reason"], "it holds only the starters, unchanged");
}
