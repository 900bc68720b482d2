//! A trace by step: each source line, and what it changed.

use std::io::{self, Write};

use machine::{Address, Observer, Place, Stop, Word};
use serde::Serialize;
use suite::Loaded;
use syntax::text::excerpt;

use super::Tracer;

/// The last value of each place that a step has written, in order.
#[derive(Default)]
struct Changes(Vec<(Place, Word)>);

impl Observer for Changes {
    fn write(&mut self, place: Place, value: Word) {
        // One step may fill a whole buffer, and looking back through all of that would be quadratic.
        const LOOKED_BACK: usize = 32;
        match self.0.iter_mut().rev().take(LOOKED_BACK).find(|(known, _)| *known == place) {
            Some(change) => change.1 = value,
            None => self.0.push((place, value)),
        }
    }

    fn copy(&mut self, _: Place, to: Place, value: Word) {
        self.write(to, value);
    }
}

/// What a trace says of an instruction, worked out the first time that it runs.
struct Caption {
    line: Option<usize>,
    source: String,
    /// The line number and the source, padded for the text form.
    padded: String,
    c_line: Option<usize>,
}

#[derive(Serialize)]
struct Record<'a> {
    step: u64,
    address: Address,
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    c_line: Option<usize>,
    source: &'a str,
    changes: Vec<Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Change {
    Register { register: &'static str, value: Word },
    Memory { address: Address, value: Word },
}

impl<W: Write> Tracer<W> {
    pub(super) fn by_step(&mut self, by_line: bool) -> io::Result<Stop> {
        let program = self.run.program.clone();
        let listing = program.listing();
        let mut captions: Vec<Option<Caption>> =
            listing.instructions.iter().map(|_| None).collect();
        let (mut changes, mut c_line) = (Changes::default(), None);
        loop {
            let (address, step) = (self.run.checked.machine.pc(), self.run.checked.steps() + 1);
            let mut outside = None;
            let caption = captions.get_mut(listing.index(address)).unwrap_or(&mut outside);
            let caption = caption.get_or_insert_with(|| self.caption(address, by_line));
            let stop = self.take_step(by_line, &mut changes);
            if self.run.checked.steps() >= step {
                if self.json {
                    self.write_record(step, address, caption, &changes)?;
                } else {
                    if let Some(span) = program.c_span(address)
                        && caption.c_line != c_line
                    {
                        c_line = caption.c_line;
                        let (_, text) = program
                            .sources()
                            .file(span.file)
                            .line(program.sources().line_number(span));
                        writeln!(
                            self.out,
                            "{}:{}: {}",
                            excerpt(program.name(), 80),
                            c_line.unwrap_or(0),
                            excerpt(text.trim(), 80)
                        )?;
                    }
                    self.write_line(step, caption, &changes)?;
                }
            }
            if self.is_over(&stop) {
                return Ok(stop);
            }
        }
    }

    fn take_step(&mut self, by_line: bool, changes: &mut Changes) -> Stop {
        changes.0.clear();
        loop {
            let budget = self.steps_left().min(1);
            let run = &mut self.run;
            let stop = run.checked.advance_with(&mut run.console, changes, budget);
            let pc = run.checked.machine.pc();
            let is_inside_statement = by_line && !run.program.starts_statement(pc);
            if !is_inside_statement || self.is_over(&stop) {
                return stop;
            }
        }
    }

    fn caption(&self, address: Address, by_line: bool) -> Caption {
        let (program, machine): (&Loaded, _) = (&self.run.program, &self.run.checked.machine);
        let (listing, sources) = (program.listing(), program.sources());
        let span = listing.span(address);
        let written = span.map(|span| {
            excerpt(&sources.text(span).split_whitespace().collect::<Vec<_>>().join(" "), 60)
        });
        let next = listing
            .address(listing.index(address).saturating_add(1) % (listing.instructions.len() + 1));
        let is_whole_statement = program.starts_statement(address) && listing.span(next) != span;
        let real = || machine.disassemble(address).map(|it| it.text).unwrap_or_default();
        let source = match written {
            Some(written) if by_line || is_whole_statement => written,
            Some(written) => format!("{written} ▸ {}", real()),
            None => real(),
        };
        let line = span.map(|span| sources.line_number(span));
        let padded =
            format!(" {:>5}  {source:<30}", line.map_or(String::new(), |line| line.to_string()));
        Caption {
            line,
            source,
            padded,
            c_line: program.c_span(address).map(|span| sources.line_number(span)),
        }
    }

    fn write_line(&mut self, step: u64, caption: &Caption, changes: &Changes) -> io::Result<()> {
        const MOST_SHOWN: usize = 12;
        let output = self.take_output();
        let (backend, monitor, out) =
            (self.run.program.backend(), &self.run.checked.monitor, &mut self.out);
        if step == 1 {
            writeln!(out, "   step  line  {:<30}  changes", "source")?;
        }
        let mut digits = itoa::Buffer::new();
        let step = digits.format(step).as_bytes();
        out.write_all(b"       ".get(step.len()..).unwrap_or_default())?;
        out.write_all(step)?;
        let has_more = !changes.0.is_empty() || output.is_some();
        out.write_all(
            if has_more { &caption.padded } else { caption.padded.trim_end() }.as_bytes(),
        )?;
        for &(place, value) in changes.0.iter().take(MOST_SHOWN) {
            let shown = match place {
                Place::Register(it) if backend.pairs.contains(it) => {
                    self.run.checked.view().show_register(it)
                }
                // The double that it is a half of has been shown.
                Place::Register(it) if backend.is_high_half(it) && changes.0.len() > 1 => continue,
                Place::Register(it) if backend.is_high_half(it) => {
                    self.run.checked.view().show_register(it)
                }
                Place::Bytes(address, size) => self
                    .run
                    .checked
                    .machine
                    .load(backend.layout, address, size.into())
                    .unwrap_or(0)
                    .to_string(),
                _ => monitor.show_contents(place, value),
            };
            match place {
                Place::Register(register) => {
                    write!(out, "  {}={shown}", backend.register_name(register))?
                }
                Place::Memory(address) | Place::Bytes(address, _) => {
                    write!(out, "  [{}]={shown}", backend.show_address(address))?
                }
            }
        }
        if changes.0.len() > MOST_SHOWN {
            write!(out, "  … {} more", changes.0.len() - MOST_SHOWN)?;
        }
        if let Some(output) = output {
            write!(out, "  prints \"{}\"", excerpt(&output, usize::MAX))?;
        }
        out.write_all(b"\n")
    }

    fn write_record(
        &mut self,
        step: u64,
        address: Address,
        caption: &Caption,
        changes: &Changes,
    ) -> io::Result<()> {
        let backend = self.run.program.backend();
        let changes = changes.0.iter().map(|&(place, value)| match place.whole() {
            Place::Register(register) => {
                Change::Register { register: backend.register_name(register), value }
            }
            Place::Memory(address) | Place::Bytes(address, _) => Change::Memory { address, value },
        });
        let (line, c_line, source) = (caption.line, caption.c_line, &caption.source);
        let record = Record {
            step,
            address,
            line,
            c_line,
            source,
            changes: changes.collect(),
            output: self.take_output(),
        };
        self.write_json(&record)
    }
}
