//! Labels and constants, and which of them a piece of text can see.
//!
//! Each layer and each expansion has a scope. A word keeps the scope in which it was written, also
//! when it is passed to a macro, so a body's labels never capture an argument.

use syntax::{Case, Diagnostic, Label, Span, Symbols, Token};

use super::PRELUDE_FILE;
use super::layer::{Definition, Level};
use super::report::quoted;
use crate::rom::Blank;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScopeId(usize);

impl From<Level> for ScopeId {
    fn from(level: Level) -> Self {
        Self(level as usize)
    }
}

/// A number or a name, and where it was written.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    pub word: Token<'a>,
    pub scope: ScopeId,
}

#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    Label(usize),
    Constant(Operand<'a>),
    Routine(&'a Definition<'a>),
    Blank(Blank),
}

/// The use of a macro that a scope belongs to.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub definition: &'a Definition<'a>,
    /// The statement, outside every macro, that led to it.
    pub outermost: Span,
}

struct Scope<'a> {
    level: Level,
    origin: Option<Origin<'a>>,
    symbols: Option<Box<Symbols<'a, Meaning<'a>>>>,
}

pub struct Names<'a>(Vec<Scope<'a>>);

impl<'a> Names<'a> {
    /// The first `given` files of the program are a lab's own.
    pub fn new(given: usize) -> Self {
        let symbols = Some(Symbols::with_given(Case::Ignored, given).into());
        let levels = [(Level::Prelude, None), (Level::Player, None), (Level::Program, symbols)];
        Self(levels.map(|(level, symbols)| Scope { level, origin: None, symbols }).into())
    }

    pub fn open(&mut self, level: Level, origin: Option<Origin<'a>>) -> ScopeId {
        self.0.push(Scope { level, origin, symbols: None });
        ScopeId(self.0.len() - 1)
    }

    pub fn level(&self, scope: ScopeId) -> Level {
        self.0[scope.0].level
    }

    pub fn origin(&self, scope: ScopeId) -> Option<Origin<'a>> {
        self.0[scope.0].origin
    }

    pub fn declare(&mut self, name: Operand<'a>, meaning: Meaning<'a>) -> Result<(), Diagnostic> {
        let symbols = &mut self.0[name.scope.0].symbols;
        symbols.get_or_insert_with(|| Symbols::new(Case::Ignored).into()).define(name.word, meaning)
    }

    pub fn declared_in(&self, scope: ScopeId) -> impl Iterator<Item = &(Token<'a>, Meaning<'a>)> {
        self.0[scope.0].symbols.iter().flat_map(|symbols| symbols.iter())
    }

    /// The scopes that text in `scope` can see, nearest first.
    fn visible(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        let layers: &[Level] = match self.level(scope) {
            Level::Prelude => &[Level::Prelude],
            // What a program declares for itself must not change a player's finished macros.
            Level::Player => &[Level::Player, Level::Prelude, Level::Program],
            Level::Program => &[Level::Program, Level::Player, Level::Prelude],
        };
        let layers = layers.iter().map(|&level| ScopeId::from(level));
        std::iter::once(scope).chain(layers.filter(move |&layer| layer != scope))
    }

    pub fn find(&self, name: Operand) -> Option<Meaning<'a>> {
        let mut visible = self.visible(name.scope);
        visible.find_map(|scope| self.0[scope.0].symbols.as_ref()?.find(name.word).copied())
    }

    pub fn unknown(&self, name: Operand) -> Diagnostic {
        let known = self.visible(name.scope).flat_map(|scope| self.declared_in(scope));
        let placeholders = self.origin(name.scope).into_iter();
        let placeholders = placeholders.flat_map(|origin| origin.definition.parameters.clone());
        let known = placeholders.chain(known.map(|(word, _)| word.text));
        let mut error = Diagnostic::unknown("name", name.word, known).undefined(name.word.text);
        if matches!(name.word.text, "a" | "d" | "M") {
            return error.help("the registers are `A` and `D`, and the word at address A is `*A`");
        }
        error.help.get_or_insert_with(|| "declare it with `FUNCTION`, `LABEL` or `DEFINE`".into());
        error
    }

    /// Moves an error about text in a macro's body to the line that the user wrote.
    pub fn place(&self, scope: ScopeId, mut error: Diagnostic) -> Diagnostic {
        if let Some(Origin { definition, outermost }) = self.origin(scope) {
            let name = quoted(definition.name);
            match error.labels.first_mut() {
                Some(inner) if definition.level != Level::Prelude => {
                    inner.text = format!("in the macro {name}");
                }
                _ => error.notes.push(format!("it happens inside the built-in macro {name}")),
            }
            error.labels.insert(0, Label { span: outermost, text: String::new() });
        }
        error.labels.retain(|label| label.span.file != PRELUDE_FILE);
        error
    }
}
