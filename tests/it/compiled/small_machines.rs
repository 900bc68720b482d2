//! C on the machines where every scalar takes a word: it prints what gcc's program does, or sits out.

use rstest::rstest;

use crate::command::{FAULT, LIMIT, REJECTED, Sandbox};

const SMALL: [&str; 3] = ["ttk91", "scope", "nandgame"];

const PRELUDE: &str = r#"
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define SHOW(value) printf("%d ", (int)(value))
int x = 0x1234, list[3] = {1, 2, 3};
"#;

fn sandbox(above: &str, body: &str) -> Sandbox {
    Sandbox::new().with("a.c", format!("{PRELUDE}{above}\nint main(void) {{ {body} }}\n"))
}

#[rstest]
#[case::cast("", "SHOW(((char *)&x)[1]);", "18")]
#[case::variable("", "void *v = &x; unsigned char *p = v; SHOW(p[1]);", "18")]
#[case::result("void *get(void) { return &x; }", "char *p = get(); SHOW(p[1]);", "18")]
#[case::field("struct box { void *in; } b = {&x};", "char *p = (&b)->in; SHOW(p[1]);", "18")]
#[case::element("void *all[] = {&x};", "void **p = all; SHOW(((char *)*p)[1]);", "18")]
#[case::pointer_to_function(
    "int second(void *p) { return ((char *)p)[1]; }",
    "int (*f)(void *) = second; SHOW(f(&x));",
    "18"
)]
#[case::unnamed_argument(
    "int second(int n, ...) { va_list l; va_start(l, n); return va_arg(l, char *)[1]; }",
    "SHOW(second(1, (void *)&x));",
    "18"
)]
#[case::comparison_of_qsort(
    "int by(const void *a, const void *b) { return ((char *)a)[1] - ((char *)b)[1]; }",
    "int two[] = {256, 2}; qsort(two, 2, sizeof x, by); SHOW(two[0]);",
    "2"
)]
#[case::heap("", "void *m = malloc(sizeof x); *(int *)m = x; SHOW(((char *)m)[1]);", "18")]
#[case::struct_as_bytes("struct { short a, b; } s = {1, 2};", "SHOW(((char *)&s)[2]);", "2")]
#[case::store("", "*(char *)&x = 1; SHOW(x);", "4609")]
#[case::number_into_bytes("", "char b[4]; memcpy(b, &x, sizeof x); SHOW(b[1]);", "18")]
#[case::bytes_into_number("", "char b[4] = {1, 1}; memcpy(&x, b, 4); SHOW(x);", "257")]
#[case::bytes_as_number("", "char b[4] = {1, 1}; SHOW(*(short *)b);", "257")]
#[case::number_as_text("", "x = 0x4142; SHOW(strlen((char *)&x));", "2")]
#[case::bytes_swapped("", "char *p = (char *)&x, t = *p; *p = p[1]; p[1] = t; SHOW(x);", "13330")]
#[case::byte_cleared("", "*(char *)&x = 0; SHOW(x);", "4608")]
#[case::own_copy_without_a_size(
    "void copy(char *to, char *from, int n) { while (n--) *to++ = *from++; }",
    "copy((char *)list, (char *)&x, 4); SHOW(list[1]);",
    "2"
)]
#[case::size_counted_down("", "int n = sizeof x; while (n--) SHOW(n);", "3 2 1 0")]
#[case::room_for_text("", "char *s = malloc(sizeof x); SHOW(strlen(strcpy(s, \"abc\")));", "3")]
#[case::counted_copy("", "memmove(list, list + 1, 4); SHOW(list[1]);", "2")]
#[case::counted_step("", "SHOW(*(int *)((char *)list + 4));", "2")]
#[case::distance("", "SHOW((char *)&list[1] - (char *)list);", "4")]
#[case::address_plus_a_number("", "SHOW(*(int *)((size_t)list + 4));", "2")]
#[case::address_of_text("", "size_t at = (size_t)\"abc\"; at++; SHOW(*(char *)at);", "98")]
#[case::distance_of_addresses("char s[4];", "SHOW((size_t)&s[3] - (size_t)s);", "3")]
#[case::offset_of_a_character("struct s { int i; char c; };", "SHOW(&((struct s *)0)->c);", "4")]
#[case::pointer_moved_into_a_number("", "char *p = (char *)&x; p++; SHOW(*p);", "18")]
#[case::pointer_into_a_union(
    "union { int i; char c; } u = {256};",
    "char *p = &u.c; *p = 1; SHOW(u.i);",
    "257"
)]
#[case::pointer_taken_as_another("", "int *p = &x; SHOW((*(char **)&p)[1]);", "18")]
#[case::distance_to_a_field("struct { int i; char c; } s;", "SHOW(&s.c - (char *)&s);", "4")]
#[case::each_byte_through_void(
    "void dump(void *p, int n) { for (int i = 0; i < n; i++) { void *at = (char *)p + i; SHOW(*(char *)at); } }",
    "dump(&x, sizeof x);",
    "52 18 0 0"
)]
#[case::size("", "SHOW(sizeof x);", "4")]
#[case::size_in_a_variable("", "int n = sizeof x; SHOW(n * 8);", "32")]
#[case::size_as_argument("int bits(int n) { return n << 3; }", "SHOW(bits(sizeof x));", "32")]
#[case::size_as_bound("", "for (int i = 0; i < sizeof x; i++) SHOW(1);", "1 1 1 1")]
#[case::size_over_a_number("", "SHOW(list[sizeof list / 4 - 1]);", "3")]
#[case::sizes_of_two_types("", "SHOW(sizeof list / sizeof(char) + (sizeof x > 1));", "13")]
#[case::mixed_filling(
    "struct { char c; int i; } s;",
    "memset(&s, 1, sizeof s); SHOW(s.i);",
    "16843009"
)]
#[case::union_of_bytes("union { int i; char c[4]; } u = {258};", "SHOW(u.c[1]);", "1")]
#[case::bits_in_a_union(
    "union { int i; unsigned low : 4; } u = {33};",
    "u.low = 2; SHOW(u.i);",
    "34"
)]
#[case::union_from_bytes("union { char c[4]; int i; } u = {{2, 1}};", "SHOW(u.i);", "258")]
#[case::union_of_fields(
    "union { int i; struct { char a, b; } s; } u = {258};",
    "SHOW(u.s.b);",
    "1"
)]
#[case::union_of_bits(
    "union { int i; struct { int a : 4, b : 4; } s; } u = {33};",
    "SHOW(u.s.b);",
    "2"
)]
fn what_needs_bytes_sits_out(#[case] above: &str, #[case] body: &str, #[case] output: &str) {
    let sandbox = sandbox(above, body);
    assert_eq!(sandbox.run("run a.c").exits(0).text().trim(), output);
    for convention in SMALL {
        let done = sandbox.run(&format!("run a.c --convention {convention}"));
        done.exits(REJECTED).tells("has only words");
    }
}

