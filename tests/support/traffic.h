// For tests that move data through the board's sockets.
#pragma once

#include <algorithm>
#include <random>

#include "net/socket/tcp.h"
#include "tools/testing/frames.h"

namespace drydock::test {

inline IpAddress address(const char* text) { return *IpAddress::parse(text); }

inline Frame noise(size_t size) {
  Frame bytes(size);
  std::ranges::generate(bytes, std::mt19937(size));
  return bytes;
}

// Sends all of `bytes`, then half-closes, and gives all that comes back meanwhile.
inline Frame send_and_collect(TcpSocket& socket, soc::Bytes bytes) {
  Frame received;
  Frame buffer(64 << 10);
  for (;;) {
    if (!bytes.empty()) bytes = bytes.subspan(std::max(socket.send(bytes, nullptr, 0), 0L));
    if (bytes.empty()) socket.finish();
    const long count = socket.receive(buffer, nullptr, 1);
    if (count == -EAGAIN) continue;
    if (count <= 0) return received;
    received.insert(received.end(), buffer.begin(), buffer.begin() + count);
  }
}

}  // namespace drydock::test
