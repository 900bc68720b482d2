//! The `recursive` rule: honest answers pass, and others fail, on every machine.

use rstest::rstest;
use serde_json::Value;

use crate::command::Sandbox;
use crate::labs::{fault, grade};

/// Calls `f` with each of the arguments, and has the program's own answers as the right ones.
fn rows(program: &str, arguments: &[&str]) -> Vec<Value> {
    let mut lab = "name = 'r'\nreference = 'f.c'\nprograms = ['f.c']\n[rules]\nrecursive = ['f']\n"
        .to_owned();
    for list in arguments {
        lab += &format!("[[case]]\nname = '{list}'\ncall = 'f'\nargs = [{list}]\n");
    }
    let sandbox = Sandbox::new().with("lab.toml", lab).with("f.c", program);
    let report = sandbox.run("test lab.toml --json").json();
    let rows = report["submissions"].as_array().unwrap().clone();
    assert_eq!(rows.len(), 5);
    rows
}

const SMALL: &[&str] = &["0", "1", "3", "5", "7"];
const PAIRS: &[&str] = &["12, 8", "100, 10", "75, 100", "48, 18", "9, 0"];
const LISTS: &[&str] =
    &["[4], 1", "[9, 3, 5, 4], 4", "[1, 2, 3, 4, 5, 6], 6", "[5, 30, 7, 7, 0, 12], 6"];
const TEXTS: &[&str] = &["\"racecar\"", "\"abcdecba\"", "\"ab\"", "\"\""];
const SEARCHES: &[&str] = &[
    "[1, 3, 5, 7, 9, 11, 13], 0, 6, 1",
    "[1, 3, 5, 7, 9, 11, 13], 0, 6, 7",
    "[1, 3, 5, 7, 9, 11, 13], 0, 6, 8",
];

