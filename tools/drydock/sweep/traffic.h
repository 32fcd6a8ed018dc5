// What the default scenario sends to a network driver.
#pragma once

#include <deque>

#include "soc/ethernet.h"
#include "tools/drydock/host/files.h"
#include "tools/drydock/wire/identity.h"

namespace drydock {

// Held in memory, since forked runs would share a file's position.
struct Traffic {
  Identity board;
  std::vector<Frame> frames;

  // Echo requests of awkward sizes, or else the start of the capture.
  static Traffic load(const fs::path& capture, const Identity& given);
};

// The far end of the cable. It sends at line rate, and claims any address that the board asks for.
class Sender : soc::EthernetPort {
 public:
  Sender(soc::Wire& wire, const Traffic& traffic);

  // Goes round the frames as often as it takes.
  void send(size_t count);
  void send_oversized();
  bool idle() const { return !wire_.lane(soc::Wire::kFar).busy(); }

 private:
  soc::Refusal receive(soc::Bytes frame) override;
  void sent(soc::Refusal refusal) override;
  void send_next();

  soc::Wire& wire_;
  const Traffic& traffic_;
  std::deque<Frame> urgent_;
  Frame on_wire_;
  size_t next_ = 0;
  size_t left_ = 0;
};

}  // namespace drydock
