//! What the machines share on which every scalar is a word.

use convention::Integer;

use super::build::SUBTRACT;
use super::emitter::Emitter;
use crate::ir::{Operator, Relation, Sign, Value};

pub trait WordEmitter<'p>: Emitter<'p> {
    /// A word cut to a narrower integer, without the shifts that some machines must loop for.
    fn narrowed(&mut self, integer: Integer, value: &Value) -> Value {
        let layout = self.out().layout;
        let bits = layout.bits(integer.rank);
        if bits >= layout.word_bits {
            return value.clone();
        }
        let (cut, sign) =
            (value.clone().then(Operator::And, ((1 << bits) - 1).into()), 1 << (bits - 1));
        match integer.is_signed {
            true => cut.then(Operator::Xor, sign.into()).then(SUBTRACT, sign.into()),
            false => cut,
        }
    }

    /// Operands that a signed comparison orders as `sign` orders these. None if these will do.
    fn as_signed(
        &mut self,
        relation: Relation,
        sign: Sign,
        both: [&Value; 2],
    ) -> Option<[Value; 2]> {
        if sign == Sign::Signed || matches!(relation, Relation::Equal | Relation::NotEqual) {
            return None;
        }
        let top_bit = -1 << (self.out().layout.word_bits - 1);
        Some(both.map(|value| match value.constant() {
            Some(constant) => (constant ^ top_bit).into(),
            None => value.clone().then(Operator::Xor, top_bit.into()),
        }))
    }
}
