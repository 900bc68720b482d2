//! What MIPS adds to the shared assembler.

use std::collections::HashSet;

use asm::{
    Draft, Escapes, Form, LeadingZero, Lexeme, Map, Operand, Registers, Segment, Style, Target,
    Value,
};
use machine::{Address, Word};
use syntax::{Diagnostic, FileId};
use system::memory::{DATA, GLOBAL_POINTER, KERNEL_DATA, STATIC_START};

use super::delay_slots::DelaySlots;
use super::directive::{Directive, Directives};
use super::expansion::Emitter;
use super::forms::{FORMS, Meaning};
use super::operand::Slot;
use super::origin::Origin;
use super::relocation::Relocations;
use super::shorthand;
use crate::dialect::Dialect;
use crate::field::Field;
use crate::instruction::{Instruction, Op};
use crate::register::{self, GP, T9, ZERO};
use crate::text::TEXT_START;

static REGISTERS: Registers =
    Registers { named: register::named, misspelt: register::misspelt, stack_pointer: "$sp" };

pub struct Mips<'a> {
    dialect: Option<Dialect>,
    /// One for each file.
    origins: &'a [Origin],
    /// That of the file being read.
    origin: Origin,
    always_delays: bool,
    pub delay_slots: DelaySlots,
    pub relocations: Relocations<'a>,
    /// Set from a function's `_gp_disp` until it adds its own address.
    is_finding_global_pointer: bool,
    /// Where the code of `.ktext 0x80000180` has been put.
    pub handler: Option<Address>,
    /// The labels that `ldc1` loads from.
    pub doubles: HashSet<&'a str>,
    /// Whether an instruction has come that only mipsy has.
    pub is_for_mipsy: bool,
}

impl<'a> Mips<'a> {
    pub fn new(dialect: Option<Dialect>, origins: &'a [Origin], always_delays: bool) -> Self {
        // Compilers expect `$gp` to reach the small variables of other files too, so it then
        // points between the small data and the rest.
        let is_compiled = origins.iter().any(|origin| origin.is_compiled());
        Self {
            dialect,
            origins,
            origin: Origin::Plain,
            always_delays,
            delay_slots: DelaySlots::default(),
            relocations: Relocations::new(if is_compiled { STATIC_START } else { GLOBAL_POINTER }),
            is_finding_global_pointer: false,
            handler: None,
            doubles: HashSet::new(),
            is_for_mipsy: false,
        }
    }

    fn assemble(
        &mut self,
        draft: &mut Draft<'a>,
        forms: &[Form<Slot, Meaning>],
        mnemonic: Lexeme<'a>,
        rest: &[Lexeme<'a>],
    ) -> Result<(), Diagnostic> {
        let (mut operands, start) = (draft.operands(rest)?, draft.image.address());
        self.is_for_mipsy |= matches!(mnemonic.token.text, "push" | "begin");
        let mut relocation = None;
        if let Some(operand) = operands.iter_mut().find(|it| it.operator().is_some()) {
            relocation = Some(*operand);
            operand.value = Value::of(STAND_IN);
        }
        if self.origin.is_compiled() {
            self.fix_global_pointer(mnemonic, &mut operands)?;
        }
        let spares_at = self.origin.is_compiled() || self.delay_slots.are_in_force;
        let to = &mut Emitter::new(&mut draft.image, spares_at);
        let form = Form::choose(forms, mnemonic, &operands).or_else(|error| {
            shorthand::write_out(mnemonic.token.text, &mut operands, to);
            Form::choose(forms, mnemonic, &operands).map_err(|_| error)
        })?;
        form.meaning.expand(to, &operands)?;
        let mut last = to.last;
        if self.origin == Origin::Listing && last.op == Op::Lw && last.d == GP {
            // The filter has dropped the `.cprestore` that stored what this would load.
            last =
                Instruction { d: GP, n: STATIC_START as Word >> 16, ..Instruction::new(Op::Lui) };
            draft.image.replace_last(last.encode(0));
        }
        if let Some(operand) = relocation {
            self.relocate(draft, start, last, &operand)?;
        }
        self.delay_slots.note(start, last.op.is_jump(), &draft.image)
    }

    /// Applies an operand's operator to the instruction that was made with [`STAND_IN`] for it.
    fn relocate(
        &mut self,
        draft: &mut Draft<'a>,
        address: Address,
        made: Instruction,
        operand: &Operand<'a>,
    ) -> Result<(), Diagnostic> {
        let operator = operand.operator().unwrap_or_default();
        let (value, patch) = self.relocations.resolve(operator, operand, &mut draft.image)?;
        let has_half =
            matches!(made.op.fields(), [.., Field::Signed | Field::Unsigned | Field::Memory]);
        if !has_half || made.n != STAND_IN || draft.image.address() != address + 4 {
            let message =
                format!("`{operator}` gives 16 bits, which this instruction does not take");
            return Err(Diagnostic::new(operand.source.span(), message)
                .help("write it as in `lui $t0, %hi(x)` and `lw $t1, %lo(x)($t0)`"));
        }
        if let Some(label) = operand.value.label {
            self.is_finding_global_pointer |= label.token.text == "_gp_disp";
            self.doubles.extend((made.op == Op::Ldc1).then_some(label.token.text));
        }
        draft.image.fill(address, value, patch);
        Ok(())
    }

    /// clang works `$gp` out from the function's address in `$t9`, which only compilers pass. As a
    /// linker does, this makes it a constant, so that any code can call the function.
    fn fix_global_pointer(
        &mut self,
        mnemonic: Lexeme,
        operands: &mut [Operand],
    ) -> Result<(), Diagnostic> {
        let ("addu", [_, _, last]) = (mnemonic.token.text, operands) else { return Ok(()) };
        if self.is_finding_global_pointer && last.register == T9 {
            (last.register, self.is_finding_global_pointer) = (ZERO, false);
        } else if self.origin == Origin::Listing && last.register == GP {
            let message = "Compiler Explorer has filtered out the jump table that this uses";
            return Err(Diagnostic::new(mnemonic.span(), message)
                .help("turn off its filter for directives, or compile with `-fno-pic`"));
        }
        Ok(())
    }
}

/// Stands for a relocation's value while its instruction is chosen.
const STAND_IN: Word = 1;

impl<'a> Target<'a> for Mips<'a> {
    fn map(&self) -> Map {
        Map {
            text: TEXT_START,
            data: DATA,
            static_start: STATIC_START,
            small_data: self.relocations.global_pointer - 0x8000..STATIC_START,
            kernel_data: KERNEL_DATA,
            nop: 0,
        }
    }

