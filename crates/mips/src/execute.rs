//! What each instruction does. One that faults has changed nothing.

use std::ops::{Add, Div, Mul, Neg, Sub};

use machine::{Address, Call, Observer, Register, Word};
use system::{Based, Bus};

use crate::datapath::Side::{Left, Right};
use crate::datapath::{Datapath, pair};
use crate::fault::{Cause, DIVISION_CODE, OVERFLOW_CODE};
use crate::instruction::{Instruction, Op};
use crate::register::{HI, LO, RA, ZERO, float, next};
use crate::text::{EXIT, Text};

/// What follows an instruction.
#[derive(Clone, Copy)]
pub enum Control {
    Next,
    /// To this position in the text, which may be just past its end.
    Jump(usize),
    /// The service in `$v0` has yet to be performed.
    Service,
    /// It is for the processor as a whole: see `Cpu::run_rare`.
    Rare,
    Exit,
}

/// Where an instruction stands.
#[derive(Clone, Copy)]
pub struct Position {
    pub address: Address,
    pub text_length: usize,
}

impl Position {
    #[inline(always)]
    pub fn jump(self, target: Word) -> Result<Control, Cause> {
        match Text::index(target as Address) {
            index if index <= self.text_length => Ok(Control::Jump(index)),
            _ if target as Address == EXIT => Ok(Control::Exit),
            _ => Err(Cause::WildJump(target as Address)),
        }
    }
}

