//! The fast path of an unobserved run: common sequences of instructions take one dispatch.
//!
//! Each sequence is compiled from [`Core::execute`] with constant opcodes. At anything unusual,
//! such as a trap or output, it stops before that instruction and leaves it to the plain loop.

use machine::{Host, Patterns, Unobserved, Word};
use seq_macro::seq;

use crate::cpu::State;
use crate::execute::Core;
use crate::instruction::Instruction;
use crate::instruction::Opcode::{self, *};

const VARIABLE: &[Opcode] = &[GetScope, PushStack];
const OPERAND: &[Opcode] = &[PutStack, GetScope];
const STEP: &[Opcode] = &[Add, Subtract];
const ARITHMETIC: &[Opcode] = &[Add, Subtract, Multiply, Divide, Modulus];
const COMPARISON: &[Opcode] = &[Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual];
const BRANCH: &[Opcode] = &[IfnGoto, IfGoto];
const ASSIGNMENT: &[Opcode] = &[SetScope, PopStack];

/// Only the last member of a sequence may jump.
const PATTERNS: Patterns<Opcode> = Patterns(&[
    &[&[GetScope], &[PutStack], STEP, &[Scope], &[Call]],
    &[VARIABLE, OPERAND, COMPARISON, BRANCH],
    &[VARIABLE, OPERAND, STEP, ASSIGNMENT],
    &[VARIABLE, OPERAND, ARITHMETIC],
    &[OPERAND, COMPARISON, BRANCH],
    &[&[PutStack], &[Multiply], STEP],
    &[&[PutStack, GetScope, AddStack], &[Scope], &[Call]],
    &[&[Scope], &[Call]],
    &[&[PutStack, GetScope, Add, Subtract, Multiply], &[Return, SetScope, PopStack]],
    &[&[PutStack, GetScope, PushStack], ARITHMETIC],
    &[&[PutStack, GetScope, PushStack], &[PutStack, GetScope, PushStack]],
    &[&[GetScope, Add, Subtract], &[Load, Store]],
    &[COMPARISON, BRANCH],
    &[&[GetScope, PushStack, Load], BRANCH],
    &[ASSIGNMENT, &[Goto]],
    &[&[PutStack, GetStack, SetStack, ClearStack, AddStack, PutMem, PushStack, PopStack]],
    &[&[Scope, GetScope, SetScope, PutScope, ScopeAddr, Load, Store]],
    &[&[Goto, IfGoto, IfnGoto, Call, Return]],
    &[ARITHMETIC],
    &[COMPARISON],
]);
const LONGEST: u64 = 5;
const NO_SEQUENCE: u8 = u8::MAX;
const _: () = assert!(PATTERNS.count() <= NO_SEQUENCE as usize);

pub struct Fused {
    sequence: u8,
    /// Those of all its members, in order.
    operands: [Word; 7],
}

pub fn fuse(code: &[Instruction]) -> Vec<Fused> {
    let starting_at = |start| {
        let code = &code[start..];
        let (sequence, length) = PATTERNS
            .find(code, |opcode, instruction: &Instruction| instruction.opcode == opcode)
            .unwrap_or((NO_SEQUENCE.into(), 0));
        let mut operands = code[..length].iter().flat_map(Instruction::used_operands);
        let operands = std::array::from_fn(|_| operands.next().copied().unwrap_or(0));
        Fused { sequence: sequence as u8, operands }
    };
    (0..code.len()).map(starting_at).collect()
}

/// Runs at most `budget` instructions, and says how many.
#[inline(never)]
pub fn run(code: &[Fused], state: &mut State, host: &mut dyn Host, budget: u64) -> u64 {
    let mut observer = Unobserved;
    let mut core = Core::new(state, code.len(), host, &mut observer);
    let mut left = budget;
    while left >= LONGEST
        && let Some(fused) = code.get(core.registers.pc)
    {
        let completed = seq!(N in 0..=255 {
            match fused.sequence {
                #(N => sequence::<N>(&mut core, fused, &mut left),)*
            }
        });
        if !completed {
            std::hint::cold_path();
            break;
        }
    }
    state.registers = core.registers;
    budget - left
}

/// Everything about a member is a `const`, so that the compiler copies only its arm of `execute`.
/// With `inline(always)` it would be inlined before it is simplified, and take a minute to build.
#[inline]
fn sequence<const N: usize>(core: &mut Core<Unobserved>, fused: &Fused, left: &mut u64) -> bool {
    seq!(POSITION in 0..5 {
        if const { PATTERNS.member(N, POSITION).is_some() } {
            let at = const { first_operand(N, POSITION) };
            let operands = [fused.operands[at], fused.operands[at + 1]];
            if core.execute(const { member(N, POSITION) }, operands).is_err() {
                return false;
            }
            *left -= 1;
        }
    });
    N < const { PATTERNS.count() }
}

const fn member(sequence: usize, position: usize) -> Opcode {
    match PATTERNS.member(sequence, position) {
        Some(opcode) => opcode,
        None => End,
    }
}

const fn first_operand(sequence: usize, position: usize) -> usize {
    match position.checked_sub(1) {
        Some(before) => first_operand(sequence, before) + member(sequence, before).operands().len(),
        None => 0,
    }
}
