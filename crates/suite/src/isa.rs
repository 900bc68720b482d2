//! The list of machines.

use std::any::Any;
use std::cmp::Reverse;

use frames::Monitor;
use machine::{Backend, Convention, Host, Interpreter, Machine, Stop};
use syntax::{Diagnostic, Source};

pub static ISAS: &[Isa] = &[
    Isa::of::<scope::Cpu>(),
    Isa::of::<ttk91::Cpu>(),
    Isa::of::<nandgame::Cpu>(),
    Isa::of::<mips::Cpu>(),
    Isa::of::<riscv::Cpu>(),
];

pub struct Isa {
    pub backend: &'static Backend,
    /// The backend's fast path, compiled together with the monitor so that events are not calls.
    pub(crate) monitored: fn(&mut dyn Machine, &mut dyn Host, &mut Monitor, u64) -> Stop,
}

impl Isa {
    const fn of<M: Interpreter + Machine>() -> Self {
        Self { backend: M::BACKEND, monitored: monitored::<M> }
    }

    pub fn named(name: &str) -> Option<&'static Isa> {
        ISAS.iter().find(|isa| isa.backend.name == name)
    }

    /// Whether a file of this name may be for it.
    pub fn takes(&self, name: &str) -> bool {
        self.backend.extensions.iter().any(|known| has_extension(name, known))
    }

    /// The first machine that files with this name's extension may be for.
    pub fn of_file(name: &str) -> Option<&'static Isa> {
        ISAS.iter().find(|isa| isa.takes(name))
    }

    /// The machine that the first file with a known extension is for: where several have that
    /// extension, the one whose syntax the files have.
    pub fn of_sources(files: &[Source]) -> Option<&'static Isa> {
        let named = files.iter().find(|file| Isa::of_file(file.name()).is_some())?;
        Isa::ranked(ISAS.iter().filter(|isa| isa.takes(named.name())), files).first().copied()
    }

    /// The machines, with those first that most of the files' words speak for.
    pub fn ranked(isas: impl Iterator<Item = &'static Isa>, files: &[Source]) -> Vec<&'static Isa> {
        let mut isas: Vec<_> = isas.collect();
        let assembly = || files.iter().filter(|file| !is_c(file.name()));
        isas.sort_by_cached_key(|isa| {
            let count = |file: &Source| hallmarks(file.text(), isa.backend);
            Reverse(assembly().map(count).sum::<usize>())
        });
        isas
    }

    /// Whether most lines of a file speak for it, however many of them are wrong.
    pub(crate) fn is_plain_in(&self, file: &Source) -> bool {
        let code = file.text().lines().filter(|line| !line.trim_start().starts_with('#'));
        let lines = code.filter(|line| !line.trim().is_empty()).take(500).count();
        2 * hallmarks(file.text(), self.backend) > lines
    }

    /// The convention with this name, and its machine.
    pub fn with_convention(name: &str) -> Option<(&'static Isa, &'static Convention)> {
        ISAS.iter().find_map(|isa| Some((isa, isa.backend.platform.convention(name)?)))
    }

    /// The machine that a convention is for.
    pub fn of_convention(convention: &Convention) -> &'static Isa {
        let found = ISAS.iter().find(|isa| isa.backend.platform == convention.platform);
        found.expect("a convention is read for one of these machines")
    }
}

pub fn is_c(name: &str) -> bool {
    has_extension(name, "c")
}

pub(crate) fn has_extension(name: &str, wanted: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(wanted))
}

/// How many of the first words speak for a machine. Comments, strings and labels do not count.
fn hallmarks(text: &str, backend: &Backend) -> usize {
    const ENOUGH: usize = 2_000;
    let is_break = |it: char| !it.is_alphanumeric() && !matches!(it, '_' | '.' | '$' | ':');
    let code = text.lines().filter_map(|line| line.split(['#', '"']).next());
    let words = code.flat_map(|line| line.split(is_break)).filter(|word| !word.is_empty());
    let words = words.filter(|word| !word.starts_with(|it: char| it.is_ascii_digit()));
    words.take(ENOUGH).filter(|word| (backend.is_hallmark)(word)).count()
}

fn monitored<M: Interpreter + Machine>(
    machine: &mut dyn Machine,
    host: &mut dyn Host,
    monitor: &mut Monitor,
    budget: u64,
) -> Stop {
    let cpu = (machine as &mut dyn Any).downcast_mut::<M>().expect("it is this ISA's machine");
    let observer = monitor.observer_of::<M>();
    machine::run_fast::<_, _, true>(cpu, host, observer, budget, |cpu, host, observer, budget| {
        cpu.observe(host, observer, budget)
    })
}

/// The conventions that a comparison shows unasked, in the order of its columns: a machine's usual
/// one comes last.
pub fn conventions() -> impl Iterator<Item = &'static Convention> {
    ISAS.iter().flat_map(|isa| {
        let compared = isa.backend.conventions.iter().rev().filter(|it| it.is_compared);
        compared.filter_map(|built_in| isa.backend.platform.convention(built_in.name))
    })
}

/// The names of all the built-in conventions. Listing them reads none.
pub fn convention_names() -> impl Iterator<Item = &'static str> {
    ISAS.iter().flat_map(|isa| isa.backend.conventions).map(|built_in| built_in.name)
}

/// Reads a convention's file. The errors' spans are in file 0.
pub fn read_convention(file: &Source) -> Result<&'static Convention, Vec<Diagnostic>> {
    Convention::read(file, &ISAS.iter().map(|isa| isa.backend.platform).collect::<Vec<_>>())
}
