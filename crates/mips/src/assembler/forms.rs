//! The ways in which each mnemonic may be written: as the real instruction, or as a pseudo one.

use std::collections::HashMap;
use std::sync::LazyLock;

use machine::Word;
use strum::VariantArray;
use syntax::{Case, Diagnostic, text};

use super::image::{Image, Part};
use super::labels::misspelt_register;
use super::lexer::Lexeme;
use super::operand::{Operand, Shape};
use super::pseudo::{Expand, Names, PSEUDOS};
use crate::encoding::Field;
use crate::instruction::{Instruction, Op};
use crate::register::flag;

/// What may stand as one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    General,
    /// A general register that has another after it.
    Pair,
    Float,
    /// An even floating-point register.
    Double,
    /// Any 32-bit value.
    Immediate,
    /// A general register or an immediate.
    Either,
    /// A number from the first to the second.
    Within(Word, Word),
    Real,
    Address,
    Target,
}

impl Slot {
    fn of(field: Field) -> Self {
        use Field::*;
        match field {
            Rd | Rs | Rt | RtOut => Slot::General,
            Fd | Fs | FsOut | Ft | FtOut => Slot::Float,
            Flag | FlagOut => Slot::Within(0, 7),
            Shift => Slot::Within(0, 31),
            Signed => Slot::Within(-0x8000, 0x7fff),
            Unsigned => Slot::Within(0, 0xffff),
            Code => Slot::Within(0, 0x3ff),
            Memory => Slot::Address,
            Near | Far => Slot::Target,
            Bits => Slot::Immediate,
        }
    }

    fn takes(self, operand: &Operand) -> bool {
        match (self, operand.shape) {
            (Slot::General | Slot::Either, Shape::Register) => operand.register.0 < 32,
            (Slot::Float, Shape::Register) => operand.register.0 >= 32,
            (Slot::Pair, Shape::Register) => operand.register.0 < 31,
            (Slot::Double, Shape::Register) => {
                Slot::Float.takes(operand) && operand.register.0.is_multiple_of(2)
            }
            (Slot::Immediate | Slot::Either | Slot::Target | Slot::Address, Shape::Value) => true,
            (Slot::Address, Shape::Indexed) => true,
            (Slot::Within(least, most), Shape::Value) => {
                operand.value.known().is_some_and(|number| (least..=most).contains(&number))
            }
            (Slot::Real, _) => operand.real().is_some(),
            _ => false,
        }
    }

    fn description(self) -> String {
        match self {
            Slot::General => "a general register".into(),
            Slot::Float => "a floating-point register".into(),
            Slot::Pair => "the first of two general registers".into(),
            Slot::Double => "an even floating-point register".into(),
            Slot::Immediate => "a whole number".into(),
            Slot::Either => "a general register or a whole number".into(),
            Slot::Within(least, most) => format!("a number from {least} to {most}"),
            Slot::Real => "a number".into(),
            Slot::Address => "an address".into(),
            Slot::Target => "a label".into(),
        }
    }

    fn example(self, position: usize) -> String {
        match self {
            Slot::General | Slot::Pair | Slot::Either => format!("$t{position}"),
            Slot::Float | Slot::Double => format!("$f{}", 2 * position),
            Slot::Immediate | Slot::Within(..) => "4".into(),
            Slot::Real => "1.5".into(),
            Slot::Address => "4($sp)".into(),
            Slot::Target => "label".into(),
        }
    }
}

pub struct Form {
    op: Op,
    slots: Vec<Slot>,
    /// None for the real instruction.
    pseudo: Option<Expand>,
}

static FORMS: LazyLock<HashMap<&str, Vec<Form>>> = LazyLock::new(|| {
    let mut forms = HashMap::<_, Vec<_>>::with_capacity(256);
    let mut add = |name, op, slots, pseudo| {
        forms.entry(name).or_default().push(Form { op, slots, pseudo });
    };
    for &op in Op::VARIANTS.iter().filter(|&&op| op != Op::Word) {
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
    matches!(field, Field::Flag | Field::FlagOut | Field::Code)
}

pub fn of(mnemonic: &str) -> Option<&'static [Form]> {
    FORMS.get(&*Case::Ignored.fold(mnemonic)).map(Vec::as_slice)
}

pub fn mnemonics() -> impl Iterator<Item = &'static str> {
    FORMS.keys().copied()
}

