/* Annotations, attributes and single memory accesses. */
#pragma once

#include "drydock/api.h"

/* Which address space a pointer belongs to, and other notes for sparse. */
#define __iomem
#define __user
#define __rcu
#define __percpu
#define __force
#define __bitwise
#define __acquires(lock)
#define __releases(lock)
#define __must_hold(lock)

#define __packed		__attribute__((__packed__))
#define __aligned(bytes)	__attribute__((__aligned__(bytes)))
#define __must_check		__attribute__((__warn_unused_result__))
#define __noreturn		__attribute__((__noreturn__))
#define __printf(format, first) __attribute__((__format__(__printf__, format, first)))
#define __scanf(format, first)	__attribute__((__format__(__scanf__, format, first)))

#define likely(condition)   __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

/* Stops the compiler, though not the CPU, from moving memory accesses across this point. */
#define barrier() __asm__ __volatile__("" : : : "memory")

#define __paste_tokens(a, b) a##b
#define __PASTE(a, b)	     __paste_tokens(a, b)
#define __UNIQUE_ID(stem)    __PASTE(__PASTE(__unique_, stem), __COUNTER__)
#define __quote_tokens(...)  #__VA_ARGS__
#define __stringify(...)     __quote_tokens(__VA_ARGS__)

#ifndef __cplusplus
#define __always_inline	    inline __attribute__((__always_inline__))
#define __always_unused	    __attribute__((__unused__))
#define __attribute_const__ __attribute__((__const__))
#define __cold		    __attribute__((__cold__))
#define __maybe_unused	    __attribute__((__unused__))
#define __nonstring	    __attribute__((__nonstring__))
#define __pure		    __attribute__((__pure__))
#define __section(name)	    __attribute__((__section__(name)))
#define __used		    __attribute__((__used__))
#define __weak		    __attribute__((__weak__))
#define fallthrough	    __attribute__((__fallthrough__))
#define noinline	    __attribute__((__noinline__))
#define noinline_for_stack  noinline
#define __counted_by(member)
#define notrace
#define asmlinkage
#define unreachable() __builtin_unreachable()

/* Silence a warning for the lines between a push and a pop. */
#define __diag(words)		       _Pragma(__diag_text(GCC diagnostic words))
#define __diag_text(words)	       #words
#define __diag_push()		       __diag(push)
#define __diag_pop()		       __diag(pop)
#define __diag_ignore_all(option, why) __diag(ignored option)

#define __same_type(a, b) __builtin_types_compatible_p(typeof(a), typeof(b))

/* Exactly one load or store, which the compiler may not repeat, merge or drop. */
#define READ_ONCE(variable)	    (*(const volatile typeof(variable) *)&(variable))
#define WRITE_ONCE(variable, value) ((void)(*(volatile typeof(variable) *)&(variable) = (value)))
#define data_race(expression)	    (expression)
#endif
