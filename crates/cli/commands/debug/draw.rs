//! The whole screen: where the panes go, and the lines above and below them.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length, Percentage};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Wrap};
use strum::VariantArray;
use suite::session::Status;
use syntax::text::{excerpt, printable};
use unicode_width::UnicodeWidthStr;

use super::app::{App, Mode};
use super::keys::{self, Hints};
use super::pane::{self, Pane, columns, expand_tabs, fit};
use super::{console, source, stack, words};

const LEAST_WIDTH: u16 = 50;
const LEAST_HEIGHT: u16 = 12;
/// From here on the registers and the console have a column of their own.
const WIDE: u16 = 140;
/// From here on a C program's assembly is always on show.
const TALL: u16 = 34;

pub fn draw(app: &mut App, frame: &mut Frame) {
    app.refresh();
    let area = frame.area();
    if area.width < LEAST_WIDTH || area.height < LEAST_HEIGHT {
        let text = format!("The debugger needs {LEAST_WIDTH}×{LEAST_HEIGHT} or more. q quits.");
        return frame.render_widget(Paragraph::new(text).wrap(Wrap { trim: true }), area);
    }
    let message = message(app, area.width.into());
    let [top, body, said, hints] =
        Layout::vertical([Length(1), Fill(1), Length(message.len() as u16), Length(2)]).areas(area);
    frame.render_widget(heading(app, area.width.into()), top);
    match app.mode {
        Mode::Help => page(app, frame, body, "Keys", help()),
        Mode::Report(index) => report(app, frame, body, index),
        Mode::Stepping | Mode::Asking(_) => panes(app, frame, body),
    }
    if let Mode::Asking(_) = app.mode {
        frame.set_cursor_position((message[0].width() as u16, said.y));
    }
    pane::fill(frame, said, message);
    pane::fill(frame, hints, hint_lines(app).iter().map(|it| hint_line(it, area.width.into())));
    if app.style == syntax::Style::Plain {
        frame.buffer_mut().set_style(area, Style::new().fg(Color::Reset).bg(Color::Reset));
    }
}

fn panes(app: &mut App, frame: &mut Frame, area: Rect) {
    Pane::VARIANTS.iter().for_each(|&pane| app.scroll(pane).is_shown = false);
    let findings_height = match app.reports() {
        0 => 0,
        count => 1 + count.min(usize::from(area.height / 10).max(1)) as u16,
    };
    let [area, findings] = Layout::vertical([Fill(1), Length(findings_height)]).areas(area);
    let (code, frames, registers, output);
    if area.width >= WIDE {
        let side;
        [code, frames, side] =
            Layout::horizontal([Fill(1), Length(56), Percentage(24)]).spacing(1).areas(area);
        [registers, output] = Layout::vertical([Fill(1), Fill(1)]).areas(side);
    } else {
        let [upper, lower] =
            Layout::vertical([Fill(1), Length((area.height / 4).clamp(2, 10))]).areas(area);
        let frames_width = (area.width * 47 / 100).clamp(30, 56);
        let halves = Layout::horizontal([Fill(1), Length(frames_width)]).spacing(1);
        [code, frames] = halves.areas(upper);
        [registers, output] = Layout::horizontal([Percentage(61), Fill(1)]).spacing(1).areas(lower);
    }
    let share = |area: Rect, is_shared: bool, parts: u16| {
        let lower = if is_shared { area.height / parts } else { 0 };
        Layout::vertical([Fill(1), Length(lower)]).areas(area)
    };
    let shows_assembly = app.session.program().c_file().is_some()
        && (app.session.by_instruction
            || frame.area().height >= TALL
            || app.snapshot.line.is_none());
    let [code, assembly] = share(code, shows_assembly, 2);
    let [frames, memory] = share(frames, !app.snapshot.memory.is_empty(), 3);
    let optional = [(Pane::Assembly, assembly), (Pane::Memory, memory), (Pane::Findings, findings)];
    if optional.iter().any(|&(pane, area)| pane == app.focus && area.is_empty()) {
        app.focus = Pane::Source;
    }

    source::draw(app, frame, code, Pane::Source);
    source::draw(app, frame, assembly, Pane::Assembly);
    stack::draw(app, frame, frames);
    words::draw(app, frame, memory, Pane::Memory, &app.snapshot.memory.clone());
    words::draw(app, frame, registers, Pane::Registers, &words::registers(app));
    console::draw(app, frame, output);
    list_findings(app, frame, findings);
}

fn list_findings(app: &mut App, frame: &mut Frame, area: Rect) {
    let count = app.reports();
    let title = format!("Findings ({count}): f explains");
    let area = app.open(frame, area, Pane::Findings, &title);
    let cursor = app.scroll(Pane::Findings).settle(count, None);
    let rows = app.scroll(Pane::Findings).window(cursor, count, area).map(|index| {
        let (kind, text, is_ahead) = match app.snapshot.findings.get(index) {
            Some(finding) => {
                let place =
                    finding.line.map_or(String::new(), |it| format!("line {}: ", it.number));
                (finding.rule, place + &finding.message, finding.step > app.snapshot.step + 1)
            }
            None => {
                let title = app.snapshot.fault.iter().flat_map(|report| report.lines()).next();
                ("fault", title.unwrap_or_default().trim_start_matches("fault: ").into(), false)
            }
        };
        let text = fit(&text, usize::from(area.width).saturating_sub(kind.len() + 2));
        let row = Line::from(vec![format!(" {kind} ").red(), text.into()]);
        let row = if is_ahead { row.dim() } else { row };
        if index == cursor && app.focus == Pane::Findings { row.reversed() } else { row }
    });
    pane::fill(frame, area, rows);
}

