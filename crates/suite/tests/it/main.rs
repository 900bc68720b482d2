//! Tests of the suite, a module for each topic.

mod session;
