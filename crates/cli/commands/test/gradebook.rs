//! Moodle's grading worksheet and Canvas's gradebook export, filled in to be uploaded again.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::Path;

use lab::report::Row;
use syntax::text::excerpt;
use unicode_normalization::UnicodeNormalization;

use super::class::{Handin, Shape};
use super::entry::stem_and_extension;
use super::sheet::Sheet;
use crate::files;
use crate::status::Failure;

pub struct Gradebook {
    sheet: Sheet,
    platform: Shape,
    /// Where the scores go.
    column: usize,
    /// Of 0 points, if the sheet has no scale.
    maximum: Maximum,
    students: Vec<Student>,
}

struct Student {
    /// Of the sheet.
    line: usize,
    name: String,
    id: String,
    /// The cells that may name a Moodle team, which hands in for all its members.
    teams: Vec<String>,
    /// What a file or a folder of this student's may be called, as [`key`] makes it.
    keys: Vec<String>,
    is_late: bool,
}

/// A name without its case and punctuation. macOS spells an accent as a character of its own.
fn key(name: &str) -> String {
    name.nfc().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// "Lovelace, Ada" and "Ada Lovelace" in both orders, and an address with and without its domain.
fn keys(cell: &str) -> Vec<String> {
    let swapped =
        cell.split_once(',').or(cell.rsplit_once(' ')).map(|(one, other)| key(other) + &key(one));
    let user = cell.split_once('@').map(|(user, _)| key(user));
    [Some(key(cell)), swapped, user].into_iter().flatten().filter(|it| !it.is_empty()).collect()
}

/// Full marks, as a sheet writes them.
struct Maximum {
    points: f64,
    decimal_mark: char,
}

impl Maximum {
    /// The last mark is the decimal one, since both platforms write two decimals.
    fn read(cell: &str) -> Result<Self, String> {
        let decimal_mark = cell.chars().rfind(|&it| it == '.' || it == ',').unwrap_or('.');
        let (whole, fraction) = cell.rsplit_once(decimal_mark).unwrap_or((cell, "0"));
        let whole = whole.replace(|it: char| it == '.' || it == ',' || it.is_whitespace(), "");
        match format!("{whole}.{fraction}").parse() {
            Ok(points @ 0.0..=f64::MAX) if !cell.is_empty() => Ok(Self { points, decimal_mark }),
            _ => Err(format!("its maximum grade, `{}`, is no number", excerpt(cell, 100))),
        }
    }
}

impl Gradebook {
    /// `wanted` is the heading of the column to fill, or part of it. `lab` is the lab's name.
    pub fn read(path: &Path, wanted: Option<&str>, lab: &str) -> Result<Self, Failure> {
        const MOST_BYTES: u64 = 64 << 20;
        let mut bytes = Vec::new();
        let read = files::open(path).and_then(|it| it.take(MOST_BYTES + 1).read_to_end(&mut bytes));
        let sheet = read.and_then(|length| match length as u64 > MOST_BYTES {
            true => {
                Err(io::Error::other(format!("it is over the limit of {} MiB", MOST_BYTES >> 20)))
            }
            false => Sheet::parse(&bytes),
        });
        let sheet = sheet.map_err(|error| Failure::file("read", path, error))?;
        let is_canvas =
            ["student", "lastname"].iter().any(|it| key(&sheet.cell(0, 0)).contains(it))
                && sheet.column("ID").is_some();
        let book =
            if is_canvas { Self::canvas(sheet, wanted, lab) } else { Self::moodle(sheet, wanted) };
        book.map_err(|why| Failure::file("fill in", path, why))
    }

    /// Students are known by the column `ID`, and an assignment's heading ends in its number. A line
    /// above the students has the points that are possible.
    fn canvas(sheet: Sheet, wanted: Option<&str>, lab: &str) -> Result<Self, String> {
        let id_column = sheet.column("ID").unwrap_or(1);
        let points = sheet.body().find(|&line| key(&sheet.cell(line, 0)) == "pointspossible");
        let points_of = |column| points.map(|line| sheet.cell(line, column)).unwrap_or_default();
        let is_assignment = |&column: &usize| {
            let heading = sheet.cell(0, column);
            let id = heading.strip_suffix(')').and_then(|it| it.rsplit_once('('));
            id.is_some_and(|(_, id)| id.parse::<u64>().is_ok())
                && !points_of(column).contains("read only")
        };
        let assignments: Vec<_> = sheet.columns().filter(is_assignment).collect();
        let column = match (wanted, &assignments[..]) {
            (_, []) => return Err("no heading is an assignment's, as `Lab 3 (42)` is".into()),
            (None, &[only]) => only,
            _ => choose(&sheet, &assignments, wanted.unwrap_or(lab), wanted.is_some())?,
        };
        let identities: Vec<_> = ["ID", "SIS User ID", "SIS Login ID"]
            .iter()
            .filter_map(|it| sheet.column(it))
            .collect();
        let student = |line| {
            let names: Vec<_> = (0..id_column).map(|column| sheet.cell(line, column)).collect();
            let name = names.join(", ");
            let others = identities.iter().flat_map(|&column| keys(&sheet.cell(line, column)));
            let keys = others.chain(keys(&name)).collect();
            Student {
                line,
                name,
                id: sheet.cell(line, id_column),
                teams: Vec::new(),
                keys,
                is_late: false,
            }
        };
        let students = sheet.body().map(student).filter(|it| !it.id.is_empty()).collect();
        let possible = points_of(column);
        let maximum = Maximum::read(if possible.is_empty() { "0" } else { &possible })?;
        Ok(Self { platform: Shape::Canvas, column, maximum, students, sheet })
    }

    /// Its headings are in the teacher's language, but its order is fixed: "Participant 123" comes
    /// first, and the grade comes just before the maximum, which has two decimals.
    fn moodle(sheet: Sheet, wanted: Option<&str>) -> Result<Self, String> {
        let id_of = |line| {
            let cell = sheet.cell(line, 0);
            let word = cell.trim_end_matches(|it: char| it.is_ascii_digit());
            (!word.is_empty() && word.len() < cell.len()).then(|| cell[word.len()..].to_owned())
        };
        let lines: Vec<_> = sheet.body().filter(|&line| !sheet.cell(line, 0).is_empty()).collect();
        let is_maximum = |&column: &usize| {
            let first = sheet.cell(lines[0], column);
            Maximum::read(&first).is_ok_and(|it| it.points > 0.0)
                && first.contains(['.', ','])
                && lines.iter().all(|&line| sheet.cell(line, column) == first)
        };
        let stranger = lines.iter().find(|&&line| id_of(line).is_none());
        if lines.is_empty() || stranger.is_some() {
            let why = stranger.map_or("it has no students".into(), |&line| {
                let cell = excerpt(&sheet.cell(line, 0), 100);
                format!("row {} starts with `{cell}`, not as `Participant 7` does", line + 1)
            });
            return Err(format!(
                "it is neither Moodle's grading worksheet nor Canvas's gradebook export: {why}
help: give the sheet as it was downloaded, with its headings in the first row"
            ));
        }
        let maximum_column =
            sheet.column("Maximum grade").or_else(|| sheet.columns().rfind(is_maximum));
        let column = match (wanted, sheet.column("Grade"), maximum_column) {
            (Some(wanted), ..) => choose(&sheet, &Vec::from_iter(sheet.columns()), wanted, true)?,
            (None, Some(grade), Some(_)) => grade,
            (None, None, Some(maximum @ 2..)) => maximum - 1,
            _ => {
                return Err(
                    "it has no maximum grade; set the assignment to be graded in points".into()
                );
            }
        };
        let maximum = maximum_column.map_or("0".into(), |column| sheet.cell(lines[0], column));
        let maximum = Maximum::read(&maximum)?;
        let student = |&line: &usize| {
            let is_blind = sheet.column("Status") == Some(1);
            let status =
                sheet.column("Status").map_or(String::new(), |column| sheet.cell(line, column));
            Student {
                line,
                name: sheet.cell(line, if is_blind { 0 } else { 1 }),
                id: id_of(line).unwrap_or_default(),
                teams: (2..column).map(|column| key(&sheet.cell(line, column))).collect(),
                keys: (1..column).flat_map(|column| keys(&sheet.cell(line, column))).collect(),
                is_late: status.split(' ').any(|word| word == "late"),
            }
        };
        let students = lines.iter().map(student).collect();
        Ok(Self { platform: Shape::Moodle, column, maximum, students, sheet })
    }

    /// Refuses a class that no sheet can take.
    pub fn admit(class: &[Handin]) -> Result<(), Failure> {
        if !class.iter().any(Handin::is_anonymous_on_canvas) {
            return Ok(());
        }
        Err(Failure::usage(
            "these submissions are anonymous: Canvas's export does not say whose they are, and Canvas takes no upload for an anonymous assignment until its grades are posted
help: enter the scores from `--format csv` in SpeedGrader, or switch anonymous grading off and download the submissions again",
        ))
    }

    /// Fills in the scores of `rows`, which came from `platforms`, and marks those that the sheet
    /// calls late. Gives notes on whoever is on one side only.
    pub fn fill(&mut self, rows: &mut [Row], platforms: &[Option<Shape>]) -> Vec<String> {
        let (mut claims, mut notes) = (vec![Vec::new(); self.students.len()], Vec::new());
        let index = Index::new(&self.students);
        for (at, (row, &platform)) in rows.iter().zip(platforms).enumerate() {
            let owners = index.owners(row, platform == Some(self.platform));
            if owners.is_empty() {
                notes.push(format!("`{}` matches no one in the gradebook", row.grade.name));
            }
            owners.into_iter().for_each(|student| claims[student].push(at));
        }
        for (student, claims) in self.students.iter().zip(claims) {
            let old = self.sheet.cell(student.line, self.column);
            let why = match claims[..] {
                [] => "has no submission",
                [_] if old.eq_ignore_ascii_case("EX") => "is excused",
                [at] => {
                    rows[at].is_late |= student.is_late;
                    let score = self.score(&rows[at]);
                    self.sheet.set(student.line, self.column, score);
                    continue;
                }
                _ => "has several submissions",
            };
            notes.push(format!(
                "`{}` {why}, so that cell is as it was",
                excerpt(&student.name, 100)
            ));
        }
        let heading = excerpt(&self.sheet.cell(0, self.column), 100);
        let scale = match self.maximum.points {
            0.0 => "in the lab's own points, as the sheet gives no maximum".into(),
            points => format!("out of {points}"),
        };
        notes.push(format!("the scores are in the column `{heading}`, {scale}"));
        notes
    }

    fn score(&self, row: &Row) -> String {
        let (score, most) = (row.grade.score.as_f64(), row.grade.max_score.as_f64());
        let Maximum { points, decimal_mark } = self.maximum;
        let scaled = if points > 0.0 && most > 0.0 { score / most * points } else { score };
        format!("{scaled:.2}").replace('.', &decimal_mark.to_string())
    }

    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        self.sheet.to_bytes()
    }
}