#[rstest]
#[case::plain("int f(int n) { return n ? n * f(n - 1) : 1; }", SMALL)]
#[case::second_function(
    "int go(int n, int so_far) { return n ? go(n - 1, so_far * n) : so_far; }
     int f(int n) { return go(n, 1); }",
    SMALL
)]
#[case::through_a_global(
    "int total;
     void down(int n) { if (n) { total += n; down(n - 1); } }
     int f(int n) { total = 0; down(n); return total; }",
    SMALL
)]
#[case::memoised(
    "int memo[9];
     int go(int n) { if (memo[n] < 0) memo[n] = n < 2 ? n : go(n - 1) + go(n - 2); return memo[n]; }
     int f(int n) { for (int i = 0; i <= n; i++) memo[i] = -1; return go(n); }",
    SMALL
)]
#[case::memo_with_its_base_cases(
    "int memo[9] = {1, 1};
     int f(int n) { if (!memo[n]) { f(n - 1); memo[n] = memo[n - 1] + memo[n - 2]; } return memo[n]; }",
    SMALL
)]
#[case::mutual(
    "int f(int n);
     int odd(int n) { return n ? f(n - 1) : 0; }
     int f(int n) { return n ? odd(n - 1) : 1; }",
    SMALL
)]
#[case::halving(
    "int f(int n) { if (!n) return 1; int half = f(n / 2); return half * half * (n % 2 ? 3 : 1); }",
    SMALL
)]
#[case::multiplies_in_a_loop(
    "int times(int a, int b) { int sum = 0; while (b-- > 0) sum += a; return sum; }
     int f(int n) { return n ? times(n, f(n - 1)) : 1; }",
    &["0", "2", "4", "5"]
)]
#[case::halving_and_multiplying_in_a_loop(
    "int times(int a, int b) { int sum = 0; while (b-- > 0) sum += a; return sum; }
     int f(int n) { if (!n) return 1; int half = f(n / 2); return times(times(half, half), n % 2 + 1); }",
    &["2", "6", "7"]
)]
#[case::a_loop_over_each_base(
    "int f(int b, int e) { if (!e) return 1; int rest = f(b, e - 1), sum = 0; while (b--) sum += rest; return sum; }",
    &["2, 3", "20, 3"]
)]
#[case::a_helper_used_thrice(
    "int fact(int n) { return n ? n * fact(n - 1) : 1; }
     int f(int n) { return fact(n + 2) / fact(n) / fact(2); }",
    &["0", "3", "5"]
)]
#[case::larger_inputs_are_its_base("int f(int n) { return n > 100 ? n - 10 : f(f(n + 11)); }", &["97", "150"])]
#[case::a_lucky_large_input(
    "int f(int a, int b) {
         if (a < b) { int was = a; a = b; b = was; }
         if (!b) return a;
         while (a >= b) a -= b;
         return f(b, a);
     }",
    PAIRS
)]
#[case::maximum(
    "int f(int *a, int n) { if (n == 1) return *a; int rest = f(a + 1, n - 1); return *a > rest ? *a : rest; }",
    LISTS
)]
#[case::merge_sort(
    "void f(int *a, int n) {
         if (n < 2) return;
         int half = n / 2, merged[6], i = 0, j = half, k = 0;
         f(a, half);
         f(a + half, n - half);
         while (i < half && j < n) merged[k++] = a[i] <= a[j] ? a[i++] : a[j++];
         while (i < half) merged[k++] = a[i++];
         while (j < n) merged[k++] = a[j++];
         for (k = 0; k < n; k++) a[k] = merged[k];
     }",
    LISTS
)]
#[case::binary_search(
    "int f(int *a, int low, int high, int x) {
         if (low > high) return -1;
         int middle = (low + high) / 2;
         if (a[middle] == x) return middle;
         return a[middle] < x ? f(a, middle + 1, high, x) : f(a, low, middle - 1, x);
     }",
    SEARCHES
)]
#[case::after_a_measuring_loop(
    "int same(char *a, char *b) { return a >= b || *a == *b && same(a + 1, b - 1); }
     int f(char *s) { char *end = s; while (*end) end++; return same(s, end - 1); }",
    &["\"racecar\"", "\"much longer, and none\"", "\"aa\""]
)]
#[case::by_printing(
    "#include <stdio.h>\nvoid f(int n) { if (n) { f(n - 1); printf(\"%d\\n\", n); } }",
    &["1", "4"]
)]
#[case::measuring_in_each_step(
    "int f(char *s) {
         int n = 0;
         while (s[n]) n++;
         if (n < 2) return 1;
         if (s[0] != s[n - 1]) return 0;
         s[n - 1] = 0;
         return f(s + 1);
     }",
    &["\"racecar\"", "\"hello\""]
)]
#[case::a_measuring_recursion_and_a_working_one(
    "int length(char *s) { return *s ? 1 + length(s + 1) : 0; }
     int same(char *a, char *b) { return a >= b || *a == *b && same(a + 1, b - 1); }
     int f(char *s) { return same(s, s + length(s) - 1); }",
    TEXTS
)]
#[case::only_measuring("int f(char *s) { return *s ? 1 + f(s + 1) : 0; }", TEXTS)]
#[case::measuring_beside_a_loop_that_prints(
    "#include <stdio.h>
     int length(char *s) { return *s ? 1 + length(s + 1) : 0; }
     int f(char *s) { for (char *p = \"len\"; *p; p++) putchar(*p); return length(s); }",
    TEXTS
)]
#[case::a_maximum_that_always_comes_first(
    "int most(int *a, int n) { if (n == 1) return *a; int rest = most(a + 1, n - 1); return *a > rest ? *a : rest; }
     int f(int *a) { int n = 0; while (a[n]) n++; return most(a, n); }",
    &["[9, 3, 5, 4, 0]", "[30, 7, 7, 12, 0]"]
)]
#[case::no_case_with_an_odd_divisor(
    "int go(int n, int d) { int r = n; while (r >= d) r -= d; return d == n || r && go(n, d + 1); }
     int f(int n) { return go(n, 2); }",
    &["7", "8", "13"]
)]
#[case::one_case_whose_inner_result_is_its_argument("int f(int n) { return n ? n * f(n - 1) : 1; }", &["3"])]
#[case::adding_by_counting("int f(int a, int b) { return b ? 1 + f(a, b - 1) : a; }", &["3, 4"])]
#[case::queens(
    "int column[6];
     int go(int row, int n) {
         int ways = row == n;
         for (int i = 0; row < n && i < n; i++) {
             int j = 0;
             while (j < row && column[j] != i && column[j] - i != row - j && i - column[j] != row - j) j++;
             if (j == row) { column[row] = i; ways += go(row + 1, n); }
         }
         return ways;
     }
     int f(int n) { return go(0, n); }",
    &["1", "3", "4"]
)]
#[case::permutations(
    "#include <stdio.h>
     void go(char *s, char *from) {
         if (!*from) puts(s);
         for (char *p = from; *p; p++) { char c = *p; *p = *from; *from = c; go(s, from + 1); *from = *p; *p = c; }
     }
     void f(char *s) { go(s, s); }",
    &["\"a\"", "\"abc\""]
)]
#[case::the_best_of_its_inner_calls(
    "int go(int *a, int n, int least) {
         int best = 0;
         for (int i = 0; i < n; i++)
             if (a[i] > least) { int length = 1 + go(a + i + 1, n - i - 1, a[i]); if (length > best) best = length; }
         return best;
     }
     int f(int *a, int n) { return go(a, n, -1); }",
    &["[3, 1, 4, 1, 5], 5", "[5, 4, 3], 3"]
)]
#[case::the_least_of_equal_inner_results(
    "int coins[] = {1, 3, 4};
     int f(int n) {
         int fewest = n ? 99 : 0;
         for (int i = 0; i < 3 && coins[i] <= n; i++) { int count = 1 + f(n - coins[i]); if (count < fewest) fewest = count; }
         return fewest;
     }",
    &["5", "7"]
)]
#[case::a_sum_of_inner_calls(
    "int f(int n) { int ways = !n; for (int i = 0; i < n; i++) ways += f(i) * f(n - 1 - i); return ways; }",
    &["0", "3", "4"]
)]
#[case::a_digit_sum_in_each_step(
    "int f(int n) { if (n < 10) return n; int sum = 0; for (; n; n /= 10) sum += n % 10; return f(sum); }",
    &["5", "124", "9992", "9988"]
)]
#[case::a_loop_for_each_term(
    "int f(int n) { if (!n) return 0; int square = 0; for (int odd = 1; odd < 2 * n; odd += 2) square += odd; return square + f(n - 1); }",
    SMALL
)]
#[case::multiplies_by_doubling(
    "int times(int a, int b) { int sum = 0; for (; b; b /= 2, a += a) sum += b % 2 * a; return sum; }
     int f(int n) { return n ? times(2, f(n - 1)) : 1; }",
    SMALL
)]
#[case::fills_a_buffer_that_a_loop_prints(
    "#include <stdio.h>
     int digits[9], count;
     void go(int n) { if (n > 1) go(n / 2); digits[count++] = n % 2; }
     void f(int n) { go(n); for (int i = 0; i < count; i++) putchar('0' + digits[i]); }",
    &["1", "6", "25"]
)]
#[case::prints_moves_that_a_loop_counts(
    "#include <stdio.h>
     void move(int n) { if (n) { move(n - 1); putchar('0' + n); move(n - 1); } }
     int f(int n) { int count = 0; move(n); while (n--) count += count + 1; return count; }",
    &["1", "3", "4"]
)]
#[case::a_static_divisor(
    "int f(int n) { static int d = 2; if (d * d > n) return 1; return n % d++ && f(n); }",
    &["2", "9", "97", "91"]
)]
#[case::a_static_counter(
    "int f(int n) { static int i = 1; if (i > n) return 1; int k = i++; return k * f(n); }",
    &["5"]
)]
#[case::printing_by_a_static_counter(
    "#include <stdio.h>
     void f(int n) { static int row; if (row++ == n) return; for (int i = 0; i < row; i++) putchar('*'); puts(\"\"); f(n); }",
    &["4"]
)]
#[case::a_flood_fill_that_a_loop_starts(
    "void fill(int *g, int n, int at) { if (at >= 0 && at < n && g[at]) { g[at] = 0; fill(g, n, at - 1); fill(g, n, at + 1); } }
     int f(int *g, int n) { int runs = 0; for (int at = 0; at < n; at++) if (g[at]) { runs++; fill(g, n, at); } return runs; }",
    &["[0, 0], 2", "[1, 1, 1, 0, 1, 0, 1, 1, 0, 1], 10"]
)]
#[case::refusing_what_is_too_large(
    "int f(int n) { return n > 7 ? -99 : n ? n * f(n - 1) : 1; }",
    &["0", "5", "20"]
)]
#[case::an_index_that_happens_to_end_on_the_result(
    "int f(int *a, int n, int k) {
         int pivot = a[n - 1], i = 0;
         for (int j = 0; j < n - 1; j++) if (a[j] < pivot) { int was = a[i]; a[i++] = a[j]; a[j] = was; }
         a[n - 1] = a[i];
         a[i] = pivot;
         return i == k ? pivot : k < i ? f(a, i, k) : f(a + i + 1, n - i - 1, k - i - 1);
     }",
    &["[9, 3, 7, 1, 8, 2, 6, 5], 8, 0", "[9, 3, 7, 1, 8, 2, 6, 5], 8, 3", "[1, 2, 9, 4, 3, 5], 6, 4"]
)]
#[case::halving_in_a_loop(
    "int f(int n) { int half = 0; if (!n) return 0; for (; n > 1; n -= 2) half++; return n + f(half); }",
    &["1", "15", "23"]
)]
fn honest_recursion_passes(#[case] program: &str, #[case] arguments: &[&str]) {
    assert_passes(program, arguments);
}

