// On MIPS the offsets in this frame do not fit in an instruction.
#include <stdio.h>

int wide[2000] = {1, 2, 3};
int after = 9;

int add(int a, int b, int c, int d, int e) { return a + b + c + d + e; }

int big(int a, int b, int c, int d, int e, int *f) {
    int first = a, values[9000] = {4, 5}, last = e;
    int *p = &last;
    values[8999] = *f;
    values[8200 + b] = add(values[0], values[1], values[8999], *p, values[4000]);
    p = values + 8999;
    return values[8202] * 100 + p[-8998] + first + c + d + *p;
}

int deep(int n) {
    int own[300];
    own[0] = n;
    own[299] = 2 * n;
    return n ? deep(n - 1) + own[299] - own[0] : 0;
}

int main(void) {
    wide[1999] = 7;
    printf("%d\n", big(1, 2, 3, 4, 5, &wide[1999]));
    printf("%d\n", deep(20));
    printf("%d\n", wide[2] + wide[3] + wide[1998] + after);
    return 0;
}