/// The one of `columns` that is headed `name`, with or without Canvas's number after it, or else
/// the only one that has it as a part, if `may_be_part`.
fn choose(
    sheet: &Sheet,
    columns: &[usize],
    name: &str,
    may_be_part: bool,
) -> Result<usize, String> {
    let headings = || columns.iter().map(|&column| (column, sheet.cell(0, column)));
    let matching = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
        headings().filter(|(_, heading)| test(heading)).map(|(column, _)| column).collect()
    };
    let is_titled = |heading: &str| {
        let title = heading.rsplit_once(" (").map_or(heading, |(title, _)| title);
        key(heading) == key(name) || key(title) == key(name)
    };
    let has_part =
        |heading: &str| may_be_part && heading.to_lowercase().contains(&name.to_lowercase());
    match (&matching(&is_titled)[..], &matching(&has_part)[..]) {
        (&[column], _) | ([], &[column]) => Ok(column),
        _ => {
            let names: Vec<_> = headings().map(|(_, heading)| heading).collect();
            let names = excerpt(&names.join("`, `"), 1000);
            Err(format!("say with `--column` which of these is the lab's: `{names}`"))
        }
    }
}

/// The positions of students, by what they are known by.
#[derive(Default)]
struct Index<'a> {
    by_id: HashMap<&'a str, usize>,
    by_team: HashMap<&'a str, Vec<usize>>,
    by_key: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn new(students: &'a [Student]) -> Self {
        let mut index = Self::default();
        for (at, student) in students.iter().enumerate() {
            index.by_id.insert(&student.id, at);
            for team in student.teams.iter().filter(|team| !team.is_empty()) {
                index.by_team.entry(team).or_default().push(at);
            }
            for key in &student.keys {
                let known = index.by_key.entry(key).or_default();
                known.extend((known.last() != Some(&at)).then_some(at));
            }
        }
        index
    }

    /// Whose `row` is. With `has_same_ids`, it came from the platform that the sheet did.
    fn owners(&self, row: &Row, has_same_ids: bool) -> Vec<usize> {
        let name = row.grade.name.rsplit(['/', '\\']).next().unwrap_or_default();
        // A team's number is no participant's, even where the two are equal.
        if let Some(members) = self.by_team.get(key(name).as_str()) {
            return members.clone();
        }
        if let Some(id) = row.grade.id.as_deref().filter(|_| has_same_ids) {
            return self.by_id.get(id).copied().into_iter().collect();
        }
        let stem = stem_and_extension(name).0;
        match [name, stem].iter().find_map(|it| self.by_key.get(key(it).as_str())) {
            Some(only) if only.len() == 1 => only.clone(),
            _ => Vec::new(),
        }
    }
}
