//! Runs one generated program, and leaves it behind if anything is wrong.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use machine::{Buffers, Convention, Stop};
use suite::{CheckedRun, Loaded, Settings};
use syntax::{FileId, Source};
use tempfile::TempDir;

const MOST_STEPS: u64 = 200_000_000;

pub struct Trial {
    pub name: String,
    /// The program's files.
    pub files: Vec<Source>,
    pub input: String,
    /// The file of a generated convention, if the trial has one.
    pub convention: String,
}

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub output: String,
    pub calls: u64,
}

impl Trial {
    pub fn new(name: String, files: &[(&str, &str)], input: &str) -> Self {
        let files = files.iter().map(|&(name, text)| Source::new(name, text)).collect();
        Self { name, files, input: input.into(), convention: String::new() }
    }

    fn save(&self, folder: &Path) {
        fs::create_dir_all(folder).unwrap();
        for file in &self.files {
            fs::write(folder.join(file.name()), file.text()).unwrap();
        }
        fs::write(folder.join("input"), &self.input).unwrap();
        fs::write(folder.join("convention.toml"), &self.convention).unwrap();
    }

    /// Leaves the program and its input where they can be tried by hand.
    pub fn fail(&self, problem: &str) -> ! {
        let folder: PathBuf = [env!("CARGO_TARGET_TMPDIR"), &self.name].iter().collect();
        self.save(&folder);
        panic!("{}: {problem}", folder.display())
    }

    pub fn expect(&self, runner: &str, output: &str, expected: &str) {
        if output != expected {
            let mut lines = output.lines().chain([""]).zip(expected.lines().chain([""]));
            let (got, wanted) = lines.find(|(got, wanted)| got != wanted).unwrap_or_default();
            self.fail(&format!("{runner} prints {got:?} in place of {wanted:?}"));
        }
    }

    /// None if the program is too long for NandGame, or the convention leaves too few registers.
    pub fn load(&self, convention: &'static Convention) -> Option<Loaded> {
        let is_excuse =
            |reason: &str| reason.contains(" ROM") || reason.contains("cannot follow `generated");
        let settings = Settings { convention: Some(convention), ..Settings::default() };
        match suite::load(self.files.clone(), &settings) {
            Ok(loaded) => Some(loaded),
            Err(error) if is_excuse(&error.to_string()) => None,
            Err(error) => self.fail(&format!("under {}, {error}", convention.name)),
        }
    }

    /// A backend's fast loop and its checked one must agree, and the checker must find nothing.
    pub fn run(&self, program: &Loaded) -> Outcome {
        let name = program.convention().name;
        let [mut fast, mut checked] = [(); 2].map(|()| Buffers::new(&*self.input));
        let mut run = CheckedRun::new(program);
        let stops =
            [program.boot().run(&mut fast, MOST_STEPS), run.finish(&mut checked, MOST_STEPS)];
        if let Some(finding) = run.monitor.findings().first() {
            self.fail(&format!("under {name} the checker finds that {}", finding.message));
        }
        if let Some(stop) = stops.iter().find(|&stop| *stop != Stop::Halted(0)) {
            self.fail(&format!("{name} stops with {stop:?}"));
        }
        let [fast, checked] =
            [fast, checked].map(|host| syntax::text::from_bytes(&host.output).to_string());
        self.expect(&format!("{name}, when checked,"), &checked, &fast);
        Outcome { output: fast, calls: run.monitor.costs().calls }
    }

    /// Runs it under each convention that can hold it. All must print the same, and make as many
    /// calls.
    pub fn agreed_output(&self, conventions: &[&'static Convention]) -> String {
        let mut programs = conventions.iter().filter_map(|convention| self.load(convention));
        let first = programs.next().expect("some machine holds the program");
        let usual = self.run(&first);
        for program in programs {
            let outcome = self.run(&program);
            let runner =
                format!("{}, unlike {},", program.convention().name, first.convention().name);
            self.expect(&runner, &outcome.output, &usual.output);
            if outcome.calls != usual.calls {
                self.fail(&format!("{runner} makes {} calls, not {}", outcome.calls, usual.calls));
            }
        }
        usual.output
    }

    /// A folder with the trial's files, for other tools to work in.
    pub fn workplace(&self) -> TempDir {
        let folder = tempfile::tempdir().unwrap();
        self.save(folder.path());
        folder
    }

    /// What a command prints, when it is run in a workplace on the trial's input.
    pub fn output_of(&self, command: &str, folder: &TempDir) -> String {
        let mut words = command.split_whitespace();
        let input = File::open(folder.path().join("input")).unwrap();
        let mut tool = Command::new(words.next().unwrap());
        let done = tool.args(words).current_dir(folder).stdin(input).output();
        let done = done.unwrap_or_else(|error| panic!("cannot run `{command}`: {error}"));
        if !done.status.success() {
            self.fail(&format!("`{command}` fails: {}", String::from_utf8_lossy(&done.stderr)));
        }
        syntax::text::from_bytes(&done.stdout).to_string()
    }

    pub fn under_gcc(&self) -> String {
        let folder = self.workplace();
        // Without `-frounding-math`, gcc 12 folds `0.0 - (double)i` to a negation, which gives -0.
        let options = "-std=gnu11 -w -fno-builtin -ffp-contract=off -frounding-math";
        self.output_of(&format!("gcc {options} {} -o native -lm", self.files[0].name()), &folder);
        self.output_of("env ./native", &folder)
    }

    pub fn under_spim(&self, program: &Loaded) -> String {
        let folder = self.workplace();
        let assembly = program.sources().file(FileId(0)).text();
        fs::write(folder.path().join("compiled.s"), assembly).unwrap();
        let output = self.output_of("spim -file compiled.s", &folder);
        let after_banner = output.lines().skip_while(|line| !line.starts_with("Loaded:")).skip(1);
        after_banner.flat_map(|line| [line, "\n"]).collect()
    }
}
