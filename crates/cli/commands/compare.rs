//! `callframe compare`.

mod columns;

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Serialize;
use suite::Loaded;
use suite::compare::{Absence, At, Comparison, Side, Verdict};
use suite::picture::StackPicture;

use self::columns::Columns;
use crate::console::Screen;
use crate::files;
use crate::options::{Reading, Running};
use crate::status::{Failure, Outcome, Status};
use crate::terminal::Terminal;
use crate::views::{comparison, svg};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  callframe compare gcd --input \"48 18\" --at \"gcd(18, 12)\"")]
pub struct Args {
    /// A built-in name, the files of a C program, or several assembly files
    #[arg(value_name = "PROGRAM", required = true)]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    reading: Reading,

    #[command(flatten)]
    running: Running,

    /// The call whose frames are drawn: `fact(2)`, `fact#3` for its third call, or a call's number
    #[arg(long, value_name = "CALL", default_value = "deepest")]
    at: At,

    #[arg(long, value_enum, default_value = "text")]
    format: Format,

    /// The same as `--format json`
    #[arg(long, conflicts_with = "format")]
    json: bool,

    /// Also draw the frames into an SVG file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,

    /// Also write a page that steps through the runs: one file, which needs no network
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Markdown,
    Json,
}

const DEFAULT_MAX_STEPS: u64 = 200_000_000;

pub fn run(args: Args, terminal: Terminal) -> Outcome {
    let Columns { opened, sitting_out } = Columns::open(&args.paths, &args.reading)?;
    let default_input = opened.iter().find_map(|opened| opened.default_input);
    let programs: Vec<Loaded> = opened.into_iter().map(|opened| opened.program).collect();
    args.reading.check_dialect(&programs)?;
    warn_once(&programs, terminal);

    let mut console = args.running.console(&args.reading, default_input, Screen::Kept)?;
    let mut comparison = suite::compare::compare(
        programs,
        &mut console,
        args.running.max_steps.unwrap_or(DEFAULT_MAX_STEPS),
    );
    comparison.sitting_out.extend(sitting_out);
    let pictures = comparison.frames(&args.at);
    if args.at != At::Deepest && pictures.iter().all(Option::is_none) {
        return Err(Failure::usage(
            "no run makes the call that `--at` names; `callframe trace --by call` lists the calls",
        ));
    }

    if let Some(path) = &args.svg {
        files::write_output(path, files::Output::Markup, svg::draw(&comparison, &pictures))?;
    }
    let names: Vec<_> = args.paths.iter().map(|path| path.to_string_lossy()).collect();
    let subject = names.join(", ");
    if let Some(path) = &args.html {
        let data = web::ComparisonData::new(&subject, &comparison, &args.at);
        files::write_output(path, files::Output::Markup, web::page(&data))?;
    }
    let view = comparison::View {
        subject: &subject,
        comparison: &comparison,
        pictures: &pictures,
        at: &args.at,
    };
    match if args.json { Format::Json } else { args.format } {
        Format::Text => terminal.print(&view.text(terminal.width(), terminal.style()))?,
        Format::Markdown => terminal.print(&view.markdown())?,
        Format::Json => terminal.print_json(&Report::new(&comparison, &pictures))?,
    }
    Ok(match comparison.verdict {
        Verdict::Agree => Status::Fine,
        Verdict::Disagree => Status::Findings,
        Verdict::AllFault => Status::Faulted,
        Verdict::Unfinished => Status::Limit,
    })
}

/// C gives the same warnings under every convention.
fn warn_once(programs: &[Loaded], terminal: Terminal) {
    let mut told = HashSet::new();
    for program in programs {
        for warning in &program.outline.warnings {
            let text = warning.render("warning", program.sources(), terminal.error_style());
            if told.insert(text.clone()) {
                terminal.tell(&text);
            }
        }
    }
}

#[derive(Serialize)]
struct Report<'a> {
    agree: bool,
    input: String,
    runs: Vec<RunReport<'a>>,
    differences: Vec<[SideReport<'a>; 2]>,
    reasons: &'a [String],
    sitting_out: &'a [Absence],
}

#[derive(Serialize)]
struct RunReport<'a> {
    convention: &'a str,
    file: &'a str,
    output: String,
    ending: &'a str,
    fault: Option<&'a str>,
    steps: u64,
    calling_steps: Option<u64>,
    calls: u64,
    max_depth: usize,
    frame_words: u64,
    peak_stack_words: u64,
    stack_reads: u64,
    stack_writes: u64,
    code_size: usize,
    stack: &'a Option<StackPicture>,
}

#[derive(Serialize)]
struct SideReport<'a> {
    convention: &'a str,
    file: &'a str,
    line: Option<usize>,
    event: String,
}

impl<'a> Report<'a> {
    fn new(comparison: &'a Comparison, pictures: &'a [Option<StackPicture>]) -> Self {
        let runs = comparison.runs.iter().zip(pictures).map(|(run, stack)| RunReport {
            convention: run.program.convention().name,
            file: run.program.name(),
            output: String::from_utf8_lossy(&run.output).into(),
            ending: run.ending(),
            fault: if let machine::Stop::Faulted(fault) = &run.stop {
                Some(&fault.message)
            } else {
                None
            },
            steps: run.steps,
            calling_steps: run.program.calling_steps(&run.end.monitor),
            calls: run.costs.calls,
            max_depth: run.costs.max_depth,
            frame_words: run.traffic.frame_words,
            peak_stack_words: run.costs.peak_stack_words,
            stack_reads: run.traffic.stack_reads,
            stack_writes: run.traffic.stack_writes,
            code_size: run.program.code_size(),
            stack,
        });
        let side = |side: &Side| {
            let program = &comparison.runs[side.run].program;
            let line = side.milestone.address().and_then(|address| program.line(address));
            SideReport {
                convention: program.convention().name,
                file: program.name(),
                line,
                event: side.milestone.to_string(),
            }
        };
        Self {
            agree: matches!(comparison.verdict, Verdict::Agree | Verdict::AllFault),
            input: String::from_utf8_lossy(&comparison.input).into(),
            runs: runs.collect(),
            differences: comparison
                .differences
                .iter()
                .map(|it| [side(&it.usual), side(&it.odd)])
                .collect(),
            reasons: &comparison.reasons,
            sitting_out: &comparison.sitting_out,
        }
    }
}
