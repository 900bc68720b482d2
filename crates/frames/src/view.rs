//! What can be shown of a run at one moment. Every value is what the machine holds now; only a
//! call's title keeps the values that it was entered with.

mod frame;
mod registers;
mod roles;
mod rows;

use machine::convention::{Bits, Layout, Location, ResultPlace, Type, Value};
use machine::{Address, Machine, Place, Register, Word};

pub use frame::{Frame, FrameId};
pub use rows::Row;

use crate::Invocation;
use crate::checker::Checker;
use crate::invocation;
use crate::passing::{Part, Passing, joined};
use crate::pointers::{Lineage, Pointers, bases_at};
use crate::state::{Contents, State};
use crate::variables::{Located, variables, variables_in_call};
use crate::words::guessed;

#[derive(Clone, Copy)]
pub struct View<'a> {
    state: &'a State,
    checker: &'a Checker,
    machine: &'a dyn Machine,
    ended: Option<&'a Ended>,
    /// The instruction whose call has just returned.
    returned_from: Option<Address>,
}

/// Where the result lies of the call that ended last.
#[derive(Clone)]
pub struct Ended {
    ty: Type,
    is_typed: bool,
    pub parts: Vec<Part>,
    /// Where a large result has been left.
    pointer: Option<Address>,
    /// The calling instruction.
    site: Address,
}

impl Ended {
    /// For the innermost call, as it ends.
    pub fn of(state: &State) -> Self {
        let (function, passing) = (state.function(), Passing::of(state, state.depth()));
        let (ty, shadow) = (function.ty(0), &state.shadow);
        let placement = state.convention.place(&ty, &[]);
        let parts = match (&passing, placement.result.first().map(|piece| piece.location)) {
            (Some(passing), _) if state.convention.result != ResultPlace::Pushed => {
                passing.parts(&passing.placement.result)
            }
            (_, Some(Location::Register(register))) => {
                vec![Part {
                    offset: 0,
                    size: placement.result[0].size,
                    place: Place::Register(register),
                }]
            }
            (_, Some(_)) => {
                let top = Place::Memory(shadow.stack.address(shadow.height - 1));
                vec![Part { offset: 0, size: placement.result[0].size, place: top }]
            }
            (_, None) => Vec::new(),
        };
        let pointer = passing.and_then(|passing| passing.result_address());
        let site = state.calls.current.called.address;
        Self { ty: ty.result, is_typed: function.is_typed, parts, pointer, site }
    }
}

impl<'a> View<'a> {
    pub(crate) fn new(
        state: &'a State,
        checker: &'a Checker,
        machine: &'a dyn Machine,
        ended: Option<&'a Ended>,
    ) -> Self {
        Self { state, checker, machine, ended, returned_from: None }
    }

    /// Shows the caller as still in the C statement that made the call at `site`. On some machines
    /// the next instruction belongs to that statement, and on others to the next.
    pub fn returned_from(self, site: Option<Address>) -> Self {
        Self { returned_from: site, ..self }
    }

    fn variables(&self, depth: usize) -> Vec<Located> {
        match self.returned_from {
            Some(site) if depth == self.state.depth() => variables_in_call(self.state, depth, site),
            _ => variables(self.state, depth, self.machine.pc()),
        }
    }

    fn layout(&self) -> Layout {
        self.state.convention.platform.layout
    }

    /// The depths of the frames that are the user's own, innermost first. The library's are left
    /// out, and so is start-up code once it has called `main`.
    pub fn depths(&self) -> impl Iterator<Item = usize> {
        let state = self.state;
        let outermost = usize::from(state.has_called_main && state.depth() > 0);
        (outermost..=state.depth()).rev().filter(|&depth| !state.calls.at(depth).is_library)
    }

    /// Whether the function at `depth` is written in C.
    pub fn is_compiled(&self, depth: usize) -> bool {
        self.state.function_at(depth).compiled.is_some()
    }

    /// How many [`View::depths`] there are.
    pub fn frame_count(&self) -> usize {
        let has_start_up = self.state.has_called_main && self.state.depth() > 0;
        self.state.calls.current.level as usize + 1 - usize::from(has_start_up)
    }

    /// The open call at `depth`, where 0 is the main program.
    pub fn invocation(&self, depth: usize) -> Invocation {
        invocation::invocation(self.state, self.machine.pc(), depth)
    }

    /// The arguments of the innermost call, with the texts that they point at now.
    pub(crate) fn arguments(&self) -> Option<Vec<Value>> {
        self.with_pointers(|pointers| invocation::arguments(pointers, self.state.depth()))
    }

    /// The result of the call that has just ended, if it has one and `pauses_on_calls` is set.
    pub fn result(&self) -> Option<Value> {
        let Ended { ty, is_typed, parts, pointer, site } = self.ended?;
        let mut value = match (*pointer, parts.first().map(|part| part.place)) {
            (Some(address), _) => self.read(ty, address),
            (None, Some(Place::Register(register))) if self.checker.is_stale(register) => {
                return None;
            }
            (None, Some(_)) => self.read_parts(ty, None, 0, parts),
            (None, None) => return None,
        };
        if value == Value::Unset {
            return None;
        }
        let bases = self.state.outline.debug.argument_bases.get(site).and_then(|all| all.last());
        let lineage =
            Lineage { depth: self.state.depth(), bases: bases.map_or(&[], Vec::as_slice) };
        self.with_pointers(|pointers| pointers.explain(ty, &mut value, lineage));
        Some(if *is_typed { value } else { guessed(self.state, value) })
    }

