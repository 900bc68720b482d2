//! The user's breakpoints and watches.
//!
//! After a restart a watched local does not exist yet, so its watch waits. A run then also stops,
//! unseen, at each line that mentions the name: nothing can change the variable before one of those.

use std::collections::BTreeSet;

use suite::session::{Line, Session, Status};
use syntax::FileId;

pub struct Stops {
    /// The file in the editor.
    pub edited: FileId,
    /// The lines with the user's own breakpoints.
    pub breakpoints: Vec<usize>,
    /// Watched names that the run has yet to come to.
    pub waiting: Vec<String>,
    /// The lines that mention one of those, and that the run has not stopped at.
    mentions: BTreeSet<usize>,
}

impl Stops {
    pub fn new(session: &mut Session, edited: FileId, watches: &[String]) -> Self {
        let waiting = watches.to_vec();
        let mut stops =
            Self { edited, breakpoints: Vec::new(), waiting, mentions: BTreeSet::new() };
        stops.start_watches(session);
        stops
    }

    /// A breakpoint moves down to the next line with code, and is dropped if there is none.
    pub fn set_breakpoints(&mut self, session: &mut Session, numbers: &[usize]) {
        self.breakpoints = self.stop_at(session, numbers.iter().copied());
        self.arm(session);
    }

    pub fn toggle_watch(&mut self, session: &mut Session, name: &str) -> Result<(), String> {
        match self.waiting.iter().position(|it| it == name.trim()) {
            Some(position) => drop(self.waiting.remove(position)),
            None => session.toggle_watch(name)?,
        }
        Ok(())
    }

    /// Call it as a motion begins. Only Run can be taken up again after an unseen stop.
    pub fn begin(&mut self, session: &mut Session, is_run: bool) {
        let sources = session.program().sources();
        let mut mentions = Vec::new();
        for name in self.waiting.iter().filter(|_| is_run) {
            let lines = (1..).zip(sources.file(self.edited).text().lines());
            mentions.extend(lines.filter(|(_, line)| has_name(line, name)).map(|(at, _)| at));
        }
        self.mentions = self.stop_at(session, mentions).into_iter().collect();
        self.arm(session);
    }

    /// Call it when the session has stopped. Returns whether that was only to look for a name.
    pub fn arrive(&mut self, session: &mut Session) -> bool {
        self.start_watches(session);
        if self.mentions.is_empty() || session.status() != Status::Breakpoint {
            return false;
        }
        let line = session.snapshot(0, 0).line.map_or(0, |line| line.number);
        let is_mention = self.mentions.remove(&line);
        self.arm(session);
        is_mention && !self.breakpoints.contains(&line)
    }

    fn start_watches(&mut self, session: &mut Session) {
        self.waiting.retain(|name| session.toggle_watch(name).is_err());
    }

    fn arm(&self, session: &mut Session) {
        self.stop_at(session, self.breakpoints.iter().chain(&self.mentions).copied());
    }

    /// Gives the session these breakpoints and no others, and returns the lines that they settle on.
    fn stop_at(&self, session: &mut Session, lines: impl IntoIterator<Item = usize>) -> Vec<usize> {
        for line in session.snapshot(0, 0).breakpoints {
            _ = session.toggle_breakpoint(line);
        }
        for number in lines {
            _ = session.set_breakpoint(Line { file: self.edited.0, number });
        }
        session.snapshot(0, 0).breakpoints.iter().map(|line| line.number).collect()
    }
}

/// `a[2]` and `a.x` are mentioned wherever `a` is.
fn has_name(line: &str, name: &str) -> bool {
    let is_break = |it: char| !it.is_alphanumeric() && it != '_';
    let variable = name.split(is_break).find(|word| !word.is_empty());
    line.split(is_break).any(|word| Some(word) == variable)
}
