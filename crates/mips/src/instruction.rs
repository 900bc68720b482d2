//! The one table of instructions: each one's name, operands, fixed bits and effect.
//!
//! The effects speak of the parts of a decoded [`Instruction`]: it writes the register d, reads the
//! registers s and t, and holds the number n.

use machine::{Register, Word};

use crate::field::Field;
use crate::register::ZERO;

/// An instruction, decoded. A register that it does not name is `$zero`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub op: Op,
    pub d: Register,
    pub s: Register,
    pub t: Register,
    /// Already extended to 32 bits. For a branch or a jump, the target's address. Where there is a
    /// fourth register, its number.
    pub n: Word,
}

impl Instruction {
    pub const fn new(op: Op) -> Self {
        Self { op, d: ZERO, s: ZERO, t: ZERO, n: 0 }
    }

    /// The register that it copies to d, if it is arithmetic that amounts to `move`.
    #[inline(always)]
    pub fn moved(self) -> Option<Register> {
        match self.op {
            Op::Add | Op::Addu | Op::Or if self.s == ZERO => Some(self.t),
            Op::Add | Op::Addu | Op::Or | Op::Sub | Op::Subu if self.t == ZERO => Some(self.s),
            Op::Addi | Op::Addiu | Op::Ori if self.n == 0 => Some(self.s),
            Op::Sll if self.n == 0 => Some(self.t),
            _ => None,
        }
    }

    /// Whether it gives 0 whatever its registers hold.
    #[inline(always)]
    pub fn clears(self) -> bool {
        match self.op {
            Op::Xor | Op::Sub | Op::Subu => self.s == self.t,
            Op::And => self.s == ZERO || self.t == ZERO,
            Op::Andi => self.n == 0,
            _ => false,
        }
    }

    /// The number that it puts in d, if it amounts to `li`.
    pub fn constant(self) -> Option<Word> {
        match self.op {
            Op::Addi | Op::Addiu | Op::Ori if self.s == ZERO => Some(self.n),
            Op::Lui => Some(self.n << 16),
            _ => None,
        }
    }

    /// The lowest bit that `ext` or `ins` names, and how many there are.
    #[inline(always)]
    pub fn bit_range(self) -> (u32, u32) {
        let (lowest, other) = (self.n as u32 & 31, self.n as u32 >> 5 & 31);
        (lowest, if self.op == Op::Ext { other + 1 } else { other.saturating_sub(lowest) + 1 })
    }

    /// Whether it amounts to `j`.
    pub fn always_jumps(self) -> bool {
        match self.op {
            Op::Beq => self.s == self.t,
            Op::Bgez | Op::Blez => self.s == ZERO,
            op => op == Op::J,
        }
    }
}

impl Op {
    /// Whether it may have a delay slot.
    pub const fn is_jump(self) -> bool {
        self.has_target() || matches!(self, Op::Jr | Op::Jalr)
    }

    #[inline(always)]
    pub const fn has_target(self) -> bool {
        matches!(self.fields(), [.., Field::Near | Field::Far])
    }

    /// Whether it is a branch that runs its delay slot only if it is taken.
    pub fn is_likely(self) -> bool {
        use Op::*;
        matches!(self, Beql | Bnel | Blezl | Bgtzl | Bltzl | Bgezl | Bc1fl | Bc1tl)
    }
}

const fn primary(opcode: u32) -> u32 {
    opcode << 26
}

const fn special(function: u32) -> u32 {
    primary(0) | function
}

const fn special2(function: u32) -> u32 {
    primary(28) | function
}

const fn special3(function: u32) -> u32 {
    primary(31) | function
}

const fn regimm(rt: u32) -> u32 {
    primary(1) | rt << 16
}

const fn cop0(format: u32, function: u32) -> u32 {
    primary(16) | format << 21 | function
}

const fn cop1x(function: u32) -> u32 {
    primary(19) | function
}

const fn cop1(format: u32, function: u32) -> u32 {
    primary(17) | format << 21 | function
}

const SINGLE: u32 = 16;
const DOUBLE: u32 = 17;
const INTEGER: u32 = 20;
/// Makes an instruction act on a flag that is set, not on one that is clear.
const IF_SET: u32 = 1 << 16;
const LIKELY: u32 = 1 << 17;

