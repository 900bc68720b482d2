//! The text being written: instructions, labels, and the comments that make it teaching material.
//! Code that no jump can reach is left out.

use std::collections::{HashMap, HashSet};
use std::mem::take;

use convention::{Convention, Layout, Origin, Part, RegisterSet, Type};
use syntax::{Diagnostic, FileId, Sources, Span, text};

use super::bases::Bases;
use super::compiled::{Compiled, Record, compiled_global};
use super::frame::Frame;
use super::listing::{Flow, Form, Line, Listing, Style};
use super::names::{Names, shortened};
use crate::Failure;
use crate::ir::{Call, Definition, Function, Label, Program, Variable};

/// What is being compiled, and for what.
#[derive(Clone, Copy)]
pub struct Job<'p> {
    pub program: &'p Program,
    pub sources: &'p Sources,
    pub convention: &'static Convention,
    pub foreign: &'p HashSet<String>,
}

impl Job<'_> {
    /// Why the compiler cannot follow the convention.
    pub fn refusal(&self, reason: &str) -> Failure {
        let name = self.convention.name;
        let message = format!("the C compiler cannot follow `{name}`: {reason}");
        Failure::Invalid(vec![Diagnostic::unplaced(message)])
    }
}

/// What only writing a function shows. Each pass starts from what the earlier ones found.
#[derive(Clone, Default, PartialEq)]
pub struct Needs {
    /// For its locals and temporaries, in addresses.
    pub room: u32,
    /// For the arguments of its calls, where the frame keeps that ready.
    pub outgoing: u32,
    pub written: RegisterSet,
    /// A branch may not reach across it.
    pub is_long: bool,
    /// Its address is taken.
    pub is_pointed_at: bool,
    /// Of the start-up code: the program depends on where the stack starts.
    pub aligns_stack: bool,
    /// Of the start-up code: the program calls a function that no C file defines.
    pub calls_abroad: bool,
    /// Of the start-up code: the program has the library's service run.
    pub uses_service: bool,
}

pub struct Output<'p> {
    pub program: &'p Program,
    pub convention: &'static Convention,
    pub layout: Layout,
    /// The names in the program's assembly files.
    pub foreign: &'p HashSet<String>,
    /// If a C file defines it.
    pub main: Option<usize>,
    pub names: Names,
    /// The assembly names of the functions and the globals.
    pub functions: Vec<String>,
    pub globals: Vec<String>,
    pub all_needs: Vec<Needs>,
    pub frame: Frame,
    pub record: Record,
    /// The C text that the next lines come from.
    pub span: Option<Span>,
    /// The next instruction is the first of a statement.
    pub starts_statement: bool,
    sources: &'p Sources,
    style: &'static Style,
    lines: Vec<Line>,
    /// Takes the place of a line that cannot be reached.
    discarded: Line,
    records: Vec<Record>,
    label_names: HashMap<Label, String>,
    /// How many jumps lead to each label that is not placed yet.
    jumps: HashMap<Label, u32>,
    last_label: u32,
    /// The C line that was last shown.
    shown: (FileId, usize),
    is_reachable: bool,
}

const NO_ORIGIN: Origin = Origin { span: None, part: Part::Body, starts_statement: false };

impl<'p> Output<'p> {
    pub fn new(job: Job<'p>, all_needs: Vec<Needs>, style: &'static Style) -> Self {
        let Job { program, sources, convention, .. } = job;
        let mut names = Names::new(style.reserved);
        let (functions, globals) = labels(job, &mut names);
        let mut output = Self {
            program,
            convention,
            layout: convention.platform.layout,
            foreign: job.foreign,
            main: program.function("main").filter(|&it| program.functions[it].definition.is_some()),
            names,
            functions,
            globals,
            all_needs,
            frame: Frame::empty(convention),
            record: Record { function: program.functions.len(), ..Record::default() },
            span: None,
            starts_statement: false,
            sources,
            style,
            lines: Vec::new(),
            discarded: Line::new(Form::Unwritten, String::new(), NO_ORIGIN),
            records: Vec::new(),
            label_names: HashMap::new(),
            jumps: HashMap::new(),
            last_label: program.labels,
            shown: Default::default(),
            is_reachable: true,
        };
        let file = sources.ids().next().map_or("", |first| sources.file(first).name());
        output.comment(&quotation(&format!("Compiled for {} from {file}", convention.name)));
        output
    }

