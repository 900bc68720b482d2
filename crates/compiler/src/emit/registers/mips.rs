//! MIPS, in the instructions that both SPIM and MARS take.

use convention::Type;

use super::instructions::{
    Facts, Instructions, Register, condition, float_test, format_letter, integer_load,
    integer_store, unsigned_mark,
};
use crate::emit::listing::Style;
use crate::ir::{Class, Operator, Relation, Sign};

pub struct Mips;

static FACTS: Facts = Facts {
    // SPIM refuses a label that is spelled like an instruction, and starts at `main`. MARS reads
    // `NaN` and `Infinity` as numbers.
    style: Style {
        comment: "#",
        jump: "j",
        label_carrier: None,
        before_spinning: None,
        indent: 4,
        reserved:
            "main abs add addi addiu addu and andi b bal bc1f bc1fl bc1t bc1tl bc2f bc2fl bc2t
        bc2tl beq beql beqz bge bgeu bgez bgezal bgezall bgezl bgt bgtu bgtz bgtzl ble bleu blez
        blezl blt bltu bltz bltzal bltzall bltzl bne bnel bnez break cache cfc0 cfc1 cfc2 clo clz
        cop2 ctc0 ctc1 ctc2 deret di div divu ehb ei eret ext ins j jal jalr jr la lb lbu ld ldc1
        ldc2 ldxc1 lh lhu li ll lui luxc1 lw lwc1 lwc2 lwl lwr lwxc1 madd maddu mfc0 mfc1 mfc2 mfhc1
        mfhc2 mfhi mflo move movf movn movt movz msub msubu mtc0 mtc1 mtc2 mthc1 mthc2 mthi mtlo
        mul mulo mulou mult multu mulu neg negu nop nor not or ori pref prefx rdhwr rdpgpr rem remu
        rfe rol ror rotr rotrv sb sc sd sdbbp sdc1 sdc2 sdxc1 seb seh seq sge sgeu sgt sgtu sh sle
        sleu sll sllv slt slti sltiu sltu sne sra srav srl srlv ssnop sub subi subiu subu suxc1 sw
        swc1 swc2 swl swr swxc1 sync synci syscall teq teqi tge tgei tgeiu tgeu tlbp tlbr tlbwi
        tlbwr tlt tlti tltiu tltu tne tnei ulh ulhu ulw ush usw wait wrpgpr wsbh xor xori
        nan infinity",
    },
    integers: "$v0 $v1 $t0 $t1 $t2 $t3 $t4 $t5 $t6 $t7 $t8 $t9 $s0 $s1 $s2 $s3 $s4 $s5 $s6 $s7
        $a3 $a2 $a1 $a0",
    floats: "$f0 $f2 $f4 $f6 $f8 $f10 $f16 $f18 $f20 $f22 $f24 $f26 $f28 $f30 $f14 $f12",
    zero: "$zero",
    second: ["$v1", "$t1"],
    far: "$t9",
    implicit: "$at HI LO $fcc0",
    service: ["$v0", "$a0", "$v0"],
    system_call: "syscall",
    exit: 17,
    add_immediate: "addiu",
    largest_immediate: 0x7ffe,
    reach: 6_000,
    has_rich_operands: true,
    branches_on_immediates: true,
    converts_unsigned: false,
    calls_abroad_by_pointer: true,
    always_aligns_stack: false,
    entry: "main",
    text_mode: ".set reorder",
    function_mark: Some(".ent"),
    string: ".asciiz",
    return_jump: "jr $ra",
};

impl Instructions for Mips {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn load(&self, ty: &Type) -> &'static str {
        match ty {
            Type::Float => "l.s",
            Type::Double => "l.d",
            _ => integer_load(ty),
        }
    }

    fn store(&self, ty: &Type) -> &'static str {
        match ty {
            Type::Float => "s.s",
            Type::Double => "s.d",
            _ => integer_store(ty),
        }
    }

    fn copy(&self, to: Register, from: Register, class: Class) -> String {
        match (to.is_float, from.is_float) {
            (false, false) => format!("move {to}, {from}"),
            (false, true) => format!("mfc1 {to}, {from}"),
            (true, false) => format!("mtc1 {from}, {to}"),
            (true, true) => format!("mov.{} {to}, {from}", format_letter(class)),
        }
    }

    fn negation(&self, class: Class) -> &'static str {
        match class {
            Class::Float => "neg.s",
            Class::Double => "neg.d",
            Class::Word | Class::Wide => "negu",
        }
    }

    fn operation(&self, operator: Operator, class: Class) -> String {
        let (stem, mark) = match operator {
            // The `u` forms wrap where the others would trap.
            Operator::Add(_) => ("add", "u"),
            Operator::Subtract(_) => ("sub", "u"),
            Operator::Multiply(_) => ("mul", ""),
            Operator::Divide(sign) => ("div", unsigned_mark(sign)),
            Operator::Remainder(sign) => ("rem", unsigned_mark(sign)),
            Operator::And => ("and", ""),
            Operator::Or => ("or", ""),
            Operator::Xor => ("xor", ""),
            Operator::ShiftLeft => ("sllv", ""),
            Operator::ShiftRight(Sign::Signed) => ("srav", ""),
            Operator::ShiftRight(Sign::Unsigned) => ("srlv", ""),
        };
        match class.is_floating() {
            true => format!("{stem}.{}", format_letter(class)),
            false => format!("{stem}{mark}"),
        }
    }

    fn bit_operation(&self, operator: Operator, constant: i32) -> Option<&'static str> {
        match (operator, constant) {
            (Operator::And, 0..=0xffff) => Some("andi"),
            (Operator::Or, 0..=0xffff) => Some("ori"),
            (Operator::Xor, 0..=0xffff) => Some("xori"),
            (Operator::ShiftLeft, 0..32) => Some("sll"),
            (Operator::ShiftRight(Sign::Signed), 0..32) => Some("sra"),
            (Operator::ShiftRight(Sign::Unsigned), 0..32) => Some("srl"),
            _ => None,
        }
    }

    fn set(
        &self,
        to: Register,
        relation: Relation,
        sign: Sign,
        both: [Register; 2],
    ) -> Vec<String> {
        vec![format!("s{} {to}, {}, {}", condition(relation, sign), both[0], both[1])]
    }

    fn float_branch(
        &self,
        relation: Relation,
        class: Class,
        both: [Register; 2],
        _: Register,
        when: bool,
    ) -> [String; 2] {
        let (test, operands, agrees) = float_test(relation, both);
        let branch = if agrees == when { "bc1t " } else { "bc1f " };
        [format!("c.{test}.{} {operands}", format_letter(class)), branch.into()]
    }

    fn convert(
        &self,
        (to, new): (Register, Class),
        (from, old): (Register, Class),
        _: Sign,
        spare: Register,
    ) -> Vec<String> {
        let (new, old) = (format_letter(new), format_letter(old));
        match (to.is_float, from.is_float) {
            (false, _) => {
                vec![format!("trunc.w.{old} {spare}, {from}"), format!("mfc1 {to}, {spare}")]
            }
            (_, false) => vec![format!("mtc1 {from}, {to}"), format!("cvt.{new}.w {to}, {to}")],
            _ => vec![format!("cvt.{new}.{old} {to}, {from}")],
        }
    }
}
