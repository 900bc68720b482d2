//! The table in which a backend lists its sequences of instructions, and their numbering.

/// The most instructions in a sequence.
pub const LONGEST: usize = 32;

/// A pattern gives the choices for each of its positions, and stands for every combination.
pub type Pattern<T> = &'static [&'static [T]];

/// Earlier patterns are preferred.
pub struct Patterns<T: 'static>(pub &'static [Pattern<T>]);

/// One combination. Its first member stands in for those that it lacks.
pub(crate) struct Sequence<T> {
    pub members: [T; LONGEST],
    pub length: usize,
}

impl<T: Copy> Patterns<T> {
    /// How many sequences there are.
    pub(crate) const fn count(&self) -> usize {
        match self.0 {
            [] => 0,
            [first, rest @ ..] => combinations(first) + Patterns(rest).count(),
        }
    }

    /// Sequences are numbered pattern by pattern, with the last position changing fastest.
    pub(crate) const fn sequence(&self, mut number: usize) -> Sequence<T> {
        let mut row = 0;
        while number >= combinations(self.0[row]) {
            number -= combinations(self.0[row]);
            row += 1;
        }
        let pattern = self.0[row];
        let (mut members, mut position) = ([pattern[0][0]; LONGEST], pattern.len());
        while position > 0 {
            position -= 1;
            members[position] = pattern[position][number % pattern[position].len()];
            number /= pattern[position].len();
        }
        Sequence { members, length: pattern.len() }
    }

    /// The number of the first sequence whose members fit the start of `code`.
    pub(crate) fn find<I>(&self, code: &[I], fits: impl Fn(T, &I) -> bool) -> Option<usize> {
        let number_within = |pattern: Pattern<T>| {
            let mut number = 0;
            for (choices, instruction) in pattern.iter().zip(code.get(..pattern.len())?) {
                let choice = choices.iter().position(|&choice| fits(choice, instruction))?;
                number = number * choices.len() + choice;
            }
            Some(number)
        };
        let mut earlier = 0;
        for &pattern in self.0 {
            if let Some(number) = number_within(pattern) {
                return Some(earlier + number);
            }
            earlier += combinations(pattern);
        }
        None
    }
}

const fn combinations<T>(mut pattern: &[&[T]]) -> usize {
    let mut product = 1;
    while let [choices, later @ ..] = pattern {
        (product, pattern) = (product * choices.len(), later);
    }
    product
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATTERNS: Patterns<u8> = Patterns(&[&[b"ab", b"xyz"], &[b"abc"]]);

    #[rstest::rstest]
    #[case("axe", "ax")]
    #[case("bz", "bz")]
    #[case("b", "b")]
    #[case("cx", "c")]
    fn a_number_stands_for_the_sequence_that_was_found(#[case] code: &str, #[case] found: &str) {
        let number = PATTERNS.find(code.as_bytes(), |a, &b| a == b).unwrap();
        let Sequence { members, length } = PATTERNS.sequence(number);
        assert_eq!(&members[..length], found.as_bytes());
        assert!(number < PATTERNS.count());
    }
}
