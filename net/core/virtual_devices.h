// Network devices that have no hardware.
#pragma once

#include "net/core/core.h"

namespace drydock {

void init_loopback();
net_device& loopback_device();

void init_vlans();
// Makes a device, which is down, for one VLAN on `lower`. `type` is ETH_P_8021Q or ETH_P_8021AD.
// Needs the RTNL lock. Gives 0 or a negative errno.
int add_vlan(net_device& lower, const char* name, u16 id, u16 type = ETH_P_8021Q);
// Moves a received packet to the device for its tag. False if there is none that is up.
bool steer_to_vlan(sk_buff& skb);

}  // namespace drydock
