//! Characters as they come in people's files.
//!
//! Old course files are often not UTF-8, and a string's bytes must reach the guest unchanged. So a
//! byte that is not UTF-8 is kept as a private-use character, and everything else works on `str`.

use std::borrow::Cow;

const STRAY_BYTES: u32 = 0x10_FF00;

/// Text that [`to_bytes`] turns back into exactly these bytes.
pub fn from_bytes(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        let strays = chunk.invalid().iter().map(|&byte| STRAY_BYTES + u32::from(byte));
        text.extend(strays.filter_map(char::from_u32));
    }
    text
}

/// The bytes that this text had in its file.
pub fn to_bytes(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match stray_byte(character) {
            Some(byte) => bytes.push(byte),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

fn stray_byte(character: char) -> Option<u8> {
    u32::from(character).checked_sub(STRAY_BYTES).map(|byte| byte as u8)
}

/// Reads a byte that was not UTF-8 as Latin-1, and leaves other characters alone.
pub fn latin1(character: char) -> char {
    stray_byte(character).map_or(character, char::from)
}

/// White space, with the no-break and zero-width spaces that slides and web pages leave behind,
/// and the end-of-file mark of DOS editors.
#[inline]
pub fn is_blank(character: char) -> bool {
    if character.is_ascii() {
        return matches!(character, ' ' | '\t'..='\r' | '\x1a');
    }
    latin1(character).is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}')
}

/// Text that is safe to show: control characters other than newline and tab become pictures.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t')) {
        return text.into();
    }
    let picture = |character| match latin1(character) {
        kept @ ('\n' | '\t') => kept,
        control @ '\0'..='\x1f' => char::from_u32(0x2400 + u32::from(control)).unwrap_or('?'),
        '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        other => other,
    };
    text.chars().map(picture).collect::<String>().into()
}

/// The start of `text` as one printable line, for quoting in a message or a table.
pub fn excerpt(text: &str, most_characters: usize) -> String {
    let end = text.char_indices().nth(most_characters).map_or(text.len(), |(index, _)| index);
    let line = printable(&text[..end]).replace('\n', "\\n").replace('\t', " ");
    if end < text.len() { line + "…" } else { line }
}

/// "1 word", "2 words".
pub fn count(number: impl Into<i128>, noun: &str) -> String {
    match number.into() {
        1 => format!("1 {noun}"),
        number => format!("{number} {noun}s"),
    }
}

/// The name of a character that word processors substitute, and what was typed to get it.
pub fn typographic(character: char) -> Option<(&'static str, char)> {
    // The second pattern of each pair is the character's byte in Windows-1252.
    Some(match latin1(character) {
        '‘' | '\u{91}' => ("left single quotation mark", '\''),
        '’' | '\u{92}' => ("right single quotation mark", '\''),
        '“' | '\u{93}' => ("left double quotation mark", '"'),
        '”' | '\u{94}' => ("right double quotation mark", '"'),
        '–' | '\u{96}' => ("en dash", '-'),
        '—' | '\u{97}' => ("em dash", '-'),
        '„' => ("low double quotation mark", '"'),
        '´' => ("acute accent", '\''),
        '−' => ("minus sign", '-'),
        '‐' | '‑' | '‒' => ("typographic hyphen", '-'),
        '∗' => ("asterisk operator", '*'),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_survive_whatever_their_encoding() {
        let bytes = b"caf\xe9 caf\xc3\xa9 \xff\xfe";
        assert_eq!(to_bytes(&from_bytes(bytes)), bytes);
        assert_eq!(printable(&from_bytes(bytes)), "café café ÿþ");
    }

    #[test]
    fn escape_sequences_stay_text() {
        assert_eq!(printable("\x1b[2J\u{9b}\r"), "␛[2J\u{fffd}␍");
        assert_eq!(excerpt("one\ntwo three", 7), "one\\ntwo…");
    }
}
