//! A lab as a student has it.
//!
//! Whatever is opened, even a teacher's whole folder, only the student's copy and the files that it
//! needs are handed to the page. So nothing else can be shown, stored or put into a link.

use lab::Lab;
use serde::Serialize;
use suite::{ISAS, Isa};
use syntax::Source;

use super::lab_files::{LabFiles, base_name, is_lab};
use super::language::C;
use super::problem::Refusal;
use super::work::menu_title;
use crate::heading::TextFile;

const STARTER: &str = "starter";
const INSTRUCTIONS: &str = "README.md";
const COMMAND_LINE_HEADING: &str = "## On the command line";

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Handout {
    name: String,
    instructions: String,
    cases: Vec<String>,
    /// At least one for each machine that the lab accepts.
    starters: Vec<Starter>,
    /// Opening these gives this handout again.
    files: Vec<TextFile>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Starter {
    /// What a student picks it by.
    title: String,
    language: &'static str,
    text: String,
}

impl Handout {
    pub fn new(opened: &[TextFile]) -> Result<Self, Refusal> {
        // Their starters and handouts have the same names, and would be taken for each other's.
        let labs: Vec<_> = opened.iter().filter(|file| is_lab(file)).collect();
        if let [first, second, ..] = labs[..] {
            let message = format!(
                "error: `{}` and `{}` are both labs; open the files of one lab at a time",
                first.name, second.name
            );
            return Err(Refusal::saying(&message));
        }
        let copy = LabFiles::new(opened).read()?.student_copy(&[]);
        let mut all = vec![TextFile { name: "lab.toml".into(), text: copy }];
        all.extend(opened.iter().filter(|file| !is_lab(file)).cloned());

        let files = LabFiles::new(&all);
        let lab = files.read()?;
        let starters = starters(&lab, &all, &files);
        let is_instructions =
            |it: &TextFile| base_name(&it.name).eq_ignore_ascii_case(INSTRUCTIONS);
        let mut kept = Vec::new();
        for (position, file) in all.iter().enumerate() {
            let is_needed = position == 0 || files.was_opened(position);
            if is_needed || is_starter(file) || is_instructions(file) {
                kept.push(file.clone());
            }
        }
        let instructions = kept.iter().find(|file| is_instructions(file));
        Ok(Self {
            name: lab.name.clone(),
            instructions: instructions
                .map(|file| without_command_line(&file.text))
                .unwrap_or_default(),
            cases: lab.cases.iter().map(|case| case.name.clone()).collect(),
            starters,
            files: kept,
        })
    }
}

/// One handout serves both ways of working, and the page has buttons for what this section tells.
fn without_command_line(markdown: &str) -> String {
    let mut kept = String::new();
    let mut is_left_out = false;
    for line in markdown.split_inclusive('\n') {
        if line.starts_with("## ") {
            is_left_out = line.trim_end().eq_ignore_ascii_case(COMMAND_LINE_HEADING);
        }
        if !is_left_out {
            kept += line;
        }
    }
    kept
}

fn is_starter(file: &TextFile) -> bool {
    base_name(&file.name).starts_with(STARTER)
}

/// A machine that has no starter gets an empty one.
fn starters(lab: &Lab, all: &[TextFile], files: &LabFiles) -> Vec<Starter> {
    let offered = all.iter().filter(|it| is_starter(it));
    let offered: Vec<_> = offered.filter_map(|file| StarterFile::new(file, lab, files)).collect();
    let is_accepted = |isa: &&Isa| lab.conventions.iter().any(|it| std::ptr::eq(it.isa, *isa));
    let machines = ISAS.iter().filter(is_accepted);
    let mut languages: Vec<_> = machines.map(|isa| (isa.backend.name, menu_title(isa))).collect();
    if lab.accepts_c {
        languages.push((C, "C".into()));
    }
    let mut starters = Vec::new();
    for (language, title) in languages {
        let own: Vec<_> = offered.iter().filter(|it| it.language == language).collect();
        if own.is_empty() {
            starters.push(Starter { title: title.clone(), language, text: String::new() });
        }
        for starter in &own {
            let title = format!("{title} {}", starter.distinction(&own)).trim_end().into();
            starters.push(Starter { title, language, text: starter.file.text.clone() });
        }
    }
    starters
}

struct StarterFile<'a> {
    file: &'a TextFile,
    language: &'static str,
    /// None for C, and for a starter that does not assemble yet.
    convention: Option<&'static str>,
}

impl<'a> StarterFile<'a> {
    fn new(file: &'a TextFile, lab: &Lab, files: &LabFiles) -> Option<Self> {
        if suite::is_c(&file.name) {
            return Some(Self { file, language: C, convention: None });
        }
        let source = [Source::new(&file.name, &file.text)];
        let (language, convention) = match lab.assemble(&source, files) {
            Ok(readings) => (readings[0].backend().name, Some(readings[0].convention().name)),
            Err(_) => (Isa::of_sources(&source)?.backend.name, None),
        };
        Some(Self { file, language, convention })
    }

    /// What tells it from the other starters for its machine: `o32`, or else `part2`.
    fn distinction(&self, all: &[&Self]) -> &str {
        let alike = all.iter().filter(|other| other.convention == self.convention).count();
        let name = base_name(&self.file.name);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let (whole, prefix) = match self.convention {
            _ if all.len() == 1 => return "",
            Some(convention) if alike == 1 => (convention, self.language),
            _ => (stem, STARTER),
        };
        whole.trim_start_matches(prefix).trim_start_matches(['-', '_'])
    }
}
