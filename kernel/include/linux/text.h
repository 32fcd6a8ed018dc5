/* Looser parsing than linux/kstrtox.h's, and editing of strings. linux/kernel.h includes this. */
#pragma once

#include "linux/string.h"

API_BEGIN
/* These stop at the first character that is not a digit, and point *@end at it if that is not NULL.
 */
unsigned long long simple_strtoull(const char *text, char **end, unsigned int base);
long long simple_strtoll(const char *text, char **end, unsigned int base);
static inline unsigned long simple_strtoul(const char *text, char **end, unsigned int base)
{
	return simple_strtoull(text, end, base);
}
static inline long simple_strtol(const char *text, char **end, unsigned int base)
{
	return simple_strtoll(text, end, base);
}

/* Returns how many conversions succeeded. */
__scanf(2, 3) int NOT_LIBC(sscanf, (const char *text, const char *fmt, ...));

/* Both give the first character that is not a space. strim() also cuts the spaces off the end. */
char *skip_spaces(const char *text);
char *strim(char *text);
#define strstrip strim
char *strreplace(char *text, char from, char to);
static inline bool strstarts(const char *text, const char *prefix)
{
	return !__builtin_strncmp(text, prefix, __builtin_strlen(prefix));
}

/* Appends what fits in @size, and returns the length that the whole would have. */
size_t NOT_LIBC(strlcat, (char *to, const char *from, size_t size));
/* At most @most characters, to kfree() later. */
char *kstrndup(const char *text, size_t most, gfp_t gfp);

/* The first byte that differs from @byte, or NULL. */
void *memchr_inv(const void *in, int byte, size_t size);

/* A digit's value, or -1. */
int hex_to_bin(unsigned char digit);
/* Between @size bytes and twice as many digits. The second returns the end, which it does not
 * terminate. */
int hex2bin(u8 *to, const char *from, size_t size);
char *bin2hex(char *to, const void *from, size_t size);

/* The length of @prefix if @text starts with it, or 0. */
static inline size_t str_has_prefix(const char *text, const char *prefix)
{
	return strstarts(text, prefix) ? strlen(prefix) : 0;
}
/* These look at no more than the first @most characters. */
char *strnchr(const char *text, size_t most, int wanted);
char *strnstr(const char *text, const char *wanted, size_t most);
/* A copy of @size bytes, with a NUL after them. */
char *kmemdup_nul(const char *bytes, size_t size, gfp_t gfp);
API_END