    pub fn into_compiled(self) -> Compiled {
        let listing = Listing::new(&self.lines, self.style);
        let bases = Bases::of(self.program);
        let functions = self
            .records
            .into_iter()
            .map(|record| record.compiled(self.program, &self.lines, &listing.rows, &bases));
        let mut globals = Vec::new();
        for (index, label) in self.globals.into_iter().enumerate() {
            globals.extend(compiled_global(self.program, index, label, &bases));
        }
        let functions = functions.collect();
        let Listing { text: assembly, origins: lines, .. } = listing;
        Compiled { assembly, lines, functions, globals, warnings: Vec::new() }
    }
}

/// The assembly names of the functions and of the globals.
fn labels(job: Job, names: &mut Names) -> (Vec<String>, Vec<String>) {
    let Job { program, foreign, .. } = job;
    let is_settled = |name: &str, is_static: bool, is_defined: bool| {
        !is_defined || !is_static && foreign.contains(name) && name != "main"
    };
    let functions = program.functions.iter().map(|function| {
        let Function { name, is_static, definition, .. } = function;
        (name.as_str(), is_settled(name, *is_static, definition.is_some()))
    });
    let globals = program.globals.iter().map(|global| match global.declared.name.as_str() {
        _ if global.is_literal => ("literal", false),
        name => (name, is_settled(name, global.is_static, global.initial.is_some())),
    });
    let all: Vec<_> = functions.chain(globals).collect();
    foreign.iter().for_each(|name| names.avoid(name));
    all.iter().filter(|(_, is_settled)| *is_settled).for_each(|(name, _)| names.avoid(name));
    let label = |&(name, is_settled): &(&str, bool)| match is_settled {
        true => name.into(),
        false => names.claim(name),
    };
    let mut functions: Vec<_> = all.iter().map(label).collect();
    let globals = functions.split_off(program.functions.len());
    (functions, globals)
}

/// The current function.
impl<'p> Output<'p> {
    /// None in the start-up code.
    pub fn function(&self) -> Option<&'p Function> {
        self.program.functions.get(self.record.function)
    }

    pub fn function_label(&self) -> String {
        self.functions[self.record.function].clone()
    }

    pub fn start_up_needs(&mut self) -> &mut Needs {
        &mut self.all_needs[self.program.functions.len()]
    }

    pub fn needs(&mut self) -> &mut Needs {
        &mut self.all_needs[self.record.function]
    }

    /// Gives the label for its epilogue.
    pub fn begin_function(&mut self, index: usize, definition: &Definition) -> Label {
        self.blank_line();
        let function = &self.program.functions[index];
        self.record = Record { function: index, lines: self.position()..0, ..Record::default() };
        self.frame = Frame::new(self.convention, function, definition);
        (self.shown, self.is_reachable) = (Default::default(), true);
        self.come_from(definition.head);
        self.show_source();
        let exit = self.new_label("exit");
        let name = self.names.claim(&format!("{}_exit", self.function_label()));
        self.label_names.insert(exit, name);
        exit
    }

    /// Also ends the start-up code.
    pub fn end_function(&mut self) {
        let room = self.frame.most_used.max(self.needs().room);
        self.needs().room = room;
        self.starts_statement = false;
        if self.function().is_some() {
            let homes = self.frame.variables().map(|it| (it, self.frame.slot(it).home));
            self.record.homes = homes.collect();
            self.record.lines.end = self.position();
            self.records.push(take(&mut self.record));
        }
    }

    /// Notes that the lines from `start` on only lead to this function, so that views pass over them.
    pub fn end_entrance(&mut self, function: usize, start: usize) {
        let lines = start..self.position();
        self.records.push(Record { function, lines, is_entrance: true, ..Record::default() });
    }

    /// The library's text is not shown.
    pub fn come_from(&mut self, span: Span) {
        self.span = self.function().is_some_and(|it| !it.is_library).then_some(span);
    }

    /// The name of a function whose address is taken.
    pub fn point_at(&mut self, function: usize) -> String {
        self.all_needs[function].is_pointed_at = true;
        self.functions[function].clone()
    }

    /// A variable or a part of one, as a comment names it.
    pub fn describe(&self, variable: Variable, offset: u32) -> String {
        let (name, ty) = match variable {
            Variable::Global(index) => {
                let global = &self.program.globals[index];
                let name = if global.is_literal { "literal" } else { &global.declared.name };
                (shortened(name), &global.declared.ty)
            }
            _ => (self.frame.slot(variable).name.clone(), &self.frame.slot(variable).ty),
        };
        name + &path(ty, offset, self.layout)
    }
}

