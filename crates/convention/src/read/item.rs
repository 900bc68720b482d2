//! One key of a convention's file with its value, and the kinds of value that it can be.

use std::fmt::Display;
use std::ops::{Range, RangeInclusive};

use strum::VariantArray;
use syntax::text::excerpt;
use syntax::{Diagnostic, Span, Token};
use toml::de::{DeTable, DeValue};

use crate::register_names::numbered;
use crate::{Platform, Register, RegisterSet};

pub type Read<T> = Result<T, Diagnostic>;

#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub key: Token<'a>,
    value: &'a DeValue<'a>,
    /// Of the value.
    pub span: Span,
}

pub fn span_of(range: Range<usize>) -> Span {
    Span { start: range.start as u32, end: range.end as u32, ..Span::default() }
}

pub fn items<'a>(table: &'a DeTable<'a>) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    for (key, value) in table {
        let key = Token { text: key.get_ref(), span: span_of(key.span()) };
        items.push(Item { key, value: value.get_ref(), span: span_of(value.span()) });
    }
    items
}

impl<'a> Item<'a> {
    fn needs(&self, what: impl Display) -> Diagnostic {
        Diagnostic::new(self.span, format!("`{}` needs {what}", self.key.text))
    }

    pub fn unknown(
        &self,
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item: AsRef<str>>,
    ) -> Diagnostic {
        Diagnostic::unknown(kind, Token { text: name, span: self.span }, known)
    }

    pub fn text(&self) -> Read<String> {
        self.value.as_str().map(String::from).ok_or_else(|| self.needs("text in quotes"))
    }

    pub fn flag(&self) -> Read<bool> {
        self.value.as_bool().ok_or_else(|| self.needs("`true` or `false`"))
    }

    pub fn table(&self) -> Read<Vec<Item<'a>>> {
        self.value.as_table().map(items).ok_or_else(|| self.needs("a table"))
    }

    pub fn list(&self, of: &str) -> Read<Vec<Item<'a>>> {
        let list = self.value.as_array().ok_or_else(|| self.needs(format!("a list of {of}")))?;
        Ok(list
            .iter()
            .map(|it| Item { value: it.get_ref(), span: span_of(it.span()), ..*self })
            .collect())
    }

    pub fn integer(&self, range: RangeInclusive<i32>) -> Read<i32> {
        let written = self.value.as_integer();
        match written.map(|it| i32::from_str_radix(it.as_str(), it.radix())) {
            Some(Ok(number)) if range.contains(&number) => Ok(number),
            _ => Err(self.needs(format!("a number from {} to {}", range.start(), range.end()))),
        }
    }

    pub fn choice<T: VariantArray + Display + Copy>(&self) -> Read<T> {
        self.one_of(&T::VARIANTS.iter().map(|&choice| (choice, choice)).collect::<Vec<_>>())
    }

    pub fn one_of<T: Copy>(&self, choices: &[(impl Display, T)]) -> Read<T> {
        let written = self.value.as_str().unwrap_or_default().replace(['-', ' '], "_");
        let chosen =
            choices.iter().find(|(name, _)| name.to_string().eq_ignore_ascii_case(&written));
        let names: Vec<_> = choices.iter().map(|(name, _)| format!("\"{name}\"")).collect();
        chosen.map(|&(_, choice)| choice).ok_or_else(|| self.needs(names.join(" or ")))
    }

    /// A list of names and of ranges such as `$s0-$s7`, each of them `allowed`.
    pub fn registers(&self, platform: &Platform, allowed: RegisterSet) -> Read<Vec<Register>> {
        let mut registers = Vec::new();
        for entry in self.list("registers")? {
            let named = entry.range(platform)?;
            // A range of floating-point registers passes over the high halves of their pairs.
            let is_passed_over =
                |it| named.len() > 1 && allowed == platform.pairs && platform.is_high_half(it);
            for &register in named.iter().filter(|&&register| !is_passed_over(register)) {
                let (name, key) = (platform.register_name(register), self.key.text);
                if !allowed.contains(register) {
                    let choices = platform.register_ranges(platform.in_order(allowed)).join(", ");
                    let error =
                        Diagnostic::new(entry.span, format!("`{name}` cannot be in `{key}`"));
                    return Err(error.note(format!("on {} it takes: {choices}", platform.title)));
                }
                if registers.contains(&register) {
                    return Err(Diagnostic::new(
                        entry.span,
                        format!("`{name}` is in `{key}` twice"),
                    ));
                }
                registers.push(register);
            }
        }
        Ok(registers)
    }

    fn range(&self, platform: &Platform) -> Read<Vec<Register>> {
        let text = self.text()?;
        let register = |name: &str| {
            let named =
                platform.register_named(name).or(platform.register_named(&format!("${name}")));
            named.ok_or_else(|| self.unknown("register", name, platform.registers))
        };
        let Some((first, last)) = text.split_once('-') else {
            return Ok(vec![register(text.trim())?]);
        };
        let ends = [register(first.trim())?, register(last.trim())?];
        match ends.map(|end| numbered(platform.register_name(end))) {
            [Some((family, first)), Some((other, last))] if family == other && first <= last => {
                (first..=last).map(|number| register(&format!("{family}{number}"))).collect()
            }
            _ => {
                Err(Diagnostic::new(self.span, format!("`{}` is not a range", excerpt(&text, 40)))
                    .help("both ends have the same letters, and the lower number comes first"))
            }
        }
    }
}
