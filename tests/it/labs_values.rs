//! What a case can say. Each kind of value passes a right answer and fails a near miss, on every
//! machine that can hold it.

use rstest::rstest;
use serde_json::Value;

use crate::command::{FINDINGS, Sandbox};
use crate::labs::{fault, grade};

const ALL: &str = "['scope', 'ttk91', 'nandgame', 'mips-o32', 'mips-stack', 'mips-cool', 'riscv']";
const WITH_BYTES: &str = "['mips-o32', 'mips-stack', 'riscv']";
const NODE: &str = "struct node { int value; struct node *next; };";

/// The `program` is C with one `«right|wrong»` in it.
fn check(conventions: &str, top: &str, case: &str, program: &str, told: &str) {
    let (before, rest) = program.split_once('«').unwrap();
    let (choice, after) = rest.split_once('»').unwrap();
    let (right, wrong) = choice.split_once('|').unwrap();
    let lab = format!(
        "name = 'v'\nconventions = {conventions}\nprograms = ['right.c', 'wrong.c']\n{top}\n[[case]]\nname = 'a'\n{case}"
    );
    let sandbox = Sandbox::new().with("lab.toml", lab).with("given.c", "int step = 1, total = 7;");
    let sandbox = sandbox.with("right.c", [before, right, after].concat());
    let sandbox = sandbox.with("wrong.c", [before, wrong, after].concat());
    // The student's copy must say the same.
    let copy = sandbox.run("test lab.toml --student-copy").exits(0).text();
    let sandbox = sandbox.with("copy.toml", format!("programs = ['right.c', 'wrong.c']\n{copy}"));
    let report = sandbox.run("test copy.toml --json").exits(FINDINGS).json();
    let rows = report["submissions"].as_array().unwrap();
    assert_eq!(rows.len(), 2 * conventions.split(',').count());
    let (right, wrong) = rows.split_at(rows.len() / 2);
    for (right, wrong) in right.iter().zip(wrong) {
        assert_eq!(right["reason"], Value::Null, "{}", right["name"]);
        let reason = wrong["reason"].as_str().unwrap_or("it passes");
        assert!(reason.contains(told), "{}: {reason}", wrong["name"]);
    }
}

