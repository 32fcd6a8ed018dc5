/* The sideband to a management controller. Without CONFIG_NET_NCSI, registering fails. */
#pragma once

#include "linux/netdevice.h"

API_BEGIN
enum { ncsi_dev_state_registered = 0x0000, ncsi_dev_state_functional = 0x0100 };

struct ncsi_dev {
	int state;
	int link_up;
	struct net_device *dev;
};

static inline struct ncsi_dev *ncsi_register_dev(struct net_device *dev,
						 void (*notify)(struct ncsi_dev *ncsi))
{
	return NULL;
}
static inline void ncsi_unregister_dev(struct ncsi_dev *ncsi) {}
static inline int ncsi_start_dev(struct ncsi_dev *ncsi) { return -ENOTTY; }
static inline void ncsi_stop_dev(struct ncsi_dev *ncsi) {}
static inline int ncsi_vlan_rx_add_vid(struct net_device *dev, __be16 type, u16 id)
{
	return -EINVAL;
}
static inline int ncsi_vlan_rx_kill_vid(struct net_device *dev, __be16 type, u16 id)
{
	return -EINVAL;
}
API_END
