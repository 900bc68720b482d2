//! What is refused, what is warned of, and how.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use rstest::rstest;

use crate::{CONVENTIONS, assert_one_error, in_main, try_compile, try_compile_all};

#[rstest]
#[case("long double y = 1;", "`long double`")]
#[case("x = 1.5L;", "`long double`")]
#[case("_Complex float z;", "complex numbers")]
#[case("asm(\"nop\");", "inline assembly")]
#[case("int pää = 1;", "letters outside ASCII")]
#[case("int g(void) { return 1; }", "nested functions")]
#[case("struct __attribute__((packed)) q { char c; int i; };", "packed structs")]
#[case("x = ({ return 1; 2; });", "jumping into or out of")]
#[case("x = x ?: 1;", "`?:` with nothing between")]
#[case("goto *p;", "a computed `goto`")]
#[case("here: p = &&here;", "a computed `goto`")]
#[case("\n#include <windows.h>\n", "DOS and Windows")]
#[case("p = x ? alloca(4) : 0;", "`alloca` inside")]
#[case("\n#include <setjmp.h>\n", "`setjmp`")]
#[case("\n#include <pthread.h>\n", "threads")]
fn what_is_left_out_is_named(#[case] statements: &str, #[case] feature: &str) {
    assert_one_error(&in_main(statements), "mips-o32", &format!("does not support {feature}"));
}

#[rstest]
#[case("x = 1\nx = 2;", "2: a `;` is missing")]
#[case("x = (1 + ;", "expected an expression, found `;`")]
#[case("if (x { x = 1; }", "expected `)`")]
#[case("if (x) {", "has no `}`")]
#[case("if (x); x++; else x--;", "`else` has no `if`")]
#[case("x = y + 1; y++;", "unknown variable `y`")]
#[case("itn y = 1; x = y;", "unknown type `itn`")]
#[case("x = 09;", "is not a number")]
#[case("x = 99999999999999999999999;", "does not fit in 64 bits")]
#[case("x = '';", "no character between")]
#[case("x = 5 – 1;", "en dash")]
#[case("x = 1; /* open", "comment never ends")]
#[case("puts(\"open);", "string never ends")]
#[case("int y; int y;", "`y` is defined twice")]
#[case("register int r; p = &r;", "a `register` variable has no address")]
#[case("register struct s r; p = &r.count;", "a `register` variable has no address")]
#[case("enum colour c;", "there is no enum `colour`")]
#[case("struct { int b : 3; } t; x = sizeof t.b;", "a bit-field has no size")]
#[case("union { int n; int rest[]; } u;", "lacks a length")]
#[case("x = f(1, 2);", "`f` takes 1 argument, but this call has 2")]
#[case("x = v();", "its call has no value")]
#[case("x(1);", "not a function")]
#[case("int g(void); g();", "neither the program nor the C library defines it")]
#[case("int f(int *n);", "which differs from `int (int)`")]
#[case("p = p + p;", "cannot combine")]
#[case("x = 1.5 % 2;", "cannot combine `double` and `int`")]
#[case("x[0] = 1;", "cannot be indexed")]
#[case("x = a[1.0];", "an index must be an integer")]
#[case("x + 1 = 2;", "a variable is needed")]
#[case("a = p;", "as a whole")]
#[case("const int y = 1; y++;", "`const`, so it cannot be changed")]
#[case("const int *q = p; *q = 1;", "`const`, so it cannot be changed")]
#[case("p = 1.5;", "`int *` is needed here")]
#[case("x = s;", "`int` is needed here")]
#[case("if (s) x++;", "neither true nor false")]
#[case("x = s == s;", "cannot combine")]
#[case("s->count = 1;", "needs `.`, not `->`")]
#[case("(&s).count = 1;", "needs `->`, not `.`")]
#[case("s.cuont = 1;", "has no field `cuont`")]
#[case("struct t y;", "not defined yet")]
#[case("struct t { struct t inner; };", "not defined yet")]
#[case("struct t { int i, i; };", "`i` is defined twice")]
#[case("union s y;", "belongs to `struct s`")]
#[case("struct { int b : 3; } y; p = &y.b;", "has no address")]
#[case("void y;", "cannot be `void`")]
#[case("int b[-1];", "negative length")]
#[case("int b[2][];", "lacks a length")]
#[case("int b[x] = {1};", "its length is not a constant")]
#[case("int b[2] = {[2] = 1};", "has no element 2")]
#[case("static int y = x;", "must be a constant")]
#[case("break;", "not inside a loop")]
#[case("switch (x) { case 1: continue; }", "not inside a loop")]
#[case("case 1: x++;", "not inside a `switch`")]
#[case("switch (x) { case 1: case 2 - 1:; }", "two cases for 1")]
#[case("switch (x) { default: default:; }", "has a `default` already")]
#[case("switch (x) { case x:; }", "must be a constant")]
#[case("goto end;", "unknown label `end`")]
#[case("end: end:;", "defined twice")]
#[case("goto end; int b[x]; end:;", "jumps past")]
#[case("for (x = 0, x < 3, x++) v();", "must have `;` between them")]
#[case("for (int g(void);;) {}", "only ordinary variables")]
fn one_mistake_gives_one_error(#[case] statements: &str, #[case] message: &str) {
    assert_one_error(&in_main(statements), "mips-o32", message);
}

