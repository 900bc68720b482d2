//! A table of names, with the errors for a repeated one and an unknown one.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::{Diagnostic, Token, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Matters,
    Ignored,
}

impl Case {
    /// The spelling that all equal names share.
    pub fn fold(self, name: &str) -> Cow<'_, str> {
        let is_folded = |byte: u8| byte.is_ascii() && !byte.is_ascii_uppercase();
        if self == Case::Matters || name.bytes().all(is_folded) {
            return name.into();
        }
        name.chars().map(text::latin1).flat_map(char::to_lowercase).collect::<String>().into()
    }
}

#[derive(Clone, Debug)]
pub struct Symbols<'a, V> {
    case: Case,
    positions: HashMap<Cow<'a, str>, usize>,
    definitions: Vec<(Token<'a>, V)>,
    /// How many of the first files are a lab's own.
    given: usize,
    /// What later files define under the names of those. The lab's files do not see them.
    namesakes: HashMap<Cow<'a, str>, usize>,
}

impl<'a, V> Symbols<'a, V> {
    pub fn new(case: Case) -> Self {
        Self::with_given(case, 0)
    }

    /// A later file may use a name again that one of the first `given` files has defined.
    pub fn with_given(case: Case, given: usize) -> Self {
        let (positions, namesakes) = Default::default();
        Self { case, positions, definitions: Vec::new(), given, namesakes }
    }

    pub fn is_given(&self, name: Token) -> bool {
        (name.span.file.0 as usize) < self.given
    }

    pub fn define(&mut self, name: Token<'a>, value: V) -> Result<(), Diagnostic> {
        let folded = self.case.fold(name.text);
        let is_given = |&position: &usize| self.is_given(self.definitions[position].0);
        let is_namesake = self.given > 0
            && !self.is_given(name)
            && self.positions.get(&folded).is_some_and(is_given);
        let positions = if is_namesake { &mut self.namesakes } else { &mut self.positions };
        match positions.entry(folded) {
            Entry::Vacant(place) => {
                place.insert(self.definitions.len());
                self.definitions.push((name, value));
                Ok(())
            }
            Entry::Occupied(place) => {
                let (first, _) = &self.definitions[*place.get()];
                let help = if first.text == name.text {
                    "rename one of them"
                } else {
                    "upper and lower case count as the same here, so rename one of them"
                };
                let message = format!("`{}` is defined twice", text::excerpt(name.text, 40));
                Err(Diagnostic::new(name.span, message)
                    .label(first.span, "first defined here")
                    .help(help))
            }
        }
    }

    /// What `name` means in the file where it is written.
    pub fn find(&self, name: Token) -> Option<&V> {
        let folded = self.case.fold(name.text);
        let own = if self.is_given(name) { None } else { self.namesakes.get(&*folded) };
        let position = own.or_else(|| self.positions.get(&*folded))?;
        Some(&self.definitions[*position].1)
    }

    /// The value of a name that must exist. `kind` is what the error calls it: "label", "symbol".
    pub fn resolve(&self, kind: &str, name: Token) -> Result<&V, Diagnostic> {
        let known = || self.iter().map(|(known, _)| known.text);
        let unknown = || Diagnostic::unknown(kind, name, known()).undefined(name.text);
        self.find(name).ok_or_else(unknown)
    }

    /// In the order of definition.
    pub fn iter(&self) -> impl Iterator<Item = &(Token<'a>, V)> {
        self.definitions.iter()
    }
}
