/* Flags that are tested often and seldom changed. Linux patches the code; here they are counters.
 */
#pragma once

#include "linux/atomic.h"
#include "linux/kernel.h"

API_BEGIN
struct static_key {
	atomic_t enabled;
};

struct static_key_true {
	struct static_key key;
};

struct static_key_false {
	struct static_key key;
};
API_END

#define DEFINE_STATIC_KEY_TRUE(name)   struct static_key_true name = { { ATOMIC_INIT(1) } }
#define DEFINE_STATIC_KEY_FALSE(name)  struct static_key_false name = { { ATOMIC_INIT(0) } }
#define DECLARE_STATIC_KEY_TRUE(name)  extern struct static_key_true name
#define DECLARE_STATIC_KEY_FALSE(name) extern struct static_key_false name

#define static_key_enabled(flag)     (atomic_read((const atomic_t *)(flag)) > 0)
#define static_branch_likely(flag)   likely(static_key_enabled(flag))
#define static_branch_unlikely(flag) unlikely(static_key_enabled(flag))

/* Changing one may sleep. Use either the first pair or the second, which counts. */
#define static_branch_enable(flag)  (might_sleep(), atomic_set(&(flag)->key.enabled, 1))
#define static_branch_disable(flag) (might_sleep(), atomic_set(&(flag)->key.enabled, 0))
#define static_branch_inc(flag)	    (might_sleep(), atomic_inc(&(flag)->key.enabled))
#define static_branch_dec(flag) \
	(might_sleep(), (void)WARN_ON(!atomic_add_unless(&(flag)->key.enabled, -1, 0)))
