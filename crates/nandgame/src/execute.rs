//! What each instruction does, and the events that it gives. Every way of running uses this.

use machine::fusion::Went;
use machine::{Observer, Place, Register, Word};

use crate::convention::{A, ARGS, D, LOCALS, RETVAL, SP};
use crate::instruction::{Calculation, Computation, Destinations, Instruction, Jump};
use crate::ports;

pub const RAM_WORDS: usize = 1 << 16;
pub type Ram = [u16; RAM_WORDS];

/// The RAM words that the macros use as registers.
pub const SP_CELL: u16 = 0;
pub const ARGS_CELL: u16 = 1;
pub const LOCALS_CELL: u16 = 2;
pub const RETVAL_CELL: u16 = 6;
/// Where `CALL_POINTER` keeps its target.
pub const TARGET_CELL: u16 = 13;

/// Which RAM word a register is, unless it is A or D.
#[inline]
pub fn cell_of(register: Register) -> Option<u16> {
    match register {
        SP => Some(SP_CELL),
        ARGS => Some(ARGS_CELL),
        LOCALS => Some(LOCALS_CELL),
        RETVAL => Some(RETVAL_CELL),
        _ => None,
    }
}

#[inline(always)]
fn place_of(address: u16) -> Place {
    match address {
        SP_CELL => Place::Register(SP),
        ARGS_CELL => Place::Register(ARGS),
        LOCALS_CELL => Place::Register(LOCALS),
        RETVAL_CELL => Place::Register(RETVAL),
        _ => Place::Memory(address.into()),
    }
}

#[inline(always)]
pub fn signed(word: u16) -> Word {
    word.cast_signed().into()
}

/// The processor and its RAM, while it runs.
pub struct Core<'a> {
    pub a: u16,
    pub d: u16,
    pub ram: &'a mut Ram,
}

/// What lies outside the core. A refusal leaves the core as it was before the instruction.
pub trait Bus {
    type Refusal;

    fn input(&mut self, port: u16) -> Result<u16, Self::Refusal>;

    fn output<O: Observer + ?Sized>(
        &mut self,
        port: u16,
        value: u16,
        ram: &mut Ram,
        observer: &mut O,
    ) -> Result<(), Self::Refusal>;

    fn allow_jump(&self, target: u16) -> Result<(), Self::Refusal>;
}

impl Calculation {
    #[inline(always)]
    pub fn of(self, d: u16, a: u16) -> u16 {
        match self {
            Self::Zero => 0,
            Self::One => 1,
            Self::MinusOne => u16::MAX,
            Self::D => d,
            Self::A => a,
            Self::MinusD => d.wrapping_neg(),
            Self::MinusA => a.wrapping_neg(),
            Self::NotD => !d,
            Self::NotA => !a,
            Self::DPlusOne => d.wrapping_add(1),
            Self::APlusOne => a.wrapping_add(1),
            Self::DMinusOne => d.wrapping_sub(1),
            Self::AMinusOne => a.wrapping_sub(1),
            Self::DPlusA => d.wrapping_add(a),
            Self::DMinusA => d.wrapping_sub(a),
            Self::AMinusD => a.wrapping_sub(d),
            Self::DAndA => d & a,
            Self::DOrA => d | a,
            Self::DXorA => d ^ a,
        }
    }
}

impl Computation {
    #[inline(always)]
    pub fn jumps_on(self, result: u16) -> bool {
        let result = result.cast_signed();
        match self.jump {
            None => false,
            Some(Jump::Jgt) => result > 0,
            Some(Jump::Jeq) => result == 0,
            Some(Jump::Jge) => result >= 0,
            Some(Jump::Jlt) => result < 0,
            Some(Jump::Jne) => result != 0,
            Some(Jump::Jle) => result <= 0,
            Some(Jump::Jmp) => true,
        }
    }
}

impl Core<'_> {
    /// Runs one instruction. If it is the jump of a return, its target counts as no use of A.
    #[inline(always)]
    pub fn execute<B: Bus, O: Observer + ?Sized>(
        &mut self,
        instruction: Instruction,
        is_return: bool,
        bus: &mut B,
        observer: &mut O,
    ) -> Result<Went, B::Refusal> {
        let computation = match instruction {
            Instruction::Compute(computation) => computation,
            Instruction::Constant(value) => {
                self.a = value;
                observer.write(Place::Register(A), value.into());
                return Ok(Went::On);
            }
        };
        let Computation { destinations, calculation, reads_memory, jump } = computation;
        // `*A` and the jump go by the A from before the instruction, even if it writes A.
        let address = self.a;
        let writes_memory = destinations.include(Destinations::MEMORY);
        let is_input = reads_memory && ports::is_input(address);
        let is_output = writes_memory && ports::is_output(address);

        if reads_memory || writes_memory || (jump.is_some() && !is_return) {
            observer.uses(Place::Register(A));
        }
        let operand = if is_input { bus.input(address)? } else { self.operand(computation) };
        let result = calculation.of(self.d, operand);
        let operand_place = if reads_memory { place_of(address) } else { Place::Register(A) };
        let copied = match calculation {
            Calculation::D => Some(Place::Register(D)),
            Calculation::A if !is_input => Some(operand_place),
            _ => None,
        };
        let moves_stack = writes_memory && address == SP_CELL;
        let is_tested = !matches!(jump, None | Some(Jump::Jmp));
        let is_computed = copied.is_none() && destinations != Destinations::NONE;
        if is_computed || is_tested || is_output || moves_stack {
            if calculation.takes_d() {
                observer.uses(Place::Register(D));
            }
            if calculation.takes_a() && !is_input {
                observer.uses(operand_place);
            }
        }

        let jumps = computation.jumps_on(result);
        if jumps {
            bus.allow_jump(address)?;
        }
        if is_output {
            bus.output(address, result, self.ram, observer)?;
        }
        if writes_memory {
            self.ram[usize::from(address)] = result;
            tell(observer, copied.filter(|_| !moves_stack), place_of(address), result);
        }
        if destinations.include(Destinations::D) {
            self.d = result;
            tell(observer, copied, Place::Register(D), result);
        }
        if destinations.include(Destinations::A) {
            self.a = result;
            tell(observer, copied, Place::Register(A), result);
        }
        Ok(if jumps { Went::To(address.into()) } else { Went::On })
    }

    /// What `A` stands for in a calculation.
    #[inline(always)]
    fn operand(&self, computation: Computation) -> u16 {
        if computation.reads_memory { self.cell(self.a) } else { self.a }
    }

    #[inline(always)]
    pub fn cell(&self, address: u16) -> u16 {
        self.ram[usize::from(address)]
    }

    #[inline]
    pub fn would_jump(&self, instruction: Instruction) -> bool {
        let Instruction::Compute(computation) = instruction else { return false };
        computation.jumps_on(computation.calculation.of(self.d, self.operand(computation)))
    }
}

#[inline(always)]
fn tell<O: Observer + ?Sized>(observer: &mut O, copied: Option<Place>, to: Place, value: u16) {
    match copied {
        Some(from) => observer.copy(from, to, signed(value)),
        None => observer.write(to, signed(value)),
    }
}
