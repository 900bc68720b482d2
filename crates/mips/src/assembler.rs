//! Source text to instruction words and data, in the syntax of both MARS and SPIM.
//!
//! The `reader` resolves includes, `.eqv` and macros, and hands over plain statements. Each one is
//! laid out in the `image` at once; the places that name a label are filled in at the end.

mod directive;
mod expansion;
mod forms;
mod image;
mod includes;
mod labels;
mod lexer;
mod literal;
mod macros;
mod mnemonic;
mod operand;
mod pseudo;
mod reader;

use std::sync::Arc;

use directive::Directive;
use image::{Image, Segment};
use includes::Included;
use labels::Labels;
use lexer::Lexeme;
use machine::{Assembled, Listing, Options, SymbolKind};
use operand::{Operand, Parser};
use reader::Reader;
use syntax::{Diagnostic, Diagnostics, Sources, Span};

use crate::Cpu;
use crate::dialect::Dialect;
use crate::memory::Memory;
use crate::program::{Executable, flows};
use crate::service::Services;
use crate::text::{TEXT_START, Text};

pub fn assemble(sources: &mut Sources, options: &Options) -> Assembled {
    let included = Included::open(sources, options.includes);
    let mut assembler = Assembler {
        dialect: options.dialect.and_then(|name| name.parse().ok()),
        ..Assembler::default()
    };
    let mut reader = Reader::new(sources, &included, &mut assembler);
    if included.units().try_for_each(|file| reader.unit(file)).is_continue() {
        assembler.link();
    }
    Ok(Box::new(assembler.finish()?))
}

#[derive(Default)]
struct Assembler<'a> {
    dialect: Option<Dialect>,
    image: Image<'a>,
    labels: Labels<'a>,
    /// The directive that a line of bare values continues.
    last_data: Option<Directive>,
    /// Set by `.align 0`.
    is_packed: bool,
    /// The `.ktext` or `.kdata` that is in force. Templates leave such segments empty, which is fine.
    kernel: Option<Lexeme<'a>>,
    mnemonics: Vec<Span>,
    warnings: Vec<Diagnostic>,
    errors: Diagnostics,
}

impl<'a> Assembler<'a> {
    fn label(&mut self, name: Lexeme<'a>) -> Result<(), Diagnostic> {
        let kind = match self.image.segment {
            Segment::Text => SymbolKind::Code,
            Segment::Data => SymbolKind::Data,
        };
        self.labels.define(name, kind, self.image.address().into())
    }

    fn constant(&mut self, name: Lexeme<'a>, value: &[Lexeme<'a>]) -> Result<(), Diagnostic> {
        let value = operand::sole(name, &self.operands(value)?)?.constant()?;
        self.labels.define(name, SymbolKind::Constant, value.into())
    }

    /// Takes a statement without its labels. It is not empty.
    fn statement(&mut self, statement: &[Lexeme<'a>]) -> Result<(), Diagnostic> {
        let (head, rest) = (statement[0], &statement[1..]);
        if rest.first().is_some_and(|next| next.is('=')) {
            return self.constant(head, &rest[1..]);
        }
        let directive = Directive::named(head);
        if let Some(kernel) = self.kernel.take_if(|_| directive.is_none_or(Directive::is_content)) {
            let problem = "is for exception handlers, which callframe leaves out";
            let error = Diagnostic::new(kernel.span(), format!("`{}` {problem}", kernel.shown()));
            let help = "remove the handler: a fault stops the program, and is explained";
            self.errors.push(error.help(help));
        }
        if let Some(directive) = directive {
            return self.directive(directive, head, rest);
        }
        match (forms::of(head.token.text), self.image.segment) {
            (Some(forms), Segment::Text) => {
                self.mnemonics.push(head.span());
                let operands = self.operands(rest)?;
                forms::choose(forms, head, &operands)?.expand(&mut self.image, &operands);
                Ok(())
            }
            (Some(_), Segment::Data) if !self.labels.is_defined(head) => {
                Err(Diagnostic::new(head.span(), "this instruction is in the data segment")
                    .help("put `.text` before the code"))
            }
            (_, Segment::Data) if mnemonic::may_be_value(head, rest) => {
                self.directive(self.last_data.unwrap_or(Directive::Word), head, statement)
            }
            // MARS warns of a directive that it does not know, and goes on.
            _ if self.dialect == Some(Dialect::Mars) && head.token.text.starts_with('.') => {
                if self.warnings.len() < Diagnostics::LIMIT {
                    self.warnings.push(mnemonic::unknown(head, rest).note("its line is ignored"));
                }
                Ok(())
            }
            _ => Err(mnemonic::unknown(head, rest)),
        }
    }

    fn operands(&self, lexemes: &[Lexeme<'a>]) -> Result<Vec<Operand<'a>>, Diagnostic> {
        self.parser(lexemes).collect()
    }

    fn parser<'p>(&'p self, lexemes: &'p [Lexeme<'a>]) -> Parser<'p, 'a> {
        Parser::new(lexemes, &self.labels, self.dialect)
    }

    fn link(&mut self) {
        self.labels.export(&mut self.errors);
        // A wrong label in a macro fails at each use, and is still one error.
        let failures = self.image.link(&self.labels).take(4 * Diagnostics::LIMIT);
        failures.for_each(|error| self.errors.push(error));
    }

    fn finish(self) -> Result<Executable, Vec<Diagnostic>> {
        self.errors.finish()?;
        let text = Arc::new(Text::new(self.image.words()));
        let symbols = self.labels.symbols();
        let mut is_labelled = vec![false; text.words.len() + 1];
        for label in symbols.iter().filter(|symbol| symbol.kind == SymbolKind::Code) {
            is_labelled[Text::index(label.value as u32)] = true;
        }
        let instructions = (flows(&text, |index| is_labelled[index]).zip(&self.image.statements))
            .map(|(flow, &span)| machine::Instruction { span: Some(span), flow })
            .collect();
        let listing = Listing {
            origin: TEXT_START,
            stride_bits: 2,
            end: Text::address(text.words.len()),
            instructions,
            symbols,
            data: self.image.data_range(),
            mnemonics: self.mnemonics,
        };
        let start = Cpu::new(
            Memory::new(Arc::clone(&text), &self.image.data),
            Services::new(self.dialect, self.image.heap_start()),
            self.labels.main().unwrap_or(TEXT_START),
        );
        Ok(Executable { listing, text, start, warnings: self.warnings })
    }
}

/// Adds the user's own line to an error that lies in the body of a macro.
fn in_statement(error: Diagnostic, statement: Span) -> Diagnostic {
    let is_inside = |span: Span| {
        span.file == statement.file && (statement.start..=statement.end).contains(&span.start)
    };
    match error.span().is_some_and(is_inside) {
        true => error,
        false => error.label(statement, "in this use of a macro"),
    }
}
