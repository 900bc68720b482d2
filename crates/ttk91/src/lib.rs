//! TTK-91: the teaching computer of the University of Helsinki, as Titokone 1.4.0 runs it.
//!
//! `instruction` lists the instructions and `execute` gives each its meaning.

mod access;
mod assembler;
pub mod convention;
mod cpu;
mod devices;
mod execute;
mod fault;
mod fuse;
mod instruction;
mod object;
mod program;
mod scan;

pub use cpu::Cpu;

/// The dialect in which `EXIT` unwinds from FP, as the course's slides draw it.
const LECTURE: &str = "lecture";

pub static BACKEND: machine::Backend = machine::Backend {
    name: "ttk91",
    title: "TTK-91",
    extensions: &["k91", "b91"],
    dialects: &["titokone", LECTURE],
    word_bits: 32,
    addresses: machine::Addresses::Decimal,
    steps_by_line: false,
    registers: convention::REGISTERS,
    conventions: &[&convention::TTK91],
    assemble: program::load,
};
