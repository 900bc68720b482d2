//! What the playground draws of a run.

use serde::Serialize;
use suite::session::{InstructionText, NamedWord, Piece, Session, Status, Stream};

use super::advice;
use super::stops::Stops;
use crate::moments::{MomentTable, RunState};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct View {
    /// Of this one moment.
    table: MomentTable,
    pub status: RunStatus,
    pub message: String,
    fault: Option<String>,
    pub step: u64,
    /// The end of the timeline so far.
    furthest: u64,
    /// The line of the editor that runs next.
    line: Option<usize>,
    instructions: Vec<Instruction>,
    registers: Vec<NamedValue>,
    data: Vec<NamedValue>,
    watches: Vec<NamedValue>,
    pub console: Console,
    findings: Vec<String>,
    breakpoints: Vec<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum RunStatus {
    Start,
    Running,
    Waiting,
    Stopped,
    Finding,
    Halted,
    /// It has ended, but the case that it ran as has failed.
    Failed,
    Faulted,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct Instruction {
    address: String,
    text: String,
    is_next: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
struct NamedValue {
    name: String,
    shown: String,
    is_changed: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Console {
    /// Each with its stream: `output`, `input` or `error`.
    pieces: Vec<(&'static str, String)>,
    earlier_bytes: u64,
}

impl Console {
    pub fn new(pieces: Vec<Piece>, earlier_bytes: u64) -> Self {
        let named = |piece: Piece| match piece.stream {
            Stream::Output => ("output", piece.text),
            Stream::Input => ("input", piece.text),
            Stream::Error => ("error", piece.text),
        };
        Self { pieces: pieces.into_iter().map(named).collect(), earlier_bytes }
    }
}

impl View {
    pub fn new(session: &Session, stops: &Stops) -> Self {
        let mut table = MomentTable::default();
        let state = RunState { run: session.checked_run(), printed: 0, caption: String::new() };
        table.add(session.program(), state);

        let snapshot = session.snapshot(0, 0);
        // The report of a fault goes on to the finding that caused it, which is listed anyway.
        let fault = snapshot.fault.as_deref().and_then(|it| it.split("\ncause[").next());
        let instruction =
            |InstructionText { address, text, is_next }| Instruction { address, text, is_next };
        let mut watches = values(snapshot.watches);
        for name in stops.waiting.iter().cloned() {
            watches.push(NamedValue { name, shown: "not in scope".into(), is_changed: false });
        }
        Self {
            table,
            status: match snapshot.status {
                Status::Start => RunStatus::Start,
                Status::Running => RunStatus::Running,
                Status::Waiting => RunStatus::Waiting,
                Status::Finding(_) => RunStatus::Finding,
                Status::Halted(_) => RunStatus::Halted,
                Status::Faulted | Status::RecordingFull => RunStatus::Faulted,
                _ => RunStatus::Stopped,
            },
            message: snapshot.message,
            fault: fault.map(advice::report),
            step: snapshot.step,
            furthest: snapshot.furthest,
            line: snapshot.line.filter(|line| line.file == stops.edited.0).map(|line| line.number),
            instructions: snapshot.instructions.into_iter().map(instruction).collect(),
            registers: values(snapshot.registers),
            data: values(snapshot.data),
            watches,
            console: Console::new(snapshot.console, snapshot.console_dropped),
            findings: snapshot.findings.iter().map(|it| advice::report(&it.report)).collect(),
            breakpoints: stops.breakpoints.clone(),
        }
    }
}

fn values(words: Vec<NamedWord>) -> Vec<NamedValue> {
    let value = |NamedWord { name, shown, is_changed, .. }| NamedValue { name, shown, is_changed };
    words.into_iter().map(value).collect()
}