/// The elements and fields that lead to the scalar at `offset`, as in `[2].x`.
fn path(ty: &Type, offset: u32, layout: Layout) -> String {
    match ty {
        Type::Array(element, _) => {
            let size = layout.size(element).max(1);
            format!("[{}]{}", offset / size, path(element, offset % size, layout))
        }
        Type::Record(record) if !record.is_union => {
            let after = record.fields().partition_point(|field| field.offset <= offset);
            let Some(field) = record.fields()[..after].last() else { return String::new() };
            let dot = if field.name.is_empty() { "" } else { "." };
            let rest = path(&field.ty, offset - field.offset, layout);
            format!("{dot}{}{rest}", shortened(&field.name))
        }
        _ => String::new(),
    }
}

/// Lines.
impl Output<'_> {
    pub fn position(&self) -> usize {
        self.lines.len()
    }

    fn push(&mut self, form: Form, text: String) -> &mut Line {
        self.lines.push_mut(Line::new(form, text, Origin { span: self.span, ..NO_ORIGIN }))
    }

    /// Writes an instruction, under its C line if that is not shown yet.
    pub fn emit(&mut self, instruction: impl Into<String>) -> &mut Line {
        let starts_statement = take(&mut self.starts_statement);
        if !self.is_reachable {
            return &mut self.discarded;
        }
        self.show_source();
        let line = self.push(Form::Instruction, instruction.into());
        line.origin.starts_statement = starts_statement;
        line
    }

    /// Writes the instruction that makes a call.
    pub fn emit_call(&mut self, instruction: String, call: &Call, note: &str) {
        self.emit(instruction).part(Part::SetUp, note);
        if self.is_reachable {
            self.record.note_call(self.position() - 1, call);
        }
    }

    /// A line that is not written, for what happens to registers between two instructions.
    pub fn between(&mut self) -> &mut Line {
        match self.is_reachable {
            true => self.push(Form::Unwritten, String::new()),
            false => &mut self.discarded,
        }
    }

    /// The instructions from `start` on.
    pub fn instructions(&mut self, start: usize) -> impl DoubleEndedIterator<Item = &mut Line> {
        self.lines[start..].iter_mut().filter(|line| line.form == Form::Instruction)
    }

    /// The instructions from `start` on have left an argument in its place. Fetching a plain one is
    /// part of the calling sequence, but computing one is work of the body.
    pub fn passes(&mut self, start: usize, is_plain: bool, argument: &str) {
        let Some(line) = self.instructions(start).next_back() else { return };
        if is_plain {
            return line.part(Part::SetUp, argument);
        }
        let separator = if line.note.is_empty() { "" } else { "; " };
        line.note += &format!("{separator}{argument}");
    }

    /// Writes a line that starts in the first column.
    pub fn plain(&mut self, text: impl Into<String>) -> &mut Line {
        self.push(Form::Plain, text.into())
    }

    pub fn comment(&mut self, text: &str) {
        self.plain(format!("{} {text}", self.style.comment));
    }

    fn show_source(&mut self) {
        let Some(span) = self.span else { return };
        let source = self.sources.file(span.file);
        let (first, last) = (source.line_number(span.start), source.line_number(span.end));
        let (file, shown) = self.shown;
        let is_begun = file == span.file && (first..=last).contains(&shown);
        for number in if is_begun { shown + 1 } else { first }..=last {
            self.comment(format!("{number}: {}", quotation(source.line(number).1)).trim_end());
            self.shown = (span.file, number);
        }
    }

    fn blank_line(&mut self) {
        (self.span, self.is_reachable) = (None, true);
        self.plain("");
    }

    pub fn section(&mut self, title: &str) {
        self.blank_line();
        self.comment(title);
    }
}

