//! Plants one mistake at a time in correct programs, and measures what the checker makes of those
//! that change the output. `cargo test --test it mutants -- --nocapture` prints the figures.

mod mistakes;
mod partners;
mod text;

use std::collections::BTreeMap;

use frames::Rule;
use machine::{Buffers, Stop};
use suite::{CheckedRun, Loaded, Settings};
use syntax::FileId;

use self::text::Text;
use crate::library;

const MAX_STEPS: u64 = 10_000;
const PROGRAMS: [(&str, &str); 4] =
    [("factorial", "5\n"), ("sum", "4\n"), ("gcd", "48\n18\n"), ("swap", "3\n8\n")];

/// How many in a hundred must be found, and located.
const AIM: (u32, u32) = (90, 75);
/// These are held to what they reach. All that the two conventions miss, and most of what the kinds
/// do, is a program that keeps its convention, such as one that reads its other argument.
const SHORT_OF_THE_AIM: [(&str, u32, u32); 5] = [
    ("scope", 84, 75),
    ("nandgame", 86, 75),
    ("WrongOffset", 85, 75),
    ("MissingResult", 78, 75),
    ("ArgumentNeverSet", 83, 75),
];

struct Trial {
    kind: mistakes::Kind,
    is_breach: bool,
    is_found: bool,
    is_located: bool,
}

#[derive(Clone, Copy, Default)]
struct Score {
    planted: u32,
    found: u32,
    located: u32,
}

impl Score {
    fn add(&mut self, trial: &Trial) {
        self.planted += 1;
        self.found += u32::from(trial.is_found);
        self.located += u32::from(trial.is_located);
    }

    fn is_enough(self, name: &str) -> bool {
        let short = SHORT_OF_THE_AIM.iter().find(|(short, ..)| *short == name);
        let (found, located) = short.map_or(AIM, |&(_, found, located)| (found, located));
        100 * self.found >= found * self.planted && 100 * self.located >= located * self.planted
    }
}

/// What it prints, if it ends normally, and the rule and the position of the line of its first finding.
fn check(program: &Loaded, input: &str) -> (Option<Vec<u8>>, Option<(Rule, usize)>) {
    crate::fusion::checked_both_ways(program, input, &[37, 300, 300, 2_000]);
    let (mut run, mut console) = (CheckedRun::new(program), Buffers::new(input));
    let stop = run.finish(&mut console, MAX_STEPS);
    if stop == Stop::Paused {
        run.monitor.explain_endless_run();
    }
    let findings = run.monitor.report();
    let first = findings.first().map(|it| (it.rule, program.line(it.cause.address).unwrap() - 1));
    (matches!(stop, Stop::Halted(_)).then_some(console.output), first)
}

/// One for each mistake that changes the output.
fn trials(program: &str, input: &str, name: &str) -> Vec<Trial> {
    // Where there is no hand-written version, this is what the compiler writes.
    let built_in = library::built_in(program, name);
    let source = built_in.sources().file(FileId(0));
    let (text, convention) = (Text::new(source, built_in.convention()), built_in.convention());
    let settings = Settings { convention: Some(convention), ..Settings::default() };
    let load = |text: &Text| suite::load(vec![text.source("mutant")], &settings);
    let correct = load(&text).unwrap();
    let ((right, finding), partners) = (check(&correct, input), partners::of(&correct, input));
    assert!(right.is_some() && finding.is_none(), "{name} {program}");

    let mut trials = Vec::new();
    for mistake in mistakes::all(&text) {
        // The assembler has found it, as it does a count below zero.
        let Ok(mutant) = load(&mistake.text) else { continue };
        let (output, blamed) = check(&mutant, input);
        if output == right {
            continue;
        }
        let is_located = blamed.is_some_and(|it| mistake.is_located_by(it, &text, &partners));
        let is_breach = !mistake.keeps_convention(&text);
        trials.push(Trial {
            kind: mistake.kind,
            is_breach,
            is_found: blamed.is_some(),
            is_located,
        });
        if !is_located {
            let show =
                |text: &Text, at: usize| format!("{} `{}`", at + 1, text.lines[at].statement);
            println!(
                "{name} {program} {:?}: {} becomes {}; blamed {}",
                mistake.kind,
                show(&text, mistake.line),
                show(&mistake.text, mistake.line),
                blamed.map_or("nothing".into(), |(_, line)| show(&mistake.text, line)),
            );
        }
    }
    trials
}

#[test]
fn the_checker_finds_planted_mistakes_and_their_causes() {
    let (mut conventions, mut kinds) = (Vec::new(), BTreeMap::<_, Score>::new());
    for name in suite::convention_names() {
        let (mut score, mut breaches) = (Score::default(), Score::default());
        for (program, input) in PROGRAMS {
            for trial in trials(program, input, name) {
                score.add(&trial);
                kinds.entry(trial.kind).or_default().add(&trial);
                if trial.is_breach {
                    breaches.add(&trial);
                }
            }
        }
        assert!(score.planted >= 50, "{name}");
        conventions.push((name.to_owned(), score));
        if breaches.planted < score.planted {
            conventions.push((format!("{name}, breaches only"), breaches));
        }
    }
    assert_eq!(kinds.len(), mistakes::Kind::NoMain as usize + 1);
    let kinds = kinds.into_iter().map(|(kind, score)| (format!("{kind:?}"), score));
    let mut short = Vec::new();
    for (name, score) in conventions.into_iter().chain(kinds) {
        println!("| {name} | {} | {} | {} |", score.planted, score.found, score.located);
        short.extend((!score.is_enough(&name)).then_some(name));
    }
    assert!(short.is_empty(), "too few are found or located: {short:?}");
}
