#include "net/socket/tcp.h"

#include <algorithm>

#include "net/inet/snmp.h"
#include "net/socket/tcp_control_block.h"

namespace drydock {
namespace {

constexpr size_t kLongestBacklog = 4096;  // Linux's somaxconn.

}  // namespace

template <class Action>
void TcpSocket::with_connection(Action action) {
  if (!block_) return;
  const SoftirqsOff softirqs_off;
  action(*block_);
  block_->settle();
}

TcpSocket::~TcpSocket() {
  const SoftirqsOff softirqs_off;
  tcp_ports().release(*this);
  acceptable_.insert(acceptable_.end(), opening_.begin(), opening_.end());
  for (const Block& unaccepted : acceptable_) {
    unaccepted->abort();
    unaccepted->settle();
  }
  with_connection([](TcpControlBlock& block) {
    block.socket = nullptr;
    block.close();
  });
}

int TcpSocket::bind(const Endpoint& local) {
  if (ends_.local.port) return -EINVAL;
  Endpoint wanted = local;
  const int error = tcp_ports().bind(*this, wanted);
  if (!error) ends_.local = wanted;
  return error;
}

void TcpSocket::attach(Block block) {
  block_ = std::move(block);
  block_->socket = this;
  block_->set_no_delay(no_delay_);
  block_->set_keep_alive(keep_alive_);
  ends_ = block_->flow;
}

int TcpSocket::connect(const Endpoint& remote, long timeout) {
  if (backlog_) return -EISCONN;
  if (block_ && block_->state() != tcp::State::kClosed)
    return block_->is_opening() ? -EALREADY : -EISCONN;
  if (block_) return block_->error ? -std::exchange(block_->error, 0) : -EINVAL;
  const std::optional<IpPath> path = find_path(remote.address);
  if (!path || kind_of(remote.address) > AddressKind::kLocal) return -ENETUNREACH;
  if (const int error = ends_.local.port ? 0 : bind(ends_.local)) return error;
  const IpAddress& own = ends_.local.address.is_any() ? path->source : ends_.local.address;
  if (own.is_v4() != remote.address.is_v4()) return -EAFNOSUPPORT;
  {
    const SoftirqsOff softirqs_off;
    Block block = TcpControlBlock::create({{own, ends_.local.port}, remote}, *path);
    if (!block) return -EADDRNOTAVAIL;
    attach(std::move(block));
    ++snmp.tcp.active_opens;
    with_connection([](TcpControlBlock& connection) { connection.connect(); });
  }
  const int error = wait_for(kWritable, timeout);
  return error == -EAGAIN ? -EINPROGRESS : error ? error : -std::exchange(block_->error, 0);
}

int TcpSocket::listen(size_t backlog) {
  if (block_) return -EINVAL;
  if (const int error = ends_.local.port ? 0 : bind(ends_.local)) return error;
  backlog_ = std::min(backlog, kLongestBacklog) + 1;
  return 0;
}

int TcpSocket::accept(std::unique_ptr<TcpSocket>& accepted, long timeout) {
  if (!backlog_) return -EINVAL;
  if (const int error = wait_for(kReadable, timeout)) return error;
  const SoftirqsOff softirqs_off;
  if (!receives_) return -EINVAL;
  Block block = std::move(acceptable_.front());
  acceptable_.pop_front();
  accepted = std::make_unique<TcpSocket>();
  accepted->no_delay_ = no_delay_;
  accepted->keep_alive_ = keep_alive_;
  accepted->attach(std::move(block));
  accepted->block_->settle();
  return 0;
}

long TcpSocket::send(soc::Bytes bytes, const Endpoint* /*to*/, long timeout) {
  long sent = 0;
  for (int error = block_ ? 0 : -EPIPE;; error = wait_for(kWritable, timeout)) {
    if (!error && (block_->state() == tcp::State::kClosed || block_->is_finishing()))
      error = block_->error && !sent ? -std::exchange(block_->error, 0) : -EPIPE;
    if (error) return sent ? sent : error;
    with_connection([&](TcpControlBlock& block) { sent += block.write(bytes.subspan(sent)); });
    if (sent == std::ssize(bytes)) return sent;
  }
}

long TcpSocket::receive(soc::MutableBytes into, Endpoint* from, long timeout) {
  if (!block_) return -ENOTCONN;
  if (const int error = wait_for(kReadable, timeout)) return error;
  if (from) *from = ends_.remote;
  const size_t count = std::min(into.size(), block_->readable().size());
  if (!count) return block_->peer_has_finished() ? 0 : -std::exchange(block_->error, 0);
  with_connection([=](TcpControlBlock& block) {
    soc::copy(block.readable().first(count), into.data());
    block.consume(count);
  });
  return static_cast<long>(count);
}

unsigned TcpSocket::readiness() const {
  if (backlog_) return acceptable_.empty() && receives_ ? 0U : kReadable;
  if (!block_) return kWritable | kHungUp;
  const TcpControlBlock& block = *block_;
  const unsigned failed = block.error ? kFailed : 0U;
  if (block.state() == tcp::State::kClosed || (block.is_finishing() && block.peer_has_finished()))
    return kReadable | kWritable | kHungUp | failed;
  if (block.is_opening()) return 0;
  const bool has_room = block.room() >= tcp::Sender::kCapacity / 3 || block.is_finishing();
  return (has_room ? kWritable : 0U) |
         (!block.readable().empty() || block.peer_has_finished() || !receives_ ? kReadable : 0U);
}

int TcpSocket::finish() {
  with_connection([](TcpControlBlock& block) { block.finish(); });
  return block_ ? 0 : -ENOTCONN;
}

void TcpSocket::abort() {
  with_connection([](TcpControlBlock& block) { block.abort(); });
}

void TcpSocket::set_no_delay(bool on) {
  no_delay_ = on;
  with_connection([on](TcpControlBlock& block) { block.set_no_delay(on); });
}

void TcpSocket::set_keep_alive(bool on) {
  keep_alive_ = on;
  with_connection([on](TcpControlBlock& block) { block.set_keep_alive(on); });
}

}  // namespace drydock
