//! Between an instruction and its word: encoding, decoding and disassembly.

use std::fmt;

use machine::{Address, Register, Word};

use crate::csr::{self, Rounding};
use crate::field::Field::{self, *};
use crate::instruction::{Instruction, Op};
use crate::register::{self, float, number};

/// What a fence can order, from the highest bit of its field: input, output, reads and writes.
pub const ACCESSES: &str = "iorw";

impl Instruction {
    /// The part that holds this field's register, if it has one.
    pub fn register(&mut self, field: Field) -> Option<&mut Register> {
        match field {
            Rd | Fd => Some(&mut self.d),
            Rs1 | Fs1 | Source | Destination => Some(&mut self.s),
            Rs2 | Fs2 => Some(&mut self.t),
            Fs3 => Some(&mut self.u),
            _ => None,
        }
    }

    pub fn set_number(&mut self, field: Field, value: Word) {
        match field {
            Mode | Small | Before => self.m = value as u8,
            _ => self.n = value,
        }
    }

    /// Its word, when it stands at `address`. Operands are cut to the width of their fields.
    pub fn encode(mut self, address: Address) -> u32 {
        let mut word = self.op.bits();
        for &field in self.op.fields() {
            let register = self.register(field).map(|register| number(*register).into());
            word |= match (field, register) {
                (Source | Destination, Some(base)) => field.insert(self.n) | Rs1.insert(base),
                (_, Some(register)) => field.insert(register),
                (Near | Far, _) => field.insert(self.n.wrapping_sub(address as Word)),
                (Mode | Small | Before, _) => field.insert(self.m.into()),
                _ => field.insert(self.n),
            };
        }
        word
    }

    pub fn decode(word: u32, address: Address) -> Self {
        let mut instruction = Self::new(Op::of_word(word));
        for &field in instruction.op.fields() {
            let value = field.extract(word);
            match (field, instruction.register(field)) {
                (Source | Destination, Some(base)) => {
                    *base = Register(Rs1.extract(word) as u8);
                    instruction.n = value;
                }
                (Rd | Rs1 | Rs2, Some(register)) => *register = Register(value as u8),
                (_, Some(register)) => *register = float(value as u8),
                (Near | Far, _) => instruction.n = value.wrapping_add(address as Word),
                _ => instruction.set_number(field, value),
            }
        }
        instruction
    }
}

/// As source text, with the rounding mode `dyn` left out.
impl fmt::Display for Instruction {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.op)?;
        let (mut separator, Self { n, m, .. }) = (" ", *self);
        for &field in self.op.fields() {
            let operand = match (field, { *self }.register(field)) {
                (Source | Destination, Some(base)) => format!("{n}({})", register::name(*base)),
                (_, Some(register)) => register::name(*register).into(),
                (Mode, _) if m == Rounding::Dyn as u8 => continue,
                (Mode, _) => Rounding::from_repr(m).map_or(m.to_string(), |it| it.to_string()),
                (Csr, _) => csr::Csr::from_repr(n).map_or(format!("{n:#x}"), |it| it.to_string()),
                (Before, _) => accesses(m),
                (After, _) => accesses(n as u8),
                (Small, _) => m.to_string(),
                (Upper, _) => format!("{n:#x}"),
                (Near | Far | Bits, _) => format!("{n:#010x}"),
                _ => n.to_string(),
            };
            write!(out, "{separator}{operand}")?;
            separator = ", ";
        }
        Ok(())
    }
}

fn accesses(bits: u8) -> String {
    let letters = ACCESSES.char_indices().filter(|&(at, _)| bits & 8 >> at != 0);
    if bits == 0 { "0".into() } else { letters.map(|(_, letter)| letter).collect() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use rstest::rstest;
    use strum::VariantArray;

    use super::*;

    const AT: Address = 0x0040_0000;

    #[test]
    fn the_manual_lists_every_instruction() {
        let manual = include_str!("../../../docs/riscv.md");
        for name in Op::VARIANTS.iter().map(<&str>::from) {
            let stem = name.strip_suffix(".s").or(name.strip_suffix(".d")).unwrap_or(name);
            assert!(manual.split(['`', ' ']).any(|word| word == name || word == stem), "{name}");
        }
    }

    /// The words are those of GNU as 2.40.
    #[rstest]
    #[case(0x0073_02b3, "add t0, t1, t2")]
    #[case(0xff01_0113, "addi sp, sp, -16")]
    #[case(0x4035_5513, "srai a0, a0, 3")]
    #[case(0x1001_0537, "lui a0, 0x10010")]
    #[case(0x00c1_2083, "lw ra, 12(sp)")]
    #[case(0xfe81_2e23, "sw s0, -4(sp)")]
    #[case(0xfe05_0ee3, "beq a0, zero, 0x003ffffc")]
    #[case(0x0010_10ef, "jal ra, 0x00401800")]
    #[case(0x0000_8067, "jalr zero, 0(ra)")]
    #[case(0x02b5_7533, "remu a0, a0, a1")]
    #[case(0x0310_000f, "fence rw, w")]
    #[case(0x0021_d573, "csrrwi a0, frm, 3")]
    #[case(0x62b5_7543, "fmadd.d fa0, fa0, fa1, fa2")]
    #[case(0xc005_1553, "fcvt.w.s a0, fa0, rtz")]
    #[case(0xffff_ffff, ".word 0xffffffff")]
    fn a_word_reads_as_in_the_manual(#[case] word: u32, #[case] text: &str) {
        assert_eq!(Instruction::decode(word, AT).to_string(), text);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn every_operation_survives_decoding_and_encoding(operands: u32) {
            for &op in Op::VARIANTS {
                let word = op.bits() | operands & op.mask();
                let decoded = Instruction::decode(word, AT);
                prop_assert!(decoded.op == op || op == Op::Word, "{op} reads as {decoded}");
                prop_assert_eq!(decoded.encode(AT), word);
            }
        }
    }
}
