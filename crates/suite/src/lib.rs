//! Load, run and compare programs on any of callframe's machines.
