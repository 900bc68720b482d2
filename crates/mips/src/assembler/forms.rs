//! The ways in which each mnemonic may be written: as the real instruction, or as a pseudo one.

use std::sync::LazyLock;

use asm::{Forms, Operand, Shape};
use strum::VariantArray;
use syntax::Diagnostic;

use super::expansion::{Emitter, Part};
use super::operand::Slot;
use super::pseudo::{Expand, Names, PSEUDOS};
use crate::field::Field;
use crate::instruction::{Instruction, Op};
use crate::register::flag;

pub struct Meaning {
    op: Op,
    /// None for the real instruction.
    pseudo: Option<Expand>,
}

pub static FORMS: LazyLock<Forms<Slot, Meaning>> = LazyLock::new(|| {
    let mut forms = Forms::default();
    let mut add = |name, op, slots, pseudo| forms.add(name, slots, Meaning { op, pseudo });
    for &op in Op::VARIANTS.iter().filter(|op| !matches!(op, Op::Word | Op::Ext | Op::Ins)) {
        let fields = || op.fields().iter().copied();
        if fields().any(is_optional) {
            add(
                op.into(),
                op,
                fields().filter(|&it| !is_optional(it)).map(Slot::of).collect(),
                None,
            );
        }
        add(op.into(), op, fields().map(Slot::of).collect(), None);
    }
    for &(names, slots, expand) in PSEUDOS {
        let mut add = |name, op| add(name, op, slots.to_vec(), Some(expand));
        match names {
            Names::Own(ops) => ops.iter().for_each(|&op| add(op.into(), op)),
            Names::New(names) => names.iter().for_each(|&(name, op)| add(name, op)),
        }
    }
    forms
});

fn is_optional(field: Field) -> bool {
    matches!(field, Field::Flag | Field::FlagOut | Field::Code | Field::LongCode)
}

impl Meaning {
    pub fn expand<'a>(
        &self,
        to: &mut Emitter<'_, 'a>,
        operands: &[Operand<'a>],
    ) -> Result<(), Diagnostic> {
        if let (Op::Ext | Op::Ins, [_, _, lowest, count]) = (self.op, operands)
            && lowest.value.number + count.value.number > 32
        {
            return Err(Diagnostic::new(count.source.span(), "these bits go past bit 31"));
        }
        match self.pseudo {
            Some(expand) => expand(to, self.op, operands),
            None => self.real(to, operands),
        }
        Ok(())
    }

    fn real<'a>(&self, to: &mut Emitter<'_, 'a>, operands: &[Operand<'a>]) {
        let mut instruction = Instruction::new(self.op);
        let (is_short, mut operands) = (operands.len() < self.op.fields().len(), operands.iter());
        for &field in self.op.fields() {
            let operand = if is_short && is_optional(field) { None } else { operands.next() };
            let number = operand.map_or(0, |operand| operand.value.number);
            match (field, operand) {
                (Field::Fr | Field::Stored | Field::Control, Some(operand)) => {
                    instruction.n = (operand.register.0 % 32).into();
                }
                (_, Some(operand)) if operand.shape == Shape::Register || field == Field::Base => {
                    *instruction.register(field) = operand.register;
                }
                (Field::Flag | Field::FlagOut, _) => {
                    *instruction.register(field) = flag(number as u8);
                }
                (Field::Memory, Some(address)) => {
                    let (s, offset) = to.locate(address, 0);
                    return to.push_with(Instruction { s, ..instruction }, Part::Low, offset);
                }
                (Field::Near | Field::Far, Some(target)) => {
                    return to.push_jump(instruction, target.value);
                }
                _ => instruction.n = number,
            }
        }
        to.push(instruction);
    }
}
