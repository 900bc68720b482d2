//! `string.h`. A function reads no further than C allows it to, so the checker sees no false use.

use machine::{Address, Fault, Word};

use crate::call::{Answer, Call};
use crate::guest::Memory;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::FromRepr)]
#[strum(serialize_all = "snake_case")]
pub enum Strings {
    Memcpy,
    Memmove,
    Memset,
    #[strum(to_string = "memcmp", serialize = "bcmp")]
    Memcmp,
    Memchr,
    Strlen,
    Strnlen,
    Strcpy,
    Stpcpy,
    Strncpy,
    Strcat,
    Strncat,
    #[strum(to_string = "strcmp", serialize = "strcoll")]
    Strcmp,
    Strncmp,
    Strcasecmp,
    Strncasecmp,
    Strchr,
    Strrchr,
    Strstr,
    Strspn,
    Strcspn,
    Strpbrk,
    Strtok,
    StrtokR,
}

pub fn perform(
    function: Strings,
    call: &mut Call,
    next_token: &mut Address,
) -> Result<Answer, Fault> {
    use Strings::*;
    let start = call.pointer()?;
    Ok(match function {
        Memcpy | Memmove => {
            let (from, size) = (call.pointer()?, call.size()?);
            call.memory.copy(from, start, size)?;
            start.into()
        }
        Memset => {
            let (value, size) = (call.int()?, call.size()?);
            call.memory.fill(start, size, value)?;
            start.into()
        }
        Memcmp => {
            let (other, size) = (call.pointer()?, call.size()?);
            compare_cells(&mut call.memory, start, other, size)?.into()
        }
        Memchr => {
            let (wanted, size) = (call.int()? as u8, call.size()?);
            find(&mut call.memory, start, size, |byte| byte == wanted)?.into()
        }

        Strlen => call.memory.string(start)?.len().into(),
        Strnlen => {
            let most = call.size()?;
            call.memory.prefix(start, most)?.len().into()
        }
        Strcpy | Stpcpy => {
            let text = call.string()?;
            call.memory.set_string(start, &text)?;
            call.memory.at(start, if function == Stpcpy { text.len() as u32 } else { 0 }).into()
        }
        Strncpy => {
            let (from, size) = (call.pointer()?, call.size()?);
            let text = call.memory.prefix(from, size)?;
            let length = text.len() as u32;
            call.memory.set_bytes(start, &text)?;
            call.memory.fill(call.memory.at(start, length), size - length, 0)?;
            start.into()
        }
        Strcat | Strncat => {
            let from = call.pointer()?;
            let most = if function == Strncat { call.size()? } else { u32::MAX };
            let (text, length) =
                (call.memory.prefix(from, most)?, call.memory.string(start)?.len());
            call.memory.set_string(call.memory.at(start, length as u32), &text)?;
            start.into()
        }
        Strcmp | Strncmp | Strcasecmp | Strncasecmp => {
            let other = call.pointer()?;
            let is_counted = matches!(function, Strncmp | Strncasecmp);
            let most = if is_counted { call.size()? } else { u32::MAX };
            let ignores_case = matches!(function, Strcasecmp | Strncasecmp);
            compare_strings(&mut call.memory, start, other, most, ignores_case)?.into()
        }

        Strchr => {
            let wanted = call.int()? as u8;
            let length = span(&mut call.memory, start, |byte| byte != wanted)?;
            let is_found = call.memory.byte(start, length)? == wanted;
            is_found.then_some(call.memory.at(start, length)).into()
        }
        Strrchr => {
            let (wanted, mut text) = (call.int()? as u8, call.memory.string(start)?);
            text.push(0);
            let index = text.iter().rposition(|&byte| byte == wanted);
            index.map(|index| call.memory.at(start, index as u32)).into()
        }
        Strstr => {
            let (wanted, text) = (call.string()?, call.memory.string(start)?);
            // Rust's search takes linear time, and is only for `str`.
            let [wanted, text] = [wanted, text].map(|bytes| String::from_iter(chars(&bytes)));
            let index = text.find(&wanted).map(|end| text[..end].chars().count());
            index.map(|index| call.memory.at(start, index as u32)).into()
        }
        Strspn | Strcspn => {
            let set = set(&call.string()?);
            span(&mut call.memory, start, |byte| set(byte) == (function == Strspn))?.into()
        }
        Strpbrk => {
            let set = set(&call.string()?);
            let length = span(&mut call.memory, start, |byte| !set(byte))?;
            let is_found = call.memory.byte(start, length)? != 0;
            is_found.then_some(call.memory.at(start, length)).into()
        }
        Strtok => {
            let separators = call.string()?;
            if start != 0 {
                *next_token = start;
            }
            token(&mut call.memory, next_token, &separators)?.into()
        }
        StrtokR => {
            let (separators, saved) = (call.string()?, call.pointer()?);
            let mut next = start;
            if start == 0 {
                let word = call.memory.word(saved)?;
                next = call.memory.model.unsigned(word);
            }
            let token = token(&mut call.memory, &mut next, &separators)?;
            call.memory.set_word(saved, next as Word)?;
            token.into()
        }
    })
}

