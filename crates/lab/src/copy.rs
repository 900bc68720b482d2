//! The lab file that students get: no hidden cases, every answer written out, and the files that it
//! needs inside it.

use std::fmt::Display;

use syntax::text;
use toml::de::{DeTable, DeValue};

use crate::case::Named;
use crate::datum::{Datum, key};
use crate::{Case, Lab};

const KEPT_KEYS: &[&str] =
    &["name", "conventions", "accept_c", "dialect", "file", "given", "types"];
const KEPT_TABLES: &[&str] = &["rules", "functions"];

impl Lab {
    /// It needs no other file. `programs` are what it runs when given nothing else.
    pub fn student_copy(&self, programs: &[&str]) -> String {
        let original = DeTable::parse(self.sources.file(Default::default()).text());
        let original = original.map(|table| table.into_inner()).unwrap_or_default();
        let value = |name: &str| original.get(name).map(|value| value.get_ref());
        let mut copy: String =
            KEPT_KEYS.iter().map(|name| line(name, value(name).map(write))).collect();
        copy += &line("programs", texts(programs));
        for name in KEPT_TABLES {
            if let Some(table) = value(name).and_then(DeValue::as_table) {
                copy += &format!("\n[{name}]\n");
                copy.extend(entries(table).map(|entry| entry + "\n"));
            }
        }
        copy.extend(self.cases.iter().filter(|case| !case.is_hidden).map(write_case));
        if !self.companions.is_empty() {
            copy += "\n[embedded]\n";
            for (path, file) in &self.companions {
                copy += &format!("{} = {}\n", key(path), block(file.text()));
            }
        }
        copy
    }
}

/// A text on lines of its own, with no more escapes than keep it as it is.
fn block(text: &str) -> String {
    let mut block = "\"\"\"\n".to_owned();
    for character in text.chars() {
        match character {
            '\\' => block += "\\\\",
            '"' if block.ends_with('"') => block += "\\\"",
            '\n' | '\t' => block.push(character),
            // A byte that is not UTF-8 would be read back as a character.
            _ if character.is_control() || text::latin1(character) != character => {
                block += &format!("\\U{:08X}", u32::from(character));
            }
            _ => block.push(character),
        }
    }
    block + "\"\"\""
}

/// On one line, and without the teacher's comments.
fn write(value: &DeValue) -> String {
    match value {
        DeValue::String(text) => Datum::Text(text.to_string()).to_string(),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(flag) => flag.to_string(),
        DeValue::Datetime(time) => time.to_string(),
        DeValue::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| write(item.get_ref())).collect();
            format!("[{}]", items.join(", "))
        }
        DeValue::Table(table) => format!("{{ {} }}", entries(table).collect::<Vec<_>>().join(", ")),
    }
}

/// In the order in which they were written.
fn entries(table: &DeTable) -> impl Iterator<Item = String> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(name, _)| name.span().start);
    entries
        .into_iter()
        .map(|(name, value)| format!("{} = {}", key(name.get_ref()), write(value.get_ref())))
}

fn line(key: &str, value: Option<impl Display>) -> String {
    value.map_or(String::new(), |value| format!("{key} = {value}\n"))
}

fn text(text: &str) -> Datum {
    Datum::Text(text.into())
}

fn texts(all: &[impl AsRef<str>]) -> Option<Datum> {
    (!all.is_empty()).then(|| Datum::List(all.iter().map(|it| text(it.as_ref())).collect()))
}

fn table(named: &Named) -> Option<Datum> {
    (!named.is_empty()).then(|| Datum::Fields(named.clone()))
}

fn write_case(case: &Case) -> String {
    let (call, expected) = (case.call.as_ref(), &case.expected);
    let calls = case.calls.iter().map(|call| {
        let arguments = Datum::List(call.arguments.clone());
        Datum::Fields(vec![("call".into(), text(&call.function)), ("args".into(), arguments)])
    });
    let calls = (!case.calls.is_empty()).then(|| Datum::List(calls.collect()));
    let after = expected.after.as_ref().map(|after| {
        let entry = |(after, before): (&Datum, &Datum)| match after {
            Datum::Any if !before.is_compound() => before.clone(),
            other => other.clone(),
        };
        Datum::List(after.iter().zip(case.arguments()).map(entry).collect())
    });
    let files = case.files.iter().map(|(name, contents)| (name.clone(), text(contents))).collect();
    [
        "\n[[case]]\n".into(),
        line("name", Some(text(&case.name))),
        line("call", call.map(|call| text(&call.function))),
        line("args", call.map(|call| Datum::List(call.arguments.clone()))),
        line("program_args", texts(&case.program_args)),
        line("globals", table(&case.globals)),
        line("registers", table(&case.registers)),
        line("files", table(&files)),
        line("input", (!case.input.is_empty()).then(|| text(&case.input))),
        line("returns", expected.returns.as_ref()),
        line("after", after),
        line("globals_after", table(&expected.globals)),
        line("registers_after", table(&expected.registers)),
        line("files_after", table(&expected.files)),
        line("output", expected.output.as_deref().map(text)),
        line(
            "output_contains",
            case.output_contains.as_ref().map(|it| texts(it).unwrap_or(Datum::List(Vec::new()))),
        ),
        line("exit_status", expected.exit_status),
        line("calls", calls),
        line("tolerance", case.tolerance.map(Datum::Real)),
        line("points", Some(case.points)),
    ]
    .concat()
}
