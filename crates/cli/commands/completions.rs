//! `callframe completions`.

use std::io::Write;

use clap::CommandFactory;

use crate::status::{Outcome, Status};
use crate::terminal::Terminal;

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  callframe completions bash > ~/.local/share/bash-completion/completions/callframe"
)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args, terminal: Terminal) -> Outcome {
    // The generator panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "callframe", &mut script);
    let mut out = terminal.out();
    out.write_all(&script)?;
    out.flush()?;
    Ok(Status::Fine)
}
