/*
 * Strict parsing of a whole string, which may end in one newline. Base 0 follows C's prefixes.
 * Each returns 0, -EINVAL or -ERANGE, and sets *result only on success.
 */
#pragma once

#include "linux/types.h"

API_BEGIN
int kstrtoull(const char *text, unsigned int base, unsigned long long *result);
int kstrtoll(const char *text, unsigned int base, long long *result);
int kstrtoul(const char *text, unsigned int base, unsigned long *result);
int kstrtol(const char *text, unsigned int base, long *result);
int kstrtouint(const char *text, unsigned int base, unsigned int *result);
int kstrtoint(const char *text, unsigned int base, int *result);
int kstrtou16(const char *text, unsigned int base, u16 *result);
int kstrtos16(const char *text, unsigned int base, s16 *result);
int kstrtou8(const char *text, unsigned int base, u8 *result);
int kstrtos8(const char *text, unsigned int base, s8 *result);
#define kstrtou64 kstrtoull
#define kstrtos64 kstrtoll
#define kstrtou32 kstrtouint
#define kstrtos32 kstrtoint

/* Goes by how the text starts: y, t, 1 or on; n, f, 0 or off. */
int kstrtobool(const char *text, bool *result);
API_END
