//! RISC-V, in the instructions and services of RARS.

use convention::Type;

use super::instructions::{
    Facts, Instructions, Register, float_test, format_letter, integer_load, integer_store,
    unsigned_mark,
};
use crate::emit::listing::Style;
use crate::ir::{Class, Operator, Relation, Sign};

pub struct RiscV;

static FACTS: Facts = Facts {
    // RARS takes a label that is spelled like an instruction for that instruction where it is an
    // operand, and so with registers and rounding modes.
    style: Style {
        comment: "#",
        jump: "j",
        label_carrier: None,
        before_spinning: None,
        indent: 4,
        reserved:
            "zero ra sp gp tp fp pc t0 t1 t2 t3 t4 t5 t6 s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11
        a0 a1 a2 a3 a4 a5 a6 a7 x0 x1 x2 x3 x4 x5 x6 x7 x8 x9 x10 x11 x12 x13 x14 x15 x16 x17 x18
        x19 x20 x21 x22 x23 x24 x25 x26 x27 x28 x29 x30 x31 f0 f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11
        f12 f13 f14 f15 f16 f17 f18 f19 f20 f21 f22 f23 f24 f25 f26 f27 f28 f29 f30 f31 ft0 ft1 ft2
        ft3 ft4 ft5 ft6 ft7 ft8 ft9 ft10 ft11 fs0 fs1 fs2 fs3 fs4 fs5 fs6 fs7 fs8 fs9 fs10 fs11 fa0
        fa1 fa2 fa3 fa4 fa5 fa6 fa7 rne rtz rdn rup rmm dyn ustatus fflags frm fcsr uie utvec
        uscratch uepc ucause utval uip cycle time instret cycleh timeh instreth nan infinity add
        addi and andi auipc b beq beqz bge bgeu bgez bgt bgtu bgtz ble bleu blez blt bltu bltz bne
        bnez call div divu ebreak ecall fence fld flw fsd fsw j jal jalr jr la lb lbu ld lh lhu li
        lui lw mul mulh mulhsu mulhu mv neg nop not or ori rem remu ret sb sd seqz sgt sgtu sgtz sh
        sll slli slt slti sltiu sltu sltz snez sra srai srl srli sub sw tail uret wfi xor xori",
    },
    integers: "t0 t1 t2 t3 t4 t5 t6 s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 a7 a6 a5 a4 a3 a2 a1 a0",
    floats: "ft0 ft1 ft2 ft3 ft4 ft5 ft6 ft7 ft8 ft9 ft10 ft11 fs0 fs1 fs2 fs3 fs4 fs5 fs6 fs7 fs8
        fs9 fs10 fs11 fa7 fa6 fa5 fa4 fa3 fa2 fa1 fa0",
    zero: "zero",
    second: ["t1", "t1"],
    far: "t6",
    implicit: "",
    service: ["a7", "a0", "a0"],
    system_call: "ecall",
    exit: 93,
    add_immediate: "addi",
    largest_immediate: 2047,
    reach: 500,
    has_rich_operands: false,
    branches_on_immediates: false,
    converts_unsigned: true,
    calls_abroad_by_pointer: false,
    always_aligns_stack: true,
    entry: "_start",
    text_mode: ".option nopic",
    function_mark: None,
    string: ".string",
    return_jump: "ret",
};

impl Instructions for RiscV {
    fn facts(&self) -> &'static Facts {
        &FACTS
    }

    fn load(&self, ty: &Type) -> &'static str {
        match ty {
            Type::Float => "flw",
            Type::Double => "fld",
            _ => integer_load(ty),
        }
    }

    fn store(&self, ty: &Type) -> &'static str {
        match ty {
            Type::Float => "fsw",
            Type::Double => "fsd",
            _ => integer_store(ty),
        }
    }

    fn copy(&self, to: Register, from: Register, class: Class) -> String {
        match (to.is_float, from.is_float) {
            (false, false) => format!("mv {to}, {from}"),
            (false, true) => format!("fmv.x.w {to}, {from}"),
            (true, false) => format!("fmv.w.x {to}, {from}"),
            (true, true) => format!("fmv.{} {to}, {from}", format_letter(class)),
        }
    }

    fn negation(&self, class: Class) -> &'static str {
        match class {
            Class::Float => "fneg.s",
            Class::Double => "fneg.d",
            Class::Word | Class::Wide => "neg",
        }
    }

    fn operation(&self, operator: Operator, class: Class) -> String {
        let (stem, mark) = match operator {
            Operator::Add(_) => ("add", ""),
            Operator::Subtract(_) => ("sub", ""),
            Operator::Multiply(_) => ("mul", ""),
            Operator::Divide(sign) => ("div", unsigned_mark(sign)),
            Operator::Remainder(sign) => ("rem", unsigned_mark(sign)),
            Operator::And => ("and", ""),
            Operator::Or => ("or", ""),
            Operator::Xor => ("xor", ""),
            Operator::ShiftLeft => ("sll", ""),
            Operator::ShiftRight(Sign::Signed) => ("sra", ""),
            Operator::ShiftRight(Sign::Unsigned) => ("srl", ""),
        };
        match class.is_floating() {
            true => format!("f{stem}.{}", format_letter(class)),
            false => format!("{stem}{mark}"),
        }
    }

    fn bit_operation(&self, operator: Operator, constant: i32) -> Option<&'static str> {
        match (operator, constant) {
            (Operator::And, -2048..2048) => Some("andi"),
            (Operator::Or, -2048..2048) => Some("ori"),
            (Operator::Xor, -2048..2048) => Some("xori"),
            (Operator::ShiftLeft, 0..32) => Some("slli"),
            (Operator::ShiftRight(Sign::Signed), 0..32) => Some("srai"),
            (Operator::ShiftRight(Sign::Unsigned), 0..32) => Some("srli"),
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
        let ([left, right], mark) = (both, unsigned_mark(sign));
        let less = format!("slt{mark} {to}, {left}, {right}");
        let greater = format!("sgt{mark} {to}, {left}, {right}");
        let (differ, invert) =
            (format!("xor {to}, {left}, {right}"), format!("xori {to}, {to}, 1"));
        match relation {
            Relation::Equal => vec![differ, format!("seqz {to}, {to}")],
            Relation::NotEqual => vec![differ, format!("snez {to}, {to}")],
            Relation::Less => vec![less],
            Relation::LessOrEqual => vec![greater, invert],
            Relation::Greater => vec![greater],
            Relation::GreaterOrEqual => vec![less, invert],
        }
    }

    fn float_branch(
        &self,
        relation: Relation,
        class: Class,
        both: [Register; 2],
        flag: Register,
        when: bool,
    ) -> [String; 2] {
        let (test, operands, agrees) = float_test(relation, both);
        let branch = if agrees == when { "bnez" } else { "beqz" };
        [
            format!("f{test}.{} {flag}, {operands}", format_letter(class)),
            format!("{branch} {flag}, "),
        ]
    }

    fn convert(
        &self,
        (to, new): (Register, Class),
        (from, old): (Register, Class),
        sign: Sign,
        _: Register,
    ) -> Vec<String> {
        let (new, old, mark) = (format_letter(new), format_letter(old), unsigned_mark(sign));
        vec![match (to.is_float, from.is_float) {
            (false, _) => format!("fcvt.w{mark}.{old} {to}, {from}, rtz"),
            (_, false) => format!("fcvt.{new}.w{mark} {to}, {from}"),
            _ => format!("fcvt.{new}.{old} {to}, {from}"),
        }]
    }
}
