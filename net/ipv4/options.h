// IPv4 options (RFC 791 section 3.1), as a Linux host with default settings treats them.
#pragma once

#include "net/inet/inet.h"

namespace drydock {

// For a packet whose data starts at its header. Records the route and the time where that is asked
// for, and refuses source routes and malformed options.
skb_drop_reason receive_options(sk_buff& skb);

// The routes and times that a packet has gathered, with `own` added, for an ICMP message that
// answers it (RFC 1122 section 3.2.2.6). If one has room for only part of an entry, none is sent.
std::optional<std::vector<u8>> options_for_reply(const iphdr& request, __be32 own);

}  // namespace drydock
