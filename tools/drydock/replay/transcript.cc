#include "tools/drydock/replay/transcript.h"

#include <fmt/core.h>

#include <ranges>

namespace drydock {
namespace {

constexpr size_t kMostBytesHeld = 2 << 20;
constexpr size_t kRecordOverhead = 128;

}  // namespace

bool Transcript::add_output(soc::Time time, soc::Bytes frame) {
  if (held_.empty()) return is_good_ = writer_.write(time, frame, Direction::kOut);
  hold(time, frame, Direction::kOut, 0);
  return is_good_;
}

void Transcript::add_input(soc::Time time, soc::Bytes frame, uint64_t number) {
  is_in_order_ &= !number || number >= std::exchange(latest_number_, number);
  hold(time, frame, Direction::kIn, number);
}

void Transcript::hold(soc::Time time, soc::Bytes frame, Direction direction, uint64_t number) {
  held_bytes_ += frame.size() + kRecordOverhead;
  held_.push_back({time, {frame.data(), frame.data() + frame.size()}, direction, number});
  flush(kMostBytesHeld);
}

void Transcript::set_fate(uint64_t number, std::string_view fate) {
  for (Record& record : held_ | std::views::reverse) {
    if (is_in_order_ && record.number && record.number < number) break;
    if (record.number == number) record.fate = fate;
  }
}

void Transcript::flush(size_t most_bytes) {
  for (; !held_.empty(); held_.pop_front()) {
    const Record& first = held_.front();
    if (first.number && first.fate.empty() && held_bytes_ <= most_bytes) return;
    std::string comment;
    if (first.number) {
      comment = fmt::format("frame {}: {}", first.number,
                            first.fate.empty() ? "still on its way when written" : first.fate);
    } else if (first.direction == Direction::kIn) {
      comment = "not in the capture: the far end's own";
    }
    is_good_ = writer_.write(first.time, first.frame, first.direction, comment);
    held_bytes_ -= first.frame.size() + kRecordOverhead;
  }
}

void Transcript::commit() {
  flush(0);
  writer_.commit();
}

}  // namespace drydock
