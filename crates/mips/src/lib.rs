//! The MIPS machine for callframe.

pub mod convention;
pub mod register;
