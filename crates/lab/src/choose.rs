//! Which of a student's files are the program. Each step passes over some files, as a teacher
//! would, unless that would leave none.

use std::collections::HashSet;

use machine::Flow;
use suite::{Isa, LoadError, Loaded};
use syntax::{Source, Style, text};

use crate::files::{file_name, is_code, is_include, is_later, may_be_source, stem};
use crate::{File, Lab, Problem, Submission, View};

const MOST_CANDIDATES: usize = 20;
const PROSE_NAMES: &[&str] = &["readme", "license", "licence", "notes", "report", "makefile"];
/// In the name or the text of a file that has not been filled in.
const SIGNS_OF_A_STUB: &[&str] = &["starter", "template", "skeleton", "todo", "your code"];

/// The files that are graded, and their program under each convention that may be meant.
pub(crate) struct Chosen {
    pub files: Vec<Source>,
    pub readings: Vec<Loaded>,
}

/// A file that could be the program, and what comes of assembling it alone.
struct Candidate<'a> {
    path: &'a str,
    source: &'a Source,
    alone: Result<Vec<Loaded>, LoadError>,
}

impl Lab {
    pub(crate) fn choose(&self, submission: &Submission, style: Style) -> Result<Chosen, Problem> {
        let assemble = |files: Vec<Source>| {
            self.assemble(&files, submission).map(|readings| Chosen { files, readings })
        };
        let candidate = |(path, source): (_, _)| Candidate {
            path,
            source,
            alone: self.assemble(std::slice::from_ref(source), submission),
        };
        let mut all: Vec<_> = self.usable_files(submission)?.into_iter().map(candidate).collect();
        let everything: Vec<_> = all.iter().map(|it| it.source).collect();
        if all.len() > 1 {
            self.pass_over(&mut all, submission);
        }

        // Files that need each other, or that each have some of the functions, are one program.
        all.sort_by_key(|it| it.alone.is_ok());
        let mut defined = all.iter().flat_map(|it| self.defined_in(it));
        let (is_split, mut seen) =
            (all.iter().all(|it| self.defined_in(it).next().is_some()), HashSet::new());
        let is_split = is_split && defined.all(|name| seen.insert(name));
        drop(defined);
        if all.len() > 1
            && (is_split || all[0].alone.is_err())
            && let Ok(together) = assemble(all.iter().map(|it| it.source.clone()).collect())
        {
            return Ok(together);
        }
        narrow(&mut all, |it| it.alone.is_ok());
        if all.len() > 1 {
            return Err(ambiguity(&all));
        }
        let Candidate { source, alone, .. } = all.remove(0);
        let error = match alone {
            Ok(readings) => return Ok(Chosen { files: vec![source.clone()], readings }),
            Err(error) => error,
        };
        // What it lacks may be in files that were passed over: in one of them, or in all.
        let others: Vec<_> =
            everything.into_iter().filter(|it| !std::ptr::eq(*it, source)).collect();
        let with = |others: &[&Source]| {
            assemble([&source].into_iter().chain(others).map(|&it| it.clone()).collect()).ok()
        };
        let completed = others.chunks(1).find_map(with);
        let completed = completed.or_else(|| with(&others).filter(|_| others.len() > 1));
        completed.ok_or_else(|| Problem::of_load(error, style))
    }

