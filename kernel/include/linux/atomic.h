/*
 * atomic_t, atomic64_t and atomic_long_t. Interrupts come only at API calls, so these need no
 * locked instructions. The _return forms give the new value and the fetch_ forms the old.
 */
#pragma once

#include "linux/types.h"
#include "asm/barrier.h"

#define ATOMIC_INIT(value) { (value) }
#define ATOMIC64_INIT	   ATOMIC_INIT
#define ATOMIC_LONG_INIT   ATOMIC_INIT

/* Stores @value and gives what was there. */
#define xchg(pointer, value)                                \
	({                                                  \
		__typeof__(pointer) __place = (pointer);    \
		__typeof__(*__place) __replaced = *__place; \
		*__place = (value);                         \
		__replaced;                                 \
	})

/* Stores @value only if @expected is there, and gives what was there. */
#define cmpxchg(pointer, expected, value)                                          \
	({                                                                         \
		__typeof__(pointer) __compared = (pointer);                        \
		*__compared == (expected) ? xchg(__compared, value) : *__compared; \
	})

/* clang-format off */
#define __define_atomic_op(a, type, op, sign) \
	static inline type a##_fetch_##op(type i, a##_t *v) \
	{ return xchg(&v->counter, (type)((u64)v->counter sign (u64)i)); } \
	static inline void a##_##op(type i, a##_t *v) { a##_fetch_##op(i, v); }

#define __define_atomic(a, type) \
	static inline type a##_read(const a##_t *v) { return *(const volatile type *)&v->counter; } \
	static inline void a##_set(a##_t *v, type i) { v->counter = i; } \
	__define_atomic_op(a, type, add, +) \
	__define_atomic_op(a, type, sub, -) \
	__define_atomic_op(a, type, and, &) \
	__define_atomic_op(a, type, andnot, &~) \
	__define_atomic_op(a, type, or, |) \
	__define_atomic_op(a, type, xor, ^) \
	static inline void a##_inc(a##_t *v) { a##_add(1, v); } \
	static inline void a##_dec(a##_t *v) { a##_sub(1, v); } \
	static inline type a##_fetch_inc(a##_t *v) { return a##_fetch_add(1, v); } \
	static inline type a##_fetch_dec(a##_t *v) { return a##_fetch_sub(1, v); } \
	static inline type a##_add_return(type i, a##_t *v) { a##_add(i, v); return v->counter; } \
	static inline type a##_sub_return(type i, a##_t *v) { a##_sub(i, v); return v->counter; } \
	static inline type a##_inc_return(a##_t *v) { return a##_add_return(1, v); } \
	static inline type a##_dec_return(a##_t *v) { return a##_sub_return(1, v); } \
	static inline bool a##_sub_and_test(type i, a##_t *v) { return !a##_sub_return(i, v); } \
	static inline bool a##_dec_and_test(a##_t *v) { return !a##_dec_return(v); } \
	static inline bool a##_inc_and_test(a##_t *v) { return !a##_inc_return(v); } \
	static inline type a##_xchg(a##_t *v, type i) { return xchg(&v->counter, i); } \
	static inline type a##_cmpxchg(a##_t *v, type old, type i) \
	{ return cmpxchg(&v->counter, old, i); } \
	static inline bool a##_add_unless(a##_t *v, type i, type unless) \
	{ return v->counter != unless && (a##_add(i, v), true); } \
	static inline bool a##_inc_not_zero(a##_t *v) { return a##_add_unless(v, 1, 0); }

API_BEGIN
__define_atomic(atomic, int)
__define_atomic(atomic64, s64)
__define_atomic(atomic_long, long)
API_END
/* clang-format on */
