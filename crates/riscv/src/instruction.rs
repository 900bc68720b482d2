//! The one table of instructions: each one's name, operands, fixed bits and effect.
//!
//! The effects speak of the parts of a decoded [`Instruction`]: it writes the register d, reads the
//! registers s, t and u, and holds the numbers n and m.

use machine::{Register, Word};

use crate::field::Field;
use crate::register::ZERO;

/// An instruction, decoded. A register that it does not name is `zero`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub op: Op,
    pub d: Register,
    pub s: Register,
    pub t: Register,
    pub u: Register,
    /// A rounding mode, or a second number.
    pub m: u8,
    /// Already extended to 32 bits. For a branch or `jal`, the target's address.
    pub n: Word,
}

impl Instruction {
    pub const fn new(op: Op) -> Self {
        Self { op, d: ZERO, s: ZERO, t: ZERO, u: ZERO, m: 0, n: 0 }
    }

    /// The register that it copies to d, if it is arithmetic that amounts to `mv`.
    #[inline(always)]
    pub fn moved(self) -> Option<Register> {
        match self.op {
            Op::Add | Op::Or if self.s == ZERO => Some(self.t),
            Op::Add | Op::Or | Op::Sub if self.t == ZERO => Some(self.s),
            Op::Addi | Op::Ori if self.n == 0 => Some(self.s),
            _ => None,
        }
    }

    /// Whether it gives 0 whatever its registers hold.
    #[inline(always)]
    pub fn clears(self) -> bool {
        match self.op {
            Op::Xor | Op::Sub => self.s == self.t,
            Op::And | Op::Mul => self.s == ZERO || self.t == ZERO,
            Op::Andi => self.n == 0,
            _ => false,
        }
    }

    /// The number that it puts in d, if it amounts to `li`.
    pub fn constant(self) -> Option<Word> {
        match self.op {
            Op::Addi | Op::Ori if self.s == ZERO => Some(self.n),
            Op::Lui => Some(self.n << 12),
            _ => None,
        }
    }

    /// Whether it amounts to `j`.
    pub fn always_jumps(self) -> bool {
        match self.op {
            Op::Beq | Op::Bge | Op::Bgeu => self.s == self.t,
            op => op == Op::Jal && self.d == ZERO,
        }
    }
}

// The major opcodes.
const LOAD: u32 = 3;
const LOAD_FP: u32 = 7;
const MISC_MEM: u32 = 15;
const OP_IMM: u32 = 19;
const STORE: u32 = 35;
const STORE_FP: u32 = 39;
const OP: u32 = 51;
const OP_FP: u32 = 83;
const BRANCH: u32 = 99;
const SYSTEM: u32 = 115;

const SINGLE: u32 = 0;
const DOUBLE: u32 = 1;

const fn bits(opcode: u32, funct3: u32, funct7: u32) -> u32 {
    funct7 << 25 | funct3 << 12 | opcode
}

const fn fp(format: u32, funct5: u32, funct3: u32) -> u32 {
    bits(OP_FP, funct3, funct5 << 2 | format)
}

/// A conversion tells one of its two types where `Rs2` would be.
const fn convert(format: u32, funct5: u32, other: u32) -> u32 {
    fp(format, funct5, 0) | other << 20
}

