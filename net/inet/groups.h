// The multicast groups that each device is in. Routers hear of those that sockets have joined.
#pragma once

#include "net/inet/route.h"

namespace drydock {

void init_groups();

enum class Member : uint8_t { kStack, kSocket };

// Memberships are counted, so each join needs a leave.
int join_group(net_device& dev, const IpAddress& group, Member member = Member::kStack);
void leave_group(net_device& dev, const IpAddress& group, Member member = Member::kStack);
bool is_member(const net_device& dev, const IpAddress& group);

// Looks at an IGMP message or an MLD query at skb->data, and gives its fate.
skb_drop_reason receive_group_message(sk_buff& skb);

}  // namespace drydock
