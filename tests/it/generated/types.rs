//! Random C types. None has a size that differs between a 32-bit and a 64-bit compiler.

use std::rc::Rc;

use super::random::Random;

/// The least that a machine must have to run a program as gcc does.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Needs {
    /// No value depends on the width of `int`.
    Nothing,
    LongWords,
    Bytes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scalar {
    pub name: &'static str,
    pub bits: u32,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Signed,
    Unsigned,
    Floating,
}

const fn scalar(name: &'static str, bits: u32, kind: Kind) -> Scalar {
    Scalar { name, bits, kind }
}

pub const CHAR: Scalar = scalar("signed char", 8, Kind::Signed);
pub const SHORT: Scalar = scalar("short", 16, Kind::Signed);
const INT: Scalar = scalar("int", 32, Kind::Signed);
const DOUBLE: Scalar = scalar("double", 64, Kind::Floating);

const SCALARS: &[Scalar] = &[
    scalar("_Bool", 1, Kind::Unsigned),
    CHAR,
    scalar("unsigned char", 8, Kind::Unsigned),
    SHORT,
    scalar("unsigned short", 16, Kind::Unsigned),
    INT,
    INT,
    scalar("unsigned", 32, Kind::Unsigned),
    scalar("long long", 64, Kind::Signed),
    scalar("unsigned long long", 64, Kind::Unsigned),
    scalar("float", 32, Kind::Floating),
    scalar("float", 32, Kind::Floating),
    DOUBLE,
    DOUBLE,
];

impl Scalar {
    pub fn any(needs: Needs, random: &mut Random) -> Self {
        random.pick(match needs {
            Needs::Nothing => &SCALARS[..5],
            Needs::LongWords => &SCALARS[..8],
            Needs::Bytes => SCALARS,
        })
    }

    pub fn is_floating(self) -> bool {
        self.kind == Kind::Floating
    }

    /// What it is passed as where no prototype gives its type.
    pub fn promoted(self) -> Self {
        match self.kind {
            Kind::Floating => DOUBLE,
            _ if self.bits < 32 => INT,
            _ => self,
        }
    }

    pub fn format(self) -> &'static str {
        match (self.kind, self.bits) {
            (Kind::Floating, _) => "%.2f",
            (Kind::Signed, 64) => "%lld",
            (Kind::Unsigned, 64) => "%llu",
            (Kind::Signed, _) => "%d",
            (Kind::Unsigned, _) => "%u",
        }
    }

    /// A constant, often at an edge, and how [`Scalar::format`] prints it.
    pub fn constant(self, random: &mut Random) -> (String, String) {
        if self.is_floating() {
            let shown = format!("{:.2}", f64::from(random.between(-4000, 4000)) / 4.0);
            return (format!("{shown}{}", if self.bits == 32 { "f" } else { "" }), shown);
        }
        let unused = 64 - self.bits;
        let bits = match random.between(0, 5) {
            0 => random.pick(&[0, u64::MAX, u64::MAX >> 1, 1 << 63]),
            1 | 2 => (random.between(-9, 20) as u64) << unused,
            _ => random.bits(),
        };
        let long = if self.bits == 64 { "LL" } else { "" };
        if self.kind == Kind::Unsigned {
            return (format!("{}U{long}", bits >> unused), (bits >> unused).to_string());
        }
        let value = bits as i64 >> unused;
        // The least value has no constant of its own.
        let text = match value == i64::MIN >> unused {
            true => format!("({}{long} - 1)", value + 1),
            false => format!("{value}{long}"),
        };
        (text, value.to_string())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Scalar(Scalar),
    Array(Rc<Type>, i32),
    Record(Rc<Record>),
}

/// The fields are `f0`, `f1` and so on. Of a union, only the first is ever used.
#[derive(Debug, PartialEq)]
pub struct Record {
    pub name: String,
    pub fields: Vec<Type>,
}

impl Record {
    /// Its fields may be of the `earlier` records.
    pub fn any(needs: Needs, earlier: &[Type], random: &mut Random) -> Type {
        let keyword = if random.one_in(6) { "union" } else { "struct" };
        let field = |random: &mut Random| match random.between(0, 7) {
            0 => Type::Array(Type::Scalar(Scalar::any(needs, random)).into(), random.between(1, 3)),
            1 if !earlier.is_empty() => random.pick(earlier),
            _ => Type::Scalar(Scalar::any(needs, random)),
        };
        let fields = (0..random.pick(&[1, 2, 2, 2, 3, 4])).map(|_| field(random)).collect();
        Type::Record(Record { name: format!("{keyword} r{}", earlier.len()), fields }.into())
    }
}

impl Type {
    pub fn declare(&self, name: &str) -> String {
        match self {
            Type::Scalar(scalar) => format!("{} {name}", scalar.name).trim_end().into(),
            Type::Record(record) => format!("{} {name}", record.name).trim_end().into(),
            Type::Array(element, length) => element.declare(&format!("{name}[{length}]")),
        }
    }

    /// A record's definition.
    pub fn definition(&self) -> String {
        let Type::Record(record) = self else { return String::new() };
        let field = |(index, ty): (usize, &Type)| ty.declare(&format!("f{index}")) + "; ";
        let fields: String = record.fields.iter().enumerate().map(field).collect();
        format!("{} {{ {fields}}};\n", record.name)
    }

    /// Its fields or elements, each with its designator.
    pub fn members(&self) -> Vec<(String, Type)> {
        match self {
            Type::Scalar(_) => Vec::new(),
            Type::Array(element, length) => {
                (0..*length).map(|index| (format!("[{index}]"), (**element).clone())).collect()
            }
            Type::Record(record) => {
                let used = if record.name.starts_with("union") { 1 } else { record.fields.len() };
                (0..used).map(|it| (format!(".f{it}"), record.fields[it].clone())).collect()
            }
        }
    }

    /// The variable `name` of this type, and everything inside it.
    pub fn parts(&self, name: &str) -> Vec<(String, Type)> {
        let inside = |(designator, ty): (String, Type)| ty.parts(&format!("{name}{designator}"));
        let mut parts = vec![(name.to_owned(), self.clone())];
        parts.extend(self.members().into_iter().flat_map(inside));
        parts
    }

    pub fn scalars(&self, name: &str) -> Vec<(String, Scalar)> {
        let scalar = |(part, ty)| if let Type::Scalar(it) = ty { Some((part, it)) } else { None };
        self.parts(name).into_iter().filter_map(scalar).collect()
    }
}
