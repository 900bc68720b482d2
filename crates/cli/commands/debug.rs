//! `callframe debug`: a view of a [`Session`] in the terminal.

mod app;
mod console;
mod draw;
mod keys;
mod pane;
mod screen;
mod source;
mod stack;
#[cfg(test)]
mod tests;
mod words;

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use machine::{Host, Reply, Request, Stop};
use ratatui::crossterm::event;
use suite::session::Session;

use crate::console::{Console, Screen};
use crate::options::{Started, Subject, warn};
use crate::status::{Failure, Outcome, Status};
use crate::terminal::Terminal;
use app::App;
use screen::FullScreen;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  callframe debug factorial --convention ttk91")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,

    /// Run to a breakpoint at this line, function or label; may be repeated
    #[arg(long = "break", short, value_name = "PLACE")]
    breakpoints: Vec<String>,
}

/// How long a program runs between two pictures, and two looks at the keyboard.
const FRAME: Duration = Duration::from_millis(50);
/// How soon the picture is back after the debugger has been suspended.
const IDLE: Duration = Duration::from_millis(250);

pub fn run(args: Args, terminal: Terminal) -> Outcome {
    let Started { program, checked, mut console } = args.subject.start(Screen::Kept)?;
    console.is_impatient = true;
    let reads_pipe = !console.reads_terminal();
    warn(&program, terminal);
    let mut session = Session::new(&program, checked, Outside(console));
    session.step_limit = args.subject.running.max_steps.unwrap_or(u64::MAX);
    let mut app = App::new(session, &args.breakpoints, terminal.style()).map_err(Failure::usage)?;
    let no_terminal = || {
        Failure::usage(
            "`callframe debug` needs a terminal; `callframe trace` writes the steps to a file or a pipe",
        )
    };
    if !io::stdout().is_terminal() {
        return Err(no_terminal());
    }
    let mut screen = FullScreen::enter().map_err(|_| no_terminal())?;
    let (mut drawn, mut is_stale) = (Instant::now(), true);
    while !app.has_quit {
        if reads_pipe && app.is_waiting() {
            // The pipe had nothing just now, so it is asked again.
            app.session.type_input("");
        }
        let began = Instant::now();
        while app.is_running() && began.elapsed() < FRAME {
            app.work();
            is_stale = true;
        }
        // Keys that are held down do not queue up behind pictures.
        let is_due = drawn.elapsed() >= FRAME || !event::poll(Duration::ZERO)?;
        if is_stale && is_due || screen.was_suspended() {
            screen.draw(|frame| draw::draw(&mut app, frame))?;
            (drawn, is_stale) = (Instant::now(), false);
        }
        if event::poll(if app.is_running() { Duration::ZERO } else { IDLE })? {
            match event::read()? {
                event if keys::is_suspend(&event) => screen.suspend()?,
                event => app.handle(event),
            }
            is_stale = true;
        }
    }
    Ok(Status::Fine)
}

/// The real world, except that the keyboard is the debugger's.
struct Outside(Console);

impl Host for Outside {
    fn print(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.0.print(bytes)
    }

    fn ask(&mut self, request: Request) -> Result<Reply, Stop> {
        match request {
            Request::Input if self.0.reads_terminal() => Err(Stop::Waiting),
            _ => self.0.ask(request),
        }
    }
}
