//! A program as a lab sees it: whose code each instruction is, what its names mean, and its data
//! as it is once it has been initialised.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use machine::{Address, Buffers, Flow, Machine, Observer, Place, Stop, Symbol, SymbolKind, Word};
use suite::{CheckedRun, Loaded};
use syntax::{Span, text};

use crate::types::Types;
use crate::{Lab, clash};

/// Start-up code only stores the first values of globals.
const MOST_START_UP_STEPS: u64 = 2_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Author {
    Student,
    /// It comes from a `given` file, or is a copy of a function in one.
    Teacher,
    Library,
}

pub(crate) struct Assembled<'a> {
    pub lab: &'a Lab,
    pub program: &'a Loaded,
    pub types: Types<'a>,
    /// Its runs are given back the registers that the teacher's functions lose.
    pub is_mended: bool,
    /// For each source file, whether it is the teacher's.
    is_given: Vec<bool>,
    /// For each instruction of the listing.
    authors: Vec<Author>,
    /// The entries of given functions that the student has pasted in, each with the original's.
    copies: HashMap<Address, Address>,
    initial_data: OnceCell<InitialData>,
}

/// What the code before `main` stores, since no assembly can write every value as data.
#[derive(Default)]
pub(crate) struct InitialData {
    pub words: Vec<(Address, Word)>,
    /// How many steps it takes to store them.
    pub steps: u64,
}

impl<'a> Assembled<'a> {
    pub fn new(lab: &'a Lab, program: &'a Loaded) -> Self {
        let (sources, listing) = (program.sources(), program.listing());
        let is_given: Vec<_> = sources.ids().map(|id| lab.given.has(sources.file(id))).collect();
        let is_generated = |at| program.outline.origin(at).is_some_and(|it| it.span.is_none());
        let author = |index| match program.span(listing.address(index)) {
            None => Author::Library,
            // The compiler wrote it, and not for any statement.
            Some(_) if is_generated(listing.address(index)) => Author::Library,
            Some(span) if is_given[span.file.0 as usize] => Author::Teacher,
            Some(_) => Author::Student,
        };
        let mut authors: Vec<_> = (0..listing.instructions.len()).map(author).collect();
        let copies = clash::copies(program, &authors);
        for index in copies.keys().flat_map(|&entry| listing.body(entry)) {
            authors[index] = Author::Teacher;
        }
        let types = lab.declarations.on(program.backend().platform);
        Self {
            lab,
            program,
            types,
            is_mended: false,
            is_given,
            authors,
            copies,
            initial_data: OnceCell::new(),
        }
    }

    /// The function at `entry`, or the given one that it is a copy of.
    pub fn original(&self, entry: Address) -> Address {
        self.copies.get(&entry).copied().unwrap_or(entry)
    }

    #[inline]
    pub fn author(&self, address: Address) -> Author {
        let index = self.program.listing().index(address);
        self.authors.get(index).copied().unwrap_or(Author::Library)
    }

    pub fn is_given(&self, span: Span) -> bool {
        self.is_given.get(span.file.0 as usize) == Some(&true)
    }

    /// The entry of a function. The teacher's label counts first, and a comment last.
    pub fn entry_of(&self, name: &str) -> Result<Address, String> {
        let (outline, labels) = (&self.program.outline, || self.program.listing().labels());
        let is_teachers = |label: &Symbol| {
            self.is_given(label.span) || self.author(label.value as Address) == Author::Teacher
        };
        let matching = labels().filter(|label| label.name.eq_ignore_ascii_case(name));
        let best = matching.min_by_key(|label| (!is_teachers(label), label.name != name));
        let is_library = |at: Address| outline.is_library(at);
        let named = outline.entry_of(name).filter(|&entry| !is_library(entry));
        let entry = best.filter(|label| is_teachers(label)).map(|it| it.value as Address).or(named);
        entry.ok_or_else(|| {
            missing("function", name, labels().filter(|it| !is_library(it.value as Address)))
        })
    }

    /// The address of a global, and how much room there is before the next one.
    pub fn global(&self, name: &str) -> Result<(Address, u32), String> {
        let (listing, layout) = (self.program.listing(), self.program.backend().layout);
        let is_label = |at: Address| {
            listing.symbols.iter().any(|it| {
                it.value == i64::from(at) && it.name == name && !self.program.outline.has_c()
            })
        };
        if let Some((address, Some(ty))) = self.program.outline.global(name)
            && !is_label(address)
        {
            return Ok((address, layout.size(&ty)));
        }
        // Where assembly has no data, a constant names a place in memory.
        let is_global = |symbol: &&Symbol| match symbol.kind {
            SymbolKind::Constant => !layout.has_bytes,
            kind => kind == SymbolKind::Data,
        };
        let globals = || listing.symbols.iter().filter(is_global);
        let matching = globals().filter(|symbol| symbol.name.eq_ignore_ascii_case(name));
        let best = matching.min_by_key(|symbol| (!self.is_given(symbol.span), symbol.name != name));
        let global = best.ok_or_else(|| missing("global", name, globals()))?;
        let later = globals().filter(|other| {
            global.kind == SymbolKind::Data
                && other.kind == global.kind
                && other.value > global.value
        });
        let room = later.map(|other| (other.value - global.value) as u32).min();
        Ok((global.value as Address, room.unwrap_or(u32::MAX)))
    }

