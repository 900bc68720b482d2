//! The preprocessor. Directives are obeyed line by line, and the text between two of them has its
//! macros expanded in one go.

mod condition;
mod macros;
mod predefined;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use convention::Layout;
use syntax::{Diagnostic, Diagnostics, FileId, Source, Sources, Span, text};

use crate::limits::{self, MAX_INCLUDE_DEPTH};
use crate::token::{self, Kind, Token};
use macros::{Macros, Numbering};

/// Finds the file that an `#include` names, given the name of the file that it stands in.
pub type Includes<'i> = &'i mut dyn FnMut(&str, &str) -> Option<Source>;

pub struct Preprocessor<'p> {
    sources: &'p mut Sources,
    includes: Includes<'p>,
    warnings: &'p mut Diagnostics,
    macros: Macros,
    /// Each file is split into tokens once, however often it is included.
    lexed: HashMap<FileId, Rc<[Token]>>,
    /// The files that have said `#pragma once`.
    once: HashSet<FileId>,
    depth: u32,
    output: Vec<Token>,
}

/// An `#if` whose `#endif` is still to come.
struct Conditional {
    span: Span,
    is_active: bool,
    /// A branch has been taken, or the whole is skipped.
    is_settled: bool,
    has_else: bool,
}

/// What an `#include` asks for.
struct Header {
    name: String,
    /// It stands in `<>`.
    is_standard: bool,
    span: Span,
}

const DIRECTIVES: [&str; 13] = [
    "include", "define", "undef", "if", "ifdef", "ifndef", "elif", "else", "endif", "line",
    "error", "warning", "pragma",
];

/// The first error ends the work, since what follows a missing header or macro is all errors.
impl<'p> Preprocessor<'p> {
    pub fn new(
        sources: &'p mut Sources,
        includes: Includes<'p>,
        warnings: &'p mut Diagnostics,
        layout: Layout,
    ) -> Self {
        let (macros, lexed, once) = (Macros::new(layout), HashMap::new(), HashSet::new());
        Self { sources, includes, warnings, macros, lexed, once, depth: 0, output: Vec::new() }
    }

    /// Reads a standard header, as if the file included it.
    pub fn standard_header(&mut self, name: &str) -> Result<(), Diagnostic> {
        match self.find_standard(name) {
            Some(file) => self.file(file),
            None => Err(Diagnostic::unplaced(format!("there is no header `<{name}>`"))),
        }
    }

    /// The tokens of the file, of which the last is [`Kind::End`].
    pub fn run(mut self, file: FileId) -> Result<Vec<Token>, Diagnostic> {
        self.file(file)?;
        let end = self.sources.file(file).text().trim_end().len() as u32;
        self.output.push(Token::new(Kind::End, "", Span { file, start: end, end }));
        Ok(self.output)
    }

    fn file(&mut self, file: FileId) -> Result<(), Diagnostic> {
        let text = self.sources.file(file).text();
        let tokens =
            self.lexed.entry(file).or_insert_with(|| token::lex(text, file).into()).clone();
        let outer = std::mem::take(&mut self.macros.numbering);
        let mut open: Vec<Conditional> = Vec::new();
        let mut rest = &tokens[..];
        while let Some(first) = rest.first() {
            let is_directive = first.is("#");
            let ends = |token: &Token| token.starts_line && (is_directive || token.is("#"));
            let length = rest[1..].iter().position(ends).map_or(rest.len(), |index| index + 1);
            let piece;
            (piece, rest) = rest.split_at(length);
            self.macros.spend(piece, first.span)?;
            let is_active = open.last().is_none_or(|inner| inner.is_active);
            if let Some(comment) = piece.last().filter(|last| last.text.starts_with("/*")) {
                return Err(comment.flaw());
            }
            match piece {
                [_, name, operands @ ..] if is_directive => {
                    let is_conditional = self.conditional(name, operands, &mut open)?;
                    if !is_conditional && is_active {
                        self.directive(name, operands)?;
                    }
                }
                _ if is_active && !is_directive => {
                    let expanded = self.macros.expand(piece, self.sources)?;
                    self.output.extend(expanded);
                }
                _ => {}
            }
        }
        self.macros.numbering = outer;
        match open.pop() {
            Some(unclosed) => Err(Diagnostic::new(unclosed.span, "this has no `#endif`")),
            None => Ok(()),
        }
    }

