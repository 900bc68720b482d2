//! The `forbidden` rule. An instruction counts as it is written, which catches macros and
//! pseudo-instructions, and as it is executed, which catches aliases and code made at run time.

use std::collections::HashSet;

use machine::{Address, Flow, Listing, Machine, Observer, Place, Word};
use suite::Loaded;
use syntax::{Diagnostic, Span, text};

/// Case never matters in a mnemonic, and one machine takes `.` for `_`.
pub(crate) fn same_mnemonic(one: &str, other: &str) -> bool {
    let fold = |byte: u8| if byte == b'.' { b'_' } else { byte.to_ascii_lowercase() };
    one.bytes().map(fold).eq(other.bytes().map(fold))
}

fn is_among(forbidden: &[String], mnemonic: &str) -> bool {
    forbidden.iter().any(|name| same_mnemonic(name, mnemonic))
}

/// The first forbidden mnemonic in the files past the `given` ones. For a call of one `function`,
/// code that it cannot reach, such as a main program, does not count.
pub(crate) fn as_written(
    forbidden: &[String],
    program: &Loaded,
    given: usize,
    function: Option<Address>,
) -> Option<Diagnostic> {
    let (listing, sources) = (program.listing(), program.sources());
    let is_forbidden =
        |span: &Span| span.file.0 as usize >= given && is_among(forbidden, sources.text(*span));
    let mut found = listing.mnemonics.iter().copied().filter(is_forbidden).peekable();
    found.peek()?;
    let line_of = |span: Span| (span.file, sources.line_number(span));
    let lines = |indices: &mut dyn Iterator<Item = usize>| -> HashSet<_> {
        indices.filter_map(|index| listing.instructions[index].span.map(line_of)).collect()
    };
    let unreached = function.map_or_else(HashSet::new, |entry| {
        &lines(&mut (0..listing.instructions.len()))
            - &lines(&mut reach(listing, entry).into_iter())
    });
    let span = found.find(|&span| !unreached.contains(&line_of(span)))?;
    Some(Diagnostic::new(span, format!("this lab does not allow `{}`", sources.text(span))))
}

/// The positions of the instructions that the function at `entry` and its callees can reach.
fn reach(listing: &Listing, entry: Address) -> HashSet<usize> {
    let (mut reached, mut pending) = (HashSet::new(), vec![entry]);
    while let Some(entry) = pending.pop() {
        if reached.contains(&listing.index(entry)) {
            continue;
        }
        for index in listing.body(entry).into_iter().filter(|&index| reached.insert(index)) {
            if let Flow::Call(Some(callee)) = listing.instructions[index].flow {
                pending.push(callee);
            }
        }
    }
    reached
}

/// Pauses a run after each instruction that is new to it, so that the instruction can be looked at.
pub(crate) struct Lookout<'a> {
    forbidden: &'a [String],
    program: &'a Loaded,
    given: usize,
    /// For each instruction of the listing. A store to its address makes it new again.
    is_known: Vec<bool>,
    new: Option<Address>,
    pub found: Option<Diagnostic>,
}

impl<'a> Lookout<'a> {
    pub fn new(forbidden: &'a [String], program: &'a Loaded, given: usize) -> Self {
        let length = if forbidden.is_empty() { 0 } else { program.listing().instructions.len() };
        Self { forbidden, program, given, is_known: vec![false; length], new: None, found: None }
    }

    /// Call it at every pause.
    pub fn look(&mut self, machine: &dyn Machine) {
        let Some(address) = self.new.take() else { return };
        let listing = self.program.listing();
        let listed = listing.instructions.get(listing.index(address));
        let is_own = |span: Span| span.file.0 as usize >= self.given;
        let instruction = machine.disassemble(address).map_or(String::new(), |it| it.text);
        let mnemonic = instruction.split(text::is_blank).next().unwrap_or_default();
        if listed.is_none_or(|it| it.span.is_some_and(is_own)) && is_among(self.forbidden, mnemonic)
        {
            let error = Diagnostic::unplaced(format!("this lab does not allow `{mnemonic}`"));
            self.found = Some(match self.program.span(address) {
                Some(span) => error.label(span, format!("this runs as `{instruction}`")),
                None => error.note(format!(
                    "`{instruction}` runs at address {}, outside the program's code",
                    self.program.backend().show_address(address)
                )),
            });
        }
    }

    fn entry(&mut self, address: Address) -> Option<&mut bool> {
        self.is_known.get_mut(self.program.listing().index(address))
    }
}

impl Observer for Lookout<'_> {
    fn watches(&self) -> bool {
        !self.forbidden.is_empty() && self.found.is_none()
    }

    fn step(&mut self, address: Address) {
        let was_known = self.entry(address).is_some_and(|known| std::mem::replace(known, true));
        self.new = (!was_known).then_some(address);
    }

    fn write(&mut self, place: Place, _: Word) {
        if let Place::Memory(address) = place
            && let Some(known) = self.entry(address)
        {
            *known = false;
        }
    }

    fn copy(&mut self, _: Place, to: Place, value: Word) {
        self.write(to, value);
    }

    fn wants_pause(&self) -> bool {
        self.new.is_some()
    }
}
