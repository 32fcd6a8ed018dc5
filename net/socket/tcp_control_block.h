// A TCP connection in the kernel: its packets, its timer and its place in the table of flows.
// Callers run with soft interrupts off.
#pragma once

#include "net/socket/tcp.h"
#include "net/tcp/connection.h"

namespace drydock {

PortTable& tcp_ports();

class TcpControlBlock : public tcp::Connection,
                        public std::enable_shared_from_this<TcpControlBlock>,
                        timer_list {
 public:
  // Null if the flow is in use or the table is full.
  static std::shared_ptr<TcpControlBlock> create(const Flow& flow, const IpPath& path);
  TcpControlBlock(const Flow& ends, const IpPath& path);

  // Call this after anything that may have changed the connection, and hold a reference meanwhile.
  void settle();

  const Flow flow;
  TcpSocket* socket = nullptr;
  TcpSocket* listener = nullptr;  // Until it is open.

 private:
  void transmit(tcp::Segment& segment, size_t size, bool is_repeat) override;
  size_t burst(size_t size) override;
  std::optional<IpPath> path() const;
  void leave_listener();

  int ifindex_;
  bool is_listed_ = true;
  bool is_lingering_ = false;
};

}  // namespace drydock