    /// Obeys `#if` and its kin, and says whether the directive was one of them.
    fn conditional(
        &mut self,
        name: &Token,
        operands: &[Token],
        open: &mut Vec<Conditional>,
    ) -> Result<bool, Diagnostic> {
        match &*name.text {
            "if" | "ifdef" | "ifndef" => {
                let is_skipped = open.last().is_some_and(|outer| !outer.is_active);
                let is_active = !is_skipped && self.holds(name, operands)?;
                let is_settled = is_active || is_skipped;
                open.push(Conditional { span: name.span, is_active, is_settled, has_else: false });
            }
            "elif" | "else" | "endif" => {
                let problem = |what| Diagnostic::new(name.span, format!("`#{}` {what}", name.text));
                let mut inner = open.pop().ok_or_else(|| problem("has no `#if` before it"))?;
                if name.is("endif") {
                    return Ok(true);
                }
                if inner.has_else {
                    return Err(problem("cannot follow `#else`"));
                }
                inner.has_else = name.is("else");
                inner.is_active = !inner.is_settled && self.holds(name, operands)?;
                inner.is_settled |= inner.is_active;
                open.push(inner);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn holds(&mut self, name: &Token, operands: &[Token]) -> Result<bool, Diagnostic> {
        match &*name.text {
            "else" => Ok(true),
            "ifdef" => Ok(self.macros.is_defined(&macro_name(name, operands)?.text)),
            "ifndef" => Ok(!self.macros.is_defined(&macro_name(name, operands)?.text)),
            _ => {
                let operands = self.look_for_headers(operands)?;
                condition::holds(self.macros.expand_condition(&operands, self.sources)?, name.span)
            }
        }
    }

    /// Puts 1 or 0 for each `__has_include(header)`.
    fn look_for_headers(&mut self, mut rest: &[Token]) -> Result<Vec<Token>, Diagnostic> {
        let mut answered = Vec::new();
        while let [first, after @ ..] = rest {
            rest = after;
            if first.is("__has_include")
                && after.first().is_some_and(|next| next.is("("))
                && let Some(end) = after.iter().position(|token| token.is(")"))
            {
                let header = self.header(first, &after[1..end])?;
                let answer = if self.find(&header).is_some() { "1" } else { "0" };
                answered.push(Token::new(Kind::Number, answer, first.span));
                rest = &after[end + 1..];
            } else {
                answered.push(first.clone());
            }
        }
        Ok(answered)
    }

    fn directive(&mut self, name: &Token, operands: &[Token]) -> Result<(), Diagnostic> {
        let said = || {
            let words = text::excerpt(&macros::spell(operands), 200);
            Diagnostic::new(name.span, format!("#{} {words}", name.text))
        };
        match &*name.text {
            "include" => self.include(name, operands)?,
            "define" => {
                let defined = macro_name(name, operands)?;
                if let Some(warning) = self.macros.define(defined, &operands[1..])? {
                    self.warnings.push(warning);
                }
            }
            "undef" => self.macros.undefine(&macro_name(name, operands)?.text),
            "line" => self.renumber(name, operands)?,
            // What another preprocessor leaves behind.
            _ if name.kind == Kind::Number => {
                self.renumber(name, &[std::slice::from_ref(name), operands].concat())?;
            }
            "error" => return Err(said()),
            "warning" => self.warnings.push(said()),
            "pragma" => self.pragma(operands)?,
            _ => {
                let word = syntax::Token { text: &name.text, span: name.span };
                return Err(Diagnostic::unknown("directive", word, DIRECTIVES));
            }
        }
        Ok(())
    }

    fn header(&mut self, directive: &Token, operands: &[Token]) -> Result<Header, Diagnostic> {
        let span = operands
            .iter()
            .fold(operands.first().unwrap_or(directive).span, |all, token| all.to(token.span));
        let spelling = match operands.first() {
            Some(first) if first.kind == Kind::Word => {
                macros::spell(&self.macros.expand(operands, self.sources)?)
            }
            _ => macros::spell(operands),
        };
        let between =
            |opening, closing| Some(spelling.strip_prefix(opening)?.split_once(closing)?.0);
        match between('<', '>').or(between('"', '"')) {
            Some(name) => {
                Ok(Header { name: name.into(), is_standard: spelling.starts_with('<'), span })
            }
            None => Err(Diagnostic::new(span, "`#include` needs `<name.h>` or `\"name.h\"`")),
        }
    }

    fn include(&mut self, directive: &Token, operands: &[Token]) -> Result<(), Diagnostic> {
        let header = self.header(directive, operands)?;
        let file = self.find(&header).ok_or_else(|| missing_header(&header))?;
        if self.once.contains(&file) {
            return Ok(());
        }
        if self.depth == MAX_INCLUDE_DEPTH {
            let message = format!("files include each other more than {MAX_INCLUDE_DEPTH} deep");
            let help = "start the header with `#pragma once`";
            return Err(Diagnostic::new(header.span, message).help(help));
        }
        self.depth += 1;
        self.file(file)?;
        self.depth -= 1;
        Ok(())
    }

    fn find(&mut self, header: &Header) -> Option<FileId> {
        let own = if header.is_standard { None } else { self.find_own(&header.name, header.span) };
        own.or_else(|| self.find_standard(&header.name))
    }

    fn find_own(&mut self, name: &str, from: Span) -> Option<FileId> {
        let source = (self.includes)(self.sources.file(from.file).name(), name)?;
        Some(self.known(source.name()).unwrap_or_else(|| self.sources.add(source)))
    }

    fn find_standard(&mut self, name: &str) -> Option<FileId> {
        let (text, name) = (library::header(name)?, format!("<{name}>"));
        Some(self.known(&name).unwrap_or_else(|| self.sources.add(Source::new(name, text))))
    }

    fn known(&self, name: &str) -> Option<FileId> {
        self.sources.ids().find(|&id| self.sources.file(id).name() == name)
    }

    /// `#line` changes what `__LINE__` and `__FILE__` give. Messages keep the true place.
    fn renumber(&mut self, directive: &Token, operands: &[Token]) -> Result<(), Diagnostic> {
        let operands = self.macros.expand(operands, self.sources)?;
        let Some(next) = operands.first().and_then(|number| number.text.parse::<u32>().ok()) else {
            return Err(Diagnostic::new(directive.span, "`#line` needs a number"));
        };
        let shift = i64::from(next) - 1 - self.sources.line_number(directive.span) as i64;
        let file = operands.get(1).cloned().or(self.macros.numbering.file.take());
        self.macros.numbering = Numbering { shift, file };
        Ok(())
    }

    fn pragma(&mut self, operands: &[Token]) -> Result<(), Diagnostic> {
        match operands {
            [word] if word.is("once") => _ = self.once.insert(word.span.file),
            [word, ..] if word.is("pack") => {
                return Err(limits::lacks(word.span, "packed structs"));
            }
            [word, _, name, _] if word.is("push_macro") => self.macros.save(name),
            [word, _, name, _] if word.is("pop_macro") => self.macros.restore(name),
            _ => {}
        }
        Ok(())
    }
}

fn macro_name<'t>(directive: &Token, operands: &'t [Token]) -> Result<&'t Token, Diagnostic> {
    match operands.first() {
        Some(name) if name.kind == Kind::Word && !name.is("defined") => Ok(name),
        other => {
            let message = format!("`#{}` needs the name of a macro", directive.text);
            Err(Diagnostic::new(other.unwrap_or(directive).span, message))
        }
    }
}

fn missing_header(header: &Header) -> Diagnostic {
    let &Header { ref name, is_standard, span } = header;
    let shown = text::excerpt(name, 80);
    if let Some(feature) = limits::missing_feature(name) {
        return limits::lacks(span, &format!("{feature} (`<{shown}>`)"));
    }
    if !is_standard {
        return Diagnostic::new(span, format!("cannot find the file `{shown}`"))
            .help("it must lie in or below the source's folder; `--files DIR` allows another");
    }
    let common = ["stdio.h", "stdlib.h", "string.h", "math.h", "ctype.h", "stdbool.h", "limits.h"];
    let help = match syntax::closest(name, common) {
        Some(meant) => format!("did you mean `<{meant}>`?"),
        None => format!("a file of your own is included as `\"{shown}\"`"),
    };
    Diagnostic::new(span, format!("there is no header `<{shown}>` here")).help(help)
}
