//! What a file's name says of it.

use suite::Isa;

/// Source files that do not tell their machine, and files that only serve as includes.
const NEUTRAL_EXTENSION: &str = "asm";
const TEXT_EXTENSIONS: &[&str] = &["", "txt"];
const INCLUDE_EXTENSIONS: &[&str] = &["inc", "h", "i", "mac"];

/// Whether a file of this name is worth reading.
pub fn may_be_source(path: &str) -> bool {
    is_code(path) || is_include(path) || has_extension(path, TEXT_EXTENSIONS)
}

pub(crate) fn is_code(path: &str) -> bool {
    Isa::of_file(path).is_some() || suite::is_c(path) || has_extension(path, &[NEUTRAL_EXTENSION])
}

pub(crate) fn is_include(path: &str) -> bool {
    has_extension(path, INCLUDE_EXTENSIONS)
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let extension = file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension);
    extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
}

/// Without its folder.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Without its folder and its extension.
pub(crate) fn stem(path: &str) -> &str {
    file_name(path).rsplit_once('.').map_or(file_name(path), |(stem, _)| stem)
}

/// The plain form of a `path` that starts from the folder of `file`.
pub(crate) fn beside(file: &str, path: &str) -> String {
    let mut parts: Vec<_> = file.split('/').collect();
    parts.pop();
    for part in path.split(['/', '\\']) {
        match part {
            "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    parts.join("/")
}

/// Whether the names of two files, or of their folders, say that `one` replaces the `other`.
pub(crate) fn is_later(one: &str, other: &str) -> bool {
    match (version(one), version(other)) {
        (Some(one), Some(other)) if one != other => one > other,
        _ if recency(one) != recency(other) => recency(one) > recency(other),
        // `fact.s` comes before `fact_v2.s`, and after `fact_v1.s`.
        (Some(version), None) => version > 1,
        (None, Some(version)) => version <= 1,
        _ => false,
    }
}

/// How far a file says that it is the answer: the higher, the more.
fn recency(path: &str) -> i32 {
    const OLD: &[&str] = &[
        "old", "older", "backup", "backups", "bak", "prev", "previous", "draft", "orig",
        "original", "test", "example", "demo", "scratch",
    ];
    const NEW: &[&str] = &["new", "newer", "final", "latest", "fixed"];
    let path = path.to_lowercase();
    let has =
        |marks: &[&str]| path.split(|it: char| !it.is_alphabetic()).any(|it| marks.contains(&it));
    // As file managers name a copy. `str_copy.s` is none.
    let is_copy = path.contains(" copy") || path.contains("copy of ");
    if has(OLD) || is_copy { -1 } else { has(NEW).into() }
}

/// The 2 of `fact_v2.s`, `v2/fact.s`, `attempt2/fact.s` or `fact (1).s`; or a date, as one number.
fn version(path: &str) -> Option<u32> {
    const MARKS: &[&str] = &["v", "version", "attempt", "try"];
    let number = |word: &str| MARKS.iter().find_map(|mark| word.strip_prefix(mark)?.parse().ok());
    let repeat = || {
        let repeats: u8 = stem(path).strip_suffix(')')?.rsplit_once('(')?.1.parse().ok()?;
        Some(u32::from(repeats) + 1)
    };
    let date = |part: &str| match part.split('-').map(str::len).eq([4, 2, 2]) {
        true => part.replace('-', "").parse().ok(),
        false => None,
    };
    let marked = path.to_lowercase().rsplit(|it: char| !it.is_alphanumeric()).find_map(number);
    marked.or_else(repeat).or_else(|| path.split(['/', '_', ' ', '.']).find_map(date))
}
