//! The building blocks of pseudo-instructions. Any of them may overwrite `$at`.

use asm::{Image, Operand, Patch, Shape, Site, Value};
use machine::{Register, Word};
use syntax::Diagnostic;

use crate::field::Field;
use crate::instruction::{Instruction, Op};
use crate::register::{AT, SP, ZERO};

/// Each operation that has a twin with an immediate, and that twin.
const TWINS: [(Op, Op); 7] = [
    (Op::Add, Op::Addi),
    (Op::Addu, Op::Addiu),
    (Op::And, Op::Andi),
    (Op::Or, Op::Ori),
    (Op::Xor, Op::Xori),
    (Op::Slt, Op::Slti),
    (Op::Sltu, Op::Sltiu),
];

/// Which bits of a value an instruction holds.
#[derive(Clone, Copy)]
pub enum Part {
    Low,
    /// To go with a low half that is zero-extended.
    High,
    /// To go with a low half that is sign-extended.
    HighRounded,
}

impl Part {
    pub fn of(self, value: Word) -> Word {
        match self {
            Part::Low => value,
            Part::High => value >> 16,
            Part::HighRounded => value.wrapping_add(0x8000) >> 16,
        }
    }

    pub fn patch(self) -> Patch {
        match self {
            Part::Low => |site| Ok(with_half(site, site.value)),
            Part::High => |site| Ok(with_half(site, Part::High.of(site.value))),
            Part::HighRounded => |site| Ok(with_half(site, Part::HighRounded.of(site.value))),
        }
    }
}

/// The site's instruction, with `half` as its 16-bit number.
pub fn with_half(site: &Site, half: Word) -> u32 {
    site.word & !0xffff | half as u32 & 0xffff
}

fn near(site: &Site) -> Result<u32, Diagnostic> {
    let distance = (site.value - site.address as Word - 4) / 4;
    if i16::try_from(distance).is_ok() {
        return Ok(with_half(site, distance));
    }
    let message = format!("the target is {} instructions away", distance.abs());
    Err(Diagnostic::new(site.span, message)
        .help("a branch reaches 32767 instructions; branch to a nearby `j` instead"))
}

fn far(site: &Site) -> Result<u32, Diagnostic> {
    Ok(site.word | site.value as u32 >> 2)
}

/// Adds instructions to the text.
pub struct Emitter<'e, 'a> {
    pub image: &'e mut Image<'a>,
    /// Whether to do as GNU `as` does, with as few instructions as may be and without `$at`: a
    /// compiler may keep a value there, and a delay slot holds only one instruction.
    pub spares_at: bool,
    /// The instruction that was added last.
    pub last: Instruction,
}

impl<'e, 'a> Emitter<'e, 'a> {
    pub fn new(image: &'e mut Image<'a>, spares_at: bool) -> Self {
        Self { image, spares_at, last: Instruction::new(Op::Word) }
    }

    pub fn push(&mut self, instruction: Instruction) {
        self.last = instruction;
        self.image.push(instruction.encode(self.image.address()));
    }

    /// Adds an instruction whose n is `part` of `value`.
    pub fn push_with(&mut self, instruction: Instruction, part: Part, value: Value<'a>) {
        match value.known() {
            Some(number) => self.push(Instruction { n: part.of(number), ..instruction }),
            None => {
                self.last = instruction;
                self.image.push_with(instruction.encode(0), value, part.patch());
            }
        }
    }

    pub fn push_jump(&mut self, instruction: Instruction, target: Value<'a>) {
        self.last = instruction;
        let is_near = instruction.op.fields().contains(&Field::Near);
        self.image.push_jump(instruction.encode(0), target, if is_near { near } else { far });
    }

    /// `op d, s, t`.
    pub fn op(&mut self, op: Op, d: Register, s: Register, t: Register) {
        self.push(Instruction { op, d, s, t, n: 0 });
    }

    /// `op d, t, n`.
    pub fn shift(&mut self, op: Op, d: Register, t: Register, n: Word) {
        self.push(Instruction { op, d, s: ZERO, t, n });
    }

    /// A trap that compares s and t, and gives `code` as its reason.
    pub fn trap(&mut self, op: Op, s: Register, t: Register, code: Word) {
        self.push(Instruction { op, d: ZERO, s, t, n: code });
    }

    fn immediate(&mut self, op: Op, d: Register, s: Register, part: Part, value: Value<'a>) {
        self.push_with(Instruction { d, s, ..Instruction::new(op) }, part, value);
    }

    pub fn branch(&mut self, op: Op, s: Register, t: Register, target: &Operand<'a>) {
        self.push_jump(Instruction { s, t, ..Instruction::new(op) }, target.value);
    }

    /// d = `value`. A label's address always takes two instructions, since it is not known yet.
    pub fn load(&mut self, d: Register, value: Value<'a>) {
        match value.known() {
            Some(-0x8000..0x8000) => self.immediate(Op::Addiu, d, ZERO, Part::Low, value),
            Some(0x8000..0x1_0000) => self.immediate(Op::Ori, d, ZERO, Part::Low, value),
            Some(number) if self.spares_at && number & 0xffff == 0 => {
                self.immediate(Op::Lui, d, ZERO, Part::High, value);
            }
            _ => {
                let high = if self.spares_at { d } else { AT };
                self.immediate(Op::Lui, high, ZERO, Part::High, value);
                self.immediate(Op::Ori, d, high, Part::Low, value);
            }
        }
    }

