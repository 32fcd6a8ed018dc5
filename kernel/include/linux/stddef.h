/* The sizes and places of struct members. */
#pragma once

#include "linux/types.h"

#define sizeof_field(type, member) sizeof(((type *)0)->member)
#define offsetofend(type, member)  (offsetof(type, member) + sizeof_field(type, member))
