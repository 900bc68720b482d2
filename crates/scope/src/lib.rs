//! The scope VM for callframe.

pub mod convention;
