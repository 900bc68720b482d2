//! What a function does on harder cases than the lab's own.
//!
//! A lab's cases may be too easy to need the recursion, and that must not count against a student.
//! Nor do they show whether a recursion that stays shallow could ever go deeper.

use std::collections::{HashSet, VecDeque};

use super::record::is_trivial;
use super::tamper::Tamperer;
use super::variants::{enlarged, variants};
use super::witness::{Run, Substitute, Witness, witnesses};
use crate::Case;
use crate::datum::Datum;
use crate::verdict::Verdict;

const MOST_TRIES: usize = 300;
const ENOUGH_DEEP_RUNS: usize = 12;

/// Variants of the cases, and of those in turn, that have ended properly. Each has the run that it
/// comes from.
struct Search<'a>(Vec<(&'a Run<'a>, Case, Verdict)>);

impl<'a> Search<'a> {
    fn new(runs: &[&'a Run<'a>], tamperer: &mut Tamperer) -> Self {
        let neighbours = |run, case: &Case| {
            enlarged(case).into_iter().chain(variants(case)).map(move |it| (run, it))
        };
        let first = runs.iter().flat_map(|&run| neighbours(run, run.case));
        let mut pending: VecDeque<_> = first.take(MOST_TRIES).collect();
        let (mut found, mut tried, mut deep) = (Vec::new(), HashSet::new(), 0);
        while tried.len() < MOST_TRIES
            && deep < ENOUGH_DEEP_RUNS
            && let Some((run, case)) = pending.pop_front()
        {
            if !tried.insert(case.task()) {
                continue;
            }
            let Some(verdict) = tamperer.rerun(run, &case, None) else { break };
            if verdict.answers.is_some() {
                let this = Run { case: &case, assembled: run.assembled, verdict: &verdict };
                deep += usize::from(is_deep(&this, tamperer.position));
                if pending.len() < MOST_TRIES {
                    pending.extend(neighbours(run, &case));
                }
                found.push((run, case, verdict));
            }
        }
        Self(found)
    }

    fn runs(&self) -> Vec<Run<'_>> {
        let found = self.0.iter();
        found.map(|(run, case, verdict)| Run { case, assembled: run.assembled, verdict }).collect()
    }
}

fn is_deep(run: &Run, position: usize) -> bool {
    witnesses(&[run], position).iter().any(Witness::is_deep)
}

/// Whether the function, which the `runs` speak against, keeps the rule once harder ones are added.
pub(super) fn acquit(runs: &[&Run], tamperer: &mut Tamperer) -> bool {
    let position = tamperer.position;
    let easy = witnesses(runs, position);
    if show_other_means(&easy) {
        return false;
    }
    let search = Search::new(runs, tamperer);
    let harder = search.runs();
    let deep: Vec<_> = harder.iter().filter(|run| is_deep(run, position)).collect();
    let deep_code: HashSet<_> =
        witnesses(&deep, position).iter().flat_map(|it| &it.call.ran).copied().collect();
    let mut loops = easy.iter().flat_map(|witness| &witness.call.loops);
    if deep.is_empty() || loops.any(|it| !deep_code.contains(&it.at)) {
        return false;
    }
    let all: Vec<_> = runs.iter().copied().chain(deep).collect();
    super::substitute(&witnesses(&all, position), tamperer).is_none() && !tamperer.is_exhausted()
}

/// Whether a table, a loop or a formula gives more results than a base case might.
fn show_other_means(witnesses: &[Witness]) -> bool {
    let has_other_means = |it: &&Witness| {
        it.call.has_real_result && !it.call.loops.is_empty()
            || it.call.may_be_formula && it.descents.is_empty()
    };
    let results: HashSet<_> =
        witnesses.iter().filter(has_other_means).map(|it| it.call.result).collect();
    results.len() > 1 || witnesses.iter().any(|it| it.call.lookup.is_some())
}

/// A function of one number may never make a second inner call, however large the number: the
/// first is handed a base case, or has a formula for the rest.
pub(super) fn one_step(runs: &[&Run], tamperer: &mut Tamperer) -> Option<Substitute> {
    const FEWEST_RUNS: usize = 20;
    let position = tamperer.position;
    let own = witnesses(runs, position);
    let takes_a_number = |it: &Witness| matches!(it.run.case.arguments(), [Datum::Number(_)]);
    if own.iter().any(|it| it.is_deep() || !takes_a_number(it)) {
        return None;
    }
    let search = Search::new(runs, tamperer);
    let harder = search.runs();
    let harder = witnesses(&harder.iter().collect::<Vec<_>>(), position);
    let calls: Vec<_> = harder.iter().filter_map(|it| it.first_calls().next()).collect();
    if harder.iter().any(Witness::is_deep) || calls.len() < FEWEST_RUNS {
        return None;
    }
    let computed = calls.iter().filter_map(|it| it.result.filter(|x| !it.arguments.contains(x)));
    let has_formula = computed.collect::<HashSet<_>>().len() >= FEWEST_RUNS;
    let asks_base_cases = calls.iter().all(|it| is_trivial(it.arguments[0]));
    if !has_formula && !asks_base_cases {
        return None;
    }
    own.iter().find_map(Witness::site).map(Substitute::OneStep)
}
