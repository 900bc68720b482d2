//! Whether the recursion grows with the problem.
//!
//! A call is proven if tampering with one of its inner calls changes the answer. The code that the
//! proven calls run is the recursion. No other loop, table or formula may answer an input that is
//! as large as theirs.

use std::collections::{BTreeSet, HashSet};

use machine::{Address, Word};

use super::record::is_trivial;
use super::tamper::{Cut, StandIn, Tamperer};
use super::variants::enlarged;
use super::witness::{Substitute, Witness};

struct Inquiry<'a> {
    witnesses: &'a [Witness<'a>],
    /// For each witness, whether it is proven, once that has been tried.
    proofs: Vec<Option<bool>>,
    tamperer: &'a mut Tamperer,
}

pub(super) fn substitute(witnesses: &[Witness], tamperer: &mut Tamperer) -> Option<Substitute> {
    let mut inquiry = Inquiry { witnesses, proofs: vec![None; witnesses.len()], tamperer };
    let deep_code = inquiry.proven_code(true);
    if deep_code.is_empty() {
        return if inquiry.matter_together() { None } else { inquiry.beside_shallow() };
    }
    inquiry
        .beside_deep(&deep_code)
        .or_else(|| counted_off(witnesses))
        .or_else(|| put_off(witnesses))
}

impl<'a> Inquiry<'a> {
    fn is_proven(&mut self, index: usize) -> bool {
        let Witness { run, call, descents } = &self.witnesses[index];
        let mut inner = descents.iter().flat_map(|descent| &descent.samples);
        *self.proofs[index]
            .get_or_insert_with(|| inner.any(|it| self.tamperer.matters(run, it, call.result)))
    }

    /// Where the least of several inner results is taken and two are equal, none matters alone.
    fn matter_together(&mut self) -> bool {
        let Some(Witness { run, descents, .. }) = self.witnesses.iter().rfind(|it| it.is_deep())
        else {
            return false;
        };
        let functions = &descents.iter().map(|descent| descent.entry).collect();
        let stand_in = StandIn::Constant(StandIn::far(run.assembled.program.backend().layout));
        let cut = self.tamperer.rerun(run, run.case, Some(Cut { functions, stand_in }));
        cut.is_some_and(|cut| cut.answers != run.verdict.answers)
    }

    /// Those that have been proven so far.
    fn proven(&self) -> impl Iterator<Item = &'a Witness<'a>> {
        let tried = self.witnesses.iter().zip(&self.proofs);
        tried.filter(|(_, proof)| **proof == Some(true)).map(|(witness, _)| witness)
    }

    /// The code of the proven calls that are deep, or of those that are not. A call that runs no
    /// new code is not tried, since each try is another run.
    fn proven_code(&mut self, is_deep: bool) -> BTreeSet<Address> {
        let mut code = BTreeSet::new();
        for (index, witness) in self.witnesses.iter().enumerate() {
            if witness.is_deep() == is_deep
                && (code.is_empty() || witness.call.ran.iter().any(|at| !code.contains(at)))
                && self.is_proven(index)
            {
                code.extend(&witness.call.ran);
            }
        }
        code
    }

    /// What answers some inputs, where a deep recursion in `deep_code` answers others.
    fn beside_deep(&mut self, deep_code: &BTreeSet<Address>) -> Option<Substitute> {
        // What runs under the inner calls of a deep recursion is a part of it.
        let deep = self.witnesses.iter().filter(|witness| witness.is_deep());
        let inner_code: HashSet<_> = deep.flat_map(|it| &it.call.ran_inside).copied().collect();
        let is_foreign = |at: &Address| !deep_code.contains(at) && !inner_code.contains(at);

        for (index, witness) in self.witnesses.iter().enumerate() {
            let call = witness.call;
            let matched =
                || self.proven().filter(|it| it.is_deep() && call.is_as_large_as(it.call));
            let is_as_large = matched().next().is_some();
            let is_larger = matched().any(|it| call.sizes != it.call.sizes);
            for repeated in &call.loops {
                if is_foreign(&repeated.at) && (is_as_large || repeated.makes_result)
                    || repeated.makes_result && repeated.accumulates && !self.is_proven(index)
                {
                    return Some(Substitute::Loop(call.blame(repeated.at)));
                }
            }
            let formula = call.ran.iter().find(|at| is_foreign(at)).filter(|_| call.may_be_formula);
            let ready_made =
                call.lookup.map(Substitute::Table).or(formula.copied().map(Substitute::Formula));
            // A program need not use every result that it asks for.
            let is_asked_for = witness.run.case.call.is_some();
            if is_larger
                && ready_made.is_some()
                && (!witness.is_deep() && gets_only_constants(witness)
                    || is_asked_for && !self.is_proven(index))
                && !self.is_refusal(witness)
            {
                return ready_made;
            }
        }
        None
    }

