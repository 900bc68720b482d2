//! Short stretches of textbook C, around random values. Each leaves its result in a `short`.

use super::writer::{Variable, Writer};
use crate::generated::types::{CHAR, Needs, SHORT, Scalar, Type};

/// What the idioms call.
pub const HELPERS: &str = "\
#define PASTE(a, b) a##b
#if defined(MIX) && !defined(NEVER)
typedef enum { LOW = -2, MIDDLE, HIGH = MIDDLE + 4 } level;
#endif
typedef struct node { short value; struct node *next; } node;
extern const short primes[];
const short primes[] = {2, 3, 5, 7};
static int by_value(const void *a, const void *b) {
    return (*(const short *)a > *(const short *)b) - (*(const short *)a < *(const short *)b);
}
static void *swap(void *one, void *other, size_t size) {
    for (char *a = one, *b = other; size > 0; size--) { char kept = *a; *a++ = *b; *b++ = kept; }
    return one;
}
static short fold(const node *list) { return list ? list->value ^ fold(list->next) >> 1 : 0; }
static short corner(int rows, int columns, short grid[rows][columns]) {
    return grid[rows - 1][columns - 1] ^ grid[1][0];
}";

impl Writer {
    pub fn idiom(&mut self) {
        let [a, b, c] = [(); 3].map(|()| self.exactly(SHORT, 1));
        let result = self.new_name("r");
        self.line(format!("short {result}_in[3] = {{{a}, {b}, {c}}}, {result};"));
        let text = match self.random.between(0, 9) {
            0 => self.bit_fields(),
            1 => self.overlay(),
            2 => self.swapping(),
            3 => "qsort(@_in, sizeof @_in / sizeof *@_in, sizeof *@_in, by_value);
                short *found = bsearch(&@_in[2], @_in, 3, sizeof(short), by_value);
                @ = @_in[0] ^ (@_in[1] & *found);"
                .into(),
            4 => "short copy[3], filled[2]; memcpy(copy, @_in, sizeof copy);
                memmove(copy + 1, copy, 2 * sizeof *copy);
                memset(filled, @_in[2], sizeof filled);
                @ = filled[1] ^ (memcmp(copy, @_in, sizeof copy) < 0);"
                .into(),
            5 => "node *list = NULL; int k = 0;
                do { node *head = calloc(1, sizeof(node)); *head = (node){@_in[k], list}; list = head; }
                while (++k < 3);
                @ = fold(list);
                while (list) { node *next = list->next; free(list); list = next; }"
                .into(),
            6 => "int rows = 2 + (@_in[0] & 1), columns = 1 + (@_in[1] & 3); short grid[rows][columns];
                for (int k = 0; k < rows * columns; k++) grid[k / columns][k % columns] = @_in[2] ^ k;
                @ = corner(rows, columns, grid) ^ (short)(sizeof grid / sizeof grid[0]);"
                .into(),
            7 => "level PASTE(le, vel_) = @_in[0] & 1 ? LOW : HIGH; @ = MIDDLE;
                for (int k = 0; k < 4; k++) { if (@_in[1] >> k & 1) continue; @ += level_ * primes[k]; }"
                .into(),
            8 if self.needs == Needs::Bytes => "double x = fabs(@_in[0] / 8.0);
                @ = floor(sqrt(x)) + fmod(x, 7) + ceil(@_in[1] / 64.0) + pow(2, @_in[2] & 7);"
                .into(),
            _ => "char word[8], letter = 33 + (@_in[0] & 63); snprintf(word, 4, \"%c%d\", letter, @_in[1]);
                strcat(word, isalpha(letter) ? \"Y\" : \"n\");
                @ = tolower(word[0]) + strlen(word) + (strcmp(word, \"A1\") > 0) + atoi(word + 1);"
                .into(),
        };
        text.replace('@', &result).lines().for_each(|line| self.line(line.trim()));
        let ty = Type::Scalar(SHORT);
        if self.has_effects {
            self.print(&ty, &result);
        }
        self.variables.push(Variable { name: result, ty, is_writable: true });
        self.assignment();
    }

    fn bit_fields(&mut self) -> String {
        let [low, middle, high] = [(); 3].map(|()| self.random.between(2, 13));
        format!(
            "struct {{ unsigned a : {low}; signed b : {middle}; char c; unsigned d : {high}; }} bits
                = {{@_in[0], @_in[1]}};
            bits.d = @_in[2]; bits.a++; bits.b ^= bits.d; bits.c = bits.d--;
            @ = bits.a + bits.b + bits.c - bits.d;"
        )
    }

    /// A narrow field of a union shows, and changes, the low bits of a wider one.
    fn overlay(&mut self) -> String {
        let wide = Scalar::any(self.needs, &mut self.random);
        let wide = if wide.is_floating() || wide.bits < 16 { SHORT } else { wide };
        let narrow = self.random.pick(&[CHAR.name, "unsigned char"]);
        format!(
            "union {{ {} wide; {narrow} narrow; }} both; both.wide = @_in[0];
            @ = both.narrow; both.narrow ^= @_in[1]; @ ^= both.narrow++; @ ^= both.wide;",
            wide.name
        )
    }

    fn swapping(&mut self) -> String {
        let ty = self.any_type();
        let [one, other] = [(); 2].map(|()| self.value(&ty, 0));
        let (part, scalar) = self.random.pick(&ty.scalars("(*moved)"));
        format!(
            "{} = {one}; {} = {other};
            {} = swap(&one, &other, sizeof one); @ = {};",
            ty.declare("one"),
            ty.declare("other"),
            ty.declare("*moved"),
            self.integral(part, scalar)
        )
    }
}
