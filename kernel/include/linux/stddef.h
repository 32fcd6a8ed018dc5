/* The sizes and places of struct members. */
#pragma once

#include "linux/types.h"

#define sizeof_field(type, member) sizeof(((type *)0)->member)
#define offsetofend(type, member)  (offsetof(type, member) + sizeof_field(type, member))

/* A flexible array where C allows none: in a union, or alone in a struct. */
#define DECLARE_FLEX_ARRAY(type, name) type name[0]
/* Members that can be reached one by one, or together as @name. */
#define struct_group(name, ...)     \
	union {                     \
		struct {            \
			__VA_ARGS__ \
		};                  \
		struct {            \
			__VA_ARGS__ \
		} name;             \
	}
