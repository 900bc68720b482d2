// Names that an assembler keeps for itself, that differ only in case, or that shadow others.
#include <stdio.h>

int R1 = 1, r1 = 2, SP = 3, fp = 4, A = 5, D = 6, a = 7, d = 8, b = 9, j = 10, ARGS = 11;
int crt = 12, halt = 13, s1 = 14, s2 = 15, x1F = 16, b101 = 17, NaN = 18, _ = 19, __eoth = 20;
int c_main = 21, Main = 22, main_result = 23, for_1 = 24, c_b = 25, list[2] = {26, 27}, list_1 = 28;
int a_name_that_is_much_longer_than_thirty_two_1 = 29, a_name_that_is_much_longer_than_thirty_two_2;

int add(int result, int Result) { return result - Result; }
int ADD(int sub) { return sub * 2; }
int back(int add) { return add + 1; }
int CALL(int ds) { return back(ds) + 1; }
int scope(int label) { return label ? scope(label - 1) + 1 : 0; }
int JMP(void) { return 30; }
int syscall(void) { return 31; }
int routine(void) { return 32; }
int scope_exit(void) { return 33; }

int main(void) {
    printf("%d\n", R1 + r1 * 2 + SP * 3 + fp * 4 + A * 5 + D * 6 + a * 7 + d * 8 + b * 9 + j * 10);
    printf("%d\n", ARGS + crt * 2 + halt * 3 + s1 * 4 + s2 * 5 + x1F * 6 + b101 * 7 + NaN * 8);
    printf("%d\n", _ + __eoth * 2 + c_main * 3 + Main * 4 + main_result * 5 + for_1 * 6 + c_b * 7);
    printf("%d\n", list[1] * 100 + list_1);
    printf("%d\n", a_name_that_is_much_longer_than_thirty_two_1);
    printf("%d\n", a_name_that_is_much_longer_than_thirty_two_2);
    printf("%d\n", add(ADD(50), CALL(1)) + scope(3) + JMP() + syscall() + routine() + scope_exit());
    int a = 100;
    for (int a = 0; a < 2; a++) {
        printf("%d\n", a);
        int a[2] = {d};
        {
            int d = a[0] + 1, *a = &d;
            printf("%d\n", *a);
        }
        printf("%d\n", a[1] + d);
        a[1] = 50;
    }
    printf("%d\n", a);
    return 0;
}
