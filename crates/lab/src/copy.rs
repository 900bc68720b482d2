//! The lab file that students get: no hidden cases, and every answer written out.

use frames::Argument;
use toml::{Table, Value};

use crate::case::Call;
use crate::read::RULE_KEYS;
use crate::{Case, Lab};

const KEPT_KEYS: &[&str] = &["name", "conventions", "accept_c", "dialect", "file", "given"];

impl Lab {
    /// It needs no reference solution. `programs` are what it runs when given nothing else.
    pub fn student_copy(&self, programs: &[&str]) -> String {
        let text = self.sources.file(Default::default()).text();
        let original: Table = text.parse().unwrap_or_default();
        let lines = |table: &Table, keys: &[&str]| -> String {
            keys.iter().map(|&key| line(key, table.get(key).cloned())).collect()
        };
        let mut copy = lines(&original, KEPT_KEYS);
        copy += &line("programs", Some(programs.to_vec()).filter(|all| !all.is_empty()));
        if let Some(rules) = original.get("rules").and_then(Value::as_table) {
            copy += &format!("\n[rules]\n{}", lines(rules, RULE_KEYS));
        }
        copy.extend(self.cases.iter().filter(|case| !case.is_hidden).map(write_case));
        copy
    }
}

fn line(key: &str, value: Option<impl Into<Value>>) -> String {
    value.map_or(String::new(), |value| format!("{key} = {}\n", value.into()))
}

fn write_case(case: &Case) -> String {
    let (call, expected) = (case.call.as_ref(), case.expected.clone());
    let calls = case.calls.iter().map(|call| {
        let entries = [("call", call.function.as_str().into()), ("args", arguments(call))];
        Table::from_iter(entries.map(|(key, value)| (key.to_string(), value)))
    });
    [
        "\n[[case]]\n".into(),
        line("name", Some(case.name.as_str())),
        line("call", call.map(|call| call.function.as_str())),
        line("args", call.map(arguments)),
        line("input", Some(case.input.as_str()).filter(|input| !input.is_empty())),
        line("returns", expected.returns),
        line("after", expected.after),
        line("output", expected.output),
        line("output_contains", case.output_contains.clone()),
        line("exit_status", expected.exit_status),
        line("calls", Some(calls.collect::<Vec<_>>()).filter(|calls| !calls.is_empty())),
        format!("points = {}\n", case.points),
    ]
    .concat()
}

fn arguments(call: &Call) -> Value {
    let values = call.arguments.iter().map(|argument| match argument {
        Argument::Number(number) => Value::from(*number),
        Argument::List(list) => Value::from(list.clone()),
    });
    Value::Array(values.collect())
}
