// A model answer that shows much: more arguments than any convention has registers, and more
// values that outlive a call than it preserves.
#include <stdio.h>

int mix(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i + j - k;
}

int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

int crowd(int n) {
    if (n == 0) return 1;
    int a = fib(n), b = a + 1, c = b * 2, d = c + a, e = d - b, f = e * 3, g = f + c, h = g - d;
    int i = h + e, j = i - f, k = j + g, l = k - h, m = l + i;
    int inner = crowd(n - 1);
    return inner + a + b + c + d + e + f + g + h + i + j + k + l + m + fib(2) + n;
}

#ifdef FLOATS
double blend(double a, double b, double c, double d, double e, double f, double g, double h,
             double i, double j) {
    return a + b * c + d * e + f * g + h * i + j;
}

double halve(double x, int n) { return n == 0 ? x : x + halve(x / 2, n - 1); }

double power(double x, int n) { return n == 0 ? 1 : x * power(x, n - 1); }

long long widen(int n) { return (long long)n << 32; }
#endif

int main(void) {
    printf("%d\n", mix(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
    printf("%d\n", crowd(3));
#ifdef FLOATS
    printf("%d\n", (int)blend(1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
    printf("%d\n", (int)(halve(8, 3) + power(halve(4, 1), 2)));
    printf("%d\n", (int)(widen(5) >> 31));
#endif
    return 0;
}
