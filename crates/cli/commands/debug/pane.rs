//! What all panes share: a heading, rows that scroll, and a cursor.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Block, Borders, Paragraph};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// In the order of Tab.
#[derive(Clone, Copy, PartialEq, Eq, strum::VariantArray)]
pub enum Pane {
    Source,
    Assembly,
    Frames,
    Memory,
    Registers,
    Console,
    Findings,
    /// Help or a report, over all the others.
    Page,
}

#[derive(Clone, Default)]
pub struct Scroll {
    pub cursor: usize,
    /// The first row on show.
    top: usize,
    /// The cursor goes where the program is, until the user moves it.
    pub is_following: bool,
    pub is_shown: bool,
    /// The register or word under the cursor, by a name that the session knows.
    pub word: Option<String>,
}

impl Scroll {
    pub fn choose(&mut self, cursor: usize) {
        (self.cursor, self.is_following) = (cursor, false);
    }

    pub fn shift(&mut self, rows: isize) {
        self.choose(self.cursor.saturating_add_signed(rows));
    }

    /// Keeps the cursor on one of `count` things, and on `followed` if it follows.
    pub fn settle(&mut self, count: usize, followed: Option<usize>) -> usize {
        let wanted = match followed {
            Some(row) if self.is_following => row,
            _ => self.cursor,
        };
        self.cursor = wanted.min(count.saturating_sub(1));
        self.cursor
    }

    /// Which of `count` rows to show. It moves only as far as it must to show `row` in context.
    pub fn window(&mut self, row: usize, count: usize, area: Rect) -> std::ops::Range<usize> {
        let height = usize::from(area.height);
        let margin = height.saturating_sub(1) / 4;
        let lowest = (row + margin + 1).saturating_sub(height);
        let is_in_sight = (self.top..self.top + height).contains(&row);
        self.top = match is_in_sight || row.abs_diff(self.top + height / 2) <= height / 2 + 1 {
            true => self.top.min(row.saturating_sub(margin)).max(lowest),
            false => row.saturating_sub(height / 3),
        };
        self.top = self.top.min(count.saturating_sub(height));
        self.top..count.min(self.top + height)
    }
}

/// Draws the heading, and gives the room under it.
pub fn open(frame: &mut Frame, area: Rect, title: &str, has_focus: bool) -> Rect {
    let title = Line::from(format!(" {title} ")).not_dim().bold();
    let title = if has_focus { title.reversed() } else { title };
    let block = Block::new().borders(Borders::TOP).border_style(Style::new().dim()).title(title);
    frame.render_widget(&block, area);
    block.inner(area)
}

pub fn fill<'a>(frame: &mut Frame, area: Rect, rows: impl IntoIterator<Item = Line<'a>>) {
    frame.render_widget(Paragraph::new(rows.into_iter().collect::<Vec<_>>()), area);
}

/// `text` in exactly `width` columns: padded, or cut with an ellipsis.
pub fn fit(text: &str, width: usize) -> String {
    let mut fitted = text.to_owned();
    if text.width() > width {
        fitted = columns(text, 0, width.saturating_sub(1));
        fitted.extend((width > 0).then_some('…'));
    }
    let padding = " ".repeat(width.saturating_sub(fitted.width()));
    fitted + &padding
}

/// The characters that lie wholly within `width` columns from `first`.
pub fn columns(text: &str, first: usize, width: usize) -> String {
    let placed = text.chars().scan(0, |column, character| {
        let start = *column;
        *column += character.width().unwrap_or(0);
        (*column <= first + width).then_some((start, character))
    });
    placed.filter(|&(start, _)| start >= first).map(|(_, character)| character).collect()
}

/// Tab stops are close, since the source has half of a narrow screen.
pub fn expand_tabs(line: &str) -> String {
    const STOP: usize = 4;
    let mut pieces = line.split('\t').peekable();
    let mut expanded = String::new();
    while let Some(piece) = pieces.next() {
        expanded += piece;
        if pieces.peek().is_some() {
            expanded += &" ".repeat(STOP - piece.width() % STOP);
        }
    }
    expanded
}
