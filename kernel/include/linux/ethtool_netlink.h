/* Cable test results, which without CONFIG_ETHTOOL_NETLINK have nowhere to go. */
#pragma once

#include "linux/netdevice.h"

API_BEGIN
struct phy_device;

enum {
	ETHTOOL_A_CABLE_PAIR_A,
	ETHTOOL_A_CABLE_PAIR_B,
	ETHTOOL_A_CABLE_PAIR_C,
	ETHTOOL_A_CABLE_PAIR_D
};

enum {
	ETHTOOL_A_CABLE_RESULT_CODE_UNSPEC,
	ETHTOOL_A_CABLE_RESULT_CODE_OK,
	ETHTOOL_A_CABLE_RESULT_CODE_OPEN,
	ETHTOOL_A_CABLE_RESULT_CODE_SAME_SHORT,
	ETHTOOL_A_CABLE_RESULT_CODE_CROSS_SHORT,
};

static inline int ethnl_cable_test_result(struct phy_device *phydev, u8 pair, u8 result)
{
	return -EOPNOTSUPP;
}

static inline int ethnl_cable_test_fault_length(struct phy_device *phydev, u8 pair, u32 cm)
{
	return -EOPNOTSUPP;
}
API_END