    fn pass_over(&self, all: &mut Vec<Candidate>, submission: &Submission) {
        // A stub yields only to another answer: it may itself be one that is wrong.
        let stubs: Vec<_> =
            all.iter().filter(|it| self.is_stub(it, submission)).map(|it| it.source).collect();
        let is_stub = |it: &Candidate| stubs.iter().any(|stub| std::ptr::eq(*stub, it.source));
        let is_answer = |it: &Candidate| self.defined_in(it).next().is_some();
        if all.iter().any(|it| !is_stub(it) && is_answer(it))
            || self.functions_asked().next().is_none()
        {
            narrow(all, |it| !is_stub(it));
        }
        if let Some(preferred) = &self.preferred_file {
            narrow(all, |it| stem(it.path).eq_ignore_ascii_case(stem(preferred)));
            narrow(all, |it| file_name(it.path).eq_ignore_ascii_case(file_name(preferred)));
            narrow(all, |it| it.path == preferred);
        }
        narrow(all, is_answer);
        self.drop_outdated(all);
        // A driver may include the file that it tests, and a program its own parts.
        let included: Vec<_> = all.iter().flat_map(Candidate::included).collect();
        let is_included = |it: &Candidate| included.iter().any(|name| name == it.source.name());
        let count = |it: &Candidate| self.defined_in(it).count();
        let most = all.iter().map(count).max().unwrap_or(0);
        narrow(all, |it| !is_included(it) || most > 0 && it.alone.is_ok() && count(it) == most);
        narrow(all, |it| {
            most == 0
                || it.included().is_empty()
                || self.functions_asked().any(|name| defines(it.source, name))
        });
        narrow(all, |it| is_code(it.path));
        if self.functions_asked().next().is_none() {
            narrow(all, |it| {
                it.alone.is_err() || defines(it.source, "main") || defines(it.source, "__start")
            });
        }
    }

    /// An earlier version is not the answer, even if the later one does not assemble.
    fn drop_outdated(&self, all: &mut Vec<Candidate>) {
        let replaces = |later: &Candidate, earlier: &Candidate| {
            is_later(later.path, earlier.path)
                && self.answered_in(later.source).is_superset(&self.answered_in(earlier.source))
        };
        let outdated = all.iter().filter(|it| all.iter().any(|other| replaces(other, it)));
        let outdated: Vec<_> = outdated.map(|it| it.source).collect();
        narrow(all, |it| !outdated.iter().any(|source| std::ptr::eq(*source, it.source)));
    }

