//! Whether the function needs its recursion.
//!
//! The cases are run again with the inner calls cut out, and something that takes no recursion put
//! in their place. If the answers still come, then other code finds them. A lab's cases may just be
//! too easy to tell, so the same must hold on variants of them.

use std::collections::HashSet;

use machine::{Address, Word};

use super::record::{OuterCall, is_trivial};
use super::tamper::{Cut, Outcome, StandIn, Tamperer};
use super::variants::{sizes, variants};
use super::witness::{Run, Substitute, Witness};

const MOST_VARIANTS: usize = 200;
/// It leaves a product as it is, and ends a loop that counts a result off.
const HARMLESS: StandIn = StandIn::Constant(1);

struct Experiment<'a> {
    /// Those that make inner calls, the deep ones first.
    witnesses: Vec<&'a Witness<'a>>,
    /// Theirs, once each.
    runs: Vec<&'a Run<'a>>,
    /// The function's place in the rule.
    position: usize,
    /// The functions that call themselves.
    recursive: HashSet<Address>,
    tamperer: &'a mut Tamperer,
}

pub(super) fn substitute(
    witnesses: &[Witness],
    position: usize,
    tamperer: &mut Tamperer,
) -> Option<Substitute> {
    let mut witnesses: Vec<_> = witnesses.iter().filter(|it| !it.descents.is_empty()).collect();
    witnesses.sort_by_key(|witness| !witness.is_deep());
    let mut names = HashSet::new();
    let runs = witnesses.iter().map(|it| it.run).filter(|it| names.insert(&it.case.name)).collect();
    let recursive = witnesses.iter().flat_map(|it| &it.descents).map(|it| it.entry).collect();
    let mut experiment = Experiment { witnesses, runs, position, recursive, tamperer };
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
                StandIn::Argument(_) => Substitute::Echo(site),
                _ => Substitute::Token(site),
            })
        })
    }

    /// Those that are worth a try: any that the inner calls have always given, and others that a
    /// loop could make up for.
    fn stand_ins(&self) -> Vec<StandIn> {
        let has_loop = self.witnesses.iter().any(|it| !it.call.loops.is_empty());
        if !has_loop && !self.witnesses.iter().any(|it| it.call.has_real_result) {
            return Vec::new();
        }
        let (witness, mut all) = (self.witnesses[0], Vec::new());
        if let Some(first) = witness.first_calls().next()
            && let Some(result) = first.result
        {
            all.extend(is_trivial(result).then_some(StandIn::Constant(result)));
            all.extend((0..first.arguments.len()).map(StandIn::Argument));
            // Without a loop, to measure the input may be all that the lab asks for.
            for (index, size) in sizes(witness.run.case).into_iter().enumerate() {
                let more = i128::from(result) - size;
                all.extend((has_loop && more.abs() <= 2).then_some(StandIn::Size { index, more }));
            }
        }
        all.retain(|stand_in| {
            self.witnesses.iter().all(|witness| {
                let value = |arguments| stand_in.value(witness.run.case, arguments);
                witness.first_calls().all(|call| call.result == value(&call.arguments))
            })
        });
        if has_loop {
            let far: Word = 1 << (witness.run.assembled.program.backend().layout.word_bits - 2);
            all.extend([0, 1, -1, far, -far].map(StandIn::Constant));
        }
        all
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
        for (whole, cut) in run.verdict.outer_calls[self.position].iter().zip(&cut.calls) {
            for trail in cut.trails.iter().filter(|trail| trail.is_uneven()) {
                let always_answers = |whole: &Outcome, cut: &Outcome| {
                    whole.calls.len() == cut.calls.len()
                        && whole.calls.iter().zip(&cut.calls).all(|it| answers(trail.at, it))
                };
                if trail.is_computed && are_results(&trail.values, whole)
                    || trail.values.last() == whole.result.as_ref()
                        && self.always(HARMLESS, always_answers)
                {
                    return Some(Substitute::Loop(trail.at));
                }
            }
        }
        None
    }

    fn cut(&mut self, run: &Run, stand_in: StandIn) -> Option<Outcome> {
        let cut = Cut { functions: &self.recursive, stand_in };
        self.tamperer.rerun(run, run.case, self.position, Some(cut))
    }

    /// Whether it `holds` of the whole run and the cut one, on every case and on its variants. It
    /// shows nothing if all of those have the same answer.
    fn always(&mut self, stand_in: StandIn, holds: impl Fn(&Outcome, &Outcome) -> bool) -> bool {
        let cases = self.runs.iter().map(|&run| (run, run.case.clone()));
        let varied = self
            .runs
            .iter()
            .flat_map(|&run| variants(run.case).into_iter().map(move |it| (run, it)));
        let (mut first_answers, mut answers_differ) = (None, false);
        for (run, case) in cases.chain(varied.take(MOST_VARIANTS)) {
            let mut rerun = |cut| self.tamperer.rerun(run, &case, self.position, cut);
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

/// Whether the instruction `at` in a cut call ends on the result of the whole call, if that is one
/// that takes any finding.
fn answers(at: Address, (whole, cut): (&OuterCall, &OuterCall)) -> bool {
    let trail = cut.trails.iter().find(|trail| trail.at == at);
    !whole.has_real_result || trail.is_some_and(|it| it.values.last() == whole.result.as_ref())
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