#[rstest]
#[case("int f(int a, int a);", "`a` is defined twice")]
#[case("int f(int a, b) { return a; }", "this parameter has no type")]
#[case("int f(int a) { int a; return a; }", "`a` is defined twice")]
#[case("int f; int f(void);", "both as a function and as a variable")]
#[case("int x = 1; int x = 2;", "`x` is defined twice")]
#[case("int x; static int x;", "`static` in only one")]
#[case("typedef int t; int t;", "`t` is defined twice")]
#[case("struct s { int x; }\nint f(void) { return 0; }", "1: a `;` is missing")]
#[case("int f(void);\n{ return 0; }", "this block is outside every function")]
#[case("restrict int *p;", "only a pointer can be `restrict`")]
#[case("struct t { inline int y; };", "a field cannot be `inline`")]
#[case("int f(const void);", "a parameter cannot be `void`")]
#[case("int f(int a[static]);", "expected an expression")]
#[case("int a[const 3];", "only a parameter can have this")]
#[case("int a[*];", "only a parameter can have this")]
#[case("int f(); int f(char c) { return c; }", "each of its declarations must list")]
#[case("int f(int, ...); int f();", "each of its declarations must list")]
#[case("int f(a) { return a; } int f(int a, int b);", "each of its declarations must list")]
#[case("int f(void)[3];", "cannot return an array")]
#[case("int n = 3; int a[n];", "must be a constant")]
#[case("_Static_assert(sizeof(int) == 2, \"narrow\");", "fails: narrow")]
#[case("#include <stdoi.h>", "there is no header `<stdoi.h>`")]
#[case("#include \"mine.h\"", "cannot find the file `mine.h`")]
#[case("#inclde <stdio.h>", "unknown directive")]
#[case("#ifdef X", "no `#endif`")]
#[case("#if 1\n#else\n#else\n#endif", "3: `#else` cannot follow")]
#[case("#if 1 / 0\n#endif", "divides by zero")]
#[case("#error not yet", "#error not yet")]
#[case("#define F(a) #b", "a parameter must follow this `#`")]
#[case("#define F(a, b) a\nint x = F(1);", "2: the macro `F` takes 2 arguments")]
#[case("#define F(a, a) a", "different names")]
#[case("#define F(a) a ## +\nint x = F(1);", "cannot make one token")]
fn one_mistake_outside_functions_gives_one_error(#[case] text: &str, #[case] message: &str) {
    assert_one_error(text, "mips-o32", message);
}

#[rstest]
#[case("int x = 1;", "int x;", "defined in two files")]
#[case("void f(void) {}", "void f(void) {}", "defined in two files")]
#[case(
    "int f(int a, int b) { return a; }",
    "int f(int a); int g(void) { return f(1); }",
    "but it is defined as"
)]
fn files_must_agree(#[case] one: &str, #[case] other: &str, #[case] message: &str) {
    for files in [[one, other], [other, one]] {
        let errors = try_compile_all(&files, "ttk91").unwrap_err();
        assert!(matches!(&errors[..], [only] if only.contains(message)), "{errors:?}");
    }
}

#[test]
fn every_error_is_reported_in_one_run() {
    let errors = try_compile(&in_main("x = ;\nx = y;\nbreak;"), "scope").unwrap_err();
    assert_eq!(errors.iter().map(|error| &error[..1]).collect::<Vec<_>>(), ["2", "3", "4"]);
}

