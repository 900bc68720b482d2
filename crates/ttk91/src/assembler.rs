//! Source text to words. The first pass reads every line; the second lays out the data and fills
//! in the symbols.

mod names;
mod operands;
mod statement;

use std::collections::HashSet;

use machine::{Flow, Word};
use syntax::{Diagnostic, Diagnostics, FileId, Sources, Span, Token, parse_integer, text};

use crate::convention::WORDS;
use crate::image::{Image, Statement};
use crate::instruction::{Device, Instruction, Opcode};
use names::{Meaning, Names, too_large};
use statement::{Body, Directive, Line, is_separator};

pub const MOST_NAMES: usize = 250_000;

pub fn assemble(sources: &Sources, given: usize) -> Result<Image, Vec<Diagnostic>> {
    let mut assembler = Assembler { names: Names::new(given), ..Assembler::default() };
    for line in sources.ids().flat_map(|file| sources.lines(file)) {
        assembler.line(line.before_comment(&[";"]));
        if assembler.code.len() > WORDS {
            return Err(vec![too_large(line.span, "this instruction")]);
        }
        if assembler.names.count() > MOST_NAMES {
            return Err(vec![too_many_names(line.span)]);
        }
        if assembler.errors.is_full() {
            return Err(assembler.errors.finish().err().unwrap_or_default());
        }
    }
    assembler.finish()
}

