// A window on one direction of a connection: its bytes by sequence number, with any gaps.
#pragma once

#include <vector>

#include "net/tcp/segment.h"

namespace drydock::tcp {

// Ranges that neither touch nor overlap, in order.
class RangeSet {
 public:
  // False if there would be too many.
  bool add(Range range);
  void remove_below(Sequence limit);
  void clear() { ranges_.clear(); }

  const std::vector<Range>& ranges() const { return ranges_; }
  bool empty() const { return ranges_.empty(); }
  size_t bytes_within(Range range) const;
  // The first stretch of `range` that is not in the set. It is empty if there is none.
  Range first_gap(Range range) const;

 private:
  std::vector<Range> ranges_;
};

class Stream {
 public:
  Stream() = default;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { total_memory -= buffer_.capacity(); }

  void start_at(Sequence first) {
    start_ = end_ = first;
    ahead_.clear();
  }
  // Of the bytes that have no gap before them.
  Sequence start() const { return start_; }
  Sequence end() const { return end_; }
  soc::Bytes bytes() const { return soc::Bytes(buffer_).subspan(head_, end_ - start_); }
  // What has come after a gap.
  const RangeSet& ahead() const { return ahead_; }

  // Ignores what is before end(). The caller bounds how far ahead the rest may be. False if that
  // would leave too many gaps.
  bool place(Sequence at, soc::Bytes bytes);
  void append(soc::Bytes bytes) { place(end_, bytes); }
  void consume(size_t count);
  // Gives the memory back if nothing is in it.
  void shrink();

  // Of all connections' buffers. Above the limit, an empty one is not kept.
  static inline size_t total_memory = 0;
  static constexpr size_t kMostSpareMemory = 4 << 20;

 private:
  std::vector<uint8_t> buffer_;
  size_t head_ = 0;  // Where start_ is in the buffer.
  Sequence start_;
  Sequence end_;
  RangeSet ahead_;
};

}  // namespace drydock::tcp
