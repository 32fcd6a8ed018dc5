// AF_UNIX stream and datagram sockets. They pass no descriptors or credentials.
#include <algorithm>

#include "fs/syscalls.h"
#include "net/user/user_socket.h"

namespace drydock {
namespace {

constexpr size_t kCapacity = 212'992, kMessageOverhead = 256;

class LocalSocket;
// By the inode that a name leads to, or else by an abstract name.
using Place = std::pair<const inode*, SocketName>;
std::map<Place, LocalSocket*> bound;
// One queue serves them all, so that nobody sleeps on a socket that its owner then closes.
DECLARE_WAIT_QUEUE_HEAD(changed);

template <class Condition>
int wait_for(long timeout, Condition done) {
  const long left = timeout ? wait_event_interruptible_timeout(changed, done(), timeout) : done();
  return left > 0 ? 0 : left ? static_cast<int>(left) : -EAGAIN;
}

// What one socket has been sent, and what its senders need to know of it.
struct Inbox {
  std::deque<SocketMessage> messages;
  size_t size = 0;
  bool open = true;       // Its owner still reads.
  bool finished = false;  // The peer of a stream will send no more.
  SocketName owner = bytes_of<sa_family_t>(kLocalFamily);

  bool has_room() const { return size < kCapacity || !open; }
};

class LocalSocket : public UserSocket {
 public:
  using UserSocket::UserSocket;

  ~LocalSocket() override {
    std::erase_if(bound, [this](const auto& each) { return each.second == this; });
    LocalSocket::shutdown(SHUT_RDWR);
    own_->open = false;
  }

  void join(LocalSocket& other) {
    peer_ = other.own_;
    other.peer_ = own_;
  }

  int bind(SocketName name) override {
    if (own_->owner.size() > sizeof(sa_family_t) || !is_valid(name)) return -EINVAL;
    if (const int error = is_abstract(name) ? 0 : sys_mknod(file_name(name), S_IFSOCK | 0777, 0))
      return error == -EEXIST ? -EADDRINUSE : error;
    Place place;
    if (const int error = locate(name, place, file_)) return error;
    if (!bound.emplace(place, this).second) return -EADDRINUSE;
    own_->owner =
        is_abstract(name) ? name : name.substr(0, sizeof(sa_family_t)) + file_name(name) + '\0';
    return 0;
  }

  int connect(const SocketName& name, long timeout) override {
    if (type == SOCK_STREAM && peer_) return -EISCONN;
    Place place;
    if (const int error = find(name, place)) return error;
    if (type == SOCK_DGRAM) return peer_ = bound[place]->own_, 0;
    const auto is_refused = [&] { return !bound.contains(place) || !bound[place]->backlog_; };
    if (const int error = wait_for(timeout, [&] {
          return is_refused() || bound[place]->waiting_.size() < bound[place]->backlog_;
        }))
      return error;
    if (is_refused()) return -ECONNREFUSED;
    LocalSocket& listener = *bound[place];
    join(*listener.waiting_.emplace_back(std::make_unique<LocalSocket>(type)));
    peer_->owner = listener.own_->owner;
    wake_up_all(&changed);
    return 0;
  }

  int listen(int backlog) override {
    if (type != SOCK_STREAM) return -EOPNOTSUPP;
    if (peer_ || own_->owner.size() == sizeof(sa_family_t)) return -EINVAL;
    backlog_ = std::min<unsigned>(backlog, 128) + 1;
    return 0;
  }

  int accept(std::unique_ptr<UserSocket>& accepted, long timeout) override {
    if (!backlog_) return -EINVAL;
    if (const int error = wait_for(timeout, [this] { return !waiting_.empty(); })) return error;
    accepted = std::move(waiting_.front());
    waiting_.pop_front();
    wake_up_all(&changed);
    return 0;
  }

  int shutdown(int how) override {
    if (how < SHUT_RD || how > SHUT_RDWR) return -EINVAL;
    if (how != SHUT_WR) own_->open = false;
    if (how != SHUT_RD && peer_ && type == SOCK_STREAM) peer_->finished = true;
    wake_up_all(&changed);
    return 0;
  }

  int name(bool of_peer, SocketName& found) override {
    if (of_peer && !peer_) return -ENOTCONN;
    found = (of_peer ? peer_ : own_)->owner;
    return 0;
  }

