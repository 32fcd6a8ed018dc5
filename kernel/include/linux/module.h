/* Loadable modules. */
#pragma once

#include "linux/gfp.h"
#include "linux/init.h"
#include "linux/kernel.h"
#include "linux/list.h"
#include "linux/mod_devicetable.h"
#include "linux/moduleparam.h"
#include "linux/stat.h"

#define MODULE_NAME_LEN 56

API_BEGIN
enum module_state { MODULE_STATE_LIVE, MODULE_STATE_COMING, MODULE_STATE_GOING };

struct module {
	enum module_state state;
	char name[MODULE_NAME_LEN];
	int (*init)(void);
	void (*exit)(void);
	const struct kernel_param *kp;
	const struct kernel_param *kp_end;
	int refcnt;
};

/* A module cannot be unloaded while it is held. These take NULL, which is the kernel itself. */
bool try_module_get(struct module *module); /* False if it is on its way out. */
void __module_get(struct module *module);
void module_put(struct module *module);
static inline int module_refcount(const struct module *module) { return module->refcnt; }

static inline const char *module_name(const struct module *module)
{
	return module ? module->name : "kernel";
}
API_END

#ifdef __cplusplus
#define THIS_MODULE nullptr
#else
extern struct module __this_module;
#define THIS_MODULE (&__this_module)
#endif

/* The function that runs at loading, which fails it with a negative errno, and the one at
 * unloading. */
#define module_init(function)                                                      \
	static __maybe_unused int (*const __init_has_right_type)(void) = function; \
	int init_module(void) __attribute__((__alias__(#function)));
#define module_exit(function)                                                       \
	static __maybe_unused void (*const __exit_has_right_type)(void) = function; \
	void cleanup_module(void) __attribute__((__alias__(#function)));

/* In a module, every level of initcall is module_init(). */
#define core_initcall	     module_init
#define postcore_initcall    module_init
#define arch_initcall	     module_init
#define subsys_initcall	     module_init
#define subsys_initcall_sync module_init
#define fs_initcall	     module_init
#define device_initcall	     module_init
#define late_initcall	     module_init

/* Lets modules that are loaded later use a function or variable. */
#define EXPORT_SYMBOL(symbol)                                            \
	static const void *const __exported_##symbol __used = &(symbol); \
	MODULE_INFO(export, #symbol)
#define EXPORT_SYMBOL_GPL		EXPORT_SYMBOL
#define EXPORT_SYMBOL_NS(symbol, space) EXPORT_SYMBOL(symbol)
#define EXPORT_SYMBOL_NS_GPL		EXPORT_SYMBOL_NS
#define MODULE_IMPORT_NS(space)		MODULE_INFO(import_ns, #space)

#define __MODULE_STRING		    __stringify
#define MODULE_ALIAS_MISCDEV(minor) MODULE_ALIAS("char-major-10-" __stringify(minor))
#define MODULE_LICENSE(text)	    MODULE_INFO(license, text)
#define MODULE_AUTHOR(text)	    MODULE_INFO(author, text)
#define MODULE_DESCRIPTION(text)    MODULE_INFO(description, text)
#define MODULE_VERSION(text)	    MODULE_INFO(version, text)
#define MODULE_ALIAS(text)	    MODULE_INFO(alias, text)
#define MODULE_FIRMWARE(text)	    MODULE_INFO(firmware, text)
#define MODULE_SOFTDEP(text)	    MODULE_INFO(softdep, text)

/* Publishes the devices that a module serves, so that it can be chosen for them. */
#define MODULE_DEVICE_TABLE(bus, table)                            \
	extern typeof(table) __mod_##bus##__##table##_device_table \
		__attribute__((__alias__(#table)))

/* Linux's own header brings these in, and drivers rely on that. */
#ifndef __cplusplus
#include "linux/bitmap.h"
#include "linux/cleanup.h"
#include "linux/completion.h"
#include "linux/idr.h"
#include "linux/ioctl.h"
#include "linux/lockdep.h"
#include "linux/notifier.h"
#include "linux/rcupdate.h"
#include "linux/sizes.h"
#include "linux/stddef.h"
#include "linux/hrtimer.h"
#include "linux/kobject.h"
#include "linux/mutex.h"
#include "linux/slab.h"
#include "linux/workqueue.h"
#endif
