//! What is known of one run so far, kept up to date event by event. It judges nothing.

mod calls;
mod functions;
mod registers;
mod roles;
mod rounds;
mod shadow;
mod texts;

use std::hint::cold_path;
use std::sync::Arc;

use machine::convention::{Link, Party, ResultPlace, Stack, Type};
use machine::{Address, Call, Convention, Machine, Register, RegisterSet, Word};

pub use calls::{CallStack, Change, Extent, Moment, Save, Serial};
pub use functions::Functions;
pub use registers::{Contents, Registers};
pub use roles::Roles;
pub use shadow::{Bytes, Cell, Shadow, WHOLE_WORD, word_and_bytes};

use crate::{Function, Outline};

/// So many of a call's stack words are kept for its title.
pub const MOST_WORDS_KEPT: i32 = 24;

/// Data that a lab's case hands to the function that it calls.
#[derive(Clone, Debug)]
pub struct Handed {
    pub name: String,
    pub ty: Type,
    pub address: Address,
}

/// A write to memory.
#[derive(Clone, Copy)]
pub struct Store {
    pub slot: i64,
    pub bytes: Bytes,
    /// The whole word afterwards.
    pub value: Word,
    /// The register that it is a copy of.
    pub from: Option<Register>,
    /// The value was made for it, and not copied.
    pub is_new: bool,
}

/// What a write to the stack pointer has done to the stack's height.
pub enum Move {
    Up,
    Down,
    ToNewStack,
}

#[derive(Clone)]
pub struct State {
    pub outline: Arc<Outline>,
    pub convention: &'static Convention,
    pub roles: Roles,
    /// Where a lab's case stands in for the main program: its data.
    pub case: Option<Arc<[Handed]>>,

    /// The instruction that is running, or ran last.
    pub now: Moment,
    /// The last jump to a routine that has no source.
    pub left_source: Option<Moment>,
    pub registers: Registers,
    pub shadow: Shadow,
    pub calls: CallStack,
    pub functions: Functions,
    pub texts: texts::Texts,
    /// The outermost activation is only start-up code, which has called `main`.
    pub has_called_main: bool,
}

impl State {
    /// The words from `floor` up belong to the main program.
    pub fn new(
        outline: Arc<Outline>,
        machine: &dyn Machine,
        floor: i64,
        shared: RegisterSet,
    ) -> Self {
        let (convention, start) = (outline.convention, machine.pc());
        let roles = Roles::new(convention, shared);
        let link = convention.platform.link_register;
        let way_out = link.map_or(Address::MAX, |link| machine.register(link) as Address);
        Self {
            convention,
            roles,
            case: None,
            left_source: None,
            now: Moment { step: 0, address: start },
            registers: Registers::new(machine, outline.backend.registers.len()),
            shadow: Shadow::new(convention.stack, machine, floor),
            calls: CallStack::new(floor, way_out, roles.given_back),
            functions: Functions::new("main", start),
            texts: Default::default(),
            has_called_main: false,
            outline,
        }
    }

    #[inline(always)]
    pub fn depth(&self) -> usize {
        self.calls.depth()
    }

    /// The innermost one.
    #[inline(always)]
    pub fn function(&self) -> &Function {
        &self.functions[self.calls.current.function]
    }

    pub fn function_at(&self, depth: usize) -> &Function {
        &self.functions[self.calls.at(depth).function]
    }

    /// The depth of the innermost function that is the user's own.
    pub fn user_depth(&self) -> usize {
        (0..=self.depth()).rfind(|&depth| !self.calls.at(depth).is_library).unwrap_or(0)
    }

    /// Now; or inside the library or a macro's routine, the user's instruction that led there.
    pub fn user_moment(&self) -> Moment {
        match self.calls.current.is_library {
            true => self.calls.at(self.user_depth() + 1).called,
            false if self.outline.listing().span(self.now.address).is_none() => {
                self.left_source.unwrap_or(self.now)
            }
            false => self.now,
        }
    }

    /// Whether `register` still holds what it held when the innermost function was entered.
    #[inline(always)]
    pub fn is_untouched(&self, register: Register) -> bool {
        self.registers[register].writer < self.calls.current.serial
    }