#[derive(Default)]
struct Assembler<'a> {
    /// Each instruction, and the symbol that its address field waits for.
    code: Vec<(Instruction, Option<Token<'a>>)>,
    /// Labels that stand alone on a line, and how many instructions come before each.
    lone_labels: Vec<(Token<'a>, usize)>,
    image: Image,
    names: Names<'a>,
    errors: Diagnostics,
    warnings: Diagnostics,
}

impl<'a> Assembler<'a> {
    fn line(&mut self, text: Token<'a>) {
        let Line { name, body } = Line::split(text);
        let body = self.errors.keep(body);
        // A faulty line still defines its name, so that one mistake gives one error.
        let meaning = match body {
            Some(Body::Directive { directive: Directive::Def, name, value }) => {
                let outcome = self.file(name, value);
                self.errors.keep(outcome);
                return;
            }
            Some(Body::Directive { directive, name, value }) => {
                self.errors.keep(meaning(directive, name, value)).unwrap_or(Meaning::Constant(0))
            }
            _ => Meaning::Label(self.code.len() as Word),
        };
        if let Some(name) = name {
            let outcome = self.names.define(name, meaning, &mut self.warnings);
            if self.errors.keep(outcome).is_some() && matches!(body, Some(Body::Empty)) {
                self.lone_labels.push((name, self.code.len()));
            }
        }
        if let Some(Body::Instruction { opcode, mnemonic, operands }) = body {
            self.instruction(opcode, mnemonic, operands);
        }
    }

    fn instruction(&mut self, opcode: Opcode, mnemonic: Token<'a>, operands: Token<'a>) {
        let parsed = operands::parse(opcode, mnemonic, operands, &mut self.warnings);
        let (instruction, symbol) = self.errors.keep(parsed).unwrap_or((Instruction::HALT, None));
        let span = mnemonic.span.to(operands.span);
        self.image.statements.push(Statement { span, symbol: None });
        self.image.mnemonics.push(mnemonic.span);
        self.code.push((instruction, symbol));
        if let Some(symbol) = symbol {
            self.names.mention(symbol);
        }
    }

    fn file(&mut self, name: Token, path: Token) -> Result<(), Diagnostic> {
        let file = match name.text.parse() {
            _ if path.text.is_empty() => return Err(no_value(Directive::Def, name)),
            Ok(Device::Stdin) => &mut self.image.paths.stdin,
            Ok(Device::Stdout) => &mut self.image.paths.stdout,
            _ => {
                return Err(Diagnostic::new(name.span, "only STDIN and STDOUT can have a `DEF`")
                    .help("`DEF` names a file; `EQU` names a number"));
            }
        };
        *file = Some(path.text.into());
        Ok(())
    }

    /// A word alone on a line that nothing refers to was meant for an instruction, if it is one
    /// elsewhere, or if the code would run off its end there.
    fn refuse_false_labels(&mut self) {
        let symbols = self.code.iter().filter_map(|(_, symbol)| *symbol);
        let used: HashSet<_> = symbols.map(|symbol| symbol.text.to_lowercase()).collect();
        let last =
            self.image.words[..self.code.len()].last().and_then(|&it| Instruction::decode(it));
        let runs_on = last.is_some_and(|last| last.flow() == Flow::Next);
        for &(word, position) in &self.lone_labels {
            let is_last = runs_on && position == self.code.len();
            if (is_last || statement::is_foreign(word)) && !used.contains(&word.text.to_lowercase())
            {
                self.errors.push(statement::unknown(word));
            }
        }
    }

    fn finish(mut self) -> Result<Image, Vec<Diagnostic>> {
        if self.code.is_empty() && self.errors.is_empty() {
            let start = Span { file: FileId(0), start: 0, end: 0 };
            return Err(vec![
                Diagnostic::new(start, "the program has no instructions")
                    .help("the shortest program is `SVC SP, =HALT`"),
            ]);
        }
        let image = &mut self.image;
        image.words = vec![0; self.code.len()];
        let laid_out = self.names.lay_out(image);
        self.errors.keep(laid_out);
        for (address, &(mut instruction, symbol)) in self.code.iter().enumerate() {
            if let Some(name) = symbol.filter(|_| !self.errors.is_full())
                && let Some(found) = self.errors.keep(self.names.resolve(name, &image.symbols))
            {
                (instruction.address, image.statements[address].symbol) = found;
            }
            image.words[address] = instruction.encode();
        }
        if !self.lone_labels.is_empty() {
            self.refuse_false_labels();
        }
        self.errors.finish()?;
        self.image.warnings = self.warnings.finish().err().unwrap_or_default();
        Ok(self.image)
    }
}

/// What `DC`, `DS` or `EQU` makes of its name.
fn meaning(directive: Directive, name: Token, value: Token) -> Result<Meaning, Diagnostic> {
    let mut words = value.words(is_separator);
    let first = words.next().ok_or_else(|| no_value(directive, name))?;
    let Some(number) = parse_integer(first.text) else {
        let message = format!("`{}` is not a number", text::excerpt(first.text, 40));
        let help = format!("`{directive}` takes one number, such as `-3`: no symbol, sum or text");
        return Err(Diagnostic::typographic(first)
            .unwrap_or_else(|| Diagnostic::new(first.span, message).help(help)));
    };
    if let Some(second) = words.next() {
        return Err(Diagnostic::new(second.span, format!("`{directive}` takes one number"))
            .help("give each word a `DC` line and a name of its own; a comment starts with `;`"));
    }
    let is_bit_pattern = first.text.starts_with("0x") || first.text.starts_with("0X");
    let most = if is_bit_pattern { u32::MAX.into() } else { Word::MAX.into() };
    match directive {
        Directive::Ds if number < 1 => {
            Err(Diagnostic::new(first.span, "`DS` must reserve at least 1 word"))
        }
        Directive::Ds if number > WORDS as i64 => Err(too_large(first.span, "this")),
        Directive::Ds => Ok(Meaning::Data { first: 0, words: number as usize }),
        _ if !(Word::MIN.into()..=most).contains(&number) => {
            let message = format!("`{}` does not fit a word", text::excerpt(first.text, 40));
            Err(Diagnostic::new(first.span, message).note(format!(
                "a word holds {} to {}",
                Word::MIN,
                Word::MAX
            )))
        }
        Directive::Dc => Ok(Meaning::Data { first: number as Word, words: 1 }),
        _ => Ok(Meaning::Constant(number as Word)),
    }
}

fn no_value(directive: Directive, name: Token) -> Diagnostic {
    let value = if directive == Directive::Def { "numbers.txt" } else { "1" };
    Diagnostic::new(name.span, format!("`{directive}` has no value"))
        .help(format!("write it as in `{} {directive} {value}`", text::excerpt(name.text, 40)))
}

pub fn too_many_names(span: Span) -> Diagnostic {
    Diagnostic::new(span, format!("the program is over the limit of {MOST_NAMES} names"))
}
