/* Sorting and searching. A comparison is negative, zero or positive, as for strcmp(). */
#pragma once

#include "linux/list.h"

API_BEGIN
typedef int (*cmp_func_t)(const void *a, const void *b);
typedef void (*swap_func_t)(void *a, void *b, int size);

/* The order of equal elements is not defined. With no @exchange, their bytes are exchanged. */
void sort(void *base, size_t count, size_t size, cmp_func_t compare, swap_func_t exchange);

/* Finds an element of a sorted array, or gives NULL. */
void *NOT_LIBC(bsearch,
	       (const void *key, const void *base, size_t count, size_t size, cmp_func_t compare));

/* Equal entries keep their order. @compare need only be positive when @a goes after @b. */
void list_sort(void *priv, struct list_head *head,
	       int (*compare)(void *priv, const struct list_head *a, const struct list_head *b));
API_END
