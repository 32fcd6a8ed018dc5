#include "net/tcp/stream.h"

#include <algorithm>

namespace drydock::tcp {
namespace {

constexpr size_t kMostRanges = 128;

}  // namespace

bool RangeSet::add(Range range) {
  const auto first = std::ranges::find_if(ranges_, [&](Range r) { return r.end >= range.start; });
  const auto last =
      std::find_if(first, ranges_.end(), [&](Range r) { return r.start > range.end; });
  if (first != last) {
    range = {std::min(range.start, first->start), std::max(range.end, (last - 1)->end)};
  } else if (ranges_.size() == kMostRanges) {
    return false;
  }
  ranges_.insert(ranges_.erase(first, last), range);
  return true;
}

void RangeSet::remove_below(Sequence limit) {
  std::erase_if(ranges_, [=](Range each) { return each.end <= limit; });
  if (!empty()) ranges_.front().start = std::max(ranges_.front().start, limit);
}

size_t RangeSet::bytes_within(Range range) const {
  size_t count = 0;
  for (const Range& each : ranges_)
    count += std::max(std::min(each.end, range.end) - std::max(each.start, range.start), 0);
  return count;
}

Range RangeSet::first_gap(Range range) const {
  for (const Range& each : ranges_) {
    if (each.start > range.start) return {range.start, std::min(each.start, range.end)};
    range.start = std::min(std::max(range.start, each.end), range.end);
  }
  return range;
}

bool Stream::place(Sequence at, soc::Bytes bytes) {
  const Sequence last = at + bytes.size();
  if (last <= end_ || bytes.empty()) return true;
  if (at < end_) bytes = bytes.subspan(end_ - std::exchange(at, end_));
  if (at != end_ && !ahead_.add({at, last})) return false;

  const size_t offset = head_ + (at - start_);
  total_memory -= buffer_.capacity();
  if (offset == buffer_.size()) {
    buffer_.insert(buffer_.end(), bytes.data(), bytes.data() + bytes.size());
  } else {
    buffer_.resize(std::max(buffer_.size(), offset + bytes.size()));
    soc::copy(bytes, &buffer_[offset]);
  }
  total_memory += buffer_.capacity();
  if (at == end_) end_ = last;
  while (!ahead_.empty() && ahead_.ranges().front().start <= end_) {
    end_ = std::max(end_, ahead_.ranges().front().end);
    ahead_.remove_below(end_);
  }
  return true;
}

void Stream::consume(size_t count) {
  start_ += count;
  head_ += count;
  // Each byte is moved at most once for each that is consumed.
  if (head_ >= buffer_.size() - head_)
    buffer_.erase(buffer_.begin(), buffer_.begin() + static_cast<long>(std::exchange(head_, 0)));
  if (total_memory > kMostSpareMemory) shrink();
}

void Stream::shrink() {
  if (buffer_.empty()) total_memory -= std::exchange(buffer_, {}).capacity();
}

}  // namespace drydock::tcp
