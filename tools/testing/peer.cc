#include "tools/testing/peer.h"

#include "kernel/time/time.h"
#include "net/ipv4/ipv4.h"
#include "tools/testing/board.h"

namespace drydock::test {

Peer::Peer(const char* device, const Host& board)
    : name_(device), board_(board), wire_(wire_of(&dev())) {
  set_plugged(true);
  bring_up();
}

Peer::~Peer() { set_plugged(false); }

void Peer::bring_up() {
  {
    const RtnlLock lock;
    const auto address = soc::load<__be32>(board_.ip.data());
    if (kind_of(address) != AddressKind::kLocal) add_address(dev(), address, 24);
    EXPECT_EQ(dev_open(&dev(), nullptr), 0);
  }
  EXPECT_TRUE(wait_for_link(dev()));
}

std::vector<Frame> Peer::exchange(const std::vector<Frame>& frames, Time quiet) {
  for (const Frame& frame : frames) queue(frame);
  for (size_t before = SIZE_MAX; before != received_.size() || !to_send_.empty();) {
    before = to_send_.empty() ? received_.size() : SIZE_MAX;
    sleep_for(quiet);
  }
  return std::exchange(received_, {});
}

size_t Peer::ping(size_t count, size_t size) {
  std::vector<Frame> requests;
  requests.reserve(count);
  for (size_t i = 0; i < count; ++i) requests.push_back(echo_request(i, size, kPeer, board_));
  size_t good = 0;
  for (const Frame& reply : exchange(requests))
    good += good < count && is_echo_reply_to(reply, requests[good]);
  return good;
}

// An answer to ARP goes ahead of what is waiting, but behind the frame that is on the wire.
void Peer::queue(Frame frame) {
  const bool is_urgent =
      frame.size() > 21 && is_arp(frame) && frame[21] == 2 && to_send_.size() > 1;
  if (is_urgent) {
    Frame on_wire = std::move(to_send_.front());
    to_send_.front() = std::move(frame);
    to_send_.push_front(std::move(on_wire));
  } else {
    to_send_.push_back(std::move(frame));
  }
  if (to_send_.size() == 1) wire_.send(soc::Wire::kFar, to_send_.front());
}

void Peer::sent(soc::Refusal refusal) {
  if (!refusal.empty()) refusals.emplace_back(refusal);
  to_send_.pop_front();
  if (!to_send_.empty()) wire_.send(soc::Wire::kFar, to_send_.front());
}

soc::Refusal Peer::receive(soc::Bytes bytes) {
  Frame frame(bytes.begin(), bytes.end());
  const bool asks_for_us =
      is_arp(frame) && frame[21] == 1 && std::ranges::equal(bytes.subspan(38, 4), kPeer.ip);
  if (asks_for_us && answers_arp) {
    queue(arp(kPeer, board_, false));
  } else {
    received_.push_back(std::move(frame));
  }
  return {};
}

}  // namespace drydock::test
