//! A small C compiler for callframe's five conventions.
