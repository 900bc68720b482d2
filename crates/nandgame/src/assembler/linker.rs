//! Gives each operand its value, and places a routine after the program when it is first named.

use machine::{Symbol, SymbolKind};
use syntax::{Diagnostic, Span, Token};

use super::PRELUDE_FILE;
use super::expander::{Code, Context, Expander};
use super::layer::{Definition, Level};
use super::names::{Meaning, Operand};
use super::report::quoted;
use super::statement::MacroKey;
use super::value::Value;
use super::word;
use crate::instruction::{Computation, Instruction};
use crate::rom::Blank;

/// How many constants may be defined each by the next.
const MAX_ALIASES: usize = 16;

/// The place of text that the assembler makes up.
const NOWHERE: Span = Span { file: PRELUDE_FILE, start: 0, end: 0 };

impl<'a> Expander<'a> {
    pub fn link(&mut self) {
        let mut evaluated = 0;
        // Either kind of work may place a routine, which brings more of both.
        while !self.report.is_over() {
            if let Some((address, operand)) = self.pending.pop_front() {
                self.fill_in(address, operand);
            } else if let Some(expansion) = self.code.expansions.get(evaluated) {
                if expansion.values.is_empty() {
                    let arguments = expansion.arguments.clone();
                    let values = arguments.into_iter().map(|argument| self.evaluate(argument));
                    self.code.expansions[evaluated].values = values.collect();
                }
                evaluated += 1;
            } else {
                break;
            }
        }
    }

    fn fill_in(&mut self, address: usize, operand: Operand<'a>) {
        let Some(value) = self.evaluate(operand) else { return };
        let Some(word) = value.word() else {
            let error = out_of_range(operand.word, value);
            return match value {
                // Every later label is out of reach too, for the same reason.
                Value::Label(_) | Value::Routine(_) => {
                    self.report.abandon(self.names.place(operand.scope, error));
                }
                _ => self.blame(operand, |_| error),
            };
        };
        self.code.words[address].instruction = Instruction::Constant(word);
        self.code.words[address].loads = Some(value);
    }

    fn evaluate(&mut self, written: Operand<'a>) -> Option<Value> {
        let mut operand = written;
        for aliases in 0..=MAX_ALIASES {
            match (self.names.find(operand), word::number(operand.word.text)) {
                (Some(Meaning::Constant(value)), _) => operand = value,
                (Some(Meaning::Label(address)), _) => return Some(Value::Label(address)),
                (Some(Meaning::Blank(blank)), _) => return Some(Value::Blank(blank)),
                (Some(Meaning::Routine(routine)), _) => {
                    return Some(Value::Routine(self.entry_of(routine)));
                }
                (None, Some(number)) if aliases == 0 => return Some(Value::Literal(number)),
                (None, Some(number)) => return Some(Value::Constant(number)),
                (None, None) => {
                    if !self.report.is_excused(operand.word.text) {
                        self.blame(operand, |this| this.names.unknown(operand));
                    }
                    return None;
                }
            }
        }
        self.blame(written, |_| {
            let name = quoted(written.word);
            let message = format!("{name} leads through over {MAX_ALIASES} names, to no number");
            Diagnostic::new(written.word.span, message).help("write `DEFINE name number`")
        });
        None
    }

    fn entry_of(&mut self, routine: &'a Definition<'a>) -> usize {
        if let Some(&(_, entry)) = self.code.routines.get(&routine.name.span) {
            return entry;
        }
        if self.code.routines.is_empty() {
            self.emit_stop();
        }
        let (start, scope) = (self.code.words.len(), self.names.open(routine.level, None));
        self.code.labelled.push(start);
        self.expand(&routine.body, Context::outside_macros(scope));
        // A function's own `FUNCTION` line says where it begins.
        let own_label = self.names.declared_in(scope).find_map(|&(name, meaning)| match meaning {
            Meaning::Label(entry) if name.text.eq_ignore_ascii_case(routine.name.text) => {
                Some((name, entry))
            }
            _ => None,
        });
        let (name, entry) = own_label.unwrap_or((routine.name, start));
        self.code.routines.insert(routine.name.span, (name, entry));
        entry
    }

