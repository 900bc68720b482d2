//! Values by type: reading them from a machine, writing them to one, and showing them.

use std::fmt::{self, Write};

use crate::{Address, Bits, Integer, Layout, Rank, Type, Word};

/// Lists and texts are read no further than this.
const MOST_ELEMENTS: u32 = 1 << 16;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(i128),
    Character(u8),
    Bool(bool),
    Float(f32),
    Double(f64),
    /// It means nothing on another machine. `in_hex` is how this one writes it.
    Address {
        address: Address,
        in_hex: bool,
        /// What the program calls the thing that is there, once a view has looked.
        name: Option<String>,
    },
    Text(Vec<u8>),
    List(Vec<Value>),
    Record(Vec<(String, Value)>),
    /// Nobody has written it.
    Unset,
}

impl Layout {
    /// The bits of the `size` addresses from `address` on, at any alignment: a scalar's at most.
    pub fn load(
        self,
        address: Address,
        size: u32,
        word_at: impl Fn(Address) -> Option<Word>,
    ) -> Option<u64> {
        if !self.has_bytes {
            return word_at(address).map(|word| word as u64);
        }
        let mut bytes = [0; 8];
        for (index, byte) in (0..size).zip(&mut bytes) {
            let at = address.wrapping_add(index);
            *byte = word_at(at & !3)?.to_le_bytes()[at as usize % 4];
        }
        Some(u64::from_le_bytes(bytes))
    }

    /// The scalar of this type that the low bits of `bits` stand for.
    pub fn scalar(self, ty: &Type, bits: u64) -> Value {
        match *ty {
            Type::Float => Value::Float(f32::from_bits(bits as u32)),
            Type::Double => Value::Double(f64::from_bits(bits)),
            Type::Integer(Integer { rank: Rank::Bool, .. }) => Value::Bool(bits as u8 != 0),
            // A `char` above 127 is negative, and an `unsigned char` is nearly always a number.
            Type::Integer(Integer { rank: Rank::Char, is_signed: true })
                if (bits as u8).is_ascii() =>
            {
                Value::Character(bits as u8)
            }
            Type::Integer(integer) => match self.narrow(bits as i64, integer) {
                number if integer.is_signed => Value::Number(number.into()),
                number => Value::Number((number as u64).into()),
            },
            _ => {
                let address = bits as Address & Address::MAX >> (32 - self.word_bits);
                Value::Address { address, in_hex: self.has_bytes, name: None }
            }
        }
    }

    /// The bits of `value` as a scalar of this type, converted as C converts it.
    pub fn bits_of(self, ty: &Type, value: &Value) -> Option<u64> {
        let (whole, real) = match *value {
            Value::Number(number) => (number as i64, number as f64),
            Value::Character(code) => (code.into(), code.into()),
            Value::Bool(truth) => (truth.into(), u8::from(truth).into()),
            Value::Address { address, .. } => (address.into(), address.into()),
            Value::Float(real) => (real as i64, real.into()),
            Value::Double(real) => (real as i64, real),
            Value::Text(_) | Value::List(_) | Value::Record(_) | Value::Unset => return None,
        };
        match *ty {
            Type::Float => Some((real as f32).to_bits().into()),
            Type::Double => Some(real.to_bits()),
            Type::Integer(integer) => Some(self.narrow(whole, integer) as u64),
            Type::Pointer(_) => Some(whole as u64),
            _ => None,
        }
    }

    /// The value at `address`. `load` gives the bits at an address, of a size, if they are set.
    pub fn read(
        self,
        ty: &Type,
        address: Address,
        load: &impl Fn(Address, u32) -> Option<u64>,
    ) -> Value {
        match ty {
            Type::Array(element, length) => {
                let length = length.unwrap_or(0).min(MOST_ELEMENTS);
                if **element == Type::CHAR
                    && let Some(text) = self.text(address, length, load)
                {
                    return Value::Text(text);
                }
                let at = |index: u32| address.wrapping_add(index.wrapping_mul(self.size(element)));
                Value::List((0..length).map(|index| self.read(element, at(index), load)).collect())
            }
            Type::Record(record) => {
                let fields = record.fields().iter().map(|field| {
                    let at = address.wrapping_add(field.offset);
                    (field.name.clone(), self.read_field(&field.ty, field.bits, at, load))
                });
                Value::Record(fields.collect())
            }
            _ => load(address, self.size(ty)).map_or(Value::Unset, |bits| self.scalar(ty, bits)),
        }
    }

