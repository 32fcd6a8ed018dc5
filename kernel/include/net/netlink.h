/* A netlink attribute: a header, and then its value. */
#pragma once
#include "linux/types.h"
API_BEGIN
struct nlattr {
	u16 nla_len; /* The header counts. */
	u16 nla_type;
};

static inline void *nla_data(const struct nlattr *attribute) { return (void *)(attribute + 1); }
static inline u16 nla_len(const struct nlattr *attribute)
{
	return attribute->nla_len - sizeof(*attribute);
}
API_END