#[rstest]
#[case::text(
    "args = ['Jane']\nreturns = 4",
    "int f(char *s) { int n = «0|1»; while (*s++) n++; return n; }",
    "f(\"Jane\") returns 5, not 4"
)]
#[case::buffer(
    "args = ['ab', { buffer = 16 }]\nafter = ['ab', 'ba']",
    "void f(char *s, char *t) { t[0] = s[1]; t[1] = s[«0|1»]; t[2] = 0; }",
    "argument 2 ends up as \"bb\", not \"ba\""
)]
#[case::no_nul(
    "args = [{ buffer = 16 }]\nafter = ['a']",
    "void f(char *t) { t[0] = 'a'; «t[1] = 0|»; }",
    "\"a\"… with no NUL"
)]
#[case::past_a_buffer(
    "args = [{ buffer = 2 }]\nafter = ['a']",
    "void f(char *t) { t[0] = 'a'; t[1] = 0; «|t[2] = 0»; }",
    "writes past the end of argument 1: index 2"
)]
#[case::before_a_list(
    "args = [[5, 6]]\nreturns = 5",
    "int f(int *a) { return a[«0|-1»]; }",
    "reads before the start of argument 1: index -1"
)]
#[case::buffer_of_numbers(
    "args = [{ buffer = 8 }]\nafter = [[3, -4]]",
    "void f(int *a) { a[0] = 3; a[1] = «-4|4»; }",
    "index 1 of argument 1 ends up as 4, not -4"
)]
#[case::buffer_with_a_start(
    "args = [{ buffer = 4, holds = 'a', zeroed = true }]\nafter = ['ab']",
    "void f(char *t) { t[«1|0»] = 'b'; }",
    "ends up as \"b\""
)]
#[case::returned_text(
    "args = ['stressed']\nreturns = 'essed'",
    "char *f(char *s) { return s + «3|2»; }",
    "returns \"ressed\", not \"essed\""
)]
#[case::returned_local(
    "returns = 'a'",
    "char *f(void) { «static|» char s[2]; s[0] = 'a'; s[1] = 0; char *p = s; return p; }",
    "a frame that is gone"
)]
#[case::list_of_texts(
    "args = [['one', 'two'], 1]\nreturns = 'two'",
    "char *f(char **all, int i) { return all[«i|0»]; }",
    "returns \"one\""
)]
#[case::linked_list(
    "args = [[7, [8, [9, 0]]]]\nreturns = [9, [8, [7, 0]]]",
    "struct node { int value; struct node *next; };
     struct node *f(struct node *l) {
         struct node *done = «0|l», *rest;
         for (; l; done = l, l = rest) { rest = l->next; l->next = done; }
         return done;
     }",
    "returns [9, [8, [7, { back = 0 }]]], not [9, [8, [7, 0]]]"
)]
#[case::ring(
    "args = [[1, [2, { back = 1 }]]]\nreturns = 1",
    "struct node { int value; struct node *next; };
     int f(struct node *l) { return l->next->«next->|»value; }",
    "returns 2"
)]
#[case::globals(
    "globals = { count = 4, table = [1, 2] }\nglobals_after = { count = 5, table = [1, 6] }",
    "int count = 70, table[2]; void f(void) { table[1] += count«++|»; }",
    "`count` ends up as 4, not 5"
)]
#[case::initial_data(
    "returns = 9",
    "int g = «7|6», a[] = {1, 2}; int f(void) { return g + a[1]; }",
    "returns 8"
)]
#[case::call_with_text(
    "args = ['abc']\ncalls = [{ call = 'g', args = ['bc'] }]",
    "int g(char *s) { return *s; } int f(char *s) { return 1 + g(s + «1|2»); }",
    "it calls g(\"c\")"
)]
fn values_need_no_types(#[case] case: &str, #[case] program: &str, #[case] told: &str) {
    check(ALL, "", &format!("call = 'f'\n{case}"), program, told);
}

