//! Frames in words, ready to draw. Every view, in a terminal or on a page, shows these.

use frames::{Frame, Role, Row, Value};
use machine::{Address, Register, Word};
use serde::Serialize;

use crate::{CheckedRun, Loaded};

/// The innermost frames of a stack.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct StackPicture {
    /// How many older frames are left out.
    pub hidden_frames: usize,
    /// Oldest first.
    pub frames: Vec<FramePicture>,
    /// The pointers that point at the first free word, past all frames.
    pub free_pointers: Vec<&'static str>,
    pub free_address: Address,
    /// In a comparison: the run does not make the call that the others show, so this is its deepest.
    #[serde(skip)]
    pub is_stand_in: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FramePicture {
    pub function: String,
    /// `fact(3)`.
    pub title: String,
    /// The line of the call.
    pub line: Option<usize>,
    /// Oldest first.
    pub slots: Vec<WordPicture>,
    /// What lives in registers, where a callee has saved a register, or nowhere at the moment.
    pub registers: Vec<WordPicture>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct WordPicture {
    /// None for a register.
    pub address: Option<Address>,
    /// `-2(FP)`, or a register's name.
    pub offset: String,
    /// `argument`, `return-address`, `saved-pointer` and so on: the same word on every machine.
    pub role: &'static str,
    pub name: Option<String>,
    /// "argument 1 n", "return address".
    pub label: String,
    /// For narrow columns: "arg n", "return".
    pub short_label: String,
    /// None if it has not been written, or is not one word of an integer or an address.
    pub value: Option<Word>,
    /// The value as people want to read it: "120", "0x7fffefe8", "line 12", "?".
    pub shown: String,
    /// For a return address, the line of the call that it returns to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pointers: Vec<&'static str>,
    /// The stack word that it points at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points_at: Option<Address>,
    /// How many words are left out just before it.
    #[serde(skip_serializing_if = "is_zero")]
    pub skipped: u64,
    /// For a long array or struct, its first elements or fields, oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<WordPicture>,
}

fn is_zero(number: &u64) -> bool {
    *number == 0
}

impl Loaded {
    /// At most `most_frames` frames. Each has all its variables, and at most `most_words` other words.
    pub fn picture(&self, run: &CheckedRun, most_frames: usize, most_words: usize) -> StackPicture {
        let view = run.view();
        let depths = view.depths().take(most_frames);
        let mut frames: Vec<_> =
            depths.map(|depth| self.frame_picture(view.frame(depth, most_words))).collect();
        frames.reverse();
        let (free_address, free_pointers) = view.free_word();
        StackPicture {
            hidden_frames: view.frame_count().saturating_sub(frames.len()),
            frames,
            free_pointers: self.names(&free_pointers),
            free_address,
            is_stand_in: false,
        }
    }

    fn names(&self, registers: &[Register]) -> Vec<&'static str> {
        registers.iter().map(|&register| self.backend().register_name(register)).collect()
    }

    /// None for code that the compiler wrote unasked, which has only a line of assembly.
    fn users_line(&self, address: Address) -> Option<usize> {
        match self.outline.origin(address) {
            Some(origin) if origin.span.is_none() => None,
            _ => self.line(address),
        }
    }

    fn frame_picture(&self, frame: Frame) -> FramePicture {
        FramePicture {
            title: frame.invocation.to_string(),
            line: frame.invocation.called_from.and_then(|site| self.users_line(site)),
            function: frame.invocation.function,
            slots: frame.slots.into_iter().map(|row| self.word_picture(row)).collect(),
            registers: frame.registers.into_iter().map(|row| self.word_picture(row)).collect(),
        }
    }

    fn word_picture(&self, row: Row) -> WordPicture {
        let (label, short_label) = self.labels(&row);
        let site = match (row.role, &row.value) {
            (Role::ReturnAddress(site), Value::Number(_)) => site,
            _ => None,
        };
        WordPicture {
            address: row.address(),
            role: row.role.into(),
            label,
            short_label,
            value: match row.value {
                Value::Address { address, .. } => Some(address as Word),
                ref other => other
                    .number()
                    .filter(|&it| it as Word as i128 == it || it as u32 as i128 == it)
                    .map(|it| it as Word),
            },
            shown: site.map_or(row.shown, |site| self.place(site)),
            line: site.and_then(|site| self.users_line(site)),
            pointers: self.names(&row.pointers),
            points_at: row.points_at,
            skipped: row.skipped,
            parts: row.parts.into_iter().map(|part| self.word_picture(part)).collect(),
            offset: row.offset,
            name: row.name,
        }
    }

    /// In full, and for a narrow column.
    fn labels(&self, row: &Row) -> (String, String) {
        let about = &row.about;
        let same = |label: String| (label.clone(), label);
        let register = |register| self.backend().register_name(register);
        match (row.role, row.name.as_deref()) {
            (Role::Result, Some(name)) if name != "result" => {
                (format!("result ({name})"), "result".into())
            }
            (Role::Result, _) => same(format!("result{about}")),
            (Role::ResultPointer, _) => {
                ("hidden: where the result goes".into(), "result at".into())
            }
            (Role::ListPointer, _) => ("hidden: where the ... are".into(), "... at".into()),
            (Role::Argument(number), Some(name)) if row.is_hidden => {
                (format!("argument {number} (outer {name})"), format!("arg outer {name}"))
            }
            (Role::Local, Some(name)) if row.is_hidden => {
                (format!("outer local {name}"), format!("outer {name}"))
            }
            (Role::Argument(number), Some(name)) => {
                (format!("argument {number} ({name})"), format!("arg {name}"))
            }
            (Role::Argument(number), None) => {
                (format!("argument {number}{about}"), format!("arg {number}{about}"))
            }
            (Role::ExtraArgument(number), _) => {
                (format!("argument {number}{about} (...)"), format!("arg {number}{about} ..."))
            }
            (Role::PassedExtra(number), _) => (
                format!("passed as argument {number}{about} (...)"),
                format!("for arg {number}{about}"),
            ),
            (Role::CopyFor, _) => (format!("copy passed as {about}"), format!("copy for {about}")),
            (Role::RoomForResult, _) => {
                (format!("room for the result{about}"), format!("for result{about}"))
            }
            (Role::AddressOf, _) => (format!("address of {about}"), format!("{about} at")),
            (Role::SizeOf, _) => (format!("size of {about}"), format!("{about} size")),
            (Role::Home(it), _) => {
                (format!("home of {}", register(it)), format!("home {}", register(it)))
            }
            (Role::ReturnAddress(_), _) => ("return address".into(), "return".into()),
            (Role::SavedPointer(it) | Role::SavedRegister(it), _) => {
                same(format!("saved {}", register(it)))
            }
            (Role::ScopeSize, _) => same("scope size".into()),
            (Role::Local, Some(name)) => same(format!("local {name}")),
            (Role::Local, None) => same("local".into()),
            (Role::CaseData, Some(name)) => same(name.to_string()),
            (Role::CaseData, None) => same("data".into()),
            (Role::Temporary, _) => same("temporary".into()),
            (Role::Unused, _) => same("unused".into()),
            (Role::Unknown, _) => same("unknown".into()),
        }
    }
}
