//! The meaning of each instruction, and the events that it gives.
//!
//! An instruction makes every check before it changes anything, so one that traps can run again.

use machine::fusion::Went;
use machine::{Access, Address, Call, Host, Input, Observer, Place, Word};

use crate::convention::{OFFSET, STACK_ORIGIN, TOP, entry_address, stack_index};
use crate::fault::{Cause, Trap};
use crate::guest::Guest;
use crate::instruction::{MOST_ADDED_IN_A_STEP, Opcode};
use crate::memory::{HIGH_MEMORY, Memory};
use crate::state::{CAPACITY, HEADROOM, Registers, State};

/// A machine while it runs. The registers are a copy, so that they can stay in the host's own.
pub struct Core<'a, O: ?Sized> {
    pub registers: Registers,
    pub observer: &'a mut O,
    stack: &'a mut [Word],
    memory: &'a mut Memory,
    input: &'a mut Input,
    added: &'a mut Word,
    library: &'a mut library::Library,
    host: &'a mut dyn Host,
    /// Jumps lead to indices below this.
    targets: usize,
}

/// A word, and the address that it was moved from unless it is new.
#[derive(Clone, Copy)]
struct Value(Word, Option<Address>);

#[inline(always)]
fn new(word: Word) -> Value {
    Value(word, None)
}

impl<'a, O: Observer + ?Sized> Core<'a, O> {
    #[inline(always)]
    pub fn new(
        state: &'a mut State,
        targets: usize,
        host: &'a mut dyn Host,
        observer: &'a mut O,
    ) -> Self {
        let State { registers, stack, memory, input, library, added } = state;
        Self {
            registers: *registers,
            observer,
            stack,
            memory,
            input,
            library,
            added,
            host,
            targets,
        }
    }

