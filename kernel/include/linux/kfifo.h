/*
 * Ring buffers of any element type, whose size is a power of two. One reader and one writer need no
 * lock. In a record FIFO, each kfifo_in() is one record of bytes, which comes out whole.
 */
#pragma once

#include "linux/scatterlist.h"
#include "linux/slab.h"
#include "linux/spinlock.h"

API_BEGIN
struct __kfifo {
	unsigned int in, out; /* They only grow. */
	unsigned int mask;
	unsigned int esize;
	void *data;
};

/* Counts are in elements, but @bytes in bytes. @header is the size of a record's length, or 0. */
int __kfifo_init(struct __kfifo *fifo, void *buffer, unsigned int bytes, size_t esize);
int __kfifo_alloc(struct __kfifo *fifo, unsigned int count, size_t esize, gfp_t gfp);
void __kfifo_free(struct __kfifo *fifo);
unsigned int __kfifo_room(const struct __kfifo *fifo, size_t header);
unsigned int __kfifo_next_length(const struct __kfifo *fifo, size_t header);
unsigned int __kfifo_put(struct __kfifo *fifo, const void *from, unsigned int count, size_t header);
unsigned int __kfifo_look(const struct __kfifo *fifo, void *to, unsigned int count, size_t header);
unsigned int __kfifo_take(struct __kfifo *fifo, void *to, unsigned int count, size_t header);
void __kfifo_added(struct __kfifo *fifo, unsigned int count, size_t header);
void __kfifo_removed(struct __kfifo *fifo, unsigned int count, size_t header);
int __kfifo_put_user(struct __kfifo *fifo, const void __user *from, unsigned long bytes,
		     unsigned int *copied, size_t header);
int __kfifo_take_user(struct __kfifo *fifo, void __user *to, unsigned long bytes,
		      unsigned int *copied, size_t header);
unsigned int __kfifo_list(const struct __kfifo *fifo, bool free_part, struct scatterlist *list,
			  int entries, unsigned int bytes, size_t header);
API_END

#ifndef __cplusplus
/* The two pointers are never used. They carry the element type and the size of a record's header.
 */
#define __KFIFO_MEMBERS(element, count, header)                                            \
	{                                                                                  \
		union {                                                                    \
			struct __kfifo kfifo;                                              \
			element *type;                                                     \
			char (*rectype)[header];                                           \
		};                                                                         \
		element buf[(count) +                                                      \
			    BUILD_BUG_ON_ZERO((count) == 1 || ((count) & ((count) - 1)))]; \
	}

/* The first kind holds its elements. The second gets them from kfifo_alloc() or kfifo_init(). */
#define STRUCT_KFIFO(element, count)	    struct __KFIFO_MEMBERS(element, count, 0)
#define STRUCT_KFIFO_REC_1(count)	    struct __KFIFO_MEMBERS(unsigned char, count, 1)
#define STRUCT_KFIFO_REC_2(count)	    struct __KFIFO_MEMBERS(unsigned char, count, 2)
#define DECLARE_KFIFO(name, element, count) STRUCT_KFIFO(element, count) name
#define __KFIFO_STATE(fifo) { 0, 0, ARRAY_SIZE((fifo).buf) - 1, sizeof(*(fifo).buf), (fifo).buf }
#define INIT_KFIFO(fifo)    ((void)((fifo).kfifo = (struct __kfifo)__KFIFO_STATE(fifo)))
#define DEFINE_KFIFO(name, element, count) \
	DECLARE_KFIFO(name, element, count) = { .kfifo = __KFIFO_STATE(name) }

#define STRUCT_KFIFO_PTR(element)	 STRUCT_KFIFO(element, 0)
#define DECLARE_KFIFO_PTR(name, element) STRUCT_KFIFO_PTR(element) name
struct kfifo __KFIFO_MEMBERS(unsigned char, 0, 0);
struct kfifo_rec_ptr_1 __KFIFO_MEMBERS(unsigned char, 0, 1);
struct kfifo_rec_ptr_2 __KFIFO_MEMBERS(unsigned char, 0, 2);

/* 0, or -EINVAL for fewer than two elements. The first rounds the size up and the second down. */
#define kfifo_alloc(fifo, count, gfp) \
	__kfifo_alloc(&(fifo)->kfifo, count, sizeof(*(fifo)->type), gfp)