impl<O: Observer + ?Sized, M: Bus> Datapath<'_, O, M> {
    /// `op` is that of `i`. Given apart, a constant one lets the compiler skip the other arms early.
    #[inline(always)]
    pub fn execute(&mut self, op: Op, i: Instruction, at: Position) -> Result<Control, Cause> {
        let (s, t, n) = (self.get(i.s), self.get(i.t), i.n);
        let (unsigned_s, unsigned_t, unsigned_n) = (s as u32, t as u32, n as u32);
        let address = (i.s, n);
        let product = || i64::from(s) * i64::from(t);
        let unsigned_product = || (u64::from(unsigned_s) * u64::from(unsigned_t)) as i64;
        match op {
            Op::Add => self.set(i, s.checked_add(t).ok_or(Cause::SumOverflow(s, t))?),
            Op::Addu => self.set(i, s.wrapping_add(t)),
            Op::Sub => self.set(i, s.checked_sub(t).ok_or(Cause::DifferenceOverflow(s, t))?),
            Op::Subu => self.set(i, s.wrapping_sub(t)),
            Op::And => self.set(i, s & t),
            Op::Or => self.set(i, s | t),
            Op::Xor => self.set(i, s ^ t),
            Op::Nor => self.set(i, !(s | t)),
            Op::Slt => self.set(i, (s < t).into()),
            Op::Sltu => self.set(i, (unsigned_s < unsigned_t).into()),
            Op::Addi => self.set(i, s.checked_add(n).ok_or(Cause::SumOverflow(s, n))?),
            Op::Addiu => self.set(i, s.wrapping_add(n)),
            Op::Slti => self.set(i, (s < n).into()),
            Op::Sltiu => self.set(i, (unsigned_s < unsigned_n).into()),
            Op::Andi => self.set(i, s & n),
            Op::Ori => self.set(i, s | n),
            Op::Xori => self.set(i, s ^ n),
            Op::Lui => self.set(i, n << 16),
            Op::Sll => self.set(i, t.wrapping_shl(unsigned_n)),
            Op::Srl => self.set(i, unsigned_t.wrapping_shr(unsigned_n) as Word),
            Op::Sra => self.set(i, t.wrapping_shr(unsigned_n)),
            Op::Sllv => self.set(i, t.wrapping_shl(unsigned_s)),
            Op::Srlv => self.set(i, unsigned_t.wrapping_shr(unsigned_s) as Word),
            Op::Srav => self.set(i, t.wrapping_shr(unsigned_s)),
            Op::Clz => self.set(i, s.leading_zeros() as Word),
            Op::Clo => self.set(i, s.leading_ones() as Word),
            Op::Rotr => self.set(i, t.rotate_right(unsigned_n)),
            Op::Rotrv => self.set(i, t.rotate_right(unsigned_s)),
            Op::Seb => self.set(i, (t as i8).into()),
            Op::Seh => self.set(i, (t as i16).into()),
            Op::Wsbh => self.set(i, t.swap_bytes().rotate_right(16)),
            Op::Ext => {
                let (lowest, count) = i.bit_range();
                self.set(i, (unsigned_s >> lowest & u32::MAX >> (32 - count)) as Word);
            }
            Op::Ins => {
                let (lowest, count) = i.bit_range();
                let mask = (u32::MAX >> (32 - count) << lowest) as Word;
                self.set(i, self.get(i.d) & !mask | s << lowest & mask);
            }

            Op::Lw | Op::Ll | Op::Lwc1 => self.load_word(i.d, address)?,
            Op::Lh => self.load_part(i.d, address, |half| i16::from_le_bytes(half).into())?,
            Op::Lhu => self.load_part(i.d, address, |half| u16::from_le_bytes(half).into())?,
            Op::Lb => self.load_part(i.d, address, |[byte]| (byte as i8).into())?,
            Op::Lbu => self.load_part(i.d, address, |[byte]| byte.into())?,
            Op::Lwl => {
                self.load_side(i, Left, |d, cell, at| d[3 - at..].copy_from_slice(&cell[..=at]))?
            }
            Op::Lwr => {
                self.load_side(i, Right, |d, cell, at| d[..4 - at].copy_from_slice(&cell[at..]))?
            }
            Op::Sw | Op::Swc1 => self.store_word(i.t, address)?,
            Op::Sh => self.store_part::<2>(i.t, address)?,
            Op::Sb => self.store_part::<1>(i.t, address)?,
            Op::Swl => self.store_side(i, Left, |cell, at| {
                cell[..=at].copy_from_slice(&t.to_le_bytes()[3 - at..])
            })?,
            Op::Swr => self.store_side(i, Right, |cell, at| {
                cell[at..].copy_from_slice(&t.to_le_bytes()[..4 - at])
            })?,
            Op::Sc => {
                self.store_word(i.t, address)?;
                self.write(i.t, 1);
            }

            Op::Beq | Op::Beql => return self.branch(i, at, s == t),
            Op::Bne | Op::Bnel => return self.branch(i, at, s != t),
            Op::Blez | Op::Blezl => return self.branch(i, at, s <= 0),
            Op::Bgtz | Op::Bgtzl => return self.branch(i, at, s > 0),
            Op::Bltz | Op::Bltzl => return self.branch(i, at, s < 0),
            Op::Bgez | Op::Bgezl => return self.branch(i, at, s >= 0),
            Op::Bc1f | Op::Bc1fl => return self.branch(i, at, t == 0),
            Op::Bc1t | Op::Bc1tl => return self.branch(i, at, t != 0),
            Op::Bltzal => return self.call(i, at, RA, (s < 0).then_some(n)),
            Op::Bgezal => return self.call(i, at, RA, (s >= 0).then_some(n)),
            Op::J => return at.jump(n),
            Op::Jal => return self.call(i, at, RA, Some(n)),
            Op::Jalr => return self.call(i, at, i.d, Some(s)),
            Op::Jr => {
                if i.s != RA {
                    self.read(i.s);
                }
                self.observer.leave(unsigned_s, i.s == RA);
                let control = at.jump(s)?;
                self.observer.resume();
                return Ok(control);
            }
            Op::Syscall => return Ok(Control::Service),

            Op::Mul => {
                self.set_hi_lo(i, product());
                self.write(i.d, product() as Word);
            }
            Op::Mult => self.set_hi_lo(i, product()),
            Op::Multu => self.set_hi_lo(i, unsigned_product()),
            Op::Div | Op::Divu if t == 0 => self.use_sources(i),
            Op::Div => self.divide(i, s.wrapping_div(t), s.wrapping_rem(t)),
            Op::Divu => {
                self.divide(i, (unsigned_s / unsigned_t) as Word, (unsigned_s % unsigned_t) as Word)
            }
            Op::Madd => self.accumulate(i, product()),
            Op::Maddu => self.accumulate(i, unsigned_product()),
            Op::Msub => self.accumulate(i, product().wrapping_neg()),
            Op::Msubu => self.accumulate(i, unsigned_product().wrapping_neg()),
            Op::Mfhi => self.copy(i.d, HI),
            Op::Mthi => self.copy(HI, i.s),
            Op::Mflo => self.copy(i.d, LO),
            Op::Mtlo => self.copy(LO, i.s),

            Op::Movz | Op::Movf | Op::MovzS | Op::MovfS => self.move_if(i, t == 0),
            Op::Movn | Op::Movt | Op::MovnS | Op::MovtS => self.move_if(i, t != 0),
            Op::MovzD | Op::MovfD => self.move_double_if(i, t == 0)?,
            Op::MovnD | Op::MovtD => self.move_double_if(i, t != 0)?,

            Op::Break if n == DIVISION_CODE => return Err(Cause::DivisionByZero),
            Op::Break => return Err(Cause::Break),
            Op::Teq if n == DIVISION_CODE => self.trap(i, s == t, Cause::DivisionByZero)?,
            Op::Tne if n == OVERFLOW_CODE => self.trap(i, s != t, Cause::ProductOverflow)?,
            Op::Tge => self.trap(i, s >= t, Cause::Trap(s, t))?,
            Op::Tgeu => self.trap(i, unsigned_s >= unsigned_t, Cause::Trap(s, t))?,
            Op::Tlt => self.trap(i, s < t, Cause::Trap(s, t))?,
            Op::Tltu => self.trap(i, unsigned_s < unsigned_t, Cause::Trap(s, t))?,
            Op::Teq => self.trap(i, s == t, Cause::Trap(s, t))?,
            Op::Tne => self.trap(i, s != t, Cause::Trap(s, t))?,
            Op::Tgei => self.trap(i, s >= n, Cause::Trap(s, n))?,
            Op::Tgeiu => self.trap(i, unsigned_s >= unsigned_n, Cause::Trap(s, n))?,
            Op::Tlti => self.trap(i, s < n, Cause::Trap(s, n))?,
            Op::Tltiu => self.trap(i, unsigned_s < unsigned_n, Cause::Trap(s, n))?,
            Op::Teqi => self.trap(i, s == n, Cause::Trap(s, n))?,
            Op::Tnei => self.trap(i, s != n, Cause::Trap(s, n))?,
            Op::Mfc0 | Op::Mtc0 | Op::Eret | Op::Word => return Ok(Control::Rare),
            Op::Rfe | Op::Sync => {}

            Op::Ldc1 => self.load_double(i.d, address)?,
            Op::Sdc1 => self.store_double(i.t, address)?,
            Op::Lwxc1 => {
                let address = (i.s, self.read(i.t));
                self.load_word(i.d, address)?;
            }
            Op::Ldxc1 => {
                let address = (i.s, self.read(i.t));
                self.load_double(i.d, address)?;
            }
            Op::Swxc1 => {
                let address = (i.s, self.read(i.t));
                self.store_word(float(n as u8), address)?;
            }
            Op::Sdxc1 => {
                let address = (i.s, self.read(i.t));
                self.store_double(float(n as u8), address)?;
            }
            Op::Mfhc1 => self.copy(i.d, pair(i.s)?[1]),
            Op::Mthc1 => self.copy(pair(i.d)?[1], i.t),
            Op::Mfc1 | Op::MovS => self.copy(i.d, i.s),
            Op::Mtc1 => self.copy(i.d, i.t),
            Op::MovD => self.move_double_if(i, true)?,

            Op::AddS => self.singles(i, f32::add),
            Op::SubS => self.singles(i, f32::sub),
            Op::MulS => self.singles(i, f32::mul),
            Op::DivS => self.singles(i, f32::div),
            Op::SqrtS => self.singles(i, |s, _| s.sqrt()),
            Op::AbsS => self.singles(i, |s, _| s.abs()),
            Op::NegS => self.singles(i, |s, _| s.neg()),
            Op::RoundWS => self.word_from_singles(i, |s, _| whole(s.round_ties_even().into())),
            Op::TruncWS => self.word_from_singles(i, |s, _| whole(s.trunc().into())),
            Op::CeilWS => self.word_from_singles(i, |s, _| whole(s.ceil().into())),
            Op::FloorWS => self.word_from_singles(i, |s, _| whole(s.floor().into())),
            Op::CvtWS => self.word_from_singles(i, |s, _| s as Word),
            Op::CvtSD => self.word_from_doubles(i, |s, _| (s as f32).to_bits() as Word)?,
            Op::CvtSW => self.set(i, (s as f32).to_bits() as Word),
            Op::CEqS => self.word_from_singles(i, |s, t| (s == t).into()),
            Op::CLtS | Op::COltS => self.word_from_singles(i, |s, t| (s < t).into()),
            Op::CLeS | Op::COleS => self.word_from_singles(i, |s, t| (s <= t).into()),
            Op::CUnS => self.word_from_singles(i, |s, t| either_nan(s, t).into()),
            Op::CUeqS => self.word_from_singles(i, |s, t| (s == t || either_nan(s, t)).into()),
            Op::CUltS => self.word_from_singles(i, |s, t| (s < t || either_nan(s, t)).into()),
            Op::CUleS => self.word_from_singles(i, |s, t| (s <= t || either_nan(s, t)).into()),
            Op::RecipS => self.singles(i, |s, _| s.recip()),
            Op::RsqrtS => self.singles(i, |s, _| s.sqrt().recip()),
            Op::MaddS => self.three_singles(i, |r, s, t| s * t + r),
            Op::MsubS => self.three_singles(i, |r, s, t| s * t - r),
            Op::NmaddS => self.three_singles(i, |r, s, t| -(s * t + r)),
            Op::NmsubS => self.three_singles(i, |r, s, t| -(s * t - r)),

            Op::AddD => self.doubles(i, f64::add)?,
            Op::SubD => self.doubles(i, f64::sub)?,
            Op::MulD => self.doubles(i, f64::mul)?,
            Op::DivD => self.doubles(i, f64::div)?,
            Op::SqrtD => self.doubles(i, |s, _| s.sqrt())?,
            Op::AbsD => self.doubles(i, |s, _| s.abs())?,
            Op::NegD => self.doubles(i, |s, _| s.neg())?,
            Op::RoundWD => self.word_from_doubles(i, |s, _| whole(s.round_ties_even()))?,
            Op::TruncWD => self.word_from_doubles(i, |s, _| whole(s.trunc()))?,
            Op::CeilWD => self.word_from_doubles(i, |s, _| whole(s.ceil()))?,
            Op::FloorWD => self.word_from_doubles(i, |s, _| whole(s.floor()))?,
            Op::CvtWD => self.word_from_doubles(i, |s, _| s as Word)?,
            Op::CvtDS => self.widen(i, f32::from_bits(unsigned_s).into())?,
            Op::CvtDW => self.widen(i, s.into())?,
            Op::CEqD => self.word_from_doubles(i, |s, t| (s == t).into())?,
            Op::CLtD | Op::COltD => self.word_from_doubles(i, |s, t| (s < t).into())?,
            Op::CLeD | Op::COleD => self.word_from_doubles(i, |s, t| (s <= t).into())?,
            Op::CUnD => self.word_from_doubles(i, |s, t| either_nan(s, t).into())?,
            Op::CUeqD => self.word_from_doubles(i, |s, t| (s == t || either_nan(s, t)).into())?,
            Op::CUltD => self.word_from_doubles(i, |s, t| (s < t || either_nan(s, t)).into())?,
            Op::CUleD => self.word_from_doubles(i, |s, t| (s <= t || either_nan(s, t)).into())?,
            Op::RecipD => self.doubles(i, |s, _| s.recip())?,
            Op::RsqrtD => self.doubles(i, |s, _| s.sqrt().recip())?,
            Op::MaddD => self.three_doubles(i, |r, s, t| s * t + r)?,
            Op::MsubD => self.three_doubles(i, |r, s, t| s * t - r)?,
            Op::NmaddD => self.three_doubles(i, |r, s, t| -(s * t + r))?,
            Op::NmsubD => self.three_doubles(i, |r, s, t| -(s * t - r))?,
        }
        Ok(Control::Next)
    }

    #[inline(always)]
    fn branch(&mut self, i: Instruction, at: Position, is_taken: bool) -> Result<Control, Cause> {
        self.use_sources(i);
        if is_taken { at.jump(i.n) } else { Ok(Control::Next) }
    }

    /// Sets `link` even where there is no `target` to call.
    #[inline(always)]
    fn call(
        &mut self,
        i: Instruction,
        at: Position,
        link: Register,
        target: Option<Word>,
    ) -> Result<Control, Cause> {
        self.read(i.s);
        let control = target.map_or(Ok(Control::Next), |target| at.jump(target))?;
        // The fast path leaves an exit to the plain loop, so it must change nothing.
        if let Control::Exit = control {
            return Ok(control);
        }
        self.write(link, (at.address + 4) as Word);
        if let Some(target) = target {
            self.observer.call(Call::to(target as Address));
            self.observer.enter(at.address + 4);
        }
        Ok(control)
    }

    #[inline]
    fn load_double(&mut self, to: Register, from: Based) -> Result<(), Cause> {
        Ok(self.load_pair(pair(to)?[0], from)?)
    }

    #[inline]
    fn store_double(&mut self, from: Register, to: Based) -> Result<(), Cause> {
        Ok(self.store_pair(pair(from)?[0], to)?)
    }

    #[inline]
    fn three_singles(&mut self, i: Instruction, compute: impl FnOnce(f32, f32, f32) -> f32) {
        let r = self.single(float(i.n as u8));
        self.singles(i, |s, t| compute(r, s, t));
    }

    #[inline]
    fn three_doubles(
        &mut self,
        i: Instruction,
        compute: impl Fn(f64, f64, f64) -> f64,
    ) -> Result<(), Cause> {
        let r = self.double(float(i.n as u8))?;
        self.doubles(i, |s, t| compute(r, s, t))
    }

    #[inline]
    fn divide(&mut self, i: Instruction, quotient: Word, remainder: Word) {
        self.use_sources(i);
        self.write(HI, remainder);
        self.write(LO, quotient);
    }

    #[inline]
    fn accumulate(&mut self, i: Instruction, amount: i64) {
        let total = self.hi_lo().wrapping_add(amount);
        self.set_hi_lo(i, total);
    }

    #[inline]
    fn move_if(&mut self, i: Instruction, condition: bool) {
        self.read(i.t);
        if condition {
            self.copy(i.d, i.s);
        }
    }

    #[inline]
    fn move_double_if(&mut self, i: Instruction, condition: bool) -> Result<(), Cause> {
        pair(i.d).and(pair(i.s))?;
        self.move_if(i, condition);
        self.move_if(Instruction { d: next(i.d), s: next(i.s), ..i }, condition);
        Ok(())
    }

    #[inline]
    fn trap(&mut self, i: Instruction, condition: bool, cause: Cause) -> Result<(), Cause> {
        self.use_sources(i);
        if condition { Err(cause) } else { Ok(()) }
    }

    #[inline]
    fn singles(&mut self, i: Instruction, compute: impl FnOnce(f32, f32) -> f32) {
        self.word_from_singles(i, |s, t| compute(s, t).to_bits() as Word);
    }

    #[inline]
    fn word_from_singles(&mut self, i: Instruction, compute: impl FnOnce(f32, f32) -> Word) {
        let value = compute(self.single(i.s), self.single(i.t));
        self.write(i.d, value);
    }

    #[inline]
    fn doubles(&mut self, i: Instruction, compute: impl Fn(f64, f64) -> f64) -> Result<(), Cause> {
        let value = self.with_doubles(i, compute)?;
        self.set_double(i.d, value)
    }

    #[inline]
    fn word_from_doubles(
        &mut self,
        i: Instruction,
        compute: impl Fn(f64, f64) -> Word,
    ) -> Result<(), Cause> {
        let value = self.with_doubles(i, compute)?;
        self.write(i.d, value);
        Ok(())
    }

    #[inline]
    fn with_doubles<T>(
        &mut self,
        i: Instruction,
        compute: impl Fn(f64, f64) -> T,
    ) -> Result<T, Cause> {
        let s = self.double(i.s)?;
        Ok(compute(s, if i.t == ZERO { 0.0 } else { self.double(i.t)? }))
    }

    #[inline]
    fn widen(&mut self, i: Instruction, value: f64) -> Result<(), Cause> {
        self.read(i.s);
        self.set_double(i.d, value)
    }
}

#[inline]
fn either_nan<F: PartialOrd>(s: F, t: F) -> bool {
    s.partial_cmp(&t).is_none()
}

/// A whole number as a word. One that does not fit gives the largest word, as IEEE 754 on MIPS does.
fn whole(value: f64) -> Word {
    let fits = (f64::from(Word::MIN)..=f64::from(Word::MAX)).contains(&value);
    if fits { value as Word } else { Word::MAX }
}
