//! The names that Moodle, Canvas, Blackboard and Brightspace give to what a class hands in.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::iter::successors;
use std::slice;
use std::sync::LazyLock;

use lab::Lab;
use regex_lite::Regex;

use super::answers::{self, answered, is_one_program};
use super::class::{Class, Handin, Shape};
use super::contents::{LINK_ENTRY, TEXT_ENTRY};
use super::entry::{Entry, stem_and_extension};
use super::listing::MOST_FILE_BYTES;

/// What a platform's name for a file or a folder says.
#[derive(Default)]
struct Label {
    name: String,
    id: Option<String>,
    is_late: bool,
    /// The name that the student gave the file.
    file: String,
    /// Canvas's number for the upload, or else its time as digits.
    upload: Option<u64>,
}

struct Labelled {
    /// The folders above the one name that the platform gave.
    wrapper: String,
    label: Label,
    entry: Entry,
}

pub struct Download {
    pub shape: Shape,
    files: Vec<Labelled>,
    /// What has no name of the platform's.
    pub others: Vec<Entry>,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a fixed pattern")
}

/// `Ada Lovelace_123_assignsubmission_file_`, as a folder or in front of a file's name. Students
/// who are in no team have no number.
fn moodle(part: &str) -> Option<Label> {
    let (student, rest) = part.split_once("_assignsubmission_")?;
    let numbered = student.rsplit_once('_').filter(|(_, id)| id.parse::<u64>().is_ok());
    Some(Label {
        name: numbered.map_or(student, |(name, _)| name).into(),
        id: numbered.map(|(_, id)| id.into()),
        file: rest.split_once('_').map_or("", |(_, file)| file).into(),
        ..Label::default()
    })
}

/// `lovelaceada_LATE_123_456_fact.s`: the name, the user, the upload and the file. Anonymous work
/// has `anon_aB3dE` for the name and the user.
fn canvas(part: &str) -> Option<Label> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?x) ^(?: (?<early>LATE_)? anon_(?<anonymous>[[:alnum:]]+)
                      | (?<name>.*?)_ (?<late>LATE_|late_)? (?<id>\d+) )
                  _(?: (?<upload>\d+)_(?<file>.+) | (?<entry>text|link)\.html )$",
        )
    });
    let found = NAME.captures(part)?;
    let field = |name| found.name(name).map(|it| it.as_str().to_owned());
    let entry = field("entry").map(|it| if it == "text" { TEXT_ENTRY } else { LINK_ENTRY }.into());
    let anonymous = field("anonymous").map(|id| format!("anon_{id}"));
    Some(Label {
        name: anonymous.clone().or(field("name"))?,
        id: anonymous.or(field("id")),
        is_late: field("early").or(field("late")).is_some(),
        file: field("file").or(entry)?,
        upload: field("upload").and_then(|number| number.parse().ok()),
    })
}

/// `Lab 3_ada_attempt_2026-03-01-10-00-00_fact.s`, with "attempt" in the course's language. A
/// receipt ends in `.txt` after the time. The name still has the assignment in front.
fn blackboard(part: &str) -> Option<Label> {
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(.+_.+?)_[^_\d]+_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$"));
    let found = NAME.captures(part)?;
    Some(Label {
        name: found[1].into(),
        file: found.get(3).map_or("", |file| file.as_str()).into(),
        upload: found[2].replace('-', "").parse().ok(),
        ..Label::default()
    })
}

/// `123-456 - Ada Lovelace - Mar 1, 2026 926 PM`, as a folder or in front of a file's name.
fn brightspace(part: &str) -> Option<Label> {
    const MONTHS: &str = "JanFebMarAprMayJunJulAugSepOctNovDec";
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"^(\d+)-\d+ - (.+?) - (\w{3})\w* (\d\d?), (\d{4}) (\d\d?)(\d\d)\W+([AP])M(?: - (.+))?$",
        )
    });
    let found = NAME.captures(part)?;
    let number = |group: usize| found[group].parse::<u64>().unwrap_or_default();
    let month = MONTHS.find(&found[3])? as u64 / 3;
    let hour = number(6) % 12 + if &found[8] == "P" { 12 } else { 0 };
    let time = [number(5), month, number(4), hour, number(7)];
    Some(Label {
        name: found[2].into(),
        id: Some(found[1].into()),
        file: found.get(9).map_or("", |file| file.as_str()).into(),
        upload: time.into_iter().reduce(|digits, next| 100 * digits + next),
        ..Label::default()
    })
}

pub fn is_students_folder(entry: &Entry) -> bool {
    entry.is_folder() && moodle(&entry.path).or_else(|| brightspace(&entry.path)).is_some()
}