    #[inline(always)]
    pub fn execute(&mut self, opcode: Opcode, [x, y]: [Word; 2], pc: usize) -> Result<Went, Trap> {
        use Opcode::*;
        let height = self.registers.height;
        match opcode {
            Talk => self.host.print(b"Hello\n")?,
            Num => self.print(b"Current Number: ")?,
            Print => self.print(b"")?,
            Read => {
                self.check_room(1)?;
                let number = self.library.read_number(self.input, self.host)?;
                self.push(new(number))?;
            }
            Library => {
                let block = self.used(self.top()?) as Address;
                let stack = &mut self.stack[..height];
                let mut guest = Guest { stack, memory: self.memory, observer: self.observer };
                self.library.serve(block, &mut guest, self.input, self.host)?;
                self.set_height(height - 1);
            }

            PutMem => self.set_memory(x, new(y))?,
            PushStack => {
                let value = self.memory(x)?;
                self.push(value)?;
            }
            PopStack => {
                let value = self.top()?;
                self.set_memory(x, value)?;
                self.set_height(height - 1);
            }
            Load => {
                let address = self.used(self.top()?);
                let value = match self.addressed_entry(address, height - 1)? {
                    Some(index) => self.entry(index),
                    None => self.memory(address)?,
                };
                self.set_entry(height - 1, value);
            }
            Store => {
                let (value, address) = self.pair()?;
                let address = self.used(address);
                match self.addressed_entry(address, height - 2)? {
                    Some(index) => self.set_entry(index, value),
                    None => self.set_memory(address, value)?,
                }
                self.set_height(height - 2);
            }

            PutStack => self.push(new(x))?,
            GetStack => {
                let index = self.below_top(x, height, Access::Read)?;
                self.push(self.entry(index))?;
            }
            SetStack => {
                let value = self.top()?;
                let index = self.below_top(x, height - 1, Access::Write)?;
                self.set_entry(index, value);
                self.set_height(height - 1);
            }
            ClearStack => self.set_height(self.first_of(x as usize)?),
            AddStack => {
                let left = x - *self.added;
                self.check_room(left as usize)?;
                let top = height + left.min(MOST_ADDED_IN_A_STEP) as usize;
                self.set_height(top);
                for index in height..top {
                    self.set_entry(index, new(0));
                }
                if left > MOST_ADDED_IN_A_STEP {
                    *self.added += MOST_ADDED_IN_A_STEP;
                    return Ok(Went::To(pc));
                }
                *self.added = 0;
            }
            GetTop => self.push(new(entry_address(height as isize) as Word))?,
            SetTop => {
                let address = self.used(self.top()?);
                match stack_index(address as Address) {
                    Some(index) if index <= self.stack.len() => {
                        // The address is popped first, so its entry is free like those above it.
                        self.set_height(self.registers.height - 1);
                        self.set_height(index);
                    }
                    _ if address > STACK_ORIGIN as Word => return Err(Cause::Overflow.into()),
                    _ => return Err(Cause::OutsideStack(address).into()),
                }
            }

            Add => self.binary(|a, b| Some(a.wrapping_add(b)))?,
            Subtract => self.binary(|a, b| Some(a.wrapping_sub(b)))?,
            Multiply => self.binary(|a, b| Some(a.wrapping_mul(b)))?,
            Divide => self.binary(|a, b| (b != 0).then(|| a.wrapping_div(b)))?,
            Modulus => self.binary(|a, b| (b != 0).then(|| a.wrapping_rem(b)))?,
            DivideUnsigned => self.unsigned(u32::checked_div)?,
            ModulusUnsigned => self.unsigned(u32::checked_rem)?,
            And => self.binary(|a, b| Some(a & b))?,
            Or => self.binary(|a, b| Some(a | b))?,
            Xor => self.binary(|a, b| Some(a ^ b))?,
            ShiftLeft => self.binary(|a, b| Some(a << (b & 31)))?,
            ShiftRight => self.binary(|a, b| Some(a >> (b & 31)))?,
            ShiftRightUnsigned => self.unsigned(|a, b| Some(a >> (b & 31)))?,
            Equal => self.binary(|a, b| Some((a == b).into()))?,
            NotEqual => self.binary(|a, b| Some((a != b).into()))?,
            Less => self.binary(|a, b| Some((a < b).into()))?,
            LessEqual => self.binary(|a, b| Some((a <= b).into()))?,
            Greater => self.binary(|a, b| Some((a > b).into()))?,
            GreaterEqual => self.binary(|a, b| Some((a >= b).into()))?,

            Goto => return Ok(Went::To(self.target(x).ok_or(Cause::Jump(x))?)),
            IfGoto => return self.branch(x, |condition| condition != 0),
            IfnGoto => return self.branch(x, |condition| condition == 0),
            Call => return self.call(x, pc),
            CallPointer => {
                let target = self.used(self.top()?);
                self.target(target).ok_or(Cause::Jump(target))?;
                if target == 0 {
                    return Err(Cause::NullCall.into());
                }
                self.set_height(height - 1);
                return self.call(target, pc);
            }
            Return => return self.leave(),
            End => return Err(Trap::Halt),

            Scope => {
                self.check_room(2)?;
                self.push(new(self.registers.offset as Word))?;
                self.push(new(x))?;
                self.set_offset(height as isize - 1);
                self.registers.open_scopes += 1;
            }
            GetScope => {
                let index = self.slot(x, height, Access::Read)?;
                self.push(self.entry(index))?;
            }
            SetScope => {
                let value = self.top()?;
                let index = self.slot(x, height - 1, Access::Write)?;
                self.set_entry(index, value);
                self.set_height(height - 1);
            }
            PutScope => {
                let index = self.slot(x, height, Access::Write)?;
                self.set_entry(index, new(y));
            }
            ScopeAddr => {
                let index = self.reach_slot(x, Access::Read);
                self.push(new(entry_address(index) as Word))?;
            }
        }
        Ok(Went::On)
    }

    #[inline(always)]
    fn print(&mut self, prefix: &[u8]) -> Result<(), Trap> {
        let number = self.used(self.top()?);
        if !prefix.is_empty() {
            self.host.print(prefix)?;
        }
        self.host.print_integer(number, "\n")?;
        self.set_height(self.registers.height - 1);
        Ok(())
    }

    /// Only a division by zero has no result.
    #[inline(always)]
    fn binary(&mut self, operation: impl Fn(Word, Word) -> Option<Word>) -> Result<(), Cause> {
        let (a, b) = self.pair()?;
        let (a, b) = (self.used(a), self.used(b));
        let result = operation(a, b).ok_or(Cause::DivisionByZero(a))?;
        self.set_entry(self.registers.height - 2, new(result));
        self.set_height(self.registers.height - 1);
        Ok(())
    }

