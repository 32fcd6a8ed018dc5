/* A sparse array of pointers. The plain functions do their own locking; @gfp says if they may
 * sleep. */
#pragma once

#include "linux/err.h"
#include "linux/gfp.h"
#include "linux/spinlock.h"

#define XA_FLAGS_LOCK_IRQ 0x1
#define XA_FLAGS_LOCK_BH  0x2
#define XA_FLAGS_ALLOC	  0x4 /* Storing NULL keeps an index taken, until it is erased. */
#define XA_FLAGS_ALLOC1	  0xc /* The same, and index 0 is never handed out. */

/* Each entry has three marks. XA_PRESENT finds any entry. */
#define XA_MARK_0  0U
#define XA_MARK_1  1U
#define XA_MARK_2  2U
#define XA_PRESENT 8U

API_BEGIN
typedef unsigned int xa_mark_t;

struct xarray {
	spinlock_t xa_lock;
	gfp_t xa_flags;
	struct xarray_contents *xa_head; /* NULL while it is empty. */
};

struct xa_limit {
	u32 max, min;
};

#define XA_LIMIT(first, last) \
	(struct xa_limit) { (last), (first) }
#define xa_limit_32b XA_LIMIT(0, UINT_MAX)
#define xa_limit_31b XA_LIMIT(0, INT_MAX)
#define xa_limit_16b XA_LIMIT(0, USHRT_MAX)

#define XARRAY_INIT(name, flags)	 { __SPIN_LOCK_UNLOCKED(name.xa_lock), flags, NULL }
#define DEFINE_XARRAY_FLAGS(name, flags) struct xarray name = XARRAY_INIT(name, flags)
#define DEFINE_XARRAY(name)		 DEFINE_XARRAY_FLAGS(name, 0)
#define DEFINE_XARRAY_ALLOC(name)	 DEFINE_XARRAY_FLAGS(name, XA_FLAGS_ALLOC)
#define DEFINE_XARRAY_ALLOC1(name)	 DEFINE_XARRAY_FLAGS(name, XA_FLAGS_ALLOC1)

#define xa_init_flags(xa, flags) \
	((xa)->xa_flags = (flags), (xa)->xa_head = NULL, spin_lock_init(&(xa)->xa_lock))
#define xa_init(xa) xa_init_flags(xa, 0)
/* Empties it. What the entries point to is the caller's to free. */
void xa_destroy(struct xarray *xa);
static inline bool xa_empty(const struct xarray *xa) { return !xa->xa_head; }

/* An entry may be a number instead of a pointer. */
static inline void *xa_mk_value(unsigned long value) { return (void *)(2 * value + 1); }
static inline unsigned long xa_to_value(const void *entry) { return (unsigned long)entry / 2; }
static inline bool xa_is_value(const void *entry) { return (unsigned long)entry % 2; }

/* The error in a result that is otherwise an entry, or 0. */
static inline int xa_err(const void *entry)
{
	return (long)entry % 4 == -2 && (long)entry >= -4L * MAX_ERRNO ? (int)((long)entry >> 2) :
									 0;
}
static inline bool xa_is_err(const void *entry) { return xa_err(entry); }

/* These give the entry that was there, or NULL. */
void *xa_load(struct xarray *xa, unsigned long index);
void *xa_store(struct xarray *xa, unsigned long index, void *entry, gfp_t gfp);
void *xa_cmpxchg(struct xarray *xa, unsigned long index, void *expected, void *entry, gfp_t gfp);
void *xa_erase(struct xarray *xa, unsigned long index);

/* These store only where there is room, and otherwise give -EBUSY. */
int xa_insert(struct xarray *xa, unsigned long index, void *entry, gfp_t gfp);
int xa_alloc(struct xarray *xa, u32 *id, void *entry, struct xa_limit limit, gfp_t gfp);
/* Starts looking at *@next, and gives 1 if it had to go round. */
int xa_alloc_cyclic(struct xarray *xa, u32 *id, void *entry, struct xa_limit limit, u32 *next,
		    gfp_t gfp);

bool xa_get_mark(struct xarray *xa, unsigned long index, xa_mark_t mark);
void xa_set_mark(struct xarray *xa, unsigned long index, xa_mark_t mark);
void xa_clear_mark(struct xarray *xa, unsigned long index, xa_mark_t mark);

/* The first entry from, or after, *@index up to @last. They move *@index to it. */
void *xa_find(struct xarray *xa, unsigned long *index, unsigned long last, xa_mark_t filter);
void *xa_find_after(struct xarray *xa, unsigned long *index, unsigned long last, xa_mark_t filter);
API_END

#define __xa_walk(xa, index, entry, first, last, filter)                                \
	for ((index) = (first), (entry) = xa_find(xa, &(index), last, filter); (entry); \
	     (entry) = xa_find_after(xa, &(index), last, filter))
#define xa_for_each_range(xa, index, entry, first, last) \
	__xa_walk(xa, index, entry, first, last, XA_PRESENT)
#define xa_for_each_start(xa, index, entry, first) \
	xa_for_each_range(xa, index, entry, first, ULONG_MAX)
#define xa_for_each(xa, index, entry)		   xa_for_each_start(xa, index, entry, 0)
#define xa_for_each_marked(xa, index, entry, mark) __xa_walk(xa, index, entry, 0, ULONG_MAX, mark)

/* Each operation is one step here, so the forms for callers that hold the lock are the same. */
#define xa_lock(xa)			      spin_lock(&(xa)->xa_lock)
#define xa_unlock(xa)			      spin_unlock(&(xa)->xa_lock)
#define xa_lock_bh(xa)			      spin_lock_bh(&(xa)->xa_lock)
#define xa_unlock_bh(xa)		      spin_unlock_bh(&(xa)->xa_lock)
#define xa_lock_irq(xa)			      spin_lock_irq(&(xa)->xa_lock)
#define xa_unlock_irq(xa)		      spin_unlock_irq(&(xa)->xa_lock)
#define __xa_store(xa, index, entry, gfp)     xa_store(xa, index, entry, GFP_ATOMIC)
#define __xa_insert(xa, index, entry, gfp)    xa_insert(xa, index, entry, GFP_ATOMIC)
#define __xa_alloc(xa, id, entry, limit, gfp) xa_alloc(xa, id, entry, limit, GFP_ATOMIC)
#define __xa_erase			      xa_erase
