//! Whether the function needs its recursion.
//!
//! The cases are run again with the inner calls cut out, and something that takes no recursion put
//! in their place. If the answers still come, then other code finds them. A lab's cases may just be
//! too easy to tell, so the same must hold on variants of them.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use machine::convention::{Layout, Type};
use machine::{Address, Word};

use super::record::{MOST_ARGUMENTS, OuterCall, is_trivial};
use super::tamper::{Cut, StandIn, Tamperer};
use super::variants::{sizes, variants};
use super::witness::{Run, Substitute, Witness};
use crate::Case;
use crate::datum::Datum;
use crate::verdict::Verdict;

const MOST_VARIANTS: usize = 200;
/// It leaves a product as it is, and ends a loop that counts a result off.
const HARMLESS: StandIn = StandIn::Constant(1);

struct Experiment<'a> {
    /// Those that make inner calls, the deep ones first.
    witnesses: Vec<&'a Witness<'a>>,
    /// Theirs, once each.
    runs: Vec<&'a Run<'a>>,
    /// The functions that call themselves.
    recursive: HashSet<Address>,
    tamperer: &'a mut Tamperer,
}

pub(super) fn substitute(witnesses: &[Witness], tamperer: &mut Tamperer) -> Option<Substitute> {
    let mut witnesses: Vec<_> = witnesses.iter().filter(|it| !it.descents.is_empty()).collect();
    witnesses.sort_by_key(|witness| !witness.is_deep());
    let mut seen = HashSet::new();
    let runs = witnesses.iter().map(|it| it.run);
    let runs = runs.filter(|&run| seen.insert(std::ptr::from_ref(run))).collect();
    let recursive = witnesses.iter().flat_map(|it| &it.descents).map(|it| it.entry).collect();
    let mut experiment = Experiment { witnesses, runs, recursive, tamperer };
    experiment
        .replaceable()
        .or_else(|| experiment.rival_loop())
        .or_else(|| experiment.skipping_loop())
}

