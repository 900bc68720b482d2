//! Motions. Each is a search for the place to stop, and then a seek to it.

use std::cell::Cell;

use machine::Stop;

use super::landmarks::{BREAKPOINT, INSTRUCTION, LINE, RESUMPTION};
use super::leg::Leg;
use super::outside::SessionHost;
use super::probe::{Hit, Probe, Search, Wanted};
use super::watch::WatchedWord;
use super::{Motion, Session, Status, Stride};
use crate::CheckedRun;

/// The most steps between two looks at whether a checkpoint is due.
const STRETCH: u64 = 1 << 16;
/// The most steps between two looks at whether the output is flooding.
const BURST: u64 = 1 << 7;
/// A probe sees a stop only by running past it, and coming back takes a replay. So the first steps
/// of a motion are taken singly.
const SINGLE_STEPS: u64 = 1 << 10;
/// A seek leaves a checkpoint this far before its target, for the steps back that tend to follow.
const RUN_UP: u64 = 1 << 13;

impl Session {
    /// Sets a course from where the session is now. [`Session::run`] follows it.
    pub fn go(&mut self, motion: Motion) {
        self.before = self.on_show();
        self.status = Status::Running;
        let origin = self.now.position();
        let arrival = |position| Hit { position, status: Status::Arrived };
        match motion {
            Motion::Forward(Stride::Out) | Motion::Backward(Stride::Out)
                if self.now.run.monitor.depth() == 0 =>
            {
                self.arrive(Status::Outermost);
            }
            Motion::Forward(stride) => {
                let stops_at_findings = self.stops_at_findings && stride != Stride::Step;
                let search = self.search_for(stride);
                self.leg = Some(Leg::Ahead { search, origin, stops_at_findings });
            }
            Motion::Backward(stride) => {
                self.look_behind(self.search_for(stride), origin, arrival(0))
            }
            Motion::ToStep(step) => self.seek(arrival(step)),
            Motion::ToFurthest => self.seek(arrival(self.furthest)),
            Motion::ToLastWrite(place) => {
                let search = Search {
                    words: vec![WatchedWord::whole(place)],
                    any_write: true,
                    ..Search::default()
                };
                let back_here = Hit { position: origin, status: Status::NeverWritten(place) };
                self.look_behind(search, origin, back_here);
            }
            Motion::ToCause(index) => match self.findings.get(index) {
                Some(finding) => self.seek(Hit {
                    position: finding.cause.step.saturating_sub(1),
                    status: Status::Cause(index),
                }),
                None => self.arrive(Status::Arrived),
            },
        }
    }

    /// Follows the course for about `budget` instructions, replayed ones included.
    pub fn run(&mut self, mut budget: u64) -> Status {
        while self.status == Status::Running && budget > 0 {
            match self.leg.take() {
                Some(Leg::Ahead { search, origin, stops_at_findings }) => {
                    self.run_ahead(search, origin, stops_at_findings, &mut budget);
                }
                Some(Leg::Behind { search, start, end, hit, otherwise }) => {
                    let most = end - self.now.position();
                    let hit = self.advance(&search, Wanted::Last, most, &mut budget).or(hit);
                    match hit {
                        _ if self.now.position() < end && self.now.ending.is_none() => {
                            self.leg = Some(Leg::Behind { search, start, end, hit, otherwise });
                        }
                        Some(hit) => self.seek(hit),
                        None => self.look_behind(search, start, otherwise),
                    }
                }
                Some(Leg::Seek(target)) => self.run_to(target, &mut budget),
                None => self.arrive(Status::Arrived),
            }
        }
        self.status
    }

    /// Ends the motion under way. One that goes backward still needs [`Session::run`], to get to
    /// the point that its search has reached.
    pub fn interrupt(&mut self) {
        match self.leg {
            Some(Leg::Behind { end, .. }) => {
                self.seek(Hit { position: end, status: Status::Interrupted });
            }
            Some(_) => self.arrive(Status::Interrupted),
            None => {}
        }
    }

    fn search_for(&self, stride: Stride) -> Search {
        let (line, part) = match self.by_instruction || !self.landmarks.has_lines() {
            true => (INSTRUCTION, INSTRUCTION),
            false => (LINE, LINE | RESUMPTION),
        };
        let marks = match stride {
            Stride::Step => [part, part, part],
            Stride::Over => [part, line, 0],
            Stride::Out => [INSTRUCTION, 0, 0],
            Stride::Continue => [0, 0, 0],
        };
        let layout = self.program.backend().layout;
        let watches = if stride == Stride::Step { &[][..] } else { &self.watches };
        Search {
            marks: marks.map(|marks| marks | BREAKPOINT),
            depth: self.now.run.monitor.depth(),
            words: watches.iter().flat_map(|watch| watch.words(layout)).collect(),
            any_write: false,
        }
    }

