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
        let mut marks = vec![INSTRUCTION; listing.instructions.len()];
        let (mut starts, mut previous, mut has_called) = (Vec::new(), None, false);
        for (index, instruction) in listing.instructions.iter().enumerate() {
            let address = listing.address(index);
            if let Some(span) = instruction.span.filter(|_| program.starts_statement(address)) {
                starts.push((Line::of(program, span), index));
                let c_line = program.c_span(address).map(|span| Line::of(program, span));
                match c_line {
                    Some(line) if c_line != previous => {
                        starts.push((line, index));
                        marks[index] |= LINE;
                    }
                    Some(_) if has_called => marks[index] |= RESUMPTION,
                    None if program.c_file().is_none() => marks[index] |= LINE,
                    _ => {}
                }
                (previous, has_called) = (c_line, false);
            }
            has_called |= matches!(instruction.flow, Flow::Call(_));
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

    pub fn toggle_breakpoint(&mut self, asked: Line) -> Result<(), String> {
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
        Ok(())
    }
}
