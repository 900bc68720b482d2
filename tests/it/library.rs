//! Loads programs in the test's own process.

use machine::convention::{FunctionType, Type};
use machine::{Buffers, Convention, Machine, Register, Stop, Word};
use suite::{CheckedRun, Isa, Loaded, Settings};
use syntax::Source;

pub const CONVENTIONS: [&str; 6] =
    ["scope", "ttk91", "nandgame", "mips-stack", "mips-o32", "riscv"];
pub const ENOUGH_STEPS: u64 = 50_000_000;

pub fn convention(name: &str) -> &'static Convention {
    Isa::with_convention(name).unwrap().1
}

pub fn source(built_in: &str, convention_name: &str) -> Source {
    suite::built_in(built_in, convention(convention_name)).unwrap().0
}

#[track_caller]
pub fn load(source: Source, convention_name: &str) -> Loaded {
    let settings =
        Settings { convention: Some(convention(convention_name)), ..Settings::default() };
    suite::load(vec![source], &settings).unwrap_or_else(|error| panic!("{error}"))
}

pub fn built_in(name: &str, convention_name: &str) -> Loaded {
    load(source(name, convention_name), convention_name)
}

/// Its steps, its place and its registers.
pub fn state(program: &Loaded, machine: &dyn Machine) -> (u64, u32, Vec<Word>) {
    let registers = (0..program.backend().registers.len() as u8).map(Register);
    (machine.steps(), machine.pc(), registers.map(|it| machine.register(it)).collect())
}

/// Every word of its memory that is not 0, with its address.
pub fn memory(machine: &dyn Machine) -> Vec<(u32, Word)> {
    /// Where an area begins on some machine, and the step to its next word.
    const AREAS: [(u32, i32); 7] = [
        (0, 1),
        (0x1_0000, 4),
        (0x100_0000, 4),
        (0x200_0000, 4),
        (0x1000_0000, 4),
        (0x7fff_fffc, -4),
        (0x9000_0000, 4),
    ];
    // An area that grows on demand is all 0 beyond what the machine has allocated.
    let most_words = machine.footprint() as i32 / 2;
    let area = |(start, step): (u32, i32)| {
        let addresses = (0..most_words).map(move |index| start.wrapping_add_signed(index * step));
        addresses.map_while(|address| Some((address, machine.word(address)?)))
    };
    AREAS.into_iter().flat_map(area).filter(|&(_, word)| word != 0).collect()
}

/// A whole run under the checker.
pub fn watch(program: &Loaded, input: &str) -> (Stop, String, CheckedRun) {
    let (mut run, mut console) = (CheckedRun::new(program), Buffers::new(input));
    let stop = run.finish(&mut console, ENOUGH_STEPS);
    (stop, String::from_utf8(console.output).unwrap(), run)
}

/// About to call `function` with these words.
pub fn called(program: &Loaded, function: &str, words: &[Word]) -> CheckedRun {
    let call = frames::DirectCall::new(program.boot(), &program.outline, 1);
    let arguments: Vec<_> = words.iter().map(|&word| (Type::INT, vec![word])).collect();
    let (entry, ty) = (program.outline.entry_of(function), FunctionType::of_words(words.len()));
    CheckedRun::staged(program, call.stage(entry.unwrap(), ty, &arguments).unwrap())
}
