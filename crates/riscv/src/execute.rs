//! What each instruction does. One that faults has changed nothing.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use machine::{Address, Call, Observer, Place, Word};
use rustc_apfloat::{FloatConvert, Round};
use system::Bus;

use crate::csr::Csr;
use crate::datapath::Datapath;
use crate::fault::Cause;
use crate::float::Formula::{self, *};
use crate::float::{self, INEXACT, Real};
use crate::instruction::{Instruction, Op};
use crate::register::{FCSR, RA, ZERO};
use crate::text::{Control, Extent};

/// The high half of a register that holds a single.
const BOX: Word = !0;

impl<O: Observer + ?Sized, M: Bus> Datapath<'_, O, M> {
    /// `pc` is where the instruction stands. `op` is that of `i`: given apart, a constant one lets
    /// the compiler skip the other arms early.
    #[inline(always)]
    pub fn execute(
        &mut self,
        op: Op,
        i: Instruction,
        pc: Address,
        text: Extent,
    ) -> Result<Control, Cause> {
        let (s, t, n) = (self.get(i.s), self.get(i.t), i.n);
        let (unsigned_s, unsigned_t, unsigned_n) = (s as u32, t as u32, n as u32);
        let address = (i.s, n);
        let high_word = |s: i64, t: i64| (s.wrapping_mul(t) >> 32) as Word;
        match op {
            Op::Add => self.set(i, s.wrapping_add(t)),
            Op::Sub => self.set(i, s.wrapping_sub(t)),
            Op::And => self.set(i, s & t),
            Op::Or => self.set(i, s | t),
            Op::Xor => self.set(i, s ^ t),
            Op::Slt => self.set(i, (s < t).into()),
            Op::Sltu => self.set(i, (unsigned_s < unsigned_t).into()),
            Op::Sll => self.set(i, s.wrapping_shl(unsigned_t)),
            Op::Srl => self.set(i, unsigned_s.wrapping_shr(unsigned_t) as Word),
            Op::Sra => self.set(i, s.wrapping_shr(unsigned_t)),
            Op::Addi => self.set(i, s.wrapping_add(n)),
            Op::Andi => self.set(i, s & n),
            Op::Ori => self.set(i, s | n),
            Op::Xori => self.set(i, s ^ n),
            Op::Slti => self.set(i, (s < n).into()),
            Op::Sltiu => self.set(i, (unsigned_s < unsigned_n).into()),
            Op::Slli => self.set(i, s.wrapping_shl(unsigned_n)),
            Op::Srli => self.set(i, unsigned_s.wrapping_shr(unsigned_n) as Word),
            Op::Srai => self.set(i, s.wrapping_shr(unsigned_n)),
            Op::Lui => self.set(i, n << 12),
            Op::Auipc => self.set(i, (n << 12).wrapping_add_unsigned(pc)),

            Op::Lw => self.load_word(i.d, address)?,
            Op::Lh => self.load_part(i.d, address, |half| i16::from_le_bytes(half).into())?,
            Op::Lhu => self.load_part(i.d, address, |half| u16::from_le_bytes(half).into())?,
            Op::Lb => self.load_part(i.d, address, |[byte]| (byte as i8).into())?,
            Op::Lbu => self.load_part(i.d, address, |[byte]| byte.into())?,
            Op::Sw | Op::Fsw => self.store_word(i.t, address)?,
            Op::Sh => self.store_part::<2>(i.t, address)?,
            Op::Sb => self.store_part::<1>(i.t, address)?,

            Op::Beq => return self.branch(i, text, s == t),
            Op::Bne => return self.branch(i, text, s != t),
            Op::Blt => return self.branch(i, text, s < t),
            Op::Bge => return self.branch(i, text, s >= t),
            Op::Bltu => return self.branch(i, text, unsigned_s < unsigned_t),
            Op::Bgeu => return self.branch(i, text, unsigned_s >= unsigned_t),
            Op::Jal => return self.link(i, pc, text, n),
            Op::Jalr if i.d == ZERO => return self.leave(i, text, s.wrapping_add(n) & !1),
            Op::Jalr => return self.link(i, pc, text, s.wrapping_add(n) & !1),

            Op::Mul => self.set(i, s.wrapping_mul(t)),
            Op::Mulh => self.set(i, high_word(s.into(), t.into())),
            Op::Mulhsu => self.set(i, high_word(s.into(), unsigned_t.into())),
            Op::Mulhu => self.set(i, high_word(unsigned_s.into(), unsigned_t.into())),
            Op::Div => self.set(i, if t == 0 { -1 } else { s.wrapping_div(t) }),
            Op::Divu => self.set(i, unsigned_s.checked_div(unsigned_t).unwrap_or(!0) as Word),
            Op::Rem => self.set(i, if t == 0 { s } else { s.wrapping_rem(t) }),
            Op::Remu => {
                self.set(i, unsigned_s.checked_rem(unsigned_t).unwrap_or(unsigned_s) as Word)
            }

            Op::Ecall | Op::Ebreak => return Ok(Control::Request),
            Op::Fence | Op::FenceI => {}
            Op::Csrrw => return self.status(i, |_| s),
            Op::Csrrs => return self.status(i, |old| old | s),
            Op::Csrrc => return self.status(i, |old| old & !s),
            Op::Csrrwi => return self.status(i, |_| i.m.into()),
            Op::Csrrsi => return self.status(i, |old| old | Word::from(i.m)),
            Op::Csrrci => return self.status(i, |old| old & !Word::from(i.m)),
            Op::Word => return Err(Cause::NoInstruction(n)),

            Op::Flw => {
                self.load_word(i.d, address)?;
                self.write(i.d.next(), BOX);
            }
            Op::Fld => self.load_pair(i.d, address)?,
            Op::Fsd => self.store_pair(i.t, address)?,
            Op::FmvXW => self.copy(i.d, i.s),
            Op::FmvWX => {
                self.copy(i.d, i.s);
                self.write(i.d.next(), BOX);
            }

            Op::FaddS => self.compute::<f32, _>(i, |[s, t]| Sum(s, t))?,
            Op::FsubS => self.compute::<f32, _>(i, |[s, t]| Difference(s, t))?,
            Op::FmulS => self.compute::<f32, _>(i, |[s, t]| Product(s, t))?,
            Op::FdivS => self.compute::<f32, _>(i, |[s, t]| Quotient(s, t))?,
            Op::FsqrtS => self.compute::<f32, _>(i, |[s]| Root(s))?,
            Op::FmaddS => self.compute::<f32, _>(i, |[s, t, u]| Fused(s, t, u))?,
            Op::FmsubS => self.compute::<f32, _>(i, |[s, t, u]| Fused(s, t, -u))?,
            Op::FnmsubS => self.compute::<f32, _>(i, |[s, t, u]| Fused(-s, t, u))?,
            Op::FnmaddS => self.compute::<f32, _>(i, |[s, t, u]| Fused(-s, t, -u))?,
            Op::FsgnjS => self.give_sign::<f32>(i, |_, t| t),
            Op::FsgnjnS => self.give_sign::<f32>(i, |_, t| !t),
            Op::FsgnjxS => self.give_sign::<f32>(i, |s, t| s != t),
            Op::FminS => self.choose::<f32>(i, Less),
            Op::FmaxS => self.choose::<f32>(i, Greater),
            Op::FeqS => self.compare::<f32>(i, &[Equal]),
            Op::FltS => self.compare::<f32>(i, &[Less]),
            Op::FleS => self.compare::<f32>(i, &[Less, Equal]),
            Op::FclassS => self.classify::<f32>(i),
            Op::FcvtWS => self.round_to_word::<f32>(i, Word::MIN.into(), Word::MAX.into())?,
            Op::FcvtWuS => self.round_to_word::<f32>(i, 0.0, u32::MAX.into())?,
            Op::FcvtSW => self.single_of_word(i, s.into())?,
            Op::FcvtSWu => self.single_of_word(i, unsigned_s.into())?,

            Op::FaddD => self.compute::<f64, _>(i, |[s, t]| Sum(s, t))?,
            Op::FsubD => self.compute::<f64, _>(i, |[s, t]| Difference(s, t))?,
            Op::FmulD => self.compute::<f64, _>(i, |[s, t]| Product(s, t))?,
            Op::FdivD => self.compute::<f64, _>(i, |[s, t]| Quotient(s, t))?,
            Op::FsqrtD => self.compute::<f64, _>(i, |[s]| Root(s))?,
            Op::FmaddD => self.compute::<f64, _>(i, |[s, t, u]| Fused(s, t, u))?,
            Op::FmsubD => self.compute::<f64, _>(i, |[s, t, u]| Fused(s, t, -u))?,
            Op::FnmsubD => self.compute::<f64, _>(i, |[s, t, u]| Fused(-s, t, u))?,
            Op::FnmaddD => self.compute::<f64, _>(i, |[s, t, u]| Fused(-s, t, -u))?,
            Op::FsgnjD => self.give_sign::<f64>(i, |_, t| t),
            Op::FsgnjnD => self.give_sign::<f64>(i, |_, t| !t),
            Op::FsgnjxD => self.give_sign::<f64>(i, |s, t| s != t),
            Op::FminD => self.choose::<f64>(i, Less),
            Op::FmaxD => self.choose::<f64>(i, Greater),
            Op::FeqD => self.compare::<f64>(i, &[Equal]),
            Op::FltD => self.compare::<f64>(i, &[Less]),
            Op::FleD => self.compare::<f64>(i, &[Less, Equal]),
            Op::FclassD => self.classify::<f64>(i),
            Op::FcvtWD => self.round_to_word::<f64>(i, Word::MIN.into(), Word::MAX.into())?,
            Op::FcvtWuD => self.round_to_word::<f64>(i, 0.0, u32::MAX.into())?,
            Op::FcvtDW => self.double_of_word(i, s.into()),
            Op::FcvtDWu => self.double_of_word(i, unsigned_s.into()),
            Op::FcvtSD => self.convert::<f64, f32>(i)?,
            Op::FcvtDS => self.convert::<f32, f64>(i)?,
        }
        Ok(Control::Next)
    }

    #[inline(always)]
    fn branch(&mut self, i: Instruction, text: Extent, is_taken: bool) -> Result<Control, Cause> {
        self.use_sources(i);
        if is_taken { text.jump(i.n) } else { Ok(Control::Next) }
    }

    /// A jump that leaves the next address in d. It is a call if d is `ra`.
    #[inline(always)]
    fn link(
        &mut self,
        i: Instruction,
        pc: Address,
        text: Extent,
        target: Word,
    ) -> Result<Control, Cause> {
        self.read(i.s);
        let (control, next) = (text.jump(target)?, pc.wrapping_add(4));
        // The fast path leaves an exit to the plain loop, so it must change nothing.
        if let Control::Exit = control {
            return Ok(control);
        }
        self.write(i.d, next as Word);
        if i.d == RA {
            self.observer.call(Call::to(target as Address));
            self.observer.enter(next);
        }
        Ok(control)
    }

    /// A jump to an address in a register. Through `ra`, it is certain to be a return.
    #[inline(always)]
    fn leave(&mut self, i: Instruction, text: Extent, target: Word) -> Result<Control, Cause> {
        if i.s != RA {
            self.read(i.s);
        }
        self.observer.leave(target as Address, i.s == RA);
        let control = text.jump(target)?;
        self.observer.resume();
        Ok(control)
    }

    /// d = the status register n, which becomes `change` of that.
    #[inline]
    fn status(&mut self, i: Instruction, change: impl Fn(Word) -> Word) -> Result<Control, Cause> {
        let status = Csr::from_repr(i.n).ok_or(Cause::NoStatusRegister(i.n))?;
        let Some((lowest, mask)) = status.part() else {
            let only_reads = i.s == ZERO && i.m == 0 && !matches!(i.op, Op::Csrrw | Op::Csrrwi);
            return if only_reads { Ok(Control::Request) } else { Err(Cause::ReadOnly(status)) };
        };
        self.read(i.s);
        let whole = self.get(FCSR);
        let old = whole >> lowest & mask;
        self.write(FCSR, whole & !(mask << lowest) | (change(old) & mask) << lowest);
        self.write(i.d, old);
        Ok(Control::Next)
    }

    /// d = a formula of the first `N` of s, t and u.
    #[inline]
    fn compute<F: Real, const N: usize>(
        &mut self,
        i: Instruction,
        formula: impl Fn([F; N]) -> Formula<F>,
    ) -> Result<(), Cause> {
        let round = self.round(i)?;
        let mut operands = [F::nearest(0.0); 3];
        for (operand, register) in operands[..N].iter_mut().zip([i.s, i.t, i.u]) {
            *operand = self.real(register);
        }
        let [s, t, u] = operands;
        let formula = move |s, t, u| formula(std::array::from_fn(|at| [s, t, u][at]));
        let is_usual = round == Round::NearestTiesToEven && self.get(FCSR) & INEXACT != 0;
        match float::quickly(formula(s, t, u)).filter(|_| is_usual) {
            Some(value) => self.set_real(i.d, value),
            None => self.finish(i, exactly(formula, s, t, u, round)),
        }
        Ok(())
    }

    #[inline]
    fn finish<F: Real>(&mut self, i: Instruction, (value, flags): (F, float::Flags)) {
        self.set_real(i.d, value);
        self.raise(flags);
    }

    /// d = s, negative if `is_negative` says so from the signs of s and t.
    #[inline]
    fn give_sign<F: Real>(&mut self, i: Instruction, is_negative: impl FnOnce(bool, bool) -> bool) {
        let (s, t) = (F::unbox(self.bits(i.s)), F::unbox(self.bits(i.t)));
        if i.s == i.t && matches!(i.op, Op::FsgnjS | Op::FsgnjD) {
            // This is `fmv`, which relies on nothing.
            self.receive(i.d, Place::Register(i.s), s.boxed() as Word);
            return self.receive(
                i.d.next(),
                Place::Register(i.s.next()),
                (s.boxed() >> 32) as Word,
            );
        }
        self.use_sources(i);
        let keeps_sign = is_negative(s.is_negative(), t.is_negative()) == s.is_negative();
        self.set_real(i.d, if keeps_sign { s } else { -s });
    }

    #[inline]
    fn choose<F: Real>(&mut self, i: Instruction, wanted: Ordering) {
        let chosen = float::extreme::<F>(self.real(i.s), self.real(i.t), wanted);
        self.finish(i, chosen);
    }

    #[inline]
    fn compare<F: Real>(&mut self, i: Instruction, wanted: &[Ordering]) {
        let (order, flags) = float::compare::<F>(self.real(i.s), self.real(i.t), wanted == [Equal]);
        self.write(i.d, order.is_some_and(|order| wanted.contains(&order)).into());
        self.raise(flags);
    }

    #[inline]
    fn classify<F: Real>(&mut self, i: Instruction) {
        let class = float::class::<F>(self.real(i.s));
        self.write(i.d, class);
    }

    #[inline]
    fn round_to_word<F: Real>(
        &mut self,
        i: Instruction,
        least: f64,
        most: f64,
    ) -> Result<(), Cause> {
        let (word, flags) = float::to_word(self.real::<F>(i.s).into(), self.round(i)?, least, most);
        self.write(i.d, word);
        self.raise(flags);
        Ok(())
    }

    /// Every word is exact as a double.
    #[inline]
    fn single_of_word(&mut self, i: Instruction, word: f64) -> Result<(), Cause> {
        self.read(i.s);
        let single = float::convert::<f64, f32>(word, self.round(i)?);
        self.finish(i, single);
        Ok(())
    }

    #[inline]
    fn double_of_word(&mut self, i: Instruction, word: f64) {
        self.read(i.s);
        self.set_real(i.d, word);
    }

    #[inline]
    fn convert<F: Real, G: Real>(&mut self, i: Instruction) -> Result<(), Cause>
    where
        F::Soft: FloatConvert<G::Soft>,
    {
        let converted = float::convert::<F, G>(self.real(i.s), self.round(i)?);
        self.finish(i, converted);
        Ok(())
    }
}

/// It takes the operands one by one. After a call that is handed something in memory, such as a
/// `Formula`, the fast path could no longer jump to its next sequence.
#[cold]
#[inline(never)]
fn exactly<F: Real>(
    formula: impl Fn(F, F, F) -> Formula<F>,
    s: F,
    t: F,
    u: F,
    round: Round,
) -> (F, float::Flags) {
    float::exactly(formula(s, t, u), round)
}
