//! Unchecked copies of a run, which go ahead of its session at full speed.
//!
//! A pause has to bring the session up to what the user has seen, so the scout on show keeps within
//! reach of it. That would hold a long run to the session's speed. So a second scout goes on out of
//! sight, and is shown only if it gets to the end of the run or to a prompt.

use machine::Stop;
use suite::session::{Scout, Session};

/// The session makes this up in a second or two, which is how long a pause may take.
const LONGEST_LEAD: u64 = 50_000_000;
/// The hidden scout's steps for each of the session's, which gives the two about equal time.
const HIDDEN_PACE: u64 = 8;

pub struct Scouts {
    pub shown: Scout,
    hidden: Option<Scout>,
    longest_lead: u64,
}

impl Scouts {
    pub fn new(session: &Session) -> Self {
        Self { shown: session.scout(), hidden: None, longest_lead: LONGEST_LEAD }
    }

    /// Returns whether it is the session's turn.
    pub fn run(&mut self, session: &mut Session, budget: u64) -> bool {
        let lead = self.shown.steps().saturating_sub(session.checked_run().steps());
        if lead < self.longest_lead {
            session.run_scout(&mut self.shown, budget);
            return *self.shown.stop() != Stop::Paused;
        }
        let hidden = self.hidden.get_or_insert_with(|| session.scout());
        session.run_scout(hidden, HIDDEN_PACE * budget);
        if let Some(arrived) = self.hidden.take_if(|it| *it.stop() != Stop::Paused) {
            // The session is out of reach now, so nothing is gained by waiting for it.
            (self.shown, self.longest_lead) = (arrived, u64::MAX);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use machine::Buffers;
    use suite::session::{Motion, Stride};
    use suite::{CheckedRun, Settings};
    use syntax::Source;

    use super::*;

    const LEAD: u64 = 1000;
    const BUDGET: u64 = 100;

    /// The steps of the session and of the scout on show, once that has stopped or has gone far.
    fn race(text: &str) -> (u64, u64) {
        let program = suite::load(vec![Source::new("a.k91", text)], &Settings::default()).unwrap();
        let mut session = Session::new(&program, CheckedRun::new(&program), Buffers::new(""));
        session.go(Motion::Forward(Stride::Continue));
        let mut scouts = Scouts { longest_lead: LEAD, ..Scouts::new(&session) };
        while *scouts.shown.stop() == Stop::Paused && scouts.shown.steps() < 30_000 {
            if scouts.run(&mut session, BUDGET) {
                session.run(BUDGET);
            }
        }
        (session.checked_run().steps(), scouts.shown.steps())
    }

    #[test]
    fn a_long_run_is_seen_to_end_well_before_it_is_checked() {
        let (checked, shown) = race("load r1, =10000\nl sub r1, =1\njpos r1, l\nsvc sp, =halt");
        assert_eq!(shown, 20_002);
        assert!(checked < shown / 4, "{checked}");
    }

    #[test]
    fn an_endless_run_stays_within_reach_of_a_pause() {
        let (checked, shown) = race("l nop\njump l");
        assert!(shown - checked <= LEAD + BUDGET, "{checked}");
    }
}
