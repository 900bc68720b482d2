//! `callframe run`.

use std::time::Instant;

use frames::Monitor;
use machine::{Address, Buffers, Recorder, Stop};
use suite::Loaded;

use crate::console::Screen;
use crate::options::{Started, Subject, tell_warnings, warn};
use crate::status::{Outcome, Status};
use crate::terminal::Terminal;

/// Run a program; standard input and output are its own
#[derive(clap::Args)]
#[command(after_help = "Example:\n  callframe run factorial --convention ttk91 --input 6")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,

    /// Print the number of steps and the speed to standard error
    #[arg(long)]
    stats: bool,
}

/// A few milliseconds: output is flushed this often, so an interrupted run keeps what it printed.
const STEPS_BETWEEN_FLUSHES: u64 = 1 << 22;
/// Explaining a longer run would keep its user waiting for the message.
const MOST_STEPS_REPLAYED: u64 = 1_000_000_000;

pub fn run(args: Args, terminal: Terminal) -> Outcome {
    let Started { program, watched: mut start, console } = args.subject.start(Screen::Stdout)?;
    // A plain run reads no `@fn` comment, so it has nothing to say of them.
    match program.c_file() {
        Some(_) => warn(&program, terminal),
        None => tell_warnings(program.outline.program.warnings(), &program, terminal),
    }
    if program.listing().instructions.is_empty() {
        terminal.tell("warning: the program has no instructions\n");
    }
    let max_steps = args.subject.running.max_steps.unwrap_or(u64::MAX);
    let (mut machine, mut host) = (start.machine.fork(), Recorder::new(console));
    let began = Instant::now();
    let stop = loop {
        let stop = machine.run(&mut host, STEPS_BETWEEN_FLUSHES.min(max_steps - machine.steps()));
        if stop != Stop::Paused || machine.steps() >= max_steps || host.host.flush().is_err() {
            break stop;
        }
    };
    let (mut console, recording) = host.finish();
    console.close()?;
    if args.stats {
        let (steps, seconds) = (machine.steps(), began.elapsed().as_secs_f64());
        let instructions = program.listing().instructions.len();
        let speed = steps as f64 / seconds / 1e6;
        terminal.tell(&format!("steps: {steps}\ninstructions: {instructions}\nseconds: {seconds:.3}\nmillion steps a second: {speed:.1}\n"));
    }
    if let Stop::Halted(status) = stop {
        return Ok(Status::Guest(status as u8));
    }
    // Only now is the convention looked at, by running it all again under the checker.
    let replayed = recording.filter(|_| machine.steps() <= MOST_STEPS_REPLAYED).map(|recording| {
        start.finish(&mut recording.replay(), machine.steps() + u64::from(stop != Stop::Paused));
        &start.monitor
    });
    Ok(report_stop(&program, &stop, (machine.pc(), machine.steps()), replayed, terminal))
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
