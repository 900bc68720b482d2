//! `callframe test`.

mod contents;
mod roster;
mod table;

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressFinish};
use lab::{Grade, Submission, View, report};
use machine::Convention;
use rayon::prelude::*;
use suite::Isa;
use syntax::Style;

use self::roster::Handin;
use crate::labs::{self, OpenLab};
use crate::options::{convention_parser, isa_parser};
use crate::status::{Failure, Outcome, Status};
use crate::terminal::Terminal;

/// Grade programs against a lab: one file, or a whole class
#[derive(clap::Args)]
#[command(after_help = "Examples:
  callframe test recursion fact.s
  callframe test lab.toml submissions.zip --format csv > grades.csv")]
pub struct Args {
    /// A lab file, or the name of a built-in lab
    lab: PathBuf,

    /// Files, folders or zip archives [default: the programs that the lab lists]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[arg(long, value_enum, default_value = "table", default_value_if("json", "true", "json"))]
    format: Format,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Take everything in the PATHs as one student's submission, as --format gradescope does
    #[arg(long)]
    single: bool,

    /// Grade only the submissions whose names contain this
    #[arg(long, value_name = "TEXT", requires = "paths")]
    only: Option<String>,

    /// Explain every failure below the table of a class
    #[arg(long)]
    details: bool,

    /// Show what hidden cases ask and what went wrong in them
    #[arg(long)]
    reveal: bool,

    /// Accept only this machine
    #[arg(long, value_name = "MACHINE", value_parser = isa_parser(), ignore_case = true)]
    isa: Option<&'static Isa>,

    /// Accept only this convention
    #[arg(long, value_name = "NAME", value_parser = convention_parser(), ignore_case = true)]
    convention: Option<&'static Convention>,

    /// Grade nothing; print the lab file to hand out, with its answers and no hidden cases
    #[arg(long, conflicts_with_all = ["paths", "format", "json", "reveal"])]
    student_copy: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Table,
    Json,
    Csv,
    /// JUnit XML
    Junit,
    /// Gradescope's results.json
    Gradescope,
}

/// As much as the main thread has, since parsers recurse.
const STACK_BYTES: usize = 8 << 20;

pub fn run(args: Args, terminal: Terminal) -> Outcome {
    let mut open = labs::open(&args.lab)?;
    open.lab.narrow(args.isa, args.convention).map_err(Failure::usage)?;
    terminal.tell(&open.lab.render_warnings(terminal.error_style()));
    if args.student_copy {
        terminal.print(&open.lab.student_copy(&[]))?;
        return Ok(Status::Fine);
    }
    // Checking the reference solution itself is no way of cheating.
    open.lab.accepts_c |= matches!(&args.paths[..], [only]
        if only.is_file() && !only.is_symlink() && open.home.is_secret(only));

    let is_remote = args.format == Format::Gradescope;
    let view = View {
        reveals_hidden: args.reveal,
        style: if args.format == Format::Table { terminal.style() } else { Style::Plain },
        // The grader's paths mean nothing on a student's computer.
        lab: args.lab.file_name().and_then(|name| name.to_str()).filter(|_| is_remote),
    };
    let grades = match (args.paths.is_empty(), open.lab.programs().next()) {
        (false, _) => grade_class(&args, &open, view)?,
        (true, Some(_)) => open.lab.grade_programs(&open.home, view)?,
        (true, None) => {
            let problem = "name the files to grade, as this lab lists no `programs` of its own";
            return Err(Failure::usage(problem));
        }
    };

    let (lab, mut out) = (&open.lab, terminal.out());
    match (args.format, &grades[..]) {
        (Format::Table, [grade]) => table::write_one(&mut out, grade, view.style),
        (Format::Table, _) => {
            let explains = args.details || args.paths.is_empty();
            table::write_class(&mut out, &grades, explains, terminal)
        }
        (Format::Json, _) => report::json(&mut out, lab, &grades),
        (Format::Csv, _) => report::csv(&mut out, lab, &grades),
        (Format::Junit, _) => report::junit(&mut out, lab, &grades),
        (Format::Gradescope, [grade]) => report::gradescope(&mut out, grade),
        (Format::Gradescope, _) => {
            return Err(Failure::usage("Gradescope's results are for one submission: name it"));
        }
    }?;
    out.flush()?;
    Ok(if grades.iter().all(Grade::has_passed) { Status::Fine } else { Status::Findings })
}

fn grade_class(args: &Args, open: &OpenLab, view: View) -> Result<Vec<Grade>, Failure> {
    let is_remote = args.format == Format::Gradescope;
    let mut class = match args.single || is_remote {
        true => vec![roster::single(&args.paths)?],
        false => roster::class(&args.paths, &open.home)?,
    };
    if let Some(part) = &args.only {
        class.retain(|handin| handin.name.to_lowercase().contains(&part.to_lowercase()));
    }
    if class.is_empty() {
        let which =
            args.only.as_ref().map_or(String::new(), |it| format!(" with `{it}` in its name"));
        return Err(Failure::usage(format!("there is no submission{which} to grade")));
    }

    let progress = ProgressBar::new(class.len() as u64).with_finish(ProgressFinish::AndClear);
    let grade = |Handin { name, id, entries }| {
        // One row is lost, not the class, if a file ever finds a fault in an assembler.
        let graded = catch_unwind(AssertUnwindSafe(|| {
            let files = contents::read(entries, &open.home, is_remote)?;
            Ok(open.lab.grade(&Submission { name: name.clone(), id: None, files }, view))
        }));
        let graded =
            graded.unwrap_or_else(|_| Err("callframe failed on it; please report this".into()));
        progress.inc(1);
        Grade { id, ..graded.unwrap_or_else(|why| open.lab.refuse(&name, why)) }
    };
    let threads = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    let threads =
        threads.map_err(|error| Failure::usage(format!("cannot start grading: {error}")))?;
    Ok(threads.install(|| class.into_par_iter().with_max_len(1).map(grade).collect()))
}
