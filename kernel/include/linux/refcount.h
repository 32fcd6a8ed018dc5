/* A reference count. Misuse warns and pins it, so that the object leaks and is not reused. */
#pragma once

#include "linux/atomic.h"
#include "linux/limits.h"

#define REFCOUNT_SATURATED   (INT_MIN / 2)
#define REFCOUNT_INIT(count) { ATOMIC_INIT(count) }

API_BEGIN
typedef struct {
	atomic_t refs;
} refcount_t;

void __refcount_misused(refcount_t *r, const char *how);

static inline void refcount_set(refcount_t *r, int count) { atomic_set(&r->refs, count); }
static inline unsigned int refcount_read(const refcount_t *r) { return atomic_read(&r->refs); }

/* For an object that may be on its way out: false if the count has reached 0. */
static inline bool refcount_inc_not_zero(refcount_t *r) { return atomic_inc_not_zero(&r->refs); }

/* The caller must hold a reference already. */
static inline void refcount_inc(refcount_t *r)
{
	if (unlikely(!refcount_inc_not_zero(r)))
		__refcount_misused(r, "addition on 0; use-after-free");
}

/* True if that was the last reference. */
static inline bool refcount_dec_and_test(refcount_t *r)
{
	int left = atomic_dec_return(&r->refs);

	if (unlikely(left < 0))
		__refcount_misused(r, "underflow; use-after-free");
	return left == 0;
}

/* Drops a reference that cannot be the last. */
static inline void refcount_dec(refcount_t *r)
{
	if (refcount_dec_and_test(r))
		__refcount_misused(r, "decrement hit 0; leaking memory");
}
API_END
