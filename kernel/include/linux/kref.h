/* A reference count that releases its object. */
#pragma once

#include "linux/refcount.h"

API_BEGIN
struct kref {
	refcount_t refcount;
};

/* The count starts at 1, which is the creator's reference. */
static inline void kref_init(struct kref *kref) { refcount_set(&kref->refcount, 1); }

static inline unsigned int kref_read(const struct kref *kref)
{
	return refcount_read(&kref->refcount);
}

static inline void kref_get(struct kref *kref) { refcount_inc(&kref->refcount); }

static inline int kref_get_unless_zero(struct kref *kref)
{
	return refcount_inc_not_zero(&kref->refcount);
}

/* Calls @release and returns 1 if that was the last reference. */
static inline int kref_put(struct kref *kref, void (*release)(struct kref *kref))
{
	bool last = refcount_dec_and_test(&kref->refcount);

	if (last)
		release(kref);
	return last;
}
API_END
