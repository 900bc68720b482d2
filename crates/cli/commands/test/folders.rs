//! A class that no platform has named: a folder or a file for each student, perhaps inside further
//! folders and beside other things. Where it is in doubt it makes more rows rather than fewer,
//! since a row too many is seen and a row too few is not.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::LazyLock;

use lab::Lab;
use regex_lite::Regex;

use super::answers::{answered, is_one_program};
use super::class::{Class, Handin, NO_STUDENTS, Shape};
use super::entry::{Entry, stem_and_extension};

fn names(alternatives: &str) -> Regex {
    Regex::new(&format!("(?ix)^(?:{alternatives})$")).expect("a fixed pattern")
}

/// What a teacher keeps beside a class.
static TEACHERS: LazyLock<Regex> = LazyLock::new(|| {
    names(r"(starter|solution|template|skeleton|handout|reference|given|feedback)s?([-_.].*)?")
});
/// What people call the parts of one piece of work.
static PARTS: LazyLock<Regex> = LazyLock::new(|| {
    names(
        r"src|source|code|asm|lib|include|tests?|docs?|old|new|backup|final|build|bin|out|output
        |images?|screenshots?|report|notes?|\d{4}-\d\d-\d\d
        |(part|ex|exercise|task|problem|question|q|v|version|attempt|try)[-_\s]?\d\d?",
    )
});
/// Files that are nobody's answer, not even in a wrong format.
static PAPERS: LazyLock<Regex> = LazyLock::new(|| {
    names(
        r"\..*|(readme|licen[cs]e|makefile|index|notes?|report|assignment|instructions|grades)\b.*
        |.*\.(csv|tsv|xlsx?|ods|toml|json|xml|ya?ml|md|log|sh|py)",
    )
});
/// What a teacher calls a part of a class.
static SECTIONS: LazyLock<Regex> = LazyLock::new(|| {
    names(
        r"(section|sec|tutorial|class|cohort)([-_\s].*|\d.*)|(re)?submissions|resubmitted
        |(late|(by[-_\s]?)?e?-?mail(ed)?|extensions?|extras?|others?|make-?ups?|regrades?)([-_\s].*)?
        |mon|tues?|wed|thu(rs?)?|fri|(mon|tues|wednes|thurs|fri|satur)day([-_\s].*|\d.*)?",
    )
});
/// What one person calls an attempt, or a file of a program.
static VERSIONS: LazyLock<Regex> = LazyLock::new(|| {
    names(
        r"(.*[^a-z])?(old|new|final|copy|backup|bak|draft|fixed|attempt|try|version|v\d+|one|two
        |first|second|main|test|driver|example|mine|iter(ative)?|rec(ursive)?|loop)([^a-z].*)?
        |(lab|hw|homework|assignment)[^a-z]*[a-z]?|[a-z]|\d\d?",
    )
});

/// One of a series, such as `Group A` or `lab2`. What comes before the letter or number is captured.
static NUMBERED: LazyLock<Regex> = LazyLock::new(|| names(r"(.*[-_\s]|)[a-z]|(\D*)\d\d?"));

pub fn is_paper(entry: &Entry) -> bool {
    !entry.is_work() && PAPERS.is_match(entry.path.rsplit('/').next().unwrap_or_default())
}

/// A file, or a folder with all that it holds, at one level of the tree.
struct Item {
    name: String,
    is_folder: bool,
    /// With their paths inside the folder.
    entries: Vec<Entry>,
}

fn items(entries: &[Entry]) -> Vec<Item> {
    let mut items = BTreeMap::new();
    for entry in entries.iter().filter(|entry| !entry.path.is_empty()) {
        let (name, path, is_folder) = match entry.path.split_once('/') {
            Some((name, inside)) => (name, inside, true),
            None if entry.is_folder() => (entry.path.as_str(), "", true),
            None => (entry.path.as_str(), entry.path.as_str(), false),
        };
        let new = || Item { name: name.into(), is_folder, entries: Vec::new() };
        let item = items.entry((name.to_lowercase(), name, is_folder)).or_insert_with(new);
        item.entries.push(Entry { path: path.into(), ..entry.clone() });
    }
    items.into_values().collect()
}

