//! The NandGame machine for callframe.

pub mod convention;