    /// The different texts that could be the program, with their paths. There is at least one.
    fn usable_files<'a>(
        &self,
        submission: &'a Submission,
    ) -> Result<Vec<(&'a str, &'a Source)>, Problem> {
        let refusal = |message| Err(Problem::plain("submission", message));
        let has_text = |file: &File, test: &dyn Fn(&Source) -> bool| file.usable().is_ok_and(test);
        let is_preferred = |file: &File| self.prefers(&file.path);
        let may_answer = |file: &File| {
            is_preferred(file)
                || has_text(file, &|source| {
                    self.functions_asked().any(|name| defines(source, name))
                })
        };
        let mut files: Vec<&File> = submission.files.iter().collect();
        narrow(&mut files, |file| may_be_source(&file.path));
        narrow(&mut files, |file| is_code(&file.path) || !is_prose(&file.path));
        narrow(&mut files, |file| is_code(&file.path) || !is_include(&file.path));
        narrow(&mut files, |file| is_preferred(file) || !self.is_copy_of_given(file));
        narrow(&mut files, |file| self.accepts_file(&file.path));
        let is_starter =
            |source: &Source| self.starters.iter().any(|it| has_same_words(it, source));
        if files.len() > 1 && files.iter().all(|file| has_text(file, &is_starter)) {
            return refusal("it holds only the starters, unchanged".into());
        }
        // Beside nothing but its driver, a starter is still what has been handed in.
        let is_driver = |source: &Source| {
            self.answered_in(source).is_empty()
                && self.functions_asked().any(|name| mentions(source, name))
        };
        if !files.iter().all(|file| has_text(file, &is_starter) || has_text(file, &is_driver)) {
            narrow(&mut files, |file| !has_text(file, &is_starter));
        }
        narrow(&mut files, |file| is_code(&file.path) || may_answer(file));
        narrow(&mut files, |file| file.usable().is_ok());
        if files.len() > MOST_CANDIDATES {
            narrow(&mut files, |file| may_answer(file));
        }
        files.sort_by_key(|file| !is_preferred(file));

        let mut usable: Vec<(&str, &Source)> = Vec::new();
        for file in files {
            let name = text::excerpt(&file.path, 80);
            match file.usable() {
                Err(why) => return refusal(format!("`{name}` {why}")),
                Ok(_) if suite::is_c(&file.path) && !self.accepts_c => {
                    return refusal(format!("`{name}` is C, and this lab asks for assembly"));
                }
                Ok(source) if usable.iter().any(|(_, known)| known.text() == source.text()) => {}
                Ok(_) if usable.len() == MOST_CANDIDATES => {
                    return refusal(format!(
                        "it has over {MOST_CANDIDATES} source files, the limit"
                    ));
                }
                Ok(source) => usable.push((&file.path, source)),
            }
        }
        if usable.is_empty() { refusal("the submission is empty".into()) } else { Ok(usable) }
    }

    /// What `file` seems to answer, whether or not it assembles: some of the lab's functions, or
    /// else the whole program.
    pub fn answered_by(&self, file: &File) -> HashSet<&str> {
        let is_starter = |source| self.starters.iter().any(|it| has_same_words(it, source));
        let own = file.usable().ok().filter(|it| !is_starter(it) && !self.is_copy_of_given(file));
        own.map(|source| self.answered_in(source)).unwrap_or_default()
    }

    /// The files that could be taken for the answer. Where the lab asks for a whole program by its
    /// `file`, and gets it, the programs under other names are for other exercises.
    pub fn answers_in<'a>(&self, submission: &'a Submission) -> Vec<&'a File> {
        let mut files: Vec<_> =
            submission.files.iter().filter(|file| !self.answered_by(file).is_empty()).collect();
        if let Some(preferred) = &self.preferred_file
            && self.functions_asked().next().is_none()
            && files.iter().any(|file| stem(&file.path).eq_ignore_ascii_case(stem(preferred)))
        {
            let wanted = stem(preferred).to_lowercase();
            files.retain(|file| stem(&file.path).to_lowercase().contains(&wanted));
        }
        files
    }

    fn answered_in(&self, source: &Source) -> HashSet<&str> {
        if self.functions_asked().next().is_some() {
            return self.functions_asked().filter(|name| defines(source, name)).collect();
        }
        let main = defines(source, "main").then_some("main");
        main.into_iter().chain(is_code(source.name()).then_some("a program")).collect()
    }

    fn prefers(&self, path: &str) -> bool {
        self.preferred_file.as_ref().is_some_and(|it| file_name(it) == file_name(path))
    }

    fn accepts_file(&self, path: &str) -> bool {
        match Isa::of_file(path) {
            Some(_) => self.conventions.iter().any(|it| it.isa.takes(path)),
            None => self.accepts_c || !suite::is_c(path),
        }
    }

    fn is_copy_of_given(&self, file: &File) -> bool {
        self.given.all().any(|given| {
            let has_its_name = file_name(given.name()).eq_ignore_ascii_case(file_name(&file.path));
            file.usable().is_ok_and(|source| {
                has_same_words(given, source)
                    || has_its_name && !self.functions_asked().any(|name| defines(source, name))
            })
        })
    }

    /// The functions that the students are to write.
    fn functions_asked(&self) -> impl Iterator<Item = &str> {
        let called = self.cases.iter().filter_map(|case| Some(&case.call.as_ref()?.function));
        let mut seen = HashSet::new();
        let names = called.chain(&self.given.wanted).chain(&self.rules.macros);
        let names = names.map(String::as_str).filter(move |name| seen.insert(*name));
        names.filter(|name| !self.given.all().any(|given| defines(given, name)))
    }

    /// Those of them that it has, or might have once it assembles.
    fn defined_in<'a>(&'a self, candidate: &'a Candidate) -> impl Iterator<Item = &'a str> {
        self.functions_asked().filter(|name| match &candidate.alone {
            Ok(readings) if self.rules.macros.is_empty() => {
                readings[0].outline.entry_of(name).is_some()
            }
            _ => defines(candidate.source, name),
        })
    }

    /// Whether the lab's functions, or else the whole program, decide or call anything.
    fn has_attempt(&self, program: &Loaded) -> bool {
        let listing = program.listing();
        let entries = self.functions_asked().filter_map(|name| program.outline.entry_of(name));
        let mut code: Vec<_> = entries.flat_map(|entry| listing.body(entry)).collect();
        if self.functions_asked().next().is_none() {
            code.extend(0..listing.instructions.len());
        }
        let mut flows = code.into_iter().map(|index| listing.instructions[index].flow);
        flows.any(|flow| matches!(flow, Flow::Branch(_) | Flow::Call(_)))
    }

    /// A starter that the lab does not know says what it is, and passes nothing.
    fn is_stub(&self, candidate: &Candidate, submission: &Submission) -> bool {
        let text =
            format!("{} {}", file_name(candidate.path), candidate.source.text()).to_lowercase();
        let Ok(readings) = &candidate.alone else { return false };
        if self.prefers(candidate.path) && self.has_attempt(&readings[0]) {
            return false;
        }
        SIGNS_OF_A_STUB.iter().any(|sign| text.contains(sign)) && {
            let chosen =
                Chosen { files: vec![candidate.source.clone()], readings: readings.clone() };
            !self.best(&chosen, submission, View::STUDENT).cases.iter().any(|case| case.passed)
        }
    }
}