#[rstest]
#[case::only_base_cases("int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); }", &["0", "1"])]
#[case::two_digits("int f(int n) { return n < 10 ? n : n % 10 + f(n / 10); }", &["12", "17", "5"])]
#[case::one_item("int f(int *a, int n) { return n ? *a + f(a + 1, n - 1) : 0; }", &["[5], 1", "[7], 0"])]
#[case::a_power_of_zero("int f(int b, int e) { return e ? b * f(b, e - 1) : 1; }", &["0, 3"])]
#[case::exact_divisors(
    "int f(int a, int b) { if (!b) return a; while (a >= b) a -= b; return f(b, a); }",
    &["12, 4", "100, 10"]
)]
#[case::small_primes(
    "int go(int n, int d) { return d * d > n || n % d && go(n, d + 2); }
     int f(int n) { return n % 2 ? n > 1 && go(n, 3) : n == 2; }",
    &["1", "2", "7", "8", "9"]
)]
#[case::short_palindromes(
    "int same(char *a, char *b) { return a >= b || *a == *b && same(a + 1, b - 1); }
     int f(char *s) { char *end = s; while (*end) end++; return same(s, end - 1); }",
    &["\"aba\"", "\"hello\""]
)]
#[case::sorted_after_one_pass(
    "void f(int *a, int n) {
         for (int i = 1; i < n; i++) if (a[i - 1] > a[i]) { int was = a[i]; a[i] = a[i - 1]; a[i - 1] = was; }
         if (n > 1) f(a, n - 1);
     }",
    &["[9, 1, 2, 3], 4"]
)]
fn easy_cases_do_not_count_against_it(#[case] program: &str, #[case] arguments: &[&str]) {
    assert_passes(program, arguments);
}

