/* Allocation of small numbers: an IDR maps each to a pointer, and an IDA only hands them out. */
#pragma once

#include "linux/xarray.h"

API_BEGIN
struct idr {
	struct xarray idr_rt;
	unsigned int idr_base; /* The least number to hand out. */
	unsigned int idr_next;
};

#define DEFINE_IDR(name) struct idr name = { XARRAY_INIT(name.idr_rt, XA_FLAGS_ALLOC), 0, 0 }
#define idr_init_base(idr, base)                        \
	((idr)->idr_base = (base), (idr)->idr_next = 0, \
	 xa_init_flags(&(idr)->idr_rt, XA_FLAGS_ALLOC))
#define idr_init(idr) idr_init_base(idr, 0)
static inline void idr_destroy(struct idr *idr) { xa_destroy(&idr->idr_rt); }
static inline bool idr_is_empty(const struct idr *idr) { return xa_empty(&idr->idr_rt); }

/* A number from @start to @end - 1, where an @end of 0 means no limit; or -ENOSPC. */
int idr_alloc(struct idr *idr, void *pointer, int start, int end, gfp_t gfp);
/* The same, but it goes on from the last number, so that a freed one is not soon used again. */
int idr_alloc_cyclic(struct idr *idr, void *pointer, int start, int end, gfp_t gfp);
/* From *@id to @max, inclusive. */
int idr_alloc_u32(struct idr *idr, void *pointer, u32 *id, unsigned long max, gfp_t gfp);

/* These give the number's pointer, or NULL. idr_replace() gives ERR_PTR(-ENOENT) for a free one. */
static inline void *idr_find(const struct idr *idr, unsigned long id)
{
	return xa_load((struct xarray *)&idr->idr_rt, id);
}
static inline void *idr_remove(struct idr *idr, unsigned long id)
{
	return xa_erase(&idr->idr_rt, id);
}
void *idr_replace(struct idr *idr, void *pointer, unsigned long id);

/* The first pointer from *@id on. It moves *@id there. */
void *idr_get_next(struct idr *idr, int *id);
/* Stops at a nonzero result, and returns it. */
int idr_for_each(const struct idr *idr, int (*visit)(int id, void *pointer, void *data),
		 void *data);
#define idr_for_each_entry(idr, entry, id) \
	for ((id) = 0; ((entry) = idr_get_next(idr, &(id))); (id)++)

struct ida {
	struct xarray xa;
};

#define DEFINE_IDA(name) struct ida name = { XARRAY_INIT(name.xa, XA_FLAGS_ALLOC) }
#define ida_init(ida)	 xa_init_flags(&(ida)->xa, XA_FLAGS_ALLOC)
static inline void ida_destroy(struct ida *ida) { xa_destroy(&ida->xa); }
static inline bool ida_is_empty(const struct ida *ida) { return xa_empty(&ida->xa); }

/* The least free number from @min to @max, inclusive, or -ENOSPC. */
int ida_alloc_range(struct ida *ida, unsigned int min, unsigned int max, gfp_t gfp);
#define ida_alloc_min(ida, min, gfp) ida_alloc_range(ida, min, UINT_MAX, gfp)
#define ida_alloc_max(ida, max, gfp) ida_alloc_range(ida, 0, max, gfp)
#define ida_alloc(ida, gfp)	     ida_alloc_min(ida, 0, gfp)
void ida_free(struct ida *ida, unsigned int id);
#define ida_simple_get(ida, start, end, gfp) ida_alloc_range(ida, start, (end) - 1, gfp)
#define ida_simple_remove		     ida_free
API_END
