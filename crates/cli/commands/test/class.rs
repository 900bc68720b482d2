//! A class, once its files have been sorted by student.

use std::collections::HashMap;

use super::entry::Entry;

/// How a download tells whose each file is.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, strum::Display)]
pub enum Shape {
    #[strum(to_string = "Moodle's download")]
    Moodle,
    #[strum(to_string = "Canvas's download")]
    Canvas,
    #[strum(to_string = "Blackboard's download")]
    Blackboard,
    #[strum(to_string = "Brightspace's download")]
    Brightspace,
    /// A folder for each student
    #[strum(to_string = "a folder for each student")]
    Folders,
    /// A file for each student
    #[strum(to_string = "a file for each student")]
    Files,
    #[value(skip)]
    #[strum(to_string = "the files of one program")]
    Single,
}

/// A submission that has not been read yet.
#[derive(Default)]
pub struct Handin {
    pub name: String,
    /// What the platform knows the student by.
    pub id: Option<String>,
    pub platform: Option<Shape>,
    pub is_late: bool,
    pub entries: Vec<Entry>,
}

/// Every file is in one submission or is left out.
#[derive(Default)]
pub struct Class {
    pub handins: Vec<Handin>,
    /// Each file, and the reason.
    pub left_out: Vec<(Entry, &'static str)>,
}

pub const NO_STUDENTS: &str = "it is no student's";

impl Handin {
    pub fn new(name: impl Into<String>, entries: Vec<Entry>) -> Self {
        Self { name: name.into(), entries, ..Self::default() }
    }

    pub fn is_anonymous_on_canvas(&self) -> bool {
        self.platform == Some(Shape::Canvas)
            && self.id.as_ref().is_some_and(|id| id.starts_with("anon_"))
    }
}

impl Class {
    pub fn leave_out(&mut self, entries: impl IntoIterator<Item = Entry>, why: &'static str) {
        let files = entries.into_iter().filter(|entry| !entry.is_folder());
        self.left_out.extend(files.map(|file| (file, why)));
    }

    /// Namesakes get their ids after their names, or else numbers.
    pub fn tell_apart(&mut self) {
        let mut namesakes: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, handin) in self.handins.iter().enumerate() {
            namesakes.entry(handin.name.clone()).or_default().push(index);
        }
        for indexes in namesakes.into_values().filter(|indexes| indexes.len() > 1) {
            let mut uses: HashMap<Option<String>, usize> = HashMap::new();
            for index in indexes {
                let handin = &mut self.handins[index];
                let count = uses.entry(handin.id.clone()).or_default();
                *count += 1;
                handin.name += &match (&handin.id, *count) {
                    (Some(id), 1) => format!(" ({id})"),
                    (Some(id), count) => format!(" ({id}, {count})"),
                    (None, count) => format!(" ({count})"),
                };
            }
        }
    }
}
