#include "net/socket/socket.h"

#include <algorithm>
#include <ranges>

#include "linux/random.h"

namespace drydock {
namespace {

// Linux's defaults.
constexpr size_t kReceiveBuffer = 212'992;
constexpr u16 kFirstEphemeralPort = 32768;
constexpr u16 kEphemeralPorts = 28232;

constexpr size_t kMessageOverhead = 256;

bool covers(const IpAddress& bound, const IpAddress& address) {
  return bound == address || (bound.is_any() && (address.is_v4() || !bound.is_v4()));
}

}  // namespace

void Socket::wake() {
  if (waitqueue_active(&waiters)) wake_up_interruptible_all(&waiters);
  if (on_wake) on_wake();
}

void Socket::stop_receiving() {
  const SoftirqsOff softirqs_off;
  receives_ = false;
  wake();
}

int Socket::wait_for(unsigned wanted, long timeout) {
  wanted |= kFailed | kHungUp;
  if (readiness() & wanted) return 0;
  const long left =
      timeout ? wait_event_interruptible_timeout(waiters, readiness() & wanted, timeout) : 0;
  return left > 0 ? 0 : left ? static_cast<int>(left) : -EAGAIN;
}

bool PortTable::is_taken(const Endpoint& local) const {
  const auto [first, last] = sockets_.equal_range(local.port);
  return std::any_of(first, last, [&](const auto& each) {
    const IpAddress& other = each.second->ends().local.address;
    return covers(other, local.address) || covers(local.address, other);
  });
}

int PortTable::bind(Socket& socket, Endpoint& local) {
  if (!local.address.is_any() && kind_of(local.address) == AddressKind::kRemote)
    return -EADDRNOTAVAIL;
  if (!local.port) {
    const u32 start = get_random_u32_below(kEphemeralPorts);
    for (u32 i = 0; i < kEphemeralPorts && (!local.port || is_taken(local)); ++i)
      local.port = kFirstEphemeralPort + (start + i) % kEphemeralPorts;
  }
  if (is_taken(local)) return -EADDRINUSE;
  sockets_.emplace(local.port, &socket);
  return 0;
}

void PortTable::release(const Socket& socket) {
  const auto [first, last] = sockets_.equal_range(socket.ends().local.port);
  const auto found = std::find_if(first, last, [&](auto& each) { return each.second == &socket; });
  if (found != last) sockets_.erase(found);
}

Socket* PortTable::find(const Endpoint& local) const {
  for (auto [each, last] = sockets_.equal_range(local.port); each != last; ++each) {
    if (covers(each->second->ends().local.address, local.address)) return each->second;
  }
  return nullptr;
}

int DatagramSocket::connect(const Endpoint& remote, long /*timeout*/) {
  if (!path_to(remote.address)) return -ENETUNREACH;
  ends_.remote = remote;
  return ends_.local.port ? 0 : bind(ends_.local);
}

long DatagramSocket::receive(soc::MutableBytes into, Endpoint* from, long timeout) {
  if (const int error = wait_for(kReadable, timeout)) return error;
  if (error_) return -std::exchange(error_, 0);
  if (received_.empty()) return 0;
  const Message message = std::move(received_.front());
  received_.pop_front();
  bytes_held_ -= message.bytes.size() + kMessageOverhead;
  if (from) *from = message.from;
  const size_t size = std::min(into.size(), message.bytes.size());
  std::copy_n(message.bytes.begin(), size, into.begin());
  return static_cast<long>(size);
}

unsigned DatagramSocket::readiness() const {
  return kWritable | (received_.empty() && receives_ ? 0U : kReadable) | (error_ ? kFailed : 0U);
}

bool DatagramSocket::enqueue(const sk_buff& skb, int offset, const Endpoint& from) {
  if (bytes_held_ >= kReceiveBuffer) return false;
  const int size = static_cast<int>(skb.len) - offset;
  Message& message = received_.emplace_back(Message{from, std::vector<u8>(size)});
  skb_copy_bits(&skb, offset, message.bytes.data(), size);
  bytes_held_ += size + kMessageOverhead;
  wake();
  return true;
}

void DatagramSocket::fail(int error) {
  error_ = error;
  wake();
}

std::optional<IpPath> DatagramSocket::path_to(const IpAddress& to) const {
  std::optional<IpPath> path = find_path(to);
  const IpAddress& own = ends_.local.address;
  if (path && own.is_v4() == to.is_v4() && kind_of(own) == AddressKind::kLocal) path->source = own;
  return path;
}

}  // namespace drydock
