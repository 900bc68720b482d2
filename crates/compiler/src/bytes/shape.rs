//! What memory holds, word by word.

use convention::{Integer, Layout, Type};

/// Enough to tell two types apart.
const MOST_WORDS: usize = 256;
const MOST_ELEMENTS: u32 = 8;

/// For each word of one element, how many bits its scalar has.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape(Vec<u32>);

const CHARACTER: u32 = 8;
/// Added to a bit-field's width, since it shares its bytes with its neighbours.
const PACKED: u32 = 100;

impl Shape {
    pub fn text() -> Self {
        Self(vec![CHARACTER])
    }

    pub fn of(ty: &Type, layout: Layout) -> Self {
        let mut shape = Self(Vec::new());
        shape.add(ty, layout);
        shape
    }

    fn add(&mut self, ty: &Type, layout: Layout) {
        if self.0.len() >= MOST_WORDS {
            return;
        }
        match ty {
            Type::Array(element, length) => {
                for _ in 0..length.unwrap_or(1).min(MOST_ELEMENTS) {
                    let before = self.0.len();
                    self.add(element, layout);
                    if self.0.len() == before {
                        break;
                    }
                }
            }
            Type::Record(record) => {
                let fields = record.fields().iter().filter(|field| layout.size(&field.ty) > 0);
                let mut fields: Vec<_> = fields.collect();
                if record.is_union {
                    // One field stands for all, and a wide one if there is any.
                    fields.sort_by_key(|field| field.ty.is_character() || is_string(&field.ty));
                    fields.truncate(1);
                }
                for field in fields {
                    match field.bits {
                        Some(bits) => self.0.push(PACKED + bits.width),
                        None => self.add(&field.ty, layout),
                    }
                }
            }
            Type::Integer(integer) => self.0.push(stored_bits(*integer, layout)),
            Type::Pointer(_) | Type::Float | Type::Double => self.0.push(layout.word_bits),
            Type::Void | Type::Function(_) => {}
        }
    }

    /// Whether its words are fewer than its bytes would be.
    pub fn is_wide(&self) -> bool {
        self.0.iter().any(|&bits| bits != CHARACTER)
    }

    pub fn first_bits(&self) -> Option<u32> {
        self.0.first().copied()
    }

    /// Whether either can be laid over the start of the other.
    pub fn fits(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(one, other)| one == other)
    }

    /// Whether as many words of either would be as many bytes.
    pub fn measures_like(&self, other: &Self) -> bool {
        let (short, long) =
            if self.0.len() < other.0.len() { (self, other) } else { (other, self) };
        let repeats = short.0.iter().cycle().zip(&long.0).all(|(one, other)| one == other);
        repeats && (long.0.len() >= MOST_WORDS || long.0.len().is_multiple_of(short.0.len()))
    }
}

/// A `bool` takes a whole byte.
pub fn stored_bits(integer: Integer, layout: Layout) -> u32 {
    layout.bits(integer.rank).max(CHARACTER)
}

fn is_string(ty: &Type) -> bool {
    matches!(ty, Type::Array(element, _) if element.is_character())
}
