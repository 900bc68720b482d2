//! What RISC-V adds to the shared assembler.

use asm::{Draft, Escapes, LeadingZero, Lexeme, Map, Operand, Registers, Style, Target, Value};
use machine::{Address, RegisterSet, Word};
use syntax::{Diagnostic, FileId};
use system::memory::DATA;

use super::expansion::{Code, between};
use super::forms::{self, FORMS};
use super::reach::Reach;
use super::{absent, slot};
use crate::dialect::{Dialect, Dialects};
use crate::instruction::{Instruction, Op};
use crate::register;

static REGISTERS: Registers =
    Registers { named: register::named, misspelt: slot::misspelt_register, stack_pointer: "sp" };

pub struct RiscV<'r, 'a> {
    dialects: &'r Dialects,
    reach: &'r Reach,
    branches: Vec<(Address, Value<'a>)>,
    /// How many of the branches lie in files that have ended.
    measured: usize,
    /// The registers whose latest `auipc` had `%got_pcrel_hi`.
    toward_table: RegisterSet,
    /// A file has been refused as one for RV64, so its instructions need no errors of their own.
    is_rv64: bool,
}

impl<'r> RiscV<'r, '_> {
    pub fn new(dialects: &'r Dialects, reach: &'r Reach) -> Self {
        Self {
            dialects,
            reach,
            branches: Vec::new(),
            measured: 0,
            toward_table: RegisterSet::EMPTY,
            is_rv64: false,
        }
    }

    /// There is no global offset table, so a load of an address from it computes that address.
    fn loads_from_table(&mut self, operands: &[Operand]) -> bool {
        let [to, from] = operands else { return false };
        match from.operator() {
            Some("%got_pcrel_hi") => self.toward_table.insert(to.register),
            Some("%pcrel_hi") => self.toward_table.remove(to.register),
            Some("%pcrel_lo") => return self.toward_table.contains(from.register),
            _ => {}
        }
        false
    }
}

impl<'a> Target<'a> for RiscV<'_, 'a> {
    fn map(&self) -> Map {
        let origins = self.dialects.origins();
        Map {
            text: origins.text,
            data: DATA,
            static_start: origins.data,
            small_data: DATA.start..origins.data,
            kernel_data: 0..0,
            nop: Instruction::new(Op::Addi).encode(0),
        }
    }

    fn begin(&mut self, file: FileId) -> Style {
        let rars = Style { escapes: Escapes::Rars, has_defines: true, ..Style::mars(&REGISTERS) };
        match self.dialects.file(file) {
            Dialect::Rars => Style { ignores_unknown_directives: self.dialects.is_asked, ..rars },
            Dialect::Venus => {
                Style { pads_data: false, leading_zero: LeadingZero::Decimal, ..rars }
            }
            Dialect::Gnu if self.dialects.is_listing(file) => {
                Style { pads_data: true, is_listing: true, ..Style::gnu(&REGISTERS) }
            }
            Dialect::Gnu => Style::gnu(&REGISTERS),
        }
    }

    fn end(&mut self, draft: &mut Draft<'a>) {
        for (number, &(address, target)) in self.branches.iter().enumerate().skip(self.measured) {
            if let Some(label) = target.label.and_then(|label| draft.labels.resolve(label)) {
                let distance = target.number.wrapping_add(label.wrapping_sub(address) as Word);
                self.reach.note(number, distance);
            }
        }
        self.measured = self.branches.len();
    }

    fn instruction(
        &mut self,
        draft: &mut Draft<'a>,
        mnemonic: Lexeme<'a>,
        rest: &[Lexeme<'a>],
    ) -> Option<Result<(), Diagnostic>> {
        let Some(forms) = FORMS.of(mnemonic.token.text) else {
            let error = absent::left_out(mnemonic)?;
            return Some(if self.is_rv64 { Ok(()) } else { Err(error) });
        };
        Some(draft.operands(rest).and_then(|operands| {
            let loads_from_table = self.loads_from_table(&operands);
            let (image, is_gnu) = (&mut draft.image, draft.style.is_gnu);
            let code = &mut Code { image, is_gnu, reach: self.reach, branches: &mut self.branches };
            if loads_from_table {
                let address = between(Op::Addi, operands[0].register, operands[1].register);
                code.push_with_operand(address, &operands[1]);
                return Ok(());
            }
            forms::expand(code, forms, mnemonic, operands, &draft.labels)
        }))
    }

    fn directive(
        &mut self,
        _: &mut Draft<'a>,
        name: Lexeme<'a>,
        rest: &[Lexeme<'a>],
    ) -> Option<Result<(), Diagnostic>> {
        let machine = rest.last().filter(|_| name.token.text == ".attribute")?;
        machine.token.text.starts_with("\"rv64").then(|| {
            self.is_rv64 = true;
            Err(Diagnostic::new(machine.span(), "this file is for RV64, and this machine is RV32")
                .help(absent::FOR_32_BITS))
        })
    }

    fn is_mnemonic(&self, name: &str) -> bool {
        FORMS.of(name).is_some()
    }

    fn mnemonics(&self) -> Vec<&'static str> {
        FORMS.mnemonics()
    }

    fn instead_of(&self, mnemonic: &str) -> Option<String> {
        absent::instead_of(mnemonic).map(Into::into)
    }
}
