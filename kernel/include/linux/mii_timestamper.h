/* A PHY that can stamp frames. Without CONFIG_NETWORK_PHY_TIMESTAMPING, the stack never asks it to.
 */
#pragma once

#include "linux/netdevice.h"

API_BEGIN
struct mii_timestamper {
	bool (*rxtstamp)(struct mii_timestamper *stamper, struct sk_buff *skb, int type);
	void (*txtstamp)(struct mii_timestamper *stamper, struct sk_buff *skb, int type);
	int (*hwtstamp)(struct mii_timestamper *stamper, struct kernel_hwtstamp_config *config,
			struct netlink_ext_ack *extack);
	int (*ts_info)(struct mii_timestamper *stamper, struct kernel_ethtool_ts_info *info);
};
API_END
