//! The sequences of instructions that take one dispatch.

use machine::fusion::Patterns;

use crate::instruction::Op::{self, *};

/// What a member of a sequence is compiled for.
pub type Shape = (Op, Role);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// A jump that has a delay slot.
    Delayed,
    Slot,
}

macro_rules! any {
    ($($op:ident),* $(,)?) => { &[$(($op, Role::Plain)),*] };
}

macro_rules! delayed {
    ($($op:ident),* $(,)?) => { &[$(($op, Role::Delayed)),*] };
}

macro_rules! slot {
    ($($op:ident),* $(,)?) => { &[$(($op, Role::Slot)),*] };
}

/// What prologues, epilogues, pushes and pops are made of.
const FRAME: &[Shape] = any![Addi, Lw, Sw];
const COMMON: &[Shape] = any![Addi, Lw, Sw, Add, Addu, Sll];
const SUM: &[Shape] = any![Addi, Add, Addu];
const LESS: &[Shape] = any![Slt, Slti, Sltu];
const BRANCH: &[Shape] = any![Beq, Bne];
const LEAP: &[Shape] = any![Beq, Bne, J, Jal, Jr];
const BYTE: &[Shape] = any![Lb, Lbu, Sb];
const OTHER: &[Shape] = any![Sub, Subu, Mul, And, Andi, Or, Ori, Xor, Srl, Sra];

pub const SEQUENCES: Patterns<Shape> = Patterns(&[
    &[any![Addi], any![Sw], any![Sw], FRAME, any![Addi], any![Addi, Jal]],
    &[any![Addu, Add, Addi, Mul, Lw], any![Lw], any![Lw], any![Lw], any![Addi], any![Jr]],
    &[any![Sw], any![Addi], FRAME, FRAME, any![Addi, Sw]],
    &[SUM, LESS, BRANCH, any![Sw], any![J]],
    &[FRAME, FRAME, FRAME, any![Jal, Jr]],
    &[LESS, BRANCH, any![Addi], any![Jr, J]],
    &[any![Sll], any![Add, Addu], any![Lw], any![Beq, Bne, Lw, Add, Addu]],
    &[any![Addi], any![Addi], LESS, BRANCH],
    &[any![Addi, Add, Addu, Lw], LESS, BRANCH],
    &[FRAME, FRAME, FRAME],
    &[any![Addi, Add, Addu, Lw, Sw, Sb], any![Addi], LEAP],
    &[any![Sll, Addi], any![Add, Addu], any![Lw, Sw]],
    &[LESS, BRANCH, COMMON],
    &[any![Div], any![Mflo, Mfhi]],
    &[any![Teq], any![Div], any![Mflo, Mfhi]],
    &[any![Mult], any![Mflo]],
    &[LESS, BRANCH],
    &[COMMON, COMMON],
    &[COMMON, LEAP],
    &[BRANCH, FRAME],
    &[BYTE, any![Addi, Beq, Bne, Sb]],
    &[SUM, BYTE],
    &[OTHER, any![Addi, Addu, Sw]],
    &[any![Addi, Lw], OTHER],
    &[any![Sll, Srl], any![Xor, Or]],
    &[any![Andi], BRANCH],
    &[any![Lwc1], any![Lwc1, AddS, MulS]],
    &[any![Ldc1], any![Ldc1, AddD, MulD]],
    &[any![MulS], any![AddS, MulS]],
    &[any![MulD], any![AddD, MulD]],
    &[any![CLtS, CLeS, CLtD, CLeD], any![Bc1t, Bc1f]],
    &[COMMON],
    &[OTHER],
    &[LESS],
    &[BYTE],
    &[LEAP],
    &[any![Blez, Bgtz, Bltz, Bgez, Jalr, Bc1t, Bc1f, Teq, Movz, Movn]],
    &[any![Nor, Xori, Sltiu, Sllv, Srlv, Srav, Lh, Lhu, Sh]],
    &[any![Mult, Multu, Div, Divu, Mfhi, Mflo, Madd]],
    &[any![Lwc1, Swc1, Ldc1, Sdc1, Mtc1, Mfc1, CvtSW, CvtDW, CvtWS, CvtWD, CvtSD, CvtDS]],
    &[any![AddS, SubS, MulS, DivS, SqrtS, AbsS, NegS, MovS, CEqS, CLtS, CLeS]],
    &[any![AddD, SubD, MulD, DivD, SqrtD, AbsD, NegD, MovD, CEqD, CLtD, CLeD]],
    &[any![
        Seb, Seh, Ext, Ins, Rotr, Rotrv, Clz, Movf, Movt, Mthi, Mtlo, Maddu, Msub, Lwl, Lwr, Swl,
        Swr,
    ]],
    &[any![Mthc1, Mfhc1, Lwxc1, Ldxc1, Swxc1, Sdxc1, MaddS, MaddD, MsubS, MsubD, TruncWS, TruncWD]],
    &[any![COltS, COleS, CUltS, CUleS, COltD, COleD, CUltD, CUleD]],
    &[delayed![Beq, Bne, J, Jal, Jr], slot![Addi, Addu, Lw, Sw, Sll, Slt]],
    &[delayed![Beq, Bne, Blez, Bgtz, Bltz, Bgez, Bc1t, Bc1f, J, Jal, Jr, Jalr]],
    &[slot![
        Addi, Addu, Subu, And, Andi, Or, Ori, Xor, Xori, Nor, Sll, Srl, Sra, Slt, Slti, Sltu, Sltiu
    ]],
    &[slot![Lw, Lb, Lbu, Lh, Lhu, Sw, Sb, Sh, Mul, Mflo, Mfhi, Movz, Movn, Add, Sub]],
]);
