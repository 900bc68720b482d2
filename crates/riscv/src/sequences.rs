//! The sequences of instructions that take one dispatch.

use machine::fusion::Patterns;

use crate::instruction::Op::{self, *};

/// What prologues and epilogues are made of.
const FRAME: &[Op] = &[Addi, Lw, Sw];
const USUAL: &[Op] = &[Addi, Lw, Sw, Add];
const COMMON: &[Op] = &[Addi, Lw, Sw, Add, Slli];
const LESS: &[Op] = &[Slt, Slti, Sltu];
const BRANCH: &[Op] = &[Beq, Bne, Blt, Bge];
const LEAP: &[Op] = &[Beq, Bne, Blt, Bge, Bltu, Bgeu, Jal, Jalr];
const BYTE: &[Op] = &[Lb, Lbu, Sb];
const OTHER: &[Op] = &[Sub, Mul, Rem, And, Andi, Or, Xor, Srli, Srai];

/// A `j` has become a `beq` here, so every `jal` is a call.
pub const SEQUENCES: Patterns<Op> = Patterns(&[
    // Entering and leaving a function.
    &[&[Addi], &[Sw], &[Sw], FRAME, &[Addi], &[Addi, Jal]],
    &[&[Add, Addi, Lw], &[Lw], &[Lw], &[Lw], &[Addi], &[Jalr]],
    &[&[Add, Addi, Lw], &[Lw], &[Lw], &[Addi], &[Jalr]],
    &[&[Addi], &[Sw], &[Sw], &[Sw], &[Sw]],
    &[USUAL, FRAME, &[Addi], &[Jal, Jalr]],
    &[&[Lw], &[Sw, Lw], &[Lw], &[Sw]],
    // Indexing, and the ends of loops.
    &[&[Add, Addi], LESS, &[Beq, Bne], &[Sw], &[Beq]],
    &[&[Slli], &[Add], &[Lw], &[Beq, Bne, Blt, Bge, Lw, Sw, Add]],
    &[&[Addi], &[Slli], &[Add], &[Lw]],
    &[LESS, &[Beq, Bne], &[Jalr, Addi, Lw]],
    &[&[Addi], LESS, &[Beq, Bne]],
    &[&[Addi, Add, Lw, Sw, Sb, Lbu], &[Addi], &[Beq, Bne, Blt, Bge, Jal]],
    &[FRAME, &[Addi], &[Jalr]],
    &[&[Addi], &[Sw], BRANCH],
    // Any code.
    &[USUAL, USUAL, USUAL],
    &[&[Slli], &[Add], COMMON],
    &[USUAL, &[Slli], &[Add]],
    &[&[Addi, Lw], &[Addi], &[Mul, Rem]],
    &[LESS, &[Beq, Bne]],
    &[COMMON, COMMON],
    &[COMMON, LEAP],
    &[BRANCH, &[Addi, Lw, Sw, Beq, Jalr]],
    &[BYTE, &[Addi, Add, Beq, Bne, Sb, Lbu]],
    &[&[Addi, Add], BYTE],
    &[OTHER, &[Addi, Add, Sw]],
    &[&[Addi, Lw], OTHER],
    &[&[Slli, Srli], &[Xor, Or, Sub]],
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

pub const WATCHED: Patterns<Op> = Patterns(&[
    &[&[Addi], &[Addi, Add, Lw, Sw, Beq, Bne, Blt, Bge, Jal]],
    &[&[Lw], &[Addi, Add, Lw]],
    &[&[Sw], &[Addi, Sw]],
    &[&[Slli], &[Add]],
    &[COMMON],
    &[OTHER],
    &[LESS],
    &[BYTE],
    &[LEAP],
    &[&[Ori, Xori, Sltiu, Sll, Srl, Sra, Lh, Lhu, Sh, Mulh, Mulhu, Div, Divu, Rem, Remu]],
    &[&[Flw, Fsw, FaddS, FsubS, FmulS, FdivS, FmaddS, FsgnjS, FltS, FleS]],
    &[&[Fld, Fsd, FaddD, FsubD, FmulD, FdivD, FmaddD, FsgnjD, FltD, FleD, FcvtDW]],
]);
