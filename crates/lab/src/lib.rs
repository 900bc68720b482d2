//! Lab files, grading and reports for callframe.
