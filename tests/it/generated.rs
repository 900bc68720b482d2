//! Random C programs must print the same under every convention, with the checker silent. A
//! failure is a fault in the compiler, a backend or the checker.
//!
//! The longer run, which needs `gcc` and `spim`:
//!
//! ```sh
//! PROGRAMS=10000 SEED=1 cargo test --test it generated -- --ignored --nocapture
//! ```

mod expression;
mod generator;
mod statement;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use machine::{Buffers, Stop};
use rstest::rstest;
use suite::{Loaded, Settings, Watched};
use syntax::{FileId, Source};

use generator::{Order, Program, generate};

const MOST_STEPS: u64 = 200_000_000;

#[rstest]
#[case::portable(Order::Irrelevant, 0..200)]
#[case::with_effects_in_operands(Order::LeftToRight, 200..300)]
fn all_conventions_agree(#[case] order: Order, #[case] seeds: std::ops::Range<u64>) {
    let count = seeds.clone().count();
    let outputs: BTreeSet<_> = seeds.map(|seed| Trial::new(seed, order).agreed_output()).collect();
    assert_eq!(outputs.len(), count, "each program prints something of its own");
}

#[test]
#[ignore = "needs gcc and spim"]
fn gcc_and_spim_agree_too() {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().unwrap());
    let (first, count) = (setting("SEED", 1), setting("PROGRAMS", 1_000));
    let folder = tempfile::tempdir().unwrap();
    for seed in first..first + count {
        let trial = Trial::new(seed, Order::Irrelevant);
        let output = trial.agreed_output();
        trial.expect("gcc", &trial.under_gcc(folder.path()), &output);
        for mips in trial.compiled.iter().filter(|compiled| compiled.backend().name == "mips") {
            let runner = format!("spim, for {},", mips.convention().name);
            trial.expect(&runner, &trial.under_spim(mips, folder.path()), &output);
        }
        Trial::new(seed, Order::LeftToRight).agreed_output();
        if (seed + 1 - first) % 500 == 0 || seed + 1 == first + count {
            println!("seeds {first} to {seed} agree");
        }
    }
}

/// One program, compiled for every convention.
struct Trial {
    name: String,
    program: Program,
    compiled: Vec<Loaded>,
}

impl Trial {
    fn new(seed: u64, order: Order) -> Self {
        let (name, program) = (format!("{order:?}-{seed}.c"), generate(seed, order));
        let mut trial = Self { name, program, compiled: Vec::new() };
        for convention in suite::conventions() {
            let settings = Settings { convention: Some(convention), ..Settings::default() };
            match suite::load(vec![Source::new(&trial.name, &trial.program.text)], &settings) {
                Ok(loaded) => trial.compiled.push(loaded),
                Err(error) => trial.fail(&error.to_string()),
            }
        }
        trial
    }

    /// Leaves the program and its input where they can be tried by hand.
    fn fail(&self, problem: &str) -> ! {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(&self.name);
        fs::write(&path, &self.program.text).unwrap();
        fs::write(path.with_extension("in"), &self.program.input).unwrap();
        panic!("{}: {problem}", path.display())
    }

    fn expect(&self, runner: &str, output: &str, expected: &str) {
        if output != expected {
            self.fail(&format!("{runner} gives\n{output:?}\nand not\n{expected:?}"));
        }
    }

    fn agreed_output(&self) -> String {
        let runs: Vec<_> = self.compiled.iter().map(|compiled| self.run(compiled)).collect();
        if runs.iter().any(|run| *run != runs[0]) {
            let rows = self.compiled.iter().zip(&runs).map(|(compiled, (output, calls))| {
                format!("\n{:>10} {calls} calls, {output:?}", compiled.convention().name)
            });
            self.fail(&format!("the conventions disagree{}", rows.collect::<String>()));
        }
        runs[0].0.clone()
    }

    /// Its output and its number of calls. A backend's fast loop and its checked one must agree.
    fn run(&self, compiled: &Loaded) -> (String, u64) {
        let name = compiled.convention().name;
        let [mut fast, mut checked] = [(); 2].map(|()| Buffers::new(&*self.program.input));
        let mut watched = Watched::new(compiled);
        let stops =
            [compiled.boot().run(&mut fast, MOST_STEPS), watched.finish(&mut checked, MOST_STEPS)];
        if let Some(finding) = watched.monitor.findings().first() {
            self.fail(&format!("under {name} the checker finds that {}", finding.message));
        }
        if let Some(stop) = stops.iter().find(|&stop| *stop != Stop::Halted(0)) {
            self.fail(&format!("{name} stops with {stop:?}"));
        }
        let [fast, checked] = [fast, checked].map(|host| String::from_utf8(host.output).unwrap());
        self.expect(&format!("{name}, when checked,"), &checked, &fast);
        (fast, watched.monitor.costs().calls)
    }

    fn under_gcc(&self, folder: &Path) -> String {
        let binary = folder.join("native");
        let mut gcc = Command::new("gcc");
        gcc.args(["-std=c11", "-pedantic-errors", "-fno-builtin", "-xc", "-", "-o"]).arg(&binary);
        self.output_of(&mut gcc, &self.program.text, folder);
        self.output_of(&mut Command::new(binary), &self.program.input, folder)
    }

    fn under_spim(&self, compiled: &Loaded, folder: &Path) -> String {
        let assembly = folder.join("compiled.s");
        fs::write(&assembly, compiled.sources().file(FileId(0)).text()).unwrap();
        let mut spim = Command::new("spim");
        let output = self.output_of(spim.arg("-file").arg(assembly), &self.program.input, folder);
        let after_banner = output.lines().skip_while(|line| !line.starts_with("Loaded:")).skip(1);
        after_banner.flat_map(|line| [line, "\n"]).collect()
    }

    fn output_of(&self, command: &mut Command, input: &str, folder: &Path) -> String {
        let path = folder.join("input");
        fs::write(&path, input).unwrap();
        let done = command.stdin(File::open(path).unwrap()).output();
        let done = done.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        if !done.status.success() {
            self.fail(&format!("{command:?} fails: {}", String::from_utf8_lossy(&done.stderr)));
        }
        String::from_utf8(done.stdout).unwrap()
    }
}
