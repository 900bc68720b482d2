//! Drawing what the libraries work out. Nothing here decides anything.

pub mod comparison;
pub mod stack;
pub mod svg;
pub mod table;
