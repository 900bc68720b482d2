//! The named frames, oldest first as in every other view.

use machine::Place;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use suite::picture::{FramePicture, StackPicture, WordPicture};
use syntax::text::count;
use unicode_width::UnicodeWidthStr;

use super::app::App;
use super::pane::{self, Pane, fit};
use super::words::{change_mark, shown};
use crate::views::stack::marks;

enum Row<'a> {
    Title(&'a FramePicture),
    Word(&'a WordPicture),
    Note(String),
    /// The end of the stack.
    Free,
}

fn rows(stack: &StackPicture) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    if stack.hidden_frames > 0 {
        rows.push(Row::Note(count(stack.hidden_frames as u64, "older frame")));
    }
    for frame in &stack.frames {
        rows.push(Row::Title(frame));
        for word in &frame.slots {
            if word.skipped > 0 {
                rows.push(Row::Note(count(word.skipped, "word")));
            }
            rows.push(Row::Word(word));
            rows.extend(word.parts.iter().map(Row::Word));
        }
        if !stack.frames.last().is_some_and(|last| std::ptr::eq(frame, last)) {
            rows.extend(frame.registers.iter().map(Row::Word));
        }
    }
    rows.push(Row::Free);
    rows.extend(stack.frames.last().into_iter().flat_map(|frame| &frame.registers).map(Row::Word));
    rows
}

/// The widths of a row's parts.
struct Columns {
    /// Zero where there is no room.
    address: usize,
    offset: usize,
    /// The label and the value.
    inner: usize,
}

pub fn draw(app: &mut App, frame: &mut Frame, area: Rect) {
    let area = app.open(frame, area, Pane::Frames, "Frames");
    let stack = app.snapshot.stack.clone();
    let rows = rows(&stack);
    let scroll = app.scroll(Pane::Frames);
    let newest = rows.iter().rposition(|row| matches!(row, Row::Word(_)));
    let cursor = scroll.settle(rows.len(), newest);
    let window = scroll.window(cursor, rows.len(), area);
    app.scroll(Pane::Frames).word = match rows[cursor] {
        Row::Word(word) => Some(name(app, word)),
        _ => None,
    };

    let columns = Columns::new(app, &stack, area.width.into());
    let lines = window.map(|index| {
        let line = columns.line(app, &rows[index], index == usize::from(stack.hidden_frames > 0));
        if index == cursor && app.focus == Pane::Frames { line.reversed() } else { line }
    });
    pane::fill(frame, area, lines);
}

/// Its variable's name, if that leads to this very word.
fn name(app: &App, word: &WordPicture) -> String {
    let Some(address) = word.address else { return word.offset.clone() };
    let is_own = |name: &String| app.session.place(name) == Ok(Place::Memory(address));
    word.name
        .clone()
        .filter(is_own)
        .unwrap_or_else(|| app.session.program().outline.show_address(address))
}

fn paint(role: &str) -> Style {
    match crate::views::stack::paint(role).get_fg_color() {
        Some(anstyle::Color::Ansi(color)) => Style::new().fg(Color::Indexed(color as u8)),
        _ => Style::new(),
    }
}

impl Columns {
    fn new(app: &App, stack: &StackPicture, width: usize) -> Self {
        const LEAST_OFFSET: usize = 7;
        const ROOMY: usize = 26;
        let words =
            stack.frames.iter().flat_map(|frame| frame.slots.iter().chain(&frame.registers));
        let offset = words.map(|word| word.offset.width()).fold(LEAST_OFFSET, usize::max);
        let (backend, convention) =
            (app.session.program().backend(), app.session.program().convention());
        let marked = |register| 1 + backend.register_name(register).len();
        let longest = convention.frame_pointers.iter().map(|it| marked(it.register)).max();
        let pointers = marked(convention.stack.pointer) + longest.unwrap_or(0);
        let room = width.saturating_sub(offset + 3 + pointers);
        let address =
            app.session.program().outline.show_address(stack.free_address).len().max(5) + 1;
        let address = if room >= ROOMY + address { address } else { 0 };
        Self { address, offset, inner: room - address }
    }

    fn line(&self, app: &App, row: &Row, is_first: bool) -> Line<'static> {
        let Self { address, offset, inner } = *self;
        let margin = Span::from(" ".repeat(address + offset + 1));
        let rule = |width: usize| "─".repeat(width);
        Line::from(match row {
            Row::Title(frame) => {
                let title = fit(&frame.title, frame.title.width().min(inner.saturating_sub(2)));
                let [left, right] = if is_first { ["┌ ", "┐"] } else { ["├ ", "┤"] };
                let rest = format!(" {}{right}", rule(inner.saturating_sub(title.width() + 2)));
                vec![margin, left.dim(), title.bold(), rest.dim()]
            }
            Row::Note(note) => {
                vec![margin, format!("│{}│", fit(&format!("⋮ {note}"), inner)).dim()]
            }
            Row::Free => {
                let pointers = marks(&app.snapshot.stack.free_pointers);
                vec![margin, format!("└{}┘", rule(inner)).dim(), pointers.bold()]
            }
            Row::Word(word) => self.word(app, word),
        })
    }

    fn word(&self, app: &App, word: &WordPicture) -> Vec<Span<'static>> {
        let (&Self { address, offset, inner }, snapshot) = (self, &app.snapshot);
        let is_changed = match word.address {
            Some(address) => snapshot.changed_words.contains(&address),
            None => snapshot
                .registers
                .iter()
                .any(|it| it.name == word.offset && it.is_changed && Some(it.value) == word.value),
        };
        let is_watched =
            word.address.is_some() && snapshot.watches.iter().any(|it| it.address == word.address);
        let value = word.value.map_or(word.shown.clone(), |value| shown(app, value, &word.shown));
        let room = inner.saturating_sub(value.width() + 1);
        let label = if word.label.width() <= room { &word.label } else { &word.short_label };
        let cell = Span::styled(format!("{} {value}", fit(label, room)), paint(word.role));
        let place = match word.address {
            Some(own) if address > 0 => app.session.program().outline.show_address(own) + " ",
            _ => String::new(),
        };
        let wall = if word.address.is_some() { "│" } else { " " };
        vec![
            change_mark(is_changed, is_watched),
            format!("{place:>address$}").dim(),
            format!("{:>offset$}", word.offset).into(),
            wall.dim(),
            if is_changed { cell.bold().underlined() } else { cell },
            wall.dim(),
            marks(&word.pointers).bold(),
        ]
    }
}
