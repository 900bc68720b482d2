//! The text being written: instructions, labels, and the comments that make it teaching material.
//! Code that no jump can reach is left out.

use std::collections::HashMap;

use syntax::{Source, Span, text};

use super::listing::{self, Form, Line, Style};
use super::names::{Names, shortened};
use crate::ir::{Declared, Function, Kind, Label, Program, Value, Variable};
use crate::operator::Operator;
use crate::{Compiled, Origin, Part, Target};

pub struct Output<'p> {
    pub program: &'p Program<'p>,
    pub names: Names,
    /// The assembly names of the functions and the globals.
    pub functions: Vec<String>,
    pub globals: Vec<String>,
    /// The C text that the next lines come from.
    pub span: Option<Span>,
    source: &'p Source,
    style: &'static Style,
    function: usize,
    lines: Vec<Line>,
    label_names: HashMap<Label, String>,
    /// How many jumps lead to each label that is not placed yet.
    jumps: HashMap<Label, u32>,
    progress: Progress,
}

#[derive(Clone, Copy)]
struct Progress {
    last_label: u32,
    /// The number of the C line that was last shown.
    shown_line: usize,
    is_reachable: bool,
}

/// A point that the output can be wound back to.
pub struct Mark(usize, Option<Span>, Progress);

impl<'p> Output<'p> {
    pub fn new(
        program: &'p Program<'p>,
        source: &'p Source,
        target: Target,
        style: &'static Style,
    ) -> Self {
        let mut names = Names::new(style.reserved);
        let mut output = Self {
            functions: program.functions.iter().map(|each| names.claim(each.name.text)).collect(),
            globals: program.globals.iter().map(|each| names.claim(each.declared.name)).collect(),
            program,
            names,
            span: None,
            source,
            style,
            function: 0,
            lines: Vec::new(),
            label_names: HashMap::new(),
            jumps: HashMap::new(),
            progress: Progress { last_label: program.labels, shown_line: 0, is_reachable: true },
        };
        output.comment(&format!("Compiled for {target} from {}", quotation(source.name())));
        output
    }

    pub fn function(&self) -> &'p Function<'p> {
        &self.program.functions[self.function]
    }

    /// The assembly name of the current function.
    pub fn function_label(&self) -> String {
        self.functions[self.function].clone()
    }

    pub fn declared(&self, variable: Variable) -> &'p Declared<'p> {
        match variable {
            Variable::Global(index) => &self.program.globals[index].declared,
            Variable::Parameter(index) => &self.function().parameters[index],
            Variable::Local(index) => &self.function().locals[index],
        }
    }

    /// A variable or an element of one, as a comment names it.
    pub fn describe(&self, variable: Variable, index: u32) -> String {
        let Declared { name, length, .. } = self.declared(variable);
        if length.is_some() {
            format!("{}[{index}]", shortened(name))
        } else {
            shortened(name).into()
        }
    }

    /// An argument, as a comment names it.
    pub fn describe_argument(&self, callee: usize, index: usize) -> String {
        format!("argument {}", shortened(self.program.functions[callee].parameters[index].name))
    }