#[rstest]
#[case::shorts(
    ALL,
    "int f(const short *a, int n)",
    "args = [[1, -300], 1]\nreturns = -300",
    "return a[«n|0»];",
    "returns 1"
)]
#[case::a_character(
    ALL,
    "char f(char c)",
    "args = ['a']\nreturns = 'A'",
    "return c - «32|31»;",
    "returns \"B\", not \"A\""
)]
#[case::a_struct_by_address(
    ALL,
    "void f(struct point *p)",
    "args = [{ x = 1, y = 2 }]\nafter = [{ x = 1, y = 3 }]",
    "p->«y|x»++;",
    "`p` ends up as { x = 2, y = 2 }"
)]
#[case::structs_in_a_list(
    ALL,
    "int f(struct point *p)",
    "args = [[[1, 2], [3, 4]]]\nreturns = 3",
    "return p[1].«x|y»;",
    "returns 4"
)]
#[case::a_struct_by_value(
    WITH_BYTES,
    "struct point f(int n, struct point p)",
    "args = [5, [1, 2]]\nreturns = { x = 6, y = 2 }",
    "p.«x|y» += n; return p;",
    "returns { x = 1, y = 7 }"
)]
#[case::a_large_struct(
    WITH_BYTES,
    "struct big f(struct big b)",
    "args = [['ab', 1.5, 3]]\nreturns = ['ab', 4.5, 3]",
    "b.size «*|-»= b.count; return b;",
    "returns [\"ab\", -1.5, 3]"
)]
#[case::doubles(
    WITH_BYTES,
    "double f(const short *a, int n, double more)",
    "args = [[1, 2], 2, 0.25]\nreturns = 1.75",
    "return (a[0] + a[1]) / «(double)|» n + more;",
    "returns 1.25, not 1.75"
)]
#[case::floats(
    WITH_BYTES,
    "float f(float x, float *y)",
    "args = [1, [0.1]]\nreturns = 1.1",
    "return x «+|-» *y;",
    "returns 0.9, not 1.1"
)]
#[case::tolerance(
    WITH_BYTES,
    "double f(void)",
    "returns = 3.14159\ntolerance = 0.001",
    "return «3.141|3.14»;",
    "returns 3.14,"
)]
#[case::wide(
    WITH_BYTES,
    "unsigned long long f(int n, long long x)",
    "args = [1, 0x7fffffffffffffff]\nreturns = 18446744073709551614",
    "return «(unsigned long long)|(unsigned)» x << n;",
    "returns 4294967294"
)]
#[case::variadic(
    ALL,
    "int f(int n, ...)",
    "args = [2, 30, 4]\nreturns = 26",
    "va_list all; va_start(all, n); n = va_arg(all, int); return n «-|+» va_arg(all, int);",
    "returns 34"
)]
fn a_prototype_gives_the_types(
    #[case] conventions: &str,
    #[case] prototype: &str,
    #[case] case: &str,
    #[case] body: &str,
    #[case] told: &str,
) {
    let mut types = "struct point { int x, y; };".to_owned();
    if prototype.contains("big") {
        types += "struct big { char name[3]; double size; short count; };";
    }
    let top = format!("types = '{types}'\n[functions]\nf = '{prototype}'");
    let program = format!("#include <stdarg.h>\n{types}\n{prototype} {{ {body} }}");
    check(conventions, &top, &format!("call = 'f'\n{case}"), &program, told);
}

#[rstest]
#[case::a_wide_integer_by_its_value(
    WITH_BYTES,
    "",
    "args = [5000000000]\nreturns = 5000000001",
    "long long f(long long n) { return «n|(int) n» + 1; }",
    "returns 705032705"
)]
#[case::fractions_by_their_values(
    WITH_BYTES,
    "",
    "args = [{ float = 1.5 }, 0.25]\nreturns = 1.75",
    "double f(float a, double b) { return a «+|-» b; }",
    "returns 1.25"
)]
#[case::the_labs_tolerance(
    WITH_BYTES,
    "[rules]\ntolerance = 0.01",
    "returns = 1.0",
    "double f(void) { return «1.009|1.011»; }",
    "returns 1.011"
)]
#[case::a_declared_global(ALL, &format!("types = '{NODE} struct node *head;'"), "globals = { head = [1, [2, 0]] }\nglobals_after = { head = [2, 0] }",
    &format!("{NODE} struct node *head; void f(void) {{ head = head«->next|»; }}"), "index 0 of `head` ends up as 1, not 2")]
#[case::random_text(
    ALL,
    "reference = 'right.c'",
    "args = [{ letters = 'a-z', length = 5 }]",
    "int f(char *s) { return s[«4|5»]; }",
    "returns 0"
)]
#[case::anything(
    ALL,
    "",
    "args = [[1], [2]]\nafter = [{}, [3]]",
    "void f(int *a, int *b) { *a = 9; *b += «1|2»; }",
    "ends up as 4"
)]
#[case::a_given_global(
    ALL,
    "given = ['given.c']",
    "globals = { step = 3 }\nglobals_after = { total = 10 }",
    "extern int step, total; void f(void) { total «+|-»= step; }",
    "`total` ends up as 4"
)]
#[case::a_given_globals_first_value(
    ALL,
    "given = ['given.c']",
    "returns = 7",
    "extern int step, total; int f(void) { return «total|step»; }",
    "returns 1"
)]
fn a_call_gets_its_surroundings(
    #[case] conventions: &str,
    #[case] top: &str,
    #[case] case: &str,
    #[case] program: &str,
    #[case] told: &str,
) {
    check(conventions, top, &format!("call = 'f'\n{case}"), program, told);
}

