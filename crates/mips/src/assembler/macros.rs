//! MARS's macros. A body is kept as text, and read again at each use.

use std::collections::HashMap;

use syntax::{Diagnostic, Token};

use super::directive::Directive;
use super::lexer::{Kind, Lexeme, Lexer};

/// What a name in a macro's body stands for.
#[derive(Clone, Copy)]
pub enum Meaning {
    /// The argument at this position.
    Parameter(usize),
    /// A label that each use of the macro has to itself.
    Local,
}

pub struct Macro<'a> {
    pub name: Lexeme<'a>,
    pub arity: usize,
    pub names: HashMap<&'a str, Meaning>,
    pub body: Token<'a>,
}

impl<'a> Macro<'a> {
    /// Reads a definition. `header` follows the `.macro`, and `lexer` stands at the body.
    pub fn read(
        directive: Lexeme<'a>,
        header: &[Lexeme<'a>],
        lexer: &mut Lexer<'a>,
    ) -> Result<Self, Diagnostic> {
        let (text, mut names, mut previous) = (lexer.rest, HashMap::new(), directive);
        let end = lexer.find(|&lexeme| {
            if lexeme.is(':') && previous.kind == Kind::Name {
                names.insert(previous.token.text, Meaning::Local);
            }
            previous = lexeme;
            matches!(Directive::named(lexeme), Some(Directive::Macro | Directive::EndMacro))
        });
        lexer.statement().for_each(drop);
        let Some(end) = end.filter(|&end| Directive::named(end) == Some(Directive::EndMacro))
        else {
            return Err(Diagnostic::new(directive.span(), "this macro has no `.end_macro`")
                .help("end each macro before the next one begins"));
        };
        let body = text.split_at((end.span().start - text.span.start) as usize).0;

        let Some((&name, list)) = header.split_first().filter(|(name, _)| name.kind == Kind::Name)
        else {
            return Err(Diagnostic::new(directive.span(), "this macro has no name")
                .help("write it as in `.macro print (%value)`"));
        };
        let mut arity = 0;
        for parameter in list.iter().filter(|it| !"(),".chars().any(|mark| it.is(mark))) {
            if !parameter.token.text.starts_with(['%', '$']) {
                return Err(parameter.instead_of("a parameter").help("its name starts with `%`"));
            }
            names.insert(parameter.token.text, Meaning::Parameter(arity));
            arity += 1;
        }
        Ok(Self { name, arity, names, body })
    }
}

/// Cuts what follows a macro's name into arguments. Parentheses and commas are optional.
pub fn arguments<'s, 'a>(list: &'s [Lexeme<'a>]) -> Vec<&'s [Lexeme<'a>]> {
    let list = match list {
        [open, inner @ .., close] if open.is('(') && close.is(')') => inner,
        _ => list,
    };
    let is_value = |lexeme: &Lexeme| lexeme.kind != Kind::Mark;
    let joined = |before: &Lexeme, after: &Lexeme| {
        let starts_value = is_value(after) || after.is('-') && after.is_spaced;
        !((is_value(before) || before.is(')')) && starts_value)
    };
    list.split(|lexeme| lexeme.is(',')).flat_map(|part| part.chunk_by(joined)).collect()
}