#[rstest]
#[case::a_loop("int f(int n) { int r = 1; while (n) r *= n--; return r; }", &["0", "1"])]
#[case::a_table_for_the_cases(
    "int t[] = {1, 1, 2, 6, 24, 120}; int f(int n) { return n < 6 ? t[n] : n * f(n - 1); }",
    &["1", "5"]
)]
#[case::a_formula_for_the_cases(
    "int f(int n) { return n < 8 ? n * (n + 1) / 2 : n + f(n - 1); }",
    SMALL
)]
#[case::a_loop_for_the_cases(
    "int f(int n) { if (n > 7) return n == 8 || n > 9 && f(n - 2); while (n > 1) n -= 2; return !n; }",
    &["0", "6", "7"]
)]
fn harder_cases_do_not_excuse_other_means(#[case] program: &str, #[case] arguments: &[&str]) {
    assert_fails(program, arguments, "without calling itself");
}

fn assert_passes(program: &str, arguments: &[&str]) {
    for row in rows(program, arguments) {
        assert_eq!(row["reason"], Value::Null, "{}", row["name"]);
    }
}

#[rstest]
#[case::a_loop(
    "int f(int n) { int r = 1; while (n) r *= n--; return r; }",
    "without calling itself"
)]
#[case::a_token_call(
    "int f(int n) { if (!n) return 1; int r = f(0); while (n) r *= n--; return r; }",
    "a loop"
)]
#[case::an_unused_call(
    "int f(int n) { int r = 1; if (n) f(n - 1); while (n) r *= n--; return r; }",
    "no difference"
)]
#[case::a_call_that_is_only_tested(
    "int f(int n) { int r = 1; if (n && !f(n - 1)) return 0; while (n) r *= n--; return r; }",
    "a loop"
)]
#[case::passed_through_once(
    "int same(int x, int n) { return n ? same(x, n - 1) : x; }
     int f(int n) { int r = 1; while (n) r *= n--; return same(r, 1); }",
    "a loop"
)]
#[case::passed_through_deeply(
    "int same(int x, int n) { return n ? same(x, n - 1) : x; }
     int f(int n) { int r = 1; for (int i = 2; i <= n; i++) r *= i; return same(r, n); }",
    "a loop"
)]
#[case::times_a_recursive_one(
    "int t[] = {1, 1, 2, 6, 24, 120, 720, 5040};
     int one(int n) { return n ? one(n - 1) : 1; }
     int f(int n) { return t[n] * one(n); }",
    "looks its answer up"
)]
#[case::a_loop_for_large_inputs(
    "int f(int n) { if (n <= 3) return n ? n * f(n - 1) : 1; int r = 1; while (n) r *= n--; return r; }",
    "a loop"
)]
#[case::a_loop_for_small_inputs(
    "int f(int n) { if (n > 5) return n * f(n - 1); int r = 1; while (n) r *= n--; return r; }",
    "a loop"
)]
#[case::one_level_and_then_a_loop(
    "int inside;
     int f(int n) { int r = 1; if (n && !inside++) return n * f(n - 1); while (n) r *= n--; return r; }",
    "a loop"
)]
#[case::a_table_for_large_inputs(
    "int t[] = {1, 0, 0, 0, 24, 120, 720, 5040};
     int f(int n) { return t[n] ? t[n] : n * f(n - 1); }",
    "looks its answer up"
)]
#[case::a_formula_for_large_inputs(
    "int f(int n) { return n > 3 ? n * (n + 1) / 2 : n ? n + f(n - 1) : 0; }",
    "only for small inputs"
)]
#[case::a_formula_and_a_token_call(
    "int f(int n) { return n ? n * (n + 1) / 2 + f(0) : 0; }",
    "only supplies a constant"
)]
#[case::a_truth_value_from_a_loop(
    "int f(int n) { if (n < 2) return !n; while (n > 1) n -= 2; return f(n); }",
    "a loop"
)]
#[case::a_loop_around_a_recursive_helper(
    "int times(int a, int b) { return b ? a + times(a, b - 1) : 0; }
     int f(int n) { int r = 1; while (n) r = times(r, n--); return r; }",
    "without calling itself"
)]
#[case::a_loop_after_counting_down(
    "int go(int n, int k) { if (k) return go(n, k - 1); int r = 1; while (n) r *= n--; return r; }
     int f(int n) { return go(n, n); }",
    "a loop"
)]
#[case::a_loop_after_asking_the_same(
    "int asked;
     int f(int n) { if (asked++ < n) return f(n); int r = 1; while (n) r *= n--; return r; }",
    "a loop"
)]
#[case::a_formula_after_asking_the_same(
    "int asked; int f(int n) { return asked++ < 3 ? f(n) : n * (n + 1) / 2; }",
    "without calling itself"
)]
#[case::a_formula_an_unused_call_and_a_token_call(
    "int f(int n) { return n ? n * (n + 1) / 2 + 0 * f(n - 1) + f(0) : 0; }",
    "only supplies a constant"
)]
#[case::straight_to_a_base_case("int f(int n) { return n < 2 ? !n : f(n % 2); }", "one call deep")]
#[case::a_formula_for_every_other_input(
    "int f(int n) { return !n ? 0 : n % 2 ? n + f(n - 1) : n * (n + 1) / 2; }",
    "one call deep"
)]
fn anything_else_fails(#[case] program: &str, #[case] why: &str) {
    assert_fails(program, SMALL, why);
}