    fn run_ahead(
        &mut self,
        search: Search,
        origin: u64,
        stops_at_findings: bool,
        budget: &mut u64,
    ) {
        let (from, known) = (self.now.position(), self.now.run.monitor.findings().len());
        let limit = if origin < self.step_limit { self.step_limit } else { u64::MAX };
        let most = if from - origin < SINGLE_STEPS { 1 } else { limit.saturating_sub(from) };
        if let Some(hit) = self.advance(&search, Wanted::FirstAfter(origin), most, budget) {
            self.status = Status::Running;
            return self.seek(hit);
        }
        let (run, position) = (&self.now.run, self.now.position());
        let here = search.stop_before(self.landmarks.at(run.machine.pc()), run.monitor.depth());
        match here {
            _ if self.now.ending.is_some() => self.arrive(Status::Arrived),
            _ if stops_at_findings && run.monitor.findings().len() > known => {
                self.arrive(Status::Finding(known));
            }
            Some(status) if position > origin => self.arrive(status),
            _ if position >= limit => self.arrive(Status::StepLimit),
            _ => self.leg = Some(Leg::Ahead { search, origin, stops_at_findings }),
        }
    }

    /// Starts on the stretch between `end` and the checkpoint before it.
    fn look_behind(&mut self, search: Search, end: u64, otherwise: Hit) {
        let Some(last) = end.checked_sub(1) else { return self.seek(otherwise) };
        self.history.restore(&mut self.now, last);
        self.leg =
            Some(Leg::Behind { search, start: self.now.position(), end, hit: None, otherwise });
    }

    fn seek(&mut self, target: Hit) {
        let useful = self.history.latest(target.position)..=target.position;
        if !useful.contains(&self.now.position()) {
            self.history.restore(&mut self.now, target.position);
        }
        self.leg = Some(Leg::Seek(target));
    }

    fn run_to(&mut self, target: Hit, budget: &mut u64) {
        let left = target.position - self.now.position();
        if left == 0 || self.now.ending.is_some() {
            return self.arrive(target.status);
        }
        let is_far = target.position - self.history.latest(target.position) > 2 * RUN_UP;
        if is_far && left == RUN_UP {
            self.history.keep(&self.now);
        }
        let most = if left > RUN_UP { left - RUN_UP } else { left };
        self.advance(&Search::default(), Wanted::Last, most, budget);
        self.leg = Some(Leg::Seek(target));
    }

    /// Ends the motion. The ends of the run have a status of their own.
    pub(super) fn arrive(&mut self, status: Status) {
        self.leg = None;
        self.status = match (status, &self.now.ending) {
            (Status::NeverWritten(_) | Status::Outermost, _) => status,
            (_, Some(Stop::Halted(code))) => Status::Halted(*code),
            (_, Some(Stop::Faulted(_))) => Status::Faulted,
            (_, Some(_)) => Status::RecordingFull,
            (Status::Arrived, None) if self.now.position() == 0 => Status::Start,
            (Status::Arrived, None) => {
                self.before.new_finding(&self.now.run).map_or(status, Status::Finding)
            }
            _ => status,
        };
    }

    /// Runs at most `most` instructions, and takes their cost from `budget`.
    fn advance(
        &mut self,
        search: &Search,
        wanted: Wanted,
        most: u64,
        budget: &mut u64,
    ) -> Option<Hit> {
        if self.now.ending.is_some() {
            return None;
        }
        let valued = |word: &WatchedWord| word.holding(self.value(word.place));
        let search = Search { words: search.words.iter().map(valued).collect(), ..*search };
        let (effort, pause, now) = (self.now.effort(), &Cell::new(false), &mut self.now);
        let mut host = SessionHost {
            outside: &mut self.outside,
            replies: &mut now.replies,
            console: &mut now.console,
            pause,
        };
        let end = now.run.steps() + most.min(*budget).min(STRETCH);
        let (stop, hit) = match search.is_empty(&self.landmarks) {
            true => (run_freely(&mut now.run, &mut host, end), None),
            false => Probe::search(&mut now.run, &mut host, &self.landmarks, search, wanted, end),
        };

        match stop {
            Stop::Paused => self.history.pass(now),
            Stop::Waiting => self.status = Status::Waiting,
            ending => now.ending = Some(ending),
        }
        let has_found_more = now.run.monitor.findings().len() > self.findings.len();
        if has_found_more || now.position() > self.furthest || now.ending.is_some() {
            self.furthest = self.furthest.max(now.position());
            self.findings = now.findings();
        }
        *budget = budget.saturating_sub((now.effort() - effort).max(1));
        hit
    }
}

/// Runs up to step `end`, unless the monitor or the host asks for a pause.
fn run_freely(run: &mut CheckedRun, host: &mut SessionHost, end: u64) -> Stop {
    loop {
        let stop = run.advance(host, (end - run.steps()).min(BURST));
        let is_asked_to_pause = run.monitor.is_paused() || host.pause.get();
        if stop != Stop::Paused || is_asked_to_pause || run.steps() == end {
            return stop;
        }
    }
}
