//! Times whole commands against each other and against peers. `docs/performance.md` has the method.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use clap::Parser;

const CALLFRAME: &str = env!("CARGO_BIN_EXE_callframe");

/// A file in `programs`, its input, and a smaller input for slow peers. C stands for its six
/// translations.
const WORKLOADS: &[[&str; 3]] = &[
    ["fib.s", "35", "26"],
    ["sieve.s", "1500", "20"],
    ["strings.s", "1500", "20"],
    ["floats.s", "2000", "40"],
    ["fib.riscv.s", "35", "26"],
    ["sieve.riscv.s", "1500", "20"],
    ["fib.k91", "34", "23"],
    ["sieve.k91", "3000", "20"],
    ["fib.nand", "23 30", "20 1"],
    ["fib.scope", "34", "23"],
    ["sort.c", "600", "10"],
    ["deep.c", "600", "10"],
    ["helpers.c", "600", "10"],
    ["records.c", "1000", "10"],
    ["maze.c", "600", "10"],
    // The same two from gcc, with `-O2 -fno-ipa-ra -S`.
    ["records-gcc.s", "1500", "10"],
    ["maze-gcc.s", "1500", "10"],
    ["records-gcc.riscv.s", "1500", "10"],
    ["maze-gcc.riscv.s", "1500", "10"],
];

#[derive(Parser)]
struct Options {
    /// As `NAME:EXTENSION:COMMAND`, where `{}` in the command stands for the program's file
    #[arg(long, value_parser = Peer::parse)]
    peer: Vec<Peer>,

    /// The same, for a peer that gets the smaller inputs
    #[arg(long, value_parser = Peer::parse)]
    slow_peer: Vec<Peer>,

    /// Only the rows whose program has this in its name
    #[arg(long, default_value = "")]
    only: String,

    /// Each time is the least of so many
    #[arg(long, default_value = "5")]
    rounds: u32,

    /// Cargo passes it
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone)]
struct Peer {
    name: String,
    extension: String,
    command: String,
}

impl Peer {
    fn parse(text: &str) -> Result<Self, &'static str> {
        let parts: Vec<_> = text.splitn(3, ':').map(String::from).collect();
        let [name, extension, command] =
            parts.try_into().or(Err("write NAME:EXTENSION:COMMAND"))?;
        Ok(Self { name, extension, command })
    }

    fn takes(&self, program: &str) -> bool {
        // MIPS and RISC-V share `s`, so a peer for RISC-V gives `riscv.s`.
        let is_riscv = program.ends_with("riscv.s");
        let extension = if is_riscv { Some("riscv.s") } else { program.rsplit('.').next() };
        extension == Some(&self.extension)
    }
}

struct Bench {
    options: Options,
    folder: tempfile::TempDir,
}

fn main() {
    let bench = Bench { options: Options::parse(), folder: tempfile::tempdir().unwrap() };
    bench.running();
    bench.starting();
    bench.printing();
    bench.tracing();
    bench.assembling();
    bench.grading();
}

fn shipped(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/bench/programs").join(name)
}

impl Bench {
    fn running(&self) {
        heading(
            "Program | Million steps a second | `check` / `run` | `compare` / `run` | Peer's time / ours",
        );
        for [name, input, small_input] in WORKLOADS {
            for program in self.versions(&shipped(name)) {
                let time = |command| self.time(&[CALLFRAME, command, &program], input, 1);
                let (run, check, compare) = (time("run"), time("check"), time("compare"));
                let mut ratios = self.against(&self.options.peer, &program, input, 1);
                ratios.extend(self.against(&self.options.slow_peer, &program, small_input, 1));
                let speed = self.steps(&program, input) / run / 1e6;
                let (check, compare, ratios) = (check / run, compare / run, ratios.join(", "));
                println!("| {program} | {speed:.0} | {check:.1} | {compare:.1} | {ratios} |");
            }
        }
    }

    fn starting(&self) {
        const REPEATS: u32 = 20;
        heading("Tiny run | Milliseconds | Peer's time / ours");
        let peers = [&self.options.peer[..], &self.options.slow_peer].concat();
        for name in ["fib.s", "fib.k91", "fib.nand", "fib.scope"] {
            for program in self.versions(&shipped(name)) {
                let time = self.time(&[CALLFRAME, "run", &program], "1 1", REPEATS);
                let ratios = self.against(&peers, &program, "1 1", REPEATS).join(", ");
                println!("| {program} | {:.2} | {ratios} |", time * 1e3);
            }
        }
    }

    fn printing(&self) {
        heading("A million lines | Our time / that of the same C, compiled by `cc -O2`");
        let (source, native) = (shipped("lines.c"), self.path("native"));
        let built = Command::new("cc").args(["-O2", "-w", "-o"]).args([&native, &source]).status();
        assert!(built.unwrap().success());
        for program in self.versions(&source) {
            let native = self.time(&[native.to_str().unwrap()], "1000", 1);
            let wanted = self.output();
            let ours = self.time(&[CALLFRAME, "run", &program], "1000", 1);
            assert!(self.output() == wanted, "{program} prints something else");
            println!("| {program} | {:.2} |", ours / native);
        }
    }

    fn tracing(&self) {
        heading("`trace` to a file | Million steps a second | As JSON");
        for (name, input) in
            [("fib.s", "24"), ("fib.k91", "23"), ("fib.nand", "18 1"), ("fib.scope", "25")]
        {
            for program in self.versions(&shipped(name)) {
                let steps = self.steps(&program, input) / 1e6;
                let text = self.time(&[CALLFRAME, "trace", "--instructions", &program], input, 1);
                let json = self.time(
                    &[CALLFRAME, "trace", "--instructions", "--json", &program],
                    input,
                    1,
                );
                println!("| {program} | {:.1} | {:.1} |", steps / text, steps / json);
            }
        }
    }

