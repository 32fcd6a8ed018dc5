// Compares what the board says with what the recorded host said, flow by flow.
//
// Only meaning counts: whether a connection was accepted, its bytes and how it ended; the payloads
// of datagrams and echo replies; and the number of ICMP errors and ARP replies of each kind.
#pragma once

#include <map>

#include "net/tcp/stream.h"
#include "tools/drydock/wire/packet.h"

namespace drydock {

class Comparison {
 public:
  enum Side : uint8_t { kRecorded, kBoard };

  void add(Side side, const Packet& packet);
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
    Meaning meaning;
    std::optional<tcp::Sequence> first;
    tcp::Stream stream;
  };
  using Pair = std::array<Speaker, 2>;

  Speaker* speaker(const std::string& flow, Side side);
  void add_message(const std::string& flow, Side side, soc::Bytes content);
  void add_segment(Side side, const std::string& flow, const tcp::Segment& segment);

  std::map<std::string, Pair> flows_;
  bool is_full_ = false;
};

}  // namespace drydock
