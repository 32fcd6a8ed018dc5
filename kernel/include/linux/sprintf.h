/*
 * Formatting. There is no floating point, and %p prints a hash of the address unless letters
 * follow:
 *
 *   %px  the address       %pe  an ERR_PTR() by name      %pa %pad  *phys_addr_t, *dma_addr_t
 *   %pM %pm %pMR %pMF  MAC %pI4 %pi4 %pI6 %pi6 %pI6c  IP  %*ph %*phC %*phD %*phN  bytes
 *   %pS %ps  a symbol      %pR %pr  struct resource       %pOF %pOFn %pOFP  device-tree node
 *   %pV  struct va_format  %*pb %*pbl  a bitmap           %pU %pUB  UUID      %pNF  net features
 */
#pragma once

#include "linux/stdarg.h"
#include "linux/types.h"

API_BEGIN
/* These return the length that the whole text has, which may be more than fitted. */
__printf(3, 0) int NOT_LIBC(vsnprintf, (char *buf, size_t size, const char *fmt, va_list args));
__printf(3, 4) int NOT_LIBC(snprintf, (char *buf, size_t size, const char *fmt, ...));
__printf(2, 3) int NOT_LIBC(sprintf, (char *buf, const char *fmt, ...));

/* These return the length of what fitted. */
__printf(3, 0) int vscnprintf(char *buf, size_t size, const char *fmt, va_list args);
__printf(3, 4) int scnprintf(char *buf, size_t size, const char *fmt, ...);

/* These return a string to kfree(), or NULL. */
__printf(2, 0) char *kvasprintf(gfp_t gfp, const char *fmt, va_list args);
__printf(2, 3) char *kasprintf(gfp_t gfp, const char *fmt, ...);

struct va_format {
	const char *fmt;
	va_list *va;
};
API_END
