//! Tells which convention a program follows from the shape of its code.
//!
//! A course's compiler begins every function in the same way, so its convention is taken only where
//! the prologues agree on a shape that a slip under o32 would not give.

use std::collections::BTreeSet;

use machine::{Address, Convention, Flow, Program};

use crate::convention::PLATFORM;
use crate::instruction::{Instruction, Op};
use crate::program::Executable;
use crate::register::{AT, FP, RA, S0, SP};

/// How far apart the steps of one prologue or epilogue may be.
const NEARBY: usize = 12;

pub fn convention(program: &Executable) -> &'static Convention {
    let name = course(program).or(is_stack_machine(program).then_some("mips-stack"));
    name.and_then(|name| PLATFORM.convention(name)).unwrap_or(PLATFORM.usual_convention())
}

/// What a function does before its first branch or call. Offsets are from `$sp` on entry.
#[derive(Default)]
struct Prologue {
    sp: i32,
    /// Where `$fp` is made to point.
    fp: Option<i32>,
    saved_fp: Option<i32>,
    saved_ra: Option<i32>,
    saved_s0: Option<i32>,
    /// `$fp` is stored while `$sp` has not moved yet.
    stores_first: bool,
    /// `$fp` is stored in the word that `$sp` named before it last moved.
    stores_in_free_word: bool,
    /// Whether the first thing that it pushes besides is a word of data, and not a register's value.
    saves_data: Option<bool>,
}

impl Prologue {
    fn at(program: &Executable, entry: Address) -> Self {
        let (mut it, mut sp_before) = (Self::default(), 0);
        let code = program.text.instructions.iter().zip(&program.listing.instructions);
        let straight = code
            .skip(program.listing.index(entry))
            .take(NEARBY)
            .take_while(|(_, listed)| listed.flow == Flow::Next);
        // `subu $sp, $sp, 8` and `la $fp, 0($sp)` go through `$at`.
        let (mut at, mut data) = (None, None);
        for (&i, _) in straight {
            let base = match i.s {
                SP => Some(it.sp),
                FP => it.fp,
                _ => None,
            };
            let sum = match i.op {
                Op::Addi | Op::Addiu | Op::Sw => base.map(|base| base.wrapping_add(i.n)),
                _ if i.moved() == Some(SP) => Some(it.sp),
                Op::Add | Op::Addu if i.t == AT => {
                    base.zip(at).map(|(base, at)| base.wrapping_add(at))
                }
                Op::Sub | Op::Subu if i.t == AT => {
                    base.zip(at).map(|(base, at)| base.wrapping_sub(at))
                }
                _ => None,
            };
            match (i.op, i.d, i.t) {
                (Op::Sw, _, FP) if it.fp.is_none() => {
                    (it.saved_fp, it.stores_first) = (sum, it.sp == 0);
                    it.stores_in_free_word = sum == Some(sp_before) && it.sp != 0;
                }
                (Op::Sw, _, RA) => it.saved_ra = sum,
                (Op::Sw, _, S0) => it.saved_s0 = it.saved_s0.or(sum),
                (Op::Sw, _, pushed) if i.s == SP => {
                    it.saves_data.get_or_insert(data == Some(pushed));
                }
                (Op::Lw, loaded, _) if base.is_none() => data = Some(loaded),
                (Op::Ori, AT, _) if i.s == AT => at = at.map(|high: i32| high | i.n),
                (_, AT, _) => at = i.constant(),
                (_, SP, _) => (sp_before, it.sp) = (it.sp, sum.unwrap_or(it.sp)),
                (_, FP, _) => it.fp = it.fp.or(sum),
                _ => {}
            }
        }
        it
    }

    /// The convention that begins a function so, with how many functions must.
    fn shape(&self, takes_registers: impl Fn() -> bool) -> Option<(&'static str, usize)> {
        let fp = self.fp?;
        let Some(saved_fp) = self.saved_fp else {
            return (fp == 0 && self.saved_ra == Some(-4)).then_some(("mips-minijava", 2));
        };
        let below_fp = |saved: Option<i32>| saved.map(|saved| saved_fp.wrapping_sub(saved));
        Some(match (saved_fp, below_fp(self.saved_ra), fp) {
            (_, Some(8), _) if self.stores_in_free_word && below_fp(self.saved_s0) == Some(4) => {
                ("mips-cool", 1)
            }
            (0, Some(4), 0) if self.stores_in_free_word && !takes_registers() => ("mips-decaf", 1),
            (-4, Some(4), -8) if !self.stores_first && !takes_registers() => ("mips-minic", 2),
            (-4, Some(4), 0) if self.stores_first && !takes_registers() => {
                ("mips-minic-saves-all", 2)
            }
            (_, _, 0) if self.stores_first && saved_fp <= 0 => ("mips-minijava", 2),
            _ => return None,
        })
    }
}

