// Netlink's messages (netlink(7)), and the one protocol that is spoken over it.
#pragma once

#include "net/user/user_socket.h"

namespace drydock {

// The attributes in `bytes`, by type, up to any that is malformed.
using Attributes = std::map<u16, std::string_view>;
Attributes parse_attributes(std::string_view bytes);
std::string attribute(u16 type, std::string_view value);

struct NetlinkMessage {
  u16 type;
  std::string body;
};

// Carries out one request of rtnetlink(7), and gives 0 or a negative errno.
int serve_rtnetlink(const NetlinkMessage& request, bool dumps,
                    std::vector<NetlinkMessage>& replies);

}  // namespace drydock
