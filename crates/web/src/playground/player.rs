//! A session under the page's control.
//!
//! Keeping frames and history makes a run several times slower. So when Run turns out to take a
//! while and has nothing to stop for, a scout goes ahead at full speed and its output is shown;
//! the session follows, with the frames and the findings. What the user sees is then the scout, so
//! a pause first brings the session up to it.

use machine::Stop;
use serde::Deserialize;
use suite::Loaded;
use suite::session::{self, Motion, Session, Status};

use super::outside::{Clock, Outside};
use super::problem::Refusal;
use super::results::CaseResult;
use super::scouts::Scouts;
use super::stops::Stops;
use super::view::{Console, RunStatus, View};
use super::work::Work;

/// A run that is shorter than this is over before anyone could want it faster.
const STEPS_BEFORE_SCOUTING: u64 = 500_000;
const RUN: Motion = Motion::Forward(session::Stride::Continue);

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Setup {
    pub work: Work,
    seed: u32,
    breakpoints: Vec<usize>,
    watches: Vec<String>,
    by_instruction: bool,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Stride {
    Step,
    Over,
    Out,
    Continue,
}

impl From<Stride> for session::Stride {
    fn from(stride: Stride) -> Self {
        match stride {
            Stride::Step => Self::Step,
            Stride::Over => Self::Over,
            Stride::Out => Self::Out,
            Stride::Continue => Self::Continue,
        }
    }
}

pub struct Player {
    session: Session,
    work: Work,
    stops: Stops,
    scouting: Scouting,
    /// Whether the latest motion was cut short by the user.
    is_paused: bool,
    /// That of the case that it runs as, once it has got to its end.
    result: Option<CaseResult>,
}

enum Scouting {
    Off,
    /// The motion under way is scouted once it has got to this step.
    From(u64),
    Ahead(Scouts),
    /// They stand still, and the session is on its way to the one on show.
    Awaited(Scouts),
}

impl Player {
    pub fn new(program: &Loaded, setup: Setup, clock: &Clock) -> Result<Self, Refusal> {
        let work = setup.work;
        let start = work.start(program)?;
        let mut session = match work.case_host()? {
            Some(host) => Session::new(program, start, host),
            None => {
                Session::new(program, start, Outside::new(work.input_lines(), clock, setup.seed))
            }
        };
        session.by_instruction = setup.by_instruction;
        let mut stops = Stops::new(&mut session, work.edited_file(program), &setup.watches);
        stops.set_breakpoints(&mut session, &setup.breakpoints);
        Ok(Self { session, work, stops, scouting: Scouting::Off, is_paused: false, result: None })
    }

    pub fn obey(&mut self, command: Command) -> Result<(), String> {
        let is_scouted = matches!(self.scouting, Scouting::Ahead(_) | Scouting::Awaited(_));
        match command {
            Command::Pause => self.pause(),
            Command::Forward(_) | Command::Backward(_) if is_scouted => self.pause(),
            Command::Forward(stride) => self.go(Motion::Forward(stride.into())),
            Command::Backward(stride) => self.go(Motion::Backward(stride.into())),
            Command::ToStep(step) => self.go(Motion::ToStep(step)),
            Command::ToCause(finding) => self.go(Motion::ToCause(finding)),
            Command::ToLastWrite(name) => self.go(Motion::ToLastWrite(self.session.place(&name)?)),
            Command::Type(text) => self.session.type_input(&text),
            Command::EndInput => self.session.end_input(),
            Command::ByInstruction(is_set) => self.session.by_instruction = is_set,
            Command::Breakpoints(lines) => {
                self.stops.set_breakpoints(&mut self.session, &lines);
                self.await_scout();
            }
            Command::ToggleWatch(name) => {
                self.stops.toggle_watch(&mut self.session, &name)?;
                self.await_scout();
            }
        }
        Ok(())
    }

    fn go(&mut self, motion: Motion) {
        self.stops.begin(&mut self.session, motion == RUN);
        let now = self.session.snapshot(0, 0);
        self.scouting = if motion == RUN && now.breakpoints.is_empty() && now.watches.is_empty() {
            Scouting::From(now.step + STEPS_BEFORE_SCOUTING)
        } else {
            Scouting::Off
        };
        self.is_paused = false;
        self.session.go(motion);
    }

    fn pause(&mut self) {
        self.is_paused = matches!(self.session.status(), Status::Running | Status::Waiting);
        self.await_scout();
        if let Scouting::Off = self.scouting {
            self.session.interrupt();
        }
    }

    /// Ends the scouting, without taking back anything that the user has seen.
    fn await_scout(&mut self) {
        self.scouting = match std::mem::replace(&mut self.scouting, Scouting::Off) {
            Scouting::Ahead(scouts) | Scouting::Awaited(scouts) => {
                self.session.go(Motion::ToStep(scouts.shown.steps()));
                Scouting::Awaited(scouts)
            }
            Scouting::Off | Scouting::From(_) => Scouting::Off,
        };
    }

    /// Returns whether there is more to do.
    pub fn run(&mut self, budget: u64) -> bool {
        if let Scouting::From(start) = self.scouting
            && self.session.checked_run().steps() >= start
            && self.session.status() == Status::Running
        {
            self.scouting = Scouting::Ahead(Scouts::new(&self.session));
        }
        if let Scouting::Ahead(scouts) = &mut self.scouting
            && !scouts.run(&mut self.session, budget)
        {
            return true;
        }
        match (self.session.run(budget), &self.scouting) {
            (Status::Running, _) => {}
            (Status::Waiting, Scouting::From(_) | Scouting::Ahead(_)) => {
                let start = self.session.checked_run().steps() + STEPS_BEFORE_SCOUTING;
                self.scouting = Scouting::From(start);
            }
            (Status::Arrived, Scouting::Awaited(_)) if !self.is_paused => self.go(RUN),
            _ => self.arrive(),
        }
        self.session.status() == Status::Running
    }

    fn arrive(&mut self) {
        self.scouting = Scouting::Off;
        if self.stops.arrive(&mut self.session) {
            self.session.go(RUN);
        }
        if matches!(self.session.status(), Status::Halted(_)) && self.result.is_none() {
            self.result = self.work.case_result(self.session.program().convention());
        }
    }

    pub fn view(&self) -> View {
        let mut view = View::new(&self.session, &self.stops);
        if let Scouting::Ahead(scouts) | Scouting::Awaited(scouts) = &self.scouting {
            let scout = &scouts.shown;
            let checked = format!("checking the convention: {}%", 100 * view.step / scout.steps());
            view.message = match scout.stop() {
                _ if self.is_paused => format!("pausing; {checked}"),
                Stop::Paused => "running".into(),
                Stop::Halted(_) => format!("the program has ended; {checked}"),
                Stop::Waiting => format!("the program is waiting for input; {checked}"),
                Stop::Faulted(_) | Stop::OutputClosed => {
                    format!("the program has failed; {checked}")
                }
            };
            let (pieces, earlier_bytes) = scout.console();
            (view.step, view.console) = (scout.steps(), Console::new(pieces, earlier_bytes));
        } else if self.is_paused
            && matches!(self.session.status(), Status::Arrived | Status::Interrupted)
        {
            view.message = "paused".into();
        } else if let (Status::Halted(_), Some(result)) = (self.session.status(), &self.result) {
            (view.status, view.message) = if result.has_passed {
                (RunStatus::Halted, "the case passes".into())
            } else {
                (RunStatus::Failed, format!("the case fails: {}", result.reason))
            };
        }
        view
    }
}
