//! A stack drawn as text, oldest word first, and several of them side by side.

use anstyle::{AnsiColor, Style as Paint};
use suite::picture::{FramePicture, StackPicture, WordPicture};
use syntax::Style;
use syntax::text::count;
use unicode_width::UnicodeWidthStr;

use crate::terminal::painted;

/// Lines of one width, not counting their colour.
pub struct Block {
    pub width: usize,
    pub lines: Vec<String>,
}

#[derive(Clone, Copy)]
pub enum Detail {
    /// Short labels and no addresses, for a narrow column.
    Brief,
    /// Addresses as this machine writes them, and labels in full.
    Full(&'static machine::Backend),
}

/// The same colour for a role on every machine.
pub fn paint(role: &str) -> Paint {
    match role {
        "argument" | "home" => AnsiColor::Green.on_default(),
        "result" => AnsiColor::Magenta.on_default(),
        "return-address" => AnsiColor::Red.on_default(),
        "saved-pointer" | "scope-size" => AnsiColor::Yellow.on_default(),
        "saved-register" => AnsiColor::Blue.on_default(),
        "local" => AnsiColor::Cyan.on_default(),
        _ => Paint::new().dimmed(),
    }
}

pub fn draw(picture: &StackPicture, detail: Detail, style: Style) -> Block {
    let place = |word: &WordPicture| match (detail, word.address) {
        (Detail::Full(backend), Some(address)) if !word.offset.starts_with("saved") => {
            format!("{}  {:>8}", backend.show_address(address), word.offset)
        }
        _ => word.offset.clone(),
    };
    let label = |word: &WordPicture| {
        if matches!(detail, Detail::Brief) { word.short_label.clone() } else { word.label.clone() }
    };
    // Where no addresses are drawn, the last digits of one are enough to tell it from another.
    let value = |word: &WordPicture| match (detail, word.shown.strip_prefix("0x")) {
        (Detail::Brief, Some(digits)) if digits.len() == 8 => {
            format!("…{}", &digits[digits.len() - 4..])
        }
        _ => word.shown.clone(),
    };
    let words =
        || picture.frames.iter().flat_map(|frame| frame.slots.iter().chain(&frame.registers));
    let widest = |width: &dyn Fn(&WordPicture) -> usize| words().map(width).max().unwrap_or(0);
    let left = widest(&|word| place(word).width());
    let inner = widest(&|word| label(word).width() + 1 + value(word).width()).max(12);
    // The arguments are among the words, so a narrow column need not widen to repeat them.
    let title = |frame: &FramePicture| match detail {
        Detail::Brief if frame.title.width() > inner + 2 => format!("{}(…)", frame.function),
        _ => frame.title.clone(),
    };
    let inner = picture.frames.iter().map(|frame| title(frame).width() + 2).fold(inner, usize::max);
    let right =
        widest(&|word| marks(&word.pointers).width()).max(marks(&picture.free_pointers).width());

    let mut lines = Vec::new();
    let mut line = |place: &str, [open, close]: [&str; 2], middle: String, marks: &str| {
        lines.push(format!("{}{open}{middle}{close}{}", pad_left(place, left), pad(marks, right)));
    };
    let note = |text: &str| painted(&pad(text, inner), Paint::new().dimmed(), style);
    let cell = |word: &WordPicture| {
        let label = label(word);
        painted(
            &format!("{label}{}", pad_left(&value(word), inner - label.width())),
            paint(word.role),
            style,
        )
    };
    if picture.hidden_frames > 0 {
        line("", [" ", " "], note(&format!("⋮ {} more", picture.hidden_frames)), "");
    }
    for (index, frame) in picture.frames.iter().enumerate() {
        let (title, bold) = (title(frame), Paint::new().bold());
        let rule = "─".repeat(inner - 2 - title.width());
        let rule = format!(" {} {rule}", painted(&title, bold, style));
        line("", if index == 0 { ["┌", "┐"] } else { ["├", "┤"] }, rule, "");
        for word in &frame.slots {
            if word.skipped > 0 {
                line("", ["│", "│"], note(&format!("⋮ {}", count(word.skipped, "word"))), "");
            }
            line(&place(word), ["│", "│"], cell(word), &marks(&word.pointers));
        }
        // A caller's variables that are not on the stack stand beside its words.
        if index + 1 < picture.frames.len() {
            frame.registers.iter().for_each(|word| line(&place(word), ["┆", "┆"], cell(word), ""));
        }
    }
    line("", ["└", "┘"], "─".repeat(inner), &marks(&picture.free_pointers));
    for word in picture.frames.last().into_iter().flat_map(|frame| &frame.registers) {
        line(&place(word), [" ", " "], cell(word), "");
    }
    Block { width: left + inner + 2 + right, lines }
}

/// What stands beside a word that these pointers point at.
pub fn marks(pointers: &[&str]) -> String {
    if pointers.is_empty() { String::new() } else { format!("◂{}", pointers.join(",")) }
}

fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

fn pad_left(text: &str, width: usize) -> String {
    format!("{}{text}", " ".repeat(width.saturating_sub(text.width())))
}

impl Block {
    pub fn of(text: &str) -> Self {
        Self { width: text.width(), lines: vec![text.into()] }
    }

    pub fn titled(mut self, title: &str, style: Style) -> Self {
        let wider = " ".repeat(title.width().saturating_sub(self.width));
        self.lines.iter_mut().for_each(|line| line.push_str(&wider));
        self.width += wider.len();
        self.lines.insert(0, painted(&pad(title, self.width), Paint::new().bold(), style));
        self
    }
}

/// As many blocks across as fit in `width`, then the next ones below.
pub fn side_by_side(mut blocks: &[Block], width: usize) -> String {
    const GAP: usize = 2;
    let mut bands = Vec::new();
    while !blocks.is_empty() {
        let fits = |&count: &usize| {
            blocks[..count].iter().map(|block| block.width + GAP).sum::<usize>() <= width + GAP
        };
        let band;
        (band, blocks) = blocks.split_at((1..=blocks.len()).take_while(fits).last().unwrap_or(1));
        let height = band.iter().map(|block| block.lines.len()).max().unwrap_or(0);
        let row = |row: usize| {
            let cells = band.iter().map(|block| {
                block.lines.get(row).cloned().unwrap_or_else(|| " ".repeat(block.width))
            });
            format!("{}\n", cells.collect::<Vec<_>>().join(&" ".repeat(GAP)).trim_end())
        };
        bands.push((0..height).map(row).collect::<String>());
    }
    bands.join("\n")
}
