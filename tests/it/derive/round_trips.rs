//! Compiles a model answer under a convention, derives a file from it, and checks by that file a
//! class of other programs that were compiled under the first.

use machine::convention::Key;
use machine::{Buffers, Convention};
use strum::VariantArray;
use suite::derive::{Derived, derive};
use suite::{Loaded, Settings, read_convention};
use syntax::{FileId, Source};

use crate::generated::conventions::generate;
use crate::library::{ENOUGH_STEPS, convention, watch};

const NONE: [&str; 0] = [];

const MODEL: &str = include_str!("model.c");
const SMALL_MODEL: &str = "#include <stdio.h>
    int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
    int main(void) { printf(\"%d\\n\", fib(5)); return 0; }";

const CLASS: [(&str, &str); 8] = [
    ("ackermann", "2 2"),
    ("arguments", "2"),
    ("callback", "3"),
    ("fibonacci", "5"),
    ("gcd", "48 18"),
    ("hanoi", "3"),
    ("struct", "2"),
    ("swap", "3 8"),
];
const WITH_FLOATS: &str = "#include <stdio.h>
    double power(double x, int n) { return n == 0 ? 1 : x * power(x, n - 1); }
    double mean(double a, double b) { return (a + b) / 2; }
    int main(void) { printf(\"%d\\n\", (int)(power(2, 3) + mean(power(3, 2), 5))); return 0; }";

/// What the compiler writes for `c`, without the comments that say what its functions take.
fn compile(c: Source, convention: &'static Convention) -> Source {
    let program = assemble(c, Some(convention));
    let assembly = program.sources().file(FileId(0));
    let lines = assembly.text().lines().filter(|line| !line.contains("@fn"));
    let name = format!("answer.{}", program.backend().extensions[0]);
    Source::new(name, lines.flat_map(|line| [line, "\n"]).collect::<String>())
}

fn assemble(source: Source, convention: Option<&'static Convention>) -> Loaded {
    let settings = Settings { convention, ..Settings::default() };
    suite::load(vec![source], &settings).unwrap_or_else(|error| panic!("{error}"))
}

/// What is wrong with the file that `model` gives: a key that it claims to have seen and has wrong,
/// or a finding in the `class`.
fn complaints(model: &str, original: &'static Convention, class: &[(Source, &str)]) -> Vec<String> {
    let model = assemble(compile(Source::new("model.c", model), original), None);
    let Ok(derived) = derive(&model, Buffers::new(""), ENOUGH_STEPS) else {
        return vec!["there is no file".into()];
    };
    let file = derived.to_file("ours", String::new());
    let ours = read_convention(&Source::new("ours.toml", file)).unwrap();
    let mut complaints = Vec::new();
    for &key in Key::VARIANTS {
        if derived.grounds.is_settled(key) && ours.setting(key) != original.setting(key) {
            complaints.push(format!("{key} is said to be {}", ours.setting(key)));
        }
    }
    for (c, input) in class {
        let (.., run) = watch(&assemble(compile(c.clone(), original), Some(ours)), input);
        let findings = run.monitor.report();
        complaints.extend(findings.first().map(|it| format!("{}: {}", c.name(), it.message)));
    }
    complaints
}

fn class(has_floats: bool) -> Vec<(Source, &'static str)> {
    let in_c = |(name, input)| {
        (suite::built_in(&format!("{name}.c"), convention("mips-o32")).unwrap().0, input)
    };
    let floats = has_floats.then(|| (Source::new("floats.c", WITH_FLOATS), ""));
    CLASS.into_iter().map(in_c).chain(floats).collect()
}

fn with_floats(original: &Convention) -> String {
    format!("{}{MODEL}", if original.platform.pairs.is_empty() { "" } else { "#define FLOATS\n" })
}

fn full_round_trip(original: &'static Convention) -> Vec<String> {
    complaints(&with_floats(original), original, &class(!original.platform.pairs.is_empty()))
}

fn built_ins() -> impl Iterator<Item = &'static Convention> {
    suite::convention_names().map(convention).filter(|it| !it.platform.choices.is_empty())
}

#[test]
fn a_full_model_answer_gives_back_each_built_in_convention() {
    for original in built_ins() {
        assert_eq!(full_round_trip(original), NONE, "{}", original.name);
    }
}

#[test]
fn a_small_model_answer_is_not_followed_too_closely() {
    for original in built_ins() {
        assert_eq!(complaints(SMALL_MODEL, original, &class(false)), NONE, "{}", original.name);
    }
}

/// A file that let everything pass would grade the class just as well.
#[test]
fn a_derived_file_demands_what_its_model_answer_keeps() {
    for original in built_ins() {
        let model =
            assemble(compile(Source::new("model.c", with_floats(original)), original), None);
        let Ok(Derived { convention: ours, .. }) = derive(&model, Buffers::new(""), ENOUGH_STEPS)
        else {
            panic!("{}", original.name)
        };
        for key in
            [Key::ArgumentRegisters, Key::FloatArgumentRegisters, Key::Preserved, Key::Shared]
        {
            assert_eq!(ours.setting(key), original.setting(key), "{} {key}", original.name);
        }
        assert_eq!(ours.results(), original.results(), "{}", original.name);
    }
}

#[test]
fn a_full_model_answer_gives_back_most_random_conventions() {
    let mut failed = Vec::new();
    for seed in 0..60 {
        let complaints = full_round_trip(generate(seed).0);
        failed.extend((!complaints.is_empty()).then_some(seed));
    }
    // In these, a callee pops doubles whose registers come in an order that the run does not show.
    assert_eq!(failed, [24, 49]);
}