    /// As [`Layout::read`], but of only these bits if it is a bit-field.
    pub fn read_field(
        self,
        ty: &Type,
        bits: Option<Bits>,
        address: Address,
        load: &impl Fn(Address, u32) -> Option<u64>,
    ) -> Value {
        let (Some(bits), Type::Integer(integer)) = (bits, ty) else {
            return self.read(ty, address, load);
        };
        match load(address, self.size(ty)) {
            Some(whole) => self.scalar(ty, bits.extract(whole, integer.is_signed)),
            None => Value::Unset,
        }
    }

    /// The characters at `address`, if a NUL ends them among the first `most`.
    pub fn text(
        self,
        address: Address,
        most: u32,
        load: &impl Fn(Address, u32) -> Option<u64>,
    ) -> Option<Vec<u8>> {
        let (size, mut text) = (self.size(&Type::CHAR), Vec::new());
        for index in 0..most.min(MOST_ELEMENTS) {
            match load(address.wrapping_add(index * size), size)? as u8 {
                0 => return Some(text),
                code => text.push(code),
            }
        }
        None
    }
}

impl Value {
    /// As it is displayed, but cut short if it would be too long for a row or a title.
    pub fn brief(&self) -> String {
        const MOST_CHARACTERS: usize = 26;
        let text = self.to_string();
        if text.chars().count() <= MOST_CHARACTERS || matches!(self, Value::Address { .. }) {
            return text;
        }
        let mut kept: String = text.chars().take(MOST_CHARACTERS - 2).collect();
        // Half a number would read as another one.
        if !matches!(self, Value::Text(_)) {
            kept.truncate(kept.rfind(' ').map_or(1, |space| space + 1));
        }
        format!("{kept}…{}", text.chars().last().unwrap_or_default())
    }

    /// As an integer, if it is one.
    pub fn number(&self) -> Option<i128> {
        match *self {
            Value::Number(number) => Some(number),
            Value::Character(code) => Some(code.into()),
            Value::Bool(truth) => Some(truth.into()),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Number(number) => write!(out, "{number}"),
            Value::Bool(truth) => write!(out, "{truth}"),
            Value::Float(real) => write!(out, "{real:?}"),
            Value::Double(real) => write!(out, "{real:?}"),
            Value::Character(code) => quoted(out, '\'', &[*code]),
            Value::Text(text) => quoted(out, '"', text),
            Value::Address { name: Some(name), .. } => write!(out, "&{name}"),
            Value::Address { address: 0, .. } => out.write_str("NULL"),
            Value::Address { address, in_hex: true, .. } => write!(out, "{address:#010x}"),
            Value::Address { address, in_hex: false, .. } => write!(out, "@{address}"),
            Value::List(items) => {
                let items: Vec<_> = items.iter().map(Value::to_string).collect();
                write!(out, "[{}]", items.join(", "))
            }
            Value::Record(fields) => {
                let items: Vec<_> = fields.iter().map(|(_, value)| value.to_string()).collect();
                write!(out, "{{{}}}", items.join(", "))
            }
            Value::Unset => out.write_str("?"),
        }
    }
}

/// As C writes it, so that no control character reaches a terminal.
fn quoted(out: &mut fmt::Formatter, quote: char, bytes: &[u8]) -> fmt::Result {
    out.write_char(quote)?;
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\'' | '"' if character != quote => out.write_char(character)?,
                '\0' | '\t' | '\n' | '\r' => write!(out, "{}", character.escape_debug())?,
                _ if character.is_ascii_control() => write!(out, "\\x{:02x}", character as u8)?,
                _ => write!(out, "{}", character.escape_debug())?,
            }
        }
        chunk.invalid().iter().try_for_each(|byte| write!(out, "\\x{byte:02x}"))?;
    }
    out.write_char(quote)
}
