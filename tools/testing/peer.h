// The far end of a cable, for tests that run inside the kernel.
#pragma once

#include <deque>

#include "net/core/core.h"
#include "soc/ethernet.h"
#include "tools/testing/frames.h"

namespace drydock::test {

// It answers ARP for kPeer by itself, and keeps every other frame that the board sends.
class Peer : soc::EthernetPort {
 public:
  // Plugs into the device, gives that `board`'s IP address, opens it and waits for the link.
  explicit Peer(const char* device = "eth0", const Host& board = kBoard);
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  ~Peer() override;

  // Opens the device of this name, which may be a new one since the last call.
  void bring_up();
  net_device& dev() const { return *__dev_get_by_name(&init_net, name_); }
  void set_plugged(bool plugged) { wire_.plug(soc::Wire::kFar, plugged ? this : nullptr); }

  // Sends at line rate, waits until the board has been quiet for `quiet`, and gives what came back.
  std::vector<Frame> exchange(const std::vector<Frame>& frames = {}, Time quiet = 10ms);
  // How many of `count` echo requests of this size get the right reply, in order.
  size_t ping(size_t count = 1, size_t size = 64);

  // What the hardware refused, and why.
  std::vector<std::string> refusals;
  bool answers_arp = true;

 private:
  soc::Refusal receive(soc::Bytes bytes) override;
  void sent(soc::Refusal refusal) override;
  void queue(Frame frame);

  const char* name_;
  Host board_;
  soc::Wire& wire_;
  std::deque<Frame> to_send_;
  std::vector<Frame> received_;
};

}  // namespace drydock::test
