//! Watches, registers, data and memory: named words in a grid.

use machine::Word;
use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use suite::session::NamedWord;
use unicode_width::UnicodeWidthStr;

use super::app::App;
use super::pane::{self, Pane, fit};

const LONGEST_NAME: usize = 12;

/// The watches, then the registers and data that say something.
pub fn registers(app: &App) -> Vec<NamedWord> {
    const FEW_REGISTERS: usize = 12;
    let snapshot = &app.snapshot;
    let is_wanted = |word: &NamedWord| app.shows_all_words || app.used_words.contains(&word.name);
    let registers = (snapshot.registers.iter()).filter(|word| {
        is_wanted(word) || word.value != 0 || snapshot.registers.len() <= FEW_REGISTERS
    });
    let is_unwatched = |word: &&NamedWord| !is_watched(app, word);
    snapshot
        .watches
        .iter()
        .chain(registers.chain(&snapshot.data).filter(is_unwatched))
        .cloned()
        .collect()
}

fn is_watched(app: &App, word: &NamedWord) -> bool {
    app.snapshot.watches.iter().any(|watch| match word.address {
        Some(_) => watch.address == word.address,
        None => watch.name.eq_ignore_ascii_case(&word.name),
    })
}

/// `usual` is how the session shows `value`.
pub fn shown(app: &App, value: Word, usual: &str) -> String {
    let bits = app.session.program().backend().layout.word_bits;
    let (digits, unsigned) = (bits as usize / 4, value as u32 & u32::MAX >> (32 - bits));
    if app.in_hex { format!("0x{unsigned:0digits$x}") } else { usual.into() }
}

pub fn change_mark(is_changed: bool, is_watched: bool) -> Span<'static> {
    match (is_changed, is_watched) {
        (true, _) => "*".yellow().bold(),
        (_, true) => "◉".magenta(),
        _ => " ".into(),
    }
}

pub fn draw(app: &mut App, frame: &mut Frame, area: Rect, pane: Pane, words: &[NamedWord]) {
    let title = match pane {
        Pane::Memory => "Memory",
        _ if words.iter().any(|word| word.address.is_some()) => "Registers and data",
        _ => "Registers",
    };
    let area = app.open(frame, area, pane, title);
    let values: Vec<_> = words.iter().map(|word| shown(app, word.value, &word.shown)).collect();
    let name_width =
        words.iter().map(|word| word.name.width()).max().unwrap_or(0).min(LONGEST_NAME);
    let value_width = values.iter().map(|value| value.width()).fold(5, usize::max);
    let across = (usize::from(area.width) / (name_width + value_width + 2)).max(1);

    let scroll = app.scroll(pane);
    let cursor = scroll.settle(words.len(), words.iter().position(|word| word.is_changed));
    scroll.word = words.get(cursor).map(|word| word.name.clone());
    let rows = scroll.window(cursor / across, words.len().div_ceil(across), area);

    let cell = |index: usize| {
        let word = &words[index];
        let (name, value) =
            (fit(&word.name, name_width + 1), format!("{:<value_width$}", values[index]));
        let spans = match word.is_changed {
            true => [name.yellow().bold(), value.yellow().bold()],
            false => [name.dim(), value.into()],
        };
        let is_chosen = index == cursor && app.focus == pane;
        let spans = spans.map(|span| if is_chosen { span.reversed() } else { span });
        [change_mark(word.is_changed, is_watched(app, word))].into_iter().chain(spans)
    };
    let row =
        |row: usize| (row * across..words.len()).take(across).flat_map(cell).collect::<Line>();
    pane::fill(frame, area, rows.map(row));
}
