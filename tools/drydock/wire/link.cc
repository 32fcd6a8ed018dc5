#include "tools/drydock/wire/link.h"

#include <utility>

namespace drydock {
namespace {

constexpr size_t kLongestQueue = 1000;
constexpr size_t kMostSpares = 64;

}  // namespace

Link::Link(soc::Clock& clock, soc::Wire& wire, const Impairments& impairments, uint64_t seed,
           CaptureWriter* recording)
    : clock_(clock), wire_(wire), recording_(recording) {
  if (impairments != Impairments()) {
    inbound_faults_.emplace(clock, impairments, seed,
                            [this](NumberedFrame frame) { enqueue(std::move(frame.bytes)); });
    outbound_faults_.emplace(clock, impairments, ~seed,
                             [this](const NumberedFrame& frame) { on_frame(frame.bytes); });
  }
  wire.plug(soc::Wire::kFar, this);
}

Frame Link::begin_frame(soc::Bytes start) {
  Frame frame;
  if (!spares_.empty()) {
    frame = std::move(spares_.back());
    spares_.pop_back();
  }
  frame.assign(start.data(), start.data() + start.size());
  return frame;
}

void Link::send(Frame frame) {
  if (!inbound_faults_) return enqueue(std::move(frame));
  inbound_faults_->pass({std::move(frame)});
}

void Link::enqueue(Frame frame) {
  if (to_board_.size() == kLongestQueue) return;
  pad(frame);
  to_board_.push_back(std::move(frame));
  if (to_board_.size() == 1) wire_.send(soc::Wire::kFar, to_board_.front());
}

void Link::sent(soc::Refusal /*refusal*/) {
  if (recording_) recording_->write(clock_.now(), to_board_.front(), Direction::kIn);
  if (spares_.size() < kMostSpares) spares_.push_back(std::move(to_board_.front()));
  to_board_.pop_front();
  if (!to_board_.empty()) wire_.send(soc::Wire::kFar, to_board_.front());
}

soc::Refusal Link::receive(soc::Bytes frame) {
  if (recording_) recording_->write(clock_.now(), frame, Direction::kOut);
  if (frame.size() < soc::kEthernetHeaderSize) return {};
  if (outbound_faults_) {
    outbound_faults_->pass({{frame.begin(), frame.end()}});
  } else {
    on_frame(frame);
  }
  return {};
}

}  // namespace drydock
