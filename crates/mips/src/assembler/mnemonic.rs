//! What to say of a statement that starts with no known mnemonic or directive.

use strum::VariantNames;
use syntax::Diagnostic;

use super::directive::Directive;
use super::forms;
use super::lexer::{Kind, Lexeme};

/// Whether a line of the data segment can be more values for the directive before it.
pub fn may_be_value(head: Lexeme, rest: &[Lexeme]) -> bool {
    head.kind != Kind::Name
        || !(head.token.text.starts_with('.') || lacks_colon(rest) || lacks_dot(head))
}

pub fn unknown(head: Lexeme, rest: &[Lexeme]) -> Diagnostic {
    let name = head.token.text.to_ascii_lowercase();
    if head.kind != Kind::Name {
        let error = head.instead_of("an instruction");
        return match rest.first() {
            _ if head.is('/') => error.help("a comment starts with `#`"),
            Some(next) if next.is(':') => error.help("a label cannot start with a digit"),
            _ => error,
        };
    }
    if name.starts_with('.') {
        let known = Directive::VARIANTS.iter().map(|name| format!(".{name}"));
        return Diagnostic::unknown("directive", head.token, known);
    }
    if matches!(&*name, "mfc0" | "mtc0" | "eret" | "rfe") {
        let message = format!("`{name}` is for exception handlers, which callframe leaves out");
        return Diagnostic::new(head.span(), message);
    }
    let error = Diagnostic::unknown("instruction", head.token, forms::mnemonics());
    match name.get(..4) {
        _ if lacks_colon(rest) => error.help("if this is a label, put a `:` after it"),
        _ if lacks_dot(head) => error.help(format!("did you mean `.{name}`?")),
        Some("c.gt" | "c.ge") => error.help("swap the operands, and use `c.lt` or `c.le`"),
        Some("c.ne") => error.help("compare with `c.eq`, and branch with `bc1f`"),
        _ if error.help.is_some() => error,
        _ if rest.is_empty() => {
            error.help("a label needs a `:` after it, and a comment a `#` before")
        }
        _ => error.help("a comment starts with `#`, and a macro must be defined above its use"),
    }
}

fn lacks_colon(rest: &[Lexeme]) -> bool {
    rest.first().is_some_and(|&next| {
        Directive::named(next).is_some() || forms::of(next.token.text).is_some()
    })
}

fn lacks_dot(head: Lexeme) -> bool {
    use Directive::*;
    matches!(
        head.token.text.parse(),
        Ok(Text | Data | Byte | Half | Word | Float | Double | Ascii | Asciiz | Space | Globl)
    )
}