  long send(std::string_view bytes, const SocketName& to, long timeout) override {
    std::shared_ptr<Inbox> inbox = peer_;
    if (Place place; type == SOCK_DGRAM && !to.empty()) {
      if (const int error = find(to, place)) return error;
      inbox = bound[place]->own_;
    }
    if (!inbox) return -ENOTCONN;
    if (const int error = wait_for(timeout, [&] { return inbox->has_room(); })) return error;
    if (!inbox->open || inbox->finished) return type == SOCK_STREAM ? -EPIPE : -ECONNREFUSED;
    if (bytes.empty() && type == SOCK_STREAM) return 0;
    inbox->messages.push_back({std::string(bytes), own_->owner});
    inbox->size += bytes.size() + kMessageOverhead;
    wake_up_all(&changed);
    return std::ssize(bytes);
  }

  int receive(SocketMessage& message, size_t most, long timeout) override {
    if (type == SOCK_STREAM && !peer_) return -EINVAL;
    if (const int error = wait_for(timeout, [this] { return readiness() & Socket::kReadable; }))
      return error;
    for (auto& queue = own_->messages;
         !queue.empty() && (type == SOCK_DGRAM || message.bytes.size() < most);) {
      const size_t part = type == SOCK_DGRAM ? SIZE_MAX : most - message.bytes.size();
      message.bytes += queue.front().bytes.substr(0, part);
      message.from = queue.front().from;
      own_->size -= std::min(part, queue.front().bytes.size());
      if (!queue.front().bytes.erase(0, part).empty()) break;
      own_->size -= kMessageOverhead;
      queue.pop_front();
      if (type == SOCK_DGRAM) break;
    }
    wake_up_all(&changed);
    return 0;
  }

  unsigned readiness() const override {
    if (backlog_) return waiting_.empty() ? 0U : Socket::kReadable;
    const bool at_end = own_->finished || !own_->open;
    const bool hung_up =
        type == SOCK_STREAM && (!peer_ || (at_end && (peer_->finished || !peer_->open)));
    return (at_end || !own_->messages.empty() ? Socket::kReadable : 0U) |
           (!peer_ || peer_->has_room() ? Socket::kWritable : 0U) |
           (hung_up ? Socket::kHungUp : 0U);
  }

  wait_queue_head_t& waiters() override { return changed; }

 private:
  static bool is_valid(const SocketName& name) {
    return name.size() > sizeof(sa_family_t) && value_in<sa_family_t>(name) == kLocalFamily;
  }
  static bool is_abstract(const SocketName& name) { return !name[sizeof(sa_family_t)]; }
  static std::string file_name(const SocketName& name) { return &name[sizeof(sa_family_t)]; }

  static int locate(const SocketName& name, Place& place, Path& file) {
    if (const int error = is_abstract(name) ? 0 : walk_path(file_name(name), Links::kFollow, file))
      return error;
    place = is_abstract(name) ? Place{nullptr, name} : Place{&file.node(), ""};
    return 0;
  }

  int find(const SocketName& name, Place& place) const {
    Path file;
    if (const int error = is_valid(name) ? locate(name, place, file) : -EINVAL) return error;
    return !bound.contains(place) ? -ECONNREFUSED : bound[place]->type != type ? -EPROTOTYPE : 0;
  }

  std::shared_ptr<Inbox> own_ = std::make_shared<Inbox>(), peer_;
  Path file_;           // Keeps the inode that it is bound to.
  size_t backlog_ = 0;  // Nonzero while listening.
  std::deque<std::unique_ptr<LocalSocket>> waiting_;
};

}  // namespace

int make_local_socket(int type, std::unique_ptr<UserSocket>& made) {
  if (type != SOCK_STREAM && type != SOCK_DGRAM) return -ESOCKTNOSUPPORT;
  made = std::make_unique<LocalSocket>(type);
  return 0;
}

int make_local_pair(int type, std::unique_ptr<UserSocket>& first,
                    std::unique_ptr<UserSocket>& second) {
  if (const int error = make_local_socket(type, first)) return error;
  make_local_socket(type, second);
  static_cast<LocalSocket&>(*first).join(static_cast<LocalSocket&>(*second));
  return 0;
}

}  // namespace drydock
