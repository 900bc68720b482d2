//! The 16-bit computer that players of nandgame.com build, and its macro assembler.
//!
//! The processor has no stack and no call instruction. Both are made of macros, which are written
//! in the assembler's own language in [`PRELUDE`] and which a player may replace. The assembler
//! marks where calls and returns were expanded, so that tools see them as on any other machine.

mod assembler;
pub mod convention;
mod cpu;
mod devices;
mod execute;
mod fault;
mod fuse;
pub mod guest;
mod instruction;
mod marked;
mod ports;
mod program;
mod rom;
mod scan;
mod sequences;

pub use cpu::Cpu;
use machine::{Backend, Facility};

/// The source text of the built-in macros.
pub const PRELUDE: &str = include_str!("prelude.nand");

pub static BACKEND: Backend = Backend {
    platform: &convention::PLATFORM,
    extensions: &["nand"],
    is_hallmark: |_| false,
    mnemonics: assembler::mnemonics,
    dialects: &[],
    addresses: machine::Addresses::Decimal,
    steps_by_line: true,
    lacks: &[Facility::Files, Facility::ProgramArguments],
    assemble: assembler::assemble,
};
