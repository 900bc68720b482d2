//! Open calls as people write them: `gcd(48, 18)`.

use std::fmt;

use machine::{Address, Addresses, Place, Word};

use crate::Monitor;
use crate::shadow::State;

/// A function with its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invocation {
    pub function: String,
    /// None where their number is not known.
    pub arguments: Option<Vec<Value>>,
    /// The calling instruction. The main program has none.
    pub called_from: Option<Address>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value {
    Number(Word),
    /// It means nothing on another machine. `in_hex` is how this one writes it.
    Address {
        address: Address,
        in_hex: bool,
    },
    Unwritten,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ChainLink {
    Call(Invocation),
    /// So many calls, to these functions, left out.
    Folded {
        calls: usize,
        functions: Vec<String>,
    },
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Number(number) => write!(out, "{number}"),
            Value::Address { address, in_hex: true } => write!(out, "&{address:#010x}"),
            Value::Address { address, in_hex: false } => write!(out, "&{address}"),
            Value::Unwritten => out.write_str("?"),
        }
    }
}

impl fmt::Display for Invocation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.function)?;
        match (&self.arguments, self.called_from) {
            (_, None) => Ok(()),
            (None, _) => out.write_str("(…)"),
            (Some(arguments), _) => {
                out.write_str("(")?;
                for (index, argument) in arguments.iter().enumerate() {
                    write!(out, "{}{argument}", if index == 0 { "" } else { ", " })?;
                }
                out.write_str(")")
            }
        }
    }
}

impl fmt::Display for ChainLink {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            ChainLink::Call(call) => call.fmt(out),
            ChainLink::Folded { calls, functions } => {
                write!(out, "… {calls} more calls of {}", functions.join(", "))
            }
        }
    }
}

impl Monitor {
    /// Whether `value` is the address of some of the program's data, or of a word on the stack.
    pub fn could_be_address(&self, value: Word) -> bool {
        let slot = self.shadow.slot(value as Address);
        self.outline.listing().data.contains(&(value as Address)) || self.shadow.is_live(slot)
    }

    /// A value as people want to read it: as an address, if it looks like one.
    pub fn show_word(&self, value: Word) -> String {
        let (address, listing) = (value as Address, self.outline.listing());
        let is_address = (listing.origin..=listing.end).contains(&address)
            || listing.data.contains(&address)
            // The heap and small data lie in the same megabyte.
            || listing.data.start >> 20 == address >> 20
            || (0..self.shadow.stack.capacity.into()).contains(&self.shadow.slot(address));
        match is_address && self.outline.backend.has_hex_addresses() {
            true => self.outline.show_address(address),
            false => value.to_string(),
        }
    }

    /// As [`Monitor::show_word`], for the contents of `place`.
    pub fn show_contents(&self, place: Place, value: Word) -> String {
        let is_pointer = matches!(place, Place::Register(it) if self.pointers.contains(it));
        match is_pointer && self.outline.backend.addresses == Addresses::ByStackEntry {
            true => self.outline.show_address(value as Address),
            false => self.show_word(value),
        }
    }

    /// The open call at `depth`, where 0 is the main program and [`Monitor::depth`] the innermost.
    /// An argument on the stack shows its present value.
    pub fn invocation(&self, depth: usize) -> Invocation {
        const MOST_ARGUMENTS: u32 = 64;
        let activation = self.activation(depth);
        let function = self.function_of(activation);
        let argument = |index: u32| {
            let in_register = (index as usize) < self.convention.argument_registers.len();
            let cell = self.shadow.cell(self.value_slot(activation, index));
            let value = match in_register {
                true => activation.register_arguments[index as usize],
                false if cell.state == State::Unwritten => return Value::Unwritten,
                false => cell.value,
            };
            match function.signature.parameters.get(index as usize).is_some_and(|it| it.is_address)
            {
                true => Value::Address {
                    address: value as Address,
                    in_hex: self.outline.backend.has_hex_addresses(),
                },
                false => Value::Number(value),
            }
        };
        let is_start_up = depth == 0 && self.has_called_main();
        Invocation {
            function: if is_start_up { "start-up".into() } else { function.name.clone() },
            arguments: self
                .arity(activation)
                .map(|arity| (0..arity.min(MOST_ARGUMENTS)).map(argument).collect()),
            called_from: (depth > 0).then_some(activation.called.address),
        }
    }

    /// The open calls, innermost first, with the middle of a long chain folded.
    pub fn chain(&self) -> Vec<ChainLink> {
        const INNER: usize = 3;
        const OUTER: usize = 2;
        const MOST_NAMES: usize = 4;
        let outermost = if self.has_called_main() { 2 } else { 1 };
        let call = |depth| ChainLink::Call(self.invocation(depth));
        let folded = outermost + OUTER..(self.depth() + 1).saturating_sub(INNER);
        if folded.len() < 2 {
            return (outermost..=self.depth()).rev().map(call).collect();
        }
        let mut ids = Vec::new();
        for activation in self.callers[folded.clone()].iter().rev() {
            if ids.len() < MOST_NAMES && !ids.contains(&activation.function) {
                ids.push(activation.function);
            }
        }
        let functions =
            ids.iter().map(|&id| self.functions[id as usize].function.name.clone()).collect();
        ((folded.end..=self.depth()).rev().map(call))
            .chain([ChainLink::Folded { calls: folded.len(), functions }])
            .chain((outermost..folded.start).rev().map(call))
            .collect()
    }
}
