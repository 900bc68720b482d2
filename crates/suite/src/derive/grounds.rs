//! How far a run bears out each key of the convention that is derived from it.

use machine::convention::Key;

#[derive(Default)]
pub struct Grounds {
    shown: Vec<Key>,
    /// What the run leaves open about keys that it shows in part.
    doubts: Vec<(Key, String)>,
}

impl Grounds {
    pub fn show(&mut self, keys: impl IntoIterator<Item = Key>) {
        self.shown.extend(keys);
    }

    pub fn doubt(&mut self, key: Key, why: impl Into<String>) {
        self.doubts.push((key, why.into()));
    }

    /// At least in part.
    pub fn has_shown(&self, key: Key) -> bool {
        self.shown.contains(&key)
    }

    pub fn is_settled(&self, key: Key) -> bool {
        self.assumptions(key).is_empty()
    }

    /// What is assumed of `key`, a sentence each.
    pub fn assumptions(&self, key: Key) -> Vec<&str> {
        let doubts = self.doubts.iter().filter(|it| it.0 == key);
        let mut doubts: Vec<_> = doubts.map(|(_, why)| why.as_str()).collect();
        if doubts.is_empty() && !self.has_shown(key) {
            doubts.push("the run does not settle this");
        }
        doubts
    }
}
