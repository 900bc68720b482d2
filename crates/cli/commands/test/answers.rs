//! What the lab makes of some files, where their names do not tell whose they are or which counts.

use std::collections::HashSet;

use lab::{File, Grade, Lab, Submission, View};
use suite::LoadError;
use syntax::text::excerpt;

use super::contents;
use super::entry::Entry;

/// The parts of the lab that these files have an answer to, right or wrong.
pub fn answered<'a>(lab: &'a Lab, entries: &[Entry]) -> HashSet<&'a str> {
    let files = contents::read(entries.to_vec(), true).unwrap_or_default();
    files.iter().flat_map(|file| lab.answered_by(file)).collect()
}

/// What a source has between double quotes, as it has the names that it includes. In lower case.
pub fn quoted_names(text: &str) -> Vec<String> {
    text.lines().filter_map(|line| line.split('"').nth(1)).map(str::to_lowercase).collect()
}

/// A note for each answer in the `submission` that had no part in its `grade`.
pub fn not_graded(lab: &Lab, submission: &Submission, grade: &Grade) -> Vec<String> {
    const MOST_ASSEMBLED: usize = 20;
    let quoted = |file: &File| file.source.as_ref().map(|it| quoted_names(it.text())).ok();
    let last_part = |path: &str| path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase();
    let shown = |file: &File| format!("`{}`", excerpt(&file.path, 200));
    let is_graded = |file: &&File| {
        file.source.as_ref().is_ok_and(|it| grade.files.iter().any(|name| name == it.name()))
    };
    let graded: Vec<_> = submission.files.iter().filter(is_graded).collect();
    let included = graded.iter().filter_map(|file| quoted(file)).flatten();
    let included: HashSet<_> = included.map(|path| last_part(&path)).collect();
    let mut others = lab.answers_in(submission);
    others.retain(|file| !is_graded(file) && !included.contains(&last_part(&file.path)));

    if graded.is_empty() {
        let names: Vec<_> = others.into_iter().map(shown).collect();
        let note = format!("it holds several answers: {}", names.join(", "));
        return if names.len() > 1 { vec![note] } else { Vec::new() };
    }
    let graded = graded.into_iter().map(shown).collect::<Vec<_>>().join(" and ");
    let note = |(index, file): (usize, &File)| {
        let source = file.source.as_ref().ok().filter(|_| index < MOST_ASSEMBLED);
        let why = match source.map(|it| lab.assemble(std::slice::from_ref(it), submission)) {
            Some(Err(LoadError::Rejected { errors, .. })) if !errors.is_empty() => {
                format!("does not assemble: {}", excerpt(&errors[0].message, 200))
            }
            _ => "is another answer".into(),
        };
        format!("graded {graded}, and not {}, which {why}", shown(file))
    };
    others.into_iter().enumerate().map(note).collect()
}

/// Whether some file needs the others, and no two are answers in their own right.
pub fn is_one_program(lab: &Lab, entries: Vec<Entry>) -> bool {
    const MOST_FILES: usize = 4;
    if !(2..=MOST_FILES).contains(&entries.len()) || entries.iter().any(Entry::is_archive) {
        return false;
    }
    let Ok(files) = contents::read(entries, true) else { return false };
    let sources: Result<Vec<_>, _> = files.iter().map(|file| file.source.clone()).collect();
    let Ok(sources) = sources else { return false };
    let whole = Submission { name: String::new(), id: None, files };
    let mut is_linked = false;
    for source in sources.chunks(1) {
        is_linked |= match lab.assemble(source, &whole) {
            Ok(readings) => {
                let read = readings[0].sources();
                sources.iter().all(|it| read.ids().any(|id| read.file(id).name() == it.name()))
            }
            Err(_) => lab.assemble(&sources, &whole).is_ok(),
        };
    }
    let scores = |source: &&syntax::Source| {
        lab.grade(&Submission::of((*source).clone()), View::STUDENT).score > lab::Points::ZERO
    };
    is_linked && sources.iter().filter(scores).count() <= 1
}
