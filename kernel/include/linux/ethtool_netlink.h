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
	ETHTOOL_A_CABLE_RESULT_CODE_IMPEDANCE_MISMATCH,
	ETHTOOL_A_CABLE_RESULT_CODE_NOISE,
	ETHTOOL_A_CABLE_RESULT_CODE_RESOLUTION_NOT_POSSIBLE,
};

enum { ETHTOOL_A_CABLE_INF_SRC_UNSPEC, ETHTOOL_A_CABLE_INF_SRC_TDR, ETHTOOL_A_CABLE_INF_SRC_ALCD };

#define ethnl_cable_test_result_with_src(phydev, pair, result, source) \
	ethnl_cable_test_result(phydev, pair, result)
#define ethnl_cable_test_fault_length_with_src(phydev, pair, cm, source) \
	ethnl_cable_test_fault_length(phydev, pair, cm)

enum { ETHTOOL_MSG_CABLE_TEST_NTF = 27 };

static inline int ethnl_cable_test_alloc(struct phy_device *phydev, u8 command)
{
	return -EOPNOTSUPP;
}
static inline void ethnl_cable_test_finished(struct phy_device *phydev) {}

static inline int ethnl_cable_test_amplitude(struct phy_device *phydev, u8 pair, s16 mv)
{
	return -EOPNOTSUPP;
}
static inline int ethnl_cable_test_pulse(struct phy_device *phydev, u16 mv) { return -EOPNOTSUPP; }
static inline int ethnl_cable_test_step(struct phy_device *phydev, u32 first, u32 last, u32 step)
{
	return -EOPNOTSUPP;
}

static inline int ethnl_cable_test_result(struct phy_device *phydev, u8 pair, u8 result)
{
	return -EOPNOTSUPP;
}

static inline int ethnl_cable_test_fault_length(struct phy_device *phydev, u8 pair, u32 cm)
{
	return -EOPNOTSUPP;
}
API_END
