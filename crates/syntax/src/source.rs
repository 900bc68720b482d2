//! Source files, and places in them.

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::text;

/// The most that one source file may hold.
pub const MAX_SOURCE_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    text: String,
    line_starts: Vec<u32>,
}

impl Source {
    /// Every kind of line end becomes `\n`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        let after_newlines = text.match_indices('\n').map(|(index, _)| index as u32 + 1);
        let line_starts = std::iter::once(0).chain(after_newlines).collect();
        Self { name: name.into(), text, line_starts }
    }

    /// Reads a file as an editor saved it: with or without a byte order mark, or as UTF-16.
    pub fn read(name: impl Into<String>, file: impl Read) -> std::io::Result<Self> {
        let mut bytes = Vec::new();
        let decoder =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
        decoder.take(MAX_SOURCE_BYTES + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > MAX_SOURCE_BYTES {
            let limit =
                format!("it is over the limit of {} MiB for a source file", MAX_SOURCE_BYTES >> 20);
            return Err(std::io::Error::new(std::io::ErrorKind::FileTooLarge, limit));
        }
        Ok(Self::new(name, text::from_bytes(&bytes)))
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The number, from 1, of the line that holds this byte.
    pub fn line_number(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// Where a line starts, and its text without the newline.
    pub fn line(&self, number: usize) -> (u32, &str) {
        let start = self.line_starts[number - 1];
        let end = self.line_starts.get(number).map_or(self.text.len(), |&next| next as usize - 1);
        (start, &self.text[start as usize..end])
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FileId(pub u32);

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of a later one in the same file.
    pub fn to(self, later: Span) -> Span {
        if later.file == self.file { Span { end: self.end.max(later.end), ..self } } else { self }
    }
}

/// A piece of source text that knows where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl<'a> Token<'a> {
    /// The parts before and from a byte index.
    pub fn split_at(self, index: usize) -> (Self, Self) {
        let (before, after) = self.text.split_at(index);
        let middle = self.span.start + index as u32;
        (
            Token { text: before, span: Span { end: middle, ..self.span } },
            Token { text: after, span: Span { start: middle, ..self.span } },
        )
    }

    /// The longest start whose characters all pass `test`, and the rest.
    pub fn split_while(self, test: impl Fn(char) -> bool) -> (Self, Self) {
        self.split_at(self.text.find(|character| !test(character)).unwrap_or(self.text.len()))
    }

    /// What stands before the first of these comment markers.
    pub fn before_comment(self, markers: &[&str]) -> Self {
        markers.iter().fold(self, |code, marker| {
            code.text.find(marker).map_or(code, |index| code.split_at(index).0)
        })
    }

    pub fn trim(self) -> Self {
        let (_, rest) = self.split_while(text::is_blank);
        rest.split_at(rest.text.trim_end_matches(text::is_blank).len()).0
    }

    /// The pieces between runs of separators.
    pub fn words(self, is_separator: impl Fn(char) -> bool + Copy) -> impl Iterator<Item = Self> {
        let mut rest = self;
        std::iter::from_fn(move || {
            let word;
            (word, rest) = rest.split_while(is_separator).1.split_while(|c| !is_separator(c));
            (!word.text.is_empty()).then_some(word)
        })
    }
}

/// A place as people count it, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    pub file: &'a str,
    pub line: usize,
    pub column: usize,
}

/// All the files of one program.
#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Source>);

impl Sources {
    pub fn add(&mut self, source: Source) -> FileId {
        self.0.push(source);
        FileId(self.0.len() as u32 - 1)
    }

    pub fn ids(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.0.len() as u32).map(FileId)
    }

    pub fn file(&self, id: FileId) -> &Source {
        &self.0[id.0 as usize]
    }

    /// A file's lines, without their newlines.
    pub fn lines(&self, file: FileId) -> impl Iterator<Item = Token<'_>> {
        let source = self.file(file);
        (1..=source.line_starts.len()).map(move |number| {
            let (start, text) = source.line(number);
            Token { text, span: Span { file, start, end: start + text.len() as u32 } }
        })
    }

    pub fn text(&self, span: Span) -> &str {
        &self.file(span.file).text[span.start as usize..span.end as usize]
    }

    /// The number of the line that a span starts on.
    pub fn line_number(&self, span: Span) -> usize {
        self.file(span.file).line_number(span.start)
    }

    pub fn locate(&self, span: Span) -> Location<'_> {
        let (source, line) = (self.file(span.file), self.line_number(span));
        let before = &source.text[source.line(line).0 as usize..span.start as usize];
        Location { file: &source.name, line, column: before.chars().count() + 1 }
    }
}

impl From<Source> for Sources {
    fn from(source: Source) -> Self {
        Self(vec![source])
    }
}

impl FromIterator<Source> for Sources {
    fn from_iter<I: IntoIterator<Item = Source>>(sources: I) -> Self {
        Self(sources.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[rstest::rstest]
    #[case::crlf(b"a\r\nb")]
    #[case::old_mac(b"a\rb")]
    #[case::byte_order_mark(b"\xef\xbb\xbfa\nb")]
    #[case::utf16_little(b"\xff\xfea\0\r\0\n\0b\0")]
    #[case::utf16_big(b"\xfe\xff\0a\0\n\0b")]
    fn files_read_the_same_however_they_were_saved(#[case] bytes: &[u8]) {
        assert_eq!(Source::read("f", bytes).unwrap().text(), "a\nb");
    }

    #[test]
    fn an_endless_file_is_refused() {
        assert!(
            Source::read("f", std::io::repeat(b'x')).unwrap_err().to_string().contains("16 MiB")
        );
    }

    #[test]
    fn words_know_their_places() {
        let sources = Sources::from(Source::new("f", "x\n ä\u{a0}two ; three"));
        let line = sources.lines(FileId(0)).nth(1).unwrap().before_comment(&[";"]);
        let words =
            line.words(text::is_blank).map(|word| (word.text, sources.locate(word.span).column));
        assert_eq!(words.collect::<Vec<_>>(), [("ä", 2), ("two", 4)]);
    }
}
