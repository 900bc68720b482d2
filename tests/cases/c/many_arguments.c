#include <stdio.h>

int weigh(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k, int l) {
    return (a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + 10 * j + 11 * k
        + 12 * l) % 101;
}

int rotate(int n, int a, int b, int c, int d, int e, int f, int g, int h) {
    if (n == 0)
        return a * 1000 + d * 100 + e * 10 + h;
    return rotate(n - 1, b, c, d, e, f, g, h, a);
}

int digits(int a, int b, int c, int d) { return a * 1000 + b * 100 + c * 10 + d; }
int reversed(int a, int b, int c, int d) { return digits(d, c, b, a); }
int mixed(int a, int b, int c, int d) { return digits(b, a + c, a, d - b); }

void bump(int *p) { ++*p; }

int by_address(int a, int b, int c, int d, int e, int f) {
    bump(&a);
    bump(&d);
    bump(&f);
    e += b;
    return digits(a, d, e, f) - c;
}

int unused(int a, int b, int c, int d, int e) { return e; }

int main(void) {
    printf("%d\n", weigh(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12));
    printf("%d\n", weigh(weigh(1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2), 2, reversed(1, 2, 0, 0), 4,
        weigh(0, 1, 0, 0, unused(1, 2, 3, 4, 5), 0, 0, 0, 0, 0, 3, 0), 6, 7,
        weigh(9, 8, 7, 6, 5, 4, 3, 2, 1, 0, -1, -2), 9, 10, mixed(0, 0, 0, 3), unused(0, 0, 0, 0, 4)));
    for (int n = 0; n < 9; n += 3)
        printf("%d\n", rotate(n, 1, 2, 3, 4, 5, 6, 7, 8));
    printf("%d\n", reversed(1, 2, 3, 4));
    printf("%d\n", mixed(1, 2, 3, 4));
    printf("%d\n", by_address(1, 2, 3, 4, 5, 6));
    return 0;
}
