//! Sorts the lines of the prelude, of a player's file or of the program into macros, routines and
//! the statements outside them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::LazyLock;

use syntax::{Diagnostic, Diagnostics, Span, Token};

use super::line;
use super::report::{Report, quoted};
use super::saved_game::Part;
use super::statement::{Block, Keyword, Kind, Line, MacroKey, Statement};
use super::word;
use super::{MAX_STATEMENTS, PRELUDE_FILE};
use crate::PRELUDE;
use crate::instruction::Jump;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Prelude,
    Player,
    Program,
}

/// A macro or a routine.
pub struct Definition<'a> {
    pub level: Level,
    pub name: Token<'a>,
    pub parameters: Vec<&'a str>,
    pub body: Vec<Statement<'a>>,
}

pub struct Layer<'a> {
    pub level: Level,
    pub macros: HashMap<MacroKey, Definition<'a>>,
    pub routines: Vec<Definition<'a>>,
    pub statements: Vec<Statement<'a>>,
    /// Where macros and jumps are named.
    pub mnemonics: Vec<Span>,
    lines_read: usize,
}

impl<'a> Layer<'a> {
    pub fn new(level: Level) -> Self {
        let (routines, statements, mnemonics) = (Vec::new(), Vec::new(), Vec::new());
        Self { level, macros: HashMap::new(), routines, statements, mnemonics, lines_read: 0 }
    }

    /// Read once, however many programs are assembled.
    pub fn prelude() -> &'static Layer<'static> {
        static LAYER: LazyLock<Layer> = LazyLock::new(|| {
            let span = Span { file: PRELUDE_FILE, start: 0, end: PRELUDE.len() as u32 };
            let lines = Token { text: PRELUDE, span }.words(|character| character == '\n');
            let mut prelude = Layer::new(Level::Prelude);
            prelude.read(lines, &mut Report::default());
            prelude
        });
        &LAYER
    }

    /// Reads one file.
    pub fn read(&mut self, lines: impl Iterator<Item = Token<'a>>, report: &mut Report) {
        let mut open: Option<(Block, Definition)> = None;
        for (code, line) in self.parse(lines, report) {
            match (line, &mut open) {
                (Line::Statement(kind), Some((_, definition))) => {
                    definition.body.push(Statement { code, kind });
                }
                (Line::Statement(kind), None) => self.add_outside(Statement { code, kind }, report),
                (Line::Begin { block, name, parameters }, _) => {
                    let parameters = placeholders(name, &parameters, report);
                    let begun =
                        Definition { level: self.level, name, parameters, body: Vec::new() };
                    if let Some((block, outer)) = open.replace((block, begun)) {
                        let error = unclosed(block, outer.name);
                        report.push(error.label(code.span, "another definition begins here"));
                        self.add(block, outer, report);
                    }
                }
                (Line::End(ended), _) => {
                    if open.as_ref().is_none_or(|&(block, _)| block != ended) {
                        let message = format!("this `END_{ended}` closes no `{ended}`");
                        report.push(Diagnostic::new(code.span, message));
                    }
                    if let Some((block, definition)) = open.take() {
                        self.add(block, definition, report);
                    }
                }
            }
        }
        if let Some((block, definition)) = open {
            report.push(unclosed(block, definition.name));
            self.add(block, definition, report);
        }
    }

    /// Reads one part of a player's macros.
    pub fn read_part(
        &mut self,
        part: Part,
        lines: impl Iterator<Item = Token<'a>>,
        report: &mut Report,
    ) {
        let Part::Body { block, name, parameters } = part else { return self.read(lines, report) };
        let as_statement = |(code, line): (Token<'a>, _)| {
            let nested = || Diagnostic::new(code.span, "a definition cannot hold another one");
            let kind = match line {
                Line::Statement(kind) => kind,
                Line::Begin { .. } | Line::End(_) => Kind::Invalid(Box::new(nested())),
            };
            Statement { code, kind }
        };
        let body: Vec<Statement> =
            self.parse(lines, report).into_iter().map(as_statement).collect();
        // The game also saves levels that were only looked at.
        if let Some(first) = body.first() {
            let (name, parameters) = (Token { text: name, ..first.code }, parameters.to_vec());
            self.add(block, Definition { level: self.level, name, parameters, body }, report);
        }
    }