impl Candidate<'_> {
    /// The names of the other files that assembling it has read.
    fn included(&self) -> Vec<String> {
        let sources = match &self.alone {
            Ok(readings) => readings[0].sources(),
            Err(LoadError::Rejected { sources, .. }) => sources,
            Err(LoadError::Usage(_)) => return Vec::new(),
        };
        let names = sources.ids().map(|id| sources.file(id).name());
        let later = names.skip_while(|&name| name != self.source.name()).skip(1);
        later.filter(|&name| name != self.source.name()).map(Into::into).collect()
    }
}

/// Keeps those that pass the `test`, unless none does.
fn narrow<T>(all: &mut Vec<T>, test: impl Fn(&T) -> bool) {
    let passes: Vec<_> = all.iter().map(test).collect();
    if passes.contains(&true) {
        let mut passes = passes.into_iter();
        all.retain(|_| passes.next() == Some(true));
    }
}

fn is_prose(path: &str) -> bool {
    PROSE_NAMES.iter().any(|name| stem(path).to_lowercase().contains(name))
}

fn has_same_words(one: &Source, other: &Source) -> bool {
    one.text().split_whitespace().eq(other.text().split_whitespace())
}

fn mentions(source: &Source, name: &str) -> bool {
    let mut words = source.text().split(|it: char| !it.is_alphanumeric() && it != '_');
    words.any(|word| word.eq_ignore_ascii_case(name))
}

/// Whether a line looks like the start of the function or macro `name`, on any machine or in C.
pub(crate) fn defines(source: &Source, name: &str) -> bool {
    let is_c = suite::is_c(source.name());
    source.text().lines().any(|line| {
        let mut words =
            line.split(|it| text::is_blank(it) || it == '*').filter(|it| !it.is_empty());
        let is_it = |word: &str, end| {
            word.split(end).next().is_some_and(|it| it.eq_ignore_ascii_case(name))
        };
        let Some(first) = words.next() else { return false };
        if is_c {
            let is_head = !line.starts_with(text::is_blank) && !line.trim_end().ends_with(");");
            return is_head && words.take(4).any(|word| is_it(word, '('));
        }
        let is_keyword = ["function", "label", "macro", "routine"]
            .iter()
            .any(|it| first.eq_ignore_ascii_case(it));
        // A TTK-91 label has no colon, but an instruction follows it.
        let has_bare_labels =
            Isa::of_file(source.name()).is_some_and(|isa| isa.backend.name == "ttk91");
        match words.next() {
            Some(second) if is_keyword => is_it(second, ':'),
            second => {
                is_it(first, ':')
                    && (first.contains(':')
                        || has_bare_labels
                        || second.is_some_and(|it| it.starts_with(':')))
            }
        }
    })
}

fn ambiguity(candidates: &[Candidate]) -> Problem {
    let is_shared = |path: &str| candidates.iter().filter(|it| it.path == path).count() > 1;
    // Names that differ often differ at the end.
    let name = |it: &Candidate| {
        let name = if is_shared(it.path) { it.source.name() } else { it.path };
        let start = name.char_indices().rev().nth(100).map_or(0, |(index, _)| index);
        format!("{}{}", if start > 0 { "…" } else { "" }, &name[start..])
    };
    let mut names: Vec<_> = candidates.iter().map(name).collect();
    names.sort_unstable();
    Problem::plain(
        "ambiguous",
        format!("it is ambiguous which file to grade: `{}`", names.join("` or `")),
    )
}
