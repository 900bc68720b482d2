/* What compilers and glibc's headers call in a program's place, and what the library calls in
   itself. No program includes this. The service is not given a parameter that starts with `_`. */
int __isoc99_scanf(const char *format, ...);
int __isoc99_fscanf(FILE *stream, const char *format, ...);
int __isoc99_sscanf(const char *text, const char *format, ...);
int __isoc99_vscanf(const char *format, __builtin_va_list rest);
int __isoc99_vfscanf(FILE *stream, const char *format, __builtin_va_list rest);
int __isoc99_vsscanf(const char *text, const char *format, __builtin_va_list rest);
int __isoc23_scanf(const char *format, ...);
int __isoc23_fscanf(FILE *stream, const char *format, ...);
int __isoc23_sscanf(const char *text, const char *format, ...);
long __isoc23_strtol(const char *text, char **end, int base);
unsigned long __isoc23_strtoul(const char *text, char **end, int base);
long long __isoc23_strtoll(const char *text, char **end, int base);
unsigned long long __isoc23_strtoull(const char *text, char **end, int base);
int _IO_putc(int character, FILE *stream);
int _IO_getc(FILE *stream);
const unsigned short **__ctype_b_loc(void);
const int **__ctype_tolower_loc(void);
const int **__ctype_toupper_loc(void);
void sincos(double x, double *sine, double *cosine);

/* No header has this one, so that the textbook function of the same name still compiles. */
int getline(char **line, size_t *room, FILE *stream);

void __stack_chk_fail(void);
int __printf_chk(int _flag, const char *format, ...);
int __fprintf_chk(FILE *stream, int _flag, const char *format, ...);
int __sprintf_chk(char *buffer, int _flag, size_t _room, const char *format, ...);
int __snprintf_chk(char *buffer, size_t size, int _flag, size_t _room, const char *format, ...);
int __vprintf_chk(int _flag, const char *format, __builtin_va_list rest);
int __vfprintf_chk(FILE *stream, int _flag, const char *format, __builtin_va_list rest);
int __vsprintf_chk(char *buffer, int _flag, size_t _room, const char *format, __builtin_va_list rest);
int __vsnprintf_chk(char *buffer, size_t size, int _flag, size_t _room, const char *format, __builtin_va_list rest);
size_t __fread_chk(void *items, size_t _room, size_t size, size_t count, FILE *stream);
void *__memcpy_chk(void *to, const void *from, size_t size, size_t _room);
void *__memmove_chk(void *to, const void *from, size_t size, size_t _room);
void *__memset_chk(void *block, int value, size_t size, size_t _room);
char *__strcpy_chk(char *to, const char *from, size_t _room);
char *__stpcpy_chk(char *to, const char *from, size_t _room);
char *__strncpy_chk(char *to, const char *from, size_t size, size_t _room);
char *__strcat_chk(char *to, const char *from, size_t _room);
char *__strncat_chk(char *to, const char *from, size_t most, size_t _room);

long long __muldi3(long long a, long long b);
long long __divdi3(long long a, long long b);
long long __moddi3(long long a, long long b);
unsigned long long __udivdi3(unsigned long long a, unsigned long long b);
unsigned long long __umoddi3(unsigned long long a, unsigned long long b);
long long __ashldi3(long long a, int count);
long long __ashrdi3(long long a, int count);
unsigned long long __lshrdi3(unsigned long long a, int count);
double __floatdidf(long long a);
double __floatundidf(unsigned long long a);
float __floatdisf(long long a);
float __floatundisf(unsigned long long a);
long long __fixdfdi(double x);
long long __fixsfdi(float x);
unsigned long long __fixunsdfdi(double x);
unsigned long long __fixunssfdi(float x);
int __popcountsi2(unsigned a);
int __popcountdi2(unsigned long long a);
int __clzsi2(unsigned a);
int __clzdi2(unsigned long long a);
int __ctzsi2(unsigned a);
int __ctzdi2(unsigned long long a);
unsigned __bswapsi2(unsigned a);
unsigned long long __bswapdi2(unsigned long long a);

/* The library uses these names, so that a program's own `malloc` cannot get in its way. */
void *__malloc(size_t size);
void *__realloc(void *block, size_t size);
void __free(void *block);
void __abort(void);
int __getchar(void);
void *__memcpy(void *to, const void *from, size_t size);
size_t __strnlen(const char *text, size_t most);
int __fprintf(FILE *stream, const char *format, ...);
int __ilogb(double x);
double __modf(double x, double *whole);
void __sincos(double x, double *sine, double *cosine);
