//! The mistakes that can be made in a program, and which lines count as pointing at each.

use std::collections::HashSet;

use frames::Rule;
use machine::{Register, RegisterSet};

use super::text::{Act, Line, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    DroppedSave,
    DroppedRestore,
    DroppedPush,
    DroppedPop,
    WrongOffset,
    WrongFrameSize,
    WrongCount,
    JumpForCall,
    CallPastPrologue,
    MissingReturn,
    MissingResult,
    ArgumentNeverSet,
    NoMain,
}

pub struct Mistake {
    pub kind: Kind,
    /// The line that has changed.
    pub line: usize,
    pub text: Text,
}

pub fn all(text: &Text) -> Vec<Mistake> {
    let mut mistakes = Vec::from_iter(without_main(text));
    for line in 0..text.lines.len() {
        let mut plant = |kind, statement: String| {
            let mut text = text.clone();
            text.lines[line].statement = statement;
            mistakes.push(Mistake { kind, line, text });
        };
        if let Some(kind) = when_dropped(text, line) {
            plant(kind, String::new());
        }
        if let Some(kind) = when_miscounted(text, line) {
            neighbours(text, line).into_iter().for_each(|statement| plant(kind, statement));
        }
        if let Act::Call(target) = text.act(line) {
            let jump = match text.machine() {
                "scope" => "jump",
                "ttk91" => "JUMP",
                "nandgame" => "GOTO",
                _ => "j",
            };
            plant(Kind::JumpForCall, format!("{jump} {target}"));
            mistakes.extend(past_prologue(text, line, target));
        }
    }
    mistakes
}

fn when_dropped(text: &Text, line: usize) -> Option<Kind> {
    let convention = text.convention;
    let is_in = |set: RegisterSet, name| register(text, name).is_some_and(|it| set.contains(it));
    let is_kept = |name| is_in(convention.given_back(), name) && text.function_of(line) > 0;
    let next = text.after(line).next().map(|at| text.act(at));
    Some(match text.act(line) {
        Act::Return | Act::Halt => Kind::MissingReturn,
        Act::Scope => Kind::WrongCount,
        Act::Claim if text.machine() == "nandgame" => return None,
        Act::Claim => Kind::DroppedPush,
        Act::Free => Kind::DroppedPop,
        Act::SetFramePointer => Kind::DroppedSave,
        Act::Push(_) if next == Some(Act::Return) => Kind::MissingResult,
        Act::Push(_) if matches!(next, Some(Act::Call(_) | Act::Scope)) => Kind::ArgumentNeverSet,
        Act::Store(_) if text.lines[line].statement.contains("result") => Kind::MissingResult,
        Act::Push(from) | Act::Store(from) if is_kept(from) => Kind::DroppedSave,
        Act::Push(_) | Act::Store(_) => Kind::DroppedPush,
        Act::Pop(to) if is_kept(to) => Kind::DroppedRestore,
        // On TTK-91 a `POP` restores, and a `LOAD` only names a variable.
        Act::Load(to) if is_kept(to) && text.machine() != "ttk91" => Kind::DroppedRestore,
        Act::Pop(_) => Kind::DroppedPop,
        Act::Load(_) if text.lines[line].statement.ends_with("sp)") => Kind::DroppedPop,
        Act::Load(to) | Act::Set(to) => match text.act(next_turn(text, line, to)?) {
            Act::Call(_) if is_in(convention.arguments(), to) => Kind::ArgumentNeverSet,
            Act::Return if is_in(convention.results(), to) => Kind::MissingResult,
            _ => return None,
        },
        _ => return None,
    })
}

fn register(text: &Text, name: &str) -> Option<Register> {
    text.convention.platform.register_named(name)
}

/// The call or return that the value which `line` puts in `register` goes to, untouched.
fn next_turn(text: &Text, mut line: usize, register: &str) -> Option<usize> {
    loop {
        line = text.after(line).next()?;
        match (text.act(line), &text.lines[line].words()[..]) {
            (Act::Call(_) | Act::Return, _) => return Some(line),
            (_, ["j" | "b", target]) => line = text.entry(target).filter(|&it| it > line)? - 1,
            (_, ["syscall" | "ecall"]) => return None,
            (_, words) if words.contains(&register) => return None,
            _ => {}
        }
    }
}

fn when_miscounted(text: &Text, line: usize) -> Option<Kind> {
    match text.act(line) {
        Act::Call(_) | Act::Return | Act::Scope => Some(Kind::WrongCount),
        Act::Claim | Act::Free => Some(Kind::WrongFrameSize),
        Act::SetFramePointer => Some(Kind::WrongOffset),
        Act::Define => (!uses(text, line).is_empty()).then_some(Kind::WrongOffset),
        _ => text.lines[line].place().map(|_| Kind::WrongOffset),
    }
}

/// The name that a line defines, with its number.
fn definition(line: &Line) -> Option<(&str, &str)> {
    match line.words()[..] {
        ["EQU", number] => Some((&line.label, number)),
        ["DEFINE", name, number] => Some((name, number)),
        _ => None,
    }
}

/// The offset in a place, or the last word of any other statement.
fn number_in(line: &Line) -> &str {
    let last = line.words().pop().unwrap_or_default();
    last.split('(').next().unwrap().trim_start_matches(['=', '@'])
}

