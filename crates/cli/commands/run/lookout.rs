//! Notices a run that will never end because its calls have gone wrong, at next to no cost to others.
//!
//! The start of every run is repeated under the checker. After that a few thousand steps are sampled
//! now and then, and only if their calls and returns look odd is the whole run repeated.

use std::time::{Duration, Instant};

use machine::{Host, Machine, Recorder, Stop};
use suite::{CheckedRun, Loaded};
use syntax::Style;

use super::endless;
use super::rerun::{Goal, Rerun, Trouble};
use super::traffic::{Traffic, height};

const FIRST_LOOK_STEPS: u64 = 1 << 15;
const SAMPLE_STEPS: u64 = 1 << 13;
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);
/// A run in trouble that cannot be shown to be endless gets this many looks before it is warned of.
const MOST_DOUBTFUL_LOOKS: u32 = 5;
/// A return may go astray only once, which no sample shows. So at this look a little more is repeated.
const LOOK_OF_SECOND_RERUN: u32 = 4;
/// How long a rerun may hold the run up. The first needs far less, unless its steps are very slow.
const AT_THE_START: Duration = Duration::from_millis(200);
const BRIEFLY: Duration = Duration::from_millis(10);
const AT_LENGTH: Duration = Duration::from_secs(3);

pub struct Lookout<'a> {
    program: &'a Loaded,
    start: &'a CheckedRun,
    style: Style,
    state: State,
    last_look: Instant,
}

enum State {
    Starting,
    Sampling { looks: u32, was_odd: bool },
    Doubting { rerun: Box<Rerun>, looks: u32 },
    Done,
}

pub enum Sighting {
    Nothing,
    /// What to tell the user, while the run goes on.
    Doubtful(String),
    /// Why the run is stopped.
    Endless(String),
}

impl<'a> Lookout<'a> {
    pub fn new(program: &'a Loaded, start: &'a CheckedRun, style: Style) -> Self {
        Self { program, start, style, state: State::Starting, last_look: Instant::now() }
    }

    /// Call it between stretches of running. It may take the run a few steps further, and gives
    /// the stop if the run ends in those.
    pub fn look(
        &mut self,
        machine: &mut dyn Machine,
        host: &mut Recorder<impl Host>,
    ) -> Result<Sighting, Stop> {
        let is_due = self.last_look.elapsed() >= BETWEEN_LOOKS;
        match self.state {
            State::Starting if machine.steps() >= FIRST_LOOK_STEPS => {
                let sampling = State::Sampling { looks: 0, was_odd: false };
                self.state = self.rerun(machine, host, AT_THE_START).unwrap_or(sampling);
            }
            State::Sampling { looks, was_odd } if is_due => {
                let is_odd = self.sample(machine, host)?;
                let sampling = State::Sampling { looks: looks + 1, was_odd: is_odd };
                self.state = if was_odd && is_odd {
                    self.rerun(machine, host, AT_LENGTH).unwrap_or(State::Done)
                } else if looks + 1 == LOOK_OF_SECOND_RERUN {
                    self.rerun(machine, host, BRIEFLY).unwrap_or(sampling)
                } else {
                    sampling
                };
            }
            State::Doubting { .. } if is_due => {}
            _ => return Ok(Sighting::Nothing),
        }
        let sighting = self.judge(machine, host);
        self.last_look = Instant::now();
        Ok(sighting)
    }

    /// Whether the next few steps look odd.
    fn sample(&self, machine: &mut dyn Machine, host: &mut dyn Host) -> Result<bool, Stop> {
        const SLACK_WORDS: i64 = 1024;
        let (stack, mut traffic) = (self.program.convention().stack, Traffic::default());
        let before = height(stack, machine);
        match machine.observe(host, &mut traffic, SAMPLE_STEPS) {
            Stop::Paused => {}
            stop => return Err(stop),
        }
        let after = height(stack, machine);
        let is_overdrawn = after < height(stack, &*self.start.machine) - SLACK_WORDS;
        Ok(traffic.outruns(after - before) || is_overdrawn)
    }

    /// None unless it finds trouble.
    fn rerun(
        &self,
        machine: &dyn Machine,
        host: &Recorder<impl Host>,
        patience: Duration,
    ) -> Option<State> {
        let goal = Goal { steps: machine.steps(), stops_at_trouble: true, patience };
        let rerun = Rerun::new(self.program, self.start, host.recording.replay_from(0)?, goal);
        rerun.trouble.is_some().then(|| State::Doubting { rerun: Box::new(rerun), looks: 0 })
    }

    fn judge(&mut self, machine: &dyn Machine, host: &Recorder<impl Host>) -> Sighting {
        let State::Doubting { rerun, looks } = &mut self.state else { return Sighting::Nothing };
        // A replay from the present answers nothing, so a look ahead touches nothing.
        let Some(future) = &mut host.recording.replay_from(host.recording.end()) else {
            return Sighting::Nothing;
        };
        let (program, checked) = (self.program, &rerun.checked);
        // The checker also loses its way at a call that is used as a jump.
        let piled = endless::piling_call(program, machine, future);
        let (is_endless, what, help, place) = match rerun.trouble {
            Some(Trouble::StrayReturn { from, to }) if piled.is_none() => (
                endless::for_want_of_an_ending(program, &checked.monitor)
                    || endless::after_stray_return(program, (from, to), machine, future),
                "a return has gone astray",
                None,
                from,
            ),
            _ => (
                piled
                    .is_some_and(|call| endless::after_piled_calls(program, call, machine, future)),
                "calls pile up and none returns",
                Some(PILED_CALLS_HELP),
                checked.machine.pc(),
            ),
        };
        let render = |heading, message: String| {
            program.render_unfinished(
                heading,
                &message,
                help,
                place,
                Some(&checked.monitor),
                self.style,
            )
        };
        *looks += 1;
        if is_endless {
            Sighting::Endless(render("stopped", format!("the program would never end: {what}")))
        } else if *looks == MOST_DOUBTFUL_LOOKS {
            let text = render("warning", format!("the program may never end: {what}"));
            self.state = State::Done;
            Sighting::Doubtful(text + "it is still running; Ctrl-C stops it\n")
        } else {
            Sighting::Nothing
        }
    }
}

const PILED_CALLS_HELP: &str = "each call overwrites the return address of the one before; \
    to loop, jump instead of calling; \
    to recurse, save the return address on the stack, and make sure that the base case is reached";