#[rstest]
#[case::exit_status(
    ALL,
    "exit_status = 3",
    "int main(void) { return «3|4»; }",
    "exits with status 4, not 3"
)]
#[case::globals(
    ALL,
    "globals = { n = 6 }\nglobals_after = { square = 36 }",
    "int n = 1, square; int main(void) { square = n «*|+» n; return 0; }",
    "`square` ends up as 12"
)]
#[case::arguments(
    ALL,
    "program_args = ['x', 12]\noutput = '12'",
    "int main(int count, char **all) { printf(\"%s\", all[«count - 1|1»]); return 0; }",
    "is \"x\", not \"12\""
)]
#[case::tolerance(
    WITH_BYTES,
    "output = 'pi=3.14159, 2'\ntolerance = 0.001",
    "int main(void) { printf(\"pi=%f, 2\", «3.141|3.14»); return 0; }",
    "line 1 of the output"
)]
fn a_whole_program_gets_its_surroundings(
    #[case] conventions: &str,
    #[case] case: &str,
    #[case] program: &str,
    #[case] told: &str,
) {
    check(conventions, "", case, &format!("#include <stdio.h>\n{program}"), told);
}

#[rstest]
fn compiled_output_is_called_on_initialised_data(
    #[values(
        ("scope", "scope"), ("nandgame", "nand"), ("ttk91", "k91"), ("mips-o32", "s"), ("riscv", "s")
    )]
    target: (&str, &str),
    #[values(
        "",
        "int main(void) { g = 1; return f(); }",
        "int main(int n, char **v) { return g = n; }"
    )]
    main: &str,
) {
    let program =
        format!("int g = 4, t[] = {{9, 3}}, *p = &t[1]; int f(void) {{ return g + *p; }} {main}");
    let sandbox = Sandbox::new().with("g.c", &program);
    let assembly = sandbox.run(&format!("compile g.c --target {}", target.0)).exits(0).text();
    let lab = format!(
        "name = 'g'\naccept_c = true\nconventions = ['{}']\n[[case]]\nname = 'a'\ncall = 'f'\nreturns = 7",
        target.0
    );
    assert_eq!(grade(&lab, &format!("g.{}", target.1), &assembly)["reason"], Value::Null);
    assert_eq!(grade(&lab, "g.c", &program)["reason"], Value::Null);
}

#[test]
fn what_a_main_program_stores_is_no_first_value() {
    let program = ".data\ng: .word 7\n.text\nmain: sw $zero, g\njal f\nli $v0, 10\nsyscall
        f: lw $v0, g\njr $ra";
    let lab = "name = 'g'\n[[case]]\nname = 'a'\ncall = 'f'\nreturns = 7";
    assert_eq!(grade(lab, "g.s", program)["reason"], Value::Null);
}

#[test]
fn a_read_past_a_list_is_named_with_its_line() {
    let grade = fault("list.toml reads_past_list.s").exits(FINDINGS).json();
    let reason =
        "it reads past the end of argument 1: index 2, where there are 2 elements (line 4)";
    assert_eq!(grade["submissions"][0]["reason"], reason);
}

#[test]
fn the_first_difference_is_marked() {
    let lab =
        "name = 'm'\n[[case]]\nname = 'a'\ncall = 'f'\nargs = ['dessetrs']\nreturns = 'desserts'";
    let sandbox = Sandbox::new().with("lab.toml", lab).with("f.s", "f: move $v0, $a0\njr $ra");
    let report = sandbox.run("test lab.toml f.s").exits(FINDINGS).text();
    let lines: Vec<_> = report.lines().skip_while(|line| !line.contains("should be")).collect();
    assert_eq!(lines[1].find("trs\""), lines[2].find('^'), "{report}");
    assert_eq!(lines[0].find("rts\""), lines[2].find('^'));
}

