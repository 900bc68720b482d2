//! Draws a diagnostic with its source lines. Whatever the source holds comes out as plain text.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::text::printable;
use crate::{Diagnostic, FileId, Label, Sources};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Colored,
}

impl Diagnostic {
    /// `heading` says what kind of message it is: `error`, `fault`, or the name of a rule.
    pub fn render(&self, heading: &str, sources: &Sources, style: Style) -> String {
        let title = Level::ERROR.with_name(heading).primary_title(printable(&self.message));
        let mut group = Group::with_title(title);
        let mut files: Vec<FileId> = Vec::new();
        for file in self.labels.iter().map(|label| label.span.file) {
            if !files.contains(&file) {
                files.push(file);
                group = group.element(self.snippet(file, sources));
            }
        }
        group = group.elements(self.notes.iter().map(|note| Level::NOTE.message(printable(note))));
        group = group.elements(self.help.iter().map(|help| Level::HELP.message(printable(help))));
        let renderer = match style {
            Style::Plain => Renderer::plain(),
            Style::Colored => Renderer::styled(),
        };
        renderer.render(&[group]) + "\n"
    }

    /// The lines of one file from the first label to the last. Those that the renderer will fold
    /// away are left empty.
    fn snippet<'a>(
        &'a self,
        file: FileId,
        sources: &'a Sources,
    ) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
        let source = sources.file(file);
        let labels: Vec<(usize, &Label)> = (self.labels.iter())
            .filter(|label| label.span.file == file)
            .map(|label| (sources.line_number(label.span), label))
            .collect();
        let first = labels.iter().map(|&(line, _)| line).min().unwrap_or(1);
        let last = labels.iter().map(|&(line, _)| line).max().unwrap_or(1);
        let (mut shown, mut annotations) = (String::new(), Vec::new());
        for number in first..=last {
            if labels.iter().any(|&(line, _)| line.abs_diff(number) <= 1) {
                let (start, line) = source.line(number);
                let shown_at = |offset: u32| {
                    let before = line.get(..(offset - start) as usize).unwrap_or(line);
                    shown.len() + printable(before).len()
                };
                for &(_, label) in labels.iter().filter(|&&(line, _)| line == number) {
                    let is_first = std::ptr::eq(label, &self.labels[0]);
                    let kind =
                        if is_first { AnnotationKind::Primary } else { AnnotationKind::Context };
                    let range = shown_at(label.span.start)..shown_at(label.span.end);
                    let text = (!label.text.is_empty()).then(|| printable(&label.text));
                    annotations.push(kind.span(range).label(text));
                }
                shown.push_str(&printable(line));
            }
            shown.push('\n');
        }
        Snippet::source(shown)
            .line_start(first)
            .path(printable(source.name()))
            .annotations(annotations)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Source, text};

    #[test]
    fn an_error_shows_its_place_a_caret_and_a_suggestion() {
        let sources = Sources::from(Source::new("f.s", text::from_bytes(b"one\n\xe4\x1b ad 3\n")));
        let word = sources.lines(FileId(0)).nth(1).unwrap().words(text::is_blank).nth(1).unwrap();
        let drawn = Diagnostic::unknown("instruction", word, ["add"]).render(
            "error",
            &sources,
            Style::Plain,
        );
        let expected = "\
error: unknown instruction `ad`
 --> f.s:2:4
  |
2 | ä␛ ad 3
  |    ^^
  |
  = help: did you mean `add`?
";
        assert_eq!(drawn, expected);
    }
}
