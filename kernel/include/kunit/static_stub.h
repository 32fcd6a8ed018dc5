/* Replaces a function for the length of a case. The function must begin with the redirect. */
#pragma once
#include "kunit/test-bug.h"
#include "kunit/test.h"

API_BEGIN
void __kunit_activate_static_stub(struct kunit *test, void *real, void *replacement);
void kunit_deactivate_static_stub(struct kunit *test, void *real);
void *__kunit_replacement_for(void *real);
API_END

#define kunit_activate_static_stub(test, real, replacement)                               \
	__kunit_activate_static_stub(test, real, ({                                       \
					     __typeof__(&real) __same_type = replacement; \
					     __same_type;                                 \
				     }))

#define KUNIT_STATIC_STUB_REDIRECT(real, ...)                                    \
	({                                                                       \
		__typeof__(&real) __replacement = __kunit_replacement_for(real); \
		if (__replacement)                                               \
			return __replacement(__VA_ARGS__);                       \
	})