    /// `source` is the word that the value was loaded from.
    #[inline(always)]
    pub fn set_register(&mut self, register: Register, value: Word, source: Option<Address>) {
        let call = &self.calls.current;
        if self.registers[register].writer != call.serial && call.unchanged.contains(register) {
            cold_path();
            self.note_change(register);
        }
        let writer = match source {
            Some(address) if self.is_saved_scratch(register) => {
                cold_path();
                self.writer_after_load(register, address)
            }
            _ => self.calls.current.serial,
        };
        self.registers[register] = Contents { value, writer, written: self.now, source };
    }

    #[inline(always)]
    fn is_saved_scratch(&self, register: Register) -> bool {
        let call = &self.calls.current;
        call.saves_scratch && (call.saved - self.roles.given_back).contains(register)
    }

    /// A scratch register that is loaded from where it was saved is as good as untouched.
    #[inline(never)]
    fn writer_after_load(&self, register: Register, address: Address) -> Serial {
        let slot = self.shadow.slot(address);
        let is_intact = matches!(self.shadow.cell(slot).holds, Some(Link::Saved(it) | Link::Home(it)) if it == register);
        if is_intact
            && let Some(save) = self.calls.save_at(self.depth(), register)
            && slot == save.slot.into()
        {
            return save.writer;
        }
        self.calls.current.serial
    }

    #[inline(never)]
    fn note_change(&mut self, register: Register) {
        let Contents { value: old, writer: old_writer, written: old_written, .. } =
            self.registers[register];
        self.calls.note_change(Change { register, old, old_writer, old_written, at: self.now });
    }

    #[inline(always)]
    pub fn move_stack_pointer(&mut self, stack: Stack, value: Word) -> Move {
        let writer = self.calls.current.serial;
        self.registers[stack.pointer] = Contents { value, writer, written: self.now, source: None };
        let (old, height) = (self.shadow.height, stack.height(value));
        self.shadow.height = height;
        if height.min(old) < self.shadow.floor {
            cold_path();
            if self.depth() == 0 {
                // The main program is setting up a stack, or has popped what it never pushed.
                self.shadow.floor = height;
                self.calls.current.extent = Extent::empty_at(height);
                return Move::ToNewStack;
            }
        }
        if height <= old {
            return Move::Down;
        }
        self.shadow.allocate(old, self.calls.current.extent.entry.into());
        Move::Up
    }

    #[inline(always)]
    pub fn store(&mut self, Store { slot, bytes, value, from, is_new }: Store) {
        let holds = match from {
            Some(register) if bytes == WHOLE_WORD => self.note_save(register, slot),
            _ => None,
        };
        let (is_early, writer) = (slot >= self.shadow.height, self.calls.current.serial);
        if let Some(cell) = self.shadow.cell_mut(slot) {
            let unset = cell.unset & !bytes;
            *cell = Cell { value, writer, unset, is_early, is_new, holds };
        }
    }

    /// What `slot` stands for once `register` is stored in it.
    #[inline(always)]
    fn note_save(&mut self, register: Register, slot: i64) -> Option<Link> {
        if !self.is_untouched(register) || self.calls.current.saved.contains(register) {
            // Only a push saves the stack pointer, as `PUSHR` does. Any other copy is an address.
            let is_save = self.roles.always_saved.contains(register)
                && (register != self.shadow.stack.pointer
                    || self.registers[register].written.step == self.now.step);
            return is_save.then_some(Link::Saved(register));
        }
        self.calls.current.saves_scratch |= !self.roles.given_back.contains(register);
        self.calls.note_save(Save {
            register,
            slot: slot as i32,
            writer: self.registers[register].writer,
            at: self.now,
        });
        let home = (i64::from(self.calls.current.extent.values_end) - 1 - slot) as usize;
        Some(match self.convention.argument_registers.get(home) {
            Some(&its) if its == register && self.convention.home_space => Link::Home(register),
            _ if Some(register) == self.convention.platform.link_register => Link::ReturnAddress,
            _ => Link::Saved(register),
        })
    }

    /// A call of function number `number` begins, made at `called`.
    pub fn begin_call(&mut self, number: u32, call: Call, called: Moment) {
        let function = &self.functions[number];
        if self.calls.depth() == 0 && self.case.is_none() && function.name == "main" {
            self.has_called_main |= function.entry != self.functions[0].entry;
        }
        let extent = self.measure(function, call, called.address);
        self.open(number, called, extent);
    }