/// The first form that takes these operands.
pub fn choose<'f>(
    forms: &'f [Form],
    mnemonic: Lexeme,
    operands: &[Operand],
) -> Result<&'f Form, Diagnostic> {
    let fitting = |form: &Form| {
        form.slots.iter().zip(operands).take_while(|(slot, operand)| slot.takes(operand)).count()
    };
    let mut candidates = forms.iter().filter(|form| form.slots.len() == operands.len());
    if let Some(form) = candidates.clone().find(|form| fitting(form) == operands.len()) {
        return Ok(form);
    }
    let name = mnemonic.token.text.to_ascii_lowercase();
    let error = match candidates.by_ref().max_by_key(|form| fitting(form)) {
        Some(closest) => {
            mismatch(&name, closest.slots[fitting(closest)], &operands[fitting(closest)])
        }
        None => miscount(&name, forms, mnemonic, operands),
    };
    if error.help.is_some() {
        return Err(error);
    }
    let mut examples: Vec<_> = forms.iter().map(|form| form.example(&name)).collect();
    examples.dedup();
    Err(error.help(format!("write it as in {}", examples.join(" or "))))
}

fn mismatch(name: &str, slot: Slot, operand: &Operand) -> Diagnostic {
    if let Some(error) = operand.value.label.and_then(misspelt_register) {
        return error;
    }
    let message = format!("`{name}` needs {} here", slot.description());
    let error = Diagnostic::new(operand.source.span(), message);
    match (name, slot, operand.shape) {
        (_, Slot::Address, Shape::Register) => error.help(format!(
            "write `({})` for the address that it holds; `move` copies a register",
            operand.source.shown()
        )),
        (_, Slot::General | Slot::Either | Slot::Immediate, Shape::Indexed) => {
            error.help("only loads and stores reach memory: load the value with `lw` first")
        }
        (_, _, Shape::String) => error.help("put the string after `.asciiz`, and use its label"),
        ("move", _, Shape::Value) => error.help("`li` loads a number, and `la` an address"),
        ("li", Slot::Immediate, Shape::Register) => error.help("`move` copies a register"),
        _ => error,
    }
}

fn miscount(name: &str, forms: &[Form], mnemonic: Lexeme, operands: &[Operand]) -> Diagnostic {
    let usual = forms[0].slots.len();
    let most = forms.iter().map(|form| form.slots.len()).max().unwrap_or(usual);
    let span = operands.get(most).map_or(mnemonic.span(), |extra| extra.source.span());
    let takes = text::count(usual as u32, "operand");
    Diagnostic::new(span, format!("`{name}` takes {takes}, but has {}", operands.len()))
}

impl Form {
    fn example(&self, name: &str) -> String {
        let operands: Vec<_> =
            self.slots.iter().zip(0..).map(|(slot, at)| slot.example(at)).collect();
        format!("`{}`", format!("{name} {}", operands.join(", ")).trim_end())
    }

    pub fn expand<'a>(&self, image: &mut Image<'a>, operands: &[Operand<'a>]) {
        match self.pseudo {
            Some(expand) => expand(image, self.op, operands),
            None => self.real(image, operands),
        }
    }

    fn real<'a>(&self, image: &mut Image<'a>, operands: &[Operand<'a>]) {
        let mut instruction = Instruction::new(self.op);
        let (is_short, mut operands) = (operands.len() < self.op.fields().len(), operands.iter());
        for &field in self.op.fields() {
            let operand = if is_short && is_optional(field) { None } else { operands.next() };
            let number = operand.map_or(0, |operand| operand.value.number);
            match (field, operand) {
                (Field::Flag | Field::FlagOut, _) => {
                    *field.register(&mut instruction) = flag(number as u8);
                }
                (Field::Memory, Some(address)) => {
                    let (s, offset) = image.locate(address, 0);
                    return image.push_with(Instruction { s, ..instruction }, Part::Low, offset);
                }
                (Field::Near | Field::Far, Some(target)) => {
                    return image.push_jump(instruction, target.value);
                }
                (_, Some(operand)) if operand.shape == Shape::Register => {
                    *field.register(&mut instruction) = operand.register;
                }
                _ => instruction.n = number,
            }
        }
        image.push(instruction);
    }
}
