//! `callframe trace`. It streams: nothing is kept but the open calls.

mod calls;
mod steps;

use std::io::Write;

use machine::Stop;

use super::run::report_stop;
use crate::console::Screen;
use crate::options::{Started, Subject, warn};
use crate::status::Outcome;
use crate::terminal::Terminal;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  callframe trace factorial --convention ttk91 --input 3 --by frame"
)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,

    #[arg(long, value_enum, default_value = "step")]
    by: By,

    /// NandGame: step by instruction, not by macro
    #[arg(long)]
    instructions: bool,

    /// How many of the innermost frames to draw each time
    #[arg(long, value_name = "N", default_value = "4", value_parser = clap::value_parser!(u16).range(1..))]
    frames: u16,

    /// Print JSON Lines
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum By {
    /// Each source line, and what it changed
    #[value(alias = "steps")]
    Step,
    /// An indented tree of calls and results
    #[value(alias = "calls")]
    Call,
    /// The stack at each call and return
    #[value(alias = "frames")]
    Frame,
}

const DEFAULT_MAX_STEPS: u64 = 10_000_000;

/// A run, and where its trace goes.
struct Tracer<W> {
    run: Started,
    max_steps: u64,
    out: W,
    json: bool,
    style: syntax::Style,
}

pub fn run(args: Args, terminal: Terminal) -> Outcome {
    let run = args.subject.start(Screen::Kept)?;
    warn(&run.program, terminal);
    let max_steps = args.subject.running.max_steps.unwrap_or(DEFAULT_MAX_STEPS);
    let by_line = run.program.backend().steps_by_line && !args.instructions;
    let mut tracer =
        Tracer { run, max_steps, out: terminal.out(), json: args.json, style: terminal.style() };
    let stop = match args.by {
        By::Step => tracer.by_step(by_line)?,
        By::Call => tracer.by_call(None)?,
        By::Frame => tracer.by_call(Some(args.frames.into()))?,
    };
    tracer.out.flush()?;
    let Started { program, checked, .. } = &tracer.run;
    Ok(report_stop(
        program,
        &stop,
        (checked.machine.pc(), checked.steps()),
        Some(&checked.monitor),
        terminal,
    ))
}

impl<W: Write> Tracer<W> {
    fn steps_left(&self) -> u64 {
        self.max_steps - self.run.checked.steps()
    }

    fn is_over(&self, stop: &Stop) -> bool {
        *stop != Stop::Paused || self.steps_left() == 0
    }

    /// What the guest has printed since this was last asked.
    fn take_output(&mut self) -> Option<String> {
        let output = &mut self.run.console.output;
        let text = (!output.is_empty()).then(|| String::from_utf8_lossy(output).into_owned());
        output.clear();
        text
    }

    fn write_json(&mut self, record: &impl serde::Serialize) -> std::io::Result<()> {
        serde_json::to_writer(&mut self.out, record)?;
        self.out.write_all(b"\n")
    }
}
