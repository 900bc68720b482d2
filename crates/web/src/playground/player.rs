//! A session under the page's control.
//!
//! Keeping frames and history makes a run several times slower. So when Run turns out to take a
//! while and has nothing to stop for, a scout goes ahead at full speed and its output is shown;
//! the session follows, with the frames and the findings.

use machine::{Buffers, Stop};
use serde::{Deserialize, Serialize};
use suite::session::{Line, Motion, Scout, Session, Snapshot, Status, Stride};
use suite::{Loaded, Watched};

use crate::reel::{Reel, Scene};

/// A run that is shorter than this is over before anyone could want it faster.
const STEPS_BEFORE_SCOUTING: u64 = 500_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Command {
    Forward(Stride),
    Backward(Stride),
    ToStep(u64),
    ToCause(usize),
    ToLastWrite(String),
    Pause,
    Type(String),
    EndInput,
    /// The lines of the editor that are to have them.
    Breakpoints(Vec<usize>),
    ToggleWatch(String),
    ByInstruction(bool),
}

#[derive(Serialize)]
pub struct View {
    /// Of this one moment.
    reel: Reel,
    /// Without its frames, which the reel has.
    snapshot: Snapshot,
}

pub struct Player {
    session: Session,
    /// The step from which the motion under way may be scouted.
    scouts_from: Option<u64>,
    scout: Option<Scout>,
}

impl Player {
    pub fn new(program: &Loaded, input: &str) -> Self {
        let mut outside = Buffers::new(input);
        outside.input_is_open = true;
        let session = Session::new(program, Watched::new(program), outside);
        Self { session, scouts_from: None, scout: None }
    }

    pub fn obey(&mut self, command: Command) -> Result<(), String> {
        if !matches!(command, Command::Type(_) | Command::EndInput) {
            (self.scouts_from, self.scout) = (None, None);
        }
        let session = &mut self.session;
        match command {
            Command::Forward(stride) => {
                let Snapshot { breakpoints, watches, step, .. } = session.snapshot(0, 0);
                if stride == Stride::Continue && breakpoints.is_empty() && watches.is_empty() {
                    self.scouts_from = Some(step + STEPS_BEFORE_SCOUTING);
                }
                session.go(Motion::Forward(stride));
            }
            Command::Backward(stride) => session.go(Motion::Backward(stride)),
            Command::ToStep(step) => session.go(Motion::ToStep(step)),
            Command::ToCause(finding) => session.go(Motion::ToCause(finding)),
            Command::ToLastWrite(name) => session.go(Motion::ToLastWrite(session.place(&name)?)),
            Command::Pause => session.interrupt(),
            Command::Type(text) => session.type_input(&text),
            Command::EndInput => session.end_input(),
            Command::Breakpoints(numbers) => set_breakpoints(session, numbers)?,
            Command::ToggleWatch(name) => session.toggle_watch(&name)?,
            Command::ByInstruction(is_set) => session.by_instruction = is_set,
        }
        Ok(())
    }

    /// Returns whether there is more to do.
    pub fn run(&mut self, budget: u64) -> bool {
        let is_due = self.scouts_from.is_some_and(|step| self.session.watched().steps() >= step);
        if is_due && self.session.status() == Status::Running {
            let scout = self.scout.get_or_insert_with(|| self.session.scout());
            self.session.run_scout(scout, budget);
            if *scout.stop() == Stop::Paused {
                return true;
            }
        }
        let status = self.session.run(budget);
        if status != Status::Running {
            self.scout = None;
            self.scouts_from = self.scouts_from.filter(|_| status == Status::Waiting);
        }
        status == Status::Running
    }

    pub fn view(&self) -> View {
        let Watched { machine, monitor, .. } = self.session.watched();
        let (steps, pc, mut reel) = (machine.steps(), machine.pc(), Reel::default());
        let scene = Scene { steps, pc, monitor, console: String::new(), caption: String::new() };
        reel.add(self.session.program(), scene);
        let mut snapshot = self.session.snapshot(0, 0);
        if let Some(scout) = &self.scout {
            let checked = format!("checking the convention: {}%", 100 * steps / scout.steps());
            snapshot.message = match scout.stop() {
                Stop::Paused => "running ahead of the checker".into(),
                Stop::Halted(_) => format!("the program has ended; {checked}"),
                Stop::Waiting => format!("the program is waiting for input; {checked}"),
                Stop::Faulted(_) | Stop::OutputClosed => {
                    format!("the program has failed; {checked}")
                }
            };
            snapshot.step = scout.steps();
            (snapshot.console, snapshot.console_dropped) = scout.console();
        }
        View { reel, snapshot }
    }
}

/// A breakpoint moves down to the next line with code, and is dropped if there is none.
fn set_breakpoints(session: &mut Session, numbers: Vec<usize>) -> Result<(), String> {
    let file = session.program().c_file().unwrap_or_default().0;
    for line in session.snapshot(0, 0).breakpoints {
        session.toggle_breakpoint(line)?;
    }
    for number in numbers {
        let _ = session.set_breakpoint(Line { file, number });
    }
    Ok(())
}