    /// Splits `base + offset` for a machine that can address `displacement(register)`: into the
    /// displacement, and the chain that must be computed into the register.
    pub fn displace<'v>(&self, base: &'v Value, offset: &'v Value) -> (String, Chain<'v>) {
        match (&*base.kind, offset.constant().and_then(|offset| i16::try_from(offset).ok())) {
            (Kind::Address(Variable::Global(index)), _) => {
                (self.globals[*index].clone(), Chain { first: offset, rest: Vec::new() })
            }
            (_, Some(constant)) => (constant.to_string(), Chain { first: base, rest: Vec::new() }),
            _ => ("0".into(), Chain { first: base, rest: vec![(Operator::Add, offset)] }),
        }
    }

    fn push(&mut self, form: Form, text: String) -> &mut Line {
        let origin = Origin { span: self.span, part: Part::Body };
        self.lines.push_mut(Line { form, text, note: String::new(), origin })
    }

    /// Writes an instruction, under its C line if that is not shown yet.
    pub fn emit(&mut self, instruction: impl Into<String>) -> &mut Line {
        if !self.progress.is_reachable {
            return self.push(Form::Omitted, String::new());
        }
        self.show_source();
        self.push(Form::Instruction, instruction.into())
    }

    /// Marks the last instruction as the one that hands an argument over.
    pub fn passes(&mut self, callee: usize, index: usize) {
        let argument = self.describe_argument(callee, index);
        self.lines.last_mut().into_iter().for_each(|line| line.part(Part::SetUp, &argument));
    }

    /// The last instruction left an argument in its place. Computing one is work of the body.
    pub fn computes_argument(&mut self, callee: usize, index: usize, argument: &Value) {
        if argument.is_plain() {
            return self.passes(callee, index);
        }
        let name = self.describe_argument(callee, index);
        if let Some(line) = self.lines.last_mut() {
            let separator = if line.note.is_empty() { "" } else { "; " };
            line.note += &format!("{separator}{name}");
        }
    }

    /// Writes a line that starts in the first column.
    pub fn plain(&mut self, text: impl Into<String>) -> &mut Line {
        self.push(Form::Plain, text.into())
    }

    pub fn comment(&mut self, text: &str) {
        self.plain(format!("{} {text}", self.style.comment));
    }

    fn show_source(&mut self) {
        let (Some(span), source) = (self.span, self.source) else { return };
        let (first, last) = (source.line_number(span.start), source.line_number(span.end));
        let shown = self.progress.shown_line;
        for number in if (first..=last).contains(&shown) { shown + 1 } else { first }..=last {
            self.comment(format!("{number}: {}", quotation(source.line(number).1)).trim_end());
            self.progress.shown_line = number;
        }
    }

    fn blank_line(&mut self) {
        self.span = None;
        self.plain("");
    }

    pub fn section(&mut self, title: &str) {
        self.blank_line();
        self.comment(title);
    }

    pub fn begin_globals(&mut self) {
        if !self.globals.is_empty() {
            self.section("Globals");
        }
    }

    pub fn begin_start_up(&mut self) {
        let has_main = self.program.has_main();
        self.section(if has_main { "Start-up: call main, then halt" } else { "There is no main" });
    }

    /// Gives the label for its epilogue.
    pub fn begin_function(&mut self, index: usize) -> Label {
        self.blank_line();
        self.function = index;
        self.span = Some(self.function().head);
        self.progress = Progress { shown_line: 0, is_reachable: true, ..self.progress };
        self.show_source();
        let exit = self.new_label("exit");
        let name = self.names.claim(&format!("{}_exit", self.function_label()));
        self.label_names.insert(exit, name);
        exit
    }

    /// Writes the `@fn` comment. `home` says where a variable is, if the convention does not.
    pub fn annotate(&mut self, home: impl Fn(Variable) -> Option<String>) {
        let list = |all: &[Declared], variable: fn(usize) -> Variable| {
            let items = all.iter().enumerate().map(|(index, declared)| {
                let star = if declared.is_pointer { "*" } else { "" };
                let length =
                    declared.length.map(|length| format!("[{length}]")).unwrap_or_default();
                let home = home(variable(index)).map(|home| format!("={home}")).unwrap_or_default();
                format!("{star}{}{length}{home}", shortened(declared.name))
            });
            items.collect::<Vec<_>>().join(", ")
        };
        let Function { name, parameters, locals, is_void, .. } = self.function();
        let mut text = format!("@fn {}({})", name.text, list(parameters, Variable::Parameter));
        if !locals.is_empty() {
            text += &format!(" locals({})", list(locals, Variable::Local));
        }
        self.comment(&(text + if *is_void { " void" } else { "" }));
    }

    pub fn label(&mut self, name: impl Into<String>) {
        self.push(Form::Label, name.into());
    }

    pub fn new_label(&mut self, purpose: &'static str) -> Label {
        self.progress.last_label += 1;
        Label { purpose, number: self.progress.last_label }
    }

    fn name(&mut self, label: Label) -> String {
        let claim = || self.names.claim(&format!("{}_{}", label.purpose, label.number));
        self.label_names.entry(label).or_insert_with(claim).clone()
    }

    /// The name of a label that the next instruction may jump to.
    pub fn target(&mut self, label: Label) -> String {
        *self.jumps.entry(label).or_default() += u32::from(self.progress.is_reachable);
        self.name(label)
    }

    pub fn jump(&mut self, label: Label) {
        let instruction = format!("{} {}", self.style.jump, self.target(label));
        self.emit(instruction);
        self.end_of_flow();
    }

    /// Control does not go on to the next line.
    pub fn end_of_flow(&mut self) {
        self.progress.is_reachable = false;
    }

    /// Writes a label if it is needed. A jump to it from the line above is not.
    pub fn place(&mut self, label: Label) {
        let Some(mut jumps @ 1..) = self.jumps.remove(&label) else { return };
        let name = self.name(label);
        while self.lines.pop_if(|line| line.form == Form::Omitted).is_some() {}
        let jump = format!("{} {name}", self.style.jump);
        jumps -= u32::from(self.lines.pop_if(|line| line.text == jump).is_some());
        self.progress.is_reachable = true;
        if jumps > 0 {
            self.label(name);
        }
    }

    pub fn place_loop_start(&mut self, label: Label) {
        if self.progress.is_reachable {
            let name = self.name(label);
            self.label(name);
        }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.lines.len(), self.span, self.progress)
    }

    pub fn rewind(&mut self, Mark(lines, span, progress): Mark) {
        self.lines.truncate(lines);
        (self.span, self.progress) = (span, progress);
    }

    pub fn instructions(&self) -> impl Iterator<Item = &Line> {
        self.lines.iter().filter(|line| line.form == Form::Instruction)
    }

    pub fn render(&self) -> Compiled {
        listing::render(&self.lines, self.style)
    }
}

/// The start of `text`, fit for a comment. SPIM 8 hangs on what is not ASCII, even there.
fn quotation(text: &str) -> String {
    const WIDEST: usize = 100;
    let line = text::excerpt(text.trim(), WIDEST).replace('…', "...");
    line.replace(|character: char| !character.is_ascii(), "?")
}

/// Operators, each applied to all that stands before it.
pub struct Chain<'v> {
    pub first: &'v Value,
    pub rest: Vec<(Operator, &'v Value)>,
}

impl<'v> Chain<'v> {
    pub fn new(first: &'v Value, rest: &'v [(Operator, Value)]) -> Self {
        Self { first, rest: rest.iter().map(|(operator, operand)| (*operator, operand)).collect() }
    }
}