    #[inline(always)]
    fn unsigned(&mut self, operation: impl Fn(u32, u32) -> Option<u32>) -> Result<(), Cause> {
        self.binary(|a, b| operation(a as u32, b as u32).map(u32::cast_signed))
    }

    #[inline(always)]
    fn target(&self, index: Word) -> Option<usize> {
        Some(index as Address as usize).filter(|&index| index < self.targets)
    }

    #[inline(always)]
    fn branch(&mut self, target: Word, is_taken: impl Fn(Word) -> bool) -> Result<Went, Trap> {
        let went = match is_taken(self.used(self.top()?)) {
            true => Went::To(self.target(target).ok_or(Cause::Jump(target))?),
            false => Went::On,
        };
        self.set_height(self.registers.height - 1);
        Ok(went)
    }

    /// Whether a stack of `height` entries ends with the header of the current scope.
    #[inline(always)]
    fn ends_with_header(&self, height: usize) -> bool {
        self.registers.open_scopes > 0
            && height >= 2
            && height as isize - 3 == self.registers.offset
    }

    #[inline(always)]
    fn call(&mut self, target: Word, pc: usize) -> Result<Went, Trap> {
        let height = self.registers.height;
        let target = self.target(target).ok_or(Cause::Jump(target))?;
        self.check_room(1)?;
        if self.observer.watches() {
            let mut call = Call::to(target as Address);
            if self.ends_with_header(height) {
                call = Call { values: self.stack[height - 1].try_into().ok(), links: 2, ..call };
            }
            self.observer.call(call);
        }
        self.push(new(pc as Word + 1))?;
        self.observer.enter(pc as Address + 1);
        Ok(Went::To(target))
    }

    #[inline(always)]
    fn leave(&mut self) -> Result<Went, Trap> {
        let under_result = self.stack.get(self.registers.height.wrapping_sub(2));
        self.observer.leave(under_result.map_or(Address::MAX, |&index| index as Address), true);
        let (Value(index, _), result) = self.pair()?;
        let target = self.target(index).ok_or(Cause::Return(index))?;
        let mut height = self.registers.height - 2;
        if self.ends_with_header(height) {
            let (size, old_offset) = (self.stack[height - 1], self.stack[height - 2]);
            let held = height - 2;
            let too_large = Cause::ScopeSize { size, held: held as u32 };
            height = held.checked_sub(size as u32 as usize).ok_or(too_large)?;
            self.set_offset(old_offset as isize);
            self.registers.open_scopes -= 1;
        }
        self.set_entry(height, result);
        self.set_height(height + 1);
        self.observer.resume();
        Ok(Went::To(target))
    }
}

