//! Tests of the whole product, a module for each topic.

mod cases;
#[allow(dead_code)]
mod command;
mod generated;
