/* Takes the place of the plain `exit` and `__finish` in a program that calls `atexit`. */
static void (*__handlers[32])(void);
static int __handler_count;

int atexit(void (*handler)(void)) {
    if (__handler_count == 32) return -1;
    __handlers[__handler_count++] = handler;
    return 0;
}

void _exit(int);
void exit(int status) {
    while (__handler_count > 0) __handlers[--__handler_count]();
    _exit(status);
}

int __finish(int status) {
    exit(status);
    return status;
}
