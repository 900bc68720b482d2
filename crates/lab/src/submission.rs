//! What a student handed in. It is all in memory, so there is nothing else that its includes could
//! reach.

use machine::Includes;
use syntax::{Source, text};

use crate::files::beside;

pub struct Submission {
    pub name: String,
    /// The number that a course platform knows the student by.
    pub id: Option<String>,
    pub files: Vec<File>,
}

pub struct File {
    /// Inside the submission, with `/` between folders. It is what an include says.
    pub path: String,
    /// Or what keeps it from being read, as in "is a symbolic link". Messages use its name.
    pub source: Result<Source, String>,
}

impl Submission {
    /// Of one file.
    pub fn of(source: Source) -> Self {
        let name = source.name().to_owned();
        Self { name: name.clone(), id: None, files: vec![File { path: name, source: Ok(source) }] }
    }
}

impl File {
    pub(crate) fn usable(&self) -> Result<&Source, &str> {
        match &self.source {
            Err(why) => Err(why),
            Ok(source) if source.text().contains('\0') => Err("is a binary file, not text"),
            Ok(source) if source.text().chars().all(text::is_blank) => Err("is empty"),
            Ok(source) => Ok(source),
        }
    }
}

impl Includes for Submission {
    fn open(&self, includer: &str, path: &str) -> Result<Source, String> {
        let refusal = "a submission can include only its own files, and it has no such file";
        let is_includer = |file: &&File| file.source.as_ref().is_ok_and(|it| it.name() == includer);
        let includer = self.files.iter().find(is_includer).ok_or(refusal)?;
        // It may have been written where the case of a name does not matter.
        let wanted = beside(&includer.path, path);
        let found = self.files.iter().filter(|file| file.path.eq_ignore_ascii_case(&wanted));
        let file = found.min_by_key(|file| file.path != wanted).ok_or(refusal)?;
        file.source.clone().map_err(|why| format!("it {why}"))
    }
}
