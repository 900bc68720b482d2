//! Files that the user opens: programs, a convention, or a lab with all that belongs to it.

use serde::{Deserialize, Serialize};
use suite::{Isa, Settings};
use syntax::{Source, text};

use super::handout::Handout;
use super::lab_files::{base_name, is_lab};
use super::language::{C, likeliest};
use super::problem::Refusal;
use crate::heading::TextFile;

/// In whatever encoding it was saved.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RawFile {
    name: String,
    bytes: Vec<u8>,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Opened {
    programs: Vec<OpenedProgram>,
    convention: Option<String>,
    lab: Option<Handout>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct OpenedProgram {
    name: String,
    text: String,
    /// None if neither its name nor its text tells.
    language: Option<&'static str>,
}

impl Opened {
    pub fn new(raw: &[RawFile]) -> Result<Self, Refusal> {
        let files: Vec<_> = raw.iter().filter_map(RawFile::as_text).collect();
        if files.is_empty() {
            let name = text::excerpt(raw.first().map_or("", |file| &file.name), 80);
            return Err(Refusal::saying(&format!("`{name}` holds no text")));
        }
        if files.iter().any(is_lab) {
            return Ok(Self { lab: Some(Handout::new(&files)?), ..Self::default() });
        }
        let mut opened = Self::default();
        for TextFile { name, text } in files {
            if name.ends_with(".toml") {
                opened.convention = Some(text);
            } else {
                let language = language_of(&name, &text);
                let name = base_name(&name).into();
                opened.programs.push(OpenedProgram { name, text, language });
            }
        }
        Ok(opened)
    }
}

impl RawFile {
    fn as_text(&self) -> Option<TextFile> {
        let source = Source::read(&self.name, &self.bytes[..]).ok()?;
        let text = source.text().replace("\r\n", "\n");
        (!text.contains('\0')).then(|| TextFile { name: self.name.clone(), text })
    }
}

/// A name may tell no machine or several, so the assemblers are asked first.
fn language_of(name: &str, text: &str) -> Option<&'static str> {
    if suite::is_c(name) {
        return Some(C);
    }
    let source = Source::new(name, text);
    match suite::load(vec![source.clone()], &Settings::default()) {
        Ok(program) => Some(program.backend().name),
        Err(_) => match Isa::of_sources(&[source]) {
            Some(isa) => Some(isa.backend.name),
            None => likeliest(text, ""),
        },
    }
}
