// Cutting datagrams up and putting them together again (RFC 791, RFC 8200 section 4.5).
#pragma once

#include "net/inet/inet.h"

namespace drydock {

struct Fragment {
  u32 id;
  u8 protocol;
  unsigned offset;
  bool more;
};

// Takes a fragment whose data starts at its payload. Gives null until the datagram is whole, and
// then that, in the same form, behind an IP header with no options.
sk_buff* reassemble(sk_buff* skb, const Fragment& fragment);

// Takes a packet whose data starts at its payload, and calls `send` for pieces of at most `room`
// bytes. Each has headroom for its IP header and `extra` bytes more.
void fragment(sk_buff* skb, const IpPath& path, unsigned room, unsigned extra,
              const std::function<void(sk_buff* piece, unsigned offset, bool more)>& send);

}  // namespace drydock
