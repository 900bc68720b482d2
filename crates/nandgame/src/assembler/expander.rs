//! Expands macros into instructions, and notes the names that are still to be looked up.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use strum::{EnumString, IntoEnumIterator};
use syntax::{Diagnostic, Span, Token, text};

use super::layer::{Definition, Layer, Level};
use super::names::{Meaning, Names, Operand, Origin, ScopeId};
use super::report::{Report, quoted};
use super::statement::{Keyword, Kind, MacroKey, Statement};
use super::value::Value;
use super::word::{self, is_name_character};
use super::{MAX_INSTRUCTIONS, MAX_MACRO_DEPTH, MAX_STATEMENTS, PRELUDE_FILE};
use crate::instruction::{Instruction, Jump};

#[derive(Default)]
pub struct Code<'a> {
    pub words: Vec<Word>,
    /// The addresses that have a label.
    pub labelled: Vec<usize>,
    pub expansions: Vec<Expansion<'a>>,
    /// Each routine's entry, by the place of its name. The name is that of its label.
    pub routines: BTreeMap<Span, (Token<'a>, usize)>,
}

pub struct Word {
    pub instruction: Instruction,
    /// The statement outside every macro that it comes from.
    pub span: Option<Span>,
    /// Whose text spells it.
    pub level: Level,
    /// What `A = operand` turned out to load.
    pub loads: Option<Value>,
    /// It is the `A = SP` of a built-in or a player's macro.
    pub names_stack: bool,
}

/// One use of a macro that has a part in the calling convention.
pub struct Expansion<'a> {
    pub role: Role,
    pub addresses: Range<usize>,
    pub arguments: Vec<Operand<'a>>,
    /// What those turned out to be.
    pub values: Vec<Option<Value>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Role {
    Call,
    Function,
    Return,
    PushArg,
    PopArg,
    PushLocal,
    PopLocal,
}

impl Role {
    pub fn is_linkage(self) -> bool {
        matches!(self, Self::Call | Self::Function | Self::Return)
    }
}

/// Where statements are being expanded.
#[derive(Clone, Copy)]
pub struct Context<'a, 'c> {
    pub scope: ScopeId,
    parameters: &'a [&'a str],
    arguments: &'c [Operand<'a>],
    /// The innermost noted expansion that this lies in.
    within: Option<Role>,
}

impl<'a> Context<'a, '_> {
    pub fn outside_macros(scope: ScopeId) -> Self {
        Self { scope, parameters: &[], arguments: &[], within: None }
    }

    /// The argument that `word` is a placeholder for, or else the word itself.
    fn operand(&self, word: Token<'a>) -> Operand<'a> {
        let index = self.parameters.iter().position(|name| name.eq_ignore_ascii_case(word.text));
        index.map_or(Operand { word, scope: self.scope }, |index| self.arguments[index])
    }
}

pub struct Expander<'a> {
    pub layers: [&'a Layer<'a>; 3],
    pub names: Names<'a>,
    pub report: Report,
    pub code: Code<'a>,
    /// Each `A = operand` that has no value yet, by address.
    pub pending: VecDeque<(usize, Operand<'a>)>,
    /// The macros being expanded, outermost first.
    active: Vec<&'a Definition<'a>>,
    expanded: usize,
}

impl<'a> Expander<'a> {
    pub fn new(layers: [&'a Layer<'a>; 3], given: usize, report: Report) -> Self {
        let (names, code, pending) = (Names::new(given), Code::default(), VecDeque::new());
        Self { layers, names, report, code, pending, active: Vec::new(), expanded: 0 }
    }

    /// Gives the address at which the program ends.
    pub fn expand_program(&mut self) -> u16 {
        for layer in self.layers {
            let scope = layer.level.into();
            for routine in &layer.routines {
                self.declare(Operand { word: routine.name, scope }, Meaning::Routine(routine));
            }
            self.expand(&layer.statements, Context::outside_macros(scope));
        }
        // A line that cannot be read is an error even in a definition that is never used.
        let [.., program] = self.layers;
        let definitions = program.macros_in_order().into_iter().chain(&program.routines);
        for statement in definitions.flat_map(|definition| &definition.body) {
            if let Kind::Invalid(error) = &statement.kind {
                self.report.blame(statement.code.span, || (**error).clone());
            }
        }
        self.code.words.len() as u16
    }