/// Labels and jumps.
impl Output<'_> {
    pub fn label(&mut self, name: impl Into<String>) -> &mut Line {
        self.push(Form::Label, name.into())
    }

    pub fn new_label(&mut self, purpose: &'static str) -> Label {
        self.last_label += 1;
        Label { purpose, number: self.last_label }
    }

    fn name(&mut self, label: Label) -> String {
        let claim = || self.names.claim(&format!("{}_{}", label.purpose, label.number));
        self.label_names.entry(label).or_insert_with(claim).clone()
    }

    /// Writes an instruction that may jump. The label's name follows `instruction` directly.
    pub fn branch(&mut self, instruction: &str, label: Label) -> &mut Line {
        *self.jumps.entry(label).or_default() += u32::from(self.is_reachable);
        let text = format!("{instruction}{}", self.name(label));
        let line = self.emit(text);
        line.flow = Flow::Branches(label);
        line
    }

    pub fn jump(&mut self, label: Label) {
        if let Some(idle) = self.style.before_spinning.filter(|_| self.is_at(label)) {
            self.emit(idle).note("a jump to itself would halt");
        }
        self.branch(&format!("{} ", self.style.jump), label).flow = Flow::Jumps(label);
        self.end_of_flow();
    }

    /// Whether no instruction has been written since the label.
    fn is_at(&self, label: Label) -> bool {
        let mut since = self.lines.iter().rev().take_while(|line| line.form != Form::Instruction);
        since.any(|line| line.flow == Flow::Arrives(label))
    }

    /// Control does not go on to the next line.
    pub fn end_of_flow(&mut self) {
        self.is_reachable = false;
    }

    pub fn is_reachable(&self) -> bool {
        self.is_reachable
    }

    /// Writes a label if it is needed. A jump to it from the line above is not, unless it is all
    /// that there is of a statement.
    pub fn place(&mut self, label: Label) {
        let Some(mut jumps @ 1..) = self.jumps.remove(&label) else { return };
        if let Some(above) = self.lines.last_mut()
            && above.flow == Flow::Jumps(label)
            && !above.origin.starts_statement
        {
            *above = Line::new(Form::Unwritten, String::new(), NO_ORIGIN);
            jumps -= 1;
        }
        self.is_reachable = true;
        if jumps > 0 {
            self.place_always(label);
        }
    }

    /// For a label that jumps from below may reach.
    pub fn place_always(&mut self, label: Label) {
        let name = self.name(label);
        self.label(name).flow = Flow::Arrives(label);
        self.is_reachable = true;
    }
}

/// The start of `text`, fit for a comment. SPIM 8 hangs on what is not ASCII, even there.
fn quotation(text: &str) -> String {
    const WIDEST: usize = 100;
    let line = text::excerpt(text.trim(), WIDEST).replace('…', "...");
    line.replace(|character: char| !character.is_ascii(), "?")
}
