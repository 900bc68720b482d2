//! One case: how it starts, what it expects, and how both are put into words.

use frames::Argument;
use machine::Word;
use syntax::{Span, text};

use crate::Points;

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub points: Points,
    pub is_hidden: bool,
    pub input: String,
    /// None where the whole program runs.
    pub(crate) call: Option<Call>,
    pub(crate) expected: Answers,
    pub(crate) output_contains: Option<Vec<String>>,
    /// Calls that must be made, in any order.
    pub(crate) calls: Vec<Call>,
    /// Where it begins in the lab file.
    pub(crate) span: Span,
}

#[derive(Clone)]
pub(crate) struct Call {
    pub function: String,
    pub arguments: Vec<Argument>,
}

/// What a run gives. As an expectation, what is left out is not checked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Answers {
    pub returns: Option<Word>,
    /// The contents of those arguments that are lists.
    pub after: Option<Vec<Vec<Word>>>,
    pub output: Option<String>,
    pub exit_status: Option<i32>,
}

const MOST_WORDS_SHOWN: usize = 20;
const MOST_CHARACTERS_SHOWN: usize = 120;

impl Case {
    pub(crate) fn calls_directly(&self, function: &str) -> bool {
        self.call.as_ref().is_some_and(|call| call.function.eq_ignore_ascii_case(function))
    }

    pub(crate) fn lists(&self) -> Vec<Vec<Word>> {
        let arguments = self.call.iter().flat_map(|call| &call.arguments);
        arguments.filter_map(|argument| list_of(argument).map(<[Word]>::to_vec)).collect()
    }

    pub(crate) fn expects_something(&self) -> bool {
        self.expected != Answers::default()
            || self.output_contains.is_some()
            || !self.calls.is_empty()
    }

    /// A number of this case that a word of `bits` bits cannot hold.
    pub(crate) fn number_beyond(&self, bits: u32) -> Option<Word> {
        let arguments = self.call.iter().chain(&self.calls).flat_map(|call| &call.arguments);
        let given = arguments.flat_map(|argument| match argument {
            Argument::Number(number) => std::slice::from_ref(number),
            Argument::List(list) => list,
        });
        let expected = self.expected.after.iter().flatten().flatten().chain(&self.expected.returns);
        given.chain(expected).copied().find(|&number| wrap(number, bits) != number)
    }

    /// `fact(5)`, or `the program, with the input "5\n"`.
    pub(crate) fn task(&self) -> String {
        let start = self.call.as_ref().map_or("the program".into(), Call::to_string);
        match self.input.as_str() {
            "" => start,
            input => format!("{start}, with the input {}", quoted(input)),
        }
    }

    /// `returns 120, prints "done"`.
    pub(crate) fn expectation(&self) -> String {
        let parts = self.output_contains.iter().flatten();
        let parts = parts.map(|part| format!("prints {} somewhere", quoted(part)));
        let calls = self.calls.iter().take(MOST_WORDS_SHOWN).map(|call| format!("calls {call}"));
        let all: Vec<_> = self.expected.phrases().chain(parts).chain(calls).collect();
        if all.is_empty() { "ends normally".into() } else { all.join(", ") }
    }
}

impl Answers {
    pub fn phrases(&self) -> impl Iterator<Item = String> {
        let lists = self.after.iter().filter(|lists| !lists.is_empty()).map(|lists| {
            let shown: Vec<_> = lists.iter().map(|list| show_list(list)).collect();
            format!("leaves {}", shown.join(" and "))
        });
        let output = self.output.iter().map(|output| match output.as_str() {
            "" => "prints nothing".into(),
            output => format!("prints {}", quoted(output)),
        });
        (self.returns.iter().map(|result| format!("returns {result}")))
            .chain(lists)
            .chain(output)
            .chain(self.exit_status.iter().map(|status| format!("exits with status {status}")))
    }
}

impl std::fmt::Display for Call {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let shown = self.arguments.iter().map(|argument| match argument {
            Argument::Number(number) => number.to_string(),
            Argument::List(list) => show_list(list),
        });
        write!(out, "{}({})", self.function, shown.collect::<Vec<_>>().join(", "))
    }
}

pub(crate) fn list_of(argument: &Argument) -> Option<&[Word]> {
    match argument {
        Argument::List(list) => Some(list),
        Argument::Number(_) => None,
    }
}

/// `number` as a word of `bits` bits holds it.
pub(crate) fn wrap(number: Word, bits: u32) -> Word {
    number << (Word::BITS - bits) >> (Word::BITS - bits)
}

fn show_list(list: &[Word]) -> String {
    let shown = list.iter().take(MOST_WORDS_SHOWN).map(Word::to_string);
    let rest = (list.len() > MOST_WORDS_SHOWN).then(|| "…".to_string());
    format!("[{}]", shown.chain(rest).collect::<Vec<_>>().join(", "))
}

pub(crate) fn quoted(text: &str) -> String {
    let start: String = text.chars().take(MOST_CHARACTERS_SHOWN + 1).collect();
    format!("\"{}\"", text::excerpt(&start.replace('\t', "\\t"), MOST_CHARACTERS_SHOWN))
}
