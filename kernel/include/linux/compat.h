/* For calls from 32-bit programs, whose pointers and longs are half the size of a driver's. */
#pragma once

#include "linux/types.h"

API_BEGIN

typedef u32 compat_uptr_t, compat_caddr_t, compat_ulong_t, compat_uint_t, compat_size_t;
typedef s32 compat_long_t, compat_int_t, compat_ssize_t, compat_off_t, compat_pid_t;
typedef u16 compat_ushort_t;
typedef s16 compat_short_t;
typedef u64 compat_u64;
typedef s64 compat_s64, compat_loff_t;

static inline void __user *compat_ptr(compat_uptr_t pointer)
{
	return (void __user *)(unsigned long)pointer;
}
static inline compat_uptr_t ptr_to_compat(void __user *pointer) { return (unsigned long)pointer; }

/* Whether the running task is a 32-bit program. */
bool in_compat_syscall(void);
#define is_compat_task in_compat_syscall

API_END