fn course(program: &Executable) -> Option<&'static str> {
    const MOST_FUNCTIONS: usize = 200;
    let listing = &program.listing;
    let flow_before = |entry| {
        listing
            .index(entry)
            .checked_sub(1)
            .and_then(|at| listing.instructions.get(at))
            .map(|it| it.flow)
    };
    let labels: BTreeSet<Address> = listing.labels().map(|label| label.value as Address).collect();
    let entries =
        labels.into_iter().filter(|&entry| !matches!(flow_before(entry), Some(Flow::Branch(_))));
    let prologues = entries.map(|entry| (entry, Prologue::at(program, entry)));
    // With home space, a function that reads the stack would seem to take the registers too.
    let homeless = PLATFORM.convention("mips-minijava")?;
    let (mut shapes, mut saves) = (Vec::new(), Vec::new());
    for (entry, prologue) in prologues
        .filter(|(_, it)| it.fp.is_some() && it.saved_fp.or(it.saved_ra).is_some())
        .take(MOST_FUNCTIONS)
    {
        let takes_registers = || matches!(program.scan(entry, homeless).arity, Some(1..));
        let shape = prologue.shape(takes_registers);
        shapes.push(shape);
        saves.extend(prologue.saves_data);
        // Only a compiler gives `main` a frame like any other function's, so that counts twice.
        if prologue.saved_fp.is_some()
            && listing.labels().any(|it| it.name == "main" && it.value == i64::from(entry))
        {
            shapes.extend(shape.map(Some));
        }
    }
    let count = |shape| shapes.iter().filter(|&&other| other == Some(shape)).count();
    let (name, least) = shapes.iter().flatten().copied().max_by_key(|&shape| count(shape))?;
    let agreeing = count((name, least));
    // Functions that just save nothing are not excused: all must save their variables instead.
    let is_naive = name == "mips-minic-saves-all" && !saves.is_empty() && !saves.contains(&false);
    let name = if is_naive { "mips-minic-naive" } else { name };
    (agreeing >= least && 2 * agreeing > shapes.len()).then_some(name)
}

/// A program with a mistake lacks one of the stack convention's hallmarks, so any two are enough.
fn is_stack_machine(program: &Executable) -> bool {
    let code = &program.text.instructions;
    let runs_on = |&index: &usize| {
        matches!(program.listing.instructions[index].flow, Flow::Next | Flow::Branch(_))
    };
    let touches_stack = |i: &Instruction| i.d == SP || i.s == SP && i.moved().is_none();
    let (mut sets_fp, mut pushes_ra, mut pushes_fp, mut reloads_fp, mut o32_frames) =
        (0, 0, 0, 0, 0);
    for (index, &i) in code.iter().enumerate().filter(|(_, i)| [i.s, i.t].contains(&SP)) {
        let earlier = || (0..index).rev().take(NEARBY).take_while(runs_on).map(|at| code[at]);
        let later = (index + 1..code.len()).take(NEARBY).take_while(runs_on).map(|at| code[at]);
        let (before, after) = (earlier().find(touches_stack), { later }.find(touches_stack));
        let is_allocated = || earlier().any(|i| adjustment(i) < 0);
        let is_push = i.n == 0 && after.is_some_and(|after| adjustment(after) < 0);
        match (i.op, i.d, i.t) {
            (_, FP, _) if i.moved() == Some(SP) && before.is_none() => sets_fp += 1,
            (Op::Sw, _, RA) if is_allocated() => o32_frames += 1,
            (Op::Sw, _, RA) if i.n == 0 => pushes_ra += 1,
            (Op::Sw, _, FP) if is_push && !is_allocated() => pushes_fp += 1,
            (Op::Lw, FP, _) if i.n == 0 && after.is_none() => {
                reloads_fp += usize::from(before.is_some_and(|before| adjustment(before) > 0));
            }
            _ => {}
        }
    }
    let mut hallmarks = [sets_fp, pushes_ra, pushes_fp, reloads_fp];
    hallmarks.sort_unstable();
    let [.., second, most] = hallmarks;
    second > 0 && most >= o32_frames
}

/// How many bytes an instruction adds to `$sp`.
fn adjustment(i: Instruction) -> i32 {
    if matches!(i.op, Op::Addi | Op::Addiu) && i.d == SP && i.s == SP { i.n } else { 0 }
}
