//! Random C programs must print the same under every convention, built in or random, with the
//! checker silent. A failure is a fault in the compiler, the library, a backend or the checker.
//!
//! The ignored tests hold the same programs against other tools. `SEED` is the first seed, and
//! `PROGRAMS` says how many to try:
//!
//! ```sh
//! PROGRAMS=10000 SEED=1 cargo test --test it generated::gcc_agrees -- --ignored --nocapture
//! ```

pub mod conventions;
mod expression;
mod generator;
mod random;
mod signatures;
mod statement;
mod trial;
mod typed;
mod types;

use std::collections::BTreeSet;
use std::ops::Range;
use std::panic::catch_unwind;

use machine::Convention;
use rstest::rstest;
use syntax::Source;

use crate::library::convention;
use generator::Order;
use trial::Trial;
use types::Needs;

#[derive(Clone, Copy, Debug)]
enum Kind {
    /// Only `int`, with recursion, clashing names, and effects inside expressions.
    Ints(Order),
    Typed(Needs),
}

const KINDS_FOR_GCC: [Kind; 5] = [
    Kind::Ints(Order::Irrelevant),
    Kind::Typed(Needs::Nothing),
    Kind::Typed(Needs::LongWords),
    Kind::Typed(Needs::Bytes),
    Kind::Typed(Needs::Bytes),
];

/// The trial, and what it prints.
fn agreed(seed: u64, kind: Kind) -> (Trial, String) {
    let (program, needs, name) = match kind {
        Kind::Ints(order) => {
            (generator::generate(seed, order), Needs::Nothing, format!("{order:?}"))
        }
        Kind::Typed(needs) => (typed::generate(seed, needs), needs, format!("{needs:?}")),
    };
    let files = [("program.c", &*program.text)];
    let mut trial = Trial::new(format!("{name}-{seed}"), &files, &program.input);
    let conventions = conventions_for(seed, needs, &mut trial);
    let output = trial.agreed_output(&conventions);
    (trial, output)
}

/// Those that `compare` shows, one more of the built-in ones, and one that is made for the trial.
fn conventions_for(seed: u64, needs: Needs, trial: &mut Trial) -> Vec<&'static Convention> {
    let suits = |convention: &&Convention| match needs {
        Needs::Nothing => true,
        Needs::LongWords => convention.platform.layout.word_bits == 32,
        Needs::Bytes => convention.platform.layout.has_bytes,
    };
    let others: Vec<_> = suite::convention_names().map(convention).filter(suits).collect();
    let mut candidates = (0..).map(|attempt| conventions::generate(seed + (attempt << 32)));
    let (generated, file) = candidates.find(|(convention, _)| suits(convention)).unwrap();
    trial.convention = file;
    let extra = [others[seed as usize / KINDS_FOR_GCC.len() % others.len()], generated];
    suite::conventions().filter(suits).chain(extra).collect()
}

#[rstest]
#[case::ints(Kind::Ints(Order::Irrelevant), 0..80)]
#[case::with_effects_in_operands(Kind::Ints(Order::LeftToRight), 200..260)]
#[case::narrow_types(Kind::Typed(Needs::Nothing), 300..330)]
#[case::word_types(Kind::Typed(Needs::LongWords), 400..430)]
#[case::all_types(Kind::Typed(Needs::Bytes), 500..560)]
fn all_conventions_agree(#[case] kind: Kind, #[case] seeds: Range<u64>) {
    let count = seeds.clone().count();
    let outputs: BTreeSet<_> = seeds.map(|seed| agreed(seed, kind).1).collect();
    assert_eq!(outputs.len(), count, "each program prints something of its own");
}

fn signature_trial(seed: u64, needs: Needs) -> (Trial, String) {
    let halves = signatures::generate(seed, needs);
    let files = [("caller.c", &*halves.caller), ("callee.c", &*halves.callee)];
    (Trial::new(format!("Signatures-{seed}"), &files, ""), halves.output)
}

#[rstest]
#[case(Needs::LongWords, 0..5)]
#[case(Needs::Bytes, 5..20)]
fn arguments_and_results_of_any_type_arrive(#[case] needs: Needs, #[case] seeds: Range<u64>) {
    for seed in seeds {
        let (mut trial, expected) = signature_trial(seed, needs);
        let conventions = conventions_for(seed, needs, &mut trial);
        trial.expect("every convention", &trial.agreed_output(&conventions), &expected);
    }
}

/// Tries every seed that is asked for, and then fails if any did.
fn for_each_seed(usual_count: u64, attempt: impl Fn(u64) + std::panic::RefUnwindSafe) {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let (first, count) = (setting("SEED", 1), setting("PROGRAMS", usual_count));
    let mut failed = Vec::new();
    for seed in first..first + count {
        if catch_unwind(|| attempt(seed)).is_err() {
            failed.push(seed);
        }
        if (seed + 1 - first) % 500 == 0 || seed + 1 == first + count {
            println!("seeds {first} to {seed}: {} failed", failed.len());
        }
    }
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}

#[test]
#[ignore = "needs gcc"]
fn gcc_agrees() {
    for_each_seed(200, |seed| {
        let kind = KINDS_FOR_GCC[seed as usize % KINDS_FOR_GCC.len()];
        let (trial, output) = agreed(seed, kind);
        trial.expect("every convention, unlike gcc,", &output, &trial.under_gcc());
        if let Kind::Ints(_) = kind {
            agreed(seed, Kind::Ints(Order::LeftToRight));
        }
    });
}

#[test]
#[ignore = "needs spim"]
fn spim_agrees() {
    for_each_seed(100, |seed| {
        let program = generator::generate(seed, Order::LeftToRight);
        let files = [("program.c", &*program.text)];
        let trial = Trial::new(format!("Spim-{seed}"), &files, &program.input);
        for name in ["mips-o32", "mips-stack"] {
            let program = trial.load(convention(name)).unwrap();
            let runner = format!("SPIM, for {name},");
            trial.expect(&runner, &trial.under_spim(&program), &trial.run(&program).output);
        }
    });
}

/// One half of each program is ours, and the other theirs. A program has ten signatures.
#[rstest]
#[case::mips_gcc("mips-o32", "mipsel-linux-gnu-gcc -fno-ipa-ra")]
#[case::mips_clang("mips-o32", "clang --target=mipsel-linux-gnu")]
#[case::riscv_gcc("riscv", "riscv64-unknown-elf-gcc -fno-ipa-ra -march=rv32imfd -mabi=ilp32d")]
#[case::riscv_clang("riscv", "clang --target=riscv32 -march=rv32imfd -mabi=ilp32d")]
#[ignore = "needs clang, and gcc for MIPS and for RISC-V"]
fn real_compilers_share_our_abi(#[case] name: &str, #[case] compiler: &str) {
    for_each_seed(100, |seed| {
        let level = ["-O0", "-O2", "-Os"][seed as usize % 3];
        for theirs in 0..2 {
            let (mut trial, expected) = signature_trial(seed, Needs::Bytes);
            let command = format!("{compiler} {level} -w -S {} -o -", trial.files[theirs].name());
            let assembly = trial.output_of(&command, &trial.workplace());
            trial.files[theirs] = Source::new("theirs.s", assembly);
            trial.name += &format!("-{name}-{}-{theirs}", &compiler[..5]);
            trial.expect(&command, &trial.agreed_output(&[convention(name)]), &expected);
        }
    });
}