impl Experiment<'_> {
    /// The answers may be the same with a stand-in for the inner calls.
    fn replaceable(&mut self) -> Option<Substitute> {
        let keeps_answers = |_: &Case, whole: &Verdict, cut: &Verdict| whole.answers == cut.answers;
        let stand_in = self.stand_ins().into_iter().find(|&it| self.always(it, keeps_answers))?;
        let visible = || self.witnesses.iter().filter(|it| !it.run.case.is_hidden);
        let all = || visible().chain(&self.witnesses);
        all().find_map(|witness| witness.loop_or_table()).or_else(|| {
            let site = all().find_map(|witness| witness.site())?;
            Some(match stand_in {
                StandIn::Constant(_) => Substitute::Token(site),
                _ => Substitute::Echo(site),
            })
        })
    }

    /// Those that are worth a try: any that the inner calls have always given, and others that
    /// other code could make up for.
    fn stand_ins(&self) -> Vec<StandIn> {
        let has_loop = self.witnesses.iter().any(|it| !it.call.loops.is_empty());
        let mut all = Vec::new();
        let has_result = self.witnesses.iter().any(|it| it.call.has_real_result);
        if has_loop || has_result {
            all.extend((-2..=2).map(StandIn::Constant));
            all.extend((0..MOST_ARGUMENTS).map(StandIn::Argument));
        }
        // A formula on a text's length is honest, but to count up to a number finds nothing.
        let takes_numbers = |it: &&Witness| it.call.may_be_formula && it.run.case.call.is_some();
        if has_loop || self.witnesses.iter().any(takes_numbers) {
            all.extend(self.measures());
        }
        all.retain(|&stand_in| self.witnesses.iter().all(|it| has_always_given(it, stand_in)));
        if has_loop || has_result {
            all.extend([0, 1].map(StandIn::Constant));
        }
        if has_loop {
            let far = StandIn::far(self.layout());
            all.extend([-1, far, -far].map(StandIn::Constant));
        }
        all
    }

    /// What a recursion may give that only measures an input, unless that is what the lab asks for.
    fn measures(&self) -> Vec<StandIn> {
        // A count may leave out the first step, or take in a terminator.
        const SLACK: RangeInclusive<i128> = -2..=2;
        let (character_size, mut all) = (self.layout().size(&Type::CHAR), Vec::new());
        for index in 0..sizes(self.runs[0].case).len() {
            let is_asked_for = self.witnesses.iter().all(|witness| {
                let size = sizes(witness.run.case).get(index).copied();
                let more = witness.call.result.zip(size).map(|(it, size)| i128::from(it) - size);
                more.is_some_and(|more| SLACK.contains(&more))
            });
            // Past the arguments comes the line of input.
            let is_text = self.runs[0]
                .case
                .arguments()
                .get(index)
                .is_none_or(|it| matches!(it, Datum::Text(_)));
            for more in SLACK.filter(|_| !is_asked_for) {
                all.push(StandIn::Size { index, more });
                all.extend(is_text.then_some(StandIn::End { index, more, character_size }));
            }
        }
        all
    }

    fn layout(&self) -> Layout {
        self.runs[0].assembled.program.backend().layout
    }

    /// A loop may find, with no help from the inner calls, what the recursion finds.
    fn rival_loop(&mut self) -> Option<Substitute> {
        let may_have_one = |it: &&&Witness| it.call.has_real_result && !it.call.loops.is_empty();
        let run = self.witnesses.iter().filter(may_have_one).rfind(|it| it.is_deep())?.run;
        // If the inner calls do more than give results, a loop may well count what they do.
        if self.cut(run, StandIn::Own)?.answers != run.verdict.answers {
            return None;
        }
        let cut = self.cut(run, HARMLESS)?;
        for (whole, cut) in pairs(run.verdict, &cut, self.tamperer.position) {
            for trail in cut.trails.iter().filter(|trail| trail.is_uneven()) {
                if trail.is_computed && are_results(&trail.values, whole)
                    || result_found(trail.at, whole, cut).is_some() && self.always_finds(trail.at)
                {
                    return Some(Substitute::Loop(trail.at));
                }
            }
        }
        None
    }

    /// Whether the instruction `at` ends on a result in every cut run, and on too many for chance.
    fn always_finds(&mut self, at: Address) -> bool {
        const FEWEST_RESULTS: usize = 3;
        let (mut found, position) = (HashSet::new(), self.tamperer.position);
        let holds = self.always(HARMLESS, |_, whole, cut| {
            for (whole, cut) in pairs(whole, cut, position).filter(|it| it.0.has_real_result) {
                let Some(result) = result_found(at, whole, cut) else { return false };
                found.insert(result);
            }
            cut.outer_calls.get(position).map(Vec::len) == Some(whole.outer_calls[position].len())
        });
        holds && found.into_iter().filter(|&it| !is_trivial(it)).count() >= FEWEST_RESULTS
    }

    /// The inner call may skip many inputs, such as half of them, and a loop build up a value in
    /// one round for each. A loop that only counts, as one that halves does, is a part of the step.
    fn skipping_loop(&mut self) -> Option<Substitute> {
        const FEWEST_SKIPPED: i128 = 4;
        let is_about = |runs: u32, skipped: i128| (i128::from(runs) - skipped).abs() <= 1;
        let is_chain = |it: &&&Witness| it.descents.iter().all(|descent| !descent.branches);
        let chains = self.witnesses.iter().filter(is_chain);
        let Witness { run, call, .. } = chains.max_by_key(|it| it.call.rounds)?;
        let is_in_step = |(skipped, _)| skipped > 1 && is_about(call.rounds, skipped);
        let index = (0..run.case.arguments().len())
            .find(|&index| split(run.case, index, call).is_some_and(is_in_step))?;

        let (mut parts, mut found, position) = (HashSet::new(), None, self.tamperer.position);
        let holds = self.always(HARMLESS, |case, whole, cut| {
            for (whole, cut) in pairs(whole, cut, position) {
                let Some((skipped @ FEWEST_SKIPPED.., part)) = split(case, index, whole) else {
                    continue;
                };
                let mut trails = cut.trails.iter().filter(|it| it.is_computed && it.is_uneven());
                let Some(trail) = trails.find(|it| is_about(it.runs, skipped)) else {
                    return false;
                };
                parts.insert(part);
                found = Some(trail.at);
            }
            true
        });
        found.filter(|_| holds && parts.len() > 1).map(Substitute::Loop)
    }

    fn cut(&mut self, run: &Run, stand_in: StandIn) -> Option<Verdict> {
        let cut = Cut { functions: &self.recursive, stand_in };
        self.tamperer.rerun(run, run.case, Some(cut))
    }

    /// Whether it `holds` of the whole run and the cut one, on every case and on its variants. It
    /// shows nothing if all of those have the same answer.
    fn always(
        &mut self,
        stand_in: StandIn,
        mut holds: impl FnMut(&Case, &Verdict, &Verdict) -> bool,
    ) -> bool {
        let cases = self.runs.iter().map(|&run| (run, None));
        let varied = (self.runs.iter())
            .flat_map(|&run| variants(run.case).into_iter().map(move |it| (run, Some(it))));
        let (mut first_answers, mut answers_differ) = (None, false);
        for (run, variant) in cases.chain(varied.take(MOST_VARIANTS)) {
            let case = variant.as_ref().unwrap_or(run.case);
            let mut rerun = |cut| self.tamperer.rerun(run, case, cut);
            let of_variant = if variant.is_some() { rerun(None) } else { None };
            let whole = of_variant.as_ref().unwrap_or(run.verdict);
            // A variant need not be a valid input.
            let Some(answers) = &whole.answers else { continue };
            let cut = rerun(Some(Cut { functions: &self.recursive, stand_in }));
            if !cut.is_some_and(|cut| holds(case, whole, &cut)) {
                return false;
            }
            answers_differ |= answers != first_answers.get_or_insert_with(|| answers.clone());
        }
        answers_differ
    }
}