    fn begin(&mut self, file: FileId) -> Style {
        self.origin = self.origins.get(file.0 as usize).copied().unwrap_or(Origin::Plain);
        self.delay_slots.are_in_force = self.always_delays || self.origin == Origin::Listing;
        let (mars, gnu) = (Style::mars(&REGISTERS), Style::gnu(&REGISTERS));
        match (self.origin, self.dialect) {
            (Origin::Gnu, _) => Style { pads_data: true, ..gnu },
            (Origin::Listing, _) => Style { pads_data: true, is_listing: true, ..gnu },
            (_, Some(Dialect::Mipsy)) => mars,
            (_, Some(Dialect::Mars)) => Style { ignores_unknown_directives: true, ..mars },
            (_, Some(Dialect::Spim)) => {
                Style { leading_zero: LeadingZero::Decimal, escapes: Escapes::Spim, ..mars }
            }
            _ => Style { leading_zero: LeadingZero::Ambiguous, ..mars },
        }
    }

    fn end(&mut self, draft: &mut Draft<'a>) {
        for segment in [Segment::KernelText, Segment::Text] {
            draft.image.segment = segment;
            self.delay_slots.end_file(&mut draft.image);
        }
        self.relocations.end_file(&mut draft.image);
    }

    fn instruction(
        &mut self,
        draft: &mut Draft<'a>,
        mnemonic: Lexeme<'a>,
        rest: &[Lexeme<'a>],
    ) -> Option<Result<(), Diagnostic>> {
        Some(self.assemble(draft, FORMS.of(mnemonic.token.text)?, mnemonic, rest))
    }

    fn directive(
        &mut self,
        draft: &mut Draft<'a>,
        name: Lexeme<'a>,
        rest: &[Lexeme<'a>],
    ) -> Option<Result<(), Diagnostic>> {
        let directive = Directive::of(name, rest)?;
        let Self { delay_slots, relocations, handler, .. } = self;
        Some(Directives { draft, delay_slots, relocations, handler }.obey(directive, name, rest))
    }

    fn is_mnemonic(&self, name: &str) -> bool {
        FORMS.of(name).is_some()
    }

    fn mnemonics(&self) -> Vec<&'static str> {
        FORMS.mnemonics()
    }

    fn instead_of(&self, mnemonic: &str) -> Option<String> {
        let advice = match mnemonic.get(..4)? {
            "c.gt" | "c.ge" => "swap the operands, and use `c.lt` or `c.le`",
            "c.ne" => "compare with `c.eq`, and branch with `bc1f`",
            "dadd" | "dsub" | "dsll" | "dsra" | "dsrl" => "this is MIPS64: compile with `-mabi=32`",
            _ => return None,
        };
        Some(advice.into())
    }
}
