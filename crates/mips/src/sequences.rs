//! The sequences of instructions that take one dispatch.

use machine::fusion::Patterns;

use crate::instruction::Op::{self, *};

/// What a member of a sequence is compiled for.
pub type Shape = (Op, Role);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// Its address is relative to `$sp`, or it moves `$sp`. So the compiler can follow that register.
    Stack,
    /// A jump that has a delay slot.
    Delayed,
    Slot,
}

macro_rules! any {
    ($($op:ident),* $(,)?) => { &[$(($op, Role::Plain)),*] };
}

macro_rules! stack {
    ($($op:ident),* $(,)?) => { &[$(($op, Role::Stack)),*] };
}

macro_rules! delayed {
    ($($op:ident),* $(,)?) => { &[$(($op, Role::Delayed)),*] };
}

macro_rules! slot {
    ($($op:ident),* $(,)?) => { &[$(($op, Role::Slot)),*] };
}

/// What prologues, epilogues, pushes and pops are made of.
const FRAME: &[Shape] = any![Addi, Lw, Sw];
const USUAL: &[Shape] = any![Addi, Lw, Sw, Addu];
const COMMON: &[Shape] = any![Addi, Lw, Sw, Add, Addu, Sll];
const SUM: &[Shape] = any![Addi, Add, Addu];
const LESS: &[Shape] = any![Slt, Slti, Sltu];
const BRANCH: &[Shape] = any![Beq, Bne];
const LEAP: &[Shape] = any![Beq, Bne, J, Jal, Jr];
const BYTE: &[Shape] = any![Lb, Lbu, Sb];
const OTHER: &[Shape] = any![Sub, Subu, Mul, And, Andi, Or, Ori, Xor, Srl, Sra];
const VALUE: &[Shape] = any![Addi, Lw];
const OPERATOR: &[Shape] = any![Addu, Subu, Mul, Slt, Sw];
const SAVE: &[Shape] = stack![Sw];
const RESTORE: &[Shape] = stack![Lw];
const MOVE_SP: &[Shape] = stack![Addi];

