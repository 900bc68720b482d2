// Reads a number of rounds. Each recurses 1,500 calls deep, ten times.
#include <stdio.h>

int depth(int n) {
    if (n == 0) return 0;
    return 1 + depth(n - 1);
}

int main(void) {
    int rounds, last = 0;
    scanf("%d", &rounds);
    while (rounds-- > 0)
        for (int i = 0; i < 10; i++) last = depth(1500);
    printf("%d\n", last);
    return 0;
}
