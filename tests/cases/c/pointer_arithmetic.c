#include <stdio.h>

int table[] = {5, 6, 7, 8, 9,};
int *middle = &table[2], *none;

int *larger(int *a, int *b) { return *a > *b ? a : b; }

void reverse(int *from, int *to) {
    for (to--; from < to; from++, to--) {
        int kept = *from;
        *from = *to;
        *to = kept;
    }
}

void copy(int to[], int from[5], int n) {
    while (n--)
        *to++ = *from++;
}

int main(void) {
    int own[5], x = 1, y = 2, n = 0;
    int *p = own + 5, *q = 0;
    copy(own, table, 5);
    reverse(own, p);
    while (p != own)
        printf("%d\n", *--p);
    printf("%d\n", middle - table);
    printf("%d\n", own - &own[4]);
    printf("%d\n", middle[-2] + *(1 + middle) + 2[middle] + *(middle - x));
    *larger(&x, &y) += 40;
    larger(own, own + 1)[1]--;
    printf("%d\n", y + own[1]);
    p += 3;
    p -= x;
    printf("%d\n", (*p)++);
    printf("%d\n", *p++);
    printf("%d\n", ++*p);
    own[n++] += 100;
    own[++n] *= 2;
    printf("%d\n", own[0] + own[2] + n);
    printf("%d\n", !q + !none * 2 + (q == NULL) * 4 + (p ? 8 : 0) + (middle >= table) * 16);
    q = p = &x;
    printf("%d\n", *&*q + (p == q));
    own[0] = 0;
    printf("%d\n", own[own[0]] += 3);
    printf("%d\n", *middle++);
    printf("%d\n", *middle);
    return 0;
}