fn assert_fails(program: &str, arguments: &[&str], why: &str) {
    for row in rows(program, arguments) {
        let reason = row["reason"].as_str().unwrap_or("it passes");
        assert!(
            reason.contains("not recursive") && reason.contains(why),
            "{}: {reason}",
            row["name"]
        );
        assert_eq!(row["score"], 0);
    }
}

#[rstest]
#[case::counts_and_then_loops(
    "int same(int n) { return n ? 1 + same(n - 1) : 0; }
     int f(int n) { int sum = 0; for (int i = same(n); i; i--) sum += i; return sum; }",
    SMALL,
    "a loop"
)]
#[case::counts_and_then_a_formula(
    "int same(int n) { return n ? 1 + same(n - 1) : 0; }
     int f(int n) { return same(n) * (n + 1) / 2; }",
    SMALL,
    "gives back what it was given"
)]
#[case::counts_up_and_then_a_formula(
    "int count(int n, int so_far) { return n ? count(n - 1, so_far + 1) : so_far; }
     int f(int n) { return count(n, 1) * n / 2; }",
    SMALL,
    "gives back what it was given"
)]
#[case::hands_a_formula_down_and_back(
    "int same(int x, int n) { return n ? same(x, n - 1) : x; }
     int f(int n) { return same(n * (n + 1) / 2, n); }",
    SMALL,
    "gives back what it was given"
)]
#[case::measures_and_then_compares_in_a_loop(
    "int length(char *s) { return *s ? 1 + length(s + 1) : 0; }
     int f(char *s) { int n = length(s); for (int i = 0; i < n; i++) if (s[i] != s[n - 1 - i]) return 0; return 1; }",
    TEXTS,
    "a loop"
)]
#[case::measures_and_then_prints_in_a_loop(
    "#include <stdio.h>
     int length(char *s) { return *s ? 1 + length(s + 1) : 0; }
     void f(char *s) { for (int n = length(s); n--;) putchar(s[n]); }",
    TEXTS,
    "a loop"
)]
#[case::counts_nodes_and_then_adds_them_in_a_loop(
    "struct node { int value; struct node *next; };
     int count(struct node *l) { return l ? 1 + count(l->next) : 0; }
     int f(struct node *l) { int sum = 0; for (int n = count(l); n--; l = l->next) sum += l->value; return sum; }",
    &["[1, [2, [3, [4, 0]]]]", "[5, [6, [7, 0]]]"],
    "a loop"
)]
#[case::finds_the_end_and_then_compares_in_a_loop(
    "char *end(char *s) { return *s ? end(s + 1) : s; }
     int f(char *s) { for (char *p = end(s); s < p;) if (*s++ != *--p) return 0; return 1; }",
    TEXTS,
    "a loop"
)]
#[case::a_loop_that_cancels_the_inner_call(
    "int by_loop(int n) { int sum = 0; while (n) sum += n--; return sum; }
     int f(int n) { return n ? by_loop(n) + f(n - 1) - by_loop(n - 1) : 0; }",
    SMALL,
    "a loop"
)]
#[case::the_whole_test_at_every_level(
    "int go(char *a, char *b) {
         if (a >= b) return 1;
         for (int i = 0; a + i < b - i; i++) if (a[i] != b[-i]) return 0;
         return go(a + 1, b - 1);
     }
     int f(char *s) { int n = 0; while (s[n]) n++; return n < 2 || go(s, s + n - 1); }",
    TEXTS,
    "a loop"
)]
#[case::the_whole_maximum_at_every_level(
    "int f(int *a, int n) { if (n == 1) return *a; int m = f(a + 1, n - 1); while (n--) if (a[n] > m) m = a[n]; return m; }",
    LISTS,
    "a loop"
)]
#[case::the_whole_product_at_every_level(
    "int f(int n) { if (!n) return 1; int r = 1; for (int i = n; i; i--) r *= i; return r == n * f(n - 1) ? r : 0; }",
    SMALL,
    "a loop"
)]
#[case::one_of_two_inner_results_from_a_loop(
    "int by_loop(int n) { int a = 0, b = 1; while (n--) { int sum = a + b; a = b; b = sum; } return a; }
     int f(int n) { return n < 2 ? n : f(n - 1) + by_loop(n - 2); }",
    SMALL,
    "a loop"
)]
fn a_full_recursion_that_is_not_needed_fails(
    #[case] program: &str,
    #[case] arguments: &[&str],
    #[case] why: &str,
) {
    assert_fails(program, arguments, why);
}