fn help() -> Vec<Line<'static>> {
    let line = |&(keys, meaning): &(_, &'static str)| {
        Line::from(vec![format!(" {}", fit(keys, 12)).bold(), meaning.into()])
    };
    keys::HELP.iter().map(line).collect()
}

fn report(app: &mut App, frame: &mut Frame, area: Rect, index: usize) {
    let finding = app.snapshot.findings.get(index).map(|finding| &finding.report);
    let text = finding.or(app.snapshot.fault.as_ref()).cloned().unwrap_or_default();
    let mut lines = Vec::new();
    for line in text.lines().map(expand_tabs) {
        let is_title = line.starts_with(char::is_alphabetic);
        let is_prose = is_title || line.trim_start().starts_with('=');
        let options = textwrap::Options::new(area.width.into()).subsequent_indent("     ");
        let rows = if is_prose || line.contains(['^', '-']) && line.trim_start().starts_with('|') {
            textwrap::wrap(&line, options).into_iter().map(String::from).collect()
        } else {
            vec![fit(&line, area.width.into())]
        };
        let style = if is_title { Style::new().red().bold() } else { Style::new() };
        lines.extend(rows.into_iter().map(|row| Line::styled(row, style)));
    }
    page(app, frame, area, &format!("Finding {} of {}", index + 1, app.reports()), lines);
}

fn page(app: &mut App, frame: &mut Frame, area: Rect, title: &str, lines: Vec<Line>) {
    let area = app.open(frame, area, Pane::Page, title);
    let tops = lines.len().saturating_sub(area.height.into()) + 1;
    let top = app.scroll(Pane::Page).settle(tops, None);
    pane::fill(frame, area, lines.into_iter().skip(top));
}

/// The convention, the size of a step, and where now lies in the run so far.
fn heading(app: &App, width: usize) -> Line<'static> {
    let snapshot = &app.snapshot;
    let convention = format!(" {} ", app.session.program().convention().name);
    let unit = if app.session.by_instruction { " by instruction  " } else { " by line  " };
    let step = format!("  step {} ", grouped(snapshot.step));
    let length = width.saturating_sub(convention.width() + unit.width() + step.width().max(20) + 1);
    let past = (length as u64 * snapshot.step).checked_div(snapshot.furthest).unwrap_or(0) as usize;
    Line::from(vec![
        convention.bold().reversed(),
        unit.into(),
        format!("{}●", "━".repeat(past)).cyan(),
        "┄".repeat(length - past).dim(),
        format!("{step:>20}").bold(),
    ])
}

/// 1,234,567.
fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// The question being asked, or what has just happened, in one or two rows.
fn message(app: &App, width: usize) -> Vec<Line<'static>> {
    if let Mode::Asking(question) = app.mode {
        let asked = format!(" {question}: ");
        let asked = columns(&asked, asked.width().saturating_sub(width - 12), width);
        let (typed, room) = (excerpt(&app.typed, usize::MAX), width - 1 - asked.width());
        let typed = columns(&typed, typed.width().saturating_sub(room), room);
        return vec![Line::from(vec![asked.bold(), typed.into()])];
    }
    let snapshot = &app.snapshot;
    let (text, color) = match (&app.notice, snapshot.status) {
        (Some(Ok(notice)), _) => (notice.clone(), Color::Reset),
        (Some(Err(problem)), _) => (printable(problem).into(), Color::Red),
        _ if app.is_running() && app.is_replaying => (
            format!("replaying, at step {}", grouped(app.session.checked_run().steps())),
            Color::Yellow,
        ),
        (_, Status::Faulted | Status::Finding(_) | Status::RecordingFull) => {
            (snapshot.message.clone(), Color::Red)
        }
        (_, Status::Arrived) => (whereabouts(app), Color::Reset),
        _ => (snapshot.message.clone(), Color::Yellow),
    };
    let options = textwrap::Options::new(width).initial_indent(" ").subsequent_indent(" ");
    let rows = textwrap::wrap(&text, options).into_iter().take(2);
    rows.map(|row| Line::from(row.into_owned()).fg(color).bold()).collect()
}

/// "in fact(3), called from line 9", and the next instruction where no source shows it.
fn whereabouts(app: &App) -> String {
    let snapshot = &app.snapshot;
    let mut text = snapshot.stack.frames.last().map_or(String::new(), |frame| match frame.line {
        Some(line) => format!("in {}, called from line {line}", frame.title),
        None => format!("in {}", frame.title),
    });
    let has_source = snapshot.line.or(snapshot.assembly_line).is_some();
    if let Some(next) = snapshot.instructions.iter().find(|it| it.is_next && !has_source) {
        text += &format!("; outside the source, at {}: {}", next.address, next.text);
    }
    text
}

fn hint_lines(app: &App) -> &'static [Hints] {
    match app.mode {
        Mode::Asking(_) => &[keys::ASKING],
        Mode::Help => &[keys::READING],
        Mode::Report(_) => &[keys::JUDGING],
        Mode::Stepping if app.is_running() => &[keys::RUNNING],
        Mode::Stepping if app.is_waiting() => &[keys::TYPING],
        Mode::Stepping => &[keys::MOVING, keys::LOOKING],
    }
}

/// As many as fit, and always the key for help.
fn hint_line(hints: Hints, width: usize) -> Line<'static> {
    let mut hints = hints.to_vec();
    let length = |(keys, meaning): &(&str, &str)| keys.width() + meaning.width() + 3;
    while hints.iter().map(length).sum::<usize>() > width + 1
        && let Some(last) = hints.iter().rposition(|&(keys, _)| keys != "?")
    {
        hints.remove(last);
    }
    let spans =
        |(keys, meaning)| [format!(" {keys}").cyan().bold(), Span::from(format!(" {meaning} "))];
    hints.into_iter().flat_map(spans).collect()
}
