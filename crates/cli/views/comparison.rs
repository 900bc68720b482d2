//! A comparison as a terminal shows it, and as a handout in Markdown.

use anstyle::{AnsiColor, Style as Paint};
use suite::compare::{At, Comparison, Difference, Row, Side, Verdict};
use suite::picture::{FramePicture, StackPicture};
use syntax::{Style, text};

use super::stack::{self, Block, Detail};
use super::table;
use crate::terminal::painted;

pub struct View<'a> {
    /// What was compared, as the user named it.
    pub subject: &'a str,
    pub comparison: &'a Comparison,
    pub pictures: &'a [Option<StackPicture>],
    pub at: &'a At,
}

impl View<'_> {
    pub fn text(&self, width: usize, style: Style) -> String {
        let comparison = self.comparison;
        let color =
            if comparison.verdict == Verdict::Agree { AnsiColor::Green } else { AnsiColor::Red };
        let mut parts = vec![
            painted(
                &wrap(&comparison.headline(self.subject), width),
                color.on_default().bold(),
                style,
            ) + "\n",
        ];
        parts.extend(self.reasons().iter().map(|reason| wrap(reason, width) + "\n"));
        for alike in self.differences() {
            parts.push(table::text(
                self.difference_header(&alike[0]),
                self.difference_rows(alike),
                width,
            ));
        }
        let titled = |title, rows| table::text(self.header(title), cells(rows), width);
        parts.push(
            titled("Costs", comparison.cost_rows()) + &wrap(Comparison::STEPS_CAVEAT, width) + "\n",
        );
        if let Some(heading) = self.frames_heading() {
            let heading = painted(&wrap(&heading, width), Paint::new().bold(), style);
            let notes: String = self.stand_ins().iter().map(|it| wrap(it, width) + "\n").collect();
            parts.push(format!("{heading}\n{notes}\n{}", self.frames(width, style)));
        }
        parts.push(titled("Who does what", comparison.convention_rows()));
        parts.join("\n")
    }

    pub fn markdown(&self) -> String {
        const PAGE_WIDTH: usize = 100;
        let comparison = self.comparison;
        let mut parts = vec![format!("# {}\n", table::escape(&comparison.headline(self.subject)))];
        parts.extend(self.reasons().iter().map(|reason| format!("{}\n", table::escape(reason))));
        for alike in self.differences() {
            parts.push(table::markdown(
                self.difference_header(&alike[0]),
                self.difference_rows(alike),
            ));
        }
        if let Some(heading) = self.frames_heading() {
            // An indented block has no fence for a name to close.
            let block: String = self
                .frames(PAGE_WIDTH, Style::Plain)
                .lines()
                .map(|line| format!("{}\n", format!("    {line}").trim_end()))
                .collect();
            let notes: String =
                self.stand_ins().iter().map(|it| table::escape(it) + "\n\n").collect();
            parts.push(format!("## {}\n\n{notes}{block}", table::escape(&heading)));
        }
        let titled = |title, rows| {
            format!("## {title}\n\n{}", table::markdown(self.header(""), cells(rows)))
        };
        parts.push(titled("Who does what", comparison.convention_rows()));
        parts.push(format!(
            "{}\n{}\n",
            titled("Costs", comparison.cost_rows()),
            Comparison::STEPS_CAVEAT
        ));
        parts.join("\n")
    }

    fn reasons(&self) -> Vec<String> {
        self.comparison.remarks().map(|remark| text::excerpt(&remark, 1000)).collect()
    }

    fn header(&self, corner: &str) -> Vec<String> {
        std::iter::once(corner.into())
            .chain(self.comparison.runs.iter().map(|run| run.title.clone()))
            .collect()
    }

    /// Runs that part from the usual one at the same point share a table.
    fn differences(&self) -> impl Iterator<Item = &[Difference]> {
        let point = |it: &Difference| (it.usual.step, it.calls_before);
        self.comparison.differences.chunk_by(move |a, b| point(a) == point(b))
    }

    fn difference_header(&self, difference: &Difference) -> Vec<String> {
        vec![
            "First difference".into(),
            format!("after {}", text::count(difference.calls_before, "call")),
            "where".into(),
            "source".into(),
        ]
    }

    fn difference_rows(&self, alike: &[Difference]) -> impl Iterator<Item = Vec<String>> {
        let sides = [&alike[0].usual].into_iter().chain(alike.iter().map(|it| &it.odd));
        sides.map(|Side { run, milestone, .. }| {
            let run = &self.comparison.runs[*run];
            let (sources, span) = (
                run.program.sources(),
                milestone.address().and_then(|address| run.program.span(address)),
            );
            let place = span
                .map(|span| sources.locate(span))
                .map(|at| format!("{}:{}", text::excerpt(at.file, 80), at.line));
            let source = span.map(|span| text::excerpt(sources.text(span), 40));
            vec![
                run.title.clone(),
                milestone.to_string(),
                place.unwrap_or_default(),
                source.unwrap_or_default(),
            ]
        })
    }

    /// The innermost frames of the columns that show the chosen call.
    fn chosen_frames(&self) -> Vec<&FramePicture> {
        let mut stacks: Vec<_> = self.pictures.iter().flatten().collect();
        match stacks.iter().all(|stack| stack.is_stand_in) {
            true => stacks.truncate(1),
            false => stacks.retain(|stack| !stack.is_stand_in),
        }
        stacks.iter().filter_map(|stack| stack.frames.last()).collect()
    }

    fn frames_heading(&self) -> Option<String> {
        let frames = self.chosen_frames();
        let first = frames.first()?;
        // Addresses differ from column to column.
        let is_shared = frames.iter().all(|frame| frame.title.eq_ignore_ascii_case(&first.title));
        let has_address = first.title.contains(['&', '@']) || first.title.contains("0x");
        let call = if is_shared || !has_address {
            first.title.clone()
        } else {
            format!("{}(…)", first.function)
        };
        let which = if *self.at == At::Deepest { ", the deepest call" } else { "" };
        Some(format!("Frames at {call}{which}; newer words are lower"))
    }

    /// A sentence for each column that shows another call than the heading names.
    fn stand_ins(&self) -> Vec<String> {
        let (chosen, mut sentences) = (self.chosen_frames(), Vec::new());
        for (run, stack) in self.comparison.runs.iter().zip(self.pictures) {
            if let Some(StackPicture { is_stand_in: true, frames, .. }) = stack
                && let Some(FramePicture { title, .. }) = frames.last()
                && chosen.iter().all(|frame| frame.title != *title)
            {
                let name = &run.title;
                sentences.push(format!(
                    "{name} makes no such call, and shows its own deepest: {title}."
                ));
            }
        }
        sentences
    }

    fn frames(&self, width: usize, style: Style) -> String {
        let columns = self.comparison.runs.iter().zip(self.pictures).map(|(run, picture)| {
            let block = picture.as_ref().map(|picture| stack::draw(picture, Detail::Brief, style));
            block.unwrap_or_else(|| Block::of("makes no such call")).titled(&run.title, style)
        });
        stack::side_by_side(&columns.collect::<Vec<_>>(), width)
    }
}

fn cells(rows: Vec<Row>) -> impl Iterator<Item = Vec<String>> {
    rows.into_iter().map(|row| std::iter::once(row.label.into()).chain(row.cells).collect())
}

fn wrap(text: &str, width: usize) -> String {
    textwrap::fill(text, width)
}
