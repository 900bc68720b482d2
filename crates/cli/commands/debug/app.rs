//! The debugger's own state, and what keys do to it.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use ratatui::Frame;
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent};
use ratatui::layout::Rect;
use strum::VariantArray;
use suite::session::{FileText, Line, Motion, Session, Snapshot, Status, Stride};
use syntax::text::excerpt;

use super::keys::{self, Action, Question};
use super::pane::{self, Pane, Scroll, expand_tabs};

/// A few milliseconds of running.
const SPELL: Duration = Duration::from_millis(5);
/// The most steps between two looks at the clock. They are few, since one may move a million words.
const MOST_BUDGET: u64 = 256;
const MOST_FRAMES: usize = 200;
const MOST_WORDS: usize = 300;

pub struct App {
    pub session: Session,
    /// What is on show. It stands still while the session replays.
    pub snapshot: Snapshot,
    pub files: Vec<SourceFile>,
    pub mode: Mode,
    /// The answer or the input being typed.
    pub typed: String,
    /// An answer to the last key, shown in place of the session's message.
    pub notice: Option<Result<String, String>>,
    pub focus: Pane,
    scrolls: [Scroll; Pane::VARIANTS.len()],
    /// The file in the source pane.
    pub file: usize,
    /// How many columns of source are scrolled off to the left.
    pub indent: usize,
    pub in_hex: bool,
    pub shows_all_words: bool,
    /// The registers and data that have been seen to change.
    pub used_words: HashSet<String>,
    pub style: syntax::Style,
    /// The motion under way passes through points that the user did not ask for.
    pub is_replaying: bool,
    pub has_quit: bool,
}

pub struct SourceFile {
    pub name: String,
    pub lines: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Stepping,
    Asking(Question),
    Help,
    /// The fault's report comes after those of the findings.
    Report(usize),
}

impl App {
    /// With breakpoints it runs to the first; otherwise only through start-up code.
    pub fn new(
        mut session: Session,
        breakpoints: &[String],
        style: syntax::Style,
    ) -> Result<Self, String> {
        for name in breakpoints {
            session.set_breakpoint(session.line_named(name)?)?;
        }
        let file = |FileText { name, text }: FileText| SourceFile {
            name,
            lines: text.lines().map(expand_tabs).collect(),
        };
        let mut app = Self {
            snapshot: session.snapshot(MOST_FRAMES, MOST_WORDS),
            files: session.files().into_iter().map(file).collect(),
            file: session.program().c_file().unwrap_or_default().0 as usize,
            session,
            mode: Mode::Stepping,
            typed: String::new(),
            notice: None,
            focus: Pane::Source,
            scrolls: Default::default(),
            indent: 0,
            in_hex: false,
            shows_all_words: false,
            used_words: HashSet::new(),
            style,
            is_replaying: false,
            has_quit: false,
        };
        app.follow();
        match app.snapshot.line {
            Some(line) if app.snapshot.breakpoints.contains(&line) => {}
            _ if !breakpoints.is_empty() => app.go(Motion::Forward(Stride::Continue)),
            None => app.go(Motion::Forward(Stride::Step)),
            Some(_) => {}
        }
        Ok(app)
    }

    pub fn scroll(&mut self, pane: Pane) -> &mut Scroll {
        &mut self.scrolls[pane as usize]
    }

    /// Draws a pane's heading, and gives the room under it.
    pub fn open(&mut self, frame: &mut Frame, area: Rect, pane: Pane, title: &str) -> Rect {
        self.scroll(pane).is_shown = !area.is_empty();
        pane::open(frame, area, title, self.focus == pane)
    }

    pub fn is_running(&self) -> bool {
        self.session.status() == Status::Running
    }

    pub fn is_waiting(&self) -> bool {
        self.session.status() == Status::Waiting
    }

    /// Runs a little of the motion under way.
    pub fn work(&mut self) {
        let (began, mut budget) = (Instant::now(), 1);
        while self.session.run(budget) == Status::Running && began.elapsed() < SPELL {
            budget = MOST_BUDGET.min(2 * budget);
        }
        if !self.is_running() {
            self.follow();
        }
    }

    /// Call it before drawing.
    pub fn refresh(&mut self) {
        if self.is_running() && !self.is_replaying {
            self.follow();
        }
    }

