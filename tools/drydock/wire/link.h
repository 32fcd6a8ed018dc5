// The far end of the board's cable for a station or a TAP device, with the faults of a real network
// between the two if they are wanted.
#pragma once

#include <deque>
#include <map>
#include <random>

#include "soc/ethernet.h"
#include "tools/drydock/capture/writer.h"
#include "tools/drydock/wire/packet.h"

namespace drydock {

// Each is the chance for a frame in either direction, from 0 to 1.
struct Impairments {
  double loss = 0;
  double reorder = 0;
  double duplicate = 0;
  double corrupt = 0;
  soc::Time delay{};

  bool operator==(const Impairments&) const = default;
};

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
  void send(Frame frame) { impair(Direction::kIn, std::move(frame)); }
  size_t backlog() const { return to_board_.size(); }
  soc::Clock& clock() const { return clock_; }

  std::function<void(soc::Bytes)> on_frame;

 private:
  soc::Refusal receive(soc::Bytes frame) override;
  void sent(soc::Refusal refusal) override;
  bool happens(double chance);
  void impair(Direction direction, Frame frame);
  void release_due();
  void pass(Direction direction, Frame frame);

  soc::Clock& clock_;
  soc::Wire& wire_;
  Impairments impairments_;
  std::mt19937_64 random_;
  CaptureWriter* recording_;
  std::deque<Frame> to_board_;
  std::vector<Frame> spares_;
  std::multimap<soc::Time, std::pair<Direction, Frame>> delayed_;
  soc::Timer release_;
};

}  // namespace drydock
