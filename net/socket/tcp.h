#pragma once

#include <list>
#include <memory>

#include "net/socket/socket.h"

namespace drydock {

class TcpControlBlock;

// Destroying one closes it; the connection goes on until the peer has everything.
class TcpSocket : public Socket {
 public:
  ~TcpSocket() override;

  int bind(const Endpoint& local) override;
  // With a timeout of 0 it gives -EINPROGRESS, and the socket becomes writable when it is done.
  int connect(const Endpoint& remote, long timeout = kForever) override;
  long send(soc::Bytes bytes, const Endpoint* to = nullptr, long timeout = kForever) override;
  long receive(soc::MutableBytes into, Endpoint* from = nullptr, long timeout = kForever) override;
  unsigned readiness() const override;

  int listen(size_t backlog);
  int accept(std::unique_ptr<TcpSocket>& accepted, long timeout = kForever);
  // Sends a FIN after what has been written.
  int finish();
  // Ends the connection at once, with a reset if the peer may still expect something.
  void abort();
  void set_no_delay(bool on);
  void set_keep_alive(bool on);

 private:
  friend class TcpControlBlock;
  friend void tcp_receive(sk_buff* skb);
  using Block = std::shared_ptr<TcpControlBlock>;

  void attach(Block block);
  // Runs `action` on the connection, if there is one, and then deals with what that has changed.
  template <class Action>
  void with_connection(Action action);

  Block block_;
  bool no_delay_ = false;
  bool keep_alive_ = false;
  size_t backlog_ = 0;  // Nonzero while listening.
  std::list<Block> opening_;
  std::list<Block> acceptable_;
};

}  // namespace drydock
