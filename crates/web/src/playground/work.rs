//! What the user has typed and chosen, and the program that comes of it.

use lab::CaseHost;
use machine::{Convention, Options};
use serde::Deserialize;
use suite::{CheckedRun, Isa, Loaded, Settings};
use syntax::{FileId, Source, Sources};

use super::answer::Answer;
use super::language::{self, extension_of};
use super::problem::{Problem, Refusal};
use super::results::CaseResult;
use crate::heading::TextFile;

const OWN_CONVENTION: &str = "own";
const CONVENTION_FILE: &str = "convention.toml";

#[derive(Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Work {
    pub text: String,
    /// `c` or a machine.
    pub language: String,
    /// A built-in one, or `own`. Empty for the usual one, or the one that the code appears to follow.
    convention: String,
    /// The text of a convention's file.
    own_convention: String,
    dialect: String,
    /// What the program reads first. Its last line needs no newline.
    input: String,
    /// The files of the lab that it answers, if it does.
    lab: Vec<TextFile>,
    /// The case of that lab that it runs as. Empty for the whole program.
    pub case: String,
}

/// A machine's title is worded for the middle of a sentence.
pub fn menu_title(isa: &Isa) -> String {
    let mut title = isa.backend.title.trim_start_matches("the ").to_owned();
    title[..1].make_ascii_uppercase();
    title
}

impl Work {
    pub fn file_name(&self) -> String {
        format!("program.{}", extension_of(&self.language))
    }

    fn source(&self) -> Result<Source, Refusal> {
        Source::read(self.file_name(), self.text.as_bytes())
            .map_err(|error| Refusal::saying(&format!("the program cannot be read: {error}")))
    }

    /// Which of the program's files is the one in the editor.
    pub fn edited_file(&self, program: &Loaded) -> FileId {
        let sources = program.sources();
        let is_edited = |&file: &FileId| sources.file(file).name() == self.file_name();
        sources.ids().find(is_edited).unwrap_or_default()
    }

    pub fn input_lines(&self) -> String {
        self.input.lines().map(|line| format!("{line}\n")).collect()
    }

    pub fn convention(&self) -> Result<Option<&'static Convention>, Refusal> {
        if self.convention == OWN_CONVENTION {
            return self.own_convention().map(Some);
        }
        Ok(Isa::with_convention(&self.convention).map(|(_, convention)| convention))
    }

    pub fn own_convention(&self) -> Result<&'static Convention, Refusal> {
        let file = Source::new(CONVENTION_FILE, &self.own_convention);
        suite::read_convention(&file).map_err(|errors| {
            let sources = Sources::from(file.clone());
            let problem = |error| Problem::new("error", error, &sources, CONVENTION_FILE);
            Refusal { is_in_convention: true, ..Refusal::of(errors.iter().map(problem).collect()) }
        })
    }

    pub fn is_answer(&self) -> bool {
        !self.lab.is_empty()
    }

    pub fn answer(&self) -> Result<Answer<'_>, Refusal> {
        Answer::new(&self.lab, &self.language, self.source()?, &self.case)
    }

    pub fn load(&self) -> Result<Loaded, Refusal> {
        if !self.is_answer() {
            return self.load_as(self.convention()?);
        }
        let fitting = self.answer()?.conventions()?;
        let chosen = fitting.iter().find(|it| it.name == self.convention);
        self.load_as(chosen.or(fitting.first()).copied())
    }

    pub fn load_as(&self, convention: Option<&'static Convention>) -> Result<Loaded, Refusal> {
        if let Some(convention) = convention
            && self.is_answer()
        {
            return self.answer()?.under(convention).load();
        }
        let dialect = Some(self.dialect.as_str()).filter(|dialect| !dialect.is_empty());
        let options = Options { dialect, ..Options::default() };
        let settings = Settings { isa: Isa::named(&self.language), convention, options };
        suite::load(vec![self.source()?], &settings)
            .map_err(|error| Refusal::of_load(&error, &self.file_name()))
    }

    /// `program` is this work, as it was loaded.
    pub fn start(&self, program: &Loaded) -> Result<CheckedRun, Refusal> {
        if self.case.is_empty() {
            return Ok(CheckedRun::new(program));
        }
        self.answer()?.under(program.convention()).start(program)
    }

    /// The input and the files of its case, if it runs as one.
    pub fn case_host(&self) -> Result<Option<CaseHost>, Refusal> {
        if self.case.is_empty() {
            return Ok(None);
        }
        Ok(self.answer()?.case()?.map(lab::Case::host))
    }

    /// All the cases are run, since a rule such as `recursive` is judged on them together.
    pub fn case_result(&self, convention: &'static Convention) -> Option<CaseResult> {
        if self.case.is_empty() {
            return None;
        }
        let results = self.answer().ok()?.under(convention).grade().cases;
        results.into_iter().find(|result| result.name == self.case)
    }

    pub fn assembly(&self) -> Result<String, Refusal> {
        let program = self.load().map_err(|refusal| self.suggest_language(refusal))?;
        Ok(program.sources().file(FileId::default()).text().into())
    }

    pub fn suggest_language(&self, refusal: Refusal) -> Refusal {
        if refusal.is_in_convention || self.is_answer() {
            return refusal;
        }
        Refusal { fitting_language: language::likeliest(&self.text, &self.language), ..refusal }
    }
}