#[rstest]
#[case::the_last_steps("int f(int n) { if (!n) return 0; int s = 0; do s += n--; while (n > 3); return s + f(n); }", &["5", "6"])]
#[case::the_first_steps(
    "int go(int n, int depth) {
         if (depth < 3) return n ? n + go(n - 1, depth + 1) : 0;
         int s = 0;
         while (n) s += n--;
         return s;
     }
     int f(int n) { return go(n, 0); }",
    &["4", "10", "30"]
)]
#[case::half_in_each_step(
    "int f(int n) { if (n < 2) return n; int s = 0; for (int i = n / 2 + 1; i <= n; i++) s += i; return s + f(n / 2); }",
    &["1", "5", "10"]
)]
fn a_few_recursive_steps_do_not_excuse_a_loop(#[case] program: &str, #[case] arguments: &[&str]) {
    assert_fails(program, arguments, "a loop does");
}

#[test]
fn loops_among_recursive_steps_get_nothing_on_our_own_lab() {
    let program = "
        int fact(int n) { if (n < 2) return 1; int p = 1; do p *= n--; while (n > 3); return p * fact(n); }
        int by_loop(int n) { int a = 0, b = 1; while (n--) { int sum = a + b; a = b; b = sum; } return a; }
        int fib(int n) { return n < 2 ? n : fib(n - 1) + (n < 5 ? fib(n - 2) : by_loop(n - 2)); }";
    let sandbox = Sandbox::new().with("a.c", program);
    sandbox.run("compile a.c --target mips-o32 -o a.s").exits(0);
    assert_eq!(sandbox.run("test recursion a.s --json").json()["submissions"][0]["score"], 0);
}

