// Division rounds toward zero, and the ends of 16 bits compare rightly.
#include <stdio.h>

#define LEAST -32768
#define MOST 0x7fff

int edges[7] = {LEAST, LEAST + 1, -7, 0, 2, 7, MOST};

int main(void) {
    for (int i = 0; i < 7; i++) {
        int a = edges[i], relations = 0;
        for (int j = 0; j < 7; j++) {
            int b = edges[j];
            relations += (a < b) + 3 * (a <= b) + 9 * (a == b) + 27 * (a > b) + 81 * (a >= b);
            if (b)
                printf("%d\n", a / b);
            if (b != 0)
                printf("%d\n", a % b);
        }
        printf("%d\n", relations);
        printf("%d\n", a / 4 + a % 4 + a / -2);
        if (a > LEAST && a < MOST)
            printf("%d\n", -a);
        if (a <= -32767 || a >= 32767)
            printf("%d\n", a > 32766);
    }
    printf("%d\n", -7 / 2 * 10 + -7 % 2);
    printf("%d\n", edges[2] * edges[2] * - -edges[2]);
    printf("%d\n", 010 + 'a' + '\n' + +1);
    return 0;
}
