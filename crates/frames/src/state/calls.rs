//! The open calls, and what each must give back.

use machine::{Address, Register, RegisterSet, Word};

use crate::Function;

/// One execution of an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    /// The first instruction of a run is step 1.
    pub step: u64,
    pub address: Address,
}

/// Calls are numbered as they begin. The main program is 1.
pub type Serial = u32;

/// Which slots a call handed over. By rising slot: `base`, what comes before the arguments; the
/// arguments; and linkage up to `entry`, where the function's own words start.
#[derive(Clone, Copy)]
pub struct Extent {
    pub base: i32,
    pub values_start: i32,
    pub values_end: i32,
    /// The height of the stack as the caller left it, with a result slot that follows the arguments.
    pub handed_over: i32,
    pub entry: i32,
    /// How many stack words the arguments take, home space included, where that is known.
    pub values: Option<u32>,
}

/// One call of a function.
#[derive(Clone, Copy)]
pub struct Activation {
    /// A position in [`Functions`](super::Functions).
    pub function: u32,
    pub serial: Serial,
    /// How many calls are open, itself included, but for those of the library.
    pub level: u32,
    pub called: Moment,
    /// The call that it returns from: its own, unless it has taken the place of another.
    pub returns_after: Address,
    pub return_address: Address,
    pub extent: Extent,
    /// The registers that it must give back and has not written.
    pub unchanged: RegisterSet,
    /// Registers whose entry values it has stored.
    pub saved: RegisterSet,
    /// Some of those are not among the ones that it must give back.
    pub saves_scratch: bool,
    /// Its returning instruction, once a return has begun.
    pub leaving: Option<Address>,
    /// Its linkage is laid out as the convention describes.
    pub is_standard: bool,
    pub is_library: bool,
    /// It is one of a runtime's routines, across which no register goes stale.
    pub spares_registers: bool,
    first_change: u32,
    first_save: u32,
    first_argument: u32,
}

/// A function's first write to a register that it must give back.
#[derive(Clone, Copy)]
pub struct Change {
    pub register: Register,
    pub old: Word,
    /// Who had written the old value, and when.
    pub old_writer: Serial,
    pub old_written: Moment,
    pub at: Moment,
}

/// A function's first store of a register that it has not written.
#[derive(Clone, Copy)]
pub struct Save {
    pub register: Register,
    pub slot: i32,
    /// Who had written the value.
    pub writer: Serial,
    pub at: Moment,
}

#[derive(Clone)]
pub struct CallStack {
    /// The innermost activation; at first, the main program.
    pub current: Activation,
    callers: Vec<Activation>,
    /// For each open activation in turn.
    changes: Vec<Change>,
    saves: Vec<Save>,
    /// For each open activation in turn, the words of its arguments as they were on entry.
    arguments: Vec<Option<Word>>,
    last_serial: Serial,
}

impl Extent {
    pub fn empty_at(height: i64) -> Self {
        let at = height as i32;
        Self {
            base: at,
            values_start: at,
            values_end: at,
            handed_over: at,
            entry: at,
            values: None,
        }
    }

    /// The same, so many slots higher.
    #[inline(always)]
    pub fn raised(self, slots: i32) -> Self {
        Self {
            base: self.base + slots,
            values_start: self.values_start + slots,
            values_end: self.values_end + slots,
            handed_over: self.handed_over + slots,
            entry: self.entry + slots,
            ..self
        }
    }

    #[inline(always)]
    pub fn has_argument(&self, slot: i64) -> bool {
        i64::from(self.values_start) <= slot && slot < self.values_end.into()
    }
}

impl CallStack {
    /// More open calls than any stack could hold: calls that never return are being used as jumps.
    pub const MOST_OPEN: usize = 1 << 20;

    pub fn new(floor: i64, return_address: Address, given_back: RegisterSet) -> Self {
        let main = Activation {
            function: 0,
            serial: 1,
            level: 0,
            called: Moment::default(),
            returns_after: 0,
            return_address,
            extent: Extent::empty_at(floor),
            unchanged: given_back,
            saved: RegisterSet::EMPTY,
            saves_scratch: false,
            leaving: None,
            is_standard: false,
            is_library: false,
            spares_registers: false,
            first_change: 0,
            first_save: 0,
            first_argument: 0,
        };
        let (callers, changes, saves, arguments) = Default::default();
        Self { current: main, callers, changes, saves, arguments, last_serial: 1 }
    }

