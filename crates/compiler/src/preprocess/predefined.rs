//! The macros that need no header. Those that describe the types have gcc's names: an `#if` would
//! take a missing one for 0, and choose the wrong branch without a word.

use convention::Layout;

type Definition = (&'static str, &'static str);

const EVERYWHERE: &[Definition] = &[
    ("__STDC__", "1"),
    ("__STDC_HOSTED__", "1"),
    ("__STDC_VERSION__", "199901"),
    ("__CALLFRAME__", "1"),
    ("__attribute", "__attribute__"),
    // Fixed, so that a program always compiles to the same code.
    ("__DATE__", "\"Jan  1 1970\""),
    ("__TIME__", "\"00:00:00\""),
    ("__TIMESTAMP__", "\"Thu Jan  1 00:00:00 1970\""),
    ("__CHAR_BIT__", "8"),
    ("__SCHAR_MAX__", "127"),
    ("__SHRT_MAX__", "32767"),
    ("__LONG_MAX__", "2147483647L"),
    ("__LONG_LONG_MAX__", "9223372036854775807LL"),
    ("__INT32_MAX__", "2147483647"),
    ("__INT64_MAX__", "9223372036854775807LL"),
    ("__FLT_MIN__", "0x1p-126f"),
    ("__FLT_MAX__", "0x1.fffffep127f"),
    ("__DBL_MIN__", "0x1p-1022"),
    ("__DBL_MAX__", "0x1.fffffffffffffp1023"),
    ("__SIZE_TYPE__", "unsigned"),
    ("__PTRDIFF_TYPE__", "int"),
    ("__INTPTR_TYPE__", "int"),
    ("__UINTPTR_TYPE__", "unsigned"),
    ("__ORDER_LITTLE_ENDIAN__", "1234"),
    ("__ORDER_BIG_ENDIAN__", "4321"),
    ("__BYTE_ORDER__", "1234"),
    ("__SIZEOF_SHORT__", "2"),
    ("__SIZEOF_LONG__", "4"),
    ("__SIZEOF_LONG_LONG__", "8"),
];

const WORDS_OF_16: &[Definition] = &[
    ("__WORD_BITS__", "16"),
    ("__INT_MAX__", "32767"),
    ("__SIZEOF_INT__", "2"),
    ("__SIZEOF_POINTER__", "2"),
];

const WORDS_OF_32: &[Definition] = &[
    ("__WORD_BITS__", "32"),
    ("__INT_MAX__", "2147483647"),
    ("__SIZEOF_INT__", "4"),
    ("__SIZEOF_POINTER__", "4"),
];

const WITH_BYTES: &[Definition] = &[("__BYTE_ADDRESSED__", "1"), ("__ILP32__", "1")];

pub fn predefined(layout: Layout) -> impl Iterator<Item = &'static Definition> {
    let words = if layout.word_bits == 16 { WORDS_OF_16 } else { WORDS_OF_32 };
    let bytes = if layout.has_bytes { WITH_BYTES } else { &[] };
    [EVERYWHERE, words, bytes].into_iter().flatten()
}
