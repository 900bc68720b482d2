//! Scores, kept in thousandths so that sums are exact.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Points(u64);

impl Points {
    pub const ZERO: Self = Self(0);
    const PARTS: u64 = 1000;

    pub(crate) fn new(points: f64) -> Self {
        Self((points * Self::PARTS as f64).round() as u64)
    }

    pub fn as_f64(self) -> f64 {
        self.0 as f64 / Self::PARTS as f64
    }
}

impl std::iter::Sum for Points {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        Self(all.map(|points| points.0).sum())
    }
}

impl fmt::Display for Points {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.as_f64().fmt(out)
    }
}

/// A whole number is written as one.
impl serde::Serialize for Points {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0.is_multiple_of(Self::PARTS) {
            true => out.serialize_u64(self.0 / Self::PARTS),
            false => out.serialize_f64(self.as_f64()),
        }
    }
}