asm::instructions! {
    // Arithmetic and logic.
    /// d = s + t; signed overflow is a fault.
    Add "add" [Rd, Rs, Rt] special(32);
    /// d = s + t, wrapping.
    Addu "addu" [Rd, Rs, Rt] special(33);
    /// d = s - t; signed overflow is a fault.
    Sub "sub" [Rd, Rs, Rt] special(34);
    /// d = s - t, wrapping.
    Subu "subu" [Rd, Rs, Rt] special(35);
    /// d = s & t.
    And "and" [Rd, Rs, Rt] special(36);
    /// d = s | t.
    Or "or" [Rd, Rs, Rt] special(37);
    /// d = s ^ t.
    Xor "xor" [Rd, Rs, Rt] special(38);
    /// d = !(s | t).
    Nor "nor" [Rd, Rs, Rt] special(39);
    /// d = 1 if s < t, else 0.
    Slt "slt" [Rd, Rs, Rt] special(42);
    /// d = 1 if s < t as unsigned numbers, else 0.
    Sltu "sltu" [Rd, Rs, Rt] special(43);
    /// d = s + n; signed overflow is a fault.
    Addi "addi" [RtOut, Rs, Signed] primary(8);
    /// d = s + n, wrapping.
    Addiu "addiu" [RtOut, Rs, Signed] primary(9);
    /// d = 1 if s < n, else 0.
    Slti "slti" [RtOut, Rs, Signed] primary(10);
    /// d = 1 if s < n as unsigned numbers, else 0.
    Sltiu "sltiu" [RtOut, Rs, Signed] primary(11);
    /// d = s & n.
    Andi "andi" [RtOut, Rs, Unsigned] primary(12);
    /// d = s | n.
    Ori "ori" [RtOut, Rs, Unsigned] primary(13);
    /// d = s ^ n.
    Xori "xori" [RtOut, Rs, Unsigned] primary(14);
    /// d = n << 16.
    Lui "lui" [RtOut, Unsigned] primary(15);
    /// d = t << n.
    Sll "sll" [Rd, Rt, Shift] special(0);
    /// d = t >> n, filling with zeros.
    Srl "srl" [Rd, Rt, Shift] special(2);
    /// d = t >> n, keeping the sign.
    Sra "sra" [Rd, Rt, Shift] special(3);
    /// d = t << s, by the low 5 bits of s.
    Sllv "sllv" [Rd, Rt, Rs] special(4);
    /// d = t >> s, filling with zeros.
    Srlv "srlv" [Rd, Rt, Rs] special(6);
    /// d = t >> s, keeping the sign.
    Srav "srav" [Rd, Rt, Rs] special(7);
    /// d = the number of leading zeros in s.
    Clz "clz" [Rd, Rs] special2(32);
    /// d = the number of leading ones in s.
    Clo "clo" [Rd, Rs] special2(33);

    // Loads and stores, at the address s + n.
    /// d = the word.
    Lw "lw" [RtOut, Memory] primary(35);
    /// d = the half word, sign-extended.
    Lh "lh" [RtOut, Memory] primary(33);
    /// d = the half word.
    Lhu "lhu" [RtOut, Memory] primary(37);
    /// d = the byte, sign-extended.
    Lb "lb" [RtOut, Memory] primary(32);
    /// d = the byte.
    Lbu "lbu" [RtOut, Memory] primary(36);
    /// The high bytes of d = the word's bytes up to the address.
    Lwl "lwl" [RtOut, Memory] primary(34);
    /// The low bytes of d = the word's bytes from the address on.
    Lwr "lwr" [RtOut, Memory] primary(38);
    /// As `lw`: there is no other processor to race with.
    Ll "ll" [RtOut, Memory] primary(48);
    /// The word = t.
    Sw "sw" [Rt, Memory] primary(43);
    /// The half word = the low half of t.
    Sh "sh" [Rt, Memory] primary(41);
    /// The byte = the low byte of t.
    Sb "sb" [Rt, Memory] primary(40);
    /// The word's bytes up to the address = the high bytes of t.
    Swl "swl" [Rt, Memory] primary(42);
    /// The word's bytes from the address on = the low bytes of t.
    Swr "swr" [Rt, Memory] primary(46);
    /// As `sw`, then t = 1: it always succeeds.
    Sc "sc" [Rt, Memory] primary(56);

    // Branches and jumps, to the address n.
    /// Branches if s = t.
    Beq "beq" [Rs, Rt, Near] primary(4);
    /// Branches if s differs from t.
    Bne "bne" [Rs, Rt, Near] primary(5);
    /// Branches if s <= 0.
    Blez "blez" [Rs, Near] primary(6);
    /// Branches if s > 0.
    Bgtz "bgtz" [Rs, Near] primary(7);
    /// Branches if s < 0.
    Bltz "bltz" [Rs, Near] regimm(0);
    /// Branches if s >= 0.
    Bgez "bgez" [Rs, Near] regimm(1);
    /// $ra = the next address; calls if s < 0.
    Bltzal "bltzal" [Rs, Near] regimm(16);
    /// $ra = the next address; calls if s >= 0.
    Bgezal "bgezal" [Rs, Near] regimm(17);
    /// Jumps.
    J "j" [Far] primary(2);
    /// $ra = the next address; calls.
    Jal "jal" [Far] primary(3);
    /// Jumps to the address in s.
    Jr "jr" [Rs] special(8);
    /// d = the next address; calls the address in s.
    Jalr "jalr" [Rd, Rs] special(9);
    /// Performs the service whose number is in $v0.
    Syscall "syscall" [LongCode] special(12);

    // Multiplication and division.
    /// HI:LO = s * t, and d = LO.
    Mul "mul" [Rd, Rs, Rt] special2(2);
    /// HI:LO = s * t.
    Mult "mult" [Rs, Rt] special(24);
    /// HI:LO = s * t, unsigned.
    Multu "multu" [Rs, Rt] special(25);
    /// LO = s / t and HI = the remainder. Nothing changes if t is 0.
    Div "div" [Rs, Rt] special(26);
    /// As `div`, unsigned.
    Divu "divu" [Rs, Rt] special(27);
    /// HI:LO += s * t.
    Madd "madd" [Rs, Rt] special2(0);
    /// HI:LO += s * t, unsigned.
    Maddu "maddu" [Rs, Rt] special2(1);
    /// HI:LO -= s * t.
    Msub "msub" [Rs, Rt] special2(4);
    /// HI:LO -= s * t, unsigned.
    Msubu "msubu" [Rs, Rt] special2(5);
    /// d = HI.
    Mfhi "mfhi" [Rd] special(16);
    /// HI = s.
    Mthi "mthi" [Rs] special(17);
    /// d = LO.
    Mflo "mflo" [Rd] special(18);
    /// LO = s.
    Mtlo "mtlo" [Rs] special(19);

    // Conditional moves.
    /// d = s if t is 0.
    Movz "movz" [Rd, Rs, Rt] special(10);
    /// d = s if t is not 0.
    Movn "movn" [Rd, Rs, Rt] special(11);
    /// d = s if the flag is clear.
    Movf "movf" [Rd, Rs, Flag] special(1);
    /// d = s if the flag is set.
    Movt "movt" [Rd, Rs, Flag] special(1) | IF_SET;

    // Traps.
    /// Faults.
    Break "break" [LongCode] special(13);
    /// Faults if s >= t.
    Tge "tge" [Rs, Rt, Code] special(48);
    /// Faults if s >= t, unsigned.
    Tgeu "tgeu" [Rs, Rt, Code] special(49);
    /// Faults if s < t.
    Tlt "tlt" [Rs, Rt, Code] special(50);
    /// Faults if s < t, unsigned.
    Tltu "tltu" [Rs, Rt, Code] special(51);
    /// Faults if s = t.
    Teq "teq" [Rs, Rt, Code] special(52);
    /// Faults if s differs from t.
    Tne "tne" [Rs, Rt, Code] special(54);
    /// Faults if s >= n.
    Tgei "tgei" [Rs, Signed] regimm(8);
    /// Faults if s >= n, unsigned.
    Tgeiu "tgeiu" [Rs, Signed] regimm(9);
    /// Faults if s < n.
    Tlti "tlti" [Rs, Signed] regimm(10);
    /// Faults if s < n, unsigned.
    Tltiu "tltiu" [Rs, Signed] regimm(11);
    /// Faults if s = n.
    Teqi "teqi" [Rs, Signed] regimm(12);
    /// Faults if s differs from n.
    Tnei "tnei" [Rs, Signed] regimm(14);

    // Floating point: moves and branches. A double takes an even register and the next.
    /// d = the word at s + n.
    Lwc1 "lwc1" [FtOut, Memory] primary(49);
    /// d = the double at s + n.
    Ldc1 "ldc1" [FtOut, Memory] primary(53);
    /// The word at s + n = t.
    Swc1 "swc1" [Ft, Memory] primary(57);
    /// The double at s + n = t.
    Sdc1 "sdc1" [Ft, Memory] primary(61);
    /// d = the bits of s.
    Mfc1 "mfc1" [RtOut, Fs] cop1(0, 0);
    /// d = the bits of t.
    Mtc1 "mtc1" [Rt, FsOut] cop1(4, 0);
    /// Branches if the flag is clear.
    Bc1f "bc1f" [Flag, Near] cop1(8, 0);
    /// Branches if the flag is set.
    Bc1t "bc1t" [Flag, Near] cop1(8, 0) | IF_SET;

    // Single precision.
    /// d = s + t.
    AddS "add.s" [Fd, Fs, Ft] cop1(SINGLE, 0);
    /// d = s - t.
    SubS "sub.s" [Fd, Fs, Ft] cop1(SINGLE, 1);
    /// d = s * t.
    MulS "mul.s" [Fd, Fs, Ft] cop1(SINGLE, 2);
    /// d = s / t.
    DivS "div.s" [Fd, Fs, Ft] cop1(SINGLE, 3);
    /// d = the square root of s.
    SqrtS "sqrt.s" [Fd, Fs] cop1(SINGLE, 4);
    /// d = s without its sign.
    AbsS "abs.s" [Fd, Fs] cop1(SINGLE, 5);
    /// d = s.
    MovS "mov.s" [Fd, Fs] cop1(SINGLE, 6);
    /// d = -s.
    NegS "neg.s" [Fd, Fs] cop1(SINGLE, 7);
    /// d = the integer nearest to s, ties to even.
    RoundWS "round.w.s" [Fd, Fs] cop1(SINGLE, 12);
    /// d = s as an integer, rounded toward zero.
    TruncWS "trunc.w.s" [Fd, Fs] cop1(SINGLE, 13);
    /// d = s as an integer, rounded up.
    CeilWS "ceil.w.s" [Fd, Fs] cop1(SINGLE, 14);
    /// d = s as an integer, rounded down.
    FloorWS "floor.w.s" [Fd, Fs] cop1(SINGLE, 15);
    /// d = s as an integer, rounded toward zero.
    CvtWS "cvt.w.s" [Fd, Fs] cop1(SINGLE, 36);
    /// d = the double s as a single.
    CvtSD "cvt.s.d" [Fd, Fs] cop1(DOUBLE, 32);
    /// d = the integer s as a single.
    CvtSW "cvt.s.w" [Fd, Fs] cop1(INTEGER, 32);
    /// The flag = whether s = t.
    CEqS "c.eq.s" [FlagOut, Fs, Ft] cop1(SINGLE, 50);
    /// The flag = whether s < t.
    CLtS "c.lt.s" [FlagOut, Fs, Ft] cop1(SINGLE, 60);
    /// The flag = whether s <= t.
    CLeS "c.le.s" [FlagOut, Fs, Ft] cop1(SINGLE, 62);
    /// d = s if the flag is clear.
    MovfS "movf.s" [Fd, Fs, Flag] cop1(SINGLE, 17);
    /// d = s if the flag is set.
    MovtS "movt.s" [Fd, Fs, Flag] cop1(SINGLE, 17) | IF_SET;
    /// d = s if t is 0.
    MovzS "movz.s" [Fd, Fs, Rt] cop1(SINGLE, 18);
    /// d = s if t is not 0.
    MovnS "movn.s" [Fd, Fs, Rt] cop1(SINGLE, 19);

    // Double precision.
    /// d = s + t.
    AddD "add.d" [Fd, Fs, Ft] cop1(DOUBLE, 0);
    /// d = s - t.
    SubD "sub.d" [Fd, Fs, Ft] cop1(DOUBLE, 1);
    /// d = s * t.
    MulD "mul.d" [Fd, Fs, Ft] cop1(DOUBLE, 2);
    /// d = s / t.
    DivD "div.d" [Fd, Fs, Ft] cop1(DOUBLE, 3);
    /// d = the square root of s.
    SqrtD "sqrt.d" [Fd, Fs] cop1(DOUBLE, 4);
    /// d = s without its sign.
    AbsD "abs.d" [Fd, Fs] cop1(DOUBLE, 5);
    /// d = s.
    MovD "mov.d" [Fd, Fs] cop1(DOUBLE, 6);
    /// d = -s.
    NegD "neg.d" [Fd, Fs] cop1(DOUBLE, 7);
    /// d = the integer nearest to s, ties to even.
    RoundWD "round.w.d" [Fd, Fs] cop1(DOUBLE, 12);
    /// d = s as an integer, rounded toward zero.
    TruncWD "trunc.w.d" [Fd, Fs] cop1(DOUBLE, 13);
    /// d = s as an integer, rounded up.
    CeilWD "ceil.w.d" [Fd, Fs] cop1(DOUBLE, 14);
    /// d = s as an integer, rounded down.
    FloorWD "floor.w.d" [Fd, Fs] cop1(DOUBLE, 15);
    /// d = s as an integer, rounded toward zero.
    CvtWD "cvt.w.d" [Fd, Fs] cop1(DOUBLE, 36);
    /// d = the single s as a double.
    CvtDS "cvt.d.s" [Fd, Fs] cop1(SINGLE, 33);
    /// d = the integer s as a double.
    CvtDW "cvt.d.w" [Fd, Fs] cop1(INTEGER, 33);
    /// The flag = whether s = t.
    CEqD "c.eq.d" [FlagOut, Fs, Ft] cop1(DOUBLE, 50);
    /// The flag = whether s < t.
    CLtD "c.lt.d" [FlagOut, Fs, Ft] cop1(DOUBLE, 60);
    /// The flag = whether s <= t.
    CLeD "c.le.d" [FlagOut, Fs, Ft] cop1(DOUBLE, 62);
    /// d = s if the flag is clear.
    MovfD "movf.d" [Fd, Fs, Flag] cop1(DOUBLE, 17);
    /// d = s if the flag is set.
    MovtD "movt.d" [Fd, Fs, Flag] cop1(DOUBLE, 17) | IF_SET;
    /// d = s if t is 0.
    MovzD "movz.d" [Fd, Fs, Rt] cop1(DOUBLE, 18);
    /// d = s if t is not 0.
    MovnD "movn.d" [Fd, Fs, Rt] cop1(DOUBLE, 19);

    // What release 2 adds for integers.
    /// d = t rotated right by n.
    Rotr "rotr" [Rd, Rt, Shift] special(2) | 1 << 21;
    /// d = t rotated right by s.
    Rotrv "rotrv" [Rd, Rt, Rs] special(6) | 1 << 6;
    /// d = the low byte of t, sign-extended.
    Seb "seb" [Rd, Rt] special3(32) | 16 << 6;
    /// d = the low half of t, sign-extended.
    Seh "seh" [Rd, Rt] special3(32) | 24 << 6;
    /// d = t, with the bytes of each half swapped.
    Wsbh "wsbh" [Rd, Rt] special3(32) | 2 << 6;
    /// d = some bits of s.
    Ext "ext" [RtOut, Rs, Extracted] special3(0);
    /// Some bits of d = the low bits of s.
    Ins "ins" [RtOut, Rs, Inserted] special3(4);

    // Branches that skip their delay slot unless they are taken.
    /// As `beq`.
    Beql "beql" [Rs, Rt, Near] primary(20);
    /// As `bne`.
    Bnel "bnel" [Rs, Rt, Near] primary(21);
    /// As `blez`.
    Blezl "blezl" [Rs, Near] primary(22);
    /// As `bgtz`.
    Bgtzl "bgtzl" [Rs, Near] primary(23);
    /// As `bltz`.
    Bltzl "bltzl" [Rs, Near] regimm(2);
    /// As `bgez`.
    Bgezl "bgezl" [Rs, Near] regimm(3);
    /// As `bc1f`.
    Bc1fl "bc1fl" [Flag, Near] cop1(8, 0) | LIKELY;
    /// As `bc1t`.
    Bc1tl "bc1tl" [Flag, Near] cop1(8, 0) | LIKELY | IF_SET;

    // The system.
    /// d = register n of coprocessor 0.
    Mfc0 "mfc0" [RtOut, Control] cop0(0, 0);
    /// Register n of coprocessor 0 = t.
    Mtc0 "mtc0" [Rt, Control] cop0(4, 0);
    /// Returns from an exception, to the address in register 14 of coprocessor 0.
    Eret "eret" [] cop0(16, 24);
    /// Nothing: the handler of an older processor returns with a `jr` beside it.
    Rfe "rfe" [] cop0(16, 16);
    /// Nothing: there is no other processor to wait for.
    Sync "sync" [] special(15);

    // Floating point that compilers use.
    /// d = the high word of the double s.
    Mfhc1 "mfhc1" [RtOut, Fs] cop1(3, 0);
    /// The high word of the double d = t.
    Mthc1 "mthc1" [Rt, FsOut] cop1(7, 0);
    /// d = the word at s + t.
    Lwxc1 "lwxc1" [Fd, Rt, Base] cop1x(0);
    /// d = the double at s + t.
    Ldxc1 "ldxc1" [Fd, Rt, Base] cop1x(1);
    /// The word at s + t = the register numbered n.
    Swxc1 "swxc1" [Stored, Rt, Base] cop1x(8);
    /// The double at s + t = the register numbered n.
    Sdxc1 "sdxc1" [Stored, Rt, Base] cop1x(9);
    /// d = s * t + r, where r is the register numbered n. The product is rounded.
    MaddS "madd.s" [Fd, Fr, Fs, Ft] cop1x(32);
    /// d = s * t - r.
    MsubS "msub.s" [Fd, Fr, Fs, Ft] cop1x(40);
    /// d = -(s * t + r).
    NmaddS "nmadd.s" [Fd, Fr, Fs, Ft] cop1x(48);
    /// d = -(s * t - r).
    NmsubS "nmsub.s" [Fd, Fr, Fs, Ft] cop1x(56);
    /// d = 1 / s.
    RecipS "recip.s" [Fd, Fs] cop1(SINGLE, 21);
    /// d = 1 / the square root of s.
    RsqrtS "rsqrt.s" [Fd, Fs] cop1(SINGLE, 22);
    /// The flag = whether either is NaN.
    CUnS "c.un.s" [FlagOut, Fs, Ft] cop1(SINGLE, 49);
    /// The flag = whether s = t, or either is NaN.
    CUeqS "c.ueq.s" [FlagOut, Fs, Ft] cop1(SINGLE, 51);
    /// The flag = whether s < t.
    COltS "c.olt.s" [FlagOut, Fs, Ft] cop1(SINGLE, 52);
    /// The flag = whether s < t, or either is NaN.
    CUltS "c.ult.s" [FlagOut, Fs, Ft] cop1(SINGLE, 53);
    /// The flag = whether s <= t.
    COleS "c.ole.s" [FlagOut, Fs, Ft] cop1(SINGLE, 54);
    /// The flag = whether s <= t, or either is NaN.
    CUleS "c.ule.s" [FlagOut, Fs, Ft] cop1(SINGLE, 55);
    /// d = s * t + r, where r is the register numbered n. The product is rounded.
    MaddD "madd.d" [Fd, Fr, Fs, Ft] cop1x(33);
    /// d = s * t - r.
    MsubD "msub.d" [Fd, Fr, Fs, Ft] cop1x(41);
    /// d = -(s * t + r).
    NmaddD "nmadd.d" [Fd, Fr, Fs, Ft] cop1x(49);
    /// d = -(s * t - r).
    NmsubD "nmsub.d" [Fd, Fr, Fs, Ft] cop1x(57);
    /// d = 1 / s.
    RecipD "recip.d" [Fd, Fs] cop1(DOUBLE, 21);
    /// d = 1 / the square root of s.
    RsqrtD "rsqrt.d" [Fd, Fs] cop1(DOUBLE, 22);
    /// The flag = whether either is NaN.
    CUnD "c.un.d" [FlagOut, Fs, Ft] cop1(DOUBLE, 49);
    /// The flag = whether s = t, or either is NaN.
    CUeqD "c.ueq.d" [FlagOut, Fs, Ft] cop1(DOUBLE, 51);
    /// The flag = whether s < t.
    COltD "c.olt.d" [FlagOut, Fs, Ft] cop1(DOUBLE, 52);
    /// The flag = whether s < t, or either is NaN.
    CUltD "c.ult.d" [FlagOut, Fs, Ft] cop1(DOUBLE, 53);
    /// The flag = whether s <= t.
    COleD "c.ole.d" [FlagOut, Fs, Ft] cop1(DOUBLE, 54);
    /// The flag = whether s <= t, or either is NaN.
    CUleD "c.ule.d" [FlagOut, Fs, Ft] cop1(DOUBLE, 55);

    // Last, because it matches every word.
    /// A word that is no instruction. Running it is a fault.
    Word ".word" [Bits] 0;
}
