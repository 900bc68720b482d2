//! The MIPS machine: 32-bit MIPS as courses teach it with SPIM and MARS, and as compilers write it.
//!
//! `instruction` lists the instructions and `execute` gives their meaning. The assembler takes every
//! tool's syntax and produces real instruction words; those words are decoded once, and run.

mod assembler;
pub mod convention;
mod cpu;
mod datapath;
mod delay;
mod dialect;
mod encoding;
mod exception;
mod execute;
mod fault;
mod field;
mod fuse;
mod instruction;
mod program;
pub mod register;
mod scan;
mod sequences;
mod service;
mod text;

pub use cpu::Cpu;
use machine::Backend;
use strum::VariantNames;

pub static BACKEND: Backend = Backend {
    platform: &convention::PLATFORM,
    extensions: &["s", "mips"],
    is_hallmark: |word| register::named(word).is_some() || word == "syscall",
    mnemonics: assembler::mnemonics,
    dialects: dialect::Dialect::VARIANTS,
    addresses: machine::Addresses::Hexadecimal,
    steps_by_line: false,
    lacks: &[],
    assemble: assembler::assemble,
};
