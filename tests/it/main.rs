//! Tests of the whole product, a module for each topic.

mod built_ins;
mod cases;
mod command;
mod compare;
mod contract;
mod files;
mod frames;
mod generated;
mod library;
mod mutants;
mod run;
mod trace;
