//! From the PATHs of the command line to one submission for each student.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use lab::Lab;
use syntax::text::{count, excerpt};

use super::answers::answered;
use super::class::{Class, Handin, NO_STUDENTS, Shape};
use super::entry::{Entry, Kind, Origin, stem_and_extension};
use super::folders::Sorter;
use super::platforms::{self, Download};
use super::{feedback, listing};
use crate::files;
use crate::status::Failure;

pub struct Roster<'a> {
    lab: &'a Lab,
    /// What the user says the shape is.
    shape: Option<Shape>,
    /// The real paths of the lab's own files.
    teachers: Vec<PathBuf>,
    /// The real path of the folder for feedback.
    feedback: Option<PathBuf>,
    pub class: Class,
    /// What each folder and archive was taken for.
    pub notes: Vec<String>,
}

const A_REPORT: &str = "it belongs to the feedback";

fn given(path: &Path) -> Result<Entry, Failure> {
    Entry::on_disk(path).map_err(|error| Failure::file("read", path, error))
}

impl<'a> Roster<'a> {
    pub fn new(lab: &'a Lab, shape: Option<Shape>, feedback: Option<&Path>) -> Self {
        let teachers = files::read_so_far().into_iter();
        let teachers = teachers.filter_map(|path| path.canonicalize().ok()).collect();
        let feedback = feedback.and_then(|path| path.canonicalize().ok());
        Self { lab, shape, teachers, feedback, class: Class::default(), notes: Vec::new() }
    }

    fn is_teachers(&self, entry: &Entry) -> bool {
        let Origin::Disk(path) = &entry.origin else { return false };
        let is_among = |real: PathBuf| self.teachers.contains(&real);
        entry.kind != Kind::Link && path.canonicalize().is_ok_and(is_among)
    }

    /// The students' files in `folder`, with `prefix` in front of their paths.
    fn inside(&self, folder: &Path, prefix: &str) -> Result<Vec<Entry>, Failure> {
        let mut entries =
            listing::folder(folder).map_err(|it| Failure::file("read", folder, it))?;
        entries.retain(|entry| !self.is_teachers(entry));
        feedback::take_out(&mut entries, self.feedback.as_deref());
        entries.iter_mut().for_each(|entry| entry.path.insert_str(0, prefix));
        Ok(entries)
    }

    /// Everything in `paths` as one submission.
    pub fn add_one(&mut self, paths: &[PathBuf]) -> Result<(), Failure> {
        let mut entries = Vec::new();
        for path in paths {
            match given(path)? {
                entry if entry.is_folder() => entries.extend(self.inside(path, "")?),
                entry => entries.push(entry),
            }
        }
        self.class.handins.push(Handin::new(paths[0].to_string_lossy(), entries));
        Ok(())
    }

    /// In the order of the `paths`, and by name within a folder or an archive.
    pub fn add_class(&mut self, paths: &[PathBuf]) -> Result<(), Failure> {
        let mut seen = HashSet::new();
        let paths: Vec<_> = paths.iter().filter(|&path| seen.insert(path)).collect();
        if paths.len() == 1 || !self.add_unpacked_download(&paths)? {
            for path in &paths {
                self.add_path(path, paths.len() == 1)?;
            }
        }
        self.class.tell_apart();
        Ok(())
    }

    /// Whether the `paths` are the parts of one download, as the shell gives them for `download/*`.
    fn add_unpacked_download(&mut self, paths: &[&PathBuf]) -> Result<bool, Failure> {
        let mut entries = Vec::new();
        for path in paths {
            let entry = given(path)?;
            if platforms::is_students_folder(&entry) {
                entries.extend(self.inside(path, &format!("{}/", entry.path))?);
            } else if entry.is_folder() {
                return Ok(false);
            }
            entries.push(entry);
        }
        let Some(download) = self.download(&entries) else { return Ok(false) };
        let shape = self.add_download(download);
        self.note("the files", shape, self.class.handins.len());
        Ok(true)
    }

