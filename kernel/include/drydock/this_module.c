/* Compiled into every module, to describe it to the loader. */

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

MODULE_INFO(name, KBUILD_MODNAME);
MODULE_INFO(vermagic, VERMAGIC_STRING);
