#ifndef _STDIO_H
#define _STDIO_H
#include <stddef.h>
typedef int ssize_t;
typedef struct __file FILE;
extern FILE *stdin, *stdout, *stderr;
#define EOF (-1)
#define BUFSIZ 8192
#define FILENAME_MAX 4096
#define SEEK_SET 0
#define SEEK_CUR 1
#define SEEK_END 2
#define _IOFBF 0
#define _IOLBF 1
#define _IONBF 2
int printf(const char *format, ...);
int fprintf(FILE *stream, const char *format, ...);
int sprintf(char *buffer, const char *format, ...);
int snprintf(char *buffer, size_t size, const char *format, ...);
int vprintf(const char *format, __builtin_va_list rest);
int vfprintf(FILE *stream, const char *format, __builtin_va_list rest);
int vsprintf(char *buffer, const char *format, __builtin_va_list rest);
int vsnprintf(char *buffer, size_t size, const char *format, __builtin_va_list rest);
int scanf(const char *format, ...);
int fscanf(FILE *stream, const char *format, ...);
int sscanf(const char *text, const char *format, ...);
int vscanf(const char *format, __builtin_va_list rest);
int vfscanf(FILE *stream, const char *format, __builtin_va_list rest);
int vsscanf(const char *text, const char *format, __builtin_va_list rest);
int putchar(int character);
int putc(int character, FILE *stream);
int fputc(int character, FILE *stream);
int puts(const char *text);
int fputs(const char *text, FILE *stream);
size_t fwrite(const void *items, size_t size, size_t count, FILE *stream);
int getchar(void);
int getc(FILE *stream);
int fgetc(FILE *stream);
int ungetc(int character, FILE *stream);
char *gets(char *buffer);
char *fgets(char *buffer, int size, FILE *stream);
size_t fread(void *items, size_t size, size_t count, FILE *stream);
int feof(FILE *stream);
int ferror(FILE *_stream);
void clearerr(FILE *stream);
int fflush(FILE *_stream);
int fclose(FILE *_stream);
void setbuf(FILE *_stream, char *_buffer);
int setvbuf(FILE *_stream, char *_buffer, int _mode, size_t _size);
void perror(const char *text);
#endif
