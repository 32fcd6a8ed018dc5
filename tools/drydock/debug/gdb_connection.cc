#include "tools/drydock/debug/gdb_connection.h"

#include <fmt/core.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>

#include "soc/error.h"

namespace drydock {

GdbConnection::GdbConnection(uint16_t port)
    : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  constexpr int kOn = 1;
  setsockopt(listener_, SOL_SOCKET, SO_REUSEADDR, &kOn, sizeof kOn);
  setsockopt(listener_, IPPROTO_TCP, TCP_NODELAY, &kOn, sizeof kOn);
  sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener_, generic, size) || listen(listener_, 1) ||
      getsockname(listener_, generic, &size))
    throw InputError(fmt::format("--gdb-port {}: {}", port, std::strerror(errno)));
  fmt::print(stderr, "drydock: waiting for GDB: target remote 127.0.0.1:{}\n",
             ntohs(address.sin_port));
}

GdbConnection::~GdbConnection() {
  close(peer_);
  close(listener_);
}

// TCP has checked the bytes already, so the checksum is only skipped.
std::optional<std::string> GdbConnection::receive() {
  if (peer_ < 0) peer_ = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
  std::string packet;
  for (char byte = 0; packet.size() < 3 || packet.end()[-3] != '#';) {
    if (packet.size() > 2 * kLongestPacket || read(peer_, &byte, 1) != 1) return std::nullopt;
    if (!packet.empty() || byte == '$') packet += byte;
  }
  ::send(peer_, "+", 1, MSG_NOSIGNAL);
  return packet.substr(1, packet.size() - 4);
}

void GdbConnection::send(std::string_view packet) const {
  std::string framed = "$";
  for (const char byte : packet)
    framed += std::string_view("$#}*").find(byte) == std::string::npos
                  ? std::string{byte}
                  : std::string{'}', static_cast<char>(byte ^ 0x20)};
  uint8_t sum = -'$';
  for (const char byte : framed) sum += byte;
  framed += fmt::format("#{:02x}", sum);
  ::send(peer_, framed.data(), framed.size(), MSG_NOSIGNAL);
}

bool GdbConnection::has_interrupt() const {
  char byte = 0;
  const ssize_t count = recv(peer_, &byte, 1, MSG_DONTWAIT);
  return count == 0 || byte == '\3';
}

}  // namespace drydock
