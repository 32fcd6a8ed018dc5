/* A cursor over the buffer of a read or a write, which may be a process's or the kernel's. */
#pragma once

#include "linux/types.h"

API_BEGIN
struct iov_iter {
	bool user_backed;
	char *base;
	size_t count;
};

static inline size_t iov_iter_count(const struct iov_iter *iter) { return iter->count; }

static inline void iov_iter_advance(struct iov_iter *iter, size_t size)
{
	size = size < iter->count ? size : iter->count;
	iter->base += size;
	iter->count -= size;
}

/* These advance the cursor and give the number of bytes done, which a fault makes short. */
size_t copy_to_iter(const void *from, size_t size, struct iov_iter *to);
size_t copy_from_iter(void *to, size_t size, struct iov_iter *from);
size_t iov_iter_zero(size_t size, struct iov_iter *to);
API_END
