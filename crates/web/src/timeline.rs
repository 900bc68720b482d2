//! The stops that the columns make together, and the tree of their calls: the runs' alignment, with
//! a moment for each of its milestones.

use std::collections::HashSet;

use frames::{Invocation, Value};
use machine::Address;
use serde::Serialize;
use suite::calls::{CallStream, Milestone};
use suite::compare::{Alignment, Run};
use syntax::text;

use crate::moments::c_line;
use crate::recording::RecordedRun;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Timeline {
    pub stops: Vec<Stop>,
    /// Each before the calls that it makes.
    calls: Vec<Call>,
    /// While it is being made: the positions of the open calls.
    #[serde(skip)]
    open: Vec<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Stop {
    pub kind: StopKind,
    /// The line of C that runs next.
    line: Option<usize>,
    label: String,
    /// The position in `calls` of the call that begins, goes on or ends here.
    call: Option<usize>,
    /// For each column, its moment; none where it has no such stop.
    pub moments: Vec<Option<usize>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum StopKind {
    Start,
    Call,
    Return,
    Statement,
    End,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Call {
    title: String,
    result: Option<String>,
    /// From 0.
    depth: usize,
    /// Its first and last stop.
    stops: [usize; 2],
}

impl Timeline {
    /// `recordings` were made of `runs`, with the same `functions`.
    pub fn new(runs: &[Run], recordings: &[RecordedRun], functions: &HashSet<String>) -> Self {
        let stream = |(run, recorded): (&Run, &RecordedRun)| match recorded.cut_at {
            Some(step) => CallStream::new(run.start.clone(), step),
            None => run.calls(),
        };
        let streams = runs.iter().zip(recordings).map(stream);
        let streams = streams.map(|it| it.of_functions(functions.clone()).with_statements());
        // If any run has read too much to be replayed, there is only a start and an end.
        let replays: Option<Vec<_>> = runs.iter().map(Run::replay).collect();
        let alignment = Alignment::new(streams.zip(replays.unwrap_or_default()));

        let mut timeline = Self::default();
        timeline.add_stop(StopKind::Start, "start".into(), vec![Some(0); runs.len()]);
        let mut unused: Vec<_> = recordings.iter().map(|it| it.milestones.iter()).collect();
        for meeting in alignment {
            let mut moments = vec![None; runs.len()];
            let mut milestones = Vec::new();
            for (column, milestone) in meeting.milestones.iter().enumerate() {
                if let Some(milestone) = milestone
                    && let Some(&moment) = unused[column].next()
                {
                    moments[column] = Some(moment);
                    milestones.push((&runs[column], milestone));
                }
            }
            timeline.add_meeting(meeting.depth, &milestones, moments);
        }
        timeline.open.clear();
        let ends = recordings.iter().map(|recorded| Some(recorded.table.last()));
        timeline.add_stop(StopKind::End, "end".into(), ends.collect());
        timeline
    }

    fn add_meeting(
        &mut self,
        depth: usize,
        milestones: &[(&Run, &Milestone)],
        moments: Vec<Option<usize>>,
    ) {
        let all = milestones.iter().map(|(_, milestone)| milestone);
        match milestones.first() {
            Some((_, Milestone::Call { .. })) => {
                let calls = all.filter_map(|milestone| match milestone {
                    Milestone::Call { call, .. } => Some(call),
                    _ => None,
                });
                self.begin_call(depth, title(&calls.collect::<Vec<_>>()), moments);
            }
            Some((_, Milestone::Return { .. })) => {
                let results = all.filter_map(|milestone| match milestone {
                    Milestone::Return { result, .. } => result.as_ref(),
                    _ => None,
                });
                self.end_call(depth, alternatives(results), moments);
            }
            Some((run, Milestone::Statement(address))) => {
                self.add_statement(depth, run, *address, moments);
            }
            Some((_, Milestone::End { .. })) | None => {}
        }
    }

    fn begin_call(&mut self, depth: usize, title: String, moments: Vec<Option<usize>>) {
        self.open.truncate(depth);
        self.open.push(self.calls.len());
        let label = format!("call {title}");
        self.calls.push(Call { title, result: None, depth, stops: [self.stops.len(); 2] });
        self.add_stop(StopKind::Call, label, moments);
    }

    fn end_call(&mut self, depth: usize, result: Option<String>, moments: Vec<Option<usize>>) {
        self.open.truncate(depth + 1);
        let Some(&call) = self.open.last() else { return };
        let title = &self.calls[call].title;
        let label = match &result {
            Some(result) => format!("{title} → {result}"),
            None => format!("{title} returns"),
        };
        self.calls[call].result = result;
        self.add_stop(StopKind::Return, label, moments);
        self.open.pop();
    }

    fn add_statement(
        &mut self,
        depth: usize,
        run: &Run,
        address: Address,
        moments: Vec<Option<usize>>,
    ) {
        self.open.truncate(depth);
        let place = run.program.place(address);
        let label = match self.open.last() {
            Some(&call) => format!("{}, {place}", self.calls[call].title),
            None => place,
        };
        let line = c_line(&run.program, address);
        self.add_stop(StopKind::Statement, label, moments).line = line;
    }

    fn add_stop(
        &mut self,
        kind: StopKind,
        label: String,
        moments: Vec<Option<usize>>,
    ) -> &mut Stop {
        let position = self.stops.len();
        for &call in &self.open {
            self.calls[call].stops[1] = position;
        }
        let call = self.open.last().copied();
        self.stops.push(Stop { kind, line: None, label, call, moments });
        &mut self.stops[position]
    }
}

/// One title for a call that several columns make.
fn title(calls: &[&Invocation]) -> String {
    let lists = || calls.iter().filter_map(|call| call.arguments.as_deref());
    let argument =
        |index: usize| alternatives(lists().map(|list| &list[index])).unwrap_or_default();
    let arguments = match lists().map(<[_]>::len).min() {
        Some(count) => (0..count).map(argument).collect::<Vec<_>>().join(", "),
        None => "…".into(),
    };
    let function = calls.first().map_or("", |call| &call.function);
    text::excerpt(&format!("{function}({arguments})"), 200)
}

/// "6", or "6 | -6" where columns differ. An address without a name means nothing in another
/// column, so it shows as a bare `&`.
fn alternatives<'a>(values: impl Iterator<Item = &'a Value>) -> Option<String> {
    let mut distinct = Vec::new();
    for value in values {
        if let Value::Address { name: None, .. } = value {
            return Some("&".into());
        }
        if !distinct.contains(&value.brief()) {
            distinct.push(value.brief());
        }
    }
    (!distinct.is_empty()).then(|| distinct.join(" | "))
}