impl Download {
    /// `entries` as the platform that they fit, if there is one.
    pub fn recognise(entries: &[Entry], lab: &Lab) -> Option<Self> {
        let canvas = || Self::read(entries, Shape::Canvas).filter(|it| it.fits_canvas(lab));
        Self::read(entries, Shape::Moodle)
            .or_else(|| Self::read(entries, Shape::Blackboard))
            .or_else(|| Self::read(entries, Shape::Brightspace))
            .or_else(canvas)
    }

    /// None if no entry is named as `shape` names them.
    pub fn read(entries: &[Entry], shape: Shape) -> Option<Self> {
        let parse = match shape {
            Shape::Moodle => moodle,
            Shape::Canvas => canvas,
            Shape::Blackboard => blackboard,
            Shape::Brightspace => brightspace,
            _ => return None,
        };
        let (mut files, mut others) = (Vec::new(), Vec::new());
        for entry in entries {
            let parts: Vec<_> = entry.path.split('/').collect();
            let labelled = parts
                .iter()
                .enumerate()
                .filter(|(_, it)| {
                    it.contains(if shape == Shape::Brightspace { " - " } else { "_" })
                })
                .find_map(|(at, it)| Some((at, parse(it)?)));
            let Some((at, label)) = labelled else {
                others.push(entry.clone());
                continue;
            };
            let inside = &parts[at + 1..];
            let mut path = if inside.is_empty() { label.file.clone() } else { inside.join("/") };
            if shape == Shape::Moodle && path == "onlinetext.html" {
                path = TEXT_ENTRY.into();
            }
            let entry = Entry { path, ..entry.clone() };
            files.push(Labelled { wrapper: parts[..at].join("/"), label, entry });
        }
        (!files.is_empty()).then_some(Self { shape, files, others })
    }

    /// People put numbers in names too, as in `hw_3_101_twice.s`. But on Canvas an upload has one
    /// owner, a user has one name and no two files alike, and a class has many names in one folder.
    fn fits_canvas(&self, lab: &Lab) -> bool {
        let (mut names, mut uploads, mut paths) = (HashMap::new(), HashMap::new(), HashSet::new());
        let mut repeaters = HashSet::new();
        for Labelled { label, entry, .. } in &self.files {
            let whose = (&label.id, &label.file);
            let has_other_name = *names.entry(&label.id).or_insert(&label.name) != &label.name;
            let has_other_owner = *uploads.entry(label.upload).or_insert(whose) != whose;
            if has_other_name || has_other_owner && label.upload.is_some() {
                return false;
            }
            if !paths.insert((&label.id, &entry.path)) {
                repeaters.insert(&label.id);
            }
        }
        let students = names.len();
        let wrappers: HashSet<_> = self.files.iter().map(|file| &file.wrapper).collect();
        let unnamed = self.others.iter().filter(|entry| entry.is_work()).count();
        if 2 * repeaters.len() >= students
            || unnamed >= 2 * students
            || wrappers.len() > students.div_ceil(2)
        {
            return false;
        }
        if names.values().collect::<HashSet<_>>().len() > 1 {
            return true;
        }
        let work = self.files.iter().map(|file| file.entry.clone()).filter(Entry::is_work);
        let (work, _) = latest_uploads(work.collect(), lab);
        work.len() <= students || students == 1 && is_one_program(lab, work)
    }

    /// Adds a submission for each student to `class`, and gives back the other entries, without the
    /// folders that the download lay in.
    pub fn sort_into(mut self, class: &mut Class, lab: &Lab) -> Vec<Entry> {
        if self.shape == Shape::Blackboard {
            self.drop_assignments_name();
        }
        let wrapper = format!("{}/", self.files[0].wrapper);
        let mut students: BTreeMap<_, Vec<Labelled>> = BTreeMap::new();
        for file in self.files {
            let Label { name, id, .. } = &file.label;
            let key = (name.to_lowercase(), name.clone(), id.clone(), file.wrapper.clone());
            students.entry(key).or_default().push(file);
        }
        for ((_, name, id, _), mut files) in students {
            let is_late = files.iter().any(|file| file.label.is_late);
            files.sort_by_key(|file| file.label.upload);
            let entries = |files: Vec<Labelled>| files.into_iter().map(|it| it.entry).collect();
            let (current, older) = match self.shape {
                Shape::Canvas | Shape::Brightspace => latest_uploads(entries(files), lab),
                Shape::Blackboard => latest_attempt(files),
                _ => (entries(files), Vec::new()),
            };
            class.leave_out(older, "a later upload replaces it");
            let platform = Some(self.shape);
            // Canvas drops the letters of a name that it cannot write.
            let name = match (name.trim(), &id) {
                ("", Some(id)) => format!("student {id}"),
                ("", None) => "student".into(),
                _ => name,
            };
            class.handins.push(Handin { id, platform, is_late, ..Handin::new(name, current) });
        }
        for entry in &mut self.others {
            entry.path = entry.path.strip_prefix(&wrapper).unwrap_or(&entry.path).into();
        }
        self.others
    }

