/* KUnit's suites and cases, which `drydock test` runs. Each case has a freshly booted board. */
#pragma once
#include "kunit/assert.h"
#include "linux/kref.h"
#include "linux/module.h"
#include "linux/slab.h"
#include "linux/spinlock.h"

#define KUNIT_PARAM_DESC_SIZE 128

API_BEGIN
enum kunit_status { KUNIT_SUCCESS, KUNIT_FAILURE, KUNIT_SKIPPED };
enum kunit_speed { KUNIT_SPEED_UNSET, KUNIT_SPEED_VERY_SLOW, KUNIT_SPEED_SLOW, KUNIT_SPEED_NORMAL };

struct kunit_attributes {
	enum kunit_speed speed;
};

/* One run of one case. */
struct kunit {
	void *priv;
	const char *name;
	const void *param_value;
	int param_index;
	enum kunit_status status;
	struct list_head resources;
};

struct kunit_case {
	void (*run_case)(struct kunit *test);
	const char *name;
	/* Gives the parameter after @previous, which is NULL at first, or NULL after the last. */
	const void *(*generate_params)(const void *previous, char *description);
	struct kunit_attributes attr;
};

/* If either init fails, so does the case. exit() runs even then, and after a failed assertion. */
struct kunit_suite {
	const char name[256];
	int (*suite_init)(struct kunit_suite *suite);
	void (*suite_exit)(struct kunit_suite *suite);
	int (*init)(struct kunit *test);
	void (*exit)(struct kunit *test);
	struct kunit_case *test_cases; /* Ends with an empty one. */
	struct kunit_attributes attr;
};

/* Says why the case does not count. kunit_skip() also ends it. */
__printf(2, 3) void kunit_mark_skipped(struct kunit *test, const char *format, ...);

/* Memory that is freed when the case ends, or earlier by kunit_kfree(). */
void *kunit_kmalloc_array(struct kunit *test, size_t count, size_t size, gfp_t gfp);
char *kunit_kstrdup(struct kunit *test, const char *text, gfp_t gfp);
void kunit_kfree(struct kunit *test, const void *memory);
API_END

#define kunit_kmalloc(test, size, gfp) kunit_kmalloc_array(test, 1, size, gfp)
#define kunit_kzalloc(test, size, gfp) kunit_kcalloc(test, 1, size, gfp)
#define kunit_kcalloc(test, count, size, gfp) \
	kunit_kmalloc_array(test, count, size, (gfp) | __GFP_ZERO)

#define kunit_skip(test, ...) (kunit_mark_skipped(test, __VA_ARGS__), __kunit_abort(test))
#define kunit_info	      __kunit_log
#define kunit_warn	      __kunit_log
#define kunit_err	      __kunit_log

#define KUNIT_CASE(function) { .run_case = function, .name = #function }
#define KUNIT_CASE_ATTR(function, attributes) \
	{ .run_case = function, .name = #function, .attr = attributes }
#define KUNIT_CASE_SLOW(function) KUNIT_CASE_ATTR(function, { KUNIT_SPEED_SLOW })
#define KUNIT_CASE_PARAM(function, generator) \
	{ .run_case = function, .name = #function, .generate_params = generator }
#define KUNIT_CASE_PARAM_ATTR(function, generator, attributes) \
	{ .run_case = function,                                \
	  .name = #function,                                   \
	  .generate_params = generator,                        \
	  .attr = attributes }

/* These define NAME_gen_params(), which goes through @array. A function or a member describes each.
 */
#define __kunit_array_param(name, array, describe)                                      \
	static const void *name##_gen_params(const void *previous, char *__description) \
	{                                                                               \
		__typeof__((array)[0]) *__each = (void *)previous;                      \
		__each = __each ? __each + 1 : (array);                                 \
		if (__each == (array) + ARRAY_SIZE(array))                              \
			return NULL;                                                    \
		describe;                                                               \
		return __each;                                                          \
	}
#define KUNIT_ARRAY_PARAM(name, array, function)                                       \
	__kunit_array_param(name, array,                                               \
			    void (*__describe)(__typeof__(__each), char *) = function; \
			    __describe ? __describe(__each, __description) : (void)0)
#define KUNIT_ARRAY_PARAM_DESC(name, array, member) \
	__kunit_array_param(name, array,            \
			    strscpy(__description, __each->member, KUNIT_PARAM_DESC_SIZE))

/* The runner finds these arrays by their names. */
#define kunit_test_suites(...)                                    \
	static struct kunit_suite *const __PASTE(__kunit_suites_, \
						 __COUNTER__)[] __used = { __VA_ARGS__ }
#define kunit_test_suite(suite) kunit_test_suites(&suite)

#include "kunit/resource.h"
