//! Reads the `[[case]]` tables, and draws their random values.

use std::collections::HashMap;

use frames::Argument;
use machine::Word;
use syntax::text::count;
use syntax::{Diagnostic, Diagnostics};

use super::table::{Item, Read, Table};
use crate::case::{Answers, Call, list_of};
use crate::random::Random;
use crate::{Case, Points};

const CASE_KEYS: &[&str] = &[
    "name",
    "call",
    "args",
    "input",
    "returns",
    "after",
    "output",
    "output_contains",
    "exit_status",
    "calls",
    "points",
    "hidden",
    "repeat",
];

const MOST_CASES: usize = 10_000;
/// In all cases together, so that a few lines cannot ask for gigabytes.
const MOST_RANDOM_VALUES: i64 = 1_000_000;
const MOST_ARGUMENTS: usize = 64;
const MOST_POINTS: u32 = 1_000_000;

struct Dice {
    random: Random,
    values_left: i64,
}

pub fn read(top: &Table, seed: u64, errors: &mut Diagnostics) -> Vec<Case> {
    let tables = top.read("case", errors, |item| {
        item.list(Item::table).map_err(|error| error.help("begin each case with `[[case]]`"))
    });
    let (mut cases, mut names) = (Vec::new(), HashMap::new());
    let mut dice = Dice { random: Random::new(seed, ""), values_left: MOST_RANDOM_VALUES };
    for table in tables.iter().flatten() {
        table.unknown_keys(CASE_KEYS).for_each(|error| errors.push(error));
        let Some(name) = errors.keep(table.require("name").and_then(Item::name)) else { continue };
        let repeat = table.read("repeat", errors, |item| item.integer(1..=MOST_CASES as i64));
        dice.random = Random::new(seed, &name);
        for number in 1..=repeat.unwrap_or(1) {
            let name = if repeat.is_some() { format!("{name} {number}") } else { name.clone() };
            let span = table.get("name").map_or(table.span, |item| item.span);
            if let Some(first) = names.insert(name.clone(), span) {
                let error = Diagnostic::new(span, format!("two cases are called `{name}`"));
                errors.push(error.label(first, "this is the first"));
            }
            if cases.len() == MOST_CASES {
                let message = format!("the lab has over {MOST_CASES} cases, which is the limit");
                errors.push(Diagnostic::new(table.span, message));
                return cases;
            }
            cases.push(case(table, name, &mut dice, errors));
        }
    }
    if cases.is_empty() && errors.is_empty() {
        let error = Diagnostic::new(top.span, "the lab has no cases");
        errors.push(error.help("begin each case with `[[case]]`"));
    }
    cases
}

fn case(table: &Table, name: String, dice: &mut Dice, e: &mut Diagnostics) -> Case {
    let (misplaced, why) = match table.get("call") {
        Some(_) => (&["exit_status"][..], "is for a whole program, and this case has a `call`"),
        None => (&["args", "returns", "after"][..], "needs a `call`: the function to call"),
    };
    for item in misplaced.iter().filter_map(|key| table.get(key)) {
        e.push(Diagnostic::new(item.key.span, format!("`{}` {why}", item.key.text)));
    }
    let arguments = match table.get("args") {
        Some(item) => e.keep(arguments(item, |item| dice.argument(item))),
        None => Some(Vec::new()),
    };
    let after = arguments.as_ref().filter(|_| table.get("call").is_some());
    let after = after.and_then(|arguments| table.read("after", e, |it| contents(it, arguments)));
    let call = table.read("call", e, Item::name);
    Case {
        name,
        points: Points::new(table.read("points", e, |it| it.number(MOST_POINTS)).unwrap_or(1.0)),
        is_hidden: table.read("hidden", e, Item::flag).unwrap_or(false),
        input: table.read("input", e, |item| dice.input(item)).unwrap_or_default(),
        call: call.map(|function| Call { function, arguments: arguments.unwrap_or_default() }),
        expected: Answers {
            returns: table.read("returns", e, word),
            after,
            output: table.read("output", e, Item::text),
            exit_status: table.read("exit_status", e, word),
        },
        output_contains: table.read("output_contains", e, |item| match item.value.is_str() {
            true => Ok(vec![item.text()?]),
            false => item.list(Item::text),
        }),
        calls: table.read("calls", e, |item| item.list(expected_call)).unwrap_or_default(),
        span: table.span,
    }
}

