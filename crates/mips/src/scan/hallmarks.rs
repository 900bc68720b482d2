//! Tells which convention a program follows from the shape of its code.
//!
//! A course's compiler begins every function in the same way, so its convention is taken only where
//! the prologues agree on a shape that a slip under o32 would not give. Each convention's shape
//! follows from its file.

use std::collections::BTreeSet;

use machine::convention::PointsAt;
use machine::{Address, Convention, Flow, Program, Register, RegisterSet};

use crate::convention::PLATFORM;
use crate::instruction::{Instruction, Op};
use crate::program::Executable;
use crate::register::{AT, FP, RA, S0, SP};

/// How far apart the steps of one prologue or epilogue may be.
const NEARBY: usize = 12;

pub fn convention(program: &Executable) -> &'static Convention {
    course(program).or_else(|| stack_machine(program)).unwrap_or(PLATFORM.usual_convention())
}

/// What a function does before its first branch or call. Offsets are from `$sp` on entry.
#[derive(Clone, Copy, Default)]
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
    /// The function reads an argument register.
    takes_registers: bool,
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

    fn slot_of(&self, register: Register) -> Option<i32> {
        match register {
            FP => self.saved_fp,
            RA => self.saved_ra,
            S0 => self.saved_s0,
            _ => None,
        }
    }

    /// Whether `convention` begins a function so.
    fn suits(&self, convention: &Convention) -> bool {
        let (pushes, is_free) = (&convention.callee_pushes, points_at_free_word(convention));
        if !pushes.contains(&FP) || self.takes_registers && convention.argument_registers.is_empty()
        {
            return false;
        }
        let are_pushed_from = |first: i32| {
            let mut slots = pushes.iter().zip(0..);
            slots.all(|(&it, index)| self.slot_of(it) == Some(first.wrapping_sub(4 * index)))
        };
        let first = if is_free { 0 } else { -4 };
        let has_pointer = self.fp == Some(convention.frame_pointer_offset);
        let is_early = convention.words_beyond_stack > 0;
        if convention.fixed_frames {
            // Compilers differ in where they put each register in such a frame.
            return has_pointer
                && match self.saved_fp {
                    Some(slot) => self.stores_first == is_early && slot <= 0,
                    None => self.saved_ra == Some(first),
                };
        }
        // Three registers in a row are a shape of their own, wherever they lie.
        let has_slots = match pushes.len() {
            ..3 => has_pointer && are_pushed_from(first),
            _ => self.slot_of(pushes[0]).is_some_and(are_pushed_from),
        };
        has_slots && if is_free { self.stores_in_free_word } else { self.stores_first == is_early }
    }

    fn conventions(&self) -> impl Iterator<Item = &'static Convention> {
        PLATFORM.built_in_conventions().filter(|convention| self.suits(convention))
    }
}

fn points_at_free_word(convention: &Convention) -> bool {
    convention.stack.points_at == PointsAt::FirstFree
}

fn course(program: &Executable) -> Option<&'static Convention> {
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
    let homeless = Convention { home_space: false, ..PLATFORM.usual_convention().clone() };
    // Each function votes for the first convention that it suits.
    let (mut votes, mut saves) = (Vec::new(), Vec::new());
    for (entry, mut prologue) in prologues
        .filter(|(_, it)| it.fp.is_some() && it.saved_fp.or(it.saved_ra).is_some())
        .take(MOST_FUNCTIONS)
    {
        prologue.takes_registers = matches!(program.scan(entry, &homeless).arity, Some(1..));
        let vote = prologue.conventions().next().map(|convention| (convention, prologue));
        votes.push(vote);
        saves.extend(prologue.saves_data);
        // Only a compiler gives `main` a frame like any other function's, so that counts twice.
        if prologue.saved_fp.is_some()
            && listing.labels().any(|it| it.name == "main" && it.value == i64::from(entry))
        {
            votes.extend(vote.map(Some));
        }
    }
    let count = |one| votes.iter().flatten().filter(|(other, _)| std::ptr::eq(one, *other)).count();
    let &(chosen, prologue) = votes.iter().flatten().max_by_key(|vote| count(vote.0))?;
    // No slip under o32 stores in the free word, so one such function is enough.
    let least = if points_at_free_word(chosen) { 1 } else { 2 };
    if count(chosen) < least || 2 * count(chosen) <= votes.len() {
        return None;
    }
    // Functions that just save nothing are not excused: all must save their variables instead.
    if saves.is_empty() || saves.contains(&false) {
        return Some(chosen);
    }
    let saves_no_more =
        |it: &&Convention| (it.preserved - RegisterSet::of(&it.callee_pushes)).is_empty();
    prologue.conventions().find(saves_no_more).or(Some(chosen))
}

/// The convention in which the caller pushes `$fp`, and the callee `$ra`. A program with a mistake
/// lacks one of its hallmarks, so any two are enough.
fn stack_machine(program: &Executable) -> Option<&'static Convention> {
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
    if second == 0 || most < o32_frames {
        return None;
    }
    PLATFORM.built_in_conventions().find(|it| it.caller_pushes == [FP] && it.callee_pushes == [RA])
}

/// How many bytes an instruction adds to `$sp`.
fn adjustment(i: Instruction) -> i32 {
    if matches!(i.op, Op::Addi | Op::Addiu) && i.d == SP && i.s == SP { i.n } else { 0 }
}
