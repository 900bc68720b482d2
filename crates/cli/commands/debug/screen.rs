//! Takes the terminal over, and gives it back however the debugger ends.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use ratatui::crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute};
use ratatui::prelude::CrosstermBackend;
use ratatui::{DefaultTerminal, Frame, Terminal};

static IS_TAKEN: AtomicBool = AtomicBool::new(false);
static WAS_SUSPENDED: AtomicBool = AtomicBool::new(false);

pub struct FullScreen(DefaultTerminal);

impl FullScreen {
    pub fn enter() -> io::Result<Self> {
        // The message of a panic would vanish with the alternate screen.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
        }));
        #[cfg(unix)]
        watch_signals()?;
        let screen = Self(Terminal::new(CrosstermBackend::new(io::stdout()))?);
        take()?;
        Ok(screen)
    }

    /// If so, the screen is blank.
    pub fn was_suspended(&self) -> bool {
        WAS_SUSPENDED.load(Ordering::Relaxed)
    }

    pub fn draw(&mut self, picture: impl FnOnce(&mut Frame)) -> io::Result<()> {
        // A signal waits for the picture to be whole.
        let _stdout = io::stdout().lock();
        if WAS_SUSPENDED.swap(false, Ordering::Relaxed) {
            self.0.resize(self.0.size()?.into())?;
        }
        self.0.draw(picture).map(drop)
    }

    /// What Ctrl-Z does in a terminal that has not been taken over.
    pub fn suspend(&self) -> io::Result<()> {
        #[cfg(unix)]
        signal_hook::low_level::raise(signal_hook::consts::SIGTSTP)?;
        Ok(())
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        give_back();
    }
}

fn take() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    IS_TAKEN.store(true, Ordering::Relaxed);
    execute!(io::stdout(), EnterAlternateScreen, EnableBracketedPaste)
}

/// If this fails the terminal is gone, and there is nowhere to say so.
fn give_back() {
    if IS_TAKEN.swap(false, Ordering::Relaxed) {
        let _ = terminal::disable_raw_mode();
        let _ = execute!(io::stdout(), DisableBracketedPaste, LeaveAlternateScreen, cursor::Show);
    }
}

/// Each signal has its usual effect, with the terminal given back first. A thread sees to it, so
/// that it works while the debugger is stuck reading a pipe.
#[cfg(unix)]
fn watch_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
    let mut signals =
        signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
    std::thread::spawn(move || {
        for signal in &mut signals {
            let _stdout = io::stdout().lock();
            give_back();
            let _ = signal_hook::low_level::emulate_default_handler(signal).and_then(|()| take());
            WAS_SUSPENDED.store(true, Ordering::Relaxed);
        }
    });
    Ok(())
}
