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
/* clang-format off */
#define __access_hooks(size) \
	void __asan_report_load##size##_noabort(const void *at) { __check_load##size(at); } \
	void __asan_report_store##size##_noabort(const void *at) { __check_store##size(at); }

__access_hooks(1)
__access_hooks(2)
__access_hooks(4)
__access_hooks(8)

void __asan_report_load16_noabort(const void *at) { __check_range(at, 16, false); }
void __asan_report_store16_noabort(const void *at) { __check_range(at, 16, true); }
void __asan_report_load_n_noabort(const void *at, size_t size) { __check_range(at, size, false); }
void __asan_report_store_n_noabort(const void *at, size_t size) { __check_range(at, size, true); }
void __asan_register_globals(const void *table, size_t count) { __add_globals(table, count); }
void __asan_unregister_globals(const void *table, size_t count) { __remove_globals(table, count); }
void __asan_handle_no_return(void) { __unmark_stack(); }
/* clang-format on */

MODULE_INFO(name, KBUILD_MODNAME);
MODULE_INFO(vermagic, VERMAGIC_STRING);