fn chars(bytes: &[u8]) -> impl Iterator<Item = char> {
    bytes.iter().copied().map(char::from)
}

fn set(members: &[u8]) -> impl Fn(u8) -> bool + use<> {
    let mut set = [false; 256];
    for &member in members {
        set[usize::from(member)] = true;
    }
    move |byte| set[usize::from(byte)]
}

fn find(
    memory: &mut Memory,
    start: Address,
    size: u32,
    is_wanted: impl Fn(u8) -> bool,
) -> Result<Option<Address>, Fault> {
    for index in 0..size {
        if is_wanted(memory.byte(start, index)?) {
            return Ok(Some(memory.at(start, index)));
        }
    }
    Ok(None)
}

/// How many characters at the start of a string belong.
fn span(memory: &mut Memory, start: Address, belongs: impl Fn(u8) -> bool) -> Result<u32, Fault> {
    let end = find(memory, start, u32::MAX, |byte| byte == 0 || !belongs(byte))?;
    Ok(end.unwrap_or(start).wrapping_sub(start) / memory.model.stride)
}

fn token(
    memory: &mut Memory,
    next: &mut Address,
    separators: &[u8],
) -> Result<Option<Address>, Fault> {
    let is_separator = set(separators);
    let skipped = span(memory, *next, &is_separator)?;
    let start = memory.at(*next, skipped);
    let length = span(memory, start, |byte| !is_separator(byte))?;
    *next = memory.at(start, length);
    if memory.byte(*next, 0)? != 0 {
        memory.set_cell(*next, 0)?;
        *next = memory.at(*next, 1);
    }
    Ok((length > 0).then_some(start))
}

fn compare_cells(memory: &mut Memory, a: Address, b: Address, size: u32) -> Result<Word, Fault> {
    for index in 0..size {
        let (a, b) = (memory.cell(memory.at(a, index))?, memory.cell(memory.at(b, index))?);
        // A word is compared as its bytes would be, the lowest first.
        let mut bytes = a.to_le_bytes().into_iter().zip(b.to_le_bytes());
        if let Some((a, b)) = bytes.find(|(a, b)| a != b) {
            return Ok(Word::from(a) - Word::from(b));
        }
    }
    Ok(0)
}

fn compare_strings(
    memory: &mut Memory,
    a: Address,
    b: Address,
    most: u32,
    ignores_case: bool,
) -> Result<Word, Fault> {
    let fold = |byte: u8| if ignores_case { byte.to_ascii_lowercase() } else { byte };
    for index in 0..most {
        let (a, b) = (fold(memory.byte(a, index)?), fold(memory.byte(b, index)?));
        if a != b || a == 0 {
            return Ok(Word::from(a) - Word::from(b));
        }
    }
    Ok(0)
}
