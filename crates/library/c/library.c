/* The functions that are plain C. Each paragraph is compiled by itself, and defines one name: the
   one on its last line that starts with a letter. */

/* Sorts by merging, as glibc does, so equal items keep their order. */
void *__malloc(unsigned), *__memcpy(void *, const void *, unsigned), __free(void *), __abort(void);
static void __merge(char *items, unsigned count, unsigned size, int (*compare)(const void *, const void *), char *spare) {
    if (count < 2) return;
    char *left = items, *middle = items + count / 2 * size, *right = middle;
    char *end = items + count * size, *next = spare;
    __merge(left, count / 2, size, compare, spare);
    __merge(right, count - count / 2, size, compare, spare);
    for (; left != middle && right != end; next += size) {
        if (compare(left, right) <= 0) {
            __memcpy(next, left, size);
            left += size;
        } else {
            __memcpy(next, right, size);
            right += size;
        }
    }
    __memcpy(next, left, middle - left);
    __memcpy(items, spare, right - items);
}
void qsort(void *items, unsigned count, unsigned size, int (*compare)(const void *, const void *)) {
    char *spare = __malloc(count * size);
    if (!spare) __abort();
    __merge(items, count, size, compare, spare);
    __free(spare);
}

void *bsearch(const void *key, const void *items, unsigned count, unsigned size, int (*compare)(const void *, const void *)) {
    unsigned low = 0, high = count;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        char *item = (char *)items + middle * size;
        int order = compare(key, item);
        if (order == 0) return item;
        if (order < 0) high = middle;
        else low = middle + 1;
    }
    return 0;
}

/* These read through `getchar`, which SPIM has a service for. */
int __getchar(void);
char *fgets(char *buffer, int size, void *stream) {
    int length = 0, next = 0;
    if (size < 1 || stream != (void *)1) return 0;
    while (length < size - 1 && next != '\n' && (next = __getchar()) >= 0) buffer[length++] = next;
    if (length == 0 && size > 1) return 0;
    buffer[length] = 0;
    return buffer;
}

int __getchar(void);
char *gets(char *buffer) {
    int length = 0, next;
    while ((next = __getchar()) >= 0 && next != '\n') buffer[length++] = next;
    if (length == 0 && next < 0) return 0;
    buffer[length] = 0;
    return buffer;
}

int __getchar(void);
void *__realloc(void *, unsigned);
int getline(char **line, unsigned *room, void *stream) {
    int length = 0, next = 0;
    if (stream != (void *)1) return -1;
    if (!*line) *room = 0;
    while (next != '\n' && (next = __getchar()) >= 0) {
        if (length + 2 > *room) {
            char *larger = __realloc(*line, 2 * length + 120);
            if (!larger) return -1;
            *line = larger;
            *room = 2 * length + 120;
        }
        (*line)[length++] = next;
        (*line)[length] = 0;
    }
    return length > 0 ? length : -1;
}

char *fgets(char *, int, void *);
char *__fgets_chk(char *buffer, unsigned room, int size, void *stream) {
    return fgets(buffer, size, stream);
}

char *gets(char *);
char *__gets_chk(char *buffer, unsigned room) { return gets(buffer); }

/* What the compiler calls for `scanf`'s "%c", " %c" and "%s". */
int __getchar(void);
void __scan_character(char *place) {
    int next = __getchar();
    if (next >= 0) *place = next;
}

int __getchar(void);
void __scan_mark(char *place) {
    int next;
    do next = __getchar(); while (next == ' ' || (next >= '\t' && next <= '\r'));
    if (next >= 0) *place = next;
}

int __getchar(void);
void __scan_word(char *place) {
    int length = 0, next;
    while ((next = __getchar()) >= 0) {
        if (next != ' ' && (next < '\t' || next > '\r')) place[length++] = next;
        else if (length > 0) break;
    }
    if (length > 0) place[length] = 0;
}

/* The small machines' own halt has no status. */
void _exit(int);
void __finish(int status) {
    if (status) _exit(status);
}

int abs(int n) { return n < 0 ? -n : n; }

long labs(long n) { return n < 0 ? -n : n; }

long long llabs(long long n) { return n < 0 ? -n : n; }

typedef struct { int quot, rem; } div_t;
div_t div(int a, int b) {
    div_t result = {a / b, a % b};
    return result;
}

typedef struct { long quot, rem; } ldiv_t;
ldiv_t ldiv(long a, long b) {
    ldiv_t result = {a / b, a % b};
    return result;
}

typedef struct { long long quot, rem; } lldiv_t;
lldiv_t lldiv(long long a, long long b) {
    lldiv_t result = {a / b, a % b};
    return result;
}