/// Reaching the stack and memory, and telling the observer.
impl<O: Observer + ?Sized> Core<'_, O> {
    #[inline(always)]
    fn entry(&self, index: usize) -> Value {
        Value(self.stack[index], Some(entry_address(index as isize)))
    }

    #[inline(always)]
    fn set_entry(&mut self, index: usize, value: Value) {
        self.stack[index] = value.0;
        self.tell(Place::Memory(entry_address(index as isize)), value);
    }

    #[inline(always)]
    fn tell(&mut self, to: Place, Value(word, from): Value) {
        match from {
            Some(from) => self.observer.copy(Place::Memory(from), to, word),
            None => self.observer.write(to, word),
        }
    }

    #[inline(always)]
    fn used(&mut self, Value(word, from): Value) -> Word {
        if let Some(address) = from {
            self.observer.uses(Place::Memory(address));
        }
        word
    }

    /// The index of the oldest of the top `needed` entries.
    #[inline(always)]
    fn first_of(&self, needed: usize) -> Result<usize, Cause> {
        let height = self.registers.height;
        if height < needed {
            return Err(Cause::Underflow { needed: needed as u32, held: height as u32 });
        }
        Ok(height - needed)
    }

    #[inline(always)]
    fn top(&self) -> Result<Value, Cause> {
        Ok(self.entry(self.first_of(1)?))
    }

    /// The top two entries, the older first.
    #[inline(always)]
    fn pair(&self) -> Result<(Value, Value), Cause> {
        let first = self.first_of(2)?;
        let newer = self.entry(first + 1);
        Ok((self.entry(first), newer))
    }

    #[inline(always)]
    pub fn has_headroom(&self) -> bool {
        // The first test shows the compiler that no sum wraps around.
        self.registers.height < CAPACITY && self.registers.height + HEADROOM <= self.stack.len()
    }

    #[inline(always)]
    fn check_room(&self, entries: usize) -> Result<(), Cause> {
        if self.registers.height + entries > self.stack.len() {
            return Err(Cause::Overflow);
        }
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, value: Value) -> Result<(), Cause> {
        let height = self.registers.height;
        if height >= self.stack.len() {
            return Err(Cause::Overflow);
        }
        self.set_height(height + 1);
        self.set_entry(height, value);
        Ok(())
    }

    #[inline(always)]
    fn set_height(&mut self, height: usize) {
        self.registers.height = height;
        self.observer.write(Place::Register(TOP), entry_address(height as isize - 1) as Word);
    }

    #[inline(always)]
    fn set_offset(&mut self, offset: isize) {
        self.registers.offset = offset;
        self.observer.write(Place::Register(OFFSET), entry_address(offset) as Word);
    }

    /// The entry `index` below the top of a stack of `held` entries.
    #[inline(always)]
    fn below_top(&mut self, index: Word, held: usize, access: Access) -> Result<usize, Cause> {
        let entry = (held as isize - 1).wrapping_sub(index as isize);
        self.observer.reach(TOP, entry_address(entry), access);
        let missing = Cause::NoEntry { index, held: held as u32 };
        Some(entry as usize).filter(|&entry| entry < held).ok_or(missing)
    }

    #[inline(always)]
    fn reach_slot(&mut self, slot: Word, access: Access) -> isize {
        let entry = self.registers.offset.wrapping_sub(slot as isize);
        self.observer.reach(OFFSET, entry_address(entry), access);
        entry
    }

    /// The entry that is `slot` of the current scope, in a stack of `held` entries.
    #[inline(always)]
    fn slot(&mut self, slot: Word, held: usize, access: Access) -> Result<usize, Cause> {
        let missing = Cause::NoSlot { slot, offset: self.registers.offset as Word };
        Some(self.reach_slot(slot, access) as usize).filter(|&entry| entry < held).ok_or(missing)
    }

    /// The entry at `address` in a stack of `held` entries, or none for an address in memory.
    #[inline(always)]
    fn addressed_entry(&self, address: Word, held: usize) -> Result<Option<usize>, Cause> {
        if address < STACK_ORIGIN as Word {
            return Ok(None);
        }
        match stack_index(address as Address) {
            Some(entry) if entry < held => Ok(Some(entry)),
            _ if address >= HIGH_MEMORY as Word => Ok(None),
            _ => Err(Cause::OutsideStack(address)),
        }
    }

    #[inline(always)]
    fn memory(&mut self, address: Word) -> Result<Value, Cause> {
        let word = self.memory.word(address as Address).ok_or(Cause::OutsideMemory(address))?;
        let Some(straddled) = straddled(address) else {
            return Ok(Value(word, Some(address as Address)));
        };
        straddled.into_iter().for_each(|aligned| self.observer.uses(Place::Memory(aligned)));
        Ok(new(word))
    }

    #[inline(always)]
    fn set_memory(&mut self, address: Word, value: Value) -> Result<(), Cause> {
        self.memory.set_word(address as Address, value.0).ok_or(Cause::OutsideMemory(address))?;
        let Some(straddled) = straddled(address) else {
            self.tell(Place::Memory(address as Address), value);
            return Ok(());
        };
        self.used(value);
        for aligned in straddled {
            self.observer.write(Place::Memory(aligned), self.memory.word(aligned).unwrap_or(0));
        }
        Ok(())
    }
}

/// The two aligned words that an unaligned one lies across. Events name only aligned words.
#[inline(always)]
fn straddled(address: Word) -> Option<[Address; 2]> {
    let first = address as Address & !3;
    (address % 4 != 0).then_some([first, first + 4])
}
