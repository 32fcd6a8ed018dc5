/* Classes of ASCII character. */
#pragma once

#include "linux/types.h"

#ifndef __cplusplus
static inline bool __in_range(int c, int first, int last)
{
	return (u8)c >= first && (u8)c <= last;
}
static inline int isascii(int c) { return __in_range(c, 0, 0x7f); }
static inline int isdigit(int c) { return __in_range(c, '0', '9'); }
static inline int islower(int c) { return __in_range(c, 'a', 'z'); }
static inline int isupper(int c) { return __in_range(c, 'A', 'Z'); }
static inline int isalpha(int c) { return islower(c) || isupper(c); }
static inline int isalnum(int c) { return isalpha(c) || isdigit(c); }
static inline int isxdigit(int c) { return isdigit(c) || __in_range(c | 0x20, 'a', 'f'); }
static inline int isspace(int c) { return c == ' ' || __in_range(c, '\t', '\r'); }
static inline int isprint(int c) { return __in_range(c, ' ', '~'); }
static inline int isgraph(int c) { return __in_range(c, '!', '~'); }
static inline int iscntrl(int c) { return isascii(c) && !isprint(c); }
static inline int ispunct(int c) { return isgraph(c) && !isalnum(c); }
static inline unsigned char tolower(unsigned char c) { return isupper(c) ? c | 0x20 : c; }
static inline unsigned char toupper(unsigned char c) { return islower(c) ? c & ~0x20 : c; }
#endif
