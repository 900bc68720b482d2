//! Narrow integers on the machines where every scalar takes a word.
//!
//! Moving a `char` there moves the whole word, so a program's own `memcpy` or `swap` works on any
//! type. Only computing with one can go wrong: the word may have been stored with the other sign,
//! or be a whole number of which the program reads the first byte.

use convention::{Integer, Rank, Type};
use syntax::Diagnostic;

use crate::bytes::Facts;
use crate::failure::Failure;
use crate::ir::{Kind, Location, Place, Program, Step};
use crate::rewrite::{self, Rewrite};
use crate::uses::{self, Part};

pub fn settle(program: &mut Program, facts: &Facts) -> Result<(), Failure> {
    if program.capacity.layout.has_bytes {
        return Ok(());
    }
    let reads_first_bytes = facts.verdict().map_err(|(need, span)| {
        let reason = format!("{need}, and {} has only words", program.capacity.machine);
        Failure::DoesNotFit(Diagnostic::new(span, reason))
    })?;
    let mut ranks = unsigned_ranks(program);
    ranks.extend(&facts.exposed_ranks);
    if reads_first_bytes {
        ranks.push(Rank::Char);
    }
    let narrowing = Narrowing(ranks);
    let definitions = program.functions.iter_mut().filter_map(|it| it.definition.as_mut());
    for definition in definitions.filter(|_| !narrowing.0.is_empty()) {
        definition.body.iter_mut().for_each(|entry| rewrite::step(&mut entry.step, &narrowing));
    }
    Ok(())
}

/// The narrow ranks that the program keeps in memory without a sign. The library's characters have
/// one, so the two may meet.
fn unsigned_ranks(program: &Program) -> Vec<Rank> {
    let mut ranks = Vec::new();
    let mut note = |ty: &Type| {
        if let Type::Integer(Integer { rank: rank @ (Rank::Char | Rank::Short), is_signed: false }) =
            *ty
            && !ranks.contains(&rank)
        {
            ranks.push(rank);
        }
    };
    for initial in program.globals.iter().flat_map(|global| global.initial.iter().flatten()) {
        note(&initial.ty);
    }
    for entry in program.definitions().flat_map(|(_, _, definition)| &definition.body) {
        uses::visit(&entry.step, &mut |part| {
            if let Part::Place(place) = part
                && !matches!(place.location, Location::Named { is_shared: false, .. })
            {
                note(&place.ty);
            }
        });
    }
    ranks
}

/// Cuts what is loaded with one of these ranks to its own type, unless it is only moved.
struct Narrowing(Vec<Rank>);

impl Rewrite for Narrowing {
    fn kind(&self, kind: &mut Kind) {
        if let Kind::Load(Place { ty: Type::Integer(integer), .. }) = *kind
            && self.0.contains(&integer.rank)
        {
            *kind = Kind::Narrow(integer, std::mem::replace(kind, Kind::Constant(0)).into());
        }
    }

    fn step(&self, step: &mut Step) {
        if let Step::Assign(to, value) = step
            && let Kind::Narrow(integer, whole) = &*value.kind
            && to.ty == Type::Integer(*integer)
            && matches!(&*whole.kind, Kind::Load(from) if from.ty == to.ty)
        {
            *value = whole.clone();
        }
    }
}
