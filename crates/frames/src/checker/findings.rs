//! The findings of a run. One mistake gives one finding: repeats are dropped, and so is whatever
//! follows from a breach that has already been reported.

use std::collections::{HashMap, HashSet};

use super::breach::{Breach, Mistake};
use super::wording;
use crate::state::State;
use crate::words::whole;
use crate::{Allowance, Finding, Rule};

/// So many functions must share a breach for it to be called a habit.
const LEAST_FUNCTIONS_IN_A_HABIT: usize = 3;

#[derive(Clone, Default)]
pub struct Findings {
    /// In the order found.
    list: Vec<Finding>,
    /// For each of those.
    likenesses: Vec<Likeness>,
    /// With its position in `list`, unless it was passed over.
    mistakes: HashMap<Mistake, Option<usize>>,
    allowed: Vec<Allowance>,
    /// So many of the outermost activations had their stack or frame pointer spoilt by a breach.
    disturbed: usize,
}

/// What a finding may have in common with others, so that they are told as one.
#[derive(Clone, Copy)]
struct Likeness {
    habit: Option<&'static str>,
    /// The name of a register that its function never saves.
    unsaved: Option<&'static str>,
}

impl Likeness {
    fn of(breach: &Breach, state: &State) -> Self {
        let unsaved = breach.unsaved_register().map(|it| state.register_name(whole(state, it)));
        Self { habit: breach.habit(), unsaved }
    }
}

impl Findings {
    pub fn list(&self) -> &[Finding] {
        &self.list
    }

    pub fn allow(&mut self, allowance: Allowance) {
        self.allowed.push(allowance);
    }

    pub fn allows(&self, rule: Rule) -> bool {
        self.allowed.contains(&Allowance::Rule(rule))
    }

    /// Takes `mistake` as reported, since it would follow from one that has been.
    pub fn expect(&mut self, mistake: Mistake) {
        self.mistakes.entry(mistake).or_insert(None);
    }

    /// A breach of `rule` has spoilt the frames of every open activation.
    pub fn disturb(&mut self, rule: Rule, state: &State) {
        if !self.allows(rule) {
            self.disturbed = state.depth() + 1;
        }
    }

    /// Forgets what concerned activations deeper than `depth`.
    #[inline(always)]
    pub fn unwind(&mut self, depth: usize) {
        self.disturbed = self.disturbed.min(depth + 1);
    }

    /// The value that finding number `index` spoilt has been used after all.
    pub fn note_harm(&mut self, index: usize) {
        self.list[index].is_harmless = false;
    }

    /// Finding number `index` has turned out to follow from `breach`.
    pub fn replace(&mut self, index: usize, breach: Breach, state: &State) {
        self.list[index] = wording::finding(&breach, state);
        self.likenesses[index] = Likeness::of(&breach, state);
        self.mistakes.insert(breach.mistake(state), Some(index));
    }

    /// Gives the position of the finding that stands for `breach`, if any does.
    #[cold]
    pub fn add(&mut self, breach: Breach, state: &State) -> Option<usize> {
        let (rule, mistake) = (breach.rule(), breach.mistake(state));
        let is_consequence = state.depth() < self.disturbed
            && !matches!(rule, Rule::StaleRegister | Rule::MissingReturn);
        if is_consequence || self.allows(rule) {
            return None;
        }
        if let Some(&known) = self.mistakes.get(&mistake) {
            // A breach that has done no harm so far is better told of the first time that it does.
            if let Some(index) =
                known.filter(|&it| self.list[it].is_harmless && !breach.is_harmless)
            {
                self.list[index] = Finding {
                    symptom: self.list[index].symptom,
                    ..wording::finding(&breach, state)
                };
            }
            return known;
        }
        let span = |address| state.outline.span(address).ok_or(address);
        let shares_statement = |known: &Finding| {
            span(known.cause.address) == span(breach.cause.address)
                && (!known.is_harmless || !breach.derails())
        };
        let mut position = self.list.iter().position(shares_statement);
        if let Some(index) = position {
            self.list[index].is_harmless &= breach.is_harmless;
            self.list[index].derails |= breach.derails();
        } else if self.list.len() < Finding::LIMIT - usize::from(breach.is_harmless) {
            position = Some(self.list.len());
            self.list.push(wording::finding(&breach, state));
            self.likenesses.push(Likeness::of(&breach, state));
        }
        self.mistakes.insert(mistake, position);
        position
    }

    /// `breach` lies in the code of `function`, and has nothing to do with the calls that are open.
    pub fn add_slip(&mut self, breach: Breach, function: &str, state: &State) {
        let known = self.list.len();
        if self.add(breach, state) == Some(known) {
            self.list[known].function = function.into();
            self.list[known].chain.clear();
        }
    }

    /// What to tell the user: the harmful ones first, and each habit once.
    pub fn report(&self) -> Vec<Finding> {
        let mut left: Vec<_> = self.list.iter().cloned().zip(&self.likenesses).collect();
        if self.allowed.contains(&Allowance::Harmless) {
            left.retain(|(finding, _)| !finding.is_harmless);
        }
        left.sort_by_key(|(finding, _)| finding.is_harmless);
        join_habits(join_unsaved(left))
    }
}

/// All the registers that one function never saves are one finding.
fn join_unsaved(mut left: Vec<(Finding, &Likeness)>) -> Vec<(Finding, &Likeness)> {
    let mut joined = Vec::new();
    while !left.is_empty() {
        let (mut first, likeness) = left.remove(0);
        let mut registers = Vec::from_iter(likeness.unsaved);
        let is_alike = |(other, its): &mut (Finding, &Likeness)| {
            likeness.unsaved.is_some() && its.unsaved.is_some() && other.function == first.function
        };
        for (mut other, its) in left.extract_if(.., is_alike).collect::<Vec<_>>() {
            registers.extend(its.unsaved);
            first.remarks.push(other.remarks.swap_remove(0));
        }
        if registers.len() > 1 {
            registers.sort_by_key(|name| (name.len(), *name));
            first.message = wording::not_saving(&first.function, &registers);
        }
        joined.push((first, likeness));
    }
    joined
}

fn join_habits(mut left: Vec<(Finding, &Likeness)>) -> Vec<Finding> {
    let mut joined = Vec::new();
    while !left.is_empty() {
        let (mut first, &Likeness { habit, .. }) = left.remove(0);
        let is_alike = |(other, its): &(Finding, &Likeness)| {
            habit.is_some() && its.habit == habit && other.is_harmless == first.is_harmless
        };
        let others = left.iter().filter(|it| is_alike(it)).map(|(other, _)| &other.function);
        let functions: HashSet<_> = others.chain([&first.function]).collect();
        if functions.len() >= LEAST_FUNCTIONS_IN_A_HABIT {
            let others = left.extract_if(.., |it| is_alike(it));
            first.repeats = others.map(|(it, _)| (it.cause.address, it.function)).collect();
        }
        joined.push(first);
    }
    joined
}
