//! `callframe compile`.

use std::path::PathBuf;

use machine::Convention;
use syntax::FileId;

use crate::files;
use crate::options::{Reading, convention_parser, is_built_in, warn};
use crate::status::{Failure, Outcome, Status};
use crate::terminal::Terminal;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  callframe compile fibonacci.c --target ttk91")]
pub struct Args {
    /// The files of a C program, or a built-in name
    #[arg(value_name = "FILE.c", required = true)]
    paths: Vec<PathBuf>,

    /// The convention to compile for
    #[arg(long, alias = "convention", value_name = "CONVENTION", value_parser = convention_parser(), ignore_case = true)]
    target: &'static Convention,

    /// Write the assembly to a file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args, terminal: Terminal) -> Outcome {
    let in_c = |path: PathBuf| if is_built_in(&path) { path.with_extension("c") } else { path };
    let paths: Vec<_> = args.paths.into_iter().map(in_c).collect();
    let is_header =
        |path: &&PathBuf| paths.len() > 1 && path.extension().is_some_and(|it| it == "h");
    let mut sources = paths.iter().filter(|path| !is_header(path));
    if let Some(path) = sources.find(|path| !suite::is_c(&path.to_string_lossy())) {
        return Err(Failure::usage(format!(
            "`{}` is not a C file: its name must end in `.c`",
            path.display()
        )));
    }
    // Loading assembles it too, which proves that the machine can hold it.
    let program = Reading::default().open(&paths, Some(args.target))?.program;
    warn(&program, terminal);
    let assembly = syntax::text::printable(program.sources().file(FileId(0)).text());
    match &args.output {
        Some(path) => files::write_output(path, files::Output::Assembly, &*assembly)?,
        None => terminal.print(&assembly)?,
    }
    Ok(Status::Fine)
}
