//! The types of values, as C has them. A [`Layout`](crate::Layout) says what they are on a machine.

use std::fmt;
use std::sync::{Arc, LazyLock, OnceLock};

/// Cheap to clone. Qualifiers such as `const` change nothing in memory, so they are not here.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Void,
    Integer(Integer),
    Float,
    Double,
    Pointer(Arc<Type>),
    /// With its length, unless that is known only as the program runs, or not at all.
    Array(Arc<Type>, Option<u32>),
    Record(Arc<Record>),
    Function(Arc<FunctionType>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    pub rank: Rank,
    pub is_signed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Rank {
    Bool,
    Char,
    Short,
    Int,
    Long,
    #[strum(serialize = "long long")]
    LongLong,
}

/// A struct or a union. Its body comes later than its name, so that a field can point to it.
/// Each one is a type of its own, whatever its fields.
pub struct Record {
    pub tag: Option<String>,
    pub is_union: bool,
    pub body: OnceLock<Body>,
    /// The first name that `typedef` gave it. One without a tag goes by that.
    pub alias: OnceLock<String>,
}

/// Made by [`Layout::body`](crate::Layout::body), so it holds for one machine.
#[derive(Clone, Debug)]
pub struct Body {
    pub fields: Vec<Field>,
    pub size: u32,
    pub alignment: u32,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Empty for an anonymous struct or union.
    pub name: String,
    pub ty: Type,
    pub offset: u32,
    pub bits: Option<Bits>,
}

/// Where a bit-field lies in the integer at its offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bits {
    pub shift: u32,
    pub width: u32,
}

impl Bits {
    /// As many ones as it is wide.
    pub fn mask(self) -> u64 {
        u64::MAX >> (64 - self.width)
    }

    /// Its value, given that of the whole integer.
    pub fn extract(self, whole: u64, is_signed: bool) -> u64 {
        let (topmost, spare) = (whole << (64 - self.shift - self.width), 64 - self.width);
        if is_signed { (topmost as i64 >> spare) as u64 } else { topmost >> spare }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FunctionType {
    pub result: Type,
    pub parameters: Vec<Type>,
    pub is_variadic: bool,
}

/// What a `va_list` points at. No program can name it, so no other pointer has that type.
static ARGUMENTS: LazyLock<Arc<Type>> =
    LazyLock::new(|| Type::Record(Record::new(Some("__va_list".into()), false)).into());

impl Type {
    pub const BOOL: Self = Self::unsigned(Rank::Bool);
    /// Plain `char` is signed, on every machine.
    pub const CHAR: Self = Self::signed(Rank::Char);
    pub const INT: Self = Self::signed(Rank::Int);
    pub const UNSIGNED: Self = Self::unsigned(Rank::Int);

    pub const fn signed(rank: Rank) -> Self {
        Self::Integer(Integer { rank, is_signed: true })
    }

    pub const fn unsigned(rank: Rank) -> Self {
        Self::Integer(Integer { rank, is_signed: false })
    }

    pub fn pointer_to(target: Type) -> Self {
        Self::Pointer(Arc::new(target))
    }

    /// `va_list`: a pointer to the next of the arguments that `...` stands for.
    pub fn argument_list() -> Self {
        Self::Pointer(ARGUMENTS.clone())
    }

    pub fn array_of(element: Type, length: u32) -> Self {
        Self::Array(Arc::new(element), Some(length))
    }

    pub fn is_floating(&self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }

    pub fn is_pointer(&self) -> bool {
        matches!(self, Self::Pointer(_))
    }

    pub fn is_character(&self) -> bool {
        matches!(self, Self::Integer(Integer { rank: Rank::Char, .. }))
    }

    /// Whether it is made of other values.
    pub fn is_aggregate(&self) -> bool {
        matches!(self, Self::Array(..) | Self::Record(_))
    }

    /// As C declares `name` with this type: `int (*name)[3]`. The name may be empty.
    pub fn declare(&self, name: &str) -> String {
        let base = match self {
            Self::Void => "void".into(),
            Self::Integer(integer) => integer.to_string(),
            Self::Float => "float".into(),
            Self::Double => "double".into(),
            Self::Record(record) => record.to_string(),
            Self::Pointer(target) if *target == *ARGUMENTS => "va_list".into(),
            Self::Pointer(target) if matches!(**target, Self::Array(..) | Self::Function(_)) => {
                return target.declare(&format!("(*{name})"));
            }
            Self::Pointer(target) => return target.declare(&format!("*{name}")),
            Self::Array(element, None) => return element.declare(&format!("{name}[]")),
            Self::Array(element, Some(length)) => {
                return element.declare(&format!("{name}[{length}]"));
            }
            Self::Function(function) => {
                let mut list: Vec<_> = function.parameters.iter().map(Type::to_string).collect();
                if function.is_variadic {
                    list.push("...".into());
                }
                return function.result.declare(&format!("{name}({})", list.join(", ")));
            }
        };
        if name.is_empty() { base } else { format!("{base} {name}") }
    }
}

impl Record {
    pub fn new(tag: Option<String>, is_union: bool) -> Arc<Self> {
        Arc::new(Self { tag, is_union, body: OnceLock::new(), alias: OnceLock::new() })
    }

    /// None of them until it has a body.
    pub fn fields(&self) -> &[Field] {
        self.body.get().map_or(&[], |body| &body.fields)
    }
}

impl FunctionType {
    /// What assembly is taken to have where nothing says more: so many words in, and one out.
    pub fn of_words(count: usize) -> Self {
        Self { result: Type::INT, parameters: vec![Type::INT; count], is_variadic: false }
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Record {}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.declare(""))
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.is_signed || self.rank == Rank::Bool { "" } else { "unsigned " };
        write!(out, "{sign}{}", self.rank)
    }
}

impl fmt::Display for Record {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let keyword = if self.is_union { "union" } else { "struct" };
        match (&self.tag, self.alias.get()) {
            (None, Some(alias)) => out.write_str(alias),
            (tag, _) => write!(out, "{keyword} {}", tag.as_deref().unwrap_or("{…}")),
        }
    }
}

/// Without its fields, which may lead back to it.
impl fmt::Debug for Record {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