#[rstest]
#[case::length("", "int n = sizeof list / sizeof *list; SHOW(list[n - 1]);", "3")]
#[case::length_from_a_size(
    "int count(int n) { return n / sizeof(int); }",
    "SHOW(count(sizeof list));",
    "3"
)]
#[case::size_of_text("", "char s[] = \"abc\"; SHOW(sizeof s);", "4")]
#[case::first_byte("", "void *p = &x; SHOW(*(char *)p); SHOW(*(char *)&x);", "52 52")]
#[case::one_allocator_for_all(
    "void *get(size_t n) { void *p = malloc(n); if (!p) exit(1); return p; }",
    "int *p = get(2 * sizeof *p); char *s = get(3); strcpy(s, \"ab\"); p[1] = s[1]; SHOW(p[1]);",
    "98"
)]
#[case::pool(
    "char pool[99]; int used; void *get(int n) { used += n; return used > 99 ? 0 : pool + used - n; }",
    "int *a = get(sizeof x), *b = get(sizeof x); *a = 300, *b = 400; SHOW(*a + *b);",
    "700"
)]
#[case::own_copy(
    "void copy(void *to, void *from, int n) { for (int i = 0; i < n; i++) ((char *)to)[i] = ((char *)from)[i]; }",
    "char s[3]; copy(list, &x, sizeof x); copy(s, \"ab\", 3); SHOW(list[0]); SHOW(s[1]);",
    "4660 98"
)]
#[case::own_clearing(
    "void clear(void *block, size_t n) { for (char *p = block; n--;) *p++ = 0; }",
    "clear(list, 2 * sizeof x); SHOW(list[1]); SHOW(list[2]);",
    "0 3"
)]
#[case::numbers_and_strings_in_one_list(
    "void *all[] = {&x, \"ab\"};",
    "SHOW(*(int *)all[0]); SHOW(strlen(all[1]));",
    "4660 2"
)]
#[case::number_in_a_pointer(
    "int next(void *n) { return (int)n + 1; }",
    "SHOW(next((void *)5));",
    "6"
)]
#[case::addresses_folded_together(
    "",
    "size_t both = (size_t)&x ^ (size_t)list; SHOW(*(int *)(both ^ (size_t)&x));",
    "1"
)]
#[case::first_byte_by_a_variable("", "char *p = (char *)&x; SHOW(*p);", "52")]
#[case::booleans_are_bytes(
    "",
    "int n = 5; _Bool *all = malloc(n); memset(all, 1, n); SHOW(all[4]);",
    "1"
)]
#[case::pointer_set_through_void(
    "void pick(void **place) { *place = list; }",
    "int *p; pick((void **)&p); SHOW(p[1]);",
    "2"
)]
#[case::pointer_to_the_only_field_in_use(
    "union { short s; char c; int i; } u;",
    "short *p = &u.s; u.s = -2; SHOW(*p); *p = -3; SHOW(u.s);",
    "-2 -3"
)]
#[case::one_function_for_two_types(
    "void *same(void *p) { return p; }",
    "char c = 5; int *i = same(&x); char *p = same(&c); SHOW(*i + *p);",
    "4665"
)]
#[case::first_field(
    "struct { struct { int a; } base; char c; } s = {{7}};",
    "SHOW(*(int *)&s);",
    "7"
)]
#[case::order_of_numbers(
    "unsigned a = 256, b = 1; short c = 256, d = 1;",
    "SHOW(memcmp(&a, &b, sizeof a) < 0); SHOW(memcmp(&c, &d, sizeof c) < 0);",
    "1 1"
)]
#[case::either_sign("short a = -2; unsigned short b = -2;", "SHOW(memcmp(&a, &b, sizeof a));", "0")]
#[case::cut_beside_unsigned_bytes(
    "unsigned char u[] = {1};",
    "int y = (char)x; SHOW(y + *u);",
    "53"
)]
#[case::tagged_union(
    "struct { int tag; union { char c; int i; } as; } two[] = {{0, {'a'}}, {1, {.i = 300}}};",
    "for (int k = 0; k < 2; k++) SHOW(two[k].tag ? two[k].as.i : two[k].as.c);",
    "97 300"
)]
#[case::low_byte_of_a_union(
    "",
    "union { int i; char c; } u; u.c = -1; SHOW(u.c); u.i = 300; SHOW(u.c++); SHOW(u.i);",
    "-1 44 301"
)]
fn what_words_can_do_runs(#[case] above: &str, #[case] body: &str, #[case] output: &str) {
    let sandbox = sandbox(above, body);
    for convention in SMALL.into_iter().chain(["mips-o32"]) {
        let done = sandbox.run(&format!("run a.c --convention {convention}"));
        assert_eq!(done.exits(0).text().trim(), output, "{convention}");
        sandbox.run(&format!("check a.c --convention {convention}")).exits(0);
    }
}

