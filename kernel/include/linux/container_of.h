/* From a member back to the struct that embeds it: how C does a downcast. */
#pragma once

#include "linux/build_bug.h"
#include "linux/stddef.h"

#ifdef __cplusplus
#define container_of(pointer, type, member) \
	((type *)((uintptr_t)(pointer) - offsetof(type, member)))
#else
/* Refuses to compile unless @pointer has the member's type or is a void pointer. */
#define container_of(pointer, type, member)                                                 \
	({                                                                                  \
		_Static_assert(__same_type(*(pointer), ((type *)0)->member) ||              \
				       __same_type(*(pointer), void),                       \
			       "container_of(): the pointer is not to that member's type"); \
		(type *)((char *)(pointer) - offsetof(type, member));                       \
	})

/* The same, but a pointer to const gives a pointer to const. */
#define container_of_const(pointer, type, member)                                     \
	__builtin_choose_expr(__same_type((pointer) + 0, const typeof(*(pointer)) *), \
			      (const type *)container_of(pointer, type, member),      \
			      container_of(pointer, type, member))
#endif