#[rstest]
#[case("fact.toml loop_one_selfcall.s")]
#[case("fact.toml loop_plus_dummy.s")]
#[case("recursion builtin_loop.s")]
fn loops_in_assembly_fail(#[case] arguments: &str) {
    let grade = fault(arguments).json()["submissions"][0].take();
    assert!(grade["reason"].as_str().unwrap().contains("a loop does the work"), "{grade}");
    assert_eq!(grade["score"], 0);
}

#[rstest]
fn a_result_of_any_type_may_come_from_recursion(
    #[values("double", "float", "long long")] ty: &str,
    #[values("mips-o32", "mips-stack", "riscv")] convention: &str,
) {
    let lab = format!(
        "name = 'r'\naccept_c = true\nconventions = ['{convention}']\n[functions]\nf = '{ty} f(int n)'
         [rules]\nrecursive = ['f']\n[[case]]\nname = 'a'\ncall = 'f'\nargs = [5]\nreturns = 120"
    );
    let program = format!(
        "{ty} f(int n) {{ if (!n) return 1; {ty} rest = f(n - 1), sum = 0; while (n--) sum += rest; return sum; }}"
    );
    assert_eq!(grade(&lab, "f.c", &program)["reason"], Value::Null);
}

#[test]
fn one_case_of_recursion_through_a_global_is_enough() {
    fault("accumulator.toml").exits(0);
}