#[test]
fn a_reference_answers_for_every_kind_of_value() {
    let program = format!(
        "{NODE} int count;
         struct node *f(struct node *l, char *s, char *t, short *a) {{
             t[0] = s[1]; t[1] = 0; a[0] = -1; a[1] = 2; count += 5;
             return l->next;
         }}"
    );
    let lab = format!(
        "name = 'r'\nreference = 'f.c'\ntypes = '{NODE}'
         [functions]\nf = 'struct node *f(struct node *l, char *s, char *t, short *a)'
         [[case]]\nname = 'a'\ncall = 'f'\nglobals = {{ count = 1 }}\nglobals_after = {{ count = {{}} }}
         args = [[1, [2, [3, 0]]], {{ letters = 'x', length = 3 }}, {{ buffer = 9 }}, {{ buffer = 20 }}]"
    );
    let sandbox = Sandbox::new().with("lab.toml", lab).with("f.c", program);
    (sandbox.run("test lab.toml --student-copy").exits(0))
        .prints("returns = [2, [3, 0]]\nafter = [{}, \"xxx\", \"x\", [-1, 2]]\nglobals_after = { count = 6 }\n");
}

#[test]
fn a_reference_follows_a_link_that_it_has_made() {
    let append = "void f(struct node *last, int value)";
    let program = format!(
        "#include <stdlib.h>\n{NODE} {append} {{
             last->next = calloc(1, sizeof *last);
             last->next->value = value;
         }}"
    );
    let lab = format!(
        "name = 'r'\nreference = 'f.c'\nprograms = ['f.c']\ntypes = '{NODE}'\n[functions]\nf = '{append}'
         [[case]]\nname = 'a'\ncall = 'f'\nargs = [[1, 0], 2]"
    );
    let sandbox = Sandbox::new().with("lab.toml", lab).with("f.c", program);
    sandbox.run("test lab.toml --student-copy").prints("after = [[1, [2, 0]], 2]");
    sandbox.run("test lab.toml").exits(0);
}

#[test]
fn random_text_has_its_letters_and_lengths() {
    let lab = "name = 'r'\n[[case]]\nname = 'a'\ncall = 'f'\nreturns = 0\nrepeat = 30
        args = [{ letters = 'a-c_', length = { min = 1, max = 3 } }]";
    let copy =
        Sandbox::new().with("lab.toml", lab).run("test lab.toml --student-copy").exits(0).text();
    let texts: Vec<_> =
        copy.lines().filter_map(|it| it.strip_prefix("args = [\"")?.strip_suffix("\"]")).collect();
    let lengths: std::collections::BTreeSet<_> = texts.iter().map(|text| text.len()).collect();
    let letters: std::collections::BTreeSet<_> = texts.concat().chars().collect();
    assert_eq!(
        (Vec::from_iter(lengths), String::from_iter(letters)),
        (vec![1, 2, 3], "_abc".into())
    );
}

#[rstest]
#[case("bool", 0, "false", true)]
#[case("bool", 1, "true", true)]
#[case("bool", 256, "false", false)]
#[case("bool", 2, "true", false)]
#[case("char", 321, "'A'", false)]
#[case("char", 200, "-56", true)]
#[case("short", 65537, "1", false)]
fn a_narrow_result_is_its_whole_register(
    #[case] ty: &str,
    #[case] word: i32,
    #[case] returns: &str,
    #[case] passes: bool,
) {
    let lab = format!(
        "name = 'n'\n[functions]\nf = '{ty} f(void)'\n[[case]]\nname = 'a'\ncall = 'f'\nreturns = {returns}"
    );
    let grade = crate::labs::grade(&lab, "f.s", &format!("f: li $v0, {word}\njr $ra"));
    assert_eq!(grade["cases"][0]["passed"], passes, "{grade}");
    assert!(passes || grade["reason"].as_str().unwrap().contains(&format!("returns {word}")));
}
