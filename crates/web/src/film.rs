//! Replays one run of a comparison, and keeps its moments until there are too many to embed.

use std::collections::HashSet;

use frames::{CallEvent, Invocation};
use machine::{Host, Replay, Reply, Request, Stop};
use suite::Watched;
use suite::compare::{Milestone, Run, completeness};
use syntax::text;

use crate::reel::{Reel, Scene, console_tail};

/// About a megabyte of JSON.
const MOST_RECORDS: usize = 30_000;
/// A loop inside a macro or a library routine takes steps without adding records.
const MOST_STEPS: u64 = 5_000_000;
const CONSOLE_BYTES: usize = 120;

pub struct Film {
    pub reel: Reel,
    /// In order. The first is the start and the last is the end, even of a run that is cut.
    pub marks: Vec<Mark>,
    /// The last step before a gap, which reaches to the end of the run.
    pub cut_at: Option<u64>,
}

/// A moment at which the columns can meet.
pub struct Mark {
    pub moment: usize,
    pub step: u64,
    pub kind: MarkKind,
}

pub enum MarkKind {
    Start,
    /// Its moment is the first at which the frame is as complete as it gets before the function
    /// calls or returns: on entry, some conventions have no frame at all.
    Call(Invocation),
    Return(Milestone),
    End,
}

impl Film {
    /// Only calls of `functions`, named in lower case, are marked.
    pub fn new(run: &Run, functions: &HashSet<String>) -> Self {
        let mut camera = Camera::new(run, functions);
        let is_whole = run.replay().is_some_and(|replay| camera.follow(replay));
        let Camera { mut reel, mut marks, last_step, .. } = camera;
        let caption = match &run.stop {
            Stop::Faulted(fault) => format!("fault: {}", text::excerpt(&fault.message, 200)),
            _ => run.ending().into(),
        };
        let console = console_tail(&run.output, CONSOLE_BYTES);
        let end = Scene { steps: run.steps, pc: run.pc, monitor: &run.monitor, console, caption };
        let moment = reel.add(&run.program, end);
        marks.push(Mark { moment, step: run.steps, kind: MarkKind::End });
        Self { reel, marks, cut_at: (!is_whole).then_some(last_step) }
    }
}

struct Camera<'a> {
    run: &'a Run,
    functions: &'a HashSet<String>,
    watched: Watched,
    reel: Reel,
    marks: Vec<Mark>,
    last_step: u64,
    /// The open calls, with their arguments as they were passed.
    open: Vec<Invocation>,
    /// While the latest mark is a call whose frame may still grow: how complete that has been.
    building: Option<usize>,
}

impl<'a> Camera<'a> {
    fn new(run: &'a Run, functions: &'a HashSet<String>) -> Self {
        let mut watched = Watched::new(&run.program);
        watched.monitor.pauses_on_calls = true;
        let mut camera = Self {
            run,
            functions,
            watched,
            reel: Reel::default(),
            marks: vec![Mark { moment: 0, step: 0, kind: MarkKind::Start }],
            last_step: 0,
            open: Vec::new(),
            building: None,
        };
        camera.shoot(0, "");
        camera
    }

    /// Returns whether it got to the end.
    fn follow(&mut self, replay: Replay) -> bool {
        let program = &self.run.program;
        let mut host = Counting { replay, printed: 0 };
        let mut statement = program.listing().span(self.watched.machine.pc());
        while self.watched.steps() < self.run.steps {
            if self.reel.records() >= MOST_RECORDS || self.watched.steps() >= MOST_STEPS {
                return false;
            }
            if self.watched.advance(&mut host, 1) != Stop::Paused {
                break;
            }
            let pc = self.watched.machine.pc();
            let span = program.listing().span(pc);
            let is_new_line = program.starts_statement(pc) || span.is_some() && span != statement;
            statement = span.or(statement);
            if let Some(event) = self.watched.monitor.event() {
                self.shoot_event(event, host.printed);
            } else if is_new_line || !program.backend().steps_by_line {
                self.shoot_step(host.printed);
            }
        }
        true
    }

    fn shoot_event(&mut self, event: CallEvent, printed: usize) {
        let monitor = &self.watched.monitor;
        let (call, caption, kind) = match event {
            CallEvent::Entered => {
                let call = monitor.invocation(monitor.depth());
                self.open.push(call.clone());
                (call.clone(), format!("enters {call}"), MarkKind::Call(call))
            }
            CallEvent::Returned { result, at } => {
                let Some(call) = self.open.pop() else { return };
                let milestone = Milestone::Return { call: call.clone(), result, at };
                (call, milestone.to_string(), MarkKind::Return(milestone))
            }
        };
        let is_marked = self.functions.contains(&call.function.to_lowercase());
        self.building = (is_marked && event == CallEvent::Entered).then(|| completeness(monitor));
        let moment = self.shoot(printed, &caption);
        if is_marked {
            self.marks.push(Mark { moment, step: self.last_step, kind });
        }
    }

    fn shoot_step(&mut self, printed: usize) {
        let caption = self.open.last().map(|call| format!("in {call}"));
        let moment = self.shoot(printed, &caption.unwrap_or_default());
        if let (Some(best), Some(mark)) = (&mut self.building, self.marks.last_mut())
            && self.run.program.starts_statement(self.watched.machine.pc())
            && let now = completeness(&self.watched.monitor)
            && now > *best
        {
            (*best, mark.moment, mark.step) = (now, moment, self.last_step);
        }
    }

    fn shoot(&mut self, printed: usize, caption: &str) -> usize {
        let Watched { machine, monitor, .. } = &self.watched;
        let output = &self.run.output[..printed.min(self.run.output.len())];
        let (console, caption) = (console_tail(output, CONSOLE_BYTES), text::excerpt(caption, 120));
        self.last_step = machine.steps();
        let scene = Scene { steps: machine.steps(), pc: machine.pc(), monitor, console, caption };
        self.reel.add(&self.run.program, scene)
    }
}

/// A replay that counts how much of the run's output has been printed.
struct Counting<'a> {
    replay: Replay<'a>,
    printed: usize,
}

impl Host for Counting<'_> {
    fn print(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        self.printed += bytes.len();
        Ok(())
    }

    fn ask(&mut self, request: Request) -> Result<Reply, Stop> {
        self.replay.ask(request)
    }
}
