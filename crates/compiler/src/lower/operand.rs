//! What an expression gives: an object, which has a place, or only a value.

use std::sync::Arc;

use convention::{Bits, Record};

use crate::ctype::CType;
use crate::ir::{Kind, Location, Operator, Place, Sign, Step, Value};

pub const ADD: Operator = Operator::Add(Sign::Signed);

pub enum Operand {
    Object(Object),
    Value(Typed),
}

#[derive(Clone)]
pub struct Typed {
    /// For a struct, its address. For `void`, only its effects count.
    pub value: Value,
    pub ty: CType,
}

#[derive(Clone)]
pub struct Object {
    pub location: Location,
    pub ty: CType,
    /// For a bit-field, where it lies in the integer at `location`.
    pub bits: Option<Bits>,
    /// The union of which it is a narrow field that shares a word with a wider one.
    pub low_part_of: Option<Arc<Record>>,
}

impl Operand {
    pub fn ty(&self) -> &CType {
        match self {
            Self::Object(Object { ty, .. }) | Self::Value(Typed { ty, .. }) => ty,
        }
    }
}

impl Typed {
    pub fn new(value: impl Into<Value>, ty: impl Into<CType>) -> Self {
        Self { value: value.into(), ty: ty.into() }
    }

    pub fn int(value: impl Into<Value>) -> Self {
        Self::new(value, CType::int())
    }

    pub fn void(steps: Vec<Step>) -> Self {
        Self::new(Value::from(0).after(steps), convention::Type::Void)
    }

    pub fn after(self, steps: Vec<Step>) -> Self {
        Self { value: self.value.after(steps), ..self }
    }

    /// `0`, or `NULL`.
    pub fn is_null(&self) -> bool {
        let may_be = self.ty.integer().is_some() || self.ty.target().is_some_and(CType::is_void);
        may_be && matches!(*self.value.kind, Kind::Constant(0) | Kind::Bits(_, 0))
    }
}

/// Moves the steps that a value starts with to `steps`.
pub fn unwrap_steps(mut value: Value, steps: &mut Vec<Step>) -> Value {
    while let Kind::After(..) = *value.kind {
        let Kind::After(first, last) = *value.kind else { unreachable!() };
        steps.extend(first);
        value = last;
    }
    value
}

/// An address and a distance from it.
pub fn displaced(base: Value, offset: Value) -> Value {
    match (base.constant(), offset.constant()) {
        (_, Some(0)) => base,
        (Some(base), Some(offset)) => base.wrapping_add(offset).into(),
        _ => base.then(ADD, offset),
    }
}

impl Object {
    pub fn new(location: Location, ty: CType) -> Self {
        Self { location, ty, bits: None, low_part_of: None }
    }

    pub fn at(address: Value, ty: CType) -> Self {
        Self::new(Location::At { base: address, offset: 0.into() }, ty)
    }

    /// Whether storing to it reads what is around it.
    pub fn is_part_of_word(&self) -> bool {
        self.bits.is_some() || self.low_part_of.is_some()
    }

    pub fn place(self) -> Place {
        Place { ty: self.ty.plain, location: self.location }
    }

    pub fn address(self) -> Value {
        match self.location {
            Location::Named { variable, offset, .. } => {
                displaced(Kind::Address(variable).into(), (offset as i32).into())
            }
            Location::At { base, offset } => displaced(base, offset),
        }
    }

    /// What lies `distance` addresses into it.
    pub fn part(self, distance: u32, ty: CType) -> Self {
        let location = match self.location {
            Location::Named { variable, offset, is_shared } => {
                Location::Named { variable, offset: offset.wrapping_add(distance), is_shared }
            }
            whole if distance == 0 => whole,
            Location::At { base, offset } => match offset.constant() {
                Some(offset) => {
                    Location::At { base, offset: offset.wrapping_add(distance as i32).into() }
                }
                None => {
                    Location::At { base: displaced(base, offset), offset: (distance as i32).into() }
                }
            },
        };
        Self::new(location, ty)
    }
}