/// The lines that name a word of the frame by what `line` defines.
fn uses(text: &Text, line: usize) -> Vec<usize> {
    let name = definition(&text.lines[line]).map(|(name, _)| name);
    let is_use = |it: &Line| it.place().is_some() && Some(number_in(it)) == name;
    (0..text.lines.len()).filter(|&at| is_use(&text.lines[at])).collect()
}

/// The statement with its number one word higher, and one lower.
fn neighbours(text: &Text, line: usize) -> Vec<String> {
    let (line, word) =
        (&text.lines[line], if text.convention.platform.layout.has_bytes { 4 } else { 1 });
    let written = number_in(line);
    let defined = text.lines.iter().filter_map(definition).find(|&(name, _)| name == written);
    let Ok(number) = defined.map_or(written, |(_, number)| number).parse::<i32>() else {
        return Vec::new();
    };
    let (before, after) = line.statement.rsplit_once(written).unwrap();
    [number + word, number - word].map(|number| format!("{before}{number}{after}")).into()
}

fn past_prologue(text: &Text, line: usize, target: &str) -> Option<Mistake> {
    let first = text.after(text.entry(target)? - 1).next()?;
    let is_prologue = match text.act(first) {
        Act::Claim | Act::SetFramePointer | Act::Store(_) => true,
        Act::Push(what) => register(text, what).is_some(),
        _ => false,
    };
    let (mut text, second) = (text.clone(), text.after(first).next().filter(|_| is_prologue)?);
    text.lines[line].statement = text.lines[line].statement.replace(target, "late");
    text.lines[second].label = "late".into();
    Some(Mistake { kind: Kind::CallPastPrologue, line, text })
}

/// The functions come first, and nothing says where the program starts.
fn without_main(text: &Text) -> Option<Mistake> {
    let is_data =
        |line: &Line| definition(line).is_some() || line.statement.starts_with(['.', 'D']);
    let start = text.lines.iter().position(|line| !is_data(line))?;
    let end = (0..text.lines.len()).find(|&at| text.function_of(at) > start)?;
    let mut text = text.clone();
    text.lines[start..].rotate_left(end - start);
    for line in &mut text.lines {
        line.statement = line.statement.replace(".globl main", "").replace("main", "program");
        line.label = line.label.replace("main", "program");
    }
    let is_code = |&at: &usize| !text.lines[at].statement.is_empty() && !is_data(&text.lines[at]);
    let line = (start..text.lines.len()).find(is_code)?;
    Some(Mistake { kind: Kind::NoMain, line, text })
}

/// The variable that a line names: by what it is reached through, and its offset.
fn variable(text: &Text, line: usize) -> Option<(bool, &str)> {
    let line = &text.lines[line];
    let written = line.place().map(|_| number_in(line)).filter(|it| !it.contains("result"))?;
    let defined = text.lines.iter().filter_map(definition).find(|&(name, _)| name == written);
    Some((line.statement.contains("_LOCAL"), defined.map_or(written, |(_, number)| number)))
}

impl Mistake {
    /// Whether it is a program of one of the three small machines that keeps its convention, and
    /// only computes something else. This goes by the text alone, and never asks the checker.
    pub fn keeps_convention(&self, right: &Text) -> bool {
        let (machine, function) = (right.machine(), right.function_of(self.line));
        match self.kind {
            _ if !["scope", "ttk91", "nandgame"].contains(&machine) => false,
            // It names another of the arguments and locals that the right function names.
            Kind::WrongOffset => variable(&self.text, self.line).is_some_and(|named| {
                let mut own =
                    (0..right.lines.len()).filter(|&at| right.function_of(at) == function);
                own.any(|at| variable(right, at) == Some(named))
            }),
            // It leaves a word where all are dropped: as the run ends, or at NandGame's `RETURN`.
            Kind::DroppedPop => machine == "nandgame" || machine == "scope" && function == 0,
            _ => false,
        }
    }

    /// Whether a finding of `rule` on line `blamed` is on the mistaken line or its partner. `right`
    /// is the text without the mistake, and `partners` are those of its run.
    pub fn is_located_by(
        &self,
        (rule, blamed): (Rule, usize),
        right: &Text,
        partners: &HashSet<(usize, usize)>,
    ) -> bool {
        let planted = self.line;
        // A line that is gone can be pointed at only through its neighbours.
        let is_beside = right.after(planted.min(blamed)).next() == Some(planted.max(blamed));
        if blamed == planted || is_beside && self.text.lines[planted].statement.is_empty() {
            return true;
        }
        let is_partner = |line| line == blamed || partners.contains(&(line, blamed));
        // A function's return is what answers for the words that it pushes and pops.
        let is_near = right.function_of(blamed) == right.function_of(planted);
        let is_its_return = is_near && right.act(blamed) == Act::Return;
        match (self.kind, right.act(planted)) {
            (
                Kind::JumpForCall | Kind::CallPastPrologue | Kind::MissingReturn | Kind::NoMain,
                _,
            ) => false,
            (_, Act::Scope) => is_beside && blamed > planted,
            (_, Act::Define) => uses(right, planted).into_iter().any(is_partner),
            (_, Act::Claim | Act::Free | Act::Push(_) | Act::Pop(_)) => {
                is_partner(planted) || rule == Rule::StackBalance && is_its_return
            }
            // Two stores into one word are each other's partners.
            (Kind::WrongOffset, Act::Store(_)) if matches!(right.act(blamed), Act::Store(_)) => {
                is_partner(planted)
                    || is_near && self.text.lines[planted].place() == right.lines[blamed].place()
            }
            _ => is_partner(planted),
        }
    }
}