    /// The same, for a call that has been measured.
    #[inline(always)]
    pub fn open(&mut self, number: u32, called: Moment, extent: Extent) {
        self.functions.count_call(number);
        let function = &self.functions[number];
        self.calls.push(number, function, called, extent, self.roles.given_back);
        let in_registers = function.registers.iter().map(|&it| Some(self.registers.value(it)));
        self.calls.note_arguments(in_registers);
        let slots = extent.values_start.max(extent.values_end - MOST_WORDS_KEPT)..extent.values_end;
        self.calls.note_arguments(slots.rev().map(|slot| self.shadow.word(slot.into())));
    }

    /// Which slots a call that is beginning hands over.
    fn measure(&self, function: &Function, call: Call, site: Address) -> Extent {
        let (convention, height) = (self.convention, self.shadow.height);
        let handed_over = height - i64::from(call.links);
        let has_slot_after = self.has_slot(function, ResultPlace::SlotAfterArguments);
        let values_end = handed_over - i64::from(has_slot_after);
        let values = call.values.or_else(|| self.count_values(function, values_end, site));
        // Many callers leave no home space, so it counts only where something shows that it is there.
        let on_stack = match values {
            Some(words)
                if words > convention.home_words()
                    || convention.removes_arguments == Party::Callee
                    || convention.result == ResultPlace::SlotBeforeArguments =>
            {
                words
            }
            _ => 0,
        };
        let callers_own = i64::from(self.calls.current.extent.entry).min(values_end);
        let values_start = (values_end - i64::from(on_stack)).max(callers_own);
        let mut base = values_start;
        if values.is_some() {
            base -= convention.caller_pushes.len() as i64;
            let may_have_slot = self.has_slot(function, ResultPlace::SlotBeforeArguments);
            base -= i64::from(may_have_slot && !self.is_needed_save(base - 1));
        }
        Extent {
            base: base.max(callers_own) as i32,
            values_start: values_start as i32,
            values_end: values_end as i32,
            handed_over: handed_over as i32,
            entry: height as i32,
            values,
        }
    }

    /// Whether the innermost function needs `slot` to restore a register from.
    fn is_needed_save(&self, slot: i64) -> bool {
        matches!(self.shadow.cell(slot).holds, Some(Link::Saved(register))
            if self.depth() > 0 && self.calls.change_of(register).is_some())
    }

    /// Whether a call of `function` has a slot for its result, and has it at `place`.
    #[inline(always)]
    pub fn has_slot(&self, function: &Function, place: ResultPlace) -> bool {
        function.has_result && self.convention.result == place
    }

    /// How many words of arguments lie under `end`, when the call does not say.
    fn count_values(&self, function: &Function, end: i64, site: Address) -> Option<u32> {
        let expected = if function.is_variadic {
            self.variadic_words(function, site)
        } else {
            function.stack_words
        };
        // A register that the caller saves under the arguments shows where they start.
        let Some(&marker) = self.convention.caller_pushes.last() else { return expected };
        let is_marked = |&count: &u32| {
            let slot = end - 1 - i64::from(count);
            slot >= self.calls.current.extent.entry.into()
                && self.shadow.cell(slot).holds == Some(Link::Saved(marker))
        };
        const FARTHEST_MARKER: u32 = 64;
        expected.filter(is_marked).or_else(|| (0..FARTHEST_MARKER).find(is_marked)).or(expected)
    }

    fn variadic_words(&self, function: &Function, site: Address) -> Option<u32> {
        match self.outline.debug.extra_arguments.get(&site) {
            // The library's frames are never drawn, so its calls need not pay for this.
            Some(extra) if !function.is_library() && !self.convention.lists_extra_arguments() => {
                Some(
                    self.convention
                        .place(&function.ty(function.signature.arity?), extra)
                        .stack_words,
                )
            }
            _ => function.stack_words,
        }
    }