#[rstest]
#[case::counting_bits(
    "",
    "SHOW(__builtin_popcount(x)); SHOW(__builtin_clz(x)); SHOW(__builtin_ffs(x));",
    "5 19 3"
)]
#[case::scope_of_a_condition("enum { N = 1 };", "if ((enum { N = 2 })x) SHOW(N); SHOW(N);", "2 1")]
#[case::scope_of_a_step(
    "enum { N = 1 };",
    "for (; x; x = (enum { N = 2 })0) SHOW(N); SHOW(N);",
    "2 1"
)]
#[case::other_name_of_a_function("", "SHOW(__builtin_strlen(\"abc\"));", "3")]
#[case::header_looked_for(
    "#if defined __has_include && __has_include(<stdio.h>) && !__has_include(\"no.h\")\nint y = 5;\n#endif",
    "SHOW(y);",
    "5"
)]
#[case::missing_argument("int first(a, b) { return a; }", "SHOW(first(7));", "7")]
#[case::declared_by_a_call(
    "",
    "putchar('0' + toupper(0)); int (*f)() = toupper; SHOW(f('a'));",
    "065"
)]
fn what_gcc_lets_pass_runs(#[case] above: &str, #[case] body: &str, #[case] output: &str) {
    for convention in ["ttk91", "scope", "mips-stack"] {
        let done = sandbox(above, body).run(&format!("run a.c --convention {convention}"));
        assert_eq!(done.exits(0).text().trim(), output, "{convention}");
    }
}

