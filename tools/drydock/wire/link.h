// The far end of the board's cable for a station or a TAP device, with the faults of a real network
// between the two if they are wanted.
#pragma once

#include <deque>

#include "soc/ethernet.h"
#include "tools/drydock/capture/writer.h"
#include "tools/drydock/wire/faults.h"

namespace drydock {

class Link : soc::EthernetPort {
 public:
  // `recording` may be null. It gets the frames as the board's port sees them.
  Link(soc::Clock& clock, soc::Wire& wire, const Impairments& impairments, uint64_t seed,
       CaptureWriter* recording);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link() override { wire_.plug(soc::Wire::kFar, nullptr); }

  // A frame that starts with these bytes, in the memory of one that has been sent.
  Frame begin_frame(soc::Bytes start);
  void send(Frame frame);
  size_t backlog() const { return to_board_.size(); }
  soc::Clock& clock() const { return clock_; }

  std::function<void(soc::Bytes)> on_frame;

 private:
  soc::Refusal receive(soc::Bytes frame) override;
  void sent(soc::Refusal refusal) override;
  void enqueue(Frame frame);

  soc::Clock& clock_;
  soc::Wire& wire_;
  CaptureWriter* recording_;
  std::deque<Frame> to_board_;
  std::vector<Frame> spares_;
  std::optional<Faults> inbound_faults_;
  std::optional<Faults> outbound_faults_;
};

}  // namespace drydock
