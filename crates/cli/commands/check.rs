//! `callframe check`.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use frames::{Allowance, ChainLink, Finding};
use machine::Stop;
use serde::Serialize;
use suite::Loaded;
use syntax::text::count;

use super::run::report_stop;
use crate::console::Screen;
use crate::options::{Started, Subject, warn};
use crate::status::{Outcome, Status};
use crate::terminal::Terminal;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  callframe check fact.s --input 5 --allow stale-register")]
pub struct Args {
    #[command(flatten)]
    subject: Subject,

    /// Switch rules off; `harmless` passes any breach that changed no value that the run used
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    #[arg(value_parser = PossibleValuesParser::new(Allowance::names()).try_map(|name| name.parse::<Allowance>()))]
    allow: Vec<Allowance>,

    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

const DEFAULT_MAX_STEPS: u64 = 500_000_000;

pub fn run(args: Args, terminal: Terminal) -> Outcome {
    let Started { program, mut checked, mut console } = args.subject.start(Screen::Kept)?;
    warn(&program, terminal);
    args.allow.iter().for_each(|&rule| checked.monitor.allow(rule));
    let max_steps = args.subject.running.max_steps.unwrap_or(DEFAULT_MAX_STEPS);
    // The monitor pauses the run when a return goes astray, as nothing after that means anything.
    let stop = checked.advance(&mut console, max_steps);
    if stop == Stop::Paused && !checked.monitor.is_lost() {
        checked.monitor.explain_endless_run();
    }
    let (monitor, steps) = (&checked.monitor, checked.steps());
    let findings = monitor.report();

    if args.json {
        terminal.print_json(&Report {
            convention: program.convention().name,
            inferred: program.is_inferred,
            steps,
            calls: monitor.costs().calls,
            findings: findings.iter().map(|finding| Entry::new(&program, finding)).collect(),
        })?;
    } else {
        let reports =
            findings.iter().map(|finding| program.render_finding(finding, terminal.style()) + "\n");
        let inferred =
            if program.is_inferred { " (inferred; set it with `--convention`)" } else { "" };
        let verdict = match (findings.len(), findings.iter().filter(|it| it.is_harmless).count()) {
            (0, _) => "no findings".into(),
            (all, 0) => count(all as u64, "finding"),
            (all, harmless) => format!("{} ({harmless} harmless)", count(all as u64, "finding")),
        };
        let (calls, convention) = (count(monitor.costs().calls, "call"), program.convention().name);
        let summary = format!(
            "{verdict} in {calls} and {}, checked as {convention}{inferred}\n",
            count(steps, "step")
        );
        terminal.print(&(reports.collect::<String>() + &summary))?;
    }

    if monitor.findings().len() >= Finding::LIMIT - 1 {
        terminal.tell(&format!("note: a check keeps only its first {} findings\n", Finding::LIMIT));
    }
    let ending = if let (Some(limit), Stop::Paused) = (monitor.limit(), &stop) {
        let place = program.place(program.listing().jump_site(monitor.now().address));
        terminal.tell(&format!("note: checking stopped at {place}, where {limit}\n"));
        Status::Limit
    } else {
        // The findings have been shown, so the fault need not repeat them.
        report_stop(
            &program,
            &stop,
            (checked.machine.pc(), steps),
            findings.is_empty().then_some(monitor),
            terminal,
        )
    };
    Ok(if findings.is_empty() { ending } else { Status::Findings })
}

#[derive(Serialize)]
struct Report<'a> {
    convention: &'a str,
    inferred: bool,
    steps: u64,
    calls: u64,
    findings: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    rule: &'static str,
    file: Option<&'a str>,
    /// Of the cause.
    line: Option<usize>,
    symptom_line: Option<usize>,
    function: &'a str,
    message: &'a str,
    help: &'a str,
    /// It changed no value that this run used.
    harmless: bool,
    /// In how many places its habit shows.
    count: usize,
    /// Innermost first.
    calls: Vec<String>,
}

impl<'a> Entry<'a> {
    fn new(program: &'a Loaded, finding: &'a Finding) -> Self {
        Self {
            rule: finding.rule.into(),
            file: program
                .span(finding.cause.address)
                .map(|span| program.sources().file(span.file).name()),
            line: program.line(finding.cause.address),
            symptom_line: program.line(finding.symptom.address),
            function: &finding.function,
            message: &finding.message,
            help: finding.help,
            harmless: finding.is_harmless,
            count: finding.repeats.len() + 1,
            calls: finding.chain.iter().map(ChainLink::to_string).collect(),
        }
    }
}
