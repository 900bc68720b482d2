//! The fast path does what single steps do, and is taken where it matters.

use machine::{Buffers, Observer, Stop};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rstest::rstest;
use suite::{CheckedRun, Loaded};
use syntax::Source;

use crate::library::{CONVENTIONS, ENOUGH_STEPS, load, memory, state};

/// Unlike `Unobserved` it watches, so each instruction is run for itself.
struct Watcher;

impl Observer for Watcher {}

fn workload(name: &str, convention: &str) -> Loaded {
    let path = format!("{}/tests/bench/programs/{name}", env!("CARGO_MANIFEST_DIR"));
    load(Source::new(name, std::fs::read_to_string(path).unwrap()), convention)
}

fn agrees_with_single_steps_at_any_budget(program: &Loaded) {
    let config = ProptestConfig {
        cases: 4,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    };
    let budgets = vec(prop_oneof![1..40u64, 40..20_000u64], 12);
    proptest!(config, |(budgets in budgets)| {
        let (mut fast, mut single) = (program.boot(), program.boot());
        let [mut fast_host, mut single_host] = [(); 2].map(|()| Buffers::new("9\n1\n"));
        let [fused, stepped] = checked_both_ways(program, "9\n1\n", &budgets);
        prop_assert_eq!(memory(&*fused.machine), memory(&*stepped.machine));

        for budget in budgets {
            let mut stops = (0..budget).map(|_| single.observe(&mut single_host, &mut Watcher, 1));
            let stop = stops.find(|stop| *stop != Stop::Paused).unwrap_or(Stop::Paused);
            prop_assert_eq!(&fast.run(&mut fast_host, budget), &stop);
            prop_assert_eq!(state(program, &*fast), state(program, &*single));
            prop_assert_eq!(&fast_host.output, &single_host.output);
            prop_assert_eq!(memory(&*fast), memory(&*single));
            if stop != Stop::Paused {
                break;
            }
        }
    });
}

#[rstest]
fn compiled_c_runs_as_in_single_steps(#[values("records.c", "maze.c", "helpers.c")] name: &str) {
    for convention in CONVENTIONS {
        agrees_with_single_steps_at_any_budget(&workload(name, convention));
    }
}

#[rstest]
#[case("fib.scope", "scope")]
#[case("fib.k91", "ttk91")]
#[case("fib.nand", "nandgame")]
#[case("fib.s", "mips-o32")]
#[case("floats.s", "mips-o32")]
#[case("records-gcc.s", "mips-o32")]
#[case("maze-gcc.s", "mips-o32")]
#[case("fib.riscv.s", "riscv")]
#[case("records-gcc.riscv.s", "riscv")]
#[case("maze-gcc.riscv.s", "riscv")]
fn assembly_runs_as_in_single_steps(#[case] name: &str, #[case] convention: &str) {
    agrees_with_single_steps_at_any_budget(&workload(name, convention));
}

/// A checked run takes the fast path, unless it has a second observer. The two must agree.
pub fn checked_both_ways(program: &Loaded, input: &str, budgets: &[u64]) -> [CheckedRun; 2] {
    let (mut fast, mut single) = (CheckedRun::new(program), CheckedRun::new(program));
    let [mut fast_host, mut single_host] = [(); 2].map(|()| Buffers::new(input));
    let seen = |run: &CheckedRun| {
        let (monitor, profile) = (&run.monitor, run.monitor.profile().collect::<Vec<_>>());
        let costs = (monitor.costs(), monitor.traffic(), profile);
        (state(program, &*run.machine), monitor.findings().to_vec(), costs)
    };
    (fast.monitor.pauses_on_findings, single.monitor.pauses_on_findings) = (true, true);
    for &budget in budgets {
        let stop = single.advance_with(&mut single_host, &mut Watcher, budget);
        assert_eq!(fast.advance(&mut fast_host, budget), stop);
        assert_eq!(seen(&fast), seen(&single));
        if stop != Stop::Paused {
            break;
        }
    }
    assert_eq!(fast_host.output, single_host.output);
    [fast, single]
}

/// Only a debug build counts dispatches.
const COUNTS: bool = machine::FUSES && cfg!(debug_assertions);

fn dispatches_and_steps(program: &Loaded, input: &str) -> (u64, u64) {
    let mut machine = program.boot();
    assert_eq!(machine.run(&mut Buffers::new(input), ENOUGH_STEPS), Stop::Halted(0));
    (machine.steps() - machine.fused_steps(), machine.steps())
}

/// `deep.c` and `helpers.c` are little but calls and returns.
#[rstest]
#[case("scope", 2.0)]
#[case("ttk91", 2.0)]
#[case("nandgame", 7.0)]
#[case("mips-stack", 2.0)]
#[case("mips-o32", 2.0)]
#[case("riscv", 2.0)]
fn calling_sequences_are_fused(#[case] convention: &str, #[case] steps_a_dispatch: f64) {
    for name in ["deep.c", "helpers.c"] {
        let (dispatches, steps) = dispatches_and_steps(&workload(name, convention), "1\n");
        let average = steps as f64 / dispatches as f64;
        assert!(average >= steps_a_dispatch || !COUNTS, "{name}: {average:.2}");
    }
}

#[rstest]
#[case("PUSH_VALUE 1", 1)]
#[case("PUSH_STATIC 20", 1)]
#[case("POP_STATIC 20", 1)]
#[case("PUSH_ARG 0", 1)]
#[case("POP_LOCAL 0", 1)]
#[case("PUSH_MEMORY", 1)]
#[case("POP_MEMORY", 1)]
#[case("ADD", 1)]
#[case("SUB", 1)]
#[case("EQ", 1)]
#[case("LT", 1)]
#[case("GT", 1)]
#[case("IF_GOTO next\nnext:", 1)]
// CALL has two halves, around FUNCTION, PUSH_ARG and RETURN.
#[case("CALL same 1", 5)]
fn a_macro_of_the_prelude_takes_one_dispatch(#[case] text: &str, #[case] wanted: u64) {
    let dispatches = |text: &str| {
        let start = "A = 300\nD = A\nA = LOCALS\n*A = D\nINIT_STACK\nPUSH_VALUE 30\nPUSH_VALUE 31";
        let end = "PUSH_STATIC 21\nSTOP\nFUNCTION same 0\nPUSH_ARG 0\nRETURN";
        let source = Source::new("p.nand", format!("{start}\nPUSH_STATIC 20\n{text}\n{end}"));
        dispatches_and_steps(&load(source, "nandgame"), "").0
    };
    let taken = dispatches(text) - dispatches("");
    assert!(taken == wanted || !COUNTS, "{taken}");
}
