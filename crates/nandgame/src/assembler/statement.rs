//! What a line can hold.

use strum::{Display, EnumIter, EnumString};
use syntax::{Diagnostic, Span, Token};

use crate::instruction::Computation;

pub struct Statement<'a> {
    /// The line without its comment.
    pub code: Token<'a>,
    pub kind: Kind<'a>,
}

pub enum Kind<'a> {
    /// `A = number` or `A = name`
    Load(Token<'a>),
    /// With the place of the jump's mnemonic, if there is one.
    Compute(Computation, Option<Span>),
    Label(Token<'a>),
    Define {
        name: Token<'a>,
        value: Token<'a>,
    },
    Use {
        name: Token<'a>,
        key: MacroKey,
        arguments: Vec<Token<'a>>,
    },
    /// Reported when it is expanded, so that a saved game may hold unfinished levels.
    Invalid(Box<Diagnostic>),
}

pub enum Line<'a> {
    Statement(Kind<'a>),
    Begin { block: Block, name: Token<'a>, parameters: Vec<Token<'a>> },
    End(Block),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Display)]
#[strum(serialize_all = "UPPERCASE")]
pub enum Block {
    Macro,
    Routine,
}

#[derive(Clone, Copy, Display, EnumIter, EnumString)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Keyword {
    Label,
    Define,
    Macro,
    EndMacro,
    Routine,
    EndRoutine,
}

/// The one spelling that `push.argument`, `Push_Arg` and `PUSH_ARG` share.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MacroKey(pub String);

impl MacroKey {
    pub fn of(name: &str) -> Self {
        let mut key = String::with_capacity(name.len());
        for part in name.split(['.', '_']) {
            key.push_str(if part.eq_ignore_ascii_case("argument") { "arg" } else { part });
            key.push('_');
        }
        key.pop();
        key.make_ascii_uppercase();
        Self(key)
    }
}
