#include "tools/drydock/capture/feed.h"

#include <fmt/core.h>

#include "soc/error.h"
#include "tools/drydock/capture/link.h"

namespace drydock {
namespace {

constexpr size_t kMostFramesHeld = 2000;
constexpr size_t kMostBytesHeld = 2 << 20;

}  // namespace

Feed::Feed(const FeedOptions& options)
    : options_(options), reader_(options.path), adapter_(options.verbatim) {
  if (!options.loops) throw InputError("--loop 0: expected a whole number from 1 up");
  if (options.loops > 1 && !fs::is_regular_file(options.path))
    throw InputError("--loop needs a file that can be read again, not a pipe");
  if (!options.filter.empty()) filter_.emplace(options.filter);
  while (!has_usable_link_) {
    if (held_.size() == kMostFramesHeld || held_bytes_ >= kMostBytesHeld) return;
    if (!hold_another()) break;
  }
  if (!has_usable_link_ && frames_read()) throw InputError(damage());
}

std::string Feed::damage() const {
  if (has_usable_link_ || !frames_read()) return damage_;
  return fmt::format("{}: the link type is {}, {}", options_.path.string(), link_name(last_link_),
                     options_.verbatim ? "and --verbatim plays only Ethernet"
                                       : "which cannot be converted to Ethernet");
}

bool Feed::read_captured(CapturedFrame& frame) {
  while (reader_ && !reader_->next(frame)) start_next_loop();
  return reader_.has_value();
}

[[gnu::noinline]] void Feed::start_next_loop() {
  damage_ = reader_->damage();
  reader_.reset();
  if (!damage_.empty() || !frames_read() || !--options_.loops) return;
  try {
    reader_.emplace(options_.path);
  } catch (const InputError& error) {
    damage_ = error.what();
  }
}

bool Feed::read(InputFrame& into) {
  if (++piece_ >= pieces_) [[likely]] {
    CapturedFrame frame{};
    if (!read_captured(frame)) return false;
    if (!has_usable_link_) [[unlikely]] {
      last_link_ = frame.link;
      has_usable_link_ =
          options_.verbatim ? frame.link == LinkType::kEthernet : is_convertible(frame.link);
    }
    adapter_.adapt(frame, into);
    into.time = frame.time;
    into.number = ++frames_read_;
    into.piece = piece_ = 0;
    if (filter_ && into.fate.empty() && !filter_->matches(into.bytes)) {
      into.fate = "not played: filtered out";
      into.pieces = 1;
    }
    if ((pieces_ = into.pieces) == 1) [[likely]]
      return true;
    super_frame_ = into;
  }
  into = super_frame_;
  into.piece = piece_;
  into.bytes = adapter_.piece(piece_);
  return true;
}

bool Feed::hold_another() {
  InputFrame frame;
  if (held_.size() >= kMostFramesHeld || held_bytes_ >= kMostBytesHeld || !read(frame))
    return false;
  Held& held = held_.emplace_back(Held{frame, {frame.bytes.begin(), frame.bytes.end()}});
  held.frame.bytes = held.bytes;
  held_bytes_ += held.bytes.size();
  return true;
}

[[gnu::flatten]] bool Feed::next(InputFrame& frame) {
  if (held_.empty()) [[likely]]
    return read(frame);
  frame = held_.front().frame;
  given_ = std::move(held_.front().bytes);
  held_bytes_ -= given_.size();
  held_.pop_front();
  if (peeked_) --peeked_;
  return true;
}

bool Feed::look_at(size_t index, InputFrame& frame) {
  if (index == held_.size() && !hold_another()) return false;
  frame = held_[index].frame;
  return true;
}

bool Feed::peek(InputFrame& frame) {
  const bool is_there = look_at(peeked_, frame);
  peeked_ += is_there;
  return is_there;
}

}  // namespace drydock