    /// Both it and a user's name may hold `_`, so it is the longest start that all the names share.
    fn drop_assignments_name(&mut self) {
        let first = self.files[0].label.name.clone();
        let is_shared = |end| self.files.iter().all(|it| it.label.name.starts_with(&first[..end]));
        let mut ends = first.rmatch_indices('_').map(|(at, _)| at + 1);
        if let Some(end) = ends.find(|&end| is_shared(end)) {
            self.files.iter_mut().for_each(|file| file.label.name.replace_range(..end, ""));
        }
    }
}

/// One student's current files and the older ones. Receipts are no part of the work.
fn latest_attempt(mut files: Vec<Labelled>) -> (Vec<Entry>, Vec<Entry>) {
    let (mut current, mut older) = (Vec::new(), Vec::new());
    files.retain(|file| !file.entry.path.is_empty());
    let latest = files.iter().map(|file| file.label.upload).max();
    for Labelled { label, entry, .. } in files {
        if Some(label.upload) == latest { current.push(entry) } else { older.push(entry) }
    }
    (current, older)
}

/// One student's current files and the older ones, from their uploads in order.
///
/// Canvas puts `-1` or a UUID after a name that has been uploaded before. The student may have
/// meant `ex-2.s` itself, which shows where the lab or another file asks for that name, or where
/// it lacks an answer that the earlier file has.
fn latest_uploads(entries: Vec<Entry>, lab: &Lab) -> (Vec<Entry>, Vec<Entry>) {
    let mut asked_for: HashSet<_> = lab.preferred_file.iter().map(|it| it.to_lowercase()).collect();
    if entries.len() > 1 && entries.iter().any(|it| unmarked(&it.path).is_some()) {
        asked_for.extend(entries.iter().flat_map(quoted_names));
    }
    let is_asked_for = |name: &str| asked_for.contains(&name.to_lowercase());
    let name_before = |name: &String| unmarked(name).filter(|_| !is_asked_for(name));
    let mut series: BTreeMap<String, Vec<Entry>> = BTreeMap::new();
    for entry in entries {
        let first_name = successors(Some(entry.path.clone()), name_before).last();
        series.entry(first_name.unwrap_or_default()).or_default().push(entry);
    }

    let (mut current, mut older) = (Vec::new(), Vec::new());
    for (first_name, uploads) in series {
        let is_alone = uploads.len() == 1;
        let mut kept: Vec<(Entry, HashSet<&str>)> = Vec::new();
        for upload in uploads {
            let answers =
                if is_alone { HashSet::new() } else { answered(lab, slice::from_ref(&upload)) };
            let is_replaced = |(old, its_answers): &mut (Entry, HashSet<&str>)| {
                // `part-1.s` may hold what `part-2.s` calls.
                let is_numbered = old.path != first_name && old.path.len() <= first_name.len() + 4;
                let is_same_file = !is_numbered
                    || is_asked_for(&first_name)
                    || old.path == upload.path
                    || unmarked(&upload.path).as_ref() == Some(&old.path);
                its_answers.is_subset(&answers) && (is_same_file || !its_answers.is_empty())
            };
            older.extend(kept.extract_if(.., is_replaced).map(|(old, _)| old));
            kept.push((upload, answers));
        }
        if let [(only, _)] = &mut kept[..] {
            let own_name =
                if is_asked_for(&first_name) { Some(first_name) } else { unmarked(&only.path) };
            only.path = own_name.unwrap_or(only.path.clone());
        }
        current.extend(kept.into_iter().map(|(upload, _)| upload));
    }
    (current, older)
}

/// The name without its last mark of Canvas's, if it has one.
fn unmarked(path: &str) -> Option<String> {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"-(\d{1,3}|[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})$")
    });
    let (stem, extension) = stem_and_extension(path);
    let mark = MARK.find(stem).filter(|_| !path.contains('/'))?;
    Some(format!("{}{extension}", &stem[..mark.start()]))
}

fn quoted_names(entry: &Entry) -> Vec<String> {
    let is_source = lab::may_be_source(&entry.path) && entry.size <= MOST_FILE_BYTES;
    let bytes = if is_source { entry.bytes().unwrap_or_default() } else { Vec::new() };
    answers::quoted_names(&syntax::text::from_bytes(&bytes))
}
