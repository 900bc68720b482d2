//! Labels and constants. Each belongs to one file, or to one use of a macro, unless it is exported.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use machine::{Address, Symbol, SymbolKind};
use syntax::{Diagnostic, Diagnostics, Token};

use super::lexer::{Kind, Lexeme};
use crate::register::{self, REGISTERS};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Scope(pub u32);

impl Scope {
    /// What `.globl` exports.
    const GLOBAL: Self = Self(0);
    /// What `.extern` reserves. It counts only where no file exports the name.
    pub const EXTERNAL: Self = Self(1);
}

struct Definition<'a> {
    name: Token<'a>,
    scope: Scope,
    kind: SymbolKind,
    value: i64,
}

#[derive(Default)]
pub struct Labels<'a> {
    positions: HashMap<(Scope, &'a str), u32>,
    definitions: Vec<Definition<'a>>,
    exported: Vec<Lexeme<'a>>,
    has_constants: bool,
}

impl<'a> Labels<'a> {
    pub fn count(&self) -> usize {
        self.definitions.len() + self.exported.len()
    }

    pub fn define(
        &mut self,
        name: Lexeme<'a>,
        kind: SymbolKind,
        value: i64,
    ) -> Result<(), Diagnostic> {
        if name.kind != Kind::Name {
            return Err(name.instead_of("a name").help(
                "a name has letters, digits and `_`, does not start with a digit, and is no register",
            ));
        }
        self.enter(name.scope, name.token, self.definitions.len() as u32)?;
        self.definitions.push(Definition { name: name.token, scope: name.scope, kind, value });
        self.has_constants |= kind == SymbolKind::Constant;
        Ok(())
    }

    fn enter(&mut self, scope: Scope, name: Token<'a>, position: u32) -> Result<(), Diagnostic> {
        match self.positions.entry((scope, name.text)) {
            Entry::Vacant(place) => drop(place.insert(position)),
            Entry::Occupied(known) if *known.get() == position => {}
            Entry::Occupied(known) => {
                let shown = syntax::text::excerpt(name.text, 40);
                let first = self.definitions[*known.get() as usize].name.span;
                let error = Diagnostic::new(name.span, format!("`{shown}` is defined twice"));
                return Err(match first == name.span {
                    true => error.help("its file is included twice; include it once"),
                    false => error.label(first, "first defined here").help("rename one of them"),
                });
            }
        }
        Ok(())
    }

    /// Moves the labels that were just put at `from`, because the data after them is aligned.
    pub fn move_latest(&mut self, from: Address, to: Address) {
        let is_there =
            |it: &&mut Definition| it.kind == SymbolKind::Data && it.value == from.into();
        self.definitions.iter_mut().rev().take_while(is_there).for_each(|it| it.value = to.into());
    }

    pub fn mark_exported(&mut self, name: Lexeme<'a>) {
        self.exported.push(name);
    }

    /// Makes the marked labels visible to every file. A mark without a label is only a declaration.
    pub fn export(&mut self, errors: &mut Diagnostics) {
        for name in std::mem::take(&mut self.exported) {
            if let Some(&position) = self.positions.get(&(name.scope, name.token.text)) {
                let name = self.definitions[position as usize].name;
                errors.keep(self.enter(Scope::GLOBAL, name, position));
            }
        }
    }

    fn get(&self, scope: Scope, name: &str) -> Option<&Definition<'a>> {
        self.positions.get(&(scope, name)).map(|&position| &self.definitions[position as usize])
    }

    pub fn is_defined(&self, name: Lexeme) -> bool {
        self.get(name.scope, name.token.text).is_some()
    }

    pub fn constant(&self, name: Lexeme) -> Option<i64> {
        let known = self.has_constants.then(|| self.get(name.scope, name.token.text))??;
        (known.kind == SymbolKind::Constant).then_some(known.value)
    }

    pub fn resolve(&self, name: Lexeme) -> Result<Address, Diagnostic> {
        let scopes = [name.scope, Scope::GLOBAL, Scope::EXTERNAL];
        let found = scopes.into_iter().find_map(|scope| self.get(scope, name.token.text));
        found.map(|known| known.value as Address).ok_or_else(|| self.unknown(name))
    }

    fn unknown(&self, name: Lexeme) -> Diagnostic {
        if let Some(elsewhere) = self.definitions.iter().find(|it| it.name.text == name.token.text)
        {
            let shown = name.shown();
            return Diagnostic::new(
                name.span(),
                format!("the label `{shown}` is not visible here"),
            )
            .label(elsewhere.name.span, "it belongs to this file or macro alone")
            .help(format!("to share a label between files, put `.globl {shown}` beside it"));
        }
        misspelt_register(name).unwrap_or_else(|| {
            let visible = self.definitions.iter().filter(|it| {
                it.scope == name.scope || self.get(Scope::GLOBAL, it.name.text).is_some()
            });
            Diagnostic::unknown("label", name.token, visible.map(|it| it.name.text))
        })
    }

    /// The exported `main`, or else the first.
    pub fn main(&self) -> Option<Address> {
        let mut candidates = self.get(Scope::GLOBAL, "main").into_iter().chain(&self.definitions);
        let main = candidates.find(|it| it.kind == SymbolKind::Code && it.name.text == "main")?;
        Some(main.value as Address)
    }

    /// Exported ones come first, so that a search by name finds them before private namesakes.
    pub fn symbols(&self) -> Vec<Symbol> {
        let mut is_shared = vec![false; self.definitions.len()];
        for (_, &position) in
            self.positions.iter().filter(|((scope, _), _)| *scope == Scope::GLOBAL)
        {
            is_shared[position as usize] = true;
        }
        let those =
            |wanted| self.definitions.iter().zip(&is_shared).filter(move |it| *it.1 == wanted);
        let symbol = |(&Definition { name, kind, value, .. }, _)| Symbol {
            name: name.text.into(),
            kind,
            value,
            span: name.span,
        };
        those(true).chain(those(false)).map(symbol).collect()
    }
}

/// The error for a name that was surely meant as a register.
pub fn misspelt_register(name: Lexeme) -> Option<Diagnostic> {
    let spelling = name.token.text;
    if name.kind != Kind::Name {
        None
    } else if spelling.starts_with('$') {
        Some(Diagnostic::unknown("register", name.token, &REGISTERS[..64]).note(
            "there are $zero, $at, $v0-$v1, $a0-$a3, $t0-$t9, $s0-$s7, $k0-$k1, $gp, $sp, $fp, $ra and $f0-$f31",
        ))
    } else {
        register::named(&format!("${spelling}")).map(|_| {
            Diagnostic::new(name.span(), format!("`{spelling}` is not a register without its `$`"))
                .help(format!("write `${spelling}`"))
        })
    }
}
