//! Labels, data and constants. Titokone places data in the order in which names are first
//! mentioned, and lets a later definition replace an earlier one; programs can tell, so both hold.

use std::cell::Cell;

use machine::{Symbol, SymbolKind, Word};
use strum::VariantNames;
use syntax::{Case, Diagnostic, Diagnostics, Span, Symbols, Token, text};

use super::operands::too_wide;
use super::statement::is_name;
use crate::convention::WORDS;
use crate::image::Image;
use crate::instruction::{Device, Reg, Service, predefined};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Label(Word),
    Constant(Word),
    /// Every word but the first is zero.
    Data {
        first: Word,
        words: usize,
    },
}

#[derive(Default)]
struct Entry<'a> {
    definition: Cell<Option<(Token<'a>, Meaning)>>,
    /// Its position among the image's symbols, once it is laid out.
    position: Cell<Option<usize>>,
}

/// In the order of first mention.
pub struct Names<'a> {
    entries: Symbols<'a, Entry<'a>>,
    count: usize,
}

impl Default for Names<'_> {
    fn default() -> Self {
        Self::new(0)
    }
}

impl<'a> Names<'a> {
    /// The first `given` files are a lab's own.
    pub fn new(given: usize) -> Self {
        Self { entries: Symbols::with_given(Case::Ignored, given), count: 0 }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn mention(&mut self, name: Token<'a>) {
        if self.entries.find(name).is_none() {
            self.add(name);
        }
    }

    fn add(&mut self, name: Token<'a>) {
        self.count += usize::from(self.entries.define(name, Entry::default()).is_ok());
    }

    pub fn define(
        &mut self,
        written: Token<'a>,
        meaning: Meaning,
        warnings: &mut Diagnostics,
    ) -> Result<(), Diagnostic> {
        let (name, colon) = written.split_at(written.text.trim_end_matches(':').len());
        let about = |problem: &str| {
            Diagnostic::new(name.span, format!("`{}` {problem}", text::excerpt(name.text, 40)))
        };
        if !is_name(name.text) {
            return Err(Diagnostic::typographic(name).unwrap_or_else(|| {
                about("cannot be a name").help("use letters, digits and `_`, but not digits alone")
            }));
        }
        // Titokone has no such device, so its programs may use the name.
        if let Some(value) = predefined(name.text).filter(|&it| it != Device::Library as Word) {
            let help = match name.text.parse() {
                Ok(Service::Halt) => "choose another name; a program stops with `SVC SP, =HALT`",
                _ => "choose another name",
            };
            return Err(about(&format!("is predefined, as {value}")).help(help));
        }
        if name.text.parse::<Reg>().is_ok() && !warnings.is_full() {
            warnings.push(about("is a register, so no operand can mean this").help("rename it"));
        }
        self.mention(name);
        // A submission may have a label of its own beside the lab's.
        if let Some((first, Meaning::Label(_))) =
            self.entries.resolve("symbol", name)?.definition.get()
            && self.entries.is_given(first)
        {
            self.add(name);
        }
        let definition = &self.entries.resolve("symbol", name)?.definition;
        match definition.get() {
            Some((first, Meaning::Label(_))) => {
                return Err(about("is defined twice")
                    .label(first.span, "first defined here")
                    .help("rename one of them; upper and lower case count as the same"));
            }
            Some((_, same @ Meaning::Constant(_))) if same == meaning => {}
            Some((earlier, _)) if !warnings.is_full() => warnings.push(
                about("is defined again, and this definition holds for the whole program")
                    .label(earlier.span, "this one has no effect")
                    .help("rename one of them"),
            ),
            _ => {}
        }
        definition.set(Some((name, meaning)));
        match colon.text {
            "" => Ok(()),
            _ => Err(Diagnostic::new(colon.span, "a label takes no colon").help("leave it out")),
        }
    }

    /// Puts the data after the image's code, and lists every symbol.
    pub fn lay_out(&self, image: &mut Image) -> Result<(), Diagnostic> {
        let mut outcome = Ok(());
        for (mention, entry) in self.entries.iter() {
            let Some((name, meaning)) = entry.definition.get() else {
                let used = predefined(mention.text).map(|value| (mention.text.into(), value));
                image.predefined.extend(used);
                continue;
            };
            let (kind, value) = match meaning {
                Meaning::Label(address) => (SymbolKind::Code, address),
                Meaning::Constant(value) => (SymbolKind::Constant, value),
                Meaning::Data { words, .. } if image.words.len() + words > WORDS => {
                    let what = || format!("`{}`", text::excerpt(name.text, 40));
                    outcome = outcome.and_then(|()| Err(too_large(name.span, &what())));
                    (SymbolKind::Data, 0)
                }
                Meaning::Data { first, words } => {
                    let address = image.words.len();
                    image.words.push(first);
                    image.words.resize(address + words, 0);
                    (SymbolKind::Data, address as Word)
                }
            };
            entry.position.set(Some(image.symbols.len()));
            let (span, name) = (name.span, name.text.into());
            image.symbols.push(Symbol { name, kind, value: value.into(), ty: None, span });
        }
        outcome
    }

    /// What `name` puts in an address field, and which of the laid out `symbols` it is, if any.
    pub fn resolve(
        &self,
        name: Token,
        symbols: &[Symbol],
    ) -> Result<(i16, Option<usize>), Diagnostic> {
        let position = self.entries.find(name).and_then(|entry| entry.position.get());
        let defined = position.map(|position| symbols[position].value);
        let value = defined.or_else(|| predefined(name.text).map(i64::from)).ok_or_else(|| {
            let built_in = Device::VARIANTS.iter().chain(Service::VARIANTS).copied();
            let known = built_in.chain(symbols.iter().map(|symbol| symbol.name.as_str()));
            let error = Diagnostic::unknown("symbol", name, known);
            let help = "define it as a label, or with `DC`, `DS` or `EQU`";
            let error = error.undefined(name.text);
            if error.help.is_some() { error } else { error.help(help) }
        })?;
        Ok((value.try_into().map_err(|_| too_wide(name, Some(value)))?, position))
    }
}

pub fn too_large(span: Span, what: &str) -> Diagnostic {
    Diagnostic::new(span, format!("{what} does not fit in memory"))
        .note(format!("the code, the data and the stack share {WORDS} words"))
}
