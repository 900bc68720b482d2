// Reads a number of rounds. Each prints the numbers below 1,000, one a line.
#include <stdio.h>

int main(void) {
    int rounds;
    scanf("%d", &rounds);
    while (rounds-- > 0)
        for (int i = 0; i < 1000; i++) printf("%d\n", i);
    return 0;
}
