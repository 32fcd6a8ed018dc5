/*
 * What a module's compiled-in memory checks call, by way of this_module.c. The compiler's own names
 * for these stay inside the module, where the host's AddressSanitizer cannot take them over.
 */
#pragma once

#include "linux/types.h"

API_BEGIN
/* The layout is the compiler's. */
struct __sanitized_global {
	const char *start;
	unsigned long size;
	unsigned long size_with_red_zone;
	const char *name;
	unsigned long unused[4];
};

void __check_load1(const void *at), __check_store1(const void *at);
void __check_load2(const void *at), __check_store2(const void *at);
void __check_load4(const void *at), __check_store4(const void *at);
void __check_load8(const void *at), __check_store8(const void *at);
void __check_range(const void *start, size_t size, bool writes);
void __add_globals(const struct __sanitized_global *table, size_t count);
void __remove_globals(const struct __sanitized_global *table, size_t count);
/* The frames that a call which does not return abandons would otherwise stay marked. */
void __unmark_stack(void);
API_END
