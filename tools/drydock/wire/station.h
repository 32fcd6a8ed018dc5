// The built-in host at the far end of the wire: 192.0.2.1 and 2001:db8::1. It answers pings, and
// offers echo (port 7), a sink (9) and a source (19) over TCP and UDP.
#pragma once

#include <memory>

#include "tools/drydock/wire/link.h"

namespace drydock {

class Station {
 public:
  explicit Station(Link& link);
  ~Station();

 private:
  class Service;

  void receive(soc::Bytes frame);
  void answer_ping(const Packet& packet);
  void receive_datagram(const Packet& packet);
  void receive_segment(const Packet& packet, const tcp::Segment& segment);

  Link& link_;
  std::map<Flow, std::unique_ptr<Service>> services_;
};

}  // namespace drydock
