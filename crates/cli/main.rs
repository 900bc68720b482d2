//! The command line: the only part of callframe that touches the operating system.

mod commands;
mod console;
mod files;
mod guest_files;
mod interrupt;
mod labs;
mod options;
mod status;
mod stdin;
mod terminal;
mod views;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use commands::*;
use terminal::Terminal;

/// Learn, teach and compare calling conventions, on MIPS, RISC-V, TTK-91, NandGame and the scope VM.
#[derive(Parser)]
#[command(name = "callframe", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 900)]
    color: clap::ColorChoice,
}

const AFTER_HELP: &str = "\
Example:
  callframe compare factorial

Exit status:
  0 fine   1 findings, a disagreement or a failed case   2 wrong usage or an unreadable file
  3 assembly or compile errors   4 the guest faulted   5 a limit was reached";

// Only the chosen command's options are built.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Run a program; standard input and output are its own
    Run(run::Args),
    /// Run one program under every convention, or several programs, side by side
    Compare(compare::Args),
    /// Show a run step by step, call by call, or as frames that come and go
    Trace(trace::Args),
    /// Run a program and report where it breaks its calling convention
    Check(check::Args),
    /// List the calling conventions, print one as a file to edit, or find the one that a program keeps
    Conventions(conventions::Args),
    /// Grade programs against a lab: one file, or a whole class
    Test(test::Args),
    /// Step through a program, forward and backward, and watch its frames
    Debug(debug::Args),
    /// Assemble a program and list its addresses, encodings, expansions and symbols
    Asm(asm::Args),
    /// Compile C to commented assembly for one convention
    Compile(compile::Args),
    /// List the built-in programs and labs, or write one out to read and change
    Examples(examples::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
    /// Print the manual page, or write one for each command
    Man(man::Args),
}

/// Parsers recurse, and their limits on nesting count on this much. Windows gives a main thread less.
const STACK_BYTES: usize = 8 << 20;

fn main() -> std::io::Result<ExitCode> {
    if cfg!(unix) {
        return Ok(run_command());
    }
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run_command)?;
    Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}

fn run_command() -> ExitCode {
    let cli = Cli::parse();
    let terminal = Terminal::new(cli.color);
    let outcome = match cli.command {
        Command::Run(args) => run::run(args, terminal),
        Command::Compare(args) => compare::run(args, terminal),
        Command::Trace(args) => trace::run(args, terminal),
        Command::Check(args) => check::run(args, terminal),
        Command::Conventions(args) => conventions::run(args, terminal),
        Command::Test(args) => test::run(args, terminal),
        Command::Debug(args) => debug::run(args, terminal),
        Command::Asm(args) => asm::run(args, terminal),
        Command::Compile(args) => compile::run(args, terminal),
        Command::Examples(args) => examples::run(args, terminal),
        Command::Completions(args) => completions::run(args, terminal),
        Command::Man(args) => man::run(args, terminal),
    };
    outcome.unwrap_or_else(|failure| failure.report(terminal)).into()
}
