//! Sorts what a class handed in by student, knowing how Moodle and Canvas name things.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::contents::{self, Entry};
use crate::labs::Home;
use crate::status::Failure;

/// A submission that has not been read yet.
pub struct Handin {
    pub name: String,
    pub id: Option<String>,
    pub entries: Vec<Entry>,
}

/// What the first part of an entry's path says.
struct Owner<'a> {
    name: &'a str,
    id: &'a str,
    /// The name that the student gave the file. Empty for a folder.
    file: String,
    /// Canvas numbers each upload.
    upload: Option<&'a str>,
}

/// Everything in `paths` as one submission.
pub fn single(paths: &[PathBuf]) -> Result<Handin, Failure> {
    let entry = |path: &PathBuf| {
        let mut entry = given(path)?;
        if entry.is_folder() {
            entry.path.clear();
        }
        Ok(entry)
    };
    let entries = paths.iter().map(entry).collect::<Result<_, Failure>>()?;
    Ok(Handin { name: paths[0].to_string_lossy().into(), id: None, entries })
}

/// In the order of the `paths`, and by name within a folder or an archive.
pub fn class(paths: &[PathBuf], home: &Home) -> Result<Vec<Handin>, Failure> {
    let (mut class, mut seen) = (Vec::new(), HashSet::new());
    for path in paths.iter().filter(|&path| seen.insert(path)) {
        let (entry, shown) = (given(path)?, path.to_string_lossy());
        let listed = match entry.is_folder() {
            true => Some(contents::list_folder(path)),
            false => (contents::is_archive(&shown) && !path.is_symlink())
                .then(|| contents::list_archive(path).map(unwrapped)),
        };
        let mut handins = match listed {
            Some(Ok(entries)) => by_student(entries.into_iter().filter(|it| !it.is_secret(home))),
            Some(Err(error)) if paths.len() == 1 => return Err(Failure::file("read", path, error)),
            Some(Err(_)) | None => {
                class.push(Handin { name: shown.into(), id: None, entries: vec![entry] });
                continue;
            }
        };
        // Among other paths, it may be one student's own folder or archive.
        if paths.len() > 1 {
            for handin in handins.iter_mut().filter(|handin| handin.id.is_none()) {
                handin.name = path.join(&handin.name).to_string_lossy().into();
            }
            let empty = Handin { name: shown.into(), id: None, entries: Vec::new() };
            handins.extend(handins.is_empty().then_some(empty));
        }
        class.extend(handins);
    }
    Ok(class)
}

fn given(path: &Path) -> Result<Entry, Failure> {
    path.symlink_metadata().map_err(|error| Failure::file("read", path, error))?;
    Ok(Entry::on_disk(path))
}

/// Takes away a folder that the whole class lies in, as after zipping a folder.
fn unwrapped(mut entries: Vec<Entry>) -> Vec<Entry> {
    let Some(top) = entries.first().map(|entry| split(&entry.path).0.to_owned()) else {
        return entries;
    };
    let is_wrapper = entries.iter().all(|entry| split(&entry.path).0 == top)
        && entries.iter().filter(|entry| !entry.is_folder()).count() > 1
        && moodle(&top).is_none();
    if is_wrapper {
        entries.iter_mut().for_each(|entry| entry.path = split(&entry.path).1.into());
        entries.retain(|entry| !entry.path.is_empty());
    }
    entries
}

fn split(path: &str) -> (&str, &str) {
    path.split_once('/').unwrap_or((path, ""))
}

fn by_student(entries: impl Iterator<Item = Entry>) -> Vec<Handin> {
    let entries: Vec<_> = entries.collect();
    let tops: HashSet<String> = entries.iter().map(|entry| split(&entry.path).0.into()).collect();
    // `lab_1_2_ada.s` and `lab_1_2_bob.s` only look like Canvas, which never repeats a number.
    let mut uploads: HashMap<_, u32> = HashMap::new();
    for owner in tops.iter().filter_map(|top| canvas(top)) {
        *uploads.entry((owner.id, owner.upload)).or_default() += 1;
    }

    let mut students: BTreeMap<_, Vec<Entry>> = BTreeMap::new();
    for mut entry in entries {
        let whole = entry.path.clone();
        let (top, rest) = split(&whole);
        let owner =
            moodle(top).or_else(|| canvas(top).filter(|it| uploads[&(it.id, it.upload)] == 1));
        let (name, id, file) =
            owner.map_or((top, None, top.into()), |it| (it.name, Some(it.id.to_owned()), it.file));
        entry.path = if rest.is_empty() && !entry.is_folder() { file } else { rest.into() };
        students.entry((name.to_lowercase(), name.to_owned(), id)).or_default().push(entry);
    }
    let mut namesakes: HashMap<String, u32> = HashMap::new();
    students.keys().for_each(|(_, name, _)| *namesakes.entry(name.clone()).or_default() += 1);
    let handin = |((_, name, id), entries): ((_, String, Option<String>), _)| {
        let told_apart = id.as_ref().filter(|_| namesakes[&name] > 1);
        Handin { name: told_apart.map_or(name.clone(), |id| format!("{name} ({id})")), id, entries }
    };
    students.into_iter().map(handin).collect()
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `Ada Lovelace_123_assignsubmission_file_`, as a folder or in front of a file's name.
fn moodle(top: &str) -> Option<Owner<'_>> {
    let (student, rest) = top.split_once("_assignsubmission_")?;
    let (name, id) = student.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    let file = rest.split_once('_').map_or("", |(_, file)| file).into();
    Some(Owner { name, id, file, upload: None })
}

/// `lovelaceada_123_456_fact-1.s`, where `LATE` may follow the name and `-1` marks a resubmission.
fn canvas(top: &str) -> Option<Owner<'_>> {
    top.match_indices('_').find_map(|(at, _)| {
        let (id, rest) = top[at + 1..].split_once('_').filter(|(id, _)| is_number(id))?;
        let (upload, file) = rest.split_once('_').filter(|(upload, _)| is_number(upload))?;
        let name = &top[..at];
        let name = name.strip_suffix("_LATE").or(name.strip_suffix("_late")).unwrap_or(name);
        let (stem, extension) = file.split_at(file.rfind('.').unwrap_or(file.len()));
        let stem = stem.rsplit_once('-').filter(|(_, it)| is_number(it)).map_or(stem, |(it, _)| it);
        Some(Owner { name, id, file: format!("{stem}{extension}"), upload: Some(upload) })
    })
}
