//! `callframe test`.

mod answers;
mod autograder;
mod class;
mod contents;
mod entry;
mod feedback;
mod folders;
mod gradebook;
mod listing;
mod platforms;
mod roster;
mod sheet;
mod table;

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::Instant;

use indicatif::{ProgressBar, ProgressFinish};
use lab::report::{self, Row};
use lab::{Grade, Lab, Submission, View};
use machine::Convention;
use rayon::prelude::*;
use suite::Isa;
use syntax::Style;
use syntax::text::excerpt;

use self::class::{Class, Handin, Shape};
use self::entry::Entry;
use self::gradebook::Gradebook;
use self::roster::Roster;
use crate::files::{self, Output};
use crate::labs::{self, OpenLab};
use crate::options::{convention_parser, isa_parser};
use crate::status::{Failure, Outcome, Status};
use crate::terminal::Terminal;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  callframe test recursion fact.s
  callframe test lab.toml submissions.zip --format csv -o grades.csv
  callframe test lab.toml submissions.zip --gradebook worksheet.csv -o upload.csv --feedback notes")]
pub struct Args {
    /// A lab file, or the name of a built-in lab
    lab: PathBuf,

    /// Files, folders, or zip or tar.gz archives [default: the programs that the lab lists]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[arg(long, value_enum, default_value = "table", default_value_if("json", "true", "json"))]
    format: Format,

    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Print Moodle's grading worksheet or Canvas's gradebook export with the scores filled in
    #[arg(long, value_name = "FILE.csv", requires = "paths", conflicts_with_all = ["format", "json"])]
    gradebook: Option<PathBuf>,

    /// The heading of the gradebook's column for this lab, or a part of it
    #[arg(long, value_name = "TEXT", requires = "gradebook")]
    column: Option<String>,

    /// Write the report or the student's copy to a file instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Also write each student's own report into this folder
    #[arg(long, value_name = "DIR", requires = "paths", conflicts_with = "reveal")]
    feedback: Option<PathBuf>,

    /// How a folder or an archive tells whose each file is [default: by its looks]
    #[arg(long, value_enum, requires = "paths", conflicts_with = "single")]
    shape: Option<Shape>,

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

    /// Grade nothing; print the lab file to hand out, with its answers and files but no hidden cases
    #[arg(long, conflicts_with_all = ["paths", "format", "json", "reveal"])]
    student_copy: bool,

    /// Grade nothing; write a zip that Gradescope takes as this lab's autograder
    #[arg(long, value_name = "FILE.zip", conflicts_with_all = ["paths", "format", "json", "output", "student_copy"])]
    autograder: Option<PathBuf>,

    /// The callframe for Linux on x86-64 to put in the autograder [default: this one]
    #[arg(long, value_name = "FILE", requires = "autograder")]
    binary: Option<PathBuf>,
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

pub fn run(args: Args, terminal: Terminal) -> Outcome {
    let mut open = labs::open(&args.lab)?;
    open.lab.narrow(args.isa, args.convention).map_err(Failure::usage)?;
    terminal.tell(&open.lab.render_warnings(terminal.error_style()));
    if args.student_copy {
        args.deliver(open.lab.student_copy(&[]).as_bytes(), terminal)?;
        return Ok(Status::Fine);
    }
    if let Some(zip) = &args.autograder {
        autograder::write(zip, &open.home, args.binary.as_deref(), &args.options_of_grading())?;
        terminal.print(&format!("wrote {}\n", zip.display()))?;
        return Ok(Status::Fine);
    }
    // Checking the reference solution itself is no way of cheating.
    open.lab.accepts_c |= matches!(&args.paths[..], [only]
        if only.is_file() && !only.is_symlink() && open.home.is_secret(only));

    let lab = &open.lab;
    let read_book = |path: &PathBuf| Gradebook::read(path, args.column.as_deref(), &lab.name);
    let mut gradebook = args.gradebook.as_ref().map(read_book).transpose()?;
    let is_for_screen =
        args.format == Format::Table && args.output.is_none() && args.feedback.is_none();
    let view = View {
        reveals_hidden: args.reveal,
        style: if is_for_screen { terminal.style() } else { Style::Plain },
        // The grader's paths mean nothing on a student's computer.
        lab: args.lab.file_name().and_then(|it| it.to_str()).filter(|_| args.is_for_students()),
    };
    let (Class { handins, left_out }, mut notes) = gather(&args, lab, terminal)?;
    if gradebook.is_some() {
        Gradebook::admit(&handins)?;
    }
    let platforms: Vec<_> = handins.iter().map(|handin| handin.platform).collect();
    let mut rows = match args.paths.is_empty() {
        true => grade_programs(&open, view)?,
        false => grade_class(handins, lab, view, args.is_for_students())?,
    };

    let warnings: BTreeSet<_> = rows.iter().flat_map(|row| &row.grade.lab_warnings).collect();
    warnings.into_iter().for_each(|warning| terminal.tell(warning));

    // One submission's own report has its notes.
    if rows.len() > 1 || args.format != Format::Table || gradebook.is_some() {
        for Row { grade, notes: own, .. } in &rows {
            notes.extend(own.iter().map(|note| format!("{}: {note}", grade.name)));
        }
    }

    let report = match &mut gradebook {
        Some(gradebook) => {
            notes.extend(gradebook.fill(&mut rows, &platforms));
            gradebook.to_bytes()?
        }
        None => report(&args, lab, &rows, &left_out, view.style)?,
    };
    if let Some(folder) = &args.feedback {
        feedback::write(folder, lab, &rows, &platforms)?;
        notes.push(format!("each student's report is in `{}`", folder.display()));
    }
    args.deliver(&report, terminal)?;
    terminal.tell(&report::note_lines(&notes));
    Ok(if rows.iter().all(|row| row.grade.has_passed()) { Status::Fine } else { Status::Findings })
}

impl Args {
    fn deliver(&self, bytes: &[u8], terminal: Terminal) -> Result<(), Failure> {
        match &self.output {
            Some(path) => files::write_output(path, Output::Other, bytes),
            None => Ok(terminal.print_bytes(bytes)?),
        }
    }