    #[inline(always)]
    pub fn depth(&self) -> usize {
        self.callers.len()
    }

    /// The open activation at `depth`; 0 is the main program.
    pub fn at(&self, depth: usize) -> &Activation {
        self.callers.get(depth).unwrap_or(&self.current)
    }

    #[inline(always)]
    pub fn caller(&self) -> Option<&Activation> {
        self.callers.last()
    }

    /// The depth of the activation whose frame `slot` lies in.
    pub fn owner(&self, slot: i64) -> usize {
        let starts_below = |activation: &Activation| i64::from(activation.extent.base) <= slot;
        match starts_below(&self.current) {
            true => self.depth(),
            false => self.callers.partition_point(starts_below).saturating_sub(1),
        }
    }

    pub fn is_open(&self, serial: Serial) -> bool {
        serial == self.current.serial
            || self.callers.binary_search_by_key(&serial, |caller| caller.serial).is_ok()
    }

    #[inline(always)]
    pub fn has_run_out_of_serials(&self) -> bool {
        self.last_serial == Serial::MAX
    }

    #[inline(always)]
    pub fn push(
        &mut self,
        number: u32,
        function: &Function,
        called: Moment,
        extent: Extent,
        given_back: RegisterSet,
    ) {
        let is_library = function.is_library();
        self.callers.push(self.current);
        self.last_serial += 1;
        self.current = Activation {
            function: number,
            serial: self.last_serial,
            level: self.current.level + u32::from(!is_library),
            called,
            returns_after: called.address,
            return_address: Address::MAX,
            extent,
            unchanged: given_back,
            saved: RegisterSet::EMPTY,
            saves_scratch: false,
            leaving: None,
            is_standard: false,
            is_library,
            spares_registers: function.is_runtime_routine,
            first_change: self.changes.len() as u32,
            first_save: self.saves.len() as u32,
            first_argument: self.arguments.len() as u32,
        };
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.changes.truncate(self.current.first_change as usize);
        self.saves.truncate(self.current.first_save as usize);
        self.arguments.truncate(self.current.first_argument as usize);
        if let Some(caller) = self.callers.pop() {
            self.current = caller;
        }
    }

    #[inline(always)]
    pub fn note_change(&mut self, change: Change) {
        self.current.unchanged.remove(change.register);
        self.changes.push(change);
    }

    #[inline(always)]
    pub fn note_save(&mut self, save: Save) {
        self.current.saved.insert(save.register);
        self.saves.push(save);
    }

    #[inline(always)]
    pub fn note_arguments(&mut self, words: impl Iterator<Item = Option<Word>>) {
        words.for_each(|word| self.arguments.push(word));
    }

    /// Those of the innermost activation.
    #[inline(always)]
    pub fn changes(&self) -> &[Change] {
        &self.changes[self.current.first_change as usize..]
    }

    #[inline]
    pub fn change_of(&self, register: Register) -> Option<&Change> {
        self.changes().iter().find(|change| change.register == register)
    }

    pub fn changes_at(&self, depth: usize) -> &[Change] {
        let end = if depth < self.depth() {
            self.at(depth + 1).first_change as usize
        } else {
            self.changes.len()
        };
        &self.changes[self.at(depth).first_change as usize..end]
    }

    pub fn saves_at(&self, depth: usize) -> &[Save] {
        let end = if depth < self.depth() {
            self.at(depth + 1).first_save as usize
        } else {
            self.saves.len()
        };
        &self.saves[self.at(depth).first_save as usize..end]
    }

    pub fn save_at(&self, depth: usize, register: Register) -> Option<&Save> {
        self.saves_at(depth).iter().find(|save| save.register == register)
    }

    /// Its function's argument registers, then its stack words from the newest down, and then those
    /// of the structs that it has by reference.
    pub fn arguments_at(&self, depth: usize) -> &[Option<Word>] {
        let end = if depth < self.depth() {
            self.at(depth + 1).first_argument as usize
        } else {
            self.arguments.len()
        };
        &self.arguments[self.at(depth).first_argument as usize..end]
    }

    pub fn footprint(&self) -> usize {
        size_of_val(self.callers.as_slice())
            + size_of_val(self.changes.as_slice())
            + size_of_val(self.saves.as_slice())
            + size_of_val(self.arguments.as_slice())
    }
}
