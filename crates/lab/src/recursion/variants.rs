//! Cases like a lab's own, larger or with one value changed. They have no right answers, and serve
//! only to compare a program with itself.

use crate::Case;
use crate::datum::Datum;

/// A case with more values is not easy by chance, and its copies would take much memory.
const MOST_VALUES: i128 = 1000;
const MOST_OF_A_VALUE: usize = 40;
/// Beyond the items of most lists, and within every machine's word.
const FAR: i128 = 10_000;

/// How large each of the case's inputs is.
pub(super) fn sizes(case: &Case) -> Vec<i128> {
    let lines = case.input.lines().take(1).map(|line| line.len() as i128);
    case.arguments().iter().map(Datum::size).chain(lines).collect()
}

/// A copy of `case` to change, unless it is too large.
fn copy(case: &Case) -> Option<Case> {
    let mut copy = case.clone();
    let values: i128 = inputs(&mut copy).filter(|it| it.is_compound()).map(|it| it.size()).sum();
    (values + case.input.len() as i128 <= MOST_VALUES).then_some(copy)
}

/// With every input at least three times as large, so that a length still fits its list.
pub(super) fn enlarged(case: &Case) -> Option<Case> {
    // Mirrored, so that a comparison of its ends goes on to the middle.
    let longer = |text: &str| String::from_iter(text.chars().chain(text.chars().rev())).repeat(2);
    let mut case = copy(case)?;
    for value in inputs(&mut case) {
        match value {
            Datum::Number(number) => *number *= 3,
            Datum::Text(text) => *text = longer(text),
            Datum::List(items) => *items = [&items[..]; 3].concat(),
            _ => {}
        }
    }
    let line = |line: &str| match line.trim().parse::<i32>() {
        Ok(number) => format!("{}\n", 3 * i64::from(number)),
        Err(_) => longer(line) + "\n",
    };
    case.input = case.input.lines().map(line).collect();
    Some(case)
}

pub(super) fn variants(case: &Case) -> Vec<Case> {
    let Some(mut original) = copy(case) else { return Vec::new() };
    // One argument may be what is looked for in another.
    let sought = case.arguments().iter().filter(|it| matches!(it, Datum::Number(_)));
    let mut items: Vec<_> = sought.map(Datum::size).collect();
    items.extend([FAR, -FAR]);

    let mut all = Vec::new();
    for (index, value) in inputs(&mut original).enumerate() {
        for changed in varied(value, &items) {
            let mut variant = case.clone();
            inputs(&mut variant).nth(index).into_iter().for_each(|it| *it = changed.clone());
            all.push(variant);
        }
    }
    let typed = varied_text(&case.input, &[]).into_iter();
    all.extend(typed.map(|input| Case { input, ..case.clone() }));
    all
}

fn inputs(case: &mut Case) -> impl Iterator<Item = &mut Datum> {
    let named = case.globals.iter_mut().chain(&mut case.registers).map(|(_, value)| value);
    case.call.iter_mut().flat_map(|call| &mut call.arguments).chain(named)
}

/// `items` are what else to try in a list or a text.
fn varied(value: &Datum, items: &[i128]) -> Vec<Datum> {
    match value {
        Datum::Number(number) => [number + 1, number - 1, number * 3].map(Datum::Number).into(),
        Datum::Real(real) => vec![Datum::Real(real + 1.0)],
        Datum::Single(real) => vec![Datum::Single(real + 1.0)],
        Datum::Text(text) => varied_text(text, items).into_iter().map(Datum::Text).collect(),
        Datum::List(list) => {
            let mut all = Vec::new();
            // A 0 may be what ends it.
            for at in places(list.len()).into_iter().filter(|&at| list[at] != Datum::Number(0)) {
                let mut others = varied(&list[at], items);
                if matches!(list[at], Datum::Number(_)) {
                    others.extend(items.iter().copied().map(Datum::Number));
                }
                let with = |other| Datum::List([&list[..at], &[other], &list[at + 1..]].concat());
                all.extend(others.into_iter().take(MOST_OF_A_VALUE - all.len()).map(with));
            }
            all
        }
        Datum::Fields(fields) => {
            let (names, values): (Vec<_>, Vec<_>) = fields.iter().cloned().unzip();
            let named = |list| match list {
                Datum::List(values) => Datum::Fields(names.iter().cloned().zip(values).collect()),
                other => other,
            };
            varied(&Datum::List(values), items).into_iter().map(named).collect()
        }
        Datum::Buffer(_) | Datum::Back(_) | Datum::Any | Datum::Other(_) => Vec::new(),
    }
}

fn varied_text(text: &str, items: &[i128]) -> Vec<String> {
    let characters: Vec<_> = text.trim_end().chars().collect();
    let mut all = Vec::new();
    for at in places(characters.len()) {
        let neighbour = i128::from(u32::from(characters[at]) ^ 1);
        let codes = items.iter().chain([&neighbour]).filter_map(|&code| u8::try_from(code).ok());
        for other in codes.filter(u8::is_ascii_graphic) {
            let mut changed = characters.clone();
            changed[at] = other.into();
            all.push(String::from_iter(changed) + &text[text.trim_end().len()..]);
        }
    }
    all
}

/// A few positions among so many, which a first step of either end does not all see.
fn places(length: usize) -> Vec<usize> {
    let mut places = vec![0, 1, length / 2, length.saturating_sub(1)];
    places.retain(|&at| at < length);
    places.sort_unstable();
    places.dedup();
    places
}
