// The receiving half of a connection: putting bytes in order, and what to say about them.
#pragma once

#include "net/dropreason.h"
#include "net/tcp/stream.h"

namespace drydock::tcp {

class Receiver {
 public:
  static constexpr size_t kCapacity = 256 << 10;
  static constexpr uint8_t kScale = 3;

  // `first` follows the SYN.
  void start_at(Sequence first);

  // For the application.
  soc::Bytes bytes() const { return stream_.bytes(); }
  void consume(size_t count);
  bool is_finished() const { return fin_ == stream_.end(); }

  Sequence next() const { return stream_.end() + is_finished(); }  // RCV.NXT
  Sequence edge() const { return std::max(edge_, next()); }
  bool has_gaps() const { return !stream_.ahead().empty(); }
  // Whether the application has made enough room for the peer to be told at once.
  bool has_news(size_t mss) const;

  // Takes the data and FIN of a segment that is in the window.
  skb_drop_reason take(const Segment& segment);
  // Fills in the acknowledgement, the window and any SACK blocks.
  void describe(Segment& segment, size_t mss);
  size_t sack_size() const;

  uint8_t scale = 0;
  bool uses_sack = false;

 private:
  Sequence possible_edge(uint8_t shift) const;
  size_t sack_count() const;

  Stream stream_;
  Sequence edge_;    // Of the window that has been offered. It never moves back.
  Sequence latest_;  // Where the last segment started.
  std::optional<Sequence> fin_;
};

}  // namespace drydock::tcp
