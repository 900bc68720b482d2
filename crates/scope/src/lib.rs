//! The scope VM: the stack machine of Myint Kyaw Thu's tutorial on building a language.
//!
//! `instruction` lists the instructions and `execute` gives each its meaning.

mod assembler;
pub mod convention;
mod cpu;
mod execute;
mod fault;
mod fuse;
mod guest;
mod instruction;
mod memory;
mod program;
mod scan;
mod sequences;
mod state;

use machine::Facility;

pub use cpu::Cpu;

pub static BACKEND: machine::Backend = machine::Backend {
    platform: &convention::PLATFORM,
    extensions: &["scope"],
    is_hallmark: |_| false,
    mnemonics: || <instruction::Opcode as strum::VariantNames>::VARIANTS.to_vec(),
    dialects: &[],
    addresses: machine::Addresses::ByStackEntry,
    steps_by_line: false,
    lacks: &[Facility::Files, Facility::ProgramArguments, Facility::Globals],
    assemble: assembler::assemble,
};
