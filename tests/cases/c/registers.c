// More values wait than any machine has registers.
#include <stdio.h>

int id(int x) { return x; }

int many_live(int n) {
    int a = n, b = n + 1, c = n + 2, d = n + 3, e = n + 4, f = n + 5, g = n + 6, h = n + 7;
    int i = n + 8, j = n + 9, k = n + 10, l = n + 11;
    int below = n ? many_live(n - 1) : 0;
    return below + a - b + c * 2 - d + e * 3 - f + g * 4 - h + i * 5 - j + k * 6 - l;
}

int leaf(int a, int b, int c, int d) {
    int p = a + b, q = b + c, r = c + d, s = d + a, t = a * b, u = b * c, v = c * d, w = d * a;
    return -p - (-q - (-r - (-s - (-t - (-u - (-v - (-w - (-a - (-b - (-c - (-d - 1)))))))))));
}

int main(void) {
    int x = 3, v[2] = {1, 0};
    printf("%d\n", many_live(3));
    printf("%d\n", leaf(2, 3, 5, 7));
    printf("%d\n", id(1) - (id(2) - (id(3) * (id(4) - (id(5) - (id(6) - (id(7) * (id(8) - (id(9)
        - (id(10) - (id(11) - (id(12) - (id(13) < (id(14) - id(15)))))))))))))));
    printf("%d\n", ((x + 1) * (x + 2) - (x + 3) * (x + 4)) * ((x + 5) * (x - 6) - (x + 7) / (x - 8))
        - ((x + 9) % (x + 1) + (x * 2) * (x * 3)) * ((x - 4) * (x + 5) - (x - 6) * (x + 7)));
    printf("%d\n", v[v[v[v[v[v[v[v[v[v[v[id(0)]]]]]]]]]]]);
    printf("%d\n", -x + (-x + (-x + (-x + (-x + (-x + (x > 2 && id(x) ? v[0]++ : 7)))))));
    printf("%d\n", v[0]);
    return 0;
}