long long imaxabs(long long n) { return n < 0 ? -n : n; }

char **environ = (char *[]){0};

char **__envp = (char *[]){0};

/* There is no environment, no command processor, and no locale but "C". */
char *getenv(const char *name) { return 0; }

int system(const char *command) { return command ? -1 : 0; }

char *setlocale(int category, const char *name) {
    return !name || !name[0] || (name[0] == 'C' && !name[1]) ? "C" : (char *)0;
}

double difftime(long end, long start) { return (double)end - (double)start; }

/* `memcmp` on the small machines, where only the bits of `mask` count in each word. */
int __compare_narrow(const int *one, const int *other, unsigned size, int mask) {
    for (; size > 0; size--, one++, other++) {
        if ((*one ^ *other) & 255) return (*one & 255) - (*other & 255);
        if ((*one ^ *other) & mask) return (*one >> 8 & 255) - (*other >> 8 & 255);
    }
    return 0;
}

void bzero(void *block, unsigned size) {
    for (char *next = block; size > 0; size--) *next++ = 0;
}

void *__malloc(unsigned), *__memcpy(void *, const void *, unsigned);
unsigned __strnlen(const char *, unsigned);
char *strdup(const char *text) {
    unsigned size = __strnlen(text, -1) + 1;
    void *copy = __malloc(size);
    return copy ? __memcpy(copy, text, size) : copy;
}

void *__malloc(unsigned), *__memcpy(void *, const void *, unsigned);
unsigned __strnlen(const char *, unsigned);
char *strndup(const char *text, unsigned most) {
    unsigned length = __strnlen(text, most);
    char *copy = __malloc(length + 1);
    if (!copy) return 0;
    copy[length] = 0;
    return __memcpy(copy, text, length);
}

char *strerror(int error) {
    switch (error) {
    case 0: return "Success";
    case 1: return "Operation not permitted";
    case 2: return "No such file or directory";
    case 5: return "Input/output error";
    case 12: return "Cannot allocate memory";
    case 22: return "Invalid argument";
    case 33: return "Numerical argument out of domain";
    case 34: return "Numerical result out of range";
    }
    return "Unknown error";
}

extern void *stderr;
int __fprintf(void *, const char *, ...), *__errno_location(void);
char *strerror(int);
void perror(const char *text) {
    if (text && *text) __fprintf(stderr, "%s: ", text);
    __fprintf(stderr, "%s\n", strerror(*__errno_location()));
}

enum { FP_NAN, FP_INFINITE, FP_ZERO, FP_SUBNORMAL, FP_NORMAL };
int __classify(double x, double least_normal) {
    if (x != x) return FP_NAN;
    if (x == 0) return FP_ZERO;
    if (x == x + x) return FP_INFINITE;
    return -least_normal < x && x < least_normal ? FP_SUBNORMAL : FP_NORMAL;
}

int islessgreater(double x, double y) { return x < y || x > y; }

int isunordered(double x, double y) { return x != x || y != y; }

double nan(const char *tag) { return 0.0 / 0.0; }

int __ilogb(double);
double logb(double x) {
    if (x == 0) return -1.0 / 0.0;
    return x - x == 0 ? __ilogb(x) : x * x;
}

double __modf(double, double *);
float modff(float x, float *whole) {
    double wide, fraction = __modf(x, &wide);
    *whole = wide;
    return fraction;
}

void __sincos(double, double *, double *);
void sincosf(float x, float *sine, float *cosine) {
    double wide_sine, wide_cosine;
    __sincos(x, &wide_sine, &wide_cosine);
    *sine = wide_sine;
    *cosine = wide_cosine;
}

int __mulsi3(int a, int b) {
    return (unsigned)a * b;
}

int __divsi3(int a, int b) {
    return a / b;
}

int __modsi3(int a, int b) {
    return a % b;
}

unsigned __udivsi3(unsigned a, unsigned b) {
    return a / b;
}

unsigned __umodsi3(unsigned a, unsigned b) {
    return a % b;
}

int __popcountsi2(unsigned);
int __paritysi2(unsigned a) {
    return __popcountsi2(a) & 1;
}

int __ctzsi2(unsigned);
int __ffssi2(unsigned a) {
    return a ? __ctzsi2(a) + 1 : 0;
}

int __popcountdi2(unsigned long long);
int __paritydi2(unsigned long long a) {
    return __popcountdi2(a) & 1;
}

int __ctzdi2(unsigned long long);
int __ffsdi2(unsigned long long a) {
    return a ? __ctzdi2(a) + 1 : 0;
}

unsigned __stack_chk_guard = 0xff0a0000;
