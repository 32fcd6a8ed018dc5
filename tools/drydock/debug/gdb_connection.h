// The packets of GDB's remote protocol, over a TCP connection on loopback.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace drydock {

class GdbConnection {
 public:
  static constexpr size_t kLongestPacket = 0x4000;

  // Starts to listen, and says where. Throws an InputError.
  explicit GdbConnection(uint16_t port);
  GdbConnection(const GdbConnection&) = delete;
  GdbConnection& operator=(const GdbConnection&) = delete;
  ~GdbConnection();

  // The first call waits for GDB. None if that has gone, or the user has pressed Ctrl-C here.
  std::optional<std::string> receive();
  void send(std::string_view packet) const;
  // Whether GDB wants the running program stopped.
  bool has_interrupt() const;

 private:
  int listener_;
  int peer_ = -1;
};

}  // namespace drydock
