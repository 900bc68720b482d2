//! The instructions at which a motion can stop: starts of lines, and breakpoints.
//!
//! They depend on the address alone, so stepping stops at the same places in both directions.

use std::collections::BTreeSet;

use machine::{Address, Flow};
use serde::{Deserialize, Serialize};
use syntax::Span;

use crate::Loaded;

/// A set of the constants below.
pub type Marks = u8;
pub const INSTRUCTION: Marks = 1;
pub const LINE: Marks = 2;
/// Where a line goes on after a call that it made.
pub const RESUMPTION: Marks = 4;
pub const BREAKPOINT: Marks = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Line {
    /// A position in [`Session::files`](super::Session::files).
    pub file: u32,
    /// From 1.
    pub number: usize,
}

impl Line {
    pub(super) fn of(program: &Loaded, span: Span) -> Self {
        Self { file: span.file.0, number: program.sources().line_number(span) }
    }
}

pub struct Landmarks {
    origin: Address,
    stride_bits: u32,
    /// For each instruction of the listing.
    marks: Vec<Marks>,
    /// Each line with each instruction that starts it, in order. Compiled C has lines of assembly
    /// here too.
    starts: Vec<(Line, usize)>,
    pub breakpoints: BTreeSet<Line>,
}

impl Landmarks {
    pub fn new(program: &Loaded) -> Self {
        let listing = program.listing();
        let marks = marks(program);
        let mut starts = Vec::new();
        for (index, mark) in marks.iter().enumerate() {
            let address = listing.address(index);
            let mut add = |span: Option<Span>| {
                starts.extend(span.map(|span| (Line::of(program, span), index)));
            };
            if program.starts_statement(address) {
                add(listing.span(address));
            }
            if mark & LINE != 0 {
                add(program.c_span(address));
            }
        }
        starts.sort_unstable();
        let (origin, stride_bits) = (listing.origin, listing.stride_bits);
        Self { origin, stride_bits, marks, starts, breakpoints: BTreeSet::new() }
    }

    #[inline(always)]
    pub fn at(&self, address: Address) -> Marks {
        let index = (address.wrapping_sub(self.origin) >> self.stride_bits) as usize;
        self.marks.get(index).copied().unwrap_or(INSTRUCTION)
    }

    /// An object file has none.
    pub fn has_lines(&self) -> bool {
        !self.starts.is_empty()
    }

    fn starts_from(&self, line: Line) -> &[(Line, usize)] {
        &self.starts[self.starts.partition_point(|&(start, _)| start < line)..]
    }

    pub fn toggle_breakpoint(&mut self, asked: Line) -> Result<bool, String> {
        let first = self.starts_from(asked).first().filter(|(line, _)| line.file == asked.file);
        let &(line, _) =
            first.ok_or_else(|| format!("there is no code on or after line {}", asked.number))?;
        if !self.breakpoints.remove(&line) {
            self.breakpoints.insert(line);
        }
        self.marks.iter_mut().for_each(|marks| *marks &= !BREAKPOINT);
        for (line, index) in &self.starts {
            if self.breakpoints.contains(line) {
                self.marks[*index] |= BREAKPOINT;
            }
        }
        Ok(self.breakpoints.contains(&line))
    }
}

/// A statement of assembly is a line of its own. A line of C starts where the one before ends.
fn marks(program: &Loaded) -> Vec<Marks> {
    let listing = program.listing();
    let c_line = |address| program.c_span(address).map(|span| Line::of(program, span));
    let mut marks = vec![INSTRUCTION; listing.instructions.len()];
    // Where the present statement of assembly and the present line started.
    let (mut statement, mut line_start) = (0, 0);
    let (mut line, mut has_called) = (None, false);
    for (index, instruction) in listing.instructions.iter().enumerate() {
        let address = listing.address(index);
        if program.starts_statement(address) {
            let previous = std::mem::replace(&mut line, c_line(address));
            if program.c_file().is_none() || (line.is_some() && line != previous) {
                marks[index] |= LINE;
                line_start = index;
            } else if line.is_some() && has_called {
                marks[index] |= RESUMPTION;
            }
            (statement, has_called) = (index, false);
        }
        match instruction.flow {
            Flow::Call(_) => has_called = true,
            // A loop stops once a round on its head: even if it is all on one line, and not a
            // second time for the jump that closes it.
            Flow::Jump(Some(target)) | Flow::Branch(Some(target))
                if line.is_some() && c_line(target) == line && program.starts_statement(target) =>
            {
                let top = listing.index(target);
                if (line_start..=statement).contains(&top) {
                    marks[top] |= LINE;
                } else if top < statement
                    && marks[top] & LINE != 0
                    && matches!(instruction.flow, Flow::Jump(_))
                {
                    marks[statement] &= !LINE;
                }
            }
            _ => {}
        }
    }
    marks
}
