// What every kind of socket does. Results are counts or 0, or else a negative errno.
//
// A timeout is in jiffies. With 0 a call gives -EAGAIN instead of sleeping, and may then be made
// from a soft interrupt too.
#pragma once

#include <deque>
#include <map>

#include "net/inet/inet.h"

namespace drydock {

inline constexpr long kForever = MAX_SCHEDULE_TIMEOUT;

class Socket {
 public:
  // The bits that poll() has for these.
  enum Readiness : unsigned { kReadable = 0x1, kWritable = 0x4, kFailed = 0x8, kHungUp = 0x10 };

  Socket() { init_waitqueue_head(&waiters); }
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  virtual ~Socket() = default;

  // Port 0 picks a free one. The address :: takes IPv4 as well.
  virtual int bind(const Endpoint& local) = 0;
  virtual int connect(const Endpoint& remote, long timeout = kForever) = 0;
  // A null `to` is the peer that it is connected to.
  virtual long send(soc::Bytes bytes, const Endpoint* to = nullptr, long timeout = kForever) = 0;
  virtual long receive(soc::MutableBytes into, Endpoint* from = nullptr,
                       long timeout = kForever) = 0;
  virtual unsigned readiness() const = 0;

  const Flow& ends() const { return ends_; }
  // Tells whoever waits that readiness() may have changed.
  void wake();
  // From now on a call that would sleep for input ends at once, as after shutdown(SHUT_RD).
  void stop_receiving();

  wait_queue_head_t waiters{};
  std::function<void()> on_wake;  // Runs with soft interrupts off.

 protected:
  // Gives 0 once any of `wanted` holds, or the socket has failed or hung up.
  int wait_for(unsigned wanted, long timeout);

  Flow ends_;
  bool receives_ = true;
};

// Which socket has which port, for one protocol.
class PortTable {
 public:
  // Fills in the port if that is 0.
  int bind(Socket& socket, Endpoint& local);
  void release(const Socket& socket);
  Socket* find(const Endpoint& local) const;

 private:
  bool is_taken(const Endpoint& local) const;

  std::multimap<u16, Socket*> sockets_;
};

// A socket that keeps whole messages, up to Linux's default of rmem_default bytes.
class DatagramSocket : public Socket {
 public:
  int connect(const Endpoint& remote, long timeout = kForever) override;
  // What does not fit is lost.
  long receive(soc::MutableBytes into, Endpoint* from = nullptr, long timeout = kForever) override;
  unsigned readiness() const override;

  // Copies the packet from `offset` on. False if there is no room.
  bool enqueue(const sk_buff& skb, int offset, const Endpoint& from);
  // The next call gives this errno.
  void fail(int error);

 protected:
  // The way to `to` from the address that the socket is bound to.
  std::optional<IpPath> path_to(const IpAddress& to) const;
  bool hears(const IpAddress& from) const {
    return ends_.remote.address.is_any() || ends_.remote.address == from;
  }

  int error_ = 0;

 private:
  struct Message {
    Endpoint from;
    std::vector<u8> bytes;
  };

  std::deque<Message> received_;
  size_t bytes_held_ = 0;
};

}  // namespace drydock
