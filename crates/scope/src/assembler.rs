//! Source text to instructions. A line is `[number] [label:] mnemonic [operand [operand]]`.
//!
//! The first pass reads every line; the second fills in the targets of jumps and calls.

use std::collections::HashMap;

use library::{Library, Model};
use machine::{Address, Assembled, Listing, Options, Symbol, SymbolKind, Word};
use strum::VariantNames;
use syntax::{Case, Diagnostic, Diagnostics, Sources, Span, Symbols, Token, parse_integer, text};

use crate::instruction::{Instruction, Opcode, Operand};
use crate::program::Program;

const MOST_INSTRUCTIONS: usize = 1_000_000;
const MOST_LABELS: usize = 1_000_000;

pub fn assemble(sources: &mut Sources, options: &Options) -> Assembled {
    let mut assembler = Assembler::new(options.given);
    for line in sources.ids().flat_map(|file| sources.lines(file)) {
        let outcome = assembler.line(line.before_comment(&["//", ";"]));
        assembler.errors.keep(outcome);
        if assembler.errors.is_full() {
            return Err(assembler.errors.finish().err().unwrap_or_default());
        }
        if assembler.code.len() > MOST_INSTRUCTIONS || assembler.label_count > MOST_LABELS {
            let message = "the program is over the limit of a million instructions or labels";
            return Err(vec![Diagnostic::new(line.span, message)]);
        }
    }
    Ok(Box::new(assembler.finish(options)?))
}

struct Assembler<'a> {
    code: Vec<Instruction>,
    statements: Vec<Span>,
    mnemonics: Vec<Span>,
    labels: Symbols<'a, Address>,
    label_count: usize,
    /// The number printed before each instruction.
    numbers: Vec<Option<Word>>,
    /// Each jump or call, and its target as written.
    targets: Vec<(usize, Token<'a>)>,
    errors: Diagnostics,
}

impl<'a> Assembler<'a> {
    fn new(given: usize) -> Self {
        Self {
            code: Vec::new(),
            statements: Vec::new(),
            mnemonics: Vec::new(),
            labels: Symbols::with_given(Case::Matters, given),
            label_count: 0,
            numbers: Vec::new(),
            targets: Vec::new(),
            errors: Diagnostics::default(),
        }
    }

    fn line(&mut self, line: Token<'a>) -> Result<(), Diagnostic> {
        let (mut rest, mut number) = (line.trim(), None);
        while !rest.text.is_empty() && !self.errors.is_full() && self.label_count <= MOST_LABELS {
            let (word, after) = rest.split_while(|c| c != ':' && !text::is_blank(c));
            let has_colon = after.text.starts_with(':');
            if number.is_none() && word.text.starts_with(|c: char| c.is_ascii_digit()) {
                number = self.errors.keep(integer(word));
            } else if has_colon {
                let outcome = self.label(word);
                self.errors.keep(outcome);
            } else {
                // A faulty line keeps its place, so that the indices after it stay right.
                self.code.push(Instruction { opcode: Opcode::End, operands: [0; 2] });
                self.statements.push(rest.span);
                self.mnemonics.push(word.span);
                self.numbers.push(number);
                return self.instruction(word, after);
            }
            rest = after.split_at(has_colon.into()).1.trim();
        }
        Ok(())
    }

    fn label(&mut self, name: Token<'a>) -> Result<(), Diagnostic> {
        let is_part = |c| text::latin1(c).is_alphanumeric() || "_.$".contains(c);
        if !name.text.chars().all(is_part) || !name.text.starts_with(|c: char| !c.is_ascii_digit())
        {
            let message = format!("`{}:` is not a label", text::excerpt(name.text, 40));
            return Err(Diagnostic::new(name.span, message)
                .help("use letters, digits and `_`, and do not start with a digit"));
        }
        self.label_count += 1;
        self.labels.define(name, self.code.len() as Address)
    }

    fn instruction(&mut self, mnemonic: Token<'a>, rest: Token<'a>) -> Result<(), Diagnostic> {
        let opcode: Opcode = mnemonic.text.parse().map_err(|_| unknown(mnemonic, rest))?;
        let index = self.code.len() - 1;
        let (mut words, mut operands) = (rest.words(text::is_blank), [0; 2]);
        for (position, operand) in operands.iter_mut().enumerate() {
            match (opcode.operands().get(position), words.next()) {
                (Some(Operand::Target), Some(word)) => self.targets.push((index, word)),
                (Some(Operand::Target), None) => {
                    return Err(Diagnostic::new(
                        mnemonic.span,
                        format!("`{opcode}` has no target"),
                    )
                    .help("give it a label, or the index of an instruction"));
                }
                (Some(Operand::Count), Some(word)) if integer(word)? < 0 => {
                    let message = format!("the count of `{opcode}` cannot be negative");
                    return Err(Diagnostic::new(word.span, message));
                }
                (Some(_), Some(word)) if opcode == Opcode::PutStack && is_name(word) => {
                    self.targets.push((index, word));
                }
                (Some(_), Some(word)) => *operand = integer(word)?,
                // Every instruction has room for two operands, so spelling out a zero is harmless.
                (None, Some(word)) if integer(word) != Ok(0) => return Err(extra(opcode, word)),
                _ => {}
            }
        }
        self.code[index] = Instruction { opcode, operands };
        words.next().map_or(Ok(()), |word| Err(extra(opcode, word)))
    }

