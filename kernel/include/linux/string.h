/* Strings and blocks of memory. */
#pragma once

#include "linux/err.h"
#include "linux/types.h"

#ifdef __cplusplus
#include <cstring>
#else
/* As in standard C. A module gets these from the host's C library. */
void *memchr(const void *in, int byte, size_t size);
size_t strlen(const char *text);
size_t strnlen(const char *text, size_t most);
int strcmp(const char *a, const char *b);
int strncmp(const char *a, const char *b, size_t most);
int strcasecmp(const char *a, const char *b);
int strncasecmp(const char *a, const char *b, size_t most);
char *strncpy(char *to, const char *from, size_t size);
char *strcat(char *to, const char *from);
char *strchr(const char *in, int character);
char *strrchr(const char *in, int character);
char *strstr(const char *in, const char *part);
size_t strspn(const char *text, const char *accept);
size_t strcspn(const char *text, const char *reject);
char *strsep(char **rest, const char *separators);
#endif

API_BEGIN
/* As in standard C, and checked as a driver's own loads and stores are. */
void *NOT_LIBC(memcpy, (void *to, const void *from, size_t size));
void *NOT_LIBC(memmove, (void *to, const void *from, size_t size));
void *NOT_LIBC(memset, (void *to, int byte, size_t size));
int NOT_LIBC(memcmp, (const void *a, const void *b, size_t size));
char *NOT_LIBC(strcpy, (char *to, const char *from));
/* Copies what fits and always terminates it. Returns the length, or -E2BIG if it was cut. */
ssize_t sized_strscpy(char *to, const char *from, size_t size);

/* The size may be left out when @to is an array. */
#define __strscpy(to, from, size, ...) sized_strscpy(to, from, size)
#define strscpy(to, ...)	       __strscpy(to, __VA_ARGS__, sizeof(to), 0)

/* Equal but for one newline at the end of either. */
bool sysfs_streq(const char *a, const char *b);

/* The index of @string in an array that ends at @count or a NULL entry, or -EINVAL. */
int match_string(const char *const *array, size_t count, const char *string);

/* Copies to kfree() later. NULL if there is no memory, or if @text is NULL. */
char *kstrdup(const char *text, gfp_t gfp);
void *kmemdup(const void *from, size_t size, gfp_t gfp);

#define kstrdup_const			      kstrdup
#define kfree_const			      kfree
#define kmemdup_array(from, count, size, gfp) kmemdup(from, size_mul(count, size), gfp)

/* As match_string(), for a whole array, and with sysfs_streq(). */
int __sysfs_match_string(const char *const *array, size_t count, const char *string);
#define sysfs_match_string(array, string) __sysfs_match_string(array, ARRAY_SIZE(array), string)
API_END