/// Signed, or the same 32 bits unsigned.
fn word(item: Item) -> Read<Word> {
    Ok(item.integer(Word::MIN.into()..=u32::MAX.into())? as Word)
}

fn arguments(item: Item, read: impl FnMut(Item) -> Read<Argument>) -> Read<Vec<Argument>> {
    let arguments = item.list(read)?;
    match arguments.len() {
        0..=MOST_ARGUMENTS => Ok(arguments),
        _ => Err(item.needs(&format!("at most {MOST_ARGUMENTS} arguments"))),
    }
}

fn expected_call(item: Item) -> Read<Call> {
    let example = "write each as in `{ call = \"fact\", args = [4] }`";
    let table = item.table_of(&["call", "args"]).map_err(|error| error.note(example))?;
    let numbers = |item| arguments(item, |item| word(item).map(Argument::Number));
    Ok(Call {
        function: table.require("call")?.name()?,
        arguments: table.get("args").map_or(Ok(Vec::new()), numbers)?,
    })
}

/// `after` has an entry for each argument, or only for each list.
fn contents(item: Item, arguments: &[Argument]) -> Read<Vec<Vec<Word>>> {
    let entries = item.list(Ok)?;
    let mut before: Vec<_> = arguments.iter().collect();
    if entries.len() != before.len() {
        before.retain(|argument| list_of(argument).is_some());
    }
    if entries.len() != before.len() {
        return Err(item
            .needs(&format!("{}, one for each argument,", count(arguments.len() as u64, "value")))
            .help("after `args = [[3, 1, 2], 3]` it might be `after = [[1, 2, 3], 3]`"));
    }
    let mut lists = Vec::new();
    for (entry, argument) in entries.into_iter().zip(before) {
        match argument {
            Argument::Number(number) if word(entry)? == *number => {}
            Argument::Number(number) => {
                return Err(entry
                    .mistake(format!("this argument is passed by value, so it stays {number}"))
                    .help(format!("to pass it by address, make it a list of one: `[{number}]`")));
            }
            Argument::List(list) => match entry.list(word)? {
                after if after.len() == list.len() => lists.push(after),
                _ => {
                    let length = count(list.len() as u64, "number");
                    return Err(entry.needs(&format!("{length}, as in the argument,")));
                }
            },
        }
    }
    Ok(lists)
}

impl Dice {
    fn argument(&mut self, item: Item) -> Read<Argument> {
        if item.value.is_array() {
            return item.list(|item| self.number(item)).map(Argument::List);
        }
        match item.table().ok().and_then(|table| table.get("length")) {
            None => self.number(item).map(Argument::Number),
            Some(length) => {
                let length = length.integer(0..=MOST_RANDOM_VALUES)?;
                (0..length).map(|_| self.draw(item)).collect::<Read<_>>().map(Argument::List)
            }
        }
    }

    fn number(&mut self, item: Item) -> Read<Word> {
        match item.value.is_table() {
            true => item.table_of(&["min", "max"]).and_then(|_| self.draw(item)),
            false => word(item),
        }
    }

    fn draw(&mut self, item: Item) -> Read<Word> {
        let table = item.table_of(&["min", "max", "length"])?;
        let min = table.require("min")?.integer(Word::MIN.into()..=Word::MAX.into())?;
        let max = table.require("max")?.integer(min..=Word::MAX.into())?;
        self.values_left -= 1;
        if self.values_left < 0 {
            let limit = format!("the lab has over {MOST_RANDOM_VALUES} random values, the limit");
            return Err(item.mistake(limit));
        }
        Ok(self.random.between(min as Word, max as Word))
    }

    /// Text, or a list of numbers that each become a line.
    fn input(&mut self, item: Item) -> Read<String> {
        if !item.value.is_array() {
            return item.text();
        }
        let lines = item.list(|item| self.argument(item))?.into_iter().flat_map(|it| match it {
            Argument::Number(number) => vec![number],
            Argument::List(list) => list,
        });
        Ok(lines.map(|number| format!("{number}\n")).collect())
    }
}
