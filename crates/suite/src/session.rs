//! A run that can be stepped forward and backward. The debugger and the playground draw it.
//!
//! Going back restores an earlier copy of the run and runs forward again, with the host's replies
//! taken from a recording. No call runs for long: [`Session::go`] only sets a course, and each
//! [`Session::run`] follows it for a budget of steps.
//!
//! ```
//! use callframe_suite::machine::Buffers;
//! use callframe_suite::session::{Motion, Session, Status, Stride};
//! use callframe_suite::syntax::Source;
//! use callframe_suite::{Settings, CheckedRun, load};
//!
//! let source = Source::new("echo.scope", "read\nprint\nend");
//! let program = load(vec![source], &Settings::default())?;
//! let mut session = Session::new(&program, CheckedRun::new(&program), Buffers::new("42\n"));
//!
//! session.go(Motion::Forward(Stride::Continue));
//! while session.run(100_000) == Status::Running {}
//! assert_eq!(session.output(), "42\n");
//!
//! session.go(Motion::ToStep(1));
//! while session.run(100_000) == Status::Running {}
//! assert_eq!(session.output(), "");
//! # Ok::<(), callframe_suite::LoadError>(())
//! ```

mod before;
mod console;
mod history;
mod landmarks;
mod leg;
mod names;
mod outside;
mod probe;
mod scout;
mod snapshot;
mod travel;
mod watch;

use frames::Finding;
use machine::{Address, Host, Place, Word};
use serde::{Deserialize, Serialize};

pub use console::{Piece, Stream};
pub use landmarks::Line;
pub use scout::Scout;
pub use snapshot::{FileText, FindingNote, InstructionText, NamedWord, Snapshot};

use crate::{CheckedRun, Loaded};
use before::Before;
use history::{History, State};
use landmarks::Landmarks;
use leg::Leg;
use outside::Outside;
use watch::Watch;

pub struct Session {
    /// Whether a step is one instruction rather than one line.
    pub by_instruction: bool,
    /// Whether running forward stops at each breach of the convention.
    pub stops_at_findings: bool,
    /// Running forward pauses at this step, and can go on from there.
    pub step_limit: u64,

    program: Loaded,
    now: State,
    history: History,
    outside: Outside,
    /// What the furthest run has found, which may lie ahead of `now`.
    findings: Vec<Finding>,
    /// The highest [`State::position`] so far.
    furthest: u64,
    landmarks: Landmarks,
    watches: Vec<Watch>,
    /// Where the stretch of memory on show starts.
    memory: Option<Address>,
    /// What is left of the motion under way.
    leg: Option<Leg>,
    status: Status,
    before: Before,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stride {
    /// One line or instruction, into calls.
    Step,
    /// The same, with a whole call as one step.
    Over,
    /// To just after the present call, or to just before it.
    Out,
    /// To a breakpoint, a change of something watched, or an end of the run.
    Continue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Forward(Stride),
    Backward(Stride),
    /// To when so many instructions have run, past any breakpoints. 0 is the start.
    ToStep(u64),
    /// To the latest point that the run has reached.
    ToFurthest,
    /// Back to the instruction that last wrote this; see [`Session::place`].
    ToLastWrite(Place),
    /// To the instruction to blame for this one of [`Snapshot::findings`].
    ToCause(usize),
}

/// What the session is doing, or why it stopped. [`Snapshot::message`] puts it in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    /// [`Session::run`] has more to do.
    Running,
    /// The motion goes on after [`Session::type_input`] or [`Session::end_input`].
    Waiting,
    Start,
    Arrived,
    Breakpoint,
    /// Going forward, the change has just happened; going backward, it is about to.
    Changed {
        place: Place,
        old: Word,
        new: Word,
    },
    LastWrite(Place),
    NeverWritten(Place),
    /// With its position in [`Snapshot::findings`].
    Finding(usize),
    Cause(usize),
    /// There is no call to step out of.
    Outermost,
    Interrupted,
    StepLimit,
    Halted(i32),
    Faulted,
    /// The program has taken in more than can be kept for replaying.
    RecordingFull,
}

impl Serialize for Status {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.into())
    }
}

impl Session {
    /// `start` has not run yet. `outside` is asked once for each input, time and file operation;
    /// where it answers [`Stop::Waiting`](machine::Stop), the session waits for typed input. The
    /// program's output stays in the session.
    pub fn new(program: &Loaded, mut start: CheckedRun, outside: impl Host + 'static) -> Self {
        start.monitor.pauses_on_findings = true;
        start.monitor.pauses_on_texts = true;
        let now = State::new(start);
        Self {
            by_instruction: false,
            stops_at_findings: true,
            step_limit: u64::MAX,
            program: program.clone(),
            history: History::new(now.clone()),
            outside: Outside::new(Box::new(outside)),
            findings: Vec::new(),
            furthest: 0,
            landmarks: Landmarks::new(program),
            watches: Vec::new(),
            memory: None,
            leg: None,
            status: Status::Start,
            before: Before::default(),
            now,
        }
    }

    pub fn program(&self) -> &Loaded {
        &self.program
    }

    /// The machine and its monitor as they are now.
    pub fn checked_run(&self) -> &CheckedRun {
        &self.now.run
    }

    pub fn status(&self) -> Status {
        self.status
    }

    /// Adds to the program's input. A line needs its `\n`.
    pub fn type_input(&mut self, text: &str) {
        self.outside.type_ahead(text.as_bytes());
        self.stop_waiting();
    }

    /// Tells the program, once it has read what was typed, that input has ended.
    pub fn end_input(&mut self) {
        self.outside.end_input();
        self.stop_waiting();
    }

    fn stop_waiting(&mut self) {
        if self.status == Status::Waiting {
            self.status = Status::Running;
        }
    }

    /// Drops all that happened after now, so that the program waits for new input from here on.
    pub fn forget_future(&mut self) {
        self.outside.cut(self.now.replies);
        self.history.forget_after(&self.now);
        self.findings = self.now.findings();
        self.furthest = self.now.position();
        self.arrive(Status::Arrived);
    }

    /// Sets or clears a breakpoint on the first line with code from `line` on. True if set.
    pub fn toggle_breakpoint(&mut self, line: Line) -> Result<bool, String> {
        self.landmarks.toggle_breakpoint(line)
    }

    /// Leaves it set, also where an earlier one has moved down to the same line.
    pub fn set_breakpoint(&mut self, line: Line) -> Result<(), String> {
        if !self.toggle_breakpoint(line)? {
            self.toggle_breakpoint(line)?;
        }
        Ok(())
    }

    /// Starts or stops watching what [`Session::place`] takes `name` for.
    pub fn toggle_watch(&mut self, name: &str) -> Result<(), String> {
        let new = self.find(name)?;
        match self.watches.iter().position(|watch| watch.is_same(&new)) {
            Some(position) => drop(self.watches.remove(position)),
            None => self.watches.push(new),
        }
        Ok(())
    }

    /// Makes [`Snapshot::memory`] start at the word that [`Session::place`] takes `name` for, or
    /// at the address in that register.
    pub fn show_memory(&mut self, name: &str) -> Result<(), String> {
        self.memory = Some(match self.place(name)? {
            Place::Memory(address) => address,
            register => self.word_address(self.value(register) as Address)?,
        });
        Ok(())
    }

    pub fn hide_memory(&mut self) {
        self.memory = None;
    }

    /// Roughly how many bytes the run and its history take.
    pub fn footprint(&self) -> usize {
        self.now.footprint() + self.history.footprint() + self.outside.footprint()
    }
}