#[rstest]
#[case("void main(void) {}", "should return `int`")]
#[case("main() {}", "taken as `int`")]
#[case("int main() { putchar(10); }", "called before it is declared")]
#[case("int main() { f(1.5); } void f(double d) {}", "called before it is declared")]
#[case("void f() {} int main() { f(1); }", "takes 0 arguments")]
#[case("int main() { return; }", "must return `int`")]
#[case("int main() { int x, *p = &x; x = p; }", "but `int` is needed")]
#[case("int main() { int x; char *p = &x; }", "but `char *` is needed")]
#[case("int main() { int b[1] = {1, 2}; }", "too many values")]
#[case("int main() { return 2147483647 + 1; }", "wraps around")]
#[case("int main() { int x; if (x = 1) x++; }", "assigns a constant")]
#[case("int *f(void) { int x; return &x; } int main() {}", "address of a local")]
#[case("int main(int n, char **a) { return a[0] == \"x\"; }", "addresses of strings")]
#[case("#include <stdio.h>\nint main() { int x = 0; scanf(\"%d\", x); }", "`%d` needs `int *`")]
#[case("#include <stdio.h>\nint main() { printf(\"%5.1f\", 1); }", "`%5.1f` needs `double`")]
#[case("#include <stdio.h>\nint main() { printf(\"%d%% %s\", 1); }", "`%s` has no argument")]
fn what_gcc_lets_pass_is_a_warning(#[case] text: &str, #[case] message: &str) {
    let warnings = try_compile(text, "mips-o32").unwrap().warnings;
    assert!(matches!(&warnings[..], [only] if only.message.contains(message)), "{warnings:?}");
}

#[rstest]
#[case("int f(int n) { if (n) return 1; }", 1)]
#[case("int f(int n) { while (1) if (n) break; }", 1)]
#[case("int f(int n) { goto b; a: goto end; b: if (n) goto a; return 1; end:; }", 1)]
#[case("int f(int n) { switch (n) { case 1: return 1; } }", 1)]
#[case("int f(int n) { switch (n) { case 1: default: return 1; } }", 0)]
#[case("int f(int n) { if (n) return 1; else return 2; }", 0)]
#[case("int f(int n) { while (1) if (n--) return 1; }", 0)]
#[case("int f(int n) { do return 1; while (n); }", 0)]
#[case("void exit(int); int f(int n) { exit(n); }", 0)]
#[case("void f(void) {}", 0)]
fn a_path_without_a_return_is_warned_of(#[case] function: &str, #[case] warnings: usize) {
    let compiled = try_compile(&format!("{function} int main() {{}}"), "scope").unwrap();
    assert_eq!(compiled.warnings.len(), warnings);
}

#[rstest]
fn a_file_without_main_compiles_with_a_warning(
    #[values("", "int f(void) { return 1; }")] text: &str,
) {
    for convention in CONVENTIONS {
        assert!(try_compile(text, convention).unwrap().warnings[0].message.contains("no `main`"));
    }
}

const SOUND: &str = "\n#define M( y ) ( y + 1 ) \n typedef struct s { char c [ 2 ] ; unsigned b : 3 ; struct s * n ; } T ;
    enum { E = 2 } ; static int a [ 3 ] = { 1 , [ E ] = 2 } , * p = a + 1 ; T t = { \"a\" , . n = & t } ;
    T g ( T u , ... ) { return u ; } int f ( int n , int * q ) { return n ? q [ n -- ] : 0 ; }
    int main ( ) { int x = 1 , ( * h ) ( int , int * ) = f , w [ x ] [ E ] ; T u = g ( t , x ) ;
    for ( ; x < 3 && ! * p ; x ++ ) if ( x ) a [ x ] += h ( M ( x ) , & x ) ;
    else do x = - x / ( short ) ( sizeof w / sizeof * w ) ; while ( 0 ) ;
    l : switch ( u . b ++ ) { case E : u = * u . n ; break ; default : goto l ; } }";

#[test]
fn the_program_that_is_damaged_is_sound() {
    for convention in CONVENTIONS {
        assert_eq!(try_compile(SOUND, convention).unwrap().warnings, []);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2_000, rng_seed: RngSeed::Fixed(5), ..ProptestConfig::default() })]

    #[test]
    fn damaged_programs_compile_or_get_a_placed_error(
        edits in prop::collection::vec((any::<Index>(), any::<Index>()), 1..3),
        convention in select(&CONVENTIONS[..]),
    ) {
        let mut words: Vec<_> = SOUND.split(' ').filter(|word| !word.is_empty()).collect();
        let strays = [
            "", "\n#define", "\n#if", "\n", "\"", "'", "/*", "\\", "ä", "2147483647", "void", "NULL",
            "scanf", "double", "long long", "1.5", "union", "const", "extern", "##",
        ];
        let spare = [&words[..], &strays].concat();
        for (place, word) in edits {
            *place.get_mut(&mut words) = *word.get(&spare);
        }
        match try_compile(&words.join(" "), convention) {
            Ok(compiled) => prop_assert_eq!(compiled.lines.len(), compiled.assembly.lines().count()),
            Err(errors) => prop_assert!(!errors.is_empty()),
        }
    }
}
