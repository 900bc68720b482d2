//! What may stand as each operand, and what to say when something else does.

use asm::{Operand, Shape};
use machine::Word;
use syntax::{Diagnostic, Token};

use crate::csr::{Csr, Rounding};
use crate::encoding::ACCESSES;
use crate::field::Field;
use crate::register::{self, is_float};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    General,
    Float,
    /// Any 32-bit number, or a label's address.
    Value,
    /// Twelve bits, or `%lo(value)`.
    Lower,
    /// Twenty bits, or `%hi(value)`.
    Upper,
    /// A number from the first to the second.
    Within(Word, Word),
    /// `offset(register)`.
    Based,
    Target,
    Mode,
    Status,
    Accesses,
}

impl Slot {
    pub fn of(field: Field) -> Self {
        use Field::*;
        match field {
            Rd | Rs1 | Rs2 => Slot::General,
            Fd | Fs1 | Fs2 | Fs3 => Slot::Float,
            Signed => Slot::Lower,
            Shift | Small => Slot::Within(0, 31),
            Upper => Slot::Upper,
            Source | Destination => Slot::Based,
            Near | Far => Slot::Target,
            Mode => Slot::Mode,
            Csr => Slot::Status,
            Before | After => Slot::Accesses,
            Bits => Slot::Value,
        }
    }

    /// The number that an operand stands for, where that is known at once. Some slots take names.
    pub fn number(self, operand: &Operand) -> Option<Word> {
        if operand.shape != Shape::Value || operand.operator().is_some() {
            return None;
        }
        let within = |least, most| operand.value.known().filter(|it| (least..=most).contains(it));
        match (self, operand.value.label.map(|name| name.token.text)) {
            (Slot::Within(least, most), _) => within(least, most),
            (Slot::Upper, _) => within(-0x8_0000, 0xf_ffff),
            (Slot::Mode, Some(name)) => name.parse().ok().map(|mode: Rounding| mode as Word),
            (Slot::Status, Some(name)) => name.parse().ok().map(|csr: Csr| csr as Word),
            (Slot::Status, None) => within(0, 0xfff),
            (Slot::Accesses, Some(letters)) => {
                letters.chars().try_fold(0, |bits, letter| Some(bits | 8 >> ACCESSES.find(letter)?))
            }
            (Slot::Accesses, None) => within(0, 15),
            _ => None,
        }
    }

    fn description(self) -> String {
        match self {
            Slot::General => "an integer register".into(),
            Slot::Float => "a floating-point register".into(),
            Slot::Value => "a whole number or a label".into(),
            Slot::Lower => "a number from -2048 to 2047".into(),
            Slot::Upper => "a number from 0 to 0xfffff".into(),
            Slot::Within(least, most) => format!("a number from {least} to {most}"),
            Slot::Based => "a register in brackets, with an offset from -2048 to 2047".into(),
            Slot::Target => "a label".into(),
            Slot::Mode => "a rounding mode".into(),
            Slot::Status => "a status register".into(),
            Slot::Accesses => format!("some of the letters `{ACCESSES}`"),
        }
    }
}

impl asm::Slot for Slot {
    fn takes(self, operand: &Operand) -> bool {
        let is_lower = || match operand.operator() {
            Some(operator) => matches!(operator, "%lo" | "%pcrel_lo"),
            // A label's value is checked when it is known.
            None => operand.value.known().is_none_or(|number| Field::Signed.holds(number)),
        };
        match (self, operand.shape) {
            (Slot::General, Shape::Register) => !is_float(operand.register),
            (Slot::Float, Shape::Register) => is_float(operand.register),
            (Slot::Value | Slot::Target, Shape::Value) => operand.operator().is_none(),
            (Slot::Lower, Shape::Value) | (Slot::Based, Shape::Indexed) => is_lower(),
            (Slot::Upper, Shape::Value) if operand.operator().is_some() => {
                matches!(operand.operator(), Some("%hi" | "%pcrel_hi" | "%got_pcrel_hi"))
            }
            _ => self.number(operand).is_some(),
        }
    }

