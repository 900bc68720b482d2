//! Says why a run disagrees, where the cause is the machine or plain to see.

use machine::{FaultKind, Stop};

use super::{Difference, Run};
use crate::calls::Milestone;

pub(super) fn explain(
    runs: &[Run],
    usual: usize,
    odd: usize,
    difference: Option<&Difference>,
) -> Option<String> {
    let (usual, odd) = (&runs[usual], &runs[odd]);
    let (title, backend) = (&odd.title, odd.program.backend());
    let bits = backend.layout.word_bits;
    match &odd.stop {
        Stop::Faulted(fault) => {
            let mut reason =
                format!("{title} faults at {}: {}.", odd.program.place(odd.pc), fault.message);
            if fault.kind == FaultKind::ArithmeticOverflow {
                reason += &format!(
                    " An overflow of its {bits}-bit word stops it. A run that goes on has wrapped around instead, so its answer is not the true one either."
                );
            }
            return Some(reason);
        }
        Stop::Paused => {
            return Some(format!(
                "{title} has not ended after {} steps, the limit; `--max-steps` raises it.",
                odd.steps
            ));
        }
        Stop::OutputClosed => {
            return Some(format!("{title} prints more than the limit for a comparison."));
        }
        Stop::Halted(_) | Stop::Waiting => {}
    }
    let printed = words(&usual.output).zip(words(&odd.output)).find(|(a, b)| a != b);
    let printed = printed.and_then(|(a, b)| Some((number(a)?, number(b)?)));
    let wraps = |&(wide, narrow): &(i64, i64)| {
        wide != narrow && wide << (64 - bits) >> (64 - bits) == narrow
    };
    // By the time that it is printed, the wider word may have wrapped around too.
    let mut pairs = difference.into_iter().flat_map(values).chain(printed);
    if let Some((wide, narrow)) = pairs.find(wraps) {
        return Some(format!(
            "{title} has {bits}-bit words: {wide} does not fit, and wraps around to {narrow}."
        ));
    }
    if words(&usual.output).eq(words(&odd.output)) {
        return Some(format!("{title} and {} differ only in spaces and newlines.", usual.title));
    }
    if let Some(finding) = odd.end.monitor.report().first() {
        let place = odd.program.place(finding.cause.address);
        return Some(format!(
            "{title} breaks its convention at {place}: {}. `callframe check` explains.",
            finding.message
        ));
    }
    // A stray pointer that faults on one machine gives any value at all on the others.
    let has_strayed =
        |run: &Run| matches!(&run.stop, Stop::Faulted(it) if it.kind == FaultKind::Other);
    if bits >= usual.program.backend().layout.word_bits || runs.iter().any(has_strayed) {
        return None;
    }
    let most = (1_i64 << (bits - 1)) - 1;
    Some(format!(
        "{title} has {bits}-bit words, so any value past {most} on the way would have wrapped around."
    ))
}

fn words(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

fn number(word: &[u8]) -> Option<i64> {
    syntax::parse_integer(std::str::from_utf8(word).ok()?)
}

/// The pairs of results or arguments at a difference.
fn values(difference: &Difference) -> Vec<(i64, i64)> {
    let number = |value: &frames::Value| value.number().unwrap_or(0) as i64;
    let numbers = |milestone: &Milestone| match milestone {
        Milestone::Call { call, .. } => call.arguments.iter().flatten().map(number).collect(),
        Milestone::Return { result, .. } => result.iter().map(number).collect(),
        Milestone::Statement(_) | Milestone::End { .. } => Vec::new(),
    };
    numbers(&difference.usual.milestone)
        .into_iter()
        .zip(numbers(&difference.odd.milestone))
        .collect()
}
