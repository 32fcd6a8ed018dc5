/*
 * KUnit's checks. When one does not hold the case fails: after an EXPECT it goes on, and after an
 * ASSERT it ends at once. Each argument is evaluated once. The _MSG forms add printk()'s arguments.
 */
#pragma once

#include "linux/err.h"
#include "linux/string.h"

API_BEGIN
struct kunit;

/* For the macros below. */
__printf(2, 3) void __kunit_log(struct kunit *test, const char *format, ...);
__printf(2, 3) void __kunit_fail(struct kunit *test, const char *format, ...);
void __kunit_log_bytes(struct kunit *test, const char *name, const void *bytes, const void *other,
		       size_t size);
__noreturn void __kunit_abort(struct kunit *test);
API_END

#define __KUNIT_SILENT "%s", ""

#define __kunit_check(test, fatal, holds, explain, ...)                                          \
	({                                                                                       \
		if (unlikely(!(holds))) {                                                        \
			__kunit_fail(test, "%s FAILED at %s:%d",                                 \
				     (fatal) ? "ASSERTION" : "EXPECTATION", __FILE__, __LINE__); \
			explain;                                                                 \
			__kunit_log(test, __VA_ARGS__);                                          \
			if (fatal)                                                               \
				__kunit_abort(test);                                             \
		}                                                                                \
	})

#define __kunit_truth(test, fatal, wanted, condition, text, ...)                              \
	__kunit_check(                                                                        \
		test, fatal, !!(condition) == (wanted),                                       \
		__kunit_log(test, "Expected %s to be %s", text, (wanted) ? "true" : "false"), \
		__VA_ARGS__)

