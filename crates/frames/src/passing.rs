//! Where an open call placed its arguments, and the values that they had on entry.

use machine::convention::{
    FunctionType, Layout, Location, Party, Passed, Piece, Placement, Type, Value,
};
use machine::{Address, Place, Word};

use crate::function::MOST_ARGUMENTS;
use crate::state::{MOST_WORDS_KEPT, State};

/// A piece of a value, with its place on the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub offset: u32,
    pub size: u32,
    pub place: Place,
}

/// Reads the value whose pieces lie in `parts` as if it lay in memory, from address 0. `load` gives
/// the bits of a register, or of so many addresses, if they are set.
pub fn joined(
    layout: Layout,
    parts: &[Part],
    load: impl Fn(Place, u32) -> Option<u64>,
) -> impl Fn(Address, u32) -> Option<u64> {
    let load_word = move |offset: u32, size: u32| {
        let part = parts.iter().find(|it| offset.wrapping_sub(it.offset) < it.size)?;
        let within = offset - part.offset;
        match part.place {
            Place::Register(register) => {
                let holder = if within < layout.word_size { register } else { register.next() };
                let bits = load(Place::Register(holder), size)? as u32;
                Some(u64::from(bits >> (8 * (within % layout.word_size))))
            }
            Place::Memory(address) | Place::Bytes(address, _) => {
                load(Place::Memory(address.wrapping_add(within)), size)
            }
        }
    };
    move |offset, size| match size > layout.word_size {
        true => Some(load_word(offset, 4)? | load_word(offset + 4, 4)? << 32),
        false => load_word(offset, size),
    }
}

/// The arguments of one open call: their types, and where the call placed them.
pub struct Passing<'a> {
    state: &'a State,
    depth: usize,
    pub ty: FunctionType,
    /// The named arguments' and then the extra ones'.
    pub types: Vec<Type>,
    pub placement: Placement,
    /// What [`Location::Stack`] counts from.
    pointer: Address,
}

impl<'a> Passing<'a> {
    /// None where the number of arguments is not known.
    pub fn of(state: &'a State, depth: usize) -> Option<Self> {
        let (convention, activation, function) =
            (state.convention, state.calls.at(depth), state.function_at(depth));
        let (words, stated) = (activation.extent.values?, function.signature.arity);
        let includes_locals = convention.platform.allocates_locals == Party::Caller;
        let count = match stated {
            Some(arity) if function.is_typed || function.stack_words == Some(words) => arity,
            Some(arity) if includes_locals && function.is_declared => arity.min(words),
            _ => (words + convention.argument_registers.len() as u32)
                .saturating_sub(convention.home_words()),
        };
        let ty = function.ty(count);
        let extra = match state.outline.debug.extra_arguments.get(&activation.called.address) {
            Some(extra) if ty.is_variadic => extra.as_slice(),
            _ => &[],
        };
        let placement = convention.place(&ty, extra);
        let locals =
            if includes_locals { i64::from(words) - i64::from(placement.stack_words) } else { 0 };
        let links = convention.platform.call_pushes.len() as i64;
        let pointer =
            convention.stack.pointer_at(i64::from(activation.extent.handed_over) - locals + links);
        let types =
            ty.parameters.iter().chain(extra).take(MOST_ARGUMENTS as usize).cloned().collect();
        Some(Self { state, depth, ty, types, placement, pointer: pointer as Address })
    }

    pub fn address(&self, offset: i32) -> Address {
        self.pointer.wrapping_add_signed(offset)
    }

    pub fn parts(&self, pieces: &[Piece]) -> Vec<Part> {
        let part = |&Piece { offset, size, location }| {
            let place = match location {
                Location::Register(register) => Place::Register(register),
                Location::Stack(at) => Place::Memory(self.address(at)),
                Location::List(at) => Place::Memory(
                    self.pointer_in(self.placement.list_pointer.as_ref()?)?.wrapping_add(at),
                ),
            };
            Some(Part { offset, size, place })
        };
        pieces.iter().filter_map(part).collect()
    }

