//! `callframe conventions`.

use std::path::PathBuf;

use machine::Convention;
use suite::ISAS;
use suite::derive::{Refusal, derive};

use super::run::report_stop;
use crate::console::Screen;
use crate::options::{Opened, Reading, Running, convention_parser};
use crate::status::{Failure, Outcome, Status};
use crate::terminal::Terminal;
use crate::views::table;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  callframe conventions mips-o32 > ours.toml\n  callframe conventions --from solution.s --input 5 > ours.toml"
)]
pub struct Args {
    /// The convention to print
    #[arg(id = "name", value_name = "NAME", value_parser = convention_parser(), ignore_case = true, conflicts_with = "from")]
    name: Option<&'static Convention>,

    /// Run this correct assembly program, and print the convention that it keeps
    #[arg(long, value_name = "PROGRAM", num_args = 1..)]
    from: Vec<PathBuf>,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    running: Running,
}

/// The program is run more than once.
const DEFAULT_MAX_STEPS: u64 = 20_000_000;

pub fn run(args: Args, terminal: Terminal) -> Outcome {
    match args.name {
        Some(convention) => terminal.print(&convention.to_file())?,
        None if args.from.is_empty() => terminal.print(&list(&args.reading, terminal.width()))?,
        None => return from_program(&args, terminal),
    }
    Ok(Status::Fine)
}

fn list(reading: &Reading, width: usize) -> String {
    let isas = ISAS.iter().filter(|isa| reading.isa.is_none_or(|only| std::ptr::eq(only, *isa)));
    let conventions: Vec<_> =
        isas.flat_map(|isa| isa.backend.platform.built_in_conventions()).collect();
    let header = ["Convention", "arguments", "result", "callee saves", "pops arguments"];
    let row = |it: &&Convention| {
        let summary = &it.wording.summary;
        let cells = [
            it.name,
            &summary.arguments,
            &summary.result,
            &summary.callee_saves,
            &summary.removes_arguments,
        ];
        cells.map(String::from).to_vec()
    };
    let about = conventions.iter().map(|it| vec![it.name.into(), it.about.clone()]);
    let duties = table::text(header.map(String::from).to_vec(), conventions.iter().map(row), width);
    format!(
        "{duties}\n{}",
        table::text(vec!["Convention".into(), "whose it is".into()], about, width)
    )
}

fn from_program(args: &Args, terminal: Terminal) -> Outcome {
    let Opened { program, default_input } = args.reading.open(&args.from, None)?;
    args.reading.check_dialect([&program])?;
    if program.c_file().is_some() {
        return Err(Failure::usage(
            "C has no convention of its own: give `--from` a program in assembly",
        ));
    }
    let console = args.running.console(&args.reading, default_input, Screen::Kept)?;
    match derive(&program, console, args.running.max_steps.unwrap_or(DEFAULT_MAX_STEPS)) {
        Ok(derived) => {
            let about = format!("What {} keeps", program.name());
            terminal.print(&derived.to_file("our-course", about))?;
            for remark in &derived.remarks {
                terminal.tell(&format!("note: {remark}\n"));
            }
            Ok(Status::Fine)
        }
        Err(Refusal::Unfinished(run, stop)) => Ok(report_stop(
            &program,
            &stop,
            (run.machine.pc(), run.steps()),
            Some(&run.monitor),
            terminal,
        )),
        Err(Refusal::NoCalls) => {
            Err(Failure::usage("the run makes no calls, so it shows no convention"))
        }
        Err(Refusal::TooMuchInput) => Err(Failure::usage("the run reads too much to be repeated")),
        Err(Refusal::Breaks(findings)) => {
            for finding in &findings {
                terminal.tell(&(program.render_finding(finding, terminal.error_style()) + "\n"));
            }
            terminal.tell(
                "error: the program keeps no convention; these break the one that is nearest to it\n",
            );
            Ok(Status::Findings)
        }
    }
}