    pub fn initial_data(&self) -> &InitialData {
        self.initial_data.get_or_init(|| self.run_start_up().unwrap_or_default())
    }

    /// A fresh machine whose globals have their first values, although no code has run.
    pub fn boot_initialised(&self) -> Box<dyn Machine> {
        let mut machine = self.program.boot();
        for &(address, word) in &self.initial_data().words {
            machine.set_word(address, word);
        }
        machine
    }

    /// Runs the program up to its first call, input or output. None if it starts in a function.
    fn run_start_up(&self) -> Option<InitialData> {
        let (program, listing) = (self.program, self.program.listing());
        let returns = |&index: &usize| listing.instructions[index].flow == Flow::Return;
        let start = program.boot().pc();
        // Where there can be data, what a main program stores is its own business.
        let has_data = program.backend().layout.has_bytes || !listing.data.is_empty();
        if has_data && !self.comes_before_main(start) {
            return None;
        }
        let is_entry = |call: &crate::case::Call| self.entry_of(&call.function) == Ok(start);
        let is_called = self.lab.cases.iter().filter_map(|case| case.call.as_ref()).any(is_entry);
        let is_labelled = listing.labels().any(|label| label.value == i64::from(start));
        if is_called || is_labelled && listing.body(start).iter().any(returns) {
            return None;
        }
        let (mut run, stack) = (CheckedRun::new(program), program.convention().stack);
        let bottom = stack.address(stack.bottom.unwrap_or(0).into());
        let stack = bottom..stack.address(stack.capacity.into());
        let data = has_data.then(|| listing.data.clone());
        let mut stores = Stores { data, stack, ..Stores::default() };
        let mut host = Buffers::new("");
        (host.input_is_open, host.output_limit) = (true, 0);
        run.monitor.pauses_on_calls = true;
        let stop = run.advance_with(&mut host, &mut stores, MOST_START_UP_STEPS);
        if stop == Stop::Paused && run.monitor.event().is_none() {
            return None;
        }
        let word = |&address: &Address| Some((address, run.machine.word(address)?));
        let words = stores.addresses.iter().filter_map(word).collect();
        Some(InitialData { words, steps: stores.last })
    }

    /// Whether the code at `start` runs straight to a call of `main`, or to the end if there is none.
    fn comes_before_main(&self, start: Address) -> bool {
        let (listing, outline) = (self.program.listing(), &self.program.outline);
        let mut flows = listing.instructions.iter().skip(listing.index(start)).map(|it| it.flow);
        match flows.find(|&flow| flow != Flow::Next) {
            Some(Flow::Call(Some(entry))) => entry != start && outline.name_at(entry) == "main",
            Some(Flow::Halt) => outline.entry_of("main").is_none(),
            _ => false,
        }
    }
}

fn missing<'a>(kind: &str, name: &str, known: impl Iterator<Item = &'a Symbol>) -> String {
    let closest = syntax::closest(name, known.map(|symbol| &symbol.name));
    let hint = closest.map(|near| format!("; the closest label is `{}`", text::excerpt(&near, 40)));
    format!("there is no {kind} `{name}`{}", hint.unwrap_or_default())
}

/// Collects the globals that a run changes: words of the `data`, or else any off the `stack`.
#[derive(Default)]
struct Stores {
    data: Option<Range<Address>>,
    stack: Range<Address>,
    addresses: HashSet<Address>,
    step: u64,
    /// The step of the latest store.
    last: u64,
    work: u64,
}

impl Stores {
    fn is_global(&self, address: Address) -> bool {
        match &self.data {
            Some(data) => data.contains(&address),
            None => !self.stack.contains(&address),
        }
    }
}

impl Observer for Stores {
    fn step(&mut self, _: Address) {
        self.step += 1;
    }

    fn write(&mut self, place: Place, _: Word) {
        self.work += 1;
        if let Place::Memory(address) = place.whole()
            && self.is_global(address)
            && self.addresses.insert(address)
        {
            self.last = self.step;
        }
    }

    fn copy(&mut self, _: Place, to: Place, value: Word) {
        self.write(to, value);
    }

    fn wants_pause(&self) -> bool {
        self.work > 4 * MOST_START_UP_STEPS
    }
}