asm::instructions! {
    // Arithmetic and logic. Overflow wraps around.
    /// d = s + t.
    Add "add" [Rd, Rs1, Rs2] bits(OP, 0, 0);
    /// d = s - t.
    Sub "sub" [Rd, Rs1, Rs2] bits(OP, 0, 32);
    /// d = s & t.
    And "and" [Rd, Rs1, Rs2] bits(OP, 7, 0);
    /// d = s | t.
    Or "or" [Rd, Rs1, Rs2] bits(OP, 6, 0);
    /// d = s ^ t.
    Xor "xor" [Rd, Rs1, Rs2] bits(OP, 4, 0);
    /// d = 1 if s < t, else 0.
    Slt "slt" [Rd, Rs1, Rs2] bits(OP, 2, 0);
    /// d = 1 if s < t as unsigned numbers, else 0.
    Sltu "sltu" [Rd, Rs1, Rs2] bits(OP, 3, 0);
    /// d = s << t, by the low 5 bits of t.
    Sll "sll" [Rd, Rs1, Rs2] bits(OP, 1, 0);
    /// d = s >> t, filling with zeros.
    Srl "srl" [Rd, Rs1, Rs2] bits(OP, 5, 0);
    /// d = s >> t, keeping the sign.
    Sra "sra" [Rd, Rs1, Rs2] bits(OP, 5, 32);
    /// d = s + n.
    Addi "addi" [Rd, Rs1, Signed] bits(OP_IMM, 0, 0);
    /// d = s & n.
    Andi "andi" [Rd, Rs1, Signed] bits(OP_IMM, 7, 0);
    /// d = s | n.
    Ori "ori" [Rd, Rs1, Signed] bits(OP_IMM, 6, 0);
    /// d = s ^ n.
    Xori "xori" [Rd, Rs1, Signed] bits(OP_IMM, 4, 0);
    /// d = 1 if s < n, else 0.
    Slti "slti" [Rd, Rs1, Signed] bits(OP_IMM, 2, 0);
    /// d = 1 if s < n as unsigned numbers, else 0.
    Sltiu "sltiu" [Rd, Rs1, Signed] bits(OP_IMM, 3, 0);
    /// d = s << n.
    Slli "slli" [Rd, Rs1, Shift] bits(OP_IMM, 1, 0);
    /// d = s >> n, filling with zeros.
    Srli "srli" [Rd, Rs1, Shift] bits(OP_IMM, 5, 0);
    /// d = s >> n, keeping the sign.
    Srai "srai" [Rd, Rs1, Shift] bits(OP_IMM, 5, 32);
    /// d = n << 12.
    Lui "lui" [Rd, Upper] 55;
    /// d = this instruction's address + (n << 12).
    Auipc "auipc" [Rd, Upper] 23;

    // Loads and stores, at the address s + n.
    /// d = the word.
    Lw "lw" [Rd, Source] bits(LOAD, 2, 0);
    /// d = the half word, sign-extended.
    Lh "lh" [Rd, Source] bits(LOAD, 1, 0);
    /// d = the half word.
    Lhu "lhu" [Rd, Source] bits(LOAD, 5, 0);
    /// d = the byte, sign-extended.
    Lb "lb" [Rd, Source] bits(LOAD, 0, 0);
    /// d = the byte.
    Lbu "lbu" [Rd, Source] bits(LOAD, 4, 0);
    /// The word = t.
    Sw "sw" [Rs2, Destination] bits(STORE, 2, 0);
    /// The half word = the low half of t.
    Sh "sh" [Rs2, Destination] bits(STORE, 1, 0);
    /// The byte = the low byte of t.
    Sb "sb" [Rs2, Destination] bits(STORE, 0, 0);

    // Branches and jumps, to the address n.
    /// Branches if s = t.
    Beq "beq" [Rs1, Rs2, Near] bits(BRANCH, 0, 0);
    /// Branches if s differs from t.
    Bne "bne" [Rs1, Rs2, Near] bits(BRANCH, 1, 0);
    /// Branches if s < t.
    Blt "blt" [Rs1, Rs2, Near] bits(BRANCH, 4, 0);
    /// Branches if s >= t.
    Bge "bge" [Rs1, Rs2, Near] bits(BRANCH, 5, 0);
    /// Branches if s < t as unsigned numbers.
    Bltu "bltu" [Rs1, Rs2, Near] bits(BRANCH, 6, 0);
    /// Branches if s >= t as unsigned numbers.
    Bgeu "bgeu" [Rs1, Rs2, Near] bits(BRANCH, 7, 0);
    /// d = the next address; jumps. It is a call if d is `ra`.
    Jal "jal" [Rd, Far] 111;
    /// As `jal`, to s + n without its lowest bit.
    Jalr "jalr" [Rd, Source] 103;

    // The M extension. Division rounds toward zero, and never faults.
    /// d = the low word of s * t.
    Mul "mul" [Rd, Rs1, Rs2] bits(OP, 0, 1);
    /// d = the high word of s * t.
    Mulh "mulh" [Rd, Rs1, Rs2] bits(OP, 1, 1);
    /// As `mulh`, with t unsigned.
    Mulhsu "mulhsu" [Rd, Rs1, Rs2] bits(OP, 2, 1);
    /// As `mulh`, with both unsigned.
    Mulhu "mulhu" [Rd, Rs1, Rs2] bits(OP, 3, 1);
    /// d = s / t, or -1 if t is 0.
    Div "div" [Rd, Rs1, Rs2] bits(OP, 4, 1);
    /// As `div`, unsigned.
    Divu "divu" [Rd, Rs1, Rs2] bits(OP, 5, 1);
    /// d = the remainder of s / t, or s if t is 0.
    Rem "rem" [Rd, Rs1, Rs2] bits(OP, 6, 1);
    /// As `rem`, unsigned.
    Remu "remu" [Rd, Rs1, Rs2] bits(OP, 7, 1);

    // The system.
    /// Performs a service.
    Ecall "ecall" [] SYSTEM;
    /// Faults, except in Venus, where it only marks a breakpoint.
    Ebreak "ebreak" [] SYSTEM | 1 << 20;
    /// Nothing: there is no other processor to order accesses for.
    Fence "fence" [Before, After] bits(MISC_MEM, 0, 0);
    /// Nothing: instructions never change.
    FenceI "fence.i" [] bits(MISC_MEM, 1, 0);
    /// d = the status register n, which then becomes s.
    Csrrw "csrrw" [Rd, Csr, Rs1] bits(SYSTEM, 1, 0);
    /// d = the status register n, in which the bits of s are then set.
    Csrrs "csrrs" [Rd, Csr, Rs1] bits(SYSTEM, 2, 0);
    /// d = the status register n, in which the bits of s are then cleared.
    Csrrc "csrrc" [Rd, Csr, Rs1] bits(SYSTEM, 3, 0);
    /// As `csrrw`, with the number m.
    Csrrwi "csrrwi" [Rd, Csr, Small] bits(SYSTEM, 5, 0);
    /// As `csrrs`, with the number m.
    Csrrsi "csrrsi" [Rd, Csr, Small] bits(SYSTEM, 6, 0);
    /// As `csrrc`, with the number m.
    Csrrci "csrrci" [Rd, Csr, Small] bits(SYSTEM, 7, 0);

    // The F extension: single precision, rounded as m says.
    /// d = the single at s + n.
    Flw "flw" [Fd, Source] bits(LOAD_FP, 2, 0);
    /// The single at s + n = t.
    Fsw "fsw" [Fs2, Destination] bits(STORE_FP, 2, 0);
    /// d = s + t.
    FaddS "fadd.s" [Fd, Fs1, Fs2, Mode] fp(SINGLE, 0, 0);
    /// d = s - t.
    FsubS "fsub.s" [Fd, Fs1, Fs2, Mode] fp(SINGLE, 1, 0);
    /// d = s * t.
    FmulS "fmul.s" [Fd, Fs1, Fs2, Mode] fp(SINGLE, 2, 0);
    /// d = s / t.
    FdivS "fdiv.s" [Fd, Fs1, Fs2, Mode] fp(SINGLE, 3, 0);
    /// d = the square root of s.
    FsqrtS "fsqrt.s" [Fd, Fs1, Mode] fp(SINGLE, 11, 0);
    /// d = s * t + u, rounded once.
    FmaddS "fmadd.s" [Fd, Fs1, Fs2, Fs3, Mode] bits(67, 0, SINGLE);
    /// d = s * t - u, rounded once.
    FmsubS "fmsub.s" [Fd, Fs1, Fs2, Fs3, Mode] bits(71, 0, SINGLE);
    /// d = -s * t + u, rounded once.
    FnmsubS "fnmsub.s" [Fd, Fs1, Fs2, Fs3, Mode] bits(75, 0, SINGLE);
    /// d = -s * t - u, rounded once.
    FnmaddS "fnmadd.s" [Fd, Fs1, Fs2, Fs3, Mode] bits(79, 0, SINGLE);
    /// d = s with the sign of t.
    FsgnjS "fsgnj.s" [Fd, Fs1, Fs2] fp(SINGLE, 4, 0);
    /// d = s with the sign of -t.
    FsgnjnS "fsgnjn.s" [Fd, Fs1, Fs2] fp(SINGLE, 4, 1);
    /// d = s with the sign of s * t.
    FsgnjxS "fsgnjx.s" [Fd, Fs1, Fs2] fp(SINGLE, 4, 2);
    /// d = the less of s and t, or the one that is a number.
    FminS "fmin.s" [Fd, Fs1, Fs2] fp(SINGLE, 5, 0);
    /// d = the greater of s and t, or the one that is a number.
    FmaxS "fmax.s" [Fd, Fs1, Fs2] fp(SINGLE, 5, 1);
    /// d = 1 if s = t, else 0.
    FeqS "feq.s" [Rd, Fs1, Fs2] fp(SINGLE, 20, 2);
    /// d = 1 if s < t, else 0.
    FltS "flt.s" [Rd, Fs1, Fs2] fp(SINGLE, 20, 1);
    /// d = 1 if s <= t, else 0.
    FleS "fle.s" [Rd, Fs1, Fs2] fp(SINGLE, 20, 0);
    /// d = one bit, which tells what kind of value s is.
    FclassS "fclass.s" [Rd, Fs1] fp(SINGLE, 28, 1);
    /// d = s as an integer, or the nearest that fits.
    FcvtWS "fcvt.w.s" [Rd, Fs1, Mode] convert(SINGLE, 24, 0);
    /// As `fcvt.w.s`, unsigned.
    FcvtWuS "fcvt.wu.s" [Rd, Fs1, Mode] convert(SINGLE, 24, 1);
    /// d = the integer s as a single.
    FcvtSW "fcvt.s.w" [Fd, Rs1, Mode] convert(SINGLE, 26, 0);
    /// As `fcvt.s.w`, unsigned.
    FcvtSWu "fcvt.s.wu" [Fd, Rs1, Mode] convert(SINGLE, 26, 1);
    /// d = the bits of the single s.
    FmvXW "fmv.x.w" [Rd, Fs1] fp(SINGLE, 28, 0);
    /// d = the single that has the bits of s.
    FmvWX "fmv.w.x" [Fd, Rs1] fp(SINGLE, 30, 0);

    // The D extension: double precision.
    /// d = the double at s + n.
    Fld "fld" [Fd, Source] bits(LOAD_FP, 3, 0);
    /// The double at s + n = t.
    Fsd "fsd" [Fs2, Destination] bits(STORE_FP, 3, 0);
    /// d = s + t.
    FaddD "fadd.d" [Fd, Fs1, Fs2, Mode] fp(DOUBLE, 0, 0);
    /// d = s - t.
    FsubD "fsub.d" [Fd, Fs1, Fs2, Mode] fp(DOUBLE, 1, 0);
    /// d = s * t.
    FmulD "fmul.d" [Fd, Fs1, Fs2, Mode] fp(DOUBLE, 2, 0);
    /// d = s / t.
    FdivD "fdiv.d" [Fd, Fs1, Fs2, Mode] fp(DOUBLE, 3, 0);
    /// d = the square root of s.
    FsqrtD "fsqrt.d" [Fd, Fs1, Mode] fp(DOUBLE, 11, 0);
    /// d = s * t + u, rounded once.
    FmaddD "fmadd.d" [Fd, Fs1, Fs2, Fs3, Mode] bits(67, 0, DOUBLE);
    /// d = s * t - u, rounded once.
    FmsubD "fmsub.d" [Fd, Fs1, Fs2, Fs3, Mode] bits(71, 0, DOUBLE);
    /// d = -s * t + u, rounded once.
    FnmsubD "fnmsub.d" [Fd, Fs1, Fs2, Fs3, Mode] bits(75, 0, DOUBLE);
    /// d = -s * t - u, rounded once.
    FnmaddD "fnmadd.d" [Fd, Fs1, Fs2, Fs3, Mode] bits(79, 0, DOUBLE);
    /// d = s with the sign of t.
    FsgnjD "fsgnj.d" [Fd, Fs1, Fs2] fp(DOUBLE, 4, 0);
    /// d = s with the sign of -t.
    FsgnjnD "fsgnjn.d" [Fd, Fs1, Fs2] fp(DOUBLE, 4, 1);
    /// d = s with the sign of s * t.
    FsgnjxD "fsgnjx.d" [Fd, Fs1, Fs2] fp(DOUBLE, 4, 2);
    /// d = the less of s and t, or the one that is a number.
    FminD "fmin.d" [Fd, Fs1, Fs2] fp(DOUBLE, 5, 0);
    /// d = the greater of s and t, or the one that is a number.
    FmaxD "fmax.d" [Fd, Fs1, Fs2] fp(DOUBLE, 5, 1);
    /// d = 1 if s = t, else 0.
    FeqD "feq.d" [Rd, Fs1, Fs2] fp(DOUBLE, 20, 2);
    /// d = 1 if s < t, else 0.
    FltD "flt.d" [Rd, Fs1, Fs2] fp(DOUBLE, 20, 1);
    /// d = 1 if s <= t, else 0.
    FleD "fle.d" [Rd, Fs1, Fs2] fp(DOUBLE, 20, 0);
    /// d = one bit, which tells what kind of value s is.
    FclassD "fclass.d" [Rd, Fs1] fp(DOUBLE, 28, 1);
    /// d = s as an integer, or the nearest that fits.
    FcvtWD "fcvt.w.d" [Rd, Fs1, Mode] convert(DOUBLE, 24, 0);
    /// As `fcvt.w.d`, unsigned.
    FcvtWuD "fcvt.wu.d" [Rd, Fs1, Mode] convert(DOUBLE, 24, 1);
    /// d = the integer s as a double.
    FcvtDW "fcvt.d.w" [Fd, Rs1, Mode] convert(DOUBLE, 26, 0);
    /// As `fcvt.d.w`, unsigned.
    FcvtDWu "fcvt.d.wu" [Fd, Rs1, Mode] convert(DOUBLE, 26, 1);
    /// d = the double s as a single.
    FcvtSD "fcvt.s.d" [Fd, Fs1, Mode] convert(SINGLE, 8, DOUBLE);
    /// d = the single s as a double.
    FcvtDS "fcvt.d.s" [Fd, Fs1, Mode] convert(DOUBLE, 8, SINGLE);

    // Last, because it matches every word.
    /// A word that is no instruction. Running it is a fault.
    Word ".word" [Bits] 0;
}
