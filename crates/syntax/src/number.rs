//! Integer literals.

/// A decimal or `0x` integer with an optional sign; `010` is ten. One too large for `i64` gives
/// that type's nearest value, so that the caller's range check reports it.
pub fn parse_integer(text: &str) -> Option<i64> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        _ => (10, unsigned),
    };
    let magnitude = digits.chars().try_fold(0_i64, |value, digit| {
        Some(value.saturating_mul(radix.into()).saturating_add(digit.to_digit(radix)?.into()))
    })?;
    (!digits.is_empty()).then_some(if text.starts_with('-') { -magnitude } else { magnitude })
}

#[cfg(test)]
mod tests {
    #[rstest::rstest]
    #[case("010", Some(10))]
    #[case("-0x1F", Some(-31))]
    #[case("+7", Some(7))]
    #[case("99999999999999999999", Some(i64::MAX))]
    #[case("-", None)]
    #[case("0x", None)]
    #[case("--1", None)]
    #[case("7x", None)]
    fn literals(#[case] text: &str, #[case] value: Option<i64>) {
        assert_eq!(super::parse_integer(text), value);
    }
}
