//! Moments of one run, packed for a page.
//!
//! A step changes little, so each distinct word, frame and text is stored once and referred to by
//! number, and a frame names the one under it. Records are tuples to keep field names out of a file
//! that holds thousands of them.

use std::collections::HashMap;
use std::hash::Hash;

use frames::Monitor;
use machine::{Address, Backend};
use serde::Serialize;
use suite::Loaded;
use suite::picture::{FramePicture, WordPicture};
use syntax::text;

const FRAMES_SHOWN: usize = 12;
const WORDS_SHOWN: usize = 30;

/// What stays the same throughout a run.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Heading {
    title: String,
    machine: &'static str,
    addresses_rise: bool,
    files: Vec<File>,
    /// The position in `files` of the C that it was compiled from.
    c_file: Option<u32>,
}

#[derive(Serialize)]
struct File {
    name: String,
    text: String,
}

impl Heading {
    pub fn new(title: &str, program: &Loaded) -> Self {
        let sources = program.sources();
        let file = |id| {
            let runs = |it: &machine::Instruction| it.span.is_some_and(|span| span.file == id);
            let is_shown =
                program.c_file() == Some(id) || program.listing().instructions.iter().any(runs);
            let source = sources.file(id);
            File {
                name: text::excerpt(source.name(), 80),
                text: if is_shown { text::printable(source.text()).into() } else { String::new() },
            }
        };
        Self {
            title: title.into(),
            machine: program.backend().title,
            addresses_rise: program.convention().stack.stride > 0,
            files: sources.ids().map(file).collect(),
            c_file: program.c_file().map(|file| file.0),
        }
    }
}

/// A run as it stands between two instructions.
pub struct Scene<'a> {
    pub steps: u64,
    pub pc: Address,
    pub monitor: &'a Monitor,
    pub console: String,
    /// What has just happened, if it is worth a caption.
    pub caption: String,
}

#[derive(Default, Serialize)]
pub struct Reel {
    texts: Pool<String>,
    words: Pool<Word>,
    frames: Pool<Frame>,
    moments: Vec<Moment>,
    /// The frames of the latest moment, most of which the next one will have too.
    #[serde(skip)]
    latest: Vec<(FramePicture, Id)>,
}

type Id = usize;

/// Address, offset, role, label, short label, value, pointers and the address pointed at, all as
/// texts; then the number of words skipped before it.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct Word([Id; 8], u64);

/// The frame under it, its title, its stack words and its registers.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
struct Frame(Option<Id>, Id, Vec<Id>, Vec<Id>);

/// Steps taken; file, line and C line, where line 0 is none; the number of hidden frames; the
/// innermost frame; and as texts the pointers at the free word, the console and the caption.
#[derive(Serialize)]
struct Moment(u64, [usize; 3], usize, Option<Id>, [Id; 3]);

impl Reel {
    /// Returns the moment's number.
    pub fn add(&mut self, program: &Loaded, scene: Scene) -> usize {
        let picture = program.picture(scene.monitor, FRAMES_SHOWN, WORDS_SHOWN);
        let pairs = self.latest.iter().zip(&picture.frames);
        let unchanged = pairs.take_while(|((old, _), new)| old == *new).count();
        self.latest.truncate(unchanged);
        for frame in picture.frames.into_iter().skip(unchanged) {
            let id = self.add_frame(program.backend(), &frame);
            self.latest.push((frame, id));
        }
        let span = program.listing().span(scene.pc);
        let [line, c_line] = [span, program.c_span(scene.pc)]
            .map(|span| span.map_or(0, |span| program.sources().line_number(span)));
        let texts = [picture.free_pointers.join(" "), scene.console, scene.caption];
        self.moments.push(Moment(
            scene.steps,
            [span.unwrap_or_default().file.0 as usize, line, c_line],
            picture.hidden_frames,
            self.innermost(),
            texts.map(|text| self.texts.id(text)),
        ));
        self.moments.len() - 1
    }

    /// How many records it holds, which is what its size grows with.
    pub fn records(&self) -> usize {
        self.texts.len() + self.words.len() + self.frames.len() + self.moments.len()
    }

    fn innermost(&self) -> Option<Id> {
        self.latest.last().map(|&(_, id)| id)
    }

    fn add_frame(&mut self, backend: &Backend, frame: &FramePicture) -> Id {
        let [slots, registers] = [&frame.slots, &frame.registers]
            .map(|words| words.iter().map(|word| self.add_word(backend, word)).collect());
        let title = self.texts.id(text::excerpt(&frame.title, 120));
        self.frames.id(Frame(self.innermost(), title, slots, registers))
    }

    fn add_word(&mut self, backend: &Backend, word: &WordPicture) -> Id {
        let [address, target] = [word.address, word.points_at]
            .map(|address| address.map(|it| backend.show_address(it)).unwrap_or_default());
        let texts = [
            address,
            word.offset.clone(),
            word.role.into(),
            word.label.clone(),
            word.short_label.clone(),
            word.shown.clone(),
            word.pointers.join(" "),
            target,
        ];
        self.words.id(Word(texts.map(|text| self.texts.id(text)), word.skipped))
    }
}

/// The last `most_bytes` of a program's output, safe to show.
pub fn console_tail(output: &[u8], most_bytes: usize) -> String {
    let show = |bytes| text::printable(&text::from_bytes(bytes).replace("\r\n", "\n")).into_owned();
    match output.len().checked_sub(most_bytes) {
        None | Some(0) => show(output),
        Some(start) => {
            let is_mid_character = |byte: &&u8| **byte & 0xc0 == 0x80;
            let partial = output[start..].iter().take(3).take_while(is_mid_character).count();
            format!("…{}", show(&output[start + partial..]))
        }
    }
}

/// Distinct values, numbered in order of arrival.
#[derive(Serialize)]
#[serde(transparent)]
struct Pool<T> {
    items: Vec<T>,
    #[serde(skip)]
    ids: HashMap<T, Id>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ids: HashMap::new() }
    }
}

impl<T: Clone + Eq + Hash> Pool<T> {
    fn id(&mut self, item: T) -> Id {
        *self.ids.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }

    fn len(&self) -> usize {
        self.items.len()
    }
}

#[cfg(test)]
mod tests {
    #[rstest::rstest]
    #[case("12\r\n", "12\n")]
    #[case("abcdef", "…cdef")]
    #[case("aä123", "…123")]
    #[case("\x1b[0m", "␛[0m")]
    fn a_console_shows_its_end_in_whole_characters(#[case] output: &str, #[case] shown: &str) {
        assert_eq!(super::console_tail(output.as_bytes(), 4), shown);
    }
}