impl Item {
    fn has_work(&self) -> bool {
        self.entries.iter().any(Entry::is_work)
    }

    fn stem(&self) -> &str {
        if self.is_folder { &self.name } else { stem_and_extension(&self.name).0 }
    }

    /// The `Group ` of a folder `Group A`.
    fn series(&self) -> Option<&str> {
        let parts = NUMBERED.captures(&self.name).filter(|_| self.is_folder)?;
        Some(parts.get(1).or(parts.get(2))?.as_str())
    }

    fn may_be_person(&self) -> bool {
        ![&PARTS, &VERSIONS, &TEACHERS].iter().any(|names| names.is_match(self.stem()))
    }
}

/// The items of one level, by whose they are.
struct Level {
    students: Vec<Item>,
    strays: Vec<Item>,
    shape: Shape,
}

impl Level {
    fn of(entries: &[Entry]) -> Self {
        let items = items(entries);
        let is_candidate = |item: &&Item| !TEACHERS.is_match(&item.name);
        let folders = items.iter().filter(is_candidate).filter(|item| item.is_folder).count();
        let files = items.iter().filter(is_candidate).filter(|it| !it.is_folder && it.has_work());
        let shape = if folders >= files.count().max(1) { Shape::Folders } else { Shape::Files };
        let (mut students, rest): (Vec<_>, Vec<_>) = items.into_iter().partition(|item| {
            let is_teachers = shape == Shape::Folders && TEACHERS.is_match(&item.name);
            !is_teachers && (item.has_work() || item.is_folder && !item.name.starts_with('.'))
        });

        let owners: BTreeMap<_, _> =
            students.iter().enumerate().map(|(at, item)| (item.stem().to_owned(), at)).collect();
        let mut strays = Vec::new();
        for item in rest {
            match owners.get(item.stem()).filter(|_| !item.is_folder) {
                // `ada.pdf` goes with `ada.s`.
                Some(&owner) => students[owner].entries.extend(item.entries),
                None if shape == Shape::Files && !PAPERS.is_match(&item.name) => {
                    students.push(item)
                }
                None => strays.push(item),
            }
        }
        students.sort_by_cached_key(|item| item.name.to_lowercase());
        Self { students, strays, shape }
    }
}

pub struct Sorter<'a> {
    pub lab: &'a Lab,
    pub class: &'a mut Class,
}

