//! A kind of machine, and the way into its assembler.

use syntax::{Diagnostic, Source, Sources};

use crate::{Address, Convention, Program, Register};

pub struct Backend {
    /// As `--isa` spells it.
    pub name: &'static str,
    /// As prose spells it.
    pub title: &'static str,
    /// In lower case, the usual one first.
    pub extensions: &'static [&'static str],
    /// What `--dialect` accepts.
    pub dialects: &'static [&'static str],
    pub word_bits: u32,
    pub addresses: Addresses,
    /// Whether a step of a trace is a whole source line, unless single instructions are asked for.
    pub steps_by_line: bool,
    /// Their names, as source text spells them.
    pub registers: &'static [&'static str],
    /// The usual one first.
    pub conventions: &'static [&'static Convention],
    /// Assembles all of `sources` as one program, and adds to them any other file that it reads.
    pub assemble: fn(&mut Sources, &Options) -> Assembled,
}

/// How people write a machine's addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Addresses {
    Decimal,
    Hexadecimal,
    /// In decimal, but the stack's entries go by their numbers: `#0` is the bottom one. A saved
    /// pointer is such a number too.
    ByStackEntry,
}

pub type Assembled = Result<Box<dyn Program>, Vec<Diagnostic>>;

impl Backend {
    pub fn register_name(&self, register: Register) -> &'static str {
        self.registers[register.index()]
    }

    pub fn show_address(&self, address: Address) -> String {
        let entry = self.conventions[0].stack.slot(address);
        match self.addresses {
            Addresses::Hexadecimal => format!("{address:#010x}"),
            Addresses::ByStackEntry if entry >= -1 => format!("#{entry}"),
            _ => address.to_string(),
        }
    }

    pub fn has_hex_addresses(&self) -> bool {
        self.addresses == Addresses::Hexadecimal
    }

    pub fn register_named(&self, name: &str) -> Option<Register> {
        let position = self.registers.iter().position(|known| known.eq_ignore_ascii_case(name));
        position.map(|index| Register(index as u8))
    }
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// A backend ignores any that is not among its [`Backend::dialects`].
    pub dialect: Option<&'a str>,
    /// A player's own macros and constants.
    pub macros: Option<&'a Source>,
    /// Whether the sources may replace built-in macros.
    pub allow_overrides: bool,
    pub includes: &'a dyn Includes,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { dialect: None, macros: None, allow_overrides: true, includes: &NoIncludes }
    }
}

/// Where included files come from. It decides what a program may reach.
pub trait Includes {
    /// The file that `path` names in the source called `includer`, or why it cannot be had.
    fn open(&self, includer: &str, path: &str) -> Result<Source, String>;
}

pub struct NoIncludes;

impl Includes for NoIncludes {
    fn open(&self, _: &str, _: &str) -> Result<Source, String> {
        Err("no other files are available here".into())
    }
}
