//! Keeps a run inside the data that its case handed over, and bounds the time that its steps take.

use std::ops::Range;
use std::sync::Arc;

use frames::Reserved;
use machine::convention::{Layout, Stack, Type};
use machine::{Address, Fault, FaultKind, Observer, Place, Word};

use crate::assembled::{Assembled, Author};
use crate::datum::mention;

/// No ordinary instruction reaches more places in memory. A service or a block move may.
const ACCESSES_IN_A_STEP: u64 = 8;
const SPARE_ACCESSES: u64 = 20_000_000;

#[derive(Clone)]
pub(crate) struct Guard<'a> {
    assembled: &'a Assembled<'a>,
    layout: Layout,
    stack: Stack,
    pub reserved: Arc<[Reserved]>,
    /// The case's data, and the stray words around it.
    guarded: Range<Address>,
    /// The case calls the teacher's code, so what that does with the data is the teacher's.
    spares_teacher: bool,
    now: Author,
    /// What the library or the teacher's code does, it does for this instruction.
    last_own: Option<Address>,
    /// Where the first call returns to, and whether any jump has gone back there.
    way_back: Option<Address>,
    pub has_gone_back: bool,
    height: i64,
    accesses: u64,
    allowance: u64,
    /// The first access that was out of bounds, and its instruction.
    pub stray: Option<(Address, Box<Fault>)>,
}

impl<'a> Guard<'a> {
    pub fn new(assembled: &'a Assembled<'a>) -> Self {
        Self {
            assembled,
            layout: assembled.program.backend().layout,
            stack: assembled.program.convention().stack,
            reserved: Arc::default(),
            guarded: 0..0,
            spares_teacher: false,
            now: Author::Library,
            last_own: None,
            way_back: None,
            has_gone_back: false,
            height: 0,
            accesses: 0,
            allowance: SPARE_ACCESSES,
            stray: None,
        }
    }

    /// For a call of the function at `entry`.
    pub fn watch(&mut self, entry: Address, guarded: Range<Address>) {
        self.spares_teacher = self.assembled.author(entry) == Author::Teacher;
        self.guarded = guarded;
    }

    pub fn accesses(&self) -> u64 {
        self.accesses
    }

    pub fn is_overworked(&self) -> bool {
        self.accesses > self.allowance
    }

    #[inline]
    fn access(&mut self, place: Place, is_write: bool) {
        let (address, size) = match place {
            Place::Register(_) => return,
            Place::Memory(address) => (address, self.layout.word_size),
            Place::Bytes(address, count) => (address, count.into()),
        };
        self.accesses += 1;
        if self.guarded.contains(&address) && self.stray.is_none() {
            self.check(address..address + size, is_write);
        }
    }

    /// A word may be read for the sake of its first bytes, as a fast `strlen` does.
    fn check(&mut self, reached: Range<Address>, is_write: bool) {
        // The data lies in the order in which the stack grows.
        let next = self.reserved.partition_point(|block| match self.stack.stride < 0 {
            true => block.addresses.start > reached.start,
            false => block.addresses.end <= reached.start,
        });
        let is_inside = self.reserved.get(next).is_some_and(|block| {
            block.addresses.contains(&reached.start)
                && (!is_write || reached.end <= block.addresses.end)
        });
        if is_inside || self.spares_teacher && self.now == Author::Teacher {
            return;
        }
        let distance = |block: &&Reserved| {
            let Range { start, end } = block.addresses;
            reached.start.abs_diff(start).min(reached.start.abs_diff(end))
        };
        if let Some((block, at)) = self.reserved.iter().min_by_key(distance).zip(self.last_own) {
            self.stray = Some((at, Box::new(self.describe(block, reached, is_write))));
        }
    }

    fn describe(&self, block: &Reserved, reached: Range<Address>, is_write: bool) -> Fault {
        let verb = if is_write { "writes" } else { "reads" };
        let is_before = reached.start < block.addresses.start;
        let side = if is_before { "before the start" } else { "past the end" };
        let mut message = format!("it {verb} {side} of {}", mention(&block.name));
        if let Type::Array(element, Some(length)) = &block.ty {
            let first =
                if is_before { reached.start } else { reached.start.max(block.addresses.end) };
            let offset = i64::from(first) - i64::from(block.addresses.start);
            let index = offset.div_euclid(self.layout.size(element).max(1).into());
            let noun = if element.is_character() { "character" } else { "element" };
            let held = syntax::text::count(*length, noun);
            message += &format!(
                ": index {index}, where there {} {held}",
                if *length == 1 { "is" } else { "are" }
            );
        }
        Fault::new(FaultKind::Other, message)
            .help("check the first and the last index, and test for the end before each access")
    }

    /// The checker marks the words that a frame claims, which takes time too.
    fn move_stack(&mut self, pointer: Word) {
        let height = self.stack.height(pointer);
        self.accesses += (height - self.height).clamp(0, 1024) as u64 / 8;
        self.height = height;
    }
}

impl Observer for Guard<'_> {
    #[inline]
    fn step(&mut self, address: Address) {
        self.allowance += ACCESSES_IN_A_STEP;
        self.now = self.assembled.author(address);
        if self.now == Author::Student {
            self.last_own = Some(address);
        }
    }

    #[inline]
    fn uses(&mut self, place: Place) {
        self.access(place, false);
    }

    #[inline]
    fn write(&mut self, place: Place, value: Word) {
        match place == Place::Register(self.stack.pointer) {
            true => self.move_stack(value),
            false => self.access(place, true),
        }
    }

    #[inline]
    fn copy(&mut self, from: Place, to: Place, value: Word) {
        self.access(from, false);
        self.write(to, value);
    }

    fn enter(&mut self, return_address: Address) {
        self.way_back.get_or_insert(return_address);
    }

    fn leave(&mut self, target: Address, _: bool) {
        self.has_gone_back = self.way_back == Some(target);
    }

    #[inline]
    fn wants_pause(&self) -> bool {
        self.stray.is_some() || self.is_overworked()
    }
}
