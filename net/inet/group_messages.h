// IGMP and MLD on the wire (RFC 2236, RFC 3376, RFC 2710, RFC 3810), for a host that takes each of
// its groups from every source.
#pragma once

#include "net/inet/inet.h"

namespace drydock {

inline constexpr u8 kMldQuery = 130;

enum class GroupVersion : uint8_t {
  kWithoutLeaving,  // IGMPv1
  kWithLeaving,     // IGMPv2 and MLDv1
  kWithSources,     // IGMPv3 and MLDv2
};

struct GroupQuery {
  IpAddress group;  // The unspecified address asks about all.
  GroupVersion version;
  Time patience;
};
// Gives the message's fate, unless it is a sound query.
skb_drop_reason parse_group_query(sk_buff& skb, GroupQuery& query);

// The values are the types of the group records that say so.
enum class GroupNews : uint8_t { kStillThere = 2, kLeft = 3, kJoined = 4 };
void send_group_report(net_device& dev, const IpAddress& group, GroupNews news,
                       GroupVersion version);

}  // namespace drydock
