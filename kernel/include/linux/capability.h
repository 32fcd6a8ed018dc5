/* Privileges. Without CONFIG_MULTIUSER, every task has them all. */
#pragma once

#include "linux/types.h"

#define CAP_NET_ADMIN 12
#define CAP_NET_RAW   13
#define CAP_SYS_RAWIO 17
#define CAP_SYS_ADMIN 21
#define CAP_SYS_TIME  25

API_BEGIN
static inline bool capable(int capability) { return true; }
API_END
