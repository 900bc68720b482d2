#include <stdio.h>

int total;

int say(int x) {
    printf("%d\n", x);
    return x;
}

void show(int x) { say(x); }

int main(void) {
    int n = 0, zero = 0;
    say(say(0) && say(1));
    say(say(2) || say(3));
    say(say(0) || say(4) && say(0) || say(5));
    if (!(say(6) && !say(0)) || say(0))
        say(7);
    else if (zero && 1 / zero)
        say(8);
    else
        say(9);
    n++ || say(10);
    n-- && say(11);
    0 && say(12);
    1 || say(13);
    say(say(14) && 0);
    say(n ? say(15) : say(0) ? say(16) : say(17));
    n ? show(18) : show(19);
    say((n = 5, n += say(20), n));
    total += say(21);
    do {
        if (++n % 2)
            continue;
        for (;;)
            if (say(n))
                break;
    } while (n < 29 && say(-n));
    while (0)
        say(22);
    if (n)
        if (zero)
            say(23);
        else
            say(total);
}
