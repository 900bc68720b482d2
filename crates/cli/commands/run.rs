//! `callframe run`.

mod endless;
mod laps;
mod lookout;
mod rerun;
mod traffic;

use std::time::{Duration, Instant};

use frames::{Monitor, Rule};
use machine::{Address, Buffers, Flow, Machine, Recorder, Stop};
use suite::{CheckedRun, Loaded};
use syntax::text::count;

use self::lookout::{Lookout, Sighting};
use self::rerun::{Goal, Rerun};
use crate::console::{Console, Screen};
use crate::interrupt;
use crate::options::{Started, Subject, tell_warnings, warn};
use crate::status::{Outcome, Status};
use crate::terminal::Terminal;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  callframe run factorial --convention ttk91 --input 6")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,

    /// Print the number of steps and the speed to standard error
    #[arg(long)]
    stats: bool,
}

/// Short, since Ctrl-C waits for the end of one, and a step may move a million words.
const STRETCH: u64 = 1 << 14;
/// A few milliseconds: output is flushed this often, so a killed run keeps what it printed.
const STRETCHES_BETWEEN_FLUSHES: u64 = 1 << 8;
/// Explaining a longer run would keep its user waiting for the message.
const MOST_STEPS_REPLAYED: u64 = 1_000_000_000;
const PATIENCE_AFTER_INTERRUPT: Duration = Duration::from_secs(1);

enum Ending {
    Stopped(Stop),
    Interrupted {
        was_waiting: bool,
    },
    /// With the explanation.
    Endless(String),
}

pub fn run(args: Args, terminal: Terminal) -> Outcome {
    let Started { program, checked: start, console } = args.subject.start(Screen::Stdout)?;
    // A plain run reads no `@fn` comment, so it has nothing to say of them.
    match program.c_file() {
        Some(_) => warn(&program, terminal),
        None => tell_warnings(program.outline.program.warnings(), &program, terminal),
    }
    if program.listing().instructions.is_empty() {
        terminal.tell("warning: the program has no instructions\n");
    }
    interrupt::catch()?;
    let max_steps = args.subject.running.max_steps;
    // Whoever sets a limit wants the run to get that far.
    let lookout =
        max_steps.is_none().then(|| Lookout::new(&program, &start, terminal.error_style()));
    let (mut machine, mut host) = (start.machine.fork(), Recorder::new(console));
    let began = Instant::now();
    let ending = drive(&mut *machine, &mut host, max_steps.unwrap_or(u64::MAX), lookout, terminal);
    host.host.close()?;
    if args.stats {
        let (steps, seconds) = (machine.steps(), began.elapsed().as_secs_f64());
        let instructions = program.listing().instructions.len();
        let speed = steps as f64 / seconds / 1e6;
        terminal.tell(&format!("steps: {steps}\ninstructions: {instructions}\nseconds: {seconds:.3}\nmillion steps a second: {speed:.1}\n"));
    }
    let finished =
        Finished { program: &program, start: &start, machine: &*machine, host: &host, terminal };
    Ok(finished.explain(ending))
}

fn drive(
    machine: &mut dyn Machine,
    host: &mut Recorder<Console>,
    max_steps: u64,
    mut lookout: Option<Lookout>,
    terminal: Terminal,
) -> Ending {
    let mut stretches = 0_u64;
    let stop = loop {
        let stop = machine.run(host, STRETCH.min(max_steps - machine.steps()));
        if stop != Stop::Paused || machine.steps() >= max_steps || interrupt::has_come() {
            break stop;
        }
        stretches += 1;
        interrupt::enforce();
        if stretches.is_multiple_of(STRETCHES_BETWEEN_FLUSHES) && host.host.flush().is_err() {
            break Stop::OutputClosed;
        }
        match lookout.as_mut().map_or(Ok(Sighting::Nothing), |it| it.look(machine, host)) {
            Ok(Sighting::Nothing) => {}
            Ok(Sighting::Doubtful(warning)) => terminal.tell(&warning),
            Ok(Sighting::Endless(explanation)) => return Ending::Endless(explanation),
            Err(stop) => break stop,
        }
    };
    match stop {
        Stop::Paused | Stop::Waiting if interrupt::has_come() => {
            Ending::Interrupted { was_waiting: stop == Stop::Waiting }
        }
        stop => Ending::Stopped(stop),
    }
}

/// A run that is over. Only now is the convention looked at, by running it again under the checker.
struct Finished<'a> {
    program: &'a Loaded,
    start: &'a CheckedRun,
    machine: &'a dyn Machine,
    host: &'a Recorder<Console>,
    terminal: Terminal,
}

