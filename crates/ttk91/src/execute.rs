//! The meaning of each instruction, and the events that it gives.
//!
//! An instruction makes every check before it changes anything, so one that traps can run again.

use machine::fusion::Went;
use machine::{Access, Address, Call, Host, Observer, Stop, Word};
use strum::VariantArray;

use crate::access::{Core, Value, new};
use crate::devices::{self, Devices};
use crate::fault::{Cause, StrayExit, Trap};
use crate::instruction::Reg::{Fp, R0, Sp};
use crate::instruction::{Device, Instruction, Mode, Opcode, Reg, Service};

/// What `PUSHR` saves: every register but FP.
const SAVED: &[Reg] = Reg::VARIANTS.split_at(7).0;

impl<O: Observer + ?Sized, const FUSED: bool> Core<'_, O, FUSED> {
    /// Takes an instruction's fields one by one, so that those which are constant fold away.
    #[inline(always)]
    pub fn execute(
        &mut self,
        opcode: Opcode,
        rj: Reg,
        mode: Mode,
        ri: Option<Reg>,
        address: i16,
        pc: usize,
    ) -> Result<Went, Trap> {
        use Opcode::*;
        let access = match opcode {
            Store => Access::Write,
            Load => Access::Load(rj.register()),
            _ => Access::Read,
        };
        // Every instruction fetches its second operand, needed or not.
        let v = self.operand(mode, ri, address, access)?;
        match opcode {
            Nop => {}
            Load => self.set_register(rj, v),
            Store => {
                let address = self.used(v);
                let index = self.writable(address, Cause::Write(address))?;
                self.set_word(index, self.register(rj));
            }

            In | Out | Svc if FUSED => return Err(Trap::Declined),
            In => {
                let device = self.used(v);
                let number = self.devices.read(device, self.host)?;
                self.set_register(rj, new(number));
            }
            Out => {
                let (number, device) = (self.used_register(rj), self.used(v));
                if device == Device::Library as Word {
                    self.call_library(number as Address)?;
                } else {
                    self.devices.write(device, number, self.host)?;
                }
            }
            Svc => self.serve(rj, v, pc)?,

            Add => self.compute(opcode, rj, v, Word::checked_add)?,
            Sub => self.compute(opcode, rj, v, Word::checked_sub)?,
            Mul => self.compute(opcode, rj, v, Word::checked_mul)?,
            Div => self.compute(opcode, rj, v, |a, b| (b != 0).then(|| a.wrapping_div(b)))?,
            Mod => self.compute(opcode, rj, v, |a, b| (b != 0).then(|| a.wrapping_rem(b)))?,
            Addu => self.unsigned(opcode, rj, v, |a, b| Some(a.wrapping_add(b)))?,
            Subu => self.unsigned(opcode, rj, v, |a, b| Some(a.wrapping_sub(b)))?,
            Mulu => self.unsigned(opcode, rj, v, |a, b| Some(a.wrapping_mul(b)))?,
            Divu => self.unsigned(opcode, rj, v, u32::checked_div)?,
            Modu => self.unsigned(opcode, rj, v, u32::checked_rem)?,
            And => self.compute(opcode, rj, v, |a, b| Some(a & b))?,
            Or => self.compute(opcode, rj, v, |a, b| Some(a | b))?,
            Xor => self.compute(opcode, rj, v, |a, b| Some(a ^ b))?,
            Not => self.compute(opcode, rj, new(0), |a, _| Some(!a))?,
            Shl => self.compute(opcode, rj, v, |a, b| Some(a << (b & 31)))?,
            Shr => self.compute(opcode, rj, v, |a, b| Some((a as u32 >> (b & 31)) as Word))?,
            Shra => self.compute(opcode, rj, v, |a, b| Some(a >> (b & 31)))?,
            Comp => self.registers.compared = Some((self.used_register(rj), self.used(v))),

            Jump => return self.jump_if(true, v),
            Jneg => return self.jump_on_register(rj, v, |a| a < 0),
            Jzer => return self.jump_on_register(rj, v, |a| a == 0),
            Jpos => return self.jump_on_register(rj, v, |a| a > 0),
            Jnneg => return self.jump_on_register(rj, v, |a| a >= 0),
            Jnzer => return self.jump_on_register(rj, v, |a| a != 0),
            Jnpos => return self.jump_on_register(rj, v, |a| a <= 0),
            Jles => return self.jump_on_comparison(v, |a, b| a < b),
            Jequ => return self.jump_on_comparison(v, |a, b| a == b),
            Jgre => return self.jump_on_comparison(v, |a, b| a > b),
            Jnles => return self.jump_on_comparison(v, |a, b| a >= b),
            Jnequ => return self.jump_on_comparison(v, |a, b| a != b),
            Jngre => return self.jump_on_comparison(v, |a, b| a <= b),

            Call => return self.call(rj, v, pc),
            Exit => return self.exit(rj, v, pc),
            Push => {
                let index = self.room(rj, 1)?;
                self.push(rj, index, v);
            }
            Pop => {
                let target = ri.unwrap_or(R0);
                // Without this case, the fast path knows that the pointer only steps down.
                if target == rj {
                    self.rare()?;
                }
                self.pop(rj, target)?;
            }
            Pushr => self.push_registers(rj)?,
            Popr => self.pop_registers(rj)?,
        }
        Ok(Went::On)
    }

    /// An overflow and a division by zero have no result.
    #[inline(always)]
    fn compute(
        &mut self,
        opcode: Opcode,
        rj: Reg,
        v: Value,
        operation: impl Fn(Word, Word) -> Option<Word>,
    ) -> Result<(), Cause> {
        let (a, b) = (self.register(rj).0, v.0);
        // Clearing a register with itself does not depend on what it held.
        if !(matches!(opcode, Opcode::Xor | Opcode::Sub) && v.1 == Some(rj.place())) {
            self.used_register(rj);
            self.used(v);
        }
        let result = operation(a, b).ok_or(Cause::arithmetic(opcode, a, b))?;
        self.set_register(rj, new(result));
        Ok(())
    }

    #[inline(always)]
    fn unsigned(
        &mut self,
        opcode: Opcode,
        rj: Reg,
        v: Value,
        operation: impl Fn(u32, u32) -> Option<u32>,
    ) -> Result<(), Cause> {
        self.compute(opcode, rj, v, |a, b| operation(a as u32, b as u32).map(u32::cast_signed))
    }

    #[inline(always)]
    fn jump_if(&mut self, is_taken: bool, v: Value) -> Result<Went, Trap> {
        if !is_taken {
            return Ok(Went::On);
        }
        let address = self.used(v);
        Ok(Went::To(self.target(address, Cause::Jump(address))?))
    }

    #[inline(always)]
    fn jump_on_register(
        &mut self,
        rj: Reg,
        v: Value,
        test: impl Fn(Word) -> bool,
    ) -> Result<Went, Trap> {
        let is_taken = test(self.used_register(rj));
        self.jump_if(is_taken, v)
    }

    /// No such jump is taken before the first `COMP`.
    #[inline(always)]
    fn jump_on_comparison(
        &mut self,
        v: Value,
        test: impl Fn(Word, Word) -> bool,
    ) -> Result<Went, Trap> {
        self.jump_if(self.registers.compared.is_some_and(|(a, b)| test(a, b)), v)
    }

    /// Only calls and returns on SP's stack are the convention's, and are announced.
    #[inline(always)]
    fn call(&mut self, stack: Reg, v: Value, pc: usize) -> Result<Went, Trap> {
        let address = self.used(v);
        let (first, second) = (self.room(stack, 1)?, self.room(stack, 2)?);
        let target = self.target(address, Cause::Jump(address))?;
        let (return_address, old_fp) = (pc + 1, self.register(Fp));
        if stack == Sp {
            self.observer.call(Call::to(target as Address));
        }
        self.push(stack, first, new(return_address as Word));
        self.push(stack, second, old_fp);
        self.set_register(Fp, new(second as Word));
        if stack == Sp {
            self.observer.enter(return_address as Address);
        }
        Ok(Went::To(target))
    }

    #[inline(always)]
    fn exit(&mut self, stack: Reg, v: Value, pc: usize) -> Result<Went, Trap> {
        let (parameters, mut top, fp) = (self.used(v), self.register(stack).0, self.register(Fp).0);
        if top != fp {
            self.rare()?;
            if self.exits_from_fp {
                top = fp;
            } else if self.is_frame(fp) {
                let words = i64::from(top) - i64::from(fp);
                self.clues.stray_exit.get_or_insert(StrayExit { address: pc, words });
            }
        }
        let return_address = self.stack_word(stack, top.wrapping_sub(1));
        if stack == Sp {
            self.observer.leave(return_address.map_or(-1, |it| it.0) as Address, true);
        }
        let (old_fp, Value(address, _)) = (self.stack_word(stack, top)?, return_address?);
        let target = self.target(address, Cause::Return(address))?;
        self.set_register(Fp, old_fp);
        self.set_register(stack, new((top - 2).wrapping_sub(parameters)));
        if stack == Sp {
            self.observer.resume();
        }
        Ok(Went::To(target))
    }

    /// Whether a `CALL` seems to have left FP at `fp`. A function may use FP for something else.
    #[inline(always)]
    fn is_frame(&self, fp: Word) -> bool {
        let before = |address: Word| self.word(address.wrapping_sub(1)).ok().map(|it| it.0);
        let caller = before(fp).and_then(before).and_then(Instruction::decode);
        caller.is_some_and(|caller| caller.opcode == Opcode::Call)
    }

    /// The stack pointer moves first, so it saves the address of its own copy.
    #[inline(always)]
    fn push_registers(&mut self, stack: Reg) -> Result<(), Trap> {
        let first = self.room(stack, 1)?;
        for distance in 2..=SAVED.len() {
            self.room(stack, distance as Word)?;
        }
        for (index, &register) in (first..).zip(SAVED) {
            self.set_register(stack, new(index as Word));
            self.set_word(index, self.register(register));
        }
        Ok(())
    }

    #[inline(always)]
    fn pop_registers(&mut self, stack: Reg) -> Result<(), Cause> {
        // The first word is the one that a checker must know of, even if the rest then fault.
        let (pointer, top) = (stack.register(), self.register(stack).0 as Address);
        self.observer.reach(pointer, top, machine::Access::Load(Sp.register()));
        // Restoring the stack pointer may move the stack, so only a dry run finds every fault.
        SAVED.iter().rev().try_fold(self.register(stack).0, |top, &register| {
            let word = self.stack_word(stack, top)?.0;
            Ok(if register == stack { word } else { top }.wrapping_sub(1))
        })?;
        SAVED.iter().rev().try_for_each(|&register| self.pop(stack, register))
    }

    /// A service runs in a frame like a function's, and leaves its two words above the stack.
    #[inline(always)]
    fn serve(&mut self, stack: Reg, v: Value, pc: usize) -> Result<(), Trap> {
        let (number, top) = (self.used(v), self.register(stack).0);
        let service = Service::from_repr(number).ok_or(Cause::Service(number))?;
        let frame = [self.room(stack, 1)?, self.room(stack, 2)?];
        let results = match service {
            Service::Halt => return Err(Trap::Halt),
            Service::Write => {
                let number = self.used(self.stack_word(stack, top)?);
                self.host.print_integer(number, "\n")?;
                Vec::new()
            }
            Service::Read => {
                self.fill(service, stack, |devices, host| Ok([devices.keyboard(host)?]))?
            }
            Service::Time => self.fill(service, stack, |_, host| devices::time(host))?,
            Service::Date => self.fill(service, stack, |_, host| devices::date(host))?,
        };
        for (index, word) in frame.into_iter().zip([pc as Word + 1, self.register(Fp).0]) {
            self.push(stack, index, new(word));
        }
        for &(index, result) in &results {
            self.set_word(index, new(result));
        }
        let parameters = results.len().max(1);
        self.set_register(stack, new(top - parameters as Word));
        Ok(())
    }

    /// Pairs the `N` addresses on top of the stack with what `source` gives to store there.
    #[inline(always)]
    fn fill<const N: usize>(
        &mut self,
        service: Service,
        stack: Reg,
        source: impl FnOnce(&mut Devices, &mut dyn Host) -> Result<[Word; N], Stop>,
    ) -> Result<Vec<(usize, Word)>, Trap> {
        let (mut places, first) = ([0; N], self.register(stack).0 + 1 - N as Word);
        for (place, parameter) in places.iter_mut().zip(first..) {
            let address = self.used(self.stack_word(stack, parameter)?);
            *place = self.writable(address, Cause::ServiceAddress { service, address })?;
        }
        Ok(places.into_iter().zip(source(self.devices, self.host)?).collect())
    }
}
