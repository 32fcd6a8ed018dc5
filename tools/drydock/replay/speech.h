// One direction of a recorded TCP connection, as far as it has been read, in the capture's own
// sequence numbers.
#pragma once

#include "net/tcp/stream.h"

namespace drydock {

struct Speech {
  // The most that may be held, or be missing, in one direction.
  static constexpr int kFarthest = 1 << 20;
  // That, or 0 while all streams together take too much memory.
  static int reach() { return tcp::Stream::total_memory < (8 << 20) ? kFarthest : 0; }

  // Only the first call counts.
  void start_at(tcp::Sequence syn);
  // Without `holds`, it only notes how far the segment goes.
  void add(const tcp::Segment& segment, bool holds = true);
  // Lets go of what is before `ack`.
  void drop_before(tcp::Sequence ack);
  // Where the first gap is, or the end. A FIN counts.
  tcp::Sequence whole_until() const { return held.end() + (fin == held.end()); }

  // A segment of zeros for the first of what is missing before `ack`. With `may_finish`, one last
  // missing number is taken for a FIN.
  tcp::Segment make_up(tcp::Sequence ack, bool may_finish) const;
  // The first of what is held, or else the FIN, or else an empty segment.
  tcp::Segment oldest() const;

  std::optional<tcp::Sequence> first;  // Of the SYN.
  tcp::Sequence next;
  std::optional<tcp::Sequence> fin;
  tcp::Stream held;
};

}  // namespace drydock
