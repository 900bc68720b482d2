//! Frames in words, ready to draw. Every view, in a terminal or on a page, shows these.

use frames::{Frame, Monitor, Role};
use machine::{Address, Register, Word};
use serde::Serialize;

use crate::Loaded;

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
    /// None if it has not been written.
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
}

fn is_zero(number: &u64) -> bool {
    *number == 0
}

impl Loaded {
    /// At most `most_frames` frames, of at most `most_words` words each.
    pub fn picture(
        &self,
        monitor: &Monitor,
        most_frames: usize,
        most_words: usize,
    ) -> StackPicture {
        let outermost = usize::from(monitor.has_called_main() && monitor.depth() > 0);
        let first = (monitor.depth() + 1).saturating_sub(most_frames).max(outermost);
        let frames = (first..=monitor.depth())
            .map(|depth| self.frame_picture(monitor, monitor.frame(depth, most_words)));
        let (free_address, free_pointers) = monitor.free_word();
        StackPicture {
            hidden_frames: first - outermost,
            frames: frames.collect(),
            free_pointers: self.names(&free_pointers),
            free_address,
        }
    }

    fn names(&self, registers: &[Register]) -> Vec<&'static str> {
        registers.iter().map(|&register| self.backend().register_name(register)).collect()
    }

    fn frame_picture(&self, monitor: &Monitor, frame: Frame) -> FramePicture {
        let slots = frame.slots.into_iter().map(|slot| WordPicture {
            address: Some(slot.address),
            pointers: self.names(&slot.pointers),
            points_at: slot.points_at,
            skipped: slot.skipped,
            ..self.word_picture(monitor, slot.offset, slot.role, slot.name, slot.value)
        });
        let registers = frame.registers.into_iter().map(|held| {
            let register = self.backend().register_name(held.register).into();
            self.word_picture(monitor, register, held.role, held.name, Some(held.value))
        });
        FramePicture {
            title: frame.invocation.to_string(),
            line: frame.invocation.called_from.and_then(|site| self.line(site)),
            function: frame.invocation.function,
            slots: slots.collect(),
            registers: registers.collect(),
        }
    }

    fn word_picture(
        &self,
        monitor: &Monitor,
        offset: String,
        role: Role,
        name: Option<String>,
        value: Option<Word>,
    ) -> WordPicture {
        let same = |label: String| (label.clone(), label);
        let named =
            |label: &str| name.as_ref().map_or(label.into(), |name| format!("{label} {name}"));
        let (label, short_label) = match role {
            Role::Result => (
                (name.as_ref().filter(|&name| name != "result"))
                    .map_or("result".into(), |name| format!("result ({name})")),
                "result".into(),
            ),
            Role::Argument(number) => match &name {
                Some(name) => (format!("argument {number} ({name})"), format!("arg {name}")),
                None => (format!("argument {number}"), format!("arg {number}")),
            },
            Role::Home(register) => {
                let register = self.backend().register_name(register);
                (format!("home of {register}"), format!("home {register}"))
            }
            Role::ReturnAddress(_) => ("return address".into(), "return".into()),
            Role::SavedPointer(register) | Role::SavedRegister(register) => {
                same(format!("saved {}", self.backend().register_name(register)))
            }
            Role::ScopeSize => same("scope size".into()),
            Role::Local => same(named("local")),
            Role::Temporary => same("temporary".into()),
            Role::Unused => same("unused".into()),
            Role::Unknown => same("unknown".into()),
        };
        let site = if let Role::ReturnAddress(site) = role { site } else { None };
        let shown = match (value, site) {
            (None, _) => "?".into(),
            (_, Some(site)) => self.place(site),
            (Some(value), None) => monitor.show_word(value),
        };
        WordPicture {
            address: None,
            offset,
            role: role.into(),
            name,
            label,
            short_label,
            value,
            shown,
            line: site.and_then(|site| self.line(site)),
            pointers: Vec::new(),
            points_at: None,
            skipped: 0,
        }
    }
}