impl Finished<'_> {
    fn explain(&self, ending: Ending) -> Status {
        let (pc, steps) = (self.machine.pc(), self.machine.steps());
        match ending {
            Ending::Stopped(Stop::Halted(status)) => {
                if self.may_have_ended_by_mistake() {
                    self.warn_of_missing_returns();
                }
                Status::Guest(status as u8)
            }
            Ending::Stopped(stop) => {
                let rerun = self.rerun_whole(steps + u64::from(stop != Stop::Paused));
                let monitor = rerun.as_ref().map(|it| &it.checked.monitor);
                report_stop(self.program, &stop, (pc, steps), monitor, self.terminal)
            }
            Ending::Endless(explanation) => {
                self.terminal.tell(&format!("\n{explanation}"));
                Status::Limit
            }
            Ending::Interrupted { was_waiting } => {
                self.tell_of_interrupt(was_waiting);
                interrupt::end_process()
            }
        }
    }

    fn rerun(&self, steps: u64, patience: Duration) -> Option<Rerun> {
        let goal = Goal { steps, stops_at_trouble: false, patience };
        Some(Rerun::new(self.program, self.start, self.host.recording.replay_from(0)?, goal))
    }

    fn rerun_whole(&self, steps: u64) -> Option<Rerun> {
        if steps > MOST_STEPS_REPLAYED {
            return None;
        }
        self.rerun(steps, Duration::MAX).filter(|rerun| rerun.is_complete)
    }

    /// Running off the end is a usual way to end the main program, which must not pay for a rerun.
    fn may_have_ended_by_mistake(&self) -> bool {
        let (listing, start) = (self.program.listing(), self.start.machine.pc());
        let is_short = self.machine.steps() <= STRETCH;
        if self.machine.pc() == listing.end {
            let last = listing.index(listing.end).saturating_sub(1);
            return is_short || !listing.body(start).contains(&last);
        }
        // It has started in a function, whose return has ended it.
        is_short && listing.instructions.iter().any(|it| it.flow == Flow::Call(Some(start)))
    }

    fn warn_of_missing_returns(&self) {
        let Some(Rerun { checked, .. }) = self.rerun_whole(self.machine.steps() + 1) else {
            return;
        };
        let findings = checked.monitor.findings().iter();
        for finding in findings.filter(|finding| finding.rule == Rule::MissingReturn) {
            let diagnostic = self.program.finding_diagnostic(finding);
            let (heading, style) =
                (format!("warning[{}]", finding.rule), self.terminal.error_style());
            self.terminal.tell(&diagnostic.render(&heading, self.program.sources(), style));
        }
    }

    fn tell_of_interrupt(&self, was_waiting: bool) {
        let (program, steps, style) =
            (self.program, self.machine.steps(), self.terminal.error_style());
        let doing = if was_waiting { "waiting" } else { "running" };
        let message = format!("the program was {doing}, after {}", count(steps, "step"));
        let rerun = self.rerun(steps, PATIENCE_AFTER_INTERRUPT);
        let monitor = rerun.as_ref().map(|rerun| &rerun.checked.monitor);
        // Calls that were open earlier may be over by now, but a breach still stands.
        let is_current = rerun.as_ref().is_some_and(|rerun| rerun.is_complete);
        let (pc, current) = (self.machine.pc(), monitor.filter(|_| is_current));
        let mut text = program.render_unfinished("interrupted", &message, None, pc, current, style);
        if let Some(monitor) = monitor.filter(|_| !is_current) {
            let findings = monitor.findings();
            let cause = findings.iter().find(|finding| finding.derails).or(findings.first());
            let steps = count(monitor.now().step, "step");
            text += &match cause {
                Some(finding) => format!("\n{}", program.render_finding(finding, style)),
                None => format!("note: the checker finds nothing wrong in its first {steps}\n"),
            };
        }
        self.terminal.tell(&format!("\n{text}"));
    }
}

/// Explains a run that did not halt, which stopped at an address after so many steps.
pub fn report_stop(
    program: &Loaded,
    stop: &Stop,
    (pc, steps): (Address, u64),
    monitor: Option<&Monitor>,
    terminal: Terminal,
) -> Status {
    let style = terminal.error_style();
    let (text, status) = match stop {
        Stop::Halted(_) => return Status::Fine,
        Stop::Faulted(fault) => (program.render_fault(fault, pc, monitor, style), Status::Faulted),
        Stop::Paused | Stop::Waiting => {
            (program.render_step_limit(steps, pc, monitor, style), Status::Limit)
        }
        Stop::OutputClosed => (
            format!("limit: stopped after {} MiB of output\n", Buffers::DEFAULT_OUTPUT_LIMIT >> 20),
            Status::Limit,
        ),
    };
    terminal.tell(&text);
    status
}
