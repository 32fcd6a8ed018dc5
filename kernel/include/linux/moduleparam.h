/* Variables that can be set when a module is loaded. */
#pragma once

#include "linux/array_size.h"
#include "linux/types.h"

API_BEGIN
struct kernel_param;

struct kernel_param_ops {
	unsigned int flags;
	/* @text is NULL where no "=" was given, which needs KERNEL_PARAM_OPS_FL_NOARG. */
	int (*set)(const char *text, const struct kernel_param *param);
	/* Writes the value and a newline into a page, and returns the length. */
	int (*get)(char *buffer, const struct kernel_param *param);
	void (*free)(void *arg);
};

enum { KERNEL_PARAM_OPS_FL_NOARG = 1 };

struct kparam_string {
	unsigned int maxlen;
	char *string;
};

struct kparam_array {
	unsigned int max;
	unsigned int elemsize;
	unsigned int *num;
	const struct kernel_param_ops *ops;
	void *elem;
};

struct kernel_param {
	const char *name;
	const struct kernel_param_ops *ops;
	u16 perm;
	union {
		void *arg;
		const struct kparam_string *str;
		const struct kparam_array *arr;
	};
};

/* Each type's name gives param_ops_NAME, param_set_NAME() and param_get_NAME(). */
#define __declare_param_type(name, type)                                          \
	typedef type __param_type_##name;                                         \
	extern const struct kernel_param_ops param_ops_##name;                    \
	int param_set_##name(const char *text, const struct kernel_param *param); \
	int param_get_##name(char *buffer, const struct kernel_param *param)

__declare_param_type(byte, unsigned char);
__declare_param_type(short, short);
__declare_param_type(ushort, unsigned short);
__declare_param_type(int, int);
__declare_param_type(uint, unsigned int);
__declare_param_type(long, long);
__declare_param_type(ulong, unsigned long);
__declare_param_type(ullong, unsigned long long);
__declare_param_type(bool, bool);
__declare_param_type(bint, int); /* Written as a bool is. */
__declare_param_type(charp, char *);
extern const struct kernel_param_ops param_ops_string, param_array_ops;
int param_set_copystring(const char *text, const struct kernel_param *param);
int param_get_string(char *buffer, const struct kernel_param *param);
API_END

/* A "key=value" string that can be read from the module's file without loading it. */
#define MODULE_INFO(key, value)                                                              \
	static const char __UNIQUE_ID(modinfo)[] __used __section(".modinfo") __aligned(1) = \
		#key "=" value

#define MODULE_PARM_DESC(name, text) MODULE_INFO(parm, #name ":" text)

#define module_param_cb(name, operations, argument, mode)                           \
	static const struct kernel_param __param_##name __used __section("__param") \
		__aligned(sizeof(void *)) = { #name, operations, mode, { (void *)(argument) } }

/* As with pointers, a difference of sign alone is allowed. */
#define __param_check(variable, type)                                                   \
	_Static_assert(sizeof(variable) == sizeof(__param_type_##type) &&               \
			       __builtin_classify_type(variable) ==                     \
				       __builtin_classify_type((__param_type_##type)0), \
		       #variable " is not of type " #type)

#define module_param_named(name, variable, type, mode) \
	__param_check(variable, type);                 \
	module_param_cb(name, &param_ops_##type, &(variable), mode)
#define module_param(name, type, mode) module_param_named(name, name, type, mode)

/* Copies the text into an array of char. */
#define module_param_string(name, buffer, size, mode)                               \
	static const struct kparam_string __param_string_##name = { size, buffer }; \
	module_param_cb(name, &param_ops_string, &__param_string_##name, mode)

/* Takes values between commas. @count, if not NULL, is told how many there were. */
#define module_param_array_named(name, array, type, count, mode)                              \
	__param_check((array)[0], type);                                                      \
	static const struct kparam_array __param_array_##name = { ARRAY_SIZE(array),          \
								  sizeof((array)[0]), count,  \
								  &param_ops_##type, array }; \
	module_param_cb(name, &param_array_ops, &__param_array_##name, mode)
#define module_param_array(name, type, count, mode) \
	module_param_array_named(name, name, type, count, mode)

/* One that names hardware, such as a port or an interrupt. */
#define module_param_hw(name, type, kind, mode) module_param(name, type, mode)
#define module_param_hw_named(name, variable, type, kind, mode) \
	module_param_named(name, variable, type, mode)
