// Turns a frame as it was captured into the frames that would have been on an Ethernet wire.
#pragma once

#include <bitset>
#include <map>

#include "tools/drydock/capture/format.h"
#include "tools/drydock/wire/packet.h"

namespace drydock {

struct Adapted {
  soc::Bytes bytes;
  size_t pieces = 1;  // More for a super-frame, whose parts piece() gives.
  bool made_up_addresses = false;
  std::string_view fate;  // Why it cannot be played, or "".
};

class Adapter {
 public:
  explicit Adapter(bool verbatim) : verbatim_(verbatim) {}

  // The bytes that these give stay valid until the next call.
  void adapt(const CapturedFrame& frame, Adapted& adapted);
  soc::Bytes piece(size_t index);

  // How many frames had each kind of change.
  using Counts = std::map<std::string_view, uint64_t>;
  const Counts& counts() const { return counts_; }

 private:
  soc::Bytes restore_wire_form(const CapturedFrame& frame, Adapted& adapted);
  void complete_checksums();
  void move_off_loopback();
  bool is_to_server(const Packet& packet);

  bool verbatim_;
  Frame copy_;
  Frame piece_;
  std::bitset<65'536> loopback_clients_;  // By port.
  Counts counts_;
};

}  // namespace drydock
