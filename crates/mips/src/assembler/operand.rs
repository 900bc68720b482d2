//! The kinds of operand, and what to say of one that does not fit.

use asm::{Kind, Operand, Shape};
use machine::Word;
use syntax::Diagnostic;

use crate::field::Field;
use crate::register::{self, flag, float};

/// What may stand as one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    General,
    Float,
    /// An even floating-point register.
    Double,
    /// Any 32-bit value.
    Immediate,
    /// A general register or an immediate.
    Either,
    /// A number from the first to the second.
    Within(Word, Word),
    /// A flag of floating-point comparisons, by name or by number.
    Flag,
    /// A register in parentheses.
    Base,
    Real,
    Address,
    Target,
}

impl Slot {
    pub fn of(field: Field) -> Self {
        use Field::*;
        match field {
            Rd | Rs | Rt | RtOut | Control => Slot::General,
            Fd | Fs | FsOut | Ft | FtOut | Fr | Stored => Slot::Float,
            Flag | FlagOut => Slot::Flag,
            Base => Slot::Base,
            Shift | Extracted | Inserted => Slot::Within(0, 31),
            Signed => Slot::Within(-0x8000, 0x7fff),
            Unsigned => Slot::Within(0, 0xffff),
            Code => Slot::Within(0, 0x3ff),
            LongCode => Slot::Within(0, 0xf_ffff),
            Memory => Slot::Address,
            Near | Far => Slot::Target,
            Bits => Slot::Immediate,
        }
    }

    fn description(self) -> String {
        match self {
            Slot::General => "a general register".into(),
            Slot::Float => "a floating-point register".into(),
            Slot::Double => "an even floating-point register".into(),
            Slot::Immediate => "a whole number".into(),
            Slot::Either => "a general register or a whole number".into(),
            Slot::Within(least, most) => format!("a number from {least} to {most}"),
            Slot::Flag => "a flag, from 0 to 7".into(),
            Slot::Base => "a base register in parentheses".into(),
            Slot::Real => "a number".into(),
            Slot::Address => "an address".into(),
            Slot::Target => "a label".into(),
        }
    }
}

impl asm::Slot for Slot {
    fn takes(self, operand: &Operand) -> bool {
        match (self, operand.shape) {
            (Slot::General | Slot::Either, Shape::Register) => operand.register.0 < 32,
            (Slot::Float, Shape::Register) => {
                (float(0).0..=float(31).0).contains(&operand.register.0)
            }
            (Slot::Flag, Shape::Register) => operand.register.0 >= flag(0).0,
            (Slot::Flag, _) => Slot::Within(0, 7).takes(operand),
            (Slot::Base, Shape::Indexed) => operand.value.known() == Some(0),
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

    fn refusal(self, name: &str, operand: &Operand) -> Diagnostic {
        let name_used = operand.value.label.filter(|label| label.kind == Kind::Name);
        if let Some(error) = name_used.and_then(|it| register::misspelt(it.token)) {
            return error;
        }
        let message = format!("`{name}` needs {} here", self.description());
        let error = Diagnostic::new(operand.source.span(), message);
        match (name, self, operand.shape) {
            (_, Slot::Address, Shape::Register) => error.help(format!(
                "write `({})` for the address that it holds; `move` copies a register",
                operand.source.shown()
            )),
            ("sw" | "sh" | "sb", Slot::General | Slot::Either, Shape::Indexed) => {
                error.help(format!("the register comes first, as in `{name} $t0, 4($sp)`"))
            }
            (_, Slot::General | Slot::Either | Slot::Immediate, Shape::Indexed) => {
                error.help("only loads and stores reach memory: load the value with `lw` first")
            }
            (_, _, Shape::String) => {
                error.help("put the string after `.asciiz`, and use its label")
            }
            ("move", _, Shape::Value) => error.help("`li` loads a number, and `la` an address"),
            ("li", Slot::Immediate, Shape::Register) => error.help("`move` copies a register"),
            (
                "addi" | "addiu" | "subi" | "subiu" | "andi" | "ori" | "xori" | "slti" | "sltiu",
                Slot::Immediate | Slot::Within(..),
                Shape::Register,
            ) => {
                let plain = name.replace('i', "");
                error.help(format!("the `i` stands for a number: `{plain}` takes a register here"))
            }
            _ => error,
        }
    }

    fn example(self, position: usize) -> String {
        match self {
            Slot::General | Slot::Either => format!("$t{position}"),
            Slot::Float | Slot::Double => format!("$f{}", 2 * position),
            Slot::Immediate | Slot::Within(..) => "4".into(),
            Slot::Flag => "$fcc0".into(),
            Slot::Base => "($sp)".into(),
            Slot::Real => "1.5".into(),
            Slot::Address => "4($sp)".into(),
            Slot::Target => "label".into(),
        }
    }
}
