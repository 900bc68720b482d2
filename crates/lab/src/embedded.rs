//! Files that lie in the lab file itself, under `[embedded]`, so that a student's copy is one file.

use std::cell::RefCell;
use std::collections::BTreeMap;

use machine::Includes;
use syntax::Source;

use crate::files::beside;

/// By their paths from the lab file's folder.
pub(crate) type Files = BTreeMap<String, Source>;

/// The files around a lab: its embedded ones first, and then those of its `home`.
pub(crate) struct Surroundings<'a> {
    /// The name that the lab file was read under.
    lab: &'a str,
    embedded: &'a Files,
    home: &'a dyn Includes,
    opened: RefCell<Files>,
}

impl<'a> Surroundings<'a> {
    pub fn new(lab: &'a str, embedded: &'a Files, home: &'a dyn Includes) -> Self {
        Self { lab, embedded, home, opened: RefCell::default() }
    }

    /// All that have been opened, as a copy of the lab would embed them.
    pub fn into_opened(self) -> Files {
        self.opened.into_inner()
    }
}

impl Includes for Surroundings<'_> {
    fn open(&self, includer: &str, path: &str) -> Result<Source, String> {
        let mut opened = self.opened.borrow_mut();
        let from = opened.iter().find(|(_, file)| file.name() == includer && includer != self.lab);
        let whole_path = beside(from.map_or("", |(path, _)| path), path);
        let file = match self.embedded.get(&whole_path) {
            Some(file) => file.clone(),
            None => self.home.open(includer, path)?,
        };
        opened.insert(whole_path, file.clone());
        Ok(file)
    }
}
