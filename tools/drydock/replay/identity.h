// Which host the board is.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace drydock {

class CaptureReader;

using MacAddress = std::array<uint8_t, 6>;

struct Identity {
  uint32_t ip = 0;  // In network byte order.
  unsigned prefix = 24;
  MacAddress mac{};
  bool from_capture = false;

  std::string ip_text() const;
  std::string mac_text() const;
};

// Takes what the user gave, where "" gives nothing. Throws an InputError for a bad address.
Identity parse_identity(const std::string& ip, const std::string& mac);

// Fills in the rest from the start of the capture: the host that is asked most, and the MAC address
// that its frames go to. Failing that, the board has its defaults.
void complete_identity(Identity& identity, CaptureReader& capture);

}  // namespace drydock
