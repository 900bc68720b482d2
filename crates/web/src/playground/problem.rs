//! Errors and warnings, with their places in the editor.

use serde::Serialize;
use suite::{LoadError, Loaded};
use syntax::{Diagnostic, Sources, Style, text};

use super::advice;

/// Why something could not be done.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Refusal {
    pub errors: Vec<Problem>,
    /// Whether their ranges are in the user's convention, and not in the program.
    pub is_in_convention: bool,
    /// The language that the program appears to be in, in spite of its errors.
    pub fitting_language: Option<&'static str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Problem {
    /// With its lines of source.
    report: String,
    /// For the editor: the message and the likely fix.
    pub summary: String,
    /// Its place in the editor's text, in UTF-16 units.
    range: Option<[usize; 2]>,
}

impl Refusal {
    pub fn of(errors: Vec<Problem>) -> Self {
        Self { errors, is_in_convention: false, fitting_language: None }
    }

    pub fn saying(message: &str) -> Self {
        Self::of(vec![Problem::unplaced(message)])
    }

    /// `edited` is the name of the file in the editor.
    pub fn of_load(error: &LoadError, edited: &str) -> Self {
        let LoadError::Rejected { sources, errors, note } = error else {
            return Self::saying(&error.render(Style::Plain));
        };
        let errors = errors.iter().map(|error| Problem::new("error", error, sources, edited));
        let note = note.iter().map(|note| Problem::unplaced(&format!("note: {note}")));
        Self::of(errors.chain(note).collect())
    }
}

impl From<String> for Refusal {
    fn from(message: String) -> Self {
        Self::saying(&message)
    }
}

impl Problem {
    pub fn new(kind: &str, diagnostic: &Diagnostic, sources: &Sources, edited: &str) -> Self {
        let mut spans = diagnostic.labels.iter().map(|label| label.span);
        let own = spans.find(|span| sources.file(span.file).name() == edited);
        let range = own.map(|span| {
            let text = sources.file(span.file).text();
            [span.start, span.end].map(|offset| text[..offset as usize].encode_utf16().count())
        });
        let mut lines = vec![diagnostic.message.clone()];
        lines.extend(diagnostic.help.iter().map(|help| advice::sentence(help)));
        Self {
            report: advice::report(&diagnostic.render(kind, sources, Style::Plain)),
            summary: text::printable(lines.join("\n").trim_end()).into(),
            range,
        }
    }

    pub fn warnings(program: &Loaded, edited: &str) -> Vec<Self> {
        let warnings = program.outline.warnings.iter();
        warnings.map(|warning| Self::new("warning", warning, program.sources(), edited)).collect()
    }

    fn unplaced(message: &str) -> Self {
        let report = advice::report(&text::printable(message));
        Self { summary: report.trim_end().into(), report, range: None }
    }
}