    fn look(&mut self) {
        self.snapshot = self.session.snapshot(MOST_FRAMES, MOST_WORDS);
        let words = self.snapshot.registers.iter().chain(&self.snapshot.data);
        self.used_words.extend(words.filter(|word| word.is_changed).map(|word| word.name.clone()));
    }

    /// Turns the panes to where the program now is.
    fn follow(&mut self) {
        self.look();
        if let Some(line) = self.snapshot.line {
            self.file = line.file as usize;
        }
        for pane in [Pane::Source, Pane::Assembly, Pane::Frames, Pane::Registers, Pane::Console] {
            self.scroll(pane).is_following = true;
        }
        if let Status::Finding(index) | Status::Cause(index) = self.snapshot.status {
            self.scroll(Pane::Findings).choose(index);
        }
    }

    fn go(&mut self, motion: Motion) {
        self.is_replaying = !matches!(motion, Motion::Forward(_));
        self.session.go(motion);
        self.work();
    }

    pub fn handle(&mut self, event: Event) {
        if let Event::Paste(text) = &event {
            return self.paste(text);
        }
        let Some(key) = event.as_key_press_event() else { return };
        self.notice = None;
        let cancels = key.code == KeyCode::Esc || keys::control(key) == Some('c');
        match self.mode {
            Mode::Stepping if self.is_running() || self.is_waiting() => {
                self.while_busy(key, cancels)
            }
            Mode::Stepping => keys::action(key).into_iter().for_each(|action| self.act(action)),
            _ if cancels => self.enter(Mode::Stepping),
            Mode::Asking(question) if key.code == KeyCode::Enter => {
                let answer = std::mem::take(&mut self.typed);
                self.enter(Mode::Stepping);
                self.answer(question, answer.trim());
            }
            Mode::Asking(_) => self.edit(key),
            Mode::Help | Mode::Report(_) => self.read(key),
        }
    }

    fn enter(&mut self, mode: Mode) {
        self.mode = mode;
        self.typed.clear();
        *self.scroll(Pane::Page) = Scroll::default();
    }

    fn while_busy(&mut self, key: KeyEvent, cancels: bool) {
        if cancels || (self.is_running() && key.code == KeyCode::Char(' ')) {
            self.typed.clear();
            self.session.interrupt();
            self.work();
        } else if self.is_running() {
            self.has_quit = key.code == KeyCode::Char('q');
        } else if key.code == KeyCode::Enter {
            self.session.type_input(&(std::mem::take(&mut self.typed) + "\n"));
        } else if keys::control(key) == Some('d') {
            self.session.type_input(&std::mem::take(&mut self.typed));
            self.session.end_input();
        } else {
            self.edit(key);
        }
    }

    fn edit(&mut self, key: KeyEvent) {
        match (keys::control(key), key.code) {
            (Some('u'), _) => self.typed.clear(),
            (Some('h'), _) | (_, KeyCode::Backspace) => drop(self.typed.pop()),
            (None, KeyCode::Char(character)) => self.typed.push(character),
            _ => {}
        }
    }

    /// Pasted text is input or an answer, and never commands.
    fn paste(&mut self, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        if let Mode::Asking(_) = self.mode {
            self.typed += text.trim();
        } else if self.is_waiting() {
            self.typed += &text;
            if let Some(end) = self.typed.rfind('\n') {
                self.session.type_input(self.typed.drain(..=end).as_str());
            }
        }
    }

    pub fn reports(&self) -> usize {
        self.snapshot.findings.len() + usize::from(self.snapshot.fault.is_some())
    }

    fn read(&mut self, key: KeyEvent) {
        let count = self.reports();
        match (self.mode, key.code, keys::action(key)) {
            (_, _, Some(Action::Cursor(rows))) => self.scroll(Pane::Page).shift(rows),
            (Mode::Report(index), KeyCode::Right | KeyCode::Tab, _) => {
                self.enter(Mode::Report((index + 1) % count));
            }
            (Mode::Report(index), KeyCode::Left | KeyCode::BackTab, _) => {
                self.enter(Mode::Report((index + count - 1) % count));
            }
            (Mode::Report(index), KeyCode::Enter, _) => {
                self.enter(Mode::Stepping);
                self.go_to_cause(index);
            }
            _ => self.enter(Mode::Stepping),
        }
    }

