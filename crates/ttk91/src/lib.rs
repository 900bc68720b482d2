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
mod guest;
mod image;
mod instruction;
mod object;
mod program;
mod scan;
mod sequences;
mod state;

use machine::Facility;

pub use cpu::Cpu;

/// The dialect in which `EXIT` unwinds from FP, as the course's slides draw it.
const LECTURE: &str = "lecture";

pub static BACKEND: machine::Backend = machine::Backend {
    platform: &convention::PLATFORM,
    extensions: &["k91", "b91"],
    is_hallmark: |_| false,
    mnemonics: || <instruction::Opcode as strum::VariantNames>::VARIANTS.to_vec(),
    dialects: &["titokone", LECTURE],
    addresses: machine::Addresses::Decimal,
    steps_by_line: false,
    lacks: &[Facility::ProgramArguments],
    assemble: program::load,
};