#[test]
fn bytes_are_followed_into_another_file() {
    let shared = "struct box { void *in; }; int second(struct box *b);";
    let other = format!("{shared} int second(struct box *b) {{ return ((char *)b->in)[1]; }}");
    let sandbox = sandbox(shared, "SHOW(second(&(struct box){&x}));").with("b.c", other);
    sandbox.run("run a.c b.c --convention ttk91").exits(REJECTED).tells("has only words");
}

#[test]
fn a_number_ends_where_scanf_ends_it() {
    let sandbox = sandbox("", r#"int y; scanf("%d%d", &x, &y); printf("%d\n", x + y);"#);
    let run = |convention, input| sandbox.feed(&["run", "a.c", "--convention", convention], input);
    for convention in SMALL {
        assert_eq!(run(convention, "10-3.7\n").exits(0).text(), "7\n");
    }
    run("nandgame", "40000 1\n").exits(FAULT).tells("does not fit a 16-bit word");
}

#[rstest]
fn an_empty_loop_does_not_end(
    #[values("for (;;);", "while (1) {}", "again: goto again;")] body: &str,
) {
    for convention in SMALL {
        let command = format!("run a.c --convention {convention} --max-steps 1000");
        sandbox("", body).run(&command).exits(LIMIT);
    }
}

#[test]
fn a_stack_that_is_too_small_sits_out_unless_all_are() {
    let depth =
        "int depth(int n) { int room[99]; room[0] = n; return n ? depth(n - 1) + 1 : room[0]; }";
    let report = sandbox(depth, "SHOW(depth(400));").run("compare a.c --json").exits(0).json();
    let absent = report["sitting_out"].as_array().unwrap().iter().map(|it| &it["convention"]);
    assert_eq!(Vec::from_iter(absent), ["ttk91", "nandgame"]);
    let endless = "void deeper(void) { int room[9000]; room[0] = 1; SHOW(room[0]); deeper(); }";
    sandbox(endless, "deeper();").run("compare a.c").exits(FAULT);
}

#[test]
fn a_store_through_null_does_not_change_the_code_of_ttk91() {
    let body = "int *all = malloc(40000 * sizeof x); all[1] = 7; SHOW(all[1]);";
    let done = sandbox("", body).run("run a.c --convention ttk91");
    done.exits(FAULT).tells("address 1 holds no variable").tells("NULL");
}

#[test]
fn a_null_pointer_is_not_put_down_to_narrow_words() {
    let done = sandbox("", "int *none = NULL; SHOW(*none);").run("compare a.c").exits(1);
    assert!(done.text().contains("mips-o32 faults") && !done.text().contains("16-bit"));
}
