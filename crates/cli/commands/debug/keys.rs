//! Which key does what, and the words that tell of it.

use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use suite::session::Motion::{self, Backward, Forward};
use suite::session::Stride::{Continue, Out, Over, Step};

#[derive(Clone, Copy)]
pub enum Action {
    Go(Motion),
    Ask(Question),
    Breakpoint,
    NewInput,
    ByInstruction,
    Hexadecimal,
    AllWords,
    NextFile,
    Focus(isize),
    Cursor(isize),
    Sideways(isize),
    Cause,
    Findings,
    Help,
    Quit,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Question {
    #[strum(to_string = "break at (line, function or label)")]
    Breakpoint,
    #[strum(to_string = "watch (register, variable or address)")]
    Watch,
    #[strum(to_string = "last write of (register, variable or address)")]
    LastWrite,
    #[strum(to_string = "memory at (label, address or register; nothing hides it)")]
    Memory,
    #[strum(to_string = "go to step")]
    Step,
}

const PAGE: isize = 10;

pub fn action(key: KeyEvent) -> Option<Action> {
    use Action::*;
    use KeyCode::{BackTab, Char, Down, End, Enter, Home, Left, PageDown, PageUp, Right, Tab, Up};
    if let Some(letter) = control(key) {
        return (letter == 'c').then_some(Quit);
    }
    Some(match key.code {
        Char('s') | Right => Go(Forward(Step)),
        Char('n') => Go(Forward(Over)),
        Char('o') => Go(Forward(Out)),
        Char('c') => Go(Forward(Continue)),
        Char('S') | Left => Go(Backward(Step)),
        Char('N') => Go(Backward(Over)),
        Char('O') => Go(Backward(Out)),
        Char('C') => Go(Backward(Continue)),
        Char('r') | Home => Go(Motion::ToStep(0)),
        Char('R') | End => Go(Motion::ToFurthest),
        Char('g') => Ask(Question::Step),
        Char('b') => Breakpoint,
        Char('B') => Ask(Question::Breakpoint),
        Char('w') => Ask(Question::Watch),
        Char('l') => Ask(Question::LastWrite),
        Char('m') => Ask(Question::Memory),
        Char('e') => NewInput,
        Char('i') => ByInstruction,
        Char('x') => Hexadecimal,
        Char('a') => AllWords,
        Char('p') => NextFile,
        Tab => Focus(1),
        BackTab => Focus(-1),
        Up | Char('k') => Cursor(-1),
        Down | Char('j') => Cursor(1),
        PageUp => Cursor(-PAGE),
        PageDown => Cursor(PAGE),
        Char('<') => Sideways(-PAGE),
        Char('>') => Sideways(PAGE),
        Enter => Cause,
        Char('f') => Findings,
        Char('?' | 'h') | KeyCode::F(1) => Help,
        Char('q') => Quit,
        _ => return None,
    })
}

/// The letter, if it was typed with Ctrl. Windows reports AltGr as Ctrl and Alt.
pub fn control(key: KeyEvent) -> Option<char> {
    let is_control = key.modifiers - KeyModifiers::SHIFT == KeyModifiers::CONTROL;
    if is_control { key.code.as_char() } else { None }
}

pub fn is_suspend(event: &Event) -> bool {
    event.as_key_press_event().and_then(control) == Some('z')
}

/// Keys, and what they do.
pub type Hints = &'static [(&'static str, &'static str)];

pub const MOVING: Hints = &[
    ("s", "step"),
    ("n", "over"),
    ("o", "out"),
    ("c", "continue"),
    ("S N O C", "backward"),
    ("r", "restart"),
    ("?", "help"),
    ("q", "quit"),
];
pub const LOOKING: Hints = &[
    ("b", "break"),
    ("w", "watch"),
    ("l", "last write"),
    ("m", "memory"),
    ("i", "instructions"),
    ("Tab", "pane"),
    ("↑↓", "move"),
    ("f", "findings"),
    ("g", "go to step"),
    ("e", "new input"),
    ("x", "hex"),
];
pub const RUNNING: Hints = &[("Esc", "interrupt"), ("q", "quit")];
pub const TYPING: Hints =
    &[("Enter", "send the line"), ("Ctrl-D", "end input"), ("Esc", "stop waiting")];
pub const ASKING: Hints = &[("Enter", "done"), ("Esc", "cancel")];
pub const READING: Hints = &[("↑↓", "scroll"), ("Esc", "close")];
pub const JUDGING: Hints =
    &[("Enter", "go to the cause"), ("←→", "other findings"), ("↑↓", "scroll"), ("Esc", "close")];

pub const HELP: Hints = &[
    ("s →   S ←", "step one line, into calls; capitals go backward"),
    ("n     N", "step over calls"),
    ("o     O", "step out, to just after this call or just before it"),
    ("c     C", "continue to a breakpoint, a watched change or a finding"),
    ("Esc", "interrupt a running program"),
    ("r     R", "go to the start, or to the furthest point so far"),
    ("g", "go to a step by its number"),
    ("i", "step by instruction or by line"),
    ("b     B", "breakpoint at the cursor, or at a line or label by name"),
    ("w", "watch a register or a word, or stop watching it"),
    ("l", "go back to where a register or a word was last written"),
    ("f", "read the findings and the fault; Enter goes to the cause"),
    ("e", "forget what comes after this point, to type new input"),
    ("m", "show memory from a label, an address or a register"),
    ("x     a", "values in hexadecimal; all registers and data"),
    ("Tab ↑ ↓", "choose a pane and a row; w and l then take that word"),
    ("< >   p", "scroll the source sideways; the program's next file"),
    ("q", "quit"),
    ("", ""),
    ("▶ ● ! * ◉", "runs next, breakpoint, finding, just changed, watched"),
];
