//! The TTK-91 machine for callframe.

pub mod convention;
