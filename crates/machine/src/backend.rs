//! A kind of machine, and the way into its assembler.

use syntax::{Diagnostic, Source, Sources};

use convention::Platform;

use crate::{Address, Program};

/// It has all of its [`Platform`]'s fields too.
pub struct Backend {
    pub platform: &'static Platform,
    /// In lower case, the usual one first.
    pub extensions: &'static [&'static str],
    /// Whether a word of source text speaks for this machine, against others with the extension.
    pub is_hallmark: fn(&str) -> bool,
    /// The names of its instructions, pseudo-instructions and built-in macros.
    pub mnemonics: fn() -> Vec<&'static str>,
    /// What `--dialect` accepts.
    pub dialects: &'static [&'static str],
    pub addresses: Addresses,
    /// Whether a step of a trace is a whole source line, unless single instructions are asked for.
    pub steps_by_line: bool,
    /// What its assembly programs do without.
    pub lacks: &'static [Facility],
    /// Assembles all of `sources` as one program, and adds to them any other file that it reads.
    pub assemble: fn(&mut Sources, &Options) -> Assembled,
}

/// Something that not every machine gives its programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Facility {
    Files,
    ProgramArguments,
    /// Names for places in memory.
    Globals,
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

impl std::ops::Deref for Backend {
    type Target = Platform;

    fn deref(&self) -> &Platform {
        self.platform
    }
}

impl Backend {
    pub fn show_address(&self, address: Address) -> String {
        let entry = self.stack.slot(address);
        match self.addresses {
            Addresses::Hexadecimal => format!("{address:#010x}"),
            Addresses::ByStackEntry if (-1..=self.stack.capacity.into()).contains(&entry) => {
                format!("#{entry}")
            }
            _ => address.to_string(),
        }
    }

    pub fn has_hex_addresses(&self) -> bool {
        self.addresses == Addresses::Hexadecimal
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
    /// How many of the first sources are a lab's own. No later file can replace what they define.
    pub given: usize,
    /// A label that a file lacks may be that of another, with no `.globl`.
    pub shares_labels: bool,
    /// The file that was compiled from C, which exports all that it means to share.
    pub compiled_file: Option<syntax::FileId>,
    /// What follows the program's name on its command line.
    pub arguments: &'a [String],
    /// Whether the instruction after each jump runs before the jump lands, even where the source
    /// does not say so.
    pub delay_slots: bool,
}

impl Options<'_> {
    pub fn is_all_c(&self) -> bool {
        self.compiled_file.is_some() && self.dialect == Some("c")
    }
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            dialect: None,
            macros: None,
            allow_overrides: true,
            includes: &NoIncludes,
            given: 0,
            shares_labels: false,
            compiled_file: None,
            arguments: &[],
            delay_slots: false,
        }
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
