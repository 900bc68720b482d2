//! `callframe man`.

use std::io::Write;
use std::path::PathBuf;

use clap::CommandFactory;

use crate::status::{Failure, Outcome, Status};
use crate::terminal::Terminal;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  callframe man ~/.local/share/man/man1")]
pub struct Args {
    /// The folder to write callframe.1, callframe-run.1 and the rest into
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,
}

pub fn run(args: Args, terminal: Terminal) -> Outcome {
    let command = crate::Cli::command();
    match &args.folder {
        Some(folder) => std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(command, folder))
            .map_err(|error| Failure::file("write to", folder, error))?,
        None => {
            let mut out = terminal.out();
            clap_mangen::Man::new(command).render(&mut out)?;
            out.flush()?;
        }
    }
    Ok(Status::Fine)
}
