//! Titokone's `.b91` object files: text, with one item a line.

use std::collections::HashSet;
use std::fmt::Write;

use machine::{Flow, Symbol, SymbolKind, Word};
use syntax::{Case, Diagnostic, FileId, Source, Sources, Span, Token, parse_integer, text};

use crate::assembler::{MOST_NAMES, too_many_names};
use crate::convention::WORDS;
use crate::image::{Image, Statement};
use crate::instruction::{Device, Instruction, predefined};

const START: &str = "___b91___";
const CODE: &str = "___code___";
const DATA: &str = "___data___";
const SYMBOLS: &str = "___symboltable___";
const END: &str = "___end___";

pub fn write(image: &Image, symbols: &[Symbol]) -> String {
    let Image { words, statements, predefined, paths, .. } = image;
    let mut text = format!("{START}\n");
    let mut line = |item: std::fmt::Arguments| _ = writeln!(text, "{item}");
    for (heading, area) in [(CODE, 0..statements.len()), (DATA, statements.len()..words.len())] {
        line(format_args!("{heading}\n{} {}", area.start, area.end - 1));
        words[area].iter().for_each(|word| line(format_args!("{word}")));
    }
    line(format_args!("{SYMBOLS}"));
    let defined = symbols.iter().map(|symbol| (&symbol.name, symbol.value as Word));
    for (name, value) in defined.chain(predefined.iter().map(|(name, value)| (name, *value))) {
        line(format_args!("{} {value}", Case::Ignored.fold(name)));
    }
    for (name, path) in [("stdin", &paths.stdin), ("stdout", &paths.stdout)] {
        path.iter().for_each(|path| line(format_args!("{name} {path}")));
    }
    line(format_args!("{END}"));
    text
}

pub fn is_object(source: &Source) -> bool {
    let first_word = source.text().split(text::is_blank).find(|word| !word.is_empty());
    first_word.is_some_and(|word| word.eq_ignore_ascii_case(START))
        || source.name().to_ascii_lowercase().ends_with(".b91")
}

/// Stops at the first error: nobody writes these files by hand.
pub fn read(sources: &Sources, file: FileId) -> Result<Image, Diagnostic> {
    let start = Span { file, start: 0, end: 0 };
    if sources.ids().count() > 1 {
        return Err(Diagnostic::new(start, "an object file cannot be joined with other files")
            .help("it is a whole program, so give it alone"));
    }
    let lines = sources.lines(file).map(Token::trim).filter(|line| !line.text.is_empty());
    let mut reader = Reader { lines, last: start, image: Image::default() };
    reader.heading(START)?;
    let code = reader.area(CODE)?;
    if code.is_empty() {
        return Err(Diagnostic::new(reader.last, "the object file has no instructions"));
    }
    reader.image.statements = code.iter().map(|&span| Statement { span, symbol: None }).collect();
    reader.area(DATA)?;
    reader.symbols()?;
    match reader.lines.next() {
        Some(line) => Err(Diagnostic::new(line.span, format!("there is text after `{END}`"))),
        None => Ok(reader.image),
    }
}

struct Reader<L> {
    lines: L,
    /// The line that was read last.
    last: Span,
    image: Image,
}

impl<'a, L: Iterator<Item = Token<'a>>> Reader<L> {
    /// Reads the next line with `parse`. `what` is what must stand there.
    fn expect<T>(
        &mut self,
        what: &str,
        parse: impl FnOnce(Token<'a>) -> Option<T>,
    ) -> Result<T, Diagnostic> {
        let line = self.lines.next();
        self.last = line.map_or(self.last, |line| line.span);
        line.and_then(parse).ok_or_else(|| {
            let message = match line {
                Some(_) => format!("the object file should have {what} here"),
                None => format!("the object file ends without {what}"),
            };
            Diagnostic::new(self.last, message)
                .help("make it again from its source, with `callframe asm FILE.k91 -o FILE.b91`")
        })
    }

    fn heading(&mut self, name: &str) -> Result<(), Diagnostic> {
        self.expect(&format!("`{name}`"), |line| line.text.eq_ignore_ascii_case(name).then_some(()))
    }

    /// Reads a range of addresses and its words, and gives the words' lines.
    fn area(&mut self, heading: &str) -> Result<Vec<Span>, Diagnostic> {
        self.heading(heading)?;
        let first = self.image.words.len();
        let what = format!("a range of addresses from {first} to at most {}", WORDS - 1);
        let end = self.expect(&what, |line| {
            let (start, last) = name_and_value(line);
            let end = usize::try_from(parse_integer(last.text)?.checked_add(1)?).ok()?;
            (word(start)? as usize == first && (first..=WORDS).contains(&end)).then_some(end)
        })?;
        let next_word = |_| {
            let word = self.expect("a 32-bit word", word)?;
            self.image.words.push(word);
            Ok(self.last)
        };
        (first..end).map(next_word).collect()
    }

    fn symbols(&mut self) -> Result<(), Diagnostic> {
        self.heading(SYMBOLS)?;
        let (what, entries) = (format!("a name and its value, or `{END}`"), self.entries());
        for _ in 0..=MOST_NAMES {
            let line = self.expect(&what, Some)?;
            if line.text.eq_ignore_ascii_case(END) {
                return Ok(());
            }
            let ((name, value), image) = (name_and_value(line), &mut self.image);
            match (name.text.parse(), word(value)) {
                (_, Some(value)) if predefined(name.text) == Some(value) => {
                    image.predefined.push((name.text.into(), value));
                }
                (Ok(Device::Stdin), _) => image.paths.stdin = Some(value.text.into()),
                (Ok(Device::Stdout), _) => image.paths.stdout = Some(value.text.into()),
                (_, Some(value)) => {
                    // The format does not say which names are constants.
                    let kind = match value as usize {
                        at if at >= image.words.len() => SymbolKind::Constant,
                        at if at >= image.statements.len() => SymbolKind::Data,
                        at if entries.contains(&at) => SymbolKind::Code,
                        _ => SymbolKind::Constant,
                    };
                    let (span, name) = (name.span, name.text.into());
                    image.symbols.push(Symbol { name, kind, value: value.into(), ty: None, span });
                }
                (_, None) => {
                    let message = format!("the object file should have {what} here");
                    return Err(Diagnostic::new(line.span, message));
                }
            }
        }
        Err(too_many_names(self.last))
    }

    /// The addresses that need a label: those jumped to, and those that nothing runs on into.
    fn entries(&self) -> HashSet<usize> {
        let mut entries = HashSet::from([0]);
        for (address, &word) in self.image.words[..self.image.statements.len()].iter().enumerate() {
            let flow = Instruction::decode(word).map_or(Flow::Next, Instruction::flow);
            if let Flow::Jump(target) | Flow::Branch(target) | Flow::Call(target) = flow {
                entries.extend(target.map(|target| target as usize));
            }
            if let Flow::Jump(_) | Flow::Return | Flow::Halt = flow {
                entries.insert(address + 1);
            }
        }
        entries
    }
}

fn name_and_value(line: Token) -> (Token, Token) {
    let (name, value) = line.split_while(|character| !text::is_blank(character));
    (name, value.trim())
}

fn word(token: Token) -> Option<Word> {
    parse_integer(token.text)?.try_into().ok()
}