    /// The address that a hidden argument, or one passed by reference, had on entry.
    pub fn pointer_in(&self, passed: &Passed) -> Option<Address> {
        match self.read(&Type::pointer_to(Type::Void), &passed.pieces) {
            Value::Address { address, .. } => Some(address),
            _ => None,
        }
    }

    /// Where a large result is to be left.
    pub fn result_address(&self) -> Option<Address> {
        self.pointer_in(self.placement.result_pointer.as_ref()?)
    }

    /// The value of argument number `index`, from 0, on entry.
    pub fn argument(&self, index: usize) -> Value {
        let (ty, passed) = (&self.types[index], &self.placement.arguments[index]);
        let layout = self.state.convention.platform.layout;
        if passed.is_by_reference {
            let copied = self.copied_slots();
            let load =
                |address, size| layout.load(address, size, |at| self.word_on_entry(at, &copied));
            return self
                .pointer_in(passed)
                .map_or(Value::Unset, |copy| layout.read(ty, copy, &load));
        }
        self.read(ty, &passed.pieces)
    }

    fn read(&self, ty: &Type, pieces: &[Piece]) -> Value {
        let (layout, parts) = (self.state.convention.platform.layout, self.parts(pieces));
        layout.read(ty, 0, &joined(layout, &parts, |place, size| self.load(place, size)))
    }

    /// As on entry.
    fn load(&self, place: Place, size: u32) -> Option<u64> {
        let (state, kept) = (self.state, self.state.calls.arguments_at(self.depth));
        match place {
            Place::Register(register) => {
                let registers = &state.function_at(self.depth).registers;
                kept[registers.iter().position(|&it| it == register)?].map(|word| word as u64)
            }
            Place::Memory(address) | Place::Bytes(address, _) => state
                .convention
                .platform
                .layout
                .load(address, size, |at| self.word_on_entry(at, &[])),
        }
    }

    /// The state has kept the newest words that were handed over, and after them the `copied` slots.
    /// Any other is known only while the call has not written it.
    fn word_on_entry(&self, address: Address, copied: &[i64]) -> Option<Word> {
        let (state, slot) = (self.state, self.state.shadow.slot(address));
        let (call, registers) =
            (state.calls.at(self.depth), &state.function_at(self.depth).registers);
        let (start, end) = (call.extent.values_start, call.extent.values_end);
        let newest = (start.max(end - MOST_WORDS_KEPT)..end).rev().map(i64::from);
        let kept = &state.calls.arguments_at(self.depth)[registers.len()..];
        match newest.chain(copied.iter().copied()).zip(kept).find(|&(known, _)| known == slot) {
            Some((_, &word)) => word,
            None if state.shadow.cell(slot).writer < call.serial => state.shadow.word(slot),
            None => None,
        }
    }

    /// The first ones of each struct that it has by reference.
    fn copied_slots(&self) -> Vec<i64> {
        let (layout, mut slots) = (self.state.convention.platform.layout, Vec::new());
        for (ty, passed) in self.types.iter().zip(&self.placement.arguments) {
            if passed.is_by_reference
                && let Some(first) = self.pointer_in(passed)
            {
                let words = 0..layout.words(ty).min(MOST_WORDS_KEPT as u32);
                let addresses = words.map(|word| first.wrapping_add(word * layout.word_size));
                slots.extend(addresses.map(|address| self.state.shadow.slot(address)));
            }
        }
        slots
    }
}

/// For the title of the innermost call, as it starts: the structs that it has by reference.
pub fn copied_words(state: &State) -> Vec<Option<Word>> {
    let slots = Passing::of(state, state.depth()).map_or(Vec::new(), |it| it.copied_slots());
    slots.into_iter().map(|slot| state.shadow.word(slot)).collect()
}
