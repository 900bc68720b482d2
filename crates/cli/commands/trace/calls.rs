//! A trace by call, as a tree, or by frame, with the stack drawn at each call and return.

use std::io::{self, Write};

use frames::{CallEvent, Invocation, Value};
use machine::{Stop, Word};
use serde::Serialize;
use suite::picture::StackPicture;
use syntax::text::excerpt;

use super::Tracer;
use crate::views::stack::{self, Detail};

/// Beyond this the tree is not indented further, or a deep run's trace would be mostly blanks.
const DEEPEST_INDENT: usize = 30;
const MOST_WORDS_DRAWN: usize = 200;

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Record<'a> {
    Call(CallRecord<'a>),
    Return {
        #[serde(flatten)]
        call: CallRecord<'a>,
        result: Option<Word>,
    },
    Output {
        text: &'a str,
    },
}

#[derive(Serialize)]
struct CallRecord<'a> {
    step: u64,
    depth: usize,
    function: &'a str,
    arguments: Option<Vec<Option<Word>>>,
    /// Of the calling or the returning instruction.
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stack: Option<StackPicture>,
}

impl<W: Write> Tracer<W> {
    /// Draws so many `frames` at each event, if any.
    pub(super) fn by_call(&mut self, frames: Option<usize>) -> io::Result<Stop> {
        self.run.watched.monitor.pauses_on_calls = true;
        let is_tree = frames.is_none() && !self.json;
        let mut open: Vec<Invocation> = Vec::new();
        // A call's line is held back, so that one with nothing inside takes a single line.
        let mut is_held = false;
        loop {
            let budget = self.steps_left();
            let stop = self.run.watched.advance(&mut self.run.console, budget);
            let (event, output) = (self.run.watched.monitor.event(), self.take_output());
            let is_bare_return =
                output.is_none() && matches!(event, Some(CallEvent::Returned { .. }));
            if let Some(call) =
                open.last().filter(|_| std::mem::take(&mut is_held) && !is_bare_return)
            {
                self.write_branch(open.len() - 1, format_args!("{call}"))?;
            }
            match output {
                Some(text) if self.json => self.write_json(&Record::Output { text: &text })?,
                Some(text) => self.write_branch(
                    if is_tree { open.len() } else { 0 },
                    format_args!("prints \"{}\"", excerpt(&text, usize::MAX)),
                )?,
                None => {}
            }
            if let Some(event) = event {
                let monitor = &self.run.watched.monitor;
                open.extend(
                    (event == CallEvent::Entered).then(|| monitor.invocation(monitor.depth())),
                );
                match (open.last(), event) {
                    (Some(_), CallEvent::Entered) if is_tree => is_held = true,
                    (Some(call), _) => self.write_event(call, open.len(), event, frames)?,
                    (None, _) => {}
                }
                open.truncate(self.run.watched.monitor.depth());
            }
            if self.is_over(&stop) {
                if let Some(call) = open.last().filter(|_| is_held) {
                    self.write_branch(open.len() - 1, format_args!("{call}"))?;
                }
                return Ok(stop);
            }
        }
    }

    fn write_branch(&mut self, depth: usize, text: std::fmt::Arguments) -> io::Result<()> {
        (0..depth.min(DEEPEST_INDENT)).try_for_each(|_| self.out.write_all("│ ".as_bytes()))?;
        if depth > DEEPEST_INDENT {
            write!(self.out, "[{depth}] ")?;
        }
        writeln!(self.out, "{text}")
    }

    fn write_event(
        &mut self,
        call: &Invocation,
        depth: usize,
        event: CallEvent,
        frames: Option<usize>,
    ) -> io::Result<()> {
        let (program, watched) = (&self.run.program, &self.run.watched);
        let stack =
            frames.map(|frames| program.picture(&watched.monitor, frames, MOST_WORDS_DRAWN));
        let (address, result) = match event {
            CallEvent::Entered => (call.called_from.unwrap_or_default(), None),
            CallEvent::Returned { result, at } => (at, Some(result)),
        };
        if self.json {
            let word = |value: &Value| match *value {
                Value::Number(number) => Some(number),
                Value::Address { address, .. } => Some(address as Word),
                Value::Unwritten => None,
            };
            let arguments =
                call.arguments.as_ref().map(|arguments| arguments.iter().map(word).collect());
            let call = CallRecord {
                step: watched.steps(),
                depth,
                function: &call.function,
                arguments,
                line: program.line(address),
                stack,
            };
            return self.write_json(&match result {
                None => Record::Call(call),
                Some(result) => Record::Return { call, result },
            });
        }
        let what = match result {
            None => format!("call {call}"),
            Some(Some(result)) => format!("{call} → {}", watched.monitor.show_word(result)),
            Some(None) => format!("{call} returns"),
        };
        let Some(stack) = stack else {
            return self.write_branch(depth - 1, format_args!("{what}"));
        };
        writeln!(self.out, "{what}, {}", program.place(address))?;
        let block = stack::draw(&stack, Detail::Full(program.backend()), self.style);
        block.lines.iter().try_for_each(|line| writeln!(self.out, "  {}", line.trim_end()))?;
        writeln!(self.out)
    }
}
