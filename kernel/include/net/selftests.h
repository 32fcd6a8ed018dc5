/* The generic ethtool self-test, without CONFIG_NET_SELFTESTS. */
#pragma once

#include "linux/ethtool.h"

API_BEGIN
static inline int net_selftest_get_count(void) { return 0; }
static inline void net_selftest_get_strings(u8 *names) {}
static inline void net_selftest(struct net_device *dev, struct ethtool_test *test, u64 *results) {}
API_END
