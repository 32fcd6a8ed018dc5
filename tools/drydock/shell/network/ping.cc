#include <numeric>

#include "kernel/time/time.h"
#include "linux/icmp.h"
#include "net/ipv6/ipv6.h"
#include "net/socket/raw.h"
#include "soc/inet_checksum.h"
#include "tools/drydock/host/text.h"
#include "tools/drydock/shell/network/arguments.h"

namespace drydock::shell {
namespace {

Time parse_seconds(const std::string& text) {
  const std::optional<Time> time = parse_time(text);
  if (!time) throw Error(fmt::format("invalid time '{}'", text));
  return *time;
}

class Pinger {
 public:
  Pinger(const IpAddress& host, size_t size, bool quiet)
      : host_{host},
        socket_(host.is_v4(), host.is_v4() ? IPPROTO_ICMP : IPPROTO_ICMPV6),
        request_(sizeof(icmphdr) + size),
        quiet_(quiet) {
    std::iota(request_.begin(), request_.end(), 0);
  }

  void send() {
    const u16 sequence = sent++;
    soc::store(
        request_.data(),
        icmphdr{.type = static_cast<u8>(host_.address.is_v4() ? ICMP_ECHO : kIcmpv6EchoRequest),
                .un = {.echo = {id_, cpu_to_be16(sequence)}}});
    soc::store(&request_[offsetof(icmphdr, checksum)], soc::checksum(request_));
    unanswered_[sequence] = now();
    check(socket_.send(request_, &host_), "sendto");
  }

  // Until then or, if `may_stop_early`, until every request has its answer.
  void listen(Time until, bool may_stop_early) {
    while (now() < until && !signal_pending(cpu.current) &&
           !(may_stop_early && unanswered_.empty())) {
      Endpoint from;
      const long size = socket_.receive(reply_, &from, 0);
      if (size > 0) {
        examine(soc::Bytes(reply_).first(size), from.address);
      } else {
        DEFINE_WAIT(waiter);
        prepare_to_wait(&socket_.waiters, &waiter, TASK_INTERRUPTIBLE);
        if (!(socket_.readiness() & Socket::kReadable)) schedule_until(until);
        finish_wait(&socket_.waiters, &waiter);
      }
    }
  }

  uint64_t sent = 0;
  uint64_t received = 0;

 private:
  // A reply counts only if all of it is right, so that a driver that damages frames fails.
  void examine(soc::Bytes reply, const IpAddress& from) {
    const bool v4 = from.is_v4();
    if (v4) reply = reply.subspan((reply[0] & 0xf) * size_t{4});
    if (reply.size() != request_.size() || (v4 && soc::checksum(reply))) return;
    const auto header = soc::load<icmphdr>(reply.data());
    const auto asked = unanswered_.find(be16_to_cpu(header.un.echo.sequence));
    if (header.type != (v4 ? ICMP_ECHOREPLY : kIcmpv6EchoReply) || header.un.echo.id != id_ ||
        asked == unanswered_.end() ||
        !std::equal(reply.begin() + sizeof header, reply.end(), request_.begin() + sizeof header)) {
      return;
    }
    ++received;
    if (!quiet_) {
      print(fmt::format("{} bytes from {}: seq={} time={:.3f} ms\n", reply.size(), from.text(),
                        asked->first, (now() - asked->second) / 1.0ms));
    }
    unanswered_.erase(asked);
  }

  Endpoint host_;
  RawSocket socket_;
  std::vector<u8> request_;
  std::vector<u8> reply_ = std::vector<u8>(kBlock);
  bool quiet_;
  __be16 id_ = cpu_to_be16(cpu.current->pid);
  std::map<u16, Time> unanswered_;
};

int ping(const Words& words) {
  const Options options(words, "46qAc:s:i:W:w:", 1, 1);
  const std::string& name = options.operands[0];
  const IpAddress host = parse_host(name);
  const uint64_t count = options.number('c', UINT64_MAX);
  const uint64_t size = options.number('s', 56);
  const Time interval = parse_seconds(options.text('i', "1"));
  const Time patience = parse_seconds(options.text('W', "10"));
  const Time deadline = options.has('w') ? now() + parse_seconds(options.text('w')) : Time::max();
  if (size > U16_MAX || !count) throw UsageError();

  print(fmt::format("PING {} ({}): {} data bytes\n", name, host.text(), size));
  Pinger pinger(host, size, options.has('q'));
  while (pinger.sent < count && now() < deadline && !signal_pending(cpu.current)) {
    pinger.send();
    const bool is_last = pinger.sent == count;
    pinger.listen(std::min(now() + (is_last ? patience : interval), deadline),
                  is_last || options.has('A'));
  }
  print(
      fmt::format("\n--- {} ping statistics ---\n{} packets transmitted, {} packets received, {}% "
                  "packet loss\n",
                  name, pinger.sent, pinger.received,
                  (pinger.sent - pinger.received) * 100 / std::max<uint64_t>(pinger.sent, 1)));
  return pinger.received == 0;
}

const Program kPing("ping",
                    "[-qA] [-c COUNT] [-s SIZE] [-i SECONDS] [-W SECONDS] [-w SECONDS] HOST", ping);

}  // namespace
}  // namespace drydock::shell