pub const SEQUENCES: Patterns<Shape> = Patterns(&[
    // Entering and leaving a function.
    &[MOVE_SP, SAVE, SAVE, SAVE, any![Addi], any![Addi, Jal]],
    &[MOVE_SP, SAVE, SAVE, any![Addi, Sw, Beq, Bne]],
    &[MOVE_SP, SAVE, any![Addi, Beq, Bne]],
    &[any![Addu, Add, Addi, Lw], RESTORE, RESTORE, RESTORE, MOVE_SP, any![Jr]],
    &[any![Addu, Add, Addi, Lw], RESTORE, RESTORE, MOVE_SP, any![Jr]],
    &[any![Addu, Add, Addi, Lw], RESTORE, MOVE_SP, any![Jr]],
    &[RESTORE, MOVE_SP, any![Lw], any![Jr]],
    &[RESTORE, MOVE_SP, any![Jr]],
    &[stack![Lw, Sw], stack![Lw, Sw], stack![Lw, Sw], stack![Lw, Sw]],
    // Pushing one operand, and popping it again to use it with another.
    &[VALUE, SAVE, MOVE_SP, VALUE, RESTORE, MOVE_SP, OPERATOR],
    &[SAVE, MOVE_SP, VALUE, RESTORE, MOVE_SP, OPERATOR],
    &[VALUE, SAVE, MOVE_SP, any![Jal]],
    &[any![Addi, Lw, Addu, Ori], SAVE, MOVE_SP],
    &[any![Lw, Sll], RESTORE, MOVE_SP, any![Addu, Sw]],
    &[RESTORE, MOVE_SP, OPERATOR],
    &[SAVE, MOVE_SP, any![Jal]],
    &[stack![Lw, Sw], MOVE_SP],
    &[FRAME, FRAME, any![Jal]],
    &[any![Lw], any![Sw, Lw], any![Lw], any![Sw]],
    // Indexing, tests, and the ends of loops.
    &[SUM, LESS, BRANCH, any![Sw], any![J]],
    &[LESS, BRANCH, any![Addi], any![Jr]],
    &[any![Sll], any![Add, Addu], any![Lw], any![Beq, Bne, Lw, Add, Addu]],
    &[any![Addi, Add, Addu, Lw], LESS, BRANCH],
    &[any![Addi, Add, Addu, Lw, Sw, Lb, Lbu, Sb], any![Addi], any![Beq, Bne, J]],
    &[any![Lb, Lbu], BRANCH, any![Addi], BRANCH],
    &[any![Lb, Lbu], any![Sb], any![Addi]],
    &[any![Addi], any![Sw], BRANCH],
    &[any![Teq], any![Div], any![Mflo, Mfhi]],
    // Jumps with delay slots.
    &[any![Addi, Lw, Lb, Slt, Sltiu], delayed![Beq, Bne], slot![Addi, Addu, Lw, Sll]],
    &[any![Addi, Lw], delayed![Jal, Jr], slot![Addi]],
    &[delayed![Beq, Bne, J, Jal, Jr], slot![Addi, Addu, Lw, Lb, Sw, Sb, Sll]],
    // Any code.
    &[USUAL, USUAL, USUAL],
    &[any![Sll], any![Add, Addu], COMMON],
    &[any![Addi, Lw, Addu], any![Sll], any![Addu]],
    &[any![Addi], any![Ori], USUAL],
    &[any![Div, Mult], any![Mflo, Mfhi]],
    &[LESS, BRANCH],
    &[COMMON, COMMON],
    &[COMMON, LEAP],
    &[BRANCH, FRAME],
    &[BYTE, any![Addi, Beq, Bne, Sb]],
    &[SUM, BYTE],
    &[OTHER, any![Addi, Addu, Sw]],
    &[any![Addi, Lw], OTHER],
    &[any![Sll, Srl, Sra], any![Xor, Or, Subu]],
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
    &[slot![Mult, Multu, Madd, Sllv, Srlv, Srav, Seb, Seh, Ext, Ins, Teq]],
    &[slot![Lwc1, Swc1, Ldc1, Sdc1, Mtc1, Mfc1, Mthc1, Mfhc1, CvtSW, CvtDW, CvtSD, CvtDS]],
    &[slot![AddS, SubS, MulS, DivS, MovS, CLtS, CLeS, AddD, SubD, MulD, DivD, MovD, CLtD, CLeD]],
]);

pub const WATCHED: Patterns<Shape> = Patterns(&[
    &[LESS, BRANCH],
    &[any![Addi], any![Addi, Addu, Lw, Beq, Bne, Jal]],
    &[any![Lw, Sll], any![Addi, Addu]],
    &[SAVE, SAVE],
    &[RESTORE, RESTORE],
    &[MOVE_SP],
    &[SAVE],
    &[RESTORE],
    &[COMMON],
    &[OTHER],
    &[LESS],
    &[BYTE],
    &[LEAP],
    &[any![Blez, Bgtz, Bltz, Bgez, Jalr, Bc1t, Bc1f, Teq, Movz, Movn]],
    &[any![Nor, Xori, Sltiu, Sllv, Srlv, Srav, Lh, Lhu, Sh, Mult, Multu, Div, Divu, Mfhi, Mflo]],
    &[any![Lwc1, Swc1, Mtc1, Mfc1, CvtSW, AddS, SubS, MulS, DivS, MovS, CLtS, CLeS]],
    &[any![Ldc1, Sdc1, CvtDW, AddD, SubD, MulD, DivD, MovD, CLtD, CLeD]],
    &[delayed![Beq, Bne, Blez, Bgtz, Bltz, Bgez, J, Jal, Jr, Jalr]],
    &[slot![Addi, Addu, Subu, Andi, Sll, Sra, Slt, Slti, Sltu, Lw, Lb, Lbu, Sw, Sb]],
]);
