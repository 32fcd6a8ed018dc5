// The replay's output. A pcap file gets what the board sends. A pcapng file gets both directions in
// order, so frames wait here until the fate that goes in their comment is known.
#pragma once

#include <deque>

#include "tools/drydock/capture/writer.h"
#include "tools/drydock/wire/packet.h"

namespace drydock {

class Transcript {
 public:
  explicit Transcript(const fs::path& path) : writer_(path) {}

  bool has_both_directions() const { return writer_.is_pcapng(); }
  // False once writing has failed.
  bool add_output(soc::Time time, soc::Bytes frame);
  // `number` is 0 for a frame of the far end's own.
  void add_input(soc::Time time, soc::Bytes frame, uint64_t number);
  void set_fate(uint64_t number, std::string_view fate);
  void commit();

 private:
  struct Record {
    soc::Time time;
    Frame frame;
    Direction direction;
    uint64_t number;
    std::string_view fate;
  };
  void hold(soc::Time time, soc::Bytes frame, Direction direction, uint64_t number);
  void flush(size_t most_bytes);

  CaptureWriter writer_;
  std::deque<Record> held_;
  size_t held_bytes_ = 0;
  uint64_t latest_number_ = 0;
  bool is_in_order_ = true;  // A faulty wire lets frames overtake each other.
  bool is_good_ = true;
};

}  // namespace drydock
