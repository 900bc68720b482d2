//! The sequences of instructions that take one dispatch.

use machine::fusion::Patterns;

use crate::instruction::Op::{self, *};

/// What prologues and epilogues are made of.
const FRAME: &[Op] = &[Addi, Lw, Sw];
const COMMON: &[Op] = &[Addi, Lw, Sw, Add, Slli];
const LESS: &[Op] = &[Slt, Slti, Sltu];
const BRANCH: &[Op] = &[Beq, Bne, Blt, Bge];
const LEAP: &[Op] = &[Beq, Bne, Blt, Bge, Bltu, Bgeu, Jal, Jalr];
const BYTE: &[Op] = &[Lb, Lbu, Sb];
const OTHER: &[Op] = &[Sub, Mul, And, Andi, Or, Xor, Srli, Srai];

pub const SEQUENCES: Patterns<Op> = Patterns(&[
    &[&[Addi], &[Sw], &[Sw], FRAME, &[Addi], &[Addi, Jal]],
    &[&[Add, Addi, Mul, Lw], &[Lw], &[Lw], &[Lw], &[Addi], &[Jalr]],
    &[&[Add, Addi, Lw], &[Lw], &[Lw], &[Addi], &[Jalr]],
    &[&[Add, Addi], LESS, &[Beq, Bne], &[Sw], &[Jal]],
    &[FRAME, FRAME, &[Addi], &[Jal, Jalr]],
    &[&[Slli], &[Add], &[Lw], &[Beq, Bne, Lw, Add]],
    &[LESS, &[Beq, Bne], &[Jalr, Addi, Lw]],
    &[&[Addi], LESS, &[Beq, Bne]],
    &[FRAME, FRAME, FRAME],
    &[&[Addi, Add, Lw, Sw, Sb, Lbu], &[Addi], &[Beq, Bne, Blt, Bge, Jal]],
    &[&[Slli, Addi], &[Add], &[Lw, Sw]],
    &[LESS, &[Beq, Bne]],
    &[COMMON, COMMON],
    &[COMMON, LEAP],
    &[BRANCH, FRAME],
    &[BYTE, &[Addi, Beq, Bne, Sb]],
    &[&[Addi, Add], BYTE],
    &[OTHER, &[Addi, Add, Sw]],
    &[&[Addi, Lw], OTHER],
    &[&[Slli, Srli], &[Xor, Or]],
    &[&[Andi], &[Beq, Bne]],
    &[&[Flw], &[Flw]],
    &[&[Fld], &[Fld]],
    &[COMMON],
    &[OTHER],
    &[LESS],
    &[BYTE],
    &[LEAP],
    &[&[Ori, Xori, Sltiu, Sll, Srl, Sra, Lh, Lhu, Sh]],
    &[&[Mulh, Mulhu, Div, Divu, Rem, Remu]],
    &[&[Flw, Fsw, Fld, Fsd, FmvXW, FmvWX, FcvtSW, FcvtDW, FcvtWS, FcvtWD]],
    &[&[FaddS, FsubS, FmulS, FdivS, FmaddS, FsgnjS, FltS, FleS]],
    &[&[FaddD, FsubD, FmulD, FdivD, FmaddD, FmsubD, FnmsubD, FsqrtD, FsgnjD, FltD, FleD]],
]);