    /// A fault's own cause is the instruction that failed.
    fn go_to_cause(&mut self, report: usize) {
        self.focus = Pane::Source;
        self.go(match report < self.snapshot.findings.len() {
            true => Motion::ToCause(report),
            false => Motion::ToStep(self.snapshot.step),
        });
    }

    fn act(&mut self, action: Action) {
        let chosen_report =
            self.scroll(Pane::Findings).cursor.min(self.reports().saturating_sub(1));
        match action {
            Action::Go(motion) => self.go(motion),
            Action::Ask(question) => match self.scrolls[self.focus as usize].word.clone() {
                Some(word) if matches!(question, Question::Watch | Question::LastWrite) => {
                    self.answer(question, &word);
                }
                _ => self.enter(Mode::Asking(question)),
            },
            Action::Breakpoint => {
                let (pane, file) = match self.focus {
                    Pane::Assembly => (Pane::Assembly, 0),
                    _ => (Pane::Source, self.file as u32),
                };
                let line = Line { file, number: self.scroll(pane).cursor + 1 };
                self.notice = Some(self.toggle_breakpoint(line));
                self.look();
            }
            Action::NewInput => {
                self.session.forget_future();
                self.notice = Some(Ok("from here on, the program waits for you to type".into()));
                self.look();
            }
            Action::ByInstruction => self.session.by_instruction ^= true,
            Action::Hexadecimal => self.in_hex ^= true,
            Action::AllWords => self.shows_all_words ^= true,
            Action::NextFile => {
                self.file = (self.file + 1) % self.files.len();
                *self.scroll(Pane::Source) = Scroll::default();
            }
            Action::Focus(direction) => {
                let shown = |pane: &&Pane| self.scrolls[**pane as usize].is_shown;
                let panes: Vec<_> = Pane::VARIANTS.iter().filter(shown).collect();
                let position = panes.iter().position(|&&pane| pane == self.focus).unwrap_or(0);
                let next = (position as isize + direction).rem_euclid(panes.len().max(1) as isize);
                self.focus = panes.get(next as usize).map_or(self.focus, |&&pane| pane);
            }
            Action::Cursor(rows) => self.scroll(self.focus).shift(rows),
            Action::Sideways(columns) => self.indent = self.indent.saturating_add_signed(columns),
            Action::Cause if self.focus == Pane::Findings => self.go_to_cause(chosen_report),
            Action::Cause => {}
            Action::Findings if self.reports() == 0 => {
                self.notice = Some(Ok("no breach of the convention so far".into()));
            }
            Action::Findings if self.snapshot.fault.is_some() && self.focus != Pane::Findings => {
                self.enter(Mode::Report(self.reports() - 1));
            }
            Action::Findings => self.enter(Mode::Report(chosen_report)),
            Action::Help => self.enter(Mode::Help),
            Action::Quit => self.has_quit = true,
        }
    }

    fn toggle_breakpoint(&mut self, line: Line) -> Result<String, String> {
        let is_set = self.session.toggle_breakpoint(line)?;
        Ok(if is_set { "breakpoint set" } else { "breakpoint cleared" }.into())
    }

    fn answer(&mut self, question: Question, answer: &str) {
        let session = &mut self.session;
        let motion = match question {
            Question::Memory if answer.is_empty() => {
                session.hide_memory();
                Ok(None)
            }
            _ if answer.is_empty() => Ok(None),
            Question::Memory => {
                self.scrolls[Pane::Memory as usize] = Scroll::default();
                session.show_memory(answer).map(|()| None)
            }
            Question::Watch => session.toggle_watch(answer).map(|()| None),
            Question::Breakpoint => session.line_named(answer).map(|line| {
                self.notice = Some(self.toggle_breakpoint(line));
                None
            }),
            Question::LastWrite => session.place(answer).map(|it| Some(Motion::ToLastWrite(it))),
            Question::Step => match answer.replace([',', '_', ' '], "").parse() {
                Ok(step) => Ok(Some(Motion::ToStep(step))),
                Err(_) => Err(format!("`{}` is not the number of a step", excerpt(answer, 40))),
            },
        };
        match motion {
            Ok(Some(motion)) => self.go(motion),
            Ok(None) => self.look(),
            Err(problem) => self.notice = Some(Err(problem)),
        }
    }
}
