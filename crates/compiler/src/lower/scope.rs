//! What names mean.

use syntax::{Diagnostic, Span};

use super::Lowerer;
use super::state::{Meaning, Scope};
use crate::ctype::CType;
use crate::failure::{Fallible, Reported};
use crate::token::Token;

/// The header of a type or a macro that people often use without it.
fn header_of(name: &str) -> Option<&'static str> {
    Some(match name {
        "bool" | "true" | "false" => "stdbool.h",
        "size_t" | "ptrdiff_t" | "offsetof" => "stddef.h",
        "FILE" | "EOF" | "stdin" | "stdout" | "stderr" => "stdio.h",
        "EXIT_SUCCESS" | "EXIT_FAILURE" | "RAND_MAX" => "stdlib.h",
        "INT_MAX" | "INT_MIN" | "UINT_MAX" | "LONG_MAX" | "LONG_MIN" | "CHAR_BIT" => "limits.h",
        "va_list" | "va_start" | "va_end" => "stdarg.h",
        "assert" => "assert.h",
        "M_PI" => "math.h",
        _ if name.ends_with("_t") && (name.starts_with("int") || name.starts_with("uint")) => {
            "stdint.h"
        }
        _ => return library::header_of(name),
    })
}

impl Lowerer<'_> {
    pub(super) fn is_at_file_scope(&self) -> bool {
        self.scopes.len() == 1
    }

    pub(super) fn innermost(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("the file's scope is never closed")
    }

    pub(super) fn in_scope<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.scopes.push(Scope::default());
        let result = lower(self);
        let end = self.frame.body.len();
        for variable in self.scopes.pop().unwrap_or_default().variables {
            if let Some(declared) = self.declared_mut(variable) {
                declared.scope.end = end;
            }
        }
        result
    }

    pub(super) fn meaning(&self, name: &str) -> Option<&Meaning> {
        self.scopes.iter().rev().find_map(|scope| scope.names.get(name)).map(|(_, it)| it)
    }

    pub(super) fn define(&mut self, name: &Token, meaning: Meaning) -> Fallible<()> {
        let old = self.innermost().names.insert(name.text.clone(), (name.span, meaning.clone()));
        match (old, meaning) {
            (None | Some((_, Meaning::Broken)), _) | (_, Meaning::Broken) => Ok(()),
            (Some((_, Meaning::Linked(_))), Meaning::Linked(_)) => Ok(()),
            (Some((_, Meaning::Type(old))), Meaning::Type(new)) if old.is_same(&new) => Ok(()),
            (Some((first, _)), _) => Err(self.defined_twice(name, first)),
        }
    }

    pub(super) fn defined_twice(&mut self, name: &Token, first: Span) -> Reported {
        let error = Diagnostic::new(name.span, format!("{} is defined twice", name.quoted()));
        self.report(error.label(first, "first here"))
    }

    pub(super) fn unknown(&mut self, kind: &str, name: &Token) -> Reported {
        if self.unit.skipped_names.contains(&name.text) || self.reports.errors.is_full() {
            return Reported;
        }
        let known = self.scopes.iter().rev().flat_map(|scope| &scope.names);
        let is_type = |meaning: &Meaning| matches!(meaning, Meaning::Type(_));
        let known = known.filter(|(_, (_, meaning))| is_type(meaning) == (kind == "type"));
        let words =
            ["int", "char", "void", "float", "double", "long", "unsigned", "struct", "return"];
        let words = words.into_iter().filter(|_| kind == "type");
        let word = syntax::Token { text: &name.text, span: name.span };
        let mut error = Diagnostic::unknown(kind, word, words.chain(known.map(|(it, _)| &**it)));
        if let Some(header) = header_of(&name.text) {
            error.help = Some(format!("add `#include <{header}>`"));
        } else if name.is("string") {
            error.help = Some("a string in C is an array of `char`, or a `char *`".into());
        } else if let Some(tagged) = self.tag(&name.text).filter(|it| it.is_record()) {
            error.help = Some(format!("write {tagged}, or give it a name with `typedef`"));
        }
        error.help.get_or_insert_with(|| {
            format!("declare {} before this use, in this block or one around it", name.quoted())
        });
        // One error is enough for a name.
        self.innermost().names.insert(name.text.clone(), (name.span, Meaning::Broken));
        self.report(error)
    }

    pub(super) fn tag(&self, name: &str) -> Option<&CType> {
        self.scopes.iter().rev().find_map(|scope| scope.tags.get(name))
    }
}
