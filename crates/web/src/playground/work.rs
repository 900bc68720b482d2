//! What the user has typed and chosen, and the programs and errors that come of it.

use machine::{Buffers, Convention, Options};
use serde::{Deserialize, Serialize};
use suite::compare::{At, compare};
use suite::{Isa, LoadError, Loaded, Settings};
use syntax::{Diagnostic, Source, Sources, Style};

use crate::Show;

pub const C: &str = "c";
/// A few seconds for all the columns together.
const MOST_COMPARED_STEPS: u64 = 20_000_000;

#[derive(Deserialize)]
pub struct Work {
    text: String,
    /// [`C`] or a machine.
    language: String,
    /// Empty for the usual one, or the one that the code appears to follow.
    convention: String,
    dialect: String,
    /// As for `--input`.
    input: String,
}

#[derive(Serialize)]
pub struct Problem {
    /// As the command line prints it.
    report: String,
    /// For the editor: the message and the likely fix.
    summary: String,
    /// Its place in the editor's text, in UTF-16 units.
    range: Option<[usize; 2]>,
}

impl Work {
    pub fn load(&self) -> Result<Loaded, LoadError> {
        self.load_as(Isa::with_convention(&self.convention).map(|(_, convention)| convention))
    }

    pub fn input_lines(&self) -> String {
        self.input.split_whitespace().map(|value| format!("{value}\n")).collect()
    }

    /// C and unchanged examples run under every convention. Other assembly runs alone.
    pub fn compare(&self) -> Result<Show, LoadError> {
        let example = programs::programs()
            .find(|folder| folder.files().iter().any(|file| file.text == self.text));
        let programs: Result<_, _> = match example {
            _ if self.language == C => {
                suite::conventions().map(|convention| self.load_as(Some(convention))).collect()
            }
            Some(folder) => (suite::conventions())
                .filter_map(|convention| {
                    let (source, _) = suite::built_in(folder.name(), convention)?;
                    let settings = Settings { convention: Some(convention), ..Settings::default() };
                    Some(suite::load(vec![source], &settings))
                })
                .collect(),
            None => self.load().map(|program| vec![program]),
        };
        let mut host = Buffers::new(self.input_lines());
        let comparison = compare(programs?, &mut host, MOST_COMPARED_STEPS);
        let subject = example.map_or(self.file_name(), |folder| folder.name().into());
        Ok(Show::new(&subject, &comparison, &At::Deepest))
    }

    pub fn errors(&self, error: &LoadError) -> Vec<Problem> {
        let unplaced =
            |text: &str| Problem { report: text.into(), summary: text.into(), range: None };
        match error {
            LoadError::Usage(message) => vec![unplaced(message)],
            LoadError::Rejected { sources, errors, note } => (errors.iter())
                .map(|error| self.problem("error", error, sources))
                .chain(note.iter().map(|note| unplaced(&format!("note: {note}"))))
                .collect(),
        }
    }

    pub fn warnings(&self, program: &Loaded) -> Vec<Problem> {
        let warnings = program.outline.warnings.iter();
        warnings.map(|warning| self.problem("warning", warning, program.sources())).collect()
    }

    fn file_name(&self) -> String {
        let extension = Isa::named(&self.language).map_or(C, |isa| isa.backend.extensions[0]);
        format!("program.{extension}")
    }

    fn load_as(&self, convention: Option<&'static Convention>) -> Result<Loaded, LoadError> {
        let source = Source::read(self.file_name(), self.text.as_bytes())
            .map_err(|error| LoadError::Usage(format!("the program cannot be read: {error}")))?;
        let dialect = Some(self.dialect.as_str()).filter(|dialect| !dialect.is_empty());
        let options = Options { dialect, ..Options::default() };
        suite::load(vec![source], &Settings { isa: None, convention, options })
    }

    fn problem(&self, heading: &str, diagnostic: &Diagnostic, sources: &Sources) -> Problem {
        let mut spans = diagnostic.labels.iter().map(|label| label.span);
        let own = spans.find(|span| sources.file(span.file).name() == self.file_name());
        let range = own.map(|span| {
            let text = sources.file(span.file).text();
            [span.start, span.end].map(|offset| text[..offset as usize].encode_utf16().count())
        });
        let lines = [&diagnostic.message].into_iter().chain(&diagnostic.help);
        Problem {
            report: diagnostic.render(heading, sources, Style::Plain),
            summary: lines.map(|line| syntax::text::printable(line)).collect::<Vec<_>>().join("\n"),
            range,
        }
    }
}