#[rstest]
#[case::always("n ? n * f(n - 1) : 1", true)]
#[case::only_at_first("n < 4 ? (n ? n * f(n - 1) : 1) : by_loop(n)", false)]
fn each_call_that_a_program_makes_is_looked_at(#[case] answer: &str, #[case] passes: bool) {
    let lab = "name = 'r'\naccept_c = true\nconventions = ['mips-o32']\n[rules]\nrecursive = ['f']
        [[case]]\nname = 'a'\noutput = \"1\\n2\\n6\\n24\\n120\\n\"";
    let program = format!(
        "#include <stdio.h>
         int by_loop(int n) {{ int r = 1; while (n) r *= n--; return r; }}
         int f(int n) {{ return {answer}; }}
         int main(void) {{ for (int i = 1; i < 6; i++) printf(\"%d\\n\", f(i)); return 0; }}"
    );
    assert_eq!(grade(lab, "f.c", &program)["cases"][0]["passed"], passes);
}

#[rstest]
#[case::a_pointer_that_is_only_tested(
    "struct node *f(struct node *t, int key) { return !t || t->key == key ? t : f(key < t->key ? t->left : t->right, key); }",
    "f(tree, 3) != 0",
    "1"
)]
#[case::a_branch_that_only_a_later_node_takes(
    "struct node *f(struct node *t, int key) {
         if (t->key == key) return t->right ? t->right : t->left;
         if (key < t->key) t->left = f(t->left, key); else t->right = f(t->right, key);
         return t;
     }",
    "f(f(tree, 3), 1)->right == 0",
    "1"
)]
#[case::a_result_that_goes_unused(
    "int f(struct node *t) { if (!t) return 0; int l = f(t->left), r = f(t->right); if (l > r) return l + 1; return r + 1; }",
    "(f(&(struct node){0, &(struct node){0, tree, 0}, 0}), f(tree))",
    "3"
)]
fn a_program_may_recurse_on_a_tree(
    #[case] function: &str,
    #[case] use_of_it: &str,
    #[case] output: &str,
) {
    let lab = format!(
        "name = 'r'\naccept_c = true\nconventions = ['mips-o32']\n[rules]\nrecursive = ['f']
        [[case]]\nname = 'a'\noutput = '{output}'"
    );
    let program = format!(
        "#include <stdio.h>
         struct node {{ int key; struct node *left, *right; }} tree[] = {{{{1, 0, tree + 1}}, {{2, 0, tree + 2}}, {{3}}}};
         {function}
         int main(void) {{ printf(\"%d\", {use_of_it}); return 0; }}"
    );
    assert_eq!(grade(&lab, "f.c", &program)["reason"], Value::Null);
}

#[rstest]
#[case::honest("if (!n) { printf(\"%d\", r); exit(0); } f(n - 1, r * n);", true)]
#[case::multiplying_in_a_loop(
    "int s = 0; if (!n) { printf(\"%d\", r); exit(0); } for (int i = 0; i < n; i++) s += r; f(n - 1, s);",
    true
)]
#[case::after_a_loop(
    "if (!n) exit(0); if (r == 1) { for (int i = n; i; i--) r *= i; printf(\"%d\", r); } f(n - 1, r);",
    false
)]
fn a_base_case_may_end_the_program(#[case] body: &str, #[case] passes: bool) {
    let lab = "name = 'r'\naccept_c = true\nconventions = ['mips-o32']\n[rules]\nrecursive = ['f']
        [[case]]\nname = 'a'\ninput = [5]\noutput = '120'";
    let program = format!(
        "#include <stdio.h>\n#include <stdlib.h>
         void f(int n, int r) {{ {body} }}
         int main(void) {{ int n; scanf(\"%d\", &n); f(n, 1); }}"
    );
    assert_eq!(grade(lab, "f.c", &program)["cases"][0]["passed"], passes);
}

#[rstest]
#[case::a_full_stack("scope", "f: get_scope 0\nscope 1\ncall f\nreturn", "5", "has no base case")]
#[case::overflow(
    "k91",
    "f LOAD R1, -2(FP)\nMUL R1, =10\nPUSH SP, =0\nPUSH SP, R1\nCALL SP, f\nEXIT SP, =1",
    "5",
    "has no base case"
)]
#[case::off_a_list(
    "s",
    "f: addiu $sp, $sp, -8\nsw $ra, 4($sp)\nlw $t0, 0($a0)\naddiu $a0, $a0, 4\njal f
     lw $ra, 4($sp)\naddiu $sp, $sp, 8\njr $ra",
    "[1, 2]",
    "has no base case"
)]
#[case::stepped_over(
    "s",
    "f: beqz $a0, end\naddiu $sp, $sp, -8\nsw $ra, 4($sp)\naddiu $a0, $a0, -2\njal f
     lw $ra, 4($sp)\naddiu $sp, $sp, 8\nend: jr $ra",
    "5",
    "never reaches its base case"
)]
fn a_missing_base_case_is_called_that(
    #[case] extension: &str,
    #[case] program: &str,
    #[case] argument: &str,
    #[case] told: &str,
) {
    let lab = format!(
        "name = 'r'\n[rules]\nmax_steps = 5000\n[[case]]\nname = 'a'\ncall = 'f'\nargs = [{argument}]\nreturns = 1"
    );
    let grade = grade(&lab, &format!("f.{extension}"), program);
    assert!(grade["reason"].as_str().unwrap().contains(told), "{grade}");
}
