// The places that a packet passes, for a recording of the run. Between them are those of
// event::PacketReceived and event::PacketTransmitting.
#pragma once

#include <cstdint>

namespace drydock {

struct sk_buff;

enum class PacketStep : uint8_t {
  kFilled,          // The driver has put a frame in it.
  kNetwork,         // It goes to the handler of its EtherType.
  kTransport,       // It goes to the handler of the IP protocol in `detail`.
  kCopiedToSocket,  // A raw socket has it, so it is delivered, however it is freed.
  kFromTransport,   // That protocol has built its message.
  kFromNetwork,     // It lacks only the link's header.
  kQueued,
  kFreed,  // `detail` is the skb_drop_reason.
};

inline void (*packet_step_observer)(const sk_buff& skb, PacketStep step, unsigned detail);

[[gnu::always_inline]] inline void note_step(const sk_buff& skb, PacketStep step,
                                             unsigned detail = 0) {
  if (packet_step_observer) [[unlikely]]
    packet_step_observer(skb, step, detail);
}

}  // namespace drydock
