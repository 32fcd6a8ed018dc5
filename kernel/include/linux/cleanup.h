/* Locks and pointers that are released when their variable goes out of scope. */
#pragma once

#include "linux/err.h"
#include "linux/mutex.h"
#include "linux/slab.h"

#ifndef __cplusplus
#define __cleanup(function) __attribute__((__cleanup__(function)))

/* After DEFINE_FREE(name, ...), a variable marked __free(name) has @release done to it, as _T. */
#define DEFINE_FREE(name, type, release)                 \
	static inline void __free_##name(void *variable) \
	{                                                \
		type _T = *(type *)variable;             \
		release;                                 \
	}
#define __free(name) __cleanup(__free_##name)

/* These take the pointer back out, so that it is not released. */
#define no_free_ptr(pointer) xchg(&(pointer), NULL)
#define return_ptr(pointer)  return no_free_ptr(pointer)

DEFINE_FREE(kfree, void *, IS_ERR(_T) ? (void)0 : kfree(_T))

/* guard(name)(lock) holds a lock to the end of the block, and scoped_guard() for one statement. */
#define DEFINE_GUARD(name, type, acquire, release)                    \
	typedef struct {                                              \
		type lock;                                            \
		unsigned long flags;                                  \
	} __guard_##name;                                             \
	static inline __guard_##name __guard_enter_##name(type _T)    \
	{                                                             \
		unsigned long flags = 0;                              \
		acquire;                                              \
		return (__guard_##name){ _T, flags };                 \
	}                                                             \
	static inline void __guard_leave_##name(__guard_##name *held) \
	{                                                             \
		__maybe_unused unsigned long flags = held->flags;     \
		type _T = held->lock;                                 \
		release;                                              \
	}
#define guard(name)                                                                        \
	__maybe_unused __guard_##name __UNIQUE_ID(guard) __cleanup(__guard_leave_##name) = \
		__guard_enter_##name
#define scoped_guard(name, lock)                                                                 \
	for (__guard_##name __held __cleanup(__guard_leave_##name) = __guard_enter_##name(lock), \
				   *__once = &__held;                                            \
	     __once; __once = NULL)

/* CLASS(name, variable)(...) declares one that is made by @make and, as _T, undone by @release. */
#define DEFINE_CLASS(name, type, release, make, ...)                                \
	typedef type class_##name##_t;                                              \
	static inline type class_##name##_constructor(__VA_ARGS__) { return make; } \
	static inline void class_##name##_destructor(type *variable)                \
	{                                                                           \
		type _T = *variable;                                                \
		release;                                                            \
	}
#define CLASS(name, variable) \
	class_##name##_t variable __cleanup(class_##name##_destructor) = class_##name##_constructor

DEFINE_FREE(bitmap, unsigned long *, kfree(_T))

DEFINE_GUARD(raw_spinlock, spinlock_t *, spin_lock(_T), spin_unlock(_T))
DEFINE_GUARD(raw_spinlock_irq, spinlock_t *, spin_lock_irq(_T), spin_unlock_irq(_T))
DEFINE_GUARD(raw_spinlock_irqsave, spinlock_t *, spin_lock_irqsave(_T, flags),
	     spin_unlock_irqrestore(_T, flags))
DEFINE_GUARD(mutex, struct mutex *, mutex_lock(_T), mutex_unlock(_T))
DEFINE_GUARD(spinlock, spinlock_t *, spin_lock(_T), spin_unlock(_T))
DEFINE_GUARD(spinlock_bh, spinlock_t *, spin_lock_bh(_T), spin_unlock_bh(_T))
DEFINE_GUARD(spinlock_irq, spinlock_t *, spin_lock_irq(_T), spin_unlock_irq(_T))
DEFINE_GUARD(spinlock_irqsave, spinlock_t *, spin_lock_irqsave(_T, flags),
	     spin_unlock_irqrestore(_T, flags))
#endif