impl Sorter<'_> {
    /// Finds the level that the students are at, and says what it looks like. Files that are all
    /// one program are given `own_name`.
    pub fn sort(&mut self, entries: &[Entry], own_name: &str) -> Shape {
        let level = Level::of(entries);
        if self.is_one_submission(&level) {
            self.class.handins.push(Handin::new(own_name, entries.to_vec()));
            return Shape::Single;
        }
        self.sort_level(level, "")
    }

    fn sort_level(&mut self, level: Level, prefix: &str) -> Shape {
        let Level { students, strays, mut shape } = level;
        self.class.leave_out(strays.into_iter().flat_map(|item| item.entries), NO_STUDENTS);
        let mut groups = self.groups(&students);
        groups.extend(self.groups_among_students(&students, shape));
        let is_mostly_groups = 2 * groups.len() >= students.len();
        let is_wrapper =
            groups.len() == 1 && students.iter().filter(|it| it.has_work()).count() == 1;
        for (index, item) in students.into_iter().enumerate() {
            if groups.contains(&index) {
                let inner =
                    if is_wrapper { prefix.into() } else { format!("{prefix}{}/", item.name) };
                let inner_shape = self.sort_level(Level::of(&item.entries), &inner);
                shape = if is_wrapper || is_mostly_groups { inner_shape } else { shape };
            } else if is_wrapper {
                self.class.leave_out(item.entries, NO_STUDENTS);
            } else {
                self.class
                    .handins
                    .push(Handin::new(format!("{prefix}{}", item.name), item.entries));
            }
        }
        shape
    }

    /// Which of `items` are folders of students, not of one student's work. Those must hold more
    /// students than the other items are, and not all by the same names.
    fn groups(&self, items: &[Item]) -> HashSet<usize> {
        let is_only_work = items.iter().filter(|item| item.has_work()).count() <= 1;
        let (mut groups, mut members) = (HashSet::new(), Vec::new());
        for (index, item) in items.iter().enumerate().filter(|(_, item)| item.is_folder) {
            // Several files are what one student's folder usually holds.
            let counts_files = is_only_work || SECTIONS.is_match(&item.name);
            let inside = self.members(&item.entries, counts_files);
            if inside.len() > 1 {
                groups.insert(index);
                members.extend(inside);
            }
        }
        let different = members.iter().collect::<HashSet<_>>().len();
        let is_class = members.len() > items.len() - groups.len() && 2 * different > members.len();
        if is_class { groups } else { HashSet::new() }
    }

    /// Which of `items` hold students, however few beside the rest. A folder's name may say so, or
    /// else it holds rival answers under names that could be people's.
    fn groups_among_students(&self, items: &[Item], shape: Shape) -> HashSet<usize> {
        let inside = |item: &Item| match item.is_folder {
            true => Level::of(&item.entries).students,
            false => Vec::new(),
        };
        let insides: Vec<_> = items.iter().map(inside).collect();
        // A name that several folders have is the work's, and not a student's.
        let mut uses: HashMap<String, usize> = HashMap::new();
        for member in insides.iter().flatten() {
            *uses.entry(member.stem().to_lowercase()).or_default() += 1;
        }
        let is_unique = |member: &&Item| uses[&member.stem().to_lowercase()] == 1;
        let (mut groups, mut doubtful, mut doubtful_students) = (HashSet::new(), Vec::new(), 0);
        for (index, (item, inside)) in items.iter().zip(&insides).enumerate() {
            let unique: Vec<_> = inside.iter().filter(is_unique).collect();
            if SECTIONS.is_match(&item.name) && item.has_work() {
                let members = self.members(&item.entries, true);
                if members.len() > 1 || members.len() == 1 && !unique.is_empty() {
                    groups.insert(index);
                }
                continue;
            }
            let rivals = self.rivals(item, unique);
            if rivals.len() < 2 || self.is_one_submission(&Level::of(&item.entries)) {
                continue;
            }
            if shape == Shape::Files || rivals.iter().all(|rival| rival.is_folder) {
                groups.insert(index);
            } else {
                doubtful.push(index);
                doubtful_students += rivals.len();
            }
        }
        // Among folders, one that has two files is likelier a student who tried twice.
        if doubtful_students > 2.max(items.len() - doubtful.len()) {
            groups.extend(doubtful);
        }
        // `Group A` and `Group B` are both sections, or both teams.
        let mut series: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, item) in items.iter().enumerate() {
            item.series().into_iter().for_each(|name| series.entry(name).or_default().push(index));
        }
        for folders in series.into_values().filter(|folders| folders.len() > 1) {
            let mut members = folders.iter().flat_map(|&index| &insides[index]);
            if members.all(|it| is_unique(&it) && it.may_be_person())
                && folders.iter().any(|&index| self.answer_alike(&insides[index]))
            {
                groups.extend(folders.into_iter().filter(|&index| items[index].has_work()));
            }
        }
        groups
    }

    /// Whether two of the `members` answer the same thing, and none is named only for what it answers.
    fn answer_alike(&self, members: &[Item]) -> bool {
        let (mut parts, mut is_repeated) = (HashSet::new(), false);
        for member in members {
            for part in answered(self.lab, &member.entries) {
                if member.stem().eq_ignore_ascii_case(part) {
                    return false;
                }
                is_repeated |= !parts.insert(part);
            }
        }
        is_repeated
    }

    /// Those of a `folder`'s `members` that answer the same thing, and are not named as one
    /// person's attempts at it.
    fn rivals<'a>(&self, folder: &Item, mut members: Vec<&'a Item>) -> Vec<&'a Item> {
        let stem = |item: &Item| item.stem().to_lowercase();
        members.retain(|it| it.may_be_person() && !stem(it).starts_with(&stem(folder)));
        // `fact2.s` is another `fact.s`.
        members.sort_by_cached_key(|it| stem(it));
        members.dedup_by(|later, earlier| stem(later).starts_with(&stem(earlier)));
        if members.len() < 2 {
            return Vec::new();
        }
        let mut answerers: BTreeMap<&str, Vec<&Item>> = BTreeMap::new();
        for member in members {
            for part in answered(self.lab, &member.entries) {
                if !stem(member).starts_with(&part.to_lowercase()) {
                    answerers.entry(part).or_default().push(member);
                }
            }
        }
        answerers.into_values().max_by_key(Vec::len).unwrap_or_default()
    }

    /// The names of the students in a folder, if it were a class.
    fn members(&self, entries: &[Entry], counts_files: bool) -> Vec<String> {
        let level = Level::of(entries);
        let working: Vec<_> = level.students.iter().filter(|item| item.has_work()).collect();
        if let [only] = working[..]
            && only.is_folder
            && let inner @ [_, _, ..] = &self.members(&only.entries, counts_files)[..]
        {
            return inner.to_vec();
        }
        let is_person = |item: &&Item| {
            let may_count = counts_files || item.is_folder && item.has_work();
            may_count && !PARTS.is_match(item.stem()) && !TEACHERS.is_match(&item.name)
        };
        let is_one_students = match counts_files {
            true => self.is_one_submission(&level),
            false => level.shape == Shape::Files,
        };
        if is_one_students {
            return Vec::new();
        }
        level.students.iter().filter(is_person).map(|item| item.name.clone()).collect()
    }

    fn is_one_submission(&self, level: &Level) -> bool {
        let work = level.students.iter().flat_map(|item| &item.entries).filter(|it| it.is_work());
        level.students.iter().all(|item| !item.is_folder && item.has_work())
            && is_one_program(self.lab, work.cloned().collect())
    }

    /// What lies beside a platform's download is a submission only if it holds a program.
    pub fn sort_extras(&mut self, entries: &[Entry]) {
        let items = items(entries);
        let groups = self.groups_among_students(&items, Shape::Files);
        for (index, item) in items.into_iter().enumerate() {
            match item.has_work() && !TEACHERS.is_match(&item.name) {
                true if groups.contains(&index) => {
                    self.sort_level(Level::of(&item.entries), &format!("{}/", item.name));
                }
                true => self.class.handins.push(Handin::new(item.name, item.entries)),
                false => self.class.leave_out(item.entries, NO_STUDENTS),
            }
        }
    }

    /// A row for each folder, at the first level that has several or has files.
    pub fn sort_as_folders(&mut self, entries: &[Entry]) {
        let (folders, files): (Vec<_>, Vec<_>) =
            items(entries).into_iter().partition(|item| item.is_folder);
        self.class.leave_out(files.into_iter().flat_map(|item| item.entries), NO_STUDENTS);
        match &folders[..] {
            [only] if Level::of(&only.entries).shape == Shape::Folders => {
                self.sort_as_folders(&only.entries)
            }
            _ => {
                let handins = folders.into_iter().map(|item| Handin::new(item.name, item.entries));
                self.class.handins.extend(handins);
            }
        }
    }

    /// A row for each file, at any depth.
    pub fn sort_as_files(&mut self, entries: &[Entry]) {
        for entry in entries.iter().filter(|entry| !entry.is_folder()) {
            let name = entry.path.rsplit('/').next().unwrap_or_default();
            if !is_paper(entry) {
                let file = Entry { path: name.into(), ..entry.clone() };
                self.class.handins.push(Handin::new(&entry.path, vec![file]));
            } else {
                self.class.leave_out([entry.clone()], NO_STUDENTS);
            }
        }
    }
}
