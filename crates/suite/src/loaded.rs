//! A program that is ready to run, and the way from its addresses back to what the user wrote.

use std::sync::Arc;

use frames::{Monitor, Outline};
use machine::convention::Part;
use machine::{Address, Backend, Convention, Listing, Machine};
use syntax::{FileId, Sources, Span};

use crate::Isa;

/// Cheap to clone.
#[derive(Clone)]
pub struct Loaded {
    pub isa: &'static Isa,
    pub outline: Arc<Outline>,
    /// The machine has several conventions, and this one was chosen by the look of the code.
    pub is_inferred: bool,
    pub(crate) c_file: Option<FileId>,
}

impl Loaded {
    pub fn backend(&self) -> &'static Backend {
        self.isa.backend
    }

    pub fn convention(&self) -> &'static Convention {
        self.outline.convention
    }

    /// The same code, read under another convention of its machine.
    pub fn under(&self, convention: &'static Convention) -> Self {
        Self {
            outline: Arc::new(self.outline.under(convention)),
            is_inferred: false,
            ..self.clone()
        }
    }

    pub fn sources(&self) -> &Sources {
        &self.outline.sources
    }

    pub fn listing(&self) -> &Listing {
        self.outline.listing()
    }

    pub fn boot(&self) -> Box<dyn Machine> {
        self.outline.program.boot()
    }

    /// The C file that it was compiled from, if it was.
    pub fn c_file(&self) -> Option<FileId> {
        self.c_file
    }

    /// The name of the first file that the user gave.
    pub fn name(&self) -> &str {
        self.sources().file(self.c_file().unwrap_or_default()).name()
    }

    /// The C statement that the instruction at `address` was compiled from.
    pub fn c_span(&self, address: Address) -> Option<Span> {
        self.outline.origin(address)?.span
    }

    /// What the user wrote to get the instruction at `address`: C if the program is C.
    pub fn span(&self, address: Address) -> Option<Span> {
        self.outline.span(address)
    }

    /// The number of the line of [`Loaded::span`].
    pub fn line(&self, address: Address) -> Option<usize> {
        self.span(address).map(|span| self.sources().line_number(span))
    }

    /// "line 12", with the file if it is not the first one.
    pub fn place(&self, address: Address) -> String {
        match self.span(address) {
            Some(span) if span.file == self.c_file().unwrap_or_default() => {
                format!("line {}", self.sources().line_number(span))
            }
            _ if self.outline.is_library(address) => "the C library".into(),
            _ if self.outline.origin(address).is_some_and(|it| it.span.is_none()) => {
                "start-up".into()
            }
            Some(span) => {
                let file = syntax::text::excerpt(self.sources().file(span.file).name(), 80);
                format!("{file}:{}", self.sources().line_number(span))
            }
            None => "outside".into(),
        }
    }

    /// Whether the instruction at `address` is the first of those that one statement expands to.
    pub fn starts_statement(&self, address: Address) -> bool {
        let (listing, index) = (self.listing(), self.listing().index(address));
        let before = index.checked_sub(1).and_then(|before| listing.instructions.get(before)?.span);
        listing.span(address).is_some_and(|span| Some(span) != before)
    }

    /// How many of a run's steps went to setting up, entering, leaving and cleaning up after
    /// calls. Only compiled C says which instructions those are.
    pub fn calling_steps(&self, monitor: &Monitor) -> Option<u64> {
        let (outline, listing) = (&self.outline, self.listing());
        let is_calling = |&(index, _): &(usize, _)| {
            let address = listing.address(index);
            outline.origin(address).is_some_and(|origin| origin.part != Part::Body)
                && !outline.is_library(address)
        };
        let profile = monitor.profile().enumerate();
        self.c_file.is_some().then(|| profile.filter(is_calling).map(|(_, runs)| runs).sum())
    }

    /// How many instructions it has, without those of the C library.
    pub fn code_size(&self) -> usize {
        let addresses =
            (0..self.listing().instructions.len()).map(|index| self.listing().address(index));
        addresses.filter(|&address| !self.outline.is_library(address)).count()
    }
}
