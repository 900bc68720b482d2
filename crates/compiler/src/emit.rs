//! From steps to assembly text. The convention's machine picks one of three emitters, and the rest
//! of the convention steers it.
//!
//! A prologue depends on what its body turns out to need. So the program is written more than once,
//! until a pass finds no function that needs more than it was given.

mod annotation;
mod arguments;
mod bases;
mod build;
mod compiled;
mod emitter;
mod flow;
mod frame;
mod listing;
mod names;
mod output;
mod registers;
mod rounds;
mod stack;
mod ttk91;
mod words;

use std::collections::HashSet;

use convention::{Abi, Convention};
use syntax::Sources;

use crate::Failure;
use crate::ir::{Capacity, Program};
pub use compiled::Compiled;
use emitter::Emitter;
use output::{Job, Needs, Output};
use registers::{Mips, Registers, RiscV};
use stack::{Nandgame, Scope, Stack};
use ttk91::Ttk91;

/// One machine that C can be compiled for.
struct Target {
    machine: &'static str,
    global_words: u32,
    frame_words: u32,
    write: for<'p> fn(Job<'p>, Vec<Needs>) -> Result<Output<'p>, Failure>,
}

static TARGETS: [Target; 5] = [
    Target {
        machine: "scope",
        global_words: 1_000_000,
        frame_words: 1_000_000,
        write: |job, needs| Stack::<Scope>::new(job, needs)?.program(),
    },
    Target {
        machine: "ttk91",
        global_words: 32_000,
        frame_words: 32_000,
        write: |job, needs| Ttk91::new(job, needs)?.program(),
    },
    Target {
        machine: "nandgame",
        global_words: 7_680,
        frame_words: 16_000,
        write: |job, needs| Stack::<Nandgame>::new(job, needs)?.program(),
    },
    Target {
        machine: "mips",
        global_words: 1_030_000,
        frame_words: 1_030_000,
        write: |job, needs| Registers::new(&Mips, job, needs)?.program(),
    },
    Target {
        machine: "riscv",
        global_words: 1_030_000,
        frame_words: 1_030_000,
        write: |job, needs| Registers::new(&RiscV, job, needs)?.program(),
    },
];

fn target(convention: &Convention) -> &'static Target {
    let found = TARGETS.iter().find(|target| target.machine == convention.platform.name);
    found.expect("every machine is a target of C")
}

/// What the front end must know of the convention's machine.
pub fn capacity(convention: &Convention) -> Capacity {
    let (platform, target) = (convention.platform, target(convention));
    Capacity {
        machine: platform.title,
        layout: platform.layout,
        global_words: target.global_words,
        frame_words: target.frame_words,
        largest_struct_by_value: (platform.abi == Abi::Ilp32)
            .then_some(2 * platform.layout.word_size),
    }
}

/// `foreign` has the names that the program's assembly files use. A function or a global that they
/// name keeps its name, and no other label takes one of them.
pub fn emit(
    program: &Program,
    sources: &Sources,
    convention: &'static Convention,
    foreign: &HashSet<String>,
) -> Result<Compiled, Failure> {
    let job = Job { program, sources, convention, foreign };
    // The start-up code comes last here, as if it were one more function.
    let mut needs = vec![Needs::default(); program.functions.len() + 1];
    loop {
        let out = (target(convention).write)(job, needs.clone())?;
        if out.all_needs == needs {
            return Ok(out.into_compiled());
        }
        needs = out.all_needs;
    }
}
