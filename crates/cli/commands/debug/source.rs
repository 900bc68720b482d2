//! The source, and for C the assembly that it became.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line as Row, Span};
use suite::session::{InstructionText, Line};
use unicode_width::UnicodeWidthStr;

use super::app::App;
use super::pane::{self, Pane, columns, fit};

pub fn draw(app: &mut App, frame: &mut Frame, area: Rect, pane: Pane) {
    let (file, next) = match pane {
        Pane::Assembly => (0, app.snapshot.assembly_line),
        _ => (app.file, app.snapshot.line),
    };
    let next = next.filter(|line| line.file as usize == file).map(|line| line.number - 1);
    let name = &app.files[file].name;
    let title = match pane {
        Pane::Assembly => "Assembly".into(),
        _ => name.rsplit(['/', '\\']).next().unwrap_or(name).to_owned(),
    };
    let area = app.open(frame, area, pane, &title);

    // By instruction, the next statement is unfolded into the rows below it.
    let is_c = suite::is_c(&app.files[file].name);
    let instructions = &app.snapshot.instructions;
    let unfolds = app.session.by_instruction && !is_c && instructions.len() > 1;
    let unfolded = if unfolds && next.is_some() { instructions.clone() } else { Vec::new() };
    let fold = next.map_or(0, |index| index + 1);
    let count = app.files[file].lines.len();
    let scroll = app.scroll(pane);
    let cursor = scroll.settle(count, next);
    let centre = match unfolded.iter().position(|instruction| instruction.is_next) {
        Some(position) if scroll.is_following => fold + position,
        _ if cursor >= fold => cursor + unfolded.len(),
        _ => cursor,
    };
    let has_moved = !scroll.is_following;
    let rows = scroll.window(centre, count + unfolded.len(), area);

    let (digits, width) = (count.to_string().len(), usize::from(area.width));
    let rows = rows.map(|row| {
        if let Some(instruction) = row.checked_sub(fold).and_then(|index| unfolded.get(index)) {
            return instruction_row(instruction, digits, width);
        }
        let index = if row >= fold { row - unfolded.len() } else { row };
        let line = Line { file: file as u32, number: index + 1 };
        let text = &app.files[file].lines[index];
        let room = width.saturating_sub(digits + 3);
        let (code, _) = text.split_at(comment_start(text, is_c));
        let shown = columns(text, app.indent, room + 2);
        let shown = fit(&shown, room);
        let code = columns(&shown, 0, code.width().saturating_sub(app.indent));
        let comment = shown[code.len()..].to_owned();
        let number = Span::from(format!("{:>digits$}", line.number));
        let is_chosen = index == cursor && has_moved;
        let arrow = if Some(index) == next {
            "▶ "
        } else if is_chosen {
            "› "
        } else {
            "  "
        };
        let number = if is_chosen { number.reversed() } else { number.dim() };
        let (code, comment) = match Some(index) == next {
            true if unfolded.is_empty() => (code.reversed(), comment.reversed()),
            true => (code.bold(), comment.dim()),
            false => (code.into(), comment.dim()),
        };
        Row::from(vec![mark(app, line), number, arrow.yellow().bold(), code, comment])
    });
    pane::fill(frame, area, rows);
}

fn mark(app: &App, line: Line) -> Span<'static> {
    if app.snapshot.breakpoints.contains(&line) {
        "●".red()
    } else if app.snapshot.findings.iter().any(|finding| finding.line == Some(line)) {
        "!".red().bold()
    } else {
        " ".into()
    }
}

fn instruction_row(instruction: &InstructionText, digits: usize, width: usize) -> Row<'static> {
    let arrow = format!(" {:digits$}  {} ", "", if instruction.is_next { "▶" } else { "│" });
    let text = format!("{}  {}", instruction.address, instruction.text);
    let text = fit(&text, width.saturating_sub(arrow.width()));
    Row::from(match instruction.is_next {
        true => vec![arrow.yellow().bold(), text.reversed()],
        false => vec![arrow.dim(), text.cyan()],
    })
}

/// Only for dimming, so one rule serves all the assemblers.
fn comment_start(line: &str, is_c: bool) -> usize {
    let markers: &[&str] = if is_c { &["//", "/*"] } else { &["//", "#", ";"] };
    let mut is_quoted = false;
    let start = line.char_indices().find(|&(index, character)| {
        is_quoted ^= character == '"';
        !is_quoted && markers.iter().any(|marker| line[index..].starts_with(marker))
    });
    start.map_or(line.len(), |(index, _)| index)
}
