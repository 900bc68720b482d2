//! An assembled program, and what tools may know of it without running it.

use syntax::{Diagnostic, Span};

use crate::convention::Type;
use crate::{Address, Convention, Machine, Signature, Slip};

pub trait Program: Send + Sync {
    fn listing(&self) -> &Listing;

    /// A fresh machine, about to run the first instruction.
    fn boot(&self) -> Box<dyn Machine>;

    /// The convention that the code appears to follow.
    fn convention(&self) -> &'static Convention;

    /// What the code of the function at `entry` shows of its arguments, locals and result.
    fn scan(&self, entry: Address, convention: &Convention) -> Signature;

    /// A mistake that the code of the function at `entry` shows, if any.
    fn slip(&self, _entry: Address, _convention: &Convention) -> Option<Slip> {
        None
    }

    /// The text of an object file, if the machine has such a format.
    fn object_file(&self) -> Option<String>;

    /// What the assembler accepted, although it is probably a mistake.
    fn warnings(&self) -> &[Diagnostic] {
        &[]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// The address of the first instruction.
    pub origin: Address,
    /// Each instruction takes `1 << stride_bits` addresses.
    pub stride_bits: u32,
    /// Where running off the program's last line leads. Only library routines lie beyond it.
    pub end: Address,
    pub instructions: Vec<Instruction>,
    pub symbols: Vec<Symbol>,
    /// The addresses that the program's own data takes.
    pub data: std::ops::Range<Address>,
    /// Every mnemonic and macro name that the program's own files use, inside macros too.
    pub mnemonics: Vec<Span>,
    /// What the source declares as functions, in rising order.
    pub functions: Vec<Address>,
    /// The instructions that run before the jump above them lands, in rising order. Each has the
    /// [`Flow`] of that jump, and the call or return happens in its step.
    pub delay_slots: Vec<Address>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// The statement that the user wrote: for an expansion, its outermost use. Library routines
    /// have none.
    pub span: Option<Span>,
    pub flow: Flow,
}

/// Where control can go after an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Next,
    /// To the target, where the code shows it, or to the next instruction.
    Branch(Option<Address>),
    /// Only to the target.
    Jump(Option<Address>),
    /// To the target, and back to the next instruction.
    Call(Option<Address>),
    Return,
    Halt,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub kind: SymbolKind,
    pub value: i64,
    /// What the directives after a data label lay out.
    pub ty: Option<Type>,
    /// Where it is defined.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum SymbolKind {
    Code,
    Data,
    Constant,
}

impl Listing {
    /// The position in `instructions` that `address` has, or would have.
    #[inline]
    pub fn index(&self, address: Address) -> usize {
        (address.wrapping_sub(self.origin) >> self.stride_bits) as usize
    }

    pub fn address(&self, index: usize) -> Address {
        self.origin + ((index as Address) << self.stride_bits)
    }

    pub fn span(&self, address: Address) -> Option<Span> {
        self.instructions.get(self.index(address))?.span
    }

    /// The jump that a call or return in the step at `address` is due to.
    pub fn jump_site(&self, address: Address) -> Address {
        match self.delay_slots.binary_search(&address) {
            Ok(_) => address - (1 << self.stride_bits),
            Err(_) => address,
        }
    }

    pub fn labels(&self) -> impl Iterator<Item = &Symbol> {
        self.symbols.iter().filter(|symbol| symbol.kind == SymbolKind::Code)
    }

    /// The positions of the instructions that the function at `entry` can reach without calling,
    /// each after one that leads to it.
    pub fn body(&self, entry: Address) -> Vec<usize> {
        // Functions that all run on into each other must not take quadratic time.
        const LONGEST_BODY: usize = 4096;
        let mut seen = std::collections::HashSet::new();
        let (mut body, mut pending) = (Vec::new(), vec![self.index(entry)]);
        while let Some(index) = pending.pop().filter(|_| body.len() < LONGEST_BODY) {
            let Some(instruction) = self.instructions.get(index).filter(|_| seen.insert(index))
            else {
                continue;
            };
            body.push(index);
            if let Flow::Branch(Some(target)) | Flow::Jump(Some(target)) = instruction.flow {
                pending.push(self.index(target));
            }
            if let Flow::Next | Flow::Branch(_) | Flow::Call(_) = instruction.flow {
                pending.push(index + 1);
            }
        }
        body
    }
}