    /// The time of a run whose `main` does nothing, less that of starting.
    fn assembling(&self) {
        // As many as NandGame's ROM holds.
        const FUNCTIONS: usize = 100;
        heading("Assembling | Lines | Million lines a second");
        let function =
            |n| format!("int f{n}(int a, int b) {{ return a < b ? f{n}(b, a) : a - b; }}\n");
        let main = "int main(void) { return 0; }\n";
        std::fs::write(
            self.path("many.c"),
            (0..FUNCTIONS).map(function).collect::<String>() + main,
        )
        .unwrap();
        std::fs::write(self.path("many-less.c"), main).unwrap();
        let versions = |name| self.versions(&self.path(name));
        for (full, empty) in versions("many.c").iter().zip(versions("many-less.c")) {
            let time = |program| self.time(&[CALLFRAME, "run", program], "", 20);
            let lines = std::fs::read_to_string(self.path(full)).unwrap().lines().count();
            println!(
                "| {full} | {lines} | {:.1} |",
                lines as f64 / (time(full) - time(&empty)) / 1e6
            );
        }
    }

    /// The solutions of the `recursion` lab, with two more cases, handed in over and over.
    fn grading(&self) {
        heading("`test`, 10 cases each | Seconds");
        let lab = programs::labs().find(|lab| lab.name() == "recursion").unwrap();
        let more =
            "[[case]]\nname = 'more'\ncall = 'fib'\nargs = [{ min = 2, max = 9 }]\nrepeat = 2";
        std::fs::write(self.path("lab.toml"), format!("{}{more}", lab.file("lab.toml").unwrap()))
            .unwrap();
        std::fs::write(self.path("solution.c"), lab.file("solution.c").unwrap()).unwrap();
        let mut solutions = lab.files();
        solutions.retain(|it| it.name().starts_with("solution") && !suite::is_c(it.name()));
        for size in [1_000, 10_000] {
            let class = format!("class-of-{size}");
            if !class.contains(&self.options.only) {
                continue;
            }
            std::fs::create_dir(self.path(&class)).unwrap();
            for (student, file) in (0..size).zip(solutions.iter().cycle()) {
                let path = self.path(&format!("{class}/{student}-{}", file.name()));
                std::fs::write(path, file.text).unwrap();
            }
            println!(
                "| {class} | {:.2} |",
                self.time(&[CALLFRAME, "test", "lab.toml", &class], "", 1)
            );
        }
    }

    /// Puts a program, or each translation of a C program, in the working folder.
    fn versions(&self, source: &Path) -> Vec<String> {
        let name = source.file_name().unwrap().to_str().unwrap();
        let mut versions = Vec::new();
        if let Some(stem) = name.strip_suffix(".c") {
            for isa in suite::ISAS {
                for convention in isa.backend.conventions.iter().filter(|it| it.is_compared) {
                    let compile =
                        ["compile", source.to_str().unwrap(), "--target", convention.name];
                    self.run(&[&[CALLFRAME], &compile[..]].concat(), "");
                    let name = format!("{stem}-{}.{}", convention.name, isa.backend.extensions[0]);
                    std::fs::write(self.path(&name), self.output()).unwrap();
                    versions.push(name);
                }
            }
        } else {
            std::fs::copy(source, self.path(name)).unwrap();
            versions.push(name.into());
        }
        versions.retain(|name| name.contains(&self.options.only));
        versions
    }

    /// Each peer's time as a multiple of ours. A peer may add a banner, but must print our answer.
    fn against(&self, peers: &[Peer], program: &str, input: &str, repeats: u32) -> Vec<String> {
        let ratio = |peer: &Peer| {
            let ours = self.time(&[CALLFRAME, "run", program], input, repeats);
            let answer = self.output().trim().to_owned();
            let command = peer.command.replace("{}", program);
            let theirs = self.time(&command.split_whitespace().collect::<Vec<_>>(), input, repeats);
            match self.output().split_whitespace().any(|word| word == answer) {
                true => format!("{} {:.1}", peer.name, theirs / ours),
                false => format!("{} DOES NOT PRINT {answer}", peer.name),
            }
        };
        peers.iter().filter(|peer| peer.takes(program)).map(ratio).collect()
    }

    fn steps(&self, program: &str, input: &str) -> f64 {
        self.run(&[CALLFRAME, "check", "--json", program], input);
        serde_json::from_str::<serde_json::Value>(&self.output()).unwrap()["steps"]
            .as_f64()
            .unwrap()
    }

    fn time(&self, command: &[&str], input: &str, repeats: u32) -> f64 {
        let times = (0..self.options.rounds * repeats).map(|_| self.run(command, input));
        times.fold(f64::MAX, f64::min)
    }

    /// Gives the seconds from start to exit.
    fn run(&self, words: &[&str], input: &str) -> f64 {
        std::fs::write(self.path("input"), input.replace(' ', "\n") + "\n").unwrap();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(self.folder.path()).stderr(Stdio::null());
        command.stdin(File::open(self.path("input")).unwrap());
        command.stdout(File::create(self.path("output")).unwrap());
        if let [CALLFRAME, "check" | "compare", ..] = words {
            command.args(["--max-steps", &u64::MAX.to_string()]);
        }
        let began = Instant::now();
        let status = command.status().unwrap_or_else(|error| panic!("{words:?}: {error}"));
        let seconds = began.elapsed().as_secs_f64();
        assert!(status.success() || words[0] != CALLFRAME, "{words:?}: {status}");
        seconds
    }

    fn output(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(self.path("output")).unwrap()).into()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

fn heading(columns: &str) {
    println!("\n| {columns} |\n{}|", "|---".repeat(columns.split('|').count()));
}