#define __kunit_compare(test, fatal, holds, op, a_text, b_text, format, a, b, ...) \
	__kunit_check(test, fatal, holds,                                          \
		      __kunit_log(test,                                            \
				  "Expected %s %s %s, but\n    %s == " format      \
				  "\n    %s == " format,                           \
				  a_text, #op, b_text, a_text, a, b_text, b),      \
		      __VA_ARGS__)

#define __kunit_number(n) (long long)(n), (unsigned long long)(n)
#define __kunit_numbers(test, fatal, a, op, b, a_text, b_text, ...)                                \
	({                                                                                         \
		const __typeof__((a) + 0) __first = (a);                                           \
		const __typeof__((b) + 0) __second = (b);                                          \
		__kunit_compare(test, fatal, __first op __second, op, a_text, b_text,              \
				"%lld (%#llx)", __kunit_number(__first), __kunit_number(__second), \
				__VA_ARGS__);                                                      \
	})

#define __kunit_pointers(test, fatal, a, op, b, a_text, b_text, ...)                        \
	({                                                                                  \
		const void *__first = (a), *__second = (b);                                 \
		__kunit_compare(test, fatal, __first op __second, op, a_text, b_text, "%p", \
				__first, __second, __VA_ARGS__);                            \
	})

/* With these two, a NULL on either side fails. */
#define __kunit_strings(test, fatal, a, op, b, a_text, b_text, ...)                                \
	({                                                                                         \
		const char *__first = (a), *__second = (b);                                        \
		__kunit_compare(test, fatal,                                                       \
				__first && __second && strcmp(__first, __second) op 0, op, a_text, \
				b_text, "\"%s\"", __first, __second, __VA_ARGS__);                 \
	})

#define __kunit_bytes(test, fatal, a, op, b, size, a_text, b_text, ...)                          \
	({                                                                                       \
		const void *__first = (a), *__second = (b);                                      \
		const size_t __size = (size);                                                    \
		__kunit_check(test, fatal,                                                       \
			      __first && __second && memcmp(__first, __second, __size) op 0,     \
			      (__kunit_log(test, "Expected %s %s %s, but", a_text, #op, b_text), \
			       __kunit_log_bytes(test, a_text, __first, __second, __size),       \
			       __kunit_log_bytes(test, b_text, __second, __first, __size)),      \
			      __VA_ARGS__);                                                      \
	})

#define __kunit_valid(test, fatal, p, text, ...)                                                  \
	({                                                                                        \
		const void *__first = (p);                                                        \
		__kunit_check(                                                                    \
			test, fatal, !IS_ERR_OR_NULL(__first),                                    \
			__kunit_log(test,                                                         \
				    "Expected %s to be neither NULL nor an error, but it is %ld", \
				    text, PTR_ERR(__first)),                                      \
			__VA_ARGS__);                                                             \
	})

#define KUNIT_SUCCEED(test)		((void)(test))
#define KUNIT_FAIL(test, ...)		__kunit_check(test, false, false, , __VA_ARGS__)
#define KUNIT_FAIL_AND_ABORT(test, ...) __kunit_check(test, true, false, , __VA_ARGS__)

#define KUNIT_EXPECT_TRUE_MSG(test, condition, ...) \
	__kunit_truth(test, false, true, condition, #condition, __VA_ARGS__)
#define KUNIT_EXPECT_FALSE_MSG(test, condition, ...) \
	__kunit_truth(test, false, false, condition, #condition, __VA_ARGS__)
#define KUNIT_EXPECT_EQ_MSG(test, a, b, ...) \
	__kunit_numbers(test, false, a, ==, b, #a, #b, __VA_ARGS__)
#define KUNIT_EXPECT_NE_MSG(test, a, b, ...) \
	__kunit_numbers(test, false, a, !=, b, #a, #b, __VA_ARGS__)
#define KUNIT_EXPECT_LT_MSG(test, a, b, ...) \
	__kunit_numbers(test, false, a, <, b, #a, #b, __VA_ARGS__)
#define KUNIT_EXPECT_LE_MSG(test, a, b, ...) \
	__kunit_numbers(test, false, a, <=, b, #a, #b, __VA_ARGS__)
#define KUNIT_EXPECT_GT_MSG(test, a, b, ...) \
	__kunit_numbers(test, false, a, >, b, #a, #b, __VA_ARGS__)
#define KUNIT_EXPECT_GE_MSG(test, a, b, ...) \
	__kunit_numbers(test, false, a, >=, b, #a, #b, __VA_ARGS__)
#define KUNIT_EXPECT_PTR_EQ_MSG(test, a, b, ...) \
	__kunit_pointers(test, false, a, ==, b, #a, #b, __VA_ARGS__)
#define KUNIT_EXPECT_PTR_NE_MSG(test, a, b, ...) \
	__kunit_pointers(test, false, a, !=, b, #a, #b, __VA_ARGS__)
#define KUNIT_EXPECT_STREQ_MSG(test, a, b, ...) \
	__kunit_strings(test, false, a, ==, b, #a, #b, __VA_ARGS__)
#define KUNIT_EXPECT_STRNEQ_MSG(test, a, b, ...) \
	__kunit_strings(test, false, a, !=, b, #a, #b, __VA_ARGS__)
#define KUNIT_EXPECT_MEMEQ_MSG(test, a, b, size, ...) \
	__kunit_bytes(test, false, a, ==, b, size, #a, #b, __VA_ARGS__)
#define KUNIT_EXPECT_MEMNEQ_MSG(test, a, b, size, ...) \
	__kunit_bytes(test, false, a, !=, b, size, #a, #b, __VA_ARGS__)
#define KUNIT_EXPECT_NULL_MSG(test, p, ...) \
	__kunit_pointers(test, false, p, ==, NULL, #p, "NULL", __VA_ARGS__)
#define KUNIT_EXPECT_NOT_NULL_MSG(test, p, ...) \
	__kunit_pointers(test, false, p, !=, NULL, #p, "NULL", __VA_ARGS__)
#define KUNIT_EXPECT_NOT_ERR_OR_NULL_MSG(test, p, ...) \
	__kunit_valid(test, false, p, #p, __VA_ARGS__)

#define KUNIT_ASSERT_TRUE_MSG(test, condition, ...) \
	__kunit_truth(test, true, true, condition, #condition, __VA_ARGS__)
#define KUNIT_ASSERT_FALSE_MSG(test, condition, ...) \
	__kunit_truth(test, true, false, condition, #condition, __VA_ARGS__)
#define KUNIT_ASSERT_EQ_MSG(test, a, b, ...) \
	__kunit_numbers(test, true, a, ==, b, #a, #b, __VA_ARGS__)
#define KUNIT_ASSERT_NE_MSG(test, a, b, ...) \
	__kunit_numbers(test, true, a, !=, b, #a, #b, __VA_ARGS__)
#define KUNIT_ASSERT_LT_MSG(test, a, b, ...) \
	__kunit_numbers(test, true, a, <, b, #a, #b, __VA_ARGS__)
#define KUNIT_ASSERT_LE_MSG(test, a, b, ...) \
	__kunit_numbers(test, true, a, <=, b, #a, #b, __VA_ARGS__)
#define KUNIT_ASSERT_GT_MSG(test, a, b, ...) \
	__kunit_numbers(test, true, a, >, b, #a, #b, __VA_ARGS__)
#define KUNIT_ASSERT_GE_MSG(test, a, b, ...) \
	__kunit_numbers(test, true, a, >=, b, #a, #b, __VA_ARGS__)
#define KUNIT_ASSERT_PTR_EQ_MSG(test, a, b, ...) \
	__kunit_pointers(test, true, a, ==, b, #a, #b, __VA_ARGS__)
#define KUNIT_ASSERT_PTR_NE_MSG(test, a, b, ...) \
	__kunit_pointers(test, true, a, !=, b, #a, #b, __VA_ARGS__)
#define KUNIT_ASSERT_STREQ_MSG(test, a, b, ...) \
	__kunit_strings(test, true, a, ==, b, #a, #b, __VA_ARGS__)
#define KUNIT_ASSERT_STRNEQ_MSG(test, a, b, ...) \
	__kunit_strings(test, true, a, !=, b, #a, #b, __VA_ARGS__)
#define KUNIT_ASSERT_MEMEQ_MSG(test, a, b, size, ...) \
	__kunit_bytes(test, true, a, ==, b, size, #a, #b, __VA_ARGS__)
#define KUNIT_ASSERT_MEMNEQ_MSG(test, a, b, size, ...) \
	__kunit_bytes(test, true, a, !=, b, size, #a, #b, __VA_ARGS__)
#define KUNIT_ASSERT_NULL_MSG(test, p, ...) \
	__kunit_pointers(test, true, p, ==, NULL, #p, "NULL", __VA_ARGS__)
#define KUNIT_ASSERT_NOT_NULL_MSG(test, p, ...) \
	__kunit_pointers(test, true, p, !=, NULL, #p, "NULL", __VA_ARGS__)
#define KUNIT_ASSERT_NOT_ERR_OR_NULL_MSG(test, p, ...) __kunit_valid(test, true, p, #p, __VA_ARGS__)

/* The same, with no message. */
#define KUNIT_EXPECT_TRUE(test, condition) \
	__kunit_truth(test, false, true, condition, #condition, __KUNIT_SILENT)
#define KUNIT_EXPECT_FALSE(test, condition) \
	__kunit_truth(test, false, false, condition, #condition, __KUNIT_SILENT)
#define KUNIT_EXPECT_EQ(test, a, b) __kunit_numbers(test, false, a, ==, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_EXPECT_NE(test, a, b) __kunit_numbers(test, false, a, !=, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_EXPECT_LT(test, a, b) __kunit_numbers(test, false, a, <, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_EXPECT_LE(test, a, b) __kunit_numbers(test, false, a, <=, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_EXPECT_GT(test, a, b) __kunit_numbers(test, false, a, >, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_EXPECT_GE(test, a, b) __kunit_numbers(test, false, a, >=, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_EXPECT_PTR_EQ(test, a, b) \
	__kunit_pointers(test, false, a, ==, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_EXPECT_PTR_NE(test, a, b) \
	__kunit_pointers(test, false, a, !=, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_EXPECT_STREQ(test, a, b) \
	__kunit_strings(test, false, a, ==, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_EXPECT_STRNEQ(test, a, b) \
	__kunit_strings(test, false, a, !=, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_EXPECT_MEMEQ(test, a, b, size) \
	__kunit_bytes(test, false, a, ==, b, size, #a, #b, __KUNIT_SILENT)
#define KUNIT_EXPECT_MEMNEQ(test, a, b, size) \
	__kunit_bytes(test, false, a, !=, b, size, #a, #b, __KUNIT_SILENT)
#define KUNIT_EXPECT_NULL(test, p) \
	__kunit_pointers(test, false, p, ==, NULL, #p, "NULL", __KUNIT_SILENT)
#define KUNIT_EXPECT_NOT_NULL(test, p) \
	__kunit_pointers(test, false, p, !=, NULL, #p, "NULL", __KUNIT_SILENT)
#define KUNIT_EXPECT_NOT_ERR_OR_NULL(test, p) __kunit_valid(test, false, p, #p, __KUNIT_SILENT)

#define KUNIT_ASSERT_TRUE(test, condition) \
	__kunit_truth(test, true, true, condition, #condition, __KUNIT_SILENT)
#define KUNIT_ASSERT_FALSE(test, condition) \
	__kunit_truth(test, true, false, condition, #condition, __KUNIT_SILENT)
#define KUNIT_ASSERT_EQ(test, a, b) __kunit_numbers(test, true, a, ==, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_ASSERT_NE(test, a, b) __kunit_numbers(test, true, a, !=, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_ASSERT_LT(test, a, b) __kunit_numbers(test, true, a, <, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_ASSERT_LE(test, a, b) __kunit_numbers(test, true, a, <=, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_ASSERT_GT(test, a, b) __kunit_numbers(test, true, a, >, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_ASSERT_GE(test, a, b) __kunit_numbers(test, true, a, >=, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_ASSERT_PTR_EQ(test, a, b) \
	__kunit_pointers(test, true, a, ==, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_ASSERT_PTR_NE(test, a, b) \
	__kunit_pointers(test, true, a, !=, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_ASSERT_STREQ(test, a, b) __kunit_strings(test, true, a, ==, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_ASSERT_STRNEQ(test, a, b) \
	__kunit_strings(test, true, a, !=, b, #a, #b, __KUNIT_SILENT)
#define KUNIT_ASSERT_MEMEQ(test, a, b, size) \
	__kunit_bytes(test, true, a, ==, b, size, #a, #b, __KUNIT_SILENT)
#define KUNIT_ASSERT_MEMNEQ(test, a, b, size) \
	__kunit_bytes(test, true, a, !=, b, size, #a, #b, __KUNIT_SILENT)
#define KUNIT_ASSERT_NULL(test, p) \
	__kunit_pointers(test, true, p, ==, NULL, #p, "NULL", __KUNIT_SILENT)
#define KUNIT_ASSERT_NOT_NULL(test, p) \
	__kunit_pointers(test, true, p, !=, NULL, #p, "NULL", __KUNIT_SILENT)
#define KUNIT_ASSERT_NOT_ERR_OR_NULL(test, p) __kunit_valid(test, true, p, #p, __KUNIT_SILENT)