    /// `numbered` gives the instruction that each printed number stands before. Numbers count from
    /// the instruction at `start`.
    fn target(
        &self,
        word: Token,
        start: Word,
        numbered: &HashMap<Word, usize>,
    ) -> Result<Word, Diagnostic> {
        if is_name(word) {
            return Ok(*self.labels.resolve("label", word)? as Word);
        }
        let written = integer(word)?;
        let target = if written < 0 { written } else { written.saturating_add(start) };
        let agrees = self.numbers.get(target as usize) == Some(&Some(target));
        let Some(&printed) = numbered.get(&target).filter(|_| !agrees) else {
            return Ok(target);
        };
        let index = printed - start as usize;
        let message = format!(
            "a target is an instruction's index, but the line numbered {written} has index {index}"
        );
        let mut error = Diagnostic::new(word.span, message)
            .label(self.statements[printed], format!("this is numbered {written}"))
            .help("number the instructions from 0 without gaps, or jump to a label");
        if let Some(&indexed) = self.statements.get(target as usize) {
            error = error.label(indexed, format!("this has index {written}"));
        }
        Err(error)
    }

    fn finish(mut self, options: &Options) -> Result<Program, Vec<Diagnostic>> {
        // Compiled C may come first, and the indices in the files after it know nothing of that.
        let is_compiled = |span: &&Span| Some(span.file) == options.compiled_file;
        let start = self.statements.iter().take_while(is_compiled).count() as Word;
        self.numbers.iter_mut().flatten().for_each(|number| *number = number.wrapping_add(start));
        let misnumbered = self.numbers.iter().enumerate().filter_map(|(index, &number)| {
            Some((number.filter(|&number| number as usize != index)?, index))
        });
        let numbered = misnumbered.collect();
        for &(index, word) in &self.targets {
            if self.errors.is_full() {
                break;
            }
            let target = self.target(word, start, &numbered);
            self.code[index].operands[0] = self.errors.keep(target).unwrap_or(0);
        }
        self.errors.finish()?;

        let listed = |(instruction, span): (&Instruction, Span)| machine::Instruction {
            span: Some(span),
            flow: instruction.flow(),
        };
        let symbol = |&(name, index): &(Token, Address)| Symbol {
            name: name.text.into(),
            kind: SymbolKind::Code,
            value: index.into(),
            ty: None,
            span: name.span,
        };
        let listing = Listing {
            end: self.code.len() as Address,
            instructions: self.code.iter().zip(self.statements).map(listed).collect(),
            symbols: self.labels.iter().map(symbol).collect(),
            mnemonics: self.mnemonics,
            ..Listing::default()
        };
        Ok(Program::new(self.code, listing, Library::for_program(Model::words(32, 4), options)))
    }
}

fn is_name(word: Token) -> bool {
    word.text.starts_with(|c| text::latin1(c).is_alphabetic() || "_.$".contains(c))
}

fn integer(word: Token) -> Result<Word, Diagnostic> {
    let shown = || text::excerpt(word.text, 40);
    let is_bit_pattern = word.text.starts_with("0x") || word.text.starts_with("0X");
    let most = if is_bit_pattern { u32::MAX.into() } else { Word::MAX.into() };
    match parse_integer(word.text) {
        Some(value) if (Word::MIN.into()..=most).contains(&value) => Ok(value as Word),
        Some(_) => Err(Diagnostic::new(word.span, format!("`{}` does not fit a word", shown()))
            .note(format!("a word holds {} to {}", Word::MIN, Word::MAX))),
        None => Err(Diagnostic::typographic(word).unwrap_or_else(|| {
            Diagnostic::new(word.span, format!("`{}` is not a number", shown()))
                .help("write numbers as `12`, `-3` or `0x1F`, with only blanks between them")
        })),
    }
}

fn unknown(mnemonic: Token, rest: Token) -> Diagnostic {
    let error = Diagnostic::unknown("instruction", mnemonic, Opcode::VARIANTS);
    let next = rest.words(text::is_blank).next();
    if mnemonic.text.starts_with('#') {
        error.help("a comment starts with `//` or `;`")
    } else if next.is_some_and(|word| word.text.parse::<Opcode>().is_ok()) {
        error.help("if this is a label, put a `:` after it")
    } else {
        error
    }
}

fn extra(opcode: Opcode, word: Token) -> Diagnostic {
    let form: String = opcode.operands().iter().map(|operand| format!(" {operand}")).collect();
    let takes = match opcode.operands().len() {
        0 => "no operands".into(),
        count => text::count(count as u32, "operand"),
    };
    Diagnostic::new(word.span, format!("`{opcode}` takes {takes}"))
        .help(format!("write `{opcode}{form}`; to give it a value, `put_stack` that first"))
}
