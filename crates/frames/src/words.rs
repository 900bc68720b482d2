//! Words whose type nobody has stated, read by their look and by the register that holds them.

use machine::convention::{Type, Value};
use machine::{Address, Register, Word};

use crate::state::{Contents, State};

/// A value of a function whose types nobody has stated: a word may be an address after all.
pub fn guessed(state: &State, value: Value) -> Value {
    match value {
        Value::Number(number) if state.looks_like_address(number as Word) => {
            Value::Address { address: number as Address, in_hex: true, name: None }
        }
        _ => value,
    }
}

/// `word` as `register` is read. If it is the low half of a double, `high` gives the other.
pub fn show_in(
    state: &State,
    register: Register,
    word: Word,
    high: impl Fn(Register) -> Word,
) -> String {
    let platform = state.convention.platform;
    let (is_low, is_high) = (platform.pairs.contains(register), platform.is_high_half(register));
    if is_low && holds_double(state, register) {
        let bits = u64::from(high(register.next()) as u32) << 32 | u64::from(word as u32);
        platform.layout.scalar(&Type::Double, bits).brief()
    } else if whole(state, register) != register {
        format!("{:#010x}", word as u32)
    } else if is_low || is_high {
        // A small integer on its way to a conversion is no tiny float.
        let float = f32::from_bits(word as u32);
        if float.is_normal() || word == 0 { Value::Float(float).brief() } else { word.to_string() }
    } else {
        state.show_word(word)
    }
}

/// The register that `register` is part of, if it is the high half of a double.
pub fn whole(state: &State, register: Register) -> Register {
    let low = Register(register.0.saturating_sub(1));
    let is_half = state.convention.platform.is_high_half(register) && holds_double(state, low);
    if is_half { low } else { register }
}

/// One statement writes both halves of a double. A machine with wide registers sets every bit of
/// the high half for a float.
fn holds_double(state: &State, register: Register) -> bool {
    let (low, high) = (state.registers[register], state.registers[register.next()]);
    let span = |contents: Contents| state.outline.listing().span(contents.written.address);
    low.writer != 0 && high.writer != 0 && high.value != -1 && span(low) == span(high)
}
