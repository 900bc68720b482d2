//! Tells that a loop will never be left, by following a few laps of it.
//!
//! A value drifts if it differs from the one that the lap before wrote there, or is made from one
//! that drifts. If every lap runs the same code and nothing that drifts decides its way, all further
//! laps run that code too.

use std::collections::HashSet;

use machine::{Address, Flow, Host, Listing, Machine, Observer, Place, Stop, Word};

/// The first began before the mark, the second is compared with nothing, and the third only shows
/// what drifts.
const FEWEST_LAPS: u32 = 4;
/// One step may move a million words.
const MOST_WRITES: usize = 1 << 20;

/// Whether the next `steps` show that `machine` comes back to `mark` for ever.
pub fn goes_round(
    listing: &Listing,
    mark: Address,
    machine: &dyn Machine,
    host: &mut dyn Host,
    steps: u64,
) -> bool {
    let mut laps = Laps {
        listing,
        mark,
        count: 0,
        before: Lap::default(),
        lap: Lap::default(),
        step: Step::default(),
        drifting: HashSet::new(),
        may_leave: false,
    };
    let stop = machine.fork().observe(host, &mut laps, steps);
    stop == Stop::Paused && laps.count >= FEWEST_LAPS && !laps.may_leave
}

struct Laps<'a> {
    listing: &'a Listing,
    mark: Address,
    /// How many have ended.
    count: u32,
    before: Lap,
    lap: Lap,
    step: Step,
    drifting: HashSet<Place>,
    may_leave: bool,
}

#[derive(Default)]
struct Lap {
    code: Vec<Address>,
    writes: Vec<(Place, Word)>,
}

#[derive(Default)]
struct Step {
    is_straight: bool,
    uses_drift: bool,
    has_written: bool,
}

impl Laps<'_> {
    fn has_whole_lap_before(&self) -> bool {
        self.count >= 2
    }

    fn store(&mut self, place: Place, value: Word, is_from_drift: bool) {
        let earlier = self.before.writes.get(self.lap.writes.len());
        let differs = self.has_whole_lap_before() && earlier != Some(&(place, value));
        if differs || is_from_drift || self.step.uses_drift {
            self.drifting.insert(place.whole());
        } else {
            self.drifting.remove(&place);
        }
        self.step.has_written = true;
        self.lap.writes.push((place, value));
        self.may_leave |= self.lap.writes.len() > MOST_WRITES;
    }
}

impl Observer for Laps<'_> {
    fn step(&mut self, address: Address) {
        // A step that writes nothing may have set a flag that no event tells of.
        let Step { is_straight, uses_drift, has_written } = self.step;
        self.may_leave |= uses_drift && !(is_straight && has_written);
        if address == self.mark {
            self.may_leave |= self.has_whole_lap_before() && self.lap.code != self.before.code;
            self.before = std::mem::take(&mut self.lap);
            self.count += 1;
        }
        self.lap.code.push(address);
        let flow = self.listing.instructions.get(self.listing.index(address)).map(|it| it.flow);
        self.step = Step { is_straight: flow == Some(Flow::Next), ..Step::default() };
    }

    fn uses(&mut self, place: Place) {
        self.step.uses_drift |= self.drifting.contains(&place.whole());
    }

    fn write(&mut self, place: Place, value: Word) {
        self.store(place, value, false);
    }

    fn copy(&mut self, from: Place, to: Place, value: Word) {
        self.store(to, value, self.drifting.contains(&from.whole()));
    }

    fn wants_pause(&self) -> bool {
        self.may_leave
    }
}
