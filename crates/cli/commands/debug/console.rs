//! The guest's console, with the line being typed at its end.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use suite::session::Stream;
use syntax::text::printable;
use unicode_width::UnicodeWidthChar;

use super::app::App;
use super::pane::{self, Pane};

/// Text broken into rows as a terminal breaks it.
struct Rows {
    lines: Vec<Line<'static>>,
    width: usize,
    column: usize,
}

impl Rows {
    fn write(&mut self, text: &str, stream: Stream) {
        const TAB_STOP: usize = 8;
        let style = match stream {
            Stream::Output => Style::new(),
            Stream::Input => Style::new().green(),
            Stream::Error => Style::new().red(),
        };
        for character in text.chars() {
            match character {
                '\n' => self.new_line(),
                '\t' => (self.column % TAB_STOP..TAB_STOP).for_each(|_| self.put(' ', style)),
                _ => self.put(character, style),
            }
        }
    }

    fn new_line(&mut self) {
        self.lines.push(Line::default());
        self.column = 0;
    }

    fn put(&mut self, character: char, style: Style) {
        let width = character.width().unwrap_or(0);
        if self.column + width > self.width {
            self.new_line();
        }
        self.column += width;
        let Some(line) = self.lines.last_mut() else { return };
        match line.spans.last_mut().filter(|span| span.style == style) {
            Some(span) => span.content.to_mut().push(character),
            None => line.push_span(Span::styled(character.to_string(), style)),
        }
    }
}

pub fn draw(app: &mut App, frame: &mut Frame, area: Rect) {
    let title = if app.is_waiting() { "Console: type here" } else { "Console" };
    let area = app.open(frame, area, Pane::Console, title);
    let mut rows = Rows { lines: vec![Line::default()], width: area.width.into(), column: 0 };
    if app.snapshot.console_dropped > 0 {
        rows.write(&format!("[{} earlier bytes]\n", app.snapshot.console_dropped), Stream::Error);
    }
    app.snapshot.console.iter().for_each(|piece| rows.write(&piece.text, piece.stream));
    if app.is_waiting() {
        // The blank is room for the cursor.
        rows.write(&format!("{} ", printable(&app.typed)), Stream::Input);
    } else if rows.column == 0 {
        rows.lines.pop();
    }

    // The cursor is the first row on show.
    let last_top = rows.lines.len().saturating_sub(area.height.into());
    let top = app.scroll(Pane::Console).settle(last_top + 1, Some(last_top));
    if app.is_waiting() && !area.is_empty() {
        let row = rows.lines.len() - 1 - last_top;
        frame.set_cursor_position((area.x + rows.column as u16 - 1, area.y + row as u16));
    }
    pane::fill(frame, area, rows.lines.into_iter().skip(top).take(area.height.into()));
}
