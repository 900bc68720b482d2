//! Calls, named frames and the convention checker for callframe.
