/* A table of a file system's options, and the parser that reads values by it. */
#pragma once

#include "linux/fs_context.h"

API_BEGIN

struct constant_table {
	const char *name;
	int value;
};

enum fs_parameter_kind {
	fs_param_flag,
	fs_param_bool,
	fs_param_u32,
	fs_param_s32,
	fs_param_u64,
	fs_param_enum,
	fs_param_string
};

/* Tables of these, and of constants, end with an empty entry. */
struct fs_parameter_spec {
	const char *name;
	enum fs_parameter_kind type;
	u8 opt;
	unsigned int base;
	const struct constant_table *constants;
};

struct fs_parse_result {
	union {
		bool boolean;
		int int_32;
		unsigned int uint_32;
		u64 uint_64;
	};
};

/* Gives the entry's @opt, -ENOPARAM if none has that name, or -EINVAL for a bad value. */
int fs_parse(struct fs_context *fc, const struct fs_parameter_spec *table,
	     struct fs_parameter *param, struct fs_parse_result *result);

API_END

/* clang-format off */
#define fsparam_flag(name, opt)		   { name, fs_param_flag, opt }
#define fsparam_bool(name, opt)		   { name, fs_param_bool, opt }
#define fsparam_u32(name, opt)		   { name, fs_param_u32, opt }
#define fsparam_u32oct(name, opt)	   { name, fs_param_u32, opt, 8 }
#define fsparam_u32hex(name, opt)	   { name, fs_param_u32, opt, 16 }
#define fsparam_s32(name, opt)		   { name, fs_param_s32, opt }
#define fsparam_u64(name, opt)		   { name, fs_param_u64, opt }
#define fsparam_enum(name, opt, constants) { name, fs_param_enum, opt, 0, constants }
#define fsparam_string(name, opt)	   { name, fs_param_string, opt }
/* clang-format on */