/// The outermost calls of a whole run, each with that of the cut one.
fn pairs<'a>(
    whole: &'a Verdict,
    cut: &'a Verdict,
    position: usize,
) -> impl Iterator<Item = (&'a OuterCall, &'a OuterCall)> {
    whole.outer_calls[position].iter().zip(cut.outer_calls.get(position).into_iter().flatten())
}

/// How much of the case's number at `index` the first inner call skips, and the part that it gets.
/// A helper may take its arguments in any order, so there it is the nearest of them.
fn split(case: &Case, index: usize, call: &OuterCall) -> Option<(i128, i128)> {
    let &Datum::Number(number) = case.arguments().get(index)? else { return None };
    let descent = call.descents.first()?;
    let all = &descent.first_calls.first()?.arguments[..];
    let arguments = if descent.started_at.is_some() { all } else { all.get(index..=index)? };
    let part =
        arguments.iter().map(|&it| i128::from(it)).filter(|it| (1..=number).contains(it)).max()?;
    Some((number - part, part))
}

fn has_always_given(witness: &Witness, stand_in: StandIn) -> bool {
    let mut calls = witness.first_calls();
    calls.all(|call| {
        call.result.is_some() && call.result == stand_in.value(witness.run.case, &call.arguments)
    })
}

/// What the instruction `at` ends on in the `cut` call, if that is the result of the `whole` call or
/// of one of its first inner calls.
fn result_found(at: Address, whole: &OuterCall, cut: &OuterCall) -> Option<Word> {
    let last = *cut.trails.iter().find(|trail| trail.at == at)?.values.last()?;
    let mut first_calls = whole.descents.iter().flat_map(|descent| &descent.first_calls);
    let is_result = whole.result == Some(last) || first_calls.any(|it| it.result == Some(last));
    is_result.then_some(last)
}

/// Whether all the `values` are results of the call or of its inner calls, and not by chance, as
/// they would be where the results lie close together.
fn are_results(values: &[Word], call: &OuterCall) -> bool {
    let is_result = |value: Word| call.results.contains(&value);
    let stands_alone =
        |&value: &Word| !is_result(value.wrapping_sub(1)) && !is_result(value.wrapping_add(1));
    values.iter().all(|&value| is_result(value) && !is_trivial(value))
        && values[1..].iter().all(stands_alone)
}