    /// The bits of so many addresses, unless nobody has set them.
    fn load(&self, address: Address, size: u32) -> Option<u64> {
        let (layout, shadow) = (self.layout(), &self.state.shadow);
        let (slot, is_narrow) = (shadow.slot(address), size < layout.word_size);
        let place = if is_narrow {
            Place::Bytes(address, size as u8)
        } else {
            Place::Memory(address - address % layout.word_size)
        };
        if shadow.is_live(slot)
            && (self.checker.is_unset(self.state, place) || self.is_left_over(slot))
        {
            return None;
        }
        self.machine.load(layout, address, size)
    }

    /// Only the first words of a very large frame are marked unset when it is claimed.
    fn is_left_over(&self, slot: i64) -> bool {
        let (state, owner) = (self.state, self.state.calls.owner(slot));
        let activation = state.calls.at(owner);
        owner > 0
            && slot >= activation.extent.entry.into()
            && state.shadow.cell(slot).writer < activation.serial
    }

    fn load_place(&self, place: Place, size: u32) -> Option<u64> {
        match place {
            Place::Register(_) if self.checker.is_unset(self.state, place) => None,
            Place::Register(register) => Some(self.machine.register(register) as u64),
            Place::Memory(address) | Place::Bytes(address, _) => self.load(address, size),
        }
    }

    /// The value at `address`.
    pub fn read(&self, ty: &Type, address: Address) -> Value {
        self.layout().read(ty, address, &|address, size| self.load(address, size))
    }

    /// The value at `offset` in the one whose pieces lie in `parts`.
    fn read_parts(&self, ty: &Type, bits: Option<Bits>, offset: u32, parts: &[Part]) -> Value {
        let load = joined(self.layout(), parts, |place, size| self.load_place(place, size));
        self.layout().read_field(ty, bits, offset, &load)
    }

    fn with_pointers<T>(&self, work: impl FnOnce(&Pointers) -> T) -> T {
        let load = |address, size| self.load(address, size);
        work(&Pointers { state: self.state, next: self.machine.pc(), load: &load })
    }

    /// The value that starts at `place`, in a few characters.
    pub fn show_at(&self, ty: &Type, place: Place) -> String {
        let size = self.layout().size(ty).max(self.layout().word_size);
        let value = self.read_parts(ty, None, 0, &[Part { offset: 0, size, place }]);
        let known = match place {
            Place::Memory(address) => bases_at(self.state, self.machine.pc(), address),
            _ => None,
        };
        let (depth, bases) = known.unwrap_or_default();
        self.show(ty, &value, Lineage { depth, bases: &bases })
    }

    fn show(&self, ty: &Type, value: &Value, lineage: Lineage) -> String {
        let mut value = value.clone();
        self.with_pointers(|pointers| pointers.explain(ty, &mut value, lineage));
        let shadow = &self.state.shadow;
        match value {
            // A word of the stack is shown as the rows beside it give its address.
            Value::Address { address: address @ 1.., name: None, .. }
                if ty.is_pointer() && shadow.is_live(shadow.slot(address)) =>
            {
                self.state.outline.show_address(address)
            }
            _ if is_all_unset(&value) => "?".into(),
            _ => value.brief(),
        }
    }

    /// The pointers that point at the first free word, and that word's address.
    pub fn free_word(&self) -> (Address, Vec<Register>) {
        let (shadow, size) = (&self.state.shadow, self.layout().word_size);
        let address = shadow.stack.address(shadow.height);
        (address, self.pointers_into(address, size))
    }

    fn pointers_into(&self, address: Address, size: u32) -> Vec<Register> {
        let points_here =
            |&it: &Register| (self.machine.register(it) as Address).wrapping_sub(address) < size;
        let is_pointer = |&it: &Register| {
            let Contents { value, written, .. } = self.state.registers[it];
            it == self.state.shadow.stack.pointer
                || roles::is_pointer(self.state, it, value, written)
        };
        self.state.roles.pointers.iter().filter(points_here).filter(is_pointer).collect()
    }

    /// How many of the frame pointers the innermost call has set so far.
    pub fn frame_pointers_set(&self) -> usize {
        let pointers = self.state.convention.frame_pointers.iter();
        pointers.filter(|pointer| !self.state.is_untouched(pointer.register)).count()
    }

    fn word(&self, address: Address) -> Option<Word> {
        self.load(address, self.layout().word_size).map(|bits| bits as Word)
    }
}

fn is_all_unset(value: &Value) -> bool {
    match value {
        Value::Unset => true,
        Value::List(items) => !items.is_empty() && items.iter().all(is_all_unset),
        Value::Record(fields) => !fields.is_empty() && fields.iter().all(|it| is_all_unset(&it.1)),
        _ => false,
    }
}