    fn is_for_students(&self) -> bool {
        self.format == Format::Gradescope || self.feedback.is_some()
    }

    /// Those that change a grade or what it tells, as they were given.
    fn options_of_grading(&self) -> Vec<String> {
        let isa = self.isa.map(|isa| format!("--isa={}", isa.backend.name));
        let convention = self.convention.map(|it| format!("--convention={}", it.name));
        [isa, convention, self.reveal.then(|| "--reveal".into())].into_iter().flatten().collect()
    }
}

/// The submissions in the PATHs, and what the user should know of how they were found.
fn gather(args: &Args, lab: &Lab, terminal: Terminal) -> Result<(Class, Vec<String>), Failure> {
    let mut roster = Roster::new(lab, args.shape, args.feedback.as_deref());
    match args.single || args.format == Format::Gradescope {
        _ if args.paths.is_empty() => return Ok(Default::default()),
        true => roster.add_one(&args.paths)?,
        false => roster.add_class(&args.paths)?,
    }
    roster.protect();
    let Roster { mut class, mut notes, .. } = roster;
    let left_out = class.left_out.iter().map(|(file, why)| (&file.listed_as, why));
    notes.extend(left_out.map(|(path, why)| format!("left out `{}`: {why}", excerpt(path, 200))));
    if let Some(part) = &args.only {
        class.handins.retain(|handin| handin.name.to_lowercase().contains(&part.to_lowercase()));
    }
    if class.handins.is_empty() {
        terminal.tell(&report::note_lines(&notes));
        let which =
            args.only.as_ref().map_or(String::new(), |it| format!(" with `{it}` in its name"));
        return Err(Failure::usage(format!("there is no submission{which} to grade")));
    }
    Ok((class, notes))
}

fn grade_programs(open: &OpenLab, view: View) -> Result<Vec<Row>, Failure> {
    let began = Instant::now();
    let grades = open.lab.grade_programs(&open.home, view)?;
    if grades.is_empty() {
        let problem = "name the files to grade, as this lab lists no `programs` of its own";
        return Err(Failure::usage(problem));
    }
    let time = began.elapsed() / grades.len() as u32;
    Ok(grades
        .into_iter()
        .map(|grade| Row { grade, is_late: false, time, notes: Vec::new() })
        .collect())
}

fn grade_class(
    class: Vec<Handin>,
    lab: &Lab,
    view: View,
    hides_disk: bool,
) -> Result<Vec<Row>, Failure> {
    let progress = ProgressBar::new(class.len() as u64).with_finish(ProgressFinish::AndClear);
    let grade = |Handin { name, id, is_late, entries, .. }| {
        let began = Instant::now();
        // One row is lost, not the class, if a file ever finds a fault in an assembler.
        let graded = catch_unwind(AssertUnwindSafe(|| {
            let files = contents::read(entries, hides_disk)?;
            let submission = Submission { name: name.clone(), id: None, files };
            let grade = lab.grade(&submission, view);
            let notes = answers::not_graded(lab, &submission, &grade);
            Ok((grade, notes))
        }));
        let graded =
            graded.unwrap_or_else(|_| Err("callframe failed on it; please report this".into()));
        progress.inc(1);
        let (grade, notes) = graded.unwrap_or_else(|why| (lab.refuse(&name, why), Vec::new()));
        Row { grade: Grade { id, ..grade }, is_late, time: began.elapsed(), notes }
    };
    let threads = rayon::ThreadPoolBuilder::new().stack_size(crate::STACK_BYTES).build();
    let threads =
        threads.map_err(|error| Failure::usage(format!("cannot start grading: {error}")))?;
    Ok(threads.install(|| class.into_par_iter().with_max_len(1).map(grade).collect()))
}

fn report(
    args: &Args,
    lab: &Lab,
    rows: &[Row],
    left_out: &[(Entry, &str)],
    style: Style,
) -> Result<Vec<u8>, Failure> {
    let mut out = Vec::new();
    match (args.format, rows) {
        (Format::Table, [row]) => table::write_one(&mut out, row, style),
        (Format::Table, _) => {
            table::write_class(&mut out, rows, args.details || args.paths.is_empty(), style)
        }
        (Format::Json, _) => {
            let paths: Vec<_> = left_out.iter().map(|(file, _)| file.listed_as.as_str()).collect();
            report::json(&mut out, lab, rows, &paths)
        }
        (Format::Csv, _) => report::csv(&mut out, lab, rows),
        (Format::Junit, _) => report::junit(&mut out, lab, rows),
        (Format::Gradescope, [row]) => report::gradescope(&mut out, row),
        (Format::Gradescope, _) => {
            return Err(Failure::usage("Gradescope's results are for one submission: name it"));
        }
    }?;
    Ok(out)
}