    /// Whether the answer only says that the input is too large, as it does of a larger one.
    fn is_refusal(&mut self, Witness { run, .. }: &Witness) -> bool {
        let larger = enlarged(run.case).filter(|case| case.task() != run.case.task());
        let larger = larger.and_then(|case| self.tamperer.rerun(run, &case, None));
        larger.is_some_and(|it| it.answers == run.verdict.answers)
    }

    /// No recursion that matters goes deeper than one call. That is honest only if all the cases
    /// are small, and then nothing else has work to do either.
    fn beside_shallow(&mut self) -> Option<Substitute> {
        let code = self.proven_code(false);
        if code.is_empty() {
            let visible = self.witnesses.iter().filter(|witness| !witness.run.case.is_hidden);
            let site = visible.filter_map(Witness::site).next_back();
            return Some(site.map_or(Substitute::Nothing, Substitute::Unused));
        }
        for witness in self.witnesses {
            let call = witness.call;
            let formula = call.ran.iter().find(|at| !code.contains(at)).filter(|_| {
                call.may_be_formula && self.proven().any(|it| call.is_as_large_as(it.call))
            });
            if let Some(found) =
                witness.loop_or_table().or(formula.copied().map(Substitute::Formula))
            {
                return Some(found);
            }
        }
        None
    }
}

fn first_results(witness: &Witness) -> impl Iterator<Item = Option<Word>> {
    witness.first_calls().map(|call| call.result)
}

fn gets_only_constants(witness: &Witness) -> bool {
    first_results(witness).all(|result| result.is_some_and(is_trivial))
}

fn size(witness: &Witness) -> i128 {
    witness.call.sizes.iter().sum()
}

/// The recursion may only count down to a last call, in which a loop finds the whole answer.
fn put_off(witnesses: &[Witness]) -> Option<Substitute> {
    let mut found = None;
    for witness in witnesses.iter().filter(|it| it.is_deep() && it.call.has_real_result) {
        let call = witness.call;
        let is_chain = witness.descents.iter().all(|it| !it.branches && call.hands_on(it));
        if !is_chain || call.rounds < witness.depth() {
            return None;
        }
        found = Some(call.loops.iter().find(|it| it.makes_result && it.is_in_one_inner_call)?);
    }
    found.map(|repeated| Substitute::Loop(repeated.at))
}

/// The largest input may be made up for by a loop, while the recursion does no more than before.
fn counted_off(witnesses: &[Witness]) -> Option<Substitute> {
    let deep = || witnesses.iter().filter(|it| it.is_deep() && it.call.may_be_formula);
    let largest = deep().max_by_key(|witness| size(witness))?;
    let repeated = largest.call.loops.first()?;
    let is_counted_off = deep().any(|smaller| only_loops_more(largest, smaller));
    is_counted_off.then(|| Substitute::Loop(largest.call.blame(repeated.at)))
}

/// Whether `larger` goes no deeper than `smaller`, and a loop makes one more round for each 1 by
/// which its input is larger. Halving goes no deeper either for an input that is a little larger,
/// nor does a power for a larger base, so there the inner calls must give the same too.
fn only_loops_more(larger: &Witness, smaller: &Witness) -> bool {
    let (rounds, growth) = (i128::from(larger.call.rounds), size(larger) - size(smaller));
    let is_far_larger = larger.call.sizes.len() == 1 && size(larger) >= 3 * size(smaller);
    growth > 0
        && larger.call.result != smaller.call.result
        && larger.depth() == smaller.depth()
        && rounds - i128::from(smaller.call.rounds) == growth
        && 2 * (rounds + i128::from(larger.depth())) >= size(larger)
        && (is_far_larger || first_results(larger).eq(first_results(smaller)))
}
