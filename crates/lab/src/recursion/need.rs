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
use super::tamper::{Cut, Outcome, StandIn, Tamperer};
use super::variants::{sizes, variants};
use super::witness::{Run, Substitute, Witness};
use crate::datum::Datum;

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
    let mut names = HashSet::new();
    let runs = witnesses.iter().map(|it| it.run).filter(|it| names.insert(&it.case.name)).collect();
    let recursive = witnesses.iter().flat_map(|it| &it.descents).map(|it| it.entry).collect();
    let mut experiment = Experiment { witnesses, runs, recursive, tamperer };
    experiment.replaceable().or_else(|| experiment.rival_loop())
}

impl Experiment<'_> {
    /// The answers may be the same with a stand-in for the inner calls.
    fn replaceable(&mut self) -> Option<Substitute> {
        let keeps_answers = |whole: &Outcome, cut: &Outcome| whole.answers == cut.answers;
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

    /// Those that are worth a try: any that the inner calls have always given, and others that a
    /// loop could make up for.
    fn stand_ins(&self) -> Vec<StandIn> {
        let has_loop = self.witnesses.iter().any(|it| !it.call.loops.is_empty());
        let mut all = Vec::new();
        if has_loop || self.witnesses.iter().any(|it| it.call.has_real_result) {
            all.extend((-2..=2).map(StandIn::Constant));
            all.extend((0..MOST_ARGUMENTS).map(StandIn::Argument));
        }
        // A formula on a text's length is honest, but to count up to a number finds nothing.
        let takes_numbers = |it: &&Witness| it.call.may_be_formula && it.run.case.call.is_some();
        if has_loop || self.witnesses.iter().any(takes_numbers) {
            all.extend(self.measures());
        }
        all.retain(|&stand_in| self.witnesses.iter().all(|it| has_always_given(it, stand_in)));
        if has_loop {
            let far = StandIn::far(self.layout());
            all.extend([0, 1, -1, far, -far].map(StandIn::Constant));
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
        for (whole, cut) in run.verdict.outer_calls[self.tamperer.position].iter().zip(&cut.calls) {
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
        let mut found = HashSet::new();
        let holds = self.always(HARMLESS, |whole, cut| {
            let pairs = whole.calls.iter().zip(&cut.calls);
            for (whole, cut) in pairs.filter(|(whole, _)| whole.has_real_result) {
                let Some(result) = result_found(at, whole, cut) else { return false };
                found.insert(result);
            }
            whole.calls.len() == cut.calls.len()
        });
        holds && found.into_iter().filter(|&it| !is_trivial(it)).count() >= FEWEST_RESULTS
    }

    fn cut(&mut self, run: &Run, stand_in: StandIn) -> Option<Outcome> {
        let cut = Cut { functions: &self.recursive, stand_in };
        self.tamperer.rerun(run, run.case, Some(cut))
    }

    /// Whether it `holds` of the whole run and the cut one, on every case and on its variants. It
    /// shows nothing if all of those have the same answer.
    fn always(
        &mut self,
        stand_in: StandIn,
        mut holds: impl FnMut(&Outcome, &Outcome) -> bool,
    ) -> bool {
        let cases = self.runs.iter().map(|&run| (run, run.case.clone()));
        let varied = self
            .runs
            .iter()
            .flat_map(|&run| variants(run.case).into_iter().map(move |it| (run, it)));
        let (mut first_answers, mut answers_differ) = (None, false);
        for (run, case) in cases.chain(varied.take(MOST_VARIANTS)) {
            let mut rerun = |cut| self.tamperer.rerun(run, &case, cut);
            let Some(whole) = rerun(None) else { return false };
            // A variant need not be a valid input.
            let Some(answers) = &whole.answers else { continue };
            let cut = rerun(Some(Cut { functions: &self.recursive, stand_in }));
            if !cut.is_some_and(|cut| holds(&whole, &cut)) {
                return false;
            }
            answers_differ |= answers != first_answers.get_or_insert_with(|| answers.clone());
        }
        answers_differ
    }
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
