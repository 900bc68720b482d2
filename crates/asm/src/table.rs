//! The form of a machine's table of instructions.

/// Makes the enum `Op` from rows of an effect, a variant, a mnemonic, the operands and the fixed
/// bits. Each operand is a `Field`, whose `mask` gives the bits that it takes. Where several rows
/// match a word the first counts, and the last must match every word.
#[macro_export]
macro_rules! instructions {
    ($($(#[$effect:meta])* $op:ident $name:literal [$($field:ident),*] $bits:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
        #[repr(u8)]
        pub enum Op {
            $($(#[$effect])* #[strum(serialize = $name)] $op,)*
        }

        impl Op {
            /// Its operands, in the order in which they are written.
            #[inline]
            pub const fn fields(self) -> &'static [Field] {
                match self {
                    $(Op::$op => &[$(Field::$field),*],)*
                }
            }

            /// Its word, with every operand 0.
            pub const fn bits(self) -> u32 {
                match self {
                    $(Op::$op => const { $bits },)*
                }
            }

            /// The bits of its word that the operands take.
            pub const fn mask(self) -> u32 {
                match self {
                    $(Op::$op => const { 0 $(| Field::$field.mask())* },)*
                }
            }

            pub fn of_word(word: u32) -> Self {
                const ROWS: &[(u32, u32, Op)] = &[$((!Op::$op.mask(), Op::$op.bits(), Op::$op)),*];
                let row = ROWS.iter().find(|&&(fixed, bits, _)| word & fixed == bits);
                row.expect("the last row matches every word").2
            }
        }
    };
}