    fn refusal(self, mnemonic: &str, operand: &Operand) -> Diagnostic {
        if let Some(error) = operand.value.label.and_then(|label| misspelt_register(label.token)) {
            return error;
        }
        let (span, written) = (operand.source.span(), operand.source.shown());
        let is_access = ["lw", "lh", "lhu", "lb", "lbu", "sw", "sh", "sb"].contains(&mnemonic)
            || ["flw", "fld", "fsw", "fsd"].contains(&mnemonic);
        // Of an access's many forms, the usual one is what to ask for.
        if is_access && matches!(self, Slot::Value | Slot::Within(..)) {
            return Slot::Based.refusal(mnemonic, operand);
        }
        let error =
            Diagnostic::new(span, format!("`{mnemonic}` needs {} here", self.description()));
        let is_number = operand.shape == Shape::Value && operand.value.label.is_none();
        match (mnemonic, self, operand.shape) {
            (_, _, _) if operand.operator().is_some() => error
                .help("`lui` and `auipc` take `%hi` and `%pcrel_hi`; 12-bit numbers take `%lo` and `%pcrel_lo`"),
            (_, _, Shape::String) => error.help("put the string after `.string`, and use its label"),
            ("mv", _, Shape::Value) => error.help("`li` loads a number, and `la` an address"),
            ("li", Slot::Value, Shape::Register) => error.help("`mv` copies a register"),
            ("addi" | "andi" | "ori" | "xori" | "slti" | "slli" | "srli" | "srai", Slot::Lower | Slot::Within(..), Shape::Register) => {
                error.help(format!("`{}` takes a register", &mnemonic[..mnemonic.len() - 1]))
            }
            (_, Slot::Based, Shape::Register) if is_access => error
                .help(format!("write `0({written})` for the address that it holds; `mv` copies a register")),
            (_, Slot::Based, Shape::Value) if is_access && !is_number => error
                .help(format!("name a register that may be overwritten, as in `{written}, t1`")),
            (_, Slot::Lower | Slot::Based, _) if is_number || operand.shape == Shape::Indexed => {
                match (self, operand.shape) {
                    (Slot::Lower, Shape::Indexed) => error.help(ONLY_LOADS),
                    (Slot::Based, Shape::Value) => error,
                    _ => error.help("it has 12 bits and a sign: put a larger number in a register with `li`"),
                }
            }
            (_, Slot::General, Shape::Indexed) if is_access => error
                .help(format!("the register comes first, as in `{mnemonic} t0, 4(sp)`")),
            (_, Slot::General, Shape::Indexed) => error.help(ONLY_LOADS),
            (_, Slot::General, _) if is_number => {
                error.help("put the number in a register with `li` first; `zero` always holds 0")
            }
            (_, Slot::Mode, _) => error.help("the modes are `rne`, `rtz`, `rdn`, `rup`, `rmm` and `dyn`"),
            (_, Slot::Status, _) => error.help(
                "there are `fflags`, `frm`, `fcsr`, `cycle`, `time` and `instret`; trap handlers are left out",
            ),
            _ => error,
        }
    }

    fn example(self, position: usize) -> String {
        match self {
            Slot::General => format!("t{position}"),
            Slot::Float => format!("ft{position}"),
            Slot::Lower | Slot::Upper | Slot::Within(..) => "4".into(),
            Slot::Value | Slot::Target => "label".into(),
            Slot::Based => "4(sp)".into(),
            Slot::Mode => "rtz".into(),
            Slot::Status => "fcsr".into(),
            Slot::Accesses => "rw".into(),
        }
    }
}

const ONLY_LOADS: &str = "only loads and stores reach memory: load the value with `lw` first";

/// The error for an unknown name that was surely meant as a register.
pub fn misspelt_register(name: Token) -> Option<Diagnostic> {
    let bare = name.text.trim_start_matches('$').to_ascii_lowercase();
    let family = bare.trim_end_matches(|character: char| character.is_ascii_digit());
    let help = match family {
        _ if register::named(&bare).is_some() && bare != name.text => {
            format!("write `{bare}`: registers are in lower case, and have no `$`")
        }
        _ if register::named(&bare).is_some() => {
            let error = Diagnostic::new(
                name.span,
                format!("`{bare}` is a register, and a label is needed here"),
            );
            return Some(
                error
                    .help("`jr` and `jalr` jump to the address in a register, and `mv` copies one"),
            );
        }
        _ if family == bare || bare.len() > 4 => return None,
        "v" => "that is MIPS's; results go in `a0`, and the number of a service in `a7`".into(),
        "t" => "the temporary registers are `t0` to `t6`".into(),
        "a" => "the argument registers are `a0` to `a7`".into(),
        "s" => "the saved registers are `s0` to `s11`".into(),
        "x" | "r" | "" => "by number, the registers are `x0` to `x31`".into(),
        _ => return None,
    };
    Some(Diagnostic::new(name.span, format!("`{}` is not a register", name.text)).help(help))
}