    /// A loop on the spot, so that what comes before cannot run on into what comes next.
    fn emit_stop(&mut self) {
        // Whatever lies past the largest constant is refused where it is named.
        let address = self.code.words.len() as u16 & Instruction::LARGEST_CONSTANT;
        for instruction in [Instruction::Constant(address), Instruction::Compute(Computation::JMP)]
        {
            self.emit(instruction, NOWHERE, Level::Prelude.into());
        }
    }

    /// The names that the program declares, and the routines that it brings in from any file.
    pub fn symbols(&mut self) -> Vec<Symbol> {
        let symbol = |name: Token, kind, value| Symbol {
            name: name.text.into(),
            kind,
            value,
            ty: None,
            span: name.span,
        };
        let declared: Vec<_> = self.names.declared_in(Level::Program.into()).copied().collect();
        let mut symbols = Vec::new();
        for (name, meaning) in declared {
            symbols.extend(match meaning {
                Meaning::Label(address) => Some(symbol(name, SymbolKind::Code, address as i64)),
                Meaning::Constant(value) => {
                    self.evaluate(value).map(|v| symbol(name, SymbolKind::Constant, v.number()))
                }
                Meaning::Routine(_) | Meaning::Blank(_) => None,
            });
        }
        self.link();
        let routines =
            self.code.routines.values().filter(|(name, _)| name.span.file != PRELUDE_FILE);
        symbols.extend(routines.map(|&(name, entry)| symbol(name, SymbolKind::Code, entry as i64)));
        symbols
    }

    /// Adds a CALL with blank arguments, between two stops, and gives its address.
    pub fn expand_harness(&mut self) -> Result<u16, String> {
        let made_up = |text| Token { text, span: NOWHERE };
        let scope = self.names.open(Level::Prelude, None);
        let arguments =
            [("function", Blank::Function), ("count", Blank::Count)].map(|(name, blank)| {
                let name = Operand { word: made_up(name), scope };
                self.declare(name, Meaning::Blank(blank));
                name
            });
        self.emit_stop();
        let (entry, call) = (self.code.words.len(), made_up("CALL"));
        let context = Context::outside_macros(scope);
        self.use_macro(call, &MacroKey::of(call.text), &arguments, NOWHERE, context);
        let is_reachable = Value::Label(self.code.words.len()).word().is_some();
        self.emit_stop();
        self.link();
        match self.report.finish() {
            _ if !is_reachable => Err("the program leaves no room in ROM for a `CALL`".into()),
            Err(errors) => Err(format!("`CALL` cannot be expanded: {}", errors[0].message)),
            Ok(()) => Ok(entry as u16),
        }
    }
}

impl Code<'_> {
    pub fn blanks(&self, from: usize) -> Vec<(usize, Blank)> {
        let loads = self.words.iter().map(|word| word.loads).enumerate().skip(from);
        let blank = |(address, loads)| match loads {
            Some(Value::Blank(blank)) => Some((address, blank)),
            _ => None,
        };
        loads.filter_map(blank).collect()
    }
}

fn out_of_range(word: Token, value: Value) -> Diagnostic {
    let (name, number, largest) = (quoted(word), value.number(), Instruction::LARGEST_CONSTANT);
    let subject = match value {
        Value::Literal(_) => format!("{name} is out of range"),
        Value::Label(_) | Value::Routine(_) => format!("{name} lies at address {number}"),
        Value::Constant(_) | Value::Blank(_) => format!("{name} is {number}"),
    };
    let message = format!("{subject}, but a constant must be from 0 to {largest}");
    Diagnostic::new(word.span, message).help(match (value, number) {
        (Value::Label(_) | Value::Routine(_), _) => {
            "shorten the program: a function takes less ROM than a macro used many times".into()
        }
        (_, -0x7FFF..0) => format!("load {}, then negate it with `D = -A` or `NEG`", -number),
        (_, -0x8000..=0xFFFF) => {
            format!("load {:#06x}, then invert it with `D = ~A` or `NOT`", !number & 0xFFFF)
        }
        _ => "a word has only 16 bits".into(),
    })
}