#define kfifo_init(fifo, buffer, bytes) \
	__kfifo_init(&(fifo)->kfifo, buffer, bytes, sizeof(*(fifo)->type))
#define kfifo_free(fifo)	__kfifo_free(&(fifo)->kfifo)
#define kfifo_initialized(fifo) ((fifo)->kfifo.mask)

#define kfifo_esize(fifo)     ((fifo)->kfifo.esize)
#define kfifo_recsize(fifo)   sizeof(*(fifo)->rectype)
#define kfifo_size(fifo)      ((fifo)->kfifo.mask + 1)
#define kfifo_len(fifo)	      ((fifo)->kfifo.in - (fifo)->kfifo.out)
#define kfifo_is_empty(fifo)  (kfifo_len(fifo) == 0)
#define kfifo_is_full(fifo)   (kfifo_len(fifo) >= kfifo_size(fifo))
#define kfifo_reset(fifo)     ((void)((fifo)->kfifo.in = (fifo)->kfifo.out = 0))
#define kfifo_reset_out(fifo) ((void)((fifo)->kfifo.out = (fifo)->kfifo.in))

#define __kfifo_call(function, fifo, ...) \
	function(&(fifo)->kfifo, ##__VA_ARGS__, kfifo_recsize(fifo))
#define kfifo_avail(fifo) __kfifo_call(__kfifo_room, fifo)
/* In bytes: of the next record, or else of all that there is. */
#define kfifo_peek_len(fifo) __kfifo_call(__kfifo_next_length, fifo)

/* These give how many elements they moved. What does not fit of a record that is taken is lost. */
#define kfifo_in(fifo, from, count)	__kfifo_call(__kfifo_put, fifo, from, count)
#define kfifo_out(fifo, to, count)	__kfifo_call(__kfifo_take, fifo, to, count)
#define kfifo_out_peek(fifo, to, count) __kfifo_call(__kfifo_look, fifo, to, count)
#define kfifo_put(fifo, value)		kfifo_in(fifo, (typeof (*(fifo)->type)[]){ value }, 1)
#define kfifo_get(fifo, to)		kfifo_out(fifo, to, 1)
#define kfifo_peek(fifo, to)		kfifo_out_peek(fifo, to, 1)
#define kfifo_skip_count(fifo, count)	__kfifo_call(__kfifo_removed, fifo, count)
#define kfifo_skip(fifo)		kfifo_skip_count(fifo, 1)

#define __kfifo_locked(lock, call)                     \
	({                                             \
		unsigned long __flags;                 \
		unsigned int __moved;                  \
		spin_lock_irqsave(lock, __flags);      \
		__moved = (call);                      \
		spin_unlock_irqrestore(lock, __flags); \
		__moved;                               \
	})
#define kfifo_in_spinlocked(fifo, from, count, lock) \
	__kfifo_locked(lock, kfifo_in(fifo, from, count))
#define kfifo_out_spinlocked(fifo, to, count, lock) __kfifo_locked(lock, kfifo_out(fifo, to, count))
#define kfifo_in_locked				    kfifo_in_spinlocked
#define kfifo_out_locked			    kfifo_out_spinlocked

/* 0 or -EFAULT. *@copied is in bytes. */
#define kfifo_from_user(fifo, from, bytes, copied) \
	__kfifo_call(__kfifo_put_user, fifo, from, bytes, copied)
#define kfifo_to_user(fifo, to, bytes, copied) \
	__kfifo_call(__kfifo_take_user, fifo, to, bytes, copied)

/* Preparing describes the free or the used part and gives the number of entries. */
#define kfifo_dma_in_prepare(fifo, list, entries, bytes) \
	__kfifo_call(__kfifo_list, fifo, true, list, entries, bytes)
#define kfifo_dma_out_prepare(fifo, list, entries, bytes) \
	__kfifo_call(__kfifo_list, fifo, false, list, entries, bytes)
#define kfifo_dma_in_finish(fifo, bytes) \
	__kfifo_call(__kfifo_added, fifo, (bytes) / kfifo_esize(fifo))
#define kfifo_dma_out_finish(fifo, bytes) kfifo_skip_count(fifo, (bytes) / kfifo_esize(fifo))
#endif
