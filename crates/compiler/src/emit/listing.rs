//! Lines of assembly, and their layout in columns.

use convention::{Origin, Part, RegisterSet};

use crate::ir::Label;

const NOTE_COLUMN: usize = 40;

/// How one machine's assembly is written.
pub struct Style {
    pub comment: &'static str,
    pub jump: &'static str,
    /// Where a label cannot stand alone on a line, the instruction that does nothing.
    pub label_carrier: Option<&'static str>,
    /// Where a jump to itself halts the machine, an instruction that keeps an empty loop going.
    pub before_spinning: Option<&'static str>,
    /// The column of the mnemonics.
    pub indent: usize,
    /// The words that cannot be names, in lower case.
    pub reserved: &'static str,
}

pub struct Line {
    pub form: Form,
    pub text: String,
    pub note: String,
    pub origin: Origin,
    pub flow: Flow,
    /// The registers that it overwrites.
    pub spoils: RegisterSet,
    /// The registers that hold their variables once it has run.
    pub fills: RegisterSet,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Instruction,
    Label,
    /// Starts in the first column.
    Plain,
    /// Takes no room in the text.
    Unwritten,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Flow {
    Onward,
    Arrives(Label),
    Branches(Label),
    Jumps(Label),
}

impl Line {
    pub fn new(form: Form, text: String, origin: Origin) -> Self {
        let (spoils, fills) = Default::default();
        Self { form, text, note: String::new(), origin, flow: Flow::Onward, spoils, fills }
    }

    /// Adds a comment.
    pub fn note(&mut self, note: impl Into<String>) {
        self.note = note.into();
    }

    /// Marks it as belonging to the calling sequence, and says what it does there.
    pub fn part(&mut self, part: Part, note: impl Into<String>) {
        self.origin.part = part;
        self.note(note);
    }
}

#[derive(Default)]
pub struct Listing {
    pub text: String,
    /// One for each row of the text.
    pub origins: Vec<Origin>,
    /// For each line, and for the end, how many rows come before it.
    pub rows: Vec<usize>,
}

impl Listing {
    pub fn new(lines: &[Line], style: &Style) -> Self {
        let mut listing = Self::default();
        let indented = |label: &str, text: &str| format!("{label:0$} {text}", style.indent - 1);
        // A label that waits for an instruction to stand in front of.
        let mut waiting: Option<&Line> = None;
        for line in lines {
            listing.rows.push(listing.origins.len());
            match (line.form, style.label_carrier) {
                (Form::Unwritten, _) => {}
                (Form::Plain, _) => listing.write(&with_note(line.text.clone(), line, style), line),
                (Form::Label, None) => listing.write(&format!("{}:", line.text), line),
                (Form::Label, Some(carrier)) => {
                    if let Some(earlier) = waiting.replace(line) {
                        listing.write(&indented(&earlier.text, carrier), earlier);
                    }
                }
                (Form::Instruction, _) => {
                    let label = waiting.take().map_or("", |label| &label.text);
                    listing.write(&with_note(indented(label, &line.text), line, style), line);
                }
            }
        }
        listing.rows.push(listing.origins.len());
        listing
    }

    fn write(&mut self, row: &str, line: &Line) {
        self.text.extend([row, "\n"]);
        self.origins.push(line.origin);
    }
}

fn with_note(code: String, line: &Line, style: &Style) -> String {
    let part = match line.origin.part {
        Part::Body if line.note.is_empty() => return code,
        Part::Body => "",
        Part::SetUp => "set-up: ",
        Part::Prologue => "prologue: ",
        Part::Epilogue => "epilogue: ",
        Part::CleanUp => "clean-up: ",
    };
    format!("{code:0$} {1} {part}{2}", NOTE_COLUMN - 1, style.comment, line.note)
}
