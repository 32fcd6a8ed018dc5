/* Compiled into every module, to describe it to the loader. */

#include <drydock/sanitizer.h>
#include <linux/module.h>

/* Where the module lacks one of these it is NULL, and not the C library's of the same name. */
#define __if_present __weak __attribute__((__visibility__("hidden")))

int init_module(void) __if_present;
void cleanup_module(void) __if_present;

/* The linker defines these around the section "__param". */
extern const struct kernel_param __start___param[] __if_present, __stop___param[] __if_present;

struct module __this_module = {
	.name = KBUILD_MODNAME,
	.init = init_module,
	.exit = cleanup_module,
	.kp = __start___param,
	.kp_end = __stop___param,
};

/* What the compiler's memory checks call. Each is a jump, so the driver seems to be the caller. */
#define __access_hooks(name, size, ...)                                         \
	void __asan_report_load##name##_noabort(const void *at, ##__VA_ARGS__)  \
	{                                                                       \
		__check_access(at, size, false);                                \
	}                                                                       \
	void __asan_report_store##name##_noabort(const void *at, ##__VA_ARGS__) \
	{                                                                       \
		__check_access(at, size, true);                                 \
	}

/* clang-format off */
__access_hooks(1, 1)
__access_hooks(2, 2)
__access_hooks(4, 4)
__access_hooks(8, 8)
__access_hooks(16, 16)
__access_hooks(_n, size, size_t size)

void __asan_register_globals(const void *table, size_t count) { __add_globals(table, count); }
void __asan_unregister_globals(const void *table, size_t count) { __remove_globals(table, count); }
void __asan_handle_no_return(void) { __unmark_stack(); }
/* clang-format on */

MODULE_INFO(name, KBUILD_MODNAME);
MODULE_INFO(vermagic, VERMAGIC_STRING);
