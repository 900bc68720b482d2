//! Between an instruction and its word: encoding, decoding and disassembly.

use std::fmt;

use machine::{Address, Register, Word};

use crate::field::Field::{self, *};
use crate::instruction::{Instruction, Op};
use crate::register::{self, flag};

impl Instruction {
    /// The part that holds this field's register.
    pub fn register(&mut self, field: Field) -> &mut Register {
        match field {
            Rs | Fs | Memory | Base => &mut self.s,
            Rt | Ft | Flag => &mut self.t,
            _ => &mut self.d,
        }
    }

    /// Its word, when it stands at `address`. Operands are cut to the width of their fields.
    pub fn encode(mut self, address: Address) -> u32 {
        let n = self.n as u32;
        self.op.fields().iter().fold(self.op.bits(), |word, &field| {
            word | match (field, field.first_register()) {
                (_, Some(first)) => field.insert((self.register(field).0 - first.0).into()),
                (Memory, _) => field.insert(n) | Rs.insert(self.s.0.into()),
                (Near, _) => field.insert(n.wrapping_sub(address + 4) >> 2),
                (Far, _) => field.insert(n >> 2),
                _ => field.insert(n),
            }
        })
    }

    pub fn decode(word: u32, address: Address) -> Self {
        let mut instruction = Self::new(Op::of_word(word));
        for &field in instruction.op.fields() {
            let bits = field.extract(word);
            let signed = Word::from(bits as i16);
            match (field, field.first_register()) {
                (_, Some(first)) => {
                    *instruction.register(field) = Register(first.0 + bits as u8);
                }
                (Memory, _) => {
                    (instruction.s, instruction.n) = (Register(Rs.extract(word) as u8), signed);
                }
                (Signed, _) => instruction.n = signed,
                (Near, _) => instruction.n = address as Word + 4 + 4 * signed,
                (Far, _) => instruction.n = (bits << 2) as Word,
                _ => instruction.n = bits as Word,
            }
        }
        instruction
    }
}

/// As source text, with flag 0 and trap code 0 left out.
impl fmt::Display for Instruction {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.op)?;
        let mut separator = " ";
        for &field in self.op.fields() {
            let (register, n) = (*self.clone().register(field), self.n);
            let operand = match field {
                Flag | FlagOut if register == flag(0) => continue,
                Code | LongCode if n == 0 => continue,
                Flag | FlagOut => (register.0 - flag(0).0).to_string(),
                Shift | Signed | Code | LongCode => n.to_string(),
                Fr | Stored => format!("$f{n}"),
                Control => format!("${n}"),
                Extracted | Inserted => format!("{}, {}", self.bit_range().0, self.bit_range().1),
                Base => {
                    separator = "";
                    format!("({})", register::name(register))
                }
                Unsigned => format!("{n:#x}"),
                Memory => format!("{n}({})", register::name(register)),
                Near | Far | Bits => format!("{n:#010x}"),
                _ => register::name(register).into(),
            };
            write!(out, "{separator}{operand}")?;
            separator = ", ";
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use rstest::rstest;
    use strum::VariantArray;

    use super::*;
    use crate::text::TEXT_START;

    #[test]
    fn the_manual_lists_every_instruction() {
        let manual = include_str!("../../../docs/mips.md");
        for name in Op::VARIANTS.iter().map(<&str>::from) {
            let stem = name.strip_suffix(".s").or(name.strip_suffix(".d")).unwrap_or(name);
            assert!(manual.split(['`', ' ']).any(|word| word == name || word == stem), "{name}");
        }
    }

    /// The words are worked out from the field layouts of the MIPS32 manual.
    #[rstest]
    #[case(0x012a_4020, "add $t0, $t1, $t2")]
    #[case(0x27bd_ffe8, "addiu $sp, $sp, -24")]
    #[case(0x8fbf_0014, "lw $ra, 20($sp)")]
    #[case(0x03e0_0008, "jr $ra")]
    #[case(0x0c10_0003, "jal 0x0040000c")]
    #[case(0x1080_ffff, "beq $a0, $zero, 0x00400000")]
    #[case(0x7085_1002, "mul $v0, $a0, $a1")]
    #[case(0x4624_1000, "add.d $f0, $f2, $f4")]
    #[case(0x7c82_38c0, "ext $v0, $a0, 3, 8")]
    #[case(0x7c82_50c4, "ins $v0, $a0, 3, 8")]
    #[case(0x7c04_1420, "seb $v0, $a0")]
    #[case(0x0024_1142, "rotr $v0, $a0, 5")]
    #[case(0x4c46_2021, "madd.d $f0, $f2, $f4, $f6")]
    #[case(0x4c82_1009, "sdxc1 $f2, $v0($a0)")]
    #[case(0x401a_7000, "mfc0 $k0, $14")]
    #[case(0xffff_ffff, ".word 0xffffffff")]
    fn a_word_reads_as_in_the_manual(#[case] word: u32, #[case] text: &str) {
        assert_eq!(Instruction::decode(word, TEXT_START).to_string(), text);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_operation_survives_decoding_and_encoding(operands: u32) {
            for &op in Op::VARIANTS {
                let word = op.bits() | operands & op.mask();
                let decoded = Instruction::decode(word, TEXT_START);
                prop_assert!(decoded.op == op || op == Op::Word, "{op} reads as {decoded}");
                prop_assert_eq!(decoded.encode(TEXT_START), word);
            }
        }
    }
}