    pub fn expand(&mut self, statements: &'a [Statement<'a>], context: Context<'a, '_>) {
        for &Statement { code, ref kind } in statements {
            let (scope, address) = (context.scope, self.code.words.len());
            let outermost = self.names.origin(scope).map_or(code.span, |origin| origin.outermost);
            self.expanded += 1;
            if self.expanded > MAX_STATEMENTS {
                self.give_up(outermost, format!("expands to over {MAX_STATEMENTS} statements"));
            }
            if self.report.is_over() {
                return;
            }
            match kind {
                Kind::Load(word) => {
                    let operand = context.operand(*word);
                    self.emit(Instruction::Constant(0), outermost, scope);
                    self.code.words[address].names_stack =
                        operand.word.text.eq_ignore_ascii_case("SP")
                            && self.names.level(operand.scope) != Level::Program;
                    self.pending.push_back((address, operand));
                }
                Kind::Compute(computation, _) => {
                    self.emit(Instruction::Compute(*computation), outermost, scope);
                }
                Kind::Label(name) => {
                    self.code.labelled.push(address);
                    self.declare(context.operand(*name), Meaning::Label(address));
                }
                Kind::Define { name, value } => {
                    let value = Meaning::Constant(context.operand(*value));
                    self.declare(context.operand(*name), value);
                }
                Kind::Use { name, key, arguments } => {
                    let arguments: Vec<_> = arguments.iter().map(|&a| context.operand(a)).collect();
                    self.use_macro(*name, key, &arguments, outermost, context);
                }
                Kind::Invalid(error) => {
                    for word in code.words(|character| !is_name_character(character)).take(2) {
                        self.report.excuse(word.text);
                    }
                    self.blame(Operand { word: code, scope }, |_| (**error).clone());
                }
            }
        }
    }

    pub fn use_macro(
        &mut self,
        name: Token<'a>,
        key: &MacroKey,
        arguments: &[Operand<'a>],
        outermost: Span,
        outer: Context<'a, '_>,
    ) {
        let found = self.layers.into_iter().rev().find_map(|layer| layer.macros.get(key));
        let Some(definition) = found.filter(|found| self.can_expand(found, arguments)) else {
            if let Some(first) = arguments.first() {
                self.report.excuse(first.word.text);
            }
            let use_site = Operand { word: name, scope: outer.scope };
            return self.blame(use_site, |this| this.misuse(name, key, found, arguments));
        };
        if self.active.len() == MAX_MACRO_DEPTH {
            return self.give_up(outermost, format!("nests macros over {MAX_MACRO_DEPTH} deep"));
        }
        // What a CALL, FUNCTION or RETURN is made of is its own business.
        let role = key.0.parse::<Role>().ok().filter(|role| {
            outer.within.is_none_or(|within| role.is_linkage() && !within.is_linkage())
        });
        let scope = self.names.open(definition.level, Some(Origin { definition, outermost }));
        let (parameters, within) = (&definition.parameters, role.or(outer.within));
        let start = self.code.words.len();
        self.active.push(definition);
        self.expand(&definition.body, Context { scope, parameters, arguments, within });
        self.active.pop();
        if let Some(role) = role {
            let (addresses, arguments) = (start..self.code.words.len(), arguments.to_vec());
            self.code.expansions.push(Expansion { role, addresses, arguments, values: Vec::new() });
        }
    }

    fn can_expand(&self, definition: &Definition, arguments: &[Operand]) -> bool {
        definition.parameters.len() == arguments.len()
            && self.active.iter().all(|active| active.name != definition.name)
    }

    fn misuse(
        &self,
        name: Token,
        key: &MacroKey,
        found: Option<&Definition>,
        arguments: &[Operand],
    ) -> Diagnostic {
        let Some(Definition { parameters, .. }) = found else {
            return self.unknown_macro(name, key);
        };
        if parameters.len() == arguments.len() {
            let chain: Vec<String> = self.active.iter().map(|used| quoted(used.name)).collect();
            let message = format!("the macro {} uses itself, so it never ends", quoted(name));
            return Diagnostic::new(name.span, message)
                .note(format!("{} uses {}", chain.join(" uses "), quoted(name)))
                .help("macros are expanded before the program runs; recursion needs a `FUNCTION`");
        }
        let (wanted, given) = (text::count(parameters.len() as u32, "argument"), arguments.len());
        let form = text::excerpt(&[&[name.text], &parameters[..]].concat().join(" "), 200);
        Diagnostic::new(name.span, format!("{} takes {wanted}, but has {given}", quoted(name)))
            .help(format!("it is written `{form}`"))
    }

    fn unknown_macro(&self, name: Token, key: &MacroKey) -> Diagnostic {
        let mut error = Diagnostic::new(name.span, format!("unknown macro {}", quoted(name)));
        let macros = self.layers.into_iter().flat_map(Layer::macros_in_order);
        let known = (macros.map(|known| MacroKey::of(known.name.text).0))
            .chain(Keyword::iter().map(|keyword| keyword.to_string()))
            .chain([Jump::Jmp.to_string()]);
        error.help = Some(if key.0.parse::<Jump>().is_ok() {
            "a jump is upper case and takes its target from A: `A = label`, then `JMP`".into()
        } else if let Some(meant) = syntax::closest(&key.0, known) {
            format!("did you mean `{meant}`?")
        } else {
            "a label ends with `:`, and a macro of your own is defined with `MACRO`".into()
        });
        error
    }

    pub fn emit(&mut self, instruction: Instruction, outermost: Span, scope: ScopeId) {
        if self.code.words.len() == MAX_INSTRUCTIONS {
            self.give_up(outermost, format!("needs over {MAX_INSTRUCTIONS} words of ROM"));
        }
        let (span, level) = (visible(outermost), self.names.level(scope));
        self.code.words.push(Word { instruction, span, level, loads: None, names_stack: false });
    }

    pub fn declare(&mut self, name: Operand<'a>, meaning: Meaning<'a>) {
        let declared = word::name(name.word).and_then(|_| self.names.declare(name, meaning));
        if let Err(error) = declared {
            self.blame(name, |_| error);
        }
    }

    pub fn blame(&mut self, culprit: Operand, describe: impl FnOnce(&Self) -> Diagnostic) {
        let mut report = std::mem::take(&mut self.report);
        report.blame(culprit.word.span, || self.names.place(culprit.scope, describe(self)));
        self.report = report;
    }

    fn give_up(&mut self, outermost: Span, excess: String) {
        let message = format!("the program {excess}, which is the limit");
        let span = visible(outermost).or_else(|| self.code.words.iter().rev().find_map(|w| w.span));
        self.report.abandon(match span {
            Some(span) => Diagnostic::new(span, message),
            None => Diagnostic::unplaced(message),
        });
    }
}

fn visible(span: Span) -> Option<Span> {
    (span.file != PRELUDE_FILE).then_some(span)
}
