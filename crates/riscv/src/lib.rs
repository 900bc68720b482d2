//! The RISC-V machine: RV32I with M, F and D, as courses teach it with RARS and Venus, and as
//! compilers write it.
//!
//! `instruction` lists the instructions and `execute` gives their meaning. The assembler takes all
//! three syntaxes and produces real instruction words; those words are decoded once, and run.

mod assembler;
pub mod convention;
mod cpu;
mod csr;
mod datapath;
mod dialect;
mod encoding;
mod execute;
mod fault;
mod field;
mod float;
mod fuse;
mod instruction;
mod program;
pub mod register;
mod scan;
mod sequences;
mod service;
mod text;
mod venus;

pub use cpu::Cpu;
use machine::Backend;
use strum::VariantNames;

pub static BACKEND: Backend = Backend {
    platform: &convention::PLATFORM,
    extensions: &["s"],
    is_hallmark: |word| register::named(word).is_some() || HALLMARKS.contains(&word),
    mnemonics: assembler::mnemonics,
    dialects: dialect::Dialect::VARIANTS,
    addresses: machine::Addresses::Hexadecimal,
    steps_by_line: false,
    lacks: &[],
    assemble: assembler::assemble,
};

const HALLMARKS: [&str; 8] =
    ["ecall", "ret", "call", "mv", "slli", "auipc", ".attribute", ".import"];
