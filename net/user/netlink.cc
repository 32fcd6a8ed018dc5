// A netlink socket that talks to the kernel. It joins no groups, so it hears only answers.
#include "net/user/netlink.h"

#include "kernel/sched/scheduler.h"
#include "net/netlink.h"

namespace drydock {
namespace {

struct Header {
  u32 length;
  u16 type, flags;
  u32 sequence, port;
};

struct Address {
  u16 family = kNetlinkFamily, unused = 0;
  u32 port = 0, groups = 0;
};

enum : u16 { kError = 2, kDone = 3, kFirstRequest = 16 };
enum : u16 { kRequest = 0x1, kMultipart = 0x2, kAcknowledge = 0x4, kDump = 0x300 };

class NetlinkSocket : public UserSocket {
 public:
  using UserSocket::UserSocket;

  int bind(SocketName name) override {
    const auto wanted = value_in<Address>(name);
    if (name.size() < sizeof wanted || wanted.family != kNetlinkFamily) return -EINVAL;
    if (wanted.port) port_ = wanted.port;
    return wanted.groups ? -EOPNOTSUPP : 0;
  }

  int name(bool of_peer, SocketName& found) override {
    found = bytes_of(Address{.port = of_peer ? 0 : port_});
    return 0;
  }

  long send(std::string_view bytes, const SocketName& /*to*/, long /*timeout*/) override {
    constexpr size_t kMostUnread = 4096;
    for (std::string_view rest = bytes; rest.size() >= sizeof(Header);) {
      const auto header = value_in<Header>(rest);
      if (header.length < sizeof header || header.length > rest.size()) break;
      if (unread_.size() > kMostUnread) return -ENOBUFS;
      if (header.flags & kRequest && header.type >= kFirstRequest)
        serve(header, rest.substr(0, header.length));
      rest.remove_prefix(std::min<size_t>(ALIGN(header.length, 4), rest.size()));
    }
    wake_up_all(&answered_);
    return std::ssize(bytes);
  }

  int receive(SocketMessage& message, size_t /*most*/, long timeout) override {
    const long left = wait_event_interruptible_timeout(answered_, !unread_.empty(), timeout);
    if (left <= 0) return left ? static_cast<int>(left) : -EAGAIN;
    message = {std::move(unread_.front()), bytes_of(Address{})};
    unread_.pop_front();
    return 0;
  }

  unsigned readiness() const override {
    return Socket::kWritable | (unread_.empty() ? 0U : Socket::kReadable);
  }
  wait_queue_head_t& waiters() override { return answered_; }

 private:
  void serve(const Header& header, std::string_view request) {
    // Every third type of four is a "get", for which these flags ask for everything.
    const bool dumps = header.type % 4 == 2 && header.flags & kDump;
    const auto reply = [&](u16 reply_type, const std::string& body, bool is_part) {
      const auto length = static_cast<u32>(sizeof header + body.size());
      unread_.push_back(bytes_of(Header{length, reply_type, is_part ? u16{kMultipart} : u16{},
                                        header.sequence, port_}) +
                        body);
    };
    std::vector<NetlinkMessage> replies;
    const int error =
        serve_rtnetlink({header.type, std::string(request.substr(sizeof header))}, dumps, replies);
    for (const NetlinkMessage& each : replies) reply(each.type, each.body, dumps);
    if (dumps && !error) return reply(kDone, bytes_of(0), true);
    if (error || header.flags & kAcknowledge)
      reply(kError,
            bytes_of(error) + std::string(error ? request : request.substr(0, sizeof header)),
            false);
  }

  u32 port_ = cpu.current->tgid;
  std::deque<std::string> unread_;
  wait_queue_head_t answered_ = __WAIT_QUEUE_HEAD_INITIALIZER(answered_);
};

}  // namespace

Attributes parse_attributes(std::string_view bytes) {
  constexpr u16 kTypeBits = 0x3fff;
  Attributes found;
  for (nlattr header{}; (header = value_in<nlattr>(bytes)).nla_len >= sizeof header &&
                        header.nla_len <= bytes.size();) {
    found[header.nla_type & kTypeBits] =
        bytes.substr(sizeof header, header.nla_len - sizeof header);
    bytes.remove_prefix(std::min<size_t>(ALIGN(header.nla_len, 4), bytes.size()));
  }
  return found;
}

std::string attribute(u16 type, std::string_view value) {
  return (bytes_of(nlattr{static_cast<u16>(sizeof(nlattr) + value.size()), type}) +
          std::string(value))
      .append(-value.size() % 4, '\0');
}

int make_netlink_socket(int type, int protocol, std::unique_ptr<UserSocket>& made) {
  if (type != SOCK_RAW && type != SOCK_DGRAM) return -ESOCKTNOSUPPORT;
  if (protocol) return -EPROTONOSUPPORT;
  made = std::make_unique<NetlinkSocket>(type);
  return 0;
}

}  // namespace drydock