    /// A register that holds the operand, which may be an immediate.
    pub fn in_register(&mut self, operand: &Operand<'a>) -> Register {
        if operand.shape == Shape::Register {
            return operand.register;
        }
        if operand.value.known() == Some(0) {
            return ZERO;
        }
        self.load(AT, operand.value);
        AT
    }

    /// d = s `op` x, in one instruction where x is a register or fits a field.
    pub fn compute(&mut self, op: Op, d: Register, s: Register, x: &Operand<'a>) {
        let (op, number) = match (op, x.value.known().filter(|_| x.shape != Shape::Register)) {
            (Op::Sub, Some(number @ -0x7fff..=0x8000)) => (Op::Add, Some(-number)),
            (Op::Subu, Some(number @ -0x7fff..=0x8000)) => (Op::Addu, Some(-number)),
            other => other,
        };
        let twins = TWINS.into_iter().find(|&(plain, twin)| op == plain || op == twin);
        match twins.zip(number) {
            Some(((_, twin), number)) if fits(twin, number) => {
                self.immediate(twin, d, s, Part::Low, Value::of(number));
            }
            _ => {
                let t = self.in_register(x);
                self.op(twins.map_or(op, |(plain, _)| plain), d, s, t);
            }
        }
    }

    /// d = s + `number`, wrapping.
    pub fn add(&mut self, d: Register, s: Register, number: Word) {
        self.immediate(Op::Addiu, d, s, Part::Low, Value::of(number));
    }

    /// Loads or stores `register` at the top of the stack.
    pub fn access_top(&mut self, op: Op, register: Register) {
        let mut instruction = Instruction { s: SP, ..Instruction::new(op) };
        *instruction.register(op.fields()[0]) = register;
        self.push(instruction);
    }

    /// d = whether s > x, where `op` is `slt` or `sltu`.
    pub fn greater(&mut self, op: Op, d: Register, s: Register, x: &Operand<'a>) {
        let t = self.in_register(x);
        self.op(op, d, t, s);
    }

    /// Turns 0 into 1, and 1 into 0.
    pub fn invert(&mut self, d: Register) {
        self.immediate(Op::Xori, d, d, Part::Low, Value::of(1));
    }

    /// d = whether d is 0.
    pub fn is_zero(&mut self, d: Register) {
        self.immediate(Op::Sltiu, d, d, Part::Low, Value::of(1));
    }

    /// A base register and an offset that reach `beyond` bytes past the operand's address.
    pub fn locate(&mut self, address: &Operand<'a>, beyond: Word) -> (Register, Value<'a>) {
        let (base, offset) = (address.register, address.value.plus(beyond));
        if matches!(offset.known(), Some(-0x8000..0x8000)) {
            return (base, offset);
        }
        self.immediate(Op::Lui, AT, ZERO, Part::HighRounded, offset);
        if base != ZERO {
            self.op(Op::Addu, AT, AT, base);
        }
        (AT, offset)
    }

    /// Loads or stores `register`, `beyond` bytes past the operand's address.
    pub fn access(&mut self, op: Op, register: Register, address: &Operand<'a>, beyond: Word) {
        let (s, offset) = self.locate(address, beyond);
        let mut instruction = Instruction { s, ..Instruction::new(op) };
        *instruction.register(op.fields()[0]) = register;
        self.push_with(instruction, Part::Low, offset);
    }

    /// d = the operand's address.
    pub fn load_address(&mut self, d: Register, address: &Operand<'a>) {
        match address.register {
            ZERO => self.load(d, address.value),
            base => self.compute(Op::Addu, d, base, address),
        }
    }

    /// A floating-point register = these bits.
    pub fn load_bits(&mut self, d: Register, bits: u32) {
        self.load(AT, Value::of(bits as Word));
        self.op(Op::Mtc1, d, ZERO, AT);
    }

    /// d = s rotated: shifted by `op`, with the bits that drop out shifted back in.
    pub fn rotate(&mut self, op: Op, d: Register, s: Register, amount: &Operand<'a>) {
        if self.spares_at && op == Op::Srl {
            return match amount.shape {
                Shape::Register => self.op(Op::Rotrv, d, amount.register, s),
                _ => self.shift(Op::Rotr, d, s, amount.value.number),
            };
        }
        let back = if op == Op::Sll { Op::Srl } else { Op::Sll };
        if amount.shape == Shape::Register {
            self.op(Op::Subu, AT, ZERO, amount.register);
            self.op(other_shift(back), AT, AT, s);
            self.op(other_shift(op), d, amount.register, s);
        } else {
            self.shift(back, AT, s, 32 - amount.value.number);
            self.shift(op, d, s, amount.value.number);
        }
        self.op(Op::Or, d, d, AT);
    }

    /// Rotates a register right by `amount` bits, from 1 to 31.
    pub fn rotate_right(&mut self, register: Register, amount: Word) {
        self.shift(Op::Sll, AT, register, 32 - amount);
        self.shift(Op::Srl, register, register, amount);
        self.op(Op::Or, register, register, AT);
    }
}

/// The same shift by a register instead of by a number, or the other way round.
pub fn other_shift(op: Op) -> Op {
    match op {
        Op::Sll => Op::Sllv,
        Op::Srl => Op::Srlv,
        Op::Sra => Op::Srav,
        Op::Sllv => Op::Sll,
        Op::Srlv => Op::Srl,
        _ => Op::Sra,
    }
}

fn fits(op: Op, number: Word) -> bool {
    match op.fields().contains(&Field::Signed) {
        true => i16::try_from(number).is_ok(),
        false => u16::try_from(number).is_ok(),
    }
}
