/* Reaching the running process's memory, through its page tables. All of these may sleep. */
#pragma once

#include "linux/errno.h"
#include "linux/mm.h"

API_BEGIN
static inline bool access_ok(const void __user *address, unsigned long size)
{
	return size <= TASK_SIZE && (unsigned long)address <= TASK_SIZE - size;
}

/* These give the number of bytes that were NOT done. copy_from_user() zeroes those in @to. */
__must_check unsigned long copy_to_user(void __user *to, const void *from, unsigned long size);
__must_check unsigned long copy_from_user(void *to, const void __user *from, unsigned long size);
__must_check unsigned long clear_user(void __user *to, unsigned long size);

/* Gives the length without the NUL, @size if there was none, or -EFAULT. */
long strncpy_from_user(char *to, const char __user *from, long size);

/* Copies to kfree(), or ERR_PTR(). The second adds a NUL. */
void *memdup_user(const void __user *from, size_t size);
void *memdup_user_nul(const void __user *from, size_t size);

int kstrtoint_from_user(const char __user *from, size_t size, unsigned int base, int *result);
int kstrtoll_from_user(const char __user *from, size_t size, unsigned int base, long long *result);
int kstrtouint_from_user(const char __user *from, size_t size, unsigned int base,
			 unsigned int *result);
int kstrtoul_from_user(const char __user *from, size_t size, unsigned int base,
		       unsigned long *result);
int kstrtobool_from_user(const char __user *from, size_t size, bool *result);
API_END

#define __copy_to_user	       copy_to_user
#define __copy_from_user       copy_from_user
#define u64_to_user_ptr(value) ((void __user *)(uintptr_t)(value))

/* One value, of the pointer's type. These give 0 or -EFAULT. */
#define put_user(value, pointer)                                            \
	({                                                                  \
		__typeof__(*(pointer)) __put = (value);                     \
		copy_to_user(pointer, &__put, sizeof(__put)) ? -EFAULT : 0; \
	})
#define get_user(variable, pointer)                                                         \
	({                                                                                  \
		__typeof__((void)0, *(pointer)) __got;                                      \
		int __fault = copy_from_user(&__got, pointer, sizeof(__got)) ? -EFAULT : 0; \
		(variable) = __fault ? 0 : __got;                                           \
		__fault;                                                                    \
	})
#define __put_user put_user
#define __get_user get_user
