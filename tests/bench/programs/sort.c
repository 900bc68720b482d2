// Reads a number of rounds. Each fills an array and sorts it by insertion.
#include <stdio.h>
#define SIZE 200

int numbers[SIZE];

void sort(int *a, int n) {
    for (int i = 1; i < n; i++) {
        int held = a[i], j = i;
        while (j > 0 && a[j - 1] > held) {
            a[j] = a[j - 1];
            j--;
        }
        a[j] = held;
    }
}

int main(void) {
    int rounds, seed = 1;
    scanf("%d", &rounds);
    while (rounds-- > 0) {
        for (int i = 0; i < SIZE; i++) {
            seed = (seed * 29 + 7) % 1021;
            numbers[i] = seed;
        }
        sort(numbers, SIZE);
    }
    printf("%d\n", numbers[SIZE / 2]);
    return 0;
}
