//! Something with a name that holds a value, and which writes change it.

use frames::{FrameId, Monitor};
use machine::convention::{Layout, Part, Type};
use machine::{Place, Word};

/// Only the start of a longer array is watched.
const MOST_WORDS: u32 = 64;

#[derive(Clone)]
pub struct Watch {
    pub name: String,
    /// The register or the word that it starts in, as the machine reports writes to it.
    pub place: Place,
    /// Its register, or its own first address.
    pub start: Place,
    pub ty: Option<Type>,
    /// That of a C variable. In any other, its register or its words are someone else's.
    pub frame: Option<FrameId>,
}

#[derive(Clone, Copy)]
pub struct WatchedWord {
    pub place: Place,
    pub value: Word,
    /// The bits that belong to what is watched.
    mask: Word,
    frame: Option<FrameId>,
}

impl Watch {
    pub fn word(name: String, place: Place) -> Self {
        Self { name, place, start: place, ty: None, frame: None }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        (self.start, self.frame) == (other.start, other.frame)
    }

    /// Without their values.
    pub fn words(&self, layout: Layout) -> Vec<WatchedWord> {
        let size = self.ty.as_ref().map_or(layout.word_size, |ty| layout.size(ty).max(1));
        let word = |place, mask| WatchedWord { place, value: 0, mask, frame: self.frame };
        match (self.place, self.start) {
            (Place::Memory(first), Place::Memory(start)) => {
                let own = start - first..(start - first).saturating_add(size);
                let offsets = (0..MOST_WORDS).map(|index| index * layout.word_size);
                let part = |offset: u32| {
                    let bytes = (0..4).filter(|byte| own.contains(&(offset + byte)));
                    let mask = bytes.fold(0, |mask, byte| mask | 0xff << (8 * byte));
                    let place = Place::Memory(first.wrapping_add(offset));
                    word(place, if layout.has_bytes { mask } else { !0 })
                };
                offsets.take_while(|&offset| offset < own.end).map(part).collect()
            }
            (Place::Register(low), _) if size > layout.word_size => {
                vec![word(self.place, !0), word(Place::Register(low.next()), !0)]
            }
            _ => vec![word(self.place, !0)],
        }
    }
}

impl WatchedWord {
    pub fn whole(place: Place) -> Self {
        Self { place, value: 0, mask: !0, frame: None }
    }

    pub fn holding(self, value: Word) -> Self {
        Self { value, ..self }
    }

    /// Whether the write that has just replaced `old` has changed what is watched. A copy is `from`
    /// some place.
    pub fn has_changed(&self, old: Word, from: Option<Place>, monitor: &Monitor) -> bool {
        if (old ^ self.value) & self.mask == 0 {
            return false;
        }
        let Some(frame) = self.frame else { return true };
        if monitor.frame_id(frame.depth) != Some(frame) {
            return false;
        }
        if monitor.depth() > frame.depth {
            // A callee can reach the variable only through a pointer.
            return matches!(self.place, Place::Memory(_));
        }
        match monitor.outline().origin(monitor.now().address).map(|origin| origin.part) {
            Some(Part::Body) => true,
            // After a call it may be given the result, or only be loaded from where it waited.
            Some(Part::CleanUp) => !matches!(from, Some(Place::Memory(_) | Place::Bytes(..))),
            Some(Part::SetUp | Part::Prologue | Part::Epilogue) | None => false,
        }
    }
}
