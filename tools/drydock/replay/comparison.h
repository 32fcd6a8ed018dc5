// Compares what the board says with what the recorded host said, flow by flow.
//
// Only meaning counts: whether a connection was accepted, its bytes and how it ended; the payloads
// of datagrams and echo replies; and the number of ICMP errors and ARP replies of each kind.
#pragma once

#include <map>

#include "tools/drydock/capture/fragment.h"

namespace drydock {

class Comparison {
 public:
  enum Side : uint8_t { kRecorded, kBoard };

  // The recorded host's fragments are ignored, since the caller has the whole datagram.
  void add(Side side, const Packet& packet);
  // A frame to the recorded host. Only a connection whose SYN is in the capture is compared.
  void add_far(const Packet& packet);
  // A new connection has these ports. In a capture that is repeated, its numbers are not new.
  void reopen(const Flow& flow);
  // What stands for a segment of the recorded host's that the capture lacks.
  void add_made_up(const Flow& flow, const tcp::Segment& segment);
  // A line for each flow that differs.
  std::vector<std::string> differences() const;

 private:
  struct Meaning {
    uint64_t messages = 0;  // For TCP, connections.
    uint64_t bytes = 0;
    uint32_t digest = 0;
    bool finished = false;
    bool reset = false;
    bool operator==(const Meaning&) const = default;
  };
  struct Speaker {
    void add(const tcp::Segment& segment);

    Meaning meaning;
    std::optional<tcp::Sequence> first;
    tcp::Stream stream;
  };
  struct Pair {
    bool agrees() const;

    std::array<Speaker, 2> sides;
    bool is_cut = false;  // By a reset from the far end.
  };

  // These give null for a flow that is not compared.
  Pair* find_or_add(const std::string& flow);
  Pair* connection(const Flow& flow, bool opens);
  void add_message(const std::string& flow, Side side, soc::Bytes content);
  void add_segment(Side side, const Flow& flow, const tcp::Segment& segment);

  std::map<std::string, Pair> flows_;
  Reassembler boards_fragments_;
  bool is_full_ = false;
};

}  // namespace drydock
