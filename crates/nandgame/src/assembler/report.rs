//! Gathers errors. One mistake in a macro's body gives one error, however often it is expanded.

use std::collections::HashSet;

use syntax::{Case, Diagnostic, Diagnostics, Span, Token, text};

#[derive(Default)]
pub struct Report {
    errors: Vec<Diagnostic>,
    /// The pieces of text that are known to be wrong.
    culprits: HashSet<Span>,
    /// Names that a broken line may have been meant to declare.
    excused: HashSet<String>,
    is_abandoned: bool,
}

impl Report {
    /// Keeps the error that `describe` gives, unless `culprit` has one already.
    pub fn blame(&mut self, culprit: Span, describe: impl FnOnce() -> Diagnostic) {
        if !self.is_over() && self.culprits.insert(culprit) {
            self.errors.push(describe());
        }
    }

    pub fn push(&mut self, error: Diagnostic) {
        self.blame(error.span().unwrap_or_default(), || error);
    }

    /// A limit is passed. Nothing more is read, so nothing more can be judged.
    pub fn abandon(&mut self, error: Diagnostic) {
        if !self.is_over() {
            self.errors.push(error);
        }
        self.is_abandoned = true;
    }

    pub fn is_over(&self) -> bool {
        self.is_abandoned || self.errors.len() >= Diagnostics::LIMIT
    }

    pub fn excuse(&mut self, name: &str) {
        self.excused.insert(Case::Ignored.fold(name).into_owned());
    }

    pub fn is_excused(&self, name: &str) -> bool {
        self.excused.contains(&*Case::Ignored.fold(name))
    }

    /// The errors so far, in source order, if there were any.
    pub fn finish(&mut self) -> Result<(), Vec<Diagnostic>> {
        self.errors.sort_by_key(Diagnostic::span);
        if self.errors.is_empty() { Ok(()) } else { Err(std::mem::take(&mut self.errors)) }
    }
}

/// A piece of source text, for a message.
pub fn quoted(token: Token) -> String {
    format!("`{}`", text::excerpt(token.text, 40))
}