    /// The innermost call's linkage is complete.
    pub fn enter(&mut self, return_address: Address) {
        let (first, entry) = (i64::from(self.calls.current.extent.handed_over), self.shadow.height);
        let links = self.convention.platform.call_pushes;
        let is_standard = entry - first == links.len() as i64
            && (first..).zip(links).all(|(slot, &link)| self.fits(link, slot, return_address));
        self.calls.current.is_standard = is_standard;
        if is_standard {
            return self.enter_standard(return_address);
        }
        let holds_it = |&slot: &i64| self.shadow.cell(slot).value == return_address as Word;
        if let Some(slot) = (first..entry).rev().take(16).find(holds_it) {
            self.shadow.mark(slot, &[Link::ReturnAddress]);
        }
        self.begin_frame(return_address);
    }

    /// The same, where the linkage is known to be the platform's.
    #[inline(always)]
    pub fn enter_standard(&mut self, return_address: Address) {
        let first = self.calls.current.extent.handed_over.into();
        self.shadow.mark(first, self.convention.platform.call_pushes);
        self.begin_frame(return_address);
    }

    #[inline(always)]
    fn begin_frame(&mut self, return_address: Address) {
        self.calls.current.return_address = return_address;
        self.calls.current.extent.entry = self.shadow.height as i32;
        if self.convention.platform.allocates_locals == Party::Caller {
            self.unset_pushed_locals();
        }
    }

    /// Whether the word in `slot` can be `link`.
    fn fits(&self, link: Link, slot: i64, return_address: Address) -> bool {
        let value = self.shadow.cell(slot).value;
        match link {
            Link::ReturnAddress => value == return_address as Word,
            Link::Saved(register) if self.roles.preserved.contains(register) => {
                value
                    == self
                        .calls
                        .change_of(register)
                        .map_or(self.registers.value(register), |it| it.old)
            }
            _ => true,
        }
    }

    /// The words that a caller pushes for the locals of a C function give them no values.
    fn unset_pushed_locals(&mut self) {
        let (function, extent) = (self.function(), self.calls.current.extent);
        if let (Some(_), Some(words)) = (&function.compiled, function.stack_words) {
            self.shadow.allocate_all(
                i64::from(extent.values_start) + i64::from(words),
                extent.values_end.into(),
            );
        }
    }

    /// The innermost function has jumped to function number `number`, which takes its place.
    pub fn replace_call(&mut self, number: u32, jump: Moment) {
        let replaced = self.calls.current;
        if self.depth() > 0 {
            self.end_call();
        }
        let call = Call::to(self.functions[number].entry);
        self.begin_call(number, call, jump);
        self.enter(replaced.return_address);
        self.calls.current.returns_after =
            if replaced.serial > 1 { replaced.returns_after } else { jump.address };
    }

    #[inline(always)]
    pub fn end_call(&mut self) {
        // To its caller, a register that has come back is one that was never away.
        for change in self.calls.changes() {
            let contents = &mut self.registers[change.register];
            if contents.value == change.old {
                (contents.writer, contents.written, contents.source) =
                    (change.old_writer, change.old_written, None);
            }
        }
        self.calls.pop();
    }

    /// Whether `value` is the address of some of the program's data, or of a word on the stack.
    pub fn could_be_address(&self, value: Word) -> bool {
        self.outline.listing().data.contains(&(value as Address))
            || self.shadow.is_live(self.shadow.slot(value as Address))
    }

    /// Whether nobody would take `value` for anything but an address.
    pub fn looks_like_address(&self, value: Word) -> bool {
        let (address, listing) = (value as Address, self.outline.listing());
        const LEAST: Address = 1 << 16;
        let is_in_use = (listing.origin..=listing.end).contains(&address)
            || listing.data.contains(&address)
            // The heap and small data lie in the same megabyte.
            || listing.data.start >> 20 == address >> 20
            || (0..self.shadow.stack.capacity.into()).contains(&self.shadow.slot(address));
        is_in_use && address >= LEAST && self.outline.backend.has_hex_addresses()
    }

    /// A word as people want to read it: as an address, if it looks like one.
    pub fn show_word(&self, value: Word) -> String {
        match self.looks_like_address(value) {
            true => self.outline.show_address(value as Address),
            false => value.to_string(),
        }
    }

    pub fn register_name(&self, register: Register) -> &'static str {
        self.outline.backend.register_name(register)
    }

    pub fn footprint(&self) -> usize {
        self.shadow.footprint() + self.calls.footprint()
    }
}
