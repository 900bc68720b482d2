//! The comparisons that the playground offers.

use machine::{Buffers, Convention, FaultKind, Host, Stop};
use suite::compare::{Absence, At, Run, compare_from};
use suite::{Isa, Loaded, Settings};
use syntax::text::excerpt;

use super::advice;
use super::language::C;
use super::problem::Refusal;
use super::work::Work;
use crate::comparison::{ComparisonData, Outcome};
use crate::notices::Notice;

/// A few seconds for all the columns together.
const MOST_STEPS: u64 = 20_000_000;

/// C and unchanged examples run under each usual convention. Other assembly runs alone. A lab
/// has conventions of its own.
pub fn usual(work: &Work) -> Result<ComparisonData, Refusal> {
    if work.is_answer() && work.language == C {
        return under_each(work, &subject(work), &work.answer()?.conventions()?);
    }
    let is_this = |file: &programs::File| file.text == work.text;
    let example = programs::programs().find(|folder| folder.files().iter().any(is_this));
    let subject = example.map_or(subject(work), |folder| folder.name().into());
    if work.language == C {
        let mut conventions: Vec<_> = suite::conventions().collect();
        if let Some(chosen) = work.convention()?
            && !conventions.iter().any(|&it| std::ptr::eq(it, chosen))
        {
            conventions.push(chosen);
        }
        return under_each(work, &subject, &conventions);
    }
    let programs = match example {
        Some(folder) => suite::conventions().filter_map(|it| version(folder.name(), it)).collect(),
        None => vec![work.load()?],
    };
    run(work, &subject, programs, Vec::new())
}

pub fn with_original(work: &Work) -> Result<ComparisonData, Refusal> {
    let own = work.own_convention()?;
    let base = own.base.and_then(Isa::with_convention).map(|(_, base)| base);
    let original = base.unwrap_or_else(|| own.platform.usual_convention());
    under_each(work, &subject(work), &[original, own])
}

fn subject(work: &Work) -> String {
    if work.case.is_empty() {
        work.file_name()
    } else {
        format!("the case “{}”", excerpt(&work.case, 80))
    }
}

fn version(example: &str, convention: &'static Convention) -> Option<Loaded> {
    let (source, _) = suite::built_in(example, convention)?;
    let settings = Settings { convention: Some(convention), ..Settings::default() };
    suite::load(vec![source], &settings).ok()
}

/// A convention that cannot take the program sits out, unless none can.
fn under_each(
    work: &Work,
    subject: &str,
    conventions: &[&'static Convention],
) -> Result<ComparisonData, Refusal> {
    let (mut programs, mut refusals) = (Vec::new(), Vec::new());
    for &convention in conventions {
        // A case, too, may ask for more than a machine has.
        match work.load_as(Some(convention)).and_then(|it| work.start(&it).and(Ok(it))) {
            Ok(program) => programs.push(program),
            Err(refusal) => refusals.push((convention.name, refusal)),
        }
    }
    if programs.is_empty()
        && let Some((_, refusal)) = refusals.pop()
    {
        return Err(refusal);
    }
    let mut sitting_out = Vec::new();
    for (convention, refusal) in refusals {
        let reason = refusal.errors.first().and_then(|error| error.summary.lines().next());
        sitting_out.push(Absence { convention, reason: reason.unwrap_or_default().into() });
    }
    run(work, subject, programs, sitting_out)
}

fn run(
    work: &Work,
    subject: &str,
    programs: Vec<Loaded>,
    sitting_out: Vec<Absence>,
) -> Result<ComparisonData, Refusal> {
    let starts = programs.iter().map(|program| work.start(program)).collect::<Result<_, _>>()?;
    let lacks_main = |it: &Loaded| it.c_file().is_some() && it.outline.entry_of("main").is_none();
    if work.case.is_empty() && programs.iter().any(lacks_main) {
        return Err(Refusal::saying("there is no `main`, so there is nothing to run"));
    }
    let mut host: Box<dyn Host> = match work.case_host()? {
        Some(host) => Box::new(host),
        None => Box::new(Buffers::new(work.input_lines())),
    };
    let mut comparison = compare_from(programs, starts, &mut *host, MOST_STEPS);
    comparison.sitting_out.extend(sitting_out);
    let mut data = ComparisonData::new(subject, &comparison, &At::Deepest);
    if !work.case.is_empty() {
        judge_case(&mut data, work, &comparison.runs);
    } else if comparison.runs.iter().all(lacks_input) {
        data.headline = format!("{subject} needs more input; add it in the Input box");
        data.verdict = Outcome::Undecided;
    }
    data.reword(advice::sentence, advice::report);
    Ok(data)
}

/// In Step it would wait for the console, so this is no fault of the program's.
fn lacks_input(run: &Run) -> bool {
    let Stop::Faulted(fault) = &run.stop else { return false };
    fault.kind == FaultKind::Input && fault.message.ends_with("no input is left")
}

/// Runs agree if they print the same, which says nothing of a case that calls a function.
fn judge_case(data: &mut ComparisonData, work: &Work, runs: &[Run]) {
    let (mut passing, mut failing, mut notices) = (Vec::new(), Vec::new(), Vec::new());
    for run in runs {
        let Some(result) = work.case_result(run.program.convention()) else { continue };
        if result.has_passed {
            passing.push(run.title.as_str());
        } else {
            failing.push(run.title.as_str());
            let text = format!("Under {}, {}.", run.title, result.reason);
            notices.push(Notice { text, stop: None });
        }
    }
    let mut clauses = Vec::new();
    for (verb, titles) in [("passes", &passing), ("fails", &failing)] {
        if !titles.is_empty() {
            clauses.push(format!("{verb} under {}", titles.join(", ")));
        }
    }
    data.headline = format!("{} {}", subject(work), clauses.join(", and "));
    data.verdict = if failing.is_empty() { Outcome::Agree } else { Outcome::Disagree };
    data.notices.splice(..0, notices);
}
