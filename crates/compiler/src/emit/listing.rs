//! Lines of assembly, and their layout in columns.

use crate::{Compiled, Origin, Part};

const NOTE_COLUMN: usize = 40;

/// How one machine's assembly is written.
pub struct Style {
    pub comment: &'static str,
    pub jump: &'static str,
    /// Where a label cannot stand alone on a line, the instruction that does nothing.
    pub label_carrier: Option<&'static str>,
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
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Instruction,
    Label,
    /// Starts in the first column.
    Plain,
    Omitted,
}

impl Line {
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

pub fn render(lines: &[Line], style: &Style) -> Compiled {
    let mut compiled = Compiled::default();
    let mut write = |text: String, origin: Origin| {
        compiled.assembly.extend([&text, "\n"]);
        compiled.lines.push(origin);
    };
    let indented = |label: &str, text: &str| format!("{label:0$} {text}", style.indent - 1);
    // A label that waits for an instruction to stand in front of.
    let mut waiting: Option<&Line> = None;
    for line in lines {
        match (line.form, style.label_carrier) {
            (Form::Omitted, _) => {}
            (Form::Plain, _) => write(with_note(line.text.clone(), line, style), line.origin),
            (Form::Label, None) => write(format!("{}:", line.text), line.origin),
            (Form::Label, Some(carrier)) => {
                if let Some(earlier) = waiting.replace(line) {
                    write(indented(&earlier.text, carrier), earlier.origin);
                }
            }
            (Form::Instruction, _) => {
                let label = waiting.take().map_or("", |label| &label.text);
                write(with_note(indented(label, &line.text), line, style), line.origin);
            }
        }
    }
    compiled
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
