//! The observer that looks for the place where a motion stops, and passes all on to the monitor.

use std::cell::Cell;
use std::cmp::Ordering;

use frames::Monitor;
use machine::{Access, Address, Call, Observer, Place, Register, Stop, Word};

use super::Status;
use super::landmarks::{BREAKPOINT, Landmarks, Marks};
use super::outside::SessionHost;
use super::watch::WatchedWord;
use crate::CheckedRun;

/// What a motion stops at. The default is nothing.
#[derive(Clone, Default)]
pub struct Search {
    /// The marks that count in callers, at `depth`, and in deeper calls.
    pub marks: [Marks; 3],
    pub depth: usize,
    pub words: Vec<WatchedWord>,
    /// A write counts even if it changes nothing.
    pub any_write: bool,
}

impl Search {
    /// Whether nothing can stop the motion.
    pub fn is_empty(&self, landmarks: &Landmarks) -> bool {
        let unused = if landmarks.breakpoints.is_empty() { BREAKPOINT } else { 0 };
        self.words.is_empty() && self.marks.iter().all(|marks| marks & !unused == 0)
    }

    /// Why to stop before an instruction that has these marks, if at all.
    #[inline(always)]
    pub fn stop_before(&self, marks: Marks, depth: usize) -> Option<Status> {
        let [outer, level, inner] = self.marks;
        // Each set includes the next.
        if marks & outer == 0 {
            return None;
        }
        let wanted = match depth.cmp(&self.depth) {
            Ordering::Less => outer,
            Ordering::Equal => level,
            Ordering::Greater => inner,
        };
        match marks & wanted {
            0 => None,
            found if found & BREAKPOINT != 0 => Some(Status::Breakpoint),
            _ => Some(Status::Arrived),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub position: u64,
    pub status: Status,
}

#[derive(Clone, Copy)]
pub enum Wanted {
    /// The first hit past this position. The machine pauses after the instruction that shows it.
    FirstAfter(u64),
    Last,
}

pub struct Probe<'a> {
    monitor: &'a mut Monitor,
    landmarks: &'a Landmarks,
    search: Search,
    wanted: Wanted,
    hit: Option<Hit>,
    pause: &'a Cell<bool>,
}

impl Probe<'_> {
    /// Runs up to step `end` at most.
    pub fn search(
        run: &mut CheckedRun,
        host: &mut SessionHost,
        landmarks: &Landmarks,
        search: Search,
        wanted: Wanted,
        end: u64,
    ) -> (Stop, Option<Hit>) {
        let (machine, monitor) = (&mut *run.machine, &mut run.monitor);
        monitor.proceed();
        let mut probe = Probe { monitor, landmarks, search, wanted, hit: None, pause: host.pause };
        let stop = machine.observe(host, &mut probe, end - machine.steps());
        let hit = probe.hit;
        monitor.stopped(machine, &stop);
        (stop, hit)
    }

    #[inline]
    fn found(&mut self, hit: Hit) {
        match self.wanted {
            Wanted::Last => self.hit = Some(hit),
            Wanted::FirstAfter(origin) if hit.position > origin => {
                self.hit.get_or_insert(hit);
                self.pause.set(true);
            }
            Wanted::FirstAfter(_) => {}
        }
    }

    #[inline(always)]
    fn reached(&mut self, address: Address) {
        let marks = self.landmarks.at(address);
        if let Some(status) = self.search.stop_before(marks, self.monitor.depth()) {
            self.found(Hit { position: self.monitor.now().step, status });
        }
    }

    #[inline(always)]
    fn written(&mut self, from: Option<Place>, place: Place, value: Word) {
        for index in 0..self.search.words.len() {
            if self.search.words[index].place == place.whole() {
                self.watched_written(index, from, value);
            }
        }
    }

    #[cold]
    fn watched_written(&mut self, index: usize, from: Option<Place>, new: Word) {
        let word = &mut self.search.words[index];
        let (place, old) = (word.place, std::mem::replace(&mut word.value, new));
        let status = match self.search.any_write {
            true => Status::LastWrite(place),
            false if word.has_changed(old, from, self.monitor) => {
                Status::Changed { place, old, new }
            }
            false => return,
        };
        // Either way, the motion ends once it has crossed the write.
        let position = self.monitor.now().step - u64::from(matches!(self.wanted, Wanted::Last));
        self.found(Hit { position, status });
    }
}

impl Observer for Probe<'_> {
    fn step(&mut self, address: Address) {
        self.reached(address);
        self.monitor.observer().step(address);
    }

    fn uses(&mut self, place: Place) {
        self.monitor.observer().uses(place);
    }

    fn write(&mut self, place: Place, value: Word) {
        self.written(None, place, value);
        self.monitor.observer().write(place, value);
    }

    fn copy(&mut self, from: Place, to: Place, value: Word) {
        self.written(Some(from), to, value);
        self.monitor.observer().copy(from, to, value);
    }

    fn reach(&mut self, pointer: Register, address: Address, access: Access) {
        self.monitor.observer().reach(pointer, address, access);
    }

    fn call(&mut self, call: Call) {
        self.monitor.observer().call(call);
    }

    fn enter(&mut self, return_address: Address) {
        self.monitor.observer().enter(return_address);
    }

    fn leave(&mut self, target: Address, certain: bool) {
        self.monitor.observer().leave(target, certain);
    }

    fn resume(&mut self) {
        self.monitor.observer().resume();
    }

    fn wants_pause(&self) -> bool {
        self.pause.get() | self.monitor.is_paused()
    }
}