    fn add_path(&mut self, path: &Path, is_alone: bool) -> Result<(), Failure> {
        let (entry, shown) = (given(path)?, path.to_string_lossy());
        let listed = match entry.kind {
            Kind::Folder => Some(listing::folder(path)),
            Kind::File if entry.is_archive() => Some(listing::class_archive(&entry)),
            _ => None,
        };
        let mut entries = match listed {
            Some(Ok(entries)) => entries,
            Some(Err(error)) if is_alone || entry.is_folder() => {
                return Err(Failure::file("read", path, error));
            }
            None if !is_alone && feedback::is_report(&entry) => {
                self.class.leave_out([entry], A_REPORT);
                return Ok(());
            }
            // Among other paths, a broken archive may be one student's own.
            Some(Err(_)) | None => {
                self.class.handins.push(Handin::new(shown, vec![entry]));
                return Ok(());
            }
        };
        let teachers: Vec<_> = entries.extract_if(.., |entry| self.is_teachers(entry)).collect();
        self.class.leave_out(teachers, "it is the teacher's");
        let reports = feedback::take_out(&mut entries, self.feedback.as_deref());
        let is_feedback = entries.is_empty()
            && (!reports.is_empty()
                || self.feedback == Some(path.canonicalize().unwrap_or_default()));
        self.class.leave_out(reports, A_REPORT);
        if is_feedback {
            return Ok(());
        }
        let before = self.class.handins.len();
        let shape = self.add_entries(with_inner_classes(entries, self.lab), &shown)?;
        let added = &mut self.class.handins[before..];
        let students = added.len();
        if !is_alone && shape != Shape::Single {
            for handin in added.iter_mut().filter(|handin| handin.platform.is_none()) {
                handin.name = path.join(&handin.name).to_string_lossy().into();
            }
        }
        if !is_alone && students == 0 {
            self.class.handins.push(Handin::new(shown, Vec::new()));
        } else if students > 1 || is_alone && students == 1 {
            self.note(&format!("`{}`", excerpt(&shown, 200)), shape, students);
        }
        Ok(())
    }

    fn add_entries(&mut self, entries: Vec<Entry>, name: &str) -> Result<Shape, Failure> {
        if let Some(download) = self.download(&entries) {
            return Ok(self.add_download(download));
        }
        let mut sorter = Sorter { lab: self.lab, class: &mut self.class };
        match self.shape {
            None => return Ok(sorter.sort(&entries, name)),
            Some(Shape::Folders) => sorter.sort_as_folders(&entries),
            Some(Shape::Files) => sorter.sort_as_files(&entries),
            Some(shape) => {
                return Err(Failure::usage(format!("nothing in `{name}` is named as in {shape}")));
            }
        }
        Ok(self.shape.unwrap_or(Shape::Files))
    }

    fn download(&self, entries: &[Entry]) -> Option<Download> {
        match self.shape {
            Some(shape) => Download::read(entries, shape),
            None => Download::recognise(entries, self.lab),
        }
    }

    fn add_download(&mut self, download: Download) -> Shape {
        let shape = download.shape;
        let others = download.sort_into(&mut self.class, self.lab);
        Sorter { lab: self.lab, class: &mut self.class }.sort_extras(&others);
        shape
    }

    /// Keeps every output off the class's files, read or not. Only what may be the last run's own
    /// output is spared, so that a command can be given again.
    pub fn protect(&self) {
        let is_output = |entry: &Entry, why: &str| {
            let extension = stem_and_extension(&entry.path).1;
            // Looking into a file counts as reading it, so it is a copy that is looked into.
            let has_answer = || {
                let copy = entry.peek().map(|bytes| Origin::Memory(bytes.into()));
                let copy = copy.map(|origin| Entry { origin, ..entry.clone() });
                copy.is_none_or(|copy| !answered(self.lab, &[copy]).is_empty())
            };
            why == A_REPORT && feedback::is_report(entry)
                || [NO_STUDENTS, A_REPORT].contains(&why)
                    && ([".csv", ".json", ".xml"].contains(&extension)
                        || extension == ".txt" && !has_answer())
        };
        let left_out = self.class.left_out.iter().filter(|(entry, why)| !is_output(entry, why));
        let handed_in = self.class.handins.iter().flat_map(|handin| &handin.entries);
        for entry in handed_in.chain(left_out.map(|(entry, _)| entry)) {
            if let (Origin::Disk(path), Kind::File) = (&entry.origin, entry.kind) {
                files::note_read(path);
            }
        }
    }

    fn note(&mut self, what: &str, shape: Shape, students: usize) {
        let students = count(students as u64, "student");
        let hint = if self.shape.is_none() { "; if that is wrong, give `--shape`" } else { "" };
        self.notes.push(format!("took {what} as {shape}, with {students}{hint}"));
    }
}

/// A folder or an archive may hold nothing but a few archives that are whole classes themselves.
/// Those become folders.
fn with_inner_classes(entries: Vec<Entry>, lab: &Lab) -> Vec<Entry> {
    const MOST_ARCHIVES: usize = 8;
    let work = || entries.iter().filter(|entry| entry.is_work());
    let archives = work().count();
    let is_download = |entries: &[Entry]| Download::recognise(entries, lab).is_some();
    if archives > MOST_ARCHIVES || !work().all(Entry::is_archive) || is_download(&entries) {
        return entries;
    }
    let mut opened = Vec::new();
    for entry in entries {
        let listed = entry.is_archive().then(|| listing::class_archive(&entry).ok()).flatten();
        let is_class = |inside: &Vec<Entry>| archives == 1 || is_download(inside);
        let Some(inside) = listed.filter(is_class) else {
            opened.push(entry);
            continue;
        };
        opened.extend(inside.into_iter().map(|inner| {
            Entry::new(
                format!("{}/{}", entry.path, inner.path),
                inner.kind,
                inner.size,
                inner.origin,
            )
        }));
    }
    opened
}
