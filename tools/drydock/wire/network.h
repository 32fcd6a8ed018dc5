// What eth0 is plugged into when no capture is played: the built-in station or a TAP device.
#pragma once

#include "tools/drydock/wire/identity.h"
#include "tools/drydock/wire/station.h"
#include "tools/drydock/wire/tap.h"

namespace drydock {

class Command;

struct NetworkOptions {
  std::string ip;
  std::string mac;
  std::string tap;
  fs::path pcap;
  Impairments impairments;
};

void declare_impairments(Command& command, Impairments& wire);
// Those and the rest.
void declare_network_options(Command& command, NetworkOptions& options);

class Network {
 public:
  // Needs no board. Throws an InputError.
  Network(const NetworkOptions& options, uint64_t seed);

  // For a kernel task. Plugs the cable in and brings eth0 up. Returns what went wrong, or "".
  // A board that has no eth0 is left as it is.
  std::string start();
  // Completes the recording, once the board has stopped.
  void finish();

 private:
  Identity identity_;
  Impairments impairments_;
  uint64_t seed_;
  std::optional<CaptureWriter> recording_;
  std::optional<Link> link_;
  std::optional<Tap> tap_;
  std::optional<Station> station_;
};

}  // namespace drydock
