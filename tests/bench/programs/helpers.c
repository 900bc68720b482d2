// Reads a number of rounds. Each makes some ten thousand calls of very small functions.
#include <stdio.h>

int smaller(int a, int b) { return a < b ? a : b; }
int larger(int a, int b) { return a > b ? a : b; }
int clamp(int x, int low, int high) { return smaller(larger(x, low), high); }
int magnitude(int x) { return x < 0 ? -x : x; }
int distance(int a, int b) { return magnitude(a - b); }
void add(int *total, int amount) { *total = *total > 9000 ? amount : *total + amount; }

int main(void) {
    int rounds, total = 0;
    scanf("%d", &rounds);
    while (rounds-- > 0)
        for (int i = 0; i < 1700; i++) add(&total, clamp(distance(i, 800), 10, 500));
    printf("%d\n", total);
    return 0;
}