    fn parse(
        &mut self,
        lines: impl Iterator<Item = Token<'a>>,
        report: &mut Report,
    ) -> Vec<(Token<'a>, Line<'a>)> {
        let (mut parsed, mut invalid) = (Vec::new(), 0);
        for code in lines.filter_map(line::code_of) {
            self.lines_read += 1;
            if self.lines_read > MAX_STATEMENTS {
                let message = format!("there are more than {MAX_STATEMENTS} statements, the limit");
                report.abandon(Diagnostic::new(code.span, message));
                return Vec::new();
            }
            let line = line::parse(code);
            match &line {
                Line::Statement(Kind::Use { name, .. }) => self.mnemonics.push(name.span),
                Line::Statement(Kind::Compute(_, jump)) => self.mnemonics.extend(*jump),
                Line::Statement(Kind::Invalid(_)) => invalid += 1,
                _ => {}
            }
            parsed.push((code, line));
            if invalid == Diagnostics::LIMIT {
                break;
            }
        }
        parsed
    }

    fn add_outside(&mut self, statement: Statement<'a>, report: &mut Report) {
        let is_code = !matches!(statement.kind, Kind::Define { .. } | Kind::Invalid(_));
        if self.level == Level::Program || !is_code {
            return self.statements.push(statement);
        }
        // One error is enough for a whole file of the wrong kind.
        report.blame(Span { start: 0, end: 0, ..statement.code.span }, || {
            Diagnostic::new(statement.code.span, "a file of macros cannot hold loose code").help(
                "put it between `MACRO name` and `END_MACRO`, or put a function between \
                 `ROUTINE name` and `END_ROUTINE`",
            )
        });
    }

    fn add(&mut self, block: Block, definition: Definition<'a>, report: &mut Report) {
        if block == Block::Routine {
            return self.routines.push(definition);
        }
        let (name, key) = (definition.name, MacroKey::of(definition.name.text));
        if key.0.parse::<Keyword>().is_ok() || name.text.parse::<Jump>().is_ok() {
            let message = format!("{} is part of the language, not a macro's name", quoted(name));
            return report.push(Diagnostic::new(name.span, message));
        }
        match self.macros.entry(key) {
            Entry::Vacant(place) => drop(place.insert(definition)),
            Entry::Occupied(first) => report.push(
                Diagnostic::new(name.span, format!("the macro {} is defined twice", quoted(name)))
                    .label(first.get().name.span, "first defined here"),
            ),
        }
    }

    /// Its macros, in the order of their text.
    pub fn macros_in_order(&self) -> Vec<&Definition<'a>> {
        let mut macros: Vec<&Definition> = self.macros.values().collect();
        macros.sort_by_key(|definition| definition.name.span);
        macros
    }

    pub fn refuse_overrides(&self, prelude: &Layer, report: &mut Report) {
        for name in self.macros_in_order().into_iter().map(|definition| definition.name) {
            if prelude.macros.contains_key(&MacroKey::of(name.text)) {
                let message = format!(
                    "this lab does not allow replacing the built-in macro {}",
                    quoted(name)
                );
                let help = "remove this definition, or give the macro a name of its own";
                report.push(Diagnostic::new(name.span, message).help(help));
            }
        }
    }
}

/// Checks the names on the first line of a definition, and gives those of its placeholders.
fn placeholders<'a>(name: Token, parameters: &[Token<'a>], report: &mut Report) -> Vec<&'a str> {
    for &word in [name].iter().chain(parameters) {
        if let Err(error) = word::name(word) {
            report.push(error);
        }
    }
    for (index, &word) in parameters.iter().enumerate() {
        if parameters[..index].iter().any(|earlier| earlier.text.eq_ignore_ascii_case(word.text)) {
            let message = format!("there are two placeholders called {}", quoted(word));
            report.push(Diagnostic::new(word.span, message));
        }
    }
    parameters.iter().map(|word| word.text).collect()
}

fn unclosed(block: Block, name: Token) -> Diagnostic {
    Diagnostic::new(name.span, format!("the definition of {} has no `END_{block}`", quoted(name)))
}
