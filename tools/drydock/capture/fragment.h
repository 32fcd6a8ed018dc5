// IP fragments in Ethernet frames: making them, and putting them together again.
#pragma once

#include <list>

#include "net/tcp/stream.h"
#include "tools/drydock/wire/packet.h"

namespace drydock {

inline constexpr size_t kIpv6FixedSize = 40;
inline constexpr size_t kFragmentHeaderSize = 8;

// Marks a packet as the part of a datagram that starts at `offset`. IPv4 keeps its own `id`, and
// IPv6 must have no extension header.
void make_fragment(Frame& frame, uint32_t id, size_t offset, bool more);

class Reassembler {
 public:
  // Takes a fragment, and gives the whole datagram if that completes it. Otherwise it is empty.
  Frame add(const Packet& packet);

 private:
  struct Datagram {
    std::tuple<IpAddress, IpAddress, uint32_t> key;
    tcp::Stream content;
    std::optional<size_t> size;
  };

  std::list<Datagram> datagrams_;  // The oldest first.
};

}  // namespace drydock
